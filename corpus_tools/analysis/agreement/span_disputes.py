"""Finds the passages that an annotator missed, bounded differently or labelled differently."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ..matching.annotations import SpanAnnotation
from ..matching.overlap import LabelledAnchor
from .span_matches import AnchorSet

DisputeKind = Literal["missed", "boundary", "label"]


@dataclass(slots=True)
class SpanVariant:
    """One way to mark a disputed passage. `text` has the span in square brackets, within its context."""

    offsets: list[tuple[int, int]]
    label: str
    text: str
    annotators: list[str]


@dataclass(slots=True)
class DisputedPassage:
    """A run of overlapping annotations on which the annotators of `document` differ."""

    document: str
    kind: DisputeKind
    marks: list[SpanVariant]
    missed_by: list[str]


@dataclass(slots=True)
class AnnotatorSpans:
    """One annotator's counts of passages.

    Attributes:
        passages: Those that they marked.
        missed: Those that someone else marked in their documents, and they did not.
        bounded_differently: Those in which their offsets are not the single most frequent ones.
    """

    annotator: str
    passages: int
    missed: int
    bounded_differently: int


class Passage(NamedTuple):
    """A cluster of overlapping annotations, with the anchor set of each annotator who marked it."""

    document: str
    document_annotators: set[str]
    annotations: list[SpanAnnotation]
    anchors: dict[str, AnchorSet]
    get_excerpt: Callable[[SpanAnnotation], str]


def find_span_disputes(
    passages: list[Passage], label_field: str | None, max_count: int
) -> tuple[list[DisputedPassage], list[AnnotatorSpans]]:
    """Return up to `max_count` disputed passages of each kind, and the counts of each annotator.

    The passages that most annotators marked come first, as do the annotators who differ most often.
    """
    marked: Counter[str] = Counter()
    bounded: Counter[str] = Counter()
    disputes: dict[DisputeKind, list[Passage]] = {kind: [] for kind in get_args(DisputeKind)}
    for passage in passages:
        marked.update(passage.anchors.keys())
        offsets = {
            name: frozenset(anchor for anchor, _ in anchors) for name, anchors in passage.anchors.items()
        }
        (usual, usual_count), *rivals = Counter(offsets.values()).most_common(2)
        if rivals:
            is_tied = rivals[0][1] == usual_count
            bounded.update(name for name in offsets if is_tied or offsets[name] != usual)
            disputes["boundary"].append(passage)
        elif len(passage.anchors) < len(passage.document_annotators):
            disputes["missed"].append(passage)
        elif len(set(passage.anchors.values())) > 1:
            disputes["label"].append(passage)
    document_annotators = {passage.document: passage.document_annotators for passage in passages}
    available: Counter[str] = Counter()
    for document, count in Counter(passage.document for passage in passages).items():
        available.update(dict.fromkeys(document_annotators[document], count))
    rows = [
        AnnotatorSpans(name, marked[name], count - marked[name], bounded[name])
        for name, count in available.items()
    ]
    rows.sort(key=lambda row: (-row.missed - row.bounded_differently, row.annotator))
    return [
        _describe_passage(passage, kind, label_field)
        for kind, candidates in disputes.items()
        for passage in heapq.nlargest(max_count, candidates, key=lambda passage: len(passage.anchors))
    ], rows


def _describe_passage(passage: Passage, kind: DisputeKind, label_field: str | None) -> DisputedPassage:
    variants: defaultdict[LabelledAnchor, list[SpanAnnotation]] = defaultdict(list)
    for annotation in passage.annotations:
        variants[annotation.anchor, annotation.get_label(label_field)].append(annotation)
    marks = [
        SpanVariant(
            [offsets for _, ranges in anchor for offsets in ranges],
            label,
            passage.get_excerpt(annotations[0]),
            sorted({annotation.annotator or "" for annotation in annotations}),
        )
        for (anchor, label), annotations in variants.items()
    ]
    marks.sort(key=lambda mark: (-len(mark.annotators), mark.offsets, mark.label))
    return DisputedPassage(
        passage.document, kind, marks, sorted(passage.document_annotators - set(passage.anchors))
    )
