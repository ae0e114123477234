"""Rules on the spans and relations that annotation tools export."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from ...findings import Rule
from ...messages import quote_value
from ...model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from ...model.offset_diagnosis import equals_ignoring_whitespace
from ..registry import CheckContext, Repair, Violation, format_location, register_check
from ..repairs import plan_move, plan_removal

DUPLICATE_SPAN = Rule(
    "duplicate-span",
    "error",
    "One annotator marks the same stretch of text twice in a layer, with the same labels.",
)
STACKED_SPAN = Rule(
    "stacked-span",
    "warning",
    "One annotator marks the same text twice in a layer that has no labels, as tools allow on purpose.",
)
DUPLICATE_RELATION = Rule(
    "duplicate-relation",
    "error",
    "One annotator joins the same items twice in a layer, with the same roles and labels.",
)
NO_LABEL = Rule(
    "no-label",
    "error",
    "A span has no label or rating. A layer in which no span has one only marks text, and is let be.",
)
EDGE_WHITESPACE = Rule(
    "edge-whitespace", "warning", "A span of an open layer begins or ends with white space."
)
FRAGMENTS_OUT_OF_ORDER = Rule(
    "fragments-out-of-order",
    "warning",
    "The fragments of a span with gaps are not in the order of the text, or overlap.",
)

# Two spans that differ only in these fields are duplicates.
_COMMENT_FIELDS = frozenset({"AnnotatorNotes", "Reference", "comment"})
_DEFAULT_JUDGEMENTS = [OpenJudgement()]


@register_check(DUPLICATE_SPAN, has_repairs=True)
def check_duplicate_span(document: Document, context: CheckContext) -> Iterator[Violation]:
    return _find_duplicate_spans(context, labelled=True)


@register_check(STACKED_SPAN)
def check_stacked_span(document: Document, context: CheckContext) -> Iterator[Violation]:
    return _find_duplicate_spans(context, labelled=False)


@register_check(DUPLICATE_RELATION, has_repairs=True)
def check_duplicate_relation(document: Document, context: CheckContext) -> Iterator[Violation]:
    for layer in _get_layers(document, "relation"):
        for item, original in _find_duplicates(layer):
            yield _describe_duplicate(
                item, original, "both join the same items", plan_removal(item, original, context)
            )


@register_check(NO_LABEL, skip_if_unreadable=True)
def check_no_label(document: Document, context: CheckContext) -> Iterator[Violation]:
    for layer in filter(_is_labelled, _get_layers(document, "span")):
        for item in layer.items:
            if not (_has_values(item) or item.arguments or _is_unanchored(item)):
                message = f"{item.id} marks {_quote_item(document, item)}, but has no label"
                yield Violation(item.line, message, "label it or remove it", item.id)


@register_check(EDGE_WHITESPACE, has_repairs=True)
def check_edge_whitespace(document: Document, context: CheckContext) -> Iterator[Violation]:
    if not (text := document.text):
        return
    text_length = len(text)
    for item in (item for layer in document.layers for item in layer.items):
        for span in item.spans:
            begin, end = span.begin, span.end
            is_padded = begin < end <= text_length and (text[begin].isspace() or text[end - 1].isspace())
            # `text-mismatch` already reports a misquoted span.
            if is_padded and not _is_misquoted(item, text):
                yield _describe_padding(item, span, text)
                break


@register_check(FRAGMENTS_OUT_OF_ORDER)
def check_fragments_out_of_order(document: Document, context: CheckContext) -> Iterator[Violation]:
    for layer in _get_layers(document, "span"):
        for item in layer.items:
            if len(item.spans) > 1 and any(right.begin < left.end for left, right in pairwise(item.spans)):
                offsets = ";".join(f"{span.begin}-{span.end}" for span in item.spans)
                message = f"the fragments of {item.id} are out of order or overlap: {quote_value(offsets)}"
                yield Violation(item.line, message, "list them from first to last", item.id, offsets)


def _get_layers(document: Document, layer_kind: str) -> list[OpenLayer]:
    return [layer for layer in document.layers if layer.kind == layer_kind]


def _is_labelled(layer: OpenLayer) -> bool:
    return layer.name == "spans" or any(map(_has_values, layer.items))


def _is_unanchored(item: OpenItem) -> bool:
    """Return whether `item` has the offsets 0-0, which UIMA gives a record that refers to no text."""
    return len(item.spans) == 1 and item.spans[0].end == 0


def _is_misquoted(item: OpenItem, text: str) -> bool:
    return not all(
        span.text is None or equals_ignoring_whitespace(text[span.begin : span.end], span.text)
        for span in item.spans
    )


def _find_duplicate_spans(context: CheckContext, *, labelled: bool) -> Iterator[Violation]:
    document = context.document
    for layer in _get_layers(document, "span"):
        if _is_labelled(layer) == labelled:
            for item, original in _find_duplicates(layer):
                if _has_values(item) or not _is_unanchored(item):
                    repair = plan_removal(item, original, context) if labelled else None
                    yield _describe_duplicate(
                        item, original, f"both mark {_quote_item(document, item)}", repair
                    )


def _describe_duplicate(item: OpenItem, original: OpenItem, reason: str, repair: Repair | None) -> Violation:
    message = f"{item.id} repeats {original.id}{format_location(original.line)}: {reason}"
    return Violation(item.line, message, "remove one of the two", item.id, original.id, repair)


def _find_duplicates(layer: OpenLayer) -> Iterator[tuple[OpenItem, OpenItem]]:
    """Yield each duplicate item with its original. An item without spans and arguments is no duplicate."""
    # Few items share an anchor, so only those are compared in full.
    anchors: list[Hashable] = [
        (item.spans[0].begin, item.spans[-1].end)
        if item.spans
        else frozenset([argument.target for argument in item.arguments])
        for item in layer.items
    ]
    if len(set(anchors)) == len(anchors):
        return
    items_by_anchor: defaultdict[Hashable, list[OpenItem]] = defaultdict(list)
    for anchor, item in zip(anchors, layer.items, strict=True):
        items_by_anchor[anchor].append(item)
    for anchor, candidates in items_by_anchor.items():
        if anchor and len(candidates) > 1 and _has_repeated_annotator(candidates):
            yield from _pair_equal_items(candidates)


def _has_repeated_annotator(items: list[OpenItem]) -> bool:
    names = [judgement.annotator for item in items for judgement in item.judgements or _DEFAULT_JUDGEMENTS]
    return len(set(names)) < len(names)


def _pair_equal_items(items: list[OpenItem]) -> Iterator[tuple[OpenItem, OpenItem]]:
    first_items: dict[Hashable, OpenItem] = {}
    for item in items:
        offsets = tuple((span.begin, span.end) for span in item.spans)
        # Arguments with roles may have any order. The order of those without roles is the direction.
        arguments = sorted(
            (argument.role or str(index), argument.target) for index, argument in enumerate(item.arguments)
        )
        judgement_keys = map(_make_judgement_key, item.judgements or _DEFAULT_JUDGEMENTS)
        matches = [first_items.setdefault((offsets, tuple(arguments), key), item) for key in judgement_keys]
        # `duplicate-id` already reports a repeated id.
        if original := next((match for match in matches if match.id != item.id), None):
            yield item, original


def _make_judgement_key(judgement: OpenJudgement) -> Hashable:
    answers = frozenset(answer for answer in judgement.get_field_values() if answer[0] not in _COMMENT_FIELDS)
    return judgement.annotator, judgement.gold, answers, frozenset(judgement.extra.items())


def _has_values(item: OpenItem) -> bool:
    for judgement in item.judgements:
        if judgement.labels or judgement.ratings:
            return True
    return bool(item.summaries)


def _quote_item(document: Document, item: OpenItem) -> str:
    return quote_value(" ".join(map(document.quote, item.spans))) if item.spans else "no text"


def _describe_padding(item: OpenItem, span: Span, text: str) -> Violation:
    span_text, offsets = text[span.begin : span.end], f"{span.begin}-{span.end}"
    leading, trailing = len(span_text) - len(span_text.lstrip()), len(span_text) - len(span_text.rstrip())
    if leading == len(span_text):
        return Violation(span.line, f"{offsets} holds only white space", "remove the span", item.id, offsets)
    edge = "begins and ends" if leading and trailing else "begins" if leading else "ends"
    message = f"{quote_value(span_text)} at {offsets} {edge} with white space"
    repair = plan_move(item, [span], [(span.begin + leading, span.end - trailing)], text)
    return Violation(span.line, message, f"make it {repair.replacement}", item.id, offsets, repair)
