"""Krippendorff's alpha of judgements in arrays. The module `icc` has the intraclass correlations."""

from numpy.typing import ArrayLike

from ...table.conventions import Level
from .coefficients import compute_alpha
from .estimate import Estimate
from .reliability_data import ReliabilityData


def alpha(items: ArrayLike, values: ArrayLike, level: Level = "nominal", seed: int | None = 0) -> Estimate:
    """Compute Krippendorff's alpha.

    Args:
        items: For each judgement, the index of its item, from 0.
        values: For each judgement, its value. Labels must be encoded as numbers. NaN is a missing value.
        level: The level of measurement.
        seed: The seed that assigns over 1,000 items to blocks. With None, no interval is computed.

    Returns:
        Alpha with its 95% interval, or the reason why it is undefined.

    Raises:
        ValueError: `items` or `values` is not numeric, or an item index is negative.
    """
    return compute_alpha(ReliabilityData.from_arrays(items, values, level, seed).pairable)
