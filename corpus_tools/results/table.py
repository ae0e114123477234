"""Tables of results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..exceptions import UsageError
from ..messages import join_names, quote_value
from ..model import split_labels

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | None


class Proportion(float):
    """A fraction that a table displays as a percentage."""


@dataclass
class Table:
    """A table for display. If `max_rows` is set, a terminal shows that many rows and counts the rest."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str | None = None
    max_rows: int | None = None

    def to_pandas(self) -> "pd.DataFrame":
        """Return all rows as a DataFrame with unrounded numbers. A percentage is a fraction."""
        import pandas as pd

        rows = [[float(cell) if isinstance(cell, float) else cell for cell in row] for row in self.rows]
        return pd.DataFrame(rows, columns=list(self.columns))


def select_tables(tables: Sequence[Table], names: Iterable[str]) -> list[Table]:
    """Return the `tables` that `names` refer to: by their entire title or, failing that, by a part of it.

    Raises:
        UsageError: A name refers to no table.
    """
    selected: dict[int, Table] = {}
    for name in names:
        key = name.strip().casefold()
        matches = [table for table in tables if key == table.title.casefold().partition(", by ")[0]]
        matches = matches or [table for table in tables if key in table.title.casefold()]
        if not matches:
            titles = join_names((quote_value(table.title) for table in tables), max_items=30)
            raise UsageError(f"no table is called {quote_value(name)}; the tables are {titles or 'empty'}")
        selected |= {id(table): table for table in matches}
    return list(selected.values())


def format_label_set(value: str) -> str:
    """Return a value of the judgement table as people write it: its labels unescaped and joined by `|`."""
    return "|".join(split_labels(value)) if "\\" in value else value


def compute_proportion(part: float, total: float) -> Proportion | None:
    """Return `part / total`, or None if `total` is 0."""
    return Proportion(part / total) if total else None
