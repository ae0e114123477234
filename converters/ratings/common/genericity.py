"""Moves inclusiveness and abstractness into the genericity layer, if a table identifies the rated noun."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from corpus_tools.messages import quote_value
from corpus_tools.model import (
    Document,
    GenericityItem,
    GenericityJudgement,
    GenericitySummary,
    OpenItem,
    OpenJudgement,
    SourceLocation,
    Span,
)
from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.reading.records import checked_record
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from . import column_names as names
from .column_names import find_conventional_column
from .numbers import MISSING_MARKERS, parse_number
from .personal_data import is_personal_column
from .raw_table import RawTable


class NounColumns(NamedTuple):
    """The columns that locate the noun: its offsets in the text, its word form, or both."""

    begin: str | None = None
    end: str | None = None
    target: str | None = None

    @classmethod
    def from_columns(cls, columns: Sequence[str]) -> Self | None:
        """Return None if `columns` include neither both offsets nor the word form."""
        conventions = names.BEGIN_NAMES, names.END_NAMES, names.TARGET_NAMES
        begin, end, target = (find_conventional_column(convention, columns) for convention in conventions)
        if begin and end:
            return cls(begin, end, target)
        return cls(target=target) if target else None

    def locate_noun(
        self, text: str, cells: Mapping[str, str], *, inclusive_end: bool
    ) -> tuple[int, int] | None:
        """Return the noun's offsets in `text`, or None. A word form in `cells` overrides `inclusive_end`."""
        target = cells.get(self.target or "", "").strip()
        if not (self.begin and self.end):
            matches = list(re.finditer(rf"(?<!\w){re.escape(target)}(?!\w)", text)) if target else []
            return matches[0].span() if len(matches) == 1 else None
        begin, end = (parse_number(cells.get(name, "")) for name in (self.begin, self.end))
        if not (begin.is_integer() and end.is_integer() and 0 <= begin <= end <= len(text)):
            return None
        ends = [int(end) + 1, int(end)] if inclusive_end else [int(end), int(end) + 1]
        return int(begin), next((offset for offset in ends if text[int(begin) : offset] == target), ends[0])


class _GenericityBuilder:
    """Adds genericity items to a document whose text is the table's distinct sentences, one per line."""

    def __init__(self, document: Document, noun_columns: NounColumns) -> None:
        self._document, self._noun_columns = document, noun_columns
        self._sentence_offsets: dict[str, int] = {}
        self._text_length = 0

    def add_item(
        self,
        item_id: str,
        sentence: str,
        noun_range: tuple[int, int],
        cells: dict[str, str],
        line: int | SourceLocation,
    ) -> GenericityItem:
        """Append and return an item. `noun_range` is relative to `sentence`; unused `cells` become extras."""
        if sentence not in self._sentence_offsets:
            self._sentence_offsets[sentence] = self._text_length
            self._text_length += len(sentence) + 1
        start = self._sentence_offsets[sentence]
        target = cells.get(self._noun_columns.target or "")
        extra = {column: cell for column, cell in cells.items() if cell and column not in self._noun_columns}
        lemma = extra.pop(find_conventional_column(("targetlemma", "lemma"), extra) or "", None)
        group = extra.pop(find_conventional_column(("group",), extra) or "", None)
        clause = Span(start, start + len(sentence), line=line)
        noun = Span(start + noun_range[0], start + noun_range[1], target or None, line=line)
        item = GenericityItem(item_id, clause, None, noun, lemma, group, extra=extra, line=line)
        self._document.genericity.append(item)
        return item

    def finish_document(self) -> Document:
        """Set the document's text and sentences, and return it."""
        offsets = self._sentence_offsets
        self._document.text = "".join(sentence + "\n" for sentence in offsets)
        self._document.sentences = [Span(start, start + len(sentence)) for sentence, start in offsets.items()]
        return self._document


def anchor_nouns(document: Document, noun_columns: NounColumns, item_column: str) -> Document:
    """Move the ratings of both dimensions to `document.genericity`, if every rated noun can be located."""
    items = [
        item for layer in document.layers for item in layer.items if any(map(_has_dimension, item.judgements))
    ]
    noun_ranges = [
        noun_columns.locate_noun(item.text or "", {item_column: item.id} | item.extra, inclusive_end=False)
        for item in items
    ]
    if not items or None in noun_ranges:
        return document
    builder = _GenericityBuilder(document, noun_columns)
    for item, noun_range in zip(items, filter(None, noun_ranges), strict=True):
        anchored_item = builder.add_item(item.id, item.text or "", noun_range, item.extra, item.line)
        anchored_item.judgements = list(_pop_dimension_judgements(item))
    for layer in document.layers:
        layer.items = [item for item in layer.items if item.judgements]
    document.layers = [layer for layer in document.layers if layer.items]
    return builder.finish_document()


def _has_dimension(judgement: OpenJudgement) -> bool:
    return not judgement.ratings.keys().isdisjoint(DIMENSIONS)


def _pop_dimension_judgements(item: OpenItem) -> Iterator[GenericityJudgement]:
    for judgement in filter(_has_dimension, item.judgements):
        yield GenericityJudgement(
            judgement.annotator,
            judgement.gold,
            inclusiveness=judgement.ratings.pop("inclusiveness", None),
            abstractness=judgement.ratings.pop("abstractness", None),
            extra=judgement.extra.copy(),
            line=judgement.line,
        )
    item.judgements = [judgement for judgement in item.judgements if judgement.ratings or judgement.labels]


def read_aggregated_table(table: RawTable, document_id: str) -> Document:
    """Read the layout of the genericity study: one noun per row, with the mean and SD of its ratings."""
    noun_columns = NounColumns.from_columns(table.columns) or NounColumns()
    id_column = find_conventional_column(("id", "itemid", "item"), table.columns)
    text_column = find_conventional_column(names.TEXT_NAMES, table.columns)
    document = Document(id=document_id, genericity=[])
    document.file = table.source.file.name
    builder = _GenericityBuilder(document, noun_columns)
    personal_columns = set(filter(is_personal_column, table.columns))
    for row_number, (source, line, cells) in enumerate(table.iter_records(), 1):
        cells = {column: cell for column, cell in cells.items() if column not in personal_columns}
        item_id = cells.pop(id_column or "", "").strip() or str(row_number)
        sentence = cells.pop(text_column or "", "")
        if (noun_range := noun_columns.locate_noun(sentence, cells, inclusive_end=True)) is None:
            provided = ", ".join(
                f"{column} {quote_value(cells[column])}" for column in filter(None, noun_columns)
            )
            message = f"the noun is not in the text: {provided or 'no column locates it'}"
            source.report(
                SCHEMA_VIOLATION, line, message, "begin and end are character offsets", item=item_id
            )
            continue
        summaries = [_pop_summary(dimension, cells, source, line, item_id) for dimension in DIMENSIONS]
        gold = _pop_gold_judgement(cells, source, line, item_id)
        location = line if source is table.source else source.get_location(line)
        item = builder.add_item(item_id, sentence, noun_range, cells, location)
        item.summaries, item.judgements = list(filter(None, summaries)), [gold] if gold else []
        item.group = item.group or ("_" in item_id and item_id.partition("_")[0]) or None
        for record in (*item.summaries, *item.judgements):
            record.line = location
    return builder.finish_document()


def _pop_summary(
    dimension: str, cells: dict[str, str], source: Source, line: int, item_id: str
) -> GenericitySummary | None:
    """Remove the mean, SD and count of `dimension` from `cells`, and return them rescaled to 0..1."""
    low, high = source.options.scale or (0, 1)
    data: dict[str, object] = {"field": dimension}
    prefixes, columns = (names.DIMENSION_PREFIXES[dimension], dimension), {}
    for statistic, suffixes in (("mean", ["mean"]), ("sd", ["std", "sd"]), ("count", ["n", "count"])):
        column = find_conventional_column(
            [prefix + suffix for prefix in prefixes for suffix in suffixes], cells
        )
        if column and (cell := cells.pop(column).strip()).casefold() not in MISSING_MARKERS:
            value = parse_number(cell)
            rescaled = {"mean": (value - low) / (high - low), "sd": value / (high - low), "count": value}
            data[statistic], columns[statistic] = cell if math.isnan(value) else rescaled[statistic], column
    return checked_record(GenericitySummary, data, source, line, item_id, columns) if "mean" in data else None


def _pop_gold_judgement(
    cells: dict[str, str], source: Source, line: int, item_id: str
) -> GenericityJudgement | None:
    column = find_conventional_column(("sitentlabel",), cells)
    if not column or (label := cells.pop(column).strip()).casefold() in MISSING_MARKERS:
        return None
    data = {"gold": True, "genericity": [re.sub(r"^NON[\W_]?", "NON-", label.upper())]}
    gold = checked_record(GenericityJudgement, data, source, line, item_id, {"genericity": column})
    return gold if gold and gold.genericity else None
