"""Evaluates the `--where` conditions that name a column of a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from corpus_tools.exceptions import UsageError
from corpus_tools.messages import suggest_choice
from corpus_tools.options import Condition, normalize_value
from corpus_tools.table.columns import CategoricalColumn, Mask

from .raw_table import RawTable

Conditions = Mapping[str, Sequence[Condition]]
"""The conditions on each column."""
_MELTED_COLUMNS = ("item", "annotator", "field")


def apply_conditions(table: RawTable) -> tuple[RawTable, Conditions]:
    """Return the rows of `table` that satisfy `--where`, and the conditions to apply after melting.

    The pipeline applies the conditions whose key is neither a column nor in `_MELTED_COLUMNS`.
    """
    source = table.source
    source.available_keys.update(table.columns)
    conditions: defaultdict[str, list[Condition]] = defaultdict(list)
    for condition in source.options.where:
        key = condition.key.lower()
        # `gold=true` selects the gold judgements, even where they are in a column of that name.
        is_gold_flag = (
            key == "gold" and normalize_value(condition.value) in (0, 1) and "field" not in table.columns
        )
        column = None if is_gold_flag else table.find_column(condition.key)
        if column or key in _MELTED_COLUMNS:
            conditions[column or key].append(condition)
            source.applied_keys.add(condition.key)
    if masks := [
        match_conditions(conditions.pop(name), table[name]) for name in table.columns if name in conditions
    ]:
        table = table.exclude_rows(~np.logical_and.reduce(masks), "rows that --where leaves out")
    return table, conditions


def match_conditions(conditions: Sequence[Condition], column: CategoricalColumn) -> Mask:
    """Return which rows of `column` pass. Raise `UsageError` if none has a value that `=` asks for."""
    included = [condition for condition in conditions if not condition.negated]
    is_included = _match_values(column, included) if included else np.ones(len(column), np.bool_)
    if len(column) and not is_included.any():
        cells = sorted(filter(None, column.list_values()))
        raise UsageError(f"--where {included[0]} matches no row: {suggest_choice(included[0].value, cells)}")
    return is_included & ~_match_values(column, [condition for condition in conditions if condition.negated])


def _match_values(column: CategoricalColumn, conditions: Sequence[Condition]) -> Mask:
    """Return which rows have the value of one of `conditions`, ignoring case if no cell has it exactly."""
    if not conditions:
        return np.zeros(len(column), np.bool_)
    cells = list(map(normalize_value, column.categories))
    values = {normalize_value(condition.value) for condition in conditions}
    folded_values = {str(value).casefold() for value in values.difference(cells)}
    is_match = [cell in values or str(cell).casefold() in folded_values for cell in cells]
    return np.array(is_match, np.bool_)[column.codes]
