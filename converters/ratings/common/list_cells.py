"""Tables that have all of an item's ratings, and perhaps their raters, in one cell."""

import re
from collections.abc import Sequence

import numpy as np

from corpus_tools.messages import format_count
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.table.columns import CategoricalColumn, Indices
from corpus_tools.table.conventions import MAX_SCALE_POINTS

from .column_names import RATING_LIST_NAMES, split_words
from .column_roles import TableLayout
from .json_cells import format_cell, is_flat_list, parse_json_cell
from .numbers import is_number
from .raw_table import RawTable

_SAMPLE_SIZE = 2000


def split_cell(cell: str) -> list[str]:
    """Return the elements of `cell`: a JSON list, or values separated by one of `#;|,` or spaces."""
    value = parse_json_cell(cell)
    if isinstance(value, list):
        return list(map(format_cell, value))
    if value is not None:
        return [cell]
    for separator in "#;|,":
        if separator in cell and (separator != "#" or re.fullmatch(r"[^#]*[^#\s](?:#[^#]*[^#\s])+", cell)):
            return [element.strip() for element in cell.split(separator)]
    words = cell.split()
    return words if all(map(is_number, words)) else [cell]


def has_json_lists(column: CategoricalColumn) -> bool:
    """Return whether one of the first distinct cells of `column` is a JSON list."""
    return any(is_flat_list(parse_json_cell(cell)) for cell in column.categories[:_SAMPLE_SIZE])


def has_rating_lists(table: RawTable, name: str) -> bool:
    """Return whether the cells of the column `name` list several raters' values, if no column names them.

    Such a cell is not one rater's set of labels, which repeats none, nor a number with a decimal comma.
    """
    cells = {cell: split_cell(cell) for cell in table[name].categories[:_SAMPLE_SIZE]}
    lists = {cell: elements for cell, elements in cells.items() if len(elements) > 1}
    if not lists:
        return False
    has_list_name = not set(RATING_LIST_NAMES).isdisjoint(split_words(name)[-1:])
    if all(map(is_number, lists)):
        return has_list_name and table.delimiter != ";" and all(len(cell.strip()) == 3 for cell in lists)
    if 2 * table[name].build_mask(lists.__contains__).sum() < min(len(table), len(cells)):
        return has_list_name
    has_repeats = any(len(set(elements)) < len(elements) for elements in lists.values())
    return has_list_name or (has_repeats and not _is_prose(list(lists.values())))


def has_number_lists(table: RawTable, name: str) -> bool:
    """Return whether most cells of the column `name` list three or more numbers from a short scale."""
    lists = list(map(split_cell, table[name].categories[:_SAMPLE_SIZE]))
    elements = {element for cell in lists for element in cell if element}
    is_long = 2 * sum(len(cell) > 2 for cell in lists) > len(lists)
    return is_long and len(elements) <= MAX_SCALE_POINTS and all(map(is_number, elements))


def _is_prose(lists: Sequence[Sequence[str]]) -> bool:
    elements = [element for elements in lists for element in elements if not is_number(element)]
    return len(set(elements)) > max(20, len(elements) / 2)


def has_parallel_lists(table: RawTable, name: str, other: str) -> bool:
    """Return whether in most rows the columns `name` and `other` have equally long lists, some of several."""
    if name == other or not any(
        re.search(r"[,;|\[]|\d \d", cell) for cell in table[name].categories[:_SAMPLE_SIZE]
    ):
        return False
    lengths, other_lengths = _count_elements(table[name]), _count_elements(table[other])
    is_list = lengths > 1
    return bool(is_list.any() and (lengths == other_lengths)[is_list].mean() > 0.5)


def explode_lists(table: RawTable, layout: TableLayout) -> RawTable:
    """Return `table` with one row for each element of the cells in `layout.list_columns`."""
    names = layout.list_columns
    lengths = np.array([_count_elements(table[name]) for name in names])
    counts = lengths.max(axis=0)
    if layout.annotator_column:
        is_ragged = ((lengths != counts) & (lengths > 0)).any(axis=0)
        for row in np.flatnonzero(is_ragged).tolist():
            sizes = (
                f"{name} has {format_count(int(size), 'element')}"
                for name, size in zip(names, lengths[:, row], strict=True)
            )
            table.report_row(SCHEMA_VIOLATION, row, ", but ".join(sizes), "list one rater for each value")
        counts[is_ragged] = 0
    rows = np.arange(len(table)).repeat(counts)
    positions = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
    exploded = {name: _take_elements(table[name], rows, positions) for name in names}
    return table.take_rows(rows).assign_columns(exploded)


def _count_elements(column: CategoricalColumn) -> Indices:
    return np.array([len(split_cell(cell)) for cell in column.categories], np.intp)[column.codes]


def _take_elements(column: CategoricalColumn, rows: Indices, positions: Indices) -> CategoricalColumn:
    """Return the element at each of `positions` in the cell of each of `rows`, or "" if there is none."""
    lists = list(map(split_cell, column.categories))
    elements = CategoricalColumn.from_values(["", *(element for cell in lists for element in cell)])
    lengths = np.array(list(map(len, lists)), np.intp)
    codes = column.codes[rows]
    offsets = (1 + lengths.cumsum() - lengths)[codes]
    return elements.take(np.where(positions < lengths[codes], offsets + positions, 0))
