"""Reads a file of samples as one document, or a long file as several. Each sample is a sentence."""

from collections.abc import Iterator

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.model import Document, Mention, ReadingJudgement, Span
from corpus_tools.reading.rules import SCHEMA_VIOLATION, UNKNOWN_LABEL, UNKNOWN_MARKUP
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.document_parts import InstanceIdChecker, format_part_id
from ...common.unknown_elements import store_unknown_element
from ..common.mixed_content import (
    NOTE_TAGS,
    RunningText,
    report_deep_nesting,
    store_inline_elements,
    trim_range,
)
from . import dialects
from .dialects import CATEGORIES, READINGS, SEMEVAL_ROOT, TITLE

SAMPLE_WITHOUT_NAME = Rule("sample-without-name", "warning", "A sample of a metonymy corpus marks no name.")

MAX_PART_SAMPLES = 10_000
"""A longer file is split into another document, to bound memory use."""

_MENTION_ATTRIBUTES = ("reading", "metotype", "notes", "id")


def read_documents(source: Source) -> Iterator[Document]:
    parser = XmlParser(source)
    reader = _SampleReader(parser)
    for element in parser.iter_children():
        if element.tag == "sample":
            if len(reader.document.sentences) >= MAX_PART_SAMPLES:
                yield reader.finish_part(parser.root)
            with source.catch_read_errors(), report_deep_nesting(parser, element):
                reader.add_sample(element)
        else:
            reader.report_unknown_element(element, ["sample"])
            document = reader.document
            store_unknown_element(element, (document.sentences[-1] if document.sentences else document).extra)
    root = parser.root
    if not reader.sample_count and root.tag not in (SEMEVAL_ROOT, dialects.RELOCAR_ROOT):
        message = f"<{root.tag!s}> contains no <sample>"
        source.fail(SCHEMA_VIOLATION, parser.get_line(root), message, "is it a metonymy corpus?")
    yield reader.finish_part(root)


class _SampleReader:
    def __init__(self, parser: XmlParser) -> None:
        self.source, self.get_line = parser.source, parser.get_line
        self.document = Document(id=self.source.id)
        self.pieces: list[str] = []
        self.length = 0
        self.has_paragraphs = False
        self.sample_count = 0
        self._part_number = 1
        self._id_checker = InstanceIdChecker(self.source)

    def finish_part(self, root: Element) -> Document:
        """Return the document of the samples since the last call, and start the next."""
        document = self.document
        if root.tag != SEMEVAL_ROOT and not self.has_paragraphs:
            document.extra[dialects.DIALECT] = dialects.RELOCAR
        document.metadata = dict(root.items())
        document.text = "".join(self.pieces)
        document.line = self.get_line(root)
        self._id_checker.check_items(document.coercion.mentions)
        self._part_number += 1
        self.document = Document(id=format_part_id(self.source.id, self._part_number))
        self.pieces, self.length = [], 0
        return document

    def add_sample(self, element: Element) -> None:
        extra = dict(element.items())
        sample_id = extra.pop("id", None) or extra.pop("number", None) or str(self.sample_count + 1)
        content = self._read_content(element, extra)
        raw_text = content.text
        text = raw_text.strip("\n")
        text_offset = len(raw_text) - len(raw_text.lstrip("\n"))
        text_end = text_offset + len(text)
        sample = Span(self.length, self.length + len(text), None, sample_id, extra=extra)
        sample.line = self.get_line(element)
        unknown_ranges, mention_count = [], 0
        for element_range in content.ranges:
            tag, parent = element_range.tag, element_range.element.getparent()
            if tag == "loc" or tag in CATEGORIES or (parent is not None and parent.tag == "annot"):
                mention_count += 1
                begin, end = trim_range(text, *element_range.clip_offsets(text_offset, text_end))
                mention_id = sample_id if mention_count == 1 else f"{sample_id}.{mention_count}"
                span = Span(sample.begin + begin, sample.begin + end)
                self._add_mention(element_range.element, mention_id, span)
            elif tag != "annot" or not len(element_range.element):
                self.report_unknown_element(element_range.element, ["loc", "location", "org"])
                if tag in NOTE_TAGS:
                    store_unknown_element(element_range.element, extra)
                else:
                    unknown_ranges.append(element_range)
        store_inline_elements(extra, unknown_ranges, text_offset, text_end)
        if not mention_count and not unknown_ranges:
            message, hint = f"sample {sample_id} marks no name", "tag the name, or remove the sample"
            self.source.report(SAMPLE_WITHOUT_NAME, sample.line, message, hint, item=sample_id)
        self.document.sentences.append(sample)
        self.sample_count += 1
        self.pieces += text, "\n"
        self.length = sample.end + 1

    def _read_content(self, sample: Element, extra: dict[str, str]) -> RunningText:
        content = RunningText(lambda tag: tag in NOTE_TAGS)
        children = list(sample)
        if not any(child.tag == "par" for child in children):
            content.add_content(sample)
            return content
        self.has_paragraphs = True
        content.add_text((sample.text or "").strip())
        for child in children:
            tag = str(child.tag).rpartition("}")[2]
            if tag == "par":
                if content.length:
                    content.add_text("\n")
                content.add_content(child)
            elif tag == TITLE and TITLE not in extra:
                extra[TITLE] = ("".join(child.itertext()) if len(child) else child.text or "").strip()
            else:
                self.report_unknown_element(child, ["par", "bnc:title"])
                store_unknown_element(child, extra)
            if tag in ("par", TITLE):
                for name, value in child.items():
                    extra[f"{tag}.{name.replace(f'{{{dialects.BNC_NAMESPACE}}}', 'bnc.')}"] = value
            content.add_text((child.tail or "").strip())
        return content

    def _add_mention(self, element: Element, mention_id: str, span: Span) -> None:
        span.line = line = self.get_line(element)
        tag, extra = str(element.tag), dict(element.items())
        if tag != "loc" and tag not in CATEGORIES:
            self.report_unknown_element(element, sorted(CATEGORIES))
        for attribute in extra.keys() - _MENTION_ATTRIBUTES:
            message = f"<{tag}> has the unknown attribute {attribute}"
            hint = suggest_choice(attribute, _MENTION_ATTRIBUTES)
            self.source.report(UNKNOWN_MARKUP, line, message, hint, item=mention_id, value=attribute)
        category = "location" if tag == "loc" else tag
        mention = Mention(mention_id, category, [span], extra=extra, line=line)
        raw_reading = extra.pop("reading", "").strip()
        metonymy_type = extra.pop("metotype", "").strip().lower() or None
        if raw_reading or metonymy_type:
            reading = READINGS.get(raw_reading.lower())
            judgement = ReadingJudgement(None, True, reading, metonymy_type, line=line)
            if raw_reading in dialects.UNDECIDED_READINGS:
                judgement.reading, judgement.extra["reading"] = "unknown", raw_reading
            elif raw_reading and not judgement.reading:
                message = f"{quote_value(raw_reading)} is not a reading"
                hint = suggest_choice(raw_reading, READINGS)
                self.source.report(UNKNOWN_LABEL, line, message, hint, item=mention_id, value=raw_reading)
            if "notes" in extra:
                judgement.extra["notes"] = extra.pop("notes")
            mention.judgements.append(judgement)
        if (annot := element.getparent()) is not None and annot.tag == "annot":
            extra.update((f"annot.{key}", value) for key, value in annot.items())
        self.document.coercion.mentions.append(mention)

    def report_unknown_element(self, element: Element, expected_tags: list[str]) -> None:
        tag = str(element.tag)
        message, hint = f"the element <{tag}> is unknown here", suggest_choice(tag, expected_tags)
        self.source.report(UNKNOWN_MARKUP, self.get_line(element), message, hint, value=tag)
