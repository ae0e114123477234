"""Refuses to score a column of a system's table that only repeats gold."""

import shlex
from collections.abc import Iterator

import numpy as np

from ...exceptions import DataError, UsageError
from ...messages import join_names
from ...table.conventions import is_gold_name
from ...table.judgement_table import JudgementTable
from .field_pairing import split_by_field
from .field_values import FieldValues
from .inputs import ScoringInput
from .result import Evaluation


def reject_repeated_gold(system: ScoringInput, evaluation: Evaluation) -> None:
    """Raise `UsageError` if a column that nobody selected equals gold, and another may be the predictions."""
    if system.options.value or not system.header_cells or not len(system.table):
        return
    if all(any(error.system != "" for error in task.iter_errors()) for task in evaluation.tasks):
        return
    if not (alternatives := list(_iter_alternative_columns(system))):
        return
    scored = [name for name in split_by_field(system.table) if name in system.header_cells]
    message = (
        f"{join_names(scored) or 'the column of values'} in {system.name} equals gold on every item, so it "
        f"may be a copy of gold: select the column of predictions, {join_names(alternatives, 'or', 6)}, "
        "with --system-value"
    )
    if command := system.options.command:
        commands = (shlex.join([*command, "--system-value", name]) for name in (*alternatives[:6], *scored))
        message = "\n  ".join([message, *commands])
    raise UsageError(message)


def _iter_alternative_columns(system: ScoringInput) -> Iterator[str]:
    """Yield the unscored columns of `system` that have values of the same type as the scored ones."""
    scored_names = {name.casefold() for name in (*system.table.field.categories, *system.options.item)}
    scored = FieldValues(system.name, system.table, system.options)
    labels = set(scored.get_labels().remove_unused_categories().categories)
    has_ratings = scored.infer_kind() == "ratings"
    for name in system.header_cells:
        if not name or name.casefold() in scored_names or is_gold_name(name):
            continue
        if (table := _read_column(system, name)) is None:
            continue
        values = FieldValues(system.name, table, system.options)
        if (has_ratings and not np.isnan(values.get_numbers()).all()) or not labels.isdisjoint(
            values.get_labels().remove_unused_categories().categories
        ):
            yield name


def _read_column(system: ScoringInput, name: str) -> JudgementTable | None:
    """Return the values in the column `name`, or None unless it can be read as values of the same items."""
    try:
        table = system.open_column(name).read_table()
    except (DataError, UsageError):
        return None
    if table is None or not (table := table.take(table.field.build_mask(name.__eq__))):
        return None
    # An annotation tool's reader makes a document of each record.
    known_ids = {*system.table.item.categories, *system.table.document.categories}
    return table if known_ids.issuperset(table.item.categories) else None
