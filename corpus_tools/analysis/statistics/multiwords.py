"""The length of a multiword and the size of its gaps, in words."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from ...model import LAYOUT_PREFIX, Document, SenseItem, Span

_CONTRACTION_INDEX_KEY = LAYOUT_PREFIX + "word"
_GAP_SIZE_KEY = LAYOUT_PREFIX + "gap"
_get_begin = attrgetter("begin")


def count_multiword_words(document: Document, item: SenseItem) -> int:
    """Return the word count of the text of `item` or, if that is 1 (`change-ringing`), of its lemma."""
    word_count = sum(_count_words(document.quote(span)) for span in item.get_spans())
    return word_count if word_count > 1 else _count_words(item.lemma or "")


def count_gap_words(document: Document, item: SenseItem) -> int:
    """Return the number of other words between the spans of `item`."""
    spans = item.get_spans()
    if document.tokens:
        ranges = sorted(get_token_range(document, span) for span in spans)
        return sum(max(0, begin - end) for (_, end), (begin, _) in pairwise(ranges))
    if item.extra.get(_GAP_SIZE_KEY, "").isdecimal():
        return int(item.extra[_GAP_SIZE_KEY])
    return sum(len((document.text or "")[left.end : right.begin].split()) for left, right in pairwise(spans))


def copy_with_gap_size(document: Document, item: SenseItem) -> SenseItem:
    """Return `item` with its gap size stored, so that `count_gap_words` needs no tokens."""
    if not item.is_multiword:
        return item
    return replace(item, extra=item.extra | {_GAP_SIZE_KEY: str(count_gap_words(document, item))})


def _count_words(text: str) -> int:
    return max(1, len(text.replace("_", " ").split()))


def get_token_range(document: Document, span: Span) -> tuple[int, int]:
    """Return the index of the first token of `span` in `document`, and the index after its last."""
    start = bisect_left(document.tokens, span.begin, key=_get_begin)
    # All tokens of a contraction, such as "a" and "le" in "alle", have the contraction's offsets.
    if (index := span.extra.get(_CONTRACTION_INDEX_KEY, "")).isdecimal():
        return start + int(index), start + int(index) + 1
    return start, bisect_left(document.tokens, span.end, key=_get_begin)
