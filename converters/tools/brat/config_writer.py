"""Generate the `annotation.conf` that declares the types of a written collection."""

from collections.abc import Iterable
from typing import NamedTuple

from .constants import SECTIONS

_FillersByRole = dict[str, list[str]]
_ALLOW_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"


class TypeUsage(NamedTuple):
    """One use of a type, optionally with a `filler` in a `role`.

    A relation type needs one declaration for each `signature`, which is its tuple of roles.
    """

    section: str
    type: str
    signature: tuple[str, ...] = ()
    role: str = ""
    filler: str = ""


def render_config(usages: Iterable[TypeUsage]) -> str:
    """Return the text of an `annotation.conf` that allows all `usages`."""
    sections: dict[str, dict[tuple[str, tuple[str, ...]], _FillersByRole]] = {name: {} for name in SECTIONS}
    for section, name, signature, role, filler in sorted(usages):
        roles = sections[section].setdefault((name, signature), {required: [] for required in signature})
        if role == "<REL-TYPE>":  # It takes one value, and `symmetric-transitive` sorts last.
            roles[role] = [filler]
        elif role:
            roles.setdefault(role, []).extend([filler] if filler else [])
    for event in sections["events"]:  # The spans of an event type are triggers, not entities.
        sections["entities"].pop(event, None)
    lines = []
    for section, types in sections.items():
        lines.append(f"[{section}]")
        if section == "relations":
            lines.append(_ALLOW_ANY_OVERLAP)
        quantifier = "*" if section == "events" else ""
        for (name, _), roles in types.items():
            arguments = (f"{role}{quantifier}:{'|'.join(roles[role]) or '<ANY>'}" for role in roles)
            lines.append(f"{name}\t{', '.join(arguments)}".rstrip())
        lines.append("")
    return "\n".join(lines)
