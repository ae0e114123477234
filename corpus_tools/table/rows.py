"""Extracts the rows of the judgement table from documents."""

from collections.abc import Iterable

from ..model import Document, GenericityItem, Item, Value
from ..model.records import FieldValues

JUDGEMENT_COLUMNS = ("document", "layer", "item", "field", "annotator", "gold", "value")
Row = tuple[str, str, str, str, str | None, bool, Value]


def get_judgement_values(item: Item) -> list[tuple[str | None, bool, FieldValues]]:
    """Return the annotator, the gold flag and the answers of each judgement of `item`.

    The mean of a summary counts as the gold value of its field, unless a gold judgement has that field.
    """
    values = [
        (judgement.annotator, judgement.gold, judgement.get_field_values()) for judgement in item.judgements
    ]
    if summaries := item.get_summaries():
        gold_fields = {field for _, is_gold, answers in values if is_gold for field, _ in answers}
        means = [(summary.field, summary.mean) for summary in summaries if summary.field not in gold_fields]
        if means:
            values.append((None, True, tuple(means)))
    return values


def has_ratings(items: Iterable[GenericityItem]) -> bool:
    """Return whether any of `items` has a numeric rating or a summary."""
    for item in items:
        for judgement in item.judgements:
            if judgement.inclusiveness is not None or judgement.abstractness is not None:
                return True
        if item.summaries:
            return True
    return False


def get_rows(document: Document) -> list[Row]:
    """Return one row for each value that an annotator or gold gave an item of `document`."""
    return [
        (document.id, layer, item.id, field, annotator, is_gold, value)
        for layer, items in document.get_items_by_layer()
        for item in items
        for annotator, is_gold, answers in get_judgement_values(item)
        for field, value in answers
    ]
