"""The rules of scheme checking. `unknown-label` and `rating-out-of-range` are in `reading.rules`."""

from ..findings import Rule

BAD_SCHEME = Rule("bad-scheme", "error", "The scheme file itself has a mistake, so it was not used.")
UNKNOWN_LAYER = Rule("unknown-layer", "error", "The scheme has no layer of this name and kind.")
UNKNOWN_FIELD = Rule("unknown-field", "error", "The scheme does not give this item such a field.")
MISSING_FIELD = Rule("missing-field", "error", "A field that the scheme requires has no value.")
WRONG_ARGUMENT = Rule(
    "wrong-argument",
    "error",
    "A relation joins types that the scheme does not let it join, lacks a role, or has one too often.",
)
OVERLAPPING_SPANS = Rule(
    "overlapping-spans", "error", "Two spans of one annotator overlap, where the scheme forbids that."
)
