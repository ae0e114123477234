"""Parses JSON CAS, and converts its values to the strings that XMI would have."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, repeat
from typing import Any

from corpus_tools.reading.json_records import JsonRecord, read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import JsonObject
from .cas import (
    ID,
    NULL,
    Cas,
    Features,
    StringArray,
    TypeDescription,
    TypeSystem,
    ValueType,
    get_builtin_value_type,
)

# JSON leaves out a value that is its type's default, where XMI writes it.
_DEFAULTS: dict[ValueType, str] = {"boolean": "false", "number": "0"}


def parse_json(source: Source) -> Cas:
    records = list(read_json_records(source))
    first = records[0].value if len(records) == 1 else None
    if isinstance(first, dict) and "%TYPE" not in first:
        root, lines = first, _iter_line_numbers(records[0], first.get("%FEATURE_STRUCTURES"))
    else:  # the structures alone
        root = {"%FEATURE_STRUCTURES": [record.value for record in records]}
        lines = (record.line for record in records)
    cas = Cas(_parse_types(root.get("%TYPES")), has_utf16_offsets=_has_utf16_offsets(source, root))
    structures = root.get("%FEATURE_STRUCTURES")
    if isinstance(structures, dict):
        structures = [{"%ID": name} | structure for name, structure in _list_objects(structures)]
    if not isinstance(structures, list):
        source.fail(SCHEMA_VIOLATION, 1, "the CAS has no list of %FEATURE_STRUCTURES")
    for number, (structure, line) in enumerate(zip(structures, lines, strict=False), 1):
        name = structure.pop("%TYPE", None) if isinstance(structure, dict) else None
        if name and isinstance(name, str):
            structure_id = _serialize_value(structure.pop("%ID", "")) or f"#{number}"
            features = _parse_features(structure, cas.inferred_value_types[name])
            cas.structures[name].append((features | {ID: structure_id}, line))
        else:
            source.report(SCHEMA_VIOLATION, line, f"feature structure {number:,} has no %TYPE", "give it one")
    for name, group in cas.structures.items():
        declared = cas.get_value_types(name).items()
        if defaults := {feature: _DEFAULTS[kind] for feature, kind in declared if kind in _DEFAULTS}:
            group[:] = [(defaults | features, line) for features, line in group]
    for _, view in _list_objects(root.get("%VIEWS")):
        cas.views[_serialize_value(view.get("%SOFA"))] = _serialize_value(view.get("%MEMBERS"))
    return cas


def _parse_features(structure: JsonObject, inferred_value_types: dict[str, ValueType]) -> Features:
    features = {}
    for name, value in structure.items():
        if name[:1] in "@#^%":
            sigil, name = name[:1], "elements" if name == "%ELEMENTS" else name[1:]
            if sigil == "@":
                inferred_value_types[name] = "references"
        if value is not None and name:
            features[name] = str(value) if type(value) is int else _serialize_value(value)
    return features


def _serialize_value(value: Any) -> str:
    if isinstance(value, list):
        elements = [NULL if element is None else _serialize_scalar(element) for element in value]
        return StringArray.from_elements(elements)
    return _serialize_scalar(value)


def _serialize_scalar(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _iter_line_numbers(record: JsonRecord, structures: Any) -> Iterator[int]:
    """Yield the line of each structure's %TYPE, or the record's line if the counts do not match."""
    before = re.split(r'"%TYPE"(?=\s*:)', record.source_text)[:-1]
    if not isinstance(structures, list | dict) or len(before) != len(structures):
        return repeat(record.line)
    return (record.line + breaks for breaks in accumulate(part.count("\n") for part in before))


def _parse_types(descriptions: Any) -> TypeSystem:
    return {
        name: TypeDescription(
            str(description.get("%SUPER_TYPE", "")),
            {
                feature: _normalize_range(str(feature_description.get("%RANGE", "")))
                for feature, feature_description in _list_objects(description)
            },
        )
        for name, description in _list_objects(descriptions)
    }


def _normalize_range(name: str) -> str:
    element = name.removesuffix("[]")
    return name if element == name or get_builtin_value_type(element) == "references" else element + "Array"


def _has_utf16_offsets(source: Source, root: JsonObject) -> bool:
    header = root.get("%HEADER")
    stated = list(header.values()) if isinstance(header, dict) else []
    if "UTF-8" in stated:
        source.fail(SCHEMA_VIOLATION, 1, "the offsets count UTF-8 bytes", "export it with UTF-16 offsets")
    return "UTF-32" not in stated


def _list_objects(container: Any) -> list[tuple[str, JsonObject]]:
    members = container.items() if isinstance(container, dict) else ()
    return [(name, member) for name, member in members if isinstance(member, dict)]
