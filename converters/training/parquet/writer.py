"""Writes the judgement table as Parquet."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from corpus_tools.model import Document
from corpus_tools.options import ReadOptions
from corpus_tools.table.rows import JUDGEMENT_COLUMNS, get_judgement_values
from corpus_tools.writing.output import Output

from ...common.judgement_view import (
    OFFSET_COLUMNS,
    UNLABELLED_ITEMS,
    Cell,
    get_document_cells,
    get_item_columns,
    iter_item_cells,
)
from ..common.value_columns import build_value_column

_ITEM_KEY_COLUMNS = JUDGEMENT_COLUMNS[:3]
_ANSWER_COLUMNS = JUDGEMENT_COLUMNS[3:]
_ROW_GROUP_SIZE = 1 << 15


class EncodedItems(NamedTuple):
    """One document's items, as columns. `answer_counts` has the number of rows of each item."""

    item_columns: dict[str, list[Cell]]
    answer_counts: list[int]
    answer_columns: dict[str, list[Any]]


def encode_document(document: Document, options: ReadOptions) -> EncodedItems:
    """Return the items of `document`, with their labels and ratings."""
    encoded = _create_columns(options)
    fields, annotators, gold_flags, values = encoded.answer_columns.values()

    def add_item(cells: list[Cell], answer_count: int) -> None:
        encoded.answer_counts.append(answer_count)
        for column, cell in zip(encoded.item_columns.values(), cells, strict=True):
            column.append(cell)

    for layer, item, cells in iter_item_cells(document, options):
        previous_count = len(values)
        for annotator, is_gold, answers in get_judgement_values(item):
            for field, value in answers:
                fields.append(field)
                annotators.append(annotator)
                gold_flags.append(is_gold)
                values.append(value)
        add_item([document.id, layer, item.id, *cells], len(values) - previous_count)
    if not encoded.answer_counts and document.text:
        add_item([document.id, None, None, *get_document_cells(document, options)], 0)
    return encoded


def _create_columns(options: ReadOptions) -> EncodedItems:
    item_names = _ITEM_KEY_COLUMNS + get_item_columns(options)
    return EncodedItems({name: [] for name in item_names}, [], {name: [] for name in _ANSWER_COLUMNS})


def _concat_parts(parts: Iterable[EncodedItems]) -> EncodedItems:
    remaining = iter(parts)
    merged = next(remaining, None) or _create_columns(ReadOptions())
    for part in remaining:
        merged.answer_counts.extend(part.answer_counts)
        for name, cells in part.item_columns.items():
            merged.item_columns[name] += cells
        for name, answers in part.answer_columns.items():
            merged.answer_columns[name] += answers
    return merged


def write_table(parts: Iterable[EncodedItems], output: Output) -> None:
    """Write one row for each value in `parts` or, if there is no value at all, one for each item."""
    item_columns, answer_counts, answer_columns = _concat_parts(parts)
    if not any(answer_counts):
        answer_counts = [1] * len(answer_counts)
        answer_columns = {name: [None] * len(answer_counts) for name in _ANSWER_COLUMNS}
        output.represented_categories.add(UNLABELLED_ITEMS)
    item_indices = np.repeat(np.arange(len(answer_counts)), answer_counts)
    values = build_value_column(answer_columns["value"])
    types = {"gold": pa.bool_(), "value": values.type} | dict.fromkeys(OFFSET_COLUMNS, pa.int64())
    names = dict.fromkeys((*JUDGEMENT_COLUMNS, *item_columns))
    schema = pa.schema([(name, types.get(name, pa.large_string())) for name in names])

    def build_column(field: pa.Field, rows: slice) -> pa.Array:
        if field.name == "value":
            return values[rows]
        if field.name in answer_columns:
            return pa.array(answer_columns[field.name][rows], field.type)
        indices = item_indices[rows]
        cells = item_columns[field.name][indices[0] : indices[-1] + 1]
        return pa.array(cells, field.type).take(indices - indices[0])

    with output.open() as stream, pq.ParquetWriter(stream, schema) as writer:
        for start in range(0, len(values), _ROW_GROUP_SIZE):
            rows = slice(start, start + _ROW_GROUP_SIZE)
            writer.write_table(pa.table([build_column(field, rows) for field in schema], schema=schema))
