"""Selects the responses in Gorilla's event log, and assigns the roles of its columns."""

import re
from dataclasses import replace

from ..common.column_names import TEXT_NAMES, list_present, normalize_name
from ..common.column_roles import RequestedColumns, TableLayout, ValueColumn, raise_unclear_columns
from ..common.dialect import TableDialect
from ..common.duplicate_records import exclude_duplicate_records
from ..common.raw_table import RawTable
from ..common.trials import (
    detect_item_column,
    exclude_practice_trials,
    keep_first_match,
    normalize_study_name,
)

# The likeliest type of rating comes first. Task Builder 2 has components instead of zones.
_RATING_EVENTS = (
    ("Zone Type", "response_slider_endValue|response_rating_scale.*"),
    ("Zone Type", "response_(?:button|keyboard).*"),
    ("Component Name", "slider.*|rating scale.*"),
)
_TRAIT_PATTERN = r"^(?:age|gender|sex|consent)(?![a-z])|your (?:age|gender|sex|name)\b|how old are you"
_EVENT_KEY = ("Event Index", "Participant Private ID", "Tree Node Key")
_NON_RATING_REASON = "events that are not ratings"
_PERSONAL_PREFIXES = ("participant", "local", "scheduleid", "roomid")
_NON_PERSONAL_NAMES = ("participantstatus", "participantstartinggroup")
_EVENT_PREFIXES = ("event", "utc", "experiment", "tree", "trial", "screen", "zone", "reaction", "response")
_NON_ITEM_PREFIXES = ("randomise", "display")


def _clean_table(table: RawTable) -> RawTable:
    table = table.filter_rows(~table.match_rows(table.columns[0], "END OF FILE"))
    table = exclude_duplicate_records(table, _EVENT_KEY, "events")
    if question := _find_question_column(table):
        table = _keep_closed_answers(table, question)
    elif not table.find_column("Zone Type"):
        table = table.exclude_rows(~table.match_rows("Response Type", "response"), _NON_RATING_REASON)
        table = table.exclude_rows(table.match_rows("Key", ".+"), _NON_RATING_REASON)
    elif not any(table.match_rows(*event).any() for event in _RATING_EVENTS):
        table = table.exclude_rows(~table.match_rows("Zone Type", "response_.*"), _NON_RATING_REASON)
    table = keep_first_match(table, _RATING_EVENTS, _NON_RATING_REASON)
    table = table.exclude_rows(table.match_rows("Participant Status", ".*preview.*"), "rows of previews")
    is_rejected = table.match_rows("Participant Status", "rejected.*")
    return exclude_practice_trials(table.exclude_rows(is_rejected, "rows of rejected participants"))


def _find_question_column(table: RawTable) -> str | None:
    """Return the column that names the question, if all rows of `table` are from questionnaires."""
    if table.match_rows("Zone Type", ".+").any() or table.match_rows("Component Name", ".+").any():
        return None
    return table.find_column("Question Key") or (table.find_column("Key") and table.find_column("Question"))


def _keep_closed_answers(table: RawTable, question: str) -> RawTable:
    """Keep one row for each answer that was selected. A `quantised` row repeats it as the option's number."""
    if table.find_column("Key"):
        is_answer = table.match_rows("Response Type", "response") & ~table.match_rows("Key", "quantised")
        table = table.exclude_rows(~is_answer, _NON_RATING_REASON)
        table = keep_first_match(table, [("Object Name", ".*(?:rating scale|slider).*")], _NON_RATING_REASON)
        is_closed = ~table.match_rows("Object Name", ".*(?:entry|consent).*")
    else:
        keys = table.get_distinct_values(question)
        is_closed = table[question].build_mask(lambda key: f"{key}-quantised" in keys)
        is_closed |= table.match_rows("Response", r"-?\d{1,3}") & ~table.match_rows(
            question, ".*-(?:quantised|text)"
        )
        is_closed &= ~table.match_rows(question, "(?:BEGIN|END) QUESTIONNAIRE")
    is_trait = table[question].build_mask(lambda key: re.search(_TRAIT_PATTERN, key, re.IGNORECASE))
    return table.exclude_rows(~is_closed | is_trait, _NON_RATING_REASON)


def _detect_layout(table: RawTable, requested: RequestedColumns) -> TableLayout:
    annotator = requested.annotator or table.find_column("Participant Private ID")
    values = requested.values or list_present(table.find_column("Response"))
    if not (annotator and values):
        raise_unclear_columns(table, "the column Participant Private ID or Response is missing")
    layout = TableLayout(
        requested.items,
        annotator,
        list(map(ValueColumn.from_name, values)),
        personal_columns=list(filter(_is_participant_detail, table.columns)),
        is_platform_export=True,
    )
    if question_column := _find_question_column(table):
        return replace(layout, item_columns=requested.items or [question_column])
    fields, study_columns = list_present(_find_field_column(table, annotator)), _list_study_columns(table)
    return replace(
        layout,
        item_columns=requested.items or [detect_item_column(table, study_columns, [annotator, *fields])],
        text_columns=[name for name in study_columns if normalize_study_name(name) in TEXT_NAMES][:1],
        role_columns={"field": fields[0]} if fields and len(values) == 1 else {},
        is_scale_field=lambda _: any(table.match_rows(*_RATING_EVENTS[index]).any() for index in (0, 2)),
    )


def _find_field_column(table: RawTable, annotator: str) -> str | None:
    """Return the column that best separates the responses of one trial, as two sliders ask two questions."""
    trial_columns = table.find_columns(("Tree Node Key", "Spreadsheet Row", "Trial Number"))
    key = [annotator, *trial_columns]
    names = table.find_columns(("Zone Name", "Object Name", "Screen Name", "Screen"))
    candidates = (name for name in names if trial_columns and table.varies_within(name, key))
    return min(candidates, key=lambda name: table.count_duplicates([*key, name]), default=None)


def _is_participant_detail(column: str) -> bool:
    name = normalize_name(column)
    return name.startswith(_PERSONAL_PREFIXES) and name not in _NON_PERSONAL_NAMES


def _list_study_columns(table: RawTable) -> list[str]:
    """Return the columns from the study's spreadsheet, which follow Gorilla's built-in columns."""
    last_builtin = table.find_column("Timed Out") or table.find_column("Response")
    columns = [name for name in table.columns if name.startswith("Spreadsheet:")]
    columns = columns or table.columns[table.columns.index(last_builtin) + 1 if last_builtin else 0 :]
    if any(normalize_name(name) in ("eventindex", "participantprivateid") for name in columns):  # reordered
        builtin_prefixes = _PERSONAL_PREFIXES + _EVENT_PREFIXES
        columns = [name for name in table.columns if not normalize_name(name).startswith(builtin_prefixes)]
    return [name for name in columns if not normalize_study_name(name).startswith(_NON_ITEM_PREFIXES)]


DIALECT = TableDialect(_detect_layout, _clean_table)
