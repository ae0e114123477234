"""Builds documents from a melted table. Columns without a role become extras."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, SourceLocation, split_labels
from corpus_tools.table.columns import Indices, Mask, count_distinct_rows, mark_run_starts
from corpus_tools.table.conventions import is_gold_name
from corpus_tools.table.resolution import SCALE_FIELDS_KEY

from .extra_columns import ExtraColumns
from .melt import MeltedTable

_BATCH_ROWS = 1 << 14
_MAX_SHARED_DICTS = 1 << 14


def number_judgements(melted: MeltedTable, get_extras: Callable[[], ExtraColumns]) -> Indices:
    """Return, for each value of `melted`, the key of its judgement. `get_extras` is called only if needed."""
    table, has_field_column = melted.table, "field" in melted.layout.role_columns
    if len(melted.layout.value_columns) == 1 and not has_field_column:
        return melted.row_indices
    keys = [melted.item_keys.codes, table.annotator.codes, table.gold]
    # If a column names the field, an annotator's rows for one item form one judgement.
    if not has_field_column or get_extras().judgement_extras:
        keys.append(melted.row_indices)
    is_start, is_label = mark_run_starts(keys), np.isnan(table.number)
    is_start[1:] |= is_label[1:] & ~is_label[:-1]  # a judgement lists its labels before its numbers
    if not is_start.all() and count_distinct_rows([is_start.cumsum(), table.field.codes]) < len(table):
        _split_at_repeated_fields(is_start, table.field.codes)
    return is_start.cumsum(dtype=np.int32)


def _split_at_repeated_fields(is_start: Mask, field_codes: Indices) -> None:
    """Set `is_start` at each value whose field the current judgement has already."""
    seen_codes: set[int] = set()
    for index, (starts_judgement, code) in enumerate(
        zip(is_start.tolist(), field_codes.tolist(), strict=True)
    ):
        if starts_judgement or code in seen_codes:
            is_start[index] = True
            seen_codes.clear()
        seen_codes.add(code)


def build_documents(
    melted: MeltedTable, extras: ExtraColumns, *, shares_containers: bool = False
) -> Iterator[Document]:
    """Yield the documents of `melted`, or one empty document if it has no values.

    With `shares_containers`, annotators' judgements share equal `labels`, `ratings` and `extra`, and items
    share their empty `spans` and `arguments`. That takes a third of the memory. The caller must not
    modify these in place.
    """
    table, source = melted.table, melted.raw_table.source
    layer_extra = {}
    if table.is_scale is not None:
        scale_fields = table.field.take(table.is_scale).remove_unused_categories().categories
        layer_extra[SCALE_FIELDS_KEY] = json.dumps(scale_fields, ensure_ascii=False)
    document, layer = None, OpenLayer("", "row")
    item, previous_key = OpenItem(""), -1
    empty_list: list[Any] = []
    for index, item_key, judgement in _iter_judgements(melted, extras, shares_containers=shares_containers):
        if item_key != previous_key:
            line, row, previous_key = judgement.line, int(melted.row_indices[index]), item_key
            if document is None or document.id != table.document[index]:
                if document is not None:
                    yield document
                document = Document(id=table.document[index], layers=[], extra=extras.document_extra.copy())
                document.file, document.line = source.file.name, line if type(line) is int else 1
            if not document.layers or layer.name != table.layer[index]:
                layer = OpenLayer(table.layer[index], "row", extra=layer_extra.copy())
                document.layers.append(layer)
            extra = {name: cell for name, column in extras.item_extras.items() if (cell := column[row])}
            text = table.text[index] if table.text else None
            layer.items.append(item := OpenItem(table.item[index], text or None, extra=extra, line=line))
            if shares_containers:
                item.spans = item.arguments = empty_list
        item.judgements.append(judgement)
    document = document or Document(id=(table.document.categories or [""])[0] or source.id)
    del melted, extras, table  # the columns are freed while the caller processes the document
    yield document


def _iter_judgements(
    melted: MeltedTable, extras: ExtraColumns, *, shares_containers: bool
) -> Iterator[tuple[int, int, OpenJudgement]]:
    """Yield the index of each judgement's first value, the key of its item, and the judgement."""
    table, raw_table = melted.table, melted.raw_table
    assert table.judgement is not None
    fields, labels = table.field.categories, table.label.categories
    extra_columns = list(extras.judgement_extras.items())

    def build_values(
        values: tuple[tuple[int, int, float, bool], ...],
    ) -> tuple[dict[str, Any], dict[str, float]]:
        return (
            {fields[field]: split_labels(labels[label]) for field, label, _, _ in values if labels[label]},
            {fields[field]: number for field, label, number, _ in values if not labels[label]},
        )

    def build_extra(codes: tuple[int, ...]) -> dict[str, str]:
        cells = zip(extra_columns, codes, strict=True)
        return {name: cell for (name, column), code in cells if (cell := column.categories[code])}

    get_values = lru_cache(_MAX_SHARED_DICTS)(build_values)
    get_extra = lru_cache(_MAX_SHARED_DICTS)(build_extra)
    annotators = np.array([name or None for name in table.annotator.categories], object)
    is_copied = table.gold | table.annotator.build_mask(
        lambda name: not shares_containers or is_gold_name(name)
    )
    file_names = [source.file.name for source in raw_table.sources]
    boundaries = np.append(np.flatnonzero(mark_run_starts([table.judgement])), len(table))
    for offset in range(0, len(boundaries) - 1, _BATCH_ROWS):  # Python objects exist for one batch at a time
        batch_boundaries = boundaries[offset : offset + _BATCH_ROWS + 1]
        starts, batch = batch_boundaries[:-1], slice(batch_boundaries[0], batch_boundaries[-1])
        rows = melted.row_indices[starts]
        # As cache keys, NaN would equal nothing, and -0.0 would equal 0.0.
        numbers = np.nan_to_num(table.number[batch])
        value_columns = table.field.codes[batch], table.label.codes[batch], numbers, np.signbit(numbers)
        values = tuple(zip(*(column.tolist() for column in value_columns), strict=True))
        columns = (
            starts,
            melted.item_keys.codes[starts],
            annotators[table.annotator.codes[starts]],
            table.gold[starts],
            is_copied[starts],
            raw_table.file_indices[rows],
            raw_table.line_numbers[rows],
            starts - batch.start,
            batch_boundaries[1:] - batch.start,
        )
        extra_codes = zip(*(column.codes[rows].tolist() for _, column in extra_columns), strict=True)
        for index, item_key, annotator, gold, needs_copy, file_index, line, start, stop in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            (label_sets, ratings), extra = get_values(values[start:stop]), get_extra(next(extra_codes, ()))
            if needs_copy:
                label_sets, ratings, extra = label_sets.copy(), ratings.copy(), extra.copy()
            location = SourceLocation(file_names[file_index], line) if file_index else line
            judgement = OpenJudgement(annotator, gold, label_sets, ratings, extra=extra, line=location)
            yield index, item_key, judgement
