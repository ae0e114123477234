"""The rows of a written document: its tokens, and the subtokens where a span begins or ends inside one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from corpus_tools.model import Document, Span, Token

S = TypeVar("S", bound=Span)

_WORD = r"\w+|[^\w\s]+"


class TokenRow(NamedTuple):
    name: str
    begin: int
    end: int


class SentenceRows(NamedTuple):
    id: str | None
    begin: int
    end: int
    tokens: range


class TokenGrid:
    """The rows of a document. Text outside its tokens and sentences is split at words and at newlines."""

    def __init__(self, document: Document) -> None:
        self.text = document.text or ""
        self.tokens = list(self._complete_tokens(_select_disjoint_spans(document.tokens, self.text)))
        self._begins = [token.begin for token in self.tokens]
        self._ends = [token.end for token in self.tokens]
        self.sentences = list(self._complete_sentences(_select_disjoint_spans(document.sentences, self.text)))
        self.rows = [
            TokenRow(f"{number}-{position}", self._begins[index], self._ends[index])
            for number, sentence in enumerate(self.sentences, 1)
            for position, index in enumerate(sentence.tokens, 1)
        ]
        self.subtoken_rows: dict[int, dict[tuple[int, int], TokenRow]] = {}

    def get_row_ids(self, span: Span) -> list[str]:
        """Return the rows that `span` covers. A boundary in white space moves to the nearest token."""
        begin, end = span.begin, span.end
        if not (self.tokens and begin <= end <= len(self.text)):
            return []
        covered = range(bisect_right(self._ends, begin), bisect_left(self._begins, end))
        if begin < end and covered:
            return [self._get_row_id(index, begin, end) for index in covered]
        index = bisect_left(self._ends, begin)
        if index == len(self.tokens) or self._begins[index] > begin:
            index = max(index - 1, 0)
        offset = min(max(begin, self._begins[index]), self._ends[index])
        return [self._get_row_id(index, offset, offset)]

    def _get_row_id(self, index: int, begin: int, end: int) -> str:
        token_row = self.rows[index]
        if begin <= token_row.begin and token_row.end <= end:
            return token_row.name
        offsets = max(begin, token_row.begin), min(end, token_row.end)
        rows = self.subtoken_rows.setdefault(index, {})
        return rows.setdefault(offsets, TokenRow(f"{token_row.name}.{len(rows) + 1}", *offsets)).name

    def _complete_tokens(self, existing: Sequence[Token]) -> Iterator[Token]:
        words, offset = re.compile(_WORD).finditer, 0
        for token in existing:
            if token.begin > offset and not self.text[offset : token.begin].isspace():
                yield from (Token(*word.span()) for word in words(self.text, offset, token.begin))
            yield token
            offset = token.end
        yield from (Token(*word.span()) for word in words(self.text, offset))

    def _complete_sentences(self, existing: Sequence[Span]) -> Iterator[SentenceRows]:
        offset = 0
        for sentence in existing:
            first, last = bisect_left(self._begins, sentence.begin), bisect_left(self._begins, sentence.end)
            if first < last:
                yield from self._split_at_newlines(offset, first)
                end = max(self._ends[last - 1], sentence.end)
                yield SentenceRows(sentence.id, self._begins[first], end, range(first, last))
                offset = last
        yield from self._split_at_newlines(offset, len(self.tokens))

    def _split_at_newlines(self, first: int, stop: int) -> Iterator[SentenceRows]:
        for index in range(first, stop):
            if index + 1 == stop or "\n" in self.text[self._ends[index] : self._begins[index + 1]]:
                yield SentenceRows(None, self._begins[first], self._ends[index], range(first, index + 1))
                first = index + 1


def _select_disjoint_spans(spans: Sequence[S], text: str) -> list[S]:
    """Return those `spans` that lie within `text` and do not overlap an earlier one, in order."""
    selected: list[S] = []
    for span in sorted(spans, key=lambda candidate: candidate.begin):
        if (selected[-1].end if selected else 0) <= span.begin < span.end <= len(text):
            selected.append(span)
    return selected
