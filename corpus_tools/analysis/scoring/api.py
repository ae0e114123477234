"""The entry point of `score`: one system's measures, with intervals, groups and wrong items."""

from collections import defaultdict
from pathlib import Path
from typing import Unpack

import numpy as np

from ...exceptions import UsageError
from ...messages import format_count
from ...options import OptionKeywords, Paths, StrPath
from ...reading.gc_control import pause_gc
from ...table.columns import Indices
from ...table.conventions import NONE_VALUE
from ...writing.csv import BOM, format_csv_row
from ...writing.output import open_atomic_output
from ..statistics.grouping import format_key_hint
from .evaluator import Evaluator
from .input_setup import Selection
from .inputs import ScoringInput
from .resampling import estimate_headlines
from .result import Scores
from .task import Units, WrongItem


@pause_gc()
def score(
    gold: Paths,
    system: Paths,
    *,
    field: str | None = None,
    gold_annotator: str | None = None,
    system_annotator: str | None = None,
    gold_value: str | None = None,
    system_value: str | None = None,
    train: Paths | None = None,
    by: str | None = None,
    errors: bool = False,
    output: StrPath | None = None,
    force: bool = False,
    seed: int = 0,
    **options: Unpack[OptionKeywords],
) -> Scores:
    """Score a system's answers against gold.

    Args:
        gold: The gold corpus in any format, standalone key files, a table, documents or a DataFrame.
        system: The system's answers, likewise.
        field: The field to score, if the inputs contain several types of annotation.
        gold_annotator: The annotator whose answers serve as gold.
        system_annotator: The annotator whose answers are scored.
        gold_value: The column that has the values, if `gold` is a table.
        system_value: The column that has the values, if `system` is a table.
        train: The training corpus, which defines the multiwords that are unseen.
        by: A property of the gold items or documents, by which the headline measures are split.
        errors: Whether to list the wrong items in the result.
        output: A CSV file that receives the wrong items.
        force: Whether to replace `output` if it exists.
        seed: The seed of the assignment of over 1,000 units to the blocks of the jackknife.
        **options: The options that all commands share; see `OptionKeywords`. `key` applies to `gold`
            only. `format` applies to `system` only if its format cannot be detected.

    Returns:
        The scores of the task and their intervals, with the counts of the ignored answers.

    Raises:
        UsageError: `field`, `by` or an annotator is unknown, or `field` is required and not set.
        DataError: An input has no answers to score or has several systems' answers, or the inputs share
            no item or no label.
    """
    selection = Selection(field, gold_annotator, system_annotator, gold_value, system_value)
    with_errors = errors or output is not None
    evaluator = Evaluator(gold, [system], selection, options, train=train, by=by, with_excerpts=with_errors)
    result, tasks = evaluator.evaluate_only_system()
    result.read_summary, result.by = evaluator.sum_read_summaries(), by
    for task in tasks:
        result.intervals |= estimate_headlines(task, seed)
        if by:
            for group, rows in _group_units(task.units, evaluator.gold, by).items():
                result.groups.setdefault(group, {}).update(estimate_headlines(task, seed, rows))
    if with_errors:
        wrong_items = [error for task in tasks for error in task.iter_errors()]
        if errors:
            result.errors = [error._asdict() for error in wrong_items]
        if output is not None:
            inputs = [
                path for entry in (evaluator.gold, *evaluator.systems) for path in entry.list_input_paths()
            ]
            _write_errors(wrong_items, output, force=force, inputs=inputs)
            result.remarks.append(f"Wrote {format_count(len(wrong_items), 'wrong item')} to {output}.")
    return result


def _group_units(units: Units, gold: ScoringInput, key: str) -> dict[str, Indices]:
    """Return the indices of the `units` that have each value of `key` in `gold`."""
    groups = gold.get_groups(key)
    available_keys = {name for document in groups.values() for name in document.available_keys}
    if key.lower() not in map(str.lower, available_keys):
        raise UsageError(f"--by: {gold.name} has no {key}: {format_key_hint(key, available_keys)}")
    rows_by_group = defaultdict(list)
    for row, document_id in enumerate(units.documents.to_numpy()):
        document = groups[document_id]
        if document.group is not None:
            rows_by_group[document.group].append(row)
        elif units.items is None:
            raise UsageError(
                f"--by: spans and multiwords can be split only by a property of documents, not by {key}"
            )
        else:
            for group in document.item_groups.get((units.layer, units.items[row]), [NONE_VALUE]):
                rows_by_group[group].append(row)
    return {group: np.array(rows_by_group[group]) for group in sorted(rows_by_group)}


def _write_errors(wrong_items: list[WrongItem], path: StrPath, *, force: bool, inputs: list[Path]) -> None:
    with open_atomic_output(path, force=force, inputs=inputs) as output, output.open() as stream:
        stream.write(BOM.encode())
        stream.writelines(format_csv_row(row).encode() for row in [WrongItem._fields, *wrong_items])
