"""Delimiter detection for delimited text, and the rows of workbooks."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from ..model import format_number
from .files import File
from .sparse_workbooks import compact_workbook

NumberedRow = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""
RowScorer = Callable[[Iterator[NumberedRow]], tuple[int, ...] | None]
"""Scores the rows that one delimiter produces. Higher is better, and None rejects the delimiter."""


def detect_delimiter(text: str, score_rows: RowScorer) -> str | None:
    """Return the delimiter whose rows get the highest score from `score_rows`, or None if all are rejected.

    The candidates are tab, semicolon and comma; a tie goes to the earlier one. To find a table by its header,
    pass `make_header_scorer("column name")`.
    """
    scores = {
        delimiter: score
        for delimiter in "\t;,"
        if delimiter in text and (score := score_rows(parse_rows_leniently(text, delimiter))) is not None
    }
    return max(scores, key=scores.__getitem__, default=None)


def make_header_scorer(*column_names: str) -> RowScorer:
    """Return a scorer that gives the width of the first row with one of the lower-case `column_names`."""

    def score_header(rows: Iterator[NumberedRow]) -> tuple[int] | None:
        headers = (cells for _, cells in rows if any(cell.strip().lower() in column_names for cell in cells))
        return next(((len(cells),) for cells in headers), None)

    return score_header


def parse_rows_leniently(text: str, delimiter: str) -> Iterator[NumberedRow]:
    """Yield the rows of `text`, which may be truncated, up to the first syntax error."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1


def is_workbook(file: File, start: bytes) -> bool:
    """Return whether `file`, whose first bytes are `start`, is an Excel workbook."""
    return start.startswith(b"PK\x03\x04") and (
        file.suffix in (".xlsx", ".xlsm") or b"xl/workbook.xml" in start
    )


def read_workbook_sheets(
    stream: IO[bytes], max_rows: int | None = None
) -> list[tuple[str, list[NumberedRow]]]:
    """Return the name and up to `max_rows` non-blank rows of each non-empty sheet, hidden ones included."""
    return [(name, rows) for name, rows in _iter_sheets(stream, max_rows) if rows]


def read_workbook_rows(stream: IO[bytes], max_rows: int | None = None) -> Iterator[NumberedRow]:
    """Return up to `max_rows` non-blank rows of the first sheet that has more than one column."""
    tables = (rows for _, rows in _iter_sheets(stream, max_rows) if rows and len(rows[0][1]) > 1)
    return iter(next(tables, []))


def _iter_sheets(stream: IO[bytes], max_rows: int | None) -> Iterator[tuple[str, list[NumberedRow]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    data, row_numbers = compact_workbook(stream.read())
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if not sheet.width:
                continue
            cells = (list(map(_format_cell, row)) for row in sheet.iter_rows())
            rows = zip(row_numbers, cells, strict=False)
            yield name, list(islice((row for row in rows if "".join(row[1]).strip()), max_rows))
    except CalamineError as error:
        raise OSError(f"it is a damaged workbook: {error}") from error


def _format_cell(cell: object) -> str:
    return format_number(cell) if isinstance(cell, float) else str(cell)
