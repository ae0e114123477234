"""Intervals and paired tests for any `Task`, from the sums of its statistics over independent blocks."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from ...table.columns import Indices, Numbers
from ..agreement.intervals import Jackknife
from .result import MeasureEstimate
from .task import Measure, Task, Units

MIN_PERMUTATIONS = 9999
_PERMUTATIONS_PER_PAIR = 100
"""Keeps the smallest p-value well below Holm's strictest threshold."""
_MAX_CHUNK_CELLS = 1 << 19


class Resampler:
    """Resamples the `rows` of `units`: whole documents if they lie in several, else the units themselves."""

    def __init__(
        self, units: Units, seed: int, rows: Indices | None = None, *, by_document: bool = True
    ) -> None:
        self._rows = np.arange(len(units.documents)) if rows is None else rows
        self._seed = seed
        documents, codes = np.unique(units.documents.codes[self._rows], return_inverse=True)
        self.is_clustered = is_clustered = by_document and len(documents) > 1
        self.unit_name = "document" if is_clustered else units.noun
        self.unit_count = len(documents) if is_clustered else len(self._rows)
        self._jackknife = Jackknife(len(self._rows), seed, codes if is_clustered else None)

    def sum_blocks(self, task: Task) -> csr_array:
        """Return the statistics of `task`, summed in each block."""
        row_count = len(self._rows)
        membership = csr_array(
            (np.ones(row_count), self._jackknife.item_blocks, np.arange(row_count + 1)),
            shape=(row_count, self._jackknife.block_count),
        )
        return csr_array(membership.T.tocsr() @ task.get_statistics(self._rows))

    def build_estimate(
        self, replicates: Numbers, trial_count: float, bounds: tuple[float, float]
    ) -> MeasureEstimate:
        """Return `replicates[0]` with its interval. `replicates` are ordered as by `compute_replicates`."""
        value, ci, reason = None, None, "the measure is undefined, because the ratings do not vary"
        if np.isfinite(replicates[0]):
            value, reason = float(replicates[0]), "there is nothing to count"
            if trial_count:
                estimate = self._jackknife.build_estimate(replicates, bounds, trial_count)
                ci, reason = estimate.ci, estimate.reason or ""
        return MeasureEstimate(value, ci, self.unit_name, self.unit_count, reason or None)

    def run_paired_tests(
        self, measure: Measure, systems: Sequence[csr_array], min_permutations: int
    ) -> tuple[Numbers, int]:
        """Return the two-sided p-value of each pair in `combinations(systems, 2)`, and the permutation count.

        A permutation exchanges the two systems' sums in a random subset of the blocks. With few blocks
        every subset is used, and the test is exact.
        """
        pairs = list(combinations(range(len(systems)), 2))
        column_count = max(sums.shape[1] for sums in systems)
        # A later system may have used further classes, which are further columns.
        shape = self._jackknife.block_count, column_count
        systems = [csr_array((sums.data, sums.indices, sums.indptr), shape=shape) for sums in systems]
        totals = [sums.sum(axis=0) for sums in systems]
        values = [measure.compute(total) for total in totals]
        matrices = [sums.toarray() if np.prod(shape) <= _MAX_CHUNK_CELLS else sums for sums in systems]
        extreme_counts, permutation_count = np.zeros(len(pairs)), 0
        for exchanges in self._iter_exchanges(len(pairs), column_count, min_permutations):
            exchanged_sums = [np.ascontiguousarray(exchanges @ sums) for sums in matrices]
            for index, (left, right) in enumerate(pairs):
                shift = exchanged_sums[right] - exchanged_sums[left]
                differences = measure.compute(totals[left] + shift) - measure.compute(totals[right] - shift)
                observed = abs(values[left] - values[right])
                extreme_counts[index] += np.count_nonzero(
                    ~(np.abs(differences) < observed * (1 - 1e-9) - 1e-12)
                )
            permutation_count += len(exchanges)
        return extreme_counts / permutation_count, permutation_count

    def _iter_exchanges(self, pair_count: int, column_count: int, min_permutations: int) -> Iterator[Numbers]:
        """Yield chunks of a 0/1 matrix of permutations by blocks. The first permutation exchanges nothing."""
        block_count = self._jackknife.block_count
        random_count = max(min_permutations, _PERMUTATIONS_PER_PAIR * pair_count)
        is_exact = 2**block_count <= random_count
        permutation_count = 2**block_count if is_exact else random_count + 1
        generator = np.random.default_rng(self._seed)
        for chunk in _iter_chunks(permutation_count, max(column_count, block_count)):
            indices = np.arange(chunk.start, chunk.stop)[:, None]
            if is_exact:
                yield (indices >> np.arange(block_count) & 1).astype(np.float64)
            else:
                is_exchanged = generator.integers(2, size=(len(indices), block_count), dtype=np.bool_)
                yield (is_exchanged & (indices > 0)).astype(np.float64)


def compute_replicates(measure: Measure, block_sums: csr_array) -> tuple[Numbers, float]:
    """Return `measure` on all blocks followed by its value without each block, and its trial count."""
    total = block_sums.sum(axis=0)
    chunks = (total - block_sums[chunk].toarray() for chunk in _iter_chunks(*block_sums.shape))
    replicates = np.concatenate([measure.compute(total[None]), *map(measure.compute, chunks)])
    return replicates, float(measure.count_trials(total))


def estimate_headlines(task: Task, seed: int, rows: Indices | None = None) -> dict[str, MeasureEstimate]:
    """Return each headline measure of `task` with its interval, on the units `rows` or on all."""
    resampler = Resampler(task.units, seed, rows)
    block_sums = resampler.sum_blocks(task)
    return {
        path: resampler.build_estimate(*compute_replicates(measure, block_sums), measure.bounds)
        for path, measure in task.measures.items()
        if measure.is_headline
    }


def _iter_chunks(row_count: int, column_count: int) -> Iterator[slice]:
    """Yield ranges of rows that are small enough to be dense in memory."""
    size = max(1, _MAX_CHUNK_CELLS // max(column_count, 1))
    return (slice(start, min(start + size, row_count)) for start in range(0, row_count, size))
