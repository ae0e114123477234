"""Byte ranges of a file that hold whole documents, so that workers can read them in parallel."""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

MIN_SLICE_BYTES = 512 << 10
MAX_SLICE_BYTES = 16 << 20
_SEARCH_BYTES = 32 << 10


class FileSlice(NamedTuple):
    """The bytes of a file from `begin` to `end`, exclusive. `begin` is the start of line `first_line`."""

    begin: int
    end: int
    first_line: int
    header: bytes = b""
    """Is read before the range, to make it a complete file. It must not contain a line break."""
    footer: bytes = b""
    """Is read after the range."""
    state: Any = None
    """What the reader has to know about the bytes before `begin`, such as a document count."""

    def read_content(self, stream: IO[bytes]) -> bytes:
        """Return the range of the file `stream`, between `header` and `footer`."""
        stream.seek(self.begin)
        return self.header + stream.read(self.end - self.begin) + self.footer


def split_before_lines(
    stream: IO[bytes], pattern: bytes, header: bytes = b"", footer: bytes = b""
) -> Iterator[FileSlice]:
    """Cut a file before lines that start a document.

    Args:
        stream: The file, at its start.
        pattern: A regular expression that matches the start of a document's first line, after indentation.
        header: The header of each slice but the first.
        footer: The footer of each slice but the last.

    Yields:
        Consecutive slices. They end early if a slice would exceed `MAX_SLICE_BYTES`.
    """
    search_boundary = re.compile(rb"\n[ \t]*(?:%s)" % pattern).search
    begin, first_line = 0, 1
    while block := _read_lines(stream, MIN_SLICE_BYTES):
        end, line_count, match = begin + len(block), block.count(b"\n"), None
        while not match and end - begin < MAX_SLICE_BYTES and (block := _read_lines(stream, _SEARCH_BYTES)):
            match = search_boundary(b"\n" + block)
            length = match.start() if match else len(block)
            end, line_count = end + length, line_count + block.count(b"\n", 0, length)
        if end - begin >= MAX_SLICE_BYTES:
            return
        yield FileSlice(begin, end, first_line, header if begin else b"", footer if match else b"")
        begin, first_line = stream.seek(end), first_line + line_count


def _read_lines(stream: IO[bytes], size: int) -> bytes:
    return stream.read(size) + stream.readline(MAX_SLICE_BYTES)
