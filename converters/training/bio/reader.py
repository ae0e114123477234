"""Reads columns of tokens and tags. The token is the first column, and the tag is the last."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import Document, OpenItem, OpenLayer, Token
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.slices import FileSlice
from corpus_tools.reading.source import Source, read_universal_lines

from ...common.numbered_slices import enumerate_records, reject_slice, split_before_records
from ...common.open_items import create_item, create_span
from . import is_comment, split_cells
from .tags import (
    CHUNK,
    DOCUMENT_START,
    LABEL,
    LAYER,
    NO_VALUE,
    OUTSIDE,
    Entity,
    decode_tags,
    is_closing_tag,
    is_opening_tag,
    is_tag,
)

ILL_FORMED_TAGS = Rule(
    "ill-formed-tags",
    "error",
    "In a BIO file, an I- tag continues no entity of its label, or an IOBES entity has no closing tag.",
)


_Row = tuple[int, list[str]]
"""The line and the cells of a token."""
_END: tuple[int, list[list[_Row]]] = (0, [])
"""Follows the last numbered section."""


def read_documents(source: Source) -> Iterator[Document]:
    """Yield a document for each `-DOCSTART-` section, or one for a file that has none."""
    checker = _TagChecker(source)
    sections = enumerate_records(source, _iter_sections(source))
    is_last_slice = not source.file_slice or source.file_slice.end == source.file.size
    for (number, sentences), following in pairwise(chain(sections, [_END])):
        is_only_section = number == 1 and following is _END and is_last_slice
        yield _build_document(source.id if is_only_section else f"{source.id}/{number}", sentences, checker)
    if checker.unopened_tags or checker.has_closing_tags:
        reject_slice(source)  # Except in IOB2, the findings depend on the tags of the other slices.
    checker.report_findings()


def split_file(source: Source) -> Iterator[FileSlice]:
    """Cut `source` before its `-DOCSTART-` lines."""
    return split_before_records(source, DOCUMENT_START.encode() + rb"\s")


def _iter_sections(source: Source) -> Iterator[list[list[_Row]]]:
    """Yield the sentences of each document. A row that cannot be read is reported and excluded."""
    sentences: list[list[_Row]] = [[]]
    column_count, has_marker = 0, False
    for line_number, line in enumerate(read_universal_lines(source), source.first_line):
        cells = split_cells(line)
        if not cells:
            sentences.append([])
        elif DOCUMENT_START in line and cells[0].split(" ")[0] == DOCUMENT_START:
            if has_marker or any(sentences):
                yield list(filter(None, sentences))
            sentences, column_count, has_marker = [[]], 0, True
        elif "#" in line and is_comment(cells) and (not sentences[-1] or len(cells) != column_count):
            source.excluded_counts["comment lines"] += 1
        elif len(cells) < 2 or not is_tag(cells[-1]):
            message = f"expected a token and a tag, got {quote_value(' '.join(cells))}"
            hint = "a tag is O, B-LABEL or I-LABEL"
            source.report(SCHEMA_VIOLATION, line_number, message, hint, value=cells[-1])
        elif len(cells) != (column_count := column_count or len(cells)):
            message = f"the row has {len(cells)} columns, but earlier rows have {column_count}"
            source.report(SCHEMA_VIOLATION, line_number, message, "use tabs if a token contains a space")
        else:
            sentences[-1].append((line_number, cells))
    if has_marker or any(sentences):
        yield list(filter(None, sentences))


def _build_document(document_id: str, sentences: list[list[_Row]], checker: "_TagChecker") -> Document:
    """Return a document whose text has a space between tokens, and a line for each sentence."""
    document, lines, offset = Document(id=document_id), [], 0
    items: list[OpenItem] = []
    is_numbered = all(
        len(cells) > 2 and cells[0] == str(number)
        for rows in sentences
        for number, (_, cells) in enumerate(rows, 1)
    )
    form_index = int(is_numbered)
    for rows in sentences:
        tokens = []
        for line, cells in rows:
            tokens.append(token := Token(offset, offset + len(cells[form_index])))
            token.line, offset = line, token.end + 1
            if len(cells) > form_index + 2:
                _set_columns(token, cells[form_index + 1 : -1])
        lines.append(" ".join([cells[form_index] for _, cells in rows]))
        document.tokens += tokens
        document.sentences.append(create_span(tokens[0].begin, tokens[-1].end, rows[0][0]))
        for entity in decode_tags([cells[-1] for _, cells in rows]):
            item_id, line = f"T{len(items) + 1}", rows[entity.first][0]
            span = create_span(tokens[entity.first].begin, tokens[entity.last].end, line)
            items.append(
                create_item(item_id, {LABEL: (entity.label,)} if entity.label else {}, [span], [], line)
            )
            items[-1].judgements[0].gold = True
            checker.check_entity(entity, rows, document_id, item_id)
    document.text = "\n".join(lines)
    document.layers = [OpenLayer(LAYER, "span", items)] if items else []
    document.line = sentences[0][0][0] if sentences else 1
    return document


def _set_columns(token: Token, columns: list[str]) -> None:
    """Store the `columns` between the form and the tag in `token`."""
    for index, value in enumerate(columns):
        if value == NO_VALUE:
            continue
        if index == 0 and not (len(value) > 1 and is_tag(value)) and value != OUTSIDE:
            token.pos = value
        else:  # a column of tags before the last is another annotation, such as nested entities
            token.extra[CHUNK if index == 1 and token.pos else f"column {index + 2}"] = value


class _SuspectTag(NamedTuple):
    """A tag that is an error in some tag schemes, and the prefix that would correct it."""

    row: _Row
    problem: str
    expected_prefix: str
    document_id: str
    item_id: str


@dataclass
class _TagChecker:
    """Collects ill-formed sequences. Which of them are errors depends on the tag scheme of the whole file."""

    source: Source
    unopened_tags: list[_SuspectTag] = field(default_factory=list)
    unclosed_tags: list[_SuspectTag] = field(default_factory=list)
    has_opening_tags: bool = False
    has_closing_tags: bool = False

    def check_entity(self, entity: Entity, rows: list[_Row], document_id: str, item_id: str) -> None:
        first_row, last_row = rows[entity.first], rows[entity.last]
        is_closed = is_closing_tag(_get_tag(last_row))
        self.has_closing_tags |= is_closed
        if not is_opening_tag(_get_tag(first_row)):
            context = f"follows {_get_tag(rows[entity.first - 1])}" if entity.first else "starts a sentence"
            problem = f"{context}, so it continues no entity"
            self.unopened_tags.append(_SuspectTag(first_row, problem, "B", document_id, item_id))
            return
        self.has_opening_tags |= not entity.follows_same_label
        if not is_closed:
            problem, prefix = "ends an entity without closing it", "S" if first_row is last_row else "E"
            self.unclosed_tags.append(_SuspectTag(last_row, problem, prefix, document_id, item_id))

    def report_findings(self) -> None:
        is_iob1 = len(self.unopened_tags) > 1 and not (self.has_opening_tags or self.has_closing_tags)
        errors = ([] if is_iob1 else self.unopened_tags) + (
            self.unclosed_tags if self.has_closing_tags else []
        )
        for (line, (*_, tag)), problem, prefix, document_id, item_id in errors:
            hint = f"should it be {prefix}{tag[1:]}?"
            self.source.report(ILL_FORMED_TAGS, line, f"{tag} {problem}", hint, item=item_id, value=tag)
            self.source.findings[-1].document = document_id


def _get_tag(row: _Row) -> str:
    return row[1][-1]
