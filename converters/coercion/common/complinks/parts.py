"""Streams the sentences of a CompLink file, and groups them into parts that no link connects."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise

from lxml import etree

from corpus_tools.reading.xml_parser import Element, XmlParser

from ..mixed_content import report_deep_nesting
from .dialects import ENDPOINT_ROLES, LINK_ROLES, SENTENCE_TAGS
from .link_scan import LinkScan, scan_links
from .sentences import ParsedSentence, SentenceFinder, get_local_name, get_role, is_non_text

MAX_PART_ENDPOINTS = 20_000
"""After this many selectors and targets, a part ends at the next sentence that no link reaches across."""


class PartSplitter:
    """Splits the file of `parser`. Links are not counted, so a test file is cut where its gold file is."""

    def __init__(self, parser: XmlParser) -> None:
        self.parser = parser
        self.finder = SentenceFinder()
        self.is_cut = False
        self._endpoint_indices: dict[Element, int] = {}
        self._trees: list[Element] = []

    @cached_property
    def link_scan(self) -> LinkScan:
        return scan_links(self.parser)

    def iter_parts(self) -> Iterator[list[ParsedSentence]]:
        """Yield the sentences of each part. The list and its line numbers are valid until the next part."""
        part: list[ParsedSentence] = []
        endpoint_count = 0
        for sentence in self._iter_sentences():
            if sentence.endpoints:
                indices = [self._endpoint_indices.pop(entry.element) for entry in sentence.endpoints]
                if endpoint_count >= MAX_PART_ENDPOINTS and self.link_scan.can_cut_before(indices[0]):
                    self.is_cut = True
                    yield part
                    self._release_line_numbers(sentence)
                    part.clear()
                    endpoint_count = 0
                endpoint_count += len(indices)
            part.append(sentence)
        yield part

    def _release_line_numbers(self, next_sentence: ParsedSentence) -> None:
        """Discard the line numbers of the trees that end before `next_sentence`."""
        current_root = next_sentence.endpoints[0].element.getroottree().getroot()
        while self._trees[0] is not current_root:
            self.parser.release_line_numbers(self._trees.pop(0))

    def _iter_sentences(self) -> Iterator[ParsedSentence]:
        sentences = self.finder.sentences
        for tree in self._iter_trees():
            self._trees.append(tree)
            with report_deep_nesting(self.parser, tree):
                self.finder.add_tree(tree)
            yield from sentences[:-1]  # the next tree may add links to the last sentence
            del sentences[:-1]
        self.finder.attach_pending_links()
        yield from sentences

    def _iter_trees(self) -> Iterator[Element]:
        """Yield the file as consecutive trees, each with a copy of the elements that are open at its end."""
        endpoint_count = 0
        for elements in self.parser.iter_started_elements():
            endpoints = [element for element in elements if get_role(element.tag) in ENDPOINT_ROLES]
            self._endpoint_indices.update(zip(endpoints, count(endpoint_count), strict=False))
            endpoint_count += len(endpoints)
            if endpoint_count > MAX_PART_ENDPOINTS:  # a shorter file stays one tree
                boundary = next(filter(_starts_sentence, reversed(elements)), None)
                if boundary is not None:
                    yield self._detach_preceding(boundary)
        yield self.parser.root

    def _detach_preceding(self, boundary: Element) -> Element:
        """Move all that precedes `boundary` to a new tree, except the text of its sentence."""
        copy = None
        for parent, child in pairwise([*reversed(list(boundary.iterancestors())), boundary]):
            # An element from `makeelement` would have no document, and lxml frees those in quadratic time.
            parent_copy = etree.Element(parent.tag, dict(parent.items()), parent.nsmap)
            self.parser.copy_line_number(parent_copy, parent)
            parent_copy.text, parent.text = parent.text, None
            parent_copy.extend(list(child.itersiblings(preceding=True))[::-1])
            if copy is not None:
                copy.append(parent_copy)
            copy = parent_copy
        assert copy is not None
        if get_role(boundary.tag):
            parent.text, copy[-1].tail = copy[-1].tail, None
        return copy.getroottree().getroot()


def _starts_sentence(element: Element) -> bool:
    """Return whether `element` is a wrapper that follows another, or a bare sentence's first endpoint."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is None or parent is None:
        return False
    if role := get_role(element.tag):
        is_top_level = parent.getparent() is None
        return is_top_level and role in ENDPOINT_ROLES and get_role(previous.tag) in LINK_ROLES
    if previous.tag != element.tag or is_non_text(element.tag) or (previous.tail or "").strip():
        return False
    is_wrapper = get_local_name(previous.tag) in SENTENCE_TAGS or (
        {get_role(inner.tag) for inner in previous.iter()} >= ENDPOINT_ROLES
        and not (parent.text or "").strip()
    )
    return is_wrapper and not any(
        get_role(ancestor.tag) or is_non_text(ancestor.tag) or get_local_name(ancestor.tag) in SENTENCE_TAGS
        for ancestor in element.iterancestors()
    )
