"""The result of `study collect`: the study's progress, and the submissions that were not counted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...messages import format_count
from ...results.base import Result
from ...results.table import Table
from ..output import tabulate_records

_MAX_DISPLAYED_ROWS = 10


@dataclass
class SubmissionSummary:
    """A submission, with the rater's real id. `rated` is its number of rated items."""

    rater: str
    task: str
    batch: int
    rated: int
    file: str
    line: int


@dataclass
class FlaggedRater:
    """A rater whose submission looks careless, with the real id."""

    rater: str
    task: str
    batch: int
    reason: str


@dataclass
class IncompleteBatch:
    """A batch with fewer complete submissions than planned."""

    task: str
    batch: int
    received: int
    missing: int
    link: str


@dataclass
class UnderratedItem:
    """An item with fewer ratings than planned."""

    document: str
    item: str
    task: str
    ratings: int
    needed: int


@dataclass
class CollectionResult(Result):
    """The result of `collect`.

    `counted` is the number of submissions whose ratings the corpus contains, and `added` that of new ratings.
    """

    output: str
    submissions: int = 0
    counted: int = 0
    added: int = 0
    missing: list[IncompleteBatch] = field(default_factory=list)
    repeated: list[SubmissionSummary] = field(default_factory=list)
    unfinished: list[SubmissionSummary] = field(default_factory=list)
    second_task: list[SubmissionSummary] = field(default_factory=list)
    flagged: list[FlaggedRater] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    need_raters: list[UnderratedItem] = field(default_factory=list, repr=False)

    def tables(self) -> list[Table]:
        totals = {
            "read": self.submissions,
            "counted": self.counted,
            "repeated": len(self.repeated),
            "unfinished": len(self.unfinished),
            "second task": len(self.second_task),
            "flagged": len(self.flagged),
            "excluded": len(self.excluded),
            "missing": sum(batch.missing for batch in self.missing),
        }
        rows_by_title: dict[str, list[Any]] = {
            "Raters who look careless (see --exclude-rater and --exclude-flagged)": self.flagged,
            "Missing submissions": self.missing,
            "Repeated submissions (the first complete one counts)": self.repeated,
            "Unfinished submissions (they count only with --keep-unfinished)": self.unfinished,
            "Raters' second task (their first counts)": self.second_task,
            "Items that need raters": self.need_raters,
        }
        tables = [Table("Submissions", ["what", "count"], list(totals.items()))]
        return tables + [
            tabulate_records(title, rows, _MAX_DISPLAYED_ROWS)
            for title, rows in rows_by_title.items()
            if rows
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if not self.need_raters:
            yield "Every item has its raters."
        yield f"Wrote {self.output}, with {format_count(self.added, 'new rating')}."
