"""The tags, relations and feature syntax of Universal Dependencies, and the UPOS of other tags."""

import re
from collections.abc import Iterable
from functools import lru_cache

from corpus_tools.lexicon.sense_ids import parse_pos

_RELATIONS = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum
root vocative xcomp"""
UNIVERSAL_RELATIONS = frozenset(_RELATIONS.split())

# The tags of the Penn Treebank, ISST, the Italian TreeTagger and the unified WSD framework.
_TAGS_BY_UPOS = {
    "ADJ": "NO",
    "ADP": "IN TO E EA PRE",
    "ADV": "WRB BN",
    "AUX": "MD VA VM",
    "CCONJ": "CC C CON CONJ",
    "DET": "DT PDT WDT D DD DE DI DQ DR RD RI T AP",
    "INTJ": "UH I INT",
    "NOUN": "NOM SA SW",
    "NUM": "CD",
    "PART": "POS RP PRT",
    "PRON": "PRP PRP$ WP WP$ EX PC PD PE PI PP PQ PR PRO",
    "PROPN": "NE NPR",
    "PUNCT": "F FB FC FF FS PU PON SENT -LRB- -RRB- HYPH",
    "SCONJ": "CS",
    "SYM": "$ #",
    "VERB": "VER",
    "X": "",
}
UNIVERSAL_TAGS = frozenset(_TAGS_BY_UPOS)
_UPOS_BY_TAG = {tag: upos for upos, tags in _TAGS_BY_UPOS.items() for tag in (upos, *tags.split())}
_UPOS_BY_POS = {"noun": "NOUN", "proper noun": "PROPN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_UPOS_BY_ISST_TAG = {"N": "NUM", "P": "PRON", "R": "DET", "PU": "PUNCT"}
"""The coarse tags of ISST that mean something else in WordNet."""

_FEATURE_PATTERN = r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=([A-Z0-9][A-Za-z0-9]*(?:,[A-Z0-9][A-Za-z0-9]*)*)"


@lru_cache(maxsize=1 << 12)
def get_universal_tag(tag: str, *, is_isst: bool = False) -> str:
    """Return the UPOS for `tag`, or `X` if it is unknown. `is_isst` means that the tag set is ISST's."""
    if is_isst and tag in _UPOS_BY_ISST_TAG:
        return _UPOS_BY_ISST_TAG[tag]
    upos = _UPOS_BY_TAG.get(tag.upper().partition(":")[0]) or _UPOS_BY_POS.get(parse_pos(tag) or "")
    return upos or ("X" if any(map(str.isalnum, tag)) else "PUNCT")


def has_universal_tags(rows: Iterable[list[str]]) -> bool:
    """Return whether the UPOS of each word among `rows` is universal."""
    return all(UNIVERSAL_TAGS.issuperset(row[3:4]) for row in rows if row[0].isdecimal())


@lru_cache(maxsize=1 << 12)
def is_universal_relation(relation: str) -> bool:
    """Return whether `relation` is a universal relation, with or without a subtype."""
    match = re.fullmatch(r"([a-z]+)(:[a-z]+)?", relation)
    return bool(match and match[1] in UNIVERSAL_RELATIONS)


@lru_cache(maxsize=1 << 14)
def describe_feature_error(features: str) -> str | None:
    """Return what is wrong with the FEATS cell `features`, or None if it is valid."""
    if features == "_":
        return None
    pairs, names = features.split("|"), []
    for pair in pairs:
        if not (match := re.fullmatch(_FEATURE_PATTERN, pair)):
            return "has a feature that is not Name=Value, in ASCII letters and digits with initial capitals"
        names.append(match[1])
        values = match[2].lower().split(",")
        if values != sorted(set(values)):
            return f"has values of {match[1]} that are repeated or not sorted"
    if len(set(names)) < len(names):
        return "has a feature twice"
    return None if pairs == sorted(pairs, key=str.lower) else "is not sorted by feature name"
