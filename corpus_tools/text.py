"""Operations on corpus text."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

# Control characters move the cursor or change colours, and direction overrides reorder the rest of the line.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def get_surrounding_text(
    text: str, begin: int, end: int, width: int, *, separators: str = r"\s"
) -> tuple[str, str]:
    """Return up to `width` characters of whole words before `begin` and after `end`. `…` marks a cut.

    `separators` are the characters between words, as the content of a regular expression's character class.
    """
    before, after = text[max(0, begin - width) : begin], text[end : end + width]
    if begin > width:
        before = "… " + re.sub(rf"^[^{separators}]*[{separators}]", "", before)
    if len(text) - end > width:
        after = re.sub(rf"[{separators}][^{separators}]*\Z", "", after) + " …"
    return before, after


def abbreviate_range(text: str, begin: int, end: int, edge_width: int) -> str:
    """Return `text[begin:end]`. If it is long, keep only `edge_width` characters at each end."""
    if end - begin <= 2 * edge_width:
        return text[begin:end]
    return f"{text[begin : begin + edge_width]} … {text[end - edge_width : end]}"


def escape_unprintable(text: str) -> str:
    """Return `text` as one line, with the characters that a terminal would interpret escaped."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def replace_whitespace(text: str) -> str:
    """Replace each tab, LF and CR in `text` with a space. Some formats keep only the width of whitespace."""
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")


def remove_whitespace(text: str) -> str:
    """Return `text` without whitespace, to compare text that formats space differently."""
    return "".join(text.split())


def get_common_prefix_length(sequences: Iterable[Sequence[str]]) -> int:
    """Return the number of leading characters, or path components, that all `sequences` share."""
    return sum(1 for _ in takewhile(lambda elements: len(set(elements)) == 1, zip(*sequences, strict=False)))
