"""Removal of values from judgements and of items from documents, independent of their layer."""

from collections.abc import Callable, Collection
from typing import Any

from .coercion import Link
from .document import Document
from .open_layers import OpenItem, OpenJudgement
from .records import Item, Judgement, Value
from .senses import SenseJudgement


def remove_values(judgement: Judgement, is_removed: Callable[[str, Value], bool]) -> int:
    """Remove each label and number for which `is_removed(field, value)` is true. Return their count."""
    removed_count = 0
    for name, value in judgement.get_field_values():
        attribute = "senses" if isinstance(judgement, SenseJudgement) else name
        if isinstance(judgement, OpenJudgement):
            values: dict[str, Any] = judgement.labels if isinstance(value, str) else judgement.ratings
            stored = values[name]
        else:
            stored = getattr(judgement, attribute)
        elements = stored if isinstance(stored, tuple) and stored else (value,)
        kept = tuple(element for element in elements if not is_removed(name, element))
        if len(kept) == len(elements):
            continue
        removed_count += len(elements) - len(kept)
        if isinstance(judgement, SenseJudgement):
            weighted_senses = zip(judgement.senses, judgement.weights, strict=False)
            judgement.weights = tuple(weight for sense, weight in weighted_senses if sense in kept)
            judgement.senses, judgement.reason = kept, judgement.reason if kept else None
        elif not isinstance(judgement, OpenJudgement):
            setattr(judgement, attribute, kept if isinstance(stored, tuple) else None)
        elif kept:
            values[name] = kept
        else:
            del values[name]
    return removed_count


def remove_items(document: Document, items: Collection[Item], *, keep_arguments: bool) -> int:
    """Remove `items` from `document`, leaving no dangling reference. Return the number of items removed.

    With `keep_arguments`, an item that a remaining relation points at stays. Otherwise that relation goes.
    """
    if not items:
        return 0
    removed = set(map(id, items))
    pending = _list_open_items(document, removed, is_removed=not keep_arguments)
    neighbours = _index_neighbours(document, follow_arguments=keep_arguments)
    while pending:
        for neighbour in neighbours.pop(id(pending.pop()), ()):
            if (id(neighbour) in removed) == keep_arguments:
                removed ^= {id(neighbour)}
                pending.append(neighbour)
    coercion = document.coercion
    removed_links = [link for link in coercion.links if id(link) in removed]
    document.layers = [
        layer for layer in document.layers if not layer.items or not removed.issuperset(map(id, layer.items))
    ]
    item_lists: list[list[Any]] = [document.genericity, document.senses, coercion.mentions]
    item_lists += [coercion.complinks, coercion.qlinks, *(layer.items for layer in document.layers)]
    for item_list in item_lists:
        item_list[:] = [item for item in item_list if id(item) not in removed]
    _remove_unused_ends(document, removed_links)
    return len(removed)


def _list_open_items(document: Document, removed: set[int], *, is_removed: bool) -> list[OpenItem]:
    return [item for layer in document.layers for item in layer.items if (id(item) in removed) == is_removed]


def _index_neighbours(document: Document, *, follow_arguments: bool) -> dict[int, list[OpenItem]]:
    """Map `id(item)` to the items that it points at or, without `follow_arguments`, that point at it."""
    items = [item for layer in document.layers for item in layer.items]
    items_by_id = {item.id: item for item in items}
    neighbours: dict[int, list[OpenItem]] = {}
    for item in items:
        for argument in item.arguments:
            if target := items_by_id.get(argument.target):
                start, end = (item, target) if follow_arguments else (target, item)
                neighbours.setdefault(id(start), []).append(end)
    return neighbours


def _remove_unused_ends(document: Document, removed_links: list[Link]) -> None:
    coercion = document.coercion
    selector_ids = {link.selector for link in removed_links} - {link.selector for link in coercion.links}
    target_ids = {link.target for link in removed_links} - {link.target for link in coercion.links}
    coercion.selectors = [selector for selector in coercion.selectors if selector.id not in selector_ids]
    coercion.targets = [target for target in coercion.targets if target.id not in target_ids]
