"""Diagnosis of why a span's offsets do not match its quoted text, and where the span belongs."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ..messages import format_count
from ..text import remove_whitespace, replace_whitespace
from .records import LAYOUT_PREFIX, Span

QUOTATION_KEY = LAYOUT_PREFIX + "quotation"
"""The item extra that has the quotation of all its spans, where the spans' own quotations do not."""

_MAX_SHIFT = 300
_MAX_OCCURRENCES = 40
_MAX_DISTANT_SHIFTS = 5
_MIN_SHIFT_SUPPORT = 3

Offsets = tuple[int, int]


def equals_ignoring_whitespace(text: str, quotation: str) -> bool:
    return remove_whitespace(text) == remove_whitespace(quotation)


class OffsetCause(NamedTuple):
    """A possible reason for wrong offsets. `correct` maps a begin and an end to the right ones."""

    hint: str
    correct: Callable[[int, int], Offsets]
    is_convention: bool = True


class OffsetDiagnoser:
    """Explains the `misquoted_spans` of `text` together, because they mostly share one cause."""

    def __init__(self, text: str, misquoted_spans: Sequence[Span]) -> None:
        self._text, self._spans = replace_whitespace(text), misquoted_spans
        self._conventions = list(_iter_conventions(text))
        self._causes = {id(span): self._list_causes(span) for span in misquoted_spans}
        self._support = Counter(cause.hint for causes in self._causes.values() for cause in causes)

    def format_hint(self, span: Span) -> str:
        """Return the most likely reason why `span.text` is not at the offsets of `span`."""
        cause = self.find_certain_cause(span) or next(iter(self._causes[id(span)]), None)
        if span.text and self._text.startswith(span.text, span.begin):
            expected_end = span.begin + len(span.text)
            if not cause or cause.correct(span.begin, span.end) == (span.begin, expected_end):
                question = ": is it inclusive?" if expected_end == span.end + 1 else ""
                return f"the end should be {expected_end}{question}"
        return cause.hint if cause else "correct the offsets or the quoted text"

    def find_certain_cause(self, span: Span) -> OffsetCause | None:
        """Return the cause that explains `span`, or None if another one would put it elsewhere just as well.

        Among several, a cause wins if it explains more of the spans, or as many and is a known convention.
        """
        causes = sorted(self._causes.get(id(span), ()), key=self._get_rank, reverse=True)
        if not causes:
            return None
        best, offsets = causes[0], causes[0].correct(span.begin, span.end)
        runner_up = next((cause for cause in causes if cause.correct(span.begin, span.end) != offsets), None)
        return best if runner_up is None or self._get_rank(runner_up) < self._get_rank(best) else None

    def _get_rank(self, cause: OffsetCause) -> tuple[int, bool]:
        support = self._support[cause.hint]
        is_significant = cause.is_convention or support >= min(_MIN_SHIFT_SUPPORT, len(self._spans))
        return support if is_significant else 1, cause.is_convention

    def _list_causes(self, span: Span) -> list[OffsetCause]:
        """Return each cause under which the text has the quotation of `span`, conventions first."""
        quotation = replace_whitespace(span.text or "")
        shifts = {*self._iter_nearby_shifts(span.begin, quotation), *self._distant_shifts}
        length_change = len(quotation) - (span.end - span.begin)
        causes = [
            *self._conventions,
            *(_make_shift(shift, length_change) for shift in sorted(shifts, key=abs)),
        ]
        return [
            cause for cause in causes if self._is_quoted_at(cause.correct(span.begin, span.end), quotation)
        ]

    def _is_quoted_at(self, offsets: Offsets, quotation: str) -> bool:
        begin, end = offsets
        actual = self._text[begin:end] if 0 <= begin < end <= len(self._text) else ""
        has_same_edges = actual[:1] == quotation[:1] and actual[-1:] == quotation[-1:]
        return bool(actual) and has_same_edges and actual.split() == quotation.split()

    def _iter_nearby_shifts(self, begin: int, quotation: str) -> Iterator[int]:
        start, stop = max(0, begin - _MAX_SHIFT), begin + _MAX_SHIFT + len(quotation)
        while quotation and (start := self._text.find(quotation, start, stop)) >= 0:
            yield start - begin
            start += 1

    @cached_property
    def _distant_shifts(self) -> list[int]:
        """The shifts of any size that several of the longest quotations share, as after a new header."""
        shifts: Counter[int] = Counter()
        for span in sorted(self._spans, key=lambda span: span.begin - span.end)[:_MAX_DISTANT_SHIFTS]:
            matches = re.finditer(re.escape(replace_whitespace(span.text or "")), self._text)
            shifts.update(match.start() - span.begin for match in islice(matches, _MAX_OCCURRENCES))
        min_count = max(2, min(_MIN_SHIFT_SUPPORT, len(self._spans)))
        return [shift for shift, count in shifts.most_common(_MAX_DISTANT_SHIFTS) if count >= min_count]


def _make_shift(shift: int, length_change: int) -> OffsetCause:
    hint = f"that text stands {format_count(abs(shift), 'character')} {'later' if shift > 0 else 'earlier'}"
    return OffsetCause(
        hint, lambda begin, end: (begin + shift, end + shift + length_change), is_convention=False
    )


def _iter_conventions(text: str) -> Iterator[OffsetCause]:
    """Yield the ways of counting that differ from code points on `text`."""
    conventions: list[tuple[str, str, Callable[[str], int]]] = [
        ("the offsets count CRLF as one character: was the text saved on Windows?", "\r\n", lambda _: 1),
        ("the offsets count line ends as CRLF, but the text has LF", "(?<!\r)\n", lambda _: 2),
        ("the offsets count UTF-16 units, not characters", "[\U00010000-\U0010ffff]", lambda _: 2),
        ("the offsets count UTF-8 bytes, not characters", "[^\0-\x7f]", _count_utf8_bytes),
    ]
    for hint, pattern, count_units in conventions:
        if matches := list(re.finditer(pattern, text)):
            yield OffsetCause(hint, _make_unit_converter(matches, count_units))
    yield OffsetCause("the end is inclusive", lambda begin, end: (begin, end + 1))


def _count_utf8_bytes(character: str) -> int:
    return len(character.encode(errors="surrogatepass"))


def _make_unit_converter(
    matches: Sequence[re.Match[str]], count_units: Callable[[str], int]
) -> Callable[[int, int], Offsets]:
    """Return a converter from units to code points, where each of `matches` has `count_units` units."""
    unit_ends, surpluses = [0], [0]
    for match in matches:
        surpluses.append(surpluses[-1] + count_units(match[0]) - len(match[0]))
        unit_ends.append(match.end() + surpluses[-1])

    def convert_offset(offset: int) -> int:
        return offset - surpluses[bisect_right(unit_ends, offset) - 1]

    return lambda begin, end: (convert_offset(begin), convert_offset(end))
