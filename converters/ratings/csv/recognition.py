"""Recognises a generic table of ratings by its first rows. It imports neither NumPy nor Arrow."""

import re

from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.table.conventions import is_gold_name

from ..common import column_names as names
from ..common.column_names import DetectedColumns, is_aggregated, list_present, normalize_name
from ..common.rater_columns import find_rater_columns, find_similar_columns
from ..common.sniffing import (
    TablePreview,
    get_preview,
    has_header,
    list_requested_columns,
    preview_json_records,
)

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def is_ratings_table(prefix: FilePrefix) -> bool:
    """Accept any table given as an explicit path, but in a directory only one that clearly holds ratings."""
    if (preview := get_preview(prefix) or preview_json_records(prefix)) is None:
        return False
    requested, has_suffix = list_requested_columns(prefix.options), prefix.file.suffix in _TABLE_SUFFIXES
    if prefix.is_explicit_path and (has_suffix or requested):
        return True
    if not has_header(preview, prefix.options):
        return False
    if preview.is_json and not requested:
        return _has_json_ratings(preview, prefix)
    if requested:
        literal_names = {normalize_name(name) for name in requested if not re.search(r"\*|\.\.", name)}
        return literal_names <= preview.normalized_names and (has_suffix or bool(literal_names))
    item, annotator, values = DetectedColumns.from_columns(preview.header)
    if is_aggregated(preview.header) or (item and values and (annotator or prefix.options.annotator_from)):
        return True
    if prefix.is_explicit_path and item and annotator:
        return True
    if annotator and values:  # in a list of participants, by contrast, no annotator recurs
        return has_suffix and len(preview.get_distinct_values(annotator)) < len(preview.rows)
    return (has_suffix or prefix.is_explicit_path) and _is_wide(preview, item)


def _has_json_ratings(preview: TablePreview, prefix: FilePrefix) -> bool:
    """Return whether JSON records are rows of ratings. In a directory they must have several raters."""
    item, annotator, values = DetectedColumns.from_columns(preview.header)
    if prefix.file.suffix not in _JSON_SUFFIXES and not prefix.is_explicit_path:
        return False
    has_values = any(names.has_value_word(name) or is_gold_name(name) for name in preview.header)
    if prefix.is_explicit_path or prefix.options.annotator_from:
        has_raters = annotator or any(map(names.is_rater_list_name, preview.header))
        return bool(has_raters or (item and has_values)) or _is_wide(preview, item)
    return bool(item and annotator and values) or _is_wide(preview, item)


def _is_wide(preview: TablePreview, item_column: str | None) -> bool:
    header = list_present(*preview.header)
    if item_column and any(normalize_name(name) in names.RATING_LIST_NAMES for name in header):
        return True
    if not (raters := find_rater_columns(header, preview.get_distinct_values)):
        is_explicit = normalize_name(item_column or "") in names.EXPLICIT_ITEM_NAMES
        return is_explicit and bool(find_similar_columns(header, preview.get_distinct_values))
    return item_column is not None or len(header) > len(raters) > 2
