"""Helpers for experiment logs: practice trials, answers stored as JSON, and detection of the item column."""

import re
from collections.abc import Iterable, Iterator, Sequence

from corpus_tools.model import join_labels
from corpus_tools.table.conventions import NONE_VALUE

from .column_names import EXPLICIT_ITEM_NAMES, find_conventional_column, normalize_name
from .column_roles import Suggestion, raise_unclear_columns
from .json_cells import format_cell, is_flat_list, parse_json_cell
from .personal_data import is_personal_column, is_rater_detail
from .raw_table import RawTable

_PHASE_PATTERN = (
    r"display|task|condition|block|(?:trial|test|block|task|exp|experiment|exptrial)?"
    r"(?:phase|part|kind|tag|type|stage|section)"
)
_ORDER_PATTERN = r".*(?:trial|order|index|position|time).*"
_PRACTICE_PATTERN = r"(?:.*[\W_])?(?:practi[cs]e|training|warm.?up)(?:[\W_\d].*|trials?)?"
_STIMULUS_KEYWORDS = ("item", "stim", "file", "sentence", "word", "text")


def normalize_study_name(column: str) -> str:
    """Return the normalized name of `column`, without the prefix that Gorilla gives a study's columns."""
    return normalize_name(column).removeprefix("spreadsheet")


def keep_first_match(table: RawTable, conditions: Iterable[tuple[str, str]], reason: str) -> RawTable:
    """Keep the rows of the first matching (column, pattern) in `conditions`; exclude others as `reason`."""
    for column, pattern in conditions:
        if (keep_mask := table.match_rows(column, pattern)).any():
            return table.exclude_rows(~keep_mask, reason)
    return table


def is_filtered(table: RawTable, column: str) -> bool:
    """Return whether `--where` has a condition on `column`, which then overrides the default exclusions."""
    return any(
        normalize_name(condition.key) == normalize_name(column) for condition in table.source.options.where
    )


def is_phase_column(column: str) -> bool:
    """Return whether `column` is named like the part of an experiment, as `test_part` and `block` are."""
    return bool(re.fullmatch(_PHASE_PATTERN, normalize_study_name(column)))


def exclude_practice_trials(table: RawTable) -> RawTable:
    """Exclude the rows that a column flags as practice, unless `--where` has a condition on that column."""
    for name in (name for name in table.columns if not is_filtered(table, name)):
        if normalize_study_name(name) in ("practice", "ispractice", "practicetrial"):
            table = table.exclude_rows(table.match_rows(name, "true|1|yes"), "practice trials")
        elif is_phase_column(name):
            table = table.exclude_rows(table.match_rows(name, _PRACTICE_PATTERN), "practice trials")
    return table


def detect_item_column(table: RawTable, candidates: Sequence[str], key_columns: Sequence[str]) -> str:
    """Return the candidate named like `item`, else the one that best identifies rows with `key_columns`."""
    for name in candidates:
        if normalize_study_name(name) in EXPLICIT_ITEM_NAMES and table.get_distinct_values(name):
            return name
    duplicate_counts = {}
    for name in candidates:
        is_order = re.fullmatch(_ORDER_PATTERN, normalize_name(name)) and "stim" not in normalize_name(name)
        if not is_order and not table.match_rows(name, "").any():
            duplicate_counts[name] = table.count_duplicates([name, *key_columns])
    min_count = min(duplicate_counts.values(), default=0)
    best = [name for name, count in duplicate_counts.items() if count == min_count and 2 * count < len(table)]
    # A column that differs in every row, such as a timestamp, is not the item.
    best = [name for name in best if len(table.get_distinct_values(name)) < len(table)] or best
    preferred = [
        name for word in _STIMULUS_KEYWORDS for name in best if word in normalize_study_name(name)
    ] or best
    if not best or (len(best) > 1 and not table.has_same_partition(preferred)):
        public = [
            name
            for name in preferred or duplicate_counts
            if not (is_personal_column(name) or is_rater_detail(name, table[name].categories))
        ]
        suggestions = [Suggestion([name], None, table.source.options.value) for name in public[:3]]
        raise_unclear_columns(table, "no column is clearly the item", *suggestions, candidates=best)
    return preferred[0]


def find_nonempty_column(table: RawTable, conventional_names: Sequence[str]) -> str | None:
    """Return the non-empty column of `table` that matches the earliest of `conventional_names`."""
    matches = (name for name in table.columns if normalize_name(name) in conventional_names)
    return find_conventional_column(conventional_names, filter(table.get_distinct_values, matches))


def parse_answers(cell: str) -> Iterator[tuple[str, str]]:
    """Yield the question and answer pairs of the JSON object in `cell`; nothing if it holds no object."""
    answers = parse_json_cell(cell)
    answers = answers[0] if isinstance(answers, list) and len(answers) == 1 else answers
    if not isinstance(answers, dict):
        return
    for question, value in answers.items():
        if isinstance(value, dict) and value and all(isinstance(flag, bool) for flag in value.values()):
            yield from (
                (format_cell(f"{question}.{choice}"), format_cell(flag)) for choice, flag in value.items()
            )
            continue
        if isinstance(value, dict):
            value = value.get("label", value.get("labels", value or None))
        if is_flat_list(value):
            value = join_labels(tuple(map(format_cell, value))) or NONE_VALUE
        yield format_cell(question), format_cell(value)
