"""Maps the model's fields to XML. The reader and the writer share this mapping, so they cannot diverge.

A field that contains records or a mapping becomes child elements. Any other field becomes an attribute of
the same name.
"""

import re
from enum import Enum, auto
from typing import NamedTuple, get_args, get_origin, get_type_hints

from ..model import Document, Record
from ..model.traversal import RecordClass, cache_per_class, get_stored_fields
from ..writing.xml import FORBIDDEN_CHARACTERS


class XmlShape(Enum):
    """The ways in which a field is serialized."""

    VALUE = auto()  # an attribute
    VALUES = auto()  # an attribute that lists values with spaces between
    TEXT = auto()  # an element with text
    TEXTS = auto()  # such an element for each value, because values may contain spaces
    PAIRS = auto()  # <tag name="..." value="..."/> for each entry
    SETS = auto()  # the same, where a name repeats to form a set
    RECORD = auto()
    RECORDS = auto()
    WRAPPED = auto()  # records as <item>s inside one element


class XmlField(NamedTuple):
    """The XML form of one model field. `record_class` is None unless the field contains records."""

    field: str
    tag: str
    shape: XmlShape
    record_class: type[Record] | None


_IRREGULAR_TAGS = {"metadata": "meta", "summaries": "summary"}
_UNSAFE_CHARACTER_PATTERN = re.compile(FORBIDDEN_CHARACTERS.pattern + "|_(?=x[0-9A-F]{4})")
_ESCAPE_PATTERN = re.compile("_x(00[0-9A-F]{2}|FFF[EF])_")


@cache_per_class
def get_xml_fields(record_class: RecordClass) -> tuple[XmlField, ...]:
    """Return the XML form of each stored field of `record_class`."""
    type_hints = get_type_hints(record_class)
    return tuple(
        _build_xml_field(record_class, field, type_hints[field]) for field in get_stored_fields(record_class)
    )


def _build_xml_field(owner_class: type, field: str, type_hint: object) -> XmlField:
    container, arguments = get_origin(type_hint), get_args(type_hint)
    classes = (candidate for candidate in (type_hint, *arguments) if isinstance(candidate, type))
    record_class = next((candidate for candidate in classes if issubclass(candidate, Record)), None)
    tag = _IRREGULAR_TAGS.get(field, field.removesuffix("s"))
    if owner_class is Document and field in ("genericity", "senses"):
        return XmlField(field, field, XmlShape.WRAPPED, record_class)
    if owner_class is Document and field == "text":
        return XmlField(field, field, XmlShape.TEXT, None)
    if container is list:
        return XmlField(field, tag, XmlShape.RECORDS, record_class)
    if container is dict:
        return XmlField(
            field, tag, XmlShape.SETS if get_origin(arguments[1]) is tuple else XmlShape.PAIRS, None
        )
    if container is tuple and arguments[0] is str:
        return XmlField(field, tag, XmlShape.TEXTS, None)
    shape = XmlShape.RECORD if record_class else XmlShape.VALUES if container is tuple else XmlShape.VALUE
    return XmlField(field, field, shape, record_class)


def escape_forbidden(text: str) -> str:
    """Escape each character that XML forbids as `_x000C_`, and each underscore that resembles an escape."""
    return _UNSAFE_CHARACTER_PATTERN.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape_forbidden(text: str) -> str:
    """Reverse `escape_forbidden`."""
    return _ESCAPE_PATTERN.sub(lambda match: chr(int(match[1], 16)), text)
