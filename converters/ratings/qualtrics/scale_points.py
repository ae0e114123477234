"""Tells apart short scales with different numbers of points, by what the export declares or else shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from corpus_tools.table.conventions import find_likert_order

from ..common.numbers import is_number, parse_number
from ..common.raw_table import RawTable
from ..common.scales import is_numeric
from .answers import count_answers, get_answers, get_matrix_id, get_stem, strip_caption

_USUAL_MAXIMA = (4, 5, 7)
"""The highest points of the usual scales that a longer scale could hide."""
_MIN_CEILING_ANSWERS = 10
"""The number of answers at a usual maximum, with none above it, from which it is the end of the scale."""
_MIN_SUSPECT_ANSWERS = 5
"""The number of answers from which a low maximum is more than chance."""
_MAX_FEW_BLOCKS = 3
"""The number of blocks up to which their order is no evidence either way."""
_MAX_RUN_PROBABILITY = 0.1
"""The chance of so many adjacent blocks with low answers, up to which they suggest a shorter scale."""
_RANGE_PATTERNS = (
    r"(?<![\w.-])-?[0-5] ?(?:\([^()]{1,40}\) ?)?(?:to|through|[-–]) ?\+?(\d\d?)(?![\w.]\d|\w)",
    r"\b(\d\d?)[- ]point\b",
    r"\b[01] ?(?:=|is\b|being\b|means\b).*\b(\d\d?) ?(?:=|is\b|being\b|means\b)",
)
_SCALE_WORDING = r"\b(?:scale|rat(?:e|ing)|score|point|how|where)\b|[(=]"


class ScaleGroups(NamedTuple):
    """Groups of columns with one scale each. If `is_ambiguous`, the groups could also share one scale."""

    groups: list[list[str]]
    is_ambiguous: bool = False


@dataclass
class _Block:
    """The questions that the export declares to share a scale: a matrix, or those with one stem."""

    columns: list[str]
    stem: str
    counts: Counter[float]
    """The number of answers at each point."""
    declared_maximum: float | None = None

    @property
    def maximum(self) -> float:
        return self.declared_maximum or max(self.counts)

    @property
    def has_known_scale(self) -> bool:
        has_ceiling = self.maximum in _USUAL_MAXIMA and self.counts[self.maximum] >= _MIN_CEILING_ANSWERS
        return bool(self.declared_maximum) or (has_ceiling and len(self.columns) > 1)


def split_by_points(table: RawTable, columns: Sequence[str]) -> ScaleGroups:
    """Split `columns`, which all have small numbers or all have labels, by the number of their points."""
    members: defaultdict[tuple[str, float | None], list[str]] = defaultdict(list)
    for name in columns:
        key = get_matrix_id(table, name) or get_stem(table, name) or name
        members[key, _find_declared_maximum(table, name)].append(name)
    cells = get_answers(table, *columns)
    if not is_numeric(cells):
        return _split_labels(table, list(members.values()), cells)
    blocks = [
        _Block(names, get_stem(table, names[0]), _count_points(table, names), maximum)
        for (_, maximum), names in members.items()
    ]
    if len(blocks) < 2 or not all(block.counts for block in blocks):
        return ScaleGroups([list(columns)])
    _declare_by_captions(table, blocks)
    _declare_bipolar(blocks)
    return _split_numbers(blocks)


def _count_points(table: RawTable, columns: Sequence[str]) -> Counter[float]:
    counts: Counter[float] = Counter()
    for cell, count in count_answers(table, *columns).items():
        if is_number(cell):
            counts[parse_number(cell)] += count
    return counts


def _find_declared_maximum(table: RawTable, name: str) -> float | None:
    """Return the highest point that the wording of the column `name` states, if the answers respect it."""
    wording = " ".join(table.get_subheaders(name)[0].casefold().split())
    if not re.search(_SCALE_WORDING, wording):
        return None
    for pattern in _RANGE_PATTERNS:
        if (match := re.search(pattern, wording)) and int(match[1]) > 2:
            return int(match[1]) if max(_count_points(table, [name]), default=100) <= int(match[1]) else None
    return None


def _declare_by_captions(table: RawTable, blocks: Sequence[_Block]) -> None:
    """Set the maximum of the `blocks` whose highest points have one caption and different numbers."""
    blocks_by_caption = defaultdict(list)
    for block in blocks:
        cells = {cell for name in block.columns for cell in table.get_distinct_values(name)}
        highest = (cell for cell in cells if parse_number(strip_caption(cell)) == block.maximum)
        if caption := max((" ".join(re.findall(r"[^\W\d]+", cell)) for cell in highest), default=""):
            blocks_by_caption[caption.casefold()].append(block)
    for captioned in blocks_by_caption.values():
        if len({block.maximum for block in captioned}) > 1:
            for block in captioned:
                block.declared_maximum = block.maximum


def _declare_bipolar(blocks: Sequence[_Block]) -> None:
    """Set the maximum of the `blocks` with negative answers, if another block exceeds their range."""
    bipolar = [block for block in blocks if min(block.counts) < 0]
    extent = max((abs(point) for block in bipolar for point in block.counts), default=0)
    if any(block.maximum > extent + 1 for block in blocks):
        for block in bipolar:
            block.declared_maximum = block.declared_maximum or extent


def _split_numbers(blocks: Sequence[_Block]) -> ScaleGroups:
    """Assign each of `blocks` to the shortest of the known or suspected scales that includes its answers."""
    maxima = {max(block.maximum for block in blocks)}
    maxima.update(block.maximum for block in blocks if block.has_known_scale)
    unknown = [block for block in blocks if not block.has_known_scale]
    suspected = {point for point in _USUAL_MAXIMA if point < min(maxima) and _is_suspected(blocks, point)}
    maxima.update(sorted(suspected)[-1:])
    is_ambiguous = bool(suspected)
    groups: defaultdict[float, list[str]] = defaultdict(list)
    for block in blocks:
        candidates = [point for point in maxima if point >= block.maximum]
        is_ambiguous |= len(candidates) > 1 and block in unknown
        groups[min(candidates)] += block.columns
    return ScaleGroups(list(groups.values()), is_ambiguous and len(groups) > 1)


def _is_suspected(blocks: Sequence[_Block], maximum: float) -> bool:
    """Return whether the `blocks` with no answer above `maximum` look like the questions of a shorter scale.

    Items that merely get low ratings are scattered over the survey, and few answers reach their maximum.
    """
    reaching = [block for block in blocks if block.maximum == maximum]
    counts = sum((block.counts for block in reaching), Counter[float]())
    is_adjacent = max(block.maximum for block in blocks) == maximum + 1 in _USUAL_MAXIMA
    if counts.total() < _MIN_SUSPECT_ANSWERS or (is_adjacent and counts[maximum] < _MIN_SUSPECT_ANSWERS):
        return False
    other_stems = {block.stem for block in blocks if block.maximum > maximum}
    if len(blocks) <= _MAX_FEW_BLOCKS or any(
        len(block.columns) > 1 and block.stem not in other_stems for block in reaching
    ):
        return True
    if counts[maximum] >= max(_MIN_SUSPECT_ANSWERS, counts.total() / 5):
        return True
    low_count = sum(block.maximum <= maximum for block in blocks)
    for is_low, group in groupby(blocks, lambda block: block.maximum <= maximum):
        run = list(group)
        if is_low and any(block.maximum == maximum for block in run):
            low_ratio = (low_count - len(run) + 1) / (len(blocks) - len(run) + 2)
            if low_ratio ** len(run) * max(1, len(blocks) / 8) <= _MAX_RUN_PROBABILITY:
                return True
    return False


def _split_labels(table: RawTable, blocks: Sequence[list[str]], cells: set[str]) -> ScaleGroups:
    """Separate the `blocks` that have both ends of a Likert scale but skip the same points on each side."""
    order = find_likert_order(cells)
    answers = [count_answers(table, *block) for block in blocks]
    for counts in answers if len(order) > 5 else []:
        is_used = [label in counts for label in order]
        if is_used[0] and is_used == is_used[::-1] and 4 <= len(counts) <= len(order) - 2:
            short = [other for other in answers if other.keys() <= counts.keys()]
            if 2 * sum(len(other) >= len(counts) - 1 for other in short) <= len(short):
                continue
            groups: list[list[str]] = [[], []]
            for block, other in zip(blocks, answers, strict=True):
                groups[1 if other in short else 0] += block
            return ScaleGroups(groups, min(other.total() for other in short) < 3 * _MIN_CEILING_ANSWERS)
    return ScaleGroups([[name for block in blocks for name in block]])
