"""Reads the all-words markup of Senseval, and ISST's extension of it."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise, takewhile
from typing import cast

from corpus_tools.lexicon.item_senses import get_reference_senses
from corpus_tools.messages import quote_value
from corpus_tools.model import Document, SenseItem, Token
from corpus_tools.reading.limits import MAX_UNSTREAMED_BYTES
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.unknown_elements import store_unknown_element
from .answers import ANSWER_ATTRIBUTES, RawAnswer, read_answers
from .extra_keys import PREAMBLE
from .inline_reader import InlineReader, InlineTag
from .key_matching import UNKNOWN_INSTANCE, KeyMatcher
from .metadata import read_metadata
from .spill_buffer import SpillingMultimap
from .text_builder import TextBuilder, make_token_span

_AnswerBuffer = SpillingMultimap[RawAnswer]
"""The answers, by the id of their head."""

_ISST_SENSE_PATTERN = re.compile(r"(.+)\.([A-Z]{1,5})\.\d+")
_SEARCH_BYTES = 1 << 20
_SENTENCE_TAGS = ("s", "sentence")


def read_documents(source: Source) -> Iterator[Document]:
    matcher = KeyMatcher(source)
    answers: _AnswerBuffer = SpillingMultimap.from_file_size(source.file.size)
    parser = XmlParser(source)
    children: Iterable[Element]
    if source.file.size <= MAX_UNSTREAMED_BYTES:
        root = parser.parse()
        content = root.iterchildren("head", "sat", "p", *_SENTENCE_TAGS)
        is_text = root.tag == "text" or next(content, None) is not None
        children = [root] if is_text else root.xpath("*[not(self::answer)]")
        for element in root.iter("answer"):
            _buffer_answer(answers, parser.get_line(element), dict(element.items()))
    elif _contains_answer_tag(source):  # the answers follow their texts, so they are read in a first pass
        last_line = _scan_answers(parser, answers)
        children = takewhile(lambda child: parser.get_line(child) <= last_line, parser.iter_children())
    else:
        children = parser.iter_children()
    preamble: dict[str, str] = {}
    text_count = 0
    for child in children:
        for element in _find_texts(child, preamble):
            text_count += 1
            element_id = element.get("id", "").strip()
            default_id = source.id if element is parser.root else f"{source.id}-{text_count}"
            document_id = source.id_prefix + element_id if element_id else default_id
            document, head_tokens = _read_text(parser, element, document_id, answers)
            document.extra = {name: value for name, value in element.items() if name != "id"} | preamble
            read_metadata(document, () if element is parser.root else parser.root.items())
            preamble.clear()
            matcher.add_judgements(document, element_id)
            for item, head in zip(document.senses, head_tokens, strict=True):
                _fill_lemma_and_pos(item, head)
            yield document
    if preamble:
        source.excluded_counts["runs of elements after the last text"] += 1
    matcher.report_unused_lines()
    for element_id, (line, _) in answers.iter_remaining():
        source.excluded_counts["answers for no head of the corpus"] += 1
        message, hint = f"there is no head {quote_value(element_id)}", "correct the id, or remove the answer"
        source.report(UNKNOWN_INSTANCE, line, message, hint, item=element_id or None, value=element_id)


def derive_lemma_and_pos(item: SenseItem, head: Token) -> tuple[str | None, str | None]:
    """Return the lemma and POS of `item` if its `head` has no `mwlemma` or `mwpos`.

    The attributes `lemma` and `pos` describe the head word. An ISST sense id describes the entire item.
    """
    lemma = pos = None
    for sense in get_reference_senses(item):
        if "%" not in sense and (match := _ISST_SENSE_PATTERN.fullmatch(sense)):
            lemma, pos = match.groups()
            break
    if not item.satellites:
        return head.lemma or lemma, head.pos or pos
    return head.lemma if re.search("[ _]", head.lemma or "") else lemma, pos or head.pos


def _fill_lemma_and_pos(item: SenseItem, head: Token) -> None:
    lemma, pos = derive_lemma_and_pos(item, head)
    item.lemma, item.pos = item.lemma or lemma, item.pos or pos
    if item.lemma and not item.satellites:
        item.multiword = " " in item.lemma or "_" in item.lemma


def _find_texts(element: Element, preamble: dict[str, str]) -> list[Element]:
    """Return the outermost texts in `element`. If it has no text, head or answer, store it in `preamble`."""
    if element.tag == "answer":
        return []
    texts = list(element.iter("text"))
    if texts or element.find(".//head") is not None:
        return [text for text in texts if next(text.iterancestors("text"), None) is None] or [element]
    if element.find(".//answer") is None:
        store_unknown_element(element, preamble, PREAMBLE)
    return []


def _contains_answer_tag(source: Source) -> bool:
    """Return whether `source` may contain an `<answer>`. Searching its bytes is much faster than parsing."""
    with source.open() as stream:
        blocks = iter(partial(stream.read, _SEARCH_BYTES), b"")
        # Without its NUL bytes, UTF-16 has the tag in ASCII.
        pairs = pairwise(chain([b""], blocks))
        return any(b"<answer" in (previous[-32:] + block).replace(b"\0", b"") for previous, block in pairs)


def _scan_answers(parser: XmlParser, answers: _AnswerBuffer) -> float:
    """Add all answers to `answers`. Return a line after which only answers start, which may be infinite."""
    last_line = math.inf

    def handle_start_tag(tag: str, attributes: dict[str, str]) -> None:
        nonlocal last_line
        if tag != "answer":
            last_line = math.inf
            return
        last_line = min(last_line, parser.scanned_line)
        _buffer_answer(answers, parser.scanned_line, attributes or {})  # lxml's empty one is immutable

    parser.scan(handle_start_tag, "answer")
    return last_line


def _buffer_answer(answers: _AnswerBuffer, line: int, attributes: dict[str, str]) -> None:
    answers.add(attributes.pop("head", "").strip(), (line, attributes))


def _read_text(
    parser: XmlParser, element: Element, document_id: str, answers: _AnswerBuffer
) -> tuple[Document, list[Token]]:
    reader = InlineReader(parser, TextBuilder(parser.source), _SENTENCE_TAGS)
    heads = reader.read_content(element)
    items = [(item, head.token) for head in heads if (item := _read_item(reader, head, answers))]
    reader.flag_orphan_satellites()
    document = reader.builder.build_document(document_id, parser.get_line(element))
    document.senses = [item for item, _ in items]
    return document, [token for _, token in items]


def _read_item(reader: InlineReader, head: InlineTag, answers: _AnswerBuffer) -> SenseItem | None:
    source, token, attributes = reader.parser.source, head.token, head.attributes
    item = SenseItem(attributes.pop("id", "").strip())
    item.heads, item.line = [make_token_span(token)], token.line
    if "sats" in attributes:
        item.satellites = reader.resolve_satellites(head, item.extra)
    if not item.id:
        source.report(SCHEMA_VIOLATION, token.line, "the head has no id", "add an id attribute")
        return None
    item_answers = answers.pop(item.id)
    if attributes:
        values = (attributes.pop(name, None) or None for name in ("mwlemma", "mwpos", "category"))
        item.lemma, item.pos, item.category = values
        if inline_answer := {name: attributes.pop(name) for name in ANSWER_ATTRIBUTES if name in attributes}:
            item_answers.insert(0, (cast(int, token.line), inline_answer))
        item.extra |= attributes
    if item_answers:
        read_answers(item, item_answers, source)
    return item
