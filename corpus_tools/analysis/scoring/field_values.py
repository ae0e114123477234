"""The values of one field on one side of `score`, and whether they are labels or ratings."""

from dataclasses import dataclass

import numpy as np

from ...exceptions import DataError
from ...messages import quote_value
from ...model import format_number
from ...options import ReadOptions
from ...table.columns import CategoricalColumn, Numbers
from ...table.conventions import is_numeral
from ...table.judgement_table import JudgementTable
from ...table.resolved_table import infer_field_level


@dataclass(frozen=True)
class FieldValues:
    """The rows of one field that count as gold or as the system."""

    input_name: str
    table: JudgementTable
    options: ReadOptions

    def get_labels(self) -> CategoricalColumn:
        """Return the value of each row as a label."""
        is_number = ~np.isnan(self.table.number)
        if not is_number.any():
            return self.table.label
        numbers, codes = np.unique(self.table.number[is_number], return_inverse=True)
        numerals = CategoricalColumn(list(map(format_number, numbers.tolist())), codes)
        merged = CategoricalColumn.concat([self.table.label, numerals])
        row_count = len(is_number)
        return merged.take(np.where(is_number, row_count + is_number.cumsum() - 1, np.arange(row_count)))

    def get_numbers(self) -> Numbers:
        """Return the value of each row as a number, or NaN if it is not one."""
        labels = self.table.label
        parsed = np.array([float(label) if is_numeral(label) else np.nan for label in labels.categories])
        return np.where(np.isnan(self.table.number), parsed[labels.codes], self.table.number)

    def list_sources(self) -> list[str]:
        """Return the annotators of the rows, with `gold` for gold rows that have no annotator."""
        return [name or "gold" for name in self.table.annotator.remove_unused_categories().categories]

    def infer_kind(self) -> str | None:
        """Return `labels` or `ratings`, or None for integers that could be either."""
        level = infer_field_level(self.table, self.options).level
        return {"ambiguous": None, "interval": "ratings"}.get(level, "labels")


def choose_kinds(gold: FieldValues, system: FieldValues, *, has_one_value: bool) -> tuple[str, ...]:
    """Return whether to score `labels`, `ratings` or both. Gold decides, and otherwise the system does.

    Args:
        gold: The gold values.
        system: The system's values.
        has_one_value: Whether each gold item has one value, so that it needs no adjudication as a label.

    Raises:
        DataError: Gold has ratings, and the system has no number.
    """
    kind = gold.infer_kind() or system.infer_kind()
    if kind is None:
        return ("labels", "ratings") if has_one_value else ("ratings",)
    if kind == "ratings" and np.isnan(system.get_numbers()).all():
        raise DataError(
            f"{gold.input_name} has ratings, but {system.input_name} has labels such as "
            f"{quote_value(system.table.label[0])}"
        )
    return (kind,)
