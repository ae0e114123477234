"""Reads sensemaps, which group closely related senses under one parent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..exceptions import DataError, UnreadableError
from ..findings import Finding
from ..messages import quote_value
from ..options import ReadOptions, StrPath
from ..reading.source import Source
from .rules import MALFORMED_SENSEMAP, SENSEMAP_CYCLE, SENSEMAP_TWO_PARENTS
from .sense_ids import parse_sense

_MAX_DISPLAYED_SENSES = 12


class ParentSense(NamedTuple):
    """The parent of a sense, its declared number of children, and the line that declares it."""

    sense: str
    child_count: int
    line: int


@dataclass
class Sensemap:
    """The parent of each sense that has one. Ids are written as in a key file, with `_` for a space."""

    file: str
    parents: dict[str, ParentSense] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def iter_ancestors(self, sense: str) -> Iterator[ParentSense]:
        """Yield the ancestors of `sense`, nearest first. A cycle is traversed once."""
        visited = {sense}
        while (parent := self.parents.get(sense)) and (sense := parent.sense) not in visited:
            visited.add(sense)
            yield parent

    def get_root(self, sense: str) -> str:
        """Return the highest ancestor of `sense`, or `sense` itself. All senses of a cycle have one root."""
        return self._roots_and_cycles[0].get(sense, sense)

    @property
    def cycles(self) -> list[list[str]]:
        return self._roots_and_cycles[1]

    def iter_cycle_findings(self) -> Iterator[Finding]:
        """Yield a finding for each cycle. They are not in `findings`, because scoring tolerates cycles."""
        for cycle in self.cycles:
            line = max(self.parents[sense].line for sense in cycle)
            displayed = cycle[:_MAX_DISPLAYED_SENSES]
            if len(cycle) > len(displayed):
                displayed.append("…")
            message = f"{cycle[0]} is its own ancestor: {' → '.join([*displayed, cycle[0]])}"
            hint = "leave one of them without a parent"
            yield SENSEMAP_CYCLE.create_finding(self.file, line, message, hint, value=cycle[0])

    @cached_property
    def _roots_and_cycles(self) -> tuple[dict[str, str], list[list[str]]]:
        roots: dict[str, str] = {}
        cycles = []
        for sense in self.parents:
            path: dict[str, int] = {}
            while sense in self.parents and sense not in roots and sense not in path:
                path[sense] = len(path)
                sense = self.parents[sense].sense
            if sense in path:
                cycles.append(list(path)[path[sense] :])
            roots.update(dict.fromkeys(path, roots.get(sense, sense)))
        return roots, cycles


def read_sensemap(path: StrPath, options: ReadOptions) -> Sensemap:
    """Read the sensemap at `path`. A line is a single sense, or `child N parent [N grandparent ...]`."""
    source = Source.from_path(path, options)
    sensemap = Sensemap(source.file.name, findings=source.findings)
    try:
        lines = re.split(r"\r\n?|\n", source.read_text())
    except UnreadableError as error:
        raise DataError(f"the sensemap cannot be read: {error.format_message()}") from error
    for line_number, line in enumerate(lines, 1):
        if (fields := _split_line(line.partition("!!")[0].strip())) is None:
            message = f"{quote_value(line.strip())} is not a valid sensemap line"
            hint = "write a sense, the number of its parent's children, and its parent"
            source.report(MALFORMED_SENSEMAP, line_number, message, hint, value=line.strip())
            continue
        for child, child_count, parent in zip(fields[::2], fields[1::2], fields[2::2], strict=False):
            first = sensemap.parents.setdefault(child, ParentSense(parent, int(child_count), line_number))
            if first.sense != parent:
                message = f"{child} is put under {parent}, but under {first.sense} on line {first.line}"
                source.report(SENSEMAP_TWO_PARENTS, line_number, message, "keep one of the two", value=child)
    return sensemap


def _split_line(line: str) -> list[str] | None:
    """Return the alternating senses and child counts of `line`, or None if it is malformed."""
    fields = [] if line.startswith("#") else line.split()
    has_counts = all(re.fullmatch(r"[1-9]\d{0,8}", value) for value in fields[1::2])
    if not fields or (len(fields) % 2 and has_counts):
        return fields
    fields = re.split(r"\s([1-9]\d{0,8})\s", " ".join(fields))  # A multiword lemma may contain spaces.
    if all(
        parse_sense(sense).notation == "dotted" and not re.search(r"\.\d+ ", sense) for sense in fields[::2]
    ):
        return [value.replace(" ", "_") for value in fields]
    return None
