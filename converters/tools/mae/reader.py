"""Read MAE XML."""

import re
from collections.abc import Iterator

from lxml import etree

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import LAYOUT_PREFIX, Argument, Document, OpenItem
from corpus_tools.model.offset_diagnosis import equals_ignoring_whitespace
from corpus_tools.reading.rules import SCHEMA_VIOLATION, TEXT_MISMATCH
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser
from corpus_tools.writing.xml import escape_text

from ...common.open_items import create_item, create_span
from ...common.unknown_elements import UNKNOWN_ELEMENTS_KEY, store_unknown_element
from ..common.standoff import LABEL, LABEL_ATTRIBUTE, build_layers, get_quotation, split_quotation
from ..common.utf16 import Utf16Offsets
from . import constants
from .constants import BINARY_ROLES, FRAGMENT_SEPARATOR
from .dtd_reader import TagDeclaration, TaskDtd, load_dtd

INCOMPLETE_TAG = Rule(
    "incomplete-tag",
    "warning",
    "A MAE tag has no value for an attribute that its task DTD requires. MAE still saves such a tag.",
)

_RANGE_PATTERN = re.compile(r"\s*(\d{1,18})\s*~\s*(\d{1,18})\s*")
_ID_PATTERN = re.compile(r"[^\W\d]+\d+")
_NON_CONSUMING_RANGES = ("-1~-1", "-1", "", "~")
_UNDECLARED_TAG = TagDeclaration(is_link=True)
"""A tag that no DTD declares is a link unless it has offsets."""


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the document of the MAE file `source`, and set `source.scheme` from the task DTD."""
    xml_parser = XmlParser(source)
    root = xml_parser.parse()
    text_element = root.find("TEXT")
    if text_element is None or len(text_element):
        message = "the <TEXT> element is missing or has child elements"
        hint = "a MAE file has its text in <TEXT><![CDATA[...]]></TEXT>"
        source.fail(SCHEMA_VIOLATION, xml_parser.get_line(root), message, hint)
    text, task_name = text_element.text or "", str(root.tag)
    extra = {**root.attrib, constants.TASK_KEY: task_name}
    document = Document(id=source.id, text=text, extra=extra, line=xml_parser.get_line(root))
    unknown_elements = [child for child in root if child is not text_element and child.tag != "TAGS"]
    has_content = any(len(child) or child.attrib or (child.text or "").strip() for child in unknown_elements)
    key = UNKNOWN_ELEMENTS_KEY if has_content else LAYOUT_PREFIX + UNKNOWN_ELEMENTS_KEY
    for element in unknown_elements:
        store_unknown_element(element, document.extra, key)
    dtd = None
    with source.catch_read_errors():
        dtd = load_dtd(source, task_name)
    source.scheme = dtd.scheme if dtd else None
    parser = _TagParser(xml_parser, text, dtd, root.findall("TAGS/*"))
    document.layers = build_layers(parser.spans, parser.links)
    if parser.has_legacy_offsets:
        document.extra[constants.LEGACY_OFFSETS_KEY] = "yes"
    yield document


class _TagParser:
    """Converts the children of `TAGS` into `spans` and `links`."""

    def __init__(self, xml_parser: XmlParser, text: str, dtd: TaskDtd | None, tags: list[Element]) -> None:
        self.source, self.text = xml_parser.source, text
        self.declarations = dtd.tags if dtd else {}
        self.offsets = Utf16Offsets(text)
        self.ids = {tag.get("id") for tag in tags}
        self.has_legacy_offsets = False
        self.spans: list[OpenItem] = []
        self.links: list[OpenItem] = []
        self.argument_quotations: list[tuple[OpenItem, str, Argument, str]] = []
        for tag in tags:
            self._add_tag(tag, xml_parser.get_line(tag))
        self._check_argument_quotations()

    def _add_tag(self, tag: Element, line: int) -> None:
        tag_name, attributes = str(tag.tag), dict(tag.items())
        labels: dict[str, tuple[str, ...]] = {LABEL: (tag_name,)}
        item = create_item(attributes.pop("id", ""), labels, [], [], line)
        if not item.id:
            self.source.report(SCHEMA_VIOLATION, line, f"the <{tag_name}> has no id", "add an id attribute")
            return
        declaration = self.declarations.get(tag_name, _UNDECLARED_TAG)
        for name in declaration.required_attributes:
            if not attributes.get(name):
                message, hint = f"{item.id} has no {name}", "the task DTD requires it"
                self.source.report(INCOMPLETE_TAG, line, message, hint, item=item.id, value=name)
        if "spans" in attributes or "start" in attributes or not declaration.is_link:
            if not self._parse_extent(item, attributes, line):
                return
            self.spans.append(item)
        else:
            self._parse_arguments(item, attributes, declaration)
            self.links.append(item)
        blank_names = []
        for name, value in attributes.items():
            if not value:
                blank_names.append(name)
            elif name in declaration.idref_attributes and (arguments := self._parse_idrefs(name, value)):
                item.arguments += arguments
            else:
                labels[LABEL_ATTRIBUTE if name == LABEL else name] = (value,)
        if blank_names:
            item.extra[constants.BLANK_ATTRIBUTES_KEY] = " ".join(blank_names)
        if len(tag) or (tag.text and tag.text.strip()):
            children = (etree.tostring(child, encoding=str) for child in tag)
            item.extra[constants.CONTENT_KEY] = escape_text(tag.text or "") + "".join(children)

    def _parse_extent(self, item: OpenItem, attributes: dict[str, str], line: int) -> bool:
        """Move the offsets and quotation from `attributes` to `item`. Return False if they are invalid."""
        ranges = attributes.pop("spans", None)
        if ranges is None:
            self.has_legacy_offsets = True
            ranges = f"{attributes.pop('start', '')}~{attributes.pop('end', '')}"
        quotation = attributes.pop("text", None)
        if ranges in _NON_CONSUMING_RANGES:
            item.text = quotation or None
            return True
        for fragment in ranges.split(","):
            if not (match := _RANGE_PATTERN.fullmatch(fragment)):
                message = f"{item.id} has the invalid offsets {quote_value(ranges)}"
                hint = "write 0~3, or 0~3,8~10 for a span with a gap, or -1~-1 for a tag with no text"
                self.source.report(SCHEMA_VIOLATION, line, message, hint, item=item.id, value=ranges)
                return False
            begin, end = int(match[1]), int(match[2])
            if self.offsets.has_surrogate_pairs:
                begin, end = self.offsets.to_code_points(begin), self.offsets.to_code_points(end)
            item.spans.append(create_span(begin, end, line, quotation))
        if len(item.spans) > 1 and quotation is not None:
            split_quotation(item, quotation, FRAGMENT_SEPARATOR, self.text)
        return True

    def _parse_arguments(
        self, link: OpenItem, attributes: dict[str, str], declaration: TagDeclaration
    ) -> None:
        """Move each pair `xID` and `xText` from `attributes` to an argument of `link`."""
        candidates = [name[:-2] for name, value in attributes.items() if value and name[1:].endswith("ID")]
        declared_roles = (*BINARY_ROLES, *declaration.arguments)
        roles = [role for role in candidates if role in declared_roles or role + "Text" in attributes]
        if is_binary := all(role in roles for role in BINARY_ROLES):
            roles = list(dict.fromkeys([*BINARY_ROLES, *roles]))
        for role in roles:
            is_positional = is_binary and role in BINARY_ROLES
            argument = Argument(attributes.pop(role + "ID"), None if is_positional else role)
            link.arguments.append(argument)
            if (quotation := attributes.pop(role + "Text", None)) is not None:
                self.argument_quotations.append((link, role, argument, quotation))

    def _parse_idrefs(self, name: str, value: str) -> list[Argument]:
        """Return an argument for each id in `value`, or none for a word like SOUTH, which MAE allows."""
        targets = value.replace(",", " ").split()
        if not all(map(_ID_PATTERN.fullmatch, set(targets) - self.ids)):
            return []
        separator = ", " if ", " in value else "," if "," in value else " "
        return [
            Argument(target, name, extra={constants.IDREF_SEPARATOR_KEY: separator}) for target in targets
        ]

    def _check_argument_quotations(self) -> None:
        """Store each `xText` that differs from its target's quotation, and report it if it is a mismatch."""
        spans_by_id = {item.id: item for item in reversed(self.spans)}
        for link, role, argument, quotation in self.argument_quotations:
            target = spans_by_id.get(argument.target)
            expected = (target.text or get_quotation(target, FRAGMENT_SEPARATOR, self.text)) if target else ""
            if quotation == expected:
                continue
            argument.extra[constants.ARGUMENT_TEXT_KEY] = quotation
            if not target or quotation in ("", target.id) or equals_ignoring_whitespace(expected, quotation):
                continue
            fragments = (self.text[span.begin : span.end] for span in target.spans)
            if not equals_ignoring_whitespace(FRAGMENT_SEPARATOR.join(fragments), quotation):
                description = f"is {quote_value(expected)}" if expected else "has no text"
                message = f"{role}Text is {quote_value(quotation)}, but {target.id} {description}"
                hint = f"was {target.id} changed after the link was created?"
                self.source.report(TEXT_MISMATCH, link.line, message, hint, item=link.id, value=quotation)
