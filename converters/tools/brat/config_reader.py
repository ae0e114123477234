"""Read `annotation.conf` as a scheme."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.reading.source import Source
from corpus_tools.scheme.model import FieldRules, JoinRules, LayerRules, Scheme

from ..common.standoff import EVENTS, LABEL, RELATIONS, SPANS, TRIGGER
from .constants import BINARY_ROLES, CONFIG_NAME, MEMBER_ROLE, NOTES, REFERENCE, SECTIONS
from .type_names import to_storage_form

BAD_CONFIGURATION = Rule(
    "bad-configuration",
    "warning",
    "A line of brat's annotation.conf cannot be parsed, so the annotation is not checked against it.",
)

_DIRECTIVES = ("<OVERLAP>", "ENTITY-NESTING")
_ARGUMENT_PATTERN = r"([^\s:?*+{]+)([?*+]|\{\d{1,9}(?:-\d{1,9})?\})?\s*:\s*(\S.*)"


class _RoleDeclaration(NamedTuple):
    name: str
    quantifier: str
    fillers: list[str]


class _TypeDeclaration(NamedTuple):
    name: str
    roles: list[_RoleDeclaration]


@dataclass
class BratConfig:
    """A parsed `annotation.conf`. `event_roles` maps each event type to its declared roles."""

    scheme: Scheme
    event_roles: dict[str, set[str]]
    symmetric_types: set[str]

    def extend_scheme(self, fields: set[str]) -> Scheme:
        """Return the scheme with `fields` allowed: brat does not declare note and normalization types."""
        if fields <= {NOTES, REFERENCE}:
            return self.scheme
        unrestricted = {name: FieldRules() for name in fields}
        layers = {
            name: layer.model_copy(update={"fields": layer.fields | unrestricted})
            for name, layer in self.scheme.layers.items()
        }
        return self.scheme.model_copy(update={"layers": layers})


def read_config(source: Source) -> BratConfig:
    """Parse the `annotation.conf` in `source`, and report its malformed lines."""
    sections = _parse_sections(source)
    # Projects copy one configuration into each directory. Its copies share a scheme, and so its caches.
    return source.options.resources.load_once(
        (_build_config, repr(sections)), lambda: _build_config(sections)
    )


def _build_config(sections: dict[str, list[_TypeDeclaration]]) -> BratConfig:
    entities, relations, events = (
        list(dict.fromkeys(name for name, _ in sections[section])) for section in SECTIONS[:3]
    )
    wildcards = {"<ENTITY>": entities, "<EVENT>": events, "<RELATION>": relations}

    def expand_wildcards(role: _RoleDeclaration) -> list[str]:
        if "<ANY>" in role.fillers:
            return []
        return [name for filler in role.fillers for name in wildcards.get(filler, _list_spellings(filler))]

    fields: dict[str, list[FieldRules]] = {NOTES: [FieldRules()], REFERENCE: [FieldRules()]}
    for name, roles in sections["attributes"]:
        targets = [target for role in roles if role.name == "Arg" for target in expand_wildcards(role)]
        values = [value for role in roles if role.name == "Value" for value in role.fillers]
        fields.setdefault(name, []).append(FieldRules(labels=values or None, on=targets or None))

    def build_layer(labels: list[str], joins: list[JoinRules]) -> LayerRules:
        return LayerRules(fields={**fields, LABEL: FieldRules(labels=labels)}, joins=joins)

    def expand_section(section: str) -> Iterator[_TypeDeclaration]:
        for name, roles in sections[section]:
            expanded = (role._replace(fillers=expand_wildcards(role)) for role in roles)
            yield _TypeDeclaration(name, [role for role in expanded if role.name[0] != "<"])

    layers = {
        SPANS: build_layer(list(dict.fromkeys(entities + events)), []),
        RELATIONS: build_layer(relations, list(map(_build_relation_join, expand_section("relations")))),
        EVENTS: build_layer(events, list(map(_build_event_join, expand_section("events")))),
    }
    event_roles: dict[str, set[str]] = {}
    for name, roles in sections["events"]:
        event_roles.setdefault(name, set()).update(role.name for role in roles)
    symmetric_types = {relation.name for relation in sections["relations"] if _is_symmetric(relation)}
    return BratConfig(Scheme(name=CONFIG_NAME, layers=layers), event_roles, symmetric_types)


def _is_symmetric(relation: _TypeDeclaration) -> bool:
    properties = [filler for role in relation.roles if role.name == "<REL-TYPE>" for filler in role.fillers]
    if not properties:
        return relation.name == "Equiv"  # brat's default for this one type
    return any("symmetric" in filler.split("-") for filler in properties)


def _list_spellings(name: str) -> list[str]:
    """Return `name` and its storage form. Installations that are patched for other scripts store `name`."""
    return [name] if name.startswith("<") else list(dict.fromkeys([name, to_storage_form(name)]))


def _build_relation_join(relation: _TypeDeclaration) -> JoinRules:
    fillers = {role.name: role.fillers for role in relation.roles}
    if fillers.keys() != set(BINARY_ROLES):
        return JoinRules(label=relation.name, roles=fillers, required=list(fillers))
    sources, targets = (fillers[role] for role in BINARY_ROLES)
    members = list(dict.fromkeys(sources + targets)) if sources and targets else []
    return JoinRules(label=relation.name, source=sources, target=targets, roles={MEMBER_ROLE: members})


def _build_event_join(event: _TypeDeclaration) -> JoinRules:
    return JoinRules(
        label=event.name,
        roles={TRIGGER: [event.name], **{role.name: role.fillers for role in event.roles}},
        required=[role.name for role in event.roles if not role.quantifier.startswith(("?", "*", "{0"))],
        single=[role.name for role in event.roles if role.quantifier in ("", "?", "{1}", "{0-1}")],
    )


def _parse_sections(source: Source) -> dict[str, list[_TypeDeclaration]]:
    sections: dict[str, list[_TypeDeclaration]] = {name: [] for name in SECTIONS}
    section = ""
    macros: dict[str, list[str]] = {}
    roles_by_depth: dict[int, list[_RoleDeclaration]] = {}

    def expand_macros(fillers: str) -> list[str]:
        names = filter(None, map(str.strip, fillers.split("|")))
        return list(dict.fromkeys(filler for name in names for filler in macros.get(name, [name])))

    for line_number, line in enumerate(source.read_text().split("\n"), 1):
        depth, line = len(line) - len(line.lstrip()), line.strip()
        if not line.strip("-") or line.startswith("#"):
            continue
        if heading := re.fullmatch(r"\[(.*)\]", line):
            section = heading[1].strip().lower().replace("spans", "entities")
        elif macro := re.fullmatch(r"(<[^<>]+>)\s*=(.*)", line):
            macros[macro[1]] = expand_macros(macro[2])
        elif section in SECTIONS and (name := line.split()[0]) not in _DIRECTIVES:
            roles = []
            for argument in filter(None, map(str.strip, line[len(name) :].split(","))):
                if argument == "<INHERIT>":
                    roles += roles_by_depth.get(depth - 1, [])
                elif match := re.fullmatch(_ARGUMENT_PATTERN, argument):
                    roles.append(_RoleDeclaration(match[1], match[2] or "", expand_macros(match[3])))
                elif not name.startswith("!"):
                    message = f"expected an argument of the form Role:Type, got {quote_value(argument)}"
                    hint = "a type name cannot contain a space"
                    source.report(BAD_CONFIGURATION, line_number, message, hint)
            roles_by_depth[depth] = roles
            terms = [term for term in name.split("|") if term]  # The terms after the first are aliases.
            if terms and not any(term.startswith("!") for term in terms):
                sections[section] += (_TypeDeclaration(term, roles) for term in _list_spellings(terms[0]))
    return sections
