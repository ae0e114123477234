"""Finds the columns of a wide table that belong to one rater, and the field that each of them holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpus_tools.table.conventions import is_gold_name

from . import column_names as names
from .column_names import WORD_PATTERN, is_rater_name, is_value_candidate, normalize_name, split_words
from .column_roles import ValueColumn, infer_field_name
from .scales import has_common_scale

GetValues = Callable[[str], set[str]]
"""Returns the distinct cells of a column."""

_NUMBERED_PART_PATTERN = r"(?:question|sentence|item|turn|option|candidate|output|summary|paragraph)s?"
_ITEM_PART_PATTERN = (
    r"q|qid|v|x|s|col|column|unnamed|option|choice|candidate|distractor|ending|sent|token|entity|arg|argument"
    r"|feature|f|dim|turn|model|system|output|summary|premise|hypothesis|context|span|level|round|fold|top"
    r"|trial|block|session|day|week|wave|year|page|step"
)


class _ParsedName(NamedTuple):
    """The parts of a column name: `Verdict (Expert 2)` is the field `Verdict` of the rater `Expert 2`."""

    rater: str
    field: str


def find_similar_columns(columns: Sequence[str], get_values: GetValues) -> list[str]:
    """Return the value candidates after the first of `columns`, if several share one scale."""
    candidates = [
        name
        for name in columns[1:]
        if is_value_candidate(name) or normalize_name(name) in names.EXTREMUM_NAMES
    ]
    return candidates if len(candidates) > 1 and has_common_scale(list(map(get_values, candidates))) else []


def find_rater_columns(
    columns: Sequence[str], get_values: GetValues, *, is_requested: bool = False
) -> list[ValueColumn]:
    """Return the value columns among `columns` whose names differ only in a rater's number or name.

    If `is_requested`, the user chose `columns` as values, so the result has all of them or none.
    """
    for parse_names in (_parse_rater_words, _parse_numbers, _parse_rater_names):
        parsed = parse_names([name for name in columns if not is_gold_name(name)])
        families: defaultdict[str, list[str]] = defaultdict(list)
        for name, (_, field) in parsed.items():
            families[normalize_name(field)].append(name)
        selected = [
            family
            for family in families.values()
            if len(family) > 1
            and (is_requested or _is_rating_family(parsed[family[0]].field, family, get_values))
        ]
        if is_requested and sum(map(len, selected)) < sum(not is_gold_name(name) for name in columns):
            continue
        if selected:
            return _build_value_columns(selected, parsed)
    return []


def attach_id_columns(raters: Sequence[ValueColumn], columns: Sequence[str]) -> list[ValueColumn]:
    """Give `label_1` the annotator column `worker_1` or `annotator_1_id`, if each of `raters` has its own.

    Apart from words for a rater and an id, such a column has only words of the value column's name.
    """
    value_words = {column.name: set(split_words(column.name)) for column in raters}
    id_columns: dict[str, str] = {}
    for name in columns:
        if name not in value_words and names.has_rater_word(name) and not names.has_value_word(name):
            key = {word for word in split_words(name) if not names.has_rater_word(word)} - {"id", "name"}
            id_columns |= {value: name for value, words in value_words.items() if key and key <= words}
    rater_count = len({column.annotator for column in raters})
    if len(id_columns) < len(raters) or len(set(id_columns.values())) != rater_count:
        return list(raters)
    return [column._replace(annotator_column=id_columns[column.name]) for column in raters]


def is_rater_attribute(column: str, raters: Sequence[ValueColumn]) -> bool:
    """Return whether `column` is named after one of `raters`, as `Ann_age` or `comment 2` is."""
    if names.has_rater_word(column) or names.has_remark_word(column):
        return True
    rater_words = (
        set(split_words(rater.annotator)) - set(split_words(rater.field))
        for rater in raters
        if not rater.is_gold
    )
    is_item_part = _is_item_part(re.sub(r"\d+", "", column))
    return not is_item_part and any(key and key <= set(split_words(column)) for key in rater_words)


def _is_item_part(field: str) -> bool:
    """Return whether numbered columns called `field` are parts of the item, as `sentence1` is."""
    words = split_words(field)
    return not names.has_value_word(field) and any(
        word in names.ITEM_PROPERTY_NAMES or re.fullmatch(_ITEM_PART_PATTERN, word) for word in words
    )


def _ends_with_item_part(name_prefix: str) -> bool:
    """Return whether a number after `name_prefix` counts parts of the item, as in `question1_rating`."""
    return any(re.fullmatch(_NUMBERED_PART_PATTERN, word) for word in split_words(name_prefix)[-1:])


def _is_rating_family(field: str, family: Sequence[str], get_values: GetValues) -> bool:
    if not field and all(re.search(r"\d", name) for name in family):
        return True
    if not is_value_candidate(field) or names.is_rater_trait(field):
        return False
    value_sets = list(map(get_values, family))
    cells = set().union(*value_sets)
    return has_common_scale(value_sets) and sum(map(len, cells)) <= names.MAX_MEAN_LABEL_LENGTH * len(cells)


def _build_value_columns(families: list[list[str]], parsed: dict[str, _ParsedName]) -> list[ValueColumn]:
    rater_names: dict[str, str] = {}  # `Rater 1` and `rater_1` are one rater
    columns = []
    for family in families:
        field = infer_field_name(parsed[family[0]].field) or "value"
        for name in family:
            rater = parsed[name].rater
            if len(families) > 1:
                rater = rater_names.setdefault(normalize_name(rater), rater)
            columns.append(
                ValueColumn(name, field, name if len(families) == 1 and rater.isdecimal() else rater)
            )
    return columns


def _cut_name(name: str, start: int, end: int) -> _ParsedName:
    """Return `name[start:end]` as the rater, and the remainder of `name` as the field."""
    parts = (part.strip(" _.-:#/()[]") for part in (name[:start], name[end:]))
    return _ParsedName(name[start:end], "_".join(filter(None, parts)))


def _parse_rater_words(columns: Sequence[str]) -> dict[str, _ParsedName]:
    """Parse names such as `R3`, `Rater Ann`, `rater_1_label` and `Verdict (Expert 2)`."""
    parsed = {}
    for name in columns:
        words = list(re.finditer(WORD_PATTERN, name))
        for word, key in pairwise(words):
            is_numbered = key[0].isdecimal() and word[0].casefold() in ("a", "r", *names.RATER_WORDS)
            if is_numbered or (len(key[0]) == 1 and word[0].casefold() in names.RATER_WORDS):
                parsed[name] = _cut_name(name, word.start(), key.end())
                break
        else:
            if is_rater_name(name):
                parsed[name] = _ParsedName(name, "")
    return parsed


def _parse_numbers(columns: Sequence[str]) -> dict[str, _ParsedName]:
    """Parse names with one number, such as `label_1` and `2nd rating`."""
    matches = {name: list(re.finditer(r"\d+", name)) for name in columns}
    parsed = {
        name: _cut_name(name, *numbers[0].span())
        for name, numbers in matches.items()
        if len(numbers) == 1
        and len(numbers[0][0]) < 10
        and not is_rater_name(name)
        and not re.match(r"[qQ]\d", name)
        and not _ends_with_item_part(name[: numbers[0].start()])
    }
    # Under a name that is not a value's, only numbers that count from 0 or 1 could be raters.
    counts = Counter(field for _, field in parsed.values())
    return {
        name: _ParsedName(rater, field)
        for name, (rater, field) in parsed.items()
        if names.has_value_word(field) or (int(rater) <= counts[field] and not _is_item_part(field))
    }


def _parse_rater_names(columns: Sequence[str]) -> dict[str, _ParsedName]:
    """Parse names such as `label_ann` and `Bob's rating`, and then the other names with those raters."""
    raters = set()
    for name in columns:
        words = list(re.finditer(WORD_PATTERN, re.sub("['’]s ", "   ", name)))
        for value_word, rater_words in ((words[:1], words[1:]), (words[-1:], words[:-1])):
            if rater_words and names.has_value_word(value_word[0][0]):
                raters.add(name[rater_words[0].start() : rater_words[-1].end()])
    raters = {rater for rater in raters if is_value_candidate(rater) and not names.has_value_word(rater)}
    raters = {rater for rater in raters if not any(map(_ends_with_item_part, re.split(r"\d+", rater)[:-1]))}
    # Names of one form are of one kind: beside `score_fluency`, `score_recall` is not a rater's column.
    if len(raters) < 2 or any(map(names.is_dimension_name, raters)):
        return {}
    alternatives = "|".join(map(re.escape, sorted(raters, key=len, reverse=True)))
    pattern = re.compile(rf"^({alternatives})(?![a-z])|(?<![a-z])({alternatives})\W*$|({alternatives})$")
    plain_names = {name: re.sub("['’]s ", " ", name) for name in columns}
    return {
        name: _cut_name(plain_name, *match.span(match.lastindex or 0))
        for name, plain_name in plain_names.items()
        if (match := pattern.search(plain_name))
    }
