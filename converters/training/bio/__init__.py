"""`bio`: one token on each line with its entity tag, as in CoNLL-2003."""

import re

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

from .tags import CHUNK, DOCUMENT_START, OUTSIDE, is_tag

_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)

_MAX_COLUMNS = 9
"""CoNLL-U has ten."""
_MAX_ROW_LENGTH = 4096
_SUFFIXES = (".bio", ".iob", ".iob2")
_TAB_SEPARATOR = re.compile(r" *\t[ \t]*")


def is_bio_file(prefix: FilePrefix) -> bool:
    """Return whether the first row of `prefix`, and nearly all the others, end in a tag."""
    if prefix.text.lstrip().startswith(DOCUMENT_START):
        return True
    lines = (line[:_MAX_ROW_LENGTH] for line in prefix.lines)
    rows = (cells for cells in map(split_cells, lines) if cells and not is_comment(cells))
    candidates = (cells[-1] if 1 < len(cells) <= _MAX_COLUMNS else "" for cells in rows)
    if prefix.file.suffix in _SUFFIXES:
        return any(map(is_tag, candidates))
    if not is_tag(first_tag := next(candidates, "")):
        return False
    last_cells = [first_tag, *candidates]
    tags = list(filter(is_tag, last_cells))
    if 4 * len(tags) < 3 * len(last_cells):
        return False
    return any(len(tag) > 1 for tag in tags) or tags.count(OUTSIDE) > max(2, len(last_cells) / 2)


def split_cells(line: str) -> list[str]:
    """Split `line` at tabs if it has any, since a token may then contain spaces, and else at spaces."""
    line = line.strip(" \t\r\n")
    return _TAB_SEPARATOR.split(line) if "\t" in line else [*filter(None, line.split(" "))]


def is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and ("=" in " ".join(cells)[1:] or not is_tag(cells[-1]))


FORMAT = Format(
    "bio",
    "CoNLL-2003: one token on each line, with a B-, I- or O tag",
    holds="sentences, tokens, and one layer of labelled spans that neither overlap nor have gaps",
    released_files=False,
    suffix=".bio",
    reader=Reader(is_bio_file, _reader.read_documents, split_file=_reader.split_file),
    writer=Writer(_writer.encode_document, _writer.write_parts),
    checked_against="spacy convert 3.8 and seqeval 1.2, in the tests",
    blinding=Blinding(frozenset({CHUNK})),
)
