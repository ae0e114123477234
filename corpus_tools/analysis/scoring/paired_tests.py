"""The difference between each pair of systems, with its interval and a corrected test."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from string import ascii_letters
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...table.columns import Numbers
from .resampling import MIN_PERMUTATIONS, Resampler, compute_replicates
from .task import Measure, Task

SIGNIFICANCE_LEVEL = 0.05
_MAX_FEW_DOCUMENTS = 20
"""With more documents, permuting them can reject for any practical number of pairs."""


@dataclass
class SystemPair:
    """The advantage of `better`, which is positive for a loss too. `p` is adjusted, and `ci` is not."""

    better: str
    worse: str
    difference: float
    ci: tuple[float, float] | None
    p: float
    p_unadjusted: float
    significant: bool


class ScoredSystem(NamedTuple):
    """What the tests need of a system. `unit_sums` ignores documents, and is set if there are few."""

    name: str
    block_sums: csr_array
    unit_sums: csr_array | None
    replicates: Numbers
    trial_count: float


class PairedTests(NamedTuple):
    """`method` is `permutation` or, if there are too few documents to permute, `t`."""

    pairs: list[SystemPair]
    method: str
    permutation_count: int


class PairTester:
    """Tests systems on the measure `path`. `task` is that of any one of them."""

    def __init__(self, task: Task, path: str, seed: int, min_permutations: int = MIN_PERMUTATIONS) -> None:
        self.measure: Measure = task.measures[path]
        self.resampler = Resampler(task.units, seed)
        self._min_permutations = min_permutations
        has_few_documents = self.resampler.is_clustered and self.resampler.unit_count <= _MAX_FEW_DOCUMENTS
        self._unit_resampler = Resampler(task.units, seed, by_document=False) if has_few_documents else None

    def score_system(self, name: str, task: Task) -> ScoredSystem:
        block_sums = self.resampler.sum_blocks(task)
        unit_sums = self._unit_resampler.sum_blocks(task) if self._unit_resampler else None
        return ScoredSystem(name, block_sums, unit_sums, *compute_replicates(self.measure, block_sums))

    def run_paired_tests(self, systems: Sequence[ScoredSystem]) -> PairedTests:
        """Return each pair of `systems`, which must be ordered with the best first."""
        measure, system_pairs = self.measure, list(combinations(systems, 2))
        differences = [
            (better.replicates - worse.replicates) * (-1 if measure.is_loss else 1)
            for better, worse in system_pairs
        ]
        # The smallest p-value of a permutation test over n documents is 2 / 2**n.
        if self._unit_resampler and 2 * len(system_pairs) > SIGNIFICANCE_LEVEL * 2**self.resampler.unit_count:
            sums = [system.unit_sums for system in systems if system.unit_sums is not None]
            p_values, permutation_count = self._unit_resampler.run_paired_tests(
                measure, sums, self._min_permutations
            )
            # A few documents can give the same difference by chance, so the items must show it too.
            p_values, method = np.maximum(p_values, list(map(_compute_t_test, differences))), "t"
        else:
            sums = [system.block_sums for system in systems]
            p_values, permutation_count = self.resampler.run_paired_tests(
                measure, sums, self._min_permutations
            )
            method = "permutation"
        pairs = []
        for (better, worse), replicates, p, adjusted in zip(
            system_pairs, differences, p_values.tolist(), _adjust_holm(p_values).tolist(), strict=True
        ):
            limit = measure.bounds[1] - measure.bounds[0]
            if np.isinf(limit):  # the two systems' losses then give the scale
                limit = 2 * (better.replicates[0] + worse.replicates[0])
            trial_count = max(better.trial_count, worse.trial_count)
            ci = self.resampler.build_estimate(replicates, trial_count, (-limit, limit)).ci
            is_significant = adjusted <= SIGNIFICANCE_LEVEL
            pairs.append(
                SystemPair(
                    better.name, worse.name, abs(float(replicates[0])), ci, adjusted, p, is_significant
                )
            )
        return PairedTests(pairs, method, permutation_count)


def _compute_t_test(replicates: Numbers) -> float:
    """Return the two-sided p-value of `replicates[0]` against 0, with the jackknife's standard error."""
    from scipy.special import stdtr

    value, block_count = replicates[0], len(replicates) - 1
    error = np.sqrt(np.square(replicates[1:] - value).sum() * (1 - 1 / block_count))
    if not np.isfinite(error):
        return 1.0
    return float(2 * stdtr(block_count - 1, -abs(value) / max(error, 1e-12)))


def _adjust_holm(p_values: Numbers) -> Numbers:
    """Return `p_values` adjusted by Holm's method, which bounds the family-wise error rate."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)


def assign_group_letters(names: Sequence[str], pairs: list[SystemPair]) -> list[str]:
    """Return letters for each of `names`. Two share a letter exactly if they do not differ."""
    ties = [(pair.better, pair.worse) for pair in pairs if not pair.significant]
    tie_sets = set(map(frozenset, ties))
    groups: list[set[str]] = []
    for name in names:
        seeds = [{name, other} for first, other in ties if first == name] or [{name}]
        for group in seeds:
            if not any(group <= earlier for earlier in groups):
                for candidate in names:
                    if all(frozenset((candidate, member)) in tie_sets for member in group):
                        group.add(candidate)
                groups.append(group)
    letters = [
        ascii_letters[index] if index < len(ascii_letters) else f"({index + 1})"
        for index in range(len(groups))
    ]
    return [
        "".join(letter for letter, group in zip(letters, groups, strict=True) if name in group)
        for name in names
    ]
