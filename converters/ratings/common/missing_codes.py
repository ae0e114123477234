"""Detects the numbers that statistics packages use for a missing answer, such as -99 and 999."""

import numpy as np

from corpus_tools.findings import Rule
from corpus_tools.table.columns import Numbers
from corpus_tools.table.conventions import MAX_SCALE_POINTS

MISSING_CODE = Rule(
    "missing-code",
    "error",
    "A value such as -99 or 999 lies far outside a field's other values. Name it with --missing if it means "
    "no answer, or state the scale with --scale.",
    unreadable=True,
)
MISSING_CODES = (
    *(sign * code for sign in (1, -1) for code in (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, 99999)),
    -9,
)


def find_missing_codes(numbers: Numbers) -> list[float]:
    """Return those of the distinct `numbers` of one field that are conventional codes far from the others."""
    is_code = np.equal.outer(numbers, MISSING_CODES).any(axis=1)  # `numpy.isin` would import `numpy.ma`
    if is_code.all():
        return []
    low, high = min(0, numbers[~is_code].min()), numbers[~is_code].max()
    span = max(high - low, 1)
    # 99 is a point of a slider unless the other values are on a short scale.
    return [
        code
        for code in numbers[is_code].tolist()
        if (code < low - span / 2 - 1 and (code != -9 or low == 0))
        or (code > high + 3 * span and (code > 100 or high < MAX_SCALE_POINTS))
        or (code < 0 and low == 0 and code != -9)
    ]
