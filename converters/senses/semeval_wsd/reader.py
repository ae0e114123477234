"""Reads `corpus/text/sentence` markup, one sentence at a time."""

from collections.abc import Iterator

from corpus_tools.messages import quote_value
from corpus_tools.model import LAYOUT_PREFIX, Document, SenseItem
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.document_parts import format_part_id
from ...common.unknown_elements import store_unknown_element
from ..common.extra_keys import PREAMBLE
from ..common.key_matching import KeyMatcher
from ..common.metadata import read_metadata
from ..common.text_builder import MAX_PART_TOKENS, TextBuilder, make_token_span

BARE_TOKENS = LAYOUT_PREFIX + "bare"
"""Key in a document's `extra`: its untagged tokens have no element, as in SemEval-2007."""
UNIVERSAL_POS = LAYOUT_PREFIX + "pos"
"""Key in a token's `extra`: its `pos` attribute, if `xpos` has the corpus-specific tag."""


def read_documents(source: Source) -> Iterator[Document]:
    matcher, parser = KeyMatcher(source), XmlParser(source)
    reader, text_number, part_number = _SentenceReader(parser), 1, 1
    preamble: dict[str, str] = {}
    for element in parser.iter_children("sentence"):
        parent = element.getparent()
        ends_text = parent is parser.root
        if ends_text and element.tag != "text":
            if element.tag == "sentence":
                message = "the sentence is outside any <text>"
                source.report(SCHEMA_VIOLATION, parser.get_line(element), message)
            else:
                store_unknown_element(element, preamble, PREAMBLE)
            continue
        text_element = element if ends_text or parent is None else parent
        if ends_text:
            reader.check_stray_content(text_element)
        if ends_text or len(reader.builder.tokens) >= MAX_PART_TOKENS:
            text_id = text_element.get("id", "").strip()
            base_id = source.id_prefix + text_id if text_id else f"{source.id}-{text_number}"
            document = reader.build_document(format_part_id(base_id, part_number), text_element)
            document.extra |= preamble
            preamble.clear()
            _apply_key(document, matcher, text_id)
            yield document
            reader = _SentenceReader(parser)
            text_number, part_number = (text_number + 1, 1) if ends_text else (text_number, part_number + 1)
        if not ends_text:
            reader.add_sentence(element)
    matcher.report_unused_lines()


class _SentenceReader:
    def __init__(self, parser: XmlParser) -> None:
        self.parser, self.source, self.builder = parser, parser.source, TextBuilder(parser.source)
        self.items: list[SenseItem] = []
        self.has_bare_tokens = False

    def add_sentence(self, sentence: Element) -> None:
        builder, get_line = self.builder, self.parser.get_line
        first_token_index = len(builder.tokens)
        self._add_bare_tokens(sentence.text)
        for element in sentence:
            line, attributes = get_line(element), dict(element.items())
            form = "".join(element.itertext()) if len(element) else element.text or ""
            token = builder.add_token(form.strip(), " ", line)
            token.lemma = lemma = attributes.pop("lemma", None) or None
            token.pos = attributes.pop("pos", None) or None
            token_id = attributes.pop("id", "").strip()
            if "xpos" in attributes:
                token.extra[UNIVERSAL_POS], token.pos = token.pos or "", attributes.pop("xpos") or None
            if (tag := element.tag) == "wf":
                token.id = token_id or None
                token.extra |= attributes
            elif tag != "instance":
                self.source.excluded_counts[f"<{tag!s}> tags, but not their text"] += 1
            elif token_id:
                item = SenseItem(
                    token_id, lemma, token.pos, None, "_" in (lemma or ""), [make_token_span(token)]
                )
                item.extra, item.line = attributes, line
                self.items.append(item)
            else:
                self.source.report(SCHEMA_VIOLATION, line, "the instance has no id", "add an id attribute")
            if (tail := element.tail) != "\n":
                self._add_bare_tokens(tail)
        extra = dict(sentence.items())
        builder.add_sentence(first_token_index, extra.pop("id", None), extra, get_line(sentence))
        builder.end_line()

    def check_stray_content(self, text_element: Element) -> None:
        """Report the content of `text_element` that is outside its sentences."""
        if stray_text := (text_element.text or "").strip():
            message = f"{quote_value(stray_text)} is outside any sentence"
            self.source.report(SCHEMA_VIOLATION, self.parser.get_line(text_element), message)
        for element in text_element:
            message = f"<{element.tag!s}> is inside a <text>, where only <sentence> is allowed"
            self.source.report(
                SCHEMA_VIOLATION, self.parser.get_line(element), message, "put it into a sentence"
            )

    def build_document(self, document_id: str, text_element: Element) -> Document:
        document = self.builder.build_document(document_id, self.parser.get_line(text_element))
        document.senses = self.items
        document.extra = {name: value for name, value in text_element.items() if name != "id"}
        read_metadata(document, self.parser.root.items())
        if self.has_bare_tokens:
            document.extra[BARE_TOKENS] = ""
        return document

    def _add_bare_tokens(self, piece: str | None) -> None:
        if piece and not piece.isspace():
            self.has_bare_tokens = True
            self.builder.add_words(" ".join(piece.split()) + " ")


def _apply_key(document: Document, matcher: KeyMatcher, text_id: str) -> None:
    if matcher.layout != "range":
        matcher.add_judgements(document, text_id)
        return
    for item, first_index, last_index in matcher.iter_range_items(document):
        tokens = document.tokens[first_index : last_index + 1]
        spans = list(map(make_token_span, tokens))
        if first_index == last_index:
            item.heads, item.lemma, item.pos = spans, tokens[0].lemma, tokens[0].pos
        else:
            item.words = spans
        document.senses.append(item)
