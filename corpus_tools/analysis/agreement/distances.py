"""The distance function of each level of measurement, summed over all pairs without enumerating them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model import split_labels
from ...table.columns import CategoricalColumn, Indices, Numbers, number_rows, sum_by_code
from .estimate import normalize_range
from .intervals import Jackknife

_MAX_MATRIX_VALUES = 256
_OVERLAPS_PER_BATCH = 2_000_000


class ContingencyCells(NamedTuple):
    """A sparse contingency table: `values[i]` occurs `counts[i]` times in `groups[i]`, such as an item.

    Each combination of group and value has at most one cell.
    """

    groups: Indices
    values: Indices
    counts: Numbers

    def sum_by_group(self, cell_statistics: Numbers | None = None) -> Numbers:
        """Return the sum of `cell_statistics` over the judgements of each group; by default, their number."""
        weights = self.counts if cell_statistics is None else self.counts * cell_statistics
        return sum_by_code(self.groups, weights)


class Distance(ABC):
    """A distance function between the values of a field."""

    @abstractmethod
    def sum_distances(self, cells: ContingencyCells) -> Numbers:
        """Return, for each of `cells`, the sum of its value's distances to all judgements of its group."""

    def sum_expected(self, cells: ContingencyCells, jackknife: Jackknife) -> Numbers:
        """Return, for each resample, the sum of the distances between all judgements across items."""
        marginals = sum_by_code(cells.values, cells.counts)
        value_count = len(marginals)
        if value_count <= _MAX_MATRIX_VALUES:
            resampled = jackknife.resample_marginals(*cells, value_count)
            exact_sums: Numbers = (resampled @ self._build_matrix(value_count) * resampled).sum(axis=1)
            return exact_sums
        # With more values, use the first-order expansion of the sum around the observed marginals.
        single_group = ContingencyCells(np.zeros(value_count, np.intp), np.arange(value_count), marginals)
        distances = self.sum_distances(single_group)
        size_ratios = jackknife.resample_sums(cells.sum_by_group()) / marginals.sum()
        linear_terms = 2 * jackknife.resample_sums(cells.sum_by_group(distances[cells.values]))
        approximate_sums: Numbers = size_ratios * (linear_terms - size_ratios * float(marginals @ distances))
        return approximate_sums

    def _build_matrix(self, value_count: int) -> Numbers:
        rows, columns = np.triu_indices(value_count, 1)
        groups = np.arange(len(rows)).repeat(2)
        pairs = ContingencyCells(groups, np.c_[rows, columns].ravel(), np.ones(len(groups)))
        matrix = np.zeros((value_count, value_count))
        matrix[rows, columns] = self.sum_distances(pairs)[::2]
        return matrix + matrix.T


class NominalDistance(Distance):
    """0 for equal values, and 1 otherwise."""

    def sum_distances(self, cells: ContingencyCells) -> Numbers:
        return cells.sum_by_group()[cells.groups] - cells.counts


class SquaredDistance(Distance):
    """The squared difference of `positions`: the values for interval data, the midranks for ordinal data."""

    def __init__(self, positions: Numbers) -> None:
        self._positions = normalize_range(positions)

    def sum_distances(self, cells: ContingencyCells) -> Numbers:
        return _sum_squared_differences(cells, self._positions[cells.values])

    def sum_expected(self, cells: ContingencyCells, jackknife: Jackknife) -> Numbers:
        x = self._positions[cells.values]
        x -= np.average(x, weights=cells.counts)
        n, sum_x, sum_x2 = (jackknife.resample_sums(cells.sum_by_group(power)) for power in (None, x, x**2))
        dispersion = n * sum_x2 - sum_x**2
        return np.where(dispersion > 1e-12 * n * sum_x2, 2 * dispersion, 0)


class RatioDistance(Distance):
    """((a - b) / (a + b))², for non-negative `numbers`."""

    _LOG_STEP = 0.35

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers

    def sum_distances(self, cells: ContingencyCells) -> Numbers:
        # 1 / (a + b)² is the integral of t·exp(-ta)·exp(-tb) over t, which makes the distance a weighted
        # squared difference for each t. On a grid of log t the sum is accurate to about ten decimals.
        sums = np.zeros(len(cells.values))
        with np.errstate(divide="ignore"):
            logs = np.log(self._numbers)
        finite = logs[np.isfinite(logs)]
        for log_t in np.arange(-finite.max(initial=-745) - 13, 3.5 - finite.min(initial=745), self._LOG_STEP):
            scaled = np.exp(np.minimum(logs + log_t, 5))[cells.values]
            weights = np.exp(-scaled)
            sums += weights * _sum_squared_differences(cells._replace(counts=cells.counts * weights), scaled)
        return self._LOG_STEP * sums


class MasiDistance(Distance):
    """Passonneau's MASI distance between `label_sets`. Only sets that share a label are compared."""

    def __init__(self, label_sets: Sequence[str]) -> None:
        members = [split_labels(label_set) for label_set in label_sets]
        self._sizes = np.array([len(labels) for labels in members])
        self._labels = CategoricalColumn.from_values(label for labels in members for label in labels)

    def sum_distances(self, cells: ContingencyCells) -> Numbers:
        from scipy.sparse import csr_array

        sizes = self._sizes[cells.values]
        labels = self._labels.codes[concat_ranges((self._sizes.cumsum() - self._sizes)[cells.values], sizes)]
        keys = number_rows([cells.groups.repeat(sizes), labels])
        incidence = csr_array((np.ones(len(keys)), keys, np.r_[0, sizes.cumsum()]))
        transposed = incidence.T.tocsr()
        batches = np.asarray(incidence @ np.bincount(keys)).cumsum() // _OVERLAPS_PER_BATCH
        sums = cells.sum_by_group()[cells.groups]
        for rows in np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(batches)) + 1):
            overlaps = (incidence[rows] @ transposed).tocoo()
            left_size, right_size, common_size = sizes[rows[overlaps.row]], sizes[overlaps.col], overlaps.data
            monotonicity = (1 + (common_size == left_size).astype(int) + (common_size == right_size)) / 3
            similarity = common_size / (left_size + right_size - common_size) * monotonicity
            sums[rows] -= np.bincount(overlaps.row, similarity * cells.counts[overlaps.col], len(rows))
        return sums


def concat_ranges(starts: Indices, lengths: Indices) -> Indices:
    """Return the concatenation of `range(start, start + length)` for each of `starts` and `lengths`."""
    indices: Indices = (starts - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(lengths.sum())
    return indices


def _sum_squared_differences(cells: ContingencyCells, numbers: Numbers) -> Numbers:
    sizes = cells.sum_by_group()
    squares = np.square(numbers - (cells.sum_by_group(numbers) / sizes)[cells.groups])
    return sizes[cells.groups] * squares + cells.sum_by_group(squares)[cells.groups]
