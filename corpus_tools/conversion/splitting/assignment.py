"""Assigns clusters to splits: a seeded systematic sample, then swaps that improve sizes and label shares."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import NDArray

from .clusters import Cluster

_MAX_LABELS = 200
"""The number of labels whose shares are balanced by swaps, most frequent first."""
_ROUNDS = 60
_MAX_CANDIDATES = 200
"""The number of clusters of each split among which one round looks for the best swap."""
_LABEL_WEIGHT = 3.0
_UNIT_WEIGHT = 0.3
_TOLERANCE = 0.001
"""The deviation in shares below which no further swap is tried."""


def assign_clusters(clusters: Sequence[Cluster], shares: Sequence[float], seed: int) -> list[int]:
    """Return the index of a split for each of `clusters`. No split is empty.

    Args:
        clusters: At least as many clusters as there are splits.
        shares: The positive share of each split. They sum to 1.
        seed: The seed of the random order.
    """
    random = Random(seed)
    members = _sample_systematically(clusters, shares, random)
    _improve_by_swaps(members, _FeatureEncoder(clusters), np.array(shares), random)
    split_by_cluster = {index: split for split, indices in enumerate(members) for index in indices}
    return [split_by_cluster[index] for index in range(len(clusters))]


def _sample_systematically(
    clusters: Sequence[Cluster], shares: Sequence[float], random: Random
) -> list[list[int]]:
    """Deal the shuffled clusters, grouped by commonest label, each to the split that is furthest behind."""

    def get_main_label(index: int) -> str:
        counts = clusters[index].label_counts
        return max(counts, key=counts.__getitem__, default="")

    order = list(range(len(clusters)))
    random.shuffle(order)
    order.sort(key=get_main_label)
    members: list[list[int]] = [[] for _ in shares]
    for count, index in enumerate(order, 1):
        deficits = [share * count - len(indices) for share, indices in zip(shares, members, strict=True)]
        members[deficits.index(max(deficits))].append(index)
    for indices in members:
        if not indices:
            indices.append(max(members, key=len).pop())
    return members


class _FeatureEncoder:
    """Encodes clusters as vectors whose sum over a perfect split is its share of the sum over all.

    The columns are the share of all items, the share of all units, and for each label its excess over the
    count that the corpus's label shares predict.
    """

    def __init__(self, clusters: Sequence[Cluster]) -> None:
        self._clusters = clusters
        label_totals: Counter[str] = Counter()
        for cluster in clusters:
            label_totals.update(cluster.label_counts)
        frequent_labels = label_totals.most_common(_MAX_LABELS)
        self._columns = {label: column for column, (label, _) in enumerate(frequent_labels, 3)}
        self._label_total = label_totals.total() or 1
        self._label_shares = np.array([count for _, count in frequent_labels]) / self._label_total
        self._item_total = sum(cluster.item_count for cluster in clusters) or 1
        self._unit_total = sum(len(cluster.units) for cluster in clusters)

    def encode(self, indices: Sequence[int]) -> NDArray[np.float64]:
        """Return one row for each of the clusters `indices`."""
        counts = np.zeros((len(indices), 3 + len(self._columns)))
        for row, index in zip(counts, indices, strict=True):
            cluster = self._clusters[index]
            row[:3] = cluster.item_count, len(cluster.units), sum(cluster.label_counts.values())
            for label, count in cluster.label_counts.items():
                if column := self._columns.get(label):
                    row[column] = count
        excess = counts[:, 3:] - counts[:, 2:3] * self._label_shares
        return np.column_stack(
            [
                counts[:, 0] / self._item_total,
                counts[:, 1] / self._unit_total * _UNIT_WEIGHT,
                excess / self._label_total * _LABEL_WEIGHT,
            ]
        )

    def compute_sum(self, indices: Sequence[int]) -> NDArray[np.float64]:
        """Return the sum of the rows of `indices`, which are encoded in batches to bound the memory."""
        batches = (indices[start : start + 4096] for start in range(0, len(indices), 4096))
        return np.asarray(sum(self.encode(batch).sum(axis=0) for batch in batches), np.float64)


def _improve_by_swaps(
    members: list[list[int]], encoder: _FeatureEncoder, shares: NDArray[np.float64], random: Random
) -> None:
    """Swap or move clusters between `members` while that reduces the squared relative deviation."""
    sums = np.array([encoder.compute_sum(indices) for indices in members])
    deviations = sums - np.outer(shares, sums.sum(axis=0))
    weights = shares**-2
    for _ in range(_ROUNDS):
        if np.abs(deviations / shares[:, None]).max() < _TOLERANCE:
            return
        for first, second in combinations(range(len(members)), 2):
            first_positions, second_positions = (
                random.sample(range(len(members[split])), min(_MAX_CANDIDATES, len(members[split])))
                for split in (first, second)
            )
            # The last row of each side is zero, which makes the swap a move.
            outgoing, incoming = (
                np.pad(encoder.encode([members[split][position] for position in positions]), ((0, 1), (0, 0)))
                for split, positions in ((first, first_positions), (second, second_positions))
            )
            gradient = 2 * (weights[first] * deviations[first] - weights[second] * deviations[second])
            distances = (
                (outgoing**2).sum(axis=1)[:, None] + (incoming**2).sum(axis=1) - 2 * outgoing @ incoming.T
            )
            changes = incoming @ gradient - (outgoing @ gradient)[:, None]
            changes += (weights[first] + weights[second]) * distances
            if len(first_positions) == 1:
                changes[0, -1] = np.inf
            if len(second_positions) == 1:
                changes[-1, 0] = np.inf
            # Rounding keeps the choice independent of the platform's floating-point summation.
            row, column = divmod(int(changes.round(12).argmin()), len(incoming))
            if changes[row, column] > -1e-12:
                continue
            deviations[first] += incoming[column] - outgoing[row]
            deviations[second] -= incoming[column] - outgoing[row]
            to_second = [members[first].pop(position) for position in first_positions[row : row + 1]]
            members[first] += [
                members[second].pop(position) for position in second_positions[column : column + 1]
            ]
            members[second] += to_second
