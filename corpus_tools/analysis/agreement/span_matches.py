"""Counts the matches between all pairs of annotators in one passage, without enumerating the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np

from ...table.columns import Indices, Numbers
from ..matching.annotations import has_text
from ..matching.overlap import LabelledAnchor, MatchCounts, count_matches

AnchorSet = frozenset[LabelledAnchor]
"""One annotator's annotations in one passage, which is a cluster of overlapping annotations."""
PooledCounts = dict[tuple[str, str | None], float]
"""`MatchCounts`, summed over pairs of annotators."""

_MAX_ENUMERATED_SETS = 12
_MAX_ARRAY_WIDTH = 16
_MAX_ARRAY_PARTNERS = 500
_MAX_SCALAR_PARTNERS = 32
_BATCH_SIZE = 20_000


def pool_matches(frequencies: Counter[AnchorSet], seed: int) -> tuple[PooledCounts, bool]:
    """Return the matches of all pairs of annotators, and whether the overlapping ones are from a sample.

    `frequencies` counts the annotators with each anchor set. Exact matches are always counted in full.
    """
    totals: PooledCounts = defaultdict(float)
    for anchors, count in frequencies.items():
        if count > 1:
            _add_matches(totals, count_matches(anchors, anchors), comb(count, 2))
    if len(frequencies) <= _MAX_ENUMERATED_SETS:
        for left, right in combinations(frequencies, 2):
            _add_matches(totals, count_matches(left, right), frequencies[left] * frequencies[right])
        return totals, False
    overlaps, is_sampled = _pool_overlaps(frequencies, seed)
    _add_matches(totals, overlaps, 1)
    for (measure, label), count in _pool_exact_matches(frequencies).items():
        totals[measure, label] = count
        overlap_key = measure.replace("exact", "overlap"), label
        totals[overlap_key] = max(totals[overlap_key], count)
    return totals, is_sampled


def _add_matches(totals: PooledCounts, matches: MatchCounts | PooledCounts, weight: float) -> None:
    for key, count in matches.items():
        totals[key] += count * weight


def _pool_exact_matches(frequencies: Counter[AnchorSet]) -> MatchCounts:
    """Return the exact matches of all pairs, from the number of annotators who have each annotation."""
    labelled: Counter[LabelledAnchor] = Counter()
    unlabelled: Counter[object] = Counter()
    for anchors, count in frequencies.items():
        # Two annotators' nth annotations with one anchor match each other.
        copy_counts: Counter[object] = Counter()
        for anchor, label in anchors:
            labelled[anchor, label] += count
            key = anchor if has_text(anchor) else (anchor, label)
            copy_counts[key] += 1
            unlabelled[key, copy_counts[key]] += count
    matches: MatchCounts = Counter()
    matches["exact_unlabelled", None] = sum(comb(count, 2) for count in unlabelled.values())
    for (_, label), count in labelled.items():
        matches.update({("exact", label): comb(count, 2), ("exact", None): comb(count, 2)})
    return matches


def _pool_overlaps(frequencies: Counter[AnchorSet], seed: int) -> tuple[PooledCounts, bool]:
    """Return the matches between different anchor sets, and whether they are scaled up from a sample."""
    sets = sorted(frequencies, key=sorted)
    sets = [sets[index] for index in np.random.default_rng(seed).permutation(len(sets))]
    counts = np.array([frequencies[anchors] for anchors in sets], float)
    spans = _SpanArrays(sets) if all(map(_has_plain_spans, sets)) else None
    max_partners = _MAX_ARRAY_PARTNERS if spans else _MAX_SCALAR_PARTNERS
    totals: PooledCounts = defaultdict(float)
    compared_weight = 0.0
    for left, right in _iter_index_pairs(len(sets), max_partners):
        weights = counts[left] * counts[right]
        compared_weight += weights.sum()
        if spans:
            _add_matches(totals, spans.count_overlaps(left, right, weights), 1)
        else:
            for left_index, right_index, weight in zip(left, right, weights.tolist(), strict=True):
                _add_matches(totals, count_matches(sets[left_index], sets[right_index]), weight)
    scale = float((counts.sum() ** 2 - counts @ counts) / 2 / compared_weight)
    return {key: count * scale for key, count in totals.items()}, scale > 1


def _iter_index_pairs(count: int, max_partners: int) -> Iterator[tuple[Indices, Indices]]:
    """Yield batches that pair each index below `count` with its next `max_partners` on a circle."""
    offsets = np.arange(1, min(count // 2, max_partners) + 1)
    for batch in np.array_split(offsets, min(len(offsets), count * len(offsets) // _BATCH_SIZE + 1)):
        left, steps = np.tile(np.arange(count), len(batch)), batch.repeat(count)
        # Opposite indices on the circle would meet twice.
        is_new = (2 * steps < count) | (left < steps)
        yield left[is_new], ((left + steps) % count)[is_new]


def _has_plain_spans(anchors: AnchorSet) -> bool:
    """Return whether `anchors` is a few contiguous, non-empty spans."""
    return len(anchors) <= _MAX_ARRAY_WIDTH and all(
        len(anchor) == 1 and not role and len(ranges) == 1 and ranges[0][0] < ranges[0][1]
        for anchor, _ in anchors
        for role, ranges in anchor
    )


class _SpanArrays:
    """Anchor sets of plain spans. Element `[rank, index]` is a span of one set, by ascending end."""

    def __init__(self, sets: list[AnchorSet]) -> None:
        self._labels = sorted({label for anchors in sets for _, label in anchors})
        label_codes = {label: code for code, label in enumerate(self._labels)}
        # The padding is the empty span at 0, which overlaps nothing.
        self._arrays = np.zeros((3, max(map(len, sets)), len(sets)), np.intp)
        for index, anchors in enumerate(sets):
            spans = sorted((*anchor[0][1][0][::-1], label_codes[label]) for anchor, label in anchors)
            self._arrays[:, : len(spans), index] = np.transpose(spans)

    def count_overlaps(self, left: Indices, right: Indices, weights: Numbers) -> PooledCounts:
        """Return the overlapping matches of the sets `left[i]` and `right[i]`, summed with `weights`.

        In order of their ends, spans take the first free span that they overlap, which is optimal.
        """
        right_ends, right_begins, right_labels = self._arrays.take(right, axis=2)
        is_free = np.ones((2, *right_ends.shape), np.bool_)
        label_totals, unlabelled_total = np.zeros(len(self._labels)), 0.0
        for ends, begins, labels in self._arrays.take(left, axis=2).transpose(1, 0, 2):
            is_unmatched = np.ones((2, len(left)), np.bool_)
            for rank in range(len(right_ends)):
                is_match = (begins < right_ends[rank]) & (right_begins[rank] < ends) & is_unmatched
                is_match &= is_free[:, rank]
                is_match[0] &= labels == right_labels[rank]
                is_free[:, rank] ^= is_match
                is_unmatched ^= is_match
            label_totals += np.bincount(labels, weights * ~is_unmatched[0], len(self._labels))
            unlabelled_total += float(weights @ ~is_unmatched[1])
        totals: PooledCounts = {
            ("overlap", label): total
            for label, total in zip(self._labels, label_totals.tolist(), strict=True)
        }
        return totals | {
            ("overlap", None): sum(totals.values()),
            ("overlap_unlabelled", None): unlabelled_total,
        }
