"""Rules on the genericity layer."""

from collections.abc import Iterator

from ...findings import Rule
from ...model import Document
from ..registry import CheckContext, Violation, register_check

GENERICITY_CONTRADICTION = Rule(
    "genericity-contradiction",
    "warning",
    "Gold calls a clause a GENERIC_SENTENCE but its referent NON-GENERIC, or a GENERALIZING_SENTENCE but "
    "its referent GENERIC. The referent is what tells those two types apart.",
)

_EXCLUDED_REFERENTS = {"GENERIC_SENTENCE": "NON-GENERIC", "GENERALIZING_SENTENCE": "GENERIC"}


@register_check(GENERICITY_CONTRADICTION)
def check_genericity_contradiction(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.genericity:
        for judgement in item.judgements:
            if judgement.gold and len(judgement.genericity) == 1:
                types = [label for label in judgement.situation_type if label in _EXCLUDED_REFERENTS]
                if len(types) == 1 and _EXCLUDED_REFERENTS[types[0]] == (referent := judgement.genericity[0]):
                    message = f"gold makes {item.id} a {types[0]} with a {referent} referent"
                    hint = "one of the two labels should change"
                    yield Violation(judgement.line, message, hint, item.id, referent)
