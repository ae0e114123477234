"""Logistic regression of the gold label on mean ratings, tuned and tested by nested cross-validation."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...optional_dependencies import require_extra
from ...options import ExecutionOptions
from ...pipeline.scheduling import map_in_processes
from ..sentence_context import GENERIC, NON_GENERIC
from .result import RegressionScores, ScoreSummary

with require_extra("study"):
    import sklearn
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
    from sklearn.model_selection import StratifiedKFold
    from threadpoolctl import threadpool_limits

SOLVERS = ("newton-cg", "lbfgs", "liblinear", "sag", "saga")
C_VALUES = (0.001, 0.01, 0.1, 1.0, 10.0)
OUTER_FOLDS, INNER_FOLDS = 10, 5

FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]
IndexArray = NDArray[np.intp]


class Hyperparameters(NamedTuple):
    C: float
    solver: str


class _OuterFold(NamedTuple):
    ratings: FloatArray
    is_generic: BoolArray
    test_ratings: FloatArray
    test_is_generic: BoolArray
    seed: int


def cross_validate(
    predictors: Mapping[str, Sequence[Sequence[float]]],
    is_generic: Sequence[bool],
    seed: int,
    execution: ExecutionOptions,
) -> dict[str, RegressionScores]:
    """Return the scores of a model for each set of `predictors`, all on the same folds."""
    targets = np.array(is_generic)
    folds = [
        _OuterFold(ratings[train], targets[train], ratings[test], targets[test], seed)
        for ratings in map(np.array, predictors.values())
        for train, test in _split_folds(targets, OUTER_FOLDS, seed)
    ]
    outcomes, results = [], map_in_processes(_tune_and_predict, folds, execution.jobs)
    for fold, (parameters, predicted) in zip(folds, results, strict=True):
        outcomes.append((parameters, fold.test_is_generic, predicted))
        if execution.progress:
            execution.progress(len(outcomes), len(folds))
    return {
        name: _summarize_folds(outcomes[index * OUTER_FOLDS :][:OUTER_FOLDS])
        for index, name in enumerate(predictors)
    }


def _split_folds(targets: BoolArray, fold_count: int, seed: int) -> list[tuple[IndexArray, IndexArray]]:
    return list(StratifiedKFold(fold_count, shuffle=True, random_state=seed).split(targets, targets))


def _tune_and_predict(fold: _OuterFold) -> tuple[Hyperparameters, BoolArray]:
    """Return the best hyperparameters on the training items of `fold`, and the test items' predictions."""
    inner_splits = _split_folds(fold.is_generic, INNER_FOLDS, fold.seed)
    accuracies: dict[Hyperparameters, float] = {}
    # For a fit this small, checking its arguments or sharing it among threads takes longer than the fit.
    with (
        threadpool_limits(1),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        for solver in SOLVERS:
            # Each C starts from the solution for the one before, where GridSearchCV would start afresh.
            search = LogisticRegressionCV(
                Cs=C_VALUES,
                l1_ratios=(0,),
                solver=solver,
                cv=inner_splits,
                scoring=_compute_accuracy,
                refit=False,
                random_state=fold.seed,
                use_legacy_attributes=False,
            )
            means = search.fit(fold.ratings, fold.is_generic).scores_.mean(axis=0).ravel()
            accuracies |= {Hyperparameters(c, solver): mean for c, mean in zip(C_VALUES, means, strict=True)}
        best = max(sorted(accuracies), key=accuracies.__getitem__)  # ties go to the strongest penalty
        model = LogisticRegression(C=best.C, solver=best.solver, random_state=fold.seed)
        return best, _predict_generic(model.fit(fold.ratings, fold.is_generic), fold.test_ratings)


def _predict_generic(model: Any, ratings: FloatArray) -> BoolArray:
    predicted: BoolArray = ratings @ model.coef_.ravel() + model.intercept_ > 0
    return predicted


def _compute_accuracy(model: Any, ratings: FloatArray, is_generic: BoolArray) -> float:
    return float(np.mean(_predict_generic(model, ratings) == is_generic))


def _summarize_folds(outcomes: Sequence[tuple[Hyperparameters, BoolArray, BoolArray]]) -> RegressionScores:
    classes = {}
    for label, target in ((GENERIC, True), (NON_GENERIC, False)):
        by_fold = [_compute_prf(gold == target, predicted == target) for _, gold, predicted in outcomes]
        scores = zip(*by_fold, strict=True)
        classes[label] = dict(zip(("precision", "recall", "f1"), map(_summarize_scores, scores), strict=True))
    chosen = Counter(parameters for parameters, _, _ in outcomes).most_common()
    return RegressionScores(
        _summarize_scores([float(np.mean(gold == predicted)) for _, gold, predicted in outcomes]),
        classes,
        [parameters._asdict() | {"folds": fold_count} for parameters, fold_count in chosen],
    )


def _compute_prf(gold: BoolArray, predicted: BoolArray) -> tuple[float, float, float]:
    """Return precision, recall and F1. A class that is never predicted has a precision of 0."""
    correct, support, predicted_count = int(np.sum(gold & predicted)), int(gold.sum()), int(predicted.sum())
    return correct / max(predicted_count, 1), correct / support, 2 * correct / (support + predicted_count)


def _summarize_scores(scores: Sequence[float]) -> ScoreSummary:
    return ScoreSummary(float(np.mean(scores)), float(np.std(scores, ddof=1)))
