"""Chooses the questions of a Qualtrics export that are ratings, and their items and fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from corpus_tools.messages import join_names
from corpus_tools.table.conventions import MAX_SCALE_POINTS, find_likert_order

from ..common.column_names import ITEM_NAMES, find_conventional_column, list_present
from ..common.column_roles import (
    RequestedColumns,
    Suggestion,
    TableLayout,
    ValueColumn,
    raise_unclear_columns,
)
from ..common.dialect import TableDialect
from ..common.numbers import is_number
from ..common.raw_table import RawTable
from .answers import (
    WORDING_PREFIX_LENGTH,
    get_answers,
    get_question_id,
    has_multiple_answers,
    is_choice_question,
    split_choices,
    strip_caption,
)
from .fields import assign_fields, parse_item_column
from .questions import (
    exclude_display_markers,
    exclude_text_forms,
    is_closed_question,
    is_identity_column,
    is_metadata,
    is_screening_question,
    is_typed,
    is_typed_rating,
)
from .responses import clean_table, list_survey_columns, load_tables

_MAX_DIMENSIONS, _MIN_ITEMS = 9, 5
_RATER_WORDING = r"(?i)\byour? (?:name|are)\b"


def detect_layout(table: RawTable, requested: RequestedColumns) -> TableLayout:
    """With an item column, each question is a field. Without one, each question is an item."""
    annotator = requested.annotator or table.find_column("ResponseId")
    personal = [name for name in table.columns if is_identity_column(table, name)]
    selected = _exclude_non_answers(table, requested.values, personal)
    assigned = {*personal, annotator, *requested.items, *requested.values}
    questions = [name for name in table.columns if name not in assigned and is_closed_question(table, name)]
    questions = exclude_text_forms(table, exclude_display_markers(table, questions))
    if not any(get_answers(table, name) for name in questions):
        questions = []
    unpublished: list[ValueColumn] = []
    items = requested.items or list_present(
        find_conventional_column(ITEM_NAMES[:10], set(table.columns) - assigned)
    )
    if requested.values and not selected:
        values = []
    elif items:
        fields = [name for name in questions if name not in items and not is_screening_question(table, name)]
        values = list(map(ValueColumn.from_name, selected or fields))
    else:
        if not selected:
            _check_embedded_ratings(table, questions, assigned)
        values, unpublished = _list_question_columns(table, questions, selected)
    if not values:
        typed = [
            name
            for name in list_survey_columns(table)
            if name not in assigned and is_typed_rating(table, name)
        ]
        suggestions = [Suggestion(items, requested.annotator, typed)] if typed else []
        reason = "no question is clearly a rating: typed answers are read only if --value names them"
        raise_unclear_columns(table, reason, *suggestions)
    columns_by_field = defaultdict(list)
    for column in values:
        columns_by_field[column.field].append(column.name)
    choice_fields = {field for field, names in columns_by_field.items() if has_multiple_answers(table, names)}
    return TableLayout(
        items,
        annotator,
        values,
        personal_columns=personal,
        preprocess_value=lambda field, cell: (
            split_choices(cell) if field in choice_fields else strip_caption(cell)
        ),
        is_anonymous=annotator is None,
        is_scale_field=lambda field: all(
            "_" in get_question_id(table, name) for name in columns_by_field[field]
        ),
        label_fields=choice_fields,
        unpublished_fields=list(dict.fromkeys(column.field for column in unpublished)),
        is_platform_export=True,
    )


def _list_question_columns(
    table: RawTable, questions: Sequence[str], selected: Sequence[str]
) -> tuple[list[ValueColumn], list[ValueColumn]]:
    """Return the value columns if each question is an item, and those of them that `write` must omit."""
    source = table.source
    items = selected or _select_item_questions(table, questions)
    remaining = [name for name in questions if name not in items and not is_screening_question(table, name)]
    values, others = assign_fields(table, items, [] if selected else remaining, is_requested=bool(selected))
    kept_names = table.expand_patterns(source.options.keep_columns)
    unpublished = [column for column in others if column.name not in kept_names]
    if source.options.pseudonymise is not None:
        others, unpublished = [column for column in others if column not in unpublished], []
    used_names = {column.name for column in (*values, *others)}
    if unused := [name for name in questions if name not in used_names]:
        reason = f"questions that are not items ({join_names(unused, max_items=5)})"
        source.excluded_counts[reason] = len(unused)
    kept_fields = {column.field for column in others if column.name in kept_names}
    return values + others, [column for column in unpublished if column.field not in kept_fields]


def _check_embedded_ratings(table: RawTable, questions: Sequence[str], assigned: set[str | None]) -> None:
    """Raise `unclear-columns` if numbered columns of embedded data outnumber the `questions`."""
    families = defaultdict(list)
    for name in list_survey_columns(table):
        is_embedded = table.get_subheaders(name)[0] == name and name not in (*assigned, *questions)
        if is_embedded and is_typed_rating(table, name) and len(get_answers(table, name)) > 1:
            families[re.sub(r"\d+", "", name)].append(name)
    embedded = [names for names in families.values() if len(names) >= _MIN_ITEMS]
    if sum(map(len, embedded)) > 2 * len(questions):
        annotator = table.source.options.annotator
        items = [name for name in questions if not is_screening_question(table, name)]
        suggestions = [Suggestion([], annotator, names) for names in (*embedded, items) if names]
        raise_unclear_columns(table, "the ratings may be in columns of embedded data", *suggestions)


def _exclude_non_answers(table: RawTable, columns: Sequence[str], personal: Sequence[str]) -> list[str]:
    """Return `columns` without those that a range or pattern of `--value` only happens to include."""
    literal_names = set(map(table.find_column, table.source.options.value))
    excluded = [
        name
        for name in columns
        if name not in literal_names
        and (
            name in personal
            or is_metadata(table, name)
            or (is_typed(table, name) and not is_typed_rating(table, name))
        )
    ]
    if excluded:
        reason = f"columns of --value that are no ratings ({join_names(excluded, max_items=5)})"
        table.source.excluded_counts[reason] = len(excluded)
    return [name for name in columns if name not in excluded]


def _select_item_questions(table: RawTable, questions: Sequence[str]) -> list[str]:
    """Return the `questions` that are items: those with a wording that 3/4 share, or else all."""
    prefixes = {name: table.get_subheaders(name)[0][:WORDING_PREFIX_LENGTH] for name in questions}
    [(common_prefix, count)] = Counter(prefixes.values()).most_common(1) or [("", 0)]
    is_dominant = count > 2 and 4 * count >= 3 * len(questions)
    selected = [name for name in questions if prefixes[name] == common_prefix or not is_dominant]
    selected = [
        name for name in selected if not is_screening_question(table, name, ignore_wording=is_dominant)
    ]
    if all(parse_item_column(name).field != "value" for name in selected):
        return selected
    numeric = [name for name in selected if any(map(is_number, get_answers(table, name)))] or selected
    columns = list_survey_columns(table)
    # A few questions could also be the fields of an item that another column identifies.
    candidates = columns if len(numeric) <= _MAX_DIMENSIONS else []
    if keys := [name for name in candidates if name not in numeric and _is_key_candidate(table, name)]:
        keys.sort(key=lambda name: bool(re.search(_RATER_WORDING, table.get_subheaders(name)[0])))
        annotator = table.source.options.annotator
        items = [name for name in keys if name != annotator and not is_identity_column(table, name)][:2]
        suggestions = [Suggestion([name], annotator, numeric) for name in items]
        reason = "it is not clear whether a row rates one item, or which questions are the items"
        raise_unclear_columns(
            table, reason, *suggestions, Suggestion([], annotator, numeric), candidates=columns
        )
    return selected


def _is_key_candidate(table: RawTable, name: str) -> bool:
    cells = table.get_distinct_values(name)
    is_long_menu = len(cells) > MAX_SCALE_POINTS and is_choice_question(table, name)
    return (
        (is_long_menu or _MIN_ITEMS <= len(cells) <= len(table) / 2)
        and not any(map(is_number, cells))
        and bool(table.match_rows(name, "").mean() <= 1 / 4)
        and not (is_screening_question(table, name) or find_likert_order(cells))
    )


DIALECT = TableDialect(detect_layout, clean_table, load_tables)
