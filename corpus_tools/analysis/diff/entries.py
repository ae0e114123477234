"""Reduces documents to entries that can be compared across formats, and pairs those of two versions."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ...model import Document, OpenItem
from ...model.records import FieldValues
from ...table.rows import get_judgement_values

T = TypeVar("T")

GOLD = "gold"
_CONTEXT_LENGTH = 20
# Formats differ in white space, and some join the words of a multiword by underscores.
_IGNORED_CHARACTER = re.compile(r"[\s_]")


class Entry(NamedTuple):
    """One annotator's judgement of an item, or an item without judgements.

    `position` counts only the characters that `normalize_text` keeps. It is empty if there are no offsets.
    """

    layer: str
    annotator: str | None
    item_id: str
    position: tuple[tuple[int, int], ...]
    words: str
    before: str
    after: str
    values: FieldValues


def normalize_text(text: str | None) -> str:
    return _IGNORED_CHARACTER.sub("", text or "")


def extract_entries(document: Document) -> list[Entry]:
    text = normalize_text(document.text)
    ignored_offsets = [match.start() for match in _IGNORED_CHARACTER.finditer(document.text or "")]

    def convert_offset(offset: int) -> int:
        return offset - bisect_left(ignored_offsets, offset)

    entries = []
    for layer, item, spans in document.iter_anchored_items():
        position = tuple((convert_offset(span.begin), convert_offset(span.end)) for span in spans)
        row_text = item.text if isinstance(item, OpenItem) else None
        words = normalize_text(row_text or "".join(map(document.quote, spans)))
        begin, end = position[0] if position else (0, 0)
        before, after = text[max(begin - _CONTEXT_LENGTH, 0) : begin], text[end : end + _CONTEXT_LENGTH]
        for annotator, is_gold, values in get_judgement_values(item) or [(None, False, ())]:
            values = tuple(sorted(values, key=lambda pair: pair[0]))
            name = GOLD if is_gold else annotator
            entries.append(Entry(layer, name, item.id, position, words, before, after, values))
    return entries


def pair_entries(
    old: Sequence[Entry], new: Sequence[Entry], *, is_same_text: bool
) -> list[tuple[Entry | None, Entry | None]]:
    """Pair `old` and `new` entries of one layer and annotator, by the strongest evidence first."""
    keys: list[Callable[[Entry], Hashable]] = []
    if not all(any(entry.position for entry in entries) for entries in (old, new)):
        keys.append(lambda entry: (entry.item_id, entry.words))
    elif is_same_text:
        keys += [
            lambda entry: entry.position and (entry.position, entry.values),
            lambda entry: entry.position,
            lambda entry: entry.position and entry.position[0][0] + 1,
            lambda entry: entry.position and -entry.position[-1][1] - 1,
        ]
    else:
        keys += [
            lambda entry: entry.position and (entry.words, entry.before, entry.after, entry.values),
            lambda entry: entry.position and (entry.words, entry.before, entry.after),
            lambda entry: entry.position and (entry.words, entry.before),
            lambda entry: entry.position and (entry.words, entry.after),
        ]
    has_positions = len(keys) > 1
    keys += [
        lambda entry: (entry.item_id, entry.words),
        lambda entry: entry.words and (entry.words, entry.values),
        lambda entry: not entry.position and entry.words,
        lambda entry: not (has_positions and entry.position) and entry.item_id,
    ]

    def add_owner(get_key: Callable[[Entry], Hashable]) -> Callable[[Entry], Hashable]:
        # Many formats store gold without marking it, so a judgement that names nobody matches gold.
        return lambda entry: (key := get_key(entry)) and (entry.layer, entry.annotator or GOLD, key)

    return pair_by_keys(old, new, map(add_owner, keys))


def pair_by_keys(
    old: Sequence[T], new: Sequence[T], key_functions: Iterable[Callable[[T], Hashable]]
) -> list[tuple[T | None, T | None]]:
    """Pair elements with equal keys, trying each of `key_functions` on those that are still unpaired.

    A false key matches nothing. An element without a partner is paired with None.
    """
    pairs: list[tuple[T | None, T | None]] = []
    for get_key in key_functions:
        indices_by_key: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, element in enumerate(new):
            if key := get_key(element):
                indices_by_key[key].append(index)
        unpaired, paired_indices = [], set()
        for element in old:
            if indices := indices_by_key.get(get_key(element)):
                paired_indices.add(indices[0])
                pairs.append((element, new[indices.popleft()]))
            else:
                unpaired.append(element)
        old, new = unpaired, [element for index, element in enumerate(new) if index not in paired_indices]
    return [*pairs, *((element, None) for element in old), *((None, element) for element in new)]
