"""Encodes one field's rows of the judgement table as `ReliabilityData`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...exceptions import UsageError
from ...messages import join_names, quote_value
from ...model import format_number, join_labels
from ...table.columns import (
    CategoricalColumn,
    Indices,
    Numbers,
    factorize_keys,
    factorize_numbers,
    get_code_type,
    group_rows,
)
from ...table.conventions import ANONYMOUS_PREFIX, Level, Measurement
from ...table.judgement_table import JudgementTable
from .coefficients import has_label_sets
from .options import AgreementOptions, RepeatPolicy
from .reliability_data import (
    ORDERED_LEVELS,
    ReliabilityData,
    find_first_judgements,
)

_UNNAMED_PATTERN = rf"(?:{ANONYMOUS_PREFIX}\d+)?"
_LEADING_NUMBER = r"\s*([-+]?\d{1,15}(?:\.\d+)?)(?![\d,.]\d)"


class EncodedField(NamedTuple):
    """The result of `encode_field`. `excluded_repeat_count` counts the repeats dropped or averaged."""

    data: ReliabilityData
    first_rows: Indices
    """The first row of each item in the table."""
    repeats: RepeatPolicy
    excluded_repeat_count: int


def encode_field(table: JudgementTable, measurement: Measurement, settings: AgreementOptions) -> EncodedField:
    """Encode `table`, which holds the judgements of one field of one layer."""
    level: Level = "interval" if measurement.level == "ambiguous" else measurement.level
    # The codes are in order of first appearance, so that items fall into the same blocks in every format.
    item_codes, first_rows = group_rows([table.document.codes, table.item.codes])
    annotators, annotator_codes = _encode_annotators(table.annotator)
    values = _get_values(table, level, measurement.order)
    has_mean = not isinstance(values, CategoricalColumn) and level in ORDERED_LEVELS
    policy = "first" if settings.repeats == "mean" and not has_mean else settings.repeats
    first_indices = find_first_judgements(item_codes, annotator_codes)
    repeat_count = 0
    if first_indices is not None:
        rows = np.flatnonzero(first_indices == np.arange(len(table)))
        repeat_count = len(table) - len(rows)
        if policy == "mean" and not isinstance(values, CategoricalColumn):
            values = _average_repeats(first_indices, values)
        if policy != "keep":
            item_codes, annotator_codes, values = item_codes[rows], annotator_codes[rows], values.take(rows)
    labels: Sequence[str] = ()
    numbers = None
    if isinstance(values, CategoricalColumn):
        labels, value_codes = _rank_labels(values, table.field[0], level, measurement.order)
    else:
        numbers, value_codes = factorize_numbers(values)
    data = ReliabilityData(
        item_codes, annotator_codes, value_codes, annotators, labels, numbers, level, settings.seed
    )
    if table.layer[0] == "senses" and settings.level is None and has_label_sets(data):
        data.level = "masi"
    data.repeat_count = repeat_count if policy == "keep" else 0
    data.is_level_undecided = measurement.level == "ambiguous"
    if settings.resample == "document":
        data.item_documents = _encode_documents(table.document.codes[first_rows], data.item_sizes)
    if table.lemma is not None and table.field[0] == "sense":
        strata, item_strata = factorize_keys(table.lemma.codes[first_rows])
        data.item_strata = item_strata if len(strata) > 1 else None
    return EncodedField(data, first_rows, policy, repeat_count - data.repeat_count)


def _encode_documents(item_documents: Indices, item_sizes: Numbers) -> Indices | None:
    """Return each item's document, or None if the pairable items share one or each have their own."""
    pairable_documents = item_documents[item_sizes > 1]
    if not 1 < np.count_nonzero(np.bincount(pairable_documents)) < len(pairable_documents):
        return None
    return group_rows([item_documents])[0]


def _average_repeats(first_indices: Indices, numbers: Numbers) -> Numbers:
    """Return `numbers` with each first judgement replaced by the mean of it and its repeats.

    The offsets from the first are averaged, so that the mean of equal numbers is exactly that number.
    """
    offsets = (numbers - numbers[first_indices]) / np.bincount(first_indices)[first_indices]
    return numbers + np.bincount(first_indices, offsets, len(numbers))


def _encode_annotators(column: CategoricalColumn) -> tuple[list[str], Indices]:
    """Return the sorted names in `column`, and for each row the index of its name or `NO_ANNOTATOR`."""
    names = sorted(name for name in column.list_values() if not re.fullmatch(_UNNAMED_PATTERN, name))
    return names, _find_indices(column, names)


def _find_indices(column: CategoricalColumn, values: Sequence[str]) -> Indices:
    """Return, for each row of `column`, the index of its value in `values`, or -1 if it is absent."""
    indices = {value: index for index, value in enumerate(values)}
    category_indices = [indices.get(category, -1) for category in column.categories]
    return np.array(category_indices, get_code_type(len(values)))[column.codes]


def _get_values(table: JudgementTable, level: Level, order: Sequence[str]) -> CategoricalColumn | Numbers:
    """Return the values as all numbers or all labels. At an ordered level, `2 - unsure` is the number 2."""
    is_label = np.isnan(table.number)
    if not is_label.any():
        return table.number
    labels = table.label.remove_unused_categories()
    if not is_label.all():
        cells = zip(labels.to_numpy(), table.number.tolist(), strict=True)
        labels = CategoricalColumn.from_values(label or format_number(number) for label, number in cells)
    if level in ORDERED_LEVELS and not order:
        numbers = [
            float(match[1]) for label in labels.categories if (match := re.match(_LEADING_NUMBER, label))
        ]
        if len(set(numbers)) == len(labels.categories):
            return np.array(numbers).take(labels.codes)
    return labels


def _rank_labels(
    column: CategoricalColumn, field: str, level: Level, order: Sequence[str]
) -> tuple[list[str], Indices]:
    """Return the labels in order, including the unused ones of `order`, and each row's index into them."""
    column = column.remove_unused_categories()
    used_labels = {label.casefold() for label in column.categories}
    stated_labels = [
        label if label.casefold() in used_labels else join_labels((label.strip(),)) for label in order
    ]
    ranks = {label.casefold(): rank for rank, label in enumerate(stated_labels)}
    labels = list(column.categories)
    if level == "ordinal":
        if unranked := [label for label in labels if label.casefold() not in ranks]:
            missing = join_names(map(quote_value, unranked), max_items=8)
            raise UsageError(
                f"{field} has labels with no known order ({missing}): list all with --order, lowest first"
            )
        labels += [label for label in dict.fromkeys(stated_labels) if label.casefold() not in used_labels]
    labels.sort(key=lambda label: (ranks.get(label.casefold(), 0), label))
    return labels, _find_indices(column, labels)
