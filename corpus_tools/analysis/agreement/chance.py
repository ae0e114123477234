"""The disagreement that chance would give, over all items or within strata such as lemmas."""

import numpy as np

from ...table.columns import Indices, Numbers, factorize_keys, pack_codes, sum_by_code
from .distances import ContingencyCells, Distance, NominalDistance
from .reliability_data import ReliabilityData


def compute_expected_disagreement(
    data: ReliabilityData, cells: ContingencyCells, distance: Distance, *, with_replacement: bool = False
) -> Numbers:
    """Return, for each resample, the sum of each judgement's mean distance to those of its stratum.

    With `with_replacement`, as in Fleiss's kappa, a judgement is also compared with itself.
    """
    jackknife = data.jackknife
    if data.item_strata is not None:
        return jackknife.resample_sums(
            linearize_by_stratum(data.item_strata, cells, distance, with_replacement=with_replacement)
        )
    partner_counts = (
        jackknife.item_counts if with_replacement else jackknife.resample_sums(data.item_sizes) - 1
    )
    return distance.sum_expected(cells, jackknife) / np.maximum(partner_counts, 1)


def linearize_by_stratum(
    item_strata: Indices, cells: ContingencyCells, distance: Distance, *, with_replacement: bool = False
) -> Numbers:
    """Return each item's share of the expected disagreement of its stratum.

    The shares of a stratum have the exact sum, and omitting one changes it correctly to first order.
    """
    stratum_cells, cell_indices = merge_cells(cells._replace(groups=item_strata[cells.groups]))
    distances = distance.sum_distances(stratum_cells)
    sizes = stratum_cells.sum_by_group()[item_strata]
    mean_distances = stratum_cells.sum_by_group(distances)[item_strata] / sizes
    shares = 2 * cells.sum_by_group(distances[cell_indices]) - cells.sum_by_group() * mean_distances
    return shares / (sizes if with_replacement else sizes - 1)


def merge_cells(cells: ContingencyCells) -> tuple[ContingencyCells, Indices]:
    """Return `cells` with those of the same group and value added up, and the new index of each cell."""
    value_count = int(cells.values.max()) + 1
    keys, indices = factorize_keys(pack_codes(cells.groups, cells.values, value_count))
    counts = sum_by_code(indices, cells.counts)
    return ContingencyCells(keys // value_count, keys % value_count, counts), indices


def count_informative_items(data: ReliabilityData) -> float:
    """Return the number of items on which two annotators would differ by chance. A rare label gives few."""
    if data.item_strata is None:
        return len(data.item_sizes) * float(1 - np.square(data.marginals / len(data)).sum())
    shares = linearize_by_stratum(
        data.item_strata, data.proportions, NominalDistance(), with_replacement=True
    )
    return float(shares.sum())
