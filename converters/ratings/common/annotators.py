"""Finds the annotator of each row: in a column, in the file's path, in the sheet's name, or by position."""

import posixpath
from collections.abc import Sequence

import numpy as np

from corpus_tools.reading.annotator_merge import find_annotator
from corpus_tools.reading.source import Source
from corpus_tools.table.columns import CategoricalColumn, count_distinct_rows
from corpus_tools.table.conventions import ANONYMOUS_PREFIX

from .column_roles import TableLayout
from .item_ids import format_ranks, get_identifiers, rank_rows
from .raw_table import RawTable


def get_annotators(table: RawTable, layout: TableLayout) -> CategoricalColumn:
    """Return the annotator of each row of `table`."""
    if layout.annotator_column:
        return get_identifiers(table, layout, layout.annotator_column)
    item_columns = [*layout.item_columns, *layout.text_columns, *layout.role_columns.values()]
    if layout.is_anonymous and layout.value_columns[0].item:  # each row is a rater
        return format_ranks("row-", np.arange(len(table)))
    if layout.is_anonymous:
        keys = [get_identifiers(table, layout, name).codes for name in item_columns]
        return format_ranks(ANONYMOUS_PREFIX, rank_rows(keys or [table.line_numbers]))
    sheet_names = table.sheet_names
    if any(sheet_names) and item_columns:  # sheets that share no item are one annotator's batches
        files = CategoricalColumn.from_values(source.file.name for source in table.sources)
        keys = [table[name].codes for name in item_columns]
        file_item_count = count_distinct_rows([files.codes[table.file_indices], *keys])
        if file_item_count == count_distinct_rows([table.file_indices, *keys]):
            sheet_names = [""] * len(sheet_names)
    names = (
        split_annotator_path(source)[0] or sheet_name or source.id
        for source, sheet_name in zip(table.sources, sheet_names, strict=True)
    )
    return CategoricalColumn.from_values(names).take(table.file_indices)


def split_annotator_path(source: Source) -> tuple[str, str]:
    """Return the annotator that `--annotator-from` matches in the path of `source`, and the remainder."""
    pattern, path = source.options.annotator_from, source.file.name
    if not pattern:
        return "", ""
    match = find_annotator(pattern, path)
    start, end = match.span(min(1, match.re.groups))
    return path[start:end], path[:start] + path[end:]


def get_document_keys(sources: Sequence[Source]) -> list[object]:
    """Return a key for each of `sources` that is equal for the tables that share their items.

    With `--annotator-from`, these have the same file name apart from the annotator. Their directories count
    only if an annotator has two such files, and their names only if two annotators share one. Without it,
    tables with the same name in different directories are different documents.
    """
    if not sources[0].options.annotator_from:
        has_duplicate_names = len({source.file.basename for source in sources}) < len(sources)
        return [source.file.directory if has_duplicate_names else None for source in sources]
    annotators, paths = zip(*map(split_annotator_path, sources), strict=True)
    stems = [
        posixpath.splitext(posixpath.basename(path).replace(name, "") or "_")[0]
        for name, path in zip(annotators, paths, strict=True)
    ]
    stems = ["" if stem.startswith(".") else stem for stem in stems]
    if len(set(annotators)) == len(set(stems)) == len(sources):
        return [None] * len(sources)
    is_unique = len(set(zip(annotators, stems, strict=True))) == len(sources)
    return list(stems if is_unique else paths)
