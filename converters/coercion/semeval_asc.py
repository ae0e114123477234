"""`semeval-asc`: the markup of SemEval-2010 Task 7, Argument Selection and Coercion."""

from .common.complinks import build_complink_format
from .common.complinks.dialects import ASC

FORMAT = build_complink_format(
    ASC,
    "SemEval-2010 Task 7: selectors, targets and the CompLinks between them",
    holds="sentences with selectors and targets, and CompLinks without a grammatical relation",
)
