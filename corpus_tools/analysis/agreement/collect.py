"""Collects the annotators' judgements into a table in which matching span annotations are one item."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from ...lexicon.item_senses import infer_lemma_and_pos
from ...lexicon.sense_ids import normalize_lemma
from ...model import Document, SenseItem
from ...model.id_generator import IdGenerator
from ...model.records import FieldValues
from ...pipeline.corpus import Corpus
from ...reading.gc_control import pause_gc
from ...results.base import ReadSummary
from ...table.columns import CategoricalColumn
from ...table.corpus_context import CorpusContext, UnsetAttributes
from ...table.item_context import build_item_excerpts
from ...table.judgement_table import JudgementTable
from ...table.resolution import (
    get_answers,
    resolve_document,
)
from ...table.resolved_table import resolve_table
from ..matching import annotations as matching
from ..matching.annotations import SpanAnnotation
from .distances import concat_ranges
from .spans import SpanDocument, SpanLayer

_Response = tuple[str, str | None, FieldValues]
"""The layer, the annotator and the answers of one judgement."""


class _Item(NamedTuple):
    """A predefined item, or a group of matching span annotations."""

    id: str
    excerpt: str
    lemma: str
    responses: list[_Response]


@dataclass
class _DocumentSpans:
    """The span annotations of one document, merged from all files that have its id and text."""

    annotators: set[str] = field(default_factory=set)
    length: int = 0
    layers: dict[str, list[SpanAnnotation]] = field(default_factory=dict)
    excerpts: dict[tuple[str, SpanAnnotation], str] = field(default_factory=dict)
    lemmas: dict[SpanAnnotation, str] = field(default_factory=dict)

    def update(self, other: "_DocumentSpans") -> None:
        self.annotators |= other.annotators
        self.length = max(self.length, other.length)
        self.excerpts |= other.excerpts
        self.lemmas |= other.lemmas
        for layer, annotations in other.layers.items():
            self.layers.setdefault(layer, []).extend(annotations)


class DocumentJudgements(NamedTuple):
    """The annotators' judgements of one document, as `extract_judgements` returns them."""

    key: tuple[str, int]
    items: list[_Item]
    spans: _DocumentSpans
    predefined_layers: set[str]
    """The layers in which a predefined item has several judgements."""
    context: CorpusContext


def collect_judgements(
    corpus: Corpus, fields: Sequence[str], *, skip_untouched: bool = False
) -> tuple[JudgementTable, dict[str, SpanLayer]]:
    """Return the resolved judgements of `corpus` without gold, and the layers whose spans annotators chose.

    The table keeps an annotator's repeated judgements of an item. A span layer that has one of the requested
    `fields` uses it as its label field. With `skip_untouched`, an annotator who marked nothing in a document
    did not work on it.
    """
    if (table := corpus.read_table()) is not None:
        table = resolve_table(replace(table, judgement=None), keep_repeats=True)
        return table.filter_rows(~table.gold), {}
    extracts = list(corpus.map(extract_judgements))
    return combine_judgements(extracts, fields, corpus.read_summary, skip_untouched=skip_untouched)


def extract_judgements(document: Document) -> DocumentJudgements:
    """Return the resolved judgements of `document`, in a form that is cheap to pickle."""
    document = resolve_document(document, keep_repeats=True)
    context = CorpusContext.from_document(document)
    predefined_items, predefined_layers = list[_Item](), set()
    spans = _DocumentSpans(
        {*context.participation.judged_counts, *document.annotators}, len(document.text or "")
    )
    span_layers, excerpts = matching.extract_span_layers(document), build_item_excerpts(document)
    lemmas = {item.id: _get_lemma_key(item) for item in document.senses}
    interned: dict[_Response, _Response] = {}  # Equal responses are then pickled only once.
    for layer, items in document.get_items_by_layer():
        if layer in span_layers:
            for annotation in span_layers[layer]:
                if annotation.annotator and not annotation.gold:
                    spans.layers.setdefault(layer, []).append(annotation)
                    spans.excerpts[layer, annotation] = excerpts[layer, annotation.item]
                    if layer == "senses":
                        spans.lemmas[annotation] = lemmas[annotation.item]
            continue
        item_ids = IdGenerator()  # Items that share an id are still different items.
        for item in items:
            responses = [
                (layer, judgement.annotator, get_answers(item, judgement))
                for judgement in item.judgements
                if not judgement.gold
            ]
            if responses:
                responses = list(map(interned.setdefault, responses, responses))
                lemma = lemmas[item.id] if layer == "senses" else ""
                item_id = item_ids.generate_id(item.id)
                predefined_items.append(_Item(item_id, excerpts[layer, item.id], lemma, responses))
            if len(responses) > 1:
                predefined_layers.add(layer)
    key = matching.get_document_key(document)
    return DocumentJudgements(key, predefined_items, spans, predefined_layers, context)


def _get_lemma_key(item: SenseItem) -> str:
    """Return the lemma and part of speech of `item` as one string, or "" if it has no lemma or sense."""
    senses = [sense for judgement in item.judgements for sense in judgement.senses]
    lemma, pos = infer_lemma_and_pos(item.lemma, item.pos, senses)
    return f"{normalize_lemma(lemma)} {pos or ''}".strip() if lemma and senses else ""


def combine_judgements(
    extracts: Iterable[DocumentJudgements],
    fields: Sequence[str],
    summary: ReadSummary | None = None,
    *,
    skip_untouched: bool = False,
) -> tuple[JudgementTable, dict[str, SpanLayer]]:
    """Return what `collect_judgements` returns, from `extracts`. `summary` receives what was excluded."""
    items_by_document: list[tuple[str, list[_Item]]] = []
    documents: defaultdict[str, _DocumentSpans] = defaultdict(_DocumentSpans)
    predefined_layers: set[str] = set()
    context, ids = CorpusContext(), IdGenerator()
    # Documents with one id and different texts are different documents.
    get_unique_id = cache(lambda document_id, checksum: ids.generate_id(document_id))
    for extract in extracts:
        spans = documents[get_unique_id(*extract.key)]
        spans.update(extract.spans)
        if skip_untouched:
            spans.annotators -= extract.context.participation.untouched_ids.keys()
        items_by_document.append((get_unique_id(*extract.key), extract.items))
        predefined_layers |= extract.predefined_layers
        context.update(extract.context)
    participation = context.participation
    idle_annotators = participation.get_idle_annotators()
    for spans in documents.values():
        spans.annotators -= idle_annotators
    with pause_gc():
        names = dict.fromkeys(name for spans in documents.values() for name in spans.layers)
        annotated = {name: spans for name, spans in documents.items() if spans.annotators}
        layers = {name: _build_span_layer(name, annotated, fields) for name in names}
        items_by_document += [(name, _align_spans(spans, layers)) for name, spans in documents.items()]
        table = context.mark_scales(_build_table(items_by_document, context.find_attributes()))
    layers = {name: layer for name, layer in layers.items() if name not in predefined_layers}
    if summary is not None:
        participation.record_idle_annotators(summary)
        if layers:
            participation.record_untouched_documents(summary, is_skipped=skip_untouched)
    return table, layers


def _build_span_layer(name: str, documents: dict[str, _DocumentSpans], fields: Sequence[str]) -> SpanLayer:
    layer_documents = [
        SpanDocument(spans.annotators, spans.layers.get(name, []), document_id, spans.length, spans.excerpts)
        for document_id, spans in documents.items()
    ]
    annotations = [annotation for spans in documents.values() for annotation in spans.layers.get(name, [])]
    field_names = {field.casefold(): field for field in matching.iter_categorical_fields(annotations)}
    requested_keys = (field.casefold().removeprefix(name.casefold() + ".") for field in fields)
    requested_field = next((field_names[key] for key in requested_keys if key in field_names), None)
    return SpanLayer(name, requested_field or matching.find_label_field(name, annotations), layer_documents)


def _align_spans(spans: _DocumentSpans, layers: dict[str, SpanLayer]) -> list[_Item]:
    """Return one item for each group of matching annotations in `spans`."""
    items, ids = list[_Item](), IdGenerator()
    for layer, annotations in spans.layers.items():
        first_pass = [annotation for annotation in annotations if not annotation.is_repeat]
        for group in matching.group_by_item(first_pass, layers[layer].label_field):
            responses = [(layer, annotation.annotator, annotation.answers) for annotation in group]
            excerpt, lemma = spans.excerpts[layer, group[0]], spans.lemmas.get(group[0], "")
            items.append(_Item(ids.generate_id(group[0].item), excerpt, lemma, responses))
    return items


def _build_table(
    documents: list[tuple[str, list[_Item]]], attributes: dict[str, UnsetAttributes]
) -> JudgementTable:
    """Return the table of `documents`. Responses recur, so the rows of each are built once and copied."""
    response_codes: defaultdict[_Response, int] = defaultdict(count().__next__)
    items = [item for _, document_items in documents for item in document_items]
    codes = np.array([response_codes[response] for item in items for response in item.responses], np.intp)
    responses = [
        (layer, annotator, attributes[layer].fill_answers(answers) if layer in attributes else answers)
        for layer, annotator, answers in response_codes
    ]
    distinct_rows = [
        ("", layer, "", field_name, annotator, False, value)
        for layer, annotator, answers in responses
        for field_name, value in answers
    ]
    row_counts = np.array([len(answers) for _, _, answers in responses], np.intp)
    item_sizes = np.array([len(item.responses) for item in items], np.intp)
    item_indices = np.arange(len(item_sizes)).repeat(item_sizes).repeat(row_counts[codes])
    row_indices = concat_ranges((row_counts.cumsum() - row_counts)[codes], row_counts[codes])

    def expand_by_item(values: Iterable[str]) -> CategoricalColumn:
        return CategoricalColumn.from_values(values).take(item_indices)

    return replace(
        JudgementTable.from_rows(distinct_rows).take(row_indices),
        document=expand_by_item(name for name, document_items in documents for _ in document_items),
        item=expand_by_item(item.id for item in items),
        lemma=expand_by_item(item.lemma for item in items),
        text=expand_by_item(item.excerpt for item in items),
    )
