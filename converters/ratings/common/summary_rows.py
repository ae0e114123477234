"""Detects rows of totals or means below a wide table."""

import math
from collections.abc import Iterable

import numpy as np

from .column_names import normalize_name
from .column_roles import TableLayout
from .numbers import is_number, list_numbers, parse_number
from .raw_table import RawTable

_SUMMARY_NAMES = "total totals sum mean average avg median sd stdev min max n count".split()  # noqa: SIM905


def exclude_summary_rows(table: RawTable, layout: TableLayout) -> RawTable:
    """Exclude the trailing rows of `table` whose items are named like statistics.

    "mean" could be a rated word, so one of these rows must equal the total or mean of the rows above.
    """
    if not layout.item_columns:
        return table
    items, start = table[layout.item_columns[0]], len(table)
    while start > 2 and normalize_name(items[start - 1]) in _SUMMARY_NAMES:
        start -= 1
    for row in range(start, min(len(table), start + len(_SUMMARY_NAMES))):
        columns = [
            table[column.name] for column in layout.value_columns if is_number(table[column.name][row])
        ]
        if columns and all(
            _is_total_or_mean(column[row], column.take(slice(start)).to_numpy()) for column in columns
        ):
            return table.exclude_rows(np.arange(len(table)) >= start, "rows of totals or means")
    return table


def _is_total_or_mean(summary: str, cells: Iterable[str]) -> bool:
    """Return whether `summary` is the sum or the mean of `cells`, to the precision that it is written in."""
    numbers = list_numbers(cells) or [math.nan]
    tolerance = 0.51 / 10 ** min(9, len(summary.strip().replace(",", ".").partition(".")[2]))
    return any(
        abs(parse_number(summary) - sum(numbers) / divisor) < tolerance for divisor in (1, len(numbers))
    )
