"""Decide whether a record's offsets count UTF-16 units, as doccano does, or code points, as scripts do."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...common.json_extras import JsonObject, parse_offset
from ..common.utf16 import Utf16Offsets
from .constants import LIST_KEYS, OFFSET_UNIT_KEY, UTF16_UNIT


def infer_code_points(record: JsonObject, text: str) -> bool | None:
    """Return True if only code points make the spans of `record` whole words of `text`.

    Return False if only UTF-16 units do, or if the record declares them, and None if it does not tell.
    """
    if record.get(OFFSET_UNIT_KEY) == UTF16_UNIT:
        return False
    offsets = Utf16Offsets(text)
    if not offsets.has_surrogate_pairs:
        return None
    ranges = [pair for pair in _iter_ranges(record) if offsets.to_code_points(pair[1]) != pair[1]]
    fits_code_points = all(_is_whole_words(text, begin, end) for begin, end in ranges)
    fits_code_units = all(
        not any(map(offsets.is_inside_surrogate_pair, pair))
        and _is_whole_words(text, *map(offsets.to_code_points, pair))
        for pair in ranges
    )
    return None if fits_code_points == fits_code_units else fits_code_points


def _iter_ranges(record: JsonObject) -> Iterator[tuple[int, int]]:
    entries: Iterable[Any] = (
        entry for key in LIST_KEYS if type(record.get(key)) is list for entry in record[key]
    )
    for entry in entries:
        bounds = [entry.get("start_offset"), entry.get("end_offset")] if type(entry) is dict else entry
        if type(bounds) is list and len(bounds) > 1:
            begin, end = parse_offset(bounds[0]), parse_offset(bounds[1])
            if begin is not None and end is not None:
                yield begin, end


def _is_whole_words(text: str, begin: int, end: int) -> bool:
    if not begin < end <= len(text) or text[begin].isspace() or text[end - 1].isspace():
        return False
    return not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (begin, end))
