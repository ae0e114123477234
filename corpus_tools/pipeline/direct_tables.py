"""The direct path from tabular files to the judgement table, which creates no record for each value."""

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..exceptions import DataError
from ..formats import get_reader
from ..model import TYPED_LAYERS
from ..options import ReadOptions
from ..table.conventions import is_gold_name
from .input_groups import DocumentResult, InputGroup
from .names import fold_annotator_name

if TYPE_CHECKING:
    from ..table.judgement_table import JudgementTable


class GroupTable(NamedTuple):
    """The judgements of an input group, with the reader's findings and counts."""

    table: "JudgementTable"
    result: DocumentResult[Any]


def read_group_tables(
    groups: Sequence[InputGroup], options: ReadOptions, *, replaces_documents: bool = False
) -> list[GroupTable] | None:
    """Read `groups` without building documents. This is the only function that chooses between the paths.

    Documents are needed for a scheme, a format that is not tabular, a condition that the readers leave to
    the pipeline, and to normalize names or locate a conflict between them.

    Args:
        groups: The input groups.
        options: The options of the run.
        replaces_documents: Whether the caller counts or checks all that the documents would hold, and not
            only their values. Each table then has `judgement`, and contiguous documents, layers and items.

    Returns:
        A table for each group, or None if documents are needed.

    Raises:
        DataError: A document id recurs within a group. With `replaces_documents`, the result is None.
    """
    readers = [reader for group in groups if (reader := get_reader(group.format).read_table)]
    if options.resources.scheme or len(readers) < len(groups):
        return None
    if replaces_documents and (options.pseudonymise is not None or not groups):
        return None
    from ..table.judgement_table import JudgementTable

    group_tables = []
    for group, read_table in zip(groups, readers, strict=True):
        source, table = group.create_source(options), JudgementTable.from_rows([])
        try:
            with source.catch_read_errors():
                table = read_table(source)
        except DataError:
            if replaces_documents:
                return None
            raise
        if any(condition.key not in source.applied_keys for condition in options.where):
            return None
        if replaces_documents and not _can_replace_documents(table):
            return None
        group_tables.append(GroupTable(table, DocumentResult.from_source(source)))
    return group_tables if _has_canonical_names([group.table for group in group_tables]) else None


def _can_replace_documents(table: "JudgementTable") -> bool:
    """Return whether each document of `table` is its rows and nothing else, in plain layers of rows."""
    return (
        table.judgement is not None
        and set(TYPED_LAYERS).isdisjoint(table.layer.categories)
        and not (table.annotator.build_mask(is_gold_name) & ~table.gold).any()
    )


def _has_canonical_names(tables: Sequence["JudgementTable"]) -> bool:
    """Return whether all names are in NFC, no document id recurs, and each annotator has one spelling."""
    document_ids = [name for table in tables for name in table.document.categories]
    annotators = {name for table in tables for name in table.annotator.categories}
    columns = (
        column
        for table in tables
        for column in (table.document, table.layer, table.item, table.field, table.annotator, table.label)
    )
    return (
        len(set(document_ids)) == len(document_ids)
        and len(set(map(fold_annotator_name, annotators))) == len(annotators)
        and all(unicodedata.is_normalized("NFC", "\n".join(column.categories)) for column in columns)
    )
