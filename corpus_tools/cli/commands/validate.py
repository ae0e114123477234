from collections import Counter
from typing import Any

import click

import corpus_tools

from ...text import escape_unprintable
from .. import options
from ..output import Printer
from ..progress import hide_progress

_MAX_DISPLAYED_PER_CODE = 10


@options.make_command("validate", "validate samples/sitent")
@options.paths
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option(
    "--all", "show_all", is_flag=True, help=f"Show all findings, not {_MAX_DISPLAYED_PER_CODE} of each code."
)
@click.option("--github", is_flag=True, help="Print findings as GitHub Actions annotations.")
@click.option(
    "--consistency", is_flag=True, help="Report identical words in identical contexts whose gold differs."
)
@click.option("--shared-texts", is_flag=True, help="Report texts that occur in more than one split.")
@options.add_check_options
@options.add_read_options
@options.json
def run_command(as_json: bool, show_all: bool, github: bool, **arguments: Any) -> None:
    """Report every error in a corpus, each with its file and line."""
    printer = Printer(as_json)
    counts: Counter[str] = Counter()
    limit = None if show_all or github else _MAX_DISPLAYED_PER_CODE

    def print_finding(finding: "corpus_tools.Finding") -> bool:
        counts[finding.code] += 1
        if limit is None or counts[finding.code] <= limit:
            hide_progress()
            click.echo(_format_github_annotation(finding) if github else _format_line(finding))
        return False

    result = corpus_tools.validate(keep=None if as_json else print_finding, **arguments)
    hide_progress()
    if as_json:
        printer.print_json(result.as_dict())
    else:
        for code, count in counts.items():
            if limit is not None and count > limit:
                click.echo(f"… and {count - limit:,} more {code}; --all shows them")
        click.secho(result.format_summary(), fg="green" if result.valid else "red", bold=True)
    printer.print_notes(result.get_notes())
    if not result.valid:
        raise click.exceptions.Exit(1)


def _format_line(finding: "corpus_tools.Finding") -> str:
    severity = f": {finding.severity} "
    coloured = click.style(severity, fg="red" if finding.severity == "error" else "yellow")
    line = "\n".join(map(escape_unprintable, finding.format_lines())).replace(severity, coloured, 1)
    return f"{line} [fixable]" if finding.fixable else line


def _format_github_annotation(finding: "corpus_tools.Finding") -> str:
    file = escape_unprintable(finding.file).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    message = escape_unprintable(finding.format_message()).replace("%", "%25")
    return f"::{finding.severity} file={file},line={finding.line},title={finding.code}::{message}"
