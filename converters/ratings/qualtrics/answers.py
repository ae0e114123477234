"""Interprets the answers to a survey's questions: their stems, their captions, and multiple choices."""

import re
from collections import Counter
from collections.abc import Sequence

from corpus_tools.model import join_labels

from ..common.numbers import is_number
from ..common.raw_table import RawTable
from ..common.scales import drop_missing_markers

WORDING_PREFIX_LENGTH = 25


def strip_caption(cell: str) -> str:
    """Return the number of a scale point that was exported with its caption, such as `7 - Very natural`."""
    match = re.fullmatch(r"\s*(-?\d+)\s*(?:[-–=:]\s*[^\W\d]|\(\D|\s[^\W\d])\D*|\D+\((-?\d+)\)\s*", cell)
    return match[1] or match[2] if match else cell


def count_answers(table: RawTable, *names: str) -> Counter[str]:
    """Return the frequency of each answer in the columns `names`, without captions and missing values."""
    counts = Counter[str]()
    for column in map(table.load_column, names):
        for cell, count in zip(column.categories, column.count_categories().tolist(), strict=True):
            if count:
                counts[strip_caption(cell.strip())] += count
    is_missing = table.source.options.is_missing
    return Counter({cell: counts[cell] for cell in drop_missing_markers(set(counts)) if not is_missing(cell)})


def get_answers(table: RawTable, *names: str) -> set[str]:
    """Return the distinct answers that `count_answers` counts."""
    return set(count_answers(table, *names))


def get_stem(table: RawTable, name: str) -> str:
    """Return the first sentence or line of the wording of the column `name`."""
    return re.split(r"[.?!:]\s|\n| - |[?:]-", table.get_subheaders(name)[0].strip(), maxsplit=1)[0]


def get_matrix_id(table: RawTable, name: str) -> str:
    """Return the id of the question that has the column `name` as one of several rows, or else ""."""
    match = re.fullmatch(r"(.+)[_-]\d+", get_question_id(table, name) or name)
    if match is None:
        return ""
    is_first = match[0].endswith(("_1", "-1"))  # a single slider also has the suffix 1
    following = table.columns[table.columns.index(name) + 1 :][:1]
    has_rows = any((get_question_id(table, other) or other).startswith(match[0][:-1]) for other in following)
    return match[1] if has_rows or not is_first else ""


def get_question_id(table: RawTable, name: str) -> str:
    """Return the id of the column `name`: `QID4`, or `QID4_2` for a row of a matrix or slider, or ""."""
    match = re.search(r"QID[\w#-]+", table.get_subheaders(name)[1])
    return match[0] if match else ""


def is_choice_question(table: RawTable, name: str) -> bool:
    """Return whether the id of the column `name` is that of a whole question, and not of a row or a text."""
    return bool(re.fullmatch(r"QID\d+", get_question_id(table, name)))


def split_choices(cell: str) -> str:
    """Return the choices in `cell`, which are separated by a comma with no space, as a set of labels."""
    return join_labels(tuple(map(strip_caption, re.split(r",(?!\s)", cell.strip())))) if cell.strip() else ""


def has_multiple_answers(table: RawTable, columns: Sequence[str]) -> bool:
    """Return whether cells of `columns` list several choices. Unlike decimals, their codes ascend."""
    cells = {cell for name in columns for cell in table.get_distinct_values(name)}
    lists = [parts for cell in cells if len(parts := re.split(r",(?!\s)", cell)) > 1]
    if not lists or not all(part.isdecimal() for parts in lists for part in parts):
        return any(part in cells and not is_number(part) for parts in lists for part in parts)
    is_choice = all(is_choice_question(table, name) for name in columns)
    codes = [list(map(int, parts)) for parts in lists]
    return is_choice or all(row == sorted(set(row)) and row[-1] < 100 for row in codes)
