"""The items of a study, and the keys that identify them in the site and in result files."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass

from ..exceptions import DataError
from ..model import Document, GenericityItem
from .sentence_context import NounContext, NounContextFinder


@dataclass(frozen=True)
class Stimulus:
    """A genericity item with its document and the sentence that raters see."""

    document: Document
    item: GenericityItem
    context: NounContext

    @property
    def noun(self) -> str:
        return self.item.lemma or self.context.noun.lower()

    @property
    def group(self) -> str:
        return self.item.group or self.noun


def build_stimuli(documents: Iterable[Document], language: str) -> dict[str, Stimulus]:
    """Return a stimulus for each item that has a noun, by key.

    A key is a hash: it reveals nothing about its item, and changes if the sentence changes.
    """
    stimuli: dict[str, Stimulus] = {}
    for document in documents:
        nouns = [(item, item.noun) for item in document.genericity if item.noun]
        if not nouns:
            continue
        context_finder = NounContextFinder(document, document.metadata.get("language", language))
        for item, noun in nouns:
            location = f"{document.file}:{item.line if isinstance(item.line, int) else item.line.line}"
            if not (context := context_finder.find_context(noun)):
                raise DataError(f"{location}: the noun of {item.id} is not within one sentence")
            key = compute_digest([document.id, item.id, *context.collapse_whitespace()])
            if key in stimuli:
                raise DataError(f"{location}: the item {item.id} of {document.id} is duplicated")
            stimuli[key] = Stimulus(document, item, context)
    if not stimuli:
        raise DataError("the corpus has no noun to rate; run study sample first")
    return stimuli


def compute_digest(content: object) -> str:
    """Return the first 12 hex digits of the SHA-256 of `content`, serialized as JSON."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
