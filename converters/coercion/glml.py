"""`glml`: the Generative Lexicon Markup Language of 2009."""

from .common.complinks import build_complink_format
from .common.complinks.dialects import GLML

FORMAT = build_complink_format(
    GLML,
    "GLML: selectors and nouns, CompLinks with grammatical relations and dot types, and QLinks",
    holds="sentences with selectors and nouns, CompLinks and QLinks",
)
