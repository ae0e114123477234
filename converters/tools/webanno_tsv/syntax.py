"""The syntax of WebAnno TSV: header lines, cells and escape sequences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpus_tools.model import LAYOUT_PREFIX

from ..common.utf16 import join_surrogate_pairs

TEXT, SENTENCE_ID = "#Text=", "#Sentence.id="
SPANS, RELATIONS, CHAINS = "#T_SP=", "#T_RL=", "#T_CH="
EMPTY_CELL, UNSET = "_", "*"
LINK_FEATURES = ("referenceRelation", "referenceType")

VERSION = LAYOUT_PREFIX + "version"
HEADER = LAYOUT_PREFIX + "header"
"""The extra that has a layer's line of the header, so that its unused columns are written again."""
COMMENTS = "comments"

_CHARACTER_BY_LETTER = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_LETTER_BY_CHARACTER = {character: letter for letter, character in _CHARACTER_BY_LETTER.items()}


class Column(NamedTuple):
    """A feature. A slot has two columns, for its roles and for its targets of the type `target`."""

    name: str
    link_type: str | None = None
    target: str = ""


@dataclass
class LayerDeclaration:
    """A layer's line of the header. `base` is the type of what a relation joins."""

    prefix: str
    type: str
    columns: list[Column] = field(default_factory=list)
    base: str = ""

    @classmethod
    def parse(cls, line: str) -> "LayerDeclaration | None":
        prefix, (type_name, *names) = line[:6], [name.strip() for name in line[6:].split("|")]
        declaration, remaining = cls(prefix, type_name), filter(None, names)
        for name in remaining:
            if prefix == RELATIONS and name.startswith("BT_"):
                declaration.base = name.removeprefix("BT_")
            elif prefix == SPANS and (slot := re.fullmatch(r"ROLE_[^:]*:([^.]+)_(.+)", name)):
                declaration.columns.append(Column(slot[1], slot[2], next(remaining, "")))
            else:
                declaration.columns.append(Column(name))
        is_complete = type_name and all(column.target for column in declaration.columns if column.link_type)
        if prefix == CHAINS:
            is_complete = is_complete and sorted(name for name, _, _ in declaration.columns) == [
                *LINK_FEATURES
            ]
        has_valid_prefix = prefix in (SPANS, CHAINS) or (prefix == RELATIONS and declaration.base)
        return declaration if is_complete and has_valid_prefix else None

    def __str__(self) -> str:
        names = [
            f"ROLE_{self.type}:{name}_{link_type}|{target}" if link_type else name
            for name, link_type, target in self.columns
        ]
        return f"{self.prefix}{self.type}|" + "|".join([*names, f"BT_{self.base}"] if self.base else names)

    @property
    def width(self) -> int:
        """The number of cells that the layer has in a row, which is at least 1."""
        return sum(2 if column.link_type else 1 for column in self.columns) + bool(self.base) or 1

    @cached_property
    def target_flags(self) -> list[bool]:
        """For each cell of a span layer, whether it holds the targets of a slot."""
        return [flag for column in self.columns for flag in ((False, True) if column.link_type else (False,))]


def get_chain_type(link_type: str) -> str:
    return link_type.removesuffix("Link") + "Chain"


def split_unescaped(cell: str, separator: str) -> list[str]:
    """Split `cell` at each `separator` that is not escaped."""
    if "\\" not in cell:
        return cell.split(separator)
    parts, start = [], 0
    for match in re.finditer(r"\\.|" + re.escape(separator), cell):
        if match[0] == separator:
            parts.append(cell[start : match.start()])
            start = match.end()
    return [*parts, cell[start:]]


@lru_cache(maxsize=1 << 14)
def parse_stacked_values(cell: str) -> tuple[tuple[str, str], ...]:
    """Return the stacked values of `cell`, still escaped, each with the number in its brackets."""
    return () if cell == EMPTY_CELL else tuple(map(split_number, split_unescaped(cell, "|")))


def unstack_cells(declaration: LayerDeclaration, cells: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Return each annotation in a layer's `cells` as its number and its value in every column."""
    if len(cells) == 1:
        return [(number, [value]) for value, number in parse_stacked_values(cells[0])]
    values_by_key: dict[str | int, list[str]] = {}
    stacked: Sequence[tuple[str, str]] = ()
    for cell_index, is_target in enumerate(declaration.target_flags):
        if (cell := cells[cell_index]) == EMPTY_CELL:
            stacked = stacked if is_target else ()
        elif is_target:  # its numbers are those of the targets, so it follows the order of the roles
            keys = [number or index for index, (_, number) in enumerate(stacked)] or [*values_by_key] or [0]
            for key, value in zip(keys, split_unescaped(cell, "|"), strict=False):
                values_by_key.setdefault(key, [UNSET] * len(cells))[cell_index] = value
        else:
            stacked = parse_stacked_values(cell)
            for index, (value, number) in enumerate(stacked):
                if (key := number or index) not in values_by_key:
                    values_by_key[key] = [UNSET] * len(cells)
                values_by_key[key][cell_index] = value
    return [(key if isinstance(key, str) else "", values) for key, values in values_by_key.items()]


def split_number(value: str) -> tuple[str, str]:
    before, bracket, number = value.removesuffix("]").rpartition("[")
    if bracket and value.endswith("]") and number.replace("_", "", 1).isdecimal():
        return before, number
    return value, ""


@lru_cache(maxsize=1 << 14)
def unescape_value(value: str) -> str:
    return re.sub(r"\\([][\\|_;*tnr]|->)", _unescape_match, value) if "\\" in value else value


def escape_value(value: str) -> str:
    return re.sub(r"[][\\|_;*\t\n\r]|->", _escape_match, value)


def unescape_text(text: str, version: str) -> str:
    if "\\" not in text:
        return text
    if version < "3.2":  # which escaped text as Java does a string
        text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescape_match, text)
        return join_surrogate_pairs(text)
    return re.sub(r"\\([\\tnrfb\x00-\x1f])", _unescape_match, text)


def escape_text(text: str) -> str:
    return re.sub(r"[\\\x00-\x0a\x0c-\x1f]", _escape_match, text)


def _unescape_match(match: re.Match[str]) -> str:
    return chr(int(match[1][1:], 16)) if len(match[1]) == 5 else _CHARACTER_BY_LETTER.get(match[1], match[1])


def _escape_match(match: re.Match[str]) -> str:
    return "\\" + _LETTER_BY_CHARACTER.get(match[0], match[0])
