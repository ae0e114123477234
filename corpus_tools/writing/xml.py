"""XML serialization. Writers build strings, which is several times faster than building a tree."""

import re
from collections.abc import Iterable
from functools import lru_cache

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

FORBIDDEN_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""Characters that XML 1.0 cannot hold, even as references."""

# A parser would turn a literal CR into LF, and any literal white space in an attribute into a space.
_REFERENCES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    "\r": "&#13;",
    '"': "&quot;",
    "\n": "&#10;",
    "\t": "&#9;",
}
_TEXT_SPECIALS = re.compile("[&<>\r]")
_ATTRIBUTE_SPECIALS = re.compile('[&<>\r"\n\t]')
_ATTRIBUTE_NAME = re.compile(r"(?!xmlns$)(?:xml:)?[A-Za-z_À-ÖØ-öø-˿][-.0-9A-Za-z_À-ÖØ-öø-˿]*")


def escape_text(text: str) -> str:
    """Escape `text` for use as element content."""
    return _TEXT_SPECIALS.sub(_get_reference, text)


def escape_attribute(text: str) -> str:
    """Escape `text` for use in a double-quoted attribute value."""
    return _ATTRIBUTE_SPECIALS.sub(_get_reference, text)


def format_attributes(pairs: Iterable[tuple[str, object]]) -> str:
    """Return ` name="value"` for each of `pairs`, skipping None values, and invalid or repeated names."""
    serialized: dict[str, str] = {}
    for name, value in pairs:
        if value is not None and (xml_name := _normalize_attribute_name(name)) and xml_name not in serialized:
            serialized[xml_name] = f' {xml_name}="{escape_attribute(str(value))}"'
    return "".join(serialized.values())


def encode_xml(markup: str) -> bytes:
    """Encode `markup` as UTF-8. A forbidden character becomes a space, so that offsets stay valid."""
    return FORBIDDEN_CHARACTERS.sub(" ", markup).encode()


@lru_cache(maxsize=1024)
def _normalize_attribute_name(name: str) -> str | None:
    """Return `name` with the prefix `xml:` in place of that namespace, or None if it is invalid."""
    name = name.replace("{http://www.w3.org/XML/1998/namespace}", "xml:")
    return name if _ATTRIBUTE_NAME.fullmatch(name) else None


def _get_reference(match: re.Match[str]) -> str:
    return _REFERENCES[match[0]]
