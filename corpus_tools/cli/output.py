"""Results go to standard output, and notes to standard error."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from ..text import escape_unprintable
from .progress import hide_progress

if TYPE_CHECKING:
    from ..results.base import Result
    from ..results.table import Table

STYLES = ("text", "markdown", "latex", "csv")
_C1_CONTROLS = re.compile(b"\xc2[\x80-\x9f]")


@dataclass
class Printer:
    """Prints results. Without a `style`, tables are plain text and long ones are truncated."""

    as_json: bool = False
    style: str | None = None

    def print_result(self, result: "Result", *, err: bool = False) -> None:
        """Print `result` and its notes. Set `err` if the command writes a corpus to standard output."""
        if self.as_json:
            self.print_json(result.as_dict(), err=err)
        else:
            self.print_tables(result.tables(), err=err)
        self.print_notes(result.get_notes())

    def print_json(self, data: object, *, err: bool = False) -> None:
        from pydantic_core import to_json

        hide_progress()
        # JSON leaves the C1 controls as they are, and some terminals obey them.
        rendered = _C1_CONTROLS.sub(
            lambda match: b"\\u00%02x" % match[0][1], to_json(data, indent=2, inf_nan_mode="null")
        )
        click.echo(rendered, err=err)

    def print_text(self, content: str) -> None:
        """Print `content` as UTF-8, whatever the terminal's encoding."""
        hide_progress()
        click.echo(content.encode(), nl=False)

    def print_tables(self, tables: Iterable["Table"], *, err: bool = False) -> None:
        from ..results.rendering import render_table

        hide_progress()
        tables = [table for table in tables if table.rows]
        for index, table in enumerate(tables):
            rendered = render_table(table, self.style, is_only_table=len(tables) == 1)
            if self.style in (None, "text"):
                title, _, body = rendered.partition("\n")
                rendered = f"{click.style(title, bold=True)}\n{body}"
            click.echo("\n" + rendered if index else rendered, nl=False, err=err)

    def print_notes(self, notes: Iterable[str]) -> None:
        hide_progress()
        for note in notes:
            click.echo(escape_unprintable(note), err=True)
