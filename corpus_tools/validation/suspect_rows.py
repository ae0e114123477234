"""Selects the rows of a judgement table that a rule has to see, so that only they become records.

The documents of a rule's selection have the same violations of that rule as the complete documents.
"""

from collections.abc import Callable

import numpy as np

from ..reading.rules import DANGLING_REFERENCE
from ..table.columns import Indices, Mask, count_codes, group_rows, mark_run_starts, number_runs
from ..table.judgement_table import JudgementTable
from ..table.resolved_table import find_repeats
from .registry import RuleCheck
from .rules import items, ratings

# A table's items have unique ids, and no spans or references.
_INAPPLICABLE_RULES = (items.DUPLICATE_ID, DANGLING_REFERENCE, items.NO_SPAN)


class SuspectRows:
    """The selections from `table`, whose documents, layers and items are contiguous."""

    def __init__(self, table: JudgementTable) -> None:
        self._table = table
        self._row_layers = number_runs([table.document.codes, table.layer.codes])
        self._row_items = number_runs([self._row_layers, table.item.codes])
        self._item_layers = self._row_layers[mark_run_starts([self._row_items])]
        self._layer_sizes = np.bincount(self._item_layers)

    def select_rows(self, check: RuleCheck) -> Mask:
        """Return the rows that `check` has to see. A rule that this module does not know gets all rows."""
        if check.rule in _INAPPLICABLE_RULES:
            return np.zeros(len(self._table), np.bool_)
        selectors: dict[str, Callable[[], Mask]] = {
            items.REPEATED_JUDGEMENT.code: self._select_repeats,
            ratings.CONSTANT_RATER.code: self._select_constant_raters,
            ratings.TOO_FEW_RATINGS.code: self._select_sparse_items,
        }
        return selectors.get(check.rule.code, lambda: np.ones(len(self._table), np.bool_))()

    def _select_repeats(self) -> Mask:
        """Return the rows of the items that have a repeated judgement."""
        return self._mark_items(find_repeats(self._table))[self._row_items]

    def _select_constant_raters(self) -> Mask:
        """Return each annotator's rows in the layers where one of their fields is constant often enough."""
        table, layers = self._table, self._row_layers
        raters, first_rater_rows = group_rows([layers, table.annotator.codes, table.get_codes("gold")])
        groups, first_rows = group_rows([raters, table.field.codes])
        differs = table.label.codes != table.label.codes[first_rows][groups]
        differs |= table.number > table.number[first_rows][groups]  # false for NaN, unlike !=
        differs |= table.number < table.number[first_rows][groups]
        min_counts = np.array(list(map(ratings.get_min_constant_count, self._layer_sizes.tolist())))
        is_constant = count_codes(groups, len(first_rows)) >= min_counts[layers[first_rows]]
        is_constant[groups[differs]] = False
        is_suspect = np.zeros(len(first_rater_rows), np.bool_)
        is_suspect[raters[first_rows[is_constant & ~table.gold[first_rows]]]] = True
        row_mask = is_suspect[raters]
        # The rule is stricter in a layer of few items, so a selection of so few is replaced by its layer.
        sizes = self._count_by_layer(self._mark_items(row_mask))
        return row_mask | ((sizes > 0) & (sizes < min_counts))[layers]

    def _select_sparse_items(self) -> Mask:
        """Return the rows of the items with too few raters, and of enough others to keep the median."""
        table, layers = self._table, self._item_layers
        first_rows = group_rows([self._row_items, table.annotator.codes, table.get_codes("gold")])[1]
        rater_counts = count_codes(self._row_items[first_rows[~table.gold[first_rows]]], len(layers))
        # The items with several raters, by layer and count, and the offset of each from its layer's median.
        order = np.lexsort((rater_counts, layers))
        order = order[rater_counts[order] > 1]
        sizes = self._count_by_layer(order)
        offsets = np.arange(len(order)) - (sizes.cumsum() - sizes + sizes // 2)[layers[order]]
        medians = np.zeros(len(sizes), np.intp)
        medians[layers[order[offsets == 0]]] = rater_counts[order[offsets == 0]]
        is_selected = np.asarray(ratings.has_too_few_raters(rater_counts, medians[layers]))
        suspect_counts = self._count_by_layer(is_selected)[layers[order]]
        lower_counts = self._count_by_layer(is_selected & (rater_counts > 1))[layers[order]]
        is_selected[order[(suspect_counts > 0) & (offsets >= 0) & (offsets <= lower_counts)]] = True
        return is_selected[self._row_items]

    def _mark_items(self, row_mask: Mask) -> Mask:
        """Return which items have a row in `row_mask`."""
        is_marked = np.zeros(len(self._item_layers), np.bool_)
        is_marked[self._row_items[row_mask]] = True
        return is_marked

    def _count_by_layer(self, selected_items: Indices | Mask) -> Indices:
        return count_codes(self._item_layers[selected_items], len(self._layer_sizes))
