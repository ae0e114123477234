"""Converts labels and ratings to an Arrow column."""

from collections.abc import Sequence

import pyarrow as pa

from corpus_tools.model import Value, format_number


def build_value_column(values: Sequence[Value | None]) -> pa.Array:
    """Return `values` as numbers if all that are present are ratings, and else as strings."""
    if {type(value) for value in values} - {type(None)} in ({float}, {int}, {int, float}):
        return pa.array(values, pa.float64())
    labels = [format_number(value) if isinstance(value, int | float) else value for value in values]
    return pa.array(labels, pa.string())
