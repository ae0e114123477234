"""Validation of untrusted values against the model, with pydantic's errors reported as findings."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar
from unicodedata import normalize

from ..findings import Finding, Rule
from ..messages import quote_value, suggest_choice
from ..model import Record, SourceLocation
from ..model.records import LINE_KEY
from ..model.type_adapters import get_type_adapter
from .rules import RATING_OUT_OF_RANGE, SCHEMA_VIOLATION, UNKNOWN_LABEL
from .source import Source

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

T = TypeVar("T")
R = TypeVar("R", bound=Record)
RecordData = dict[str, Any]

_DROPPED = object()
_RATING_FIELDS = ("inclusiveness", "abstractness", "mean")
_ITEM_LIST_FIELDS = (
    "genericity",
    "senses",
    "selectors",
    "targets",
    "complinks",
    "qlinks",
    "mentions",
    "items",
)
_EXPECTED_TYPES = {
    "int": "an integer",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object",
    "dataclass": "an object",
}


def checked_record(
    record_class: type[R],
    data: RecordData,
    source: Source,
    line: int | SourceLocation,
    item: str | None = None,
    names: Mapping[str, str] | None = None,
) -> R | None:
    """Create a record from the strings of a file, and report each invalid value.

    Args:
        record_class: The class of the record.
        data: The record's field values by name. Invalid values are removed from it.
        source: Receives the findings.
        line: The record's line in the file.
        item: The item id to show in findings.
        names: The file's name for each field, to show in findings.

    Returns:
        The record without its invalid values, or None if a required value is invalid.
    """
    record = validate_data(get_type_adapter(record_class).validate_python, data, source, line, item, names)
    if record is not None:
        record.line = line
    return record


def validate_data(
    validate: Callable[[RecordData], T],
    data: RecordData,
    source: Source,
    line: int | SourceLocation,
    item: str | None = None,
    names: Mapping[str, str] | None = None,
) -> T | None:
    """Return `validate(data)`, reporting and dropping invalid values so that rules can check the rest.

    A record whose required value is dropped is dropped too. Return None if that is the root record.
    """
    from pydantic_core import ValidationError

    is_first_pass = True
    while True:
        try:
            return validate(data)
        except ValidationError as error:
            errors = [
                (details, _resolve_location(data, details["loc"]))
                for details in error.errors(include_url=False)
            ]
        if is_first_pass:  # later passes see only errors that the dropped values cause
            for details, path in errors:
                _report_error(details, path, source, line, item, names or {})
                if details["type"] == "literal_error":
                    labels = _parse_expected_labels(details["ctx"]["expected"])
                    if (
                        label := mark_label_fixable(source.findings[-1], labels)
                    ) and source.options.validating:
                        container, key = path[-1]
                        container[key] = label
                        path.clear()
            errors = [
                (details, path) for details, path in errors if path or details["type"] != "literal_error"
            ]
        is_first_pass = False
        if not all(_mark_dropped(details, path) for details, path in errors):
            return None
        _remove_dropped(data)


def _resolve_location(data: Any, location: tuple[int | str, ...]) -> list[tuple[Any, Any]]:
    """Return the container and key of each step of `location` in `data`."""
    path = []
    for key in location:
        if not isinstance(data, dict | list) or key == "[key]":
            break
        path.append((data, key))
        data = data.get(key) if isinstance(data, dict) else data[int(key)]
    return path


def _mark_dropped(details: "ErrorDetails", path: list[tuple[Any, Any]]) -> bool:
    # Drop the parent too: a record that lacks a required value, or a label set that would change meaning.
    if details["type"] == "missing" or (
        path and isinstance(path[-1][0], list) and not details["type"].startswith("dataclass")
    ):
        path = path[:-1]
    if path:
        container, key = path[-1]
        container[key] = _DROPPED
    return bool(path)


def _remove_dropped(data: Any) -> None:
    if isinstance(data, list):
        data[:] = [value for value in data if value is not _DROPPED]
    elif isinstance(data, dict):
        for key in [key for key, value in data.items() if value is _DROPPED]:
            del data[key]
        data = data.values()
    else:
        return
    for value in data:
        _remove_dropped(value)


def _report_error(
    details: "ErrorDetails",
    path: list[tuple[Any, Any]],
    source: Source,
    line: int | SourceLocation,
    item: str | None,
    names: Mapping[str, str],
) -> None:
    field = parent = ""
    for container, key in path:
        if isinstance(container, dict):
            line = container.get(LINE_KEY, line)
            if field in _ITEM_LIST_FIELDS and isinstance(container.get("id"), str):
                item = container["id"]
            parent, field = field, str(key)
    name = names.get(field, field) or "the record"
    rule, message, hint = _explain_error(details, field, name, parent)
    value = None if isinstance(details["input"], dict | list) else details["input"]
    source.report(rule, line, message, hint, item=item, value=value)


def _explain_error(
    details: "ErrorDetails", field: str, name: str, parent: str
) -> tuple[Rule, str, str | None]:
    error_type, value = details["type"], quote_value(details["input"])
    in_parent = f" in {parent}" if parent else ""
    if error_type == "literal_error":
        hint = _suggest_label(str(details["input"]), details["ctx"]["expected"])
        return UNKNOWN_LABEL, f"{value} is not a label of {name}", hint
    if error_type in ("greater_than_equal", "less_than_equal") and field in _RATING_FIELDS:
        return RATING_OUT_OF_RANGE, f"{name} is {details['input']}", "ratings run from 0 to 1"
    if error_type == "missing":
        return SCHEMA_VIOLATION, f"{name} is missing{in_parent}", f"add {name}"
    if error_type in ("extra_forbidden", "unexpected_keyword_argument"):
        return (
            SCHEMA_VIOLATION,
            f"{name} is not allowed{in_parent}",
            "check its spelling, or make it an extra",
        )
    if error_type.endswith("too_short"):
        return SCHEMA_VIOLATION, f"{name} is empty{in_parent}", "give it a value, or leave it out"
    expected = _EXPECTED_TYPES.get(error_type.partition("_")[0]) or details["msg"].removeprefix(
        "Input should be "
    )
    return SCHEMA_VIOLATION, f"{name} is {value}{in_parent}", f"it must be {expected}"


@lru_cache(maxsize=1024)
def _suggest_label(label: str, expected: str) -> str:
    return suggest_choice(label, _parse_expected_labels(expected))


def _parse_expected_labels(expected: str) -> list[str]:
    return re.findall("'([^']*)'", expected)


def mark_label_fixable(finding: Finding, labels: Iterable[str]) -> str | None:
    """Return the one of `labels` that differs from `finding.value` only in case or Unicode form, if any.

    It becomes the replacement in `finding`. When validating, the caller reads on with that label.
    """
    value = normalize("NFC", finding.value or "").casefold()
    matches = {label for label in labels if normalize("NFC", label).casefold() == value}
    if len(matches) == 1:
        finding.fixable, finding.replacement = True, matches.pop()
    return finding.replacement
