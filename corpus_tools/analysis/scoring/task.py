"""What a scorer reports about one field: per-unit sufficient statistics, and the measures defined on them.

Every measure is a function of column sums, so intervals, `--by` and paired tests need not know the field.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from scipy.sparse import csr_array

from ...table.columns import CategoricalColumn, Indices, Numbers


@dataclass(frozen=True)
class Measure:
    """A figure of merit. `compute` maps an array whose last axis has the column sums to the figures."""

    compute: Callable[[Numbers], Numbers]
    count_trials: Callable[[Numbers], Numbers]
    """Maps the column sums to the number of items or annotations that the figure rests on."""
    bounds: tuple[float, float] = (0.0, 1.0)
    is_headline: bool = False
    """Whether `score` gives it an interval and splits it by group."""
    is_loss: bool = False
    """Whether a lower value is better."""


class Units(NamedTuple):
    """The parts of gold that statistics are summed over. They are the same for every system."""

    documents: CategoricalColumn
    layer: str = ""
    items: CategoricalColumn | None = None
    """The id of each unit, if the units are items."""
    noun: str = "item"


class WrongItem(NamedTuple):
    """A row of the table of errors. `gold` or `system` is empty if that side has no annotation."""

    document: str
    item: str
    field: str
    gold: str | float
    system: str | float
    context: str


@dataclass(frozen=True)
class Task:
    """One system's outcomes on one field. The keys of `measures` are paths such as `fine.macro.f1`."""

    units: Units
    get_statistics: Callable[[Indices], csr_array]
    """Returns one row for each of the given units. Ranks are computed among those units."""
    measures: dict[str, Measure]
    iter_errors: Callable[[], Iterable[WrongItem]]

    def get_default_measure(self) -> str:
        """Return the path of the first headline measure, which ranks systems by default."""
        return next(path for path, measure in self.measures.items() if measure.is_headline)
