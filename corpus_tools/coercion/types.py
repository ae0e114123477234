"""Normalises and compares the semantic types of CompLinks."""

from functools import lru_cache

from ..findings import Rule
from ..model.coercion import split_dot_type

LINK_CROSSES_SENTENCES = Rule(
    "link-crosses-sentences", "error", "A link names a selector or target that lies in another sentence."
)

# GLML's examples abbreviate a name that its type list has in full.
_ABBREVIATIONS = {"PHYS_OBJ": "PHYSICAL_OBJECT"}


@lru_cache(maxsize=4096)
def normalize_type(raw_type: str) -> str:
    """Return `raw_type` as the model stores it: in upper case, with underscores for spaces."""
    members = ("_".join(member.upper().split()) for member in raw_type.split(","))
    return ",".join(members).replace("[_", "[").replace("_]", "]")


@lru_cache(maxsize=4096)
def get_canonical_members(semantic_type: str) -> frozenset[str]:
    """Return the unabbreviated members of a dot type. A simple type is its only member."""
    return frozenset(_ABBREVIATIONS.get(member, member) for member in split_dot_type(semantic_type))


@lru_cache(maxsize=4096)
def get_canonical_type(semantic_type: str) -> str:
    """Return the one name under which all variants of `semantic_type` are counted and scored."""
    members = sorted(get_canonical_members(semantic_type))
    return members[0] if len(members) == 1 else f"[{','.join(members)}]"


def is_same_type(source: str, target: str) -> bool:
    """Return whether `source` and `target` are equal. A member of a dot type counts as equal to it."""
    source_members, target_members = get_canonical_members(source), get_canonical_members(target)
    return target_members <= source_members or source_members <= target_members
