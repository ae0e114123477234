"""Rules on the distribution of a study's ratings over its raters and items."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import methodcaller
from statistics import median_high
from typing import Any

from ...findings import Rule
from ...messages import format_count, quote_value
from ...model import TYPED_LAYERS, Document, Item, Judgement, Value, format_number
from ...model.records import FieldValues
from ...table.rows import has_ratings
from ..registry import CheckContext, Violation, register_check

CONSTANT_RATER = Rule(
    "constant-rater",
    "warning",
    "A rater gives the same value to every item: at least five, or all three or four of a small study.",
)
TOO_FEW_RATINGS = Rule(
    "too-few-ratings",
    "warning",
    "An item has a single rater where others have more, or under half as many raters as most items.",
)

# Fewer equal values are not suspicious. The second minimum applies if they cover all items.
_MIN_CONSTANT_COUNT, _MIN_STUDY_SIZE = 5, 3

_RatingsGetter = Callable[[Judgement], FieldValues]


@register_check(CONSTANT_RATER)
def check_constant_rater(document: Document, context: CheckContext) -> Iterator[Violation]:
    for items, get_ratings in _iter_rated_layers(document):
        # By annotator and field: the first rating, or None once a different value has occurred.
        first_ratings: dict[tuple[str, str], tuple[Value, Judgement] | None] = {}
        counts: Counter[tuple[str, str]] = Counter()
        for judgement in (judgement for item in items for judgement in item.judgements):
            if judgement.annotator and not judgement.gold:
                for field, value in get_ratings(judgement):
                    key = judgement.annotator, field
                    if (first_rating := first_ratings.setdefault(key, (value, judgement))) is not None:
                        counts[key] += 1
                        first_ratings[key] = first_rating if first_rating[0] == value else None
        min_count = get_min_constant_count(len(items))
        for (annotator, field), first_rating in first_ratings.items():
            if first_rating and (count := counts[annotator, field]) >= min_count:
                value, judgement = first_rating
                value_text = quote_value(value) if isinstance(value, str) else format_number(value)
                message = f"annotator {annotator} gives {field} as {value_text} all {count:,} times"
                yield Violation(judgement.line, message, "--where can leave a rater out", value=annotator)


@register_check(TOO_FEW_RATINGS, skip_if_unreadable=True)
def check_too_few_ratings(document: Document, context: CheckContext) -> Iterator[Violation]:
    for items, get_ratings in _iter_rated_layers(document):
        rater_counts = [_count_raters(item, get_ratings) for item in items]
        if median_count := median_high([count for count in rater_counts if count > 1] or [0]):
            for item, count in zip(items, rater_counts, strict=True):
                if has_too_few_raters(count, median_count):
                    message = (
                        f"{item.id} has {format_count(count, 'rater')}, where other items have {median_count}"
                    )
                    yield Violation(item.line, message, "collect more ratings for it", item.id, count)


def get_min_constant_count(item_count: int) -> int:
    """Return the number of equal values that is suspicious in a layer of `item_count` items."""
    return min(_MIN_CONSTANT_COUNT, max(item_count, _MIN_STUDY_SIZE))


def has_too_few_raters(rater_count: Any, median_count: Any) -> Any:
    """Return whether `rater_count` is too low beside `median_count`. Both are integers, or both arrays."""
    return (median_count > 0) & (rater_count > 0) & ((rater_count == 1) | (2 * rater_count < median_count))


def _count_raters(item: Item, get_ratings: _RatingsGetter) -> int:
    return len(
        {
            judgement.annotator
            for judgement in item.judgements
            if not judgement.gold and get_ratings(judgement)
        }
    )


def _iter_rated_layers(document: Document) -> Iterator[tuple[Sequence[Item], _RatingsGetter]]:
    """Yield the items of each rated layer, with the function that returns the ratings of a judgement.

    The labels of a typed layer are expert annotation, so they do not count as a study's ratings.
    """
    if has_ratings(document.genericity):
        yield document.genericity, _get_numeric_values
    for layer in document.layers:
        if layer.kind == "row":
            yield (
                layer.items,
                _get_numeric_values if layer.name in TYPED_LAYERS else methodcaller("get_field_values"),
            )


def _get_numeric_values(judgement: Judgement) -> FieldValues:
    return tuple(answer for answer in judgement.get_field_values() if not isinstance(answer[1], str))
