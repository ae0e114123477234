from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("diff", "diff samples/xml samples/jsonl")
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.keep_ids
@options.skip_invalid
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Show what changed between two versions. Exits with 1 if anything did."""
    result = corpus_tools.diff(**arguments)
    printer.print_result(result)
    if result.changes:
        raise click.exceptions.Exit(1)
