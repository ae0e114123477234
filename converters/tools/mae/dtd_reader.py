"""Find and parse the task DTD. It only resembles a DTD, so an XML parser cannot read it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from corpus_tools.messages import quote_value
from corpus_tools.options import ReadOptions
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, File
from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.source import Source, read_once
from corpus_tools.scheme.model import FieldRules, JoinRules, LayerRules, Scheme

from ..common.directories import list_directory
from ..common.standoff import LABEL, LABEL_ATTRIBUTE, RELATIONS, SPANS
from .constants import BINARY_ROLES, RESERVED_ATTRIBUTES

_MAX_PARENT_LEVELS = 3
_TASK_NAME_PATTERN = r'<!\s*ENTITY\s+name\s+["“]([^"”]+)'
_DECLARATION_PATTERN = r"<!--.*?(?:-->|\Z)|<!\s*(ELEMENT|ATTLIST)\b([^<>]*)"
_ATTLIST_PATTERN = r"\s*([^\s(]+)\s+([^\s(]+)\s*(?:\(([^\"]*)\)|(IDREF)|CDATA|ID)?(.*)"


@dataclass
class TagDeclaration:
    """A tag type of the task. `arguments` maps each role of a link to whether it is required."""

    is_link: bool
    arguments: dict[str, bool] = field(default_factory=dict)
    idref_attributes: set[str] = field(default_factory=set)
    required_attributes: list[str] = field(default_factory=list)
    fields: dict[str, FieldRules] = field(default_factory=dict)


@dataclass
class TaskDtd:
    """A parsed task DTD, with its tag types by name."""

    file: File
    tags: dict[str, TagDeclaration] = field(default_factory=dict)

    @cached_property
    def scheme(self) -> Scheme:
        layers = {SPANS: self._build_layer(is_link=False), RELATIONS: self._build_layer(is_link=True)}
        return Scheme(name=self.file.basename, layers=layers)

    def _build_layer(self, *, is_link: bool) -> LayerRules:
        tags = {name: tag for name, tag in self.tags.items() if tag.is_link == is_link}
        fields = {LABEL: [FieldRules(labels=list(tags))]}
        joins = []
        for name, tag in tags.items():
            for attribute, rules in tag.fields.items():
                fields.setdefault(attribute, []).append(rules)
            if is_link:
                roles = [*(tag.arguments or BINARY_ROLES), *sorted(tag.idref_attributes)]
                required = [role for role in roles if tag.arguments.get(role) and role not in BINARY_ROLES]
                joins.append(JoinRules(label=name, roles={role: [] for role in roles}, required=required))
        return LayerRules(fields={**fields}, joins=joins)


def load_dtd(source: Source, task_name: str) -> TaskDtd | None:
    """Return the DTD nearest to `source` that declares `task_name`, the name of the file's root element."""
    for dtd_files in read_once(_search_parents, source.open_sidecar(source.file.directory)):
        if task_name in dtd_files:
            return read_once(_parse_dtd, source.open_sidecar(dtd_files[task_name]))
    return None


def find_sidecar_files(file: File, options: ReadOptions) -> Iterator[File]:
    """Yield the task DTDs in the directory of `file` and above it."""
    for dtd_files in read_once(_search_parents, Source(file.directory, options)):
        yield from dtd_files.values()


def _search_parents(directory: Source) -> list[dict[str, File]]:
    """Return the DTDs by task name for `directory` and each of its parents, nearest first."""
    # A relative path stays relative, so that discovery matches it.
    paths = (
        posixpath.normpath(directory.file.path + "/.." * level) for level in range(_MAX_PARENT_LEVELS + 1)
    )
    parents = (directory.open_sidecar(File(directory.file.file_system, path)) for path in paths)
    return [read_once(_index_dtds, parent) for parent in parents]


def _index_dtds(directory: Source) -> dict[str, File]:
    files = list_directory(directory, ".dtd")
    return {name: file for file in files if (name := _read_task_name(file, directory.options))}


def _read_task_name(file: File, options: ReadOptions) -> str | None:
    try:
        match = re.search(_TASK_NAME_PATTERN, FilePrefix(file, options).text) if file.size else None
    except READ_ERRORS:
        return None
    return match[1].strip() if match else None


def _parse_dtd(source: Source) -> TaskDtd:
    dtd, text = TaskDtd(source.file), source.read_text().replace("“", '"').replace("”", '"')
    for match in re.finditer(_DECLARATION_PATTERN, text, re.DOTALL):
        keyword, body = match[1], " ".join((match[2] or "").split())
        if keyword == "ELEMENT" and (element := re.match(r"([^\s(]+) ?(.+)", body)):
            dtd.tags[element[1]] = TagDeclaration(is_link=element[2] == "EMPTY")
        elif keyword == "ATTLIST" and (parts := re.match(_ATTLIST_PATTERN, body)) and parts[1] in dtd.tags:
            _declare_attribute(dtd.tags[parts[1]], parts)
        elif keyword:
            hint = "an ELEMENT needs a name and a content model, and an ATTLIST must follow its ELEMENT"
            line = text.count("\n", 0, match.start()) + 1
            source.fail(NOT_WELL_FORMED, line, f"the {keyword} {quote_value(body)} cannot be parsed", hint)
    return dtd


def _declare_attribute(tag: TagDeclaration, attlist: re.Match[str]) -> None:
    tag_name, name, choices, idref, modifiers = attlist.groups()
    is_required = "#REQUIRED" in modifiers
    if tag.is_link and re.fullmatch(r"arg\d+", name):
        prefix = re.search(r'prefix ?= ?"([^"]+)"', modifiers)
        tag.arguments[prefix[1] if prefix else name] = is_required
    elif not re.fullmatch(RESERVED_ATTRIBUTES, name):
        if idref:
            tag.idref_attributes.add(name)
        if is_required and '"' not in modifiers:  # MAE fills in the default value if one is declared.
            tag.required_attributes.append(name)
        labels = [choice.strip() for choice in choices.split("|")] if choices else None
        tag.fields[LABEL_ATTRIBUTE if name == LABEL else name] = FieldRules(labels=labels, on=[tag_name])
