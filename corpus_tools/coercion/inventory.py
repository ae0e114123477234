"""Inventories: the semantic types of a project, and the coercions that its verbs allow."""

import re
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from ..exceptions import UsageError
from ..findings import Finding, Rule
from ..messages import quote_value, suggest_choice
from ..options import ReadOptions, Resources
from ..reading.source import Source, read_once
from .types import get_canonical_members, get_canonical_type

BAD_INVENTORY = Rule(
    "bad-inventory",
    "error",
    "An inventory file lists nothing, or has a coercion that is malformed or uses a type that it lacks.",
)
BUILTIN_INVENTORIES = ("english", "italian", "glml")

_ARROW_PATTERN = r"(?i)\s+to\s+|-+>|=>|→|>"
_SEPARATOR_PATTERN = r"[,;\t](?![^\[\]]*\])"  # Not within a dot type.


@dataclass
class Inventory:
    """`coercions` maps each listed verb to the pairs of source and target type that it allows."""

    types: set[str] = field(default_factory=set)
    coercions: dict[str, set[tuple[str, str]]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def get_allowed_coercions(self, verb: str) -> set[tuple[str, str]] | None:
        """Return the pairs that `verb` allows, or None if it is unlisted. `arrive at` counts as `arrive`."""
        verb = " ".join(verb.lower().split())
        return self.coercions.get(verb, self.coercions.get(verb.partition(" ")[0]))

    def find_unknown_types(self, *semantic_types: str | None) -> list[str]:
        """Return the unlisted members of `semantic_types`. An inventory without types accepts all."""
        if not self.types:
            return []
        member_sets = map(get_canonical_members, filter(None, semantic_types))
        return list(dict.fromkeys(name for members in member_sets for name in sorted(members - self.types)))


def load_inventory(resources: Resources) -> Inventory | None:
    """Return the inventory that `--inventory` names, reading it once in a run."""
    name = resources.inventory
    if name is None:
        return None
    if Path(name).is_file():
        return read_once(_read_inventory, Source.from_path(name, ReadOptions(resources=resources)))
    if str(name).lower() not in BUILTIN_INVENTORIES:
        hint = suggest_choice(str(name), BUILTIN_INVENTORIES)
        raise UsageError(f"--inventory expects a file or a built-in inventory, got {str(name)!r}: {hint}")
    return _load_builtin_inventory(str(name).lower(), resources)


def _load_builtin_inventory(name: str, resources: Resources) -> Inventory:
    from importlib.resources import files

    path = files("corpus_tools.schemas") / "inventories" / f"{name}.txt"
    return read_once(_read_inventory, Source.from_path(str(path), ReadOptions(resources=resources)))


def _read_inventory(source: Source) -> Inventory:
    inventory = Inventory()
    verb_lines: list[tuple[int, str]] = []
    with source.catch_read_errors():
        for line_number, line in enumerate(source.lines(), 1):
            line = line.partition("#")[0].strip()
            words = line.lower().replace(":", " ").split()
            if words[:1] == ["include"] and words[-1] in BUILTIN_INVENTORIES:
                inventory.types |= _load_builtin_inventory(words[-1], source.options.resources).types
            elif ":" in line:
                verb_lines.append((line_number, line))
            elif re.search(_ARROW_PATTERN, line):
                hint = "write verb: SOURCE to TARGET"
                source.report(BAD_INVENTORY, line_number, "the coercion has no verb", hint)
            else:
                inventory.types.update(*map(get_canonical_members, _split_list(line)))
    for line_number, line in verb_lines:
        verbs, coercions = map(_split_list, line.split(":", 1))
        pairs = {pair for text in coercions for pair in _parse_coercion(text, inventory, source, line_number)}
        for verb in map(str.lower, verbs):
            for name in {verb, verb.partition(" ")[0]}:
                inventory.coercions.setdefault(name, set()).update(pairs)
    if not (inventory.types or inventory.coercions or source.findings):
        source.report(BAD_INVENTORY, 1, "the inventory lists no types", "write one type on each line")
    # An I/O or decoding error in the inventory is also reported as `bad-inventory`.
    inventory.findings = [replace(finding, code=BAD_INVENTORY.code) for finding in source.findings]
    return inventory


def _split_list(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in re.split(_SEPARATOR_PATTERN, text) if entry.strip()]


def _parse_coercion(text: str, inventory: Inventory, source: Source, line: int) -> list[tuple[str, str]]:
    """Return the pairs of source and target type that `text`, such as `A or B to C`, stands for."""
    operands = [re.split(r"(?i)\s+or\s+", operand.strip()) for operand in re.split(_ARROW_PATTERN, text)]
    if len(operands) != 2 or [""] in operands:
        source.report(BAD_INVENTORY, line, f"{quote_value(text)} is not a coercion", "write SOURCE to TARGET")
        return []
    source_types, target_types = operands
    for semantic_type in source_types + target_types:
        for name in inventory.find_unknown_types(semantic_type):
            hint = suggest_choice(name, sorted(inventory.types))
            source.report(BAD_INVENTORY, line, f"{name} is not among the inventory's types", hint, value=name)
    return list(product(map(get_canonical_type, source_types), map(get_canonical_type, target_types)))
