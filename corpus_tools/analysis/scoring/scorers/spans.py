"""Spans and relations: precision, recall and F1, with the same matching as `agree`."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import product

from ....exceptions import DataError
from ....messages import join_names
from ....model import Document
from ....results.table import Table
from ....table.columns import CategoricalColumn
from ....table.conventions import NONE_VALUE
from ...matching.annotations import Anchor, SpanAnnotation, extract_span_annotations, find_label_field
from ...matching.overlap import MEASURE_TITLES, MEASURES, LabelledAnchor, count_matches, group_overlapping
from ..classification import METRIC_COLUMNS
from ..counts import COUNT_KEYS, PRF_KEYS, CountMatrix, ScoreMetrics
from ..result import Evaluation, Scores, describe_omissions
from ..scorer import Answer, Scorer, ScoringContext, Submission, reject_second_system
from ..task import Measure, Task, Units, WrongItem

_COLUMNS = (*COUNT_KEYS, *PRF_KEYS)
_MAX_DISPLAYED_LABELS = 30
DocumentAnswers = list[tuple[str, Answer[SpanAnnotation]]]
"""Answers, each with the id of its gold document."""
AnchorsByDocument = defaultdict[str, dict[LabelledAnchor, Answer[SpanAnnotation]]]


@dataclass
class SpanScores(Scores):
    """`scores` aggregates all layers. `layers` has the `scores` and `labels` of each layer."""

    layers: dict[str, ScoreMetrics] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """The ids of the gold documents that the system lacks."""

    def build_measure_tables(self) -> list[Table]:
        tables = [_build_scores_table("all layers", self.scores)] if len(self.layers) > 1 else []
        columns = ["label", *_COLUMNS[1:-1], "exact F1", "overlapping F1"]
        for name, layer in self.layers.items():
            rows = [
                (
                    label or NONE_VALUE,
                    *(scores["exact"][key] for key in _COLUMNS[1:]),
                    scores["overlap"]["f1"],
                )
                for label, scores in layer["labels"].items()
            ]
            tables.append(_build_scores_table(name, layer["scores"]))
            tables.append(Table(f"{name}: by label", columns, rows, max_rows=_MAX_DISPLAYED_LABELS))
        return tables

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if self.left_out:
            yield describe_omissions(self.left_out, "document")


def _iter_answers(document: Document) -> Iterator[Answer[SpanAnnotation]]:
    if layer_names := {layer.name for layer in document.layers if layer.kind != "row"}:
        for layer_name, annotations in extract_span_annotations(document, layer_names).items():
            for span in annotations:
                yield Answer(
                    document.id, span.item, span.annotator, span.gold, (layer_name,), span, document.file
                )


class _Passages:
    """The units of span scores: each gold document, cut where one of its gold annotations begins."""

    def __init__(self, gold: Submission[SpanAnnotation]) -> None:
        begins: dict[str | None, set[int]] = {document_id: set() for document_id in gold.text_checksums}
        for answer in gold.answers:
            begins[answer.document_id].add(_get_begin(answer.value.anchor))
        self._cuts = {document_id: sorted(offsets)[1:] for document_id, offsets in begins.items()}
        self._first_indices: dict[str | None, int] = {}
        document_ids: list[str] = []
        for document_id, cuts in self._cuts.items():
            self._first_indices[document_id] = len(document_ids)
            document_ids += [document_id or ""] * (len(cuts) + 1)
        self.units = Units(CategoricalColumn.from_values(document_ids), noun="passage")

    def find_index(self, document_id: str, offset: int) -> int:
        return self._first_indices[document_id] + bisect_right(self._cuts[document_id], offset)


def _get_begin(anchor: Anchor) -> int:
    ranges = anchor[0][1]
    return ranges[0][0] if ranges else -1


def _evaluate(
    gold: Submission[SpanAnnotation], system: Submission[SpanAnnotation], context: ScoringContext
) -> Evaluation:
    gold_ids = _match_documents(gold, system)
    expected = _group_by_layer(gold, {document_id: document_id for document_id in gold.text_checksums})
    predicted = _group_by_layer(system, gold_ids)
    ignored = Counter(
        {"unknown-document": sum(answer.document_id not in gold_ids for answer in system.answers)}
    )
    if len(expected) == len(predicted) == 1:  # tools use different names for a single layer
        predicted = dict(zip(expected, predicted.values(), strict=True))
    elif predicted and expected.keys().isdisjoint(predicted):
        raise DataError(
            f"{gold.name} has the layers {join_names(expected)}, but "
            f"{system.name} has {join_names(predicted)}"
        )
    ignored["unknown-layer"] = sum(len(predicted[name]) for name in predicted if name not in expected)
    anchors = {
        name: _collect_layer_anchors(name, expected[name], predicted.get(name, []), ignored)
        for name in expected
    }
    passages, counts = _Passages(gold), CountMatrix(context.key_codes["spans"])
    labels = {name: _count_layer_matches(name, *sides, passages, counts) for name, sides in anchors.items()}
    measures = _build_measures(counts, labels)
    statistics = counts.build_matrix(len(passages.units.documents))
    metrics = counts.compute_metrics(statistics.sum(axis=0))
    layers = {
        name: {
            "scores": {measure: metrics[measure, name] for measure in MEASURES},
            "labels": {
                label: {measure: metrics[measure, name, label] for measure in MEASURES[:2]}
                for label in labels[name]
            },
        }
        for name in labels
    }

    def iter_errors() -> Iterator[WrongItem]:
        for name, sides in anchors.items():
            yield from _iter_errors(name, *sides, gold, system)

    left_out = sorted(gold.text_checksums.keys() - set(gold_ids.values()))
    result = SpanScores(
        {measure: metrics[measure,] for measure in MEASURES}, dict(+ignored), layers, left_out
    )
    return Evaluation(result, [Task(passages.units, statistics.__getitem__, measures, iter_errors)])


def _build_measures(counts: CountMatrix, labels: dict[str, list[str]]) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    for measure in MEASURES:
        measures.update(counts.iter_measures(measure, (measure,), PRF_KEYS if measure == "exact" else ["f1"]))
        for name in labels:
            headlines = ["f1"] if measure == "exact" and len(labels) > 1 else []
            measures.update(counts.iter_measures(f"layers.{name}.{measure}", (measure, name), headlines))
    for name in labels:
        for label, measure in product(labels[name], MEASURES[:2]):
            measures.update(
                counts.iter_measures(f"layers.{name}.labels.{label}.{measure}", (measure, name, label))
            )
    return measures


def _match_documents(gold: Submission[SpanAnnotation], system: Submission[SpanAnnotation]) -> dict[str, str]:
    """Map system document ids to gold ids: by id and text, by text, or by id if one has no text."""
    gold_ids: dict[str, str] = {}
    unmatched = dict(gold.text_checksums)
    key_functions: list[Callable[[str, int], Hashable]] = [
        lambda document_id, checksum: (document_id, checksum),
        lambda document_id, checksum: (document_id.rpartition("/")[2], checksum),
        lambda document_id, checksum: checksum or document_id,
        lambda document_id, checksum: document_id,
    ]
    for get_key in key_functions:
        candidates = defaultdict(list)
        for gold_id, checksum in reversed(unmatched.items()):
            candidates[get_key(gold_id, checksum)].append(gold_id)
        for system_id, checksum in system.text_checksums.items():
            if system_id not in gold_ids and (matches := candidates.get(get_key(system_id, checksum))):
                gold_ids[system_id] = matches.pop()
                gold_checksum = unmatched.pop(gold_ids[system_id])
                if checksum and gold_checksum and checksum != gold_checksum:
                    raise DataError(
                        f"{gold.name} and {system.name} differ in the text of the document {system_id}"
                    )
    if not gold_ids:
        raise DataError(f"{system.name} has none of the documents of {gold.name}, by id or by text")
    files = {system.text_checksums[system_id]: system.document_files[system_id] for system_id in gold_ids}
    for system_id, checksum in system.text_checksums.items():
        file = system.document_files[system_id]
        if checksum and system_id not in gold_ids and files.get(checksum, file) != file:
            reject_second_system(system_id, files[checksum], file)
    return gold_ids


def _group_by_layer(
    submission: Submission[SpanAnnotation], gold_ids: dict[str, str]
) -> dict[str, DocumentAnswers]:
    layers = defaultdict(list)
    for answer in submission.answers:
        if gold_id := gold_ids.get(answer.document_id or ""):
            layers[answer.fields[0]].append((gold_id, answer))
    return dict(layers)


def _collect_layer_anchors(
    layer_name: str, gold: DocumentAnswers, system: DocumentAnswers, ignored: Counter[str]
) -> tuple[AnchorsByDocument, AnchorsByDocument]:
    """Return the distinct annotations of `gold` and of `system`, and count repeated ones in `ignored`."""
    gold_field = system_field = find_label_field(layer_name, (answer.value for _, answer in gold))
    if not any(answer.value.get_label(gold_field) for _, answer in system):
        system_field = find_label_field(layer_name, (answer.value for _, answer in system))
    expected, predicted = _collect_anchors(gold, gold_field), _collect_anchors(system, system_field)
    ignored["repeated-answer"] += len(system) - sum(map(len, predicted.values()))
    ignored["repeated-in-gold"] += len(gold) - sum(map(len, expected.values()))
    return expected, predicted


def _collect_anchors(answers: DocumentAnswers, field_name: str | None) -> AnchorsByDocument:
    """Return `answers` by document id, and by their anchor and their label in `field_name`."""
    anchors: AnchorsByDocument = defaultdict(dict)
    for document_id, answer in answers:
        if not answer.value.is_repeat:
            anchors[document_id].setdefault((answer.value.anchor, answer.value.get_label(field_name)), answer)
    return anchors


def _count_layer_matches(
    name: str,
    expected: AnchorsByDocument,
    predicted: AnchorsByDocument,
    passages: _Passages,
    counts: CountMatrix,
) -> list[str]:
    """Add the matches of each passage to `counts`. Return the labels, by their frequency in gold."""
    sides: defaultdict[int, tuple[list[LabelledAnchor], list[LabelledAnchor]]] = defaultdict(lambda: ([], []))
    for document_id in expected | predicted:
        anchors = [
            (anchor, side)
            for side, found in enumerate((expected, predicted))
            for anchor in found[document_id]
        ]
        # Annotations that could match must be counted in the same passage.
        for cluster in group_overlapping(anchors, lambda entry: entry[0][0]):
            row = passages.find_index(document_id, max(_get_begin(entry[0][0]) for entry in cluster))
            for anchor, side in cluster:
                sides[row][side].append(anchor)
    label_counts: Counter[str] = Counter()
    for row, (gold, system) in sides.items():
        matches = count_matches(gold, system)
        total, attempted = (Counter(label for _, label in anchors) for anchors in (gold, system))
        label_counts.update({label: total[label] for label in total | attempted})
        for measure in MEASURES:
            for key in ((measure,), (measure, name)):
                counts.add(row, key, matches[measure, None], len(system), len(gold))
        for label, measure in product(total | attempted, MEASURES[:2]):
            counts.add(row, (measure, name, label), matches[measure, label], attempted[label], total[label])
    return sorted(label_counts, key=lambda label: (-label_counts[label], label))


def _iter_errors(
    name: str,
    expected: AnchorsByDocument,
    predicted: AnchorsByDocument,
    gold: Submission[SpanAnnotation],
    system: Submission[SpanAnnotation],
) -> Iterator[WrongItem]:
    """Yield the annotations without an exact match. Those that differ only in their label share a row."""
    for document_id in expected | predicted:
        answers = predicted[document_id] | expected[document_id]
        by_anchor = defaultdict(list)
        for anchor, label in sorted(expected[document_id].keys() ^ predicted[document_id].keys()):
            by_anchor[anchor].append((anchor, label))
        for keys in by_anchor.values():
            labels = (
                " ".join(key[1] or NONE_VALUE for key in keys if key in side[document_id])
                for side in (expected, predicted)
            )
            answer, submission = answers[keys[0]], gold if keys[0] in expected[document_id] else system
            context = submission.excerpts.get(
                (answer.document_id or "", answer.fields[0], answer.item_id), ""
            )
            yield WrongItem(document_id, answer.item_id, name, next(labels), next(labels), context)


def _build_scores_table(title: str, scores: dict[str, ScoreMetrics]) -> Table:
    rows = [
        (MEASURE_TITLES[measure], *(metrics[key] for key in _COLUMNS)) for measure, metrics in scores.items()
    ]
    return Table(title, ["match", *METRIC_COLUMNS], rows)


SCORER = Scorer(_iter_answers, _evaluate)
