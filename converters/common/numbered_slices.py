"""Slices of a file whose documents are numbered from its start, for parallel reading."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.slices import FileSlice, split_before_lines
from corpus_tools.reading.source import Source

T = TypeVar("T")


def split_before_records(source: Source, pattern: bytes) -> Iterator[FileSlice]:
    """Cut `source` before lines that start with `pattern`. Each `state` is the range of record numbers."""
    numbers = range(1)
    with source.open() as stream:
        for file_slice in split_before_lines(stream, pattern):
            count = len(re.findall(rb"\n(?:%s)" % pattern, b"\n" + file_slice.read_content(stream)))
            numbers = range(numbers.stop, numbers.stop + count)
            yield file_slice._replace(state=numbers)


def enumerate_records(source: Source, records: Iterable[T]) -> Iterator[tuple[int, T]]:
    """Yield each of the `records` of `source` with its number in the file, from 1."""
    expected_numbers = source.file_slice.state if source.file_slice else range(1, 1)
    number = expected_numbers.start - 1
    for number, record in enumerate(records, expected_numbers.start):
        yield number, record
    if number + 1 != expected_numbers.stop:  # The later slices would be misnumbered.
        reject_slice(source)


def reject_slice(source: Source) -> None:
    """If `source` is a slice, stop reading it, so that the pipeline reads the whole file instead."""
    if source.file_slice:
        source.fail(NOT_WELL_FORMED, source.first_line, "this slice cannot be read without the whole file")
