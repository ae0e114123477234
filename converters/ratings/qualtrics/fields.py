"""Groups the questions of a survey by scale, and gives each group a field."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from corpus_tools.messages import join_names
from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.table.conventions import MAX_SCALE_POINTS, find_likert_order

from ..common.column_roles import Suggestion, ValueColumn, raise_unclear_columns
from ..common.numbers import list_numbers
from ..common.raw_table import RawTable
from ..common.scales import has_common_scale, is_numeric
from .answers import WORDING_PREFIX_LENGTH, count_answers, get_answers, get_matrix_id, get_stem
from .scale_points import split_by_points

_OPT_OUT_PATTERN = r"(?i)not sure|unsure|(?:don.t|do not) know|prefer not|not applicable|^other\b"
_MIN_COLUMN_ANSWERS = 10
"""The number of answers from which one question's highest value tells a short scale from a long one."""


def assign_fields(
    table: RawTable, items: Sequence[str], other_questions: Sequence[str], *, is_requested: bool
) -> tuple[list[ValueColumn], list[ValueColumn]]:
    """Return the value columns that rate items, and those that could be about the rater.

    Each scale has a field: `value` for the most frequent one among `items`, and for any other the name of its
    first question. Unless `is_requested`, one of `items` that is alone on its scale could be about the rater,
    as could all `other_questions`.
    """
    columns = {name: parse_item_column(name) for name in items}
    groups = _group_by_scale(table, [name for name, column in columns.items() if column.field == "value"])
    other_groups = _group_by_matrix(table, other_questions)
    for index, group in enumerate(groups):
        is_isolated = len(group) == 1 and len(items) > 1 and not is_requested
        if is_isolated and (len(groups) < len(items) or not is_numeric(get_answers(table, group[0]))):
            del columns[group[0]]
            other_groups.append(group)
        elif index:
            columns.update({name: columns[name]._replace(field=group[0]) for name in group})
    others = [ValueColumn(name, group[0], item=name) for group in other_groups for name in group]
    return list(columns.values()), others


def parse_item_column(name: str) -> ValueColumn:
    """Split `name` into item and field. It may contain a dimension, or be `3_Q5` (Loop & Merge, item 3)."""
    if match := re.fullmatch(rf"(.*?)[_.]?({'|'.join(DIMENSIONS)})[_.]?(.*)", name, re.IGNORECASE):
        return ValueColumn(name, match[2].lower(), item="_".join(filter(None, (match[1], match[3]))) or name)
    if match := re.fullmatch(r"(\d+)_(\D.*)", name):
        return ValueColumn(name, match[2], item=match[1])
    return ValueColumn(name, "value", item=name)


def _group_by_matrix(table: RawTable, columns: Sequence[str]) -> list[list[str]]:
    """Return the answered `columns` in groups: the rows of each matrix, and each other question alone."""
    matrices = defaultdict(list)
    for name in columns:
        if get_answers(table, name):
            matrices[get_matrix_id(table, name) or name].append(name)
    return list(matrices.values())


def _group_by_scale(table: RawTable, columns: Sequence[str]) -> list[list[str]]:
    """Return `columns` in groups that share a scale, the largest first.

    Raises:
        UnreadableError: The columns could have one scale or several, and `--value` does not list them.
    """
    answered = [name for name in columns if get_answers(table, name)]
    options = table.source.options
    if options.scale:
        return [list(columns)]
    listed_names = set(map(table.find_column, options.value))
    groups = []
    for kind, members in _group_by_kind(table, answered):
        parts, is_ambiguous = ([members], False) if kind == "long" else split_by_points(table, members)
        if is_ambiguous and not listed_names.issuperset(members):
            _reject_ambiguous_scales(table, parts, members)
        groups += [members] if is_ambiguous else parts
    groups = sorted(groups, key=len, reverse=True) or [[]]
    groups[0] = [*groups[0], *set(columns).difference(answered)]
    return [[name for name in columns if name in members] for members in map(set, groups)]


def _reject_ambiguous_scales(table: RawTable, parts: Sequence[list[str]], members: list[str]) -> None:
    parts = sorted(parts, key=len, reverse=True)
    listing = " and ".join(f"({join_names(part, max_items=3)})" for part in parts)
    reason = (
        f"the questions {listing} may have scales of different lengths, or share one as in the last command"
    )
    suggestions = (Suggestion([], table.source.options.annotator, names) for names in (*parts, members))
    raise_unclear_columns(table, reason, *suggestions, candidates=members)


def _group_by_kind(table: RawTable, columns: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Group `columns` by their kind of scale: `long` numbers, `short` numbers, or each set of `labels`.

    One item may get only low ratings, so the rows of a matrix, and questions that start with the same words,
    are judged together.
    """
    families: defaultdict[Hashable, list[str]] = defaultdict(list)
    for name in columns:
        counts, matrix_id = count_answers(table, name), get_matrix_id(table, name)
        kind = _classify_answers(set(counts))
        is_short = kind == "short" and "_" not in name and counts.total() >= _MIN_COLUMN_ANSWERS
        wording = get_stem(table, name) if matrix_id else table.get_subheaders(name)[0]
        prefix = wording[:WORDING_PREFIX_LENGTH]
        key = matrix_id if matrix_id and (kind == "labels" or not prefix) else prefix or name
        families[key, kind == "labels", is_short].append(name)
    groups: list[tuple[str, set[str], list[str]]] = []
    for family in families.values():
        cells = get_answers(table, *family)
        kind = _classify_answers(cells)
        for group_kind, group_cells, group in groups:
            if kind == group_kind and (kind != "labels" or _have_common_labels(cells, group_cells)):
                group_cells |= cells
                group += family
                break
        else:
            groups.append((kind, cells, family))
    return [(kind, sorted(group, key=table.columns.index)) for kind, _, group in groups]


def _classify_answers(cells: set[str]) -> str:
    if not is_numeric(cells):
        return "labels"
    is_long = any(abs(number) > MAX_SCALE_POINTS for number in list_numbers(cells))
    return "long" if is_long else "short"


def _have_common_labels(cells: set[str], other_cells: set[str]) -> bool:
    """Return whether two sets of labels are on one scale, ignoring the options that any scale may have."""
    first, second = (
        {label for label in labels if not re.search(_OPT_OUT_PATTERN, label)} or labels
        for labels in (cells, other_cells)
    )
    return has_common_scale([first, second]) or bool(find_likert_order(first | second))
