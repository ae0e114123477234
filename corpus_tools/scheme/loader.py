"""Reads a scheme file, and reports each error with its line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..findings import Finding
from ..messages import quote_value, suggest_choice
from ..options import BUILTIN_SCHEME, ReadOptions, Resources
from ..reading.source import Source, read_once
from .model import BUILTIN_MAPS, FieldRules, JoinRules, LayerMaps, LayerRules, Scheme
from .record_builder import get_mappable_fields
from .rules import BAD_SCHEME

_KeyPath = tuple[str | int, ...]
_SchemeError = tuple[_KeyPath, str, str | None]  # Key path, message and hint.


class LoadedScheme(NamedTuple):
    """`scheme` is None if there is no scheme file, or if the file has findings."""

    scheme: Scheme | None
    findings: list[Finding]


def load_scheme(resources: Resources) -> LoadedScheme:
    """Return the scheme that `--scheme` names, reading it once in a run."""
    path = resources.scheme
    if path is None or path == BUILTIN_SCHEME:
        return LoadedScheme(None if path is None else Scheme(map=LayerMaps.model_validate(BUILTIN_MAPS)), [])
    return read_once(_read_scheme, Source.from_path(path, ReadOptions(resources=resources)))


def _read_scheme(source: Source) -> LoadedScheme:
    scheme = None
    with source.catch_read_errors():
        text = source.read_text()
        try:
            scheme = Scheme.model_validate({"name": source.file.basename} | tomllib.loads(text))
            errors = list(_find_inconsistencies(scheme))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            line_match = re.search(r"at line (\d+)", str(error))
            message = re.sub(r" \(at .*", "", str(error))
            line_number = int(line_match[1]) if line_match else text.count("\n") + 1
            source.fail(BAD_SCHEME, line_number, message, "this is TOML syntax")
        except ValidationError as error:
            described = map(_describe_error, _filter_union_errors(error.errors()))
            errors = list({path: (path, message, hint) for path, message, hint in described}.values())
        for path, message, hint in errors:
            source.report(
                BAD_SCHEME, _find_key_line(path, text), f"{'.'.join(map(str, path))}: {message}", hint
            )
    return LoadedScheme(None if source.findings else scheme, source.findings)


def _filter_union_errors(errors: list[ErrorDetails]) -> Iterator[ErrorDetails]:
    """Yield the relevant `errors`. Field rules are a table or a list, and pydantic reports both branches."""
    for details in errors:
        branch = str(details["loc"][-1])
        if not ("FieldRules" in branch and isinstance(details["input"], dict if "list" in branch else list)):
            yield details


def _describe_error(details: ErrorDetails) -> _SchemeError:
    path = tuple(key for key in details["loc"] if "FieldRules" not in str(key))
    if details["type"] == "extra_forbidden":
        return path, "there is no such key", suggest_choice(str(path[-1]), _list_sibling_keys(path))
    expected = details["msg"].replace("Input should", "it should").replace("tuple", "pair [low, high]")
    hint = re.sub("valid | or instance of .*", "", expected)
    return path, f"invalid value {quote_value(details['input'])}", hint


def _list_sibling_keys(path: _KeyPath) -> list[str]:
    table_class: type[BaseModel] = Scheme
    if path[0] == "map" and len(path) > 1:
        table_class = (
            LayerMaps if len(path) == 2 else get_args(LayerMaps.model_fields[str(path[1])].annotation)[0]
        )
    elif path[0] == "layers" and len(path) > 2:
        table_class = LayerRules if len(path) == 3 else FieldRules if path[2] == "fields" else JoinRules
    return [str(field.validation_alias or name) for name, field in table_class.model_fields.items()]


def _find_inconsistencies(scheme: Scheme) -> Iterator[_SchemeError]:
    known_types, is_closed = set(scheme.layers), not scheme.open and bool(scheme.layers)
    for name, layer in scheme.layers.items():
        for field in layer.fields:
            for rules in layer.get_field_rules(field):
                path: _KeyPath = ("layers", name, "fields", field)
                if rules.labels is not None and rules.scale:
                    yield (*path, "scale"), "a field has labels or a scale, not both", "remove one"
                elif rules.scale and not rules.scale[0] < rules.scale[1]:
                    yield (*path, "scale"), "low is not less than high", "write [low, high]"
        for rules in layer.get_field_rules(layer.label_field):
            known_types.update(rules.labels or ())
            is_closed &= rules.labels is not None
        is_closed &= not layer.open
    if is_closed:
        for path, names in _iter_type_references(scheme):
            for name in (name for name in names if name not in known_types):
                hint = suggest_choice(name, sorted(known_types))
                yield path, f"{quote_value(name)} is neither a layer nor a label", hint
    for name, layer_map in scheme.map or ():
        if layer_map:
            for field in layer_map.fields.keys() - get_mappable_fields(name):
                hint = suggest_choice(field, sorted(get_mappable_fields(name)))
                yield ("map", name, "fields", field), f"the {name} layer has no such field", hint
    scale = scheme.map and scheme.map.genericity and scheme.map.genericity.scale
    if scale and not scale[0] < scale[1]:
        yield ("map", "genericity", "scale"), "low is not less than high", "write [low, high]"


def _iter_type_references(scheme: Scheme) -> Iterator[tuple[_KeyPath, list[str]]]:
    """Yield each list of layer or label names in `scheme`, with its key path."""
    for name, layer in scheme.layers.items():
        for field in layer.fields:
            for rules in layer.get_field_rules(field):
                yield ("layers", name, "fields", field), rules.on or []
        for index, join in enumerate(layer.joins):
            types = [*filter(None, [join.label]), *join.source, *join.target, *chain(*join.roles.values())]
            yield ("layers", name, "joins", index), types
    for name, layer_map in scheme.map or ():
        for role, types in layer_map or ():
            if isinstance(types, list):
                yield ("map", name, role), types


def _find_key_line(path: _KeyPath, text: str) -> int:
    """Return the line of the key at `path`.

    tomllib keeps no positions, so this searches for the shortest prefix of `text` that contains the key.
    """
    lines = text.split("\n")
    key = next((segment for segment in reversed(path) if isinstance(segment, str)), "")
    candidate_lines = [
        line_number
        for line_number, line in enumerate(lines, 1)
        if key in line and not line.lstrip().startswith("#")
    ]
    for line_number in candidate_lines[:200]:
        # An array may span several lines.
        for end in range(line_number, min(line_number + 50, len(lines)) + 1):
            with suppress(tomllib.TOMLDecodeError):
                if _has_key_path(tomllib.loads("\n".join(lines[:end]) + "\n"), path):
                    return line_number
                break
    return candidate_lines[0] if candidate_lines else 1


def _has_key_path(data: Any, path: _KeyPath) -> bool:
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return False
    return True
