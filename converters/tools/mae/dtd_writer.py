"""Generate the task DTD that declares the tags of the written files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .constants import BINARY_ROLES

_MAX_CHOICES = 40
_CHOICE_PATTERN = re.compile(r"[\w.:%+-]+(?: [\w.:%+-]+)*")


@dataclass
class TagUsage:
    """The roles, attributes and attribute values that occur with one tag type."""

    is_link: bool
    id_prefix: str
    """MAE parses the rest of each id as an integer."""
    is_non_consuming: bool = False
    """Whether a tag of this type occurs without a span."""
    roles: dict[str, None] = field(default_factory=dict)
    idref_attributes: set[str] = field(default_factory=set)
    values: dict[str, set[str]] = field(default_factory=dict)

    def add_value(self, attribute: str, value: str) -> None:
        """Record `value`. An attribute stops collecting values once it has too many to list."""
        if len(values := self.values.setdefault(attribute, set())) <= _MAX_CHOICES + 1:
            values.add(value)


def render_dtd(task_name: str, usages: dict[str, TagUsage]) -> str:
    """Return the text of a DTD for `task_name` that allows `usages`, which are keyed by tag name."""
    lines = [f'<!ENTITY name "{task_name}">']
    usages = usages or {"Span": TagUsage(is_link=False, id_prefix="S")}  # MAE refuses a task without tags.
    all_prefixes = {usage.id_prefix for usage in usages.values()}
    used_prefixes: set[str] = set()
    # MAE fails at a tag that has no free default prefix, so the tags at risk are declared first.
    for tag in sorted(usages, key=lambda tag: _find_default_prefix(tag, all_prefixes) is not None):
        usage = usages[tag]
        lines += ["", f"<!ELEMENT {tag} {'EMPTY' if usage.is_link else '( #PCDATA )'} >"]
        if usage.id_prefix != _find_default_prefix(tag, used_prefixes):  # Declaring the default is an error.
            lines.append(f'<!ATTLIST {tag} id ID prefix="{usage.id_prefix}" #REQUIRED >')
        used_prefixes.add(usage.id_prefix)
        lines += (
            f"<!ATTLIST {tag} {definition} #IMPLIED >" for definition in _iter_attribute_definitions(usage)
        )
    return "\n".join(lines) + "\n"


def _find_default_prefix(tag: str, used_prefixes: set[str]) -> str | None:
    """Return the id prefix that MAE gives `tag`: the shortest start of it that is not in `used_prefixes`."""
    return next((tag[:end] for end in range(1, len(tag) + 1) if tag[:end] not in used_prefixes), None)


def _iter_attribute_definitions(usage: TagUsage) -> Iterator[str]:
    if usage.is_non_consuming:
        yield "spans"
    if usage.is_link and tuple(usage.roles) != BINARY_ROLES:
        yield from (f'arg{index} IDREF prefix="{role}"' for index, role in enumerate(usage.roles))
    yield from (f"{name} IDREF" for name in sorted(usage.idref_attributes))
    for name, values in usage.values.items():
        role = name.removesuffix("Text") if name.endswith("Text") else name.removesuffix("ID")
        is_unused_argument = (
            role != name and values == {""} and {role + "ID", role + "Text"} <= usage.values.keys()
        )
        if name not in usage.idref_attributes and not is_unused_argument:
            yield f"{name} {_format_attribute_type(name, sorted(values - {''}))}"


def _format_attribute_type(name: str, values: list[str]) -> str:
    # MAE rejects an enumeration of one value.
    if 1 < len(values) <= _MAX_CHOICES and name != "comment" and all(map(_CHOICE_PATTERN.fullmatch, values)):
        return f"( {' | '.join(values)} )"
    return "CDATA"
