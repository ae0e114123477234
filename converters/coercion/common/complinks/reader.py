"""Reads a file of either dialect as one document, or a long file as several parts."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, get_args

from corpus_tools.coercion.types import LINK_CROSSES_SENTENCES, normalize_type
from corpus_tools.exceptions import UnreadableError
from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.model import (
    LAYOUT_PREFIX,
    CompLink,
    CompLinkJudgement,
    Document,
    QLink,
    QLinkJudgement,
    Selector,
    Span,
    Target,
)
from corpus_tools.model.coercion import CompType, Quale
from corpus_tools.reading.rules import SCHEMA_VIOLATION, UNKNOWN_LABEL, UNKNOWN_MARKUP
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ....common.document_parts import format_part_id
from ..mixed_content import ElementRange, store_inline_elements, trim_range
from .attributes import ANSWER_FIELDS, ATTRIBUTES_BY_FIELD, FIELDS_BY_ROLE, LINK_FIELDS, suggest_attribute
from .dialects import (
    ASC,
    COMPLINK,
    ELEMENT_NAME,
    EXPLICIT_LINK,
    GLML,
    SELECTOR,
    SOURCE_ID,
    TARGET,
    infer_link_pairs,
)
from .parts import PartSplitter
from .sentences import ParsedSentence, get_local_name, get_role

_LABELS = {"comp_type": get_args(CompType), "qualia": get_args(Quale)}
_ROOTLESS_ERROR_PATTERN = "Extra content|Start tag expected|Document is empty"

_RoleAndId = tuple[str, str]


def read_documents(source: Source) -> Iterator[Document]:
    splitter, parts = _split_file(source)
    parser, link_count = splitter.parser, 0
    root = parser.root
    for part_number, sentences in enumerate(parts, 1):
        preamble = splitter.finder.preamble if part_number == 1 else ParsedSentence("", 0, 0, ())
        reader = _CompLinkReader(parser, format_part_id(source.id, part_number), sentences, link_count)
        document = reader.read_sentences(preamble)
        coercion = document.coercion
        is_empty = not (coercion.selectors or coercion.targets or coercion.links)
        if is_empty and root.tag not in (ASC.root, GLML.root):
            message = "the file has no <SELECTOR> and no link"
            source.fail(SCHEMA_VIOLATION, 1, message, "check the file's format")
        has_answers = any(link.judgements for link in coercion.links)
        if not (has_answers or (splitter.is_cut and splitter.link_scan.has_answers)):
            reader.add_implied_links()
        link_count += len(coercion.links)
        document.metadata = dict(root.items())
        if not parser.added_root_tag and get_local_name(root.tag) not in (ASC.root, GLML.root):
            document.extra[ELEMENT_NAME] = str(root.tag)
        del reader, coercion  # so that the records are freed before the next part is read
        yield document
        del document


def _split_file(source: Source) -> tuple[PartSplitter, Iterator[list[ParsedSentence]]]:
    """Return the splitter of `source` and its parts. The file gets a root element if it has none."""
    try:
        splitter, parts = _start_splitter(XmlParser(source))
        if not get_role(splitter.parser.root.tag):
            return splitter, parts
    except UnreadableError as error:
        if not re.search(_ROOTLESS_ERROR_PATTERN, error.findings[0].message):
            raise
    return _start_splitter(XmlParser(source, added_root_tag="file"))


def _start_splitter(parser: XmlParser) -> tuple[PartSplitter, Iterator[list[ParsedSentence]]]:
    """Read the first part, which raises any syntax error in the file."""
    splitter = PartSplitter(parser)
    parts = splitter.iter_parts()
    return splitter, chain(iter([next(parts)]), parts)  # an exhausted iterator releases its list


class _CompLinkReader:
    def __init__(
        self, parser: XmlParser, document_id: str, sentences: list[ParsedSentence], link_offset: int
    ) -> None:
        """`link_offset` is the number of links in earlier parts, from which generated ids continue."""
        self._link_offset = link_offset
        self.source, self.get_line = parser.source, parser.get_line
        self.document = Document(id=document_id)
        self.pieces: list[str] = []
        self._sentences = sentences
        self._length = 0
        self._id_counts: dict[_RoleAndId, int] = {}
        self._endpoints: list[tuple[list[Selector], list[Target]]] = []
        self._scopes: list[dict[_RoleAndId, str]] = []
        """For each sentence, the unique id for each role and source id."""
        self._latest_ids: dict[_RoleAndId, str] = {}
        self._sentence_indices: dict[_RoleAndId, int] = {}
        self._links_by_key: dict[tuple[str, str, str, str | None], tuple[Any, set[str | None]]] = {}

    def read_sentences(self, preamble: ParsedSentence) -> Document:
        for sentence in self._sentences:
            self._add_sentence(sentence)
        for selectors, targets in self._endpoints:
            self.document.coercion.selectors += selectors
            self.document.coercion.targets += targets
        # A link may precede its endpoints, so all endpoints are read first.
        for sentence_index, sentence in enumerate([preamble, *self._sentences], -1):
            self._add_links(sentence, sentence_index)
        self.document.text, self.document.extra = "".join(self.pieces), preamble.extra
        return self.document

    def _add_sentence(self, sentence: ParsedSentence) -> None:
        text = sentence.text[sentence.begin : sentence.end]
        span = Span(self._length, self._length + len(text), extra=sentence.extra)
        for wrapper in reversed(sentence.wrappers):
            for name, value in wrapper.items():
                if name == "id" and span.id is None and value:
                    span.id = value
                else:
                    is_name_used = name == "id" or name in span.extra
                    span.extra[f"{get_local_name(wrapper.tag)}.{name}" if is_name_used else name] = value
        if sentence.wrappers:
            span.line = self.get_line(sentence.wrappers[-1])
            if (tag := str(sentence.wrappers[-1].tag)) != "sentence":
                span.extra[ELEMENT_NAME] = tag
        store_inline_elements(span.extra, sentence.inline_elements, sentence.begin, sentence.end)
        self._endpoints.append(([], []))
        self._scopes.append({})
        for endpoint in sentence.endpoints:
            self._add_endpoint(endpoint, sentence, span)
        self.document.sentences.append(span)
        self.pieces += text, "\n"
        self._length = span.end + 1

    def _add_endpoint(self, endpoint: ElementRange, sentence: ParsedSentence, sentence_span: Span) -> None:
        role, line = get_role(endpoint.tag), self.get_line(endpoint.element)
        values, extra = self._read_attributes(endpoint.element, role, line)
        begin, end = trim_range(sentence.text, endpoint.begin, endpoint.end)
        if begin == end:  # an empty tag may be in the whitespace around the sentence
            begin = end = min(max(begin, sentence.begin), sentence.end)
        shift = sentence_span.begin - sentence.begin
        span = Span(begin + shift, end + shift)
        selectors, targets = self._endpoints[-1]
        source_id = values.get("id") or f"{role[0]}{len(selectors if role == SELECTOR else targets) + 1}"
        unique_id = self._assign_unique_id(role, source_id, self._scopes[-1], extra)
        self._sentence_indices[role, unique_id] = len(self._scopes) - 1
        record: Target
        if role == SELECTOR:
            selectors.append(record := Selector(unique_id, [span], values.get("lemma"), values.get("sense")))
        else:
            targets.append(record := Target(unique_id, [span], values.get("lemma")))
        record.extra, record.line, span.line = extra, line, line  # faster than keyword arguments

    def _assign_unique_id(
        self, role: str, source_id: str, scope: dict[_RoleAndId, str], extra: dict[str, str]
    ) -> str:
        """Return a document-wide id for `source_id`.

        Ids may restart in each sentence, so the second `s1` becomes `s1#2`. A duplicate within `scope` is
        left for validation to report.
        """
        key = role, source_id
        if key not in scope:
            self._id_counts[key] = count = self._id_counts.get(key, 0) + 1
            scope[key] = source_id if count == 1 else f"{source_id}#{count}"
        if (unique_id := scope[key]) != source_id:
            extra[SOURCE_ID] = source_id
        return unique_id

    def _add_links(self, sentence: ParsedSentence, sentence_index: int) -> None:
        scope = self._scopes[sentence_index] if sentence_index >= 0 else {}
        self._latest_ids.update(scope)
        for element in sentence.links:
            role, line = get_role(element.tag), self.get_line(element)
            values, extra = self._read_attributes(element, role, line)
            source_id = values.get("id") or f"{role[0]}id{self._link_offset + len(self._links_by_key) + 1}"
            if (element.text or "").strip() or len(element):
                extra["text"] = "".join(element.itertext()).strip()
            if SELECTOR not in values or TARGET not in values:
                missing = [endpoint for endpoint in (SELECTOR, TARGET) if endpoint not in values]
                names = " or ".join(name for name, field in LINK_FIELDS.items() if field == missing[0])
                message = f"the link names no {missing[0]}"
                self.source.report(SCHEMA_VIOLATION, line, message, f"add {names}", item=source_id)
                if not self.source.options.validating:
                    continue
                values |= dict.fromkeys(missing, "?")  # so that its other end is not reported as unlinked
            selector = self._latest_ids.get((SELECTOR, values[SELECTOR]), values[SELECTOR])
            target = self._latest_ids.get((TARGET, values[TARGET]), values[TARGET])
            self._check_link_position(element, sentence_index, selector, target, source_id)
            key = role, selector, target, values.get("relation")
            link, annotators = self._links_by_key.get(key, (None, set()))
            annotator = None if values.get("gold") == "true" else values.get("annotator")
            if link is None or annotator in annotators:
                link = (CompLink if role == COMPLINK else QLink)(source_id, *key[1:])
                link.id, link.line = self._assign_unique_id(role, source_id, scope, link.extra), line
                coercion = self.document.coercion
                links: list[Any] = coercion.complinks if role == COMPLINK else coercion.qlinks
                links.append(link)
                annotators = self._links_by_key.setdefault(key, (link, annotators))[1]
            elif source_id != link.extra.get(SOURCE_ID, link.id):
                extra[SOURCE_ID] = source_id
            annotators.add(annotator)
            if judgement := self._read_judgement(role, values, extra, line, link.id):
                link.judgements.append(judgement)
            else:
                link.extra |= extra | {EXPLICIT_LINK: "true"}

    def _check_link_position(
        self, element: Element, sentence_index: int, selector: str, target: str, link_id: str
    ) -> None:
        """Report a link that is attached to another sentence than its endpoints.

        Links may still be listed together after many sentences.
        """
        endpoint_index = self._sentence_indices.get((SELECTOR, selector))
        if endpoint_index is None or endpoint_index == sentence_index or sentence_index < 0:
            return
        if endpoint_index != self._sentence_indices.get((TARGET, target)):
            return
        sentence = self._sentences[sentence_index]
        is_enclosed = sentence.wrappers and element.getparent() is sentence.wrappers[-1]
        endpoint_sentence = self._sentences[endpoint_index]
        if endpoint_sentence.links or (is_enclosed and sentence.wrappers != endpoint_sentence.wrappers):
            message = f"the link joins {selector} and {target}, which lie in another sentence"
            hint = "correct its ids, or move it to that sentence"
            self.source.report(LINK_CROSSES_SENTENCES, self.get_line(element), message, hint, item=link_id)

    def _read_judgement(
        self, role: str, values: dict[str, str], extra: dict[str, str], line: int, link_id: str
    ) -> CompLinkJudgement | QLinkJudgement | None:
        annotator, fields = values.get("annotator"), ANSWER_FIELDS[role]
        if not annotator and values.keys().isdisjoint(fields):
            return None
        gold = annotator is None or values.get("gold") == "true"
        judgement = (CompLinkJudgement if role == COMPLINK else QLinkJudgement)(annotator, gold)
        judgement.extra, judgement.line = extra, line
        for field in fields:
            if (raw_label := values.get(field)) is None:
                continue
            label = normalize_type(raw_label)
            if field in _LABELS and label not in _LABELS[field]:
                message = f"{quote_value(raw_label)} is not a label of {ATTRIBUTES_BY_FIELD[field]}"
                hint = suggest_choice(raw_label, _LABELS[field])
                self.source.report(UNKNOWN_LABEL, line, message, hint, item=link_id, value=raw_label)
                continue
            setattr(judgement, field, label)
            if label != raw_label:
                extra[LAYOUT_PREFIX + field] = raw_label
        return judgement

    def _read_attributes(
        self, element: Element, role: str, line: int
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Return the values of the model's fields, and the attributes that map to no field."""
        values, extra, fields = {}, {}, FIELDS_BY_ROLE[role]
        for name, value in element.items():
            if (field := fields.get(name.lower())) and field not in values:
                if value := value.strip():
                    values[field] = value
                continue
            extra[name] = value
            # No schema was published, so only a probable typo is reported.
            if (suggestion := suggest_attribute(role, name)) and element.get(suggestion) is None:
                message = f"<{element.tag!s}> has the unknown attribute {name}"
                self.source.report(UNKNOWN_MARKUP, line, message, f"did you mean {suggestion}?", value=name)
        return values, extra

    def add_implied_links(self) -> None:
        """Add a link without an answer for each selector-target pair of a test file."""
        coercion = self.document.coercion
        linked_ids = {link.selector for link in coercion.links}
        for selectors, targets in self._endpoints:
            if linked_ids.isdisjoint(selector.id for selector in selectors):
                for selector, target in infer_link_pairs(selectors, targets):
                    link_number = self._link_offset + len(coercion.complinks) + 1
                    link_id = self._assign_unique_id(COMPLINK, f"cid{link_number}", {}, {})
                    coercion.complinks.append(CompLink(link_id, selector.id, target.id, line=selector.line))
        if linked_ids:
            coercion.complinks.sort(key=lambda link: self._sentence_indices.get((SELECTOR, link.selector), 0))
