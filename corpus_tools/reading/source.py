"""A reader's input: a file's bytes and text, the read options, and the findings reported so far."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

from ..exceptions import UnreadableError
from ..findings import Finding, Rule
from ..model import SourceLocation
from ..options import ReadOptions, StrPath
from .file_prefix import detect_encoding
from .files import READ_ERRORS, File
from .limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, LimitError
from .rules import BAD_ENCODING, LIMIT_EXCEEDED, NOT_WELL_FORMED, UNREADABLE_FILE
from .slices import FileSlice

ENCODING_HINT = "name the file's encoding with --encoding, such as latin-1, cp1252 or utf-16"
T = TypeVar("T")


@dataclass
class Source:
    """The file that a reader reads.

    Attributes:
        file: The file.
        options: The options of the run.
        id: The id to use for a document that the file does not name.
        findings: The findings reported so far.
    """

    file: File
    options: ReadOptions
    id: str = ""
    findings: list[Finding] = field(default_factory=list)
    excluded_counts: Counter[str] = field(default_factory=Counter)
    """Counts of what the reader excludes by design. Each key completes the note "Set aside ..."."""
    applied_keys: set[str] = field(default_factory=set)
    """The keys of the `--where` conditions that the reader applies itself. The pipeline applies the others.

    A reader updates it before it yields the documents that it applies to.
    """
    available_keys: set[str] = field(default_factory=set)
    """The further keys that the reader could apply, for the hint about an unknown `--where` key."""
    notes: list[str] = field(default_factory=list)
    """Sentences that say how the input was interpreted. They are printed with the result."""
    group_sources: list["Source"] = field(default_factory=list)
    """If the reader has `reads_files_together`, the sources of all its files, this one first."""
    id_prefix: str = ""
    """The prefix for the file's ids, set when several files are read that may all number from 1."""
    scheme: Any = None
    """The export's `Scheme`, or None. A reader sets it before it yields the documents that it applies to.

    It is untyped because the `scheme` package imports this module.
    """
    stream: IO[bytes] | None = None
    file_slice: FileSlice | None = None
    """The part of the file that `open` returns, if the reader has `split_file` and the file was cut."""
    unique_keys: set[Hashable] = field(default_factory=set)
    """What the reader requires to be unique in the file. If two slices share a key, it is read whole."""

    @property
    def first_line(self) -> int:
        """The number in the file of the first line that `open` returns."""
        return self.file_slice.first_line if self.file_slice else 1

    @classmethod
    def from_path(cls, path: StrPath, options: ReadOptions) -> "Source":
        """Return the source for a `path` that an option names, such as a lexicon."""
        return cls(File.from_path(path), options, Path(path).stem)

    def open_sidecar(self, file: File) -> "Source":
        """Return a source for `file` that shares this source's options, id and findings."""
        return replace(self, file=file, stream=None, file_slice=None)

    def get_location(self, line: int) -> SourceLocation:
        """Return the location of `line` in this file, for a record whose document is in another file."""
        return SourceLocation(self.file.name, line)

    def report(
        self,
        rule: Rule,
        line: int | SourceLocation,
        message: str,
        hint: str | None = None,
        *,
        item: str | None = None,
        value: object = None,
    ) -> None:
        """Record a finding, and continue reading.

        Args:
            rule: The rule that the file violates.
            line: The line in this file, counted from 1, or a location in another file.
            message: What is wrong.
            hint: How to correct it.
            item: The id of the affected item.
            value: The offending value.
        """
        self.findings.append(rule.create_finding(self.file.name, line, message, hint, item=item, value=value))

    def fail(self, rule: Rule, line: int, message: str, hint: str | None = None) -> NoReturn:
        """Stop reading the file: raise `UnreadableError` with a finding of `rule` at `line`."""
        raise UnreadableError([rule.create_finding(self.file.name, line, message, hint)])

    @contextmanager
    def catch_read_errors(self) -> Iterator[None]:
        """Record an `UnreadableError` in the block as findings, so that the reader can continue after it."""
        try:
            yield
        except UnreadableError as error:
            self.findings += error.findings
        except RecursionError:  # nesting that the parser accepts may be too deep for later processing
            self.report(LIMIT_EXCEEDED, 1, "the file is nested too deeply")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file in binary mode. A read error in the block is raised as `UnreadableError`."""
        try:
            with self.file.open() as self.stream:
                if self.file_slice:
                    self.stream = io.BytesIO(self.file_slice.read_content(self.stream))
                yield self.stream
        except READ_ERRORS as error:
            raise UnreadableError([describe_read_error(self.file, error)]) from error

    def get_position(self) -> int:
        """Return the number of bytes read so far, or 0 if it is unknown."""
        stream = self.stream
        return stream.tell() if stream and not stream.closed and stream.seekable() else 0

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            if (size := self.file.size) <= MAX_FILE_BYTES and len(
                data := _read_up_to_limit(stream, size)
            ) <= MAX_FILE_BYTES:
                return data
            raise LimitError(f"a file of this format is read whole, and may be {MAX_FILE_BYTES >> 30} GiB")

    def read_text(self, encoding: str = "utf-8-sig") -> str:
        """Return the decoded file, line ends unchanged. `--encoding` or a BOM overrides `encoding`."""
        data = self.read_bytes()
        try:
            return data.decode(self.options.encoding or detect_encoding(data, encoding))
        except UnicodeError as error:
            self._fail_decoding(error, 1)

    def lines(self) -> Iterator[str]:
        """Read the file line by line.

        Returns:
            An iterator over the decoded lines, each with its line end. Only LF ends a line.

        Raises:
            UnreadableError: The file cannot be read or decoded, or a line exceeds `MAX_LINE_LENGTH`.
        """
        return self._iter_lines(newline="\n")

    def _iter_lines(self, newline: str) -> Iterator[str]:
        line_number, encoding = self.first_line, self.get_encoding()
        with self.open() as stream:
            read_line = io.TextIOWrapper(stream, encoding, newline=newline).readline
            try:
                while line := read_line(MAX_LINE_LENGTH):
                    if len(line) == MAX_LINE_LENGTH:
                        self.fail(
                            LIMIT_EXCEEDED, line_number, f"a line may have {MAX_LINE_LENGTH:,} characters"
                        )
                    yield line
                    line_number += 1
            except UnicodeError as error:
                self._fail_decoding(error, line_number)

    def read_rows(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        """Yield the starting line and the cells of each non-blank row, split at `delimiter`."""
        csv.field_size_limit(MAX_LINE_LENGTH)
        reader = csv.reader(self._iter_lines(newline=""), delimiter=delimiter, strict=True)
        line = 1
        try:
            for row in reader:
                if "".join(row).strip():
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            self.fail(NOT_WELL_FORMED, line, f"this row cannot be read: {error}", "check its quotation marks")

    def get_encoding(self, default: str = "utf-8-sig") -> str:
        """Return the codec that `--encoding` names, else that of a UTF-16 BOM, else `default`."""
        if self.options.encoding:
            return self.options.encoding
        with self.open_sidecar(self.file).open() as stream:  # `self.stream` stays the one being parsed
            return detect_encoding(stream.read(2), default)

    def is_transcoded(self) -> bool:
        """Return whether `--encoding` or a UTF-16 BOM overrides the encoding that an XML file declares."""
        return bool(self.get_encoding(""))

    def _fail_decoding(self, error: UnicodeError, first_line: int) -> NoReturn:
        name = self.get_encoding().removesuffix("-sig").upper()
        if not isinstance(error, UnicodeDecodeError):
            self.fail(BAD_ENCODING, first_line, f"the file is not {name}: {error}", ENCODING_HINT)
        line = first_line + error.object.count(b"\n", 0, error.start)
        self.fail(BAD_ENCODING, line, f"byte 0x{error.object[error.start]:02X} is not {name}", ENCODING_HINT)


def read_once(read: Callable[[Source], T], source: Source) -> T:
    """Return `read(source)`, cached per run and process, for a shared file such as a lexicon.

    Workers that are forked after the first call inherit its result.
    """
    return source.options.resources.load_once((read, source.file), lambda: read(source))


def describe_read_error(file: File, error: Exception) -> Finding:
    """Return the finding for `error`, one of `READ_ERRORS`, in `file`."""
    rule = LIMIT_EXCEEDED if isinstance(error, LimitError) else UNREADABLE_FILE
    return rule.create_finding(
        file.name, 1, f"the file cannot be read: {getattr(error, 'strerror', None) or error}"
    )


def _read_up_to_limit(stream: IO[bytes], expected_size: int) -> bytes:
    # A single read of the limit would reserve all of that memory, however small the file.
    chunks = [stream.read(expected_size)]
    size = len(chunks[0])
    while size <= MAX_FILE_BYTES and (chunk := stream.read(1 << 20)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def read_universal_lines(source: Source) -> Iterator[str]:
    """Return `source.lines()`, split at CR too if lines end in CR alone, as Excel for Mac saves them."""
    lines = source.lines()
    first_lines = list(islice(lines, 1))
    if first_lines and "\r" in first_lines[0].rstrip("\r\n"):
        return (part + "\n" for line in chain(first_lines, lines) for part in line.rstrip("\r\n").split("\r"))
    return chain(first_lines, lines)
