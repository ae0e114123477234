"""`--where` and `--missing` as the selection of documents, layers, items, judgements and fields."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from ..exceptions import UnknownKeyError, UsageError
from ..messages import suggest_choice
from ..model import LAYOUT_PREFIX, Document, Item, Judgement, Value, format_number, split_labels
from ..model.pruning import remove_items, remove_values
from ..options import Condition, satisfies_conditions
from ..reading.source import Source
from ..table.conventions import is_gold_name

_BUILTIN_KEYS = ("annotator", "gold", "layer", "field", "document", "item", "lemma", "pos")
_MAX_SUGGESTED_VALUES = 200

_Scope = dict[str, Sequence[Value]]
"""The values of a record, by normalized key."""


@dataclass
class SelectionLog:
    """What the conditions met in the input, to tell a misspelt key or value from an empty selection."""

    available_keys: set[str] = field(default_factory=set)
    matched_keys: set[str] = field(default_factory=set)
    """The keys that a reader applied, or of which a value passed."""
    rejected_values: dict[str, set[str]] = field(default_factory=dict)

    @classmethod
    def from_source(cls, source: Source) -> "SelectionLog":
        """Return the log of the conditions that the reader of `source` applied itself."""
        applied_keys = set(map(_normalize_key, source.applied_keys))
        return cls(applied_keys | source.available_keys, applied_keys)

    def update(self, other: "SelectionLog") -> None:
        self.available_keys |= other.available_keys
        self.matched_keys |= other.matched_keys
        for key, values in other.rejected_values.items():
            if len(known_values := self.rejected_values.setdefault(key, set())) < _MAX_SUGGESTED_VALUES:
                known_values |= values

    def check_conditions(self, conditions: Sequence[Condition]) -> None:
        """Raise `UsageError` if the input lacks a condition's key, or if `=` selects nothing for a key."""
        keys = {_normalize_key(key): key for key in (*sorted(self.available_keys), *_BUILTIN_KEYS)}
        if unknown := [entry.key for entry in conditions if _normalize_key(entry.key) not in keys]:
            hint = suggest_choice(unknown[0], sorted(keys.values()))
            raise UnknownKeyError(f"--where: the input has no key or column {unknown[0]}: {hint}", unknown)
        for condition in conditions:
            key = _normalize_key(condition.key)
            if not condition.negated and key not in self.matched_keys:
                values = sorted(self.rejected_values.get(key, ()))
                hint = suggest_choice(condition.value, values) if values else f"the input has no {key}"
                raise UsageError(f"--where {condition} matches nothing: {hint}")


class DocumentSelector:
    """Applies the conditions that the reader of `source` leaves, and counts what they exclude.

    A key is looked up in a judgement, then in its item, then in the document.
    """

    def __init__(self, source: Source) -> None:
        self.log = SelectionLog()
        self._source = source
        self._conditions: defaultdict[str, list[Condition]] = defaultdict(list)
        for condition in source.options.where:
            if condition.key not in source.applied_keys:
                self._conditions[_normalize_key(condition.key)].append(condition)
        self._test_values = cache(self._evaluate_conditions)
        self._normalize_key = cache(self._register_key)

    def select_records(self, document: Document) -> bool:
        """Remove what is deselected from `document`. Return whether the document itself is selected."""
        if not self._conditions:
            return True
        scope = self._build_scope((name, (value,)) for name, value in document.metadata.items())
        scope["document"] = (document.id,)
        document_keys = [key for key in self._conditions if key in scope and key not in _BUILTIN_KEYS]
        is_selected = self._test_keys(["document"], scope) and self._test_keys(document_keys, scope)
        if is_selected and self._conditions.keys() - {"document", *document_keys}:
            keys = [key for key in self._conditions if key not in ("document", *document_keys)]
            is_selected = self._select_items(document, keys) & self._select_annotators(document)
        self._source.excluded_counts["documents that --where leaves out"] += not is_selected
        return is_selected

    def _select_items(self, document: Document, keys: list[str]) -> bool:
        """Return False if `document` has items, and `=` is on a key that none of them has."""
        from ..table.item_properties import iter_item_properties

        if set(keys) <= {"annotator", "gold", "layer", "field", "item"}:
            layers = document.get_items_by_layer()
            entries: list[Any] = [(layer, item, {}) for layer, items in layers for item in items]
        else:
            entries = list(iter_item_properties(document, self._source.options, once_per_item=True))
        deselected_items = []
        for layer, item, properties in entries:
            scope = self._build_scope(properties.items()) | {"layer": (layer,), "item": (item.id,)}
            judgements = item.judgements
            if not self._select_judgements(item, keys, scope):
                deselected_items.append(item)
                if self._source.options.validating:  # an argument that stays must not seem unlabelled
                    item.judgements = judgements
        required_keys = [key for key in keys if not satisfies_conditions(self._conditions[key])]
        self._source.excluded_counts["items that --where leaves out"] += remove_items(
            document, deselected_items, keep_arguments=bool(required_keys)
        )
        found_keys = {*_BUILTIN_KEYS, *map(_normalize_key, self.log.available_keys)}
        return not entries or found_keys.issuperset(required_keys)

    def _select_annotators(self, document: Document) -> bool:
        """Return False if `--where annotator` deselects everyone who worked on `document`."""
        names = document.annotators
        document.annotators = tuple(
            name
            for name in names
            if self._test_keys(("annotator", "gold"), _describe_author(name, gold=False))
        )
        has_annotator = any(self._test_values("annotator", (name,)) for name in names)
        return not names or has_annotator or bool(document.get_items_by_layer())

    def _select_judgements(self, item: Item, keys: list[str], item_scope: _Scope) -> bool:
        """Remove the deselected judgements and summaries of `item`. Return whether the item is selected."""
        judgements, summaries = item.judgements, item.get_summaries()
        if not judgements and not summaries:
            return self._test_keys(keys, item_scope | _describe_author(None, gold=False))
        kept = [judgement for judgement in judgements if self._select_fields(judgement, keys, item_scope)]
        gold_scope = item_scope | _describe_author(None, gold=True)
        kept_summaries = [
            summary
            for summary in summaries
            if self._test_keys(
                keys,
                gold_scope | {self._normalize_key(summary.field): (summary.mean,), "field": (summary.field,)},
            )
        ]
        removed_count = len(judgements) + len(summaries) - len(kept) - len(kept_summaries)
        self._source.excluded_counts["judgements that --where leaves out"] += removed_count
        _replace_records(item, kept, kept_summaries)
        return bool(kept or kept_summaries)

    def _select_fields(self, judgement: Judgement, keys: list[str], item_scope: _Scope) -> bool:
        """Remove the deselected fields of `judgement`. Return whether the judgement is selected."""
        answers = judgement.get_field_values()
        scope = item_scope | self._build_scope((name, (value,)) for name, value in judgement.extra.items())
        for name, value in answers:
            labels = split_labels(value) if isinstance(value, str) else ()
            scope[self._normalize_key(name)] = (value, *labels)
        scope |= _describe_author(judgement.annotator, gold=judgement.gold)
        scope["layer"], scope["item"] = item_scope["layer"], item_scope["item"]
        kept_fields = [name for name, _ in answers if self._test_values("field", (name,))]
        scope["field"] = kept_fields
        if not self._test_keys(keys, scope) or (answers and not kept_fields):
            return False
        if len(kept_fields) < len(answers):
            self._source.excluded_counts["values that --where leaves out"] += remove_values(
                judgement, lambda name, _: name not in kept_fields
            )
        return True

    def _build_scope(self, entries: Iterable[tuple[str, Sequence[Value]]]) -> _Scope:
        return {
            self._normalize_key(name): values
            for name, values in entries
            if not name.startswith(LAYOUT_PREFIX)
        }

    def _register_key(self, name: str) -> str:
        self.log.available_keys.add(name)
        return _normalize_key(name)

    def _test_keys(self, keys: Iterable[str], scope: _Scope) -> bool:
        # Every key is tested, so that the log tells which of them matches nothing.
        return all([self._test_values(key, tuple(scope.get(key, ()))) for key in keys])  # noqa: C419

    def _evaluate_conditions(self, key: str, values: tuple[Value, ...]) -> bool:
        if satisfies_conditions(self._conditions.get(key, ()), *(values or ("",))):
            self.log.matched_keys.add(key)
            return True
        if len(rejected_values := self.log.rejected_values.setdefault(key, set())) < _MAX_SUGGESTED_VALUES:
            rejected_values.update(
                value if isinstance(value, str) else format_number(value) for value in values
            )
        return False


def remove_missing_values(document: Document, source: Source) -> None:
    """Remove the values that `--missing` lists, and the judgements and items that have no other value."""
    is_missing = cache(source.options.is_missing)
    removed_count, empty_items = 0, []
    for _, items in document.get_items_by_layer():
        for item in items:
            kept = []
            for judgement in item.judgements:
                count = remove_values(judgement, lambda _field, value: is_missing(value))
                removed_count += count
                if not count or judgement.get_field_values():
                    kept.append(judgement)
            if item.judgements and not kept and not item.get_summaries():
                empty_items.append(item)
            _replace_records(item, kept, item.get_summaries())
    # A span or relation is its annotator's answer. Any other item was given, and stays unanswered.
    marked_ids = {id(item) for layer in document.layers if layer.kind != "row" for item in layer.items}
    remove_items(document, [item for item in empty_items if id(item) in marked_ids], keep_arguments=True)
    source.excluded_counts["values that --missing names"] += removed_count


def _replace_records(item: Any, judgements: Sequence[Judgement], summaries: Sequence[object]) -> None:
    item.judgements = judgements
    if item.get_summaries():
        item.summaries = summaries


@lru_cache(maxsize=4096)
def _describe_author(annotator: str | None, *, gold: bool) -> _Scope:
    is_gold = gold or (annotator is not None and is_gold_name(annotator))
    return {"annotator": (annotator,) if annotator else (), "gold": ("true" if is_gold else "false",)}


def _normalize_key(key: str) -> str:
    return unicodedata.normalize("NFC", key).strip().casefold()
