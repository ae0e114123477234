"""The entry point of `compare`: ranks systems by one measure, and tests each pair."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from ...exceptions import DataError, UsageError
from ...messages import format_count, join_names
from ...options import OptionKeywords, Paths
from ...reading.gc_control import pause_gc
from ...results.base import Result
from ...results.table import Table
from .evaluator import Evaluator
from .input_setup import Selection
from .paired_tests import SIGNIFICANCE_LEVEL, PairTester, ScoredSystem, SystemPair, assign_group_letters
from .result import INTERVAL_COLUMNS, Evaluation, get_estimate_cells
from .systems import Systems, list_system_sources
from .task import Task

_MAX_DISPLAYED_PAIRS = 45


@dataclass
class RankedSystem:
    """A system's score. Systems that share a letter in `group` cannot be told apart."""

    name: str
    score: float
    ci: tuple[float, float] | None
    group: str


@dataclass
class Comparison(Result):
    """The result of `compare`. `systems` is ordered with the best first."""

    measure: str
    systems: list[RankedSystem]
    pairs: list[SystemPair]
    resampled: str
    unit_count: int
    test: str
    permutations: int
    seed: int
    remarks: list[str]

    def tables(self) -> list[Table]:
        is_percentage = not self.measure.startswith("ratings.")
        system_rows = [
            (
                rank,
                system.name,
                *get_estimate_cells(system.score, system.ci, as_percentage=is_percentage),
                system.group,
            )
            for rank, system in enumerate(self.systems, 1)
        ]
        pair_rows = [
            (
                pair.better,
                pair.worse,
                *get_estimate_cells(pair.difference, pair.ci, as_percentage=is_percentage),
                "< 0.001" if pair.p < 0.001 else f"{pair.p:.3f}",
                "yes" if pair.significant else "no",
            )
            for pair in self.pairs
        ]
        note = (
            f"Intervals and paired {self.test} tests over {format_count(self.unit_count, self.resampled)}. "
            f"Systems that share a letter cannot be told apart at {SIGNIFICANCE_LEVEL}, with Holm's "
            f"correction for {format_count(len(self.pairs), 'comparison')}."
        )
        ties = [f"{pair.better} from {pair.worse}" for pair in self.pairs if not pair.significant]
        verdict = f"The test cannot tell {join_names(ties, 'or', 10)}." if ties else "All systems differ."
        pair_columns = ["better", "worse", "difference", *INTERVAL_COLUMNS, "adjusted p", "differ"]
        return [
            Table(
                f"systems by {self.measure}",
                ["rank", "system", "score", *INTERVAL_COLUMNS, "group"],
                system_rows,
                note,
            ),
            Table("pairs", pair_columns, pair_rows, verdict, _MAX_DISPLAYED_PAIRS),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from self.remarks
        yield from super().get_notes()


@pause_gc()
def compare(
    gold: Paths,
    systems: Systems,
    *,
    measure: str | None = None,
    field: str | None = None,
    gold_annotator: str | None = None,
    system_annotator: str | None = None,
    gold_value: str | None = None,
    system_value: str | None = None,
    train: Paths | None = None,
    seed: int = 0,
    **options: Unpack[OptionKeywords],
) -> Comparison:
    """Rank systems against one gold, with an interval for each and a paired test for each pair.

    Args:
        gold: The gold corpus, key files or table, as for `score`. It is read once.
        systems: A sequence of inputs, a directory whose entries are the systems, or a mapping from names
            to inputs. In an input with several annotators, each of them is a system.
        measure: A measure of `score`, by its path or by enough of its words: `accuracy`, `macro.f1`. The
            default is the first of the `intervals` of `score`.
        field: The field to score, if the inputs have several.
        gold_annotator: The annotator whose answers serve as gold.
        system_annotator: The annotator whose answers are scored in each input.
        gold_value: The column that has the values, if `gold` is a table.
        system_value: The column that has the values, in each system that is a table.
        train: The training corpus, which defines the multiwords that are unseen.
        seed: The seed of the permutations.
        **options: The options that all commands share, as for `score`.

    Returns:
        The systems with the best first, and each pair's difference and p-value.

    Raises:
        UsageError: There are fewer than two systems, or `measure` names no single measure.
        DataError: A system cannot be scored, or `measure` is undefined for it.
    """
    sources = list_system_sources(systems, gold)
    selection = Selection(field, gold_annotator, system_annotator, gold_value, system_value)
    evaluator = Evaluator(gold, list(sources.values()), selection, options, train=train)
    scored: list[ScoredSystem] = []
    remarks: list[str] = []
    for name, evaluation in evaluator.iter_evaluations(list(sources)):
        if not scored:
            path = _resolve_measure(measure, evaluation)
            tester = PairTester(_find_task(evaluation, path, name), path, seed)
        scored.append(tester.score_system(name, _find_task(evaluation, path, name)))
        if not np.isfinite(scored[-1].replicates[0]):
            raise DataError(
                f"{path} is undefined for {name}, because the ratings do not vary: use --measure mae"
            )
        remarks += (f"{name}: {note}" for note in evaluation.result.get_notes())
    if len(scored) < 2:
        raise UsageError(f"compare needs at least two systems, got {len(scored)}; score evaluates one")
    scored.sort(key=lambda system: system.replicates[0] * (1 if tester.measure.is_loss else -1))
    pairs, test, permutation_count = tester.run_paired_tests(scored)
    resampler, ranking = tester.resampler, []
    groups = assign_group_letters([system.name for system in scored], pairs)
    for system, group in zip(scored, groups, strict=True):
        estimate = resampler.build_estimate(system.replicates, system.trial_count, tester.measure.bounds)
        ranking.append(RankedSystem(system.name, float(system.replicates[0]), estimate.ci, group))
    if test == "t":
        remarks.append(
            f"With only {resampler.unit_count} documents the tests have little power. To compare the systems "
            "on one document's items, use --where document=ID."
        )
    return Comparison(
        path,
        ranking,
        pairs,
        resampler.unit_name,
        resampler.unit_count,
        test,
        permutation_count,
        seed,
        remarks,
        read_summary=evaluator.sum_read_summaries(),
    )


def _resolve_measure(query: str | None, evaluation: Evaluation) -> str:
    """Return the shortest path of a measure that has all words of `query`, or the first headline measure."""
    measures = {path: measure for task in evaluation.tasks for path, measure in task.measures.items()}
    headlines = [path for path, measure in measures.items() if measure.is_headline]
    if query is None:
        defaults = [task.get_default_measure() for task in evaluation.tasks]
        if len(defaults) > 1 and defaults[0].startswith(("labels.", "ratings.")):
            raise UsageError(
                f"there are several measures to rank by: use --measure with {join_names(defaults, 'or')}"
            )
        return defaults[0]
    if query in measures:
        return query
    words = _split_words(query)
    matches = [path for path in measures if words and words <= _split_words(path)]
    matches = [path for path in matches if path in headlines] or matches
    depth = min((path.count(".") for path in matches), default=0)
    matches = [path for path in matches if path.count(".") == depth]
    if len(matches) != 1:
        problem = "fits several measures" if matches else "is no measure of these inputs"
        raise UsageError(f"--measure: {query} {problem}: use {join_names(matches or headlines, 'or', 12)}")
    return matches[0]


def _split_words(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.casefold()))


def _find_task(evaluation: Evaluation, path: str, system_name: str) -> Task:
    for task in evaluation.tasks:
        if path in task.measures:
            return task
    raise DataError(f"{system_name} has no answers for {path}; choose what all systems answer with --field")
