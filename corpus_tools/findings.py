"""Findings, and the rules that they violate."""

from dataclasses import dataclass
from typing import Literal

from .model import SourceLocation

Severity = Literal["error", "warning"]


@dataclass(slots=True)
class Finding:
    """One violation of a rule.

    Attributes:
        code: The rule's stable code.
        severity: `error` or `warning`.
        file: The name of the file that contains the violation.
        line: The line in `file`, counted from 1.
        document: The document's id, if known.
        item: The item's id, if known.
        value: The offending value, if there is one.
        message: What is wrong.
        hint: How to correct it.
        fixable: Whether `fix` repairs it.
        replacement: The new value that `fix` writes. It is None if `fix` removes a duplicate record.
    """

    code: str
    severity: Severity
    file: str
    line: int
    document: str | None
    item: str | None
    value: str | None
    message: str
    hint: str | None
    fixable: bool = False
    replacement: str | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity} {self.code}: {self.format_message()}"

    def format_lines(self) -> list[str]:
        """Return `str(self)` split at the line breaks of the hint, which lists one command per line."""
        return str(self).rsplit("\n", (self.hint or "").count("\n"))

    def format_message(self) -> str:
        """Return the message and hint. For JSON, where a line may be the whole file, name the record too."""
        hint = self.hint or ""
        message = self.message + (f"; {hint}" if "\n" in hint else f" ({hint})" if hint else "")
        record_names = [
            f"{noun} {name}" for noun, name in (("document", self.document), ("item", self.item)) if name
        ]
        is_json = (
            self.file.lower().removesuffix(".gz").endswith((".json", ".jsonl")) or self.file == "<stdin>"
        )
        return f"{message} [{', '.join(record_names)}]" if record_names and is_json else message


@dataclass(frozen=True, slots=True)
class Rule:
    """A category of finding. Creating a rule registers it in `RULES`.

    `unreadable` means that the reader excludes data, so commands other than `validate` stop.
    """

    code: str
    severity: Severity
    explanation: str
    unreadable: bool = False

    def __post_init__(self) -> None:
        if RULES.setdefault(self.code, self) != self:
            raise ValueError(f"two rules have the code {self.code}")

    def create_finding(
        self,
        file: str,
        line: int | SourceLocation,
        message: str,
        hint: str | None = None,
        *,
        document: str | None = None,
        item: str | None = None,
        value: object = None,
    ) -> Finding:
        """Return a finding of this rule. If `line` is a `SourceLocation`, its file replaces `file`."""
        if isinstance(line, SourceLocation):
            file, line = line
        value_text = None if value is None else str(value)
        return Finding(self.code, self.severity, file, line, document, item, value_text, message, hint)


RULES: dict[str, Rule] = {}
