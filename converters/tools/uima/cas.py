"""The parsed form of a CAS: feature structures grouped by type, with every value a string as in XMI."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ID = "xmi:id"
NULL = "0"
SOFA = "uima.cas.Sofa"
POSITION_FEATURES = frozenset((ID, "sofa", "begin", "end"))

ValueType = Literal["text", "boolean", "number", "texts", "numbers", "references"]
Features = dict[str, str]
FeatureStructure = tuple[Features, int]
"""A feature structure and its line."""

_NUMBER_RANGES = ("Byte", "Short", "Integer", "Long", "Float", "Double")
_VALUE_TYPE_BY_RANGE: dict[str, ValueType] = {
    "String": "text",
    "Boolean": "boolean",
    "StringArray": "texts",
    "StringList": "texts",
    "BooleanArray": "numbers",
    **dict.fromkeys(_NUMBER_RANGES, "number"),
    **{name + shape: "numbers" for name in _NUMBER_RANGES for shape in ("Array", "List")},
}


class StringArray(str):
    """An array of strings: the space-joined value, plus `elements`, which may themselves contain spaces."""

    __slots__ = ("elements",)
    elements: Sequence[str]

    @classmethod
    def from_elements(cls, elements: Sequence[str]) -> "StringArray":
        array = cls(" ".join(elements))
        array.elements = elements
        return array


class TypeDescription(NamedTuple):
    """A UIMA type. `ranges` maps each feature to the name of its type."""

    parent: str
    ranges: dict[str, str]


TypeSystem = dict[str, TypeDescription]


@dataclass
class Cas:
    """`inferred_value_types` has the types that the serialization implies; `views`, each Sofa's members."""

    types: TypeSystem
    structures: defaultdict[str, list[FeatureStructure]] = field(default_factory=lambda: defaultdict(list))
    inferred_value_types: defaultdict[str, dict[str, ValueType]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    views: dict[str, str] = field(default_factory=dict)
    has_utf16_offsets: bool = True

    def iter_supertypes(self, name: str) -> Iterator[str]:
        """Yield the type `name` and then its known supertypes."""
        seen = set()
        while name and name not in seen:
            seen.add(name)
            yield name
            name = self.types[name].parent if name in self.types else ""

    def get_value_types(self, name: str) -> dict[str, ValueType]:
        """Return the value type of each feature of the type `name`, including inherited features."""
        descriptions = (self.types[parent] for parent in self.iter_supertypes(name) if parent in self.types)
        value_types = {
            feature: self._resolve_value_type(range_name)
            for description in descriptions
            for feature, range_name in description.ranges.items()
        }
        return value_types | self.inferred_value_types.get(name, {})

    def _resolve_value_type(self, range_name: str) -> ValueType:
        *_, root = self.iter_supertypes(range_name or "uima.cas.String")
        return get_builtin_value_type(root)


def get_builtin_value_type(name: str) -> ValueType:
    """Return the value type of a feature whose range is the type `name`."""
    return _VALUE_TYPE_BY_RANGE.get(name.removeprefix("uima.cas.") if "." in name else "", "references")


def get_feature_names(group: Sequence[FeatureStructure]) -> set[str]:
    """Return the names of the features that any structure in `group` has."""
    return set[str]().union(*[features for features, _ in group])


def is_collection(name: str) -> bool:
    return name.startswith("uima.cas.") and name.endswith(("Array", "List"))
