"""The alternative annotator test (Calderon, Reichart and Dror 2025): could a candidate replace a person?"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...exceptions import UsageError
from ...messages import suggest_choice
from ...table.columns import Indices, Numbers
from ...table.conventions import Measurement
from ...table.judgement_table import JudgementTable
from .encoding import encode_field
from .estimate import normalize_range
from .options import AgreementOptions
from .reliability_data import NO_ANNOTATOR, ReliabilityData
from .spans import SpanLayer

MIN_SHARED_ITEMS = 30
_FALSE_DISCOVERY_RATE = 0.05
_MIN_WINNING_RATE = 0.5
# Distances on the normalized scale that differ by less are a tie.
_TIE_TOLERANCE = 1e-9


@dataclass(slots=True)
class CandidateComparison:
    """The candidate against one annotator. `advantage` is the share of `items` that it wins or ties."""

    annotator: str
    items: int
    advantage: float
    p: float
    won: bool


@dataclass(slots=True)
class CandidateTest:
    """The test of one candidate. If it cannot be run, `reason` says why and the figures are None.

    Attributes:
        epsilon: The share of items by which the candidate may trail an annotator.
        winning_rate: The share of the annotators whom the candidate could replace.
        advantage_probability: The mean of `advantage` over `annotators`.
        passed: Whether `winning_rate` is at least 0.5.
        items: The number of items that the candidate and at least two annotators judged.
        skipped_annotators: The number of annotators with too few of those items.
    """

    epsilon: float
    winning_rate: float | None = None
    advantage_probability: float | None = None
    passed: bool | None = None
    items: int = 0
    skipped_annotators: int = 0
    annotators: list[CandidateComparison] = field(default_factory=list)
    reason: str | None = None


def check_candidate_names(names: Sequence[str], table: JudgementTable, layers: dict[str, SpanLayer]) -> None:
    """Raise `UsageError` if one of `names` is no annotator of `table` or of the span `layers`."""
    if not names:
        return
    known_names = {*filter(None, table.annotator.list_values())}.union(
        *(document.annotators for layer in layers.values() for document in layer.documents)
    )
    for name in names:
        if name not in known_names:
            raise UsageError(
                f"--candidate {name!r} is no annotator: {suggest_choice(name, sorted(known_names))}"
            )


def remove_candidate_spans(layer: SpanLayer, names: Sequence[str]) -> SpanLayer:
    """Return `layer` without the annotators `names` and their annotations."""
    documents = [
        document._replace(
            annotators=document.annotators.difference(names),
            annotations=[
                annotation for annotation in document.annotations if annotation.annotator not in names
            ],
        )
        for document in layer.documents
    ]
    return layer._replace(documents=documents)


def run_candidate_tests(
    table: JudgementTable, measurement: Measurement, settings: AgreementOptions
) -> dict[str, CandidateTest]:
    """Test each of `settings.candidates` on the one field in `table`, without the other candidates."""
    settings = replace(settings, repeats="first") if settings.repeats == "keep" else settings
    tests = {}
    for name in settings.candidates:
        other_names = set(settings.candidates) - {name}
        rows = table.take(~table.annotator.build_mask(other_names.__contains__))
        tests[name] = _run_test(encode_field(rows, measurement, settings).data, name, settings.epsilon)
    return tests


def _run_test(data: ReliabilityData, name: str, epsilon: float) -> CandidateTest:
    """Test the candidate `name`. `data` has its judgements and the people's, and none is a repeat."""
    if name not in data.annotators:
        return CandidateTest(epsilon, reason="it did not judge this field")
    if data.annotator_codes.min() == NO_ANNOTATOR:
        return CandidateTest(epsilon, reason="some judgements name no annotator")
    if data.is_ordered and data.numbers is None and data.level != "ordinal":
        return CandidateTest(epsilon, reason="some values are not numbers; name them with --missing")
    is_candidate = data.annotator_codes == data.annotators.index(name)
    candidate_values = np.full(len(data.item_sizes), -1)
    candidate_values[data.item_codes[is_candidate]] = data.value_codes[is_candidate]
    is_shared = (candidate_values >= 0) & (data.item_sizes > 2)
    people = data.take(is_shared[data.item_codes] & ~is_candidate)
    item_counts = np.bincount(people.annotator_codes, minlength=len(data.annotators))
    tested = np.flatnonzero(item_counts >= MIN_SHARED_ITEMS)
    result = CandidateTest(epsilon, items=int(np.count_nonzero(is_shared)))
    result.skipped_annotators = int(np.count_nonzero(item_counts)) - len(tested)
    if not len(tested):
        result.reason = f"no annotator has {MIN_SHARED_ITEMS} items that it and another annotator judged"
        return result
    outcomes = _compare_with_remaining(people, candidate_values[people.item_codes])
    item_counts = item_counts[tested]
    means, squares, advantages = (
        np.bincount(people.annotator_codes, statistic)[tested] / item_counts
        for statistic in (outcomes, outcomes**2, outcomes <= 0)
    )
    p_values = _compute_p_values(means - epsilon, np.maximum(squares - means**2, 0), item_counts)
    is_rejected = p_values <= _find_rejection_threshold(p_values)
    result.annotators = [
        CandidateComparison(data.annotators[code], *figures)
        for code, *figures in zip(
            *(column.tolist() for column in (tested, item_counts, advantages, p_values, is_rejected)),
            strict=True,
        )
    ]
    result.winning_rate, result.advantage_probability = float(is_rejected.mean()), float(advantages.mean())
    result.passed = result.winning_rate >= _MIN_WINNING_RATE
    return result


def _compare_with_remaining(people: ReliabilityData, candidate_values: Indices) -> Numbers:
    """Return, for each judgement, 1 if it is closer to the item's others than the candidate, -1 or 0."""
    items, values = people.item_codes, people.value_codes
    if people.is_ordered:
        # The root mean squared difference from the others grows with the distance from their mean.
        positions = normalize_range(people.positions)
        scores = positions[values]
        other_means = (np.bincount(items, scores)[items] - scores) / (people.item_sizes[items] - 1)
        leads = np.abs(positions[candidate_values] - other_means) - np.abs(scores - other_means)
    else:
        is_equal = values == candidate_values
        candidate_matches = np.bincount(items, is_equal)[items] - is_equal
        leads = people.cells.counts[people.cell_indices] - 1 - candidate_matches
    return np.where(np.abs(leads) > _TIE_TOLERANCE, np.sign(leads), 0.0)


def _compute_p_values(differences: Numbers, variances: Numbers, sizes: Indices) -> Numbers:
    """Return the p-value of each one-sided t-test that a mean difference is below 0."""
    from scipy.special import stdtr

    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = stdtr(sizes - 1, differences / np.sqrt(variances / (sizes - 1)))
    return np.nan_to_num(p_values, nan=1).astype(float)


def _find_rejection_threshold(p_values: Numbers) -> float:
    """Return the largest p-value that the Benjamini-Yekutieli procedure rejects, or -1 if there is none."""
    ranks, ascending = np.arange(1, len(p_values) + 1), np.sort(p_values)
    limits = ranks * _FALSE_DISCOVERY_RATE / (len(ranks) * (1 / ranks).sum())
    return float(ascending[ascending <= limits].max(initial=-1))
