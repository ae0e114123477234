"""Reads and writes genre and fold, which the release stores in two tab-separated tables."""

from collections.abc import Iterable, Sequence

from corpus_tools.reading.delimited import detect_delimiter, make_header_scorer
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source, read_once
from corpus_tools.writing.csv import format_csv_cell, unescape_formula

from .constants import CATEGORIES_FILE, SPLIT_FILE
from .paths import find_metadata_tables

Metadata = dict[str, str]

_FILENAME_COLUMNS = ("category_filename", "filename")
_KEY_BY_COLUMN = {"category": "genre", "wiki category": "wiki_category"}
_SEGMENT_COUNT_COLUMN = "segments"  # not read, since the writer recomputes it


def read_metadata(source: Source) -> Metadata:
    """Return the metadata of the document in `source`. If both tables have a key, the first wins."""
    metadata: Metadata = {}
    for table_file in find_metadata_tables(source.file):
        metadata_by_stem = read_once(_read_table, source.open_sidecar(table_file))
        row = metadata_by_stem.get(source.id) or metadata_by_stem.get(source.file.stem, {})
        metadata |= {key: value for key, value in row.items() if key not in metadata}
    return metadata


def _read_table(source: Source) -> dict[str, Metadata]:
    text = FilePrefix(source.file, source.options).text
    rows = source.read_rows(detect_delimiter(text, make_header_scorer(*_FILENAME_COLUMNS)) or "\t")
    for _, row in rows:
        header = [name.strip().lower() for name in row]
        if any(name in header for name in _FILENAME_COLUMNS):
            break
    else:
        source.fail(SCHEMA_VIOLATION, 1, "the table has no column of file names", "name it FILENAME")
    metadata_by_stem = {}
    for _, row in rows:
        pairs = zip(header, map(str.strip, row), strict=False)
        cells = {
            name: unescape_formula(cell)
            for name, cell in pairs
            if cell and name not in ("", _SEGMENT_COUNT_COLUMN)
        }
        filenames = [cells.pop(name) for name in _FILENAME_COLUMNS if name in cells]
        metadata = {_KEY_BY_COLUMN.get(name, name): cell for name, cell in cells.items()}
        metadata_by_stem.update({filename.removesuffix(".txt"): metadata for filename in filenames})
    return metadata_by_stem


def format_metadata_tables(documents: Sequence[tuple[str, int, Metadata]]) -> dict[str, str]:
    """Return the non-empty tables by file name. `documents` has each stem, segment count and metadata."""
    keys = dict.fromkeys(key for _, _, metadata in documents for key in metadata)
    extra_keys = [key for key in keys if key not in ("genre", "wiki_category", "fold", *_FILENAME_COLUMNS)]
    tables = {}
    if keys.keys() - {"fold"}:
        rows = (
            [stem + ".txt", *map(metadata.get, ["genre", "wiki_category", *extra_keys])]
            for stem, _, metadata in documents
        )
        tables[CATEGORIES_FILE] = _format_tsv([["FILENAME", "GENRE", "WIKI CATEGORY", *extra_keys], *rows])
    if "fold" in keys:
        rows = (
            [stem + ".txt", metadata.get("genre"), str(segment_count), metadata.get("fold")]
            for stem, segment_count, metadata in documents
        )
        header = ["category_filename", "category", _SEGMENT_COUNT_COLUMN, "fold"]
        tables[SPLIT_FILE] = _format_tsv([header, *rows])
    return tables


def _format_tsv(rows: Iterable[Sequence[str | None]]) -> str:
    return "".join("\t".join(map(format_csv_cell, row)) + "\n" for row in rows)
