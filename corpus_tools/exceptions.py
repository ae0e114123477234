"""The exceptions that the toolkit raises. `LossError` is defined in `conversion.api`."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `findings` imports the model, which `--help` does not need
    from .findings import Finding


# A quoted value and a full command are matched too, so that the flags in them stay as they are.
_FLAG_PATTERN = re.compile(
    r'(?<!\S)"[^"\n]*"|\bcorpus-tools [a-z]+ [^\n;]*'
    r"|(?<![^\s(])--(?P<name>[a-z]+(?:-[a-z]+)*)\b(?![./]\w)"
)
_KEYWORDS_BY_FLAG = {"from": "format", "keep-column": "keep_columns"}


def _format_keyword(match: re.Match[str]) -> str:
    name = match["name"]
    return f"`{_KEYWORDS_BY_FLAG.get(name, name.replace('-', '_'))}`" if name else match[0]


class CorpusToolsError(Exception):
    """The base class of the toolkit's exceptions. `exit_code` is the command line's exit code for it."""

    exit_code = 1

    def format_message(self) -> str:
        """Return the message for the command line, which names options by their flags."""
        return super().__str__()

    def __str__(self) -> str:
        """Return the message for a program, which names options by their keywords."""
        return _FLAG_PATTERN.sub(_format_keyword, self.format_message())


class UsageError(CorpusToolsError):
    """The call is invalid: a bad option, a missing path, or an output that cannot be written."""

    exit_code = 2


class UnusedOptionError(UsageError):
    """No input's reader uses the options whose keywords are `names`."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = list(names)


class UnknownKeyError(UsageError):
    """The input does not have the `keys` of some `where` conditions."""

    def __init__(self, message: str, keys: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.keys = list(keys)


class DataError(CorpusToolsError):
    """The data does not permit the requested operation."""


class UnreadableError(DataError):
    """A file or record cannot be read.

    Args:
        findings: The location and cause of each failure. They are available as `findings`.
    """

    def __init__(self, findings: Sequence["Finding"]) -> None:
        super().__init__(findings)
        self.findings = findings

    def format_message(self) -> str:
        return "\n".join(map(str, self.findings))


class WorkerError(CorpusToolsError):
    """A worker process terminated before it finished its files."""
