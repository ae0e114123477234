"""Reads a table of WikiGenerics.

The tables have no offsets, so the document's text is the clauses, one per line. Clause-level labels (`_Cl`,
`_Cl+NP`) have no field in the genericity layer, and are stored as extras of each judgement.
"""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from corpus_tools.messages import format_count
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span
from corpus_tools.reading.delimited import detect_delimiter, make_header_scorer
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.situation_entities import read_judgement

_LABEL_COLUMN = re.compile(r"(.+?)_(Cl\+NP|Cl|NP|clausal_aspect)", re.IGNORECASE)
_FIELD_BY_SUFFIX = {"np": "genericity", "clausal_aspect": "habituality"}
_EXTRA_BY_SUFFIX = {"cl": "Cl", "cl+np": "Cl+NP"}


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the table in `source` as one document."""
    # Only the lines up to the last mention of the column can contain the header.
    text = FilePrefix(source.file, source.options).text
    header_end = text.find("\n", max(text.lower().rfind("segmentid"), 0))
    sample = text[:header_end] if header_end > 0 else text
    rows = source.read_rows(detect_delimiter(sample, make_header_scorer("segmentid")) or "\t")
    for _, header in rows:
        header = [name.strip() for name in header]
        if {"segmentid", "text"} <= set(map(str.lower, header)):
            break
    else:
        message = "no row names the columns segmentid and text"
        source.fail(SCHEMA_VIOLATION, 1, message, "is this WikiGenerics?")
    parser = _ClauseParser(source, header)
    items = [item for line, row in rows if (item := parser.parse_row(line, row))]
    yield Document(id=source.id, text="".join(parser.text_lines), genericity=items)


class _ClauseParser:
    """Parses the rows below `header` into items, and accumulates their clauses in `text_lines`."""

    def __init__(self, source: Source, header: Sequence[str]) -> None:
        self.source, self.header = source, header
        self.text_lines: list[str] = []
        self._text_length = 0
        self._indices_by_annotator: dict[str, dict[str, int]] = {}
        self._extra_indices: dict[str, int] = {}
        self._judgement_cache: dict[tuple[str, object], GenericityJudgement] = {}
        canonical_names: dict[str, str] = {}
        for index, name in enumerate(header):
            if match := _LABEL_COLUMN.fullmatch(name):
                annotator = canonical_names.setdefault(match[1].casefold(), match[1])
                indices, key = self._indices_by_annotator.setdefault(annotator, {}), match[2].lower()
            else:
                indices = self._extra_indices
                key = name.lower() if name.lower() in ("segmentid", "text") else name or f"column {index + 1}"
            if indices.setdefault(key, index) != index:
                source.fail(SCHEMA_VIOLATION, 1, f"two columns are named {name}", "rename or remove one")
        self._id_index, self._text_index = map(self._extra_indices.pop, ("segmentid", "text"))
        self._cell_getters = [
            (annotator, itemgetter(*indices.values()))
            for annotator, indices in self._indices_by_annotator.items()
        ]

    def parse_row(self, line: int, row: list[str]) -> GenericityItem | None:
        """Return the item in `row`, or report the row and return None."""
        width = len(self.header)
        # A spreadsheet may drop or add empty cells at the end of a row.
        if len(row) <= max(self._id_index, self._text_index) or "".join(row[width:]).strip():
            message = f"the row has {format_count(len(row), 'cell')}, but the header has {width}"
            self.source.report(SCHEMA_VIOLATION, line, message, "check its delimiters and quotation marks")
            return None
        row += [""] * (width - len(row))
        item_id, text = row[self._id_index].strip(), row[self._text_index]
        if not item_id:
            self.source.report(SCHEMA_VIOLATION, line, "segmentid is empty", "give the clause an id")
            return None
        clause = Span(self._text_length, self._text_length + len(text), line=line)
        self.text_lines.append(text + "\n")
        self._text_length = clause.end + 1
        judgements = []
        for annotator, get_cells in self._cell_getters:
            template = self._judgement_cache.get(key := (annotator, get_cells(row)))
            template = template or self._parse_judgement(key, row, line, item_id)
            if template.extra or template.genericity or template.habituality:
                judgement = GenericityJudgement(
                    template.annotator, template.gold, template.genericity, (), template.habituality
                )
                judgement.extra |= template.extra
                judgement.line = line
                judgements.append(judgement)
        extra = {column: row[index] for column, index in self._extra_indices.items() if row[index]}
        return GenericityItem(item_id, clause, judgements=judgements, extra=extra, line=line)

    def _parse_judgement(
        self, key: tuple[str, object], row: list[str], line: int, item_id: str
    ) -> GenericityJudgement:
        """Return the judgement for `key`, an annotator and their cells in `row`. Cache it if it is valid."""
        annotator, finding_count = key[0], len(self.source.findings)
        values, column_names, extra = {}, {}, {}
        for suffix, index in self._indices_by_annotator[annotator].items():
            if field := _FIELD_BY_SUFFIX.get(suffix):
                values[field], column_names[field] = row[index].upper(), self.header[index]
            elif label := row[index].strip():
                extra[_EXTRA_BY_SUFFIX[suffix]] = label
        judgement = read_judgement(annotator, values, column_names, self.source, line, item_id)
        judgement.extra = extra
        if len(self.source.findings) == finding_count:
            self._judgement_cache[key] = judgement
        return judgement
