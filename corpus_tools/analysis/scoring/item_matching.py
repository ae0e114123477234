"""Finds the gold item that each row of a system's judgement table answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...exceptions import DataError
from ...messages import quote_value
from ...table.columns import CategoricalColumn, Indices
from ...table.judgement_table import JudgementTable
from ...text import remove_whitespace
from .instance_index import select_id_normalizer

NO_MATCH = -1


def group_by_item(table: JudgementTable) -> tuple[Indices, Indices]:
    """Return the first row of each distinct item of `table`, and the index of each row's item."""
    if table.item.count_categories().max() == 1:
        return np.arange(len(table)), np.arange(len(table))
    _, first_rows, codes = np.unique(
        _combine_codes(table.document.codes, table.item.codes), return_index=True, return_inverse=True
    )
    return first_rows, codes


def match_items(
    gold: JudgementTable, system: JudgementTable, documents_by_text: Mapping[str, str]
) -> Indices:
    """Return, for each row of `system`, the row of `gold` that has the same item, or `NO_MATCH`.

    `gold` has one row for each item. `documents_by_text` maps system document ids to the gold ids with the
    same text. Without corresponding documents, the id of the item alone must identify it.
    """
    gold_documents, system_documents = (table.document.remove_unused_categories() for table in (gold, system))
    document_codes = _match_documents(
        gold_documents.categories, system_documents.categories, documents_by_text
    )
    item_codes = _find_category_indices(gold.item.categories, system.item)
    if (document_codes != NO_MATCH).any() and len(gold_documents.categories) > 1:
        gold_keys = _combine_codes(gold_documents.codes, gold.item.codes)
        matches = _find_keys(gold_keys, _combine_codes(document_codes[system_documents.codes], item_codes))
    elif gold.item.count_categories().max() == 1:
        matches = np.append(gold.item.get_first_indices(), len(gold))[item_codes]
        matches[matches == len(gold)] = NO_MATCH
    elif len(gold_documents.categories) == len(gold):  # labels of whole documents
        matches = _find_keys(
            gold_documents.codes, _find_category_indices(gold_documents.categories, system.item)
        )
    else:
        item = gold.item.categories[int(gold.item.count_categories().argmax())]
        raise DataError(
            f"several documents of gold have the item {quote_value(item)}, and the system names none "
            "of them: add gold's document ids, as in the table that convert writes"
        )
    if gold.text is not None and system.text is not None:
        _rematch_by_text(matches, gold.item, gold.text, system.item, system.text)
    return matches


def _match_documents(
    gold_ids: Sequence[str], system_ids: Sequence[str], ids_by_text: Mapping[str, str]
) -> Indices:
    """Return the index in `gold_ids` of each of `system_ids`, or `NO_MATCH`."""
    normalize = select_id_normalizer(set(gold_ids), set(system_ids))
    exact = {name: index for index, name in enumerate(gold_ids)}
    normalized = {normalize(name): index for name, index in exact.items()}
    if len(normalized) < len(exact) or None in normalized:
        normalized = {}
    return np.array(
        [
            exact.get(ids_by_text.get(name, name), normalized.get(normalize(name), NO_MATCH))
            for name in system_ids
        ]
    )


def _find_category_indices(categories: Sequence[str], column: CategoricalColumn) -> Indices:
    """Return the index in `categories` of each value of `column`, or `NO_MATCH`."""
    if categories == column.categories:
        return column.codes
    # Sorting 64-bit hashes is three times as fast as a dict of a million ids.
    keys, queries = (
        np.fromiter(map(hash, names), np.int64, len(names)) for names in (categories, column.categories)
    )
    return _find_keys(keys, queries)[column.codes]


def _combine_codes(left: Indices, right: Indices) -> Indices:
    """Return one key for each pair of codes. It is negative if either is `NO_MATCH`."""
    return left.astype(np.int64) << 32 | right


def _find_keys(keys: Indices, queries: Indices) -> Indices:
    """Return the index of each of `queries` in the distinct `keys`, or `NO_MATCH`."""
    key_order, query_order = np.argsort(keys), np.argsort(queries)  # a sorted search stays in the cache
    candidates = np.empty_like(query_order)
    positions = np.searchsorted(keys[key_order], queries[query_order])
    candidates[query_order] = key_order[positions.clip(max=len(keys) - 1)]
    return np.where(keys[candidates] == queries, candidates, NO_MATCH)


def _rematch_by_text(
    matches: Indices,
    gold_items: CategoricalColumn,
    gold_texts: CategoricalColumn,
    items: CategoricalColumn,
    texts: CategoricalColumn,
) -> None:
    """Correct `matches` where the texts differ, and raise `DataError` if most of them still do.

    Items that share an id are numbered in file order, which the system need not keep.
    """
    rows = np.flatnonzero(
        (matches != NO_MATCH) & texts.build_mask(bool) & gold_texts.build_mask(bool)[matches]
    )
    suspects = rows[
        _find_category_indices(gold_texts.categories, texts)[rows] != gold_texts.codes[matches[rows]]
    ]
    if not len(suspects):
        return

    def get_key(item: str, text: str) -> tuple[str, str]:
        return item.partition("#")[0], remove_whitespace(text).casefold()

    gold_keys = list(map(get_key, gold_items.to_numpy(), gold_texts.to_numpy()))
    rows_by_key = {key: row for row, key in enumerate(gold_keys)}
    conflicts = []
    for row in suspects.tolist():
        key = get_key(items[row], texts[row])
        if key != gold_keys[matches[row]] and key in rows_by_key:
            matches[row] = rows_by_key[key]
        elif not gold_keys[matches[row]][1].startswith(key[1].rstrip(".…")):  # a table may truncate its texts
            conflicts.append(row)
    if 2 * len(conflicts) > len(rows):
        row = conflicts[0]
        raise DataError(
            f"gold and the system have different items under the same ids: {items[row]} is "
            f"{quote_value(gold_texts[matches[row]])} in gold, and {quote_value(texts[row])} in the system"
        )
