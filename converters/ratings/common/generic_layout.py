"""Detects the layout of a generic table from its column names: long, wide, or the native judgement table."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import compress

from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.table.conventions import is_gold_name
from corpus_tools.table.rows import JUDGEMENT_COLUMNS

from . import column_names as names
from .column_names import (
    DetectedColumns,
    find_conventional_column,
    is_aggregated,
    is_value_candidate,
    list_present,
    normalize_name,
)
from .column_roles import (
    RequestedColumns,
    TableLayout,
    ValueColumn,
    find_dimension_column,
)
from .dialect import TableDialect
from .json_cells import flatten_record, parse_json_cell
from .layout_check import check_layout
from .rater_columns import find_rater_columns
from .raw_table import RawTable
from .scales import has_common_scale
from .wide_layout import (
    detect_list_layout,
    detect_wide_layout,
    find_gold_columns,
)


def _detect_layout(table: RawTable, requested: RequestedColumns) -> TableLayout:
    if _is_native(table):
        columns = {name: table.require_column(name) for name in JUDGEMENT_COLUMNS}
        roles = {name: columns[name] for name in ("document", "layer", "field", "gold")}
        values, texts = [ValueColumn(columns["value"], "")], list_present(table.find_column("text"))
        return TableLayout([columns["item"]], columns["annotator"], values, texts, roles, is_native=True)
    detected = DetectedColumns.from_columns(
        table.columns, {*requested.items, requested.annotator, *requested.values}
    )
    if requested.is_anonymous or table.source.options.annotator_from:
        detected = detected._replace(annotator=None)
    layout = _detect_item_rows(table, requested, detected) or _detect_long_layout(table, requested, detected)
    _assign_optional_roles(table, layout)
    check_layout(table, requested, layout)
    return layout


def _is_native(table: RawTable) -> bool:
    return set(JUDGEMENT_COLUMNS) <= set(map(normalize_name, table.columns))


def _detect_item_rows(
    table: RawTable, requested: RequestedColumns, detected: DetectedColumns
) -> TableLayout | None:
    """Return the layout of `table` if each row has all ratings of one item."""
    if table.source.options.annotator_from and not requested.annotator:
        return None
    annotator = requested.annotator or detected.annotator
    # If the columns are raters, a "subject" or "user" is what they rate.
    has_subject = (
        normalize_name(detected.annotator or "").startswith(("subj", "user")) and not requested.annotator
    )
    if has_subject and find_rater_columns(table.columns, table.get_distinct_values):
        annotator = None
    wide_layout = None if annotator or requested.is_anonymous else detect_wide_layout(table, requested)
    if wide_layout and not requested.values:
        return wide_layout
    return detect_list_layout(table, requested, annotator) or wide_layout


def _detect_long_layout(
    table: RawTable, requested: RequestedColumns, detected: DetectedColumns
) -> TableLayout:
    annotator = requested.annotator or detected.annotator
    has_rater_rows = annotator or requested.is_anonymous
    if has_rater_rows and not (requested.items or detected.item) and len(requested.values) > 1:
        columns = [ValueColumn(name, "value", item=name) for name in requested.values]  # as in a survey
        return TableLayout([], annotator, columns, is_anonymous=requested.is_anonymous)
    items = requested.items or list_present(_choose_item_column(table, requested, detected.item, annotator))
    remaining = [name for name in table.columns if name not in (*items, annotator)]
    has_raters = bool(annotator or table.source.options.annotator_from or requested.is_anonymous)
    candidates = detected.values
    if items and not (candidates or requested.values):
        candidates = _list_value_candidates(table, remaining, has_raters=has_raters)
    is_unambiguous = len(candidates) == 1 or find_conventional_column(DIMENSIONS, candidates)
    values = list(map(ValueColumn.from_name, requested.values or (candidates if is_unambiguous else [])))
    if len(values) == 1 and is_gold_name(values[0].name) and not has_raters:
        values = [values[0]._replace(is_gold=True)]
    elif items:
        unused = [name for name in remaining if name not in [column.name for column in values]]
        gold_columns = find_gold_columns(table, values, unused)
        values += [column for column in gold_columns if not table.varies_within(column.name, items)]
    return TableLayout(items, annotator, values, is_anonymous=requested.is_anonymous)


def _list_value_candidates(table: RawTable, columns: Sequence[str], *, has_raters: bool) -> list[str]:
    """Return the `columns` that could hold the values, if none has a conventional name for them."""
    candidates, gold_names = list(filter(is_value_candidate, columns)), list(filter(is_gold_name, columns))
    if named := list(filter(names.has_value_word, candidates)):
        return named
    if gold_names and not has_raters:  # a column with other values than gold's describes the item
        gold_cells = table.get_distinct_values(gold_names[0])
        candidates = [
            name for name in candidates if has_common_scale([gold_cells, table.get_distinct_values(name)])
        ]
    return candidates or gold_names


def _choose_item_column(
    table: RawTable, requested: RequestedColumns, item: str | None, annotator: str | None
) -> str | None:
    """Return `item`, unless it only numbers the rows and another column names what annotators share."""
    if not (item and annotator) or normalize_name(item) in names.EXPLICIT_ITEM_NAMES:
        return item
    columns = [name for name in table.columns if name not in (annotator, item, *requested.values)]
    others = names.list_item_columns(columns)
    if not others or len(table.get_distinct_values(item)) < len(table):
        return item
    is_shared = (
        table.count_duplicates([name]) > 10 * table.count_duplicates([name, annotator]) for name in others
    )
    return next(compress(others, is_shared), item)


def _assign_optional_roles(table: RawTable, layout: TableLayout) -> None:
    """Set the field, gold and text columns of `layout`."""
    used_columns, items = layout.used_columns, layout.item_columns
    unused = [name for name in table.columns if name not in used_columns]
    field_names = {normalize_name(column.field) for column in layout.value_columns}
    field = find_conventional_column(names.FIELD_NAMES, unused) or find_dimension_column(table, unused)
    if field and len(field_names) == 1 and field_names <= set(names.VALUE_NAMES):
        # An "aspect" may be a property of the item. It names fields only if an item has several.
        is_explicit = normalize_name(field) in ("field", "dimension")
        if is_explicit or table.varies_within(field, items):
            layout.role_columns["field"] = field
    gold = find_conventional_column(("gold", "isgold"), table.columns)
    if gold and "field" in layout.role_columns and table.match_rows(gold, "true|false|").all():
        layout.role_columns["gold"] = gold
        layout.value_columns = [column for column in layout.value_columns if column.name != gold]
    layout.text_columns = list_present(find_conventional_column(names.TEXT_NAMES, [*unused, *items]))


def _expand_json_objects(table: RawTable) -> RawTable:
    """Give each key of the JSON objects in a column of values its own column, as JSON records have."""

    def parse_cell(cell: str) -> Iterable[tuple[str, str]]:
        cells = flatten_record({"cell": parse_json_cell(cell)})
        return [(key.removeprefix("cell."), value) for key, value in cells.items() if key != "cell"]

    if _is_native(table):
        return table
    requested_names = set(map(table.find_column, table.source.options.value))
    for name in filter(names.has_value_word, table.columns):
        cells = (cell for cell in table[name].categories if cell.strip() not in ("", "{}", "[]"))
        if name not in requested_names and parse_cell(next(cells, "")) and all(map(parse_cell, cells)):
            table = table.expand_column(name, f"{name}.", parse_cell)
    return table


def _get_study_key(table: RawTable) -> Hashable:
    """Return a key that is equal for tables with the same item and annotator columns."""
    item, annotator, _ = DetectedColumns.from_columns(table.columns)
    columns = [] if table.source.options.item else [item or table.columns[0], annotator or ""]
    return _is_native(table), is_aggregated(table.columns), *map(normalize_name, columns)


GENERIC_DIALECT = TableDialect(_detect_layout, _expand_json_objects, get_study_key=_get_study_key)
