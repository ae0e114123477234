"""Word senses: words and multiwords, each with its senses or the reason why it has none."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

from .records import FieldValues, Item, Judgement, Name, Number, Span, create_list, join_labels

Reason = Literal[
    "abbreviation",
    "foreign-word",
    "jargon",
    "evaluative-suffix",
    "locution",
    "human-group",
    "nickname",
    "neologism",
    "missing-sense",
]

NO_SENSE_PREFIX = "none:"
"""The prefix of a reason in the judgement table, where the reason replaces a sense."""


@dataclass(slots=True)
class SenseJudgement(Judgement):
    """The senses that all fit the context. `weights` has a number for each, where a system gave them."""

    senses: tuple[Name, ...] = ()
    weights: tuple[Number, ...] = ()
    reason: Reason | None = None
    compromise: bool = False
    discussion: bool = False

    def get_field_values(self) -> FieldValues:
        if self.senses:
            return (("sense", join_labels(self.senses)),)
        return (("sense", NO_SENSE_PREFIX + self.reason),) if self.reason else ()


@dataclass(slots=True)
class SenseItem(Item):
    """A word or multiword: a head and its satellites or, where the source marks no head, plain `words`.

    `multiword` flags one that the source writes as a single span, such as `change_ringing`.
    """

    lemma: Name | None = None
    pos: Name | None = None
    category: Name | None = None
    multiword: bool = False
    heads: list[Span] = field(default_factory=create_list)
    satellites: list[Span] = field(default_factory=create_list)
    words: list[Span] = field(default_factory=create_list)
    judgements: list[SenseJudgement] = field(default_factory=create_list)

    @property
    def is_multiword(self) -> bool:
        return self.multiword or len(self.words) > 1 or bool(self.heads and self.satellites)

    def get_spans(self) -> list[Span]:
        spans = self.heads + self.satellites + self.words
        return sorted(spans, key=attrgetter("begin")) if len(spans) > 1 else spans
