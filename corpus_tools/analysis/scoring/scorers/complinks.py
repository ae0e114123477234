"""The four subtasks of SemEval-2010 Task 7."""

from collections.abc import Iterator
from dataclasses import dataclass

from ....coercion.types import get_canonical_type
from ....model import Document
from ....model.sentence_index import SentenceIndex
from ....results.table import Table
from ..alignment import AlignedScores, AnswerAlignment, LabelledItem, identify_item
from ..classification import get_prf_cells, iter_class_tables
from ..result import Evaluation
from ..scorer import Answer, Scorer, ScoringContext, Submission

_SUBTASK_TITLES = {
    "comp_type": "selection or coercion",
    "source_type": "source type",
    "target_type": "target type",
    "joint_type": "both types",
}
_FIELDS = tuple(_SUBTASK_TITLES)


@dataclass
class CompLinkScores(AlignedScores):
    """`scores` has the classification metrics of each subtask."""

    def build_measure_tables(self) -> list[Table]:
        rows = [
            (title, average, *get_prf_cells(self.scores[name][average]))
            for name, title in _SUBTASK_TITLES.items()
            for average in ("micro", "macro")
        ]
        counts = self.scores["comp_type"]["micro"]
        note = f"The system answered {counts['attempted']:,} of {counts['total']:,} links."
        tables = [Table("CompLinks", ["question", "mean", "precision", "recall", "F1"], rows, note)]
        for name, title in _SUBTASK_TITLES.items():
            tables += iter_class_tables(title, self.scores[name])
        return tables


def _iter_answers(document: Document) -> Iterator[Answer[LabelledItem]]:
    coercion = document.coercion
    if not coercion.complinks:
        return
    sentences = SentenceIndex(document)
    selector_spans = {selector.id: selector.spans for selector in coercion.selectors}
    target_spans = {target.id: target.spans for target in coercion.targets}
    for link in coercion.complinks:
        spans = selector_spans.get(link.selector, []) + target_spans.get(link.target, [])
        item_identity = identify_item(document, sentences, (link.selector, link.target), spans)
        for judgement in link.judgements:
            source, target = (
                name and get_canonical_type(name) for name in (judgement.source_type, judgement.target_type)
            )
            labels = (judgement.comp_type, source, target, source and target and f"{source} to {target}")
            if any(labels):
                item = LabelledItem(*item_identity, labels)
                yield Answer(
                    document.id, link.id, judgement.annotator, judgement.gold, _FIELDS, item, document.file
                )


def _evaluate(
    gold: Submission[LabelledItem], system: Submission[LabelledItem], context: ScoringContext
) -> Evaluation:
    alignment = AnswerAlignment(gold, system)
    scores, tasks = alignment.score_levels(_FIELDS, context, ["micro.f1", "macro.f1"], {})
    return Evaluation(CompLinkScores(scores, **alignment.describe_mismatches()), tasks)


SCORER = Scorer(_iter_answers, _evaluate)
