"""Reads the judgement table of a corpus, directly from tabular files or through documents."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from ..exceptions import UsageError
from ..messages import suggest_choice
from ..model import Document
from ..options import OptionKeywords, Paths, ReadOptions
from ..pipeline.corpus import Corpus
from ..table.item_properties import get_property_columns, iter_item_properties
from ..table.judgement_table import JudgementTable
from ..table.resolution import resolve_document
from ..table.resolved_table import resolve_table
from ..table.rows import Row, get_judgement_values, get_rows

if TYPE_CHECKING:
    import pandas as pd

_PropertyValues = tuple[str | None, ...]


def judgements(
    paths: Paths, *, include: str | Sequence[str] = (), **options: Unpack[OptionKeywords]
) -> "pd.DataFrame":
    """Return the judgement table of a corpus, with an annotator's repeated judgements of an item.

    Args:
        paths: The files, directories or archives to read.
        include: The properties of the item to add as columns: `text`, `target`, `lemma`, `pos` and, with
            `lexicon`, those that a sense inherits.
        **options: The reading options of the command line, as keywords.

    Returns:
        A DataFrame with the columns document, layer, item, field, annotator, gold and value, and then those
        of `include`. A value is a number or a label. Several labels are sorted and joined by `|`.

    Raises:
        UsageError: An option is invalid, or `include` names an unknown property.
        DataError: The input cannot be read.
    """
    corpus = Corpus.from_keywords(paths, options)
    names = [include] if isinstance(include, str) else include
    known_names = get_property_columns(corpus.options)
    for name in names:
        if name not in known_names:
            raise UsageError(f"include cannot be {name!r}: {suggest_choice(name, known_names)}")
    if not names and (table := corpus.read_table()) is not None:
        return resolve_table(table, keep_repeats=True).to_pandas()
    rows: list[Row] = []
    properties: list[_PropertyValues] = []
    for document_rows, document_properties in corpus.map(partial(_extract_rows, names, corpus.options)):
        rows += document_rows
        properties += document_properties
    columns: dict[str, Any] = {
        name: [values[index] for values in properties] for index, name in enumerate(names)
    }
    return JudgementTable.from_rows(rows).to_pandas().assign(**columns)


def _extract_rows(
    names: Sequence[str], options: ReadOptions, document: Document
) -> tuple[list[Row], list[_PropertyValues]]:
    """Return the rows of `document` and, if there are `names`, the values of those properties in each."""
    document = resolve_document(document, keep_repeats=True)
    if not names:
        return get_rows(document), []
    rows: list[Row] = []
    row_properties: list[_PropertyValues] = []
    for layer, item, properties in iter_item_properties(document, options):
        values = tuple("|".join(properties.get(name, ())) or None for name in names)
        for annotator, is_gold, answers in get_judgement_values(item):
            rows += [
                (document.id, layer, item.id, field, annotator, is_gold, value) for field, value in answers
            ]
            row_properties += [values] * len(answers)
    return rows, row_properties
