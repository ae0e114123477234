"""Splits the assignments of a HIT that shows several items into one row for each item."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from corpus_tools.table.columns import CategoricalColumn

from ..common.json_cells import format_cell, parse_json_cell
from ..common.raw_table import RawTable

POSITION_COLUMN = "position in HIT"
_WHOLE_HIT = "all"
"""The position of the answers that have no number."""

_Families = dict[str, dict[int, str]]
"""Maps a column name without its number to the column for each number."""


def split_numbered_items(table: RawTable) -> RawTable:
    """Return `table` with a row for each number, if `Answer.fluency_1`, … match the HIT's numbered inputs.

    The inputs are columns with the same numbers (`Input.text_1`, …), or lists with that many elements.
    """
    answers, inputs = (_find_families(table.columns, prefix) for prefix in ("answer.", "input."))
    list_lengths = {
        name: _get_list_length(table, name) for name in table.columns if name.startswith("Input.")
    }
    for numbers in sorted((sorted(family) for family in answers.values()), key=len, reverse=True):
        lists = [name for name, length in list_lengths.items() if length == len(numbers)]
        if lists or any(sorted(family) == numbers for family in inputs.values()):
            families = {
                stem: family for stem, family in (answers | inputs).items() if sorted(family) == numbers
            }
            return _stack_families(table, families, numbers, lists)
    return table


def _find_families(columns: Sequence[str], prefix: str) -> _Families:
    families: _Families = defaultdict(dict)
    for name in columns:
        match = re.fullmatch(r"(\D*?)[_-]?(\d{1,4})(\D*)", name)
        if match and name.lower().startswith(prefix):
            stem = match[1] + match[3]
            families[stem + "value" if stem.endswith(".") else stem][int(match[2])] = name
    return {stem: family for stem, family in families.items() if len(family) > 1 and stem not in columns}


def _get_list_length(table: RawTable, name: str) -> int:
    """Return the length of the lists in the column `name`, or 0 unless all cells are equally long lists."""
    lengths = set()
    for cell in table.get_distinct_values(name):
        if not isinstance(value := parse_json_cell(cell), list):
            return 0
        lengths.add(len(value))
    return lengths.pop() if len(lengths) == 1 else 0


def _get_element(index: int, cell: str) -> str:
    value = parse_json_cell(cell)
    return format_cell(value[index]) if value else ""


def _stack_families(
    table: RawTable, families: _Families, numbers: Sequence[int], lists: Sequence[str]
) -> RawTable:
    """Return a copy of the rows for each of `numbers`, and a last one with the remaining answers."""
    row_count, empty = len(table), CategoricalColumn.from_constant("", len(table))
    numbered = {name for family in families.values() for name in family.values()}
    chunks = {stem: [*(table[family[n]] for n in numbers), empty] for stem, family in families.items()}
    for name in lists:
        elements = (table[name].map_categories(partial(_get_element, i)) for i in range(len(numbers)))
        chunks[name] = [*elements, empty]
    remaining = [
        name for name in table.columns if name.lower().startswith("answer.") and name not in numbered
    ]
    chunks |= {name: [empty] * len(numbers) + [table[name]] for name in remaining}
    positions = [*map(str, numbers), *([_WHOLE_HIT] if remaining else [])]
    chunks[POSITION_COLUMN] = [CategoricalColumn.from_constant(position, row_count) for position in positions]
    stacked = {name: CategoricalColumn.concat(parts[: len(positions)]) for name, parts in chunks.items()}
    return table.take_rows(np.tile(np.arange(row_count), len(positions))).assign_columns(stacked, numbered)
