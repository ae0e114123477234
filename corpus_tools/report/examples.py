"""Example items and highlighted passages, prepared for the report's template."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..highlighting import TextSegment, segment_text
from ..model import CompLink, Document, GenericityItem, Item, Link, OpenItem, SenseItem, Span, format_number
from ..table.rows import get_judgement_values
from .labels import format_label_set

_MAX_FIELDS = 6
_MAX_VALUES = 4
_MAX_HIGHLIGHTS = 20

Highlight = tuple[Span, str]


@dataclass
class ItemExample:
    """An item to display.

    `field_values` has each field's values with their annotators. `ratings` has the ratings from 0 to 1.
    """

    document: str
    item: str
    heading: str
    segments: list[TextSegment]
    field_values: dict[str, list[tuple[str, str]]]
    ratings: dict[str, list[float]]


def classify_item(item: Item) -> str:
    """Return the category of `item`. The report displays one example of each category."""
    if isinstance(item, GenericityItem):
        is_rated = item.summaries or any(
            judgement.inclusiveness or judgement.abstractness for judgement in item.judgements
        )
        label = next((judgement.genericity for judgement in item.judgements if judgement.gold), ())
        return f"{'a rated' if is_rated else 'labelled'} {' '.join(label)}" if item.noun else "without a noun"
    if isinstance(item, SenseItem):
        spans = item.get_spans()
        if item.is_multiword:
            has_gap = any(after.begin - before.end > 1 for before, after in pairwise(spans))
            return "a gap" if has_gap else "multiword"
        return f"word {max((min(len(judgement.senses), 2) for judgement in item.judgements), default=0)}"
    if isinstance(item, CompLink):
        return _format_heading(item)
    answers = item.judgements[0].get_field_values() if item.judgements else ()
    return f"{type(item).__name__} {answers[0][1] if answers and isinstance(answers[0][1], str) else ''}"


def build_example(document: Document, item: Item, spans: Sequence[Span]) -> ItemExample:
    annotators: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    ratings: defaultdict[str, list[float]] = defaultdict(list)
    for annotator, gold, answers in get_judgement_values(item):
        for field, value in answers:
            if isinstance(item, GenericityItem) and not isinstance(value, str):
                ratings[field].append(value)
            else:
                displayed = (
                    format_label_set(value) if isinstance(value, str) else format_number(round(value, 3))
                )
                annotators[field][displayed].append("gold" if gold else annotator or "")
    field_values = {field: _format_value_rows(annotators[field]) for field in list(annotators)[:_MAX_FIELDS]}
    item_segments = [TextSegment(item.text[:500])] if isinstance(item, OpenItem) and item.text else []
    segments = highlight_passage(document, get_highlights(document, item, spans)) or item_segments
    return ItemExample(document.id, item.id, _format_heading(item), segments, field_values, dict(ratings))


def get_highlights(document: Document, item: Item, spans: Sequence[Span]) -> list[Highlight]:
    """Return the spans of `item`, each with the role that is displayed above it."""
    if isinstance(item, GenericityItem):
        parts = (item.clause, ""), (item.verb, "verb"), (item.noun, "noun")
        return [(span, role) for span, role in parts if span]
    if isinstance(item, SenseItem):
        heads = [(span, "head" if item.satellites else "word") for span in item.heads]
        satellites = [(span, "satellite") for span in item.satellites]
        return heads + satellites + [(span, "word") for span in item.words]
    if isinstance(item, Link):
        selector_role, target_role = "selector", "argument"
        if isinstance(item, CompLink) and item.judgements:
            judgement = item.judgements[0]
            selector_role += f" wants {judgement.target_type}" if judgement.target_type else ""
            target_role += f" is {judgement.source_type}" if judgement.source_type else ""
        selectors = [selector for selector in document.coercion.selectors if selector.id == item.selector]
        targets = [target for target in document.coercion.targets if target.id == item.target]
        highlights = [(span, selector_role) for selector in selectors for span in selector.spans]
        return highlights + [(span, target_role) for target in targets for span in target.spans]
    if isinstance(item, OpenItem) and len(item.arguments) == len(spans) and not item.spans:
        roles = (arg.role or ("to" if index else "from") for index, arg in enumerate(item.arguments))
        return list(zip(spans, roles, strict=True))
    label = next(
        (value for judgement in item.judgements[:1] for _, value in judgement.get_field_values()), None
    )
    return [(span, label[:30] if isinstance(label, str) else "span") for span in spans]


def highlight_passage(document: Document, highlights: Sequence[Highlight]) -> list[TextSegment]:
    """Return the text around `highlights` as segments, or their quotations if `document` has no text."""
    if document.text is None:
        quotations = [TextSegment(span.text, role) for span, role in highlights if span.text]
        return [segment for quotation in quotations for segment in (quotation, TextSegment(" "))]
    ranges = ((span.begin, span.end, role) for span, role in highlights[:_MAX_HIGHLIGHTS])
    return segment_text(document.text, ranges, mark_gaps=True)


def _format_heading(item: Item) -> str:
    if isinstance(item, CompLink) and item.judgements and (first := item.judgements[0]).comp_type:
        return f"{first.comp_type}: {first.source_type or '?'} → {first.target_type or '?'}"
    return ", ".join(filter(None, (getattr(item, name, None) for name in ("lemma", "pos", "category"))))


def _format_value_rows(annotators_by_value: dict[str, list[str]]) -> list[tuple[str, str]]:
    """Return `(value, annotators)` rows: gold first, then by descending frequency."""
    ranked = sorted(annotators_by_value.items(), key=lambda pair: ("gold" not in pair[1], -len(pair[1])))
    rows = [
        (value[:200], ", ".join(filter(None, names)) if len(names) < 6 else f"{len(names):,} annotators")
        for value, names in ranked
    ]
    omitted_count = len(rows) - _MAX_VALUES
    return [*rows[:_MAX_VALUES], (f"{omitted_count:,} more values", "")] if omitted_count > 0 else rows
