"""The critical values of the F distribution, without SciPy's import time where the data are large."""

import math

from .intervals import Z_95

_MIN_EXPANSION_DF = 1000


def compute_critical_values(df1: float, df2: float) -> tuple[float, float]:
    """Return the quantiles of F(`df1`, `df2`) at 0.975 and at 0.025, to at least six digits."""
    if not (df1 >= _MIN_EXPANSION_DF and df2 >= _MIN_EXPANSION_DF):
        from scipy.special import fdtri

        return float(fdtri(df1, df2, 0.975)), float(fdtri(df1, df2, 0.025))
    return _expand_quantile(df1, df2, Z_95), _expand_quantile(df1, df2, -Z_95)


def _expand_quantile(df1: float, df2: float, z: float) -> float:
    """Return the quantile at the normal deviate `z`, by the Cornish-Fisher expansion of log(F) / 2."""
    total, difference = 1 / df1 + 1 / df2, 1 / df1 - 1 / df2
    third_term = total * (z**3 + 3 * z) / 24 + difference**2 / total * (z**3 + 11 * z) / 72
    return math.exp(2 * math.sqrt(total / 2) * (z + third_term) - difference * (z**2 + 2) / 3)
