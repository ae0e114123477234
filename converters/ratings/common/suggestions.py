"""Guesses the roles of unclear columns from their cells, to print commands that the user can paste."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, filterfalse, islice

from corpus_tools.table.columns import CategoricalColumn, count_distinct_rows
from corpus_tools.table.conventions import MAX_SCALE_POINTS, is_gold_name

from . import column_names as names
from .column_roles import NO_ANNOTATOR, RequestedColumns, Suggestion
from .equal_pairs import count_group_sizes, count_pairs_in_groups
from .json_cells import parse_json_cell
from .list_cells import has_rating_lists
from .personal_data import has_personal_identifier, is_personal_column, is_rater_detail, is_worker_id_column
from .rater_rows import has_question_names, may_have_rater_rows, suggest_column_items
from .raw_table import RawTable
from .scales import drop_missing_markers, has_common_scale, is_numeric
from .wide_layout import has_vote_counts

MAX_DUPLICATE_RATIO = 0.1
"""The fraction of rows that may repeat an item before the detected item column is rejected."""
MIN_REPEATS = 20
"""The number of rows that repeat an item, from which perfect agreement is unlikely."""
_MIN_ATTRIBUTE_KAPPA = 0.8
"""The chance-corrected agreement among an annotator's rows from which a column describes that annotator."""
_MAX_KEY_COLUMNS, _MAX_PAIRED_COLUMNS, _MAX_LABELS, _MAX_SUGGESTIONS = 16, 6, 30, 4


def find_item_part(table: RawTable, items: Sequence[str], columns: Sequence[str]) -> str | None:
    """Return the one of `columns` whose texts divide `items` into groups that still have several rows.

    Several raters saw such a text, as they see a system's output. A text that a rater typed does not recur.
    """
    if not (items and columns):
        return None
    keys = CategoricalColumn.build_group_keys([table[name] for name in items])
    for name in filterfalse(names.is_statistic_name, columns):
        if len(table[name].categories) <= _MAX_LABELS or table[name].is_determined_by(keys):
            continue
        cells = table.get_distinct_values(name)
        if 2 * sum(" " in cell for cell in cells) > len(cells) and not table.match_rows(name, "").any():
            sizes = count_group_sizes([keys.codes, table[name].codes])
            added_count = len(sizes) - count_distinct_rows([keys.codes])
            if added_count * MAX_DUPLICATE_RATIO > (sizes == 1).sum():
                return name
    return None


class RoleGuesser:
    """Guesses what `known` leaves open. A guess identifies the rows of `table`, and is not personal."""

    def __init__(self, table: RawTable, known: RequestedColumns) -> None:
        self._table, self._known = table, known
        self._get_values = cache(table.get_distinct_values)
        self._columns = [name for name in table.columns if name != known.annotator and self._get_values(name)]
        self._public_columns = [name for name in self._columns if not self._is_personal(name)]
        short_scales = [name for name in self._public_columns if self._has_short_scale(name)]
        # Among many columns of ratings, two may identify the rows by chance.
        self._rating_columns = set(short_scales if len(short_scales) > _MAX_PAIRED_COLUMNS else ()) - set(
            names.list_item_columns(short_scales)
        )

    def list_suggestions(self) -> list[Suggestion]:
        """Return complete sets of options, the likeliest first."""
        column_items = [] if self._known.values else suggest_column_items(self._table, self._known.annotator)
        if column_items and self._has_rater_rows(column_items[0].values):
            return column_items
        long = list(islice(self._iter_long(), 2))
        position = self._table.columns.index
        if not long or max(map(position, long[0].items)) > max(map(position, long[0].values)):
            long = [*self._iter_factorial(), *long]  # the answers usually follow what they are about
        others = [] if self._known.annotator else list(self._iter_without_annotator())
        known_items, annotator = self._known.items, self._known.annotator
        if annotator and known_items and self._identifies_rows(known_items):  # most items have one rater
            others = self._suggest_values(known_items, annotator)
        items = self._known.items or self._public_columns[:1]
        is_unique = not self._known.annotator and self._identifies_rows(items)
        suggestions = [*others, *long] if is_unique else [*long, *others]
        return [*suggestions, *(column_items if annotator else [])][:_MAX_SUGGESTIONS]

    def list_annotator_candidates(self, items: Sequence[str]) -> list[str]:
        """Return the columns that recur and, together with `items`, identify the rows."""
        candidates = (name for name in self._annotator_columns if name not in items)
        return [
            name
            for name in islice(candidates, _MAX_KEY_COLUMNS)
            if (self._table.count_duplicates([name]) or names.has_rater_word(name))
            and self._identifies_rows([*items, name])
        ]

    @cached_property
    def _annotator_columns(self) -> list[str]:
        """The columns that could name the annotators, the likeliest first."""
        public, excluded = set(self._public_columns), {*self._known.values, *self._rating_columns}
        candidates = (
            name
            for name in self._columns
            if name not in excluded
            and (
                name in public or is_worker_id_column(name) or has_personal_identifier(self._get_values(name))
            )
            and not names.is_statistic_name(name)
            and not names.has_remark_word(name)
        )
        return sorted(candidates, key=lambda name: (not names.has_rater_word(name), name not in public))

    def _has_rater_rows(self, questions: Sequence[str]) -> bool:
        """Return whether most columns are `questions`, and no other column names an item."""
        if not self._known.annotator and has_question_names(self._columns):
            return not names.find_conventional_column(names.ITEM_NAMES, self._known.items)
        if 2 * len(questions) <= len(self._columns) or self._known.items:
            return False
        return bool(self._known.annotator) or may_have_rater_rows(self._table, questions)

    def _is_personal(self, name: str) -> bool:
        return is_personal_column(name) or is_rater_detail(name, self._get_values(name))

    def _has_short_scale(self, name: str) -> bool:
        cells = self._get_values(name)
        return len(cells) <= MAX_SCALE_POINTS and is_numeric(cells) and not names.has_rater_word(name)

    def _identifies_rows(self, columns: Sequence[str]) -> bool:
        return self._table.count_duplicates(columns) <= MAX_DUPLICATE_RATIO * len(self._table)

    def _iter_item_keys(self) -> Iterator[list[str]]:
        known = self._known.items
        excluded = {*known, *self._known.values, *self._rating_columns}
        candidates = [
            name
            for name in self._public_columns
            if name not in excluded
            and not names.is_statistic_name(name)
            and not names.has_rater_word(name)
            and not names.has_value_word(name)
        ][:_MAX_KEY_COLUMNS]
        if known:
            yield known
            yield from ([*known, name] for name in candidates)
        candidates.sort(key=lambda name: -len(self._get_values(name)))
        yield from ([name] for name in candidates)
        yield from map(list, combinations(candidates[:_MAX_PAIRED_COLUMNS], 2))

    def _count_single_rows(self, items: Sequence[str]) -> int:
        """Return the number of rows that equal no other row in `items`."""
        return int((count_group_sizes([self._table[name].codes for name in items]) == 1).sum())

    def _iter_long(self) -> Iterator[Suggestion]:
        """Suggest the item and annotator columns that identify the rows only together."""
        table, known_items, annotator = self._table, self._known.items, self._known.annotator
        has_one_annotator = annotator and len(self._get_values(annotator)) == 1
        keys = (key for key in self._iter_item_keys() if has_one_annotator or not self._identifies_rows(key))
        if not annotator:
            for items in keys:
                if items == known_items or 2 * self._count_single_rows(items) < len(table):
                    for candidate in self.list_annotator_candidates(items):
                        yield from self._suggest_values(items, candidate)
            return

        def rank_key(items: list[str]) -> tuple[bool, int, int]:
            """Rank a key that is valid by chance last: it leaves repeats, and items with one rater."""
            irregular_count = table.count_duplicates([*items, annotator]) + self._count_single_rows(items)
            return not set(known_items) <= set(items), len(items), irregular_count

        valid_keys = [items for items in keys if self._identifies_rows([*items, annotator])]
        if known_items in valid_keys:
            yield from self._suggest_values(known_items, annotator)
        # If each annotator has one row, any column that recurs is a valid key.
        elif len(valid_keys) == 1 or table.count_duplicates([annotator]):
            for items in sorted(valid_keys, key=rank_key):
                yield from self._suggest_values(items, annotator)

    def _iter_factorial(self) -> Iterator[Suggestion]:
        """Suggest the leftmost columns as the item, if it is a combination of an experiment's factors."""
        table, annotator = self._table, self._known.annotator
        items: list[str] = []
        if not annotator or self._known.items:
            return
        for name in self._public_columns:
            if names.is_rater_trait(name) or names.is_statistic_name(name) or name in self._known.values:
                continue
            if table.count_duplicates([*items, name]) < (
                table.count_duplicates(items) if items else len(table) - 1
            ):
                items.append(name)
            if self._identifies_rows(items or [name]):
                return
            if self._identifies_rows([*items, annotator]):
                yield from self._suggest_values(items, annotator)
                return

    def _iter_without_annotator(self) -> Iterator[Suggestion]:
        items = self._known.items or self._public_columns[:1]
        if self._rating_columns.intersection(items) or not (values := self._list_value_columns(items, None)):
            return
        if self._table.source.options.annotator_from:
            if key := next(filter(self._identifies_rows, self._iter_item_keys()), None):
                yield Suggestion(key, None, values)
            return
        similar = self._find_largest_scale_group(self._list_closed_columns(items))
        similar = [name for name in similar if names.normalize_name(name) not in names.ALL_VALUE_NAMES]
        is_wide = (
            len(similar) > 1 and self._identifies_rows(items) and not has_vote_counts(self._table, similar)
        )
        has_dimensions = any(map(names.is_dimension_name, similar))
        if is_wide and not has_dimensions:
            yield Suggestion(items, None, similar)
        part = find_item_part(
            self._table, items, [name for name in self._public_columns if name not in values]
        )
        yield Suggestion(names.list_present(*items, part), NO_ANNOTATOR, values)
        if is_wide and has_dimensions:
            yield Suggestion(items, None, similar)

    def _list_closed_columns(self, items: Sequence[str]) -> list[str]:
        return [
            name
            for name in self._public_columns
            if name not in items
            and name != "column 1"
            # Gold has one value for each item, so a column with several holds the raters' values.
            and (
                names.is_value_candidate(name)
                or (is_gold_name(name) and self._table.varies_within(name, items))
            )
            and self._is_closed(name)
        ]

    def _is_closed(self, name: str) -> bool:
        cells = drop_missing_markers(self._get_values(name))
        if not cells or has_rating_lists(self._table, name):
            return bool(cells)
        if any(isinstance(parse_json_cell(cell), dict) for cell in cells):
            return False
        is_short = sum(map(len, cells)) <= names.MAX_MEAN_LABEL_LENGTH * len(cells)
        max_count = min(_MAX_LABELS, max(MAX_SCALE_POINTS, len(self._table) / 2))  # labels recur
        return is_numeric(cells) or (is_short and len(cells) <= max_count)

    def _suggest_values(self, items: Sequence[str], annotator: str) -> list[Suggestion]:
        """Return the suggestion that adds the value columns to `items` and `annotator`, if there are any."""
        values = self._list_value_columns(items, annotator)
        return [Suggestion(items, annotator, values)] if values else []

    def _list_value_columns(self, items: Sequence[str], annotator: str | None) -> list[str]:
        """Return the closed columns that are no property of the item or of the annotator."""
        table = self._table
        if self._known.values:
            return self._known.values
        columns = [
            name
            for name in self._list_closed_columns(items)
            if name != annotator and not names.is_rater_trait(name)
        ]
        if annotator and table.count_duplicates([annotator]):
            columns = [name for name in columns if not self._describes_annotator(name, annotator)]
        if items:
            varying = [name for name in columns if table.varies_within(name, items)]
            columns = varying if varying or table.count_duplicates(items) >= MIN_REPEATS else columns
        return list(filter(names.has_value_word, columns)) or columns

    def _describes_annotator(self, name: str, annotator: str) -> bool:
        """Return whether the column `name` is nearly constant for each annotator, as their region is."""
        total, observed, expected = count_pairs_in_groups(self._table[name], self._table[annotator].codes)
        return observed - expected >= _MIN_ATTRIBUTE_KAPPA * (total - expected)

    def _find_largest_scale_group(self, columns: Sequence[str]) -> list[str]:
        groups: list[list[str]] = []
        for name in columns:
            cells = self._get_values(name)
            for group in groups:
                if has_common_scale([self._get_values(group[0]), cells]):
                    group.append(name)
                    break
            else:
                groups.append([name])
        return max(groups, key=len, default=[])
