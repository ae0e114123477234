"""Where the documents of a CoNLL file start, their ids, and the cutting of a file between them."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import IO, NamedTuple, Self

from corpus_tools.reading import slices
from corpus_tools.reading.slices import FileSlice
from corpus_tools.reading.source import Source

from ....common.document_parts import format_part_id
from ..text_builder import MAX_PART_TOKENS
from .columns import COLUMNS_BY_DIALECT, GLOBAL_COLUMNS_PATTERN, NEWDOC_PATTERN
from .tag_sets import has_universal_tags

_MAX_SENTENCE_BYTES = 1 << 18
_SENTENCE_PATTERN = re.compile(
    rb"""
    (?= [^\r\n]*+ \r?\n )               # a lone CR in a slice's first line would end its lines
    ( (?: \# .*+ \n )*+ )                # the comments
    ( (?: \d++ [-.] .*+ \n )*+           # the rows, with exactly one word 1
      (?: 1 \t .*+ \n )
      (?: (?! 1 \t ) \d .*+ \n )*+ )
    (?: (?: \r?\n )++ | \Z )
    """,
    re.VERBOSE,
)
_NON_WORD_PATTERN = re.compile(rb"\n\d++[-.]")


class DocumentCounter(NamedTuple):
    """The current text, of which a long one has several parts, and the number of texts so far."""

    text_id: str = ""
    text_count: int = 0
    part_number: int = 1

    @property
    def document_id(self) -> str:
        return format_part_id(self.text_id, self.part_number)

    def start_part(self) -> Self:
        return self._replace(part_number=self.part_number + 1)

    def add_sentence(self, declared_id: str | None, source: Source) -> "DocumentCounter":
        """Return the counter after a sentence, for which `find_declared_id` returned `declared_id`."""
        if declared_id is None and self.text_count:
            return self
        default_id = f"{source.id}-{self.text_count + 1}" if self.text_count else source.id
        text_id = source.id_prefix + declared_id if declared_id else default_id
        return DocumentCounter(text_id, self.text_count + 1)


class SliceState(NamedTuple):
    """What the sentences before a slice determine. The flags are None if there are no such sentences."""

    counter: DocumentCounter = DocumentCounter()
    has_comments: bool | None = None
    is_universal: bool | None = None
    """Whether the first sentence has universal tags."""


def get_slice_state(source: Source) -> SliceState:
    return source.file_slice.state if source.file_slice else SliceState()


def find_declared_id(comments: list[str]) -> str | None:
    """Return the id in the last `# newdoc` of `comments`, which may be empty, or None without one."""
    for comment in reversed(comments):
        if match := "newdoc" in comment and re.match(NEWDOC_PATTERN, comment):
            return (match[1] or "").strip()
    return None


def is_document_complete(token_count: int, declared_id: str | None) -> bool:
    """Return whether a document of `token_count` tokens ends before a sentence with `declared_id`."""
    return token_count >= MAX_PART_TOKENS or (token_count > 0 and declared_id is not None)


def split_file(dialect: str, source: Source) -> Iterator[FileSlice]:
    """Yield slices of the file `source` in `dialect`, parsing the columns of its first sentence only."""
    if source.options.value:  # whether it names a column or attribute is a property of the whole file
        return
    current = FileSlice(0, 0, 1, state=SliceState())
    counter, has_comments, is_universal, token_count = DocumentCounter(), False, False, 0
    with source.open() as stream:
        for offset, line_number, comments, rows in _scan_sentences(stream, dialect):
            if offset - current.begin >= slices.MAX_SLICE_BYTES:
                return
            if line_number == 1:
                is_universal = has_universal_tags(
                    row.split("\t") for row in rows.decode(errors="replace").split("\n")
                )
            declared_id = find_declared_id(comments)
            if is_document_complete(token_count, declared_id):
                counter, token_count = counter.start_part(), 0
                if offset - current.begin >= slices.MIN_SLICE_BYTES:
                    yield current._replace(end=offset)
                    state = SliceState(counter, has_comments, is_universal)
                    current = FileSlice(offset, offset, line_number, state=state)
            counter = counter.add_sentence(declared_id, source)
            has_comments = has_comments or bool(comments)
            token_count += rows.count(b"\n") - len(_NON_WORD_PATTERN.findall(b"\n" + rows))
    if source.file.size - current.begin < slices.MAX_SLICE_BYTES:
        yield current._replace(end=source.file.size)


def _scan_sentences(stream: IO[bytes], dialect: str) -> Iterator[tuple[int, int, list[str], bytes]]:
    """Yield the offset, first line, comments and rows of each sentence, as `RowReader` groups lines.

    It stops at a sentence that is irregular or declares other columns than those of `dialect`.
    """
    line_number = 1
    for offset, match in _match_sentences(stream):
        comments = match[1].decode(errors="replace").split("\n")[:-1]
        headers = []
        if b"global.columns" in match[1]:
            headers = [
                header for comment in comments if (header := re.match(GLOBAL_COLUMNS_PATTERN, comment))
            ]
            comments = [comment for comment in comments if not re.match(GLOBAL_COLUMNS_PATTERN, comment)]
        if any(tuple(header[1].split()) != COLUMNS_BY_DIALECT[dialect] for header in headers):
            return
        if (
            dialect == "cupt" and line_number == 1 and not headers
        ):  # only the whole file shows that it has none
            return
        yield offset, line_number, comments, match[2]
        line_number += match[0].count(b"\n")


def _match_sentences(stream: IO[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Yield the offset and the match of `_SENTENCE_PATTERN` for each sentence, while it matches."""
    buffer, buffer_offset, has_more = stream.read(len(BOM_UTF8)), 0, True
    position = len(BOM_UTF8) if buffer == BOM_UTF8 else 0
    while has_more or position < len(buffer):
        if has_more and len(buffer) - position < _MAX_SENTENCE_BYTES:
            block = stream.read(4 * _MAX_SENTENCE_BYTES)
            buffer, has_more = buffer[position:] + block, bool(block)
            buffer_offset, position = buffer_offset + position, 0
            continue
        match = _SENTENCE_PATTERN.match(buffer, position)
        if match is None or (has_more and match.end() == len(buffer)):
            return
        yield buffer_offset + position, match
        position = match.end()
