"""The questions that adjudication leaves to a person, and the log of its outcomes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from ...model import Item, Value
from ..matching.annotations import Anchor

Votes = list[tuple[str | None, Value]]
"""The annotator and value of each vote on one field."""


class Rival(NamedTuple):
    """One of the overlapping annotations that a person chooses from."""

    number: int
    quote: str
    anchor: Anchor
    annotators: set[str | None]

    def __str__(self) -> str:
        return f"{self.number} [{self.quote}]"


@dataclass(slots=True)
class Tie:
    """A field of an item that the votes do not resolve. `key` identifies it in a worksheet."""

    key: str
    document: str
    layer: str
    item: str
    field: str
    text: str
    votes: Votes
    item_class: type[Item]
    rivals: tuple[Rival, ...] = ()


@dataclass(slots=True)
class UnlikelyGold:
    """An existing gold value, its `probability` given the annotators' labels, and the likeliest value."""

    document: str
    layer: str
    item: str
    field: str
    gold: Value
    probability: float
    estimate: Value
    confidence: float
    text: str


class AdjudicationLog:
    """The counts by layer, field and outcome, the ties, and the values voted for by layer and field."""

    def __init__(self) -> None:
        self.outcomes: Counter[tuple[str, str, str]] = Counter()
        self.ties: list[Tie] = []
        self.field_values: defaultdict[tuple[str, str], set[Value]] = defaultdict(set)
        self.unlikely_gold: list[UnlikelyGold] = []

    def update(self, other: "AdjudicationLog") -> None:
        self.outcomes.update(other.outcomes)
        self.ties += other.ties
        self.unlikely_gold += other.unlikely_gold
        for field, values in other.field_values.items():
            self.field_values[field] |= values
