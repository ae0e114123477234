"""Gives each side of `score` the options that fit it, and keeps one side's key files out of the other."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ...exceptions import DataError, UsageError
from ...messages import join_names
from ...options import ExecutionOptions, Paths, ReadOptions
from ...table.conventions import is_gold_name
from .input_files import find_key_sidecars, get_generic_table_format, is_prediction_name, resolve_file
from .inputs import READER_OPTIONS, ScoringInput


class Selection(NamedTuple):
    """The arguments of `score` that select what is compared."""

    field: str | None
    gold_annotator: str | None
    system_annotator: str | None
    gold_value: str | None
    system_value: str | None


def open_inputs(
    gold_source: Paths,
    system_sources: Sequence[Paths],
    selection: Selection,
    options: ReadOptions,
    execution: ExecutionOptions,
    configured_options: Collection[str],
) -> tuple[ScoringInput, list[ScoringInput]]:
    """Return gold and the systems, ready to be read. `configured_options` come from a settings file.

    Raises:
        UsageError: An option applies to none of the inputs.
        DataError: A system's file is one of several key files of gold.
    """
    gold = ScoringInput(gold_source, options, execution, is_gold=True)
    systems = [ScoringInput(source, options, execution, is_gold=False) for source in system_sources]
    inputs = [gold, *systems]
    for entry in inputs:
        if not entry.header_cells and entry.has_directory():
            entry.open_corpus()
            entry.header_cells = entry.list_columns()
    known_columns = {cell.casefold() for entry in inputs for cell in entry.header_cells}
    for entry in inputs:
        value = selection.gold_value if entry is gold else selection.system_value
        entry.open_corpus(**_choose_columns(entry, value, known_columns, selection.gold_annotator))
        has_column = not set(entry.options.value).isdisjoint(entry.header_cells)
        if entry is not gold and has_column and "value" in entry.unused_options:
            # An annotation tool's reader would take the repeated gold of these records, and not the column.
            entry.unused_options.clear()
            entry.open_corpus(format=get_generic_table_format())
        if value and "value" in entry.unused_options:
            raise UsageError(f"--{'gold' if entry is gold else 'system'}-value: {entry.name} is not a table")
    for name in READER_OPTIONS:
        readers = [gold] if name == "key" else inputs
        is_unused = all(name in entry.unused_options for entry in readers)
        if getattr(options, name) and is_unused and name not in configured_options:
            names = join_names((entry.name for entry in readers), "or", 3)
            raise UsageError(f"--{name.replace('_', '-')} does not apply to the format of {names}")
    _separate_keys(gold, systems)
    return gold, systems


def _choose_columns(
    scoring_input: ScoringInput, value: str | None, known_columns: set[str], gold_annotator: str | None
) -> dict[str, Any]:
    """Return the column options without the columns that only other inputs have."""
    options, own_columns = scoring_input.options, set(map(str.casefold, scoring_input.header_cells))

    foreign_columns = known_columns - own_columns if own_columns else set()

    def filter_columns(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in names if name and name.casefold() not in foreign_columns)

    values = (value,) if value else filter_columns(options.value)
    if not values and not scoring_input.is_gold:
        # A table of predictions often repeats the gold labels, which would score 100%.
        values = tuple(dict.fromkeys(filter(is_prediction_name, scoring_input.header_cells)))
        if len(values) > 1:
            raise UsageError(
                f"{scoring_input.name} has several columns of predictions: "
                f"use --system-value with {join_names(values, 'or')}"
            )
    elif not values and "field" not in own_columns:  # beside `field`, the column `gold` is a flag
        gold_columns = set(filter(is_gold_name, scoring_input.header_cells))
        values = tuple(gold_columns) if len(gold_columns) == 1 and not gold_annotator else ()
    annotator = next(iter(filter_columns([options.annotator or ""])), None)
    return {"item": filter_columns(options.item), "value": values, "annotator": annotator}


def _separate_keys(gold: ScoringInput, systems: Sequence[ScoringInput]) -> None:
    """Reopen any corpus that would take the other side's key file as its own, and so score 100%."""
    gold_keys = find_key_sidecars(gold.corpus) if gold.corpus else {}
    system_files = {resolve_file(file) for system in systems for file in system.files}
    if shared_keys := gold_keys.keys() & system_files:
        if len(shared_keys) < len(gold_keys):
            raise DataError(
                f"{min(shared_keys)} is a system's output, but would be read as a key of {gold.name}: move it"
            )
        gold.disable_keys(min(shared_keys))
        gold_keys = {key: set() for key in shared_keys}
    gold_keys |= {resolve_file(file): set() for file in gold.key_files}
    for system in systems:
        system_keys = find_key_sidecars(system.corpus) if system.corpus else {}
        for key, owners in system_keys.items():
            if key in gold_keys and not owners <= gold_keys[key]:
                system.disable_keys(key)
                break
