"""Splits a CoNLL file into sentences, and their lines into columns."""

import re
from collections.abc import Iterator
from itertools import chain

from corpus_tools.messages import format_count, quote_value
from corpus_tools.reading.rules import NOT_WELL_FORMED, SCHEMA_VIOLATION
from corpus_tools.reading.source import Source, read_universal_lines

from .checks.lines import LineChecker
from .checks.rules import NO_SENTENCE
from .columns import (
    COLUMNS,
    COLUMNS_BY_DIALECT,
    GLOBAL_COLUMNS_PATTERN,
    MWE_COLUMN,
    SENSE_COLUMN_PATTERN,
    SENSE_DIALECTS,
    ConllRow,
)
from .sense_attributes import SENSE_KEY


class RowReader:
    """Reads the rows of `source` in the column order of `dialect`, whatever order the file declares."""

    def __init__(self, dialect: str, source: Source) -> None:
        self.dialect, self.source = dialect, source
        self.is_validating = source.options.validating and dialect != "isst-conll"
        self.sense_column: str | None = None
        """The declared column that contains the senses, if there is one."""
        self._sense_name = next(iter(source.options.value), None) if dialect in SENSE_DIALECTS else None
        self._has_sense_name = False

    def iter_sentences(self) -> Iterator[tuple[int, list[str], list[ConllRow]]]:
        """Yield the first line number, the comments and the rows of each sentence."""
        source, standard_columns = self.source, COLUMNS_BY_DIALECT[self.dialect]
        comments: list[str] = []
        rows: list[ConllRow] = []
        declared_columns: list[str] | None = None
        first_line, column_count, has_sentence = source.first_line, len(standard_columns), False
        lines = read_universal_lines(source)
        if self.is_validating:
            lines = LineChecker(self.dialect, source).check_lines(lines)
        for line_number, line in enumerate(chain(lines, "\n"), source.first_line):
            row = line.rstrip().split("\t")
            if len(row) == column_count and line[0] != "#" and not line.isspace():
                rows.append(
                    (line_number, self._standardize_row(declared_columns, row) if declared_columns else row)
                )
            elif line.isspace():
                if rows:
                    if self._sense_name:
                        self._rename_sense_attribute(rows)
                    yield first_line, comments, rows
                    comments, rows, has_sentence = [], [], True
                first_line = first_line if comments else line_number + 1
            elif line[0] != "#":
                message = f"the line has {format_count(len(row), 'column')}, not {column_count}"
                source.report(
                    NOT_WELL_FORMED, line_number, message, "separate columns by tabs; write _ if empty"
                )
                rows.append((line_number, []))
            elif match := "global.columns" in line and re.match(GLOBAL_COLUMNS_PATTERN, line):
                if names := match[1].split():
                    column_count, self.sense_column = len(names), self._find_sense_column(names)
                    declared_columns = None if tuple(names) == standard_columns else names
                first_line += line_number == first_line
            else:
                comments.append(line.rstrip("\r\n"))
        if comments:
            source.excluded_counts["comments after the last sentence"] += len(comments)
        if not has_sentence:
            source.report(NO_SENTENCE, 1, "the file has no sentence", "it may be truncated")
        elif self._sense_name and not (self._has_sense_name or self.sense_column):
            message = f"--value names {quote_value(self._sense_name)}, which is no column or MISC attribute"
            source.report(SCHEMA_VIOLATION, 1, message, "name the one that contains the senses")

    def _find_sense_column(self, names: list[str]) -> str | None:
        pattern = re.escape(self._sense_name) if self._sense_name else SENSE_COLUMN_PATTERN
        candidates = [name for name in names if name not in COLUMNS and re.fullmatch(pattern, name)]
        if len(candidates) > 1:
            message = f"the columns {candidates[0]} and {candidates[1]} may both contain the senses"
            self.source.fail(SCHEMA_VIOLATION, 1, message, f"name one, as in --value {candidates[0]}")
        return next(iter(candidates), None)

    def _rename_sense_attribute(self, rows: list[ConllRow]) -> None:
        """Give the MISC attribute that `--value` names the standard name."""
        for _, row in rows:
            if row and (name := f"|{self._sense_name}=") in (misc := "|" + row[9]):
                row[9], self._has_sense_name = misc.replace(name, f"|{SENSE_KEY}=")[1:], True

    def _standardize_row(self, declared_columns: list[str], row: list[str]) -> list[str]:
        """Return a CoNLL-U Plus `row` in the standard column order. Other columns are appended to MISC."""
        cells = dict(zip(declared_columns, row, strict=True))
        standard_row = [cells.pop(name, "_") for name in COLUMNS_BY_DIALECT[self.dialect]]
        if self.dialect == "conllu" and MWE_COLUMN in cells:
            standard_row.append(cells.pop(MWE_COLUMN))
        sense = cells.pop(self.sense_column, "_") if self.sense_column else "_"
        misc = [f"{name}={value}" for name, value in cells.items() if value != "_"]
        if sense not in ("_", "*", ""):
            misc.append(f"{SENSE_KEY}={sense.replace('|', ';')}")
        standard_row[9] = "|".join(misc if standard_row[9] == "_" else [standard_row[9], *misc]) or "_"
        return standard_row
