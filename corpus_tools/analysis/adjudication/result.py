"""The result of `adjudicate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ...conversion.api import Conversion, Loss
from ...messages import format_count, join_names, quote_value
from ...model import Value, format_number
from ...results.base import Result
from ...results.table import Cell, Table, format_label_set
from ...table.participation import describe_annotators
from .tie import Tie, UnlikelyGold
from .worksheet import group_annotators_by_value

_TABLE_OUTCOMES = (
    "unanimous",
    "majority",
    "single",
    "mean",
    "estimated",
    "decided",
    "open",
    "rejected",
    "kept",
)
_OUTCOME_NOTES = {
    "kept-against-majority": "Existing gold that differs from the annotators' result was kept: {:,}; "
    "--replace-gold replaces it.",
    "replaced": "Replaced existing gold: {:,}.",
    "repeated": "Set aside an annotator's later judgements of the same item: {:,}.",
    "end-not-gold": "Relations that are not gold, because an end of theirs is not: {:,}.",
}
_MAX_DISPLAYED_ROWS = 10


@dataclass(slots=True)
class OpenTie:
    """A tie that has no decision yet. `votes` has the annotators who gave each value."""

    document: str
    layer: str
    item: str
    field: str
    text: str
    votes: dict[str, list[str]]

    @classmethod
    def from_tie(cls, tie: Tie) -> "OpenTie":
        return cls(tie.document, tie.layer, tie.item, tie.field, tie.text, group_annotators_by_value(tie))


@dataclass(slots=True)
class AnnotatorAccuracy:
    """The share of an annotator's `judgements` of one field that Dawid-Skene takes to be correct."""

    layer: str
    field: str
    annotator: str
    judgements: int
    accuracy: float


@dataclass
class Adjudication(Result):
    """The result of `adjudicate`.

    Attributes:
        output: The path that was written.
        format: The format of the output.
        documents: The number of documents written.
        layers: The count of each outcome, by layer and field.
        ties: The ties that remain open.
        worksheets: The paths of the worksheets that list `ties`.
        unused_decisions: The number of decisions that match no tie.
        lost: The annotation that the output format cannot represent.
        omitted: Other data that the output omits.
        method: How labels were aggregated.
        annotator_names: The annotators whose judgements were counted.
        levels: The level of measurement of each field that holds numbers, by layer and field.
        annotators: With Dawid-Skene, each annotator's estimated accuracy, lowest first.
        unlikely_gold: With Dawid-Skene, the existing gold that the annotators contradict, least likely first.
    """

    output: str
    format: str
    documents: int
    layers: dict[str, dict[str, dict[str, int]]]
    ties: list[OpenTie]
    worksheets: list[str]
    unused_decisions: int
    lost: list[Loss]
    omitted: list[Loss]
    method: str
    annotator_names: list[str]
    levels: dict[str, dict[str, str]]
    annotators: list[AnnotatorAccuracy]
    unlikely_gold: list[UnlikelyGold]

    def tables(self) -> list[Table]:
        outcomes = [outcome for outcome in _TABLE_OUTCOMES if self._count_outcome(outcome)]
        outcome_rows: list[list[Cell]] = [
            [layer, field, *(counts.get(outcome, 0) for outcome in outcomes)]
            for layer, fields in self.layers.items()
            for field, counts in fields.items()
        ]
        tie_rows = []
        for tie in self.ties:
            votes = ", ".join(
                f"{format_label_set(value)} ×{len(annotators)}" for value, annotators in tie.votes.items()
            )
            tie_rows.append((tie.item, tie.field, _truncate_text(votes, 40), _truncate_text(tie.text, 120)))
        accuracy_rows = [(row.field, row.annotator, row.judgements, row.accuracy) for row in self.annotators]
        unlikely_rows = [
            (
                row.item,
                row.field,
                _format_label(row.gold),
                row.probability,
                _format_label(row.estimate),
                _truncate_text(row.text, 120),
            )
            for row in self.unlikely_gold
        ]
        return [
            Table("gold", ["layer", "field", *outcomes], outcome_rows, self._describe_counted()),
            Table(
                "estimated accuracy",
                ["field", "annotator", "judgements", "accuracy"],
                accuracy_rows,
                max_rows=_MAX_DISPLAYED_ROWS,
            ),
            Table(
                "least likely gold",
                ["item", "field", "gold", "probability", "likeliest", "text"],
                unlikely_rows,
                max_rows=_MAX_DISPLAYED_ROWS,
            ),
            Table(
                "for a person to decide",
                ["item", "field", "votes", "text"],
                tie_rows,
                max_rows=_MAX_DISPLAYED_ROWS,
            ),
            *self._to_conversion().tables(),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from self._to_conversion().get_notes()
        for outcome, note in _OUTCOME_NOTES.items():
            if outcome_count := self._count_outcome(outcome):
                yield note.format(outcome_count)
        if self.unused_decisions:
            yield f"Ignored {format_count(self.unused_decisions, 'decision')} without a matching tie."
        if self.ties:
            arguments = " ".join(f"--decisions {path}" for path in self.worksheets)
            yield (
                f"{format_count(len(self.ties), 'question is', 'questions are')} open. "
                f"Fill in the column decision of {join_names(self.worksheets)}, and run this again with "
                f"--force {arguments} added."
            )

    def _describe_counted(self) -> str:
        levels = (
            f" The numbers in {field} are {level}."
            for fields in self.levels.values()
            for field, level in fields.items()
        )
        return describe_annotators(self.annotator_names) + "".join(islice(levels, _MAX_DISPLAYED_ROWS))

    def _count_outcome(self, outcome: str) -> int:
        return sum(counts.get(outcome, 0) for fields in self.layers.values() for counts in fields.values())

    def _to_conversion(self) -> Conversion:
        arguments = self.format, self.output, True, self.documents, self.lost, self.omitted
        return Conversion(*arguments, read_summary=self.read_summary)


def _format_label(value: Value) -> str:
    return format_label_set(value) if isinstance(value, str) else format_number(value)


def _truncate_text(text: str, width: int) -> str:
    return quote_value(text, width)[1:-1]
