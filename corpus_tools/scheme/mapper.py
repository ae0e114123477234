"""Converts a tool's spans and relations to items of the typed layers, as a scheme's `map` specifies."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from .. import model
from ..messages import quote_value
from ..model import Document, OpenItem, OpenJudgement, Span
from ..model.merging import ItemMerger
from ..reading.rules import SCHEMA_VIOLATION
from ..reading.source import Source
from .checker import get_item_types
from .model import CoercionMap, GenericityMap, Scheme, SensesMap
from .record_builder import MappedItem, TypedRecordBuilder


def map_layers(document: Document, scheme: Scheme, source: Source) -> None:
    """Move the items that `scheme.map` names into the typed layers of `document`. Other items remain."""
    if scheme.map is None or not document.layers:
        return
    mapper = _LayerMapper(document, scheme, source)
    if scheme.map.genericity:
        mapper.map_genericity(scheme.map.genericity)
    if scheme.map.senses:
        mapper.map_senses(scheme.map.senses)
    if scheme.map.coercion:
        mapper.map_coercion(scheme.map.coercion)
    mapper.remove_moved_items()


class _LayerMapper:
    """Maps one document. A part is one annotator's judgement of an open item.

    `new_ids` maps the id of each moved item to that of the record that replaces it.
    """

    def __init__(self, document: Document, scheme: Scheme, source: Source) -> None:
        self.document, self.scheme, self.source = document, scheme, source
        self.merger = ItemMerger(document)
        self.parts = [
            MappedItem(layer.name, item, judgement, get_item_types(layer.name, item, scheme))
            for layer in document.layers
            for item in layer.items
            for judgement in item.judgements or [OpenJudgement(line=item.line)]
        ]
        self.parts_by_id = {part.item.id: part for part in self.parts}
        self.new_ids: dict[str, str] = {}
        self.relations: defaultdict[str, list[tuple[MappedItem, str]]] = defaultdict(list)
        for part in self.parts:
            if len(part.item.arguments) == 2 and not part.item.spans:
                left_id, right_id = (argument.target for argument in part.item.arguments)
                self.relations[left_id].append((part, right_id))
                self.relations[right_id].append((part, left_id))

    def map_genericity(self, layer_map: GenericityMap) -> None:
        builder = TypedRecordBuilder(self.scheme, self.source, layer_map)
        for role, types in (("clause", layer_map.clause), ("noun", layer_map.noun)):
            for part in self._select_unmoved(types):
                spans = {role: _merge_spans(part.item.spans)}
                if not part.item.spans:
                    spans = self._anchor_to_text(part.item, layer_map.noun_from)
                nouns = self._take_attached(part, layer_map.noun, max_count=1) if role == "clause" else []
                verbs = self._take_attached(part, layer_map.verb, max_count=1)
                if nouns:
                    spans["noun"] = _merge_spans(nouns[0].item.spans)
                verb = _merge_spans(verbs[0].item.spans) if verbs else None
                parts = [part, *nouns, *verbs]
                item = builder.build_item(model.GenericityItem, model.GenericityJudgement, parts)
                item.clause, item.verb, item.noun = spans.get("clause"), verb, spans.get("noun")
                self._add_record(item, parts)

    def map_senses(self, layer_map: SensesMap) -> None:
        builder = TypedRecordBuilder(self.scheme, self.source, layer_map)
        # Satellites come last, when only those without a head remain.
        roles = {"heads": layer_map.word, "words": layer_map.expression, "satellites": layer_map.satellite}
        for role, types in roles.items():
            for part in self._select_unmoved(types):
                satellites = self._take_attached(part, layer_map.satellite) if role != "satellites" else []
                item = builder.build_item(model.SenseItem, model.SenseJudgement, [part, *satellites])
                setattr(item, role, list(part.item.spans))
                item.satellites += (span for satellite in satellites for span in satellite.item.spans)
                self._add_record(item, [part, *satellites])

    def map_coercion(self, layer_map: CoercionMap) -> None:
        builder = TypedRecordBuilder(self.scheme, self.source, layer_map)
        selectors = {part.item.id: part for part in self._select_unmoved(layer_map.selector)}
        targets = {part.item.id: part for part in self._select_unmoved(layer_map.target)}
        links: list[tuple[model.Link, MappedItem]] = []
        link: model.Link
        for link_class, judgement_class, types in (
            (model.CompLink, model.CompLinkJudgement, layer_map.complink),
            (model.QLink, model.QLinkJudgement, layer_map.qlink),
        ):
            for part in self._select_unmoved(types):
                if part.item.spans:  # The item is an event, whose trigger is the selector.
                    selectors[part.item.id] = part
                if ids := self._get_endpoint_ids(part.item, selectors, targets):
                    endpoints = {
                        "selector": selectors.get(ids["selector"]),
                        "target": targets.get(ids["target"]),
                    }
                    link = builder.build_item(link_class, judgement_class, [part], endpoints, **ids)
                    links.append((link, part))
        for endpoint_class, parts in ((model.Selector, selectors), (model.Target, targets)):
            for part in parts.values():
                endpoint = builder.build_record(endpoint_class, [part], {}, id=part.item.id)
                endpoint.spans = list(part.item.spans)
                endpoint.extra = part.item.extra | part.get_unused_values()
                self._add_record(endpoint, [part])
        for link, part in links:
            link.selector = self.new_ids.get(link.selector, link.selector)
            link.target = self.new_ids.get(link.target, link.target)
            self.new_ids.setdefault(part.item.id, self.merger.add(link, part.annotator_key).id)
        for part in self._select_unmoved(layer_map.mention):
            mention = builder.build_item(model.Mention, model.ReadingJudgement, [part])
            mention.spans = list(part.item.spans)
            self._add_record(mention, [part])

    def remove_moved_items(self) -> None:
        """Remove the moved items from the open layers, and redirect the arguments that refer to them."""
        for layer in self.document.layers:
            layer.items = [item for item in layer.items if item.id not in self.new_ids]
            for argument in (argument for item in layer.items for argument in item.arguments):
                argument.target = self.new_ids.get(argument.target, argument.target)
        self.document.layers = [layer for layer in self.document.layers if layer.items]

    def _select_unmoved(self, types: list[str]) -> list[MappedItem]:
        return [
            part for part in self.parts if part.item.id not in self.new_ids and self._match_type(part, types)
        ]

    def _match_type(self, part: MappedItem, types: list[str]) -> bool:
        """Return whether `part` has one of `types`. A matching label counts as used and is not kept."""
        if part.types.isdisjoint(types):
            return False
        if part.layer_name not in types:
            rules = self.scheme.layers.get(part.layer_name)
            part.used_fields.add(rules.label_field if rules else "label")
        return True

    def _take_attached(
        self, part: MappedItem, types: list[str], max_count: int | None = None
    ) -> list[MappedItem]:
        """Return the parts of `types` that an argument or a relation joins to `part`. Move the relations."""
        edges: list[tuple[MappedItem | None, str]] = [
            (None, argument.target) for argument in part.item.arguments
        ]
        edges += self.relations[part.item.id]
        matches = [
            (relation, self.parts_by_id[item_id])
            for relation, item_id in edges
            if item_id in self.parts_by_id and self._match_type(self.parts_by_id[item_id], types)
        ][:max_count]
        self.new_ids.update((relation.item.id, part.item.id) for relation, _ in matches if relation)
        return [attached_part for _, attached_part in matches]

    def _get_endpoint_ids(
        self, link: OpenItem, selectors: dict[str, MappedItem], targets: dict[str, MappedItem]
    ) -> dict[str, str] | None:
        """Return the ids of the `selector` and the `target` of `link`, whichever direction it has."""
        ids = [argument.target for argument in link.arguments]
        if link.spans:
            ids.insert(0, link.id)
        if len(ids) != 2:
            message = f"{link.id} should join a selector and a target, but joins {len(ids)} items"
            self.source.report(SCHEMA_VIOLATION, link.line, message, "link exactly two", item=link.id)
            return None
        if ids[0] not in selectors and (ids[1] in selectors or ids[0] in targets):
            ids.reverse()
        return {"selector": ids[0], "target": ids[1]}

    def _anchor_to_text(self, item: OpenItem, noun_key: str | None) -> dict[str, Span | None]:
        """Return the entire text as the clause of `item` and, as its noun, the value of `noun_key`."""
        if not (text := self.document.text):
            return {}
        spans: dict[str, Span | None] = {"clause": Span(0, len(text), line=item.line)}
        if noun_key:
            noun = (self.document.extra | self.document.metadata | item.extra).get(noun_key, "")
            matches = list(re.finditer(rf"(?<!\w){re.escape(noun)}(?!\w)", text)) if noun else []
            if len(matches) == 1:
                spans["noun"] = Span(*matches[0].span(), line=item.line)
            else:
                message = f"{noun_key} is {quote_value(noun)}, which the text has {len(matches)} times"
                self.source.report(
                    SCHEMA_VIOLATION, item.line, message, "mark the noun as a span", item=item.id
                )
        return spans

    def _add_record(self, record: model.Item | model.Target, parts: Sequence[MappedItem]) -> None:
        merged_record = self.merger.add(record, parts[0].annotator_key)
        self.new_ids.update((part.item.id, merged_record.id) for part in parts)


def _merge_spans(spans: Sequence[Span]) -> Span | None:
    """Return the smallest span that covers all `spans`."""
    if len(spans) < 2:
        return spans[0] if spans else None
    begin, end = min(span.begin for span in spans), max(span.end for span in spans)
    return replace(spans[0], begin=begin, end=end, text=None)
