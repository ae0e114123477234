"""The document model that every format is read into. `docs/format.md` specifies it."""

from .coercion import (
    Coercion,
    CompLink,
    CompLinkJudgement,
    Link,
    Mention,
    QLink,
    QLinkJudgement,
    ReadingJudgement,
    Selector,
    Target,
)
from .document import FORMAT_VERSION, TYPED_LAYERS, Document
from .genericity import GenericityItem, GenericityJudgement, GenericitySummary
from .open_layers import Argument, OpenItem, OpenJudgement, OpenLayer
from .records import (
    LAYOUT_PREFIX,
    Item,
    Judgement,
    Record,
    SourceLocation,
    Span,
    Summary,
    Token,
    Value,
    format_number,
    join_labels,
    split_labels,
)
from .senses import SenseItem, SenseJudgement

__all__ = [
    "FORMAT_VERSION",
    "LAYOUT_PREFIX",
    "TYPED_LAYERS",
    "Argument",
    "Coercion",
    "CompLink",
    "CompLinkJudgement",
    "Document",
    "GenericityItem",
    "GenericityJudgement",
    "GenericitySummary",
    "Item",
    "Judgement",
    "Link",
    "Mention",
    "OpenItem",
    "OpenJudgement",
    "OpenLayer",
    "QLink",
    "QLinkJudgement",
    "ReadingJudgement",
    "Record",
    "Selector",
    "SenseItem",
    "SenseJudgement",
    "SourceLocation",
    "Span",
    "Summary",
    "Target",
    "Token",
    "Value",
    "format_number",
    "join_labels",
    "split_labels",
]
