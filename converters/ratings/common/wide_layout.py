"""Tables with one row per item, whose ratings are in one column per rater or listed in one cell."""

from collections.abc import Sequence

import numpy as np

from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.table.columns import Numbers
from corpus_tools.table.conventions import is_gold_name

from . import column_names as names
from .column_names import (
    find_conventional_column,
    is_statistic_name,
    is_value_candidate,
    normalize_name,
    split_words,
)
from .column_roles import RequestedColumns, TableLayout, ValueColumn
from .equal_pairs import count_pairs_in_rows
from .list_cells import has_number_lists, has_parallel_lists, has_rating_lists, split_cell
from .numbers import parse_number
from .personal_data import has_personal_identifier, is_personal_column
from .rater_columns import (
    attach_id_columns,
    find_rater_columns,
    find_similar_columns,
    is_rater_attribute,
)
from .raw_table import RawTable
from .scales import drop_missing_markers, has_common_scale, is_numeric

_MIN_COUNT_ROWS = 5


def detect_wide_layout(table: RawTable, requested: RequestedColumns) -> TableLayout | None:
    """Return the layout of `table` if it has a column for each of several raters."""
    candidates = [name for name in table.columns if name not in requested.items]
    get_values = table.get_distinct_values
    if requested.values:
        raters = find_rater_columns(requested.values, get_values, is_requested=True)
        raters = attach_id_columns(raters or _name_raters_by_column(requested.values), candidates)
    elif not (raters := _find_named_raters(table, candidates)):
        raters = _name_raters_by_column(_guess_rater_columns(table, requested.items))
    if len(raters) < 2 or find_conventional_column(DIMENSIONS, [column.name for column in raters]):
        return None
    is_named = requested.values or names.is_explicit_rater_name(raters[0].name)
    if not is_named and has_vote_counts(table, [column.name for column in raters]):
        return None
    if _has_local_ids(table, raters):
        raters = [column._replace(has_local_ids=True) for column in raters]
    return _build_layout(table, requested, raters)


def detect_list_layout(
    table: RawTable, requested: RequestedColumns, annotator: str | None
) -> TableLayout | None:
    """Return the layout of `table` if one cell lists all of an item's values. Raters may be listed too."""
    candidates = requested.values or [
        name
        for name in table.columns
        if names.has_value_word(name) and is_value_candidate(name) and not names.is_rater_list_name(name)
    ]
    if not (candidates or annotator):
        candidates = [
            name for name in table.columns if is_value_candidate(name) and has_number_lists(table, name)
        ]
        candidates = candidates if len(candidates) == 1 else []
    rater_lists = [annotator] if annotator else list(filter(names.is_rater_list_name, table.columns))
    for rater_list in [] if requested.is_anonymous else rater_lists:
        if values := [name for name in candidates if has_parallel_lists(table, rater_list, name)]:
            annotator = rater_list
            break
    else:
        values = [] if annotator else [name for name in candidates if has_rating_lists(table, name)]
    if not values:
        return None
    layout = _build_layout(table, requested, list(map(ValueColumn.from_name, values)))
    layout.annotator_column, layout.is_anonymous = annotator, annotator is None
    layout.list_columns = names.list_present(*values, annotator)
    return layout


def find_gold_columns(
    table: RawTable, values: Sequence[ValueColumn], candidates: Sequence[str]
) -> list[ValueColumn]:
    """Return, for each field of `values`, the one of `candidates` named like gold that has its scale."""
    fields = {column.field: column.name for column in reversed(values)}
    gold_columns: dict[str, ValueColumn] = {}
    for name in sorted(candidates, key=lambda name: ("majority" in name.casefold(), not is_gold_name(name))):
        if is_statistic_name(name.casefold().replace("majority", "")) or names.has_remark_word(name):
            continue
        words = set(split_words(name))
        for field in fields:
            field_words = set(split_words(field))
            is_gold = any(map(is_gold_name, (name, *(words - field_words))))
            has_field = len(fields) == 1 or field_words <= words
            if (
                is_gold
                and has_field
                and field not in gold_columns
                and _has_scale_of(table, name, field, values)
            ):
                gold_columns[field] = ValueColumn(name, field, is_gold=True)
                break
    return list(gold_columns.values())


def _has_scale_of(table: RawTable, name: str, field: str, values: Sequence[ValueColumn]) -> bool:
    cells = {
        cell for column in values if column.field == field for cell in table.get_distinct_values(column.name)
    }
    cells.update(*map(split_cell, list(cells)))
    gold_cells = drop_missing_markers(table.get_distinct_values(name))
    return bool(gold_cells) and has_common_scale([cells, gold_cells])


def _find_named_raters(table: RawTable, columns: Sequence[str]) -> list[ValueColumn]:
    """Return the value columns whose names identify a rater, with the columns that hold the raters' ids.

    Beside `spam_1` and `spam_2`, `worker_1` and `worker_2` hold ids if they differ in each row.
    """
    get_values = table.get_distinct_values
    others = [name for name in columns if names.has_value_word(name) or not names.has_rater_word(name)]
    raters = attach_id_columns(find_rater_columns(others, get_values), columns)
    has_ids = raters and raters[0].annotator_column
    if has_ids and (names.has_value_word(raters[0].field) or not _count_equal_ids(table, raters)):
        return raters
    return attach_id_columns(find_rater_columns(columns, get_values), columns)


def _has_local_ids(table: RawTable, raters: Sequence[ValueColumn]) -> bool:
    """Return whether ids recur within rows too often to be repeated judgements. A worker id is global."""
    if _count_equal_ids(table, raters) <= max(_MIN_COUNT_ROWS, len(table) / 10):
        return False
    return not any(has_personal_identifier(table[column.annotator_column].categories) for column in raters)


def _count_equal_ids(table: RawTable, raters: Sequence[ValueColumn]) -> int:
    """Return how often two annotator columns of `raters` have the same id in one row."""
    id_columns = list({column.annotator_column for column in raters} - {""})
    return count_pairs_in_rows(table, id_columns).observed if id_columns else 0


def _name_raters_by_column(columns: Sequence[str]) -> list[ValueColumn]:
    return [ValueColumn(name, "value", annotator=name) for name in columns]


def _guess_rater_columns(table: RawTable, item_columns: Sequence[str]) -> list[str]:
    """Return the columns that share a scale, unless their names or cells suggest that they are no raters."""
    columns = [name for index, name in enumerate(table.columns) if name not in item_columns or index == 0]
    similar = [
        name for name in find_similar_columns(columns, table.get_distinct_values) if name not in item_columns
    ]
    similar = [name for name in similar if not _is_extremum(table, name, similar)]
    if any(names.has_value_word(name) or names.is_dimension_name(name) for name in similar):
        return []
    return similar


def _is_extremum(table: RawTable, name: str, columns: Sequence[str]) -> bool:
    """Return whether the column `name`, such as `Max`, is the maximum or minimum of the other `columns`."""
    if normalize_name(name) not in names.EXTREMUM_NAMES:
        return False
    others = [
        _parse_column(table, other) for other in columns if normalize_name(other) not in names.EXTREMUM_NAMES
    ]
    reduce = np.fmax.reduce if normalize_name(name) == "max" else np.fmin.reduce
    return len(others) > 1 and bool((reduce(others) == _parse_column(table, name)).mean() > 0.99)


def has_vote_counts(table: RawTable, columns: Sequence[str]) -> bool:
    """Return whether `columns` count votes: their sum is constant, or is in a column of counts."""
    if len(table) < _MIN_COUNT_ROWS or not columns or not is_numeric(table.get_distinct_values(columns[0])):
        return False
    sums = np.nansum([_parse_column(table, name) for name in columns], axis=0)
    count_names = (name for name in table.columns if not names.COUNT_WORDS.isdisjoint(split_words(name)))
    totals = [sums[0], *(_parse_column(table, name) for name in count_names)]
    return any(np.allclose(sums, total, atol=0.02) for total in totals)


def _parse_column(table: RawTable, name: str) -> Numbers:
    return np.array(list(map(parse_number, table[name].categories)), np.float64)[table[name].codes]


def _build_layout(table: RawTable, requested: RequestedColumns, values: list[ValueColumn]) -> TableLayout:
    """Add gold and the item to `values`. By default, the columns to the left identify the item."""
    used_names = {name for column in values for name in (column.name, column.annotator_column)}
    unused = [name for name in table.columns if name not in used_names and name not in requested.items]
    has_gold = any(is_gold_name(column.name) for column in values)
    gold = [] if has_gold else find_gold_columns(table, values, unused)
    fields = {column.field for column in values}
    if not gold and len(fields) == 1:  # beside the raters' columns, a plain `label` is the aggregate
        plain = find_conventional_column(("label", "class"), unused)
        if plain and _has_scale_of(table, plain, values[0].field, values):
            gold = [ValueColumn(plain, values[0].field, is_gold=True)]
    rater_attributes = [name for name in unused if is_rater_attribute(name, values)]
    excluded = {*rater_attributes, *(column.name for column in gold)}
    candidates = [name for name in unused if name not in excluded and _could_name_item(name)]
    first_index = min(table.columns.index(column.name) for column in values)
    leading = [name for name in candidates if table.columns.index(name) < first_index]
    named = names.list_item_columns(leading or candidates)
    item = next((name for name in named if not table.count_duplicates([name])), next(iter(named), None))
    return TableLayout(
        requested.items or ([item] if item else leading),
        None,
        values + gold,
        rater_attributes=rater_attributes,
        has_item_rows=True,
    )


def _could_name_item(column: str) -> bool:
    is_field = normalize_name(column) in names.FIELD_NAMES
    return not (is_field or is_statistic_name(column) or is_gold_name(column) or is_personal_column(column))
