"""Counts the pairs of equal cells in groups of cells, to tell what a column depends on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus_tools.table.columns import CategoricalColumn, Indices, group_rows

from .raw_table import RawTable
from .scales import drop_missing_markers


class PairCounts(NamedTuple):
    """The numbers of pairs of cells in one group: all, those that are equal, and those equal by chance."""

    total: int
    observed: int
    expected: float


def count_pairs_in_groups(cells: CategoricalColumn, groups: Indices) -> PairCounts:
    """Count the pairs of `cells` that are not missing and have the same code in `groups`."""
    is_filled = cells.build_mask(lambda cell: drop_missing_markers({cell.strip()}))
    codes, groups = cells.codes[is_filled], groups[is_filled]
    total, chance = _count_pairs(groups), _count_pairs(codes) / max(1, math.comb(len(codes), 2))
    return PairCounts(total, _count_pairs(groups, codes), chance * total)


def count_pairs_in_rows(table: RawTable, columns: Sequence[str]) -> PairCounts:
    """Count the pairs of cells in `columns` that are not missing and are in the same row."""
    cells = CategoricalColumn.concat([table[name] for name in columns])
    return count_pairs_in_groups(cells, np.tile(np.arange(len(table)), len(columns)))


def count_group_sizes(code_arrays: Sequence[Indices]) -> Indices:
    """Return the size of each group of rows that are equal in all `code_arrays`."""
    return np.bincount(group_rows(code_arrays)[0])


def _count_pairs(*code_arrays: Indices) -> int:
    sizes = count_group_sizes(code_arrays)
    return int((sizes * (sizes - 1)).sum()) // 2
