"""Labels, label sets and ratings of predefined items, from the judgement table."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....exceptions import DataError
from ....messages import format_count, join_names, quote_value
from ....model import split_labels
from ....results.table import Proportion, Table
from ....table.columns import CategoricalColumn, Indices, count_distinct_rows, find_first_indices
from ..classification import Classification, get_prf_cells, iter_class_tables
from ..correlation import build_rating_task
from ..counts import COUNT_KEYS
from ..field_values import FieldValues, choose_kinds
from ..item_matching import NO_MATCH, group_by_item, match_items
from ..result import Evaluation, Scores
from ..scorer import Excerpts, ScoringContext, reject_second_system
from ..task import Task, Units

_LABEL_HEADLINES = ("accuracy", "micro.f1", "macro.f1")


class FieldPair(NamedTuple):
    """The values of one field in gold and in the system, and the name that it is reported under."""

    name: str
    gold: FieldValues
    system: FieldValues


@dataclass
class FieldScores(Scores):
    """`scores` has `labels` and `ratings`, each with the metrics of its fields."""

    counted: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """For each field, the annotators who count as `gold` and as the `system`."""

    def build_measure_tables(self) -> list[Table]:
        labels, ratings = self.scores.get("labels", {}), self.scores.get("ratings", {})
        label_rows = [
            (
                name,
                metrics["total"],
                metrics["attempted"],
                Proportion(metrics["accuracy"]),
                average,
                *get_prf_cells(metrics[average]),
            )
            for name, metrics in labels.items()
            for average in ("micro", "macro")
        ]
        rating_keys = ("total", "attempted", "pearson", "spearman", "mae")
        rating_rows = [(name, *map(metrics.get, rating_keys)) for name, metrics in ratings.items()]
        columns, note = ["field", "items", "answered"], " ".join(self._describe_sources())
        summaries = [
            Table("labels", [*columns, "accuracy", "mean", "precision", "recall", "F1"], label_rows, note),
            Table("ratings", [*columns, "Pearson", "Spearman", "MAE"], rating_rows, note),
        ]
        details = (table for name, metrics in labels.items() for table in iter_class_tables(name, metrics))
        return [*(table for table in summaries if table.rows), *details]

    def _describe_sources(self) -> Iterator[str]:
        sources = dict.fromkeys(
            tuple(join_names(names, max_items=10) for names in sides.values())
            for sides in self.counted.values()
        )
        return (f"Scored {system} against {gold}." for gold, system in sources)


def evaluate_fields(
    pairs: list[FieldPair], documents_by_text: Mapping[str, str], excerpts: Excerpts, context: ScoringContext
) -> Evaluation:
    """Score each of `pairs`. See `match_items` for `documents_by_text`."""
    result, tasks = FieldScores({}), []
    ignored: Counter[str] = Counter()
    for pair in pairs:
        gold, system = pair.gold, pair.system
        first_rows, item_codes = group_by_item(gold.table)
        items = gold.table.take(first_rows)
        units = Units(items.document, items.layer[0], items.item)
        answer_rows = _select_answers(
            pair, match_items(items, system.table, documents_by_text), len(items), ignored
        )
        is_answered = answer_rows != NO_MATCH
        if missing_count := int(np.count_nonzero(~is_answered)):
            first_id = items.item[int(is_answered.argmin())]
            result.remarks.append(
                f"{pair.name}: the system left out {format_count(missing_count, 'item')}, such as "
                f"{quote_value(first_id)}. A missing label counts as wrong, and a missing rating is excluded."
            )
        kinds = choose_kinds(gold, system, has_one_value=len(items) == len(gold.table))
        if len(kinds) > 1:
            result.remarks.append(
                f"{pair.name}: the integers may be class codes or ratings, so both are scored; "
                "--scale LOW:HIGH declares them as ratings."
            )
        if "labels" in kinds:
            _reject_several_values(gold, len(items), item_codes)
            answers = CategoricalColumn.concat([system.get_labels(), CategoricalColumn.from_constant("", 1)])
            sides = gold.get_labels().take(first_rows), answers.take(answer_rows)
            tasks.append(_score_labels(pair, *sides, units, excerpts, context, result))
        if "ratings" in kinds:
            means = np.bincount(item_codes, gold.get_numbers()) / np.bincount(item_codes)
            ratings = np.where(is_answered, system.get_numbers()[answer_rows], np.nan)
            ignored["not-a-number"] += int(np.count_nonzero(np.isnan(ratings) & is_answered))
            tasks.append(task := build_rating_task(pair.name, units, means, ratings, excerpts))
            sums = task.get_statistics(np.arange(len(items))).sum(axis=0)
            values = {
                path.rpartition(".")[2]: float(measure.compute(sums))
                for path, measure in task.measures.items()
            }
            result.scores.setdefault("ratings", {})[pair.name] = {
                **{name: value if np.isfinite(value) else None for name, value in values.items()},
                "attempted": int(np.count_nonzero(~np.isnan(ratings))),
                "total": len(items),
            }
        result.counted[pair.name] = {"gold": gold.list_sources(), "system": system.list_sources()}
    result.ignored = dict(+ignored)
    return Evaluation(result, tasks)


def _select_answers(pair: FieldPair, matches: Indices, item_count: int, ignored: Counter[str]) -> Indices:
    """Return the system's first row for each gold item, or `NO_MATCH`, and count the others in `ignored`."""
    table = pair.system.table
    rows = np.flatnonzero(matches != NO_MATCH)
    if not len(rows):
        raise DataError(
            f"{pair.system.input_name} has none of the items of {pair.gold.input_name}: its first is "
            f"{quote_value(table.item[0])}, and gold's is {quote_value(pair.gold.table.item[0])}; "
            "--item names the column"
        )
    first_indices = find_first_indices(matches[rows], item_count)
    answer_rows = np.append(rows, NO_MATCH)[first_indices]
    repeated_rows = rows[answer_rows[matches[rows]] != rows]
    for row in repeated_rows.tolist():
        for column in (table.annotator, table.document):
            if (first_source := column[answer_rows[matches[row]]]) != column[row]:
                reject_second_system(table.item[row], first_source, column[row])
    ignored.update({"unknown-item": len(matches) - len(rows), "repeated-answer": len(repeated_rows)})
    return answer_rows


def _reject_several_values(gold: FieldValues, item_count: int, item_codes: Indices) -> None:
    """Raise `DataError` if `gold` gives an item different labels."""
    if (
        item_count < len(item_codes)
        and count_distinct_rows([item_codes, gold.get_labels().codes]) > item_count
    ):
        raise DataError(
            f"{gold.input_name} has the answers of {join_names(gold.list_sources(), max_items=6)}, "
            "which differ: create gold with adjudicate, or select one with --gold-annotator"
        )


def _score_labels(
    pair: FieldPair,
    gold: CategoricalColumn,
    system: CategoricalColumn,
    units: Units,
    excerpts: Excerpts,
    context: ScoringContext,
    result: FieldScores,
) -> Task:
    """Add the metrics of `pair` to `result`. `gold` and `system` have one value for each of `units`."""
    expected, predicted = _list_labels(gold), _list_labels(system)
    # A column of class codes that has a gap is saved by pandas as floats.
    if floats := {label for label in predicted - expected if label.removesuffix(".0") in expected}:
        system = system.map_categories(lambda label: label.removesuffix(".0") if label in floats else label)
    elif floats := {label for label in predicted - expected if f"{label}.0" in expected}:
        system = system.map_categories(lambda label: f"{label}.0" if label in floats else label)
    predicted = _list_labels(system)
    gold_names, system_names = (
        join_names(sorted(labels), max_items=6) for labels in (expected, predicted - expected)
    )
    if expected.isdisjoint(predicted):
        raise DataError(
            f"gold and the system share no label of {pair.name}: {pair.gold.input_name} has {gold_names}, "
            f"and {pair.system.input_name} has {system_names}; rename the labels of one of them"
        )
    if system_names:
        result.remarks.append(f"{pair.name}: the system uses labels that gold lacks: {system_names}.")
    path = f"labels.{pair.name}"
    classification = Classification(gold, system, context.key_codes[path], split_labels)
    whole_items, metrics = classification.compute_metrics()
    counts = {key: whole_items[key] for key in COUNT_KEYS}
    result.scores.setdefault("labels", {})[pair.name] = {
        "accuracy": whole_items["recall"],
        **counts,
        **metrics,
    }
    return classification.build_task(path, units, excerpts, {"accuracy": "recall"}, _LABEL_HEADLINES)


def _list_labels(column: CategoricalColumn) -> set[str]:
    return {label for value in column.remove_unused_categories().categories for label in split_labels(value)}
