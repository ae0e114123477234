"""Layer names, annotator keys, and the quotations of discontinuous spans, for standoff formats."""

from collections.abc import Sequence
from typing import NamedTuple

from corpus_tools.model import LAYOUT_PREFIX, OpenItem, OpenJudgement, OpenLayer, Span
from corpus_tools.model.offset_diagnosis import QUOTATION_KEY
from corpus_tools.table.resolution import REPEAT_KEY
from corpus_tools.text import remove_whitespace

SPANS, RELATIONS, EVENTS, DOCUMENT = "spans", "relations", "events", "document"
LABEL = "label"
TRIGGER = "trigger"
"""The role of an event's first argument."""
LABEL_ATTRIBUTE = "label attribute"
"""The field for an attribute named `label`, since the field of that name holds the type."""

NUMBERED_ROLE_KEY = LAYOUT_PREFIX + "role"
"""The argument extra that stores a role with its numeric suffix, such as `Theme2`."""
SYMMETRIC_KEY = LAYOUT_PREFIX + "symmetric"
"""The item extra that is set on a relation whose arguments are unordered."""


class AnnotatorKey(NamedTuple):
    """Identifies the author of a judgement: an annotator, the gold standard, or an unnamed annotator."""

    annotator: str | None = None
    gold: bool = False
    repeat: str = ""

    @property
    def name(self) -> str:
        """The name of this annotator's file or record. It is empty for unnamed work."""
        return ("gold" if self.gold else self.annotator or "") + (f"~{self.repeat}" if self.repeat else "")

    @property
    def prefix(self) -> str:
        """The prefix that makes this annotator's item ids unique in the document."""
        return name + "/" if (name := self.name) else ""

    def create_judgement(self, line: int) -> OpenJudgement:
        """Return an empty judgement by this annotator, located at `line`."""
        judgement = OpenJudgement(self.annotator, self.gold)
        judgement.line = line
        if self.repeat:
            judgement.extra[REPEAT_KEY] = self.repeat
        return judgement


def build_layers(
    spans: list[OpenItem],
    relations: list[OpenItem],
    *,
    events: list[OpenItem] | None = None,
    row: OpenItem | None = None,
) -> list[OpenLayer]:
    """Return a layer for each non-empty argument. `row` holds the judgements of the entire document."""
    layers = [OpenLayer(SPANS, "span", spans)] if spans else []
    if relations:
        layers.append(OpenLayer(RELATIONS, "relation", relations))
    if events:
        layers.append(OpenLayer(EVENTS, "relation", events))
    if row and row.judgements:
        layers.append(OpenLayer(DOCUMENT, "row", [row]))
    return layers


def split_quotation(item: OpenItem, quotation: str, separator: str, text: str | None) -> None:
    """Set the text of each span of `item` to its part of `quotation`, which joins them with `separator`."""
    offset = 0
    for span in item.spans:
        end = len(quotation) if span is item.spans[-1] else offset + max(span.end - span.begin, 0)
        span.text, offset = quotation[offset:end], end + len(separator)
    if text is not None:
        fragments = [text[span.begin : span.end] for span in item.spans]
        mismatched = [span for span, actual in zip(item.spans, fragments, strict=True) if span.text != actual]
        if remove_whitespace(separator.join(fragments)) != remove_whitespace(quotation):
            del mismatched[:1]  # Keep one mismatch, so that a wrong quotation gives exactly one finding.
        for span in mismatched:
            span.text = None
    if any(span.text is None for span in item.spans) or join_spans(item.spans, separator, text) != quotation:
        item.extra[QUOTATION_KEY] = quotation


def get_quotation(item: OpenItem, separator: str, text: str | None) -> str:
    """Return the quotation of all spans of `item`. This is the inverse of `split_quotation`."""
    return item.extra.get(QUOTATION_KEY) or join_spans(item.spans, separator, text)


def join_spans(spans: Sequence[Span], separator: str, text: str | None) -> str:
    """Join the quotations of `spans` with `separator`. A span without a quotation is sliced from `text`."""
    return separator.join(
        (text or "")[span.begin : span.end] if span.text is None else span.text for span in spans
    )
