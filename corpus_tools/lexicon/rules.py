"""The rules that the loaders of lexicons and sensemaps report."""

from ..findings import Rule

LEXICON_ENCODING = Rule(
    "lexicon-encoding",
    "warning",
    "A lexicon has bytes that are not text in its encoding. The rest of it is used.",
)
MALFORMED_SENSEMAP = Rule(
    "malformed-sensemap",
    "error",
    "A line of a sensemap is neither a sense alone nor a sense, a number of children and a parent.",
    unreadable=True,
)
SENSEMAP_CYCLE = Rule("sensemap-cycle", "error", "In a sensemap, a sense is its own parent or ancestor.")
SENSEMAP_TWO_PARENTS = Rule(
    "sensemap-two-parents",
    "warning",
    "A sensemap puts one sense under two parents. The first counts.",
)
