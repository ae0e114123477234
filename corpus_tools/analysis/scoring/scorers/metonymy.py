"""The three granularity levels of SemEval-2007 Task 8."""

from collections.abc import Iterator
from dataclasses import dataclass

from ....model import Document
from ....model.sentence_index import SentenceIndex
from ....results.table import Proportion, Table
from ..alignment import AlignedScores, AnswerAlignment, LabelledItem, Labels, identify_item
from ..classification import iter_class_tables
from ..counts import COUNT_KEYS
from ..result import Evaluation
from ..scorer import Answer, Scorer, ScoringContext, Submission

_LEVELS = ("coarse", "medium", "fine")
_FIELDS = ("reading", "metonymy_type")
_RATIO_KEYS = ("accuracy", "coverage", "recall")
_HEADLINES = ("accuracy", "recall")
_ITEM_MEASURES = {"accuracy": "precision", "recall": "recall", "f1": "f1"}
"""The task defines accuracy over the answered items."""


@dataclass
class MetonymyScores(AlignedScores):
    """`scores` has the classification metrics of each level."""

    def build_measure_tables(self) -> list[Table]:
        rows = [
            (level, *(metrics[key] for key in COUNT_KEYS), *(Proportion(metrics[key]) for key in _RATIO_KEYS))
            for level, metrics in self.scores.items()
        ]
        summary = Table("metonymy", ["level", *COUNT_KEYS, *_RATIO_KEYS], rows)
        details = (table for level in self.scores for table in iter_class_tables(level, self.scores[level]))
        return [summary, *details]


def _iter_answers(document: Document) -> Iterator[Answer[LabelledItem]]:
    if not document.coercion.mentions:
        return
    sentences = SentenceIndex(document)
    for mention in document.coercion.mentions:
        item_identity = identify_item(document, sentences, (mention.id,), mention.spans)
        for judgement in mention.judgements:
            reading = judgement.reading or ("metonymic" if judgement.metonymy_type else "unknown")
            if reading != "unknown":
                coarse = "literal" if reading == "literal" else "non-literal"
                fine = (judgement.metonymy_type or reading).lower() if reading == "metonymic" else reading
                item = LabelledItem(*item_identity, (coarse, reading, fine))
                yield Answer(
                    document.id, mention.id, judgement.annotator, judgement.gold, _FIELDS, item, document.file
                )


def _evaluate(
    gold: Submission[LabelledItem], system: Submission[LabelledItem], context: ScoringContext
) -> Evaluation:
    alignment = AnswerAlignment(gold, system)
    scores, tasks = alignment.score_levels(_LEVELS, context, _HEADLINES, _ITEM_MEASURES, _accept_any_type)
    for level, metrics in scores.items():
        micro = metrics.pop("micro")
        coverage = micro["attempted"] / micro["total"] if micro["total"] else 0.0
        scores[level] = {"accuracy": micro["precision"], "coverage": coverage, **micro, **metrics}
    return Evaluation(MetonymyScores(scores, **alignment.describe_mismatches()), tasks)


def _accept_any_type(expected: Labels, predicted: Labels) -> Labels:
    """Return `predicted`, or `expected` if both are metonymic and gold has no type: then any is correct."""
    return expected if expected[2] == predicted[1] == "metonymic" else predicted


SCORER = Scorer(_iter_answers, _evaluate)
