"""Checks the order of comments, rows and blank lines, and the whitespace in cells."""

import re
import unicodedata
from collections.abc import Iterator

from corpus_tools.messages import join_names, quote_value
from corpus_tools.reading.source import Source

from ..columns import COLUMNS, COLUMNS_BY_DIALECT, GLOBAL_COLUMNS_PATTERN, MWE_COLUMN
from . import rules

_COLUMNS_WITHOUT_SPACES = frozenset([*COLUMNS, MWE_COLUMN]) - {"FORM", "LEMMA", "MISC"}


class LineChecker:
    """Reports to `source` what is wrong with its lines, apart from their number of columns."""

    def __init__(self, dialect: str, source: Source) -> None:
        self.dialect, self.source = dialect, source
        self.column_names = list(COLUMNS_BY_DIALECT[dialect])
        self.has_header = source.first_line > 1  # a .cupt file is cut only if it has one

    def check_lines(self, lines: Iterator[str]) -> Iterator[str]:
        """Yield `lines` unchanged, and check each."""
        report = self.source.report
        in_sentence, comment_line, line_number = False, 0, 0
        for line_number, raw_line in enumerate(lines, self.source.first_line):
            line = raw_line.rstrip("\r\n")
            if not line.isascii() and not unicodedata.is_normalized("NFC", line):
                report(rules.UNNORMALIZED_TEXT, line_number, "the line is not in NFC", "normalize the file")
            if line[:1] == "#":
                if match := "global.columns" in line and re.match(GLOBAL_COLUMNS_PATTERN, line):
                    self._check_header(line_number, match[1].split())
                else:
                    comment_line = comment_line or line_number
            elif not line or line.isspace():
                if comment_line:
                    self._report_trailing_comment(comment_line)
                elif not in_sentence:
                    report(rules.MISPLACED_LINE, line_number, "the blank line ends no sentence", "remove it")
                elif line:
                    message = "the blank line contains white space"
                    report(rules.MISPLACED_LINE, line_number, message, "empty it")
                in_sentence, comment_line = False, 0
            else:
                # Before word 1 a blank line is missing instead, which the reader reports.
                if comment_line and in_sentence and not line.startswith(("1\t", "1-")):
                    message = "the comment is inside a sentence"
                    report(rules.MISPLACED_LINE, comment_line, message, "move it before the first word")
                in_sentence, comment_line = True, 0
                # No whitespace is printable but the space. This test is faster than splitting the line.
                has_whitespace = " " in line or not line.replace("\t", "").isprintable()
                if has_whitespace or "\t\t" in line or line[0] == "\t" or line[-1] == "\t":
                    self._check_cells(line_number, line.split("\t"))
            yield raw_line
        if comment_line:
            self._report_trailing_comment(comment_line)
        elif in_sentence:
            report(rules.UNTERMINATED_SENTENCE, line_number, "no blank line follows the sentence", "add one")
        if self.dialect == "cupt" and line_number and not self.has_header:
            hint = f"start the file with # global.columns = {' '.join(self.column_names)}"
            report(rules.MALFORMED_HEADER, 1, "the columns are not declared", hint)

    def _report_trailing_comment(self, line_number: int) -> None:
        hint = "move it directly before a sentence, or remove it"
        self.source.report(rules.MISPLACED_LINE, line_number, "no word follows the comment", hint)

    def _check_header(self, line_number: int, names: list[str]) -> None:
        self.column_names, self.has_header = names or self.column_names, True
        required_names = ["ID", MWE_COLUMN] if self.dialect == "cupt" else []
        if line_number > 1:
            message, hint = "global.columns is not the first line", "declare the columns once, on line 1"
            self.source.report(rules.MALFORMED_HEADER, line_number, message, hint)
        elif missing_names := [name for name in required_names if name not in names]:
            message = f"global.columns lacks {join_names(missing_names)}"
            self.source.report(rules.MALFORMED_HEADER, line_number, message, "a .cupt file needs that column")

    def _check_cells(self, line_number: int, cells: list[str]) -> None:
        if "\t".join(cells).rstrip().count("\t") + 1 != len(self.column_names):
            return
        if len(cells) > len(self.column_names):
            self.source.report(rules.MALFORMED_CELL, line_number, "the line ends in a tab", "remove it")
        for name, cell in zip(self.column_names, cells, strict=False):
            if cell and " " not in cell and cell.isprintable():
                continue
            is_single_word = name in _COLUMNS_WITHOUT_SPACES or (name == "FORM" and "-" in cells[0])
            if not cell.strip():
                self.source.report(rules.MALFORMED_CELL, line_number, f"{name} is empty", "write _")
            elif re.search(r"\s" if is_single_word else r"^\s|\s\s|\s$", cell):
                message = f"{name} has white space where none is allowed: {quote_value(cell)}"
                self.source.report(rules.MALFORMED_CELL, line_number, message, "remove it", value=cell)
