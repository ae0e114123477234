"""Joins units into clusters that must stay in one split, and counts the items and labels of each."""

import posixpath
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, quantiles

from ...coercion.verbs import iter_links_with_verbs
from ...exceptions import UsageError
from ...messages import suggest_choice
from ...model import CompLink, Document, GenericityItem, Item, Value, format_number
from ...options import ReadOptions
from ...table.item_properties import iter_item_properties
from ...table.rows import get_judgement_values
from .partition import Partition

_MAX_NUMERIC_CLASSES = 11
_QUANTILE_COUNT = 5


@dataclass(slots=True)
class Cluster:
    """Units that go to the same split. A unit is the index of its partition, and its index there."""

    units: list[tuple[int, int]] = field(default_factory=list)
    item_count: int = 0
    label_counts: dict[str, int] = field(default_factory=dict)


class _DisjointSets:
    """Union-find over the integers below `size`."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))
        self._first_by_key: dict[Hashable, int] = {}

    def find_root(self, element: int) -> int:
        parents = self._parents
        while parents[element] != element:
            parents[element] = parents[parents[element]]
            element = parents[element]
        return element

    def join(self, first: int, second: int) -> None:
        self._parents[self.find_root(second)] = self.find_root(first)

    def join_by_key(self, key: Hashable, element: int) -> None:
        """Join `element` with the earlier elements that had `key`."""
        self.join(self._first_by_key.setdefault(key, element), element)


def build_clusters(
    partitions: Sequence[Partition], options: ReadOptions, group: str | None, stratify: str | None
) -> list[Cluster]:
    """Return the clusters of `partitions`, in an order that does not depend on the order of the documents.

    Units share a cluster if they have the same text, a common item, or a common value of the key `group`.

    Raises:
        UsageError: Nothing has the key `group`, or the field `stratify`.
    """
    order = sorted(range(len(partitions)), key=lambda index: partitions[index].document.id)
    units = [(index, unit) for index in order for unit in range(len(partitions[index].texts))]
    sets, item_counts = _DisjointSets(len(units)), [0] * len(units)
    group_reader, label_reader = _KeyReader(group, options), _KeyReader(stratify, options)
    labels: list[tuple[int, Value]] = []
    start = 0
    for partition in (partitions[index] for index in order):
        for unit, text in enumerate(partition.texts, start):
            if normalized_text := _normalize_text(text):
                sets.join_by_key(("text", normalized_text), unit)
        for first, second in partition.joined_units:
            sets.join(start + first, start + second)
        for layer, items in partition.document.get_items_by_layer():
            for item in items:
                item_counts[start + partition.get_unit(layer, item)] += 1
        for unit, value in group_reader.iter_values(partition):
            sets.join_by_key(("group", _normalize_text(str(value))), start + unit)
        labels += [(start + unit, value) for unit, value in label_reader.iter_values(partition)]
        start += len(partition.texts)
    group_reader.require_match("--group")
    label_reader.require_match("--stratify")
    roots = list(map(sets.find_root, range(len(units))))
    clusters = {root: Cluster() for root in dict.fromkeys(roots)}
    for root, unit_key, item_count in zip(roots, units, item_counts, strict=True):
        clusters[root].units.append(unit_key)
        clusters[root].item_count += item_count
    for (unit, label), count in Counter(_bin_ratings(labels)).items():
        label_counts = clusters[roots[unit]].label_counts
        label_counts[label] = label_counts.get(label, 0) + count
    return list(clusters.values())


def _normalize_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _bin_ratings(labels: list[tuple[int, Value]]) -> Iterator[tuple[int, str]]:
    """Yield `labels` with each number as a class or, if there are many distinct ones, as its quintile."""
    numbers = [value for _, value in labels if not isinstance(value, str)]
    cuts = quantiles(numbers, n=_QUANTILE_COUNT) if len(set(numbers)) > _MAX_NUMERIC_CLASSES else []
    for unit, value in labels:
        if isinstance(value, str):
            yield unit, value
        else:
            yield unit, f"quintile {bisect_right(cuts, value) + 1}" if cuts else format_number(value)


class _KeyReader:
    """Looks up `key`, in any case, as a field, a property of items, or a property of the document."""

    def __init__(self, key: str | None, options: ReadOptions) -> None:
        self._key, self._options = key, options
        self._known_keys: set[str] = set()
        self._has_match = False

    def iter_values(self, partition: Partition) -> Iterator[tuple[int, Value]]:
        """Yield the unit and value of each item that has the key. A document without items counts as one."""
        if self._key is None:
            return
        document, key = partition.document, self._key.casefold()
        document_values = {
            "document": document.id,
            "file": document.file,
            "folder": posixpath.dirname(document.file) or ".",
            **document.metadata,
        }
        self._known_keys.update(document_values)
        default = next((value for name, value in document_values.items() if name.casefold() == key), None)
        item_values = list(self._iter_field_values(document, key))
        if not item_values and default is None:
            item_values = list(self._iter_property_values(document, key))
        unit_values = [(partition.get_unit(layer, item), value) for layer, item, value in item_values]
        if not unit_values and default is not None:
            layers = document.get_items_by_layer()
            units = [partition.get_unit(layer, item) for layer, items in layers for item in items]
            unit_values = [(unit, default) for unit in units or range(len(partition.texts))]
        self._has_match |= bool(unit_values)
        yield from unit_values

    def require_match(self, option: str) -> None:
        """Raise `UsageError` if no document had the key, which is the value of `option`."""
        if self._key is not None and not self._has_match:
            hint = suggest_choice(self._key, sorted(self._known_keys - {self._key}))
            raise UsageError(f"{option}: no document or item has a value for {self._key}: {hint}")

    def _iter_field_values(self, document: Document, key: str) -> Iterator[tuple[str, Item, Value]]:
        """Yield each item's gold value or, in a layer without gold, its mean rating or commonest label."""
        for layer, items in document.get_items_by_layer():
            gold_values, pooled_values = [], []
            is_match: dict[str, bool] = {}
            for item in items:
                values: dict[bool, list[Value]] = {True: [], False: []}
                for _, is_gold, answers in get_judgement_values(item):
                    for name, value in answers:
                        if name not in is_match:
                            is_match[name] = key in (name.casefold(), f"{layer}.{name}".casefold())
                        if is_match[name]:
                            values[is_gold].append(value)
                if values[True]:
                    gold_values.append((layer, item, values[True][0]))
                elif values[False]:
                    pooled_values.append((layer, item, _compute_mean_or_mode(values[False])))
            self._known_keys.update(is_match)
            yield from gold_values or pooled_values

    def _iter_property_values(self, document: Document, key: str) -> Iterator[tuple[str, Item, Value]]:
        if key in ("verb", "lemma") and document.coercion.complinks:
            yield from (("coercion", link, verb) for link, verb in iter_links_with_verbs(document))
        for layer, item, properties in iter_item_properties(document, self._options, once_per_item=True):
            self._known_keys.update(properties)
            if key == "verb" and isinstance(item, GenericityItem) and item.verb:
                yield layer, item, document.quote(item.verb)
            for name, values in properties.items():
                if name.casefold() == key and not (key == "lemma" and isinstance(item, CompLink)):
                    yield from ((layer, item, value) for value in values)


def _compute_mean_or_mode(values: list[Value]) -> Value:
    numbers = [value for value in values if not isinstance(value, str)]
    return fmean(numbers) if len(numbers) == len(values) else Counter(values).most_common(1)[0][0]
