"""Compares the values of columns, to tell whether they could be answers on one scale."""

from collections.abc import Sequence
from statistics import median_low

from .numbers import MISSING_MARKERS, is_number, list_numbers


def drop_missing_markers(cells: set[str]) -> set[str]:
    """Return `cells` without those that denote a missing number."""
    return {cell for cell in cells if cell.casefold() not in MISSING_MARKERS}


def is_numeric(cells: set[str]) -> bool:
    """Return whether at least half of `cells` are numbers."""
    return 2 * sum(map(is_number, cells)) >= len(cells)


def has_common_scale(value_sets: Sequence[set[str]]) -> bool:
    """Return whether `value_sets` could be on one scale: numbers of similar magnitude, or shared labels."""
    value_sets = [set(map(str.casefold, cells)) for cells in map(drop_missing_markers, value_sets) if cells]
    if len(value_sets) < 2:
        return bool(value_sets)
    if all(map(is_numeric, value_sets)):
        magnitudes = [list(map(abs, list_numbers(cells))) for cells in value_sets]
        *smaller, largest = sorted(magnitudes, key=median_low)
        return median_low(largest) <= max(10, 2 * max(map(max, smaller)))
    largest_set = max(value_sets, key=len)
    return all(3 * len(cells & largest_set) >= len(cells) for cells in value_sets)
