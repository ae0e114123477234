"""Excerpts that identify an item to a reader."""

from collections.abc import Sequence

from ..model import Document, GenericityItem, OpenItem, SenseItem, Span
from ..text import abbreviate_range, get_surrounding_text
from .item_properties import quote_spans

_MAX_QUOTE_LENGTH = 400


def build_item_excerpts(document: Document, context_length: int = 40) -> dict[tuple[str, str], str]:
    """Return an excerpt for each item of `document`, by layer and item id.

    The item's spans are in square brackets, with `context_length` characters on each side.
    """
    excerpts = {}
    for layer, item, spans in document.iter_anchored_items():
        if isinstance(item, OpenItem) and item.text:
            text = item.text
        elif isinstance(item, GenericityItem) and item.clause:
            text = document.quote(item.clause)
            if item.noun:
                text += f" [{document.quote(item.noun)}]"
        elif document.text and spans:
            begin, end = min(span.begin for span in spans), max(span.end for span in spans)
            # Stored worksheets identify an item by a hash of this excerpt, so it must never change.
            before, after = get_surrounding_text(document.text, begin, end, context_length, separators=" ")
            text = before + _bracket_spans(document.text, spans, context_length) + after
            if len(spans) == 2 and not item.get_spans():
                text = f"{document.quote(spans[0])} → {document.quote(spans[1])}: {text}"
        else:
            lemma = item.lemma if isinstance(item, SenseItem | GenericityItem) else None
            text = quote_spans(document, spans) or lemma or (document.text or "")[:_MAX_QUOTE_LENGTH]
        excerpts[layer, item.id] = " ".join(text[: 10 * _MAX_QUOTE_LENGTH].split())
    return excerpts


def _bracket_spans(text: str, spans: Sequence[Span], context_length: int) -> str:
    """Return `text` from the first of `spans` to the last. The middle of a long span or gap is elided."""
    parts: list[str] = []
    offset = min(span.begin for span in spans)
    for begin, end in sorted((span.begin, span.end) for span in spans):
        quote = abbreviate_range(text, begin, end, _MAX_QUOTE_LENGTH // 2)
        parts += abbreviate_range(text, offset, begin, context_length), f"[{quote}]"
        offset = max(offset, end)
    return "".join(parts)
