"""Writes each sentence in a wrapper element, with its links after its text."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import SpooledTemporaryFile

from corpus_tools.coercion.types import normalize_type
from corpus_tools.model import (
    LAYOUT_PREFIX,
    CompLink,
    CompLinkJudgement,
    Document,
    Judgement,
    Link,
    Record,
    Selector,
    Span,
    Target,
)
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import XML_DECLARATION, encode_xml, format_attributes

from ....common.unknown_elements import format_unknown_elements
from ..file_parts import EncodedDocument, iter_root_elements, write_directory
from ..mixed_content import (
    SentencePartition,
    TagPair,
    get_source_attrs,
    is_element_name,
    iter_inline_tags,
    serialize_sentence,
)
from .attributes import ATTRIBUTES_BY_FIELD
from .dialects import ELEMENT_NAME, GLML, ROLES, SENTENCE_TAGS, SOURCE_ID, CompLinkDialect, infer_link_pairs

_MAX_BUFFERED_BYTES = 8 << 20


def encode_document(dialect: CompLinkDialect, document: Document, _options: ReadOptions) -> EncodedDocument:
    writer = _CompLinkWriter(dialect, document)
    root = _get_element_name(document, dialect.root) if document.coercion.selectors else dialect.root
    start_tag = f"<{root}{format_attributes(document.metadata.items())}>\n"
    content = encode_xml("".join(writer.iter_content()))
    return EncodedDocument(document.id, encode_xml(start_tag), content, encode_xml(f"</{root}>\n"))


def assemble_parts(dialect: CompLinkDialect, parts: Iterable[EncodedDocument], output: Output) -> None:
    """Write a file for each text or, if `output` is one file, an element for each."""
    if output.name is None:
        write_directory(parts, output)
        return
    roots = (markup for _, markup in iter_root_elements(parts))
    with SpooledTemporaryFile(_MAX_BUFFERED_BYTES) as first_root, output.open() as stream:
        for markup in next(roots, ()):  # whether it needs an outer root is known only at its end
            first_root.write(markup)
        second_root = next(roots, None)
        is_single = first_root.tell() and second_root is None
        start_tag, end_tag = ("", "") if is_single else (f"<{dialect.root}>\n", f"</{dialect.root}>\n")
        stream.write((XML_DECLARATION + start_tag).encode())
        first_root.seek(0)
        shutil.copyfileobj(first_root, stream)
        stream.writelines(chain(second_root or (), chain.from_iterable(roots)))
        stream.write(end_tag.encode())


def _get_element_name(record: Record | Document, default: str) -> str:
    name = record.extra.get(ELEMENT_NAME, "")
    return name if is_element_name(name) and name.lower() not in ROLES else default


class _CompLinkWriter:
    def __init__(self, dialect: CompLinkDialect, document: Document) -> None:
        self.dialect, self.document = dialect, document
        self.sentences = SentencePartition(document)
        coercion = document.coercion
        self.selectors: defaultdict[int | None, list[Selector]] = defaultdict(list)
        self.targets: defaultdict[int | None, list[Target]] = defaultdict(list)
        selector_indices, target_indices = {}, {}
        for selector in coercion.selectors:
            selector_indices[selector.id] = index = self.sentences.find_index(selector.spans)
            self.selectors[index].append(selector)
        for target in coercion.targets:
            target_indices[target.id] = index = self.sentences.find_index(target.spans)
            self.targets[index].append(target)
        self.links: defaultdict[int | None, list[Link]] = defaultdict(list)
        self.ids_may_restart = True
        supported_links = coercion.links if dialect == GLML else coercion.complinks
        for link in supported_links:
            indices = {selector_indices.get(link.selector), target_indices.get(link.target)}
            self.links[max((index for index in indices if index is not None), default=None)].append(link)
            # A link to another sentence needs ids that are unique in the file.
            self.ids_may_restart &= len(indices) == 1
        self.selector_ids = {endpoint.id: self._get_output_id(endpoint) for endpoint in coercion.selectors}
        self.target_ids = {endpoint.id: self._get_output_id(endpoint) for endpoint in coercion.targets}
        self.is_test_file = not any(link.judgements for links in self.links.values() for link in links)

    def iter_content(self) -> Iterator[str]:
        yield format_unknown_elements(self.document)
        yield from self._serialize_links(self.links[None])
        for index, sentence in enumerate(self.sentences.spans):
            selectors, targets, links = self.selectors[index], self.targets[index], self.links[index]
            tags = [*iter_inline_tags(sentence), *map(self._build_endpoint_tags, [*selectors, *targets])]
            content = serialize_sentence(self.sentences.text, sentence, tags)
            if self.is_test_file and self._has_only_implied_links(links, selectors, targets):
                links = []
            link_markup = "".join(self._serialize_links(links))
            yield self._wrap_sentence(sentence, content, link_markup, has_tags=bool(tags))

    def _wrap_sentence(self, sentence: Span, content: str, links: str, *, has_tags: bool) -> str:
        name = _get_element_name(sentence, SENTENCE_TAGS[0]) if has_tags else SENTENCE_TAGS[0]
        start_tag = f"<{name}{format_attributes([('id', sentence.id), *get_source_attrs(sentence)])}>"
        link_lines = "\n" + links if links else ""
        return f"{start_tag}{content}{link_lines}</{name}>\n{format_unknown_elements(sentence)}"

    def _get_output_id(self, record: Target | Link) -> str:
        source_id = record.extra.get(SOURCE_ID) if self.ids_may_restart else None
        return source_id if source_id and record.id.startswith(source_id + "#") else record.id

    def _build_endpoint_tags(self, endpoint: Target) -> TagPair:
        if isinstance(endpoint, Selector):
            name, id_attribute, sense_attrs = "SELECTOR", "sid", [("sense", endpoint.sense)]
        else:
            name, id_attribute, sense_attrs = self.dialect.target_tag, self.dialect.target_id_attribute, []
        span = endpoint.spans[0]
        attrs = [(id_attribute, self._get_output_id(endpoint)), ("lemma", endpoint.lemma), *sense_attrs]
        start_tag = f"<{name}{format_attributes([*attrs, *get_source_attrs(endpoint)])}>"
        return TagPair(span.begin, span.end, start_tag, f"</{name}>")

    def _has_only_implied_links(
        self, links: Sequence[Link], selectors: list[Selector], targets: list[Target]
    ) -> bool:
        for link in links:
            has_relation = link.relation and self.dialect == GLML
            if has_relation or not isinstance(link, CompLink) or link.extra.keys() - {SOURCE_ID}:
                return False
        for endpoints in (selectors, targets):
            endpoints.sort(key=lambda endpoint: endpoint.spans[0].begin)
        implied = Counter(
            (selector.id, target.id) for selector, target in infer_link_pairs(selectors, targets)
        )
        return implied == Counter((link.selector, link.target) for link in links)

    def _serialize_links(self, links: Iterable[Link]) -> Iterator[str]:
        for link in links:
            name, id_attribute = ("CompLink", "cid") if isinstance(link, CompLink) else ("QLink", "qid")
            endpoint_attrs = [
                (self.dialect.selector_attribute, self.selector_ids.get(link.selector, link.selector)),
                (self.dialect.target_attribute, self.target_ids.get(link.target, link.target)),
                ("gramRel", link.relation if self.dialect == GLML else None),
            ]
            link_id, extra_attrs = self._get_output_id(link), get_source_attrs(link)
            for judgement in link.judgements or [
                CompLinkJudgement()
            ]:  # a link without answers has one element
                attrs = [(id_attribute, judgement.extra.get(SOURCE_ID) or link_id), *endpoint_attrs]
                yield f"<{name}{format_attributes([*attrs, *_iter_label_attrs(judgement), *extra_attrs])}/>\n"


def _iter_label_attrs(judgement: Judgement) -> Iterator[tuple[str, object]]:
    for field, value in judgement.get_field_values():
        raw_label = judgement.extra.get(LAYOUT_PREFIX + field)
        is_current = raw_label and normalize_type(raw_label) == value
        yield ATTRIBUTES_BY_FIELD[field], raw_label if is_current else value
    if judgement.annotator:
        yield "annotator", judgement.annotator
        yield "gold", "true" if judgement.gold else None
    yield from get_source_attrs(judgement)
