"""The corpus that a command works on: its input files, and iteration over their documents."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from ..exceptions import DataError, UnreadableError
from ..findings import Finding
from ..formats import check_reader_options, get_rule
from ..messages import join_names, quote_value
from ..model import Document, SourceLocation
from ..options import ExecutionOptions, Invocation, OptionKeywords, Paths, ReadOptions
from ..reading.files import DiskFileSystem, File, MemoryFileSystem, ZipFileSystem
from ..results.base import ReadSummary
from .discovery import InputDiscovery, InputFile
from .input_groups import DocumentResult, InputGroup, group_inputs
from .names import ANNOTATOR_SPELLING, AnnotatorRegistry
from .objects import DOCUMENTS_NAME, Input, list_inputs
from .scheduling import process_groups
from .selection import SelectionLog

if TYPE_CHECKING:
    from ..table.judgement_table import JudgementTable
    from .direct_tables import GroupTable

T = TypeVar("T")


class Corpus:
    """The files and objects in `paths`. The constructor detects formats; each iteration parses them anew."""

    def __init__(
        self, paths: "Paths | Iterable[Input]", options: ReadOptions, execution: ExecutionOptions
    ) -> None:
        self.options, self.execution = options, execution
        self.inputs = list_inputs(paths)
        """`paths` as a list, from which another corpus can be created."""
        self.paths = [element for element in self.inputs if not isinstance(element, Document)]
        self.checks_conditions = True
        """Whether a `where` condition that matches nothing is a usage error."""
        self._scheme_findings = _validate_scheme(self.options)
        self._discovery = discovery = InputDiscovery(self.options)
        discovery.add_paths(self.paths)
        discovery.finalize_inputs()
        self.input_groups = group_inputs(discovery.inputs, self.options)
        if documents := [element for element in self.inputs if isinstance(element, Document)]:
            placeholder = File(MemoryFileSystem({DOCUMENTS_NAME: b""}), DOCUMENTS_NAME)
            self.input_groups.append(InputGroup([InputFile(placeholder, "jsonl")], documents))
        if not self.input_groups and not discovery.findings:
            raise DataError(self._describe_missing_input())
        self.read_summary = ReadSummary(
            len(discovery.inputs) + len(discovery.findings), discovery.skipped_files
        )

    @classmethod
    def from_keywords(
        cls,
        paths: Paths,
        keywords: OptionKeywords,
        *,
        validating: bool = False,
        pseudonymise: bool | None = None,
    ) -> Self:
        """Create the corpus at `paths` from the keyword arguments of a public function."""
        options = ReadOptions.from_keywords(keywords, validating=validating, pseudonymise=pseudonymise)
        corpus = cls(paths, options, ExecutionOptions.from_keywords(keywords))
        corpus.check_reader_options(keywords.get("invocation", Invocation()).configured_options)
        return corpus

    def check_reader_options(self, ignored_names: Collection[str] = ()) -> None:
        """Raise `UnusedOptionError` for the options that no input's reader uses, except `ignored_names`."""
        if not self._discovery.findings:  # otherwise the format of some file is unknown
            format_names = sorted({input_file.format for input_file in self._discovery.inputs})
            check_reader_options(self.options, format_names, ignored_names)

    def replace_options(self, **changes: Any) -> Self:
        """Return a corpus of the same files that is read with `changes` applied to its options."""
        corpus = copy(self)
        corpus.options = replace(self.options, **changes)
        return corpus

    def iter_results(
        self, process_document: Callable[[Document], T], *, parallel: bool = True
    ) -> Generator[DocumentResult[T], None, None]:
        """Yield the result of `process_document` and the findings for each document. No finding stops it."""
        yield self.get_discovery_result()
        if self.options.resources.lexicon:
            from ..lexicon import load_lexicon

            load_lexicon(self.options.resources)  # before workers are forked, so that they inherit it
        selection_log, annotators = SelectionLog(), AnnotatorRegistry()
        is_complete = not self._discovery.findings
        for result in process_groups(
            self.input_groups, self.options, self.execution, process_document, parallel=parallel
        ):
            if result.selection_log:
                selection_log.update(result.selection_log)
            is_complete = is_complete and not filter_unreadable_findings(result.findings)
            result.findings += annotators.add_names(result.annotators.items())
            yield result
        if self.checks_conditions and (is_complete or self.options.skip_invalid):
            selection_log.check_conditions(self.options.where)

    def map(
        self, process_document: Callable[[Document], T], *, parallel: bool = True
    ) -> Generator[T, None, None]:
        """Yield `process_document(document)` for each document, in input order.

        Raises:
            UnreadableError: Some input cannot be read, and `skip_invalid` is not set.
            DataError: A document id recurs, or two annotators' names differ only in case or spaces.
            UsageError: After the last document, if a `where` condition has an unknown key or value.
        """
        self._reset_summary()
        locations: dict[str, SourceLocation | None] = {}
        with closing(self.iter_results(process_document, parallel=parallel)) as results:
            for result in results:
                self.accept_result(result)
                for finding in result.findings:
                    if finding.code == ANNOTATOR_SPELLING.code:
                        raise DataError(f"{finding.file}:{finding.line}: {finding.format_message()}")
                if result.document_id is None:
                    continue
                if result.document_id not in locations:
                    locations[result.document_id] = result.location
                    yield from result.results
                elif self.options.skip_invalid:
                    self.read_summary.skipped += 1
                else:
                    raise DataError(_describe_repeated_id(result, locations[result.document_id]))

    def iter_documents(self) -> Iterator[Document]:
        return self.map(lambda document: document, parallel=False)

    def read_table(self) -> "JudgementTable | None":
        """Return the judgement table without building documents, or None if documents are needed.

        Raises:
            UnreadableError: Some input cannot be read, and `skip_invalid` is not set.
        """
        group_tables = self.read_tables()
        return None if group_tables is None else self.accept_tables(group_tables)

    def read_tables(self, *, replaces_documents: bool = False) -> "list[GroupTable] | None":
        """Return the table of each input group, as `read_group_tables` does. No finding stops it."""
        from .direct_tables import read_group_tables

        return read_group_tables(self.input_groups, self.options, replaces_documents=replaces_documents)

    def accept_tables(self, group_tables: "Sequence[GroupTable]") -> "JudgementTable":
        """Pass the result of each of `group_tables` to `accept_result`, and return all their rows."""
        from ..table.judgement_table import JudgementTable

        self._reset_summary()
        for result in (self.get_discovery_result(), *(group.result for group in group_tables)):
            self.accept_result(result)
        return JudgementTable.concat([group.table for group in group_tables])

    def explain_empty(self, message: str) -> str:
        """Return `message`, which says that nothing is left to work on, with what reading excluded."""
        notes = " ".join(self.read_summary.get_notes())
        return f"{message}. {notes}" if notes else message

    def accept_result(self, result: DocumentResult[T]) -> None:
        """Add `result` to the read summary. Raise `UnreadableError` for unreadable input, unless skipping."""
        self.record_exclusions(result)
        if unreadable_findings := filter_unreadable_findings(result.findings):
            if not self.options.skip_invalid:
                raise UnreadableError(unreadable_findings)
            self.read_summary.skipped += len(unreadable_findings)

    def record_exclusions(self, result: DocumentResult[T]) -> None:
        """Add the excluded counts and notes of `result` to the read summary."""
        if result.excluded_counts:
            self.read_summary.add_exclusions(result.excluded_counts)
        for note in result.notes:
            self.read_summary.add_note(note)

    def _reset_summary(self) -> None:
        self.read_summary.skipped, self.read_summary.set_aside = 0, {}

    def _describe_missing_input(self) -> str:
        skipped_files, format_name = self._discovery.skipped_files, self.options.format
        format_phrase = f"in the format {format_name}" if format_name else "of a known format"
        hint = f"; to see why, pass one of its files explicitly: {join_names(skipped_files, 'or', 3)}"
        location = join_names(map(str, self.paths)) or "the input"
        return f"no file {format_phrase} in {location}{hint if skipped_files else ''}"

    def get_discovery_result(self) -> DocumentResult[T]:
        """Return the findings about the scheme, and about files whose format could not be detected."""
        copies = sorted(file.name for file in self._discovery.copies)
        reason = f"byte-identical copies of other files ({join_names(copies, max_items=3)})"
        findings = self._scheme_findings + self._discovery.findings
        return DocumentResult([], findings, Counter({reason: len(copies)}))

    def list_files(self) -> list[File]:
        """Return the input files, their sidecar files, and the copies that are not read."""
        discovery = self._discovery
        return [*(entry.file for entry in discovery.inputs), *discovery.sidecar_files, *discovery.copies]

    def list_input_paths(self) -> list[Path]:
        """Return the paths of all files that are read, so that no output overwrites one."""
        disk_paths = {
            Path(file.path)
            for file in map(_get_outermost_file, self.list_files())
            if isinstance(file.file_system, DiskFileSystem)
        }
        explicit_paths = (Path(path) for path in self.paths if not isinstance(path, File))
        return [*disk_paths, *map(Path, self.options.list_paths()), *explicit_paths]


def read(paths: Paths, **options: Unpack[OptionKeywords]) -> Iterator[Document]:
    """Read a corpus, one document at a time.

    Args:
        paths: One or more files, directories or archives in any known format, documents or DataFrames.
        **options: The shared options, such as `format`, `encoding` and `skip_invalid`.

    Returns:
        An iterator over the documents, in input order.

    Raises:
        UsageError: A path does not exist, or an option is invalid.
        DataError: `paths` contains no file of a known format.
        UnreadableError: During iteration, a file or record cannot be read and `skip_invalid` is not set.
    """
    return _iter_unchecked_documents(Corpus.from_keywords(paths, options))


def _iter_unchecked_documents(corpus: Corpus) -> Iterator[Document]:
    """Yield the documents even if their ids or annotators conflict, so that a program can correct them."""
    with closing(corpus.iter_results(lambda document: document, parallel=False)) as results:
        for result in results:
            corpus.accept_result(result)
            yield from result.results


def filter_unreadable_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return the `findings` that made a reader exclude data."""
    return [finding for finding in findings if get_rule(finding.code).unreadable]


def _describe_repeated_id(result: DocumentResult[T], first_location: SourceLocation | None) -> str:
    here, there = (":".join(map(str, location or ())) for location in (result.location, first_location))
    return (
        f"{here}: the document id {quote_value(result.document_id)} is also used at {there}: "
        "remove an earlier output from the inputs, or give each document its own id; "
        "--annotator-from merges annotators' files, and --skip-invalid reads only the first document"
    )


def _validate_scheme(options: ReadOptions) -> list[Finding]:
    """Return the scheme's findings when validating, which continues without it. Otherwise raise them."""
    if not options.resources.scheme:
        return []
    from ..scheme.loader import load_scheme

    findings = load_scheme(options.resources).findings
    if findings and not options.validating:
        raise DataError("\n".join(["the scheme cannot be used", *map(str, findings)]))
    return findings


def _get_outermost_file(file: File) -> File:
    return _get_outermost_file(file.file_system.file) if isinstance(file.file_system, ZipFileSystem) else file
