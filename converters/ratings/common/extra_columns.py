"""Decides which of the columns without a role are kept, and whether they describe items or judgements."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from corpus_tools.model.extra_keys import UNPUBLISHED_KEY
from corpus_tools.table.columns import CategoricalColumn, Mask

from . import column_names as names
from .list_cells import has_json_lists
from .melt import MeltedTable
from .personal_data import has_worker_ids, is_personal_column, is_rater_detail
from .rater_columns import is_rater_attribute

_ITEM_ATTRIBUTE_NAMES = names.ITEM_PROPERTY_NAMES.union(
    names.TARGET_NAMES, names.BEGIN_NAMES, names.END_NAMES, ("targetlemma",)
)


@dataclass
class ExtraColumns:
    """The columns without a role. One that is constant within each item describes the item.

    What is published is chosen by an allowlist: the columns that are known to describe the item, and those
    that `--keep-column` names.
    """

    item_extras: dict[str, CategoricalColumn] = field(default_factory=dict)
    judgement_extras: dict[str, CategoricalColumn] = field(default_factory=dict)
    personal_columns: list[str] = field(default_factory=list)
    """The columns that identify a rater, which no document gets."""
    unpublished_columns: list[str] = field(default_factory=list)
    """The other columns that could be about a rater, which a published document does not get."""
    document_extra: dict[str, str] = field(default_factory=dict)
    """Tells `write` what to omit from a document that was not read for publication."""

    @classmethod
    def from_melted(cls, melted: MeltedTable) -> Self:
        """Classify the columns of `melted.raw_table` that its layout does not use."""
        raw_table, layout = melted.raw_table, melted.layout
        options, used_columns = raw_table.source.options, layout.used_columns
        kept_columns = raw_table.expand_patterns(options.keep_columns)
        extras = cls({name: raw_table[name] for name in layout.item_columns if len(layout.item_columns) > 1})
        classifier, unlisted_columns = _ColumnClassifier(melted), []
        for name in (name for name in raw_table.columns if name not in used_columns):
            is_per_item = classifier.is_per_item(name)
            if name not in kept_columns and classifier.is_personal(name, is_per_item=is_per_item):
                extras.personal_columns.append(name)
            elif any(raw_table[name].categories):
                is_allowed = name in kept_columns or (is_per_item and classifier.describes_item(name))
                if not is_allowed:
                    unlisted_columns.append(name)
                if is_allowed or options.pseudonymise is None:
                    (extras.item_extras if is_per_item else extras.judgement_extras)[name] = raw_table[name]
        if options.pseudonymise is not None:
            extras.unpublished_columns = unlisted_columns
            return extras
        unpublished = {
            "extras": unlisted_columns,
            "fields": list(layout.unpublished_fields),
            "worker_ids": has_worker_ids(layout, melted.table.annotator.categories),
        }
        if any(unpublished.values()):
            extras.document_extra[UNPUBLISHED_KEY] = json.dumps(unpublished, ensure_ascii=False)
        return extras


class _ColumnClassifier:
    """Tests how the columns of `melted.raw_table` vary with the item and the annotator."""

    def __init__(self, melted: MeltedTable) -> None:
        self._melted, self._layout = melted, melted.layout
        table = melted.table
        self._has_rater_rows = not self._layout.has_item_rows or bool(self._layout.list_columns)
        self._rows, self._annotators = melted.row_indices[~table.gold], table.annotator.take(~table.gold)

    @cached_property
    def _is_later_rater(self) -> Mask:
        """Which of `_rows` are not by the first annotator of their item."""
        keys, annotator_codes = self._melted.item_keys.take(~self._melted.table.gold), self._annotators.codes
        is_later: Mask = annotator_codes != annotator_codes[keys.get_first_indices()[keys.codes]]
        return is_later

    def is_per_item(self, name: str) -> bool:
        """Return whether all rows of an item have one value in the column `name`."""
        column = self._melted.raw_table[name].take(self._melted.row_indices)
        return not self._layout.value_columns[0].item and column.is_determined_by(self._melted.item_keys)

    def is_personal(self, name: str, *, is_per_item: bool) -> bool:
        """Return whether the name or the cells of the column `name` identify a rater."""
        if name in self._layout.personal_columns or is_personal_column(name):
            return True
        is_per_rater = not is_per_item or (self._has_rater_rows and self._is_per_annotator(name))
        return is_per_rater and is_rater_detail(name, self._melted.raw_table[name].categories)

    def describes_item(self, name: str) -> bool:
        """Return whether a column with one value per item is about the item, and not about its only rater."""
        layout, raw_table = self._layout, self._melted.raw_table
        if name in (*layout.item_attributes, *layout.text_columns) or layout.is_native:
            return True
        if names.normalize_name(name) in _ITEM_ATTRIBUTE_NAMES:
            return True
        if layout.has_item_rows:
            return name not in layout.rater_attributes and not (
                layout.list_columns and has_json_lists(raw_table[name])
            )
        if not layout.annotator_column and len(self._annotators.list_values()) < 2:  # one label for each item
            is_remark = is_rater_attribute(name, ()) or names.is_statistic_name(name)
            return not is_remark and not (len(self._rows) and self._is_per_annotator(name))
        is_shared = np.any(raw_table[name].build_mask(bool)[self._rows] & self._is_later_rater)
        return bool(is_shared) and not self._is_per_annotator(name)

    def _is_per_annotator(self, name: str) -> bool:
        return self._melted.raw_table[name].take(self._rows).is_determined_by(self._annotators)
