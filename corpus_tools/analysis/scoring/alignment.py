"""Aligns a system's answers with the gold answers, for CompLinks and names.

A submission is a separate file, so its document id differs, and it may omit, reorder or renumber
sentences. An item is therefore identified by its ids and its text together.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...messages import format_count, join_names
from ...model import Document, Span
from ...model.sentence_index import SentenceIndex
from ...table.columns import CategoricalColumn
from ...text import remove_whitespace
from .classification import Classification
from .counts import ScoreMetrics
from .result import Scores, describe_omissions
from .scorer import Answer, ScoringContext, Submission, reject_second_system
from .task import Task, Units

Labels = tuple[str | None, ...]
_CONTEXT_WIDTH = 40


class LabelledItem(NamedTuple):
    """The identity of an item and its labels. `text` and `context` are empty if the document has no text."""

    ids: tuple[str, ...]
    text: str
    context: str
    labels: Labels


def identify_item(
    document: Document, sentences: SentenceIndex, ids: tuple[str, ...], spans: Sequence[Span]
) -> tuple[tuple[str, ...], str, str]:
    """Return the `ids`, `text` and `context` of the `LabelledItem` at `spans`."""
    text = "\0".join([remove_whitespace(document.quote(span)) for span in spans])
    contexts = [
        f"{remove_whitespace(before)[-_CONTEXT_WIDTH:]}\0{remove_whitespace(after)[:_CONTEXT_WIDTH]}"
        for before, after in [sentences.get_context(span, 3 * _CONTEXT_WIDTH) for span in spans]
    ]
    return ids, text, "\0".join(contexts) if text else ""


KeyFunction = Callable[[Answer[LabelledItem]], Hashable]
# From the most specific key to the least. A loose key must match exactly one gold item.
_EXACT_KEYS: list[KeyFunction] = [
    lambda answer: (answer.document_id, answer.value[:3]),
    lambda answer: answer.value[:3],
    lambda answer: (tuple(name.partition("#")[0] for name in answer.value.ids), answer.value[1:3]),
]
_LOOSE_KEYS: list[KeyFunction] = [
    lambda answer: answer.value[1:3] if answer.value.text else answer.value.ids,
    lambda answer: answer.value[:2],
]


@dataclass
class AlignedScores(Scores):
    """Scores of aligned items. `left_out` names the gold-only items, and `unknown` the system-only items."""

    left_out: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if self.left_out:
            yield describe_omissions(self.left_out, "item")
        if self.unknown:
            items = format_count(len(self.unknown), "unknown item")
            yield f"Ignored {items}, for which gold has no answer: {join_names(self.unknown, max_items=5)}."


class AnswerAlignment:
    """Aligns the answers of a system with those of gold."""

    def __init__(self, gold: Submission[LabelledItem], system: Submission[LabelledItem]) -> None:
        self._gold, self._system = gold, system
        self._predictions: dict[int, Answer[LabelledItem]] = {}
        self._repeat_count = 0
        self._unmatched = system.answers
        for key in _EXACT_KEYS + _LOOSE_KEYS:
            self._match_answers(key, key, require_unique=key in _LOOSE_KEYS)
        # Links that are submitted without their sentences can be matched only by id.
        self._match_answers(
            lambda answer: answer.value.ids,
            lambda answer: None if answer.value.text else answer.value.ids,
            require_unique=True,
        )

    def score_levels(
        self,
        levels: Sequence[str],
        context: ScoringContext,
        headlines: Collection[str],
        item_measures: Mapping[str, str],
        adjust_prediction: Callable[[Labels, Labels], Labels] = lambda _expected, predicted: predicted,
    ) -> tuple[dict[str, ScoreMetrics], list[Task]]:
        """Return the metrics and the task of each of `levels`, which name the elements of `Labels`.

        A level covers the items that have a gold label for it. `adjust_prediction` maps the labels of gold
        and of the system to those that are scored. See `Classification.build_task` for the other arguments.
        """
        items = []
        for index, answer in enumerate(self._gold.answers):
            expected, prediction = answer.value.labels, self._predictions.get(index)
            predicted = adjust_prediction(expected, prediction.value.labels) if prediction else ()
            items.append((answer, expected, predicted or ("",) * len(levels)))
        scores, tasks = {}, []
        for level_index, level in enumerate(levels):
            rows = [
                (answer.document_id, answer.item_id, expected[level_index], predicted[level_index])
                for answer, expected, predicted in items
                if expected[level_index]
            ]
            documents, item_ids, gold, system = (
                CategoricalColumn.from_values(row[index] or "" for row in rows) for index in range(4)
            )
            classification = Classification(gold, system, context.key_codes[level])
            _, scores[level] = classification.compute_metrics()
            units = Units(documents, "coercion", item_ids)
            tasks.append(
                classification.build_task(level, units, self._gold.excerpts, item_measures, headlines)
            )
        return scores, tasks

    def _match_answers(self, gold_key: KeyFunction, system_key: KeyFunction, *, require_unique: bool) -> None:
        """Match each unmatched system answer whose `system_key` equals the `gold_key` of a free gold item."""
        if not self._unmatched:
            return
        keys = list(map(gold_key, self._gold.answers))
        key_counts = Counter(keys)
        free_indices: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, key in enumerate(keys):
            if index not in self._predictions and not (require_unique and key_counts[key] > 1):
                free_indices[key].append(index)
        first_files: dict[Hashable, str] = {
            keys[index]: answer.file for index, answer in self._predictions.items()
        }
        pending, self._unmatched = self._unmatched, []
        for answer in pending:
            key = system_key(answer)
            indices, first_file = free_indices.get(key), first_files.get(key, answer.file)
            if not indices and first_file != answer.file and not require_unique:
                reject_second_system(answer.item_id, first_file, answer.file)
            if indices is None:
                self._unmatched.append(answer)
            elif indices:
                self._predictions[indices.popleft()] = answer
                first_files.setdefault(key, answer.file)
            else:
                self._repeat_count += 1

    def describe_mismatches(self) -> dict[str, Any]:
        """Return the fields `ignored`, `left_out` and `unknown` of `AlignedScores`."""
        unanswered = [
            answer for index, answer in enumerate(self._gold.answers) if index not in self._predictions
        ]
        ignored = {"unknown-item": len(self._unmatched), "repeated-answer": self._repeat_count}
        return {
            "ignored": {reason: count for reason, count in ignored.items() if count},
            "left_out": _format_item_ids(unanswered, self._gold),
            "unknown": _format_item_ids(self._unmatched, self._system),
        }


def _format_item_ids(answers: list[Answer[LabelledItem]], submission: Submission[LabelledItem]) -> list[str]:
    if len(submission.document_files) > 1:
        return [f"{answer.document_id}:{answer.item_id}" for answer in answers]
    return [answer.item_id for answer in answers]
