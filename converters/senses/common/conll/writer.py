"""Writes CoNLL-U, with or without PARSEME's column."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from corpus_tools.model import Document, Span
from corpus_tools.model.extra_keys import CONTRACTION
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output

from ....common.document_parts import parse_part_id
from ..tokenization import TokenizedText
from . import columns
from .comments import format_id_comment, format_text_comment, get_comments, sanitize_sentence_id
from .mwe_column import format_mwe_cells
from .sense_attributes import SENSE_KEY, format_sense_attributes

_EXTRA_COLUMNS = ("xpos", "feats", "head", "deprel", "deps")


class _ConllPart(NamedTuple):
    """One encoded document. `newdoc` is the comment that it needs if the file has other documents too."""

    newdoc: bytes
    sentences: bytes
    sense_column: str | None = None


def encode_document(document: Document, _options: ReadOptions, *, with_mwe_column: bool) -> _ConllPart:
    encoder = _ConllEncoder(document, with_mwe_column=with_mwe_column)
    numbered = enumerate(encoder.tokenized.sentences, 1)
    sentences = "".join(encoder.serialize_sentence(*sentence, number) for number, sentence in numbered)
    newdoc = f"# newdoc id = {_sanitize_cell(document.id)}\n"
    is_continuation = parse_part_id(document.id)[1]
    if not sentences or is_continuation or re.match(r"(#.*\n)*?" + columns.NEWDOC_PATTERN, sentences):
        newdoc = ""
    if encoder.round_trip:
        return _ConllPart(newdoc.encode(), sentences.encode(), document.extra.get(columns.SENSE_COLUMN))
    return _ConllPart(b"", (newdoc + sentences).encode())


def assemble_parts(parts: Iterable[_ConllPart], output: Output, *, with_mwe_column: bool) -> None:
    """Write `parts`. Senses get a column if the first part had one, or if `output` is a `.conllup` file."""
    iterator = iter(parts)
    first_part = next(iterator, _ConllPart(b"", b""))
    sense_column = first_part.sense_column or ""
    if not re.fullmatch(columns.SENSE_COLUMN_PATTERN, sense_column):
        is_plus_file = (output.name or "").removesuffix(".gz").endswith(".conllup")
        sense_column = SENSE_KEY if sense_column or is_plus_file else ""
    added_columns = list(filter(None, [columns.MWE_COLUMN if with_mwe_column else "", sense_column]))
    with output.open() as stream:
        if added_columns:
            stream.write(f"# global.columns = {' '.join([*columns.COLUMNS, *added_columns])}\n".encode())
        all_parts = chain([first_part], iterator, [_ConllPart(b"", b"")])
        for index, (part, next_part) in enumerate(pairwise(all_parts)):
            sentences = part.sentences
            if sense_column:
                sentences = "\n".join(map(_move_sense_to_column, sentences.decode().split("\n"))).encode()
            stream.write((part.newdoc if index or next_part.newdoc else b"") + sentences)


def _move_sense_to_column(line: str) -> str:
    """Return `line` with the sense attribute of its MISC as an additional, last cell."""
    if not line[:1].isdecimal():
        return line
    cells, prefix = line.split("\t"), SENSE_KEY + "="
    attributes = cells[9].split("|")
    sense = next((text for text in attributes if text.startswith(prefix) and text != prefix), "")
    cells[9] = "|".join(text for text in attributes if text != sense) or "_"
    return "\t".join([*cells, sense.removeprefix(prefix) or "_"])


class _ConllEncoder:
    def __init__(self, document: Document, *, with_mwe_column: bool) -> None:
        self.document, self.tokenized = document, TokenizedText(document, keep_contractions=True)
        self.round_trip = document.origin in columns.COLUMNS_BY_DIALECT
        self.mwe_cells = format_mwe_cells(self.tokenized) if with_mwe_column else None
        self.default_mwe_cell = "*" if document.senses or document.origin == "cupt" else "_"
        has_senses = self.round_trip or not with_mwe_column
        self.sense_attributes = (
            format_sense_attributes(self.tokenized, with_mwe_column=with_mwe_column) if has_senses else {}
        )
        self.sentence_ids: set[str] = set()
        self.id_prefix = sanitize_sentence_id(document.id)

    def serialize_sentence(self, sentence: Span | None, token_range: range, sentence_number: int) -> str:
        extra = sentence.extra if sentence and self.round_trip else {}
        if self.round_trip and self.document.origin != "isst-conll":
            lines = [comment + "\n" for comment in get_comments(extra)]
        else:
            lines = self._generate_comments(sentence, token_range, sentence_number)
        is_unannotated = columns.MWE_UNANNOTATED in extra or all(
            columns.MWE_UNANNOTATED in self.tokenized.tokens[index].extra for index in token_range
        )
        mwe_cell = "_" if is_unannotated else self.default_mwe_cell
        empty_nodes = defaultdict(list)
        for row in extra.get(columns.EMPTY_NODES, "").split("\n")[:-1]:
            empty_nodes[row.partition(".")[0]].append(self._restore_non_word_row(row, mwe_cell))
        lines += empty_nodes.pop("0", ())
        for word_number, index in enumerate(token_range, 1):
            lines.append(self._serialize_word(index, word_number, mwe_cell))
            if empty_nodes:
                lines += empty_nodes.pop(str(word_number), ())
        return "".join([*lines, *chain.from_iterable(empty_nodes.values()), "\n"])

    def _generate_comments(
        self, sentence: Span | None, token_range: range, sentence_number: int
    ) -> list[str]:
        sentence_id = sanitize_sentence_id(sentence.id) if sentence and sentence.id else ""
        if not (sentence_id and sentence_id.startswith(self.id_prefix)) or sentence_id in self.sentence_ids:
            sentence_id = f"{self.id_prefix}-{sentence_number}"
        self.sentence_ids.add(sentence_id)
        id_comment = format_id_comment(sentence_id, with_source=self.mwe_cells is not None)
        return [id_comment + "\n", format_text_comment(self.tokenized.get_text(token_range)) + "\n"]

    def _serialize_word(self, index: int, word_number: int, mwe_cell: str) -> str:
        tokenized = self.tokenized
        token = tokenized.tokens[index]
        extra = token.extra if self.round_trip else {"xpos": token.extra.get("xpos", "")}
        form = token.text if self.round_trip and token.text else tokenized.text[token.begin : token.end]
        misc = extra.get("misc") or extra.get(columns.SPACING_MISC)
        is_last = index + 1 == len(tokenized.tokens)
        if not (self.round_trip or is_last or tokenized.get_space_before(index + 1)):
            misc = columns.NO_SPACE
        if index in self.sense_attributes:
            misc = "|".join(filter(None, [misc, *self.sense_attributes[index]]))
        word_id = extra.get(columns.WORD_ID, "")
        word_id = word_id if word_id.isdecimal() else str(word_number)
        row = [word_id, form, token.lemma, token.pos, *map(extra.get, _EXTRA_COLUMNS), misc]
        if self.mwe_cells is not None:
            default_cell = "_" if columns.MWE_UNANNOTATED in extra else self.default_mwe_cell
            row.append(self.mwe_cells.get(index) or default_cell)
        cells = [cell or "_" for cell in row]
        line = "\t".join(cells)
        if line.count("\t") >= len(cells) or "\n" in line or "\r" in line:
            line = "\t".join(map(_sanitize_cell, cells))
        if CONTRACTION in extra:
            line = self._restore_non_word_row(extra[CONTRACTION], mwe_cell) + line
        return line + "\n"

    def _restore_non_word_row(self, row: str, mwe_cell: str) -> str:
        """Return the stored `row` of a range or an empty node, with the output's number of columns."""
        cells = row.split("\t")
        if len(cells) not in (10, 11, 19) or "\n" in row or not re.fullmatch(r"\d+[-.]\d+", cells[0]):
            return ""
        mwe_cells = [] if self.mwe_cells is None else cells[10:] if len(cells) == 11 else [mwe_cell]
        return "\t".join(cells[:10] + mwe_cells) + "\n"


def _sanitize_cell(text: str) -> str:
    return " ".join(text.split()) or "_"
