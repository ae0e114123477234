"""Imports of large libraries, which users install as extras only for the commands that need them."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .exceptions import UsageError


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Turn a `ModuleNotFoundError` in the block into a `UsageError` that says how to install `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        install_command = f'{shlex.quote(sys.executable)} -m pip install "corpus-tools[{extra}]"'
        raise UsageError(f"this needs {error.name}: run {install_command}") from error
