"""Groups tables into studies, whose files share their items, and reads each study as one document."""

import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from corpus_tools.exceptions import DataError
from corpus_tools.messages import format_count, join_names
from corpus_tools.model import Document
from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.reading.source import Source
from corpus_tools.table.columns import CategoricalColumn, Mask
from corpus_tools.table.item_context import build_item_excerpts
from corpus_tools.table.judgement_table import JudgementTable
from corpus_tools.table.rows import Row, get_rows
from corpus_tools.text import get_common_prefix_length

from .annotators import get_document_keys, split_annotator_path
from .column_names import is_aggregated
from .column_roles import NO_RATINGS, RequestedColumns, describe_layout
from .dialect import TableDialect
from .document_builder import build_documents, number_judgements
from .extra_columns import ExtraColumns
from .genericity import NounColumns, anchor_nouns, read_aggregated_table
from .list_cells import explode_lists
from .melt import DEFAULT_NAME, MeltedTable, melt_table
from .pseudonymisation import pseudonymise_table
from .raw_table import RawTable, concat_tables
from .row_filter import Conditions, apply_conditions
from .summary_rows import exclude_summary_rows


@dataclass
class _StudyReader:
    """Reads one study. `raw_table` has only the rows that are ratings."""

    dialect: TableDialect
    document_id: str
    raw_table: RawTable
    deferred_conditions: Conditions
    """The `--where` conditions on columns that exist only after melting."""

    def read_documents(self) -> Iterator[Document]:
        if is_aggregated(self.raw_table.columns):
            return iter([read_aggregated_table(self.raw_table, self.document_id)])
        return self._build_documents(self._melt_table())

    def read_judgement_table(self) -> JudgementTable:
        if is_aggregated(self.raw_table.columns):
            return _tabulate_documents([read_aggregated_table(self.raw_table, self.document_id)])
        melted, options = self._melt_table(), self.raw_table.source.options
        if self._find_noun_columns(melted):
            return _tabulate_documents(list(self._build_documents(melted)))
        if options.pseudonymise:
            return self._select_extras(melted)[0].table
        if not len(melted.table):  # an empty document has no row
            return melted.table
        melted = _assign_judgements(melted, partial(ExtraColumns.from_melted, melted))
        if not options.validating:
            return melted.table
        extras = ExtraColumns.from_melted(melted)
        return replace(melted.table, build_documents=partial(_build_partial_documents, melted, extras))

    def _melt_table(self) -> MeltedTable:
        table = self.raw_table
        layout = self.dialect.detect_layout(table, RequestedColumns.from_table(table))
        if not layout.is_native:
            table.source.notes.append(describe_layout(table.columns, layout))
        if layout.annotator_column or layout.has_item_rows or layout.is_anonymous:
            table = _exclude_identical_files(table)
        if layout.list_columns:
            table = explode_lists(table, layout)
        elif layout.has_item_rows:
            table = exclude_summary_rows(table, layout)
        return melt_table(table, layout, self.document_id, self.deferred_conditions)

    def _find_noun_columns(self, melted: MeltedTable) -> NounColumns | None:
        has_dimension = not set(DIMENSIONS).isdisjoint(melted.table.field.categories)
        if has_dimension and melted.layout.text_columns and "layer" not in melted.layout.role_columns:
            return NounColumns.from_columns(self.raw_table.columns)
        return None

    def _select_extras(self, melted: MeltedTable) -> tuple[MeltedTable, ExtraColumns]:
        """Return `melted` and its extra columns, with pseudonyms if the options ask for them."""
        extras, source = ExtraColumns.from_melted(melted), self.raw_table.source
        if (personal := extras.personal_columns) and source.options.pseudonymise is not None:
            source.excluded_counts[f"personal columns ({', '.join(personal)})"] = len(personal)
        if unpublished := extras.unpublished_columns:
            listing = ", ".join(unpublished)
            reason = f"columns that may be about raters and that no --keep-column names ({listing})"
            source.excluded_counts[reason] = len(unpublished)
        if source.options.pseudonymise:
            melted, extras = pseudonymise_table(
                melted, extras, is_platform_export=not self.dialect.get_study_key
            )
        return melted, extras

    def _build_documents(self, melted: MeltedTable) -> Iterator[Document]:
        melted, extras = self._select_extras(melted)
        melted, options = _assign_judgements(melted, lambda: extras), self.raw_table.source.options
        if noun_columns := self._find_noun_columns(melted):
            item_column = "".join(melted.layout.item_columns)
            documents = build_documents(melted, extras)
            return (anchor_nouns(document, noun_columns, item_column) for document in documents)
        # A scheme modifies judgements in place, and so may the caller of `read`, which publishes nothing.
        shares_containers = options.pseudonymise is not None and not options.resources.scheme
        return build_documents(melted, extras, shares_containers=shares_containers)


def _assign_judgements(melted: MeltedTable, get_extras: Callable[[], ExtraColumns]) -> MeltedTable:
    return replace(melted, table=replace(melted.table, judgement=number_judgements(melted, get_extras)))


def _build_partial_documents(melted: MeltedTable, extras: ExtraColumns, row_mask: Mask) -> Iterator[Document]:
    if row_mask.any():
        yield from build_documents(melted.take(row_mask), extras, shares_containers=True)


def _tabulate_documents(documents: list[Document]) -> JudgementTable:
    """Return the judgement table of `documents`, with the text of each item."""
    rows: list[Row] = []
    texts: list[str] = []
    for document in documents:
        excerpts, document_rows = build_item_excerpts(document), get_rows(document)
        rows += document_rows
        texts += (excerpts[row[1], row[2]] for row in document_rows)
    return replace(JudgementTable.from_rows(rows), text=CategoricalColumn.from_values(texts))


def read_documents(dialect: TableDialect, source: Source) -> Iterator[Document]:
    """Yield the documents of all files that are read together with `source`."""
    for study in _iter_studies(dialect, source):
        with source.catch_read_errors():
            documents = study.read_documents()
            del study  # only `documents` needs its columns
            yield from documents


def read_judgement_table(dialect: TableDialect, source: Source) -> JudgementTable:
    """Return the judgements of the same files as `read_documents`, if possible without building documents."""
    tables, document_ids, is_complete = [], set[str](), True
    for study in _iter_studies(dialect, source):
        with source.catch_read_errors():
            table = study.read_judgement_table()
            if recurring_ids := document_ids.intersection(table.document.categories):
                if source.options.skip_invalid:
                    source.excluded_counts["tables whose document id recurs"] += 1
                    is_complete = False
                    continue
                message = (
                    f"the document id {min(recurring_ids)} recurs: is an earlier output among the inputs?"
                )
                raise DataError(f"{study.raw_table.source.file.name}: {message}")
            document_ids.update(table.document.categories)
            tables.append(table)
            if len(table):  # as on the path through documents, where the next document gets them
                for finding in source.findings:
                    finding.document = finding.document or table.document[0]
    table = JudgementTable.concat(tables)
    return table if is_complete else replace(table, judgement=None)


def _iter_studies(dialect: TableDialect, source: Source) -> Iterator[_StudyReader]:
    """Yield a reader for each study. This generator keeps no reference to a table that it has yielded."""
    tables_by_study = _load_tables_by_study(dialect, source)
    name_counts: Counter[str] = Counter()
    for key in list(tables_by_study):
        with source.catch_read_errors():
            yield _create_study_reader(dialect, tables_by_study.pop(key), name_counts)


def _load_tables_by_study(dialect: TableDialect, source: Source) -> dict[Hashable, list[RawTable]]:
    tables_by_study: defaultdict[Hashable, list[RawTable]] = defaultdict(list)
    group_sources = source.group_sources or [source]
    for member, document_key in zip(group_sources, get_document_keys(group_sources), strict=True):
        with source.catch_read_errors():
            for table in dialect.load_tables(member):
                study_key = (dialect.get_study_key(table), document_key) if dialect.get_study_key else None
                tables_by_study[study_key].append(table)
    return tables_by_study


def _create_study_reader(
    dialect: TableDialect, tables: list[RawTable], name_counts: Counter[str]
) -> _StudyReader:
    """Return the reader of `tables`, and count the name of its document in `name_counts`."""
    table, deferred_conditions = apply_conditions(concat_tables(tables))
    name = _choose_document_name(table)
    name_counts[name] += 1
    document_id = f"{name}#{name_counts[name]}" if name_counts[name] > 1 else name
    return _StudyReader(dialect, document_id, _clean_table(dialect, table), deferred_conditions)


def _clean_table(dialect: TableDialect, table: RawTable) -> RawTable:
    """Return the rows of `table` that are ratings. Fail with the reasons if `dialect` excludes all rows."""
    source = table.source
    previous_counts = source.excluded_counts.copy()
    cleaned = dialect.clean_table(table)
    if not len(cleaned) and (counts := source.excluded_counts - previous_counts):
        reasons = join_names(f"{reason} ({count:,})" for reason, count in counts.items())
        message = f"all {format_count(len(table), 'row')} were set aside: {reasons}"
        hint = "to read such rows, select them by the column that marks them, with --where COLUMN=VALUE"
        source.fail(NO_RATINGS, table.header_line, message, hint)
    return cleaned


def _exclude_identical_files(table: RawTable) -> RawTable:
    """Exclude the rows of each file that is byte-identical to an earlier file of `table`."""
    sources = {source.file: source for source in table.sources}
    size_counts = Counter(file.size for file in sources)
    digests = {
        file: hashlib.sha256(source.read_bytes()).digest()
        for file, source in sources.items()
        if size_counts[file.size] > 1
    }
    originals = {digest: file for file, digest in reversed(digests.items())}
    copies = digests.keys() - originals.values()
    if not copies:
        return table
    is_copy = np.array([source.file in copies for source in table.sources])
    return table.exclude_rows(is_copy[table.file_indices], "rows of files that are identical to another")


def _choose_document_name(table: RawTable) -> str:
    """Return the name of the table's only file or, for several files, of their common directory."""
    source = table.source
    if source.options.annotator_from:
        basename = posixpath.basename(split_annotator_path(source)[1])
        return basename.removesuffix(".gz").removesuffix(source.file.suffix).strip("-_. ") or DEFAULT_NAME
    if len({member.file for member in table.sources}) == 1:
        return source.id or DEFAULT_NAME
    directories = [Path(member.file.name).resolve().parent.parts for member in table.sources]
    common_parts = directories[0][: get_common_prefix_length(directories)]
    return common_parts[-1] if len(common_parts) > 1 else DEFAULT_NAME
