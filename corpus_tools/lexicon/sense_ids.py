"""Parses sense ids into notation, lemma, part of speech and number."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Pos = Literal["noun", "verb", "adjective", "adverb", "proper noun"]
Notation = Literal["key", "dotted", "numbered", "number", "synset", "synset name", "foreign", "other"]

NO_SENSE_TAGS = frozenset({"U", "P"})
"""Senseval's tags for "no sense fits" and "proper name". They are scored as senses, but name none."""
ALIAS_PREFIX = "wiki:"
"""The prefix of a label that is an alias of another sense of the item."""

# The tags of WordNet, ItalWordNet, ISST, the Penn Treebank and Universal Dependencies.
_TAGS_BY_POS: dict[Pos, str] = {
    "noun": "1 N S NN NNS NOUN",
    "verb": "2 V VA VM VB VBD VBG VBN VBP VBZ MD AUX VERB",
    "adjective": "3 5 s A J AG AGG JJ JJR JJS ADJ ADJECTIVE",
    "adverb": "4 R B AV AVV RB RBR RBS ADV ADVERB",
    "proper noun": "P NP PN SP NPS NNP NNPS PROPN",
}
_POS_BY_TAG: dict[str, Pos] = {tag: pos for pos, tags in _TAGS_BY_POS.items() for tag in (pos, *tags.split())}

_NOTATION_PATTERNS: list[tuple[Notation, str]] = [
    ("key", r"(?:wn:)?(?P<lemma>[^%]+)%(?P<pos>[1-5]):\d\d:\d\d:(?:[^:]+:\d\d|:)"),
    ("synset", r"(?:wn:|[\w.-]+-)?(?P<offset>\d{8})-?(?P<pos>[nvars])"),
    ("foreign", r"bn:\d{8}(?P<pos>[nvar])|wiki:.+"),
    ("synset name", r"(?P<lemma>.+)\.(?P<pos>[nvars])\.(?P<number>\d\d)"),
    ("dotted", r"(?P<lemma>\S(?:.*\S)?)[.#](?P<pos>[A-Za-z]{1,5})[.#](?P<number>\d{1,9})"),
    ("numbered", r"(?P<lemma>[^\d%]+)_(?P<number>\d{1,9})"),
    ("number", r"(?P<number>\d{1,9})"),
]


class SenseId(NamedTuple):
    """A parsed sense id. `offset` identifies a synset of Princeton WordNet, as in `02743547-n`."""

    notation: Notation
    lemma: str | None = None
    pos: Pos | None = None
    number: int | None = None
    offset: str | None = None


@lru_cache(maxsize=1 << 16)
def parse_sense(sense: str) -> SenseId:
    """Parse `sense` by the first notation that matches it."""
    for notation, pattern in _NOTATION_PATTERNS:
        if match := re.fullmatch(pattern, sense):
            lemma, tag, number, offset = map(match.groupdict().get, ("lemma", "pos", "number", "offset"))
            offset = offset and f"{offset}-{'a' if tag == 's' else tag}"
            return SenseId(notation, lemma, parse_pos(tag), int(number) if number else None, offset)
    return SenseId("other")


def parse_pos(tag: str | None) -> Pos | None:
    """Return the part of speech for `tag` of a common tag set, or None if it has no senses."""
    return (_POS_BY_TAG.get(tag) or _POS_BY_TAG.get(tag.upper())) if tag else None


def is_compatible_pos(left: Pos | None, right: Pos | None) -> bool:
    """Return whether `left` and `right` match. None matches any POS, and a proper noun matches a noun."""
    return left == right or not left or not right or (left.endswith("noun") and right.endswith("noun"))


def normalize_lemma(lemma: str) -> str:
    """Return the lookup key of `lemma`: lower case, NFC, with underscores for spaces."""
    lemma = lemma.lower().replace(" ", "_")
    return lemma if lemma.isascii() else unicodedata.normalize("NFC", lemma).replace("’", "'")


def normalize_sense_key(key: str) -> str:
    """Return `key` as `index.sense` has it, without SemCor's adjective position marker, such as `(a)`."""
    return normalize_lemma(re.sub(r"\((?:a|p|ip)\)", "", key) if "(" in key else key).removeprefix("wn:")
