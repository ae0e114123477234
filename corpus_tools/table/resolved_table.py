"""The rules of `resolution`, applied to the columnar judgement table, and the level of each of its fields."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..options import ReadOptions
from .columns import (
    Indices,
    Mask,
    argsort_stable,
    combine_codes,
    factorize_numbers,
    find_original_rows,
)
from .conventions import Level, Measurement, infer_level, is_gold_name
from .judgement_table import JudgementTable
from .resolution import REPEATS_REASON

_SAMPLE_SIZE = 10_000

FieldKey = tuple[str, str]
"""A layer name and a field name."""


def resolve_table(
    table: JudgementTable, excluded_counts: Counter[str] | None = None, *, keep_repeats: bool = False
) -> JudgementTable:
    """Return the rows of `table` that count, as `resolve_document` does for a document.

    Args:
        table: The rows, as a reader gave them.
        excluded_counts: Receives the number of values that were excluded, by reason.
        keep_repeats: Whether to keep an annotator's later judgements of an item.

    Returns:
        The table, in which the rows of an annotator who is named like gold are gold.
    """
    if (is_named_gold := table.annotator.build_mask(is_gold_name) & ~table.gold).any():
        table = replace(table, gold=table.gold | is_named_gold).take(
            argsort_stable(is_named_gold.astype(int))
        )
    if keep_repeats:
        return table
    is_repeat = find_repeats(table)
    if excluded_counts is not None and is_repeat.any():
        excluded_counts[REPEATS_REASON] += int(is_repeat.sum())
    return table.filter_rows(~is_repeat)


def find_repeats(table: JudgementTable) -> Mask:
    """Return the rows of `table` in which an annotator, or gold, judges a field of an item again."""
    # Gold is one source. Each unnamed judgement is a source of its own.
    sources = np.where(table.gold, 0, table.annotator.codes + 1)
    unnamed_rows = np.flatnonzero(table.annotator.build_mask("".__eq__) & ~table.gold)
    sources[unnamed_rows] = len(table.annotator.categories) + 1 + np.arange(len(unnamed_rows))
    originals = find_original_rows(
        [table.document.codes, table.layer.codes, table.item.codes, table.field.codes, sources]
    )
    return np.zeros(len(table), np.bool_) if originals is None else originals != np.arange(len(table))


def group_rows_by_field(table: JudgementTable) -> dict[FieldKey, Indices | None]:
    """Return the row indices of each field, in order of first appearance. None means all rows."""
    if not len(table):
        return {}
    if not np.ptp(table.layer.codes) and not np.ptp(table.field.codes):
        return {(table.layer[0], table.field[0]): None}
    keys = combine_codes([table.layer.codes, table.field.codes])
    order = argsort_stable(keys)
    groups = sorted(np.split(order, np.flatnonzero(np.diff(keys[order])) + 1), key=lambda rows: rows[0])
    return {(table.layer[rows[0]], table.field[rows[0]]): rows for rows in groups}


def infer_field_level(
    table: JudgementTable, options: ReadOptions, level: Level | None = None, order: Sequence[str] = ()
) -> Measurement:
    """Infer the level of measurement of the one field in `table`.

    Args:
        table: The rows of one field of one layer.
        options: The options that may declare a scale.
        level: The level that the user stated, if any.
        order: The labels from lowest to highest, if the user stated them.

    Returns:
        The result of `infer_level`.
    """
    is_label = np.isnan(table.number)
    labels = table.label.take(is_label).list_values()
    is_scale = table.is_scale is not None and bool(table.is_scale.any())
    numbers = table.number[~is_label] if labels else table.number
    infer = partial(
        infer_level,
        table.field[0],
        labels=labels,
        level=level,
        order=order,
        has_scale=is_scale or has_declared_scale(options, table.layer[0], table.field[0]),
    )
    # If a sample of the numbers is on the interval level, so are all of them.
    measurement = infer(numbers=set(numbers[:_SAMPLE_SIZE].tolist()))
    return (
        measurement
        if measurement.level == "interval"
        else infer(numbers=factorize_numbers(numbers)[0].tolist())
    )


def has_declared_scale(options: ReadOptions, layer: str, field: str) -> bool:
    """Return whether `--scale` or `--scheme` declares the numbers of `field` in `layer` as a scale."""
    if options.scale or not options.resources.scheme:
        return bool(options.scale)
    from ..scheme.loader import load_scheme

    scheme = load_scheme(options.resources).scheme
    layer_rules = scheme.layers.get(layer) if scheme else None
    return layer_rules is not None and any(rules.scale for rules in layer_rules.get_field_rules(field))
