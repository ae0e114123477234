"""Writes ties to a worksheet for a spreadsheet program, and reads the decisions from it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ...exceptions import DataError, UnreadableError, UsageError
from ...messages import join_names, quote_value, suggest_choice
from ...model import SourceLocation, Value, format_number, join_labels, split_labels
from ...model.traversal import get_stored_fields
from ...options import ReadOptions, StrPath
from ...reading.delimited import detect_delimiter, is_workbook, make_header_scorer, read_workbook_rows
from ...reading.source import Source
from ...writing.csv import BOM, format_csv_row, unescape_formula
from .boundaries import NO_RIVAL, parse_boundary_decision
from .gold import create_gold_judgement, set_value
from .span_voting import KEEP_FIELD, NO, YES
from .tie import Tie

_COLUMNS = ("document", "layer", "item", "field", "text", "votes", "choices", "decision", "note", "key")
_NEW_LABEL_PREFIX = "new:"
"""The prefix of a decision for a label that no annotator used, which would otherwise count as a typo."""

_KEEP_DECISIONS = {YES: YES, "y": YES, "true": YES, "1": YES, NO: NO, "n": NO, "false": NO, "0": NO}


class WorksheetRow(NamedTuple):
    """A row of a worksheet that was passed with `--decisions`."""

    location: SourceLocation
    key: str
    decision: str


def serialize_worksheet(ties: Iterable[Tie]) -> bytes:
    """Return a UTF-8 CSV file with one row for each of `ties`."""
    rows = [_COLUMNS]
    for tie in ties:
        annotators = group_annotators_by_value(tie)
        votes = "; ".join(f"{value}: {join_names(names, max_items=8)}" for value, names in annotators.items())
        choices = " or ".join((YES, NO) if tie.field == KEEP_FIELD else annotators)
        if tie.rivals:
            choices = " or ".join([*(str(rival.number) for rival in tie.rivals), NO_RIVAL])
        rows.append((tie.document, tie.layer, tie.item, tie.field, tie.text, votes, choices, "", "", tie.key))
    return (BOM + "".join(map(format_csv_row, rows))).encode()


def group_annotators_by_value(tie: Tie) -> dict[str, list[str]]:
    """Return the annotators who voted for each value of `tie`, most votes first."""
    annotators: defaultdict[str, list[str]] = defaultdict(list)
    for name, value in tie.votes:
        annotators[_format_value(value)].append(name or "unnamed")
    return dict(sorted(annotators.items(), key=lambda entry: -len(entry[1])))


def read_worksheet(path: StrPath) -> list[WorksheetRow]:
    """Return the rows of the worksheet at `path`.

    Rows and columns may be in any order, and only the columns `key` and `decision` are required.
    """
    if not Path(path).is_file():
        raise UsageError(f"--decisions {path}: no such file")
    source = Source.from_path(path, ReadOptions())  # --encoding applies to the corpus; a worksheet is UTF-8.
    try:
        raw_rows = iter(list(_iter_raw_rows(source)))
    except UnreadableError as error:
        finding = error.findings[0]
        raise DataError(
            f"{path}:{finding.line}: {finding.message}; save it as CSV UTF-8 or as .xlsx"
        ) from error
    headers = ([cell.strip().casefold() for cell in row] for _, row in raw_rows)
    header = next((names for names in headers if "key" in names and "decision" in names), None)
    if header is None:
        raise DataError(f"{path} is not a worksheet: it needs the columns key and decision")
    rows = []
    for line, row in raw_rows:
        cells = dict(zip(header, row, strict=False))
        key = cells.get("key", "").strip().lower()
        decision = unescape_formula(cells.get("decision", "").strip())
        if key or decision:
            rows.append(WorksheetRow(source.get_location(line), key, decision))
    return rows


def _iter_raw_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield the numbered rows of a workbook, or of delimited text that has a column `decision`."""
    if is_workbook(source.file, source.read_bytes()):
        with source.open() as stream:
            yield from read_workbook_rows(stream)
    else:
        yield from source.read_rows(
            detect_delimiter(source.read_text(), make_header_scorer("decision")) or ","
        )


def parse_decisions(
    rows: Iterable[WorksheetRow], ties: dict[str, Tie], field_values: dict[tuple[str, str], set[Value]]
) -> dict[str, Value]:
    """Return the decisions in `rows` on `ties`, by key, in the form that they have in `field_values`.

    Raises:
        DataError: Some decisions are invalid. The message lists all of them.
    """
    parsers = {field: _ValueParser(values) for field, values in field_values.items()}
    decisions: dict[str, Value] = {}
    errors = []
    for location, key, text in rows:
        try:
            if text and not key:
                raise ValueError(f"the decision {quote_value(text)} has no value in the column key")
            if text and (tie := ties.get(key)):
                value = _parse_decision(text, tie, parsers)
                if decisions.setdefault(key, value) != value:
                    raise ValueError(
                        f"another row decides this tie as {quote_value(_format_value(decisions[key]))}"
                    )
        except ValueError as error:
            errors.append(f"{location.file}:{location.line}: {error}")
    if errors:
        raise DataError("\n".join(["nothing was written, because these decisions are invalid:", *errors]))
    return decisions


class _ValueParser:
    """Maps the text of a cell to a field's values, allowing for the changes that a spreadsheet makes."""

    def __init__(self, values: Collection[Value]) -> None:
        self._values = values
        label_sets = (split_labels(value) for value in values if isinstance(value, str))
        self._labels = sorted({label for labels in label_sets for label in labels})
        self._label_by_variant: dict[Value, str] = {_normalize_cell(label): label for label in self._labels}
        self._label_by_variant.update((label, label) for label in self._labels)

    def parse_value(self, text: str) -> Value:
        for variant in (text, _normalize_cell(text)):
            if variant in self._values:
                return variant
        labels = [self._parse_label(label.strip()) for label in split_labels(text)]
        if not labels:
            raise ValueError(f"the decision {quote_value(text)} contains no label")
        return join_labels(tuple(labels))

    def _parse_label(self, text: str) -> str:
        if label := self._label_by_variant.get(text) or self._label_by_variant.get(_normalize_cell(text)):
            return label
        hint = suggest_choice(text, self._labels or sorted(map(_format_value, self._values)))
        raise ValueError(
            f"no annotator gave {quote_value(text)} ({hint}); write {_NEW_LABEL_PREFIX}{text} to add it"
        )


def _parse_decision(text: str, tie: Tie, parsers: dict[tuple[str, str], _ValueParser]) -> Value:
    if tie.rivals:
        return parse_boundary_decision(text, tie.rivals)
    if tie.field == KEEP_FIELD:
        if text.casefold() not in _KEEP_DECISIONS:
            raise ValueError(f"the decision must be {YES} or {NO}, got {quote_value(text)}")
        return _KEEP_DECISIONS[text.casefold()]
    value: Value
    if text.casefold().startswith(_NEW_LABEL_PREFIX) and (
        label := text[len(_NEW_LABEL_PREFIX) :].strip(" |")
    ):
        is_numeric = not any(isinstance(vote, str) for _, vote in tie.votes)
        value = _normalize_cell(label) if is_numeric else label
    else:
        value = parsers[tie.layer, tie.field].parse_value(text)
    if all(value != vote for _, vote in tie.votes):
        _validate_value(tie, value)
    return value


def _validate_value(tie: Tie, value: Value) -> None:
    """Raise ValueError if the model does not allow `value` in the field of `tie`."""
    judgement = create_gold_judgement(tie.item_class)
    set_value(judgement, tie.field, value)
    fields = {name: getattr(judgement, name) for name in get_stored_fields(type(judgement))}
    try:
        TypeAdapter(type(judgement)).validate_python(fields)
    except ValidationError as error:
        raise ValueError(f"{tie.field} cannot be {quote_value(value)}: {error.errors()[0]['msg']}") from error


def _normalize_cell(text: str) -> Value:
    """Return `text` as a number or case-folded, since a spreadsheet may reformat numbers and change case."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return text.casefold()
    return number if math.isfinite(number) else text.casefold()


def _format_value(value: Value) -> str:
    return value if isinstance(value, str) else format_number(value)
