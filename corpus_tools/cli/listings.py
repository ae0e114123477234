"""The results of the `formats` and `rules` commands."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from ..findings import Rule
from ..formats import Format, import_formats, list_formats
from ..results.base import Result
from ..results.table import Table
from ..validation.api import parse_rule_codes, rules


@dataclass
class FormatListing(Result):
    formats: list[Format]

    def as_dict(self) -> dict[str, Any]:
        descriptions = [
            {
                "name": entry.name,
                "read": entry.reader is not None,
                "write": entry.writer is not None,
                "description": entry.description,
                "holds": entry.holds,
                "released_files": entry.released_files,
            }
            for entry in self.formats
        ]
        return {"formats": descriptions}

    def tables(self) -> list[Table]:
        rows = [
            (entry.name, _format_support(entry.reader), _format_support(entry.writer), entry.description)
            for entry in self.formats
        ]
        return [Table("formats", ["name", "read", "write", "what it is"], rows)]

    def get_notes(self) -> Iterator[str]:
        return (f"The format {name} cannot be loaded: {error}" for name, error in import_formats().items())


@dataclass
class RuleListing(Result):
    rules: list[Rule]

    def as_dict(self) -> dict[str, Any]:
        return {"rules": super().as_dict()["rules"]}

    def tables(self) -> list[Table]:
        rows = [
            (f"{rule.code} *" if rule.unreadable else rule.code, rule.severity, rule.explanation)
            for rule in self.rules
        ]
        note = "* What it finds cannot be read, so other commands stop at it unless given --skip-invalid."
        has_unreadable = any(rule.unreadable for rule in self.rules)
        return [Table("rules", ["code", "severity", "explanation"], rows, note if has_unreadable else None)]


def build_format_listing() -> FormatListing:
    return FormatListing(list_formats())


def build_rule_listing(codes: Collection[str] = ()) -> RuleListing:
    """Return the rules with the given `codes`, or all rules if `codes` is empty."""
    requested = parse_rule_codes(codes)
    return RuleListing([rule for rule in rules() if not requested or rule.code in requested])


def _format_support(component: object) -> str:
    return "yes" if component else "no"
