"""Read brat's `.ann` files."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import Argument, Document, OpenItem
from corpus_tools.reading.rules import DANGLING_REFERENCE, NOT_WELL_FORMED
from corpus_tools.reading.source import Source, read_once
from corpus_tools.scheme.model import FIELD_LINE_PREFIX
from corpus_tools.writing.csv import BOM

from ...common.open_items import create_item, create_span
from ..common.standoff import (
    LABEL,
    LABEL_ATTRIBUTE,
    NUMBERED_ROLE_KEY,
    SYMMETRIC_KEY,
    TRIGGER,
    build_layers,
    split_quotation,
)
from . import LINE_START_PATTERN, constants
from .config_reader import read_config
from .paths import find_config_file, find_text_file

STRAY_LINE = Rule(
    "stray-line",
    "error",
    "A line of a brat file is not an annotation. Often it continues a span's text after a line break. "
    "It is kept as an extra.",
)

_SPAN_PATTERN = re.compile(r"(\S+) (\d{1,18}) (\d{1,18})((?: ?; ?\d{1,18} \d{1,18})*) *")
_EXAMPLE_LINES = {
    "T": "T1<tab>Type 0 3<tab>text",
    "R": "R1<tab>Type Arg1:T1 Arg2:T2",
    "E": "E1<tab>Type:T1 Role:T2",
    "*": "*<tab>Type T1 T2",
    "A": "A1<tab>Name T1 Value",
    "M": "M1<tab>Name E1",
    "N": "N1<tab>Reference T1 Database:Entry<tab>name",
    "#": "#1<tab>AnnotatorNotes T1<tab>note",
}


class _FieldLine(NamedTuple):
    """An attribute, normalization or note of the item `target`. `text` follows the line's second tab."""

    id: str
    field: str
    target: str
    value: str
    text: str
    line_number: int
    raw_line: str


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the document of the `.ann` file `source`, and set `source.scheme` from `annotation.conf`."""
    content = source.read_text()
    lines = content.split("\n" if "\n" in content else "\r")
    text = config = None
    # The annotation can still be checked if a sidecar file is unreadable.
    with source.catch_read_errors():
        if file := find_text_file(source.file, source.options):
            text = _strip_uncounted_bom(source.open_sidecar(file).read_text("utf-8"), lines)
    with source.catch_read_errors():
        if file := find_config_file(source):
            config = read_once(read_config, source.open_sidecar(file))
    parser = _AnnParser(source, text, config.event_roles if config else {})
    parser.parse_lines(lines)
    symmetric_types = config.symmetric_types if config else set()
    for relation in parser.relations:
        if relation.id.startswith("*") or relation.judgements[0].labels[LABEL][0] in symmetric_types:
            relation.extra[SYMMETRIC_KEY] = "yes"
    source.scheme = config.extend_scheme(parser.undeclared_fields) if config else None
    document = Document(id=source.id, text=text)
    if unparsed_lines := sorted(parser.unparsed_lines.items()):
        document.extra[constants.UNPARSED_LINES_KEY] = "\n".join(line for _, line in unparsed_lines)
    document.layers = build_layers(parser.spans, parser.relations, events=parser.events)
    yield document


def _strip_uncounted_bom(text: str, lines: list[str]) -> str:
    """Remove the BOM of `text` if the offsets in `lines` show that it was added later. brat counts a BOM."""
    if not text.startswith(BOM):
        return text
    for line in lines:
        _, body, quotation = [*line.rstrip("\r").split("\t", 2), "", ""][:3]
        if match := _SPAN_PATTERN.fullmatch(body):
            begin, end = int(match[2]), int(match[3])
            if text[begin:end] == quotation:
                break
            if text[begin + 1 : end + 1] == quotation:
                return text[1:]
    return text


class _AnnParser:
    """Collects the items of one `.ann` file."""

    def __init__(self, source: Source, text: str | None, event_roles: dict[str, set[str]]) -> None:
        self.source, self.text, self.event_roles = source, text, event_roles
        self.spans: list[OpenItem] = []
        self.relations: list[OpenItem] = []
        self.events: list[OpenItem] = []
        self.unparsed_lines: dict[int, str] = {}
        self.undeclared_fields: set[str] = set()
        self._equivalence_count = 0
        self._malformed_ids: set[str] = set()

    def parse_lines(self, lines: list[str]) -> None:
        field_lines = []
        for line_number, line in enumerate(lines, 1):
            line = line.removesuffix("\r")
            line_id, _, columns = line.partition("\t")
            body, tab, text = columns.partition("\t")
            prefix = line_id[:1] if " " not in line_id else ""
            if prefix == "T" and (match := _SPAN_PATTERN.fullmatch(body)):
                self._add_span(line_id, match, text if tab else None, line_number)
            elif prefix in ("A", "M", "N", "#") and len(words := body.split()) >= (3 if prefix == "N" else 2):
                value = " ".join(words[2:])
                field_lines.append(_FieldLine(line_id, words[0], words[1], value, text, line_number, line))
            elif prefix in ("R", "E", "*") and (link := self._parse_link(line_id, body.split(), line_number)):
                (self.events if prefix == "E" else self.relations).append(link)
            elif line.strip():
                self._report_unparsed_line(line, line_number)
        if field_lines:
            self._attach_fields(field_lines)

    def _attach_fields(self, field_lines: list[_FieldLine]) -> None:
        """Store attributes, normalizations and notes as fields of their target items."""
        items = {item.id: item for item in reversed(self.spans + self.relations + self.events)}
        lines_by_field: dict[tuple[str, str], list[_FieldLine]] = {}
        for line in field_lines:
            if line.target in items:
                field = LABEL_ATTRIBUTE if line.field == LABEL else line.field
                lines_by_field.setdefault((line.target, field), []).append(line)
                if line.id[0] in "N#":
                    self.undeclared_fields.add(field)
            elif line.target not in self._malformed_ids:
                self.unparsed_lines[line.line_number] = line.raw_line
                message, hint = f"there is no item {quote_value(line.target)}", "was it deleted?"
                self.source.report(
                    DANGLING_REFERENCE, line.line_number, message, hint, item=line.id, value=line.target
                )
        for (target, field), lines in lines_by_field.items():
            _add_field(items[target], field, lines)
            if self.source.options.validating:
                items[target].extra |= {
                    f"{FIELD_LINE_PREFIX}{field} {line.value or constants.FLAG_VALUE}": str(line.line_number)
                    for line in lines
                }

    def _add_span(self, item_id: str, match: re.Match[str], quotation: str | None, line: int) -> None:
        label, begin, end, more_fragments = match.groups()
        spans = [create_span(int(begin), int(end), line, quotation)]
        item = create_item(item_id, {LABEL: (label,)}, spans, [], line)
        if more_fragments:
            for begin, end in map(str.split, more_fragments.split(";")[1:]):
                spans.append(create_span(int(begin), int(end), line))
            if quotation is not None:
                split_quotation(item, quotation, constants.FRAGMENT_SEPARATOR, self.text)
        self.spans.append(item)

    def _parse_link(self, item_id: str, words: list[str], line: int) -> OpenItem | None:
        """Return the relation, event or equivalence set in `words`, or None if it is malformed."""
        is_event = item_id[0] == "E"
        if len(words) < (1 if is_event else 3):
            return None
        label, *operands = words
        if item_id[0] == "*":
            self._equivalence_count += 1
            item_id = f"*{self._equivalence_count}"
            arguments = [Argument(target, constants.MEMBER_ROLE) for target in operands]
        else:
            arguments = []
            for operand in words if is_event else operands:
                role, _, target = operand.rpartition(":")
                if not role or not target:
                    return None
                arguments.append(Argument(target, role))
            if is_event:
                label, arguments[0].role = label.rpartition(":")[0], TRIGGER
                _strip_role_numbers(arguments, self.event_roles.get(label, ()))
            elif (roles := tuple([argument.role for argument in arguments])) == constants.BINARY_ROLES:
                arguments[0].role = arguments[1].role = None
            elif roles[::-1] == constants.BINARY_ROLES:
                arguments = [Argument(argument.target) for argument in reversed(arguments)]
        return create_item(item_id, {LABEL: (label,)}, [], arguments, line)

    def _report_unparsed_line(self, line: str, line_number: int) -> None:
        if LINE_START_PATTERN.match(line):
            self._malformed_ids.add(item_id := line.split()[0])
            message, hint = f"{quote_value(line)} cannot be parsed", f"expected {_EXAMPLE_LINES[line[0]]}"
            self.source.report(NOT_WELL_FORMED, line_number, message, hint, item=item_id)
        else:
            self.unparsed_lines[line_number] = line
            message = f"{quote_value(line)} is not an annotation"
            hint = "remove it; a span that crosses a line break is written as two fragments"
            self.source.report(STRAY_LINE, line_number, message, hint, value=line)


def _add_field(item: OpenItem, field: str, lines: list[_FieldLine]) -> None:
    if lines_with_values := [line for line in lines if line.id[0] != "#" or line.text]:
        item.judgements[0].labels[field] = tuple(
            line.text if line.id[0] == "#" else line.value or constants.FLAG_VALUE
            for line in lines_with_values
        )
        item.extra[constants.LINE_IDS_PREFIX + field] = " ".join(line.id for line in lines_with_values)
    for line in lines:
        if line.id[0] == "N" and line.text:
            item.extra[constants.ENTRY_NAME_PREFIX + line.value] = line.text
        elif line.id[0] in "AM" and not line.value:
            item.extra[constants.FLAG_PREFIX + field] = "yes"


def _strip_role_numbers(arguments: list[Argument], declared_roles: Collection[str]) -> None:
    """Change a role such as `Theme2`, which is brat's notation for a second `Theme`, to `Theme`."""
    roles = {argument.role for argument in arguments}
    for argument in arguments:
        if (role := argument.role) and role[-1].isdigit() and role not in declared_roles:
            stem = role.rstrip("0123456789")
            if stem in roles or stem in declared_roles:
                argument.role, argument.extra[NUMBERED_ROLE_KEY] = stem, role
