"""Reads the CoNLL formats one sentence at a time. The document's text consists of the written forms."""

import re
from collections.abc import Iterator

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import Document, SenseItem, Token
from corpus_tools.model.extra_keys import CONTRACTION
from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.source import Source

from ..text_builder import TextBuilder, make_token_span
from . import columns
from .checks.sentences import SentenceChecker
from .columns import COLUMNS, NO_SPACE, ConllRow, has_no_space
from .comments import store_comments
from .document_boundaries import find_declared_id, get_slice_state, is_document_complete
from .lexical_columns import read_lexical_items
from .mwe_column import read_expressions
from .rows import RowReader
from .sense_attributes import extract_sense_items

WORD_OUT_OF_SEQUENCE = Rule(
    "word-out-of-sequence",
    "error",
    "The words of a CoNLL sentence are not numbered 1, 2, 3, or a range does not name the words after it.",
)

_RANGE_PATTERN = re.compile(r"\d{1,9}-\d{1,9}")
_WORD_NUMBERS = {str(number): number for number in range(1000)}


def read_documents(dialect: str, source: Source) -> Iterator[Document]:
    """Yield the documents of `source`. Each `# newdoc` comment starts one."""
    reader, row_reader = _ConllReader(dialect, source), RowReader(dialect, source)
    checker = SentenceChecker(dialect, source) if row_reader.is_validating else None
    counter = get_slice_state(source).counter
    for line, comments, rows in row_reader.iter_sentences():
        declared_id = find_declared_id(comments)
        if is_document_complete(len(reader.builder.tokens), declared_id):
            # The pipeline assigns the pending findings to the document, but these are in the next one.
            later_findings = [finding for finding in source.findings if finding.line >= line]
            source.findings[:] = [finding for finding in source.findings if finding.line < line]
            yield reader.build_document(counter.document_id, row_reader.sense_column)
            source.findings += later_findings
            reader, counter = _ConllReader(dialect, source), counter.start_part()
        counter = counter.add_sentence(declared_id, source)
        finding_count = len(source.findings)
        reader.add_sentence(line, comments, rows)
        if checker:
            codes = {finding.code for finding in source.findings[finding_count:]}
            checker.check_sentence(line, comments, rows, is_numbered=WORD_OUT_OF_SEQUENCE.code not in codes)
    if reader.builder.tokens:
        yield reader.build_document(counter.document_id, row_reader.sense_column)
    if checker:
        source.unique_keys.update(checker.metadata_checker.id_lines, checker.reported_categories)


class _ConllReader:
    def __init__(self, dialect: str, source: Source) -> None:
        self.source, self.builder, self.line = source, TextBuilder(source), 0
        self.dialect = dialect
        self.items: list[SenseItem] = []
        self.deps_key, self.misc_key = ("phead", "pdeprel") if dialect == "isst-conll" else ("deps", "misc")

    def add_sentence(self, line: int, comments: list[str], rows: list[ConllRow]) -> None:
        builder, tokens = self.builder, self.builder.tokens
        self.line, first_index = self.line or line, len(tokens)
        extra: dict[str, str] = {}
        words, ranges, in_sequence = self._classify_rows(rows, extra)
        next_index, all_parsed = 0, not ranges or all(row for _, row in rows)
        for start, stop, range_row in self._iter_contractions(words, ranges, all_parsed=all_parsed):
            self._add_words(words[next_index:start])
            self._add_contraction(words[start:stop], range_row, extra)
            next_index = stop
        self._add_words(words[next_index:])
        if not in_sequence:  # heads and ranges refer to the ids as they are
            for token, (_, row) in zip(tokens[first_index:], words, strict=True):
                token.extra[columns.WORD_ID] = row[0]
        if self.dialect == "conllulex":
            self.items += read_lexical_items(words, tokens, len(builder.sentences) + 1, self.source)
        elif words and len(words[0][1]) > len(COLUMNS):
            cells = [(index, row[-1]) for index, (_, row) in enumerate(words, first_index) if row[-1] != "*"]
            self.items += read_expressions(cells, tokens, len(builder.sentences) + 1, self.source)
        builder.add_sentence(first_index, store_comments(comments, extra), extra, line)
        builder.end_line()

    def build_document(self, document_id: str, sense_column: str | None) -> Document:
        document = self.builder.build_document(document_id, self.line)
        document.senses = self.items
        extract_sense_items(document)
        if self.dialect == "isst-conll":
            document.senses += _iter_multiword_tokens(document)
        if sense_column:
            document.extra[columns.SENSE_COLUMN] = sense_column
        return document

    def _classify_rows(
        self, rows: list[ConllRow], extra: dict[str, str]
    ) -> tuple[list[ConllRow], list[tuple[int, ConllRow]], bool]:
        """Return the word rows, the range rows with their word index, and whether the ids count up from 1.

        Empty nodes are stored in `extra`.
        """
        words: list[ConllRow] = []
        ranges = []
        expected, in_sequence = 1, True
        for entry in rows:
            line, row = entry
            word_id = row[0] if row else ""
            if _WORD_NUMBERS.get(word_id) == expected or word_id == "_":
                words.append(entry)
                expected += 1
            elif _RANGE_PATTERN.fullmatch(word_id):
                ranges.append((len(words), entry))
            elif re.fullmatch(r"\d+\.\d+", word_id):
                serialized_row = _serialize_non_word_row(row, extra)
                extra[columns.EMPTY_NODES] = extra.get(columns.EMPTY_NODES, "") + serialized_row + "\n"
            elif re.fullmatch(r"\d{1,9}", word_id):
                if int(word_id) != expected:
                    in_sequence = False
                    self._report_word_id(line, word_id, expected)
                words.append(entry)
                expected = int(word_id) + 1
            else:
                if row:
                    message = f"{quote_value(word_id)} is not a word id"
                    self.source.report(
                        NOT_WELL_FORMED, line, message, "write 3, a range 3-4 or an empty node 3.1"
                    )
                expected = -1
        return words, ranges, in_sequence

    def _report_word_id(self, line: int, word_id: str, expected: int) -> None:
        if expected > 0:  # after a line that could not be read, any number may follow
            hint = "is a blank line missing before it?" if word_id == "1" else "number the words from 1"
            message = f"expected word id {expected}, got {word_id}"
            self.source.report(WORD_OUT_OF_SEQUENCE, line, message, hint, value=word_id)

    def _iter_contractions(
        self, words: list[ConllRow], ranges: list[tuple[int, ConllRow]], *, all_parsed: bool
    ) -> Iterator[tuple[int, int, list[str]]]:
        next_index = 0
        for start, (line, row) in ranges:
            first_id, last_id = row[0].split("-")
            stop = start + int(last_id) - int(first_id) + 1
            is_in_bounds = next_index <= start < stop <= len(words)
            if is_in_bounds and f"{words[start][1][0]}-{words[stop - 1][1][0]}" == row[0]:
                yield start, stop, row
                next_index = stop
            elif all_parsed:  # otherwise its word may be the line that could not be read
                self.source.excluded_counts["ranges that name no words"] += 1
                message = f"the range {quote_value(row[0])} does not name the words that follow it"
                self.source.report(WORD_OUT_OF_SEQUENCE, line, message, "correct the range", value=row[0])

    def _add_words(self, words: list[ConllRow], space: str = " ") -> None:
        # Hot loop: iterating over the columns or calling a function for each word is measurably slower.
        builder = self.builder
        tokens, pieces, begin = builder.tokens, builder.pieces, builder.length
        for line, row in words:
            _, form, lemma, pos, xpos, feats, head, deprel, deps, misc = row[:10]
            form = form.strip() or "_"
            lemma, pos = lemma if lemma != "_" else "", pos if pos != "_" else ""
            token = Token(begin, begin + len(form), None, None, lemma or None, pos or None)
            token.line, extra, piece = line, token.extra, form + space
            if xpos != "_":
                extra["xpos"] = xpos
            if feats != "_":
                extra["feats"] = feats
            if head != "_":
                extra["head"] = head
            if deprel != "_":
                extra["deprel"] = deprel
            if deps != "_":
                extra[self.deps_key] = deps
            if misc != "_":
                extra[columns.SPACING_MISC if misc == NO_SPACE else self.misc_key] = misc
                piece = form if misc == NO_SPACE or has_no_space(misc) else piece
            tokens.append(token)
            pieces.append(piece)
            begin += len(piece)
        builder.length = begin

    def _add_contraction(self, words: list[ConllRow], range_row: list[str], extra: dict[str, str]) -> None:
        """Add `words` as tokens of the written form in `range_row`.

        They partition it if they concatenate to it, as in `lavar|si`. Otherwise each spans all of it, as
        in `sulla`.
        """
        builder, begin, form = self.builder, self.builder.length, range_row[1].strip() or "_"
        self._add_words(words, "")
        tokens, forms = builder.tokens[-len(words) :], builder.pieces[-len(words) :]
        if "".join(forms) != form:
            for token, word_form in zip(tokens, forms, strict=True):
                token.begin, token.end, token.text = begin, begin + len(form), word_form
        del builder.pieces[-len(words) :]
        builder.length = begin
        builder.add_text(form if has_no_space(range_row[9]) else form + " ")
        tokens[0].extra[CONTRACTION] = _serialize_non_word_row(range_row, extra)


def _iter_multiword_tokens(document: Document) -> Iterator[SenseItem]:
    """Yield an item for each token whose words are joined by `_`."""
    for number, token in enumerate(document.tokens, 1):
        if "_" in document.quote(token).strip("_"):
            heads = [make_token_span(token)]
            yield SenseItem(
                f"t{number}", token.lemma, token.pos, multiword=True, heads=heads, line=token.line
            )


def _serialize_non_word_row(row: list[str], extra: dict[str, str]) -> str:
    """Return the `row` of a range or an empty node as text. A blank eleventh column is flagged in `extra`."""
    if row[10:] == ["_"]:
        extra[columns.MWE_UNANNOTATED] = ""
    return "\t".join(row[:10] if set(row[10:]) <= {"*", "_"} else row)
