"""Infers which fields are numeric, parses their cells, and checks the numbers against their scale."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from corpus_tools.findings import Rule
from corpus_tools.messages import format_count, quote_value
from corpus_tools.model import TYPED_LAYERS, format_number, join_labels, split_labels
from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.options import ReadOptions
from corpus_tools.reading.rules import LABEL_SPELLING, NOT_A_NUMBER, RATING_OUT_OF_RANGE, SCHEMA_VIOLATION
from corpus_tools.table.columns import CategoricalColumn, Indices, Mask, Numbers, expand_mask
from corpus_tools.table.conventions import MAX_SCALE_POINTS, NONE_VALUE, is_class_name, is_missing_spelling
from corpus_tools.table.judgement_table import JudgementTable

from .column_roles import TableLayout
from .json_cells import format_cell, is_flat_list, parse_json_cell
from .label_normalization import normalize_label_case
from .missing_codes import MISSING_CODE, MISSING_CODES, find_missing_codes
from .numbers import MISSING_MARKERS, has_ambiguous_comma, list_numbers, parse_number
from .raw_table import RawTable


class ValueParser:
    """Parses a `table` whose cells are all still labels. `row_indices` gives their rows in `raw_table`."""

    def __init__(
        self, raw_table: RawTable, table: JudgementTable, row_indices: Indices, layout: TableLayout
    ) -> None:
        self.raw_table, self.table, self.row_indices = raw_table, table, row_indices
        self.is_native, self.options = layout.is_native, raw_table.source.options
        self.scale = self.options.scale
        self.keep_mask = np.ones(len(table), np.bool_)
        self.scheme_labels = _get_scheme_labels(self.options)
        self.has_scheme_labels = table.field.build_mask(self.scheme_labels.__contains__)
        self.has_declared_labels = self.has_scheme_labels | table.field.build_mask(
            layout.label_fields.__contains__
        )

    def parse_values(self) -> JudgementTable:
        """Return the table with numbers and labels separated, clearing `keep_mask` for cells with neither."""
        self._unpack_json_cells()
        table, cells = self.table, self.table.label
        category_numbers = _parse_numbers(cells.categories)
        if self.is_native:  # the writer formats no number like this, and the label 007 differs from 7
            category_numbers[[bool(re.match(r"0\d|[+\s]", cell)) for cell in cells.categories]] = np.nan
        numbers = category_numbers[cells.codes]
        is_text = expand_mask(np.isnan(category_numbers), cells.codes)
        is_marker = self._match_text_cells(
            category_numbers, lambda cell: cell.strip().casefold() in MISSING_MARKERS
        )
        is_missing = self._match_missing_cells(category_numbers)
        is_dimension = table.field.build_mask(DIMENSIONS.__contains__)
        is_numeric = is_dimension | self._infer_numeric_fields(is_text, is_marker, is_missing)
        is_missing |= is_marker & is_numeric
        self.raw_table.source.excluded_counts["cells marked as missing"] += len(self._drop_cells(is_missing))
        self._check_missing_codes(category_numbers, is_numeric)
        is_numeric &= ~self._find_class_codes(category_numbers, is_numeric)
        for index, cell in self._reject_cells(is_numeric & is_text):
            message = f"{quote_value(cell)} is not a number, as {table.field[index]} should be"
            hint = "correct it, or name it with --missing; if the values are labels, list them in a --scheme"
            self._report_cell(NOT_A_NUMBER, index, message, hint)
        self._check_decimal_commas(is_numeric)
        numbers[~is_numeric] = np.nan
        numbers = self._apply_scale(numbers, is_dimension)
        return replace(
            table, label=self._merge_label_variants(self._parse_labels(is_numeric)), number=numbers
        )

    def _unpack_json_cells(self) -> None:
        """Turn each cell that is a JSON list into a set of labels, and reject other JSON."""
        cells = self.table.label
        if self.is_native or not re.search(r"[\[{]", "".join(cells.categories)):
            return
        values = {cell: value for cell in cells.categories if (value := parse_json_cell(cell)) is not None}
        for index, cell in self._reject_cells(
            cells.build_mask(lambda cell: values.get(cell) and not is_flat_list(values[cell]))
        ):
            message = (
                f"{self.table.field[index]} holds the JSON {quote_value(cell)}, which is no label or number"
            )
            self._report_cell(SCHEMA_VIOLATION, index, message, "name another column with --value")
        labels = {cell: _format_label_list(value) for cell, value in values.items()}
        self.table = replace(self.table, label=cells.map_categories(lambda cell: labels.get(cell, cell)))

    def _match_missing_cells(self, category_numbers: Numbers) -> Mask:
        """Return which cells are missing in any field: `NA` and the like, and the values of `--missing`."""
        table, is_missing = self.table, self._match_text_cells(category_numbers, is_missing_spelling)
        for field, labels in self.scheme_labels.items():
            is_listed = table.label.build_mask(lambda cell, labels=labels: cell.strip() in labels)  # type: ignore[misc]
            is_missing &= ~(table.field.build_mask(field.__eq__) & is_listed)
        if self.options.missing:
            is_missing |= table.label.build_mask(self.options.is_missing)
        return is_missing

    def _iter_field_codes(self, row_mask: Mask) -> Iterator[tuple[str, Mask, Indices]]:
        """Yield each field's name, its remaining cells within `row_mask`, and their distinct codes."""
        fields, cells = self.table.field, self.table.label
        for code, field in enumerate(fields.categories):
            field_mask = row_mask & self.keep_mask & (fields.codes == code)
            is_used = np.zeros(len(cells.categories), np.bool_)
            is_used[cells.codes if field_mask.all() else cells.codes[field_mask]] = True
            yield field, field_mask, np.flatnonzero(is_used)

    def _check_missing_codes(self, category_numbers: Numbers, is_numeric: Mask) -> None:
        """Reject codes such as 999 that lie far outside the other values, unless `--scale` settles them."""
        if self.scale or self.is_native or not any(code in category_numbers for code in MISSING_CODES):
            return
        for field, field_mask, codes in self._iter_field_codes(is_numeric):
            numbers = category_numbers[codes]
            for number in find_missing_codes(numbers[~np.isnan(numbers)]):
                is_code = field_mask & (category_numbers == number)[self.table.label.codes]
                index, cell = next(self._reject_cells(is_code))
                cell_count = format_count(int(is_code.sum()), "cell")
                message = f"{field} is {cell}, far outside its other values, in {cell_count}"
                hint = f"pass --missing={cell} if it means no answer, or else state the scale with --scale"
                self._report_cell(MISSING_CODE, index, message, hint)

    def _find_class_codes(self, category_numbers: Numbers, is_numeric: Mask) -> Mask:
        """Return which numeric cells are labels: the codes in a field that is named like a class."""
        is_code, cells = np.zeros(len(self.table), np.bool_), self.table.label
        if self.scale or not any(map(is_class_name, self.table.field.categories)):
            return is_code
        for field, field_mask, codes in self._iter_field_codes(is_numeric):
            if is_class_name(field) and _are_class_codes(field, map(cells.categories.__getitem__, codes)):
                is_code |= field_mask
        if is_code.any() and not self.is_native:  # a data frame with an empty cell writes the class 1 as 1.0
            plain = cells.map_categories(lambda cell: re.sub(r"^(\s*-?\d+)\.0\s*$", r"\1", cell))
            both = CategoricalColumn.concat([cells, plain])
            self.table = replace(self.table, label=both.take(np.arange(len(cells)) + is_code * len(cells)))
        return is_code

    def _parse_labels(self, is_numeric: Mask) -> CategoricalColumn:
        """Return the label column, which is empty in the rows of `is_numeric`."""
        cells, strip_label = self.table.label, str if self.is_native else str.strip
        if is_numeric.all():
            return CategoricalColumn.from_constant("", len(cells))
        codes = np.where(is_numeric, len(cells.categories), cells.codes)
        labels = CategoricalColumn([*cells.categories, ""], codes).remove_unused_categories()
        return labels.map_categories(lambda cell: _normalize_label_set(cell, strip_label))

    def _merge_label_variants(self, labels: CategoricalColumn) -> CategoricalColumn:
        """Merge and report variants of one label, except in fields whose labels a scheme lists and checks."""
        if self.is_native or len(labels.categories) < 2:
            return labels
        labels, variants = normalize_label_case(
            labels, self.table.field, self.keep_mask & ~self.has_scheme_labels
        )
        messages = {
            index: f"{quote_value(variant)} is read as {quote_value(labels[index])}"
            for index, variant in variants.items()
        }
        for index, message in messages.items():
            self._report_cell(LABEL_SPELLING, index, message, "use the more frequent spelling")
        if messages:
            reason = f"rarer spellings of a label, as where {next(iter(messages.values()))}"
            self.raw_table.source.excluded_counts[reason] += len(messages)
        return labels

    def _match_text_cells(self, category_numbers: Numbers, predicate: Callable[[str], bool]) -> Mask:
        """Return which cells that are no numbers satisfy `predicate`. In a native table, none does."""
        cells, is_match = self.table.label, np.zeros(len(category_numbers), np.bool_)
        if not self.is_native:
            codes = np.flatnonzero(np.isnan(category_numbers))
            is_match[codes] = [predicate(cells.categories[code]) for code in codes.tolist()]
        return expand_mask(is_match, cells.codes)

    def _infer_numeric_fields(self, is_text: Mask, is_marker: Mask, is_missing: Mask) -> Mask:
        """Return which cells are in a numeric field: one with mostly numbers and no declared labels."""
        table, is_numeric = self.table, ~is_text
        if is_text.any():
            fields = CategoricalColumn.build_group_keys([table.layer, table.field])
            number_counts = fields.take(~is_text & ~is_missing).count_categories()
            text_counts = fields.take(is_text & ~is_marker & ~is_missing).count_categories()
            by_field = (
                text_counts == 0 if self.is_native else number_counts > (0 if self.scale else text_counts)
            )
            is_numeric = by_field[fields.codes]
        return is_numeric & ~table.layer.build_mask(TYPED_LAYERS.__contains__) & ~self.has_declared_labels

    def _check_decimal_commas(self, is_numeric: Mask) -> None:
        """Reject numbers like `1,250`, unless the delimiter is `;` or another comma is clearly decimal."""
        cells = self.table.label
        if self.raw_table.delimiter == ";" or "," not in "".join(cells.categories):
            return
        has_comma = is_numeric & self.keep_mask & cells.build_mask(lambda cell: "," in cell)
        if not (has_comma & ~cells.build_mask(has_ambiguous_comma)).any():
            for index, cell in self._reject_cells(has_comma):
                message = f"{quote_value(cell)} may be {cell.replace(',', '.')} or {cell.replace(',', '')}"
                self._report_cell(NOT_A_NUMBER, index, message, "write it in one of these two ways")

    def _apply_scale(self, numbers: Numbers, is_dimension: Mask) -> Numbers:
        """Reject the `numbers` that are out of range, and rescale those in `is_dimension` to 0..1."""
        fields = self.table.field
        if self.scale:
            low, high = self.scale
            for index, cell in self._reject_cells((numbers < low) | (numbers > high)):
                message = (
                    f"{fields[index]} is {cell}, outside --scale {format_number(low)}:{format_number(high)}"
                )
                self._report_cell(RATING_OUT_OF_RANGE, index, message, "correct the value or --scale")
            return np.where(is_dimension, (numbers.clip(low, high) - low) / (high - low), numbers)
        if not is_dimension.any():
            return numbers
        rejected = list(self._reject_cells(is_dimension & ((numbers < 0) | (numbers > 1))))
        suffix = ""
        if len(rejected) > max(2, is_dimension.sum() / 2):  # the single cause is that --scale is missing
            suffix = f", and {format_count(len(rejected) - 1, 'more rating')} are outside 0 to 1"
            rejected = [min(rejected, key=lambda entry: int(self.row_indices[entry[0]]))]
            self.keep_mask &= ~is_dimension
        hint = "ratings run from 0 to 1; state another scale with --scale, such as 0:100"
        for index, cell in rejected:
            self._report_cell(RATING_OUT_OF_RANGE, index, f"{fields[index]} is {cell}{suffix}", hint)
        return numbers

    def _reject_cells(self, is_invalid: Mask) -> Iterator[tuple[int, str]]:
        """Clear `keep_mask` for `is_invalid`, and return the index and text of each newly rejected cell."""
        return ((index, self.table.label[index].strip()) for index in self._drop_cells(is_invalid).tolist())

    def _drop_cells(self, row_mask: Mask) -> Indices:
        """Clear `keep_mask` for `row_mask`, and return the indices at which it was still set."""
        indices = np.flatnonzero(row_mask)
        indices = indices[self.keep_mask[indices]]
        self.keep_mask[indices] = False
        return indices

    def _report_cell(self, rule: Rule, index: int, message: str, hint: str) -> None:
        row = int(self.row_indices[index])
        self.raw_table.report_row(rule, row, message, hint, self.table.item[index], self.table.label[index])


def _parse_numbers(cells: Sequence[str]) -> Numbers:
    with suppress(ValueError):  # fast path: a slider gives a million distinct cells, all valid floats
        numbers = np.fromiter(map(float, cells), np.float64, len(cells))
        if np.isfinite(numbers).all() and "_" not in "".join(cells):
            return numbers
    return np.fromiter(map(parse_number, cells), np.float64, len(cells))


def _are_class_codes(field: str, cells: Iterable[str]) -> bool:
    """Return whether `cells` are class codes. Fractions are ratings, unless they number senses."""
    if not (fractions := [number for number in list_numbers(cells) if not number.is_integer()]):
        return True
    return "sense" in field.casefold() or len(set(fractions)) < len(fractions) <= MAX_SCALE_POINTS


def _format_label_list(value: object) -> str:
    labels = tuple(filter(None, map(format_cell, value))) if isinstance(value, list) else ()
    return join_labels(labels) or (NONE_VALUE if isinstance(value, list) else "NA")


def _get_scheme_labels(options: ReadOptions) -> dict[str, set[str]]:
    """Return the labels of each field for which `--scheme` lists some."""
    if not options.resources.scheme:
        return {}
    from corpus_tools.scheme.loader import load_scheme

    scheme = load_scheme(options.resources).scheme
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for layer in scheme.layers.values() if scheme else ():
        for name in layer.fields:
            labels[name].update(label for rule in layer.get_field_rules(name) for label in rule.labels or ())
    return {name: field_labels for name, field_labels in labels.items() if field_labels}


def _normalize_label_set(cell: str, strip_label: Callable[[str], str]) -> str:
    labels = tuple(filter(None, map(strip_label, split_labels(cell))))
    return join_labels(labels or (strip_label(cell),))
