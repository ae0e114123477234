"""Genericity: clauses and nouns in context, with Situation Entities labels and graded ratings."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Literal, get_args

from .records import (
    FieldValues,
    Item,
    Judgement,
    Name,
    Number,
    Span,
    Summary,
    create_list,
    drop_missing_values,
    join_labels,
)
from .type_adapters import Constraints

Genericity = Literal["GENERIC", "NON-GENERIC", "EXPLETIVE", "CANNOT_DECIDE"]
SituationType = Literal[
    "STATE",
    "EVENT",
    "REPORT",
    "GENERIC_SENTENCE",
    "GENERALIZING_SENTENCE",
    "GENERAL_STATIVE",
    "QUESTION",
    "IMPERATIVE",
    "SPEECH_ACT",
    "ABSTRACT_ENTITY",
    "FACT",
    "PROPOSITION",
    "RESEMBLANCE",
    "CANNOT_DECIDE",
]
Habituality = Literal["EPISODIC", "HABITUAL", "STATIC", "CANNOT_DECIDE"]
Aspect = Literal["DYNAMIC", "STATIVE", "BOTH", "CANNOT_DECIDE"]
Dimension = Literal["inclusiveness", "abstractness"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
Rating = Annotated[Number, Constraints(ge=0, le=1)]

LABELS_BY_FIELD: dict[str, tuple[str, ...]] = {
    "genericity": get_args(Genericity),
    "situation_type": get_args(SituationType),
    "habituality": get_args(Habituality),
    "aspect": get_args(Aspect),
}
LABEL_FIELDS = tuple(LABELS_BY_FIELD)


@dataclass(slots=True)
class GenericityJudgement(Judgement):
    """One annotator's label sets and ratings for a clause or noun."""

    genericity: tuple[Genericity, ...] = ()
    situation_type: tuple[SituationType, ...] = ()
    habituality: tuple[Habituality, ...] = ()
    aspect: tuple[Aspect, ...] = ()
    inclusiveness: Rating | None = None
    abstractness: Rating | None = None

    def get_field_values(self) -> FieldValues:
        labels = _join_label_sets(self.genericity, self.situation_type, self.habituality, self.aspect)
        if self.inclusiveness is None and self.abstractness is None:
            return labels
        return labels + drop_missing_values(
            [("inclusiveness", self.inclusiveness), ("abstractness", self.abstractness)]
        )


@lru_cache(maxsize=4096)
def _join_label_sets(*label_sets: tuple[str, ...]) -> FieldValues:
    return drop_missing_values(zip(LABEL_FIELDS, map(join_labels, label_sets), strict=True))


@dataclass(slots=True)
class GenericitySummary(Summary):
    """The mean inclusiveness or abstractness of an item."""

    field: Dimension
    mean: Rating


@dataclass(slots=True)
class GenericityItem(Item):
    """A clause with its main verb, a noun in context, or both. `lemma` and `group` describe the noun."""

    clause: Span | None = None
    verb: Span | None = None
    noun: Span | None = None
    lemma: Name | None = None
    group: Name | None = None
    judgements: list[GenericityJudgement] = field(default_factory=create_list)
    summaries: list[GenericitySummary] = field(default_factory=create_list)

    def get_spans(self) -> list[Span]:
        return [span for span in (self.clause, self.verb, self.noun) if span is not None]

    def get_summaries(self) -> list[GenericitySummary]:
        return self.summaries
