"""Convert offsets between code points and UTF-16 code units, which Java and JavaScript tools count."""

import re
from bisect import bisect_left

_SUPPLEMENTARY = "[\U00010000-\U0010ffff]"


def join_surrogate_pairs(text: str) -> str:
    """Replace each surrogate pair in `text` with its character, and each lone surrogate with U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Utf16Offsets:
    """Converts the offsets of one text. An offset past the end keeps its distance from the end."""

    __slots__ = ("_pair_points", "_pair_units", "has_surrogate_pairs", "length")

    def __init__(self, text: str) -> None:
        self.length = len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
        """The length of the text in code units."""
        self.has_surrogate_pairs = self.length != len(text)
        """False for most texts. Both counts are then equal, and a hot loop can skip the conversion."""
        matches = re.finditer(_SUPPLEMENTARY, text) if self.has_surrogate_pairs else ()
        self._pair_points = [match.start() for match in matches]
        self._pair_units = [offset + index for index, offset in enumerate(self._pair_points)]

    def to_code_points(self, unit_offset: int) -> int:
        """Return `unit_offset` in code points. Inside a surrogate pair, return the pair's start."""
        return unit_offset - bisect_left(self._pair_units, unit_offset)

    def to_code_units(self, point_offset: int) -> int:
        """Return `point_offset` in code units."""
        return point_offset + bisect_left(self._pair_points, point_offset)

    def is_inside_surrogate_pair(self, unit_offset: int) -> bool:
        """Return whether `unit_offset` lies between the two code units of a surrogate pair."""
        return self.to_code_units(self.to_code_points(unit_offset)) != unit_offset
