"""Reads the native format from JSON Lines."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic_core import ValidationError, from_json, to_json

from ..model import FORMAT_VERSION, Document
from ..model.type_adapters import get_type_adapter
from ..reading.records import validate_data
from ..reading.rules import LIMIT_EXCEEDED, NOT_WELL_FORMED, SCHEMA_VIOLATION
from ..reading.slices import FileSlice, split_before_lines
from ..reading.source import Source
from .version import check_version

_LEADING_FORMAT_PATTERN = re.compile(r'\s*\{\s*"format"')


def read_documents(source: Source) -> Iterator[Document]:
    for line_number, line in enumerate(source.lines(), source.first_line):
        if not line.isspace() and (document := _read_line(line, line_number, source)):
            document.line = line_number
            yield document


def split_file(source: Source) -> Iterator[FileSlice]:
    with source.open() as stream:
        yield from split_before_lines(stream, rb"\{")


def _read_line(line: str, line_number: int, source: Source) -> Document | None:
    """Report the errors in `line`, and return the valid part of its document, if any."""
    if _LEADING_FORMAT_PATTERN.match(line):  # the model has a default for `format`, which a file must state
        with suppress(ValidationError):
            return _validate_json(line)
    try:
        data = from_json(line)
    except ValueError as error:
        if "recursion" in str(error):
            source.report(LIMIT_EXCEEDED, line_number, "the JSON is nested too deeply")
        else:
            message = re.sub(r"at line \d+ ", "at ", str(error))
            source.report(NOT_WELL_FORMED, line_number, message, "each line must be one whole JSON object")
        return None
    if not isinstance(data, dict):
        source.report(
            SCHEMA_VIOLATION, line_number, "the line is not a JSON object", "each line is one document"
        )
        return None
    check_version(data.get("format"), source, line_number)
    data["format"] = FORMAT_VERSION
    return validate_data(lambda data: _validate_json(to_json(data)), data, source, line_number)


def _validate_json(content: str | bytes) -> Document:
    return get_type_adapter(Document).validate_json(content, strict=True)
