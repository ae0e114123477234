"""Krippendorff's alpha without each annotator in turn, in time linear in the number of judgements."""

from dataclasses import replace

import numpy as np

from ...table.columns import Numbers, factorize_keys, pack_codes
from .chance import merge_cells
from .coefficients import compute_alpha
from .distances import ContingencyCells
from .reliability_data import ReliabilityData

_MAX_RECOMPUTED_JUDGEMENTS = 5_000_000


def compute_alphas_without_annotators(data: ReliabilityData) -> Numbers:
    """Return alpha without each annotator of `data`, by annotator code, or NaN where it is undefined.

    `data` is pairable, with at most one judgement of an item by each annotator. Ordinal alpha keeps the
    mid-ranks of all judgements if recomputing them would take over `_MAX_RECOMPUTED_JUDGEMENTS` steps.
    """
    annotator_count = len(data.annotators)
    if data.level == "ordinal" and annotator_count * len(data) <= _MAX_RECOMPUTED_JUDGEMENTS:
        data = replace(data, seed=None)
        subsets = (data.take(data.annotator_codes != code).pairable for code in range(annotator_count))
        return np.array([compute_alpha(subset).value for subset in subsets], float)
    sizes, item_terms = data.item_sizes[data.item_codes], data.disagreements * data.item_sizes
    distances = data.distance.sum_distances(data.cells)[data.cell_indices]
    terms = item_terms[data.item_codes]
    remaining_terms = np.where(sizes > 2, (terms * (sizes - 1) - 2 * distances) / np.maximum(sizes - 2, 1), 0)
    observed = item_terms.sum() + np.bincount(data.annotator_codes, remaining_terms - terms, annotator_count)
    expected = _compute_remaining_expected(data)
    alphas: Numbers = 1 - observed / np.where(expected > 1e-10 * len(data), expected, np.nan)
    return alphas


def _compute_remaining_expected(data: ReliabilityData) -> Numbers:
    """Return the expected disagreement of the judgements that stay pairable without each annotator."""
    # An item with two judgements loses both.
    paired_rows = np.flatnonzero(data.item_sizes[data.item_codes] == 2)
    paired_rows = paired_rows[np.argsort(data.item_codes[paired_rows], kind="stable")]
    rows = np.r_[np.arange(len(data)), paired_rows.reshape(-1, 2)[:, ::-1].ravel()]
    annotators = np.r_[data.annotator_codes, data.annotator_codes[paired_rows]]
    strata = np.zeros(len(data), np.intp) if data.item_strata is None else data.item_strata[data.item_codes]
    cells, cell_indices = merge_cells(ContingencyCells(strata, data.value_codes, np.ones(len(data))))
    distances = data.distance.sum_distances(cells)
    sums, sizes = cells.sum_by_group(distances), cells.sum_by_group()
    keys, groups = factorize_keys(pack_codes(annotators, strata[rows], len(sizes)))
    group_annotators, group_strata = np.divmod(keys, len(sizes))
    removed = merge_cells(ContingencyCells(groups, data.value_codes[rows], np.ones(len(rows))))[0]
    remaining_sums = (
        sums[group_strata]
        - 2 * np.bincount(groups, distances[cell_indices[rows]])
        + removed.sum_by_group(data.distance.sum_distances(removed))
    )
    terms = sums / (sizes - 1)
    changes = remaining_sums / np.maximum(sizes[group_strata] - removed.sum_by_group() - 1, 1)
    changes -= terms[group_strata]
    expected: Numbers = terms.sum() + np.bincount(group_annotators, changes, len(data.annotators))
    return expected
