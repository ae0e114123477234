"""A table's unparsed cells by column, with the file and line of each row."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain
from typing import Self

import numpy as np

from corpus_tools.exceptions import UsageError
from corpus_tools.findings import Rule
from corpus_tools.messages import suggest_choice
from corpus_tools.reading.source import Source
from corpus_tools.table.columns import CategoricalColumn, Indices, Mask, count_distinct_rows

from .column_names import normalize_name


@dataclass
class RawTable:
    """Rows of text cells from one or more files. `table[name]` is a column, loaded on first access."""

    sources: Sequence[Source]
    """The source of each file. Each sheet of a workbook counts as a file."""
    columns: list[str]
    load_column: Callable[[str], CategoricalColumn]
    file_indices: Indices
    """For each row, an index into `sources`."""
    line_numbers: Indices
    header_line: int = 1
    delimiter: str | None = None
    subheaders: Sequence[Mapping[str, tuple[str, str]]] = field(default_factory=lambda: [{}])
    """For each of `sources`, the wording and the id of the question that each column answers."""
    sheet_names: Sequence[str] = ("",)
    """For each of `sources`, the name of the sheet if the workbook has several."""

    @classmethod
    def from_source(
        cls,
        source: Source,
        columns: list[str],
        load_column: Callable[[str], CategoricalColumn],
        line_numbers: Indices,
    ) -> Self:
        """Return a table whose rows are all in `source`."""
        return cls([source], columns, load_column, np.zeros(len(line_numbers), np.int32), line_numbers)

    def __post_init__(self) -> None:
        self.load_column = cache(self.load_column)

    def __len__(self) -> int:
        return len(self.line_numbers)

    def __getitem__(self, name: str) -> CategoricalColumn:
        return self.load_column(name)

    @property
    def source(self) -> Source:
        """The first source, which has the options and counts the excluded rows."""
        return self.sources[0]

    def get_distinct_values(self, name: str) -> set[str]:
        """Return the distinct stripped, non-empty cells of the column `name`."""
        return set(map(str.strip, self[name].list_values())) - {""}

    def get_subheaders(self, name: str) -> tuple[str, str]:
        """Return the wording and the id of the question in the column `name`, from its first file."""
        return next((subheaders[name] for subheaders in self.subheaders if name in subheaders), ("", ""))

    def find_column(self, name: str) -> str | None:
        """Return the column `name`, matched exactly, else ignoring case, else ignoring punctuation too."""
        if name in self.columns:
            return name
        for normalize in (str.casefold, normalize_name):
            for column in self.columns:
                if normalize(column) == normalize(name) != "":
                    return column
        return None

    def find_columns(self, names: Iterable[str]) -> list[str]:
        """Return the columns that `find_column` finds for `names`."""
        return list(filter(None, map(self.find_column, names)))

    def require_column(self, name: str) -> str:
        """Return the column that `find_column` finds for `name`, or raise `UsageError`."""
        if (column := self.find_column(name.strip())) is None:
            raise UsageError(
                f"{self.source.file.name} has no column {name}: {suggest_choice(name, self.columns)}"
            )
        return column

    def expand_patterns(self, patterns: Iterable[str]) -> list[str]:
        """Return the columns that `patterns` select, each a name, a range `A..B` or a glob with `*`."""
        selected: list[str] = []
        for pattern in patterns:
            if pattern in self.columns:
                selected.append(pattern)
            elif ".." in pattern:
                start, end = sorted(
                    self.columns.index(self.require_column(name)) for name in pattern.split("..", 1)
                )
                selected += self.columns[start : end + 1]
            else:
                matches = [name for name in self.columns if fnmatchcase(name.lower(), pattern.lower())]
                selected += matches if matches and "*" in pattern else [self.require_column(pattern)]
        return list(dict.fromkeys(selected))

    def match_rows(self, name: str, pattern: str) -> Mask:
        """Return which rows fully match `pattern`, ignoring case, in column `name`; none if absent."""
        column, regex = self.find_column(name), re.compile(pattern, re.IGNORECASE)
        if column is None:
            return np.zeros(len(self), np.bool_)
        return self[column].build_mask(lambda cell: regex.fullmatch(cell.strip()))

    def count_duplicates(self, columns: Sequence[str]) -> int:
        """Return the number of rows that equal an earlier row of the same file in all of `columns`."""
        return len(self) - count_distinct_rows([self.file_indices, *(self[name].codes for name in columns)])

    def varies_within(self, name: str, key_columns: Sequence[str]) -> bool:
        """Return whether the column `name` differs between rows of a file that are equal in `key_columns`."""
        return self.count_duplicates([*key_columns, name]) < self.count_duplicates(key_columns)

    def filter_rows(self, keep_mask: Mask) -> "RawTable":
        """Return the table with only the rows in `keep_mask`."""
        return self if keep_mask.all() else self.take_rows(keep_mask)

    def take_rows(self, rows: Indices | Mask) -> "RawTable":
        """Return the table with the selected `rows`, as `numpy.take` does."""
        return replace(
            self,
            load_column=lambda name: self[name].take(rows),
            file_indices=self.file_indices[rows],
            line_numbers=self.line_numbers[rows],
        )

    def exclude_rows(self, row_mask: Mask, reason: str) -> "RawTable":
        """Return the table without the rows in `row_mask`, and count them as excluded under `reason`."""
        self.source.excluded_counts[reason] += int(row_mask.sum())
        return self.filter_rows(~row_mask)

    def assign_columns(
        self, added: dict[str, CategoricalColumn], dropped: Collection[str] = ()
    ) -> "RawTable":
        """Return the table with the columns in `added` added or replaced, and without those in `dropped`."""
        columns = [name for name in dict.fromkeys([*self.columns, *added]) if name not in dropped]
        return replace(
            self, columns=columns, load_column=lambda name: added[name] if name in added else self[name]
        )

    def map_cells(self, names: Iterable[str], function: Callable[[str], str]) -> "RawTable":
        """Return the table with `function` applied to the cells of the columns `names`."""
        return self.assign_columns({name: self[name].map_categories(function) for name in names})

    def clear_cells(self, names: Iterable[str], marker: str) -> "RawTable":
        """Return the table with "" instead of each cell that equals `marker` in the columns `names`."""
        marked = [name for name in names if marker in self[name].categories]
        return self.map_cells(marked, lambda cell: "" if cell == marker else cell)

    def expand_column(
        self, name: str, prefix: str, parse_cell: Callable[[str], Iterable[tuple[str, str]]]
    ) -> "RawTable":
        """Replace the column `name` with one per key from `parse_cell`, named `prefix` plus the key."""
        column = self[name].remove_unused_categories()
        records = [dict(parse_cell(cell)) for cell in column.categories]
        expanded = {}
        for key in dict.fromkeys(chain.from_iterable(records)):
            cells = CategoricalColumn.from_values(record.get(key, "") for record in records)
            expanded[prefix + key] = cells.take(column.codes)
        return self.assign_columns(expanded, dropped=[name]) if expanded else self

    def combine_columns(
        self, columns: Sequence[str], join_cells: Callable[[Iterable[str]], str]
    ) -> CategoricalColumn:
        """Return a column with the result of `join_cells` on each row's cells in `columns`."""
        return CategoricalColumn.join_columns([self[name] for name in columns], len(self), join_cells)

    def has_same_partition(self, columns: Sequence[str]) -> bool:
        """Return whether all of `columns` group the rows identically."""
        code_arrays = [self[name].codes for name in columns]
        return {count_distinct_rows([codes]) for codes in code_arrays} == {count_distinct_rows(code_arrays)}

    def iter_records(self) -> Iterator[tuple[Source, int, dict[str, str]]]:
        """Yield each row's source, line number and cells by column."""
        rows = zip(*(self[name].to_numpy() for name in self.columns), strict=True)
        for index, line, cells in zip(
            self.file_indices.tolist(), self.line_numbers.tolist(), rows, strict=True
        ):
            yield self.sources[index], line, dict(zip(self.columns, cells, strict=True))

    def report_row(
        self, rule: Rule, row: int, message: str, hint: str, item: str | None = None, value: object = None
    ) -> None:
        """Report a finding at the file and line of the row with index `row`."""
        source = self.sources[self.file_indices[row]]
        if sheet_name := self.sheet_names[self.file_indices[row]]:
            message = f"sheet {sheet_name}: {message}"
        source.report(rule, int(self.line_numbers[row]), message, hint, item=item, value=value)


def concat_tables(tables: Sequence[RawTable]) -> RawTable:
    """Return the rows of all `tables` with the union of their columns, which are matched ignoring case."""
    if len(tables) == 1:
        return tables[0]
    columns = tables[0].columns
    name_maps = []  # for each table, from the merged name of a column to its name in that table
    for table in tables:
        merged_names, local_names = {name.casefold(): name for name in columns}, set(table.columns)
        name_pairs = ((merged_names.get(name.casefold(), name), name) for name in table.columns)
        name_maps.append({name if merged in local_names else merged: name for merged, name in name_pairs})
        columns = list(dict.fromkeys([*columns, *name_maps[-1]]))

    def load_column(name: str) -> CategoricalColumn:
        chunks = [
            table[name_map[name]] if name in name_map else CategoricalColumn.from_constant("", len(table))
            for table, name_map in zip(tables, name_maps, strict=True)
        ]
        return CategoricalColumn.concat(chunks)

    return replace(
        tables[0],
        sources=[table.source for table in tables],
        columns=columns,
        load_column=load_column,
        file_indices=np.repeat(np.arange(len(tables)), list(map(len, tables))),
        line_numbers=np.concatenate([table.line_numbers for table in tables]),
        subheaders=[subheaders for table in tables for subheaders in table.subheaders],
        sheet_names=[name for table in tables for name in table.sheet_names],
    )
