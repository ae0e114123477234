"""Extracts the annotations whose spans annotators chose, and groups those that are the same item."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...model import LAYOUT_PREFIX, TYPED_LAYERS, Document, Item, Judgement, Link, OpenItem, Span
from ...model.records import FieldValues
from ...table.label_field import choose_label_field
from ...table.resolution import REPEAT_KEY, get_answers, is_gold
from ...text import replace_whitespace

Ranges = tuple[tuple[int, int], ...]
Anchor = tuple[tuple[str, Ranges], ...]
"""The role and offset ranges of each part of an annotation: one for a span, one per relation argument."""

_SYMMETRIC_KEY = LAYOUT_PREFIX + "symmetric"


class SpanAnnotation(NamedTuple):
    """One judgement, by an annotator or gold, with the anchor of its item."""

    item: str
    anchor: Anchor
    annotator: str | None
    gold: bool
    answers: FieldValues
    is_repeat: bool = False
    """Whether it is from the annotator's second pass over the document."""

    def get_label(self, field: str | None) -> str:
        """Return the value of `field`, or the first label if `field` is None. Return "" if there is none."""
        for name, value in self.answers:
            if name == field or (field is None and isinstance(value, str)):
                return str(value)
        return ""


def extract_span_layers(document: Document) -> dict[str, list[SpanAnnotation]]:
    """Return the annotations of each layer of `document` in which annotators chose the items themselves."""
    layer_names = {
        layer.name
        for layer in document.layers
        if layer.kind != "row" and not any(map(_has_several_annotators, layer.items))
    }
    layer_names.update(
        name
        for name, items in document.get_items_by_layer()
        if name in TYPED_LAYERS and _is_chosen_by_annotators(items, document.annotators)
    )
    layers = extract_span_annotations(document, layer_names) if layer_names else {}
    return {
        name: annotations
        for name, annotations in layers.items()
        if name not in TYPED_LAYERS or all(has_text(annotation.anchor) for annotation in annotations)
    }


def _is_chosen_by_annotators(items: Sequence[Item], declared_annotators: Sequence[str]) -> bool:
    """Return whether annotators chose the `items` of a typed layer.

    The items count as predefined if they are rated. Without `declared_annotators`, they also do if an item
    has several annotators or if the layer has fewer than two.
    """
    if not declared_annotators and any(map(_has_several_annotators, items)):
        return False
    judgements = [judgement for item in items for judgement in item.judgements if not is_gold(judgement)]
    if not declared_annotators and len({judgement.annotator for judgement in judgements}) < 2:
        return False
    return all(
        isinstance(value, str) for judgement in judgements for _, value in judgement.get_field_values()
    )


def _has_several_annotators(item: Item) -> bool:
    return len({judgement.annotator for judgement in item.judgements if not is_gold(judgement)}) > 1


def extract_span_annotations(document: Document, layer_names: set[str]) -> dict[str, list[SpanAnnotation]]:
    """Return one annotation for each judgement in the layers `layer_names` of `document`, by layer."""
    items = list(document.iter_anchored_items())
    item_ranges = {item.id: _get_ranges(spans) for _, item, spans in items if isinstance(item, OpenItem)}
    relation_layers = {layer.name for layer in document.layers if layer.kind == "relation"}
    selectors = {selector.id: _get_ranges(selector.spans) for selector in document.coercion.selectors}
    targets = {target.id: _get_ranges(target.spans) for target in document.coercion.targets}
    annotations: defaultdict[str, list[SpanAnnotation]] = defaultdict(list)
    for layer, item, _ in items:
        if layer not in layer_names:
            continue
        anchor: Anchor = (("", _get_ranges(item.get_spans())),)
        if isinstance(item, Link):
            link_type = type(item).__name__
            anchor = (link_type, selectors.get(item.selector, ())), (link_type, targets.get(item.target, ()))
        elif isinstance(item, OpenItem) and item.arguments and layer in relation_layers:
            parts = [
                (argument.role or "", item_ranges.get(argument.target, ())) for argument in item.arguments
            ]
            is_directed = len(parts) == 2 and not any(role for role, _ in parts)
            if _SYMMETRIC_KEY in item.extra:
                parts, is_directed = [("", ranges) for _, ranges in parts], False
            anchor = (*(anchor if item.spans else ()), *(parts if is_directed else sorted(parts)))
        annotations[layer] += [_build_annotation(item, anchor, judgement) for judgement in item.judgements]
    return annotations


def _build_annotation(item: Item, anchor: Anchor, judgement: Judgement) -> SpanAnnotation:
    answers, is_repeat = get_answers(item, judgement), REPEAT_KEY in judgement.extra
    return SpanAnnotation(item.id, anchor, judgement.annotator, is_gold(judgement), answers, is_repeat)


def _get_ranges(spans: Sequence[Span]) -> Ranges:
    return tuple(sorted({(span.begin, span.end) for span in spans}))


def has_text(anchor: Anchor) -> bool:
    return any(ranges for _, ranges in anchor)


def get_document_key(document: Document) -> tuple[str, int]:
    """Return the id of `document` and a checksum of its text, which identify it across files.

    All whitespace characters count as equal. A document without text has the checksum 0.
    """
    return document.id, zlib.crc32(replace_whitespace(document.text or "").rstrip().encode(errors="replace"))


def find_label_field(layer: str, annotations: Iterable[SpanAnnotation]) -> str | None:
    """Return the field that holds the labels of `annotations`, or None if `layer` is a typed layer."""
    return None if layer in TYPED_LAYERS else choose_label_field(iter_categorical_fields(annotations))


def iter_categorical_fields(annotations: Iterable[SpanAnnotation]) -> Iterator[str]:
    """Yield the field name of each answer in `annotations` that is a label and not a number."""
    return (
        name for annotation in annotations for name, value in annotation.answers if isinstance(value, str)
    )


def group_by_item(annotations: Iterable[SpanAnnotation], field: str | None) -> list[list[SpanAnnotation]]:
    """Group `annotations` by anchor. Where an annotator stacked several, split by the label in `field`."""
    groups: defaultdict[tuple[Anchor, str], list[SpanAnnotation]] = defaultdict(list)
    for annotation in annotations:
        # Annotations without text can be distinguished only by their label.
        label = "" if has_text(annotation.anchor) else annotation.get_label(field)
        groups[annotation.anchor, label].append(annotation)
    return [subgroup for group in groups.values() for subgroup in _split_stacked(group, field)]


def _split_stacked(annotations: list[SpanAnnotation], field: str | None) -> list[list[SpanAnnotation]]:
    """Group `annotations` by label, and merge the groups that share no annotator, largest first."""
    if len(_get_annotator_keys(annotations)) == len(annotations):
        return [annotations]
    by_label: defaultdict[str, list[SpanAnnotation]] = defaultdict(list)
    for annotation in annotations:
        by_label[annotation.get_label(field)].append(annotation)
    groups: list[tuple[set[tuple[str | None, bool]], list[SpanAnnotation]]] = []
    for label_group in sorted(by_label.values(), key=len, reverse=True):
        annotators = _get_annotator_keys(label_group)
        for group_annotators, group in groups:
            if group_annotators.isdisjoint(annotators):
                group_annotators |= annotators
                group += label_group
                break
        else:
            groups.append((annotators, label_group))
    return [group for _, group in groups]


def _get_annotator_keys(annotations: list[SpanAnnotation]) -> set[tuple[str | None, bool]]:
    return {
        (None if annotation.gold else annotation.annotator, annotation.gold) for annotation in annotations
    }
