"""Names that denote one thing: Unicode forms of labels and ids, and spellings of annotators' names."""

import unicodedata
from collections.abc import Iterable
from functools import partial

from ..findings import Finding, Rule
from ..messages import quote_value
from ..model import Document, OpenJudgement, SourceLocation
from ..model.traversal import map_strings

ANNOTATOR_SPELLING = Rule(
    "annotator-spelling",
    "error",
    "Two annotators' names differ only in case or in spaces at the edge, so they may be one person.",
)

normalize_name = partial(unicodedata.normalize, "NFC")


def normalize_names(document: Document) -> dict[str, SourceLocation]:
    """Convert the labels, ids and annotators of `document` to NFC. Return the annotators' locations."""
    lines: dict[str | None, int | SourceLocation] = {}
    names = [document.id, *document.annotators]
    for layer, items in document.get_items_by_layer():
        names.append(layer)
        for item in items:
            names.append(item.id)
            for judgement in item.judgements:
                if judgement.annotator not in lines:
                    lines[judgement.annotator] = judgement.line or item.line
                if isinstance(judgement, OpenJudgement):
                    names += judgement.ratings
                    for field, labels in judgement.labels.items():
                        names += field, *labels
    for item in (*document.senses, *document.coercion.items):
        for judgement in item.judgements:
            names += [str(value) for _, value in judgement.get_field_values()]
    if not unicodedata.is_normalized("NFC", "\n".join([*names, *filter(None, lines)])):
        map_strings(document, normalize_name, skipped_fields=("text", "extra", "metadata"))
    locations: dict[str, SourceLocation] = {}
    for name, line in (*lines.items(), *dict.fromkeys(document.annotators, 0).items()):
        if name:
            location = SourceLocation(document.file, line or document.line) if isinstance(line, int) else line
            locations.setdefault(normalize_name(name), location)
    return locations


def fold_annotator_name(name: str) -> str:
    """Return the form that all spellings of the annotator `name` share."""
    return normalize_name(name).strip().casefold()


class AnnotatorRegistry:
    """The spellings of annotators' names in one pass over a corpus."""

    def __init__(self) -> None:
        self._spellings: dict[str, dict[str, SourceLocation]] = {}

    def add_names(self, locations: Iterable[tuple[str, SourceLocation]]) -> list[Finding]:
        """Register each name at its location. Return a finding for each new variant of an earlier name."""
        findings = []
        for name, location in locations:
            spellings = self._spellings.setdefault(fold_annotator_name(name), {})
            if spellings and name not in spellings:
                first_name, (file, line) = next(iter(spellings.items()))
                message = (
                    f"the annotators {quote_value(name)} and {quote_value(first_name)} (at {file}:{line}) "
                    "differ only in case or spaces"
                )
                hint = "if they are one person, use one spelling; if they are two, give them distinct names"
                findings.append(ANNOTATOR_SPELLING.create_finding("", location, message, hint, value=name))
            spellings.setdefault(name, location)
        return findings
