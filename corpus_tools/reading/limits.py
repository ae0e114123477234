"""Limits on input, all far above what real corpora need. `docs/limits.md` states them for users."""

MAX_FILE_BYTES = 1 << 30
"""The largest file that is read into memory at once. Multi-document formats are streamed instead."""
MAX_LINE_LENGTH = 1 << 28
MAX_EXPANSION_RATIO = 300
EXPANSION_EXEMPT_BYTES = 1 << 26
MAX_UNSTREAMED_BYTES = 8 << 20
"""How far a streaming parser may read ahead of the documents that it has yielded."""
MAX_ARCHIVE_DEPTH = 3


class LimitError(OSError):
    """The input exceeds a limit. It is an `OSError`, so it is handled with the other read errors."""


def check_expansion(compressed_size: int, uncompressed_size: int) -> None:
    """Raise `LimitError` if `uncompressed_size` is too large for `compressed_size`."""
    if uncompressed_size > max(EXPANSION_EXEMPT_BYTES, compressed_size * MAX_EXPANSION_RATIO):
        raise LimitError(f"it unpacks to more than {MAX_EXPANSION_RATIO} times its size")
