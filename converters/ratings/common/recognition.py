"""The test for a table's columns that recognisers share. It imports the parsers only for a possible table."""

from collections.abc import Sequence

from corpus_tools.reading.file_prefix import FilePrefix

_NON_ALPHANUMERIC_BYTES = bytes(code for code in range(256) if not bytes([code]).isalnum())


def has_columns(prefix: FilePrefix, *normalized_names: str) -> bool:
    """Return whether `prefix` starts a table whose header has all of `normalized_names`."""
    if prefix.first_character in ("<", "{", "["):
        return False
    if not (prefix.data.startswith(b"PK") or _has_letters(prefix, normalized_names)):
        return False
    from .sniffing import get_preview

    preview = get_preview(prefix)
    return preview is not None and preview.normalized_names.issuperset(normalized_names)


def _has_letters(prefix: FilePrefix, normalized_names: Sequence[str]) -> bool:
    """Return whether the bytes of `prefix`, without case and punctuation, contain all `normalized_names`."""
    letters = prefix.data.lower().translate(None, _NON_ALPHANUMERIC_BYTES)
    return all(name.encode() in letters for name in normalized_names)


def has_column_prefix(prefix: FilePrefix, name_prefix: str) -> bool:
    """Return whether `prefix` starts a table with a column whose name in lower case has `name_prefix`."""
    from .sniffing import get_preview

    preview = get_preview(prefix)
    return preview is not None and any(name.lower().startswith(name_prefix) for name in preview.header)
