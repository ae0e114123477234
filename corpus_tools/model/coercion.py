"""Type coercion: selectors, their targets and the links between them, and metonymic readings of names."""

from dataclasses import dataclass, field
from typing import Literal

from .records import FieldValues, Item, Judgement, Name, Record, Span, create_list, drop_missing_values

CompType = Literal["SELECTION", "COERCION"]
Quale = Literal["FORMAL", "CONST", "TELIC", "AGENTIVE"]
Reading = Literal["literal", "metonymic", "mixed", "unknown"]


@dataclass(slots=True)
class Target(Record):
    """The head of an argument."""

    id: Name
    spans: list[Span] = field(default_factory=create_list)
    lemma: Name | None = None


@dataclass(slots=True)
class Selector(Target):
    """The predicate that selects a type for its argument."""

    sense: Name | None = None


@dataclass(slots=True)
class CompLinkJudgement(Judgement):
    """What the argument is (`source_type`) and what the predicate wants (`target_type`).

    A dot type is written `[PHYS_OBJ,EVENT]`.
    """

    comp_type: CompType | None = None
    source_type: Name | None = None
    target_type: Name | None = None

    def get_field_values(self) -> FieldValues:
        return drop_missing_values(
            (name, getattr(self, name)) for name in ("comp_type", "source_type", "target_type")
        )


@dataclass(slots=True)
class QLinkJudgement(Judgement):
    """The role in the noun's qualia structure that the selector acts on."""

    qualia: Quale | None = None

    def get_field_values(self) -> FieldValues:
        return drop_missing_values([("qualia", self.qualia)])


@dataclass(slots=True)
class ReadingJudgement(Judgement):
    """How a name is used, with the pattern (`place-for-people`) if it is metonymic."""

    reading: Reading | None = None
    metonymy_type: Name | None = None

    def get_field_values(self) -> FieldValues:
        return drop_missing_values([("reading", self.reading), ("metonymy_type", self.metonymy_type)])


@dataclass(slots=True)
class Link(Item):
    """Joins a selector and a target by their ids. `relation` is their grammatical relation."""

    selector: Name
    target: Name
    relation: Name | None = None


@dataclass(slots=True)
class CompLink(Link):
    """Says whether the selector takes its target as it is, or coerces it."""

    judgements: list[CompLinkJudgement] = field(default_factory=create_list)


@dataclass(slots=True)
class QLink(Link):
    """Says which of the target's qualia the selector picks out."""

    judgements: list[QLinkJudgement] = field(default_factory=create_list)


@dataclass(slots=True)
class Mention(Item):
    """A name that may be used metonymically. `category` is its class, such as `location`."""

    category: Name | None = None
    spans: list[Span] = field(default_factory=create_list)
    judgements: list[ReadingJudgement] = field(default_factory=create_list)

    def get_spans(self) -> list[Span]:
        return self.spans


@dataclass(slots=True)
class Coercion(Record):
    """The coercion layer of a document. Its items are the links and the mentions."""

    selectors: list[Selector] = field(default_factory=create_list)
    targets: list[Target] = field(default_factory=create_list)
    complinks: list[CompLink] = field(default_factory=create_list)
    qlinks: list[QLink] = field(default_factory=create_list)
    mentions: list[Mention] = field(default_factory=create_list)

    @property
    def links(self) -> list[Link]:
        return [*self.complinks, *self.qlinks]

    @property
    def items(self) -> list[Item]:
        return [*self.complinks, *self.qlinks, *self.mentions]


def split_dot_type(semantic_type: str) -> frozenset[str]:
    """Return the members of the dot type `semantic_type`, or the type itself, as `UPPER_SNAKE_CASE`."""
    members = semantic_type.strip().removeprefix("[").removesuffix("]").split(",")
    return frozenset("_".join(member.upper().split()) for member in members)
