"""Rival boundaries of one span, which become one question in the worksheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from ...messages import quote_value
from ...model import Document, Span
from ...table.item_properties import quote_spans
from ...text import abbreviate_range
from ..matching.annotations import Anchor, SpanAnnotation
from ..matching.overlap import group_overlapping, is_overlapping
from .tie import Rival

BOUNDARY_FIELD = "(boundary)"
"""The pseudo-field of the choice between overlapping annotations."""
NO_RIVAL = "none"
_MAX_QUOTE_LENGTH = 120

Group = list[SpanAnnotation]
"""The annotations that are the same item."""


def get_annotators(group: Group) -> set[str | None]:
    return {annotation.annotator for annotation in group if not annotation.gold}


def find_boundary_conflicts(
    groups: list[Group], field: str | None, annotator_count: int
) -> list[list[Group]]:
    """Return the disjoint sets of overlapping `groups` that have one label and jointly half of the votes.

    No group of such a set has a majority. Sets that share a group, which has several labels, are merged.
    """
    conflict_by_index: dict[int, set[int]] = {}
    for indices in _iter_conflicts_by_label(groups, field, annotator_count):
        merged = set(indices).union(*(conflict_by_index.get(index, ()) for index in indices))
        conflict_by_index.update(dict.fromkeys(merged, merged))
    conflicts = {id(indices): sorted(indices) for indices in conflict_by_index.values()}
    return [
        sorted((groups[index] for index in indices), key=lambda group: group[0].anchor)
        for indices in conflicts.values()
    ]


def _iter_conflicts_by_label(
    groups: list[Group], field: str | None, annotator_count: int
) -> Iterator[list[int]]:
    indices_by_label: defaultdict[str, list[int]] = defaultdict(list)
    for index, group in enumerate(groups):
        for label in {annotation.get_label(field) for annotation in group if not annotation.gold}:
            indices_by_label[label].append(index)
    for label_indices in indices_by_label.values():
        for indices in group_overlapping(label_indices, lambda index: groups[index][0].anchor):
            supporters = [get_annotators(groups[index]) for index in indices]
            has_majority = 2 * max(map(len, supporters)) > annotator_count
            if len(indices) > 1 and not has_majority and annotator_count <= 2 * len(set().union(*supporters)):
                yield indices


def build_rivals(document: Document, groups: Sequence[Group]) -> tuple[Rival, ...]:
    """Return the choices between `groups`, numbered from 1."""
    return tuple(
        Rival(number, _quote_anchor(document, group[0].anchor), group[0].anchor, get_annotators(group))
        for number, group in enumerate(groups, 1)
    )


def _quote_anchor(document: Document, anchor: Anchor) -> str:
    quotes = (
        quote_spans(document, [Span(begin, end, f"{begin}-{end}") for begin, end in ranges])
        for _, ranges in anchor
    )
    quote = " ".join(" → ".join(quotes).split())
    return abbreviate_range(quote, 0, len(quote), _MAX_QUOTE_LENGTH)


def parse_boundary_decision(text: str, rivals: Sequence[Rival]) -> str:
    """Return the numbers of the `rivals` that `text` chooses, separated by spaces, or `NO_RIVAL`.

    Raises:
        ValueError: `text` names no rival, or rivals that overlap and that no annotator made together.
    """
    by_number = {str(rival.number): rival for rival in rivals}
    numbers = re.split(r"(?:[\s|+&,;]|and)+", text.removesuffix(".0"))
    if all(number in by_number for number in numbers):
        chosen = [rival for number, rival in by_number.items() if number in numbers]
    elif text.casefold() in (NO_RIVAL, "no", "n", "0"):
        return NO_RIVAL
    else:
        chosen = [rival for rival in rivals if text in (rival.quote, f"[{rival.quote}]", str(rival))]
        if len(chosen) != 1:
            raise ValueError(
                f"the decision must be from 1 to {len(rivals)}, or {NO_RIVAL}, got {quote_value(text)}"
            )
    for left, right in combinations(chosen, 2):
        if is_overlapping(left.anchor, right.anchor) and left.annotators.isdisjoint(right.annotators):
            raise ValueError(f"{left} and {right} overlap: choose one of them")
    return " ".join(str(rival.number) for rival in chosen)
