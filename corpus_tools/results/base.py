"""The base class of command results, which print as JSON, as tables, and as notes on excluded input."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from ..messages import format_count, join_names
from .table import Table, select_tables

if TYPE_CHECKING:
    import pandas as pd

_MAX_REPR_FIELDS = 8
_MAX_REPR_STRING_LENGTH = 40


@dataclass
class ReadSummary:
    """A summary of reading the input. The field names are JSON keys of every result."""

    files: int = 0
    passed_over: list[str] = field(default_factory=list)
    """Files in a directory that were skipped because their format is unknown."""
    skipped: int = 0
    """Files, records and values that could not be read, and that `skip_invalid` excluded."""
    set_aside: dict[str, int] = field(default_factory=dict)
    """Counts of what readers exclude by design, such as the rows of an export that are not ratings."""
    notes: list[str] = field(default_factory=list)
    """Sentences that say how the input was interpreted, such as which columns were taken."""

    def __add__(self, other: "ReadSummary") -> "ReadSummary":
        skipped_files = list(dict.fromkeys(self.passed_over + other.passed_over))
        excluded_counts = dict(Counter(self.set_aside) + Counter(other.set_aside))
        notes = list(dict.fromkeys(self.notes + other.notes))
        return ReadSummary(
            self.files + other.files, skipped_files, self.skipped + other.skipped, excluded_counts, notes
        )

    def add_note(self, note: str) -> None:
        """Append `note` to `notes`, unless it is there already."""
        if note not in self.notes:
            self.notes.append(note)

    def add_exclusions(self, excluded_counts: Mapping[str, int]) -> None:
        """Add `excluded_counts`, which are keyed by reason, to `set_aside`."""
        self.set_aside = dict(Counter(self.set_aside) + Counter(excluded_counts))

    def get_notes(self) -> Iterable[str]:
        yield from self.notes
        if self.passed_over:
            file_count = format_count(len(self.passed_over), "file")
            yield f"Passed over {file_count} of no known format: {join_names(self.passed_over, max_items=3)}."
        if self.skipped:
            skipped_count = format_count(self.skipped, "file, record or value", "files, records or values")
            yield f"Left out {skipped_count} that could not be read; validate says where."
        for reason, count in self.set_aside.items():
            yield f"Set aside {reason}: {count:,}."


@dataclass(repr=False)
class Result:
    """The base class of every command's result. The field names of a subclass are its JSON keys."""

    read_summary: ReadSummary = field(default_factory=ReadSummary, kw_only=True, repr=False)

    def __init_subclass__(cls) -> None:
        # `dataclass` generates a `__repr__` with every value, unless the class itself defines one.
        if "__repr__" not in vars(cls):
            cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        names = [attribute.name for attribute in fields(self) if attribute.repr]
        parts = [f"{name}={_abbreviate_value(getattr(self, name))}" for name in names[:_MAX_REPR_FIELDS]]
        if len(names) > _MAX_REPR_FIELDS:
            parts.append("...")
        return f"{type(self).__name__}({', '.join(parts)})"

    def _repr_html_(self) -> str:
        import html

        """Return the tables and notes for a notebook, with all text escaped."""
        from .rendering import render_table

        tables = "".join(render_table(table, "html") for table in self.tables() if table.rows)
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.get_notes())
        # The classes stop a notebook from typesetting corpus text between dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{tables + notes or html.escape(repr(self))}</div>'

    def to_pandas(self, title: str | None = None) -> "pd.DataFrame":
        """Return one of the result's tables as a DataFrame.

        Args:
            title: The title of the table, or a part of it. The default is the first table.

        Returns:
            All rows of the first table that matches, with unrounded numbers.

        Raises:
            UsageError: No table has that title.
        """
        tables = [table for table in self.tables() if table.rows] or self.tables() or [Table("", [], [])]
        return (tables if title is None else select_tables(tables, [title]))[0].to_pandas()

    def as_dict(self) -> dict[str, Any]:
        """Convert the result to JSON-compatible values.

        Returns:
            The object that `--json` prints.
        """
        from pydantic_core import to_jsonable_python

        values = {name: value for name, value in vars(self).items() if value is not self.read_summary}
        return dict(to_jsonable_python(values | vars(self.read_summary)))

    def tables(self) -> list[Table]:
        """Format the result for display.

        Returns:
            The tables that the command prints.
        """
        return []

    def get_notes(self) -> Iterable[str]:
        """Return the messages that are printed to standard error with the result."""
        return self.read_summary.get_notes()


def _abbreviate_value(value: object) -> str:
    """Return a number or short string as it is, a collection as its size, and anything else as its type."""
    if isinstance(value, str):
        return repr(value if len(value) <= _MAX_REPR_STRING_LENGTH else value[:_MAX_REPR_STRING_LENGTH] + "…")
    if isinstance(value, float):
        return f"{value:z.3f}"
    if value is None or isinstance(value, int):
        return repr(value)
    size = f" of {len(value):,}" if isinstance(value, Sized) else ""
    return f"<{type(value).__name__}{size}>"
