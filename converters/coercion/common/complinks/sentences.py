"""Finds the sentences of a CompLink file, with or without wrapper elements."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from typing import TypeVar, cast

from corpus_tools.reading.xml_parser import Element

from ....common.unknown_elements import store_unknown_element
from ..mixed_content import NOTE_TAGS, ElementRange, RunningText, trim_range
from .dialects import ENDPOINT_ROLES, LINK_ROLES, ROLES, SENTENCE_TAGS

T = TypeVar("T")

_FULL_STOP_PATTERN = r"[.!?…][\"'”’»)\]]*"
_SENTENCE_END_PATTERN = re.compile(rf"{_FULL_STOP_PATTERN}[ \t]*\n|\n[ \t]*\n")


@dataclass(slots=True)
class ParsedSentence:
    """The range `begin` to `end` of `text`, which may contain other sentences too.

    `wrappers` are the enclosing elements, outermost first and without the root. `endpoints` are the
    selectors and targets.
    """

    text: str
    begin: int
    end: int
    wrappers: tuple[Element, ...]
    endpoints: list[ElementRange] = field(default_factory=list)
    inline_elements: list[ElementRange] = field(default_factory=list)
    links: list[Element] = field(default_factory=list)
    extra: dict[str, str] = field(default_factory=dict)


def _cache_per_tag(function: Callable[[object], T]) -> Callable[[object], T]:
    """Apply `lru_cache` to `function`, and accept the type of `Element.tag`, which is not `Hashable`."""
    return cast(Callable[[object], T], lru_cache(maxsize=256)(function))


@_cache_per_tag
def get_local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2].lower()


@_cache_per_tag
def get_role(tag: object) -> str:
    """Return the role of the elements with `tag`, or an empty string if they have none."""
    return ROLES.get(get_local_name(tag), "")


@_cache_per_tag
def is_non_text(tag: object) -> bool:
    return get_role(tag) in LINK_ROLES or get_local_name(tag) in NOTE_TAGS


class _RoleIndex:
    """The roles in the tree `root`, computed on demand."""

    def __init__(self, root: Element) -> None:
        self._root = root

    @cached_property
    def descendant_roles(self) -> dict[Element, set[str]]:
        """The roles below each element. Never computed for a file whose sentences have sentence tags."""
        roles_by_element: dict[Element, set[str]] = {}
        for element in self._root.iter():
            if role := get_role(element.tag):
                for ancestor in element.iterancestors():
                    if role in (roles := roles_by_element.setdefault(ancestor, set())):
                        break
                    roles.add(role)
        return roles_by_element

    @cached_property
    def wrapper_names(self) -> set[str]:
        return {
            get_local_name(element.tag) for element in self.descendant_roles if self.has_endpoints(element)
        }

    def has_endpoints(self, element: Element) -> bool:
        return not ENDPOINT_ROLES.isdisjoint(self.descendant_roles.get(element, ()))


class SentenceFinder:
    """Splits trees into `sentences`. `preamble` collects the links and other elements before the first."""

    def __init__(self) -> None:
        self.preamble = ParsedSentence("", 0, 0, ())
        self.sentences: list[ParsedSentence] = []
        self._pending_links: list[Element] = []
        """Links that precede the text of their wrapper."""

    def add_tree(self, root: Element) -> None:
        """Append the sentences below `root`, which continues the earlier trees."""
        self._roles = _RoleIndex(root)
        self._visit_element(root, ())

    def attach_pending_links(self) -> None:
        """Give the last sentence the links that no text follows. Call this after the last tree."""
        self._last_sentence.links += self._pending_links

    @property
    def _last_sentence(self) -> ParsedSentence:
        return self.sentences[-1] if self.sentences else self.preamble

    def _visit_element(self, parent: Element, wrappers: tuple[Element, ...]) -> None:
        children = {child: get_role(child.tag) for child in parent[:]}
        is_text = not ENDPOINT_ROLES.isdisjoint(children.values()) or bool((parent.text or "").strip())
        blocks = {
            child
            for child, role in children.items()
            if not role and self._is_block(child, within_text=is_text)
        }
        content = RunningText(is_non_text)
        content.add_text(parent.text)
        for child, role in children.items():
            if blocks and (child in blocks or not (is_text or role)):
                self._add_sentences(content, wrappers)
                content = RunningText(is_non_text)
                if child in blocks or child in self._roles.descendant_roles:
                    self._visit_element(child, (*wrappers, child))
                else:
                    store_unknown_element(child, self._last_sentence.extra)
            else:
                content.add_element(child)
            content.add_text(child.tail)
        self._add_sentences(content, wrappers)

    def _is_block(self, element: Element, *, within_text: bool) -> bool:
        """Return whether `element` contains complete sentences or links, as opposed to a phrase."""
        if (name := get_local_name(element.tag)) in SENTENCE_TAGS:
            return True
        roles = self._roles.descendant_roles.get(element, ())
        if not LINK_ROLES.isdisjoint(roles):
            return True
        if within_text or name not in self._roles.wrapper_names:
            return False
        return len(roles) == 2 or len("".join(element.itertext()).split()) > 1

    def _add_sentences(self, content: RunningText, wrappers: tuple[Element, ...]) -> None:
        text = content.text
        if not content.ranges and not text.strip():
            return
        boundaries = [0, len(text)]
        if not (wrappers and get_local_name(wrappers[-1].tag) in SENTENCE_TAGS):
            boundaries[1:1] = _find_boundaries(text, content.ranges, is_wrapped=bool(wrappers))
        sentences = [
            ParsedSentence(text, *trim_range(text, *pair), wrappers) for pair in pairwise(boundaries)
        ]
        index = 0
        for element_range in content.ranges:
            role = get_role(element_range.tag)
            # At a boundary, a link belongs to the earlier sentence, and a selector or target to the later.
            offset = element_range.begin if role in ENDPOINT_ROLES else element_range.begin - 1
            while index + 2 < len(boundaries) and offset >= boundaries[index + 1]:
                index += 1
            if role in ENDPOINT_ROLES:
                sentences[index].endpoints.append(element_range)
            elif role:
                sentences[index].links.append(element_range.element)
            else:
                sentences[index].inline_elements.append(element_range)
        for sentence in sentences:
            self._add_sentence(sentence)

    def _add_sentence(self, sentence: ParsedSentence) -> None:
        """Append `sentence` or, if it is empty, give its links and other elements to a neighbour."""
        has_content = sentence.begin < sentence.end or sentence.endpoints
        if has_content:
            sentence.links[:0], self._pending_links = self._pending_links, []
            self.sentences.append(sentence)
        else:
            wrappers = sentence.wrappers
            is_new_wrapper = wrappers and wrappers[-1] not in self._last_sentence.wrappers
            starts_wrapper = is_new_wrapper and self._roles.has_endpoints(wrappers[-1])
            (self._pending_links if starts_wrapper else self._last_sentence.links).extend(sentence.links)
        other_ranges, sentence.inline_elements = sentence.inline_elements, []
        for element_range in other_ranges:
            if has_content and not is_non_text(element_range.tag):
                sentence.inline_elements.append(element_range)
            else:
                store_unknown_element(element_range.element, self._last_sentence.extra)


def _find_boundaries(text: str, ranges: Sequence[ElementRange], *, is_wrapped: bool) -> Iterator[int]:
    """Yield the offsets between the sentences of `text`: after their links or final punctuation."""
    role_ranges = (entry for entry in ranges if get_role(entry.tag))
    groups = [
        (key, list(group))
        for key, group in groupby(role_ranges, lambda entry: get_role(entry.tag) in ENDPOINT_ROLES)
    ]
    for index, (are_endpoints, group) in enumerate(groups):
        if are_endpoints:
            yield from _find_unlinked_boundaries(text, group)
        elif index + 1 < len(groups) or (not is_wrapped and text[group[-1].end :].strip()):
            yield group[-1].end


def _find_unlinked_boundaries(text: str, endpoints: Sequence[ElementRange]) -> Iterator[int]:
    """Yield the offsets between sentences that no link separates.

    Ambiguous sentences stay joined, which breaks no link.
    """
    if len(endpoints) <= 2:
        return
    roles = [get_role(endpoint.tag) for endpoint in endpoints]
    last_indices = {role: index for index, role in enumerate(roles)}
    gaps = [text[before.end : after.begin] for before, after in pairwise(endpoints)]
    seen_roles: set[str] = set()
    seen_ids: set[tuple[str, str | None]] = set()
    for index, gap in enumerate(gaps):
        seen_roles.add(roles[index])
        seen_ids.add((roles[index], _get_endpoint_id(endpoints[index])))
        next_id = _get_endpoint_id(endpoints[index + 1])
        id_repeats = next_id and (roles[index + 1], next_id) in seen_ids
        if not id_repeats and not (seen_roles == ENDPOINT_ROLES and min(last_indices.values()) > index):
            continue
        # Two single-line pairs around a line break indicate one sentence per line.
        is_line_based = index > 0 and "\n" not in "".join(gaps[index - 1 : index + 2 : 2])
        line_break = re.search("\n", gap) if id_repeats or is_line_based else None
        match = _SENTENCE_END_PATTERN.search(gap) or line_break
        if match := match or (re.search(rf"{_FULL_STOP_PATTERN}\s", gap) if id_repeats else None):
            yield endpoints[index].end + match.end()
            seen_roles, seen_ids = set(), set()


def _get_endpoint_id(endpoint: ElementRange) -> str | None:
    return endpoint.element.get("sid") or endpoint.element.get("id") or endpoint.element.get("nid")
