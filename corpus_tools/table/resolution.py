"""Resolves judgements: who is an annotator, what is gold, which repeat counts, and what an unset value means.

Every command that computes a figure takes its judgements from here. `resolved_table` applies the same rules
to the columnar table.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from ..model import (
    LAYOUT_PREFIX,
    Document,
    GenericityJudgement,
    Item,
    Judgement,
    OpenItem,
    OpenJudgement,
    OpenLayer,
    SenseItem,
)
from ..model.extra_keys import HAS_GOLD_KEY as HAS_GOLD_KEY
from ..model.genericity import DIMENSIONS
from ..model.records import FieldValues
from .conventions import NONE_VALUE, is_gold_name

REPEAT_KEY = LAYOUT_PREFIX + "repeat"
"""On a judgement: it is from the annotator's second pass over the document."""
CHOICE_FIELDS_KEY = LAYOUT_PREFIX + "choice-fields"
"""On a layer: the JSON list of the fields in which choosing nothing is an answer."""
SCALE_FIELDS_KEY = LAYOUT_PREFIX + "scale-fields"
"""On a layer: the JSON list of the fields that the source declares as rating scales."""
CATEGORY_FIELD = "category"
"""The field that holds the category of a multiword expression."""
REPEATS_REASON = "later judgements of an item by the same annotator"

ItemT = TypeVar("ItemT", bound=Item)
JudgementT = TypeVar("JudgementT", bound=Judgement)
_TYPED_ITEM_LISTS = ("complinks", "qlinks", "mentions")


def resolve_document(
    document: Document, excluded_counts: Counter[str] | None = None, *, keep_repeats: bool = False
) -> Document:
    """Return a shallow copy of `document` with the judgements that count.

    An annotator who is named like gold is gold. An empty choice is `NONE_VALUE`. Of one annotator's values
    for a field of an item, the first counts, and so does the first of their identical spans.

    Args:
        document: The document, which is not modified.
        excluded_counts: Receives the number of values that were excluded, by reason.
        keep_repeats: Whether to keep an annotator's later judgements of an item.

    Returns:
        A document with the same items.
    """
    resolver = ItemResolver(excluded_counts, keep_repeats=keep_repeats)
    changes: dict[str, Any] = {
        "annotators": tuple(name for name in document.annotators if not is_gold_name(name)),
        "genericity": list(map(resolver.resolve_item, document.genericity)),
        "senses": list(map(resolver.resolve_item, document.senses)),
        "layers": [replace(layer, items=resolver.resolve_layer(layer)) for layer in document.layers],
    }
    if document.coercion.items:
        item_lists: dict[str, Any] = {
            name: list(map(resolver.resolve_item, getattr(document.coercion, name)))
            for name in _TYPED_ITEM_LISTS
        }
        changes["coercion"] = replace(document.coercion, **item_lists)
    if changes["annotators"] != document.annotators:
        changes["extra"] = document.extra | {HAS_GOLD_KEY: "yes"}
    return replace(document, **changes)


class ItemResolver:
    """Resolves the judgements of items. An item that needs no change is returned as it is."""

    def __init__(self, excluded_counts: Counter[str] | None = None, *, keep_repeats: bool = False) -> None:
        self._excluded_counts = Counter() if excluded_counts is None else excluded_counts
        self._keep_repeats = keep_repeats

    def resolve_layer(self, layer: OpenLayer) -> list[OpenItem]:
        """Return the resolved items of `layer`."""
        if layer.kind == "row":
            choice_fields = get_declared_fields(layer, CHOICE_FIELDS_KEY) or ()
            return [self.resolve_item(_fill_empty_choices(item, choice_fields)) for item in layer.items]
        items = list(map(self.resolve_item, layer.items))
        return items if self._keep_repeats else list(self._drop_identical_spans(items))

    def resolve_item(self, item: ItemT) -> ItemT:
        """Return `item`, or a copy of it with the judgements that count."""
        judgements = item.judgements
        sources: set[str | bool | None] = set()
        for judgement in judgements:
            name = judgement.annotator
            if REPEAT_KEY in judgement.extra or (name and not judgement.gold and is_gold_name(name)):
                break
            sources.add(judgement.gold or name)
        else:
            if self._keep_repeats or len(sources) == len(judgements):
                return item
        # Declared gold precedes gold by name, so that its values count.
        resolved = [judgement for judgement in judgements if judgement.gold or not is_gold(judgement)]
        resolved += [
            replace(judgement, gold=True)
            for judgement in judgements
            if not judgement.gold and is_gold(judgement)
        ]
        resolved = _drop_empty_repeats(resolved)
        changes: dict[str, Any] = {
            "judgements": resolved if self._keep_repeats else list(self._drop_repeats(resolved))
        }
        return replace(item, **changes)

    def _drop_repeats(self, judgements: Iterable[Judgement]) -> Iterator[Judgement]:
        judged_fields: defaultdict[str | bool, set[str]] = defaultdict(set)
        for judgement in judgements:
            fields = {field for field, _ in judgement.get_field_values()}
            source = judgement.gold or judgement.annotator
            if REPEAT_KEY in judgement.extra:
                self._count_repeats(len(fields) or 1)
            elif not source:
                yield judgement
            elif repeated_fields := fields & judged_fields[source]:
                remainder = _remove_fields(judgement, repeated_fields) if fields - repeated_fields else None
                self._count_repeats(len(repeated_fields if remainder else fields))
                if remainder:
                    judged_fields[source] |= fields
                    yield remainder
            else:
                judged_fields[source] |= fields
                yield judgement

    def _drop_identical_spans(self, items: Iterable[OpenItem]) -> Iterator[OpenItem]:
        """Yield `items`. A duplicate stays without judgements, since a relation may point at it."""
        seen_keys: set[Hashable] = set()
        for item in items:
            if len(item.judgements) == 1 and item.spans and not item.arguments:
                judgement = item.judgements[0]
                answers = judgement.get_field_values()
                key = (judgement.annotator, answers, *[(span.begin, span.end) for span in item.spans])
                if judgement.annotator and not judgement.gold:
                    if key in seen_keys:
                        self._count_repeats(len(answers) or 1)
                        yield replace(item, judgements=[])
                        continue
                    seen_keys.add(key)
            yield item

    def _count_repeats(self, value_count: int) -> None:
        self._excluded_counts[REPEATS_REASON] += value_count


def _drop_empty_repeats(judgements: Sequence[Judgement]) -> list[Judgement]:
    """Return `judgements` without the empty ones of an annotator, or of gold, that also has values."""
    answered_sources = {
        judgement.gold or judgement.annotator
        for judgement in judgements
        if judgement.get_field_values() and REPEAT_KEY not in judgement.extra
    } - {None}
    return [
        judgement
        for judgement in judgements
        if judgement.get_field_values() or (judgement.gold or judgement.annotator) not in answered_sources
    ]


def _remove_fields(judgement: Judgement, fields: Collection[str]) -> Judgement | None:
    """Return a copy of `judgement` without `fields`, or None if its fields are meaningful only together."""
    if isinstance(judgement, OpenJudgement):
        labels = {name: value for name, value in judgement.labels.items() if name not in fields}
        ratings = {name: value for name, value in judgement.ratings.items() if name not in fields}
        return replace(judgement, labels=labels, ratings=ratings)
    if isinstance(judgement, GenericityJudgement):
        empty_values: dict[str, Any] = {name: None if name in DIMENSIONS else () for name in fields}
        return replace(judgement, **empty_values)
    return None


def _fill_empty_choices(item: OpenItem, choice_fields: Sequence[str]) -> OpenItem:
    """Return `item` with `NONE_VALUE` in the `choice_fields` that an annotator left empty."""
    if not choice_fields:
        return item
    unset_labels = dict.fromkeys(choice_fields, (NONE_VALUE,))
    # Gold that names no annotator is from adjudication, where an empty field is an open question.
    judgements = [
        replace(judgement, labels=unset_labels | judgement.labels)
        if judgement.annotator or not judgement.gold
        else judgement
        for judgement in item.judgements
    ]
    return replace(item, judgements=judgements)


def is_gold(judgement: Judgement) -> bool:
    """Return whether `judgement` is declared as gold, or its annotator is named like gold."""
    return judgement.gold or is_gold_name(judgement.annotator or "")


def find_leading_judgements(judgements: Sequence[JudgementT]) -> list[JudgementT]:
    """Return the gold judgement or else one for each most frequent answer. More than one is a tie."""
    if len(judgements) < 2:
        return list(judgements)
    by_answers: defaultdict[FieldValues, list[JudgementT]] = defaultdict(list)
    for judgement in judgements:
        if answers := judgement.get_field_values():
            if judgement.gold:
                return [judgement]
            by_answers[answers].append(judgement)
    max_count = max(map(len, by_answers.values()), default=0)
    return [group[0] for group in by_answers.values() if len(group) == max_count]


def get_declared_fields(layer: OpenLayer, key: str) -> tuple[str, ...] | None:
    """Return the field names in the extra `key` of `layer`, or None if it has no such list."""
    with suppress(KeyError, ValueError, RecursionError):
        if isinstance(names := json.loads(layer.extra[key]), list):
            return tuple(name for name in names if name and isinstance(name, str))
    return None


def get_answers(item: Item, judgement: Judgement) -> FieldValues:
    """Return the values of `judgement`. Marking an expression that has no sense gives it its category."""
    answers = judgement.get_field_values()
    if not answers and isinstance(item, SenseItem) and item.category and item.words:
        return ((CATEGORY_FIELD, item.category),)
    return answers


def is_expression(item: Item) -> bool:
    """Return whether `item` is a multiword that annotators only marked, without giving it a sense."""
    return (
        isinstance(item, SenseItem)
        and bool(item.words)
        and not any(judgement.get_field_values() for judgement in item.judgements)
    )


def is_rejected_expression(document: Document, item: Item) -> bool:
    """Return whether annotators marked the expression `item`, and the gold of `document` lacks it."""
    return (
        HAS_GOLD_KEY in document.extra
        and bool(item.judgements)
        and not any(map(is_gold, item.judgements))
        and is_expression(item)
    )


def get_judgement_sources(document: Document) -> set[str | None]:
    """Return the annotators of `document`, with None for gold and "" for an unnamed annotator.

    A document without annotators or judgements has both None and "".
    """
    sources = get_active_sources(document)
    sources.update(None if is_gold_name(name) else name for name in document.annotators)
    if HAS_GOLD_KEY in document.extra:
        sources.add(None)
    return sources or {None, ""}


def get_active_sources(document: Document) -> set[str | None]:
    """Return the sources, as in `get_judgement_sources`, that have a judgement in `document`."""
    names = {
        None if judgement.gold else judgement.annotator or ""
        for _, items in document.get_items_by_layer()
        for item in items
        for judgement in item.judgements
    }
    return {None if name and is_gold_name(name) else name for name in names}


def get_document_annotators(document: Document) -> set[str]:
    """Return the annotators who worked on `document`, including those who annotated nothing."""
    return set(filter(None, get_judgement_sources(document)))
