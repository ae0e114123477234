"""Presents any document as sentences of tokens, which is how all sense formats store their text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from corpus_tools.model import Document, SenseItem, Span, Token

from .extra_keys import WORD_INDEX
from .segmentation import find_line_starts, tokenize_text
from .text_builder import make_token_span, split_tokens

_SENTENCE_ENDS = frozenset([".", "!", "?", "...", "…", "。", "\uff01", "\uff1f", "।", "؟"])
_CLOSING_PUNCTUATION = frozenset(["''", "»", "”", ")"])
_TOKEN_ID_PATTERN = re.compile(r"(.*\bs\d+)\.t(\d{1,6})")


def make_word_span(tokens: list[Token], index: int) -> Span:
    """Return the span of `tokens[index]`, with `WORD_INDEX` if the token shares its written form."""
    span = make_token_span(tokens[index])
    if tokens[index].text is not None:
        first_index = index
        while first_index and tokens[first_index - 1].begin == span.begin:
            first_index -= 1
        span.extra[WORD_INDEX] = str(index - first_index)
    return span


class TokenizedText:
    """Non-overlapping tokens that cover a document's text, split so that no sense item begins inside one.

    With `keep_contractions`, all words that share one written form are retained.
    """

    def __init__(self, document: Document, *, keep_contractions: bool = False) -> None:
        self.document = document
        self.text = document.text or ""
        covering_tokens = list(self._iter_covering_tokens(keep_contractions=keep_contractions))
        self.tokens = list(self._split_at_items(covering_tokens))
        self._begins = [token.begin for token in self.tokens]
        self._ends = [token.end for token in self.tokens]

    def get_range(self, span: Span) -> range:
        """Return the indices of the tokens that `span` covers."""
        if span.end <= span.begin:
            return range(0)
        token_range = range(bisect_right(self._ends, span.begin), bisect_left(self._begins, span.end))
        index = span.extra.get(WORD_INDEX, "")
        if index.isdecimal() and len(index) < 4 and int(index) < len(token_range):
            return token_range[int(index) : int(index) + 1]
        return token_range

    def get_item_ranges(self, item: SenseItem) -> list[range]:
        """Return the token range of each span of `item` that covers any token."""
        return list(filter(None, map(self.get_range, item.get_spans())))

    def get_item_indices(self, item: SenseItem) -> list[int]:
        """Return the sorted token indices of `item`, or none if they are not all in one sentence."""
        indices = sorted({index for span in item.get_spans() for index in self.get_range(span)})
        return indices if indices and self.is_in_one_sentence(range(indices[0], indices[-1] + 1)) else []

    def get_text(self, token_range: range) -> str:
        return self.text[self._begins[token_range[0]] : self._ends[token_range[-1]]]

    def get_space_before(self, index: int) -> str:
        """Return the whitespace before token `index`, or after the last token if `index` is past the end."""
        end = self._begins[index] if index < len(self.tokens) else len(self.text)
        return self.text[self._ends[index - 1] if index else 0 : end]

    def get_sentence_index(self, token_index: int) -> int:
        return bisect_right(self._sentence_starts, token_index) - 1

    def is_in_one_sentence(self, token_range: range) -> bool:
        get_index = self.get_sentence_index
        return bool(token_range) and get_index(token_range[0]) == get_index(token_range[-1])

    def iter_words(self, token_range: range) -> Iterator[tuple[SenseItem | None, range]]:
        """Partition `token_range` into the items that one element can represent, and single tokens."""
        index = token_range.start
        while index < token_range.stop:
            item, word_range = self._contiguous_items.get(index) or (None, range(index, index + 1))
            yield item, word_range
            index = word_range.stop

    @cached_property
    def _contiguous_items(self) -> dict[int, tuple[SenseItem, range]]:
        """Each item that one element can represent, with its token range, by the start of that range.

        A discontinuous multiword is represented by its head. Of two overlapping items, the earlier is
        retained.
        """
        occupied = bytearray(len(self.tokens))
        items_by_start = {}
        for item in self.document.senses:
            ranges = sorted(self.get_item_ranges(item), key=attrgetter("start"))
            is_contiguous = bool(ranges) and all(left.stop >= right.start for left, right in pairwise(ranges))
            full_range = [range(ranges[0].start, max(part.stop for part in ranges))] if is_contiguous else []
            for candidate in (*full_range, *map(self.get_range, item.heads[:1] or item.words[:1])):
                is_free = occupied.find(1, candidate.start, candidate.stop) < 0
                if is_free and self.is_in_one_sentence(candidate):
                    occupied[candidate.start : candidate.stop] = b"\1" * len(candidate)
                    items_by_start[candidate.start] = item, candidate
                    break
        return items_by_start

    @cached_property
    def sentences(self) -> list[tuple[Span | None, range]]:
        """The span and token range of each sentence. The span is None where the document has no sentence."""
        sentence_by_start: dict[int, Span] = {}
        starts = {0, len(self.tokens)}
        for sentence in self.document.sentences:
            if token_range := self.get_range(sentence):
                sentence_by_start.setdefault(token_range.start, sentence)
                starts.update((token_range.start, token_range.stop))
        if not sentence_by_start:
            starts.update(self._infer_sentence_starts())
        return [(sentence_by_start.get(start), range(start, end)) for start, end in pairwise(sorted(starts))]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [token_range.start for _, token_range in self.sentences]

    def _infer_sentence_starts(self) -> list[int]:
        """Return the starts that punctuation and Senseval ids imply, except those inside a multiword."""
        forms = [self.text[token.begin : token.end] for token in self.tokens]
        starts, sentence_ended = set(), False
        is_untokenized, is_cased = not self.document.tokens, not self.text.islower()
        for index, form in enumerate(forms):
            is_attached = is_untokenized and not self.get_space_before(index) and not form.isalnum()
            is_trailing = is_attached or form in _CLOSING_PUNCTUATION or form in _SENTENCE_ENDS
            if sentence_ended and not is_trailing:
                if not (is_untokenized and is_cased and form[0].islower()):
                    starts.add(index)
                sentence_ended = False
            sentence_ended = sentence_ended or form in _SENTENCE_ENDS
        if is_untokenized:
            starts.update(bisect_left(self._begins, offset) for offset in find_line_starts(self.text))
            starts.discard(len(forms))
        extents = []
        for item in self.document.senses:
            if ranges := self.get_item_ranges(item):
                extents.append((ranges[0].start, max(part.stop for part in ranges), item))
        extents.sort(key=lambda extent: extent[0])
        no_break = bytearray(len(forms))
        for (start, stop, item), (next_start, _, next_item) in pairwise(extents):
            id_match, next_match = map(_TOKEN_ID_PATTERN.fullmatch, (item.id, next_item.id))
            if id_match and next_match and id_match[1] == next_match[1]:
                no_break[start + 1 : next_start + 1] = b"\1" * (next_start - start)
            elif id_match and next_match and stop <= next_start:
                # In releases without sentences, the id counts the tokens before its head.
                heads = next_item.heads
                id_start = self.get_range(heads[0]).start - int(next_match[2]) if heads else -1
                if stop <= id_start <= next_start and not forms[id_start - 1].isalnum():
                    no_break[id_start + 1 : next_start + 1] = b"\1" * (next_start - id_start)
                    starts.add(id_start)
                    starts.difference_update(range(max(stop, id_start - 2), id_start))
                elif starts.isdisjoint(range(stop, next_start + 1)):
                    starts.add(min(max(id_start, stop), next_start))
        for start, stop, _ in extents:
            no_break[start + 1 : stop] = b"\1" * (stop - start - 1)
        return [start for start in starts if not no_break[start]]

    def _iter_covering_tokens(self, *, keep_contractions: bool) -> Iterator[Token]:
        text, previous = self.text, Token(0, 0)
        if not self.document.tokens:
            yield from tokenize_text(text)
            return
        for token in sorted(self.document.tokens, key=attrgetter("begin")):
            begin, end = token.begin, token.end
            if not begin < end <= len(text) or text[begin:end].isspace():
                continue
            if begin >= previous.end:
                if (gap := text[previous.end : begin]) and not gap.isspace():
                    yield from split_tokens(gap, previous.end)
                yield (previous := token)
            elif keep_contractions and (begin, end) == (previous.begin, previous.end):
                yield token
        yield from split_tokens(text[previous.end :], previous.end)

    def _split_at_items(self, tokens: list[Token]) -> Iterator[Token]:
        spans = (span for item in self.document.senses for span in item.get_spans() if span.begin < span.end)
        boundaries = {offset for span in spans for offset in (span.begin, span.end)}
        boundaries.difference_update(map(attrgetter("begin"), tokens), map(attrgetter("end"), tokens))
        offsets, split_end = sorted(boundaries), 0
        for token in tokens:
            inner_cuts = (
                offsets and offsets[bisect_right(offsets, token.begin) : bisect_left(offsets, token.end)]
            )
            if not inner_cuts:
                yield token
            elif token.end > split_end:
                split_end = token.end
                for begin, end in pairwise([token.begin, *inner_cuts, token.end]):
                    yield from split_tokens(self.text[begin:end], begin)
