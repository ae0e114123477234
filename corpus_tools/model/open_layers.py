"""Open layers: the spans and relations of annotation tools, and the rows of ratings tables."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from .records import (
    FieldValues,
    Item,
    Judgement,
    Name,
    Number,
    Record,
    Span,
    Summary,
    create_list,
    join_labels,
)
from .type_adapters import Constraints

LayerKind = Literal["span", "relation", "row"]


@dataclass(slots=True)
class OpenJudgement(Judgement):
    """One annotator's label sets and numbers, under the source's own field names."""

    labels: dict[Name, Annotated[tuple[Name, ...], Constraints(min_length=1)]] = field(default_factory=dict)
    ratings: dict[Name, Number] = field(default_factory=dict)

    def get_field_values(self) -> FieldValues:
        if not self.labels:
            return tuple(self.ratings.items())
        return (*((name, join_labels(labels)) for name, labels in self.labels.items()), *self.ratings.items())


@dataclass(slots=True)
class Argument(Record):
    """Points at another item of the document by its id: a relation's end, an event's participant, a slot."""

    target: Name
    role: Name | None = None


@dataclass(slots=True)
class OpenItem(Item):
    """A span (perhaps with gaps, or with no text), a relation, or a row. `text` is what raters saw."""

    text: str | None = None
    spans: list[Span] = field(default_factory=create_list)
    arguments: list[Argument] = field(default_factory=create_list)
    judgements: list[OpenJudgement] = field(default_factory=create_list)
    summaries: list[Summary] = field(default_factory=create_list)

    def get_spans(self) -> list[Span]:
        return self.spans

    def get_summaries(self) -> list[Summary]:
        return self.summaries


@dataclass(slots=True)
class OpenLayer(Record):
    """A layer whose name and fields are the source's own."""

    name: Name
    kind: LayerKind
    items: list[OpenItem] = field(default_factory=create_list)
