"""Reads one large file in slices on several workers, with the same results as one process.

Reading a slice is speculative: a cut may lie inside a comment, or a syntax error may end the file before it.
If a slice's results could differ from those of the whole file, this process reads the whole file instead.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from ..exceptions import CorpusToolsError, UnreadableError
from ..formats import get_reader
from ..model import Document
from ..options import ReadOptions
from ..reading.files import DiskFileSystem
from ..reading.limits import MAX_UNSTREAMED_BYTES
from ..reading.rules import NOT_WELL_FORMED
from ..reading.slices import FileSlice
from .input_groups import DocumentResult, InputGroup, process_group, process_source

T = TypeVar("T")


class SliceResult(NamedTuple, Generic[T]):
    """The result of each document in a slice, and the final result of its source."""

    end: int
    document_results: list[DocumentResult[T]]
    final_result: DocumentResult[T]
    unique_keys: set[Hashable]


def can_slice(group: InputGroup, options: ReadOptions) -> bool:
    """Return whether `group` is one uncompressed file on disk, of a format that declares how to cut it."""
    first_input = group.inputs[0]
    return (
        len(group.inputs) == 1
        and first_input.annotator is None
        and isinstance(first_input.file.file_system, DiskFileSystem)
        and not first_input.file.is_compressed
        and not options.encoding
        and get_reader(group.format).split_file is not None
    )


def iter_slices(group: InputGroup, options: ReadOptions) -> Iterator[FileSlice]:
    """Yield the slices of the file of `group`, up to the first part that cannot be cut."""
    source, split_file = group.create_source(options), get_reader(group.format).split_file
    with suppress(UnreadableError):  # reading the whole file reports it
        if split_file and not source.is_transcoded():
            yield from split_file(source)


def process_slice(
    group: InputGroup, file_slice: FileSlice, options: ReadOptions, process_document: Callable[[Document], T]
) -> SliceResult[T] | None:
    """Return the results of `file_slice`, or None if they may depend on the rest of the file."""
    source = group.create_source(options)
    source.file_slice = file_slice
    try:
        *document_results, final_result = process_source(group, source, process_document)
    except CorpusToolsError:  # reading the whole file raises it after the earlier documents' results
        return None
    # A finding after the last document either ends the file, or belongs to the next slice's first document.
    if final_result.findings or any(
        finding.code == NOT_WELL_FORMED.code for result in document_results for finding in result.findings
    ):
        return None
    for result in document_results:
        result.position = file_slice.end
    return SliceResult(file_slice.end, document_results, final_result, source.unique_keys)


def merge_slices(
    slice_results: Iterable[SliceResult[T] | None],
    group: InputGroup,
    options: ReadOptions,
    process_document: Callable[[Document], T],
) -> Iterator[DocumentResult[T]]:
    """Yield what `process_group` would yield for `group`, from `slice_results` as far as they are valid."""
    withheld: deque[SliceResult[T]] = deque()
    final_results: list[DocumentResult[T]] = []
    unique_keys: set[Hashable] = set()
    yielded_count = end = 0
    for slice_result in slice_results:
        if slice_result is None or not unique_keys.isdisjoint(slice_result.unique_keys):
            break
        unique_keys |= slice_result.unique_keys
        final_results.append(slice_result.final_result)
        withheld.append(slice_result)
        end = slice_result.end
        # A parser reads ahead, so a later error could still suppress the documents of a withheld slice.
        while end - withheld[0].end >= MAX_UNSTREAMED_BYTES:
            yielded_count += len(withheld[0].document_results)
            yield from withheld.popleft().document_results
    if end == group.size:
        for slice_result in withheld:
            yield from slice_result.document_results
        yield _merge_final_results(final_results)
    else:
        withheld.clear()
        yield from islice(process_group(group, options, process_document), yielded_count, None)


def _merge_final_results(results: list[DocumentResult[T]]) -> DocumentResult[T]:
    merged = results[-1]
    excluded_counts: Counter[str] = Counter()
    for result in results:
        excluded_counts.update(result.excluded_counts)
    merged.excluded_counts = excluded_counts
    merged.notes = list(dict.fromkeys(note for result in results for note in result.notes))
    return merged
