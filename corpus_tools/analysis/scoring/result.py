"""The base class of the scorers' results."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from ...messages import format_count, join_names
from ...results.base import Result
from ...results.table import Cell, Proportion, Table
from .counts import ScoreMetrics
from .task import Task, WrongItem

INTERVAL_COLUMNS = ("95% from", "to")
_MAX_DISPLAYED_ROWS = 40


@dataclass
class MeasureEstimate:
    """The value of a measure with its 95% interval. If there is no interval, `reason` says why."""

    value: float | None
    ci: tuple[float, float] | None
    resampled: str
    """The unit of resampling, such as `document` or `item`."""
    unit_count: int
    reason: str | None = None


@dataclass
class Scores(Result):
    """The result of `score`, which each scorer extends. `ignored` counts the unscored answers by reason."""

    scores: dict[str, ScoreMetrics]
    ignored: dict[str, int] = field(default_factory=dict)
    _: KW_ONLY
    remarks: list[str] = field(default_factory=list)
    intervals: dict[str, MeasureEstimate] = field(default_factory=dict)
    """The headline measures, each under its path in `scores`, such as `fine.f1`."""
    by: str | None = None
    groups: dict[str, dict[str, MeasureEstimate]] = field(default_factory=dict)
    """The `intervals` of each value of the key `by`."""
    errors: list[dict[str, str | float]] = field(default_factory=list)
    """The wrong items, if they were requested."""

    def tables(self) -> list[Table]:
        summary, *details = self.build_measure_tables()
        group_rows = [
            (group, *row)
            for group, estimates in self.groups.items()
            for row in _iter_estimate_rows(estimates)
        ]
        columns = ["measure", "value", *INTERVAL_COLUMNS, "resampled"]
        ignored_rows = [(reason.replace("-", " "), count) for reason, count in self.ignored.items() if count]
        error_rows = [list(error.values()) for error in self.errors]
        return [
            summary,
            Table(
                "intervals", columns, list(_iter_estimate_rows(self.intervals)), _join_reasons(self.intervals)
            ),
            Table(f"by {self.by}", [self.by or "", *columns], group_rows, max_rows=3 * _MAX_DISPLAYED_ROWS),
            *details,
            Table("ignored answers", ["why", "answers"], ignored_rows),
            Table("wrong items", WrongItem._fields, error_rows, max_rows=_MAX_DISPLAYED_ROWS),
        ]

    def build_measure_tables(self) -> list[Table]:
        """Return the scorer's own tables, with the summary first."""
        raise NotImplementedError

    def get_notes(self) -> Iterator[str]:
        yield from self.remarks
        yield from super().get_notes()


class Evaluation(NamedTuple):
    """A system's scores, and the tasks that they were computed from."""

    result: Scores
    tasks: list[Task]


def describe_omissions(ids: Sequence[str], noun: str) -> str:
    """Return the note on the gold items or documents `ids`, which the system did not answer."""
    names = join_names(ids, max_items=5)
    return f"The system left out {format_count(len(ids), noun)}, which count against recall: {names}."


def get_estimate_cells(
    value: float | None, ci: tuple[float, float] | None, *, as_percentage: bool
) -> list[Cell]:
    """Return the cells of `value` and of the two ends of `ci`."""
    cells = (value, *(ci or (None, None)))
    return [Proportion(cell) if as_percentage and cell is not None else cell for cell in cells]


def _iter_estimate_rows(estimates: dict[str, MeasureEstimate]) -> Iterator[tuple[Cell, ...]]:
    for path, estimate in estimates.items():
        cells = get_estimate_cells(estimate.value, estimate.ci, as_percentage=not path.startswith("ratings."))
        yield path, *cells, format_count(estimate.unit_count, estimate.resampled)


def _join_reasons(estimates: dict[str, MeasureEstimate]) -> str | None:
    reasons = dict.fromkeys(estimate.reason for estimate in estimates.values() if estimate.reason)
    return " ".join(f"No interval where {reason}." for reason in reasons) or None
