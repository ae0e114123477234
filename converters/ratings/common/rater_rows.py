"""Tables with one row for each rater and one column for each item, as forms export them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from corpus_tools.table.conventions import MAX_SCALE_POINTS, find_likert_order

from . import column_names as names
from .column_roles import NO_ANNOTATOR, Suggestion
from .numbers import list_numbers, parse_number
from .personal_data import is_personal_column, is_rater_detail
from .raw_table import RawTable
from .scales import drop_missing_markers, has_common_scale, is_numeric

_QUESTION_NAME = (
    r"(?i)(?:(?:\d+_)?q|qid|question|item|stim|stimulus|sent|sentence|word|image|img|trial)[ _.-]?\d.*"
)
_RESPONDENT_NAME = r"timestamp|(?:response|respondent|submission)(?:id)?|ppt|email(?:address)?|yourname"
_DEMOGRAPHIC_WORDS = frozenset(("age", "gender", "sex", "education", "ethnicity", "consent"))
_SAMPLE_ROWS, _MAX_SCALES = 200, 20
_MIN_WORDING_WORDS, _MAX_NAMED_RATERS, _MAX_SUGGESTIONS = 4, 12, 2


def has_question_names(columns: Sequence[str]) -> bool:
    """Return whether most `columns` are named like a question, by its number or its wording."""
    is_question = (
        bool(re.fullmatch(_QUESTION_NAME, name)) or len(name.split()) >= _MIN_WORDING_WORDS or "?" in name
        for name in columns
    )
    return 2 * sum(is_question) > len(columns)


def may_have_rater_rows(table: RawTable, value_names: Sequence[str]) -> bool:
    """Return whether `value_names` could be questions that each row's respondent answered, and no raters."""
    if all(names.is_rater_name(name) or re.search(r"(?i)^(?:\W*_)?label", name) for name in value_names):
        return False
    if any(map(names.has_rater_word, value_names)):
        return False
    others = [name for name in table.columns if name not in value_names]
    if has_question_names(value_names) or all(_has_ratings(table, name) for name in others):
        return True
    if names.find_conventional_column((*names.EXPLICIT_ITEM_NAMES, *names.TEXT_NAMES), others):
        return False
    has_respondents = any(
        re.fullmatch(_RESPONDENT_NAME, names.normalize_name(name)) or _is_demographic(name) for name in others
    )
    has_many_names = len(value_names) > _MAX_NAMED_RATERS and not names.list_item_columns(others)
    return (has_respondents or has_many_names) and not all(map(names.has_value_word, value_names))


def suggest_column_items(table: RawTable, annotator: str | None) -> list[Suggestion]:
    """Return options that read each row as a rater, for each of the largest groups of columns on a scale."""
    if annotator and table.count_duplicates([annotator]) > len(table) / 10:
        return []
    id_column = names.find_item_column(table.columns)
    unique_ids = (
        name
        for name in table.columns
        if re.fullmatch(rf"(?!timestamp){_RESPONDENT_NAME}|id|name", names.normalize_name(name))
        or name == id_column
        if len(table.get_distinct_values(name)) == len(table)
    )
    annotator = annotator or next(unique_ids, NO_ANNOTATOR)
    groups = _group_by_scale(table, [name for name in table.columns if name != annotator])
    return [
        Suggestion([], annotator, group, uses_ranges=True)
        for group in groups[:_MAX_SUGGESTIONS]
        if len(group) > 1
    ]


def _has_ratings(table: RawTable, name: str) -> bool:
    """Return whether the column `name` holds small numbers that do not ascend, and is no id by name."""
    numbers = [parse_number(cell) for cell in table[name].to_numpy()[:_SAMPLE_ROWS] if cell.strip()]
    is_id = bool(names.list_item_columns([name])) or not names.is_value_candidate(name) or name == "column 1"
    return not is_id and all(abs(number) <= 100 for number in numbers) and numbers != sorted(set(numbers))


def _is_demographic(name: str) -> bool:
    words = names.split_words(name)
    return len(words) < _MIN_WORDING_WORDS and not _DEMOGRAPHIC_WORDS.isdisjoint(words)


def _is_question(name: str, cells: set[str]) -> bool:
    """Return whether the column `name` could hold answers. A long name is a wording, and no description."""
    if not cells or name == "column 1" or is_personal_column(name) or is_rater_detail(name, cells):
        return False
    if len(name.split()) >= _MIN_WORDING_WORDS:
        return not re.search(r"(?i)\byour (?:age|gender|sex)\b|how old", name)
    is_listed = names.is_rater_trait(name) or re.fullmatch(_RESPONDENT_NAME, names.normalize_name(name))
    return names.is_value_candidate(name) and not is_listed


def _group_by_scale(table: RawTable, columns: Sequence[str]) -> list[list[str]]:
    """Return the questions among `columns` in groups with short numbers, long numbers or the same labels."""
    numeric: defaultdict[bool, list[str]] = defaultdict(list)
    columns_by_labels: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for name in columns:
        cells = drop_missing_markers(table.get_distinct_values(name))
        if not _is_question(name, cells):
            continue
        if is_numeric(cells):
            numeric[max(list_numbers(cells)) > MAX_SCALE_POINTS].append(name)
        elif len(cells) <= MAX_SCALE_POINTS:
            columns_by_labels[frozenset(cells)].append(name)
    labelled: list[tuple[set[str], list[str]]] = []
    for labels, label_columns in sorted(columns_by_labels.items(), key=lambda pair: -len(pair[1])):
        for group_cells, group in labelled[:_MAX_SCALES]:
            if has_common_scale([group_cells, set(labels)]) or find_likert_order(group_cells | labels):
                group_cells |= labels
                group += label_columns
                break
        else:
            labelled.append((set(labels), label_columns))
    if len(numeric[True]) > len(numeric[False]):  # a slider may get only low ratings
        numeric[True] += numeric.pop(False)
    positions = {name: index for index, name in enumerate(columns)}
    groups = [*numeric.values(), *(group for _, group in labelled)]
    return sorted((sorted(group, key=positions.__getitem__) for group in groups), key=len, reverse=True)
