"""Cells that hold a list or an object, written as JSON or as Python prints it."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from corpus_tools.model import format_number

_MAX_LITERAL_LENGTH = 100_000
_NUMPY_ELEMENT = r"'[^']*'|-?\d+\.?\d*"


def parse_json_cell(cell: str) -> list[Any] | dict[Any, Any] | None:
    """Return the list or object in `cell`, or None if it holds neither."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text)  # type: ignore[no-any-return]
    if re.fullmatch(rf"\[\s*(?:{_NUMPY_ELEMENT})(?:\s+(?:{_NUMPY_ELEMENT}))+\s*\]", text):
        return [element.strip("'") for element in re.findall(_NUMPY_ELEMENT, text)]
    if len(text) <= _MAX_LITERAL_LENGTH:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):  # an invalid escape sequence warns
                value = ast.literal_eval(re.sub(r"(?<=[\[ ,])nan(?=[,\]])", "None", text))
            json.dumps(value)  # rejects the literals that JSON lacks, such as `[...]`
            return value if isinstance(value, list | dict) else None
    return None


def is_flat_list(value: object) -> bool:
    """Return whether `value` is a list that contains no list or object."""
    return isinstance(value, list) and not any(isinstance(element, list | dict) for element in value)


def format_cell(value: object) -> str:
    """Return the JSON `value` as a CSV export would write it."""
    if type(value) is int:
        return str(value)
    if isinstance(value, float):
        return format_number(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isascii() else text.encode(errors="replace").decode()  # JSON allows lone surrogates


def format_cells(values: Sequence[object]) -> Iterator[str]:
    """Return `format_cell` of each of `values`, which have no lone surrogates."""
    return map(str if set(map(type, values)) <= {str, int} else format_cell, values)


def flatten_rows(record: dict[str, Any]) -> list[dict[str, str]]:
    """Return the rows of `record`: one for each element of a list of items that list judgements, else one."""
    for key, value in record.items():
        if is_object_list(value) and any(map(is_object_list, value[0].values())):
            return [flatten_record(record | {key: element}) for element in value]
    return [flatten_record(record)]


def is_object_list(value: object) -> bool:
    """Return whether `value` is a non-empty list of JSON objects."""
    return isinstance(value, list) and bool(value) and all(isinstance(element, dict) for element in value)


def flatten_record(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Return the cells of `record` by column. The key `b` of a nested object `a` is the column `a.b`.

    A list of objects gives a column for each of their keys, whose cell is the list of that key's values.
    """
    cells: dict[str, str] = {}
    for key, value in record.items():
        if is_object_list(value):
            names = dict.fromkeys(name for element in value for name in element)
            value = {name: [element.get(name) for element in value] for name in names}
        if isinstance(value, dict):
            cells |= flatten_record(value, f"{prefix}{key}.")
        elif key != "" and value != []:
            cells[format_cell(f"{prefix}{key}")] = format_cell(value)
    return cells
