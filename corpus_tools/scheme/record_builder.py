"""Builds the records of the typed layers from the fields of a tool's items."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from .. import model
from ..model import Judgement, OpenItem, OpenJudgement, Record, format_number, join_labels
from ..model.traversal import RecordClass, cache_per_class
from ..reading.records import checked_record
from ..reading.source import Source
from .checker import report_out_of_range
from .model import GenericityMap, LayerMap, Scheme

RecordT = TypeVar("RecordT", bound=Record)

_RECORD_CLASSES: dict[str, tuple[RecordClass, ...]] = {
    "genericity": (model.GenericityItem, model.GenericityJudgement),
    "senses": (model.SenseItem, model.SenseJudgement),
    "coercion": (
        *(model.Selector, model.CompLink, model.Mention),
        *(model.CompLinkJudgement, model.QLinkJudgement, model.ReadingJudgement),
    ),
}
_STRUCTURAL_FIELDS = ("id", "annotator", "gold", "selector", "target", "extra", "line")


def get_mappable_fields(layer_name: str) -> set[str]:
    """Return the keys that `fields` allows in the map of the typed layer `layer_name`."""
    record_classes = _RECORD_CLASSES[layer_name]
    return {_get_map_key(name) for record_class in record_classes for name in _get_value_fields(record_class)}


@dataclass(eq=False)
class MappedItem:
    """One annotator's judgement of an open item, and the fields of it that the mapping has used."""

    layer_name: str
    item: OpenItem
    judgement: OpenJudgement
    types: frozenset[str]
    used_fields: set[str] = field(default_factory=set)

    @property
    def annotator_key(self) -> str | bool | None:
        return self.judgement.gold or self.judgement.annotator

    def consume_field(self, name: str) -> tuple[str, tuple[str, ...] | float] | None:
        """Return the tool's name and the value of the field `name`, and record that it is used.

        `compType` and `Comp Type` both match `comp_type`.
        """
        values: dict[str, tuple[str, ...] | float] = {**self.judgement.labels, **self.judgement.ratings}
        for tool_field, value in values.items():
            if _normalize_name(tool_field) == _normalize_name(name):
                self.used_fields.add(tool_field)
                return tool_field, value
        return None

    def get_unused_values(self) -> dict[str, str]:
        """Return the judgement's `extra`, and as strings the fields that the mapping has not used."""
        answers = (
            (name, value) for name, value in self.judgement.get_field_values() if name not in self.used_fields
        )
        values = {name: value if isinstance(value, str) else format_number(value) for name, value in answers}
        return self.judgement.extra | values


@dataclass
class TypedRecordBuilder:
    """Builds records as `layer_map` specifies, and reports invalid values to `source`."""

    scheme: Scheme
    source: Source
    layer_map: LayerMap

    def build_item(
        self,
        item_class: type[RecordT],
        judgement_class: type[Judgement],
        parts: Sequence[MappedItem],
        endpoints: Mapping[str, MappedItem | None] = {},
        **fixed_fields: Any,
    ) -> RecordT:
        """Build an item with its judgement. The id and the annotator are those of the first of `parts`."""
        main_part = parts[0]
        item: Any = self.build_record(item_class, parts, endpoints, id=main_part.item.id, **fixed_fields)
        judgement = self.build_record(judgement_class, parts, endpoints)
        judgement.annotator, judgement.gold = main_part.judgement.annotator, main_part.judgement.gold
        judgement.line = main_part.judgement.line or main_part.item.line
        for part in reversed(parts):
            item.extra |= part.item.extra
            judgement.extra |= part.get_unused_values()
        item.judgements = [judgement] if judgement != judgement_class() else []
        return item  # type: ignore[no-any-return]

    def build_record(
        self,
        record_class: type[RecordT],
        parts: Sequence[MappedItem],
        endpoints: Mapping[str, MappedItem | None],
        **fixed_fields: Any,
    ) -> RecordT:
        """Build a record from `fixed_fields` and, for each other field, the first of `parts` that has it.

        A map may instead take a field from one of a link's `endpoints`, as in `target.type`.
        """
        data: dict[str, Any] = dict(fixed_fields)
        tool_fields, item = {}, parts[0].item
        for name, type_hint in _get_value_fields(record_class).items():
            mapped_name = self.layer_map.fields.get(_get_map_key(name), "")
            role, _, endpoint_field = mapped_name.partition(".")
            if role in endpoints:
                lookups = [(endpoints[role], endpoint_field)]
            else:
                lookup_names = [mapped_name] if mapped_name else [name, _get_map_key(name)]
                lookups = [(part, lookup_name) for part in parts for lookup_name in lookup_names]
            for part, lookup_name in lookups:
                if part and (match := part.consume_field(lookup_name)):
                    tool_fields[name] = match[0]
                    if (value := self._convert_value(name, type_hint, part, *match)) is not None:
                        data[name] = value
                    break
        record = checked_record(record_class, data, self.source, item.line, item.id, tool_fields)
        return record or record_class(**fixed_fields)

    def _convert_value(
        self, name: str, type_hint: Any, part: MappedItem, tool_field: str, value: tuple[str, ...] | float
    ) -> Any:
        """Convert `value` of `tool_field` to the type and the labels of the model's field `name`."""
        tool_labels = value if isinstance(value, tuple) else [format_number(value)]
        labels = [self.layer_map.labels.get(label, label) for label in tool_labels]
        model_labels = {_normalize_name(label): label for label in _iter_literal_values(type_hint)}
        labels = [model_labels.get(_normalize_name(label), label) for label in labels]
        if name == "weights":
            return " ".join(labels).split()
        if name == "senses":  # Tools have one text box for the senses, in which annotators join several.
            return [sense.strip() for label in labels for sense in label.split("|") if sense.strip()]
        if get_origin(type_hint) is tuple:
            return labels
        if isinstance(self.layer_map, GenericityMap) and float in get_args(type_hint):
            with suppress(ValueError):
                return self._rescale_rating(float(labels[0]), self.layer_map, part, tool_field)
        return labels[0] if len(labels) == 1 else join_labels(tuple(labels))

    def _rescale_rating(
        self, rating: float, layer_map: GenericityMap, part: MappedItem, tool_field: str
    ) -> float | None:
        layer = self.scheme.layers.get(part.layer_name)
        rules = layer.get_applicable_fields(part.types).get(tool_field) if layer else None
        low, high = self.source.options.scale or layer_map.scale or (rules and rules.scale) or (0, 1)
        if low <= rating <= high:
            return (rating - low) / (high - low)
        line = part.judgement.line or part.item.line
        report_out_of_range(self.source, line, part.item.id, tool_field, format_number(rating), (low, high))
        return None


@cache_per_class
def _get_value_fields(record_class: RecordClass) -> dict[str, Any]:
    """Return the type hint of each field of `record_class` that contains labels or numbers."""
    return {
        name: type_hint
        for name, type_hint in get_type_hints(record_class).items()
        if name not in _STRUCTURAL_FIELDS and name[0] != "_" and not _has_record_type(type_hint)
    }


def _has_record_type(type_hint: Any) -> bool:
    return any(isinstance(member, type) and issubclass(member, Record) for member in get_args(type_hint))


def _iter_literal_values(type_hint: Any) -> Iterator[str]:
    if get_origin(type_hint) is Literal:
        yield from get_args(type_hint)
    else:
        for argument in get_args(type_hint):
            yield from _iter_literal_values(argument)


def _get_map_key(field_name: str) -> str:
    """Return the key of a model field in a map. Like the judgement table, a map calls `senses` `sense`."""
    return "sense" if field_name == "senses" else field_name


def _normalize_name(name: str) -> str:
    return re.sub(r"[-_ ]", "", name).casefold()
