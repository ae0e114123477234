"""Reads native XML: converts elements to plain data, which pydantic validates once for each document."""

import re
from collections.abc import Iterator
from copy import copy
from typing import Any

from lxml import etree

from ..messages import quote_value, suggest_choice
from ..model import FORMAT_VERSION, Document, Record
from ..model.records import LINE_KEY
from ..model.traversal import RecordClass, cache_per_class, map_strings
from ..model.type_adapters import get_type_adapter
from ..reading.file_prefix import FilePrefix
from ..reading.records import RecordData, validate_data
from ..reading.rules import SCHEMA_VIOLATION
from ..reading.slices import FileSlice, split_before_lines
from ..reading.source import Source
from ..reading.xml_parser import Element, XmlParser
from .schema import get_xsd_validator
from .version import check_version
from .xml_mapping import XmlField, XmlShape, get_xml_fields, unescape_forbidden

_MAX_CHUNK_SIZE = 1000


def read_documents(source: Source) -> Iterator[Document]:
    parser = XmlParser(source)
    is_first = True
    for element in parser.iter_children():
        if is_first:
            _check_root(parser)
            is_first = False
        if element.tag != "document":
            _report_unexpected_element(parser, element, ["document"])
        elif document := _read_document(parser, element):
            yield document
        _check_no_text(parser, element, element.tail)
    if is_first:
        _check_root(parser)


def split_file(source: Source) -> Iterator[FileSlice]:
    """Cut `source` before `<document>` tags, unless a DTD or another encoding affects their content."""
    prefix = FilePrefix(source.file, source.options)
    if not prefix.elements:
        return
    document_info = prefix.elements[0].getroottree().docinfo
    if not document_info.doctype and (document_info.encoding or "").upper() == "UTF-8":
        header = f'<corpus format="{FORMAT_VERSION}">'.encode()
        with source.open() as stream:
            yield from split_before_lines(stream, rb"<document[\s>]", header, b"</corpus>")


def _check_root(parser: XmlParser) -> None:
    root, source = parser.root, parser.source
    if root.tag != "corpus":
        source.fail(
            SCHEMA_VIOLATION, parser.get_line(root), f"the root is <{root.tag!s}>", "it must be <corpus>"
        )
    check_version(root.get("format"), source, parser.get_line(root))
    for name in root.attrib:
        if name != "format" and "XMLSchema-instance}" not in name:
            message = f"{name} is not allowed in corpus"
            source.report(SCHEMA_VIOLATION, parser.get_line(root), message, "remove it")
    _check_no_text(parser, root, root.text)


def _check_no_text(parser: XmlParser, element: Element, text: str | None) -> None:
    if text and text.strip(" \t\r\n"):
        message = f"the text {quote_value(text.strip())} stands outside any document"
        parser.source.report(SCHEMA_VIOLATION, parser.get_line(element), message, "remove it")


def _read_document(parser: XmlParser, element: Element) -> Document | None:
    source = parser.source
    finding_count = len(source.findings)
    data = _read_record(parser, element, Document)
    is_escaped = data.pop("escaped", "").strip() in ("true", "1")
    document = validate_data(
        get_type_adapter(Document).validate_python, data, source, parser.get_line(element)
    )
    reported_lines = {finding.line for finding in source.findings[finding_count:]}
    for chunk in _split_into_chunks(parser, element):
        if not get_xsd_validator().validate(chunk):
            _report_xsd_errors(parser, chunk, reported_lines)
        if chunk is not element:
            parser.release_line_numbers(chunk)
    return map_strings(document, unescape_forbidden) if is_escaped else document


@cache_per_class
def _index_xml_fields(record_class: RecordClass) -> tuple[dict[str, XmlField], frozenset[str]]:
    """Return the fields of `record_class` that are child elements, by tag, and its list attributes."""
    fields_by_tag = {
        xml_field.tag: xml_field
        for xml_field in get_xml_fields(record_class)
        if xml_field.shape not in (XmlShape.VALUE, XmlShape.VALUES)
    }
    return fields_by_tag, frozenset(
        xml_field.field for xml_field in get_xml_fields(record_class) if xml_field.shape is XmlShape.VALUES
    )


def _read_record(parser: XmlParser, element: Element, record_class: RecordClass) -> RecordData:
    fields_by_tag, list_attributes = _index_xml_fields(record_class)
    data: RecordData = dict(element.items())
    if list_attributes:
        for name in data:
            if name in list_attributes:
                data[name] = data[name].split()
    data[LINE_KEY] = parser.get_line(element)
    if len(element):
        content: RecordData = {}
        for child in element:
            xml_field = fields_by_tag.get(child.tag)  # type: ignore[arg-type]
            if xml_field is None:
                _report_unexpected_element(parser, child, list(fields_by_tag))
            elif xml_field.record_class is None:
                _read_value_element(parser, child, xml_field, content)
            elif xml_field.shape is XmlShape.RECORDS:
                content.setdefault(xml_field.field, []).append(
                    _read_record(parser, child, xml_field.record_class)
                )
            elif xml_field.shape is XmlShape.RECORD:
                content.setdefault(xml_field.field, _read_record(parser, child, xml_field.record_class))
            else:
                content.setdefault(xml_field.field, []).extend(
                    _read_items(parser, child, xml_field.record_class)
                )
        data |= content
    return data


def _read_items(parser: XmlParser, layer: Element, record_class: type[Record]) -> Iterator[RecordData]:
    for child in layer:
        if child.tag == "item":
            yield _read_record(parser, child, record_class)
        else:
            _report_unexpected_element(parser, child, ["item"])


def _read_value_element(
    parser: XmlParser, element: Element, xml_field: XmlField, content: dict[str, Any]
) -> None:
    """Add the value of `element` to `content`. The XSD reports a missing or empty value."""
    name, value = element.get("name"), element.get("value")
    if xml_field.shape is XmlShape.TEXT:
        content.setdefault(xml_field.field, "".join(element.itertext()))
    elif xml_field.shape is XmlShape.TEXTS:
        content.setdefault(xml_field.field, []).extend([element.text] if element.text else [])
    elif name and value and xml_field.shape is XmlShape.SETS:
        content.setdefault(xml_field.field, {}).setdefault(name, []).append(value)
    elif name and value is not None and xml_field.shape is XmlShape.PAIRS:
        pairs = content.setdefault(xml_field.field, {})
        if name in pairs:
            message = f"a second <{xml_field.tag}> has the name {quote_value(name)}"
            parser.source.report(SCHEMA_VIOLATION, parser.get_line(element), message, "keep one", value=name)
        pairs.setdefault(name, value)


def _report_unexpected_element(parser: XmlParser, element: Element, allowed_tags: list[str]) -> None:
    tag = str(element.tag)
    message = f"the element <{tag}> is not allowed here"
    hint = suggest_choice(tag, allowed_tags)
    parser.source.report(SCHEMA_VIOLATION, parser.get_line(element), message, hint, value=tag)


def _split_into_chunks(parser: XmlParser, document: Element) -> Iterator[Element]:
    """Move long sequences of records out of `document` into chunks. Yield the chunks, then `document`.

    libxml2 counts an element's siblings for each error, so many errors in one sequence take quadratic time.
    """
    layers = [child for child in document if len(child) > _MAX_CHUNK_SIZE]
    for parent in [*layers, document]:
        children = list(parent) if len(parent) > _MAX_CHUNK_SIZE else []
        # Each chunk starts with the last element of the previous one, so the complete order is checked.
        for start in reversed(range(_MAX_CHUNK_SIZE, len(children), _MAX_CHUNK_SIZE)):
            chunk = container = document.makeelement("document", id="piece")
            if parent is not document:
                container = etree.SubElement(chunk, parent.tag, parent.attrib)
            container.append(previous_copy := copy(children[start - 1]))
            container.extend(children[start : start + _MAX_CHUNK_SIZE])
            parser.copy_line_number(container, parent)
            for copied, original in zip(previous_copy.iter(), children[start - 1].iter(), strict=True):
                parser.copy_line_number(copied, original)
            yield chunk
    yield document


def _report_xsd_errors(parser: XmlParser, document: Element, reported_lines: set[int]) -> None:
    """Report what only the XSD detects: misordered elements, surplus elements and stray text."""
    elements_by_path: dict[str, Element] = {}
    for error in get_xsd_validator().error_log:
        element = _find_element(document, error.path or "", elements_by_path)
        if (line := parser.get_line(element)) not in reported_lines:
            reported_lines.add(line)
            message = re.sub(r"\[facet '\w+'\] ", "", error.message).rstrip(".")
            parser.source.report(SCHEMA_VIOLATION, line, message, "docs/format.md gives each element's shape")


def _find_element(document: Element, path: str, elements_by_path: dict[str, Element]) -> Element:
    """Return the element at libxml2's `path`. `elements_by_path` caches the children of visited parents."""
    parent_path = path.rpartition("/")[0]
    if parent_path and path not in elements_by_path and parent_path + "/" not in elements_by_path:
        parent = elements_by_path[parent_path + "/"] = _find_element(document, parent_path, elements_by_path)
        tag_counts: dict[object, int] = {}
        for child in parent:
            tag_counts[child.tag] = tag_counts.get(child.tag, 0) + 1
            elements_by_path.setdefault(f"{parent_path}/{child.tag!s}", child)
            elements_by_path[f"{parent_path}/{child.tag!s}[{tag_counts[child.tag]}]"] = child
    return elements_by_path.get(path, elements_by_path.get(parent_path + "/", document))
