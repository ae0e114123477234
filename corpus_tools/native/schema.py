"""Builds the published XSD and JSON Schema of the native format."""

from functools import cache
from importlib.resources import files
from typing import Any

from lxml import etree

from ..model import Document
from ..model.type_adapters import get_type_adapter

_XSD_NAMESPACE = "{http://www.w3.org/2001/XMLSchema}"


def build_xsd() -> str:
    """Return the XSD as one document, with each `include` replaced by the layer's schema."""
    schema = _parse_schema_file("corpus.xsd")
    for include in schema.findall(_XSD_NAMESPACE + "include"):
        included_schema = _parse_schema_file(include.attrib["schemaLocation"])
        schema.extend(element for element in included_schema if element.tag != _XSD_NAMESPACE + "include")
        schema.remove(include)
    etree.indent(schema)
    return etree.tostring(schema, xml_declaration=True, encoding="UTF-8").decode() + "\n"


@cache
def get_xsd_validator() -> etree.XMLSchema:
    return etree.XMLSchema(etree.fromstring(build_xsd().encode()))


def build_json_schema() -> dict[str, Any]:
    """Return the JSON Schema of one JSONL line. `schemas/corpus.schema.json` is a copy of it."""
    schema = get_type_adapter(Document).json_schema()
    schema["required"] = ["format", *schema["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _parse_schema_file(name: str) -> etree._Element:
    return etree.fromstring((files("corpus_tools.schemas") / name).read_bytes())
