"""Flags the submissions whose ratings look careless."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import StatisticsError, correlation, fmean

from .result import FlaggedRater
from .submissions import SubmissionPayload

_MIN_RATINGS = 8
_MAX_CONSTANT_RANGE = 0.05
_MIN_SECONDS_PER_RATING = 1.0
_MIN_CORRELATION = 0.2
_MIN_OTHER_RATERS = 2


def flag_careless_raters(payloads: Sequence[SubmissionPayload]) -> list[FlaggedRater]:
    """Return one entry for each of `payloads` that is constant, too fast, or uncorrelated with the others."""
    ratings_by_item: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for payload in payloads:
        for key, rating in payload.ratings.items():
            ratings_by_item[payload.task, key][payload.rater] = rating
    return [
        FlaggedRater(payload.rater, payload.task, payload.batch, "; ".join(reasons))
        for payload in payloads
        if len(payload.ratings) >= _MIN_RATINGS and (reasons := list(_iter_reasons(payload, ratings_by_item)))
    ]


def _iter_reasons(
    payload: SubmissionPayload, ratings_by_item: Mapping[tuple[str, str], Mapping[str, float]]
) -> Iterator[str]:
    ratings = payload.ratings.values()
    if payload.seconds is not None and payload.seconds < _MIN_SECONDS_PER_RATING * len(ratings):
        yield f"fast: {payload.seconds / len(ratings):.1f} s for each rating"
    if max(ratings) - min(ratings) <= _MAX_CONSTANT_RANGE:
        yield f"constant: every rating is about {fmean(ratings):.2f}"
        return
    own_ratings, other_means = [], []
    for key, rating in payload.ratings.items():
        item_ratings = ratings_by_item[payload.task, key].values()
        if len(item_ratings) > _MIN_OTHER_RATERS:
            own_ratings.append(rating)
            other_means.append((sum(item_ratings) - rating) / (len(item_ratings) - 1))
    try:
        coefficient = correlation(own_ratings, other_means)
    except StatisticsError:  # too few shared items, or the others' mean is constant
        return
    if len(own_ratings) >= _MIN_RATINGS and coefficient < _MIN_CORRELATION:
        yield f"uncorrelated: r = {coefficient:.2f} with the others' mean"
