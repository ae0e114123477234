"""Checks the format version of a native file."""

from ..messages import quote_value
from ..model import FORMAT_VERSION
from ..reading.rules import SCHEMA_VIOLATION, UNKNOWN_FORMAT
from ..reading.source import Source


def check_version(version: object, source: Source, line: int) -> None:
    """Report a missing `version`, and stop reading `source` if `version` is unsupported."""
    if version is None:
        source.report(SCHEMA_VIOLATION, line, "format is missing", f'give it the value "{FORMAT_VERSION}"')
    elif version != FORMAT_VERSION:
        message = f"the format is {quote_value(version)}, but this release reads {FORMAT_VERSION}"
        source.fail(UNKNOWN_FORMAT, line, message, "a newer release of corpus-tools may read it")
