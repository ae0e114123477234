"""`concordance`: the items of a corpus in their context."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from ..exceptions import UsageError
from ..messages import format_count
from ..model import Document, GenericityItem, Item, OpenItem, Value, format_number
from ..options import OptionKeywords, Paths
from ..pipeline.corpus import Corpus
from ..results.base import Result
from ..results.table import Table
from ..table.item_properties import quote_spans
from ..table.rows import get_judgement_values
from ..text import get_surrounding_text

_MAX_DISPLAYED_LINES = 50


@dataclass(slots=True)
class ConcordanceLine:
    """An item's words with their context. `values` has the distinct values of each field, gold first."""

    document: str
    layer: str
    item: str
    left: str
    words: str
    right: str
    values: dict[str, list[Value]]


@dataclass
class Concordance(Result):
    """The result of `concordance`."""

    lines: list[ConcordanceLine]

    def tables(self) -> list[Table]:
        rows = [
            (line.document, line.item, line.left, line.words, line.right, _format_values(line))
            for line in self.lines
        ]
        columns = ["document", "item", "left", "words", "right", "values"]
        return [Table("concordance", columns, rows, max_rows=_MAX_DISPLAYED_LINES)]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        yield f"{format_count(len(self.lines), 'item')}."


def concordance(paths: Paths, *, width: int = 30, **options: Unpack[OptionKeywords]) -> Concordance:
    """List the items of a corpus in their context.

    Args:
        paths: The files, directories, archives or documents to read.
        width: The maximum number of characters on each side of an item.
        **options: The options that all commands share. `where` selects the items.

    Returns:
        One line for each item, in the order of the input.

    Raises:
        UsageError: An option is invalid.
        UnreadableError: An input cannot be read and `skip_invalid` is not set.
    """
    if width < 0:
        raise UsageError(f"--width must not be negative, got {width}")
    corpus = Corpus.from_keywords(paths, options)
    lines = [line for document_lines in corpus.map(partial(_build_lines, width)) for line in document_lines]
    return Concordance(lines, read_summary=corpus.read_summary)


def _build_lines(width: int, document: Document) -> list[ConcordanceLine]:
    lines = []
    for layer, item, spans in document.iter_anchored_items():
        if isinstance(item, GenericityItem) and (target := item.noun or item.clause):
            spans = [target]
        spans = sorted(spans, key=lambda span: span.begin)
        left, right = "", ""
        if spans and document.text:
            left, right = get_surrounding_text(document.text, spans[0].begin, spans[-1].end, width)
        row_text = item.text if isinstance(item, OpenItem) else None
        words = row_text or quote_spans(document, spans) or (document.text or "")[: 3 * width]
        left, words, right = (" ".join(part.split()) for part in (left, words, right))
        lines.append(ConcordanceLine(document.id, layer, item.id, left, words, right, _collect_values(item)))
    return lines


def _collect_values(item: Item) -> dict[str, list[Value]]:
    values: dict[str, list[Value]] = {}
    for _, _, field_values in sorted(get_judgement_values(item), key=lambda judgement: not judgement[1]):
        for field, value in field_values:
            if value not in values.setdefault(field, []):
                values[field].append(value)
    return values


def _format_values(line: ConcordanceLine) -> str:
    return "; ".join(
        " / ".join(
            value if isinstance(value, str) else format_number(round(value, 3)) for value in values[:5]
        )
        for values in line.values.values()
    )
