"""Converts between JSON values and the strings that extras hold."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from corpus_tools.model import LAYOUT_PREFIX

JsonObject = dict[str, Any]
MAX_OFFSET = 10**18 - 1

T = TypeVar("T")

_JSON_ENCODED = "json"


def serialize_json(value: object) -> str:
    """Return `value` as JSON."""
    import pydantic_core  # Several times as fast as `json` on short values, but slow to import.

    try:
        return pydantic_core.to_json(value).decode()
    except ValueError:  # `value` exceeds pydantic's nesting limit
        return json.dumps(value)


def parse_json_extra(serialized: str | None, default: T) -> T:
    """Parse `serialized`. Extras are user-editable, so invalid JSON or another type gives `default`."""
    try:
        value = json.loads(serialized) if serialized else default
    except (ValueError, RecursionError):
        return default
    return value if isinstance(value, type(default)) else default


def encode_extras(values: JsonObject, extra: dict[str, str], name: str) -> dict[str, str]:
    """Return the non-empty `values` as strings.

    What `decode_extras` needs to restore all of `values` is stored in `extra`, under the layout key `name`.
    """
    strings: dict[str, str] = {}
    encodings: JsonObject = {}
    for key, value in values.items():
        if not key or not (value or isinstance(value, int | float)):
            encodings[key] = [value]
        elif type(value) is str:
            strings[key] = value
        else:
            strings[key], encodings[key] = serialize_json(value), _JSON_ENCODED
    if encodings:
        extra[LAYOUT_PREFIX + name] = serialize_json(encodings)
    return strings


def decode_extras(strings: Mapping[str, str], extra: Mapping[str, str], name: str) -> JsonObject:
    """Return the values that `encode_extras` converted to `strings`, given the same `extra` and `name`."""
    values: JsonObject = {key: value for key, value in strings.items() if not key.startswith(LAYOUT_PREFIX)}
    for key, encoding in parse_json_extra(extra.get(LAYOUT_PREFIX + name), JsonObject()).items():
        if encoding == _JSON_ENCODED and key in values:
            decoded = parse_json_extra(f"[{values[key]}]", [values[key]])
            values[key] = decoded[0] if decoded else values[key]
        elif isinstance(encoding, list) and encoding:
            values.setdefault(key, encoding[0])
    return values


def parse_numeric_id(name: str) -> int | str:
    """Return `name` as an integer if it is a canonical one, since tools number their users and records."""
    return int(name) if re.fullmatch(r"0|[1-9][0-9]{0,14}", name) else name


def format_offsets(raw_begin: object, raw_end: object) -> str:
    """Return two values that `parse_offset` may have rejected, abbreviated for a message."""
    return f"{serialize_json(raw_begin)[:40]} and {serialize_json(raw_end)[:40]}"


def parse_offset(value: object) -> int | None:
    """Return `value` as a non-negative integer, which may be given as a string, or None if it is invalid."""
    if type(value) is str:
        value = parse_numeric_id(value)
    return value if type(value) is int and 0 <= value <= MAX_OFFSET else None
