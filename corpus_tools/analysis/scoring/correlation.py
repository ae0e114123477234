"""Pearson's and Spearman's correlation and the mean absolute error, as functions of sums over items."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ...table.columns import Indices, Numbers
from .classification import build_wrong_item
from .scorer import Excerpts
from .task import Measure, Task, Units, WrongItem

_COUNT, _ABSOLUTE_ERROR, _VALUE_MOMENTS, _RANK_MOMENTS = 0, 1, slice(2, 7), slice(7, 12)


def build_rating_task(field: str, units: Units, gold: Numbers, system: Numbers, excerpts: Excerpts) -> Task:
    """Return the task of predicting the ratings `gold`. In `system`, NaN is an unanswered item."""

    def iter_errors() -> Iterator[WrongItem]:
        errors = np.nan_to_num(np.abs(gold - system), nan=np.inf)
        for row in np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)].tolist():
            rating = "" if np.isnan(system[row]) else float(system[row])
            yield build_wrong_item(units, row, excerpts, field, float(gold[row]), rating)

    def get_statistics(rows: Indices) -> csr_array:
        return _compute_statistics(gold[rows], system[rows])

    measures = {
        name: Measure(partial(_compute_correlation, moments), _count_items, (-1.0, 1.0), is_headline=True)
        for name, moments in (("pearson", _VALUE_MOMENTS), ("spearman", _RANK_MOMENTS))
    }
    measures["mae"] = Measure(
        _compute_mean_error, _count_items, (0.0, np.inf), is_headline=True, is_loss=True
    )
    paths = {f"ratings.{field}.{name}": measure for name, measure in measures.items()}
    return Task(units, get_statistics, paths, iter_errors)


def _compute_statistics(gold: Numbers, system: Numbers) -> csr_array:
    """Return the columns that the constants above name. An unanswered item has a row of zeros."""
    is_answered = ~np.isnan(system)
    gold, system = gold[is_answered], system[is_answered]
    columns = [np.ones(len(gold)), np.abs(gold - system)]
    for pair in ((gold, system), (_compute_ranks(gold), _compute_ranks(system))):
        left, right = map(_standardize, pair)
        columns += left, right, left * left, right * right, left * right
    row_offsets = np.concatenate([[0], is_answered.cumsum()]) * len(columns)
    column_indices = np.tile(np.arange(len(columns)), len(gold))
    return csr_array(
        (np.column_stack(columns).ravel(), column_indices, row_offsets),
        shape=(len(is_answered), len(columns)),
    )


def _compute_ranks(values: Numbers) -> Numbers:
    """Return the mid-ranks of `values`. `scipy.stats.rankdata` takes half a second to import."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Numbers = (counts.cumsum() - counts / 2)[codes]
    return ranks


def _standardize(values: Numbers) -> Numbers:
    """Return z-scores, so that a paired test can exchange the ratings of systems with different scales."""
    if not len(values) or values.min() == values.max():
        return np.zeros(len(values))
    scaled = values / np.abs(values).max()
    scores: Numbers = (scaled - scaled.mean()) / scaled.std()
    return scores


def _compute_correlation(moments: slice, sums: Numbers) -> Numbers:
    """Return the correlation, or NaN where either side is constant."""
    with np.errstate(invalid="ignore", divide="ignore"):
        left, right, left_square, right_square, product = (
            np.moveaxis(sums[..., moments], -1, 0) / sums[..., _COUNT]
        )
        variances = (left_square - left**2) * (right_square - right**2)
        correlation = np.where(variances > 1e-12, (product - left * right) / np.sqrt(variances), np.nan)
    return np.clip(correlation, -1, 1)


def _count_items(sums: Numbers) -> Numbers:
    return sums[..., _COUNT]


def _compute_mean_error(sums: Numbers) -> Numbers:
    with np.errstate(invalid="ignore", divide="ignore"):
        return sums[..., _ABSOLUTE_ERROR] / sums[..., _COUNT]
