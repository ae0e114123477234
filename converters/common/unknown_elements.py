"""Stores XML elements that the model cannot represent as markup in an extra, and writes them back."""

from contextlib import suppress

from lxml import etree

from corpus_tools.model import Document, Record
from corpus_tools.reading.xml_parser import Element

UNKNOWN_ELEMENTS_KEY = "other elements"
"""The default extra key. It is not a valid attribute name, so it is never written as an attribute."""


def store_unknown_element(element: Element, extra: dict[str, str], name: str = UNKNOWN_ELEMENTS_KEY) -> None:
    """Append the markup of `element` to `extra[name]`."""
    extra[name] = extra.get(name, "") + _serialize_element(element)


def format_unknown_elements(
    record: Record | Document, name: str = UNKNOWN_ELEMENTS_KEY, indent: str = ""
) -> str:
    """Return the elements stored in `record.extra[name]`, one per line after `indent`."""
    elements = parse_xml_fragment(record.extra.get(name))
    if elements is None:
        return ""
    return "".join(f"{indent}{_serialize_element(element)}\n" for element in elements)


def parse_xml_fragment(markup: str | None) -> Element | None:
    """Parse `markup` into a wrapper element. Return None if malformed, so an edited extra breaks no file."""
    if markup:
        with suppress(etree.XMLSyntaxError, ValueError):
            return etree.fromstring(f"<all>{markup}</all>")
    return None


def _serialize_element(element: Element) -> str:
    return etree.tostring(element, encoding=str, with_tail=False)
