"""Readers of user-supplied word lists: concreteness norms and excluded nouns."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..exceptions import DataError, UnreadableError, UsageError
from ..messages import quote_value
from ..options import ReadOptions, StrPath
from ..reading.delimited import detect_delimiter, make_header_scorer, read_workbook_rows
from ..reading.rules import BAD_ENCODING, SCHEMA_VIOLATION
from ..reading.source import Source

CONCRETENESS_KEY = "concreteness"
"""The `extra` key of a sampled item. Its value is `concrete` or `abstract`."""

_CONCRETENESS_THRESHOLD = 3


@contextmanager
def open_auxiliary_file(path: StrPath) -> Iterator[Source]:
    """Open a file that is not a corpus.

    Read errors become `DataError`, because their hints (`validate`, read options) apply only to corpora.
    """
    if not Path(path).is_file():
        raise UsageError(f"{path}: no such file")
    try:
        yield Source.from_path(path, ReadOptions())
    except UnreadableError as error:
        finding = error.findings[0]
        hint = "save it as UTF-8" if finding.code == BAD_ENCODING.code else finding.hint
        message = f"{finding.file}:{finding.line}: {finding.message}"
        raise DataError(f"{message}; {hint}" if hint else message) from None


def read_text_file(path: StrPath) -> str:
    with open_auxiliary_file(path) as source:
        return source.read_text()


def read_excluded_words(path: StrPath) -> frozenset[str]:
    """Return the lowercased words in `path`, separated by newlines or commas. `#` starts a comment."""
    words = re.split(r"[\r\n,;\t]", re.sub(r"#[^\r\n]*", "", read_text_file(path)))
    return frozenset(filter(None, (word.strip(' "').lower() for word in words)))


def read_concreteness(path: StrPath) -> dict[str, str]:
    """Map each word in `path` to `concrete` or `abstract`. The layout is that of Brysbaert et al."""
    norms: dict[str, str] = {}
    with open_auxiliary_file(path) as source:
        rows = _read_norm_rows(source)
        headers = ([cell.strip().lower() for cell in row] for _, row in rows)
        column_names = next((header for header in headers if "word" in header and "conc.m" in header), None)
        if column_names is None:
            source.fail(SCHEMA_VIOLATION, 1, "the columns Word and Conc.M are missing")
        for line, row in rows:
            cells = dict(zip(column_names, map(str.strip, row), strict=False))
            if (mean := cells.get("conc.m", "")).upper() in ("", "NA", "N/A", "#N/A", "NAN"):
                continue
            if not 1 <= (rating := parse_number(mean)) <= 5:
                source.fail(SCHEMA_VIOLATION, line, f"Conc.M is {quote_value(mean)}", "expected 1 to 5")
            category = "concrete" if rating > _CONCRETENESS_THRESHOLD else "abstract"
            norms.setdefault(cells.get("word", "").lower(), category)
    return norms


def _read_norm_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    if source.file.suffix == ".xlsx":
        with source.open() as stream:
            return read_workbook_rows(stream)
    delimiter = detect_delimiter(source.read_text(), make_header_scorer("conc.m"))
    return source.read_rows(delimiter) if delimiter else iter(())


def parse_number(cell: str) -> float:
    """Return `cell`, which may have a decimal comma, as a float, or NaN if it is not numeric."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
