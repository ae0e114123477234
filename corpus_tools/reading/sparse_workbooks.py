"""Removal of the unused rows and columns of a sparse workbook.

The workbook parser allocates every cell up to the last used one, so one stray cell can cost gigabytes.
"""

import io
import re
import sys
import zipfile
from collections.abc import Sequence

from .limits import check_expansion

_CELL_PATTERN = re.compile(rb"""(<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["'])([A-Z]{1,3})(\d{1,7})""")
_MAX_UNUSED_CELLS = 1 << 20


def compact_workbook(data: bytes) -> tuple[bytes, Sequence[int]]:
    """Return the workbook `data`, compacted if it is sparse, and the original number of each of its rows."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_expansion(len(data), sum(member.file_size for member in archive.infolist()))
        try:
            parts = {name: archive.read(name) for name in archive.namelist()}
        except RuntimeError as error:  # a password, or a compression method that Python lacks
            raise OSError(f"it is a damaged workbook: {error}") from error
    sheet_names = [name for name in parts if "worksheets/" in name]
    columns: set[bytes] = set()
    rows: set[bytes] = set()
    for name in sheet_names:
        for match in _CELL_PATTERN.finditer(parts[name]):
            columns.add(match[2])
            rows.add(match[3])
    row_numbers, column_numbers = sorted(set(map(int, rows))), sorted(map(_parse_column, columns))
    if not rows or row_numbers[-1] * column_numbers[-1] - len(rows) * len(columns) <= _MAX_UNUSED_CELLS:
        return data, range(1, sys.maxsize)
    new_rows = {number: index for index, number in enumerate(row_numbers, 1)}
    new_columns = {
        column: _format_column(index) for index, column in enumerate(sorted(columns, key=_parse_column), 1)
    }
    for name in sheet_names:
        parts[name] = _CELL_PATTERN.sub(
            lambda match: b"%s%s%d" % (match[1], new_columns[match[2]], new_rows[int(match[3])]), parts[name]
        )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as compacted:
        for name, content in parts.items():
            compacted.writestr(name, content)
    return buffer.getvalue(), row_numbers


def _parse_column(letters: bytes) -> int:
    return _parse_column(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def _format_column(number: int) -> bytes:
    return _format_column((number - 1) // 26) + bytes([ord("A") + (number - 1) % 26]) if number else b""
