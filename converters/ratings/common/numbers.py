"""Parses numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable

from corpus_tools.table.conventions import MISSING_SPELLINGS

MISSING_MARKERS = MISSING_SPELLINGS.union(("", "none", ".", "-", "–", "—"))
"""The cells that denote a missing number. Among labels, only `MISSING_SPELLINGS` do."""


def parse_number(cell: str) -> float:
    """Return the finite number in `cell`, or NaN. A decimal comma and U+2212 (minus) are accepted."""
    try:
        value = float(cell)
    except ValueError:
        normalized = cell.replace("−", "-").replace(",", ".")
        return math.nan if normalized == cell else parse_number(normalized)
    return value if math.isfinite(value) and "_" not in cell else math.nan


def is_number(cell: str) -> bool:
    """Return whether `parse_number` accepts `cell`."""
    return not math.isnan(parse_number(cell))


def list_numbers(cells: Iterable[str]) -> list[float]:
    """Return the numbers in those of `cells` that `parse_number` accepts."""
    return [number for number in map(parse_number, cells) if not math.isnan(number)]


def has_ambiguous_comma(cell: str) -> bool:
    """Return whether the comma in `cell` could be a thousands separator, as in `1,250`."""
    return bool(re.fullmatch(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*", cell))
