from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("stats", "stats samples/sitent --by genre")
@options.paths
@click.option(
    "--by",
    metavar="KEY",
    help="Group by a metadata key, document, file, folder, or an item property such as lemma.",
)
@click.option(
    "--show", multiple=True, metavar="TITLE", help="Print only this table, such as summary; may repeat."
)
@options.skip_invalid
@options.lexicon
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Count documents, items, annotators and labels."""
    printer.print_result(corpus_tools.stats(**arguments))
