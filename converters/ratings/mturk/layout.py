"""Selects the assignments of a batch, and assigns the roles of its columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from corpus_tools.model import join_labels
from corpus_tools.table.conventions import MAX_SCALE_POINTS, NONE_VALUE

from ..common.column_names import is_rater_trait, normalize_name, split_words
from ..common.column_roles import (
    RequestedColumns,
    Suggestion,
    TableLayout,
    ValueColumn,
    raise_unclear_columns,
)
from ..common.dialect import TableDialect
from ..common.duplicate_records import exclude_duplicate_records
from ..common.json_cells import is_flat_list, parse_json_cell
from ..common.numbers import is_number
from ..common.personal_data import is_personal_column, is_rater_detail
from ..common.raw_table import RawTable
from ..common.trials import is_filtered, parse_answers
from .numbered_items import POSITION_COLUMN, split_numbered_items

_ANSWER_PREFIX = "answer."
_PERSONAL_PATTERN = r"requesterfeedback|.*approvalrate|approve|reject"
_FREE_TEXT_PATTERN = r"comment|feedback|remark|explanation|suggestion|[_.-]text$"
_FORM_PATTERN = (
    r"\b(?:(?:time|timestamp|duration|elapsed|date|submit|button|browser|agent|rt|ms)\b|time ?(?:spent|on))"
)
_TIMESTAMP_PATTERN = r"1\d{9}(?:\d{3})?(?:\.\d+)?|.*\d:\d\d:\d\d.*"
_EMPTY_ANSWER = "{}"
_MAX_LABEL_LENGTH = 200


def _clean_table(table: RawTable) -> RawTable:
    # A batch under review has an x, or the reason, in the column Reject.
    is_rejected = table.match_rows("AssignmentStatus", "rejected") | table.match_rows("Reject", "(?s).+")
    if is_rejected.any() and (id_column := table.find_column("AssignmentId")):  # also in earlier downloads
        rejected_ids = table.filter_rows(is_rejected).get_distinct_values(id_column)
        is_rejected |= table[id_column].build_mask(rejected_ids.__contains__)
    if not is_filtered(table, "AssignmentStatus"):
        table = table.exclude_rows(is_rejected, "rejected assignments")
    table = exclude_duplicate_records(table, ["AssignmentId", "WorkerId", "HITId"], "assignments")
    if json_column := table.find_column("Answer.taskAnswers"):
        table = table.expand_column(json_column, "Answer.", parse_answers)
    table = table.clear_cells(_list_answer_columns(table), _EMPTY_ANSWER)
    table, options = _merge_choice_columns(table), table.source.options
    # Options that name a numbered column refer to the export as it is.
    is_numbered = any(re.search(r"\d", name) for name in (*options.value, *options.item))
    return table if is_numbered else split_numbered_items(table)


def _merge_choice_columns(table: RawTable) -> RawTable:
    """Merge the boolean columns `Answer.question.choice` of each button group into `Answer.question`."""
    requested_names = set(map(normalize_name, table.source.options.value))
    columns_by_question: defaultdict[str, list[str]] = defaultdict(list)
    for name in _list_answer_columns(table):
        if name.count(".") > 1 and table.match_rows(name, "true|false|").all():
            columns_by_question[name.rpartition(".")[0]].append(name)
    buttons = [names[0] for names in columns_by_question.values() if len(names) == 1]
    groups = {
        question: {name: name.rpartition(".")[2] for name in names}
        for question, names in columns_by_question.items()
        if len(names) > 1
    }
    for index, names in enumerate(_find_radio_groups(table, buttons)):
        groups[f"Answer.choice{index + 1 if index else ''}"] = {
            name: name[len(_ANSWER_PREFIX) :].rpartition(".")[0] for name in names
        }
    for question, choices in groups.items():
        if question not in table.columns and requested_names.isdisjoint(map(normalize_name, choices)):
            join_cells = partial(_join_selected_choices, list(choices.values()))
            table = table.assign_columns(
                {question: table.combine_columns(list(choices), join_cells)}, dropped=choices
            )
    return table


def _find_radio_groups(table: RawTable, buttons: list[str]) -> Iterator[list[str]]:
    """Yield the sets of `buttons` of which workers select one: each radio button has its own name."""
    remaining = {name: table.match_rows(name, "true") for name in buttons}
    while remaining:
        group = [next(iter(remaining))]
        is_answered = remaining.pop(group[0])
        for name, is_selected in remaining.items():
            if not (is_selected & is_answered).any():
                group.append(name)
                is_answered = is_answered | is_selected
        if len(group) > 1 and is_answered.sum() >= 0.9 * len(table):
            remaining = {name: mask for name, mask in remaining.items() if name not in group}
            yield group


def _join_selected_choices(choices: list[str], cells: Iterable[str]) -> str:
    """Return the selected `choices`. Selecting none is an answer, unless they are the points of a scale."""
    pairs = zip(choices, cells, strict=True)
    no_choice = "" if all(map(is_number, choices)) else NONE_VALUE
    return join_labels(tuple(choice for choice, cell in pairs if normalize_name(cell) == "true")) or no_choice


def _list_answer_columns(table: RawTable) -> list[str]:
    return [name for name in table.columns if name.lower().startswith(_ANSWER_PREFIX)]


def _detect_layout(table: RawTable, requested: RequestedColumns) -> TableLayout:
    personal = [name for name in table.columns if re.fullmatch(_PERSONAL_PATTERN, normalize_name(name))]
    for name in _list_answer_columns(table):
        question = name[len(_ANSWER_PREFIX) :]
        if (
            is_personal_column(question)
            or is_rater_detail(question, table[name].categories)
            or _is_worker_trait(table, name)
        ):
            personal.append(name)
    items = requested.items or [table.find_column("HITId") or ""]
    if POSITION_COLUMN in table.columns and table.find_column("HITId") in items:
        items = list(dict.fromkeys([*items, POSITION_COLUMN]))
    annotator = requested.annotator or table.find_column("WorkerId")
    candidates = (name for name in _list_answer_columns(table) if name not in (*personal, *items, annotator))
    values = requested.values or [name for name in candidates if _is_closed_question(table, name)]
    if not (values and annotator and all(items)):
        raise_unclear_columns(
            table, "no answer is clearly a rating of a HIT by a worker", *_suggest_values(table, personal)
        )
    inputs = [name for name in table.columns if name.lower().startswith("input.")]
    texts = [name for name in inputs if re.search("text|sentence", name, re.IGNORECASE)] or inputs[:1]
    return TableLayout(
        items,
        annotator,
        list(map(ValueColumn.from_name, values)),
        texts,
        personal_columns=personal,
        item_attributes=inputs,
        is_platform_export=True,
        label_fields=[name for name in values if "|" in "".join(table[name].categories)],
    )


def _suggest_values(table: RawTable, personal: list[str]) -> list[Suggestion]:
    options = table.source.options
    names = [
        name
        for name in _list_answer_columns(table)
        if name not in personal and not _is_form_data(table, name)
    ]
    return [Suggestion(options.item, options.annotator, [name]) for name in names[:3]]


def _is_worker_trait(table: RawTable, name: str) -> bool:
    """Return whether the column `name` is named like a fact about the worker, and is constant for each."""
    worker = table.find_column("WorkerId")
    if not (worker and is_rater_trait(name)):
        return False
    answered = table.filter_rows(table[name].build_mask(lambda cell: cell not in ("", NONE_VALUE)))
    return answered[name].is_determined_by(answered[worker])


def _is_form_data(table: RawTable, name: str) -> bool:
    """Return whether the form itself fills the column `name`: with a time, its button's caption or JSON."""
    cells = table.get_distinct_values(name)
    has_timestamp = any(re.fullmatch(_TIMESTAMP_PATTERN, cell) for cell in cells)
    if has_timestamp or set(map(str.casefold, cells)) <= {"submit"}:
        return True
    if any(value and not is_flat_list(value) for value in map(parse_json_cell, cells)):
        return True
    is_varied = len(cells) == 1 or len(cells) > min(MAX_SCALE_POINTS, len(table) / 2)
    return is_varied and bool(re.search(_FORM_PATTERN, " ".join(split_words(name))))


def _is_closed_question(table: RawTable, name: str) -> bool:
    """Return whether workers selected the answers in the column `name`, rather than typing them."""
    cells = table.get_distinct_values(name)
    if (
        _is_form_data(table, name)
        or re.search(_FREE_TEXT_PATTERN, name, re.IGNORECASE)
        or any(len(cell) > _MAX_LABEL_LENGTH for cell in cells)
    ):
        return False
    answer_count = table[name].build_mask(str.strip).sum()
    return len(cells) <= max(10, answer_count / 3) or 2 * sum(map(is_number, cells)) > len(cells)


DIALECT = TableDialect(_detect_layout, _clean_table)
