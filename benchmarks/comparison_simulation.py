"""Simulates equal systems, to check the error rate of `compare` and the coverage of its intervals.

python benchmarks/comparison_simulation.py [--runs N]
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import click
import numpy as np

from corpus_tools.analysis.scoring.classification import Classification
from corpus_tools.analysis.scoring.correlation import build_rating_task
from corpus_tools.analysis.scoring.paired_tests import PairTester
from corpus_tools.analysis.scoring.resampling import Resampler
from corpus_tools.analysis.scoring.task import Task, Units
from corpus_tools.table.columns import CategoricalColumn

CLASSES = ["a", "b", "c"]
CLASS_SHARES = [0.6, 0.3, 0.1]
PERMUTATION_COUNT = 999
POPULATION_SCALE = 1000
"""The factor by which the corpus that gives the true value of a measure is larger."""


class Design(NamedTuple):
    name: str
    measure: str
    simulate: Callable[..., list[Task]]
    document_count: int
    document_size: int = 1
    system_count: int = 2


def make_units(document_count, document_size):
    codes = np.arange(document_count).repeat(document_size)
    return Units(CategoricalColumn(list(map(str, range(document_count))), codes))


def simulate_labels(generator, units, system_count, document_spread=0.0):
    """Return equal systems. Items differ in difficulty, and each system has good and bad documents."""
    documents = units.documents.codes
    gold = generator.choice(len(CLASSES), len(documents), p=CLASS_SHARES)
    difficulty, key_codes, tasks = generator.normal(size=len(gold)), {}, []
    for _ in range(system_count):
        skill = 1.5 + document_spread * generator.normal(size=documents.max() + 1)[documents]
        is_right = generator.logistic(size=len(gold)) < skill - difficulty
        labels = np.where(
            is_right, gold, (gold + generator.integers(1, len(CLASSES), len(gold))) % len(CLASSES)
        )
        classification = Classification(
            *(CategoricalColumn(CLASSES, codes) for codes in (gold, labels)), key_codes
        )
        tasks.append(classification.build_task("labels.x", units, {}, {"accuracy": "recall"}, ()))
    return tasks


def simulate_ratings(generator, units, system_count):
    gold, shared_error = generator.normal(size=(2, len(units.documents)))
    predictions = gold + 0.6 * shared_error + 0.6 * generator.normal(size=(system_count, len(gold)))
    return [build_rating_task("x", units, gold, system, {}) for system in predictions]


simulate_documents = partial(simulate_labels, document_spread=0.8)
DESIGNS = [
    Design("200 items", "labels.x.accuracy", simulate_labels, 200),
    Design("200 items", "labels.x.macro.f1", simulate_labels, 200),
    Design("200 items, 5 systems", "labels.x.macro.f1", simulate_labels, 200, system_count=5),
    Design("30 documents of 40 items", "labels.x.accuracy", simulate_documents, 30, 40),
    Design("3 documents of 200 items", "labels.x.accuracy", simulate_documents, 3, 200),
    Design("8 documents of 40 items", "labels.x.macro.f1", simulate_documents, 8, 40),
    *(
        Design("100 items", f"ratings.x.{name}", simulate_ratings, 100)
        for name in ("pearson", "spearman", "mae")
    ),
]


def simulate_design(design, run_count):
    """Return the rate of runs with a significant pair, and the coverage of scores and of differences."""
    generator = np.random.default_rng(0)
    population = make_units(design.document_count * POPULATION_SCALE, design.document_size)
    [task] = design.simulate(generator, population, 1)
    measure = task.measures[design.measure]
    true_value = measure.compute(Resampler(population, 0).sum_blocks(task).sum(axis=0))
    units, outcomes = make_units(design.document_count, design.document_size), []
    for seed in range(run_count):
        tasks = design.simulate(generator, units, design.system_count)
        tester = PairTester(tasks[0], design.measure, seed, PERMUTATION_COUNT)
        systems = [tester.score_system(str(index), task) for index, task in enumerate(tasks)]
        low, high = tester.resampler.build_estimate(
            systems[0].replicates, systems[0].trial_count, measure.bounds
        ).ci
        pairs = tester.run_paired_tests(systems).pairs
        covers_zero = np.mean([pair.ci[0] <= 0 <= pair.ci[1] for pair in pairs])
        outcomes.append((any(pair.significant for pair in pairs), low <= true_value <= high, covers_zero))
    return np.mean(outcomes, axis=0)


@click.command()
@click.option("--runs", default=400, help="Simulated corpora for each design.")
def main(runs):
    print("| design | measure | equal systems differ | score covered | difference covered |")
    print("|---|---|--:|--:|--:|")
    for design in DESIGNS:
        rates = " | ".join(f"{rate:.1%}" for rate in simulate_design(design, runs))
        print(f"| {design.name} | {design.measure.partition('.x.')[2]} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
