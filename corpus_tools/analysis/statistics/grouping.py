"""Splits a document into the groups of `stats --by`."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ...lexicon import Inheritance
from ...messages import suggest_choice
from ...model import Coercion, CompLink, Document, GenericityItem, Item, Mention, OpenItem, QLink, SenseItem
from ...options import ReadOptions
from ...table.conventions import NONE_VALUE
from ...table.item_properties import iter_item_properties
from .multiwords import copy_with_gap_size

ItemT = TypeVar("ItemT", bound=Item)
ValueT = TypeVar("ValueT")


def split_by_group(
    document: Document, key: str, options: ReadOptions
) -> tuple[dict[str, Document], set[str]]:
    """Return the subset of `document` for each value of `key`, and all keys available for grouping."""
    # A document that is merged from several annotators' files has no one file, but its id is a relative path.
    directory = posixpath.dirname(document.id if document.annotators else document.file) or "."
    document_properties = {"document": document.id, "file": document.file, "folder": directory}
    document_properties |= document.metadata
    available_keys = set(document_properties)
    if value := _get_ignoring_case(document_properties, key):
        return {value: document}, available_keys
    if (inherited_key := _find_inherited_key(key)) and options.resources.lexicon:
        available_keys.add(key)
        key = inherited_key
    members: defaultdict[str, list[tuple[str, Item]]] = defaultdict(list)
    for layer_name, item, properties in iter_item_properties(document, options, once_per_item=True):
        available_keys.update(properties)
        for group in dict.fromkeys(_get_ignoring_case(properties, key) or [NONE_VALUE]):
            members[group].append((layer_name, item))
    if members.keys() <= {NONE_VALUE}:
        return {NONE_VALUE: document}, available_keys
    return {group: _copy_with_items(document, items) for group, items in members.items()}, available_keys


def format_key_hint(key: str, available_keys: set[str]) -> str:
    """Return the hint for a `key` that is not among `available_keys`."""
    if _find_inherited_key(key):
        return "words inherit it from a wordnet; pass one with --lexicon"
    return suggest_choice(key, sorted(available_keys))


def _find_inherited_key(key: str) -> str | None:
    """Return the `Inheritance` field that `key` names, also in the singular: `hypernym`, `top-concept`."""
    name = key.lower().replace("-", "_")
    return next((field for field in Inheritance._fields if field in (name, name + "s")), None)


def _get_ignoring_case(values: dict[str, ValueT], key: str) -> ValueT | None:
    return values.get(key) or next((values[name] for name in values if name.lower() == key.lower()), None)


def _copy_with_items(document: Document, members: Sequence[tuple[str, Item]]) -> Document:
    """Return a copy of `document` without tokens and sentences, and with only the items in `members`."""

    def select_items(layer_name: str, item_class: type[ItemT]) -> list[ItemT]:
        return [item for name, item in members if name == layer_name and isinstance(item, item_class)]

    complinks, qlinks = select_items("coercion", CompLink), select_items("coercion", QLink)
    coercion = Coercion([], [], complinks, qlinks, select_items("coercion", Mention))
    if links := coercion.links:
        selector_ids, target_ids = {link.selector for link in links}, {link.target for link in links}
        coercion.selectors = [record for record in document.coercion.selectors if record.id in selector_ids]
        coercion.targets = [record for record in document.coercion.targets if record.id in target_ids]
    return replace(
        document,
        sentences=[],
        tokens=[],
        genericity=select_items("genericity", GenericityItem),
        senses=[copy_with_gap_size(document, item) for item in select_items("senses", SenseItem)],
        coercion=coercion,
        layers=[replace(layer, items=select_items(layer.name, OpenItem)) for layer in document.layers],
    )
