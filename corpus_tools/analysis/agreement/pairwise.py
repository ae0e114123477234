"""The agreement within each pair of annotators."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...table.columns import (
    Indices,
    Mask,
    Numbers,
    combine_codes,
    factorize_keys,
    number_rows,
    pack_codes,
    sum_by_code,
)
from .chance import merge_cells
from .distances import ContingencyCells, Distance, NominalDistance, SquaredDistance, concat_ranges
from .estimate import Estimate, normalize_range
from .intervals import COEFFICIENT_BOUNDS, PROPORTION_BOUNDS, Z_95, Bounds, Statistic, estimate_groups
from .reliability_data import NO_ANNOTATOR, ReliabilityData, find_first_judgements

_MAX_PAIRED_ANNOTATORS = 100
_MIN_SELECTED_MEMBERS = 10
_MAX_COMPARISONS = 1_000_000
_MIN_EXPECTED_DISAGREEMENT = 1e-9
_CONSTANT_ANNOTATOR = "one of the two gave the same value throughout"


@dataclass(slots=True)
class PairAgreement:
    """The agreement of two annotators on the `items` that both judged."""

    annotators: tuple[str, str]
    items: int
    coefficients: dict[str, Estimate]


def compare_pairs(
    data: ReliabilityData, *, all_pairs: bool = False, keys: Sequence[str] = ()
) -> tuple[list[PairAgreement], int]:
    """Return the agreement of each pair, most shared items first, and the number of omitted annotators.

    Unless `all_pairs` is set, only the most active annotators are compared. `keys` names the coefficients;
    the default is all that fit the level of `data`.
    """
    data = drop_repeated_judgements(data.pairable)
    items, annotators, annotator_count = data.item_codes, data.annotator_codes, len(data.annotators)
    keep_mask = np.ones(annotator_count, bool)
    if not all_pairs:
        keep_mask = select_most_frequent(items, annotators, annotator_count, _MAX_PAIRED_ANNOTATORS)
    omitted_count = int(np.count_nonzero(np.bincount(annotators, minlength=annotator_count)[~keep_mask]))
    rows = np.flatnonzero(keep_mask[annotators])
    data = data.take(rows[np.argsort(combine_codes([items[rows], annotators[rows]]), kind="stable")])
    left, right = list_row_pairs(data.item_codes)
    if not len(left):
        return [], omitted_count
    pair_keys, pair_codes = factorize_keys(
        pack_codes(data.annotator_codes[left], data.annotator_codes[right], annotator_count)
    )
    comparisons = _Comparisons(data, pair_codes, left, right)
    metrics = {key: comparisons.estimate_coefficient(key) for key in keys or _list_pair_coefficients(data)}
    sizes, pairs = np.bincount(pair_codes).tolist(), []
    for key, size, *estimates in zip(pair_keys.tolist(), sizes, *metrics.values(), strict=True):
        names = data.annotators[key // annotator_count], data.annotators[key % annotator_count]
        pairs.append(PairAgreement(names, size, dict(zip(metrics, estimates, strict=True))))
    return sorted(pairs, key=lambda pair: (-pair.items, pair.annotators)), omitted_count


def _list_pair_coefficients(data: ReliabilityData) -> list[str]:
    weighted = ["weighted_kappa"] if data.is_scale else []
    if data.is_ordered and data.numbers is not None:
        return ["correlation", *weighted]
    return [*weighted, "cohen_kappa", "agreement"]


def drop_repeated_judgements(data: ReliabilityData) -> ReliabilityData:
    """Return `data` with only the first judgement of each item by each named annotator."""
    keep_mask = data.annotator_codes != NO_ANNOTATOR
    originals = find_first_judgements(data.item_codes, data.annotator_codes) if data.repeat_count else None
    if originals is not None:
        keep_mask &= originals == np.arange(len(data))
    return data if keep_mask.all() else data.take(keep_mask)


def select_most_frequent(groups: Indices, members: Indices, member_count: int, max_members: int) -> Mask:
    """Return a mask, by member code, of at most `max_members` of the most frequent `members`.

    Fewer are selected if their pairs within `groups` would exceed `_MAX_COMPARISONS`, so that the time to
    list the pairs stays linear.
    """
    ranks = np.empty(member_count, np.intp)
    ranks[np.argsort(-np.bincount(members, minlength=member_count), kind="stable")] = np.arange(member_count)
    limit = min(max_members, member_count)
    while limit > _MIN_SELECTED_MEMBERS:
        sizes = np.bincount(groups[(ranks < limit)[members]])
        comparison_count = int(sizes @ (sizes - 1)) // 2
        if comparison_count <= _MAX_COMPARISONS:
            break
        limit = max(_MIN_SELECTED_MEMBERS, int(limit * (_MAX_COMPARISONS / comparison_count) ** 0.5 * 0.95))
    return ranks < limit


def list_row_pairs(groups: Indices) -> tuple[Indices, Indices]:
    """Return the earlier and the later index of each pair of rows in one group. `groups` must be sorted."""
    rows = np.arange(len(groups))
    later_counts = np.bincount(groups).cumsum()[groups] - rows - 1
    return rows.repeat(later_counts), concat_ranges(rows + 1, later_counts)


class _Comparisons:
    """The values that pairs of annotators gave to the same items.

    Comparisons with the same pair, values, document and stratum are one row, which has a count.
    """

    def __init__(
        self, data: ReliabilityData, pairs: Indices, left_rows: Indices, right_rows: Indices
    ) -> None:
        self._data = data
        left, right = data.value_codes[left_rows], data.value_codes[right_rows]
        items = data.item_codes[left_rows]
        properties = [codes[items] for codes in (data.item_documents, data.item_strata) if codes is not None]
        row_codes = number_rows([pairs, left, right, *properties])
        self._counts = np.bincount(row_codes).astype(float)
        rows = np.empty(len(self._counts), np.intp)
        rows[row_codes] = np.arange(len(row_codes))
        self._pairs, self._left, self._right, self._items = pairs[rows], left[rows], right[rows], items[rows]

    def estimate_coefficient(self, key: str) -> list[Estimate]:
        """Return the coefficient `key` of each pair."""
        if key == "correlation":
            return self._estimate_correlations()
        if key == "agreement":
            columns = [(self._left == self._right).astype(float), np.ones(len(self._pairs))]
            return self._estimate(columns, lambda sums: sums[:, 0] / sums[:, 1], PROPORTION_BOUNDS)
        if key == "cohen_kappa":
            return self._estimate_kappas((self._left != self._right).astype(float), self._expected_mismatches)
        positions = normalize_range(self._data.positions)
        observed = np.square(positions[self._left] - positions[self._right])
        return self._estimate_kappas(observed, self._linearize_expected(SquaredDistance(positions)))

    @cached_property
    def _expected_mismatches(self) -> Numbers:
        return self._linearize_expected(NominalDistance())

    def _linearize_expected(self, distance: Distance) -> Numbers:
        """Return each comparison's share of the disagreement expected from its two annotators' marginals."""
        strata = self._data.item_strata
        groups = self._pairs if strata is None else number_rows([self._pairs, strata[self._items]])
        sizes, zeros = np.bincount(groups, self._counts)[groups], np.zeros(len(groups))
        both = ContingencyCells(
            np.tile(groups, 2), np.r_[self._left, self._right], np.r_[zeros, self._counts]
        )
        right_cells, indices = merge_cells(both)
        left_indices, right_indices = np.split(indices, 2)
        left_counts = sum_by_code(left_indices, self._counts, len(right_cells.counts))
        to_right = distance.sum_distances(right_cells)[left_indices] / sizes
        to_left = distance.sum_distances(right_cells._replace(counts=left_counts))[right_indices] / sizes
        shares: Numbers = to_right + to_left - np.bincount(groups, to_right * self._counts)[groups] / sizes
        return shares

    def _estimate_kappas(self, observed: Numbers, expected: Numbers) -> list[Estimate]:
        def compute_kappas(sums: Numbers) -> Numbers:
            return 1 - sums[:, 0] / np.where(sums[:, 1] > _MIN_EXPECTED_DISAGREEMENT, sums[:, 1], np.nan)

        trial_counts = sum_by_code(self._pairs, self._expected_mismatches * self._counts)
        reason = "both gave one and the same label throughout"
        return self._estimate([observed, expected], compute_kappas, COEFFICIENT_BOUNDS, trial_counts, reason)

    def _estimate_correlations(self) -> list[Estimate]:
        sizes, positions = np.bincount(self._pairs, self._counts), normalize_range(self._data.positions)
        x, y = (
            scores - (np.bincount(self._pairs, scores * self._counts) / sizes)[self._pairs]
            for scores in (positions[self._left], positions[self._right])
        )
        columns = [np.ones(len(x)), x, y, x * x, y * y, x * y]
        if self._data.item_documents is not None:
            return self._estimate(columns, _correlate_sums, COEFFICIENT_BOUNDS, reason=_CONSTANT_ANNOTATOR)
        sums = np.array([np.bincount(self._pairs, column * self._counts) for column in columns], float).T
        return list(map(_build_fisher_estimate, _correlate_sums(sums).tolist(), sizes.tolist()))

    def _estimate(
        self,
        columns: list[Numbers],
        statistic: Statistic,
        bounds: Bounds,
        trial_counts: Numbers | None = None,
        reason: str = "",
    ) -> list[Estimate]:
        """Return `statistic` of the sums of `columns` for each pair, with its jackknife interval."""
        pairs, sizes, frequencies = self._pairs, np.ones(len(self._pairs)), self._counts
        if (documents := self._data.item_documents) is not None:
            # A pair that shares a single document has only its items to resample.
            units = number_rows([pairs, documents[self._items]])
            unit_pairs = np.empty(int(units.max()) + 1, np.intp)
            unit_pairs[units] = pairs
            is_merged = (np.bincount(unit_pairs) > 1)[unit_pairs]
            rows = ~is_merged[units]
            *columns, sizes = (
                np.r_[np.bincount(units, column * frequencies)[is_merged], column[rows]]
                for column in (*columns, sizes)
            )
            pairs = np.r_[unit_pairs[is_merged], pairs[rows]]
            frequencies = np.r_[np.ones(np.count_nonzero(is_merged)), frequencies[rows]]
        return estimate_groups(
            pairs,
            np.array(columns).T,
            statistic,
            bounds,
            sizes,
            frequencies=frequencies,
            trial_counts=trial_counts,
            undefined_reason=reason,
        )


def compute_correlations(groups: Indices, sizes: Indices, x: Numbers, y: Numbers) -> Numbers:
    """Return Pearson's r of the normalized `x` and `y` in each group, or NaN where either is constant."""
    x, y = (scores - (np.bincount(groups, scores) / sizes)[groups] for scores in (x, y))
    products = (np.bincount(groups, left * right) for left, right in ((x, x), (y, y), (x, y)))
    return _correlate_sums(np.array([sizes, 0 * sizes, 0 * sizes, *products], float).T)


def _correlate_sums(sums: Numbers) -> Numbers:
    """Return Pearson's r for each row of `sums`, whose columns are the sums of 1, x, y, x², y² and xy."""
    n, x, y, xx, yy, xy = sums.T
    xx, yy, xy = xx - x * x / n, yy - y * y / n, xy - x * y / n
    r: Numbers = xy / np.sqrt(np.where(np.minimum(xx, yy) > 1e-14 * n, xx * yy, np.nan))
    return r.clip(-1, 1)


def _build_fisher_estimate(r: float, item_count: float) -> Estimate:
    if math.isnan(r):
        return Estimate.from_reason(_CONSTANT_ANNOTATOR)
    if item_count <= 3 or abs(r) > 1 - 1e-12:
        return Estimate(r, reason="too few items" if item_count <= 3 else "the values lie on a line")
    z, margin = math.atanh(r), Z_95 / math.sqrt(item_count - 3)
    return Estimate(r, (math.tanh(z - margin), math.tanh(z + margin)), "Fisher's z")
