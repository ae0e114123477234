"""Input groups, the files that must be read together, and the reading of one group."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from ..findings import Finding
from ..formats import get_format, get_reader
from ..model import Document, SourceLocation
from ..options import ReadOptions
from ..reading.annotator_merge import find_annotator, merge_documents
from ..reading.gc_control import pause_gc
from ..reading.source import Source
from .discovery import InputFile
from .names import normalize_name, normalize_names
from .objects import copy_documents, is_dataframe_file
from .selection import DocumentSelector, SelectionLog, remove_missing_values

T = TypeVar("T")

_PSEUDONYM_NOTE = "E-mail addresses and worker ids were replaced with pseudonyms; --keep-ids keeps them."


@dataclass(slots=True)
class InputGroup:
    """Files of one format that together produce documents. Usually it is a single file."""

    inputs: list[InputFile]
    documents: Sequence[Document] = ()
    """The caller's documents, which take the place of reading the only input."""

    @property
    def format(self) -> str:
        return self.inputs[0].format

    @property
    def size(self) -> int:
        return sum(input_file.file.size for input_file in self.inputs)

    def create_source(self, options: ReadOptions) -> Source:
        """Return the source of the first file. Sources of the other files share its findings and counts."""
        shared = Source(self.inputs[0].file, options)
        sources = [
            replace(
                shared,
                file=input_file.file,
                options=replace(options, encoding=None) if is_dataframe_file(input_file.file) else options,
                id=input_file.id,
                id_prefix=input_file.id + "/" if input_file.shares_format else "",
            )
            for input_file in self.inputs
        ]
        if _is_read_together(self.format, options):
            sources[0].group_sources = sources
        return sources[0]


@dataclass(slots=True)
class DocumentResult(Generic[T]):
    """The callback's result for one document, with the reader's findings and byte position.

    The last one of a group has no `results`, only the remaining findings and the excluded counts.
    """

    results: list[T] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    excluded_counts: Counter[str] | None = None
    position: int = 0
    file: str = ""
    document_id: str | None = None
    location: SourceLocation | None = None
    annotators: dict[str, SourceLocation] = field(default_factory=dict)
    """Where each annotator first occurs in the document."""
    selection_log: SelectionLog | None = None
    notes: Sequence[str] = ()

    @classmethod
    def from_source(cls, source: Source) -> "DocumentResult[T]":
        """Return the last result of a group, from its exhausted `source`."""
        return cls(
            [],
            source.findings,
            source.excluded_counts,
            file=source.file.name,
            selection_log=SelectionLog.from_source(source),
            notes=source.notes,
        )


def group_inputs(inputs: list[InputFile], options: ReadOptions) -> list[InputGroup]:
    """Group `inputs` by file, by format or, with `annotator_from`, by path without the annotator's name."""
    groups: dict[object, InputGroup] = {}
    pattern = options.annotator_from
    for input_file in inputs:
        key: object = input_file.file
        if _is_read_together(input_file.format, options):  # such a reader identifies annotators itself
            key = input_file.format
        elif pattern:
            key = input_file.format, _extract_annotator(input_file, pattern)
        groups.setdefault(key, InputGroup([])).inputs.append(input_file)
    return list(groups.values())


def _is_read_together(format_name: str, options: ReadOptions) -> bool:
    reader = get_reader(format_name)
    return reader.reads_files_together or (reader.merges_files and not options.annotator_from)


def read_group(group: InputGroup, source: Source) -> Iterator[Document]:
    """Return the documents of `group`, merging the annotators' files if there are any."""
    if group.documents:
        return (_interpret_values(document, source) for document in copy_documents(group.documents))
    if group.inputs[0].annotator is None:
        return _read_file(group.format, source)
    pairs_by_text = get_reader(group.format).pairs_by_text
    return merge_documents(_read_annotator_files(group, source), pairs_by_text=pairs_by_text)


def _read_annotator_files(group: InputGroup, source: Source) -> Iterator[tuple[str, Source, Document]]:
    for input_file in group.inputs:
        file_source = source.open_sidecar(input_file.file)
        with file_source.catch_read_errors():
            for document in _read_file(group.format, file_source):
                yield input_file.annotator or "", file_source, document


def _read_file(format_name: str, source: Source) -> Iterator[Document]:
    is_native, reader = get_format(format_name).native, get_reader(format_name)
    for document in reader.read(source):
        document.file = document.file or source.file.name
        if not is_native:
            document.origin = document.origin or format_name
        yield _interpret_values(document, source, is_table=reader.read_table is not None)


def _interpret_values(document: Document, source: Source, *, is_table: bool = False) -> Document:
    """Apply `missing`, the scheme and `scale` to `document`. A table's reader applies all but the scheme."""
    options = source.options
    if options.missing and not is_table:
        remove_missing_values(document, source)
    if options.resources.scheme or (source.scheme and options.validating):
        from ..scheme.apply import apply_scheme

        apply_scheme(document, source)
    if options.scale and not is_table:
        from ..scheme.rescale import apply_scale

        apply_scale(document, options.scale, source)
    return document


def process_group(
    group: InputGroup, options: ReadOptions, process_document: Callable[[Document], T]
) -> Iterator[DocumentResult[T]]:
    """Read the documents of `group` one at a time, and yield the result of `process_document` for each."""
    return process_source(group, group.create_source(options), process_document)


def process_source(
    group: InputGroup, source: Source, process_document: Callable[[Document], T]
) -> Iterator[DocumentResult[T]]:
    """Like `process_group`, for a `source` that `group` has created."""
    documents = read_group(group, source)
    while True:
        with pause_gc():
            document = None
            with source.catch_read_errors():
                document = next(documents, None)
            if document is None:
                break
            result = _process_document(document, source, process_document)
            del document
        yield result
    yield DocumentResult.from_source(source)


def _process_document(
    document: Document, source: Source, process_document: Callable[[Document], T]
) -> DocumentResult[T]:
    """Normalize, select and pseudonymise `document`, and pass what remains to `process_document`."""
    options = source.options
    result: DocumentResult[T] = DocumentResult(position=source.get_position(), file=source.file.name)
    result.annotators = normalize_names(document)
    is_selected = True
    if options.where:
        selector = DocumentSelector(source)
        is_selected, result.selection_log = selector.select_records(document), selector.log
        result.annotators = normalize_names(document) if is_selected else {}
    if is_selected:
        if options.pseudonymise:
            from .pseudonymisation import pseudonymise_document

            if pseudonymise_document(document, result.annotators, options.keep_columns):
                source.notes[:] = dict.fromkeys([*source.notes, _PSEUDONYM_NOTE])
        result.document_id, result.location = document.id, SourceLocation(document.file, document.line)
        result.results.append(process_document(document))
    result.findings = source.findings.copy()
    source.findings.clear()
    for finding in result.findings:
        finding.document = finding.document or document.id
    return result


def _extract_annotator(input_file: InputFile, pattern: str) -> str:
    """Set the annotator of `input_file` and remove the name from its id. Return its path without the name."""
    path = input_file.file.name
    match = find_annotator(pattern, path)
    begin, end = match.span(min(1, match.re.groups))
    input_file.annotator = normalize_name(path[begin:end])
    if (
        (id_begin := path.rfind(input_file.id)) >= 0
        and id_begin <= begin
        and end <= id_begin + len(input_file.id)
    ):
        before, after = path[id_begin:begin], path[end : id_begin + len(input_file.id)]
        separator = "/" if before.endswith("/") else after[:1] if before else ""
        separator = separator if separator in ("/", "_", "-", ".") and after.strip("/_-. ") else ""
        input_file.id = before.rstrip("/_-. ") + separator + after.lstrip("/_-. ") or "document"
    input_file.id = normalize_name(input_file.id)
    return normalize_name(path[:begin] + path[end:])
