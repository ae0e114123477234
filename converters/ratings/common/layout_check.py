"""Checks the layout that the column names of a generic table suggest against its cells."""

import math
import re
from typing import NoReturn

from corpus_tools.table.conventions import is_gold_name

from . import column_names as names
from .column_names import is_value_candidate, list_present, normalize_name
from .column_roles import NO_ANNOTATOR, RequestedColumns, Suggestion, TableLayout, raise_unclear_columns
from .equal_pairs import count_pairs_in_rows
from .rater_rows import may_have_rater_rows, suggest_column_items
from .raw_table import RawTable
from .scales import has_common_scale
from .suggestions import MAX_DUPLICATE_RATIO, MIN_REPEATS, RoleGuesser, find_item_part
from .wide_layout import has_vote_counts

_UNCLEAR_ANNOTATOR = "items recur, but it is not clear which column names the annotator"
_MAX_DEVIATIONS = 4
"""The number of standard deviations by which raters may agree less often than chance predicts."""


def check_layout(table: RawTable, requested: RequestedColumns, layout: TableLayout) -> None:
    """Raise `unclear-columns` if a wrongly detected `layout` would give plausible statistics.

    If items recur and no column could name their raters, set `layout.is_anonymous`.
    """
    items, annotator = list(layout.item_columns), layout.annotator_column
    values = [column.name for column in layout.value_columns if not (column.is_gold or column.annotator)]

    def create_guesser() -> RoleGuesser:
        return RoleGuesser(table, RequestedColumns(items, annotator, values))

    def reject_layout(reason: str) -> NoReturn:
        raise_unclear_columns(table, reason, *create_guesser().list_suggestions())

    def has_excess_duplicates() -> bool:
        key_columns = list_present(*items, annotator, layout.role_columns.get("field"))
        return table.count_duplicates(key_columns) > MAX_DUPLICATE_RATIO * len(table)

    if not layout.value_columns:
        reject_layout("it is not clear which columns hold the values" + ("" if items else " and the item"))
    first_value = layout.value_columns[0]
    value_name = first_value.name
    if layout.has_item_rows:
        if not (requested.values or requested.items or layout.list_columns):
            _check_row_role(table, layout)
        is_guessed = not (requested.values or re.search(r"\d", value_name) or names.is_rater_name(value_name))
        if items and is_guessed and first_value.annotator == value_name and has_excess_duplicates():
            reject_layout(_UNCLEAR_ANNOTATOR)
        if not (requested.values or layout.list_columns):
            _check_raters_agree(table, layout)
        return
    if first_value.item:
        return
    if not items:
        reject_layout("it is not clear which column names the item")
    is_item_guessed = not requested.items and normalize_name("".join(items)) not in names.EXPLICIT_ITEM_NAMES
    if annotator or table.source.options.annotator_from:
        if is_item_guessed and set(table.columns) - layout.used_columns and has_excess_duplicates():
            reject_layout(f"the column {items[0]} alone does not identify the items")
        if not requested.values:
            _check_values_vary(table, layout)
    elif not (layout.is_anonymous or first_value.is_gold):
        if has_excess_duplicates():
            if create_guesser().list_annotator_candidates(items):
                reject_layout(_UNCLEAR_ANNOTATOR)
            layout.is_anonymous = True
        elif not requested.values and _has_unnamed_raters(table, layout):
            reject_layout(f"it is not clear whether the columns with the values of {values[0]} are raters")
    if not requested.items:
        _check_item_texts(table, layout, values)


def _check_item_texts(table: RawTable, layout: TableLayout, values: list[str]) -> None:
    """Raise `unclear-columns` if the raters of one item saw different texts, which an unused column holds."""
    items, used_columns = list(layout.item_columns), layout.used_columns
    keys = [*items, *layout.text_columns, *layout.role_columns.values()]
    if part := find_item_part(table, keys, [name for name in table.columns if name not in used_columns]):
        annotator = NO_ANNOTATOR if layout.is_anonymous else layout.annotator_column
        reason = f"one {items[0]} has several texts in {part}, which may be separate items"
        readings = (Suggestion(key, annotator, values) for key in ([*items, part], items))
        raise_unclear_columns(table, reason, *readings)


def _check_row_role(table: RawTable, layout: TableLayout) -> None:
    """Raise `unclear-columns` if the rows of a wide `layout` could be raters, and its raters items."""
    value_names = [column.name for column in layout.value_columns if not column.is_gold]
    if may_have_rater_rows(table, value_names) and (suggestions := suggest_column_items(table, None)):
        reason = "it is not clear whether each row is a rater or an item"
        if set(suggestions[0].values).isdisjoint(layout.item_columns):  # ratings do not identify an item
            suggestions.append(Suggestion(layout.item_columns, None, value_names))
        raise_unclear_columns(table, reason, *suggestions)


def _check_raters_agree(table: RawTable, layout: TableLayout) -> None:
    """Raise `unclear-columns` if the columns of a wide `layout` agree far less often than chance predicts.

    The answers to different questions do so, as do ranks. Columns named like raters are not checked.
    """
    columns = [column for column in layout.value_columns if not column.is_gold]
    if any(names.is_explicit_rater_name(column.name) for column in columns):
        return
    value_names = [column.name for column in columns if column.field == columns[0].field]
    _, observed, expected = count_pairs_in_rows(table, value_names)
    if observed < expected - _MAX_DEVIATIONS * math.sqrt(expected):
        items, value_names = list(layout.item_columns), [column.name for column in columns]
        guesser = RoleGuesser(table, RequestedColumns(items, None, value_names))
        as_questions = [suggestion for suggestion in guesser.list_suggestions() if suggestion.annotator]
        reason = "the value columns agree less often than by chance, so they may be questions and not raters"
        raise_unclear_columns(table, reason, *as_questions, Suggestion(items, None, value_names))


def _check_values_vary(table: RawTable, layout: TableLayout) -> None:
    """Raise `unclear-columns` if all raters of an item have one value, but differ in an unused column."""
    items, value = list(layout.item_columns), layout.value_columns[0].name
    unused = set(table.columns) - layout.used_columns
    if not any(is_value_candidate(name) or is_gold_name(name) for name in unused):
        return
    if table.count_duplicates(items) < MIN_REPEATS or table.varies_within(value, items):
        return
    annotator = layout.annotator_column
    suggestions = RoleGuesser(table, RequestedColumns(items, annotator, [])).list_suggestions()
    if suggestions and value not in suggestions[0].values:
        reason = f"{value} is the same for all raters of an item, so it may describe the item"
        raise_unclear_columns(table, reason, suggestions[0], Suggestion(items, annotator, [value]))


def _has_unnamed_raters(table: RawTable, layout: TableLayout) -> bool:
    """Return whether several unused columns have the scale of the value column, and so could be raters."""
    cells = table.get_distinct_values(layout.value_columns[0].name)
    unused = [name for name in table.columns if name not in layout.used_columns and is_value_candidate(name)]
    value_sets = {name: table.get_distinct_values(name) for name in unused}
    similar = [name for name, values in value_sets.items() if values and has_common_scale([cells, values])]
    return len(similar) > 1 and not has_vote_counts(table, similar)
