"""Classifies the files of one side of `score`: key files, tables, and the sidecar files of a corpus."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ...formats import Reader, get_reader, list_formats
from ...options import ReadOptions
from ...pipeline.corpus import Corpus
from ...reading.delimited import is_workbook, read_workbook_sheets
from ...reading.file_prefix import FilePrefix
from ...reading.files import READ_ERRORS, File
from ...reading.json_records import scan_json_records

_DELIMITER_PATTERN = r"[,;\t]"
_PREDICTION_PATTERN = r"(?i)(y[_ ]?)?pred(icted|ictions?|s)?([_ -]?(label|class|rating|score|value|sense)s?)?"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_MAX_HEADER_LINES = 3


def read_prefix(file: File, options: ReadOptions, *, is_explicit_path: bool = False) -> FilePrefix | None:
    """Return the prefix of `file`, or None for a directory, an archive or an unreadable file."""
    if file.file_system.get_size(file.path) is None or file.suffix == ".zip":
        return None
    try:
        return FilePrefix(file, options, is_explicit_path=is_explicit_path)
    except READ_ERRORS:  # reported when the file is read as a corpus
        return None


def count_formats(prefix: FilePrefix) -> int:
    """Return the number of installed formats that recognise `prefix`."""
    return sum(1 for candidate in list_formats() if candidate.reader and candidate.reader.recognise(prefix))


def is_key_file(prefix: FilePrefix) -> bool:
    """Return whether `prefix` starts a key file: plain text of no format, without a header row."""
    return _is_plain_text(prefix) and not _has_header(prefix) and not count_formats(prefix)


def list_key_files(directories: Iterable[File], options: ReadOptions) -> list[File]:
    """Return the files in `directories` if all of them are key files, and otherwise an empty list."""
    files = [file for entry in directories if Path(entry.path).is_dir() for file in entry.list_files()]
    prefixes = (read_prefix(file, options) for file in files)
    return files if all(prefix and is_key_file(prefix) for prefix in prefixes) else []


def _is_plain_text(prefix: FilePrefix) -> bool:
    return bool(prefix.first_character) and prefix.first_character not in "<{[" and "\0" not in prefix.text


def _has_header(prefix: FilePrefix) -> bool:
    """Return whether `prefix` is delimited, and its first row does not start with ids like the other rows."""
    if not any(
        re.search(_DELIMITER_PATTERN, line.partition("!!")[0]) for line in prefix.lines[:_MAX_HEADER_LINES]
    ):
        return False
    # A line of a key starts with one or two ids, of which at least one has a digit.
    first, *others = (
        tuple(bool(re.search(r"\d", cell)) for cell in re.findall(r'[^\s,;"]+', line)[:2])
        for line in prefix.lines
    )
    usual = Counter(others or [first]).most_common(1)[0][0]
    is_title = (
        " " in re.split(_DELIMITER_PATTERN, prefix.lines[0])[0].strip() and prefix.file.suffix == ".csv"
    )
    return is_title or not any(first) or first[:1] < usual[:1]


def _list_header_cells(prefix: FilePrefix) -> list[str]:
    """Return the cells that may be column names in the table that starts with `prefix`."""
    if is_workbook(prefix.file, prefix.data):
        rows = []
        with suppress(*READ_ERRORS), prefix.file.open() as stream:  # the reader reports a broken file
            rows = [
                cells for _, sheet in read_workbook_sheets(stream, _MAX_HEADER_LINES) for _, cells in sheet
            ]
    elif columns := _list_binary_columns(prefix):
        rows = [columns]
    elif prefix.first_character in ("{", "["):
        rows = [_list_json_keys(prefix)] if _has_table_format(prefix) else []
    else:
        is_table = prefix.file.suffix in _TABLE_SUFFIXES or _has_table_format(prefix)
        lines = prefix.lines[:_MAX_HEADER_LINES] if is_table else []
        rows = [re.split(_DELIMITER_PATTERN, line) for line in lines]
    rows = [[cell.strip(' "') for cell in row] for row in rows]
    return next((row for row in rows if sum(map(bool, row)) > 1), [])


def list_table_readers() -> dict[str, Reader]:
    """Return the readers whose columns `--value` selects, by the name of their format."""
    return {
        entry.name: entry.reader
        for entry in list_formats()
        if entry.reader and "value" in entry.reader.options
    }


def get_generic_table_format() -> str | None:
    """Return the name of the format that reads any table of values, whichever tool exported it."""
    return next((name for name, reader in list_table_readers().items() if reader.is_fallback), None)


def _has_table_format(prefix: FilePrefix) -> bool:
    return any(reader.recognise(prefix) for reader in list_table_readers().values())


def _list_binary_columns(prefix: FilePrefix) -> list[str]:
    for reader in list_table_readers().values():
        if reader.list_columns and reader.recognise(prefix):
            return reader.list_columns(prefix.file)
    return []


def _list_json_keys(prefix: FilePrefix) -> list[str]:
    """Return the keys of the JSON objects in `prefix`. A nested key is joined to its parent's by a dot."""

    def stop_scan(error: Exception, _line: int) -> NoReturn:
        raise error  # the prefix may end inside a record

    keys: dict[str, None] = {}
    with suppress(ValueError, RecursionError):
        for record in scan_json_records(prefix.text, stop_scan):
            for key, value in record.value.items() if isinstance(record.value, dict) else ():
                if isinstance(value, list) and not (value and all(isinstance(cell, str) for cell in value)):
                    continue  # the records of an annotation tool, and not a cell
                names = [f"{key}.{name}" for name in value] if isinstance(value, dict) else [key]
                keys.update(dict.fromkeys(names))
    return list(keys)


def list_columns(files: Iterable[File], options: ReadOptions) -> list[str]:
    """Return the distinct column names of those `files` that are tables."""
    prefixes = (read_prefix(file, options, is_explicit_path=True) for file in files)
    return list(dict.fromkeys(cell for prefix in prefixes if prefix for cell in _list_header_cells(prefix)))


def is_prediction_name(column: str) -> bool:
    """Return whether `column` is named like a system's output: `prediction`, `y_pred`, `predicted_label`."""
    return re.fullmatch(_PREDICTION_PATTERN, column) is not None


def find_key_sidecars(corpus: Corpus) -> dict[Path, set[Path]]:
    """Return the key files that `corpus` would read, each with the input files that it belongs to."""
    owners: dict[Path, set[Path]] = {}
    for group in corpus.input_groups:
        reader = get_reader(group.format)
        if reader.find_sidecar_files and "key" in reader.options:
            for input_file in group.inputs:
                for sidecar in reader.find_sidecar_files(input_file.file, corpus.options):
                    owners.setdefault(resolve_file(sidecar), set()).add(resolve_file(input_file.file))
    return owners


def resolve_file(file: File) -> Path:
    return Path(file.name).resolve()
