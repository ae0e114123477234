"""Resolves which of the spans and relations that annotators chose are gold."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import TypeVar

from ...model import Argument, Item, OpenItem, OpenLayer, SenseItem, SenseJudgement
from ...model.id_generator import IdGenerator
from ...table.resolution import CATEGORY_FIELD, get_active_sources, get_document_annotators, is_expression
from ..matching.annotations import SpanAnnotation, find_label_field, group_by_item
from .boundaries import BOUNDARY_FIELD, NO_RIVAL, Group, build_rivals, find_boundary_conflicts, get_annotators
from .gold import ensure_gold_judgement
from .tie import Votes
from .voting import Adjudicator, get_gold_values

KEEP_FIELD = "(keep)"
"""The pseudo-field of the vote on whether an annotation belongs in the gold."""
YES, NO = "yes", "no"

_GOLD_ID_PREFIX = "adjudicated/"

ItemT = TypeVar("ItemT", OpenItem, SenseItem)


class SpanAdjudicator:
    """Makes an annotation gold if more than half of the document's annotators made it."""

    def __init__(self, adjudicator: Adjudicator, annotations: dict[str, list[SpanAnnotation]]) -> None:
        self._adjudicator, self._annotations = adjudicator, annotations
        document = adjudicator.document
        annotators = get_document_annotators(document)
        if adjudicator.options.skip_untouched:
            annotators.intersection_update(get_active_sources(document))
        self.annotators = sorted(annotators - adjudicator.options.profile.participation.get_idle_annotators())
        self._items = {
            (layer, item.id): item for layer, items in document.get_items_by_layer() for item in items
        }
        self._open_layers = {layer.name: layer for layer in document.layers if layer.name in annotations}
        self._ids = IdGenerator(item_id for _, item_id in self._items)
        self._label_fields = {layer: find_label_field(layer, annotations[layer]) for layer in annotations}
        self._gold_ids: dict[str, str] = {}
        """The id of the gold item that corresponds to each annotator's item."""
        self._new_items: list[tuple[OpenLayer, OpenItem, list[OpenItem]]] = []
        """Each new gold item, with its layer and the annotators' items that it was derived from."""

    def resolve_layers(self) -> None:
        """Add gold to all span layers of the document."""
        if not self._annotations:
            return
        self._adjudicator.load_excerpts()  # Tie keys depend on them, so load them before the items change.
        if self._adjudicator.options.replace_gold:
            self._remove_gold()
        curated_layers = {
            layer
            for layer, annotations in self._annotations.items()
            if any(
                annotation.gold and not annotation.item.startswith(_GOLD_ID_PREFIX)
                for annotation in annotations
            )
        }
        # A curator who accepted no relation rejected them all, so one curated open layer implies the others.
        if not curated_layers.isdisjoint(self._open_layers):
            curated_layers.update(self._open_layers)
        for layer, annotations in self._annotations.items():
            self._resolve_layer(layer, annotations, is_curated=layer in curated_layers)
        self._attach_new_items()

    def _remove_gold(self) -> None:
        for name, layer in self._open_layers.items():
            layer.items = self._remove_layer_gold(name, layer.items)
            for item in layer.items:
                item.summaries = []
        senses, document = self._annotations.get("senses", []), self._adjudicator.document
        if senses and all(is_expression(self._items["senses", annotation.item]) for annotation in senses):
            document.senses = self._remove_layer_gold("senses", document.senses)

    def _remove_layer_gold(self, layer: str, items: list[ItemT]) -> list[ItemT]:
        """Remove the gold annotations of `layer`, and return those of its `items` that were not only gold."""
        retained = [annotation for annotation in self._annotations[layer] if not annotation.gold]
        self._record_outcome(layer, "replaced", len(self._annotations[layer]) - len(retained))
        self._annotations[layer] = retained
        items = [item for item in items if not _has_only_gold(item)]
        for item in items:
            item.judgements = [judgement for judgement in item.judgements if not judgement.gold]
        return items

    def _record_outcome(self, layer: str, outcome: str, count: int = 1) -> None:
        self._adjudicator.record_outcome(layer, KEEP_FIELD, outcome, count)

    def _resolve_layer(self, layer: str, annotations: list[SpanAnnotation], *, is_curated: bool) -> None:
        field = self._label_fields[layer]
        groups = group_by_item(filter(_is_eligible, annotations), field)
        self._record_outcome(layer, "repeated", sum(annotation.is_repeat for annotation in annotations))
        conflict_ids: set[int] = set()
        boundary_verdicts: dict[int, bool] = {}
        for rival_groups in find_boundary_conflicts(groups, field, len(self.annotators)):
            conflict_ids.update(map(id, rival_groups))
            boundary_verdicts |= self._decide_boundary(layer, rival_groups, is_curated=is_curated)
        for group in groups:
            votes = [annotation for annotation in group if not annotation.gold]
            gold_item = next(
                (self._items[layer, annotation.item] for annotation in group if annotation.gold), None
            )
            if gold_item:
                self._record_outcome(layer, "kept")
            if not votes:
                continue
            if gold_item is None:
                is_accepted = boundary_verdicts.get(id(group))
                if is_accepted is None:
                    is_accepted = self._decide_acceptance(
                        layer, votes, has_conflict=id(group) in conflict_ids, is_curated=is_curated
                    )
                if is_accepted:
                    gold_item = self._create_gold_item(layer, votes)
            elif not (is_curated and layer in self._open_layers) and not is_expression(gold_item):
                self._resolve_fields(layer, votes, gold_item)
            if gold_item and layer in self._open_layers:
                self._gold_ids.update((annotation.item, gold_item.id) for annotation in votes)

    def _resolve_fields(self, layer: str, group: Group, gold_item: Item) -> None:
        item = self._items[layer, group[0].item]
        first_annotations = {annotation.annotator: annotation for annotation in reversed(group)}
        self._record_outcome(layer, "repeated", len(group) - len(first_annotations))
        names = dict.fromkeys(annotation.annotator for annotation in group)
        answers = [(name, first_annotations[name].answers) for name in names]
        self._adjudicator.resolve_item(layer, item, answers, gold_item, self._label_fields[layer])

    def _decide_boundary(self, layer: str, groups: list[Group], *, is_curated: bool) -> dict[int, bool]:
        """Ask which of the rival `groups` is gold, and return whether each is, by its `id`.

        The result is empty where each group is decided separately: in a curated layer, and if a worksheet of
        release 0.1.0 has a row for each.
        """
        adjudicator, options = self._adjudicator, self._adjudicator.options
        items = [
            self._items[layer, next(annotation.item for annotation in group if not annotation.gold)]
            for group in groups
        ]
        keep_keys = (adjudicator.build_tie_key(layer, item, KEEP_FIELD) for item in items)
        if (is_curated and not options.replace_gold) or not options.worksheet_keys.isdisjoint(keep_keys):
            return {}
        if gold_count := sum(any(annotation.gold for annotation in group) for group in groups):
            self._record_outcome(layer, "rejected", len(groups) - gold_count)
            return dict.fromkeys(map(id, groups), False)
        rivals = build_rivals(adjudicator.document, groups)
        votes: Votes = [(name, str(rival)) for rival in rivals for name in sorted(rival.annotators, key=str)]
        voters = {name for name, _ in votes}
        votes += [(name, NO_RIVAL) for name in self.annotators if name not in voters]
        label = self._join_labels(layer, [annotation for group in groups for annotation in group])
        decision = adjudicator.resolve_tie(layer, items[0], BOUNDARY_FIELD, votes, label, rivals)
        return {id(group): str(number) in str(decision).split() for number, group in enumerate(groups, 1)}

    def _join_labels(self, layer: str, annotations: list[SpanAnnotation]) -> str:
        labels = dict.fromkeys(annotation.get_label(self._label_fields[layer]) for annotation in annotations)
        return " or ".join(filter(None, labels))

    def _decide_acceptance(self, layer: str, group: Group, *, has_conflict: bool, is_curated: bool) -> bool:
        """Record the outcome of the vote on `group`, and return whether it becomes gold."""
        adjudicator, options = self._adjudicator, self._adjudicator.options
        item, supporters = self._items[layer, group[0].item], get_annotators(group)
        is_protected = is_curated and not options.replace_gold
        if is_protected and adjudicator.build_tie_key(layer, item, KEEP_FIELD) not in options.decisions:
            outcome = "rejected"
        elif 2 * len(supporters) == len(self.annotators) or has_conflict:
            votes: Votes = [(name, YES if name in supporters else NO) for name in self.annotators]
            label = self._join_labels(layer, group)
            return adjudicator.resolve_tie(layer, item, KEEP_FIELD, votes, label) == YES
        elif len(supporters) < len(self.annotators):
            outcome = "majority" if 2 * len(supporters) > len(self.annotators) else "rejected"
        else:
            outcome = "unanimous" if len(supporters) > 1 else "single"
        self._record_outcome(layer, outcome)
        return outcome != "rejected"

    def _create_gold_item(self, layer: str, group: Group) -> Item | None:
        """Return the gold item of `group`, or None while its label is undecided.

        A typed item receives the gold judgement itself. An open item is copied.
        """
        gold_item = item = self._items[layer, group[0].item]
        if isinstance(item, SenseItem) and is_expression(item):
            return self._accept_expression(layer, group, item)
        if isinstance(item, OpenItem):
            spans = [replace(span, extra=span.extra.copy()) for span in item.spans]
            gold_item = OpenItem(
                self._ids.generate_id(_GOLD_ID_PREFIX + item.id.rpartition("/")[2]), item.text, spans
            )
        self._resolve_fields(layer, group, gold_item)
        field = self._label_fields[layer]
        if not get_gold_values(gold_item) and any(annotation.get_label(field) for annotation in group):
            return None
        ensure_gold_judgement(gold_item)
        if isinstance(gold_item, OpenItem):
            sources = {
                annotation.annotator: self._items[layer, annotation.item] for annotation in reversed(group)
            }
            self._new_items.append((self._open_layers[layer], gold_item, list(sources.values())[::-1]))  # type: ignore[arg-type]
        return gold_item

    def _accept_expression(self, layer: str, group: Group, expression: SenseItem) -> Item | None:
        """Make the expression with the winning category gold. Return None while the category is undecided."""
        placeholder = OpenItem(expression.id)  # The category belongs to an item, and not to a judgement.
        self._resolve_fields(layer, group, placeholder)
        category = get_gold_values(placeholder).get(CATEGORY_FIELD)
        if category is None and any(annotation.get_label(CATEGORY_FIELD) for annotation in group):
            return None
        for annotation in group:
            if annotation.get_label(CATEGORY_FIELD) == (category or ""):
                ensure_gold_judgement(gold_item := self._items[layer, annotation.item])
                return gold_item
        item_id, judgement = self._ids.generate_id(expression.id), SenseJudgement(gold=True)
        gold_item = replace(expression, id=item_id, category=str(category), judgements=[judgement])
        self._adjudicator.document.senses.append(gold_item)
        return gold_item

    def _attach_new_items(self) -> None:
        """Point the new items' arguments at gold items, and add the items to their layers.

        A relation is dropped unless all of its arguments are gold.
        """
        dependents: defaultdict[str, list[OpenItem]] = defaultdict(list)
        pending_drops: list[OpenItem] = []
        for layer, gold_item, sources in self._new_items:
            candidates = [
                [(argument.role, self._gold_ids.get(argument.target)) for argument in source.arguments]
                for source in sources
            ]
            if layer.kind == "relation":
                chosen = next(
                    (arguments for arguments in candidates if all(target for _, target in arguments)), None
                )
                if chosen is None:
                    pending_drops.append(gold_item)
                    continue
                for _, target in chosen:
                    dependents[target or ""].append(gold_item)
            else:
                counts = Counter(
                    argument for arguments in candidates for argument in dict.fromkeys(arguments)
                )
                chosen = [argument for argument, count in counts.items() if 2 * count > len(sources)]
            gold_item.arguments = [Argument(target, role) for role, target in chosen if target]
        dropped_ids: set[str] = set()
        while pending_drops:
            dropped_ids.add(item_id := pending_drops.pop().id)
            pending_drops += dependents.pop(item_id, ())
        for layer, item, _ in self._new_items:
            if item.id in dropped_ids:
                self._record_outcome(layer.name, "end-not-gold")
            else:
                item.arguments = [
                    argument for argument in item.arguments if argument.target not in dropped_ids
                ]
                layer.items.append(item)


def _is_eligible(annotation: SpanAnnotation) -> bool:
    """Return whether `annotation` is gold, or is from the first pass of a named annotator."""
    return annotation.gold or bool(annotation.annotator and not annotation.is_repeat)


def _has_only_gold(item: Item) -> bool:
    return bool(item.judgements) and all(judgement.gold for judgement in item.judgements)
