"""CSV cells that a spreadsheet does not evaluate, and that read back unchanged."""

import re
from collections.abc import Iterable

from ..model import format_number

BOM = "\ufeff"
"""Without it, Excel reads a CSV file in the system's legacy encoding."""

# Text that is already escaped gets one more apostrophe, so that removing one is always correct.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Return the original of `text`. This is the inverse of `escape_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def format_csv_cell(value: str | float | None) -> str:
    # The csv module formats only whole rows. A long table repeats most cells, so its writer caches each one.
    if value is None:
        return ""
    if not isinstance(value, str):
        return format_number(value)
    text = escape_formula(value)
    # On a sentence, these searches are several times as fast as a character class.
    needs_quotes = "," in text or '"' in text or ";" in text or "\t" in text or "\r" in text or "\n" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def convert_to_tsv(rows: bytes) -> bytes:
    """Return whole CSV `rows` with tabs as delimiters. A cell that contains either is already quoted."""
    segments = rows.split(b'"')
    segments[::2] = [unquoted.replace(b",", b"\t") for unquoted in segments[::2]]
    return b'"'.join(segments)


def format_csv_row(values: Iterable[str | float | None]) -> str:
    return ",".join(map(format_csv_cell, values)) + "\r\n"


def encode_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """Return the content of a CSV file that has `rows`."""
    return (BOM + "".join(map(format_csv_row, rows))).encode()
