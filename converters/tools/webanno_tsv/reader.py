"""Reads WebAnno TSV: its header, and its sentences with their text and tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpus_tools.findings import Rule
from corpus_tools.messages import format_count, quote_value
from corpus_tools.model import Document, Span, Token
from corpus_tools.reading.rules import LIMIT_EXCEEDED, NOT_WELL_FORMED
from corpus_tools.reading.source import Source
from corpus_tools.text import remove_whitespace

from ..common.utf16 import Utf16Offsets
from ..uima.conventions import convert_to_code_points, copy_tags_to_tokens
from . import SIGNATURE
from .annotations import AnnotationCollector
from .syntax import (
    COMMENTS,
    EMPTY_CELL,
    SENTENCE_ID,
    TEXT,
    VERSION,
    LayerDeclaration,
    unescape_text,
    unescape_value,
)

SENTENCES_OVERLAP = Rule(
    "sentences-overlap",
    "error",
    "In WebAnno TSV, a sentence's offsets begin before the previous one ends. It is read as following it.",
)

_MAX_PADDING = 1 << 24
_ROW_PATTERN = re.compile(r"([^\t#][^\t]*+)\t(\d{1,18}+)-(\d{1,18}+)\t([^\t]*+)\t?(.*)", re.DOTALL)
"""Matches a token row. The groups are its id, its two offsets, its form and the annotation cells."""


def read_documents(source: Source) -> Iterator[Document]:
    text = source.read_text()
    lines = text.replace("\r\n", "\n").split("\n" if "\n" in text else "\r")
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not lines[start].lstrip().startswith(SIGNATURE + "3"):
        source.fail(NOT_WELL_FORMED, start + 1, f"the file does not begin with {SIGNATURE}3")
    version = lines[start].strip().removeprefix(SIGNATURE)
    declarations: dict[str, LayerDeclaration] = {}
    numbered_lines = enumerate(lines[start + 1 :], start + 2)
    for line_number, line in ((number, line.strip()) for number, line in numbered_lines if line.strip()):
        if not line.startswith("#T_"):
            break
        declaration = LayerDeclaration.parse(line)
        if declaration is None or declarations.setdefault(declaration.type, declaration) is not declaration:
            hint = "declare each layer once, as in #T_SP=webanno.custom.Name|feature"
            source.fail(NOT_WELL_FORMED, line_number, f"{quote_value(line)} declares no new layer", hint)
    else:
        line_number = len(lines) + 1
    reader = _DocumentReader(source, version, AnnotationCollector(list(declarations.values()), source))
    reader.read_lines(lines[line_number - 1 :], line_number)
    yield reader.build_document()


@dataclass
class _PendingSentence:
    line: int
    id: str | None = None
    texts: list[str] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    annotated: list[tuple[str, Span, tuple[str, ...]]] = field(default_factory=list)


class _DocumentReader:
    """Builds the document. Until the text is complete, offsets are UTF-16 units and token ids are row ids."""

    def __init__(self, source: Source, version: str, annotations: AnnotationCollector) -> None:
        self.source, self.version, self.annotations = source, version, annotations
        self.document = Document(id=source.id, extra={VERSION: version})
        self.pieces: list[str] = []
        self.comments: list[str] = []
        self.length = self.padding = self.shift = 0

    def read_lines(self, lines: list[str], first_line: int) -> None:
        blank_cells = f"{EMPTY_CELL}\t" * self.annotations.width
        sentence = _PendingSentence(first_line)
        for number, line in enumerate(lines, first_line):
            if match := _ROW_PATTERN.match(line):
                row, begin, end, form, cells = match.groups()
                token = Token(int(begin), int(end), form, row)
                token.line = number
                if "." not in row:
                    sentence.tokens.append(token)
                if cells != blank_cells:
                    self._read_cells(sentence, row, token, cells.split("\t"))
            elif line.startswith("#"):
                if sentence.tokens and line.startswith((TEXT, SENTENCE_ID)):
                    self._add_sentence(sentence)
                    sentence = _PendingSentence(number)
                self._read_comment_line(sentence, line.rstrip("\t"))
            elif line.strip():
                message = quote_value(line.replace("\t", " ")) + " is not a token row"
                hint = "a row begins like 1-2, 4-9 and the token, with tabs between them"
                self.source.report(NOT_WELL_FORMED, number, message, hint)
        self._add_sentence(sentence)

    def _read_comment_line(self, sentence: _PendingSentence, line: str) -> None:
        value = unescape_text(line.partition("=")[2], self.version)
        if line.startswith(TEXT):
            sentence.texts.append(value)
        elif line.startswith(SENTENCE_ID):
            sentence.id = value or None
        else:
            self.comments.append(line)

    def _read_cells(self, sentence: _PendingSentence, row: str, token: Token, cells: list[str]) -> None:
        width = self.annotations.width
        if not cells[-1].strip():  # a tab ends the row
            cells.pop()
        if len(cells) < width or any(cells[width:]):
            column_count = format_count(len(cells), "column")
            message = f"the row has {column_count} after its token, but the header declares {width}"
            self.source.report(NOT_WELL_FORMED, token.line, message, f"write {EMPTY_CELL} in an empty column")
            self.annotations.malformed_rows.add(row)
        else:
            sentence.annotated.append((row, token, tuple(cells)))

    def _add_sentence(self, sentence: _PendingSentence) -> None:
        tokens, text = sentence.tokens, "\n".join(sentence.texts)
        if not (tokens or sentence.texts):
            return
        if not sentence.texts:
            message = f"the rows have no {TEXT} line before them"
            self.source.report(NOT_WELL_FORMED, sentence.line, message, "add the sentence's text")
            return
        offsets = Utf16Offsets(text)
        declared_begin = _infer_sentence_begin(text, offsets, tokens) if tokens else self.length + 1
        begin = self._resolve_begin(sentence, declared_begin)
        if self.shift:
            for span in (*tokens, *(span for row, span, _ in sentence.annotated if "." in row)):
                span.begin, span.end = max(span.begin + self.shift, 0), max(span.end + self.shift, 0)
        # The file does not say what stood between two sentences.
        self.pieces += ("\n" if self.pieces else " ").ljust(begin - self.length)[: begin - self.length], text
        self.length = begin + offsets.length
        self.document.sentences.append(Span(begin, self.length, id=sentence.id, line=sentence.line))
        self.document.tokens += tokens
        for row, span, cells in sentence.annotated:
            self.annotations.add_row(row, span, cells)

    def _resolve_begin(self, sentence: _PendingSentence, declared_begin: int) -> int:
        """Return the offset of `sentence`. An impossible `declared_begin` shifts all later sentences too."""
        begin = declared_begin + self.shift
        if begin < self.length <= declared_begin and declared_begin - self.length < _MAX_PADDING:
            begin = declared_begin
        subject = f"the sentence begins at {declared_begin:,}"
        if begin < self.length:
            message = f"{subject}, but the text before it runs to {self.length:,}"
            hint = "offsets run on through the document"
            self.source.report(SENTENCES_OVERLAP, sentence.line, message, hint)
            begin = self.length + 1
        elif self.padding + begin - self.length > _MAX_PADDING:
            message = f"{subject}, far past the text before it"
            self.source.report(LIMIT_EXCEEDED, sentence.line, message, "check its offsets")
            begin = self.length + 1
        self.padding += begin - self.length
        self.shift = begin - declared_begin
        return begin

    def build_document(self) -> Document:
        document = self.document
        document.text = text = "".join(self.pieces)
        document.layers, targets = self.annotations.build_layers({token.id for token in document.tokens})
        if (offsets := Utf16Offsets(text)).has_surrogate_pairs:
            item_spans = [span for layer in document.layers for item in layer.items for span in item.spans]
            for span in (*document.sentences, *document.tokens, *item_spans):
                convert_to_code_points(span, offsets, self.source)
        for token in document.tokens:
            # A form is kept only where it is not the text, for the rules to say so.
            covered_text = text[token.begin : token.end]
            if covered_text == token.text or self._is_variant(token.text or "", covered_text):
                token.text = None
            if token.id not in targets:
                token.id = None
        if self.comments:
            document.extra[COMMENTS] = "\n".join(self.comments)
        copy_tags_to_tokens(document)
        return document

    def _is_variant(self, form: str, text: str) -> bool:
        """Return whether `form` differs from `text` only in escape sequences and whitespace."""
        forms = form, unescape_value(form), unescape_text(form, self.version)
        return remove_whitespace(text) in map(remove_whitespace, forms)


def _infer_sentence_begin(text: str, offsets: Utf16Offsets, tokens: list[Token]) -> int:
    """Return the offset of the first token, unless another offset of `text` fits more of the `tokens`."""
    first, last = tokens[0].begin, tokens[-1].end - offsets.length
    if first == last:
        return first

    def count_matching_tokens(begin: int) -> int:
        return sum(
            token.begin >= begin
            and text.startswith(token.text or "", offsets.to_code_points(token.begin - begin))
            for token in tokens
        )

    indented = first - (len(text) - len(text.lstrip()))
    return max((begin for begin in (first, indented, last) if begin >= 0), key=count_matching_tokens)
