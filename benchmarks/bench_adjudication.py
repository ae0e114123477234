"""Dawid-Skene against crowd-kit (`pip install crowd-kit`): accuracy, the fit, and a million judgements."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import Case, make_command, make_script_command

from corpus_tools.analysis.adjudication.dawid_skene import DawidSkeneModel, fit_dawid_skene

CROWD_KIT_SCRIPT = """
import sys, pandas as pd
from crowdkit.aggregation import DawidSkene
answers = pd.read_csv(sys.argv[1], header=0, names=["task", "worker", "label"])
DawidSkene(n_iter=100).fit_predict(answers).to_csv(sys.argv[2])
"""


def fit_model(answers: pd.DataFrame) -> DawidSkeneModel:
    """Fit the model to `answers`, including the encoding of its columns."""
    (items, _), (annotators, names), (values, labels) = (answers[name].factorize() for name in answers)
    return fit_dawid_skene(items, annotators, values, list(names), list(labels))


def predict_labels(answers: pd.DataFrame) -> pd.Series:
    model = fit_model(answers)
    votes = pd.Series(list(zip(answers["worker"], answers["label"], strict=True))).groupby(answers["task"])
    return votes.agg(lambda item_votes: next(iter(model.compute_posterior(list(item_votes)))))


def simulate_answers(item_count: int, pool_size: int = 500) -> pd.DataFrame:
    """Return five simulated labels of four classes for each item, from annotators of varied accuracy."""
    rng, row_count = np.random.default_rng(0), 5 * item_count
    truth = rng.integers(4, size=item_count).repeat(5)
    annotators = (rng.integers(pool_size, size=(item_count, 1)) + 97 * np.arange(5)).ravel() % pool_size
    is_careful = rng.random(row_count) < rng.uniform(0.3, 0.95, pool_size)[annotators]
    labels = np.where(is_careful, truth, rng.integers(4, size=row_count))
    return pd.DataFrame({"item": np.arange(item_count).repeat(5), "annotator": annotators, "label": labels})


def iter_cases(data_directory: Path, temporary_directory: Path) -> Iterator[Case]:
    try:
        from crowdkit.aggregation import DawidSkene
    except ImportError:
        print("Skipped adjudication: crowd-kit is not installed.")
        return
    for directory in sorted((data_directory / "evaluation/crowd").iterdir()):
        answers = pd.read_csv(directory / "answers.csv", header=0, names=["task", "worker", "label"])
        truth = pd.read_csv(directory / "truth.csv", index_col="item")["truth"]
        peer_workload = partial(DawidSkene(n_iter=100).fit_predict, answers)
        accuracy, peer_accuracy = (
            (labels.reindex(truth.index) == truth).mean()
            for labels in (predict_labels(answers), peer_workload())
        )
        name = f"Dawid-Skene, {directory.name}: {accuracy:.1%} against {peer_accuracy:.1%}"
        yield Case(name, partial(fit_model, answers), "crowd-kit", peer_workload, 1 / 3)
    path, output = temporary_directory / "answers.csv", temporary_directory / "estimated.csv"
    simulate_answers(200_000).to_csv(path, index=False)
    workload = make_command("adjudicate", path, "--method", "dawid-skene", "-o", output, "--force")
    peer_command = make_script_command(CROWD_KIT_SCRIPT, path, output)
    yield Case("adjudicate, a million labels", workload, "pandas, crowd-kit", peer_command, None)
