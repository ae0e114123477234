"""Reduces each item to one flat row."""

import json
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from corpus_tools.model import Document, Item, Value
from corpus_tools.options import ReadOptions
from corpus_tools.table.rows import get_judgement_values

from ...common.judgement_view import (
    UNLABELLED_ITEMS,
    Cell,
    count_omissions,
    get_document_cells,
    get_item_columns,
    iter_item_cells,
)

DOCUMENTS_WITHOUT_ITEMS = "documents with no item"
SPLIT_METADATA_KEYS = ("split", "fold")


class ItemRow(NamedTuple):
    """An item. The layer and id are None in the row of a document that has no items."""

    layer: str | None
    id: str | None
    cells: list[Cell]
    gold_values: dict[str, Value]
    pooled_values: dict[str, Value | None]
    """For each field, the annotators' mean rating, or their label if it is unanimous."""
    judgements: str | None
    """The annotators' values, as JSON."""


class DocumentRows(NamedTuple):
    """The rows of one document, with what determines its split."""

    id: str
    file: str
    metadata: dict[str, str]
    item_columns: tuple[str, ...]
    rows: list[ItemRow]


def encode_document(document: Document, options: ReadOptions) -> DocumentRows:
    """Return one row for each item of `document`, or one for its text if it has no items."""
    rows = [
        _build_row(layer, item, cells)
        for layer, item, cells in iter_item_cells(document, options, once_per_item=True)
    ]
    if not rows and document.text:
        rows = [ItemRow(None, None, get_document_cells(document, options), {}, {}, None)]
    return DocumentRows(document.id, document.file, document.metadata, get_item_columns(options), rows)


def count_omitted(document: Document) -> Counter[str]:
    """Count the parts of `document` that its rows do not show."""
    counts = count_omissions(document)
    del counts[UNLABELLED_ITEMS]
    counts["metadata"] = sum(key in document.metadata for key in SPLIT_METADATA_KEYS)
    counts[DOCUMENTS_WITHOUT_ITEMS] = int(not document.get_items_by_layer())
    return counts


def _build_row(layer: str, item: Item, cells: list[Cell]) -> ItemRow:
    gold_values: dict[str, Value] = {}
    values_by_field: defaultdict[str, list[Value]] = defaultdict(list)
    judgements = []
    for annotator, is_gold, answers in get_judgement_values(item):
        if is_gold:
            gold_values = dict(answers) | gold_values
        elif answers:
            judgements.append({"annotator": annotator, "values": dict(answers)})
            for field, value in answers:
                values_by_field[field].append(value)
    cells[0] = cells[0] or cells[-1]  # the text of a row that is about the whole document
    pooled_values = {field: _compute_mean_or_mode(values) for field, values in values_by_field.items()}
    serialized = json.dumps(judgements, ensure_ascii=False) if judgements else None
    return ItemRow(layer, item.id, cells, gold_values, pooled_values, serialized)


def _compute_mean_or_mode(values: list[Value]) -> Value | None:
    numbers = [value for value in values if not isinstance(value, str)]
    if len(numbers) == len(values):
        return fmean(numbers)
    return values[0] if len(set(values)) == 1 else None
