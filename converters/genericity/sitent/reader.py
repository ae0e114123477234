"""Reads SitEnt XML."""

from collections.abc import Collection, Iterator
from typing import Any

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span
from corpus_tools.reading.records import checked_record
from corpus_tools.reading.rules import SCHEMA_VIOLATION, UNKNOWN_MARKUP
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.situation_entities import read_judgement
from ...common.unknown_elements import store_unknown_element
from .constants import ATTRIBUTE_BY_FIELD, INVERTED_MISSING_KEY
from .metadata import read_metadata
from .paths import find_raw_text

_SEGMENT_CHILDREN = ("text", "mainVerb", "mainReferent", "annotation")
_MAX_CACHED_JUDGEMENTS = 1 << 14

_JudgementCache = dict[tuple[tuple[str, str], ...], tuple[Any, ...]]
"""Maps the attributes of a valid `<annotation>` to the positional arguments of its judgement."""


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the document in `source`, with its raw text and metadata if their files exist."""
    parser = XmlParser(source, remove_blank_text=True)
    root = parser.parse()
    if root.tag != "document":
        message = f"the root is <{root.tag!s}>"
        source.fail(SCHEMA_VIOLATION, parser.get_line(root), message, "SitEnt has <document>")
    reader = _SegmentReader(parser)
    document = Document(id=source.id, extra=reader.read_unknown_attributes(root, ()))
    document.line = parser.get_line(root)
    for element in root:
        if element.tag != "segment":
            reader.read_unknown_element(element, document.extra, ["segment"])
        elif item := reader.read_segment(element):
            document.genericity.append(item)
    reader.check_unexpected_text(root)
    # The annotation can still be validated if a sidecar file is unreadable.
    with source.catch_read_errors():
        text_file = find_raw_text(source.file, source.options)
        document.text = source.open_sidecar(text_file).read_text() if text_file else None
    with source.catch_read_errors():
        document.metadata = read_metadata(source)
    yield document


class _SegmentReader:
    """Converts the elements of one file to records. Findings name the current segment, `item_id`."""

    def __init__(self, parser: XmlParser) -> None:
        self.source, self.get_line = parser.source, parser.get_line
        self.item_id: str | None = None
        # A corpus repeats a few thousand distinct annotations, so each is validated once per run.
        self._judgement_cache = self.source.options.resources.load_once(_SegmentReader, _JudgementCache)

    def _report(
        self, rule: Rule, element: Element, message: str, hint: str, value: str | None = None
    ) -> None:
        self.source.report(rule, self.get_line(element), message, hint, item=self.item_id, value=value)

    def read_segment(self, segment: Element) -> GenericityItem | None:
        """Return the item for `segment`, or None if it has no `instanceid`."""
        self.item_id = item_id = segment.get("instanceid")
        line = self.get_line(segment)
        if not item_id:
            self.source.report(SCHEMA_VIOLATION, line, "the segment has no instanceid", "give it one")
        item = GenericityItem(item_id or "", line=line)
        judgements, get_line, cache = item.judgements, self.get_line, self._judgement_cache
        children: dict[object, Element] = {}
        for child in segment[:]:  # faster than lxml's iterator
            tag = child.tag
            if tag == "annotation":
                if (arguments := cache.get(tuple(child.items()))) and not len(child):
                    judgements.append(judgement := GenericityJudgement(*arguments))
                    judgement.line = get_line(child)  # faster than a keyword argument
                else:
                    judgements.append(self._read_annotation(child))
            elif tag not in _SEGMENT_CHILDREN:
                self.read_unknown_element(child, item.extra, _SEGMENT_CHILDREN)
            elif children.setdefault(tag, child) is not child:
                self._report(SCHEMA_VIOLATION, child, f"the segment has a second <{tag!s}>", "keep one")
        item.clause = self._read_span(segment, children.get("text"), line)
        if len(segment.attrib) != 3 or not (item_id and item.clause):
            item.extra |= self.read_unknown_attributes(segment, ("instanceid", "begin", "end"))
        if (verb := children.get("mainVerb")) is not None:
            item.verb = self._read_span(verb, verb, get_line(verb))
        if (noun := children.get("mainReferent")) is not None:
            item.noun = self._read_span(noun, noun, get_line(noun))
        return item if item_id else None

    def _read_span(self, element: Element, quotation: Element | None, line: int) -> Span | None:
        """Return a span with the offsets of `element` and the text of `quotation`, which may be `element`."""
        begin, end = element.get("begin", ""), element.get("end", "")
        span: Span | None
        if begin.isdecimal() and end.isdecimal() and len(begin) + len(end) < 19:
            span = Span(int(begin), int(end))
            span.line = line
        else:
            data = {name: value for name, value in element.items() if name in ("begin", "end")}
            span = checked_record(Span, data, self.source, line, self.item_id)
        if span is not None and quotation is not None:
            span.text = quotation.text or ""
            if len(quotation):
                span.text = "".join(quotation.itertext())
                self._report_children(quotation)
            expected_names = ("begin", "end") if quotation is element else ()
            if len(quotation.attrib) != len(expected_names):
                span.extra = self.read_unknown_attributes(quotation, expected_names)
        return span

    def _read_annotation(self, element: Element) -> GenericityJudgement:
        source, line, finding_count = self.source, self.get_line(element), len(self.source.findings)
        if not (annotator := element.get("annotator")):
            self._report(SCHEMA_VIOLATION, element, "the annotation names no annotator", "add one")
        values = {field: element.get(name, "") for field, name in ATTRIBUTE_BY_FIELD.items()}
        judgement = read_judgement(annotator, values, ATTRIBUTE_BY_FIELD, source, line, self.item_id)
        judgement.extra = self.read_unknown_attributes(element, ["annotator", *ATTRIBUTE_BY_FIELD.values()])
        inverted_value = "" if judgement.gold else None
        if inverted := [name for name in ATTRIBUTE_BY_FIELD.values() if element.get(name) == inverted_value]:
            judgement.extra[INVERTED_MISSING_KEY] = " ".join(inverted)
        self._report_children(element)
        is_cacheable = len(source.findings) == finding_count and not judgement.extra
        if is_cacheable and len(self._judgement_cache) < _MAX_CACHED_JUDGEMENTS:
            labels = judgement.genericity, judgement.situation_type, judgement.habituality, judgement.aspect
            self._judgement_cache[tuple(element.items())] = (judgement.annotator, judgement.gold, *labels)
        return judgement

    def read_unknown_attributes(self, element: Element, expected_names: Collection[str]) -> dict[str, str]:
        """Report and return the attributes of `element` that are not in `expected_names`."""
        unknown = {name: value for name, value in element.items() if name not in expected_names}
        for name in unknown:
            hint = suggest_choice(name, expected_names) if expected_names else "it is kept as an extra"
            message = f"<{element.tag!s}> has the unknown attribute {name}"
            self._report(UNKNOWN_MARKUP, element, message, hint, name)
        return unknown

    def read_unknown_element(
        self, element: Element, extra: dict[str, str], expected_tags: Collection[str]
    ) -> None:
        """Report `element`, and store its markup in `extra`."""
        tag = str(element.tag)
        store_unknown_element(element, extra)
        message, hint = f"the element <{tag}> is unknown here", suggest_choice(tag, expected_tags)
        self.source.report(UNKNOWN_MARKUP, self.get_line(element), message, hint, value=tag)

    def _report_children(self, element: Element) -> None:
        for child in element:
            message = f"<{element.tag!s}> cannot contain the element <{child.tag!s}>"
            self._report(SCHEMA_VIOLATION, child, message, "remove it")

    def check_unexpected_text(self, root: Element) -> None:
        """Report text nodes directly inside `root`, a segment or an annotation."""
        for text in root.xpath("text() | segment/text() | segment/annotation/text()"):
            if text.strip():
                element = text.getparent()
                line = self.get_line(element[-1] if text.is_tail and len(element) else element)
                message = f"the text {quote_value(text.strip())} is outside <text>"
                self.source.report(SCHEMA_VIOLATION, line, message, "remove it", value=text.strip())
