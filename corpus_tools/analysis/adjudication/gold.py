"""Stores gold values in items, using the record classes of each layer."""

import math
import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from ...model import (
    GenericityItem,
    GenericityJudgement,
    GenericitySummary,
    Item,
    Judgement,
    OpenJudgement,
    SenseJudgement,
    Summary,
    Value,
    split_labels,
)
from ...model.senses import NO_SENSE_PREFIX
from ...reading.annotator_merge import get_judgement_class
from ..statistics.sections.fields import describe_numbers

CONFIDENCE_PREFIX = "confidence:"
"""Followed by a field's name, the key of the extra that holds the probability of its gold value."""


def create_gold_judgement(item_class: type[Item]) -> Judgement:
    """Return an empty gold judgement of the class that `item_class` uses."""
    judgement: Judgement = get_judgement_class(item_class)(gold=True)
    return judgement


def ensure_gold_judgement(item: Item, field: str | None = None) -> Judgement:
    """Return the gold judgement of `item` that has `field`, or else the first. Add one if there is none."""
    judgements = [judgement for judgement in item.judgements if judgement.gold]
    if not judgements:
        judgements.append(create_gold_judgement(type(item)))
        item.judgements.extend(judgements)  # type: ignore[attr-defined]
    return next(
        (judgement for judgement in judgements if field in dict(judgement.get_field_values())), judgements[0]
    )


def set_value(judgement: Judgement, field: str, value: Value | None) -> None:
    """Set `field` of `judgement` to `value`, as the inverse of reading its answers. None removes a rating."""
    if isinstance(judgement, OpenJudgement):
        judgement.labels.pop(field, None)
        judgement.ratings.pop(field, None)
        if isinstance(value, str):
            judgement.labels[field] = split_labels(value)
        elif value is not None:
            judgement.ratings[field] = value
    elif isinstance(judgement, SenseJudgement) and isinstance(value, str):
        reason: Any = value.removeprefix(NO_SENSE_PREFIX) if value.startswith(NO_SENSE_PREFIX) else None
        judgement.senses = () if reason else split_labels(value)
        judgement.weights, judgement.reason = (), reason
    elif isinstance(judgement, GenericityJudgement) and isinstance(value, str):
        setattr(judgement, field, split_labels(value))
    else:
        setattr(judgement, field, value)


def set_gold_value(item: Item, field: str, value: Value, confidence: float | None = None) -> None:
    """Make `value` the gold of `field`, replacing any summary of that field and any earlier `confidence`."""
    _remove_summaries(item, field)
    judgement = ensure_gold_judgement(item, field)
    set_value(judgement, field, value)
    judgement.extra.pop(CONFIDENCE_PREFIX + field, None)
    if confidence is not None:
        # A large table repeats these strings in each of its items.
        judgement.extra[sys.intern(CONFIDENCE_PREFIX + field)] = sys.intern(f"{confidence:.4f}")


def share_gold_dicts(item: Item, shared_dicts: dict[Hashable, Any]) -> None:
    """Replace the dicts of the final gold of `item` with equal ones from `shared_dicts`, to save memory."""
    if item.judgements and (judgement := item.judgements[-1]).gold and isinstance(judgement, OpenJudgement):
        judgement.labels, judgement.ratings, judgement.extra = (
            shared_dicts.setdefault(tuple(values.items()), values)
            for values in (judgement.labels, judgement.ratings, judgement.extra)
        )


def summarize_ratings(item_class: type[Item], field: Any, ratings: Sequence[float]) -> Summary:
    """Return the mean, standard deviation and count of `ratings`, in the summary class of `item_class`."""
    statistics = describe_numbers(Counter(ratings))
    # Rounding error must not move the mean outside the scale.
    mean = min(max(statistics["mean"], statistics["min"]), statistics["max"])
    sd = statistics["sd"] if statistics["sd"] is None or math.isfinite(statistics["sd"]) else None
    summary_class = GenericitySummary if item_class is GenericityItem else Summary
    return summary_class(field, mean, sd, len(ratings))


def set_gold_summary(item: Item, summary: Summary) -> None:
    """Make `summary` the gold of its field, replacing any summary or gold value of that field."""
    _remove_summaries(item, summary.field)
    for judgement in item.judgements:
        if judgement.gold:
            set_value(judgement, summary.field, None)
    item.get_summaries().append(summary)  # type: ignore[attr-defined]


def _remove_summaries(item: Item, field: str) -> None:
    if summaries := item.get_summaries():
        summaries[:] = [summary for summary in summaries if summary.field != field]  # type: ignore[index]
