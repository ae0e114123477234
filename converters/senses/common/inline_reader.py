"""Reads running text in which `<head>` and `<sat>` elements enclose the annotated words."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from corpus_tools.model import Span, Token
from corpus_tools.model.extra_keys import MISSING_SATELLITES, ORPHAN_SATELLITE
from corpus_tools.reading.xml_parser import Element, XmlParser

from .text_builder import TextBuilder

_WORD_TAGS = frozenset({"head", "sat", "w", "wf"})
_FIRST_UNSPACED_SCRIPT = "\u0e00"


@dataclass(slots=True)
class InlineTag:
    """A `<head>` or `<sat>`. Its `lemma` and `pos` attributes have been moved to `token`."""

    token: Token
    attributes: dict[str, str]
    is_referenced: bool = False


class InlineReader:
    """Adds mixed content to `builder`.

    `repair` is applied to all text; `sentence_tags` name the sentences.
    """

    def __init__(
        self,
        parser: XmlParser,
        builder: TextBuilder,
        sentence_tags: tuple[str, ...] = (),
        repair: Callable[[str], str] = str,
    ) -> None:
        self.parser, self.builder = parser, builder
        self._sentence_tags, self._repair = sentence_tags, repair
        self._satellites: dict[str, list[InlineTag]] = {}

    def read_content(self, parent: Element) -> list[InlineTag]:
        """Add the content of `parent` to the text, and return its heads."""
        heads: list[InlineTag] = []
        # Each open element, with an iterator over its remaining children and its first token's index.
        stack = [(parent, iter(parent), len(self.builder.tokens))]
        self._add_text(parent.text)
        while stack:
            for element in stack[-1][1]:
                if (tag := element.tag) in _WORD_TAGS:
                    self._read_word(element, heads)
                elif tag != "answer":
                    stack.append((element, iter(element), len(self.builder.tokens)))
                    self._add_text(element.text)
                    break
                self._add_text(element.tail)
            else:
                element, _, first_token_index = stack.pop()
                if stack:
                    self._close_element(element, first_token_index)
        return heads

    def resolve_satellites(self, head: InlineTag, extra: dict[str, str]) -> list[Span]:
        """Return the spans of the satellites that `head` refers to, and record unresolved ids in `extra`."""
        spans, missing_ids = [], []
        for satellite_id in dict.fromkeys(head.attributes.pop("sats", "").split()):
            if not (candidates := self._satellites.get(satellite_id)):
                missing_ids.append(satellite_id)
                continue
            begin = head.token.begin
            index = bisect_left(candidates, begin, key=lambda satellite: satellite.token.begin)
            neighbours = candidates[max(index - 1, 0) : index + 1]
            nearest = min(neighbours, key=lambda satellite: abs(satellite.token.begin - begin))
            token, nearest.is_referenced = nearest.token, True
            spans.append(
                Span(
                    token.begin,
                    token.end,
                    None,
                    satellite_id,
                    extra=nearest.attributes.copy(),
                    line=token.line,
                )
            )
        if missing_ids:
            extra[MISSING_SATELLITES] = " ".join([*extra.get(MISSING_SATELLITES, "").split(), *missing_ids])
        return spans

    def flag_orphan_satellites(self) -> None:
        """Flag the tokens of unreferenced satellites. Call this after `resolve_satellites` for all heads."""
        for satellite_id, candidates in self._satellites.items():
            for satellite in candidates:
                if not satellite.is_referenced:
                    satellite.token.extra = satellite.attributes | {ORPHAN_SATELLITE: satellite_id}
        self._satellites.clear()

    def _close_element(self, element: Element, first_token_index: int) -> None:
        if element.tag in self._sentence_tags:
            extra = dict(element.items())
            sentence_id = extra.pop("id", None)
            self.builder.add_sentence(first_token_index, sentence_id, extra, self.parser.get_line(element))
        else:
            self.parser.source.excluded_counts[f"<{element.tag!s}> tags, but not their text"] += 1
        self._add_text(element.tail)

    def _read_word(self, element: Element, heads: list[InlineTag]) -> None:
        attributes = dict(element.items())
        if len(element):
            for descendant in element.iterdescendants("w", "wf"):
                attributes = dict(descendant.items()) | attributes
            content = self._repair("".join(element.itertext()))
        else:
            content = self._repair(element.text or "")
        before, form, after = content.partition(form) if (form := content.strip()) else (content, "", "")
        self._separate_words(content)
        if before:
            self.builder.add_text(before)
        token = self.builder.add_token(form, after, self.parser.get_line(element))
        token.lemma, token.pos = attributes.pop("lemma", None) or None, attributes.pop("pos", None) or None
        if (tag := element.tag) == "head":
            heads.append(InlineTag(token, attributes))
        elif tag == "sat":
            satellite_id = attributes.pop("id", "").strip()
            self._satellites.setdefault(satellite_id, []).append(InlineTag(token, attributes))
        else:
            token.id, token.extra = attributes.pop("id", None) or None, attributes

    def _add_text(self, piece: str | None) -> None:
        if piece == "\n":  # the usual text between two tags
            self.builder.add_text(piece)
        elif piece:
            self._separate_words(piece)
            self.builder.add_words(self._repair(piece))

    def _separate_words(self, piece: str) -> None:
        """Add a space before `piece` if only a tag separates two words, as in `<head>preso</head>subito`."""
        pieces = self.builder.pieces
        if pieces and pieces[-1][-1:].isalnum() and piece[:1].isalnum() and piece[0] < _FIRST_UNSPACED_SCRIPT:
            self.builder.add_text(" ")
