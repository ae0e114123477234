"""Which documents each annotator worked on, and which annotators are idle."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from ..messages import format_count, join_names
from ..model import Document
from ..results.base import ReadSummary
from .conventions import is_gold_name
from .resolution import get_active_sources

IDLE_REASON = "annotators with no annotation in any document"
UNTOUCHED_REASON = "documents in which an annotator marked nothing, for that annotator"
MAX_LISTED_ANNOTATORS = 10


def describe_annotators(names: Sequence[str]) -> str:
    """Return the sentence that says whose judgements a result counted."""
    if not names:
        return "The judgements name no annotator."
    listed_names = join_names(names, max_items=MAX_LISTED_ANNOTATORS)
    return f"Counted {format_count(len(names), 'annotator')}: {listed_names}."


@dataclass
class Participation:
    """For each annotator, the number of documents with a judgement, and the ids of those without."""

    judged_counts: Counter[str] = field(default_factory=Counter)
    untouched_ids: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def from_document(cls, document: Document) -> Self:
        participation = cls(Counter(filter(None, get_active_sources(document))))
        for name in document.annotators:
            if name not in participation.judged_counts and not is_gold_name(name):
                participation.untouched_ids[name].append(document.id)
        return participation

    def update(self, other: "Participation") -> None:
        self.judged_counts.update(other.judged_counts)
        for name, document_ids in other.untouched_ids.items():
            self.untouched_ids[name] += document_ids

    def get_idle_annotators(self) -> frozenset[str]:
        """Return the annotators who were given documents, and have no judgement in any of them."""
        return frozenset(self.untouched_ids.keys() - self.judged_counts.keys())

    def record_idle_annotators(self, summary: ReadSummary) -> None:
        """Count and name the idle annotators in `summary`."""
        if idle_annotators := sorted(self.get_idle_annotators()):
            names = join_names(idle_annotators, max_items=MAX_LISTED_ANNOTATORS)
            summary.set_aside[f"{IDLE_REASON} ({names})"] = len(idle_annotators)

    def record_untouched_documents(self, summary: ReadSummary, *, is_skipped: bool) -> None:
        """Record in `summary` the documents in which an annotator who is not idle marked nothing."""
        names = sorted(self.untouched_ids.keys() & self.judged_counts.keys())
        if names and is_skipped:
            summary.set_aside[UNTOUCHED_REASON] = sum(len(self.untouched_ids[name]) for name in names)
        elif names:
            descriptions = join_names(self._describe_untouched(names), max_items=MAX_LISTED_ANNOTATORS)
            summary.add_note(
                f"{descriptions}. That counts as finding nothing there; --skip-untouched leaves it out."
            )

    def _describe_untouched(self, names: list[str]) -> Iterator[str]:
        for name in names:
            untouched_count = len(self.untouched_ids[name])
            total = format_count(untouched_count + self.judged_counts[name], "document")
            yield f"{name} marked nothing in {untouched_count:,} of {total}"
