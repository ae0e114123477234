"""The disputed items of all fields, in the compact form that the page's script searches."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import NamedTuple

from ..analysis.agreement.field_agreement import FieldAgreement
from ..analysis.agreement.result import Agreement
from ..analysis.agreement.spans import SpanAgreement
from .labels import format_label_set

MAX_FIELD_DISPUTES = 60_000
_MAX_BYTES = 4_000_000
_MAX_TEXT_LENGTH = 400
_MAX_NAMES = 8
_ENTRY_BYTES = 14

Votes = tuple[tuple[str, str], ...]
"""Each value of an item, with the annotators who gave it."""


class _Dispute(NamedTuple):
    document: str
    item: str
    text: str
    votes: Votes
    rank: object
    """Equal for items of one field that are equally disputed."""


@dataclass
class DisputeIndex:
    """Documents, items and votes recur, so each is stored once and `entries` refers to them by index."""

    totals: dict[str, int] = field(default_factory=dict)
    """The number of disputed items of each field, including those that `entries` has no room for."""
    documents: dict[str, int] = field(default_factory=dict)
    items: dict[tuple[int, str, str], int] = field(default_factory=dict)
    votes: dict[tuple[int, Votes], int] = field(default_factory=dict)
    entries: list[tuple[int, int]] = field(default_factory=list)

    def serialize(self) -> str:
        """Return the index as JSON that is safe inside a script element."""
        data = {
            "fields": [*self.totals],
            "documents": [*self.documents],
            "items": [*self.items],
            "votes": [*self.votes],
            "entries": self.entries,
        }
        return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def index_disputes(agreement: Agreement) -> DisputeIndex:
    """Return the disputed items of `agreement`. The fields take turns, each with its most disputed first."""
    disputes = {
        f"{result.layer}: {result.field}": list(_iter_item_disputes(result)) for result in agreement.results
    }
    disputes |= {
        f"{result.layer}: what was marked": list(_iter_span_disputes(result)) for result in agreement.spans
    }
    disputes = {name: _interleave_documents(entries) for name, entries in disputes.items() if entries}
    index, size = DisputeIndex({name: len(entries) for name, entries in disputes.items()}), 0
    for turn in zip_longest(*disputes.values()):
        for field_index, dispute in enumerate(turn):
            if dispute is None or size > _MAX_BYTES:
                continue
            document_index = index.documents.setdefault(dispute.document, len(index.documents))
            item = document_index, dispute.item, dispute.text[:_MAX_TEXT_LENGTH]
            votes = field_index, dispute.votes
            new_records = (
                record for record, known in ((item, index.items), (votes, index.votes)) if record not in known
            )
            size += _ENTRY_BYTES + sum(len(repr(record).encode(errors="replace")) for record in new_records)
            item_index = index.items.setdefault(item, len(index.items))
            index.entries.append((item_index, index.votes.setdefault(votes, len(index.votes))))
    return index


def _iter_item_disputes(result: FieldAgreement) -> Iterator[_Dispute]:
    for item in result.disputed:
        votes = tuple(
            (format_label_set(value), _format_names(item.annotators[value], count))
            for value, count in item.values.items()
        )
        rank = sorted(item.values.values()) if item.sd is None else round(item.sd, 9)
        yield _Dispute(item.document, item.item, item.text or "", votes, rank)


def _iter_span_disputes(result: SpanAgreement) -> Iterator[_Dispute]:
    for passage in result.disputed:
        votes = [
            (
                f"{mark.label} {mark.offsets[0][0]}-{mark.offsets[-1][1]}" if mark.offsets else mark.label,
                _format_names(mark.annotators, len(mark.annotators)),
            )
            for mark in passage.marks
        ]
        if passage.missed_by:
            votes.append(("not marked", _format_names(passage.missed_by, len(passage.missed_by))))
        yield _Dispute(passage.document, passage.kind, passage.marks[0].text, tuple(votes), passage.kind)


def _format_names(names: list[str], count: int) -> str:
    """Return the first of `names`, and how many of the `count` annotators are not among those."""
    displayed = names[:_MAX_NAMES]
    others = (
        [f"{count - len(displayed):,} {'more' if displayed else 'unnamed'}"] if count > len(displayed) else []
    )
    return ", ".join([*displayed, *others])


def _interleave_documents(disputes: list[_Dispute]) -> list[_Dispute]:
    """Reorder equally disputed items so that the documents take turns."""
    ordered: list[_Dispute] = []
    for _, group in groupby(disputes, key=lambda dispute: dispute.rank):
        counts: Counter[str] = Counter()
        turns = []
        for dispute in group:
            counts[dispute.document] += 1
            # The hash spreads each turn over the corpus, whose files are often sorted by genre.
            turns.append(
                (counts[dispute.document], zlib.crc32(dispute.document.encode(errors="replace")), dispute)
            )
        ordered += (turn[2] for turn in sorted(turns, key=lambda turn: turn[:2]))
    return ordered
