"""Categorical columns."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus_tools.table.columns import (
    CategoricalColumn,
    count_distinct_rows,
    factorize_numbers,
    group_rows,
    number_rows,
)

VALUE_LISTS = st.lists(st.sampled_from(["", "a", "b", "c"]), max_size=5)
CODES = st.sampled_from([0, 0, 1, 2, 127, 50_000, 2**31 - 1])


@given(value_lists=st.lists(VALUE_LISTS, max_size=4))
def test_concat_keeps_the_values_and_merges_equal_categories(value_lists):
    column = CategoricalColumn.concat([CategoricalColumn.from_values(values) for values in value_lists])
    expected = [value for values in value_lists for value in values]
    assert column.to_numpy().tolist() == expected
    assert list(column.categories) == list(dict.fromkeys(expected))


def test_concat_accepts_columns_with_unused_categories():
    column = CategoricalColumn.concat(
        [
            CategoricalColumn.from_values("abc").take(slice(2, 3)),
            CategoricalColumn.from_values("cda").take(slice(1, 3)),
        ]
    )
    assert column.to_numpy().tolist() == ["c", "d", "a"]


def test_join_columns_escapes_pipes_and_keeps_empty_rows_empty():
    column = CategoricalColumn.join_columns(
        [CategoricalColumn.from_values(["a|b", "a", ""]), CategoricalColumn.from_values(["c", "b|c", ""])], 3
    )
    assert column.to_numpy().tolist() == ["a\\|b|c", "a|b\\|c", ""]


@given(rows=st.lists(st.tuples(CODES, CODES, CODES), max_size=12))
def test_grouping_functions_match_python_containers(rows):
    columns = list(np.array(rows, np.int32).reshape(-1, 3).T)
    distinct_rows = list(dict.fromkeys(rows))
    groups, first_rows = group_rows(columns)
    assert groups.tolist() == list(map(distinct_rows.index, rows))
    assert first_rows.tolist() == list(map(rows.index, distinct_rows))
    assert number_rows(columns).tolist() == list(map(sorted(distinct_rows).index, rows))
    assert count_distinct_rows(columns) == len(distinct_rows)


@given(st.lists(st.sampled_from([-128, -64, -1, 0, 0.5, 63, 64, 127, 1e300]), max_size=4))
def test_factorize_numbers_matches_numpy_unique(values):
    numbers = np.array(values * 200, float)
    expected = np.unique(numbers, return_inverse=True)
    assert [array.tolist() for array in factorize_numbers(numbers)] == [array.tolist() for array in expected]
