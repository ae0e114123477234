"""Serializes running text with `<head>` and `<sat>` elements around the annotated words."""

from typing import NamedTuple

from corpus_tools.model import SenseItem, Span
from corpus_tools.model.extra_keys import MISSING_SATELLITES, ORPHAN_SATELLITE
from corpus_tools.writing.xml import escape_text, format_attributes

from .corpus_writer import Attributes, IdAllocator, get_extra_attrs
from .tokenization import TokenizedText


class _WordElement(NamedTuple):
    tag: str
    token_range: range
    attributes: Attributes


class InlineWriter:
    """Collects the elements to put around tokens, and serializes them.

    `round_trip` is true if the document was read from this markup. `with_lemmas` enables `<w>`, `lemma`
    and `pos`.
    """

    def __init__(
        self, tokenized: TokenizedText, ids: IdAllocator, *, round_trip: bool, with_lemmas: bool
    ) -> None:
        self.tokenized, self._ids = tokenized, ids
        self._round_trip, self._with_lemmas = round_trip, with_lemmas
        self._elements: dict[int, _WordElement] = {}
        self._occupied = bytearray(len(tokenized.tokens))

    def add_item(
        self, item: SenseItem, item_id: str, attrs: Attributes, *, all_heads: bool = False
    ) -> range | None:
        """Add the elements of `item`. Return its head's token range, or None if that is unavailable."""
        spans = item.heads + item.words
        heads = item.heads if all_heads and item.heads else spans[:1]
        token_ranges = [self.tokenized.get_range(head) for head in heads]
        satellites = spans[len(heads) :] + item.satellites
        # An incomplete multiword would be given the sense of the complete one.
        satellites_fit = self._round_trip or all(map(self._is_valid_satellite, satellites))
        if not (token_ranges and satellites_fit and self._reserve_tokens(token_ranges[0])):
            return None
        added_ids = (self._add_satellite(span, f"{item_id}.s{i}") for i, span in enumerate(satellites))
        satellite_ids = list(filter(None, added_ids))
        satellite_ids += item.extra.get(MISSING_SATELLITES, "").split()
        attrs = [*attrs[:1], ("sats", " ".join(satellite_ids) or None), *attrs[1:]]
        for head_index, (head, token_range) in enumerate(zip(heads, token_ranges, strict=True)):
            if not head_index or self._reserve_tokens(token_range):
                extra_attrs = get_extra_attrs(head, round_trip=self._round_trip)
                head_attrs = extra_attrs if head_index else [*attrs, *extra_attrs]
                self._elements[token_range.start] = _WordElement("head", token_range, head_attrs)
        return token_ranges[0]

    def clear(self) -> None:
        for _, token_range, _ in self._elements.values():
            self._occupied[token_range.start : token_range.stop] = bytes(len(token_range))
        self._elements.clear()

    def serialize_range(self, token_range: range, separator: str | None) -> str:
        """Return the markup of `token_range`, joined by `separator`.

        If that is None, the original whitespace is used, with a space between adjacent untagged tokens.
        """
        tokenized, pieces = self.tokenized, []
        index, previous_untagged = token_range.start, False
        while index < token_range.stop:
            element = self._elements.get(index) or self._build_token_element(index)
            if index > token_range.start:
                gap = tokenized.get_space_before(index)
                pieces.append(
                    separator or escape_text(gap) or (" " if previous_untagged and not element else "")
                )
            if element:
                token, attrs = tokenized.tokens[index], element.attributes
                if self._with_lemmas and len(element.token_range) == 1:
                    attrs = [*attrs, ("lemma", token.lemma), ("pos", token.pos)]
                content = escape_text(tokenized.get_text(element.token_range))
                pieces.append(f"<{element.tag}{format_attributes(attrs)}>{content}</{element.tag}>")
                index = element.token_range.stop
            else:
                pieces.append(escape_text(tokenized.get_text(range(index, index + 1))))
                index += 1
            previous_untagged = not element
        return "".join(pieces)

    def _build_token_element(self, index: int) -> _WordElement | None:
        token, token_range = self.tokenized.tokens[index], range(index, index + 1)
        if not (token.extra or token.lemma or token.pos or token.id):
            return None
        attrs = get_extra_attrs(token, round_trip=self._round_trip)
        if ORPHAN_SATELLITE in token.extra:
            return _WordElement("sat", token_range, [("id", token.extra[ORPHAN_SATELLITE] or None), *attrs])
        return _WordElement("w", token_range, [("id", token.id), *attrs]) if self._with_lemmas else None

    def _add_satellite(self, span: Span, default_id: str) -> str | None:
        token_range = self.tokenized.get_range(span)
        if self._reserve_tokens(token_range):
            satellite_id = self._ids.get_id(span.id) if self._round_trip and span.id else default_id
            attrs = [("id", satellite_id), *get_extra_attrs(span, round_trip=self._round_trip)]
            self._elements[token_range.start] = _WordElement("sat", token_range, attrs)
        element = self._elements.get(token_range.start)  # two heads may share one
        return str(element.attributes[0][1]) if element and element[:2] == ("sat", token_range) else None

    def _is_valid_satellite(self, span: Span) -> bool:
        token_range = self.tokenized.get_range(span)
        element = self._elements.get(token_range.start, ())
        return self._is_available(token_range) or element[:2] == ("sat", token_range)

    def _is_available(self, token_range: range) -> bool:
        is_in_one_sentence = len(token_range) == 1 or self.tokenized.is_in_one_sentence(token_range)
        return is_in_one_sentence and self._occupied.find(1, token_range.start, token_range.stop) < 0

    def _reserve_tokens(self, token_range: range) -> bool:
        if is_available := self._is_available(token_range):
            self._occupied[token_range.start : token_range.stop] = b"\1" * len(token_range)
        return is_available
