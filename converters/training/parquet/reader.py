"""Reads Parquet through the reader of `csv`, so that both have the same layouts, options and findings."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from corpus_tools.formats import get_reader
from corpus_tools.model import Document, join_labels
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, File
from corpus_tools.reading.limits import MAX_FILE_BYTES, LimitError
from corpus_tools.reading.source import Source
from corpus_tools.writing.csv import escape_formula

if TYPE_CHECKING:
    from corpus_tools.table.judgement_table import JudgementTable

_PREVIEW_ROWS = 30
_BATCH_ROWS = 1 << 12


class _CsvView:
    """A file system that presents the Parquet file `file` as CSV, under its own name."""

    def __init__(self, file: File, max_rows: int | None = None) -> None:
        self._file, self._max_rows = file, max_rows
        self._content: bytes | None = None

    def open(self, path: str) -> IO[bytes]:
        if self._content is None:
            self._content = _convert_to_csv(self._file, self._max_rows)
        return io.BytesIO(self._content)

    def get_size(self, path: str) -> int | None:
        return self._file.size if self._content is None else len(self._content)

    def walk(self, directory: str) -> list[str]:
        return []

    def get_display_name(self, path: str) -> str:
        return self._file.name


def is_accepted_table(prefix: FilePrefix) -> bool:
    """Accept any Parquet file given as an explicit path, but in a directory only a table of judgements."""
    if prefix.is_explicit_path:
        return True
    options = replace(prefix.options, encoding=None)
    try:
        preview = FilePrefix(_open_as_csv(prefix.file, _PREVIEW_ROWS), options)
    except OSError:  # the reader reports it
        return True
    return get_reader("csv").recognise(preview)


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the documents of all files that are read together with `source`."""
    return get_reader("csv").read(_create_csv_source(source))


def read_table(source: Source) -> "JudgementTable":
    """Return the judgements of the same files as `read_documents`."""
    read_csv_table = get_reader("csv").read_table
    assert read_csv_table is not None
    return read_csv_table(_create_csv_source(source))


def list_columns(file: File) -> list[str]:
    """Return the column names of `file`, or an empty list if it is unreadable, which reading reports."""
    with suppress(pa.ArrowException, *READ_ERRORS), file.open() as stream:
        return list(pq.read_schema(stream).names)
    return []


def _create_csv_source(source: Source) -> Source:
    options = replace(source.options, encoding=None)
    sources = [
        replace(member, file=_open_as_csv(member.file), options=options, group_sources=[])
        for member in source.group_sources or [source]
    ]
    sources[0].group_sources = sources
    return sources[0]


def _open_as_csv(file: File, max_rows: int | None = None) -> File:
    path = file.path[: file.path.rfind(file.basename)] + file.stem + ".csv"
    return File(_CsvView(file, max_rows), path)


def _convert_to_csv(file: File, max_rows: int | None) -> bytes:
    """Return the rows of `file`, or the first `max_rows`, as CSV. Raise `OSError` if it is unreadable."""
    content = io.BytesIO()
    try:
        with file.open() as stream:
            data = stream.read(min(max(file.size, 1 << 20) * 300, MAX_FILE_BYTES) + 1)
        for batch in pq.ParquetFile(pa.BufferReader(data)).iter_batches(max_rows or _BATCH_ROWS):
            # pandas stores an unnamed index as a column.
            names = [name for name in batch.schema.names if not name.startswith("__index_level_")]
            table = pa.table([_convert_column(batch[name]) for name in names], names=names)
            pyarrow.csv.write_csv(table, content, pyarrow.csv.WriteOptions(include_header=not content.tell()))
            if content.tell() > MAX_FILE_BYTES:
                raise LimitError(f"a table is read whole, and may be {MAX_FILE_BYTES >> 30} GiB as text")
            if max_rows:
                break
    except (pa.ArrowException, KeyError, UnicodeError) as error:
        raise OSError(f"it is not valid Parquet: {error}") from error
    return content.getvalue()


def _convert_column(column: pa.Array) -> pa.Array:
    """Return `column` with cells that the CSV reader restores. A list of strings is a set of labels."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    is_string = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    if pa.types.is_primitive(column.type) or (is_string and not pc.any(pc.starts_with(column, "'")).as_py()):
        return column
    return pa.array(map(_format_cell, column.to_pylist()), pa.string())


def _format_cell(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(label, str) for label in value):
        value = join_labels(tuple(value))
    elif isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    elif isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if value is None:
        return None
    return escape_formula(text) if (text := str(value)).startswith("'") else text
