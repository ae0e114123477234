"""Builds the id of each row's item, and separates the items that share an id."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from corpus_tools.table.columns import CategoricalColumn, Indices, argsort_stable, group_rows

from .column_roles import TableLayout
from .raw_table import RawTable


def get_identifiers(raw_table: RawTable, layout: TableLayout, column: str) -> CategoricalColumn:
    """Return the cells of `column` in NFC and stripped of whitespace, unless `layout` is native."""
    if layout.is_native:
        return raw_table[column]
    identifiers = raw_table[column].map_categories(str.strip)
    if unicodedata.is_normalized("NFC", "\n".join(identifiers.categories)):
        return identifiers
    return identifiers.map_categories(lambda cell: unicodedata.normalize("NFC", cell))


def build_item_ids(raw_table: RawTable, layout: TableLayout) -> CategoricalColumn:
    """Return each row's item id. Where each row is an item, repeated ids are numbered."""
    id_columns = [get_identifiers(raw_table, layout, name) for name in layout.item_columns]
    item_ids = CategoricalColumn.join_columns(id_columns, len(raw_table))
    if not layout.has_item_rows or (id_columns and (item_ids.count_categories() <= 1).all()):
        return item_ids
    keys = [raw_table.file_indices, item_ids.codes]
    if field_column := layout.role_columns.get("field"):
        keys.append(raw_table[field_column].codes)
    # The elements of one cell have one line, and are one item.
    ranks = rank_distinct_values(keys, raw_table.line_numbers) if layout.list_columns else rank_rows(keys)
    return append_ranks(item_ids, ranks) if id_columns else format_ranks("", ranks)


def separate_items_by_text(
    items: CategoricalColumn, texts: CategoricalColumn, scope: Sequence[Indices]
) -> CategoricalColumn:
    """Return `items` with `#2`, `#3` and so on appended where an id has a second or third of `texts`.

    Texts are compared among rows that are equal in `scope`. An empty text counts as the item's first.
    """
    if len(texts.categories) < 2 or texts.is_determined_by(items):
        return items
    texts = texts.map_categories(lambda text: " ".join(unicodedata.normalize("NFC", text).split()))
    rows = np.flatnonzero(texts.build_mask(bool))
    ranks = np.zeros(len(items), np.intp)
    ranks[rows] = rank_distinct_values([codes[rows] for codes in (items.codes, *scope)], texts.codes[rows])
    return append_ranks(items, ranks)


def rank_rows(keys: Sequence[Indices]) -> Indices:
    """Return, for each row, the number of earlier rows that are equal to it in all `keys`."""
    groups = group_rows(keys)[0]
    order, sizes = argsort_stable(groups), np.bincount(groups)
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - (sizes.cumsum() - sizes).repeat(sizes)
    return ranks


def rank_distinct_values(keys: Sequence[Indices], values: Indices) -> Indices:
    """Return the index of each of `values` among the distinct values of its group, by first appearance."""
    pairs, first_rows = group_rows([*keys, values])
    return rank_rows([codes[first_rows] for codes in keys])[pairs]


def format_ranks(prefix: str, ranks: Indices) -> CategoricalColumn:
    """Return a column of `prefix` followed by each of `ranks`, counted from 1."""
    return CategoricalColumn([f"{prefix}{rank + 1}" for rank in range(int(ranks.max(initial=0)) + 1)], ranks)


def append_ranks(items: CategoricalColumn, ranks: Indices) -> CategoricalColumn:
    """Return `items` with `#2` appended where `ranks` is 1, and so on. No new id equals an existing one."""
    rows = np.flatnonzero((ranks > 0) & items.build_mask(bool))
    if not len(rows):
        return items
    new_codes, first_indices = group_rows([items.codes[rows], ranks[rows]])
    categories, used_ids = list(items.categories), set(items.categories)
    for row in rows[first_indices].tolist():
        suffix = f"#{ranks[row] + 1}"
        item_id = items[row] + suffix
        while item_id in used_ids:
            item_id += suffix
        used_ids.add(item_id)
        categories.append(item_id)
    codes = items.codes.copy()
    codes[rows] = new_codes + len(items.categories)
    return CategoricalColumn(categories, codes)
