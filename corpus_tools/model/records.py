"""The building blocks of all layers: spans, items and judgements.

Records are slotted dataclasses that pydantic checks when a native file is read or written. A record's
constructor checks nothing, which lets a reader create hundreds of thousands of them per second.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, TypeVar

from .type_adapters import Constraints, Transient

Name = Annotated[str, Constraints(min_length=1)]
Count = Annotated[int, Constraints(ge=0, le=2**63 - 1)]
Number = Annotated[float, Constraints(allow_inf_nan=False)]
Spread = Annotated[Number, Constraints(ge=0)]

Value = str | float
FieldValues = tuple[tuple[str, Value], ...]

LAYOUT_PREFIX = "layout:"
"""The key prefix of an extra that only records the source's formatting. Dropping it is no loss."""

LINE_KEY = "\0line"
"""The key that passes a record's line through pydantic. No native file contains it."""

LINE_METADATA = {"exclude": True, "validation_alias": LINE_KEY}
RECORD_CONFIG = {"extra": "forbid"}


def create_list() -> list[Any]:
    """The default factory of list fields. pydantic inspects its signature, which for `list` is slow."""
    return []


class SourceLocation(NamedTuple):
    """A line in a file other than the document's, such as its key file."""

    file: str
    line: int


Line = Annotated[int | SourceLocation, Transient()]


@dataclass(slots=True)
class Record:
    """`extra` keeps what the source says and the model has no field for. `line` is never stored."""

    __pydantic_config__: ClassVar = RECORD_CONFIG

    _: KW_ONLY
    extra: dict[Name, str] = field(default_factory=dict)
    line: Line = field(default=0, compare=False, repr=False, metadata=LINE_METADATA)


@dataclass(slots=True)
class Span(Record):
    """A range of the text in Unicode code points, end exclusive, with the words as the source quotes them."""

    begin: Count
    end: Count
    text: str | None = None
    id: Name | None = None


@dataclass(slots=True)
class Token(Span):
    """A word or punctuation mark. `text` is its form, where that is not simply the text at its offsets."""

    lemma: Name | None = None
    pos: Name | None = None


@dataclass(slots=True)
class Judgement(Record):
    """What one annotator, or the gold standard, says about an item."""

    annotator: Name | None = None
    gold: bool = False

    def get_field_values(self) -> FieldValues:
        """Return the name and value of each field that is set, as the judgement table stores them."""
        raise NotImplementedError


@dataclass(slots=True)
class Summary(Record):
    """The mean of the ratings of one field. It serves as that field's gold."""

    field: Name
    mean: Number
    sd: Spread | None = None
    count: Count | None = None


@dataclass(slots=True)
class Item(Record):
    """Something that is judged."""

    id: Name

    if TYPE_CHECKING:  # each subclass declares the field with its judgement class, after its spans

        @property
        def judgements(self) -> Sequence[Judgement]: ...

    def get_spans(self) -> Sequence[Span]:
        """Return the item's spans. A link has none: see `Document.iter_anchored_items`."""
        return ()

    def get_summaries(self) -> Sequence[Summary]:
        return ()


@lru_cache(maxsize=1 << 16)
def join_labels(labels: tuple[str, ...]) -> str:
    """Return the set `labels` as one category: sorted, escaped and joined by `|`."""
    return "|".join(label.replace("\\", "\\\\").replace("|", "\\|") for label in sorted(set(labels)))


def split_labels(value: str) -> tuple[str, ...]:
    """Return the labels in `value`. This is the inverse of `join_labels`."""
    if "\\" not in value:
        return tuple(filter(None, value.split("|")))
    labels = re.findall(r"(?:\\.?|[^\\|])+", value, re.DOTALL)
    return tuple(re.sub(r"\\([\\|])", r"\1", label) for label in labels)


def drop_missing_values(field_values: Iterable[tuple[str, Value | None]]) -> FieldValues:
    """Return the pairs of `field_values` whose value is neither None nor empty."""
    return tuple((name, value) for name, value in field_values if value is not None and value != "")


def format_number(number: float) -> str:
    """Return the shortest string that parses back to `number`: `3`, not `3.0`."""
    return repr(float(number)).removesuffix(".0")


J = TypeVar("J", bound=Judgement)


def get_reference_judgement(judgements: Sequence[J]) -> J | None:
    """Return the gold judgement or, if there is none, the first with the most frequent values."""
    if len(judgements) == 1:
        return judgements[0]
    non_empty = [judgement for judgement in judgements if judgement.get_field_values()]
    vote_counts = Counter(judgement.get_field_values() for judgement in non_empty)
    return max(
        non_empty,
        key=lambda judgement: (judgement.gold, vote_counts[judgement.get_field_values()]),
        default=None,
    )
