"""Writes a document as native XML, one record on each line."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from ..model import FORMAT_VERSION, Coercion, Document, Judgement, OpenItem, format_number
from ..model.traversal import RecordClass, cache_per_class
from ..options import ReadOptions
from ..writing.chunks import EncodedBytes, iter_item_batches, spool_chunks
from ..writing.output import one_file
from ..writing.xml import FORBIDDEN_CHARACTERS, XML_DECLARATION, escape_attribute, escape_text
from .xml_mapping import XmlField, XmlShape, escape_forbidden, get_xml_fields

_EMPTY_COERCION = Coercion()
Lines = list[Any]
"""Lines of XML. An iterator of markup stands for the items of an open layer, which may be a large table."""


def encode_document(document: Document, _options: ReadOptions) -> EncodedBytes:
    has_forbidden_characters = False

    def encode_markup(markup: str) -> bytes:
        nonlocal has_forbidden_characters
        has_forbidden_characters = has_forbidden_characters or bool(FORBIDDEN_CHARACTERS.search(markup))
        return b"" if has_forbidden_characters else markup.encode()

    content = spool_chunks(map(encode_markup, _iter_markup(document)))
    if not has_forbidden_characters:
        return content
    chunks = (escape_forbidden(markup).encode() for markup in _iter_markup(document))
    return spool_chunks(chain([next(chunks).replace(b"<document", b'<document escaped="true"', 1)], chunks))


def _iter_markup(document: Document) -> Iterator[str]:
    lines: Lines = []
    _build_record_writer(Document)(document, "document", "  ", lines)
    for line_type, group in groupby(lines, type):
        if line_type is str:
            yield "".join(group)
        else:
            yield from chain.from_iterable(group)


def _iter_item_markup(items: Sequence[OpenItem], tag: str, indent: str) -> Iterator[str]:
    write_record = _build_record_writer(OpenItem)
    for batch in iter_item_batches(items):
        lines: Lines = []
        for item in batch:
            write_record(item, tag, indent, lines)
        yield "".join(lines)


@cache_per_class
def _build_record_writer(record_class: RecordClass) -> Callable[[Any, str, str, Lines], None]:
    """Return a function that appends the XML lines of a `record_class` instance to a list."""
    attributes = [
        xml_field.field
        for xml_field in get_xml_fields(record_class)
        if xml_field.shape in (XmlShape.VALUE, XmlShape.VALUES)
    ]
    children = [xml_field for xml_field in get_xml_fields(record_class) if xml_field.field not in attributes]
    # Both are padded, because attrgetter returns a tuple only for two or more names.
    get_attribute_values = attrgetter(*attributes, *["__class__", "__class__"][len(attributes) :])
    get_child_values = attrgetter(*(xml_field.field for xml_field in children), "line")

    def format_attributes(values: tuple[Any, ...]) -> str:
        markup = ""
        for name, value in zip(attributes, values, strict=False):
            if value is not None and value is not False and value != ():
                markup += f' {name}="{_FORMATTERS.get(type(value), _format_value)(value)}"'
        return markup

    if issubclass(record_class, Judgement):  # A few distinct judgements recur throughout a corpus.
        format_attributes = lru_cache(maxsize=4096)(format_attributes)
    has_only_extra_children = len(children) == 1

    def write_record(record: Any, tag: str, indent: str, lines: Lines) -> None:
        start_tag = f"{indent}<{tag}{format_attributes(get_attribute_values(record))}"
        if has_only_extra_children and not record.extra:
            lines.append(start_tag + "/>\n")
            return
        lines.append(start_tag + ">\n")
        line_count = len(lines)
        for xml_field, value in zip(children, get_child_values(record), strict=False):
            if value or value == "":
                _write_field(xml_field, value, indent + "  ", lines)
        if len(lines) == line_count:
            lines[-1] = start_tag + "/>\n"
        else:
            lines.append(f"{indent}</{tag}>\n")

    return write_record


def _write_field(xml_field: XmlField, value: Any, indent: str, lines: Lines) -> None:
    _, tag, shape, record_class = xml_field
    if record_class is None:
        lines += (indent + element + "\n" for element in _format_value_elements(tag, shape, value))
    elif shape is XmlShape.RECORDS and record_class is OpenItem:
        lines.append(_iter_item_markup(value, tag, indent))
    elif shape is XmlShape.RECORDS:
        write_record = _build_record_writer(record_class)
        for record in value:
            write_record(record, tag, indent, lines)
    elif shape is XmlShape.WRAPPED:
        lines.append(f"{indent}<{tag}>\n")
        _write_field(xml_field._replace(tag="item", shape=XmlShape.RECORDS), value, indent + "  ", lines)
        lines.append(f"{indent}</{tag}>\n")
    elif record_class is not Coercion or value != _EMPTY_COERCION:
        _build_record_writer(record_class)(value, tag, indent, lines)


def _format_value_elements(tag: str, shape: XmlShape, content: Any) -> list[str]:
    if shape in (XmlShape.TEXT, XmlShape.TEXTS):
        texts = [content] if shape is XmlShape.TEXT else content
        return [f"<{tag}>{escape_text(text)}</{tag}>" for text in texts]
    return [
        f'<{tag} name="{escape_attribute(name)}" '
        f'value="{_FORMATTERS.get(type(value), _format_value)(value)}"/>'
        for name, values in content.items()
        for value in (values if shape is XmlShape.SETS else [values])
    ]


def _format_value(value: Any) -> str:
    """Format a float, a sequence of labels or numbers, or a NumPy string or number."""
    if isinstance(value, tuple | list):
        return " ".join(map(_format_value, value))
    return escape_attribute(value) if isinstance(value, str) else format_number(value)


_FORMATTERS: dict[type, Callable[[Any], str]] = {str: escape_attribute, int: str, bool: lambda _: "true"}


write_corpus = one_file(f'{XML_DECLARATION}<corpus format="{FORMAT_VERSION}">\n', "</corpus>\n")
