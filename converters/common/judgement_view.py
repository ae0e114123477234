"""The item columns of the tabular views of a corpus, and the count of what such a view omits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from corpus_tools.model import LAYOUT_PREFIX, Document, GenericityItem, Item, Record, Span, join_labels
from corpus_tools.model.sentence_index import SentenceIndex
from corpus_tools.options import ReadOptions
from corpus_tools.table.item_properties import Properties, get_property_columns, iter_item_properties

from .sentence_splitting import get_or_infer_sentences

Cell = str | int | None
UNLABELLED_ITEMS = "items with no value"
OFFSET_COLUMNS = ("begin", "end")
_MAX_CONTEXT_LENGTH = 1000
"""The characters of a sentence on each side of an item. It keeps the output linear for unpunctuated text."""


def get_item_columns(options: ReadOptions) -> tuple[str, ...]:
    """Return the names of the columns that describe an item."""
    return (*get_property_columns(options), *OFFSET_COLUMNS, "sentence")


def iter_item_cells(
    document: Document, options: ReadOptions, *, once_per_item: bool = False
) -> Iterator[tuple[str, Item, list[Cell]]]:
    """Yield the layer name, the item and the cells of `get_item_columns` for each item of `document`."""
    columns = get_property_columns(options)
    sentence_index = SentenceIndex(document, get_or_infer_sentences(document))

    @cache
    def index_anchors() -> dict[tuple[str, str], Sequence[Span]]:
        return {(layer, item.id): spans for layer, item, spans in document.iter_anchored_items() if spans}

    item_counts = {layer: len(items) for layer, items in document.get_items_by_layer()}
    for layer, item, properties in iter_item_properties(document, options, once_per_item=once_per_item):
        cells: list[Cell] = [_get_cell(properties, column) for column in columns]
        if isinstance(item, GenericityItem) and item.clause:
            cells += _locate_spans([item.clause], document, sentence_index)
        elif spans := item.get_spans() or index_anchors().get((layer, item.id)):
            cells += _locate_spans(spans, document, sentence_index)
        else:  # a row keeps the columns of its table, and a layer's only row is about the whole text
            offsets = (_get_cell(properties, column) or "" for column in OFFSET_COLUMNS)
            cells += [int(offset) if offset.isdecimal() and len(offset) < 19 else None for offset in offsets]
            cells.append(
                _get_cell(properties, "sentence") or (document.text if item_counts[layer] == 1 else None)
            )
        yield layer, item, cells


def get_document_cells(document: Document, options: ReadOptions) -> list[Cell]:
    """Return the cells of `get_item_columns` for a row that represents a `document` without items."""
    return [document.text if column == "text" else None for column in get_item_columns(options)]


def _get_cell(properties: Properties, column: str) -> str | None:
    values = properties.get(column)
    return None if not values else values[0] if len(values) == 1 else join_labels(values)


def _locate_spans(spans: Sequence[Span], document: Document, sentence_index: SentenceIndex) -> list[Cell]:
    """Return the first offset of `spans`, their last offset, and the sentences that contain them."""
    begin, end = min([span.begin for span in spans]), max([span.end for span in spans])
    if not document.text or end < begin:
        return [begin, end, None]
    context_begin, context_end = begin, end
    if (index := sentence_index.find_index(begin)) >= 0 and begin < sentence_index.sentences[index].end:
        context_begin = max(sentence_index.sentences[index].begin, begin - _MAX_CONTEXT_LENGTH)
    if (index := sentence_index.find_index(max(begin, end - 1))) >= 0:
        context_end = max(end, min(sentence_index.sentences[index].end, end + _MAX_CONTEXT_LENGTH))
    return [begin, end, document.text[context_begin:context_end] or None]


def count_omissions(document: Document) -> Counter[str]:
    """Count the parts of `document` that the table does not show."""
    items = [item for _, items in document.get_items_by_layer() for item in items]
    judgements = [judgement for item in items for judgement in item.judgements]
    span_lists = [item.get_spans() for item in items]
    targets = [*document.coercion.selectors, *document.coercion.targets]
    summaries = [summary for item in items for summary in item.get_summaries()]
    records: list[Record | Document] = [document, *items, *judgements, *chain(*span_lists), *targets]
    has_values = [[bool(judgement.get_field_values()) for judgement in item.judgements] for item in items]
    unlabelled = [item for item, flags in zip(items, has_values, strict=True) if not any(flags)]
    return Counter(
        {
            "whole texts": int(document.text is not None),
            "metadata": len(document.metadata),
            "sentences": len(document.sentences),
            "tokens": len(document.tokens),
            "offsets of parts of items": sum(len(spans[1:]) for spans in span_lists)
            + sum(len(target.spans) for target in targets),
            "main verbs": sum(item.verb is not None for item in document.genericity),
            "arguments of relations": sum(
                len(item.arguments) for layer in document.layers for item in layer.items
            ),
            UNLABELLED_ITEMS: sum(not item.get_summaries() for item in unlabelled),
            "judgements with no value": sum(flags.count(False) for flags in has_values),
            "spreads and counts of means": sum(
                (summary.sd, summary.count) != (None, None) for summary in summaries
            ),
            "weights and marks of senses": sum(
                bool(judgement.weights or judgement.compromise or judgement.discussion)
                for item in document.senses
                for judgement in item.judgements
            ),
            "extras": sum(not name.startswith(LAYOUT_PREFIX) for record in records for name in record.extra),
        }
    )
