"""Converts the typed layers to spans and relations, the only structures that annotation tools support.

`--scheme corpus-tools` maps them back.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..model import (
    Argument,
    Coercion,
    CompLink,
    Document,
    GenericityItem,
    Item,
    Judgement,
    OpenItem,
    OpenJudgement,
    OpenLayer,
    Record,
    SenseItem,
    Span,
    Target,
    format_number,
)
from ..model.id_generator import IdGenerator
from ..model.open_layers import LayerKind
from ..model.traversal import get_stored_fields

# The fields that identify or anchor a record. They do not become labels or ratings.
_STRUCTURAL_FIELDS = {"id", "extra", "annotator", "gold", "selector", "target"}
_NO_ANNOTATOR = Judgement()


def flatten_document(document: Document) -> Document:
    """Return `document` with a span for each typed judgement, and relations to its item's other parts."""
    coercion = document.coercion
    if not (
        document.genericity or document.senses or coercion.items or coercion.selectors or coercion.targets
    ):
        return document
    flattener = _Flattener(document)
    for item in document.genericity:
        flattener.add_genericity_item(item)
    for word in document.senses:
        flattener.add_sense_item(word)
    flattener.add_coercion_layer(coercion)
    layers = [layer for layer in flattener.layers if layer.items]
    return replace(document, genericity=[], senses=[], coercion=Coercion(extra=coercion.extra), layers=layers)


class _Flattener:
    """Collects the open layers of a flattened document."""

    def __init__(self, document: Document) -> None:
        self.layers = [replace(layer, items=layer.items.copy()) for layer in document.layers]
        self._id_generator = IdGenerator(item.id for layer in self.layers for item in layer.items)
        self._spans = self._ensure_layer("spans", "span").items
        self._relations = self._ensure_layer("relations", "relation").items

    def add_genericity_item(self, item: GenericityItem) -> None:
        labelled_spans = ("Clause", item.clause), ("Noun", item.noun), ("Verb", item.verb)
        parts = [(label, span) for label, span in labelled_spans if span]
        label, main_spans = (parts[0][0], [parts[0][1]]) if parts else ("Clause", [])
        self._add_with_parts(item, label, main_spans, parts[1:])

    def add_sense_item(self, item: SenseItem) -> None:
        parts = [("Satellite", span) for span in item.satellites]
        if item.words:
            heads = [("Word", span) for span in item.heads]
            self._add_with_parts(item, "Expression", item.words, heads + parts)
        else:
            self._add_with_parts(item, "Word", item.heads, parts)

    def add_coercion_layer(self, layer: Coercion) -> None:
        endpoints_by_label: dict[str, Sequence[Target]] = {
            "Selector": layer.selectors,
            "Target": layer.targets,
        }
        endpoints_by_key = {
            (label, endpoint.id): endpoint
            for label, endpoints in endpoints_by_label.items()
            for endpoint in endpoints
        }
        span_ids: dict[tuple[int, str | None, bool], str] = {}

        def ensure_endpoint_span(label: str, endpoint: Target, author: Judgement) -> str:
            # In a tool, each annotator has separate spans.
            key = id(endpoint), author.annotator, author.gold
            if key not in span_ids:
                span_ids[key] = self._add_item(endpoint.id, label, author, endpoint, spans=endpoint.spans).id
            return span_ids[key]

        for link in layer.links:
            for judgement in link.judgements or [_NO_ANNOTATOR]:
                keys = ("Selector", link.selector), ("Target", link.target)
                target_ids = [
                    ensure_endpoint_span(key[0], endpoints_by_key[key], judgement)
                    if key in endpoints_by_key
                    else self._id_generator.generate_id(key[1])
                    for key in keys
                ]
                label = "CompLink" if isinstance(link, CompLink) else "QLink"
                self._add_item(link.id, label, judgement, link, judgement, target_ids=target_ids)
        linked_identities = {key[0] for key in span_ids}
        for label, endpoints in endpoints_by_label.items():
            for endpoint in endpoints:
                if id(endpoint) not in linked_identities:
                    ensure_endpoint_span(label, endpoint, _NO_ANNOTATOR)
        for mention in layer.mentions:
            self._add_with_parts(mention, "Mention", mention.spans, [])

    def _add_with_parts(
        self, item: Item, label: str, spans: list[Span], parts: list[tuple[str, Span]]
    ) -> None:
        for index, judgement in enumerate(item.judgements or [_NO_ANNOTATOR]):
            main_item = self._add_item(item.id, label, judgement, item, judgement, spans=spans)
            main_item.summaries = [] if index else list(item.get_summaries())
            for part_label, span in parts:
                part_id = f"{main_item.id}.{part_label.lower()}"
                target_ids = [main_item.id, self._add_item(part_id, part_label, judgement, spans=[span]).id]
                self._add_item(f"{target_ids[1]}.link", f"has{part_label}", judgement, target_ids=target_ids)

    def _add_item(
        self,
        preferred_id: str,
        label: str,
        author: Judgement,
        *records: Record,
        spans: Sequence[Span] = (),
        target_ids: Sequence[str] = (),
    ) -> OpenItem:
        """Add a span or relation that has `label`, the annotator of `author`, and the fields of `records`."""
        judgement = OpenJudgement(author.annotator, author.gold, {"label": (label,)})
        item_id = self._id_generator.generate_id(preferred_id)
        item = OpenItem(item_id, None, list(spans), list(map(Argument, target_ids)), [judgement])
        for record in records:
            (judgement if isinstance(record, Judgement) else item).extra = record.extra.copy()
            for field in get_stored_fields(type(record)):
                if field not in _STRUCTURAL_FIELDS:
                    _set_field(judgement, field, getattr(record, field))
        (self._relations if target_ids else self._spans).append(item)
        return item

    def _ensure_layer(self, name: str, layer_kind: LayerKind) -> OpenLayer:
        for layer in self.layers:
            if (layer.name, layer.kind) == (name, layer_kind):
                return layer
        self.layers.append(OpenLayer(name, layer_kind))
        return self.layers[-1]


def _set_field(judgement: OpenJudgement, field: str, value: Any) -> None:
    if field == "weights":
        value = " ".join(map(format_number, value))
    if isinstance(value, bool):
        value = "true" if value else ""
    if isinstance(value, int | float):
        judgement.ratings[field] = value
    elif value and isinstance(value, str | tuple):
        judgement.labels[field] = (value,) if isinstance(value, str) else value
