"""The judgement table in columnar form."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..model import Document
from .columns import (
    CategoricalColumn,
    Indices,
    Mask,
    Numbers,
    argsort_stable,
    count_codes,
    factorize_numbers,
    group_rows,
)
from .rows import Row

if TYPE_CHECKING:
    import pandas as pd

DocumentBuilder = Callable[[Mask], Iterator[Document]]
"""Yields the documents that have the selected rows of a table, with only those rows."""


@dataclass(frozen=True, slots=True)
class JudgementTable:
    """One row for each judgement value. The value is in `number` or, where that is NaN, in `label`."""

    document: CategoricalColumn
    layer: CategoricalColumn
    item: CategoricalColumn
    field: CategoricalColumn
    annotator: CategoricalColumn
    gold: Mask
    label: CategoricalColumn
    number: Numbers
    text: CategoricalColumn | None = None
    """The text that raters saw. Among readers, only those of tabular formats provide it."""
    lemma: CategoricalColumn | None = None
    """The lemma and part of speech of a sense item, or "". Only `collect_judgements` provides it."""
    is_scale: Mask | None = None
    """The rows of the fields that the source declares as rating scales."""
    judgement: Indices | None = None
    """A key that the rows of one judgement share, and no other row of their document.

    A reader provides it if the rows are all that its documents hold, in the documents' order.
    """
    build_documents: DocumentBuilder | None = None
    """A reader provides it with `judgement` when validating. It keeps the unparsed cells in memory."""

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> Self:
        document, layer, item, field = (
            CategoricalColumn.from_values(map(itemgetter(index), rows)) for index in range(4)
        )
        annotator = CategoricalColumn.from_values([row[4] or "" for row in rows])
        gold = np.array([row[5] for row in rows], np.bool_)
        values = [row[6] for row in rows]
        label = CategoricalColumn.from_values([value if isinstance(value, str) else "" for value in values])
        number = np.array([np.nan if isinstance(value, str) else value for value in values], np.float64)
        return cls(document, layer, item, field, annotator, gold, label, number)

    @classmethod
    def concat(cls, tables: Sequence[Self]) -> Self:
        """Return the rows of all `tables` in sequence. The result has `text` only if every table has it."""
        if len(tables) < 2:
            return tables[0] if tables else cls.from_rows([])
        if any(table.is_scale is not None for table in tables):
            tables = [
                table if table.is_scale is not None else replace(table, is_scale=np.zeros_like(table.gold))
                for table in tables
            ]
        columns = {
            name: _concat_columns([getattr(table, name) for table in tables]) for name in _COLUMN_NAMES
        }
        builders = [(table.build_documents, len(table)) for table in tables if table.build_documents]
        has_builders = len(builders) == len(tables)
        return cls(**columns, build_documents=partial(_chain_builders, builders) if has_builders else None)

    def __len__(self) -> int:
        return len(self.gold)

    def take(self, rows: Indices | Mask) -> Self:
        """Return the selected `rows`, as `numpy.take` does."""
        indices = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        columns = {name: column for name in _COLUMN_NAMES if (column := getattr(self, name)) is not None}
        return type(self)(**{name: column.take(indices) for name, column in columns.items()})

    def filter_rows(self, keep_mask: Mask) -> Self:
        """Return the table with only the rows in `keep_mask`."""
        return self if keep_mask.all() else self.take(keep_mask)

    def get_codes(self, name: str) -> Indices:
        """Return a code for each row that is equal where the column `name` is."""
        if isinstance(column := getattr(self, name), CategoricalColumn):
            return column.codes
        if name == "gold":
            return self.gold.view(np.uint8)
        return factorize_numbers(self.number)[1]

    def iter_rows(self, names: Sequence[str], rows: Indices) -> Iterator[tuple[Any, ...]]:
        """Return the values of `rows` in the columns `names`."""
        columns = (getattr(self, name).take(rows) for name in names)
        arrays = (
            column.to_numpy() if isinstance(column, CategoricalColumn) else column for column in columns
        )
        return zip(*(array.tolist() for array in arrays), strict=True)

    def count_rows(
        self, names: Sequence[str], distinct: Sequence[str] = ()
    ) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Count the rows for each combination of values in the columns `names`, in order of first appearance.

        With `distinct`, the rows that are also equal in these columns count once.
        """
        groups, first_rows = group_rows(list(map(self.get_codes, names)))
        if distinct:
            groups = groups[group_rows([groups, *map(self.get_codes, distinct)])[1]]
        return zip(
            self.iter_rows(names, first_rows), count_codes(groups, len(first_rows)).tolist(), strict=True
        )

    def group_ratings(self, names: Sequence[str]) -> Iterator[tuple[tuple[Any, ...], list[float]]]:
        """Return each combination of values in the columns `names`, with its numbers that are not gold."""
        table = self.filter_rows(~self.gold & ~np.isnan(self.number))
        groups, first_rows = group_rows(list(map(table.get_codes, names)))
        numbers = table.number[argsort_stable(groups)]
        boundaries = [0, *count_codes(groups, len(first_rows)).cumsum().tolist()]
        samples = (numbers[start:stop].tolist() for start, stop in pairwise(boundaries))
        return zip(table.iter_rows(names, first_rows), samples, strict=True)

    def to_pandas(self) -> "pd.DataFrame":
        """Return a DataFrame with the columns `JUDGEMENT_COLUMNS`."""
        import pandas as pd

        is_label = np.isnan(self.number)
        value = np.where(is_label, self.label.to_numpy(), self.number) if is_label.any() else self.number
        keys = {"document": self.document, "layer": self.layer, "item": self.item, "field": self.field}
        columns = {name: column.to_numpy() for name, column in keys.items()}
        return pd.DataFrame(
            {**columns, "annotator": self.annotator.to_numpy(None), "gold": self.gold, "value": value}
        )


_COLUMN_NAMES = tuple(name for name in JudgementTable.__slots__ if name != "build_documents")


def _chain_builders(builders: Sequence[tuple[DocumentBuilder, int]], row_mask: Mask) -> Iterator[Document]:
    """Yield the documents of consecutive tables, each given as its builder and its row count."""
    for build_documents, row_count in builders:
        yield from build_documents(row_mask[:row_count])
        row_mask = row_mask[row_count:]


def _concat_columns(columns: list[Any]) -> Any:
    if any(column is None for column in columns):
        return None
    return (
        CategoricalColumn.concat(columns)
        if isinstance(columns[0], CategoricalColumn)
        else np.concatenate(columns)
    )
