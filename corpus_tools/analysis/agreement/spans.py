"""The agreement between annotators who chose the spans and relations themselves."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter, mul
from typing import NamedTuple

import numpy as np

from ...table.columns import sum_by_code
from ..matching.annotations import SpanAnnotation
from ..matching.overlap import MEASURES, LabelledAnchor, count_matches, group_overlapping
from .estimate import Estimate
from .intervals import PROPORTION_BOUNDS, estimate_groups
from .options import AgreementOptions, ResamplingUnit
from .pairwise import PairAgreement
from .span_disputes import AnnotatorSpans, DisputedPassage, Passage, find_span_disputes
from .span_matches import AnchorSet, pool_matches
from .unitizing import Unit, UnitizingStudy

_MAX_PAIRED_ANNOTATORS = 30

_PassageCounts = tuple[float, ...]
"""The mean annotations per annotator, the annotations compared, and those matched under each measure."""
_CountsByDocument = dict[str, Counter[_PassageCounts]]


class SpanDocument(NamedTuple):
    """One document's annotations of a layer. `length` is that of its text, and `excerpts` has all layers."""

    annotators: set[str]
    annotations: list[SpanAnnotation]
    id: str
    length: int
    excerpts: Mapping[tuple[str, SpanAnnotation], str]


class SpanLayer(NamedTuple):
    """A layer whose spans annotators chose."""

    name: str
    label_field: str | None
    documents: list[SpanDocument]


@dataclass(slots=True)
class LabelF1:
    label: str
    marks: int
    exact: float
    overlap: float


@dataclass(slots=True)
class DocumentF1:
    document: str
    marks: int
    exact: float
    overlap: float


@dataclass
class SpanAgreement:
    """The agreement on one span layer.

    `f1` pools all pairs of annotators, each on the documents that both worked on. `marks`, and the `items`
    of a pair, count annotations. `resampled` is "item" if passages are resampled.
    """

    layer: str
    label_field: str | None
    documents: int
    annotators: int
    marks: int
    excluded: dict[str, int]
    f1: dict[str, Estimate]
    alpha_unitizing: Estimate
    annotator_names: list[str]
    resampled: ResamplingUnit
    overlap_sampled: bool = False
    """Whether the overlapping matches of some passage come from a sample of the pairs of annotators."""
    labels: list[LabelF1] = field(default_factory=list)
    pairs: list[PairAgreement] = field(default_factory=list)
    unpaired_annotators: int = 0
    against_the_rest: list[AnnotatorSpans] = field(default_factory=list)
    disputed_documents: list[DocumentF1] = field(default_factory=list)
    disputed: list[DisputedPassage] = field(default_factory=list)


def compute_span_agreement(layer: SpanLayer, settings: AgreementOptions) -> SpanAgreement:
    """Return the agreement on `layer`."""
    documents = [document for document in layer.documents if len(document.annotators) > 1]
    passages = {document.id: list(_iter_passages(layer, document)) for document in documents}
    all_passages = [passage for document_passages in passages.values() for passage in document_passages]
    counts = _MatchAccumulator(settings.seed)
    for passage in all_passages:
        counts.add_passage(passage)
    activity = Counter(name for document in documents for name in document.annotators)
    activity.update(
        annotation.annotator or "" for passage in all_passages for annotation in passage.annotations
    )
    excluded = {
        "single-annotator-document": len(layer.documents) - len(documents),
        "repeated": sum(len(document.annotations) for document in documents) - counts.annotations.total(),
    }
    is_by_document = settings.resample == "document" and len(counts.by_document) > 1
    reason = "nothing is marked in the shared documents" if documents else "no document has two annotators"
    alpha = Estimate.from_reason(reason)
    f1 = dict.fromkeys(MEASURES, alpha)
    if all_passages:
        [f1] = _estimate_f1([counts.by_document], settings.resample)
        alpha = _estimate_unitizing_alpha(documents, passages, is_by_document=is_by_document)
    result = SpanAgreement(
        layer.name,
        layer.label_field,
        len(documents),
        len(activity),
        counts.annotations.total(),
        excluded,
        f1,
        alpha,
        annotator_names=sorted(activity),
        resampled="document" if is_by_document else "item",
        overlap_sampled=counts.is_sampled,
    )
    if not settings.brief:
        ranking = sorted(activity, key=lambda name: (-activity[name], name))
        most_active = ranking if settings.all_pairs else ranking[:_MAX_PAIRED_ANNOTATORS]
        result.labels = counts.list_labels()
        result.pairs = _compare_pairs(all_passages, set(most_active), settings.resample)
        result.unpaired_annotators = len(activity) - len(most_active)
        max_count = settings.max_disputed_items
        result.disputed, result.against_the_rest = find_span_disputes(
            all_passages, layer.label_field, max_count
        )
        if len(counts.by_document) > 1:
            result.disputed_documents = counts.list_disputed_documents()[:max_count]
    return result


def _iter_passages(layer: SpanLayer, document: SpanDocument) -> Iterator[Passage]:
    def get_excerpt(annotation: SpanAnnotation) -> str:
        return document.excerpts[layer.name, annotation]

    first_pass = [annotation for annotation in document.annotations if not annotation.is_repeat]
    for cluster in group_overlapping(first_pass, attrgetter("anchor")):
        anchors: defaultdict[str, set[LabelledAnchor]] = defaultdict(set)
        for annotation in cluster:
            label = annotation.get_label(layer.label_field)
            anchors[annotation.annotator or ""].add((annotation.anchor, label))
        anchor_sets = {annotator: frozenset(anchor_set) for annotator, anchor_set in anchors.items()}
        yield Passage(document.id, document.annotators, cluster, anchor_sets, get_excerpt)


class _MatchAccumulator:
    """Counts annotations, comparisons and matches by label and by document."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self.is_sampled = False
        self.annotations: Counter[str] = Counter()
        self.by_document: _CountsByDocument = defaultdict(Counter)
        self._document_annotations: Counter[str] = Counter()
        self._compared: Counter[str] = Counter()
        self._matched: defaultdict[tuple[str, str | None], float] = defaultdict(float)

    def add_passage(self, passage: Passage) -> None:
        frequencies, annotator_count = Counter(passage.anchors.values()), len(passage.document_annotators)
        for anchors, frequency in frequencies.items():
            for _, label in anchors:
                self.annotations[label] += frequency
                self._compared[label] += frequency * (annotator_count - 1)
        matches, is_sampled = pool_matches(frequencies, self._seed)
        self.is_sampled |= is_sampled
        for key, count in matches.items():
            self._matched[key] += 2 * count
        size = sum(map(len, passage.anchors.values()))
        self._document_annotations[passage.document] += size
        matched = (2 * matches.get((measure, None), 0) for measure in MEASURES)
        passage_counts = size / annotator_count, size * (annotator_count - 1), *matched
        self.by_document[passage.document][passage_counts] += 1

    def list_labels(self) -> list[LabelF1]:
        """Return the F1 of each label, most frequent first."""
        return [
            LabelF1(
                label, count, *(self._matched[key, label] / self._compared[label] for key in MEASURES[:2])
            )
            for label, count in sorted(self.annotations.items(), key=lambda entry: (-entry[1], entry[0]))
        ]

    def list_disputed_documents(self) -> list[DocumentF1]:
        """Return the documents whose exact F1 is below 1, lowest first."""
        rows = []
        for document, passages in self.by_document.items():
            _, compared, exact, overlap, *_ = _sum_passage_counts(passages)
            if exact < compared:
                size = self._document_annotations[document]
                rows.append(DocumentF1(document, size, exact / compared, overlap / compared))
        return sorted(rows, key=lambda row: (row.exact, -row.marks))


def _compare_pairs(
    passages: list[Passage], paired_annotators: set[str], unit: ResamplingUnit
) -> list[PairAgreement]:
    """Return the F1 of each pair of `paired_annotators`."""

    @lru_cache(maxsize=_MAX_PAIRED_ANNOTATORS**2)
    def compare_sets(left: AnchorSet, right: AnchorSet) -> _PassageCounts:
        size = len(left) + len(right)
        matches = count_matches(left, right) if left and right else Counter()
        return size / 2, size, *(2 * matches[measure, None] for measure in MEASURES)

    counts: defaultdict[tuple[str, str], _CountsByDocument] = defaultdict(lambda: defaultdict(Counter))
    empty: AnchorSet = frozenset()
    for passage in passages:
        for names in itertools.combinations(sorted(passage.document_annotators & paired_annotators), 2):
            left, right = passage.anchors.get(names[0], empty), passage.anchors.get(names[1], empty)
            if left or right:
                counts[names][passage.document][compare_sets(left, right)] += 1
    pairs = sorted(counts)
    return [
        PairAgreement(names, int(sum(_sum_passage_counts(row)[1] for row in counts[names].values())), f1)
        for names, f1 in zip(pairs, _estimate_f1([counts[names] for names in pairs], unit), strict=True)
    ]


def _sum_passage_counts(passages: Counter[_PassageCounts]) -> _PassageCounts:
    return tuple(sum(map(mul, column, passages.values())) for column in zip(*passages, strict=True))


def _estimate_f1(groups: Sequence[_CountsByDocument], unit: ResamplingUnit) -> list[dict[str, Estimate]]:
    """Return each group's F1 by measure. A group with one document has its passages resampled."""
    rows: list[tuple[float, ...]] = []
    for group, documents in enumerate(groups):
        for passages in documents.values():
            is_merged = unit == "document" and len(documents) > 1
            units = {_sum_passage_counts(passages): 1} if is_merged else passages
            rows += [(group, frequency, *counts) for counts, frequency in units.items()]
    if not rows:
        return []
    group_codes, frequencies, sizes, compared, *matched = np.array(rows, float).T
    estimates = (
        estimate_groups(
            group_codes.astype(np.intp),
            np.c_[column, compared],
            lambda sums: sums[:, 0] / sums[:, 1],
            PROPORTION_BOUNDS,
            compared,
            frequencies=frequencies,
            trial_counts=sum_by_code(group_codes.astype(np.intp), sizes * frequencies),
        )
        for column in matched
    )
    return [dict(zip(MEASURES, row, strict=True)) for row in zip(*estimates, strict=True)]


def _estimate_unitizing_alpha(
    documents: list[SpanDocument], passages: dict[str, list[Passage]], *, is_by_document: bool
) -> Estimate:
    """Return unitizing alpha. Each fragment of a span is a unit, and a relation has none."""
    study, passage_indices = UnitizingStudy(), itertools.count()
    for document_index, document in enumerate(documents):
        units: defaultdict[str, list[Unit]] = defaultdict(list)
        for passage in passages[document.id]:
            block = document_index if is_by_document else next(passage_indices)
            for annotator, anchors in passage.anchors.items():
                for ((role, ranges), *other_parts), label in anchors:
                    if role or other_parts:
                        return Estimate.from_reason("relations are not ranges of a text")
                    for begin, end in ranges:
                        if begin < end:
                            units[label].append(Unit(begin, end, annotator, block))
        if units and not document.length:
            return Estimate.from_reason("the input lacks the documents' text, whose length it needs")
        study.add_document(document.annotators, document.length, units)
    return study.estimate_alpha()
