"""Metrics and tables for classification, with one label or a set of labels for each item."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...results.table import Cell, Proportion, Table
from ...table.columns import CategoricalColumn
from .counts import COUNT_KEYS, PRF_KEYS, CountMatrix, ScoreMetrics, sum_prf
from .scorer import Excerpts
from .task import Task, Units, WrongItem

UNANSWERED = "(no answer)"
METRIC_COLUMNS = (*COUNT_KEYS, "precision", "recall", "F1")
_WHOLE_ITEM = ("item",)
_MAX_DISPLAYED_ROWS = 40
_MAX_MATRIX_HEADER_WIDTH = 80


class Classification:
    """Compares the values `gold` and `system` of the same items. In `system`, "" is an unanswered item.

    `split_value` returns the classes that a value consists of. Each distinct pair of values is counted once.
    """

    def __init__(
        self,
        gold: CategoricalColumn,
        system: CategoricalColumn,
        key_codes: dict[Hashable, int],
        split_value: Callable[[str], Collection[str]] = lambda value: [value] if value else [],
    ) -> None:
        self._gold, self._system = gold, system
        keys = gold.codes.astype(np.int64) * len(system.categories) + system.codes
        pair_keys, self._pair_codes, pair_counts = np.unique(keys, return_inverse=True, return_counts=True)
        self._pairs = [
            (gold.categories[key // len(system.categories)], system.categories[key % len(system.categories)])
            for key in pair_keys.tolist()
        ]
        self._pair_counts = pair_counts
        self._counts = CountMatrix(key_codes, [_WHOLE_ITEM])
        self._classes: set[str] = set()
        for row, (gold_value, system_value) in enumerate(self._pairs):
            expected, predicted = set(split_value(gold_value)), set(split_value(system_value))
            self._counts.add(row, _WHOLE_ITEM, expected == predicted, bool(system_value), 1)
            for name in sorted(expected | predicted):
                self._counts.add(row, name, name in expected & predicted, name in predicted, name in expected)
            self._classes |= expected | predicted
        self._pair_statistics = self._counts.build_matrix(len(self._pairs))

    def compute_metrics(self) -> tuple[ScoreMetrics, ScoreMetrics]:
        """Return the metrics of whole items, and the averages, per-class metrics and confusion matrix.

        `macro` averages over the classes of gold and the system, and `macro_gold` over those of gold.
        """
        sums = self._pair_counts @ self._pair_statistics
        metrics = self._counts.compute_metrics(sums)
        classes = {name: metrics[name] for name in sorted(self._classes)}
        confusion: dict[str, dict[str, int]] = {}
        for (gold, system), count in sorted(zip(self._pairs, self._pair_counts.tolist(), strict=True)):
            confusion.setdefault(gold, {})[system or UNANSWERED] = count
        return metrics[_WHOLE_ITEM], {
            "micro": sum_prf(classes.values()),
            **{average: self._counts.compute_average(sums, average) for average in ("macro", "macro_gold")},
            "classes": classes,
            "confusion": confusion,
        }

    def build_task(
        self,
        path: str,
        units: Units,
        excerpts: Excerpts,
        item_measures: Mapping[str, str],
        headlines: Collection[str],
    ) -> Task:
        """Return the task whose measures are named below `path`, and of which `headlines` get intervals.

        `item_measures` maps a name, such as `accuracy`, to the one of `PRF_KEYS` that it is for whole items.
        """
        whole_item = dict(self._counts.iter_measures("", _WHOLE_ITEM))
        measures = {f"{path}.{name}": whole_item[f".{key}"] for name, key in item_measures.items()}
        for average in ("micro", "macro", "macro_gold"):
            measures.update(self._counts.iter_average_measures(path, average))
        for name in sorted(self._classes):
            measures.update(self._counts.iter_measures(f"{path}.classes.{name}", name))
        for name in headlines:
            measures[f"{path}.{name}"] = replace(measures[f"{path}.{name}"], is_headline=True)
        return Task(
            units,
            lambda rows: self._pair_statistics[self._pair_codes[rows]],
            measures,
            lambda: self._iter_errors(path.removeprefix("labels."), units, excerpts),
        )

    def _iter_errors(self, field: str, units: Units, excerpts: Excerpts) -> Iterator[WrongItem]:
        is_wrong = self._pair_statistics[:, [0]].toarray().ravel() == 0
        for row in np.flatnonzero(is_wrong[self._pair_codes]).tolist():
            yield build_wrong_item(units, row, excerpts, field, self._gold[row], self._system[row])


def build_wrong_item(
    units: Units, row: int, excerpts: Excerpts, field: str, gold: str | float, system: str | float
) -> WrongItem:
    """Return the error in the item `row` of `units`. An empty `system` is shown as unanswered."""
    document, item = units.documents[row], units.items[row] if units.items else ""
    context = excerpts.get((document, units.layer, item), "")
    return WrongItem(document, item, field, gold, UNANSWERED if system == "" else system, context)


def get_prf_cells(metrics: Mapping[str, float]) -> list[Proportion]:
    """Return the precision, recall and F1 in `metrics` as percentage cells."""
    return [Proportion(metrics[key]) for key in PRF_KEYS]


def get_metric_cells(metrics: ScoreMetrics) -> list[Cell]:
    """Return the cells of `METRIC_COLUMNS`."""
    return [*(metrics[key] for key in COUNT_KEYS), *get_prf_cells(metrics)]


def iter_class_tables(title: str, metrics: ScoreMetrics) -> Iterator[Table]:
    """Yield the table of per-class metrics and the confusion matrix."""
    classes, confusion = metrics["classes"], metrics["confusion"]
    rows = [(name, prf["total"], prf["attempted"], *get_prf_cells(prf)) for name, prf in classes.items()]
    columns = ["class", "gold", "system", "precision", "recall", "F1"]
    yield Table(f"{title}: classes", columns, rows, max_rows=_MAX_DISPLAYED_ROWS)
    values = {value for gold, row in confusion.items() for value in (gold, *row)}
    columns = sorted(values, key=lambda value: (value == UNANSWERED, value))
    if sum(map(len, columns)) <= _MAX_MATRIX_HEADER_WIDTH:
        rows = [(gold, *(row.get(column, 0) for column in columns)) for gold, row in confusion.items()]
        yield Table(f"{title}: confusion", ["gold \\ system", *columns], rows)
    else:
        rows = [(gold, system, count) for gold, row in confusion.items() for system, count in row.items()]
        yield Table(f"{title}: confusion", ["gold", "system", "items"], rows, max_rows=_MAX_DISPLAYED_ROWS)
