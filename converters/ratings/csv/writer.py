"""Writes the judgement table with each item's text and position."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from corpus_tools.model import Document
from corpus_tools.model.records import FieldValues
from corpus_tools.options import ReadOptions
from corpus_tools.table.rows import JUDGEMENT_COLUMNS, get_judgement_values
from corpus_tools.writing.chunks import EncodedBytes, iter_chunks, spool_chunks
from corpus_tools.writing.csv import BOM, convert_to_tsv, format_csv_cell, format_csv_row
from corpus_tools.writing.output import Output, get_suffix

from ...common.judgement_view import (
    UNLABELLED_ITEMS,
    get_document_cells,
    get_item_columns,
    iter_item_cells,
)

_EMPTY_ANSWER = ",,,"
_MAX_CACHED_CELLS = 256
_MAX_CHUNK_LENGTH = 1 << 20


class EncodedRows(NamedTuple):
    """One document's rows. If it has no values, there is a row with an empty value for each item."""

    item_columns: tuple[str, ...]
    rows: EncodedBytes
    has_values: bool


def encode_document(document: Document, options: ReadOptions) -> EncodedRows:
    """Return one CSV row for each label or rating in `document`."""
    has_values = any(
        answers
        for _, items in document.get_items_by_layer()
        for item in items
        for _, _, answers in get_judgement_values(item)
    )
    rows = spool_chunks(_iter_row_chunks(document, options, has_values=has_values))
    return EncodedRows(get_item_columns(options), rows, has_values)


def _iter_row_chunks(document: Document, options: ReadOptions, *, has_values: bool) -> Iterator[bytes]:
    """Yield the rows of `document` in chunks of whole rows. Without `has_values`, each item has one row."""
    document_cell = format_csv_cell(document.id)
    if document.text and not document.get_items_by_layer():
        cells = format_csv_row(get_document_cells(document, options))
        yield f"{document_cell},,,{_EMPTY_ANSWER},{cells}".encode()
    format_cell = lru_cache(_MAX_CACHED_CELLS)(format_csv_cell)  # adjacent items share most cells
    rows: list[bytes] = []
    length = 0
    for layer, item, item_cells in iter_item_cells(document, options):
        answer_cells: list[bytes] = []
        for annotator, gold, answers in get_judgement_values(item):
            answer_cells += _format_answers(annotator, gold, answers)
        if answer_cells or not has_values:
            prefix = f"{document_cell},{format_cell(layer)},{format_csv_cell(item.id)},".encode()
            suffix = f",{','.join(map(format_cell, item_cells))}\r\n".encode()
            rows += prefix, (suffix + prefix).join(answer_cells or [_EMPTY_ANSWER.encode()]), suffix
            length += len(prefix) + len(rows[-2]) + len(suffix)
        if length > _MAX_CHUNK_LENGTH:
            yield b"".join(rows)
            rows, length = [], 0
    yield b"".join(rows)


@lru_cache(maxsize=4096)
def _format_answers(annotator: str | None, gold: bool, answers: FieldValues) -> list[bytes]:
    annotator_cells = f"{format_csv_cell(annotator)},{'true' if gold else 'false'}"
    return [
        f"{format_csv_cell(field)},{annotator_cells},{format_csv_cell(value)}".encode()
        for field, value in answers
    ]


def write_table(parts: Iterable[EncodedRows], output: Output) -> None:
    """Write a BOM, the header and the rows of `parts`. Empty values appear only if there are no others."""
    convert_rows = convert_to_tsv if get_suffix(output.name or "") in (".tsv", ".tab") else bytes
    empty_rows: list[bytes] = []
    has_values = False
    with output.open() as stream:
        stream.write(BOM.encode())
        for index, part in enumerate(parts):
            if index == 0:
                stream.write(convert_rows(format_csv_row(JUDGEMENT_COLUMNS + part.item_columns).encode()))
            if part.has_values:
                has_values = True
                stream.writelines(map(convert_rows, iter_chunks(part.rows)))
            elif not has_values:
                empty_rows += iter_chunks(part.rows)
        if not has_values:
            stream.writelines(map(convert_rows, empty_rows))
            output.represented_categories.add(UNLABELLED_ITEMS)
