"""95% intervals from the jackknife over independent units, such as documents or items.

A measure is a function of sums, so omitting a unit is a subtraction and no data is copied. The interval is
Wilson's for the jackknife variance, on the measure's range, and is scaled up to Student's t. It is widened to
include what a few unobserved trials could change, so it has a width at 0% and 100%, and for rare labels.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...table.columns import Indices, Numbers, sum_by_code
from .estimate import Estimate

Bounds = tuple[float, float]
"""The range of a measure. The upper bound may be infinite."""
Statistic = Callable[[Numbers], Numbers]
"""Maps sums of shape (rows, columns) to one value for each row, which is NaN where it is undefined."""

PROPORTION_BOUNDS = (0.0, 1.0)
COEFFICIENT_BOUNDS = (-1.0, 1.0)
Z_95 = 1.959963984540054

_METHOD = "jackknife"
_MAX_BLOCKS = 1000
_MIN_VARIANCE = 1e-20
# Student's t at 0.975 by degrees of freedom. Importing SciPy for it would take longer than most runs.
_T_QUANTILES = {
    np.inf: Z_95,
    30: 2.042272,
    15: 2.131450,
    10: 2.228139,
    7: 2.364624,
    5: 2.570582,
    4: 2.776445,
    3: 3.182446,
    2.5: 3.574655,
    2: 4.302653,
    1.5: 6.016663,
    1.25: 8.027951,
    1: 12.706205,
}


class Jackknife:
    """Omits each block of units in turn. A block is one unit, unless there are over 1,000 units.

    In each array that it returns, element 0 is for all the data and element `1 + b` is without block `b`.

    Args:
        item_count: The number of items.
        seed: The seed of the assignment to blocks. With None, no intervals are computed.
        unit_codes: The unit of each item, consecutive from 0. By default each item is a unit.
    """

    def __init__(self, item_count: int, seed: int | None, unit_codes: Indices | None = None) -> None:
        self._seed = seed
        unit_count = item_count if unit_codes is None else int(unit_codes.max(initial=-1)) + 1
        self.block_count = 1 if seed is None else min(unit_count, _MAX_BLOCKS)
        unit_blocks = np.arange(unit_count) % max(self.block_count, 1)
        if seed is not None and unit_count > _MAX_BLOCKS:
            np.random.default_rng(seed).shuffle(unit_blocks)
        self.item_blocks = unit_blocks if unit_codes is None else unit_blocks[unit_codes]

    @cached_property
    def block_sizes(self) -> Numbers:
        """The number of items in each block."""
        return np.bincount(self.item_blocks, minlength=self.block_count).astype(float)

    @cached_property
    def item_counts(self) -> Numbers:
        """The number of items in each resample."""
        return _omit_each_block(self.block_sizes)

    def resample_sums(self, item_statistics: Numbers) -> Numbers:
        """Return the sum of `item_statistics` in each resample."""
        return _omit_each_block(np.bincount(self.item_blocks, item_statistics, self.block_count))

    def resample_marginals(
        self, items: Indices, values: Indices, counts: Numbers, value_count: int
    ) -> Numbers:
        """Return the frequency of each value in each resample, as a matrix of resamples by values."""
        keys = values if self.block_count == 1 else (self.item_blocks * value_count)[items] + values
        block_counts = sum_by_code(keys, counts, self.block_count * value_count)
        return _omit_each_block(block_counts.reshape(-1, value_count))

    def build_estimate(self, statistics: Numbers, bounds: Bounds, trial_count: float) -> Estimate:
        """Return `statistics[0]` with its interval. See `estimate_from_sums` for the other arguments."""
        if self._seed is None:
            return Estimate(float(statistics[0]))
        groups = np.zeros(self.block_count, np.intp)
        return _build_estimates(
            statistics[:1], statistics[1:], groups, self.block_sizes, 1.0, bounds, np.array([trial_count])
        )[0]


def _omit_each_block(block_sums: NDArray[Any]) -> Numbers:
    """Return the total of `block_sums` along axis 0, followed by the total without each block."""
    total = block_sums.sum(axis=0, keepdims=True, dtype=float)
    return np.concatenate([total, total - block_sums])


def estimate_from_sums(
    block_sums: Numbers, statistic: Statistic, bounds: Bounds, block_sizes: Numbers
) -> Estimate:
    """Compute a measure with its 95% interval.

    Args:
        block_sums: A matrix of sums, with a row for each independent unit or block of units.
        statistic: The measure, or the difference of two measures, as a function of the column totals.
        bounds: The range of `statistic`.
        block_sizes: The number of trials in each block that bear on the measure: items for accuracy, the
            mean of the gold and predicted counts for F1.

    Returns:
        The estimate. If its value or its interval is None, `reason` says why.
    """
    groups = np.zeros(len(block_sums), np.intp)
    estimates = estimate_groups(groups, block_sums, statistic, bounds, block_sizes)
    return estimates[0] if estimates else Estimate.from_reason("there is nothing to count")


def estimate_groups(
    groups: Indices,
    unit_sums: Numbers,
    statistic: Statistic,
    bounds: Bounds,
    unit_sizes: Numbers,
    *,
    frequencies: Numbers | float = 1.0,
    trial_counts: Numbers | None = None,
    undefined_reason: str = "there is nothing to count",
) -> list[Estimate]:
    """Compute a measure with its 95% interval in each of several groups, such as pairs of annotators.

    Args:
        groups: The group of each row of `unit_sums`, consecutive from 0.
        unit_sums: A matrix of sums, with a row for each independent unit of each group.
        statistic: The measure, as a function of a group's column totals.
        bounds: The range of `statistic`.
        unit_sizes: The number of trials in each unit.
        frequencies: The number of identical units that each row stands for.
        trial_counts: The number of informative trials of each group, if not the sum of `unit_sizes`.
        undefined_reason: The reason to give where `statistic` is NaN.

    Returns:
        The estimate of each group.
    """
    totals = np.array([np.bincount(groups, column * frequencies) for column in unit_sums.T], float).T
    with np.errstate(divide="ignore", invalid="ignore"):
        values, replicates = statistic(totals), statistic(totals[groups] - unit_sums)
    if trial_counts is None:
        trial_counts = sum_by_code(groups, unit_sizes * frequencies)
    estimates = _build_estimates(values, replicates, groups, unit_sizes, frequencies, bounds, trial_counts)
    return [
        estimate if is_defined else Estimate.from_reason(undefined_reason)
        for estimate, is_defined in zip(estimates, np.isfinite(values).tolist(), strict=True)
    ]


def compute_t_quantiles(degrees_of_freedom: Numbers) -> Numbers:
    """Return Student's t at 0.975, to within 0.5%. Fewer than one degree of freedom counts as one."""
    inverse_dfs, logs = [1 / df for df in _T_QUANTILES], np.log(list(_T_QUANTILES.values()))
    quantiles: Numbers = np.exp(np.interp(1 / np.maximum(degrees_of_freedom, 1), inverse_dfs, logs))
    return quantiles


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def _build_estimates(
    values: Numbers,
    replicates: Numbers,
    groups: Indices,
    unit_sizes: Numbers,
    frequencies: Numbers | float,
    bounds: Bounds,
    trial_counts: Numbers,
) -> list[Estimate]:
    """Return each group's value with the interval from its leave-one-out `replicates`."""

    def sum_by_group(unit_statistics: Numbers) -> Numbers:
        return sum_by_code(groups, unit_statistics * frequencies, len(values))

    unit_counts = sum_by_group((unit_sizes > 0).astype(float))
    variances = sum_by_group(np.square(replicates - values[groups])) * (1 - 1 / unit_counts)
    # Kish's effective number of units, which is lower if a few large units dominate.
    effective_counts = sum_by_group(unit_sizes) ** 2 / sum_by_group(unit_sizes**2)
    errors = np.where(variances < _MIN_VARIANCE, 0, np.sqrt(variances))
    lows, highs = _compute_limits(
        values, errors, compute_t_quantiles(effective_counts - 1), bounds, trial_counts
    )
    estimates = []
    for value, low, high, unit_count, variance in np.c_[values, lows, highs, unit_counts, variances].tolist():
        if unit_count < 2:
            estimates.append(Estimate(value, reason="there is only one item or document to resample"))
        elif not variance < np.inf:
            estimates.append(Estimate(value, reason="the value rests on a single item or document"))
        elif not low < high:
            estimates.append(Estimate(value, reason="no item or document differs from the others"))
        else:
            estimates.append(Estimate(value, (low, high), _METHOD))
    return estimates


def _compute_limits(
    values: Numbers, errors: Numbers, quantiles: Numbers, bounds: Bounds, trial_counts: Numbers
) -> tuple[Numbers, Numbers]:
    """Return `values ± quantiles * errors`, computed on a scale on which they stay within `bounds`."""
    minimum, maximum = np.minimum(bounds[0], values), np.maximum(bounds[1], values)
    below, above = values - minimum, maximum - values
    if np.isinf(bounds[1]):
        factors = np.exp(quantiles * errors / below)
        return minimum + below / factors, minimum + below * factors
    # Units that all give the same value say nothing about the variance, so assume the binomial one.
    errors = np.where(errors > 0, errors, np.sqrt(below * above / trial_counts))
    # The mean of single trials determines their variance, so Wilson's interval needs no correction.
    is_binomial = np.isclose(errors**2 * (trial_counts - 1), below * above, rtol=1e-9, atol=0)
    errors = np.where(is_binomial, np.sqrt(below * above / trial_counts), errors)
    # On the logit scale this is the half-width of Wilson's interval.
    margins = 2 * np.arcsinh(Z_95 * errors * (1 / below + 1 / above) / 2)
    factors = np.exp(margins * np.where(is_binomial, 1, quantiles / Z_95))
    lows = minimum + (maximum - minimum) / (1 + above / below * factors)
    highs = minimum + (maximum - minimum) / (1 + above / below / factors)
    # The share of the trials that could be of an unobserved kind. At 0% and 100% this is Wilson's interval.
    unobserved_shares = Z_95**2 / (trial_counts + Z_95**2)
    return (
        np.fmin(lows, values - unobserved_shares * np.minimum(below, 1)),
        np.fmax(highs, values + unobserved_shares * np.minimum(above, 1)),
    )
