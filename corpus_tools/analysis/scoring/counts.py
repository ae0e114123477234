"""Precision, recall and F1, from counts that are kept for each unit and each key, such as a class."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...table.columns import Numbers
from .task import Measure

ScoreMetrics = dict[str, Any]
COUNT_KEYS = ("correct", "attempted", "total")
_FRACTIONS: dict[str, Callable[[Any, Any, Any], tuple[Any, Any]]] = {
    "precision": lambda correct, attempted, total: (correct, attempted),
    "recall": lambda correct, attempted, total: (correct, total),
    "f1": lambda correct, attempted, total: (2 * correct, attempted + total),
}
PRF_KEYS = tuple(_FRACTIONS)


class CountMatrix:
    """Builds a sparse matrix that has the three columns `COUNT_KEYS` for each key.

    `key_codes` is shared by all systems that are scored against one gold, so their columns correspond.
    The `reserved_keys` come first, and all other keys are the classes that an average covers.
    """

    def __init__(self, key_codes: dict[Hashable, int], reserved_keys: Collection[Hashable] = ()) -> None:
        self._key_codes, self._reserved_count = key_codes, len(reserved_keys)
        self._entries: list[tuple[int, int, float, float, float]] = []
        for key in reserved_keys:
            self._get_code(key)

    def add(self, row: int, key: Hashable, correct: float, attempted: float, total: float) -> None:
        self._entries.append((row, self._get_code(key), correct, attempted, total))

    def build_matrix(self, row_count: int) -> csr_array:
        entries = np.array(self._entries, np.float64).reshape(-1, 5)
        rows, codes = entries[:, :2].astype(np.int32).T
        columns = (3 * codes[:, None] + np.arange(3, dtype=np.int32)).ravel()
        matrix = csr_array(
            (entries[:, 2:].ravel(), (rows.repeat(3), columns)), shape=(row_count, 3 * len(self._key_codes))
        )
        matrix.eliminate_zeros()
        return matrix

    def compute_metrics(self, sums: Numbers) -> defaultdict[Hashable, ScoreMetrics]:
        """Return the counts, precision, recall and F1 of each key, from the column `sums`."""
        counts = zip(self._key_codes, sums.reshape(-1, 3).tolist(), strict=False)
        return defaultdict(lambda: compute_prf(0, 0, 0), {key: compute_prf(*row) for key, row in counts})

    def iter_measures(
        self, path: str, key: Hashable, headlines: Collection[str] = ()
    ) -> Iterator[tuple[str, Measure]]:
        """Yield the precision, recall and F1 of `key`. Call it before `build_matrix`."""
        start = 3 * self._get_code(key)
        return _iter_measures(path, slice(start, start + 3), _compute_pooled, headlines)

    def iter_average_measures(
        self, path: str, average: str, headlines: Collection[str] = ()
    ) -> Iterator[tuple[str, Measure]]:
        """Yield the `micro`, `macro` or `macro_gold` average of precision, recall and F1 over the classes."""
        columns = slice(3 * self._reserved_count, None)
        compute_macro = partial(_compute_macro, gold_only=average == "macro_gold")
        compute = _compute_pooled if average == "micro" else compute_macro
        return _iter_measures(f"{path}.{average}", columns, compute, headlines)

    def compute_average(self, sums: Numbers, average: str) -> ScoreMetrics:
        measures = dict(self.iter_average_measures("", average))
        return {name: float(measures[f".{average}.{name}"].compute(sums)) for name in PRF_KEYS}

    def drop_unused_classes(self, matrix: csr_array) -> csr_array:
        """Return `matrix` without the classes that none of its rows count. Averages are unchanged."""
        codes = np.union1d(np.arange(self._reserved_count), matrix.indices // 3)
        return csr_array(matrix[:, (3 * codes[:, None] + np.arange(3)).ravel()])

    def _get_code(self, key: Hashable) -> int:
        return self._key_codes.setdefault(key, len(self._key_codes))


def compute_prf(correct: float, attempted: float, total: float) -> ScoreMetrics:
    """Return the counts with precision, recall and F1. A metric is 0 if its denominator is 0."""
    counts = list(map(_round_near_integer, (correct, attempted, total)))
    fractions = {name: get_fraction(*counts) for name, get_fraction in _FRACTIONS.items()}
    ratios = {name: part / whole if whole else 0.0 for name, (part, whole) in fractions.items()}
    return dict(zip(COUNT_KEYS, counts, strict=True)) | ratios


def sum_prf(metrics: Iterable[ScoreMetrics]) -> ScoreMetrics:
    """Return the metrics of the pooled counts of `metrics`."""
    metrics = list(metrics)
    return compute_prf(*(sum(counts[key] for counts in metrics) for key in COUNT_KEYS))


def _iter_measures(
    path: str, columns: slice, compute: Callable[[slice, str, Numbers], Numbers], headlines: Collection[str]
) -> Iterator[tuple[str, Measure]]:
    for name in ("f1", "precision", "recall"):
        count_trials = partial(_count_trials, columns, name)
        yield (
            f"{path}.{name}",
            Measure(partial(compute, columns, name), count_trials, is_headline=name in headlines),
        )


def _pool_fraction(columns: slice, name: str, sums: Numbers) -> tuple[Numbers, Numbers]:
    return _FRACTIONS[name](*(count.sum(axis=-1) for count in _split_counts(sums[..., columns])))


def _compute_pooled(columns: slice, name: str, sums: Numbers) -> Numbers:
    return _divide(*_pool_fraction(columns, name, sums))


def _count_trials(columns: slice, name: str, sums: Numbers) -> Numbers:
    return _pool_fraction(columns, name, sums)[1] / (2 if name == "f1" else 1)


def _compute_macro(columns: slice, name: str, sums: Numbers, *, gold_only: bool) -> Numbers:
    """Return the mean of `name` over the classes that gold or, unless `gold_only`, the system uses."""
    correct, attempted, total = _split_counts(sums[..., columns])
    # Subtracting fractional credits leaves rounding error where a class is absent.
    is_used = (total if gold_only else attempted + total) > 1e-9
    ratios = _divide(*_FRACTIONS[name](correct, attempted, total))
    return _divide(ratios.sum(axis=-1, where=is_used), is_used.sum(axis=-1))


def _split_counts(sums: Numbers) -> list[Numbers]:
    return [sums[..., offset::3] for offset in range(3)]


def _divide(numerator: Numbers, denominator: Numbers) -> Numbers:
    quotient: Numbers = np.divide(
        numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator > 1e-9
    )
    return quotient


def _round_near_integer(count: float) -> float:
    """Remove the floating-point error from a sum, such as one of thirds, that should be an integer."""
    return round(count) if abs(count - round(count)) <= 1e-10 * count else count
