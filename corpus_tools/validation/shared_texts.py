"""Finds the texts that occur in more than one split of a corpus."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from ..findings import Finding, Rule
from ..messages import quote_value
from ..model import Document, SourceLocation
from ..text import remove_whitespace
from .registry import CorpusCheck

SHARED_TEXT = Rule(
    "shared-text",
    "warning",
    "With --shared-texts: a document or a table's item has the same text as one in another split.",
)


class TextDigest(NamedTuple):
    """The hash of a text, with its beginning and its location."""

    digest: bytes
    beginning: str
    document_id: str
    location: SourceLocation


def compute_text_digests(document: Document) -> list[TextDigest]:
    """Return a digest of the text of `document` and of each of its rows, ignoring case and white space."""
    texts: list[tuple[str | None, int | SourceLocation]] = [(document.text, document.line)]
    texts += (
        (item.text, item.line) for layer in document.layers if layer.kind == "row" for item in layer.items
    )
    return [
        TextDigest(
            hashlib.sha256(remove_whitespace(text).casefold().encode(errors="replace")).digest(),
            text[:80],
            document.id,
            line
            if isinstance(line, SourceLocation)
            else SourceLocation(document.file, line or document.line),
        )
        for text, line in texts
        if text and text.strip()
    ]


def check_shared_texts(digests_by_document: Sequence[list[TextDigest]]) -> Iterator[Finding]:
    """Yield a finding for each text that an earlier split has.

    The splits are the files or directories at the first level at which the paths of the inputs differ.
    """
    digests = [digest for document_digests in digests_by_document for digest in document_digests]
    parts = {digest.location.file: PurePath(digest.location.file).parts for digest in digests}
    depth = next(
        (index for index, names in enumerate(zip(*parts.values(), strict=False)) if len(set(names)) > 1), 0
    )
    first_digests: dict[bytes, TextDigest] = {}
    for digest in digests:
        first = first_digests.setdefault(digest.digest, digest).location
        if parts[first.file][: depth + 1] != parts[digest.location.file][: depth + 1]:
            message = f"{quote_value(digest.beginning)} is also at {first.file}:{first.line}"
            yield SHARED_TEXT.create_finding(
                *digest.location, message, "keep it in one split", document=digest.document_id
            )


CORPUS_CHECK = CorpusCheck(compute_text_digests, check_shared_texts, applies_to_tables=True)
