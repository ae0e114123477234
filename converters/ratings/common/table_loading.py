"""Loads the raw tables of a file: delimited text, the sheets of a workbook, or JSON records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from corpus_tools.messages import format_count, join_names
from corpus_tools.reading.delimited import NumberedRow, is_workbook, read_workbook_sheets
from corpus_tools.reading.file_prefix import PREFIX_BYTES, FilePrefix
from corpus_tools.reading.json_records import read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.table.columns import CategoricalColumn
from corpus_tools.writing.csv import unescape_formula

from .column_roles import UNCLEAR_COLUMNS
from .json_cells import flatten_rows, format_cells
from .raw_table import RawTable
from .sniffing import TablePreview, has_header, preview_sheets, preview_text

_BATCH_CELLS = 1 << 18
_NO_HEADER = "no row names the columns", "separate them by comma, semicolon or tab"


def read_raw_tables(source: Source) -> list[RawTable]:
    """Read the tables in `source`: one for each sheet of ratings in a workbook, and otherwise just one."""
    with source.open():
        prefix = FilePrefix(source.file, source.options)
    if is_workbook(prefix.file, prefix.data):
        return _read_sheets(source)
    if re.match(r'\s*(?:\[\s*)?\{\s*["}]', prefix.text):
        return [build_record_table(source, _iter_json_rows(source))]
    return [_read_delimited_text(source)]


def build_record_table(source: Source, records: Iterable[tuple[int, dict[str, Any]]]) -> RawTable:
    """Return a table of `records`, each a line number and the JSON values by column."""
    chunks: list[tuple[dict[str, CategoricalColumn], int]] = []
    line_numbers: list[int] = []
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH_CELLS >> 4)):
        lines, rows = zip(*batch, strict=True)
        line_numbers += lines
        chunk = {
            name: CategoricalColumn.from_values(format_cells([row.get(name, "") for row in rows]))
            for name in dict.fromkeys(chain.from_iterable(rows))
        }
        chunks.append((chunk, len(rows)))

    def load_column(name: str) -> CategoricalColumn:
        return CategoricalColumn.concat(
            [chunk.get(name) or CategoricalColumn.from_constant("", size) for chunk, size in chunks]
        )

    columns = list(dict.fromkeys(name for chunk, _ in chunks for name in chunk if name))
    if not columns:
        source.fail(SCHEMA_VIOLATION, 1, "the file has no record with a value", "export it again")
    return RawTable.from_source(source, columns, load_column, np.array(line_numbers, np.intp))


def _iter_json_rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    for value, line, _ in read_json_records(source):
        if isinstance(value, dict):
            yield from ((line, cells) for cells in flatten_rows(value))
        else:
            source.report(SCHEMA_VIOLATION, line, "this value is not a row", "a row is a JSON object")


def _read_sheets(source: Source) -> list[RawTable]:
    with source.open() as stream:
        sheets = dict(read_workbook_sheets(stream))
    if not (previews := preview_sheets(sheets, source.options)):
        source.fail(SCHEMA_VIOLATION, 1, *_NO_HEADER)
    if skipped := [name for name in sheets if name not in previews]:
        reason = f"sheets that are no tables of ratings ({join_names(skipped)})"
        source.excluded_counts[reason] += len(skipped)
    tables = [_build_row_table(source, preview, sheets[name]) for name, preview in previews.items()]
    if len(tables) == 1:
        return tables
    return [replace(table, sheet_names=[name]) for table, name in zip(tables, previews, strict=True)]


def _read_delimited_text(source: Source) -> RawTable:
    from .arrow_csv import parse_columns  # JSON and workbooks need no Arrow

    data = _read_as_utf8(source)
    # The header of a very wide table extends beyond the file prefix.
    preview = preview_text(data[: data.find(b"\n", PREFIX_BYTES) + 1 or len(data)].decode(), source.options)
    if preview is None or preview.delimiter is None:
        source.fail(SCHEMA_VIOLATION, 1, *_NO_HEADER)
    columns = _name_columns(source, preview)
    use_threads = source.options.pseudonymise is None  # publishing builds documents, which need the memory
    parsed = parse_columns(
        data, preview.delimiter, preview.header_line, len(columns), use_threads=use_threads
    )
    if parsed is None:
        return _build_row_table(source, preview, source.read_rows(preview.delimiter))
    indices = {name: index for index, name in enumerate(columns)}
    table = RawTable.from_source(
        source, columns, lambda name: parsed.load_column(indices[name]), parsed.line_numbers
    )
    return _apply_preview(table, preview)


def _read_as_utf8(source: Source) -> bytes:
    """Return the text of `source` in UTF-8, without a BOM. An ASCII file is neither decoded nor copied."""
    if not source.is_transcoded() and (data := source.read_bytes()).isascii():
        return data
    return source.read_text().encode(errors="replace")


def _build_row_table(source: Source, preview: TablePreview, rows: Iterable[NumberedRow]) -> RawTable:
    """Return the `rows` below the header, padding short ones: exports may omit empty last cells."""
    columns = _name_columns(source, preview)
    chunks: dict[str, list[CategoricalColumn]] = {name: [] for name in columns}
    line_numbers: list[int] = []
    valid_rows = _reject_long_rows(
        source, len(columns), (row for row in rows if row[0] > preview.header_line)
    )
    while batch := list(islice(valid_rows, 1 + _BATCH_CELLS // len(columns))):
        line_numbers += (line for line, _ in batch)
        for name, *cells in islice(
            zip_longest(columns, *(row for _, row in batch), fillvalue=""), len(columns)
        ):
            chunks[name].append(CategoricalColumn.from_values(cells))
    table = RawTable.from_source(
        source, columns, lambda name: CategoricalColumn.concat(chunks[name]), np.array(line_numbers, np.intp)
    )
    return _apply_preview(table, preview)


def _apply_preview(table: RawTable, preview: TablePreview) -> RawTable:
    """Return `table` with the header line and delimiter of `preview`, and without unnamed, empty columns."""
    header_cells = zip(table.columns, preview.header, strict=True)
    return replace(
        table,
        columns=[name for name, cell in header_cells if cell or table.get_distinct_values(name)],
        load_column=lambda name: table[name].map_if_contains("'", unescape_formula),
        header_line=preview.header_line,
        delimiter=preview.delimiter,
    )


def _reject_long_rows(
    source: Source, column_count: int, rows: Iterable[NumberedRow]
) -> Iterator[NumberedRow]:
    for line, cells in rows:
        if len(cells) > column_count and "".join(cells[column_count:]).strip():
            message = f"the row has {format_count(len(cells), 'cell')}, but the header has {column_count}"
            source.report(SCHEMA_VIOLATION, line, message, "check its delimiters and quotation marks")
        else:
            yield line, cells


def _name_columns(source: Source, preview: TablePreview) -> list[str]:
    """Name an unnamed column after its position, and append `#2` to the second use of a name."""
    if not has_header(preview, source.options):
        hint = "add a header row or, if this is one, name its columns with --item and --value"
        source.fail(UNCLEAR_COLUMNS, preview.header_line, "the first row has values, not column names", hint)
    counts: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(preview.header, 1):
        name = unescape_formula(cell) or f"column {position}"
        while counts[name]:
            counts[name] += 1
            name = f"{name}#{counts[name]}"
        counts[name] += 1
        names.append(name)
    return names
