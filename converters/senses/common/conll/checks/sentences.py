"""Checks the ids and cells of a sentence, and runs the checks on its comments, tree and expressions."""

import re
from typing import NamedTuple

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.reading.source import Source

from ..columns import COLUMNS, NO_SPACE, ConllRow, has_no_space
from ..document_boundaries import get_slice_state
from ..tag_sets import (
    UNIVERSAL_RELATIONS,
    UNIVERSAL_TAGS,
    describe_feature_error,
    has_universal_tags,
    is_universal_relation,
)
from . import rules
from .dependencies import check_graph, check_tree
from .expressions import check_expressions
from .metadata import MetadataChecker

_ID_PATTERN = re.compile(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?|(?:0|[1-9][0-9]{0,8})\.[1-9][0-9]{0,8}")
_SINGLE_ATTRIBUTES = ("SpaceAfter", "Lang", "Translit", "LTranslit", "Gloss", "LId", "LDeriv")


class _SentenceRows(NamedTuple):
    words: list[ConllRow]
    nodes: list[ConllRow]
    """The words and the empty nodes."""
    written_rows: list[ConllRow]
    """The ranges, and the words outside them."""


class SentenceChecker:
    """Checks the sentences of `source` in order.

    Older editions of PARSEME have each treebank's own tags. So UD's conventions apply to a `.cupt` file only
    if its first sentence has universal tags.
    """

    def __init__(self, dialect: str, source: Source) -> None:
        self.source, self.metadata_checker = source, MetadataChecker(dialect, source)
        self.dialect = dialect
        self.is_universal = get_slice_state(source).is_universal if dialect == "cupt" else True
        self.reported_categories: set[str] = set()

    def check_sentence(
        self, line: int, comments: list[str], rows: list[ConllRow], *, is_numbered: bool
    ) -> None:
        """Check the sentence that starts on `line`. `is_numbered` is False if the reader reported its ids.

        Heads and the text are not checked in a sentence with wrong ids or unreadable rows.
        """
        parsed_rows = [entry for entry in rows if entry[1]]
        if not parsed_rows:
            return
        if self.is_universal is None:
            self.is_universal = has_universal_tags(row for _, row in parsed_rows)
        is_merged = not is_numbered and sum(row[0] == "1" for _, row in parsed_rows) > 1
        text = None if is_merged else self.metadata_checker.check_comments(line, comments)
        if self.dialect == "cupt":
            check_expressions(parsed_rows, self.source, self.reported_categories)
        has_syntax = any(row[6] != "_" for _, row in parsed_rows)
        if self.is_universal:
            self._check_annotation(parsed_rows, has_syntax=has_syntax)
        if not is_numbered or len(parsed_rows) < len(rows) or not (sentence := self._classify_rows(rows)):
            return
        if has_syntax:
            check_tree(sentence.words, self.source, has_single_root=self.is_universal)
        if self.is_universal and any(row[8] != "_" for _, row in sentence.nodes):
            check_graph(sentence.nodes, self.source)
        if self.is_universal and text and all(row[1].strip() for _, row in sentence.written_rows):
            self.metadata_checker.check_text(text, sentence.written_rows, has_syntax=has_syntax)

    def _classify_rows(self, rows: list[ConllRow]) -> _SentenceRows | None:
        """Check the ids, ranges and empty nodes of `rows`. Return None if the ids are unusable."""
        words, nodes, written_rows = sentence = _SentenceRows([], [], [])
        range_end = empty_node_count = 0
        for entry in rows:
            line, row = entry
            if row[0] == str(len(words) + 1):
                words.append(entry)
                nodes.append(entry)
                empty_node_count = 0
                if len(words) > range_end:
                    written_rows.append(entry)
                elif has_no_space(row[9]):
                    self._report_spacing(line, "a word inside a range")
            elif not (match := _ID_PATTERN.fullmatch(row[0])) or (match[1] and not match[2]):
                # The reader reports other ids, and CoNLL-U Plus may omit the column.
                if re.fullmatch(r"\d{1,9}(-\d{1,9})?|\d+\.\d+", row[0]) or (row[0] == "_" and words):
                    self._report_cell(rules.MALFORMED_WORD_ID, entry, 0, "is no id", "write 3, 3-4 or 3.1")
                return None
            elif match[2]:
                range_end = int(match[2])
                written_rows.append(entry)
                self._check_blank_cells(entry, range(2, 9), "a range")
            else:
                empty_node_count += 1
                follows_range = bool(written_rows) and written_rows[-1][1][0].startswith(f"{len(words) + 1}-")
                if row[0] != f"{len(words)}.{empty_node_count}" or follows_range:
                    hint = "the empty nodes after word 3 are 3.1, 3.2 and so on, and precede a range"
                    self._report_cell(rules.MALFORMED_WORD_ID, entry, 0, "is out of sequence", hint)
                    return None
                nodes.append(entry)
                self._check_blank_cells(entry, range(6, 8), "an empty node")
                if has_no_space(row[9]):
                    self._report_spacing(line, "an empty node")
        if not words:
            self.source.report(rules.MALFORMED_WORD_ID, rows[0][0], "the sentence has no word", "add word 1")
        return sentence if words else None

    def _check_blank_cells(self, entry: ConllRow, column_indices: range, row_name: str) -> None:
        for index in column_indices:
            if entry[1][index] != "_" and (COLUMNS[index], entry[1][index]) != ("FEATS", "Typo=Yes"):
                self._report_cell(rules.MALFORMED_CELL, entry, index, f"is set on {row_name}", "write _")

    def _report_spacing(self, line: int, row_name: str) -> None:
        if self.is_universal:
            hint = "put it on the range or word that the text shows"
            message = f"{NO_SPACE} is set on {row_name}"
            self.source.report(rules.MALFORMED_MISC, line, message, hint, value=NO_SPACE)

    def _check_annotation(self, rows: list[ConllRow], *, has_syntax: bool) -> None:
        for entry in rows:
            row = entry[1]
            if row[9] not in ("_", NO_SPACE):
                self._check_misc(entry)
            word_id, tag, features, relation = row[0], row[3], row[5], row[7]
            if "-" in word_id:
                continue
            requires_value = has_syntax and "." not in word_id
            if tag not in UNIVERSAL_TAGS and (tag != "_" or requires_value):
                hint = suggest_choice(tag, sorted(UNIVERSAL_TAGS))
                self._report_cell(rules.UNKNOWN_UPOS, entry, 3, "is not a universal tag", hint)
            if problem := describe_feature_error(features):
                self._report_cell(
                    rules.MALFORMED_FEATURES, entry, 5, problem, "write Case=Acc,Dat|Number=Sing"
                )
            if requires_value and not is_universal_relation(relation):
                hint = suggest_choice(relation, sorted(UNIVERSAL_RELATIONS))
                self._report_cell(rules.UNKNOWN_RELATION, entry, 7, "is not a universal relation", hint)

    def _check_misc(self, entry: ConllRow) -> None:
        attributes = entry[1][9].split("|")
        names = [attribute.partition("=")[0] for attribute in attributes]
        if "NoSpaceAfter=Yes" in attributes or ("SpaceAfter" in names and NO_SPACE not in attributes):
            self._report_cell(
                rules.MALFORMED_MISC, entry, 9, "has a wrong spacing attribute", f"write {NO_SPACE}"
            )
        elif len(set(names)) < len(names) and any(names.count(name) > 1 for name in _SINGLE_ATTRIBUTES):
            self._report_cell(rules.MALFORMED_MISC, entry, 9, "repeats an attribute", "keep one")

    def _report_cell(self, rule: Rule, entry: ConllRow, index: int, problem: str, hint: str) -> None:
        """Report a cell, unless it is empty or has misplaced whitespace, which `LineChecker` reports."""
        line, value = entry[0], entry[1][index]
        if value.split() == [value] or (COLUMNS[index] == "MISC" and value == value.strip()):
            self.source.report(
                rule, line, f"{COLUMNS[index]} {quote_value(value)} {problem}", hint, value=value
            )
