"""The judgements of one field as arrays, with the intermediate results that several coefficients share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...model import format_number
from ...table.columns import (
    Indices,
    Mask,
    Numbers,
    count_codes,
    factorize_keys,
    factorize_numbers,
    find_original_rows,
    number_rows,
    pack_codes,
    sum_by_code,
)
from ...table.conventions import MAX_SCALE_POINTS, Level
from .distances import (
    ContingencyCells,
    Distance,
    MasiDistance,
    NominalDistance,
    RatioDistance,
    SquaredDistance,
)
from .estimate import normalize_range
from .intervals import Jackknife

ORDERED_LEVELS = ("ordinal", "interval", "ratio")
NO_ANNOTATOR = -1
"""The annotator code of a judgement that names no annotator."""


@dataclass
class ReliabilityData:
    """Judgement `i` gives the item `item_codes[i]` the value `value_codes[i]`.

    Item codes are consecutive from 0. A value code is an index into the ascending `numbers` or, if that is
    None, into `labels`.
    """

    item_codes: Indices
    annotator_codes: Indices
    value_codes: Indices
    annotators: Sequence[str]
    labels: Sequence[str]
    numbers: Numbers | None
    level: Level = "nominal"
    seed: int | None = 0
    repeat_count: int = 0
    """The number of judgements that are not their annotator's first of an item."""
    is_level_undecided: bool = False
    """Whether the numbers could also be codes of categories."""
    item_documents: Indices | None = None
    """The document of each item, consecutive from 0, if documents are resampled instead of items."""
    item_strata: Indices | None = None
    """The stratum of each item, such as its lemma, if chance agreement is computed within strata."""

    @classmethod
    def from_arrays(cls, items: ArrayLike, values: ArrayLike, level: Level, seed: int | None = 0) -> Self:
        """Return the numeric `values` of `items`, without annotators. NaN is a missing value."""
        item_codes, scores = np.asarray(items, np.intp), np.asarray(values, float)
        if item_codes.shape != scores.shape:
            raise ValueError(f"there are {item_codes.size} item indices for {scores.size} values")
        if item_codes.min(initial=0) < 0:
            raise ValueError(f"an item index cannot be negative, got {item_codes.min()}")
        if (is_missing := np.isnan(scores)).any():
            item_codes, scores = item_codes[~is_missing], scores[~is_missing]
        numbers, value_codes = factorize_numbers(scores)
        annotator_codes = np.broadcast_to(NO_ANNOTATOR, len(item_codes))
        return cls(factorize_keys(item_codes)[1], annotator_codes, value_codes, (), (), numbers, level, seed)

    def __len__(self) -> int:
        return len(self.item_codes)

    @property
    def is_ordered(self) -> bool:
        return self.level in ORDERED_LEVELS

    @property
    def is_scale(self) -> bool:
        """Whether the values are ordered labels, or numbers on a scale of a few points."""
        if self.numbers is None:
            return self.level == "ordinal"
        return self.is_ordered and len(self.numbers) <= MAX_SCALE_POINTS

    @property
    def positions(self) -> Numbers:
        """The position of each value on the scale: the number itself, or the rank of the label."""
        return np.arange(len(self.labels), dtype=float) if self.numbers is None else self.numbers

    def format_value(self, code: int) -> str:
        return self.labels[code] if self.numbers is None else format_number(self.numbers[code])

    def take(self, rows: Indices | Mask | slice) -> Self:
        """Return the judgements selected by `rows`. The items are not renumbered."""
        items, annotators, values = self.item_codes[rows], self.annotator_codes[rows], self.value_codes[rows]
        return replace(self, item_codes=items, annotator_codes=annotators, value_codes=values)

    @cached_property
    def scores(self) -> Numbers:
        """The numeric value of each judgement."""
        assert self.numbers is not None
        return self.numbers[self.value_codes]

    @cached_property
    def item_sizes(self) -> Numbers:
        """The number of judgements of each item."""
        return self.cells.sum_by_group()

    @cached_property
    def pairable(self) -> "ReliabilityData":
        """The data of the items that have at least two judgements."""
        is_pairable = self.item_sizes > 1
        if is_pairable.all():
            return self
        subset = self.take(is_pairable[self.item_codes])
        subset.item_codes = (is_pairable.cumsum(dtype=np.int32) - 1)[subset.item_codes]
        if self.item_documents is not None:
            subset.item_documents = factorize_keys(self.item_documents[np.flatnonzero(is_pairable)])[1]
        if self.item_strata is not None:
            subset.item_strata = factorize_keys(self.item_strata[np.flatnonzero(is_pairable)])[1]
        return subset

    @cached_property
    def cells(self) -> ContingencyCells:
        """The frequency of each value in each item, sorted by item and then by value."""
        value_count = int(self.value_codes.max(initial=0)) + 1
        keys, counts = count_keys(pack_codes(self.item_codes, self.value_codes, value_count))
        items = keys // value_count
        return ContingencyCells(items, keys - items * value_count, counts.astype(float))

    @cached_property
    def cell_indices(self) -> Indices:
        """The index in `cells` of each judgement."""
        return number_rows([self.item_codes, self.value_codes])

    @cached_property
    def marginals(self) -> Numbers:
        """The frequency of each value."""
        return sum_by_code(self.cells.values, self.cells.counts)

    @cached_property
    def proportions(self) -> ContingencyCells:
        """`cells`, with the counts of each item scaled to a sum of 1."""
        return self.cells._replace(counts=self.cells.counts / self.item_sizes[self.cells.groups])

    @cached_property
    def item_moments(self) -> tuple[Numbers, Numbers]:
        """The mean of each item's normalized `positions`, and their sum of squared deviations from it."""
        scores = normalize_range(self.positions)[self.cells.values]
        means = self.cells.sum_by_group(scores) / self.item_sizes
        return means, self.cells.sum_by_group(np.square(scores - means[self.cells.groups]))

    @cached_property
    def jackknife(self) -> Jackknife:
        return Jackknife(len(self.item_sizes), self.seed, self.item_documents)

    @cached_property
    def distance(self) -> Distance:
        """The distance function of `level`."""
        if self.level == "masi":
            return MasiDistance([self.format_value(code) for code in range(len(self.marginals))])
        if self.level == "ordinal":
            return SquaredDistance(self.marginals.cumsum() - self.marginals / 2)
        if self.numbers is None or self.level == "nominal":
            return NominalDistance()
        numbers = self.numbers[: len(self.marginals)]
        used_numbers = numbers[self.marginals > 0]
        numbers = numbers.clip(used_numbers[0], used_numbers[-1])
        return RatioDistance(numbers) if self.level == "ratio" else SquaredDistance(numbers)

    @cached_property
    def disagreements(self) -> Numbers:
        """For each item, the mean distance between two of its judgements."""
        return self.compute_disagreements(self.distance)

    @cached_property
    def mismatch_rates(self) -> Numbers:
        """For each item, the proportion of its pairs of judgements that differ."""
        if self.level == "nominal":
            return self.disagreements
        return self.compute_disagreements(NominalDistance())

    def compute_disagreements(self, distance: Distance) -> Numbers:
        """Return, for each item, the mean `distance` between two of its judgements."""
        sums = self.cells.sum_by_group(distance.sum_distances(self.cells))
        pair_counts = self.item_sizes * (self.item_sizes - 1)
        return np.where(np.bincount(self.cells.groups) > 1, sums, 0) / pair_counts


def count_keys(keys: Indices) -> tuple[Indices, Indices]:
    """Return the sorted distinct `keys`, and the frequency of each."""
    if keys.max(initial=0) > 2 * len(keys):
        distinct_keys, counts = np.unique(keys, return_counts=True)
        return distinct_keys.astype(np.intp), counts
    counts = count_codes(keys, int(keys.max(initial=-1)) + 1)
    distinct_keys = np.flatnonzero(counts)
    return distinct_keys, counts[distinct_keys]


def find_first_judgements(item_codes: Indices, annotator_codes: Indices) -> Indices | None:
    """Return each judgement's first occurrence by item and annotator, or None if there are no repeats."""
    if (is_unnamed := annotator_codes == NO_ANNOTATOR).any():  # each is by an annotator of its own
        annotator_codes = np.where(is_unnamed, annotator_codes.max() + is_unnamed.cumsum(), annotator_codes)
    return find_original_rows([item_codes, annotator_codes])
