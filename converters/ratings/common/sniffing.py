"""Previews the start of a table to detect its delimiter and its header row."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NoReturn

from corpus_tools.options import ReadOptions
from corpus_tools.reading.delimited import (
    NumberedRow,
    detect_delimiter,
    is_workbook,
    parse_rows_leniently,
    read_workbook_sheets,
)
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.json_records import scan_json_records

from .column_names import HEADER_NAMES, VALUE_NAMES, find_item_column, list_present, normalize_name
from .column_roles import NO_ANNOTATOR
from .json_cells import flatten_rows
from .numbers import is_number, parse_number
from .scales import has_common_scale

_PREVIEW_ROWS = 30


@dataclass(frozen=True)
class TablePreview:
    """The header of a table and the first `rows` below it. A workbook has no `delimiter`."""

    delimiter: str | None
    header_line: int
    header: list[str]
    rows: list[list[str]]
    is_json: bool = False

    @cached_property
    def normalized_names(self) -> frozenset[str]:
        return frozenset(map(normalize_name, self.header))

    def get_distinct_values(self, name: str) -> set[str]:
        """Return the distinct stripped cells of the column `name`."""
        index = self.header.index(name)
        return {row[index].strip() for row in self.rows if index < len(row)}


def get_preview(prefix: FilePrefix) -> TablePreview | None:
    """Return the preview of the file that starts with `prefix`, or None if it is not a table."""
    # Each table format asks about the same file in turn, so the run caches the latest preview.
    return prefix.options.resources.load_once(_read_preview, lambda: lru_cache(1)(_read_preview))(prefix)


def preview_text(text: str, options: ReadOptions) -> TablePreview | None:
    """Preview `text` with the delimiter that gives the most known column names, then the most full rows."""

    def score_rows(rows: Iterable[NumberedRow]) -> tuple[int, int, int] | None:
        if (preview := _preview_rows(rows, None, options)) is None:
            return None
        full_row_count = sum(len(row) == len(preview.header) for row in preview.rows)
        return len(preview.normalized_names & _get_known_names(options)), full_row_count, len(preview.header)

    delimiter = detect_delimiter(text, score_rows)
    return _preview_rows(parse_rows_leniently(text, delimiter), delimiter, options) if delimiter else None


def list_requested_columns(options: ReadOptions) -> list[str]:
    """Return the arguments of `--item`, `--value` and `--annotator`."""
    annotator = None if options.annotator == NO_ANNOTATOR else options.annotator
    return list_present(*options.item, *options.value, annotator)


def preview_json_records(prefix: FilePrefix) -> TablePreview | None:
    """Preview the JSON objects at the start of `prefix` as rows, or return None if there are none."""

    def stop_scan(error: Exception, line: int) -> NoReturn:
        raise error  # the prefix may end inside a record

    records: list[dict[str, str]] = []
    if prefix.first_character in ("{", "["):
        with suppress(ValueError, RecursionError):
            for record in islice(scan_json_records(prefix.text, stop_scan), _PREVIEW_ROWS):
                records += flatten_rows(record.value) if isinstance(record.value, dict) else []
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [[record.get(name, "") for name in header] for record in records]
    return TablePreview(None, 1, header, rows, is_json=True) if len(header) > 1 else None


def preview_sheets(sheets: Mapping[str, list[NumberedRow]], options: ReadOptions) -> dict[str, TablePreview]:
    """Return the previews of the `sheets` that hold ratings, by name, and not those with notes or a codebook.

    These are the sheet that looks most like a table of ratings and, after it, those that resemble it.
    """
    previews = {
        name: preview for name, rows in sheets.items() if (preview := _preview_rows(rows, None, options))
    }
    header_counts = Counter(preview.normalized_names for preview in previews.values())
    known_names = _get_known_names(options)

    def score_sheet(name: str) -> tuple[int, int, int]:
        names = previews[name].normalized_names
        return header_counts[names], min(3, len(names & known_names)), len(names) * len(previews[name].rows)

    def has_ratings(preview: TablePreview, main: TablePreview) -> bool:
        if find_item_column(preview.header) and not preview.normalized_names.isdisjoint(VALUE_NAMES):
            return True
        is_aligned = (preview.header[0], len(preview.header)) == (main.header[0], len(main.header))
        return is_aligned or len(preview.normalized_names & main.normalized_names - {""}) > 1

    if (best := max(previews, key=score_sheet, default=None)) is None:
        return {}
    main = previews[best]
    selected = [name for name, preview in previews.items() if has_ratings(preview, main)]
    return {
        name: previews[name]
        for name in sorted(selected, key=lambda name: previews[name].header != main.header)
    }


def _read_preview(prefix: FilePrefix) -> TablePreview | None:
    if is_workbook(prefix.file, prefix.data):
        with prefix.file.open() as stream:
            sheets = dict(read_workbook_sheets(stream, _PREVIEW_ROWS))
        return next(iter(preview_sheets(sheets, prefix.options).values()), None)
    if prefix.first_character in ("<", "{", "[") or "\0" in prefix.text:
        return None
    return preview_text(prefix.text, prefix.options)


def _preview_rows(
    rows: Iterable[NumberedRow], delimiter: str | None, options: ReadOptions
) -> TablePreview | None:
    """Find the header in `rows`. Titles and notes above it are narrower and have no known column names."""
    first_rows = list(islice((row for row in rows if "".join(row[1]).strip()), _PREVIEW_ROWS))
    cell_rows = [cells for _, cells in first_rows]
    widths = [sum(map(bool, map(str.strip, cells))) for cells in cell_rows]
    if max(widths, default=0) < 2:
        return None
    modal_width = Counter(width for width in reversed(widths) if width > 1).most_common(1)[0][0]
    candidates = [index for index, width in enumerate(widths) if width > max(1, modal_width / 2)]
    known_names = _get_known_names(options)
    by_names = (
        index for index in candidates[:5] if len(known_names & set(map(normalize_name, cell_rows[index]))) > 1
    )
    by_width = (index for index in candidates if widths[index] >= modal_width - (not cell_rows[index][0]))
    header_index = next(by_names, next(by_width))
    header_line, header = first_rows[header_index]
    return TablePreview(delimiter, header_line, list(map(str.strip, header)), cell_rows[header_index + 1 :])


def has_header(preview: TablePreview, options: ReadOptions) -> bool:
    """Return whether `preview.header` names the columns, and is not the first row of values.

    A row without a known column name has values if it repeats a label of the rows below, or if its numbers
    are on their scale and do not number the columns.
    """
    header = preview.header
    if preview.is_json or preview.normalized_names & _get_known_names(options):
        return True
    rows = [cells for row in preview.rows if (cells := list(map(str.strip, row))) != header]
    cell_counts = Counter(filter(None, header))
    pairs = [pair for row in rows for pair in zip(header, row, strict=False)]
    if any(name == cell and cell_counts[name] > 1 for name, cell in pairs):
        return False
    numerals = list(filter(is_number, header))
    numbers = list(map(parse_number, numerals))
    # Beside numbered columns, no name starts with a digit, as a mean or the id `12_a` does.
    first_characters = {name[:1] for name in header if not name.isdecimal()}
    is_mixed = any(map(str.isdecimal, header)) and any(map(str.isdecimal, first_characters))
    if numbers == sorted(set(numbers)) and not is_mixed:
        return True
    numerals_below = {cell for name, cell in pairs if is_number(name) and is_number(cell)}
    return not (numerals_below and has_common_scale([set(numerals), numerals_below]))


def _get_known_names(options: ReadOptions) -> frozenset[str]:
    return HEADER_NAMES.union(filter(None, map(normalize_name, list_requested_columns(options))))
