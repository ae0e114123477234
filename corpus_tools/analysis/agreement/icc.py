"""Intraclass correlations (Shrout and Fleiss 1979).

As in that paper, `n` is the number of items and `k` the number of raters. `ms_*` is a mean square. The
intervals come from the F distribution where its assumptions hold, and from the jackknife elsewhere.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...table.columns import Numbers, iter_row_batches
from .chance import count_informative_items
from .estimate import NO_PAIRS, NO_VARIATION, Estimate, normalize_range
from .f_distribution import compute_critical_values
from .intervals import Jackknife
from .reliability_data import ReliabilityData

TWO_WAY_KEYS = ("icc2", "icc2k", "icc3", "icc3k")
ONE_ITEM = "there is only one item"
F_METHOD = "F distribution"

# For ratings normalized to [-1, 1], a smaller mean square is rounding error.
_MIN_MEAN_SQUARE = 1e-14
# The harmonic over the arithmetic mean of the item sizes. Far below it, the F interval is too narrow.
_MIN_BALANCE = 0.9


class OneWayIcc(NamedTuple):
    """The result of `one_way`.

    Attributes:
        icc1: The reliability of a single rating.
        icck: The reliability of the item means, for the harmonic mean of the items' numbers of ratings.
        k0: The effective number of ratings per item in `icc1`.
    """

    icc1: Estimate
    icck: Estimate
    k0: float | None


class _SumsOfSquares(NamedTuple):
    """The one-way analysis of variance. Each array has one element for each resample."""

    n: Numbers
    rating_count: Numbers
    between: Numbers
    within: Numbers


def one_way(items: ArrayLike, ratings: ArrayLike) -> OneWayIcc:
    """Compute ICC(1) and ICC(k). Items may have different numbers of ratings.

    Args:
        items: For each rating, the index of its item, from 0.
        ratings: The ratings. NaN is a missing value.

    Returns:
        Both coefficients with their 95% intervals, or the reason why they are undefined.

    Raises:
        ValueError: The arguments are not numeric or differ in length, or an item index is negative.
    """
    return estimate_one_way(ReliabilityData.from_arrays(items, ratings, "interval"))


@np.errstate(divide="ignore", invalid="ignore")
def estimate_one_way(data: ReliabilityData) -> OneWayIcc:
    """Return ICC(1) and ICC(k) of numeric `data`."""
    sizes = data.item_sizes
    if len(data) == len(sizes) or len(sizes) < 2:
        undefined = Estimate.from_reason(NO_PAIRS if len(data) == len(sizes) else ONE_ITEM)
        return OneWayIcc(undefined, undefined, None)
    n, rating_count, between, within = _analyze_variance(data, data.jackknife)
    k0 = (rating_count - data.jackknife.resample_sums(sizes**2) / rating_count) / (n - 1)
    icc1 = _estimate_consistency(data, between, within, n - 1, rating_count - n, k0)
    return OneWayIcc(icc1, _estimate_mean_reliability(icc1, compute_harmonic_mean(sizes)), float(k0[0]))


@np.errstate(divide="ignore", invalid="ignore")
def estimate_two_way(data: ReliabilityData) -> dict[str, Estimate]:
    """Return ICC(2,·) for absolute agreement and ICC(3,·) for consistency, of a complete design."""
    assert data.numbers is not None
    k = len(data.annotators)
    # Without resamples the sums by rater take a single pass over the ratings.
    jackknife = Jackknife(len(data.item_sizes), None) if _fits_f_distribution(data) else data.jackknife
    n, _, between, within = _analyze_variance(data, jackknife)
    scores, rater_sums = normalize_range(data.numbers), np.zeros((len(n), k))
    for batch in map(data.take, iter_row_batches(len(data), rater_sums.size)):
        batch_scores = scores[batch.value_codes]
        rater_sums += jackknife.resample_marginals(batch.item_codes, batch.annotator_codes, batch_scores, k)
    raters = np.square(rater_sums - rater_sums.mean(axis=1, keepdims=True)).sum(axis=1) / n
    ks, df_error = np.full(len(n), float(k)), (n - 1) * (k - 1)
    if within[0] - raters[0] <= _MIN_MEAN_SQUARE * df_error[0]:
        raters = within
    icc3 = _estimate_consistency(data, between, within - raters, n - 1, df_error, ks)
    mean_squares = map(_compute_mean_squares, (between, raters, within - raters), (n - 1, ks - 1, df_error))
    icc2 = _estimate_absolute_agreement(data, n, *mean_squares)
    estimates = icc2, _estimate_mean_reliability(icc2, k), icc3, _estimate_mean_reliability(icc3, k)
    return dict(zip(TWO_WAY_KEYS, estimates, strict=True))


def compute_k0(item_sizes: Numbers) -> float:
    """Return the effective number of ratings per item. If all `item_sizes` are equal, it is that size."""
    return float(item_sizes.sum() - item_sizes @ item_sizes / item_sizes.sum()) / (len(item_sizes) - 1)


def compute_harmonic_mean(item_sizes: Numbers) -> float:
    """Return the number of ratings whose mean has the error variance of the average item mean."""
    return round(len(item_sizes) / float((1 / item_sizes).sum()), 12)


def count_raters_needed(icc1: float | None, target: float) -> int | None:
    """Return the ratings per item whose mean has reliability `target`, by the Spearman-Brown formula."""
    if icc1 is None or icc1 <= 0:
        return None
    return max(1, math.ceil(round(target * (1 - icc1) / (icc1 * (1 - target)), 9)))


def _analyze_variance(data: ReliabilityData, jackknife: Jackknife) -> _SumsOfSquares:
    means, squared_deviations = data.item_moments
    effects = means - np.average(means, weights=data.item_sizes)
    rating_count, effect_sum, square_sum = (
        jackknife.resample_sums(data.item_sizes * power) for power in (1, effects, effects**2)
    )
    between = square_sum - effect_sum**2 / rating_count
    return _SumsOfSquares(
        jackknife.item_counts, rating_count, between, jackknife.resample_sums(squared_deviations)
    )


def _fits_f_distribution(data: ReliabilityData) -> bool:
    """Return whether the items are independent and about equal in size, and no value is the majority."""
    is_balanced = compute_harmonic_mean(data.item_sizes) >= _MIN_BALANCE * data.item_sizes.mean()
    return data.item_documents is None and bool(is_balanced and data.marginals.max() <= len(data) / 2)


def _compute_mean_squares(sums_of_squares: Numbers, df: Numbers) -> Numbers:
    return np.where(sums_of_squares / df <= _MIN_MEAN_SQUARE, 0.0, sums_of_squares / df)


def _estimate_consistency(
    data: ReliabilityData,
    item_squares: Numbers,
    error_squares: Numbers,
    df1: Numbers,
    df2: Numbers,
    k: Numbers,
) -> Estimate:
    """Return the ICC of a single rating, from the sums of squares of the items and of the error."""
    ms_items, ms_error = _compute_mean_squares(item_squares, df1), _compute_mean_squares(error_squares, df2)
    if not ms_items[0] and not ms_error[0]:
        return Estimate.from_reason(NO_VARIATION)
    values = (ms_items - ms_error) / (ms_items + (k - 1) * ms_error)
    if not _fits_f_distribution(data):
        return data.jackknife.build_estimate(values, (-1 / (k[0] - 1), 1), count_informative_items(data))
    limits = (ms_items[0] / f for f in compute_critical_values(df1[0], df2[0]))
    low, high = ((ms - ms_error[0]) / (ms + (k[0] - 1) * ms_error[0]) for ms in limits)
    return _build_f_estimate(values[0], low, high)


def _estimate_absolute_agreement(
    data: ReliabilityData, item_counts: Numbers, *mean_squares: Numbers
) -> Estimate:
    """Return ICC(2,1), from the `mean_squares` of the items, the raters and the error."""
    (ms_items, ms_raters, ms_error), n, k = mean_squares, item_counts, len(data.annotators)
    noise = k * ms_raters + (k * n - k - n) * ms_error
    if not ms_items[0] and not noise[0]:
        return Estimate.from_reason(
            "neither items nor raters differ in their means" if ms_error[0] else NO_VARIATION
        )
    values = n * (ms_items - ms_error) / (n * ms_items + noise)
    if not _fits_f_distribution(data):
        return data.jackknife.build_estimate(values, (-1 / (k - 1), 1), count_informative_items(data))
    value, n, ms_items, ms_raters, ms_error, noise = (array[0] for array in (values, n, *mean_squares, noise))
    # Satterthwaite's degrees of freedom for a linear combination of the two mean squares.
    rater_term, error_term = k * value * ms_raters, (n * (1 + (k - 1) * value) - k * value) * ms_error
    df = (k - 1) * (rater_term + error_term) ** 2 / (rater_term**2 + error_term**2 / (n - 1))
    critical_values = compute_critical_values(float(n) - 1, df)
    low, high = (float(n * (ms_items / f - ms_error) / (n * ms_items / f + noise)) for f in critical_values)
    return _build_f_estimate(value, low, high)


def _build_f_estimate(value: float, low: float, high: float) -> Estimate:
    if not low < high:
        return Estimate(float(value), reason="a mean square is zero, so the F distribution gives no interval")
    return Estimate(float(value), (float(low), float(high)), F_METHOD)


def _estimate_mean_reliability(single: Estimate, k: float) -> Estimate:
    """Return the reliability of the mean of `k` ratings, from that of a `single` rating."""

    def apply_spearman_brown(icc: float) -> float:
        return k * icc / (1 + (k - 1) * icc)

    # The formula has a pole at -1 / (k - 1), and is meaningless below it.
    min_icc = -1 / (k - 1) + 1e-12
    if single.value is None:
        return single
    if single.value <= min_icc:
        return Estimate.from_reason("the variance of the items' means is estimated as zero or less")
    if single.ci is None or single.ci[0] <= min_icc:
        return Estimate(apply_spearman_brown(single.value), reason=single.reason or "it has no lower limit")
    value, low, high = map(apply_spearman_brown, (single.value, *single.ci))
    return Estimate(value, (low, high), single.method)
