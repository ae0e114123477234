"""Krippendorff's (1995, 2004) unitizing alpha: agreement on labelled ranges of a continuum of characters.

The paper's names are kept: a unit is one annotator's range with one label, and a gap lies between two units.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...table.columns import Numbers
from .estimate import Estimate
from .intervals import COEFFICIENT_BOUNDS, estimate_from_sums


class Unit(NamedTuple):
    """`block` is the index of the document or passage with which the unit is resampled."""

    begin: int
    end: int
    annotator: str
    block: int


class UnitizingStudy:
    """Accumulates documents. An annotator's continuum is the concatenation of those that they worked on."""

    def __init__(self) -> None:
        self._continuum_lengths: defaultdict[str, int] = defaultdict(int)
        self._annotator_counts: list[int] = []
        self._units: defaultdict[str, list[Unit]] = defaultdict(list)
        self._observed: defaultdict[str, list[float]] = defaultdict(list)

    def add_document(self, annotators: set[str], length: int, units: dict[str, list[Unit]]) -> None:
        """Add a document of `length` characters, with the `units` of each label."""
        self._annotator_counts.append(len(annotators))
        for label, label_units in units.items():
            merged = list(_merge_overlapping_units(label_units))
            self._observed[label] += _compute_observed_disagreements(merged, len(annotators))
            for begin, end, annotator, block in merged:
                offset = self._continuum_lengths[annotator]
                self._units[label].append(Unit(offset + begin, offset + end, annotator, block))
                length = max(length, end)
        for annotator in annotators:
            self._continuum_lengths[annotator] += length

    def estimate_alpha(self) -> Estimate:
        """Return alpha over all labels."""
        if not self._units:
            return Estimate.from_reason("the marks are not ranges of a text")
        blocks = np.array([unit.block for units in self._units.values() for unit in units])
        observed = np.concatenate(list(self._observed.values())) / sum(self._continuum_lengths.values())
        expected = np.concatenate([self._compute_expected(units) for units in self._units.values()])
        min_expected = 1e-10 * expected.sum()
        if not min_expected > 0:
            return Estimate.from_reason("the marks could not lie anywhere else")
        block_sums = np.array([np.bincount(blocks, observed), np.bincount(blocks, expected)], float).T
        return estimate_from_sums(
            block_sums,
            lambda sums: 1 - sums[:, 0] / np.where(sums[:, 1] > min_expected, sums[:, 1], np.nan),
            COEFFICIENT_BOUNDS,
            # Blocks weigh by their squared lengths. The sum is the effective number of units of an annotator.
            block_sums[:, 1] * expected.sum() / (expected @ expected) / np.mean(self._annotator_counts),
        )

    def _compute_expected(self, units: list[Unit]) -> Numbers:
        """Return each unit's share of the expected disagreement on the label of `units`."""
        previous_ends = dict.fromkeys(self._continuum_lengths, 0)
        gap_lengths = []
        for begin, end, annotator, _ in units:
            gap_lengths.append(begin - previous_ends[annotator])
            previous_ends[annotator] = end
        gap_lengths += [length - previous_ends[name] for name, length in self._continuum_lengths.items()]
        gaps = np.sort(np.array(gap_lengths, float))
        lengths = np.array([unit.end - unit.begin for unit in units], float)
        first_fitting = np.searchsorted(gaps, lengths)
        fitting_total = gaps.sum() - np.r_[0, gaps.cumsum()][first_fitting]
        positions_in_gaps = fitting_total - (len(gaps) - first_fitting) * (lengths - 1)
        overlaps = (len(units) - 1) * (2 * lengths**3 - 3 * lengths**2 + lengths) / 3
        total = float(sum(self._continuum_lengths.values()))
        pair_count = total * (total - 1) - lengths @ (lengths - 1)
        shares: Numbers = 2 * (overlaps + lengths**2 * positions_in_gaps) / pair_count
        return shares


def _merge_overlapping_units(units: Iterable[Unit]) -> Iterator[Unit]:
    """Yield `units` by annotator and offset. Those of one annotator that overlap become one."""
    current = None
    for unit in sorted(units, key=lambda unit: (unit.annotator, unit.begin)):
        if current and current.annotator == unit.annotator and unit.begin < current.end:
            current = current._replace(end=max(current.end, unit.end))
            continue
        if current:
            yield current
        current = unit
    if current:
        yield current


def _compute_observed_disagreements(units: list[Unit], annotator_count: int) -> list[float]:
    """Return each unit's mean distance to the other annotators. `units` is sorted by annotator and offset."""
    by_begin, by_end = sorted(units), sorted(units, key=lambda unit: unit.end)
    begins, ends = [unit.begin for unit in by_begin], [unit.end for unit in by_end]
    begun_moments, ended_moments = _accumulate_moments(by_begin), _accumulate_moments(by_end)
    missing_counts = _count_enclosing_gaps(units)
    absent_count = annotator_count - len({unit.annotator for unit in units})
    distances = []
    for unit in units:
        # The units that overlap this one begin before its end, and do not end before its begin.
        begun, ended = bisect_left(begins, unit.end), bisect_right(ends, unit.begin)
        begin_sum, end_sum, square_sum = (
            left[begun] - right[ended] for left, right in zip(begun_moments, ended_moments, strict=True)
        )
        distance = square_sum + (begun - ended) * (unit.begin**2 + unit.end**2)
        distance -= 2 * (unit.begin * begin_sum + unit.end * end_sum)
        distance += 2 * (absent_count + missing_counts[unit]) * (unit.end - unit.begin) ** 2
        distances.append(distance / (annotator_count - 1))
    return distances


def _accumulate_moments(units: list[Unit]) -> list[list[int]]:
    """Return the prefix sums of the begins of `units`, of their ends, and of the squares of both."""
    columns = zip(*((begin, end, begin**2 + end**2) for begin, end, _, _ in units), strict=True)
    return [list(accumulate(column, initial=0)) for column in columns]


def _count_enclosing_gaps(units: list[Unit]) -> dict[Unit, int]:
    """Return the number of annotators of `units` in one of whose gaps each unit lies."""
    max_end = max(unit.end for unit in units)
    previous_ends: dict[str, int] = {}
    gaps = []
    for unit in units:
        gaps.append((previous_ends.get(unit.annotator, 0), unit.begin))
        previous_ends[unit.annotator] = unit.end
    pending = sorted([*gaps, *((end, max_end) for end in previous_ends.values())], reverse=True)
    gap_ends: list[int] = []
    counts = {}
    for unit in sorted(units):
        while pending and pending[-1][0] <= unit.begin:
            insort(gap_ends, pending.pop()[1])
        counts[unit] = len(gap_ends) - bisect_left(gap_ends, unit.end)
    return counts
