"""Reads a Senseval lexical sample."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import LAYOUT_PREFIX, Document, SenseItem, Span
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.document_parts import format_part_id
from ...common.unknown_elements import store_unknown_element
from ..common.answers import RawAnswer, read_answers
from ..common.extra_keys import PREAMBLE
from ..common.inline_reader import InlineReader
from ..common.key_discovery import apply_declared_encoding
from ..common.key_matching import KeyMatcher
from ..common.metadata import read_metadata
from ..common.text_builder import TextBuilder

MISPLACED_ANSWER = Rule(
    "misplaced-answer",
    "warning",
    "An answer names an instance other than the one that contains it, for which it counts.",
)

BARE_SENSE_NUMBERS = LAYOUT_PREFIX + "bare"
"""Key in an item's `extra`: its answer has sense numbers without the lemma."""

_ACCENT_PATTERN = rb"(?i)(?<=(.))&([aeiou])(?:grave|acute);"
_DOUBLED_VOWELS = {"aà": "à", "eè": "è", "eé": "é", "iì": "ì", "oò": "ò", "uù": "ù"}
_DOUBLED_VOWELS |= {"EE_grave": "È", "EE_acute": "É", "EÈ": "È", "EÉ": "É"}


def read_documents(source: Source) -> Iterator[Document]:
    prefix = FilePrefix(source.file, source.options)
    matcher = KeyMatcher(source, match_group=False)
    parser = XmlParser(source, _wrap_in_root(source, prefix) if prefix.root_tag == "lexelt" else None)
    repair = _collapse_doubled_vowels if _has_doubled_vowels(prefix) else str
    lexelt_counts: Counter[str] = Counter()
    preamble: dict[str, str] = {}
    for lexelt in parser.iter_children():
        if lexelt.tag != "lexelt":
            store_unknown_element(lexelt, preamble, PREAMBLE)
            continue
        extra, line = dict(lexelt.items()), parser.get_line(lexelt)
        if not (name := extra.pop("item", "").strip()):
            source.report(SCHEMA_VIOLATION, line, "the lexelt has no item", "add item=LEMMA")
            continue
        lexelt_counts[name] += 1
        reader = _LexeltReader(parser, name, repair)
        items = [item for element in lexelt if (item := reader.read_instance(element, extra))]
        document_id = source.id_prefix + format_part_id(name, lexelt_counts[name])
        document = reader.builder.build_document(document_id, line)
        document.senses, document.extra = items, extra | preamble
        read_metadata(document, parser.root.items())
        preamble.clear()
        matcher.add_judgements(document, name)
        yield document
    matcher.report_unused_lines()


class _LexeltReader:
    def __init__(self, parser: XmlParser, name: str, repair: Callable[[str], str]) -> None:
        self.parser, self.source, self.builder = parser, parser.source, TextBuilder(parser.source)
        self.inline_reader = InlineReader(parser, self.builder, repair=repair)
        match = re.fullmatch(r"(.+)[.-]([nvar])", name)
        self.lemma: str = match[1] if match else name
        self.pos: str | None = match[2] if match else None

    def read_instance(self, element: Element, lexelt_extra: dict[str, str]) -> SenseItem | None:
        if element.tag != "instance":
            store_unknown_element(element, lexelt_extra)
            return None
        extra, line = dict(element.items()), self.parser.get_line(element)
        if not (instance_id := extra.pop("id", "").strip()):
            self.source.report(SCHEMA_VIOLATION, line, "the instance has no id", "add an id attribute")
            return None
        item = SenseItem(instance_id, self.lemma, self.pos, extra=extra, line=line)
        answers = []
        for child in element[:]:  # faster than lxml's iterator
            if (tag := child.tag) == "context":
                self._read_context(child, item)
            elif tag == "answer":
                answers.append(self._read_answer(child, instance_id))
            else:
                store_unknown_element(child, extra)
        read_answers(item, answers, self.source)
        if self.pos:
            return item
        # If the lexelt has no POS, the keys and the lexicon name its sense 1 `arte_1`.
        for judgement in item.judgements:
            if judgement.senses and all(len(sense) < 3 and sense.isdecimal() for sense in judgement.senses):
                judgement.senses = tuple([f"{self.lemma}_{sense}" for sense in judgement.senses])
                extra[BARE_SENSE_NUMBERS] = ""
        return item

    def _read_answer(self, element: Element, instance_id: str) -> RawAnswer:
        attributes, line = dict(element.items()), self.parser.get_line(element)
        if (answer_id := attributes.pop("instance", instance_id).strip()) != instance_id:
            attributes["instance"] = answer_id
            message = f"the answer is inside {instance_id}, but names the instance {quote_value(answer_id)}"
            hint = f"did you mean {instance_id}?"
            self.source.report(MISPLACED_ANSWER, line, message, hint, item=instance_id, value=answer_id)
        return line, attributes

    def _read_context(self, context: Element, item: SenseItem) -> None:
        # Whitespace at the edges of a context is indentation, not text.
        context.text = (context.text or "").lstrip()
        if len(context):
            context[-1].tail = (context[-1].tail or "").rstrip()
        else:
            context.text = context.text.rstrip()
        first_token_index = len(self.builder.tokens)
        for head in self.inline_reader.read_content(context):
            token = head.token
            if head.attributes:
                item.satellites += self.inline_reader.resolve_satellites(head, item.extra)
            item.heads.append(Span(token.begin, token.end, extra=head.attributes, line=token.line))
        self.inline_reader.flag_orphan_satellites()
        line = self.parser.get_line(context)
        self.builder.add_sentence(first_token_index, item.id, dict(context.items()), line)
        self.builder.add_text("\n")


def _wrap_in_root(source: Source, prefix: FilePrefix) -> str:
    """Return `source` as well-formed XML. Senseval-3's files have no root element and do not escape `&`."""
    text = re.sub(r"\A\s*?<\?xml[^>]*>", "", apply_declared_encoding(source, prefix).read_text())
    text = re.sub(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", "&amp;", text)
    return f"<corpus>{text}</corpus>"


def _has_doubled_vowels(prefix: FilePrefix) -> bool:
    """Return whether each accented vowel follows its plain form, as in the Italian sample's `gia&agrave;`."""
    if not (prefix.elements and prefix.elements[0].get("lang", "it").lower().startswith("it")):
        return False
    accents = re.findall(_ACCENT_PATTERN, prefix.data)
    return bool(accents) and all(before == vowel for before, vowel in accents)


def _collapse_doubled_vowels(text: str) -> str:
    if text.isascii() and "EE_" not in text:
        return text
    for doubled, single in _DOUBLED_VOWELS.items():
        text = text.replace(doubled, single)
    return text
