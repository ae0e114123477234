"""Blinds open layers. The task gives the rows of a table, whereas annotators choose spans and relations."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

from ..exceptions import UsageError
from ..formats import get_origin_format
from ..model import TYPED_LAYERS, Document, OpenItem, OpenLayer, Span, join_labels
from ..model.id_generator import IdGenerator
from ..table.conventions import is_gold_name
from ..writing.renumbering import Offsets, get_offsets

_ITEM_NAME_PATTERN = r"(?i)id$|item|token|word|lemma|text|sentence|stimul"
_ANSWER_NAME_PATTERN = (
    r"(?i)(?<![a-z])"
    r"(label|class|category|tag|sense|choice|rating|score|answer|verdict|true|correct)s?(?![a-z])"
)
_OFFSET_NAME_PATTERN = re.compile(
    r"(?i)(?:(?:char|span|offset).?)?(?:(begin|start)|end)(?:.?(?:offset|char|index))?"
)
_TABLE_LAYER_NAME = "ratings"
"""The layer of a table that names none."""


def blind_open_layers(document: Document, keep: Collection[str]) -> Counter[str]:
    """Remove the open layers of `document` that are neither rows of a table nor named in `keep`.

    The items that remain get an order and ids that do not depend on their judgements.

    Returns:
        The removal counts by category.

    Raises:
        UsageError: `keep` names a layer of relations, but not the layer of their arguments; or `document`
            is a table of nothing but annotators' spans, so that it exists only because of its answers.
    """
    removed: Counter[str] = Counter()
    removed_layer_names: dict[str, str] = {}
    row_layers, kept_layers, span_views = [], [], []
    for layer in sorted(document.layers, key=lambda layer: (layer.kind != "span", layer.name)):
        if is_span_view := _is_span_view(layer):
            span_views.append(layer)
            for item in layer.items:
                item.spans = _parse_offsets(item)
        if _is_table_layer(layer, document) and not is_span_view:
            _normalize_rows(layer, keep, removed)
            row_layers.append(layer)
        elif layer.name in keep:
            kept_layers.append(layer)
        else:
            removed["judgements"] += sum(len(item.judgements) for item in layer.items)
            removed[f"the layer {layer.name}"] += len(layer.items)
            removed_layer_names.update((item.id, layer.name) for item in layer.items)
    for layer in kept_layers:
        for argument in (argument for item in layer.items for argument in item.arguments):
            if name := removed_layer_names.get(argument.target):
                raise UsageError(f"--keep {layer.name} refers to the layer {name}: add --keep {name}")
    document.layers = kept_layers + row_layers
    _renumber_items(document, kept_layers, keep)
    document.layers = [layer for layer in document.layers if layer.items]
    for item in (item for layer in span_views for item in layer.items):
        item.spans = []
    if span_views and not document.text and not document.get_items_by_layer():
        name = span_views[0].name
        raise UsageError(
            f"--blind: {document.file} has only the annotations that annotators chose in {document.id}, and "
            f"not its text: blind the corpus that this table was made from or, if the task gives these "
            f"spans, add --keep {name}"
        )
    return removed


def _parse_offsets(item: OpenItem) -> list[Span]:
    """Return the span that a row's columns such as `begin` and `end` describe, or an empty list."""
    offsets = ["", ""]
    for record in (*item.judgements[:1], item):
        for name, value in record.extra.items():
            if match := _OFFSET_NAME_PATTERN.fullmatch(name):
                offsets[0 if match[1] else 1] = value
    is_valid = all(offset.isdecimal() and len(offset) < 19 for offset in offsets)
    return [Span(int(offsets[0]), int(offsets[1]))] if is_valid else []


def _is_span_view(layer: OpenLayer) -> bool:
    """Return whether the rows of `layer` are annotators' spans or relations, read from a judgement table."""
    if layer.kind != "row" or layer.name in TYPED_LAYERS:
        return False
    rows = [(item, span) for item in layer.items for span in _parse_offsets(item)]
    if layer.name != _TABLE_LAYER_NAME:
        return bool(rows)
    # A task gives a span that is rated, or that a row shows in its context.
    has_labels = any(judgement.labels for item, _ in rows for judgement in item.judgements)
    return has_labels and all(len(item.text or "") <= span.end - span.begin for item, span in rows)


def _is_table_layer(layer: OpenLayer, document: Document) -> bool:
    """Return whether the rows of `layer` exist unjudged too. A tool creates a row only for a judgement."""
    if layer.kind != "row":
        return False
    if reader := get_origin_format(document).reader:
        return reader.read_table is not None
    return document.text is None or any(item.text for item in layer.items)


def _normalize_rows(layer: OpenLayer, keep: Collection[str], removed: Counter[str]) -> None:
    """Sort the rows of `layer`, and remove the columns that are not allowed from composite ids."""
    id_columns = _find_id_columns(layer.items)
    allowed_columns = _select_id_columns(layer.items, id_columns, keep)
    is_changed = allowed_columns != id_columns
    if is_changed:
        removed["columns in the ids of rows"] += len(id_columns) - len(allowed_columns)
        for item in layer.items:
            item.id = "|".join(item.extra[column] for column in allowed_columns) or "row"
    layer.items.sort(key=lambda item: (re.sub(r"\d+", _pad_number, item.id), item.id, item.text or ""))
    if is_changed:
        id_generator = IdGenerator()
        for item in layer.items:
            item.id = id_generator.generate_id(item.id)


def _pad_number(match: re.Match[str]) -> str:
    return match[0].zfill(20)


def _find_id_columns(items: list[OpenItem]) -> list[str]:
    """Return the extras whose values the id of every item joins with `|`, or none if an id is atomic."""
    if not items or not all("|" in item.id for item in items):
        return []
    columns = dict.fromkeys(name for item in items for name in item.extra)
    id_columns = [
        column
        for column in columns
        if all(join_labels((item.extra.get(column, "").strip(),)) in item.id for item in items)
    ]
    if len(id_columns) < 2:
        return []
    for item in items:
        item.extra = dict.fromkeys(id_columns, "") | item.extra
    return id_columns


def _is_answer_name(column: str) -> bool:
    """Return whether `column` is named like gold, a class, a rating or an offset, and not like an id."""
    if _OFFSET_NAME_PATTERN.fullmatch(column):
        return True
    is_answer = is_gold_name(column) or re.search(_ANSWER_NAME_PATTERN, column) is not None
    return is_answer and not re.search(r"(?i)id$", column)


def _select_id_columns(items: list[OpenItem], id_columns: list[str], keep: Collection[str]) -> list[str]:
    """Return the one of `id_columns` that identifies the rows best, those in `keep`, and those in the text.

    The choice does not look at the judgements. A column that is named like an answer is never chosen.
    """

    def rank_column(name: str) -> tuple[int, bool]:
        distinct_count = len({item.extra[name] for item in items})
        return distinct_count, re.search(_ITEM_NAME_PATTERN, name) is not None

    candidates = [name for name in id_columns if not _is_answer_name(name)]
    quoted = [name for name in candidates if all(item.extra[name] in (item.text or "") for item in items)]
    allowed = {max(candidates, key=rank_column, default=None), *quoted, *keep}
    return [name for name in id_columns if name in allowed]


def _renumber_items(document: Document, layers: list[OpenLayer], keep: Collection[str]) -> None:
    """Sort the items of `layers` by offsets, merge those that are equal once blinded, and number them."""
    offsets = {id(item): get_offsets(spans) for _, item, spans in document.iter_anchored_items()}

    def get_key(item: OpenItem) -> tuple[Offsets, str, tuple[str, ...]]:
        return offsets[id(item)], item.text or "", tuple(item.extra.get(name, "") for name in keep)

    new_ids: dict[str, str] = {}
    item_count = 0
    for layer in layers:
        items_by_key: dict[Hashable, OpenItem] = {}
        for item in sorted(layer.items, key=get_key):
            first_item = items_by_key.setdefault(get_key(item), item)
            if first_item is item:
                item_count += 1
            else:
                first_item.judgements += item.judgements
            new_ids[item.id] = item.id = f"i{item_count}"
            for span in item.spans:
                span.id = None
        layer.items = list(items_by_key.values())
    for argument in (argument for layer in layers for item in layer.items for argument in item.arguments):
        argument.target = new_ids.get(argument.target, argument.target)
