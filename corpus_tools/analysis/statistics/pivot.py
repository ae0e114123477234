"""Merges the tables of several groups into tables that compare the groups."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...results.table import Cell, Table

_MAX_COLUMNS = 7
_MAX_DISPLAYED_ROWS = 60


def pivot_tables(key: str, tables_by_group: Mapping[str, Sequence[Table]]) -> list[Table]:
    """Return one table for each title. The groups of `key` are columns if they fit, and otherwise rows."""
    by_title: defaultdict[str, dict[str, Table]] = defaultdict(dict)
    for group, group_tables in tables_by_group.items():
        for table in group_tables:
            by_title[table.title][group] = table
    return [replace(_merge_tables(key, by_title[title]), title=f"{title}, by {key}") for title in by_title]


def _merge_tables(key: str, tables: dict[str, Table]) -> Table:
    first_table = next(iter(tables.values()))
    index_width = _count_index_columns(list(tables.values()))
    index_columns = first_table.columns[:index_width]
    cells = {group: _index_cells(table, index_width) for group, table in tables.items()}
    row_keys = list(dict.fromkeys(row_key for group in cells for row_key in cells[group]))
    columns = list(
        dict.fromkeys(name for table in tables.values() for name in _get_headings(table)[index_width:])
    )

    def get_cell(group: str, row_key: tuple[Cell, ...], column: str) -> Cell:
        return cells[group].get(row_key, {}).get(column)

    rows: list[list[Cell]]
    if index_width + len(tables) * len(columns) <= _MAX_COLUMNS:
        pairs = [(group, column) for group in tables for column in columns]
        headings = [group if len(columns) == 1 else f"{group} {column}" for group, column in pairs]
        rows = [[*index, *(get_cell(group, index, column) for group, column in pairs)] for index in row_keys]
        return Table("", [*index_columns, *headings], rows, max_rows=first_table.max_rows)
    if index_width == len(columns) == 1 and len(row_keys) <= _MAX_COLUMNS + 1:
        rows = [[group, *(get_cell(group, row_key, columns[0]) for row_key in row_keys)] for group in cells]
        return Table(
            "", [key, *(str(row_key[0]) for row_key in row_keys)], rows, max_rows=_MAX_DISPLAYED_ROWS
        )
    rows = [[group, *index, *map(row.get, columns)] for group in cells for index, row in cells[group].items()]
    return Table(
        "", [key, *index_columns, *columns], rows, max_rows=first_table.max_rows and _MAX_DISPLAYED_ROWS
    )


def _count_index_columns(tables: Sequence[Table]) -> int:
    """Return the number of leading columns that identify a row."""
    count, width = 1, min(len(table.columns) for table in tables)
    while count < width - 1 and all(isinstance(row[count], str) for table in tables for row in table.rows):
        count += 1
    return count


def _get_headings(table: Table) -> list[str]:
    """Return the column names of `table`, with each `%` prefixed by the name of the preceding column."""
    columns = table.columns
    return [f"{columns[index - 1]} %" if name == "%" else name for index, name in enumerate(columns)]


def _index_cells(table: Table, index_width: int) -> dict[tuple[Cell, ...], dict[str, Cell]]:
    """Return the cells of `table`, keyed by the row's first `index_width` cells and then by heading."""
    headings = _get_headings(table)[index_width:]
    return {
        tuple(row[:index_width]): dict(zip(headings, row[index_width:], strict=True)) for row in table.rows
    }
