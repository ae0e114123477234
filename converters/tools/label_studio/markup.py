"""Locate regions of HTML and of paragraph lists, whose offsets are not offsets into the task's data."""

import html
import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import Any

from corpus_tools.text import remove_whitespace

from ...common.json_extras import JsonObject, parse_offset

PARAGRAPH_SEPARATOR = "\n"

_HTML_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][^<>]*>|<(?P<slash>/?)(?P<tag>[A-Za-z][^\s/<>]*+)[^<>]*>|&#?\w{1,32};|\r\n|.",
    re.DOTALL,
)
_VOID_TAGS = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr")
_MAX_DEPTH = 100
_WRAPPER_TAGS = ("html", "body")


def list_paragraphs(value: Any) -> list[str] | None:
    """Return the texts of `value` if it is the data of a `Paragraphs` tag, or else None."""
    if type(value) is not list or not value:
        return None
    texts = [entry.get("text") if type(entry) is dict else None for entry in value]
    paragraphs = [text for text in texts if type(text) is str]
    return paragraphs if len(paragraphs) == len(value) else None


class ParagraphText:
    """The concatenation of `paragraphs`. A region has a paragraph index and an offset for each end."""

    def __init__(self, paragraphs: list[str]) -> None:
        self.text = PARAGRAPH_SEPARATOR.join(paragraphs)
        lengths = (len(paragraph) + len(PARAGRAPH_SEPARATOR) for paragraph in paragraphs[:-1])
        self._starts = list(accumulate(lengths, initial=0))

    def locate_region(self, region: JsonObject) -> tuple[int, int] | None:
        """Return the offsets of `region` in `text`, or None if it names no paragraph."""
        bounds = []
        for edge in ("start", "end"):
            index, offset = parse_offset(region.get(edge)), parse_offset(region.get(edge + "Offset"))
            if index is None or offset is None or index >= len(self._starts):
                return None
            bounds.append(self._starts[index] + offset)
        return bounds[0], bounds[1]

    def encode_region(self, begin: int, end: int) -> JsonObject:
        """Return the location that `locate_region` maps to `begin` and `end`."""
        region: JsonObject = {}
        for edge, offset in (("start", begin), ("end", end)):
            index = max(bisect_right(self._starts, offset) - 1, 0)
            region |= {edge: str(index), edge + "Offset": offset - self._starts[index]}
        return region


class HtmlText:
    """Maps offsets in the rendered text of the HTML `markup` to offsets in `markup`."""

    def __init__(self, markup: str) -> None:
        self._ranges: list[tuple[int, int]] = []
        self._node_starts: dict[str, int] = {}
        characters: list[str] = []
        stack: list[tuple[str, str, Counter[str]]] = [("", "", Counter())]
        is_in_text = False
        for token in _HTML_TOKEN.finditer(markup):
            tag, (_, path, child_counts) = (token["tag"] or "").lower(), stack[-1]
            if token[0][0] != "<" or token[0] == "<":
                if not is_in_text:
                    child_counts["text()"] += 1
                    self._node_starts[f"{path}/text()[{child_counts['text()']}]"] = len(characters)
                is_in_text = True
                for character in "\n" if token[0] == "\r\n" else html.unescape(token[0]):
                    characters.append(character)
                    self._ranges.append(token.span())
                continue
            is_in_text = False
            if token["slash"]:
                if len(stack) > 1 and stack[-1][0] == tag:
                    stack.pop()
            elif tag and tag not in _WRAPPER_TAGS:
                child_counts[tag] += 1
                if tag == "br":
                    characters.append("\n")
                    self._ranges.append(token.span())
                elif tag not in _VOID_TAGS and len(stack) < _MAX_DEPTH:
                    stack.append((tag, f"{path}/{tag}[{child_counts[tag]}]", Counter()))
                    self._node_starts[stack[-1][1]] = len(characters)
        self.rendered_text = "".join(characters)

    def locate_region(self, region: JsonObject) -> tuple[int, int] | None:
        """Return the offsets of `region` in the markup, or None if its quotation cannot be found.

        Browsers repair markup, so the quotation decides between the locations that `region` states.
        """
        quotation = region["text"].replace("\\n", "\n") if type(region.get("text")) is str else None
        candidates = self._list_stated_ranges(region)
        estimate = candidates[0][0] if candidates else None
        if quotation is not None:
            expected = (remove_whitespace(quotation), remove_whitespace(region["text"]))
            candidates = [
                (begin, end)
                for begin, end in candidates
                if remove_whitespace(self.rendered_text[begin:end]) in expected
            ] or self._search_quotation(quotation, estimate)
        valid = ((begin, end) for begin, end in candidates if begin < end <= len(self._ranges))
        return next(((self._ranges[begin][0], self._ranges[end - 1][1]) for begin, end in valid), None)

    def _list_stated_ranges(self, region: JsonObject) -> list[tuple[int, int]]:
        global_offsets = region["globalOffsets"] if type(region.get("globalOffsets")) is dict else {}
        from_paths, from_global_offsets = [], []
        for edge in ("start", "end"):
            node_start = self._node_starts.get(str(region.get(edge)))
            if node_start is not None and (offset := parse_offset(region.get(edge + "Offset"))) is not None:
                from_paths.append(node_start + offset)
            if (offset := parse_offset(global_offsets.get(edge))) is not None:
                from_global_offsets.append(offset)
        return [(bounds[0], bounds[1]) for bounds in (from_paths, from_global_offsets) if len(bounds) == 2]

    def _search_quotation(self, quotation: str, estimate: int | None) -> list[tuple[int, int]]:
        """Return the occurrence of `quotation` nearest to `estimate` or, without one, the only one."""
        pattern = r"\s*".join(map(re.escape, quotation.split()))
        ranges = [match.span() for match in re.finditer(pattern, self.rendered_text)] if pattern else []
        if estimate is None:
            return ranges if len(ranges) == 1 else []
        return sorted(ranges, key=lambda bounds: abs(bounds[0] - estimate))[:1]
