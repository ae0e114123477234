"""`schema --infer`: drafts a scheme from a corpus, for the user to edit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Unpack

import tomlkit
from tomlkit.items import Array, Table

from ..model import Document, OpenItem, format_number, split_labels
from ..options import OptionKeywords, Paths
from ..pipeline.corpus import Corpus
from ..scheme.checker import get_item_types, iter_overlaps
from ..scheme.model import Scheme

_MAX_LABELS = 100
"""A field with more distinct values is treated as free text."""
_MAX_ARRAY_WIDTH = 90
_ESCAPE_PATTERN = re.compile(r"\\[\\e]|[\x7f-\x9f]")
_HEADER = "# Drafted from the data, mistakes included: take out what should not be there.\n\n"


def infer_scheme(paths: Paths, **options: Unpack[OptionKeywords]) -> str:
    """Infer the narrowest scheme that a corpus satisfies.

    Args:
        paths: The files or directories to read.
        **options: The options that all commands share; see `OptionKeywords`.

    Returns:
        The scheme as TOML text.

    Raises:
        UsageError: A path does not exist or an option is invalid.
        UnreadableError: An input cannot be read and `skip_invalid` is not set.
    """
    observations: defaultdict[str, defaultdict[str, Counter[Any]]] = defaultdict(lambda: defaultdict(Counter))
    for counts in Corpus.from_keywords(paths, options).map(_count_observations):
        for (layer_name, category, value), count in counts.items():
            observations[layer_name][category][value] += count
    layers = tomlkit.table(is_super_table=True)
    layers.update({name: _build_layer_table(observed) for name, observed in observations.items()})
    text = tomlkit.dumps({"layers": layers}) if layers else ""
    return _HEADER + _ESCAPE_PATTERN.sub(_escape_control, text)


def _escape_control(match: re.Match[str]) -> str:
    """Escape DEL and the C1 controls, which a terminal would interpret, and ESC: TOML 1.0 has no `\\e`."""
    return {r"\\": r"\\", r"\e": r"\u001b"}.get(match[0]) or f"\\u{ord(match[0]):04x}"


def _count_observations(document: Document) -> Counter[Any]:
    """Count what `document` uses, keyed by layer name, category and value."""
    counts: Counter[Any] = Counter(
        (layer.name, "kind", layer.kind) for layer in document.layers if layer.items
    )
    layers, empty_scheme = document.get_items_by_layer(), Scheme()
    item_types = {
        item.id: min(get_item_types(name, item, empty_scheme) - {name}, default=name)
        for name, items in layers
        for item in items
    }
    for name, items in layers:
        if any(item.get_spans() for item in items):
            counts[name, "overlap", any(iter_overlaps(items))] += 1
        for item in items:
            counts[name, "judgements", None] += len(item.judgements)
            for judgement in item.judgements:
                counts.update((name, "value", answer) for answer in judgement.get_field_values())
            if isinstance(item, OpenItem):
                label = None if item_types[item.id] == name else item_types[item.id]
                for index, argument in enumerate(item.arguments):
                    if argument.target in item_types:
                        role = argument.role or min(index, 1)
                        counts[name, "argument", (label, role, item_types[argument.target])] += 1
    return counts


def _build_layer_table(observations: defaultdict[str, Counter[Any]]) -> Table:
    table = tomlkit.table(is_super_table=False)
    if observations["kind"]:
        table["kind"] = next(iter(observations["kind"]))
    if observations["overlap"]:
        table["overlap"] = True in observations["overlap"]
    fields: defaultdict[str, Counter[str | float]] = defaultdict(Counter)
    for (field, value), count in observations["value"].items():
        fields[field][value] = count
    if fields:
        judgement_count = observations["judgements"][None]
        table["fields"] = {name: _build_field_table(fields[name], judgement_count) for name in fields}
    joins: defaultdict[str | None, defaultdict[str | int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for label, role, target_type in observations["argument"]:
        joins[label][role].add(target_type)
    if joins:
        table["joins"] = [_build_join_table(label, roles) for label, roles in joins.items()]
    return table


def _build_field_table(value_counts: Counter[str | float], judgement_count: int) -> Table:
    table = tomlkit.table()
    numbers = [value for value in value_counts if not isinstance(value, str)]
    labels = {label for value in value_counts if isinstance(value, str) for label in split_labels(value)}
    if not labels and min(numbers) < max(numbers):
        table["scale"] = [tomlkit.value(format_number(bound)) for bound in (min(numbers), max(numbers))]
    elif len(labels) + len(numbers) <= _MAX_LABELS:
        table["labels"] = _build_sorted_array(labels.union(map(format_number, numbers)))
    else:
        table.add(tomlkit.comment(f"{len(labels) + len(numbers):,} different values, so any is allowed"))
    if value_counts.total() == judgement_count:
        table["required"] = True
    return table


def _build_join_table(label: str | None, target_types: dict[str | int, set[str]]) -> Table:
    """Return one entry of `joins`. `target_types` is keyed by role, or by index for an argument with none."""
    table = tomlkit.table()
    if label:
        table["label"] = label
    for role, types in target_types.items():
        key = ("from", "to")[role] if isinstance(role, int) else tomlkit.key(["roles", role])
        table.append(key, _build_sorted_array(types))
    return table


def _build_sorted_array(values: Iterable[str]) -> Array:
    array = tomlkit.array()
    array.extend(sorted(values))
    return array.multiline(len(array.as_string()) > _MAX_ARRAY_WIDTH)
