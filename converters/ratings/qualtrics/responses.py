"""Reads the header rows of a Qualtrics export, and excludes the rows and cells that are no answers."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.source import Source

from ..common.column_names import normalize_name
from ..common.duplicate_records import exclude_duplicate_records
from ..common.missing_codes import MISSING_CODE
from ..common.numbers import parse_number
from ..common.raw_table import RawTable
from ..common.sniffing import get_preview
from ..common.table_loading import read_raw_tables
from ..common.trials import is_filtered

PERSONAL_NAMES = (
    *("ipaddress", "recipientlastname", "recipientfirstname", "recipientemail", "externalreference"),
    *("externaldatareference", "locationlatitude", "locationlongitude", "locationaccuracy", "responseid"),
    *("name", "emailaddress"),
)
BUILTIN_NAMES = frozenset(PERSONAL_NAMES).union(
    ("startdate", "enddate", "status", "progress", "durationinseconds", "finished", "recordeddate"),
    ("distributionchannel", "userlanguage", "responseset"),
)
_EXCLUDED_RESPONSES = (
    ("Status", r"1|2|9|17|.*preview.*|survey test", "previews and tests"),
    ("DistributionChannel", "preview|test", "previews and tests"),
    ("Status", r"8|12|.*spam.*", "responses flagged as spam"),
)
_SKIP_MARKER = "-99"
_MAX_CAPTIONS = 3


def is_qualtrics_export(prefix: FilePrefix) -> bool:
    """Return whether `prefix` has Qualtrics' additional header rows or several of its built-in columns."""
    preview = get_preview(prefix)
    if preview is None:
        return False
    has_wording = any("responseid" in map(normalize_name, row) for row in preview.rows[:1])
    builtin_names = preview.normalized_names & BUILTIN_NAMES - {"name", "emailaddress"}
    has_channel = builtin_names >= {"responseid", "distributionchannel"}
    return has_wording or has_channel or "ImportId" in prefix.text or len(builtin_names) > 3


def iter_submissions(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line and cells of each submission, finished or not, that is not a preview or spam."""
    for table in load_tables(source):
        yield from ((line, cells) for _, line, cells in clean_table(table).iter_records())


def load_tables(source: Source) -> list[RawTable]:
    """Read `source`, moving each question's wording and import id from the data rows to `subheaders`."""
    return [_rename_legacy_columns(_extract_subheaders(table)) for table in read_raw_tables(source)]


def _extract_subheaders(table: RawTable) -> RawTable:
    rows = [[table[name][row] for name in table.columns] for row in range(min(2, len(table)))]
    id_rows = [index for index, row in enumerate(rows) if any("ImportId" in cell for cell in row)]
    has_wording = bool(rows) and any(normalize_name(cell) in ("startdate", "responseid") for cell in rows[0])
    subheader_count = id_rows[0] + 1 if id_rows else int(has_wording)
    subheaders = {
        name: (
            rows[0][index] if subheader_count > bool(id_rows) else "",
            rows[id_rows[0]][index] if id_rows else "",
        )
        for index, name in enumerate(table.columns)
    }
    last_header_line = table.line_numbers[subheader_count - 1] if subheader_count else 0
    return replace(table.filter_rows(table.line_numbers > last_header_line), subheaders=[subheaders])


def _rename_legacy_columns(table: RawTable) -> RawTable:
    """Name the built-in columns `V1` to `V10` of a legacy export after their second header row."""
    old_names: dict[str, str] = {}
    for name in table.columns:
        wording, _ = table.get_subheaders(name)
        is_builtin = re.fullmatch(r"V\d+", name) and normalize_name(wording) in BUILTIN_NAMES
        old_names[wording if is_builtin and wording not in (*table.columns, *old_names) else name] = name
    return replace(
        table,
        columns=list(old_names),
        load_column=lambda name: table[old_names[name]],
        subheaders=[{name: table.get_subheaders(old_name) for name, old_name in old_names.items()}],
    )


def clean_table(table: RawTable) -> RawTable:
    """Exclude copies, previews, tests and spam, and empty the cells that mark a skipped question."""
    table = exclude_duplicate_records(table, ["ResponseId"], "responses")
    if not (is_filtered(table, "Status") or is_filtered(table, "DistributionChannel")):
        for column, pattern, reason in _EXCLUDED_RESPONSES:
            table = table.exclude_rows(table.match_rows(column, pattern), reason)
    return _strip_leading_captions(_clear_skip_markers(table))


def list_survey_columns(table: RawTable) -> list[str]:
    """Return the columns of `table` that are not built into every export."""
    return [name for name in table.columns if normalize_name(name) not in BUILTIN_NAMES]


def _clear_skip_markers(table: RawTable) -> RawTable:
    """Empty the cells with -99, which marks a skipped question unless the scale includes it."""
    source, columns = table.source, list_survey_columns(table)
    marked = [name for name in columns if _SKIP_MARKER in table.get_distinct_values(name)]
    scale = source.options.scale
    if not marked or source.options.is_missing(_SKIP_MARKER) or (scale and scale[0] <= -99):
        return table
    for name in [] if scale else marked:
        if any(-100 <= parse_number(cell) < -50 for cell in table[name].categories if cell != _SKIP_MARKER):
            line = int(table.line_numbers[table.match_rows(name, _SKIP_MARKER)][0])
            message = f"-99 in the column {name} may be a rating, or mark a skipped question"
            source.fail(
                MISSING_CODE, line, message, "pass --missing=-99, or a scale such as --scale=-100:100"
            )
    source.excluded_counts["cells marked as missing"] += sum(
        int(table.match_rows(name, _SKIP_MARKER).sum()) for name in marked
    )
    return table.clear_cells(marked, _SKIP_MARKER)


def _strip_leading_captions(table: RawTable) -> RawTable:
    """Replace `Very natural 7` with `7`, if a column has it among the plain numbers of other points."""
    points: dict[str, str] = {}
    columns = list_survey_columns(table)
    for name in columns:
        cells = table[name].categories
        matches = [match for cell in cells if (match := re.fullmatch(r"[^\W\d]\D*\s(-?\d\d?)\s*", cell))]
        if 0 < len(matches) <= _MAX_CAPTIONS and sum(map(str.isdecimal, cells)) > 1:
            points |= {match[0]: match[1] for match in matches if match[1] not in cells}
    names = [name for name in columns if not points.keys().isdisjoint(table[name].categories)]
    return table.map_cells(names, lambda cell: points.get(cell, cell))
