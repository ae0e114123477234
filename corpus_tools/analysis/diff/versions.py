"""Reads one side of `diff`. Most documents are unchanged, so they are decoded only if they differ."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...model import Document
from ...model.type_adapters import get_type_adapter
from ...pipeline.corpus import Corpus
from .entries import normalize_text


@dataclass
class DocumentVersion:
    """A document and the keys that pair it. `text_digest` is empty if it has no text."""

    id: str
    text_digest: bytes
    content: Document | bytes
    """A worker sends the document as JSON, which takes a fraction of the time of pickling its records."""

    def __reduce__(self) -> tuple[Any, ...]:
        content = self.content
        if isinstance(content, Document):
            with suppress(ValueError):  # JSON cannot hold a lone surrogate, such as one from a file name
                content = get_type_adapter(Document).dump_json(content, exclude_defaults=True)
        return DocumentVersion, (self.id, self.text_digest, content)

    def load_document(self) -> Document:
        content = self.content
        return content if isinstance(content, Document) else get_type_adapter(Document).validate_json(content)


def read_versions(corpus: Corpus) -> list[DocumentVersion]:
    """Return the documents of `corpus`. A caller's documents may be invalid, so no worker gets them."""
    return list(corpus.map(_build_version, parallel=len(corpus.paths) == len(corpus.inputs)))


def is_identical(old: DocumentVersion | None, new: DocumentVersion | None) -> bool:
    """Return True if `old` and `new` exist and have the same JSON."""
    return bool(old and new and isinstance(old.content, bytes) and old.content == new.content)


def _build_version(document: Document) -> DocumentVersion:
    text = normalize_text(document.text).encode(errors="surrogatepass")
    return DocumentVersion(document.id, text and hashlib.blake2b(text).digest(), document)
