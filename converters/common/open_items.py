"""Create the items of open layers, for readers that make one for each annotation in a file."""

from corpus_tools.model import Argument, OpenItem, OpenJudgement, Span
from corpus_tools.model.records import Line


def create_item(
    item_id: str, labels: dict[str, tuple[str, ...]], spans: list[Span], arguments: list[Argument], line: Line
) -> OpenItem:
    """Return an item at `line`, with one judgement that has `labels` and no annotator."""
    # Keyword arguments would make the constructors a third slower.
    judgement = OpenJudgement()
    item = OpenItem(item_id, None, spans, arguments, [judgement], [])
    judgement.labels = labels
    item.line = judgement.line = line
    return item


def create_span(begin: int, end: int, line: Line, text: str | None = None) -> Span:
    """Return a span at `line` that quotes `text`."""
    span = Span(begin, end, text)
    span.line = line
    return span
