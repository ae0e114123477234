"""The repairs that several rules share. Each changes the document in place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..model import LAYOUT_PREFIX, Argument, Document, Item, Judgement, OpenItem, Record, Span, Target
from ..model.offset_diagnosis import QUOTATION_KEY, Offsets
from ..model.traversal import get_stored_fields, iter_records
from .registry import CheckContext, Repair


def plan_move(item: OpenItem | None, spans: Sequence[Span], offsets: Sequence[Offsets], text: str) -> Repair:
    """Return the repair that gives `spans`, which may be fragments of `item`, new `offsets` in `text`."""

    def move_spans() -> None:
        for span, (begin, end) in zip(spans, offsets, strict=True):
            span.begin, span.end = begin, end
            if span.text is not None:
                span.text = text[begin:end]
        if item:
            item.extra.pop(QUOTATION_KEY, None)

    return Repair(";".join(f"{begin}-{end}" for begin, end in offsets), move_spans)


def plan_removal(
    duplicate: Item | Target | Judgement, original: Item | Target | Judgement, context: CheckContext
) -> Repair | None:
    """Return the repair that removes `duplicate`, or None if it has anything that `original` lacks."""
    if _strip_identity(duplicate) != _strip_identity(original):
        return None
    return Repair(None, partial(context.duplicates.append, (duplicate, original)))


def remove_duplicates(document: Document, context: CheckContext) -> None:
    """Remove the records in `context.duplicates`, and point their references at the originals."""
    identities = {id(duplicate) for duplicate, _ in context.duplicates}
    original_ids = {
        duplicate.id: original.id
        for duplicate, original in context.duplicates
        if isinstance(duplicate, Item) and isinstance(original, Item)
    }
    parents: list[Document | Record] = [document, *iter_records(document)]
    for parent in parents:
        for name in get_stored_fields(type(parent)):
            if type(records := getattr(parent, name)) is list:
                records[:] = [record for record in records if id(record) not in identities]
        if isinstance(parent, Argument):
            parent.target = original_ids.get(parent.target, parent.target)


def _strip_identity(record: Item | Target | Judgement) -> object:
    """Return a copy of `record` without its id and its layout extras."""
    extra = {name: value for name, value in record.extra.items() if not name.startswith(LAYOUT_PREFIX)}
    return (
        replace(record, extra=extra) if isinstance(record, Judgement) else replace(record, id="", extra=extra)
    )
