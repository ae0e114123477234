"""Checks a document against a scheme."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache

from ..findings import Finding
from ..messages import join_names, quote_value, suggest_choice
from ..model import (
    Document,
    Item,
    Judgement,
    OpenItem,
    OpenJudgement,
    SourceLocation,
    Span,
    Value,
    format_number,
    split_labels,
)
from ..reading.records import mark_label_fixable
from ..reading.rules import RATING_OUT_OF_RANGE, UNKNOWN_LABEL
from ..reading.source import Source
from .model import FIELD_LINE_PREFIX, FieldRules, JoinRules, LayerRules, Scheme
from .rules import MISSING_FIELD, OVERLAPPING_SPANS, UNKNOWN_FIELD, UNKNOWN_LAYER, WRONG_ARGUMENT

_MAX_CACHED_ITEMS = 1 << 14


def check_document(
    document: Document, scheme: Scheme, source: Source, layer_names: Collection[str] | None = None
) -> None:
    """Report each violation of `scheme` to `source`, for the layers in `layer_names` or else all layers."""
    checker = _SchemeChecker(document, scheme, source)
    layer_kinds = {layer.name: layer.kind for layer in document.layers}
    for name, items in document.get_items_by_layer():
        rules = scheme.layers.get(name)
        if rules is None and layer_names is None and not scheme.open:
            message, hint = f"{scheme.name} has no layer {name}", suggest_choice(name, scheme.layers)
            source.report(UNKNOWN_LAYER, items[0].line or document.line, message, hint, value=name)
        elif rules is not None and (layer_names is None or name in layer_names):
            if rules.kind and layer_kinds.get(name, rules.kind) != rules.kind:
                message = f"{name} holds {layer_kinds[name]}s, but {scheme.name} says {rules.kind}s"
                source.report(UNKNOWN_LAYER, items[0].line or document.line, message, "correct its kind")
            checker.check_layer(name, items, rules)


def get_item_types(layer_name: str, item: Item, scheme: Scheme) -> frozenset[str]:
    """Return the names by which `scheme` can refer to `item`: `layer_name` and the item's labels."""
    field = rules.label_field if (rules := scheme.layers.get(layer_name)) else "label"
    labels = [layer_name]
    if isinstance(item, OpenItem):
        for judgement in item.judgements:
            labels += judgement.labels.get(field, ())
    return frozenset(labels)


def _get_labels(value: Value) -> tuple[str, ...]:
    return split_labels(value) if isinstance(value, str) else (format_number(value),)


class _SchemeChecker:
    """Checks the layers of one document."""

    def __init__(self, document: Document, scheme: Scheme, source: Source) -> None:
        self.document, self.scheme, self.source, self.report = document, scheme, source, source.report
        self._types_by_id: dict[str, frozenset[str] | None] = {}

    @cached_property
    def _items_by_id(self) -> dict[str, tuple[str, Item]]:
        return {item.id: (name, item) for name, items in self.document.get_items_by_layer() for item in items}

    def _get_target_types(self, item_id: str) -> frozenset[str] | None:
        """Return the types of the item with `item_id`, or None if there is none."""
        if item_id not in self._types_by_id:
            entry = self._items_by_id.get(item_id)
            self._types_by_id[item_id] = get_item_types(*entry, self.scheme) if entry else None
        return self._types_by_id[item_id]

    def check_layer(self, name: str, items: Sequence[Item], rules: LayerRules) -> None:
        # A few distinct item contents recur throughout a corpus, so valid ones are cached.
        valid_keys, findings = rules.valid_item_keys, self.source.findings
        for item in items:
            key: tuple[Hashable, ...] = tuple(map(_make_cache_key, item.judgements))
            if rules.joins and isinstance(item, OpenItem) and item.arguments:
                arguments = [
                    (argument.role, self._get_target_types(argument.target)) for argument in item.arguments
                ]
                key = key, *arguments
            if key not in valid_keys:
                finding_count = len(findings)
                self._check_item(name, item, rules)
                if len(findings) == finding_count and len(valid_keys) < _MAX_CACHED_ITEMS:
                    valid_keys.add(key)
        if not rules.overlap:
            self._check_overlaps(items)

    def _check_item(self, layer_name: str, item: Item, rules: LayerRules) -> None:
        types = get_item_types(layer_name, item, self.scheme)
        fields = rules.get_applicable_fields(types)
        # The fields and arguments of a misspelt label are unknown, so only the label is reported.
        label_rules = fields.get(rules.label_field)
        has_known_label = label_rules is None or label_rules.allows_labels(types - {layer_name})
        allow_other_fields = rules.open or not rules.fields or not has_known_label
        for judgement in item.judgements:
            self._check_judgement(item, judgement, fields, allow_other_fields=allow_other_fields)
        if has_known_label and rules.joins and isinstance(item, OpenItem):
            self._check_arguments(item, [join for join in rules.joins if join.label in (None, *types)])

    def _check_judgement(
        self, item: Item, judgement: Judgement, fields: dict[str, FieldRules], *, allow_other_fields: bool
    ) -> None:
        line, answers = judgement.line or item.line or self.document.line, dict(judgement.get_field_values())

        def get_line(field: str, label: str) -> int | SourceLocation:
            stored_line = item.extra.get(f"{FIELD_LINE_PREFIX}{field} {label}", "")
            return int(stored_line) if stored_line.isdecimal() else line

        for field, value in answers.items():
            if (rules := fields.get(field)) is None:
                if not allow_other_fields:
                    message = f"{self.scheme.name} gives {item.id} no field {field}"
                    hint, field_line = suggest_choice(field, fields), get_line(field, _get_labels(value)[0])
                    self.report(UNKNOWN_FIELD, field_line, message, hint, item=item.id, value=field)
            elif rules.scale and not _is_in_range(value, rules.scale):
                label = _get_labels(value)[0]
                report_out_of_range(self.source, get_line(field, label), item.id, field, label, rules.scale)
            elif rules.labels is not None:
                for label in _get_labels(value):
                    if label not in rules.label_set:
                        message = f"{quote_value(label)} is not a label of {field} in {self.scheme.name}"
                        hint = _suggest_label(label, tuple(rules.labels))
                        self.report(
                            UNKNOWN_LABEL, get_line(field, label), message, hint, item=item.id, value=label
                        )
                        _repair_label(self.source.findings[-1], judgement, field, rules.labels)
        for field, rules in fields.items():
            if rules.required and field not in answers:
                hint = f"{self.scheme.name} requires it"
                self.report(MISSING_FIELD, line, f"{item.id} has no {field}", hint, item=item.id, value=field)

    def _check_arguments(self, item: OpenItem, joins: list[JoinRules]) -> None:
        # `dangling-reference` already reports an unknown target.
        if not joins or any(self._get_target_types(argument.target) is None for argument in item.arguments):
            return
        errors = min((list(self._iter_argument_errors(item, join)) for join in joins), key=len)
        line = item.line or self.document.line
        for message, hint in errors:
            self.report(WRONG_ARGUMENT, line, f"{item.id} {message}", hint, item=item.id)

    def _iter_argument_errors(self, item: OpenItem, join: JoinRules) -> Iterator[tuple[str, str]]:
        """Yield a message and a hint for each way in which the arguments of `item` violate `join`."""
        positional_roles = iter([("from", join.source), ("to", join.target)])
        for argument in item.arguments:
            if argument.role is None:
                role, allowed_types = next(positional_roles, ("to", join.target))
            elif (role := argument.role) in join.roles or not join.roles:
                allowed_types = join.roles.get(role, [])
            else:
                yield f"has the unknown role {role}", suggest_choice(role, join.roles)
                continue
            types = self._get_target_types(argument.target)
            if allowed_types and types and types.isdisjoint(allowed_types):
                actual_types = join_names(sorted(types - self.scheme.layers.keys() or types))
                hint = f"{self.scheme.name} allows {join_names(allowed_types, 'or')}"
                yield f'has {argument.target} ({actual_types}) as "{role}"', hint
        role_counts = Counter(argument.role for argument in item.arguments)
        for role in (role for role in join.required if not role_counts[role]):
            yield f"lacks the role {role}", f"{self.scheme.name} requires it"
        for role in (role for role in join.single if role_counts[role] > 1):
            yield f"has the role {role} {role_counts[role]} times", f"{self.scheme.name} allows it once"

    def _check_overlaps(self, items: Sequence[Item]) -> None:
        for item, span, other in {id(overlap[0]): overlap for overlap in iter_overlaps(items)}.values():
            message = f"{item.id} overlaps {other.id} at {quote_value(self.document.quote(span))}"
            hint = f"{self.scheme.name} forbids that in this layer"
            self.report(OVERLAPPING_SPANS, item.line or self.document.line, message, hint, item=item.id)


def iter_overlaps(items: Sequence[Item]) -> Iterator[tuple[Item, Span, Item]]:
    """Yield each item, its span, and the other item of the same annotator inside which the span begins."""
    spans_by_annotator: defaultdict[object, list[tuple[Span, Item]]] = defaultdict(list)
    for item in items:
        for annotator in {judgement.gold or judgement.annotator for judgement in item.judgements} or {None}:
            spans_by_annotator[annotator] += (
                (span, item) for span in item.get_spans() if span.begin < span.end
            )
    for spans in spans_by_annotator.values():
        max_end, covering_item = 0, None
        for span, item in sorted(spans, key=lambda pair: pair[0].begin):
            if covering_item and covering_item is not item and span.begin < max_end:
                yield item, span, covering_item
            if span.end > max_end:
                max_end, covering_item = span.end, item


def report_out_of_range(
    source: Source,
    line: int | SourceLocation,
    item_id: str,
    field: str,
    value: str,
    scale: tuple[float, float],
) -> None:
    """Report that `value` of `field` is outside `scale`."""
    hint = "the scale runs from {} to {}".format(*map(format_number, scale))
    source.report(RATING_OUT_OF_RANGE, line or 1, f"{field} is {value}", hint, item=item_id, value=value)


def _repair_label(finding: Finding, judgement: Judgement, field: str, allowed_labels: list[str]) -> None:
    """Replace the label that `finding` reports in `field`, if `judgement` is open and one label fits."""
    if isinstance(judgement, OpenJudgement) and (replacement := mark_label_fixable(finding, allowed_labels)):
        labels = judgement.labels[field]
        judgement.labels[field] = tuple(replacement if label == finding.value else label for label in labels)


def _make_cache_key(judgement: Judgement) -> Hashable:
    if isinstance(judgement, OpenJudgement) and not judgement.ratings:
        return tuple(judgement.labels.items())
    return judgement.get_field_values()


def _is_in_range(value: Value, scale: tuple[float, float]) -> bool:
    try:
        return scale[0] <= float(value) <= scale[1]
    except ValueError:
        return False


_suggest_label = lru_cache(maxsize=1024)(suggest_choice)
