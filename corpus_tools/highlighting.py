"""Text with highlighted ranges as HTML, for the report and for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from .text import abbreviate_range, get_surrounding_text

_CONTEXT_LENGTH = 60
_MAX_SEGMENT_LENGTH = 240

HIGHLIGHT_STYLE = """
.passage { font-family: Georgia, "Noto Serif", serif; line-height: 1.7; }
.passage mark { border-bottom: 2px solid #0065a0; background: #dcecf7; color: #1c2126; font-weight: 600; }
.passage mark.plain { border-bottom-width: 1px; background: #eef5fa; font-weight: inherit; }
.passage .highlight { display: inline-block; line-height: 1.3; text-align: center; }
.passage .highlight small { display: block; padding: 0 .2em; color: #0065a0; font: .68rem/1.2 system-ui, sans-serif; }
.passage .gap { border-bottom: 2px dotted #0065a0; }
"""  # noqa: E501

HighlightedRange = tuple[int, int, str]
"""The begin and end of a range, and the caption above it."""


class TextSegment(NamedTuple):
    """A run of text. `role` is None outside highlights, and `is_gap` is true between two parts of an item."""

    text: str
    role: str | None = None
    is_gap: bool = False


def segment_text(text: str, highlights: Iterable[HighlightedRange], *, mark_gaps: bool) -> list[TextSegment]:
    """Return the part of `text` around `highlights` as segments. Where they overlap, the shorter one wins."""
    ranges = [
        (min(begin, end, len(text)), min(max(begin, end), len(text)), role) for begin, end, role in highlights
    ]
    if not ranges:
        return []
    boundaries = sorted({offset for begin, end, _ in ranges for offset in (begin, end)})
    before, after = get_surrounding_text(text, boundaries[0], boundaries[-1], _CONTEXT_LENGTH)
    segments = [TextSegment(before)]
    for start, stop in pairwise(boundaries):
        covering = [(end - begin, role) for begin, end, role in ranges if begin <= start and stop <= end]
        content = abbreviate_range(text, start, stop, _MAX_SEGMENT_LENGTH // 2)
        segments.append(
            TextSegment(content, min(covering)[1] if covering else None, mark_gaps and not covering)
        )
    return [*segments, TextSegment(after)]


def render_passage(segments: Sequence[TextSegment]) -> str:
    """Return `segments` as an HTML paragraph, with all text escaped."""
    return f'<p class="passage" dir="auto">{"".join(map(_render_segment, segments))}</p>'


def _render_segment(segment: TextSegment) -> str:
    text = escape(segment.text)
    if segment.role:
        caption = f'<small dir="auto">{escape(segment.role)}</small>'
        return f'<span class="highlight">{caption}<mark>{text}</mark></span>'
    if segment.role is not None:
        return f'<mark class="plain">{text}</mark>'
    return f'<span class="gap">{text}</span>' if segment.is_gap else text
