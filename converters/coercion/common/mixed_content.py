"""Converts between XML mixed content and plain text with offsets."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from corpus_tools.model import Document, Record, Span
from corpus_tools.model.sentence_index import SentenceIndex
from corpus_tools.reading.rules import LIMIT_EXCEEDED
from corpus_tools.reading.xml_parser import Element, XmlParser
from corpus_tools.writing.xml import escape_text, format_attributes

INLINE_ELEMENTS = "inline"
"""Key in a sentence's `extra`: its unknown elements, as a JSON list of begin, end, name and attributes."""
NOTE_TAGS = ("note", "notes", "comment", "label")
"""Elements whose content comments on the text and is excluded from it."""


@dataclass(slots=True)
class ElementRange:
    """An element with its tag, and the offsets of its content in the running text."""

    element: Element
    tag: object
    begin: int
    end: int

    def clip_offsets(self, begin: int, end: int) -> tuple[int, int]:
        """Return the offsets within the part of the text from `begin` to `end`."""
        return min(max(self.begin, begin), end) - begin, min(max(self.end, begin), end) - begin


class RunningText:
    """Mixed content as plain text, without the content of the tags for which `is_excluded` returns true.

    `ranges` lists the elements in document order.
    """

    def __init__(self, is_excluded: Callable[[object], bool]) -> None:
        self.pieces: list[str] = []
        self.ranges: list[ElementRange] = []
        self.length, self._is_excluded = 0, is_excluded

    def add_text(self, text: str | None) -> None:
        if text:
            self.pieces.append(text)
            self.length += len(text)

    def add_content(self, parent: Element) -> None:
        self.add_text(parent.text)
        for child in parent[:]:  # faster than lxml's iterator
            self.add_element(child)
            self.add_text(child.tail)

    def add_element(self, element: Element) -> None:
        self.ranges.append(element_range := ElementRange(element, element.tag, self.length, self.length))
        if not self._is_excluded(element_range.tag):
            self.add_content(element)
            element_range.end = self.length

    @property
    def text(self) -> str:
        return "".join(self.pieces)


@contextmanager
def report_deep_nesting(parser: XmlParser, element: Element) -> Iterator[None]:
    """Turn a RecursionError into a finding at `element`: Python's depth limit is lower than the parser's."""
    try:
        yield
    except RecursionError:
        message, hint = "elements are nested hundreds deep here", "is a closing tag missing?"
        parser.source.fail(LIMIT_EXCEEDED, parser.get_line(element), message, hint)


def trim_range(text: str, begin: int, end: int) -> tuple[int, int]:
    """Return the offsets of `text[begin:end]` without its leading and trailing whitespace."""
    content = text[begin:end].lstrip()
    begin = end - len(content)
    return begin, begin + len(content.rstrip())


def store_inline_elements(
    extra: dict[str, str], ranges: Sequence[ElementRange], begin: int, end: int
) -> None:
    """Store the unknown elements in `ranges` in the `extra` of the sentence from `begin` to `end`."""
    if ranges:
        entries = [
            (*entry.clip_offsets(begin, end), entry.tag, dict(entry.element.items())) for entry in ranges
        ]
        entries.sort(key=lambda entry: (entry[0], -entry[1]))  # the order in which they are written
        extra[INLINE_ELEMENTS] = json.dumps(entries, ensure_ascii=False)


class TagPair(NamedTuple):
    """A start tag and an end tag to put around a range of the text."""

    begin: int
    end: int
    start_tag: str
    end_tag: str


def is_element_name(name: object) -> bool:
    """Return whether `name` is a valid XML element name without a namespace prefix."""
    return isinstance(name, str) and ":" not in name and bool(format_attributes([(name, "")]))


def get_source_attrs(record: Record | Document) -> list[tuple[str, object]]:
    """Return the entries of `record.extra` that were read from attributes."""
    return [(name, value) for name, value in record.extra.items() if name != INLINE_ELEMENTS]


def iter_inline_tags(sentence: Span) -> Iterator[TagPair]:
    """Yield the elements that `store_inline_elements` stored for `sentence`."""
    if INLINE_ELEMENTS in sentence.extra:
        with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            for begin, end, name, attrs in json.loads(sentence.extra[INLINE_ELEMENTS]):
                if is_element_name(name):
                    begin, end = sentence.begin + int(begin), sentence.begin + int(end)
                    yield TagPair(begin, end, f"<{name}{format_attributes(attrs.items())}>", f"</{name}>")


def serialize_sentence(text: str, sentence: Span, tags: Iterable[TagPair]) -> str:
    """Return the markup of `sentence`, without `tags` that cross an earlier tag or its boundary."""
    pieces: list[str] = []
    offset = sentence.begin
    open_tags = [TagPair(sentence.begin, sentence.end, "", "")]
    for tag in sorted(tags, key=lambda tag: (tag.begin, -tag.end)):
        if not sentence.begin <= tag.begin <= tag.end <= sentence.end:
            continue
        while len(open_tags) > 1 and open_tags[-1].end <= tag.begin:
            pieces += escape_text(text[offset : (offset := open_tags[-1].end)]), open_tags.pop().end_tag
        if tag.end <= open_tags[-1].end:
            pieces += escape_text(text[offset : (offset := tag.begin)]), tag.start_tag
            open_tags.append(tag)
    for tag in reversed(open_tags):
        pieces += escape_text(text[offset : (offset := tag.end)]), tag.end_tag
    return "".join(pieces)


class SentencePartition:
    """A document's text as non-overlapping sentences that cover all of it except whitespace."""

    def __init__(self, document: Document) -> None:
        self.text = text = document.text or ""
        self.spans: list[Span] = []
        offset = 0
        for sentence in sorted(document.sentences, key=lambda span: span.begin):
            if offset <= sentence.begin <= sentence.end <= len(text):
                self._add_gap_sentence(offset, sentence.begin)
                self.spans.append(sentence)
                offset = sentence.end
        self._add_gap_sentence(offset, len(text))
        self._index = SentenceIndex(document, self.spans)

    def find_index(self, spans: Sequence[Span]) -> int | None:
        """Return the index of the sentence that contains `spans`; None unless there is exactly one span."""
        return self._index.find_enclosing_index(spans[0]) if len(spans) == 1 else None

    def _add_gap_sentence(self, begin: int, end: int) -> None:
        if self.text[begin:end].strip():
            self.spans.append(Span(*trim_range(self.text, begin, end)))
