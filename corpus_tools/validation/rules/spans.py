"""Rules on offsets and the text that they refer to."""

from collections.abc import Iterator

from ...findings import Rule
from ...messages import format_count, quote_value
from ...model import Document, Span
from ...model.offset_diagnosis import QUOTATION_KEY, equals_ignoring_whitespace
from ...reading.rules import TEXT_MISMATCH
from ..registry import CheckContext, Repair, Violation, register_check
from ..repairs import plan_move

SPAN_REVERSED = Rule("span-reversed", "error", "A span ends before it begins.")
SPAN_OUT_OF_RANGE = Rule("span-out-of-range", "error", "A span reaches past the end of the text.")
SPAN_EMPTY = Rule(
    "span-empty",
    "error",
    "A span of the genericity, senses or coercion layer covers no text. Open layers may have such spans.",
)
OFFSETS_UNCHECKED = Rule(
    "offsets-unchecked",
    "warning",
    "The document has offsets but not the text that they point into, so they could not be checked.",
)


@register_check(SPAN_REVERSED)
def check_span_reversed(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item_id, span in context.irregular_spans:
        if span.end < span.begin:
            message = f"the span begins at {span.begin} but ends at {span.end}"
            yield Violation(span.line, message, "are the two swapped?", item_id, f"{span.begin}-{span.end}")


@register_check(SPAN_OUT_OF_RANGE, has_repairs=True)
def check_span_out_of_range(document: Document, context: CheckContext) -> Iterator[Violation]:
    if document.text is None:
        return
    text_length = len(document.text)
    for item_id, span in context.irregular_spans:
        if span.end > text_length and span.end >= span.begin:
            message = (
                f"the span ends at {span.end}, but the text has {format_count(text_length, 'character')}"
            )
            hint = "check the offsets, and that this is the text they were made on"
            repair = _plan_offset_repair(span, document.text, context)
            yield Violation(span.line, message, hint, item_id, f"{span.begin}-{span.end}", repair)


@register_check(SPAN_EMPTY)
def check_span_empty(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item_id, spans in context.iter_typed_spans():
        for span in spans:
            if span.begin == span.end and (document.text is None or span.end <= len(document.text)):
                message, offsets = f"the span begins and ends at {span.begin}", f"{span.begin}-{span.end}"
                yield Violation(span.line, message, "the end is exclusive", item_id, offsets)


@register_check(TEXT_MISMATCH, has_repairs=True)
def check_text_mismatch(document: Document, context: CheckContext) -> Iterator[Violation]:
    text = document.text or ""
    for item_id, span in context.misquoted_spans:
        if span.begin < span.end <= len(text):
            actual = quote_value(text[span.begin : span.end])
            message = f"{quote_value(span.text)} is quoted, but {span.begin}-{span.end} holds {actual}"
            hint = context.offset_diagnoser.format_hint(span)
            repair = _plan_offset_repair(span, text, context)
            yield Violation(span.line, message, hint, item_id, span.text, repair)


def _plan_offset_repair(span: Span, text: str, context: CheckContext) -> Repair | None:
    """Return the repair of a misquoted `span`. Fragments that share one quotation are moved together."""
    if not (cause := context.offset_diagnoser.find_certain_cause(span)):
        return None
    item = context.items_with_joint_quotation.get(id(span))
    spans = item.spans if item else [span]
    offsets = [cause.correct(fragment.begin, fragment.end) for fragment in spans]
    if item and not equals_ignoring_whitespace(
        "".join(text[begin:end] for begin, end in offsets), item.extra[QUOTATION_KEY]
    ):
        return None
    return plan_move(item, spans, offsets, text)


@register_check(OFFSETS_UNCHECKED)
def check_offsets_unchecked(document: Document, context: CheckContext) -> Iterator[Violation]:
    if document.text is None and (spans := context.irregular_spans):
        message = f"could not check the offsets of {format_count(len(spans), 'span')}: there is no raw text"
        yield Violation(0, message, "name the text, or its directory, with --text")
