"""Parses regular delimited text with `pyarrow.csv`, without creating a Python object for each cell.

The `csv` module creates a string per cell, which takes longer than everything that `agree` does with them.
It still parses irregular files and locates syntax errors; tests hold both parsers to the same result.
"""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from corpus_tools.table.columns import CategoricalColumn, Indices

_LF, _CR, _QUOTE = b'\n\r"'
_BLOCK_BYTES, _MAX_BLOCK_BYTES = 1 << 20, 1 << 30
_MIN_RELEASED_ROWS = 100_000


class ParsedColumns(NamedTuple):
    """The non-blank rows below a header: a loader of columns by index, and each row's first line number."""

    load_column: Callable[[int], CategoricalColumn]
    line_numbers: Indices


def parse_columns(
    data: bytes, delimiter: str, header_line: int, column_count: int, *, use_threads: bool = True
) -> ParsedColumns | None:
    """Parse the rows of the UTF-8 `data` below `header_line`.

    Return None if the quoting or the line ends are irregular, or a row does not have `column_count` cells.
    With `use_threads` a large file is parsed faster, but Python cannot reuse the memory that they free.
    """
    if b"\0" in data or (b"\r" in data and data.count(b"\r") != data.count(b"\r\n")):
        return None
    if not data.endswith(b"\n"):
        data += b"\n"
    parse_records = partial(
        _parse_records, data, delimiter, header_line, column_count, use_threads=use_threads
    )
    no_quotes = np.empty(0, np.intp)
    if b'"' not in data:
        return parse_records(no_quotes)
    # TSV is usually written without quoting, so a " may be an ordinary character.
    if delimiter == "\t" and (literal := parse_records(no_quotes)):
        return literal._replace(
            load_column=lambda index: literal.load_column(index).map_if_contains('"', _unquote_cell)
        )
    quote_offsets = _find_paired_quotes(data, delimiter)
    return None if quote_offsets is None else parse_records(quote_offsets)


def _find_paired_quotes(data: bytes, delimiter: str) -> Indices | None:
    """Return the offsets of all quotes, or None if one is unpaired or neither opens nor closes a cell.

    Arrow accepts such quotes silently, whereas the `csv` module reports them.
    """
    byte_values = np.frombuffer(data, np.uint8)
    offsets = np.flatnonzero(byte_values == _QUOTE)
    is_boundary = np.isin(np.arange(256), [_LF, _CR, _QUOTE, ord(delimiter)])
    # The offset -1 is that of the last LF, so a quote may open the first cell.
    neighbours = np.concatenate([byte_values[offsets[::2] - 1], byte_values[offsets[1::2] + 1]])
    return offsets if len(offsets) % 2 == 0 and is_boundary[neighbours].all() else None


def _locate_records(data: bytes, header_line: int, quote_offsets: Indices) -> tuple[int, Indices | None]:
    """Return the offset of the LF that ends the header, and the first line number of each later record.

    Arrow numbers records, not lines, and a quoted cell may span several lines. Without `quote_offsets`,
    each line is a record, and the line numbers are None.
    """
    if not len(quote_offsets):
        return next(islice(re.finditer(b"\n", data), header_line - 1, None)).start(), None
    newline_offsets = np.flatnonzero(np.frombuffer(data, np.uint8) == _LF)[header_line - 1 :]
    unquoted_indices = np.flatnonzero(np.searchsorted(quote_offsets, newline_offsets) & 1 == 0)
    return int(newline_offsets[unquoted_indices[0]]), unquoted_indices[:-1] + (header_line + 1)


def _parse_records(
    data: bytes,
    delimiter: str,
    header_line: int,
    column_count: int,
    quote_offsets: Indices,
    *,
    use_threads: bool,
) -> ParsedColumns | None:
    """Parse `data` with Arrow. If `quote_offsets` is empty, a quote is an ordinary character."""
    header_end, line_numbers = _locate_records(data, header_line, quote_offsets)
    no_rows = ParsedColumns(lambda _: CategoricalColumn.from_values([]), np.empty(0, np.int32))
    if header_end == len(data) - 1:
        return no_rows
    skipped_indices = []

    def skip_if_blank(row: arrow_csv.InvalidRow) -> str:
        skipped_indices.append(row.number - 2)
        return "error" if row.text.strip(f" \t{delimiter}") else "skip"

    # Starting at the header's LF keeps Arrow from dropping a U+FEFF in the first cell as a BOM.
    records = pa.py_buffer(data).slice(header_end)
    read_records = partial(_read_records, records, delimiter, column_count, is_quoted=len(quote_offsets) > 0)
    table = read_records(None) if use_threads else None
    if table is None and (table := read_records(skip_if_blank)) is None:
        return None
    if not table.num_rows:
        return no_rows
    if line_numbers is None:
        record_count = table.num_rows + len(skipped_indices)
        line_numbers = np.arange(header_line + 1, header_line + 1 + record_count, dtype=np.int32)
    if skipped_indices:
        line_numbers = np.delete(line_numbers, skipped_indices)
    # `combine_chunks` would use one thread, and ignore the memory pool.
    with ThreadPoolExecutor(pa.cpu_count()) as executor:
        arrays = list((executor.map if use_threads else map)(_merge_chunks, table.columns))
    del table
    if len(line_numbers) > _MIN_RELEASED_ROWS:
        pa.system_memory_pool().release_unused()
    load_column = cache(lambda index: _convert_array(arrays[index]))
    return _drop_blank_rows(ParsedColumns(load_column, line_numbers), column_count)


def _read_records(
    records: pa.Buffer,
    delimiter: str,
    column_count: int,
    handle_invalid_row: Callable[[arrow_csv.InvalidRow], str] | None,
    *,
    is_quoted: bool,
) -> pa.Table | None:
    """Return the `records` after the first as dictionary-encoded columns, or None if one is invalid."""
    names = list(map(str, range(column_count)))
    # Quoted text is a single block, so that no block boundary splits a CRLF inside a cell.
    block_size = _MAX_BLOCK_BYTES if is_quoted else _BLOCK_BYTES
    # With threads, an invalid row has no number.
    use_threads = records.size > block_size and not handle_invalid_row
    try:
        return arrow_csv.read_csv(
            records,
            arrow_csv.ReadOptions(
                use_threads=use_threads, block_size=block_size, column_names=names, skip_rows=1
            ),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if is_quoted else False,
                newlines_in_values=is_quoted,
                ignore_empty_lines=False,
                invalid_row_handler=handle_invalid_row,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())), check_utf8=False
            ),
            memory_pool=pa.system_memory_pool(),  # NumPy cannot reuse what Arrow's default pool frees
        )
    except pa.ArrowInvalid:
        return None


def _merge_chunks(column: pa.ChunkedArray) -> pa.DictionaryArray:
    return pa.concat_arrays(column.chunks, pa.system_memory_pool())


def _convert_array(array: pa.DictionaryArray) -> CategoricalColumn:
    # `to_numpy` would import pandas, which takes longer than parsing most tables.
    codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array))
    return CategoricalColumn(array.dictionary.to_pylist(), codes)


def _drop_blank_rows(parsed: ParsedColumns, column_count: int) -> ParsedColumns:
    """Remove the rows whose cells contain only spaces and tabs."""
    is_blank = np.ones(len(parsed.line_numbers), np.bool_)
    for index in range(column_count):
        column = parsed.load_column(index)
        if all(map(str.strip, column.categories)):  # much faster than a mask, for a column of unique ids
            return parsed
        is_blank &= ~column.build_mask(lambda cell: cell.strip(" \t"))
        if not is_blank.any():
            return parsed
    return ParsedColumns(
        lambda index: parsed.load_column(index).take(~is_blank).remove_unused_categories(),
        parsed.line_numbers[~is_blank],
    )


def _unquote_cell(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
