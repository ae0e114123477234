"""The model of a scheme. A scheme file is this model in TOML, and readers build one from a tool's export."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from ..model import LAYOUT_PREFIX
from ..model.open_layers import LayerKind

BUILTIN_MAPS = {
    "genericity": {"clause": ["Clause"], "noun": ["Noun"], "verb": ["Verb"]},
    "senses": {"word": ["Word"], "expression": ["Expression"], "satellite": ["Satellite"]},
    "coercion": {
        "selector": ["Selector"],
        "target": ["Target"],
        "complink": ["CompLink"],
        "qlink": ["QLink"],
        "mention": ["Mention"],
    },
}
"""The maps of the built-in scheme, which reverse `flatten_document`."""
FIELD_LINE_PREFIX = LAYOUT_PREFIX + "line of "
"""Followed by `FIELD VALUE`, the item extra with that value's line, where it differs from the item's."""


class _SchemeTable(BaseModel):
    """A TOML table of a scheme file. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", defer_build=True, validate_by_name=True)


class FieldRules(_SchemeTable):
    """The values that a field allows. With `on`, the rules apply to items that have one of those labels."""

    labels: list[str] | None = None
    scale: tuple[float, float] | None = None
    required: bool = False
    on: list[str] | None = None

    @cached_property
    def label_set(self) -> frozenset[str]:
        return frozenset(self.labels or ())

    def allows_labels(self, labels: Iterable[str]) -> bool:
        return self.labels is None or self.label_set.issuperset(labels)


class JoinRules(_SchemeTable):
    """One way in which a relation may join items. A type is a label or a layer, and an empty list allows any.

    `source` and `target` apply to a binary relation, and `roles` to named arguments.
    """

    label: str | None = None
    source: Annotated[list[str], Field(validation_alias="from")] = []
    target: Annotated[list[str], Field(validation_alias="to")] = []
    roles: dict[str, list[str]] = {}
    required: list[str] = []
    single: list[str] = []
    """Roles that may be filled only once."""


class LayerRules(_SchemeTable):
    """The rules of a layer. A field may have several, each `on` different labels. `open` allows any field."""

    kind: LayerKind | None = None
    label_field: str = "label"
    """The field that holds an item's type."""
    overlap: bool = True
    open: bool = False
    fields: dict[str, FieldRules | list[FieldRules]] = {}
    joins: list[JoinRules] = []

    @cached_property
    def valid_item_keys(self) -> set[Hashable]:
        """The checker's cache of the item contents that have passed these rules."""
        return set()

    @cached_property
    def fields_by_types(self) -> dict[frozenset[str], dict[str, FieldRules]]:
        """The cache of `get_applicable_fields`."""
        return {}

    def get_field_rules(self, field: str) -> list[FieldRules]:
        """Return all rules for `field`, as a list."""
        rules = self.fields.get(field, [])
        return rules if isinstance(rules, list) else [rules]

    def get_applicable_fields(self, types: frozenset[str]) -> dict[str, FieldRules]:
        """Return the fields allowed for an item of `types`, each with the first of its rules that applies."""
        if types not in self.fields_by_types:
            self.fields_by_types[types] = {
                field: rules
                for field in self.fields
                for rules in reversed(self.get_field_rules(field))
                if rules.on is None or not types.isdisjoint(rules.on)
            }
        return self.fields_by_types[types]


class LayerMap(_SchemeTable):
    """Maps open items onto a typed layer. Each subclass lists the item types for each role.

    `fields` maps a model field to the tool's field, where the names differ. `labels` renames labels.
    """

    fields: dict[str, str] = {}
    labels: dict[str, str] = {}


class GenericityMap(LayerMap):
    """An item without a span refers to the entire text. `noun_from` is the metadata key of its noun."""

    clause: list[str] = []
    noun: list[str] = []
    verb: list[str] = []
    noun_from: str | None = None
    scale: tuple[float, float] | None = None


class SensesMap(LayerMap):
    """A `word` is a head. An `expression` has no head."""

    word: list[str] = []
    expression: list[str] = []
    satellite: list[str] = []


class CoercionMap(LayerMap):
    """A link's field may come from an endpoint, as in `source_type = "target.type"`."""

    selector: list[str] = []
    target: list[str] = []
    complink: list[str] = []
    qlink: list[str] = []
    mention: list[str] = []


class LayerMaps(_SchemeTable):
    """The map for each typed layer."""

    genericity: GenericityMap | None = None
    senses: SensesMap | None = None
    coercion: CoercionMap | None = None


class Scheme(_SchemeTable):
    """Unless `open`, only `layers` may occur. `name` identifies the scheme in messages."""

    name: str = "the scheme"
    open: bool = False
    layers: dict[str, LayerRules] = {}
    map: LayerMaps | None = None
