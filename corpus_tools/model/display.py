"""The HTML that a notebook displays for a document."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

from ..highlighting import HIGHLIGHT_STYLE, TextSegment, render_passage, segment_text
from ..messages import format_count
from .genericity import GenericityItem
from .records import Item, Span, get_reference_judgement

_MAX_ITEMS = 200
_MAX_PLAIN_TEXT_LENGTH = 2000


def render_document(
    document_id: str, text: str | None, items: Iterable[tuple[str, Item, Sequence[Span]]]
) -> str:
    """Return the heading and the text of a document, with the first `items` marked and labelled."""
    all_items = list(items)
    captions: dict[tuple[int, int], dict[str, None]] = {}
    anchored_items = ((layer, item) for layer, item, _ in all_items if item.get_spans())
    for layer, item in islice(
        sorted(anchored_items, key=lambda pair: pair[1].get_spans()[0].begin), _MAX_ITEMS
    ):
        judgement = get_reference_judgement(item.judgements)
        values = judgement.get_field_values() if judgement else ()
        spans = item.get_spans()[-1:] if isinstance(item, GenericityItem) else item.get_spans()
        for span in spans:
            captions.setdefault((span.begin, span.end), {})[str(values[0][1])[:30] if values else layer] = (
                None
            )
    for _, item, spans in all_items[:_MAX_ITEMS]:
        if not item.get_spans():  # a link or a relation
            captions |= {
                (span.begin, span.end): {} for span in spans if (span.begin, span.end) not in captions
            }
    ranges = [(*offsets, " / ".join(labels)) for offsets, labels in captions.items()]
    segments = segment_text(text or "", ranges, mark_gaps=False) or [
        TextSegment((text or "")[:_MAX_PLAIN_TEXT_LENGTH])
    ]
    note = f", of which the first {_MAX_ITEMS} are marked" if len(all_items) > _MAX_ITEMS else ""
    heading = f"<p><b>{escape(document_id)}</b>: {format_count(len(all_items), 'item')}{note}</p>"
    return f"<style>{HIGHLIGHT_STYLE}</style>{heading}{render_passage(segments)}"
