"""Dictionary-encoded string columns. They use only NumPy, which imports much faster than pandas."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]

_BATCH_ROWS = 1 << 18


def _join_with_pipes(values: Iterable[str]) -> str:
    return "|".join([value.replace("\\", "\\\\").replace("|", "\\|") for value in values])


@dataclass(frozen=True, slots=True)
class CategoricalColumn:
    """A string column in which row `i` holds `categories[codes[i]]`. A missing value is "".

    The categories are distinct, and some may be unused. Values recur, so string operations run once for
    each category and not for each row.
    """

    categories: Sequence[str]
    codes: Indices

    @classmethod
    def from_values(cls, values: Iterable[str]) -> Self:
        """Encode `values`, with the categories in order of first appearance."""
        code_by_value: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_by_value.__getitem__, values), np.int32)
        return cls(list(code_by_value), codes)

    @classmethod
    def from_constant(cls, value: str, row_count: int) -> Self:
        """Return a column of `value`. Its codes take no memory, since zeroed pages are allocated on write."""
        return cls([value], np.zeros(row_count, np.int32))

    @classmethod
    def concat(cls, columns: Sequence[Self]) -> Self:
        """Return the rows of all `columns` in sequence, with equal categories merged."""
        if len(columns) == 1:
            return columns[0]
        merged = cls.from_values(category for column in columns for category in column.categories)
        offsets = np.cumsum([0, *(len(column.categories) for column in columns)]).tolist()
        codes = [
            merged.codes[offset:][column.codes] for offset, column in zip(offsets, columns, strict=False)
        ]
        return cls(merged.categories, np.concatenate(codes or [merged.codes]))

    @classmethod
    def build_group_keys(cls, columns: Sequence["CategoricalColumn"]) -> "CategoricalColumn":
        """Return a column of opaque keys that are equal for rows that are equal in all `columns`."""
        varying_columns = [column for column in columns if len(column.categories) > 1]
        return cls.join_columns(varying_columns or columns[:1], len(columns[0]))

    @classmethod
    def join_columns(
        cls,
        columns: Sequence["CategoricalColumn"],
        row_count: int,
        join: Callable[[Iterable[str]], str] = _join_with_pipes,
    ) -> "CategoricalColumn":
        """Combine the values of each row of `columns` with `join`. A row of empty values stays empty."""
        if len(columns) < 2:
            return columns[0] if columns else cls.from_constant("", row_count)
        codes, first_indices = group_rows([column.codes for column in columns])
        distinct_rows = zip(*(column.take(first_indices).to_numpy() for column in columns), strict=True)
        return cls.from_values(join(row) if any(row) else "" for row in distinct_rows).take(codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.categories[int(self.codes[row])]

    def take(self, rows: Indices | Mask | slice) -> "CategoricalColumn":
        """Return the selected `rows`, as `numpy.take` does. The categories are unchanged."""
        if len(self.categories) == 1 and not isinstance(rows, slice):
            row_count = int(np.count_nonzero(rows)) if rows.dtype == np.bool_ else len(rows)
            return self.from_constant(self.categories[0], row_count)
        return CategoricalColumn(self.categories, self.codes[rows])

    def map_categories(self, function: Callable[[str], str]) -> "CategoricalColumn":
        """Apply `function` to each category, and merge the categories that become equal."""
        categories = list(map(function, self.categories))
        return self if categories == self.categories else self.from_values(categories).take(self.codes)

    def map_if_contains(self, substring: str, function: Callable[[str], str]) -> "CategoricalColumn":
        """Return `map_categories(function)`, but only if some category contains `substring`."""
        return self.map_categories(function) if substring in "".join(self.categories) else self

    def build_mask(self, predicate: Callable[[str], object]) -> Mask:
        """Return the mask of the rows whose value satisfies `predicate`."""
        mask = np.fromiter(map(bool, map(predicate, self.categories)), np.bool_, len(self.categories))
        return expand_mask(mask, self.codes)

    def count_categories(self) -> Indices:
        """Return the number of rows of each category."""
        return count_codes(self.codes, len(self.categories))

    def list_values(self) -> list[str]:
        """Return the categories that some row has, in their order."""
        return list(compress(self.categories, self.count_categories().tolist()))

    def get_first_indices(self) -> Indices:
        """Return the index of each category's first row, or the row count for an unused category."""
        return find_first_indices(self.codes, len(self.categories))

    def is_determined_by(self, other: "CategoricalColumn") -> bool:
        """Return whether rows that are equal in `other` are equal in this column."""
        return bool((self.codes == self.codes[other.get_first_indices()[other.codes]]).all())

    def remove_unused_categories(self) -> "CategoricalColumn":
        """Return the same values with only the used categories, in order of first appearance."""
        first_indices = self.get_first_indices()
        used_codes = np.argsort(first_indices)[: np.count_nonzero(first_indices < len(self))]
        new_codes = np.zeros(len(self.categories), np.int32)
        new_codes[used_codes] = np.arange(len(used_codes))
        categories = [self.categories[code] for code in used_codes.tolist()]
        return CategoricalColumn(categories, new_codes[self.codes])

    def to_numpy(self, missing_value: str | None = "") -> NDArray[np.object_]:
        """Return the decoded values, with `missing_value` instead of ""."""
        return np.array([category or missing_value for category in self.categories], dtype=object)[self.codes]


def expand_mask(category_mask: Mask, codes: Indices) -> Mask:
    """Return `category_mask[codes]`, without reading `codes` if `category_mask` is constant."""
    if not category_mask.any():
        return np.zeros(len(codes), np.bool_)
    return np.ones(len(codes), np.bool_) if category_mask.all() else category_mask[codes]


def count_codes(codes: Indices, code_count: int) -> NDArray[np.intp]:
    """Return the frequency of each code below `code_count`. `numpy.bincount` would copy 32-bit `codes`."""
    counts = np.zeros(code_count, np.intp)
    np.add.at(counts, codes, 1)
    return counts


def sum_by_code(codes: Indices, values: Numbers, min_length: int = 0) -> Numbers:
    """Return the sum of `values` for each code up to the highest of `codes`, or below `min_length`."""
    sums = np.zeros(max(min_length, int(codes.max(initial=-1)) + 1))
    np.add.at(sums, codes, values)
    return sums


def iter_row_batches(row_count: int, min_size: int = 0) -> Iterator[slice]:
    """Return consecutive slices of the rows, so that a temporary array need not have `row_count` elements."""
    size = max(min_size, _BATCH_ROWS)
    return (slice(start, min(start + size, row_count)) for start in range(0, row_count, size))


def find_first_indices(codes: Indices, code_count: int) -> NDArray[np.intp]:
    """Return the first index in `codes` of each code below `code_count`, or `len(codes)` if it is absent."""
    first_indices = np.full(code_count, len(codes))
    for rows in iter_row_batches(len(codes)):
        np.minimum.at(first_indices, codes[rows], np.arange(rows.start, rows.stop))
    return first_indices


def mark_run_starts(columns: Sequence[NDArray[Any]]) -> Mask:
    """Return which rows differ from the preceding row in any of `columns`. The first row does."""
    is_start = np.zeros(len(columns[0]), np.bool_)
    is_start[:1] = True
    for values in columns:
        is_start[1:] |= values[1:] != values[:-1]
    return is_start


def number_runs(columns: Sequence[NDArray[Any]]) -> Indices:
    """Return, for each row, the index of its run of consecutive rows that are equal in all `columns`."""
    return np.cumsum(mark_run_starts(columns), dtype=np.int32) - 1


def argsort_stable(keys: Indices) -> Indices:
    """Return the indices that sort `keys` stably. The keys must be below 2**31.

    Sorting integers that embed their index is several times as fast as `numpy.argsort`.
    """
    indices = keys.astype(np.int64)
    indices <<= 32
    indices |= np.arange(len(keys), dtype=np.int32)
    indices.sort()
    indices &= 0xFFFFFFFF
    return indices


def get_code_type(max_code: int) -> np.dtype[Any]:
    """Return the smallest signed integer type that holds `max_code`. Use `pack_codes` to multiply it."""
    return np.min_scalar_type(-max_code - 1)


def combine_codes(columns: Sequence[Indices]) -> Indices:
    """Return a key for each row of `columns`, which are arrays of codes. The keys sort as the rows do.

    The keys have 32 bits if they fit. If only one of `columns` varies, they may be that array itself.
    """
    keys = columns[0]
    for codes in columns[1:]:
        if not (max_code := int(codes.max(initial=0))):
            continue
        if keys.max() >= 1 << 31:
            keys = factorize_keys(keys)[1]
        keys = pack_codes(keys, codes, max_code + 1) if keys.any() else codes
    return keys


def pack_codes(major_codes: Indices, minor_codes: Indices, minor_count: int) -> Indices:
    """Return `major_codes * minor_count + minor_codes`, in 32 bits if that fits."""
    is_small = (int(major_codes.max(initial=0)) + 1) * minor_count < 1 << 31
    keys: Indices = np.multiply(major_codes, minor_count, dtype=np.int32 if is_small else np.int64)
    keys += minor_codes
    return keys


def factorize_keys(keys: Indices) -> tuple[Indices, Indices]:
    """Return the sorted distinct `keys`, which are not negative, and the index of each key among them."""
    if (max_key := int(keys.max(initial=0))) > 2 * len(keys):
        order = argsort_stable(keys) if max_key < 1 << 31 else np.argsort(keys)
        is_first, codes = mark_run_starts([keys[order]]), np.empty(len(keys), np.int32)
        codes[order] = is_first.cumsum(dtype=np.int32) - 1
        return keys[order[is_first]].astype(np.intp), codes
    is_used = _mark_keys(keys, max_key)
    return np.flatnonzero(is_used), keys if is_used.all() else (is_used.cumsum(dtype=np.int32) - 1)[keys]


def factorize_numbers(numbers: Numbers) -> tuple[Numbers, Indices]:
    """Return the sorted distinct `numbers`, and the index of each number among them.

    Most scales are a small range of integers, which needs no sorting.
    """
    minimum, maximum = (numbers.min(), numbers.max()) if len(numbers) else (0, 0)
    if maximum < len(numbers) and minimum > -len(numbers):  # false for NaN
        integers = numbers.astype(get_code_type(2 * int(max(maximum, -minimum))))
        if np.array_equal(integers, numbers):
            integers -= int(minimum)
            distinct_keys, codes = factorize_keys(integers)
            return distinct_keys + minimum, codes
    return np.unique(numbers, return_inverse=True)


def _mark_keys(keys: Indices, max_key: int) -> Mask:
    is_used = np.zeros(max_key + 1, np.bool_)
    is_used[keys] = True
    return is_used


def number_rows(columns: Sequence[Indices]) -> Indices:
    """Return the index of each row of the code arrays `columns` among their sorted distinct rows."""
    return factorize_keys(combine_codes(columns))[1]


def count_distinct_rows(columns: Sequence[Indices]) -> int:
    """Return the number of distinct rows in `columns`, which are arrays of codes."""
    keys = combine_codes(columns)
    if (max_key := int(keys.max(initial=0))) > 8 * len(keys):  # only a small bitmap is faster than sorting
        return int(np.count_nonzero(mark_run_starts([np.sort(keys)])))
    return int(np.count_nonzero(_mark_keys(keys, max_key)))


def group_rows(columns: Sequence[Indices]) -> tuple[Indices, Indices]:
    """Group the rows that are equal in all `columns`, which are arrays of codes.

    Returns:
        The group of each row, numbered in order of first appearance, and the first row of each group.
    """
    keys = combine_codes(columns)
    if keys.max(initial=0) > 2 * len(keys):
        keys = factorize_keys(keys)[1]
    first_indices = find_first_indices(keys, int(keys.max(initial=0)) + 1)
    first_rows = np.sort(first_indices[first_indices < len(keys)])
    if np.array_equal(first_rows, first_indices):
        return keys.astype(np.int32, copy=False), first_rows
    groups_by_key = np.zeros(len(first_indices), np.int32)
    groups_by_key[keys[first_rows]] = np.arange(len(first_rows), dtype=np.int32)
    return groups_by_key[keys], first_rows


def find_original_rows(columns: Sequence[Indices]) -> Indices | None:
    """Return, for each row, the first row that equals it in all `columns`, or None if no row recurs."""
    if count_distinct_rows(columns) == len(columns[0]):
        return None
    groups, first_rows = group_rows(columns)
    return first_rows[groups]
