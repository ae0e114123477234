"""The result of `study analyze`, and its tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...messages import join_names
from ...model.genericity import DIMENSIONS
from ...results.base import Result
from ...results.table import Cell, Table
from ..sentence_context import GENERIC, LABELS, NON_GENERIC

if TYPE_CHECKING:
    from ...analysis.agreement.estimate import Estimate

_RATING_COLUMNS = [name for dimension in DIMENSIONS for name in (dimension, f"{dimension}_ratings")]
ITEM_COLUMNS = ("document", "item", "noun", "label", "concreteness", *_RATING_COLUMNS, "sentence")


@dataclass
class ItemMeans:
    """An item's mean and rating count for each dimension. In `sentence`, `**` encloses the noun."""

    document: str
    item: str
    noun: str | None
    label: str | None
    concreteness: str | None
    means: dict[str, float]
    ratings: dict[str, int]
    sentence: str | None

    def to_row(self) -> list[Cell]:
        """Return the cells for `ITEM_COLUMNS`."""
        cells = (cell for name in DIMENSIONS for cell in (self.means.get(name), self.ratings.get(name)))
        return [self.document, self.item, self.noun, self.label, self.concreteness, *cells, self.sentence]


@dataclass
class DimensionReliability:
    items: int
    raters: int
    ratings: int
    k0: float | None
    icc1: Estimate
    icck: Estimate


@dataclass
class RankSum:
    """Wilcoxon's test on the items' means. `z` is positive where GENERIC items rank higher."""

    items: dict[str, int]
    medians: dict[str, float]
    z: float
    p: float


@dataclass
class ScoreSummary:
    """A score's mean and standard deviation over the outer folds."""

    mean: float
    sd: float


@dataclass
class RegressionScores:
    """A model's test scores. `chosen` counts the outer folds that selected each set of hyperparameters."""

    accuracy: ScoreSummary
    classes: dict[str, dict[str, ScoreSummary]]
    chosen: list[dict[str, Any]]


@dataclass
class AnalysisResult(Result):
    """The result of `analyze`. `not_done` maps each omitted part of the analysis to the reason."""

    seed: int
    labels: dict[str, int]
    reliability: dict[str, DimensionReliability]
    items: list[ItemMeans] = field(repr=False)
    rank_sum: dict[str, RankSum] = field(default_factory=dict)
    regression: dict[str, RegressionScores] = field(default_factory=dict)
    disagreements: list[ItemMeans] = field(default_factory=list, repr=False)
    not_done: dict[str, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)

    def tables(self) -> list[Table]:
        return [
            self._build_reliability_table(),
            self._build_rank_sum_table(),
            self._build_regression_table(),
            self._build_disagreement_table(),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        yield from (f"No {part}: {reason}." for part, reason in self.not_done.items())
        if self.written:
            yield f"Wrote {join_names(self.written)}."
        else:
            yield "-o DIRECTORY writes the histograms and each item's means."

    def _build_reliability_table(self) -> Table:
        rows: list[tuple[Cell, ...]] = []
        for dimension, metrics in self.reliability.items():
            estimates = (*_format_estimate(metrics.icc1), *_format_estimate(metrics.icck))
            rows.append((dimension, metrics.items, metrics.raters, metrics.ratings, *estimates))
        columns = ["dimension", "items", "raters", "ratings", "ICC(1)", "95% CI", "ICC(k)", "95% CI"]
        return Table("Reliability", columns, rows)

    def _build_rank_sum_table(self) -> Table:
        rows: list[tuple[Cell, ...]] = [
            (name, *test.medians.values(), test.z, f"{test.p:.2g}" if test.p else "< 1e-300")
            for name, test in self.rank_sum.items()
        ]
        columns = ["dimension", *(f"median {label}" for label in LABELS), "z", "p"]
        note = f"{self.labels[GENERIC]:,} {GENERIC} and {self.labels[NON_GENERIC]:,} {NON_GENERIC} items."
        return Table("Wilcoxon rank-sum test", columns, rows, note)

    def _build_regression_table(self) -> Table:
        rows = [
            (
                name,
                label,
                *(f"{score.mean:.3f} ± {score.sd:.3f}" for score in (model.accuracy, *prf.values())),
            )
            for name, model in self.regression.items()
            for label, prf in model.classes.items()
        ]
        columns = ["predictors", "class", "accuracy", "precision", "recall", "F1"]
        return Table("Logistic regression", columns, rows, "Mean ± standard deviation over 10 folds.")

    def _build_disagreement_table(self) -> Table:
        rows = [
            (item.item, item.label, *(item.means.get(name) for name in self.rank_sum), item.sentence)
            for item in self.disagreements
        ]
        columns = ["item", "label", *self.rank_sum, "sentence"]
        return Table("Where ratings and label disagree most", columns, rows)


def _format_estimate(estimate: Estimate) -> tuple[Cell, Cell]:
    if estimate.value is None:
        return "undefined", None
    return estimate.value, "{:.3f} to {:.3f}".format(*estimate.ci) if estimate.ci else None
