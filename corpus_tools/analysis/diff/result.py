"""The result of `diff`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...model import Value
from ...results.base import Result
from ...results.table import Table

_MAX_DISPLAYED_CHANGES = 30

ChangeKind = Literal[
    "added", "removed", "changed", "moved", "document added", "document removed", "text changed"
]


@dataclass(slots=True)
class Change:
    """One difference. It concerns a whole document or its text if `layer` is None."""

    kind: ChangeKind
    document: str
    layer: str | None = None
    item: str | None = None
    annotator: str | None = None
    field: str | None = None
    old: Value | None = None
    new: Value | None = None
    context: str = ""


@dataclass
class Diff(Result):
    """The result of `diff`.

    Attributes:
        added: The number of judgement values that only the new version has.
        removed: The number that only the old version has.
        changed: The number that differ.
        moved: The number of judgements whose item has other offsets.
        changes: Every difference, including those of documents, texts and items without values.
    """

    added: int = 0
    removed: int = 0
    changed: int = 0
    moved: int = 0
    changes: list[Change] = field(default_factory=list)

    def tables(self) -> list[Table]:
        counts = Counter(change.kind for change in self.changes)
        label_changes = Counter(
            (change.layer, change.field, change.old, change.new)
            for change in self.changes
            if change.kind == "changed" and isinstance(change.new, str)
        )
        columns = ["kind", "document", "item", "annotator", "field", "old", "new", "context"]
        rows = [[getattr(change, name) for name in columns] for change in self.changes]
        return [
            Table("summary", ["kind", "count"], list(counts.items())),
            Table(
                "label changes",
                ["layer", "field", "old", "new", "count"],
                [(*key, count) for key, count in label_changes.most_common()],
                max_rows=_MAX_DISPLAYED_CHANGES,
            ),
            Table("changes", columns, rows, max_rows=_MAX_DISPLAYED_CHANGES),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if not self.changes:
            yield "No difference in documents, texts, items or values."
