"""Group the items of arbitrary open layers by annotator, for the writers of annotation tools' formats."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import NamedTuple

from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement, OpenLayer, Span, format_number
from corpus_tools.table.label_field import choose_label_field
from corpus_tools.table.resolution import REPEAT_KEY

from ...common.json_extras import MAX_OFFSET
from .standoff import DOCUMENT, EVENTS, LABEL, NUMBERED_ROLE_KEY, RELATIONS, SPANS, TRIGGER, AnnotatorKey

_DEFAULT_TYPES = {SPANS: "Span", RELATIONS: "Relation", EVENTS: "Event", DOCUMENT: "Document"}
_EMPTY_JUDGEMENT = OpenJudgement()


@dataclass(slots=True, eq=False)
class AnnotatorItem:
    """An item with one annotator's judgement. Tools give an item one type, which `type_field` holds."""

    layer: OpenLayer
    item: OpenItem
    judgement: OpenJudgement
    type_field: str

    @property
    def types(self) -> tuple[str, ...]:
        return self.judgement.labels.get(self.type_field, ())

    @property
    def type(self) -> str:
        """The first type, or a default derived from the layer's name."""
        return self.types[0] if self.types else _DEFAULT_TYPES.get(self.layer.name, self.layer.name)

    @property
    def local_id(self) -> str:
        """The item's id without the annotator prefix."""
        return strip_annotator_prefix(self.item.id)

    @property
    def is_row(self) -> bool:
        return self.layer.kind == "row" and not self.item.spans

    @property
    def is_link(self) -> bool:
        return bool(self.item.arguments or self.layer.kind == "relation") and not self.item.spans

    @property
    def is_event(self) -> bool:
        arguments = self.item.arguments
        return self.layer.name == EVENTS and bool(arguments) and arguments[0].role == TRIGGER

    def iter_attributes(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield the name and values of each field except the type. Ratings are formatted as strings."""
        yield from (pair for pair in self.judgement.labels.items() if pair[0] != self.type_field)
        yield from ((name, (format_number(rating),)) for name, rating in self.judgement.ratings.items())


class BinaryRelation(NamedTuple):
    """A relation between two item ids. With `is_role`, it represents one argument, not the entire link."""

    source: str
    target: str
    types: tuple[str, ...]
    is_role: bool = False


def strip_annotator_prefix(item_id: str) -> str:
    """Return `item_id` without the `AnnotatorKey.prefix` that a reader added."""
    return item_id.rpartition("/")[2]


def group_by_annotator(
    document: Document, row_layer: str | None = None
) -> dict[AnnotatorKey, list[AnnotatorItem]]:
    """Return each annotator's items in `document`, including the items that their arguments refer to.

    Rows are omitted, except for the one that represents the entire document and those of `row_layer`.
    """
    groups: dict[AnnotatorKey, list[AnnotatorItem]] = {AnnotatorKey(name): [] for name in document.annotators}
    first_by_id: dict[str, AnnotatorItem] = {}
    for layer in document.layers:
        type_field = _choose_type_field(layer)
        is_document_row = layer.name == DOCUMENT and len(layer.items) == 1
        for item in layer.items:
            for judgement in item.judgements or (_EMPTY_JUDGEMENT,):
                annotation = AnnotatorItem(layer, item, judgement, type_field)
                if is_document_row or layer.name == row_layer or not annotation.is_row:
                    annotator = None if judgement.gold else judgement.annotator
                    key = AnnotatorKey(annotator, judgement.gold, judgement.extra.get(REPEAT_KEY, ""))
                    groups.setdefault(key, []).append(annotation)
                    first_by_id.setdefault(item.id, annotation)
    if any(annotation.item.arguments for group in groups.values() for annotation in group):
        targets = _index_segments(document) | first_by_id
        for group in groups.values():
            _append_missing_targets(group, targets)
    return {key: filter_items(group, _has_valid_offsets) for key, group in groups.items()}


def group_by_file(document: Document) -> dict[str, list[AnnotatorItem]]:
    """Return the items of `document` by annotator name, for a tool that has one file per annotator.

    If no annotator is named, all items are under the empty string.
    """
    groups = group_by_annotator(document)
    if not any(key.annotator for key in groups):
        unique = {id(annotation.item): annotation for group in groups.values() for annotation in group}
        return {"": list(unique.values())}
    files: dict[str, list[AnnotatorItem]] = {}
    for key, group in groups.items():
        files.setdefault(key.name.replace("/", "_"), []).extend(group)
    return files


def filter_items(
    annotations: list[AnnotatorItem], is_supported: Callable[[AnnotatorItem], bool]
) -> list[AnnotatorItem]:
    """Return the `annotations` that satisfy `is_supported`, without links and arguments to the others."""
    supported = list(filter(is_supported, annotations))
    if len(supported) == len(annotations):
        return supported
    removed_ids = {annotation.item.id for annotation in annotations}
    removed_ids -= {annotation.item.id for annotation in supported}
    link_ids_by_target: defaultdict[str, list[str]] = defaultdict(list)
    for annotation in supported:
        if annotation.is_link:
            for argument in annotation.item.arguments:
                link_ids_by_target[argument.target].append(annotation.item.id)
    pending_ids = list(removed_ids)
    while pending_ids:
        dangling_ids = set(link_ids_by_target.pop(pending_ids.pop(), ())) - removed_ids
        removed_ids |= dangling_ids
        pending_ids += dangling_ids
    return [
        _remove_arguments(annotation, removed_ids)
        for annotation in supported
        if annotation.item.id not in removed_ids
    ]


def filter_contiguous_items(document: Document, annotations: list[AnnotatorItem]) -> list[AnnotatorItem]:
    """Return `annotations` restricted to rows, contiguous spans, and links between such spans."""

    def is_supported(annotation: AnnotatorItem) -> bool:
        return annotation.is_row or annotation.is_link or merge_spans(document, annotation.item) is not None

    return filter_items(redirect_to_triggers(annotations), is_supported)


def redirect_to_triggers(annotations: list[AnnotatorItem]) -> list[AnnotatorItem]:
    """Redirect arguments from events to their triggers, and remove arguments that refer to other links.

    This is for tools whose links can only connect spans.
    """
    triggers = {event.item.id: event.item.arguments[0].target for event in annotations if event.is_event}
    link_ids = {link.item.id for link in annotations if link.is_link} - triggers.keys()

    def redirect_arguments(annotation: AnnotatorItem) -> AnnotatorItem:
        if triggers and annotation.item.arguments:
            arguments = [
                replace(argument, target=triggers.get(argument.target, argument.target))
                for argument in annotation.item.arguments
            ]
            annotation = replace(annotation, item=replace(annotation.item, arguments=arguments))
        return _remove_arguments(annotation, link_ids)

    return list(map(redirect_arguments, annotations))


def list_binary_relations(annotation: AnnotatorItem) -> list[BinaryRelation]:
    """Decompose the arguments of `annotation`: along a chain, or from its span or trigger to each role."""
    source, arguments = annotation.item.id, annotation.item.arguments
    if arguments and not annotation.item.spans:
        chain = [argument for argument in arguments if argument.role is None]
        if len(arguments) == 2 and not annotation.is_event:
            chain = arguments
        if len(chain) > 1:
            types = annotation.types
            return [BinaryRelation(left.target, right.target, types) for left, right in pairwise(chain)]
        source, arguments = arguments[0].target, arguments[1:]
    return [
        BinaryRelation(source, argument.target, (argument.role or annotation.type,), is_role=True)
        for argument in arguments
    ]


def merge_spans(document: Document, item: OpenItem) -> Span | None:
    """Return one span that covers `item`, or None unless only whitespace separates its fragments."""
    if len(item.spans) < 2 or document.text is None:
        return item.spans[0] if len(item.spans) == 1 else None
    for left, right in pairwise(item.spans):
        if right.begin < left.end or document.text[left.end : right.begin].strip():
            return None
    return Span(item.spans[0].begin, item.spans[-1].end)


def make_unique_roles(arguments: Sequence[Argument], sanitize_name: Callable[[str], str]) -> list[str]:
    """Return a distinct role for each of `arguments`, numbering repeated ones: `Theme`, `Theme2`."""
    roles: dict[str, None] = {}
    repeat_counts: Counter[str] = Counter()
    for index, argument in enumerate(arguments):
        role = stem = sanitize_name(argument.extra.get(NUMBERED_ROLE_KEY) or argument.role or f"arg{index}")
        while role in roles:
            repeat_counts[stem] += 1
            role = f"{stem}{repeat_counts[stem] + 1}"
        roles[role] = None
    return list(roles)


class FileIdAllocator:
    """Allocates the ids of one output file. An item keeps its id if that matches `id_pattern`."""

    def __init__(self, annotations: Sequence[AnnotatorItem], id_pattern: str) -> None:
        self._match_id = re.compile(id_pattern).fullmatch
        self._reserved = {annotation.local_id for annotation in annotations}
        self._reserved.update(
            strip_annotator_prefix(argument.target)
            for annotation in annotations
            for argument in annotation.item.arguments
        )
        self._used: set[str] = set()
        self._counters: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._output_ids: dict[str, str] = {}

    def reserve_ids(self, ids: Iterable[str]) -> None:
        """Exclude `ids` from the generated ids."""
        self._reserved.update(ids)

    def allocate_id(self, prefix: str, preferred_id: str = "") -> str:
        """Return `preferred_id` if it is valid and unused, or else `prefix` with the next free number."""
        new_id = preferred_id
        if new_id in self._used or not self._match_id(new_id):
            candidates = (f"{prefix}{number}" for number in self._counters[prefix])
            new_id = next(id_ for id_ in candidates if id_ not in self._reserved and id_ not in self._used)
        self._used.add(new_id)
        return new_id

    def assign_id(self, annotation: AnnotatorItem, prefix: str, *, keep_id: bool = True) -> str:
        """Allocate the output id of `annotation`. With `keep_id`, prefer its current id."""
        output_id = self.allocate_id(prefix, annotation.local_id if keep_id else "")
        self._output_ids.setdefault(annotation.item.id, output_id)
        return output_id

    def get_id(self, item_id: str) -> str:
        """Return the output id for `item_id`, after all assignments. A dangling reference stays dangling."""
        if item_id not in self._output_ids:
            self._output_ids[item_id] = self.allocate_id("missing", strip_annotator_prefix(item_id))
        return self._output_ids[item_id]


def _has_valid_offsets(annotation: AnnotatorItem) -> bool:
    return all(max(span.begin, span.end) <= MAX_OFFSET for span in annotation.item.spans)


def _choose_type_field(layer: OpenLayer) -> str:
    names = [name for item in layer.items for judgement in item.judgements for name in judgement.labels]
    # Label Studio's spans lack the field `label` if several controls label them.
    if layer.name in _DEFAULT_TYPES and (layer.name != SPANS or LABEL in names):
        return LABEL
    return choose_label_field(names) or LABEL


def _index_segments(document: Document) -> dict[str, AnnotatorItem]:
    """Return the sentences and tokens of `document` as span items by id, for links that refer to them."""
    segments: dict[str, AnnotatorItem] = {}
    for layer_name, spans in (("Sentence", document.sentences), ("Token", document.tokens)):
        layer = OpenLayer(layer_name, "span")
        for span in spans:
            if span.id:
                item = OpenItem(span.id, spans=[Span(span.begin, span.end)])
                segments[span.id] = AnnotatorItem(layer, item, _EMPTY_JUDGEMENT, LABEL)
    return segments


def _append_missing_targets(annotations: list[AnnotatorItem], targets: dict[str, AnnotatorItem]) -> None:
    """Append to `annotations` those of `targets` that they refer to, transitively."""
    present_ids = {annotation.item.id for annotation in annotations}
    for annotation in annotations:  # The loop also visits the items that it appends.
        for argument in annotation.item.arguments:
            if argument.target not in present_ids and argument.target in targets:
                present_ids.add(argument.target)
                annotations.append(targets[argument.target])


def _remove_arguments(annotation: AnnotatorItem, target_ids: set[str]) -> AnnotatorItem:
    arguments = [argument for argument in annotation.item.arguments if argument.target not in target_ids]
    if len(arguments) == len(annotation.item.arguments):
        return annotation
    return replace(annotation, item=replace(annotation.item, arguments=arguments))
