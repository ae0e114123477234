"""Rebuild tasks from the JSON-MIN, CSV and TSV exports, which have one record per annotation."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from corpus_tools.reading.delimited import detect_delimiter, make_header_scorer, parse_rows_leniently
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.json_records import JsonRecord
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import JsonObject, parse_numeric_id, serialize_json
from .answer_columns import (
    ANNOTATION_COLUMNS,
    ID_COLUMNS,
    choose_answer_columns,
    get_result_type,
    is_annotated,
)
from .constants import ANNOTATIONS_KEY, ANSWER_KEYS
from .row_spool import RowSpool

_MAX_CHOICE_LENGTH = 80
_REGION_PATTERN = re.compile(r'\[\{"(?:start|end)":\s*\d')


def detect_export_delimiter(prefix: FilePrefix) -> str | None:
    """Return the delimiter if `prefix` starts a CSV or TSV export, or else None."""
    if delimiter := detect_delimiter(prefix.text, make_header_scorer("annotation_id")):
        rows = (cells for _, cells in parse_rows_leniently(prefix.text, delimiter))
        if any({*ID_COLUMNS, "lead_time"} <= set(map(_normalize_column, cells)) for cells in rows):
            return delimiter
    return None


def read_table_records(source: Source, delimiter: str) -> Iterator[JsonRecord]:
    """Yield each row of a CSV or TSV export as the record that JSON-MIN would have, with sorted keys."""
    rows = source.read_rows(delimiter)
    headers = (list(map(_normalize_column, cells)) for _, cells in rows)
    header = next((cells for cells in headers if "annotation_id" in cells), [])
    for line, cells in rows:
        pairs = sorted(zip(header, cells, strict=False))
        row = {name: _parse_cell(name, cell) for name, cell in pairs if name and cell.strip()}
        damaged = (name for name, cell in row.items() if type(cell) is str and _REGION_PATTERN.search(cell))
        if any(cells[len(header) :]):
            message = f"the row has {len(cells)} cells, but the header has {len(header)}"
            source.report(SCHEMA_VIOLATION, line, message, "check its quotation marks")
        elif "id" not in row or type(row.get("annotation_id", 0)) is not int:
            message = "the row has no id, or its annotation_id is not an integer"
            source.report(SCHEMA_VIOLATION, line, message, "remove rows that were added to the export")
        elif column := next(damaged, None):
            source.report(SCHEMA_VIOLATION, line, f"{column} is not valid JSON", "export the project again")
        else:
            yield JsonRecord(row, line, "")


def build_tasks(source: Source, row_groups: RowSpool) -> Iterator[JsonRecord]:
    """Yield a task for each of `row_groups`, with an annotation for each of its rows."""
    answer_columns = choose_answer_columns(source, row_groups)
    other_columns = {*answer_columns, *ID_COLUMNS, *ANNOTATION_COLUMNS}
    for line, rows in zip(row_groups.task_lines, row_groups, strict=True):
        data = {name: value for name, value in rows[0].items() if name not in other_columns}
        annotations = [_build_annotation(row, answer_columns) for row in rows if is_annotated(row)]
        yield JsonRecord({"id": rows[0].get("id"), "data": data, ANNOTATIONS_KEY: annotations}, line, "")


def _normalize_column(cell: str) -> str:
    name = cell.strip()
    return name.lower() if name.lower() in (*ID_COLUMNS, *ANNOTATION_COLUMNS) else name


def _parse_cell(column: str, cell: str) -> Any:
    if column in ID_COLUMNS:
        return parse_numeric_id(cell.strip().removesuffix(".0"))
    if cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(cell)
            serialize_json(value).encode()  # Raises a ValueError at a lone surrogate.
            return value
    return cell


def _build_annotation(row: JsonObject, answer_columns: list[str]) -> JsonObject:
    results = [result for name in answer_columns for result in _iter_results(name, row.get(name))]
    details = {name: row[name] for name in ANNOTATION_COLUMNS if name in row}
    return {"id": row.get("annotation_id"), "completed_by": row.get("annotator"), "result": results} | details


def _iter_results(control: str, cell: Any) -> Iterator[JsonObject]:
    """Yield the results of `control` in `cell`. Regions with the same offsets share an id across controls."""
    region_counts: Counter[str] = Counter()
    for value in cell if type(cell) is list else [cell]:
        if value in (None, ""):
            continue
        if (result_type := get_result_type(value)) is None:
            text = value.strip() if type(value) is str else serialize_json(value)
            result_type = "textarea" if type(cell) is list or len(text) > _MAX_CHOICE_LENGTH else "choices"
            value = {ANSWER_KEYS[result_type]: [text]}
        result = {"from_name": control, "to_name": "text", "type": result_type, "value": value}
        if "start" in value:
            bounds = (str(value[key]) for key in ("start", "startOffset", "end", "endOffset") if key in value)
            region_id = "-".join(bounds).replace("/", ".")
            region_counts[region_id] += 1
            result["id"] = f"{region_id}-{region_counts[region_id]}"
        yield result
