"""Scanning of JSON records, each with its line number."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from ..findings import Rule
from .limits import MAX_FILE_BYTES, MAX_LINE_LENGTH
from .rules import LIMIT_EXCEEDED, NOT_WELL_FORMED
from .source import Source

HALF_CHARACTER = Rule(
    "half-character",
    "warning",
    "A JSON string contains a lone surrogate, such as half of a truncated emoji. It is read as U+FFFD.",
)

_WHITESPACE = re.compile(r"\s*")
_SEPARATORS = re.compile(r"[\s,\[\]\ufeff]*")
_ARRAY_START = re.compile(r"\s*\[\s*")
_ELEMENT_END = re.compile(r"\s*(?:,\s*(?=\S)|(\]))")
_CHUNK_LENGTH = 1 << 20
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class JsonRecord(NamedTuple):
    """A JSON value, the line on which it starts, and its source text."""

    value: Any
    line: int
    source_text: str


def _parse_float(literal: str) -> float:
    """Return an integral value as an int: tools that export through a table write the id 3 as 3.0."""
    number = float(literal)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_decode_value = json.JSONDecoder(parse_float=_parse_float).raw_decode


def scan_json_records(
    text: str, on_error: Callable[[Exception, int], None], *, lenient: bool = False
) -> Iterator[JsonRecord]:
    """Yield the elements of the top-level arrays in `text`, and the values outside any array.

    `on_error` is called with the exception and the line of a record that cannot be parsed. If it returns,
    scanning resumes at the next line that starts with `{`. With `lenient`, commas, brackets and BOMs between
    records are skipped unchecked, and `3.0` stays a float.
    """
    gap, decode_value = (
        (_SEPARATORS, json.JSONDecoder().raw_decode) if lenient else (_WHITESPACE, _decode_value)
    )

    def skip_gap(offset: int) -> int:
        return match.end() if (match := gap.match(text, offset)) else offset

    offset, in_array = 0, False
    line, line_offset = 1, 0
    while (offset := skip_gap(offset)) < len(text) or in_array:
        if text.startswith("]" if in_array else "[", offset):
            offset, in_array = offset + 1, not in_array
            continue
        line, line_offset = line + text.count("\n", line_offset, offset), offset
        try:
            value, end = decode_value(text, offset)
            yield JsonRecord(value, line, text[offset:end])
            offset = skip_gap(end)
            if text.startswith(",", offset):
                offset += 1
            elif in_array and not text.startswith("]", offset):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, offset)
        except (ValueError, RecursionError) as error:
            on_error(error, line)
            offset, in_array = text.find("\n{", offset) + 1 or len(text), False


def read_json_lines(source: Source) -> Iterator[JsonRecord]:
    """Yield the value on each line of `source`. A line that is not JSON is reported and skipped."""
    for line_number, line in enumerate(source.lines(), source.first_line):
        if line := line.strip():
            try:
                value, end = _decode_value(line)
                if end < len(line):
                    raise json.JSONDecodeError("Extra data", line, end)
                yield _replace_lone_surrogates(JsonRecord(value, line_number, line), source)
            except (ValueError, RecursionError) as error:
                rule, message = _explain_error(error)
                source.report(rule, line_number, message, "each line must be one complete JSON object")


def read_json_records(source: Source) -> Iterator[JsonRecord]:
    """Yield the records that `scan_json_records` finds in `source`, and fail at the first syntax error."""

    def abort_scan(error: Exception, line: int) -> NoReturn:
        rule, message = _explain_error(error)
        hint = "the rest of the file was not checked; the file may be truncated"
        source.fail(rule, getattr(error, "lineno", line), message, hint)

    record_count = 0
    with suppress(ValueError, RecursionError):
        for record in _stream_array(source):
            yield _replace_lone_surrogates(record, source)
            record_count += 1
        return
    # The scan of the whole text reads every other layout, and locates errors.
    for record in islice(scan_json_records(source.read_text(), abort_scan), record_count, None):
        yield _replace_lone_surrogates(record, source)


def _stream_array(source: Source) -> Iterator[JsonRecord]:
    """Yield the elements of `source` in constant memory. Raise `ValueError` unless it is one valid array."""
    encoding = source.get_encoding()
    with source.open() as stream:
        read = io.TextIOWrapper(stream, encoding, newline="").read
        if not (gap := _ARRAY_START.match(text := read(_CHUNK_LENGTH))):
            raise ValueError("the file does not start with an array")
        offset, line = gap.end(), 1 + gap[0].count("\n")
        while True:
            try:
                value, end = _decode_value(text, offset)
                if not (gap := _ELEMENT_END.match(text, end)):
                    raise ValueError("the element has no separator after it")
            except ValueError:
                size = max(source.file.size, source.get_position())
                is_too_large = size > MAX_FILE_BYTES or len(text) > MAX_LINE_LENGTH
                if is_too_large or not (chunk := read(max(_CHUNK_LENGTH, len(text) - offset))):
                    raise
                text, offset = text[offset:] + chunk, 0
                continue
            yield JsonRecord(value, line, text[offset:end])
            offset, line = gap.end(), line + text.count("\n", offset, gap.end())
            if gap[1]:
                if text[offset:].strip() or read(1):
                    raise ValueError("the file continues after the array")
                return


def _explain_error(error: Exception) -> tuple[Rule, str]:
    if isinstance(error, json.JSONDecodeError):
        return NOT_WELL_FORMED, f"this is not JSON: {error.msg.removesuffix(' at')} at column {error.colno:,}"
    return LIMIT_EXCEEDED, "the JSON is nested too deeply, or has a number of thousands of digits"


def _replace_lone_surrogates(record: JsonRecord, source: Source) -> JsonRecord:
    if "\\" in record.source_text and _SURROGATE_ESCAPE.search(record.source_text):
        repaired, count = re.subn("[\ud800-\udfff]", "\ufffd", json.dumps(record.value, ensure_ascii=False))
        if count:
            source.report(
                HALF_CHARACTER, record.line, "a string contains a lone surrogate", "was an emoji split?"
            )
            return record._replace(value=json.loads(repaired))
    return record
