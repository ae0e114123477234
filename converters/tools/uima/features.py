"""Converts the features of CAS structures to labels, ratings, arguments and extras."""

from collections.abc import Iterator, Sequence

from corpus_tools.model import Argument, OpenItem
from corpus_tools.reading.rules import LIMIT_EXCEEDED
from corpus_tools.reading.source import Source

from ...common.json_extras import serialize_json
from .cas import (
    ID,
    NULL,
    POSITION_FEATURES,
    Cas,
    FeatureStructure,
    StringArray,
    ValueType,
    get_builtin_value_type,
    is_collection,
)
from .conventions import make_slot_argument

RELATION_ENDPOINTS = ("Governor", "Dependent")
_ALWAYS_REFERENCES = (*RELATION_ENDPOINTS, "first", "next")
_MAX_COPIED_ELEMENTS = 2_000_000


class FeatureResolver:
    """Embeds slots, arrays and lists, which are separate structures in a CAS, in the items that use them."""

    def __init__(self, cas: Cas, source: Source) -> None:
        self.cas, self.source = cas, source
        self.embeddable = {
            features[ID]: (name, features)
            for name, group in cas.structures.items()
            if is_collection(name) or _are_slots(group)
            for features, _ in group
        }
        self.embedded_ids: set[str] = set()
        self.next_link_ids: dict[str, str] = {
            features[ID]: features["next"]
            for name, group in cas.structures.items()
            if name.endswith("Link")
            for features, _ in group
            if "next" in features
        }
        self._copied_count = -sum(map(len, cas.structures.values()))

    def get_non_text_types(
        self, name: str, group: Sequence[FeatureStructure], feature_names: set[str]
    ) -> dict[str, ValueType]:
        """Return the value types of the non-text features of the type `name`, inferring undeclared ones."""
        value_types = self.cas.get_value_types(name)
        if is_collection(name):
            element_type = get_builtin_value_type(name.replace("NonEmpty", ""))
            value_types |= {"elements": element_type, "head": element_type, "tail": "references"}
        for feature in feature_names - value_types.keys():
            if self._is_implicit_reference(name, feature, group):
                value_types[feature] = "references"
        return {feature: kind for feature, kind in value_types.items() if kind not in ("text", "boolean")}

    def _is_implicit_reference(self, name: str, feature: str, group: Sequence[FeatureStructure]) -> bool:
        if feature in _ALWAYS_REFERENCES:
            return feature in RELATION_ENDPOINTS or name.endswith("Chain" if feature == "first" else "Link")
        if feature in POSITION_FEATURES or not self.embeddable:
            return False
        if feature == "target" and _are_slots(group):
            return True
        names = [value for features, _ in group for value in features.get(feature, "").split()]
        return bool(names) and all("target" in self.embeddable.get(value, ("", {}))[1] for value in names)

    def apply_feature(self, item: OpenItem, name: str, value: str, value_type: ValueType) -> None:
        """Store in `item` the `value` of its non-text feature `name`."""
        if value_type == "references":
            self._add_references(item, name, value)
        elif value:
            _store_value(item, name, value, value_type)

    def pop_chain(self, first: str) -> list[Argument]:
        """Return the links from `first` on. Each link is consumed, so a cyclic chain terminates."""
        arguments = []
        while first and first != NULL:
            arguments.append(Argument(first))
            first = self.next_link_ids.pop(first, "")
        return arguments

    def _add_references(self, item: OpenItem, name: str, value: str) -> None:
        targets = value.split()
        if len(targets) == 1 and is_collection(type_name := self.embeddable.get(targets[0], ("", {}))[0]):
            elements = list(self._iter_elements(targets[0], item))
            element_type = get_builtin_value_type(type_name.replace("NonEmpty", "").replace("Empty", ""))
            if element_type != "references":
                if elements:
                    _store_value(item, name, StringArray.from_elements(elements), element_type)
                return
            targets = elements
        for target in targets:
            if "target" in (link := self.embeddable.get(target, ("", {}))[1]):
                self.embedded_ids.add(target)
                argument = make_slot_argument(name, link.get("role"), link["target"] or NULL)
                item.arguments.append(argument)
                argument.extra |= {key: str(link[key]) for key in link if key not in (ID, "role", "target")}
            elif target and target != NULL:
                item.arguments.append(Argument(target, name))

    def _iter_elements(self, structure_id: str, owner: OpenItem) -> Iterator[str]:
        seen = set()
        while structure_id in self.embeddable and structure_id not in seen:
            seen.add(structure_id)
            features = self.embeddable[structure_id][1]
            value = features.get("elements", "")
            elements = value.elements if isinstance(value, StringArray) else value.split()
            self._copied_count += len(elements) + 1 if structure_id in self.embedded_ids else 0
            if self._copied_count > _MAX_COPIED_ELEMENTS:
                message = f"its shared arrays and lists come to more than {_MAX_COPIED_ELEMENTS:,} elements"
                self.source.fail(LIMIT_EXCEEDED, owner.line if isinstance(owner.line, int) else 1, message)
            self.embedded_ids.add(structure_id)
            yield from [features["head"]] if "head" in features else elements
            structure_id = features.get("tail", "")


def _store_value(item: OpenItem, name: str, value: str, value_type: ValueType) -> None:
    if value_type == "numbers":  # a vector is neither a label nor a rating
        item.extra[name] = str(value)
    elif value_type == "number" and (number := parse_finite_number(value)) is not None:
        item.judgements[0].ratings[name] = number
    else:
        elements = value.elements if isinstance(value, StringArray) else [value]
        if labels := tuple(filter(None, elements)):
            item.judgements[0].labels[name] = labels
        if len(labels) < len(elements):
            item.extra[name] = serialize_json(elements)


def parse_finite_number(value: str) -> float | None:
    """Return `value` as a float, or None if it is not a finite number below 2**53."""
    try:
        number = float(value)
    except ValueError:
        return None
    return number if abs(number) < 2**53 else None


def _are_slots(group: Sequence[FeatureStructure]) -> bool:
    return bool(group) and "sofa" not in group[0][0] and any("target" in features for features, _ in group)
