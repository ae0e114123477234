"""How often the 95% intervals of `agree` contain the true value, on simulated annotations.

Run `python benchmarks/coverage.py [RUNS]`. It prints a Markdown table, and exits with 1 if a design is out
of bounds. The true value of a coefficient is its value on one very large sample of the same design.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from corpus_tools.analysis.agreement.coefficients import COEFFICIENT_FUNCTIONS
from corpus_tools.analysis.agreement.estimate import Estimate
from corpus_tools.analysis.agreement.options import AgreementOptions
from corpus_tools.analysis.agreement.reliability_data import ReliabilityData
from corpus_tools.analysis.agreement.spans import SpanDocument, SpanLayer, compute_span_agreement
from corpus_tools.analysis.matching.annotations import SpanAnnotation
from corpus_tools.table.columns import Indices, factorize_numbers

MIN_COVERAGE, MAX_PLAIN_COVERAGE = 0.90, 0.98
Estimates = dict[str, Estimate]


class Design(NamedTuple):
    """`simulate` takes a generator and a factor on the number of units. `scale` gives the large sample."""

    name: str
    simulate: Callable[[np.random.Generator, int], Estimates]
    keys: tuple[str, ...]
    scale: int
    is_plain: bool = False


def estimate_coefficients(data: ReliabilityData) -> Estimates:
    return {key: estimate for function in COEFFICIENT_FUNCTIONS for key, estimate in function(data)}


def list_judgements(item_sizes: Indices) -> tuple[Indices, Indices, list[str]]:
    """Return the item and the annotator of each judgement, and the annotators' names."""
    items = np.arange(len(item_sizes)).repeat(item_sizes)
    annotators = np.arange(len(items)) - (item_sizes.cumsum() - item_sizes)[items]
    return items, annotators, [f"r{index}" for index in range(item_sizes.max())]


def simulate_labels(
    rng: np.random.Generator,
    scale: int,
    *,
    units: int,
    unit_size: int = 1,
    raters: int = 2,
    shares: tuple[float, ...] = (0.5, 0.3, 0.2),
    skill: tuple[float, float] = (0.8, 0.8),
    lemmas: int = 0,
) -> Estimates:
    """A rater gives the true label with the unit's probability, uniform in `skill`, and otherwise guesses."""
    item_units = np.arange(units * scale).repeat(unit_size)
    items, annotators, names = list_judgements(np.full(len(item_units), raters))
    is_correct = rng.random(len(items)) < rng.uniform(*skill, units * scale)[item_units][items]
    truth, guesses = (rng.choice(len(shares), size, p=shares) for size in (len(item_units), len(items)))
    values, strata = np.where(is_correct, truth[items], guesses), np.arange(len(item_units)) % (lemmas or 1)
    labels = [f"l{index}" for index in range(len(shares) * (lemmas or 1))]
    data = ReliabilityData(items, annotators, values + len(shares) * strata[items], names, labels, None)
    data.item_documents = item_units if unit_size > 1 else None
    data.item_strata = strata if lemmas else None
    return estimate_coefficients(data)


def simulate_ratings(
    rng: np.random.Generator,
    scale: int,
    *,
    item_sizes: tuple[int, ...],
    units: int,
    unit_size: int = 1,
    noise: tuple[float, float] = (1, 1),
    points: int = 0,
) -> Estimates:
    """A rating is the item's normal effect plus noise, whose deviation is uniform in `noise` by unit."""
    item_units = np.arange(units * scale).repeat(unit_size)
    items, annotators, names = list_judgements(np.resize(item_sizes, len(item_units)))
    deviations = rng.uniform(*noise, units * scale)[item_units][items]
    scores = rng.normal(size=len(item_units))[items] + deviations * rng.normal(size=len(items))
    numbers, values = factorize_numbers(
        (scores + (points + 1) / 2).round().clip(1, points) if points else scores
    )
    data = ReliabilityData(items, annotators, values, names, (), numbers, "interval")
    data.item_documents = item_units if unit_size > 1 else None
    return estimate_coefficients(data)


def simulate_spans(
    rng: np.random.Generator, scale: int, *, documents: int, mentions: int, recall: tuple[float, float]
) -> Estimates:
    """Two annotators find each mention with the document's `recall`, and shorten a tenth of their spans."""
    if documents == 1:
        mentions, scale = mentions * scale, 1
    shape = documents * scale, mentions, 2
    is_found = rng.random(shape) < rng.uniform(*recall, (shape[0], 1, 1))
    begins = 50 * np.indices(shape)[1]
    ends = begins + rng.integers(4, 12, (*shape[:2], 1)) - 2 * (rng.random(shape) < 0.1)
    layer = SpanLayer(
        "spans", None, [SpanDocument({"A", "B"}, [], str(i), 50 * mentions, {}) for i in range(shape[0])]
    )
    for document, _, annotator, begin, end in np.c_[
        np.argwhere(is_found), begins[is_found], ends[is_found]
    ].tolist():
        annotation = SpanAnnotation("", (("", ((begin, end),)),), "AB"[annotator], gold=False, answers=())
        layer.documents[document].annotations.append(annotation)
    result = compute_span_agreement(layer, AgreementOptions(brief=True))
    return {"exact F1": result.f1["exact"], "alpha_unitizing": result.alpha_unitizing}


def iter_designs() -> Iterator[Design]:
    labels, ratings = ("alpha", "cohen_kappa", "ac1", "agreement"), ("alpha", "icc1", "icck")
    spans = ("exact F1", "alpha_unitizing")
    for count in (30, 200):
        simulate = partial(simulate_labels, units=count)
        yield Design(
            f"{count} items, 3 labels, 2 raters", simulate, labels, 1_000_000 // count, is_plain=True
        )
    simulate = partial(simulate_labels, units=100, raters=5)
    yield Design(
        "100 items, 3 labels, 5 raters", simulate, ("alpha", "fleiss_kappa", "ac1"), 5000, is_plain=True
    )
    simulate = partial(simulate_ratings, units=50, item_sizes=(5,))
    yield Design("50 items, 5 normal ratings", simulate, (*ratings, "icc2", "icc3"), 4000, is_plain=True)
    simulate = partial(simulate_ratings, units=100, item_sizes=(2,), points=5)
    yield Design(
        "100 items, 5 points, 2 raters", simulate, ("alpha", "weighted_kappa", "ac2"), 9000, is_plain=True
    )
    simulate = partial(simulate_labels, units=20, unit_size=20)
    yield Design("20 documents of equal difficulty", simulate, labels, 2500, is_plain=True)
    simulate = partial(simulate_spans, documents=1, mentions=60, recall=(0.8, 0.8))
    yield Design("60 spans in one document", simulate, spans, 1000, is_plain=True)
    for count in (5, 20):
        simulate = partial(simulate_labels, units=count, unit_size=30, skill=(0.3, 1))
        yield Design(f"{count} documents that differ in difficulty", simulate, labels, 40_000 // count)
    simulate = partial(simulate_ratings, units=10, unit_size=20, item_sizes=(3,), noise=(0.3, 1.5), points=7)
    yield Design("ratings in 10 documents that differ", simulate, (*ratings, "icc2"), 4000)
    simulate = partial(simulate_spans, documents=5, mentions=20, recall=(0.4, 1))
    yield Design("spans in 5 documents that differ", simulate, spans, 1000)
    for raters in (2, 3):
        simulate = partial(simulate_labels, units=50, raters=raters, shares=(0.95, 0.05))
        keys = ("alpha", "cohen_kappa" if raters == 2 else "fleiss_kappa", "ac1", "agreement")
        yield Design(f"a 5% label in 50 items, {raters} raters", simulate, keys, 30_000)
    simulate = partial(simulate_ratings, units=100, item_sizes=(2, 2, 2, 2, 20))
    yield Design("100 items with 2 or 20 ratings", simulate, ratings, 2000)
    simulate = partial(simulate_ratings, units=100, item_sizes=(3, 5, 5, 6, 7), points=7)
    yield Design("100 items with 3 to 7 ratings", simulate, ratings, 2000)
    simulate = partial(simulate_labels, units=200, lemmas=10)
    yield Design("senses of 10 lemmas, 20 items each", simulate, labels[:3], 5000)


def measure_coverage(design: Design, run_count: int) -> tuple[dict[str, float], float]:
    """Return the coverage of the intervals given, by coefficient, and the largest share withheld."""
    rng = np.random.default_rng(0)
    truth = design.simulate(rng, design.scale)
    given_counts: Counter[str] = Counter()
    covered_counts: Counter[str] = Counter()
    for _ in range(run_count):
        estimates = design.simulate(rng, 1)
        for key in design.keys:
            if interval := estimates[key].ci:
                given_counts[key] += 1
                covered_counts[key] += interval[0] <= truth[key].value <= interval[1]
    coverages = {key: covered_counts[key] / given_counts[key] for key in design.keys}
    return coverages, 1 - min(given_counts.values()) / run_count


def main(run_count: int = 1000) -> int:
    print("| design | coverage, % | withheld, % |\n|---|---|---|")
    failure_count = 0
    for design in iter_designs():
        coverages, withheld_share = measure_coverage(design, run_count)
        cells = ", ".join(f"{key} {100 * coverage:.1f}" for key, coverage in coverages.items())
        name = f"{design.name} (plain)" if design.is_plain else design.name
        print(f"| {name} | {cells} | {100 * withheld_share:.0f} |", flush=True)
        max_coverage = MAX_PLAIN_COVERAGE if design.is_plain else 1
        failure_count += sum(not MIN_COVERAGE <= coverage <= max_coverage for coverage in coverages.values())
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
