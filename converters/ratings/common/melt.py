"""Melts a raw table to one row per value. Documents and the judgement table are built from that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from corpus_tools.messages import format_count, join_names
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.table.columns import CategoricalColumn, Indices, Mask, argsort_stable, group_rows
from corpus_tools.table.conventions import is_gold_name
from corpus_tools.table.judgement_table import JudgementTable

from .annotators import get_annotators
from .column_roles import TableLayout, ValueColumn, infer_field_name
from .item_ids import build_item_ids, get_identifiers, rank_rows, separate_items_by_text
from .raw_table import RawTable
from .row_filter import Conditions, match_conditions
from .type_inference import ValueParser

DEFAULT_NAME = "ratings"
"""The name of the layer, and of a document that has no other name."""


@dataclass
class MeltedTable:
    """The values of `raw_table` as the judgement table `table`, in document order."""

    raw_table: RawTable
    layout: TableLayout
    table: JudgementTable
    row_indices: Indices
    """For each value, its row in `raw_table`."""
    item_keys: CategoricalColumn
    """For each value, a key of its item that is unique across documents and layers."""

    def take(self, rows: Indices | Mask) -> "MeltedTable":
        """Return the selected values, as `numpy.take` does."""
        table = self.table.take(rows)
        item_keys = table.item if self.item_keys is self.table.item else self.item_keys.take(rows)
        return replace(self, table=table, row_indices=self.row_indices[rows], item_keys=item_keys)


def melt_table(
    raw_table: RawTable, layout: TableLayout, document_id: str, conditions: Conditions
) -> MeltedTable:
    """Return the parsed values of `raw_table`.

    `conditions` filter on the item, annotator or field, for which a wide table has no column.
    """
    table, rows = _stack_value_columns(raw_table, layout, document_id)
    if not layout.is_native:
        table = _separate_items(raw_table, layout, table)
    if any(column.is_gold for column in layout.value_columns[1:]):
        table, rows = _filter_values(table, rows, ~_find_repeated_gold(table))
    for name, column_conditions in conditions.items():
        keep_mask = match_conditions(column_conditions, getattr(table, name))
        if name == "annotator":
            keep_mask |= table.gold
        raw_table.source.excluded_counts["values that --where leaves out"] += int((~keep_mask).sum())
        table, rows = _filter_values(table, rows, keep_mask)
    table, rows = _filter_values(table, rows, _check_required_cells(raw_table, layout, table, rows))
    parser = ValueParser(raw_table, table, rows, layout)
    table, rows = _filter_values(parser.parse_values(), rows, parser.keep_mask)
    if len(layout.value_columns) > 1:
        # A judgement lists its labels before its numbers. If each column is an item, it has only one value.
        has_item_columns = len({column.item for column in layout.value_columns}) == len(layout.value_columns)
        order = argsort_stable(
            rows if has_item_columns else rows.astype(np.intp) * 2 + ~np.isnan(table.number)
        )
        table, rows = table.take(order), rows[order]
    if (is_scale := table.field.build_mask(layout.is_scale_field) & ~np.isnan(table.number)).any():
        table = replace(table, is_scale=is_scale)
    layer_keys = CategoricalColumn.build_group_keys([table.document, table.layer])
    item_keys = CategoricalColumn.build_group_keys([layer_keys, table.item])
    melted = MeltedTable(raw_table, layout, table, rows, item_keys)
    if (group_order := _compute_group_order([item_keys, layer_keys, table.document])) is not None:
        melted = melted.take(group_order)
    melted.table = replace(melted.table, text=_get_item_texts(melted.table, melted.item_keys))
    return melted


def _separate_items(raw_table: RawTable, layout: TableLayout, table: JudgementTable) -> JudgementTable:
    """Return `table` with a new item id wherever one id has a further text."""
    if table.text is None:
        return table
    has_field_texts = "field" in layout.role_columns or layout.value_columns[0].item
    items = separate_items_by_text(table.item, table.text, [table.field.codes] if has_field_texts else [])
    if new_ids := items.categories[len(table.item.categories) :]:
        raw_table.source.notes.append(
            f"Read {format_count(len(new_ids), 'further text')} of an item id as a separate item: "
            f"{join_names(new_ids, max_items=5)}."
        )
    return replace(table, item=items)


def _find_repeated_gold(table: JudgementTable) -> Mask:
    """Return which values repeat an item's gold value, as a gold column does in each rater's row."""
    rows, is_repeated = np.flatnonzero(table.gold), np.zeros(len(table), np.bool_)
    keys = [column.codes[rows] for column in (table.item, table.field, table.label)]
    is_repeated[rows] = rank_rows(keys) > 0
    return is_repeated


def _filter_values(table: JudgementTable, rows: Indices, keep_mask: Mask) -> tuple[JudgementTable, Indices]:
    return (table, rows) if keep_mask.all() else (table.take(keep_mask), rows[keep_mask])


def _compute_group_order(group_keys: Iterable[CategoricalColumn]) -> Indices | None:
    """Return the order that makes each group contiguous, or None if all are. Inner groups come first."""
    order = None
    for keys in (keys for keys in group_keys if len(keys.categories) > 1):
        if order is None and _is_ascending(keys.codes):  # each group is one run already
            continue
        groups = group_rows([keys.codes])[0]
        ranks = groups if order is None else groups[order]
        if not _is_ascending(ranks):
            order = argsort_stable(ranks) if order is None else order[argsort_stable(ranks)]
    return order


def _is_ascending(codes: Indices) -> bool:
    return not (codes[1:] < codes[:-1]).any()


def _stack_value_columns(
    raw_table: RawTable, layout: TableLayout, document_id: str
) -> tuple[JudgementTable, Indices]:
    """Return a table with each non-empty value cell as a label, and each cell's row in `raw_table`."""
    columns, roles = [raw_table[column.name] for column in layout.value_columns], layout.role_columns
    if preprocess := layout.preprocess_value:
        columns = [
            cells.map_categories(partial(preprocess, column.field))
            for cells, column in zip(columns, layout.value_columns, strict=True)
        ]
    filled_masks = [column.build_mask(bool if layout.is_native else str.strip) for column in columns]
    empty_row_count = len(raw_table) - int(np.count_nonzero(reduce(np.logical_or, filled_masks)))
    raw_table.source.excluded_counts["rows with no rating"] += empty_row_count
    # If each row is one value, the columns of `raw_table` are used without a copy.
    is_one_to_one = len(columns) == 1 and not empty_row_count
    all_rows = np.arange(len(raw_table), dtype=np.int32)
    filled_rows = [all_rows] if is_one_to_one else [all_rows[mask] for mask in filled_masks]
    rows = all_rows if is_one_to_one else np.concatenate(filled_rows)
    column_indices = np.zeros(len(rows), np.int32)
    if len(columns) > 1:
        column_indices = np.arange(len(columns), dtype=np.int32).repeat(list(map(len, filled_rows)))

    def expand_by_row(column: CategoricalColumn) -> CategoricalColumn:
        return column if is_one_to_one else column.take(rows)

    def expand_by_column(role: str) -> CategoricalColumn:
        names = CategoricalColumn.from_values(getattr(column, role) for column in layout.value_columns)
        return names.take(column_indices)

    def get_role(role: str, default: CategoricalColumn) -> CategoricalColumn:
        return expand_by_row(get_identifiers(raw_table, layout, roles[role])) if role in roles else default

    def get_column_annotators(column: ValueColumn, indices: Indices) -> CategoricalColumn:
        if column.annotator_column:
            ids = get_identifiers(raw_table, layout, column.annotator_column).take(indices)
            if column.has_local_ids:
                return ids.map_categories(lambda cell: cell and f"{column.annotator_column}:{cell}")
            return ids
        name = "gold" if column.is_gold else column.annotator
        return CategoricalColumn.from_constant(name, len(indices)) if name else row_annotators.take(indices)

    def get_texts() -> CategoricalColumn | None:
        if not first_value.item:
            texts = raw_table.combine_columns(layout.text_columns, " | ".join)
            return expand_by_row(texts) if layout.text_columns else None
        wordings = CategoricalColumn.from_values(
            subheaders.get(column.name, ("", ""))[0]
            for subheaders in raw_table.subheaders
            for column in layout.value_columns
        )
        return wordings.take(raw_table.file_indices[rows] * len(columns) + column_indices)

    first_value, row_annotators = layout.value_columns[0], get_annotators(raw_table, layout)
    if any(column.annotator or column.is_gold for column in layout.value_columns):
        parts = list(map(get_column_annotators, layout.value_columns, filled_rows))
        annotator = CategoricalColumn.concat(parts)
    else:
        annotator = expand_by_row(row_annotators)
    if "gold" in roles:
        gold = expand_by_row(raw_table[roles["gold"]]).build_mask(_is_true)
    else:
        gold_names = set(filter(is_gold_name, annotator.categories))
        gold = annotator.build_mask(gold_names.__contains__)
        annotator = annotator.map_categories(lambda name: "" if name in gold_names else name)
    fields = get_role("field", expand_by_column("field"))
    filled_cells = columns if is_one_to_one else list(map(CategoricalColumn.take, columns, filled_rows))
    table = JudgementTable(
        get_role("document", CategoricalColumn.from_constant(document_id, len(rows))),
        get_role("layer", CategoricalColumn.from_constant(DEFAULT_NAME, len(rows))),
        expand_by_column("item") if first_value.item else expand_by_row(build_item_ids(raw_table, layout)),
        fields if layout.is_native else fields.map_categories(infer_field_name),
        annotator,
        gold,
        CategoricalColumn.concat(filled_cells),
        np.broadcast_to(np.nan, len(rows)),
        get_texts(),
    )
    return table, rows


def _is_true(cell: str) -> bool:
    return cell.strip().casefold() in ("true", "1", "yes")


def _check_required_cells(
    raw_table: RawTable, layout: TableLayout, table: JudgementTable, rows: Indices
) -> Mask:
    """Report the rows that lack a required cell, and return the mask of the other values.

    The mask also excludes repeated header rows, which concatenated files contain.
    """
    roles = [role for role in ("document", "layer", "item", "field") if "" in getattr(table, role).categories]
    empty_masks = {role: getattr(table, role).build_mask("".__eq__) for role in roles}
    if "gold" not in layout.role_columns and "" in table.annotator.categories:
        empty_masks["annotator"] = table.annotator.build_mask("".__eq__) & ~table.gold
    keep_mask = np.ones(len(table), np.bool_)
    for role, is_empty in empty_masks.items():
        for row in sorted(set(rows[is_empty & keep_mask].tolist())):
            raw_table.report_row(
                SCHEMA_VIOLATION, row, f"the row has a value but no {role}", f"fill in the {role}"
            )
        keep_mask &= ~is_empty
    if layout.item_columns:
        item, value = layout.item_columns[0], layout.value_columns[0].name
        if item in raw_table[item].categories:
            is_header = raw_table[item].build_mask(item.__eq__) & raw_table[value].build_mask(value.__eq__)
            keep_mask &= ~is_header[rows]
    return keep_mask


def _get_item_texts(table: JudgementTable, item_keys: CategoricalColumn) -> CategoricalColumn:
    """Return, for each value of `table`, the first text of its item that is not empty."""
    if table.text is None:
        return CategoricalColumn.from_constant("", len(table))
    first_indices = item_keys.get_first_indices()
    if "" in table.text.categories:
        rows = np.flatnonzero(table.text.build_mask(bool))[::-1]
        first_indices[item_keys.codes[rows]] = rows
    return table.text.take(first_indices[item_keys.codes])
