"""Look-up of sentences by character offset."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter

from .document import Document
from .records import Span


class SentenceIndex:
    """The sentences of `document`, sorted by `begin`. If `sentences` is passed, it is indexed instead."""

    def __init__(self, document: Document, sentences: Iterable[Span] | None = None) -> None:
        self._text = document.text or ""
        self.sentences = sorted(
            document.sentences if sentences is None else sentences, key=attrgetter("begin")
        )
        self._begins = [sentence.begin for sentence in self.sentences]
        self.full_span = Span(0, len(self._text))

    def find_index(self, offset: int) -> int:
        """Return the index of the last sentence that begins at or before `offset`, or -1."""
        return bisect_right(self._begins, offset) - 1

    def find_enclosing_index(self, span: Span) -> int | None:
        """Return the index of the sentence that contains all of `span`, or None."""
        index = self.find_index(span.begin)
        return index if index >= 0 and span.begin <= span.end <= self.sentences[index].end else None

    def get_sentence(self, span: Span) -> Span:
        """Return the sentence in which `span` begins, or `full_span` if there is none."""
        index = self.find_index(span.begin)
        return (
            self.sentences[index]
            if index >= 0 and span.begin <= self.sentences[index].end
            else self.full_span
        )

    def get_context(self, span: Span, width: int) -> tuple[str, str]:
        """Return up to `width` characters before and after `span`, within its sentence."""
        sentence = self.get_sentence(span)
        before = self._text[max(sentence.begin, span.begin - width) : span.begin]
        return before, self._text[span.end : min(sentence.end, span.end + width)]
