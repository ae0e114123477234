"""Counts one-to-one matches between two sets of annotations."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import itemgetter
from typing import TypeVar

from .annotations import Anchor, Ranges, has_text

T = TypeVar("T")
LabelledAnchor = tuple[Anchor, str]

MEASURE_TITLES = {
    "exact": "exact",
    "overlap": "overlapping",
    "exact_unlabelled": "exact, any label",
    "overlap_unlabelled": "overlapping, any label",
}
MEASURES = tuple(MEASURE_TITLES)
MatchCounts = Counter[tuple[str, str | None]]
"""The number of matches by measure and label. The label None holds the total."""


def count_matches(left: Collection[LabelledAnchor], right: Collection[LabelledAnchor]) -> MatchCounts:
    """Count the matches between `left` and `right` under each measure. Neither may contain duplicates."""
    anchors_by_label: defaultdict[str, tuple[list[Anchor], list[Anchor]]] = defaultdict(lambda: ([], []))
    for side, labelled_anchors in enumerate((left, right)):
        for anchor, label in labelled_anchors:
            anchors_by_label[label][side].append(anchor)
    matches: MatchCounts = Counter()
    for label, anchors in anchors_by_label.items():
        for measure, count in zip(MEASURES, _count_anchor_matches(*anchors), strict=False):
            matches[measure, label] = count
            matches[measure, None] += count
    exact_count, overlap_count = matches["exact", None], matches["overlap", None]
    if len(anchors_by_label) > 1:
        exact_count, unlabelled_count = _count_anchor_matches(_strip_labels(left), _strip_labels(right))
        overlap_count = max(overlap_count, unlabelled_count)
    matches["exact_unlabelled", None], matches["overlap_unlabelled", None] = exact_count, overlap_count
    return matches


def _strip_labels(labelled_anchors: Iterable[LabelledAnchor]) -> list[Anchor]:
    """Return the anchors alone. An anchor without text keeps its label, since nothing else identifies it."""
    return [anchor if has_text(anchor) else ((label, ()), *anchor) for anchor, label in labelled_anchors]


def group_overlapping(
    elements: Iterable[T], get_anchor: Callable[[T], Anchor], part_index: int = 0
) -> Iterator[list[T]]:
    """Yield the clusters of `elements` whose anchors overlap transitively in their first two parts.

    Elements of different clusters cannot match.
    """
    clusters: list[list[T]] = []
    max_end = 0
    extents = ((_get_extent(get_anchor(element), part_index), element) for element in elements)
    for (begin, end), element in sorted(extents, key=itemgetter(0)):
        if not clusters or begin >= max_end:
            clusters.append([])
        clusters[-1].append(element)
        max_end = max(max_end, end)
    for cluster in clusters:
        if part_index == 0 and len(cluster) > 1 and any(len(get_anchor(element)) > 1 for element in cluster):
            yield from group_overlapping(cluster, get_anchor, part_index=1)
        else:
            yield cluster


def is_overlapping(left: Anchor, right: Anchor) -> bool:
    """Return whether each part of `left` has the role of, and shares a character with, that of `right`."""
    return len(left) == len(right) and all(
        role == other_role and (ranges == other_ranges or _has_common_character(ranges, other_ranges))
        for (role, ranges), (other_role, other_ranges) in zip(left, right, strict=True)
    )


def _has_common_character(left: Ranges, right: Ranges) -> bool:
    return any(
        begin < other_end and other_begin < end for begin, end in left for other_begin, other_end in right
    )


def _get_extent(anchor: Anchor, part_index: int = 0) -> tuple[int, int]:
    """Return the begin and end of one part of `anchor`. It is never empty, so that equal anchors overlap."""
    ranges = anchor[part_index][1] if part_index < len(anchor) else ()
    if not ranges:
        return -1, 0
    return ranges[0][0], max(ranges[0][0] + 1, *(end for _, end in ranges))


def _count_anchor_matches(left: list[Anchor], right: list[Anchor]) -> tuple[int, int]:
    """Return the number of exact matches, and the number of matches that are exact or overlapping."""
    if not left or not right:
        return 0, 0
    exact_count = (Counter(left) & Counter(right)).total()
    if exact_count == min(len(left), len(right)):
        return exact_count, exact_count
    return exact_count, max(exact_count, _count_overlap_matches(left, right))


def _count_overlap_matches(*sides: list[Anchor]) -> int:
    """Match the anchors of two `sides` greedily by earliest end, which is optimal for contiguous spans."""
    by_end = sorted(
        (_get_extent(anchor)[::-1], anchor, side) for side, anchors in enumerate(sides) for anchor in anchors
    )
    pending = sorted(((begin, index) for index, ((_, begin), _, _) in enumerate(by_end)), reverse=True)
    active_heaps: tuple[list[int], list[int]] = ([], [])
    matched: set[int] = set()
    for index, ((end, _), anchor, side) in enumerate(by_end):
        while pending and pending[-1][0] < end:
            next_index = pending.pop()[1]
            heapq.heappush(active_heaps[by_end[next_index][2]], next_index)
        candidates, skipped = active_heaps[1 - side], []
        while candidates and index not in matched:
            candidate = heapq.heappop(candidates)
            if candidate > index and is_overlapping(anchor, by_end[candidate][1]):
                matched |= {index, candidate}
            elif candidate > index:
                skipped.append(candidate)
        for candidate in skipped:
            heapq.heappush(candidates, candidate)
    return len(matched) // 2
