"""The sentence around a noun, as displayed to raters."""

import re
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from ..model import Document, Span
from ..model.sentence_index import SentenceIndex
from ..optional_dependencies import require_extra

GENERIC, NON_GENERIC = LABELS = ("GENERIC", "NON-GENERIC")

_WHITESPACE = re.compile(r"\s+")
# Wrapped text fills its lines, so a short line before a capital is a heading, a greeting or a list entry.
_HEADING = re.compile(r"^[^\n]{0,44}[^\s,;][ \t\r]*\n(?=[ \t]*[\"“(]?(\w))", re.MULTILINE)


class NounContext(NamedTuple):
    """A sentence split at its noun. `offset` is the sentence's start offset in its document."""

    before: str
    noun: str
    after: str
    offset: int

    @property
    def sentence(self) -> str:
        return self.before + self.noun + self.after

    @property
    def noun_offset(self) -> int:
        return self.offset + len(self.before)

    def collapse_whitespace(self) -> tuple[str, str, str]:
        """Return `before`, `noun` and `after`, with each run of whitespace replaced by one space."""
        before, noun, after = (_WHITESPACE.sub(" ", part) for part in (self.before, self.noun, self.after))
        return before, noun, after


class NounContextFinder:
    """Finds nouns' sentences, using a sentence splitter if the document has no sentence spans."""

    def __init__(self, document: Document, language: str) -> None:
        self._text = document.text or ""
        ranges = sorted((span.begin, span.end) for span in document.sentences)
        self._index = SentenceIndex(document, starmap(Span, ranges or _split_sentences(self._text, language)))

    def find_context(self, noun: Span) -> NounContext | None:
        """Return the context of `noun`, or None unless it is non-empty and lies within one sentence."""
        index = self._index.find_enclosing_index(noun)
        if index is None or not noun.begin < noun.end <= len(self._text):
            return None
        begin, end = self._index.sentences[index].begin, self._index.sentences[index].end
        before, after = self._text[begin : noun.begin].lstrip(), self._text[noun.end : end].rstrip()
        return NounContext(before, self._text[noun.begin : noun.end], after, noun.begin - len(before))


def _split_sentences(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each sentence of `text`."""
    with require_extra("study"):
        import sentencex

    for begin, end in _split_at_headings(text):
        # The splitter would take the end of a wrapped line for the end of a sentence.
        passage = re.sub(r"(?<=\S)[ \t\r]*\n(?![ \t\r]*\n)", lambda gap: " " * len(gap[0]), text[begin:end])
        for boundary in sentencex.get_sentence_boundaries(language, passage):
            yield begin + boundary["start_index"], begin + boundary["end_index"]


def _split_at_headings(text: str) -> Iterable[tuple[int, int]]:
    """Return the offset ranges of `text` that result from splitting after each heading."""
    offsets = [heading.end() for heading in _HEADING.finditer(text) if heading[1].isupper()]
    return zip([0, *offsets], [*offsets, len(text)], strict=True)
