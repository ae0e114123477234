"""Excludes the submissions that several downloads of one study share."""

from collections.abc import Sequence

import numpy as np

from corpus_tools.table.columns import CategoricalColumn, find_first_indices

from .raw_table import RawTable


def exclude_duplicate_records(table: RawTable, id_names: Sequence[str], noun: str) -> RawTable:
    """Keep the most complete of the rows that are equal in the columns `id_names`, if `table` has them.

    An export that was reshaped or split by hand repeats an id with other answers. So a row is a copy only if
    it fills no further column and, within one file, only if it is identical.
    """
    id_columns = table.find_columns(id_names)
    if len(id_columns) < len(id_names) or not len(table):
        return table
    id_columns += table.expand_patterns(table.source.options.item)
    ids = CategoricalColumn.join_columns([table[name] for name in id_columns], len(table))
    has_id = table[id_columns[0]].build_mask(str.strip)
    rows = np.flatnonzero(has_id & (ids.count_categories()[ids.codes] > 1))
    if not len(rows):
        return table
    columns = [table[name].take(rows) for name in table.columns]
    filled_masks = [column.build_mask(str.strip) for column in columns]
    order = np.argsort(-np.sum(filled_masks, axis=0), kind="stable")
    codes, files = ids.codes[rows], table.file_indices[rows]
    originals = order[find_first_indices(codes[order], len(ids.categories))[codes]]
    is_copy, is_identical = originals != np.arange(len(rows)), np.ones(len(rows), np.bool_)
    for column, is_filled in zip(columns, filled_masks, strict=True):
        is_copy &= is_filled[originals] | ~is_filled
        is_identical &= column.codes == column.codes[originals]
    row_mask = np.zeros(len(table), np.bool_)
    row_mask[rows] = is_copy & (is_identical | (files != files[originals]))
    return table.exclude_rows(row_mask, f"copies of {noun} whose {id_columns[0]} recurs")
