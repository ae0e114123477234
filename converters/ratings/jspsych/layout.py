"""Loads jsPsych's trials, selects the ratings, and assigns the roles of the columns."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.json_records import read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.table.columns import mark_run_starts

from ..common import trials
from ..common.column_names import (
    ANNOTATOR_NAMES,
    EXPLICIT_ITEM_NAMES,
    FIELD_NAMES,
    TEXT_NAMES,
    list_present,
    normalize_name,
)
from ..common.column_roles import (
    RequestedColumns,
    TableLayout,
    ValueColumn,
    find_dimension_column,
    raise_unclear_columns,
)
from ..common.dialect import TableDialect
from ..common.item_ids import format_ranks
from ..common.json_cells import is_object_list
from ..common.raw_table import RawTable
from ..common.table_loading import build_record_table, read_raw_tables
from ..common.trials import find_nonempty_column

# The likeliest type of rating comes first.
_RATING_TRIAL_TYPES = (
    ".*slider.*",
    "survey-likert",
    "survey-multi-(?:choice|select)",
    ".*-(?:button|keyboard)-response",
)
_BUILTIN_PATTERN = (
    "trialtype|trialindex|timeelapsed|internalnodeid|pluginversion|rt|response|responses|sliderstart|start"
    "|buttonpressed|keypress|questionorder|success|timeout|correct"
)
_ANSWER_PREFIX = "response."
_PARTICIPANT_NAMES = (*ANNOTATOR_NAMES, "runid")
_INSTRUCTION_PATTERN = (
    r"(?s).*\b(?:welcome|instructions?|thank you|thanks|consent|take a (?:short )?break"
    r"|(?:press|click)\b.{0,60}\bto (?:continue|begin|start|proceed|finish)"
    r"|(?:this|the) (?:experiment|study))\b.*"
)


def _load_tables(source: Source) -> list[RawTable]:
    with source.open():
        is_json = FilePrefix(source.file, source.options).first_character in ("[", "{")
    tables = [build_record_table(source, _iter_trials(source))] if is_json else read_raw_tables(source)
    return [_fill_participant_id(_clear_nulls(table)) for table in tables]


def _clear_nulls(table: RawTable) -> RawTable:
    """Empty the cells with `null`, which is how the CSV export writes a missed response."""
    return table.clear_cells((name for name in table.columns if name != "stimulus"), "null")


def _iter_trials(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the line and cells of each trial in an array, in consecutive arrays (JATOS), or in a wrapper."""
    for value, line, _ in read_json_records(source):
        for trial in value if isinstance(value, list) else [value]:
            if isinstance(trial, dict) and "trial_type" in trial:
                yield line, trial
            elif isinstance(trial, dict):
                yield from ((line, cells) for cells in _flatten_trials(trial))
            else:
                source.report(SCHEMA_VIOLATION, line, "this value is not a trial", "a trial is a JSON object")


def _flatten_trials(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the cells of the trial `record`, or of its nested trials, which inherit its other keys."""
    nested = next(filter(is_object_list, record.values()), None)
    if nested is None:
        return [record]
    cells = {key: value for key, value in record.items() if value is not nested}
    return [cells | trial for trial in nested]


def _fill_participant_id(table: RawTable) -> RawTable:
    """Copy the participant id to all rows if the file has only one, as in its first trial."""
    column = find_nonempty_column(table, ANNOTATOR_NAMES)
    if column is None or len(ids := table.get_distinct_values(column)) > 1:
        return table
    return table.map_cells([column], lambda _: min(ids))


def _number_runs(table: RawTable) -> RawTable:
    """Add the column `run_id` if `trial_index` restarts in a file that has no participant column."""
    options = table.source.options
    if options.annotator or options.annotator_from or find_nonempty_column(table, _PARTICIPANT_NAMES):
        return table
    is_first, is_second = (table.match_rows("trial_index", index) for index in "01")
    if is_second.sum() <= len(table.sources) or (is_second & ~np.roll(is_first, 1)).any():
        return table
    is_start = is_first | mark_run_starts([table.file_indices])
    return table.assign_columns({"run_id": format_ranks("run-", is_start.cumsum() - 1)})


def _clean_table(table: RawTable) -> RawTable:
    conditions = [("trial_type", pattern) for pattern in _RATING_TRIAL_TYPES]
    table = trials.keep_first_match(
        trials.exclude_practice_trials(_number_runs(table)), conditions, "trials that are not ratings"
    )
    table = _exclude_instructions(table)
    json_column = find_nonempty_column(table, ("response", "responses"))
    return table.expand_column(json_column, _ANSWER_PREFIX, trials.parse_answers) if json_column else table


def _exclude_instructions(table: RawTable) -> RawTable:
    """Exclude the screens that everybody dismisses with the first button, the space bar or Enter.

    The data does not say how many buttons a trial had, so a screen must also read like an instruction, or
    lack the item that other trials have, or be in a phase that has instructions and no other response.
    """
    response = find_nonempty_column(table, ("response", "buttonpressed"))
    if not (response and "stimulus" in table.columns) or trials.is_filtered(table, "stimulus"):
        return table
    is_dismissed = table.match_rows("trial_type", ".*-button-response") & table.match_rows(response, "0")
    is_dismissed |= table.match_rows("trial_type", ".*-keyboard-response") & table.match_rows(
        response, "|enter"
    )
    rated_stimuli = table.filter_rows(~is_dismissed).get_distinct_values("stimulus")
    is_instruction = table.match_rows("stimulus", _INSTRUCTION_PATTERN)
    if item := find_nonempty_column(table, EXPLICIT_ITEM_NAMES):
        is_instruction |= table.match_rows(item, "")
    is_instruction &= table["stimulus"].build_mask(lambda cell: cell.strip() not in rated_stimuli)
    is_instruction &= is_dismissed
    for name in filter(trials.is_phase_column, table.columns):
        if normalize_name(name) != "trialtype":
            codes = table[name].codes
            is_instruction |= np.isin(codes, np.setdiff1d(codes[is_instruction], codes[~is_dismissed]))
    return table.exclude_rows(is_instruction, "instruction screens")


def _detect_layout(table: RawTable, requested: RequestedColumns) -> TableLayout:
    annotator = requested.annotator
    if not (annotator or table.source.options.annotator_from):
        annotator = find_nonempty_column(table, _PARTICIPANT_NAMES)
    response = find_nonempty_column(table, ("response", "buttonpressed", "keypress"))
    answers = [name for name in table.columns if name.startswith(_ANSWER_PREFIX)]
    if not (values := requested.values or answers or list_present(response)):
        raise_unclear_columns(table, "no trial has a response")
    field = find_nonempty_column(table, FIELD_NAMES) or find_dimension_column(table, table.columns)
    field = field if len(values) == 1 else None
    key_columns = list_present(annotator, field)
    unused = (name for name in table.columns if name not in (*key_columns, *values))
    candidates = [name for name in unused if not re.fullmatch(_BUILTIN_PATTERN, normalize_name(name))]
    # Fixation crosses and other screens without a response recur, so they would hide the item column.
    answered = table.filter_rows(np.any([table[name].build_mask(str.strip) for name in values], axis=0))
    return TableLayout(
        requested.items or [trials.detect_item_column(answered, candidates, key_columns)],
        annotator,
        list(map(ValueColumn.from_name, values)),
        text_columns=list_present(find_nonempty_column(table, TEXT_NAMES)),
        is_platform_export=True,
        role_columns={"field": field} if field else {},
        is_scale_field=lambda _: bool(table.match_rows("trial_type", ".*slider.*|survey-likert").any()),
    )


DIALECT = TableDialect(_detect_layout, _clean_table, _load_tables)
