from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("concordance", "concordance samples/sitent --where genericity=GENERIC")
@options.paths
@click.option(
    "--width",
    type=click.IntRange(0),
    default=30,
    metavar="N",
    help="The context on each side, in characters.",
)
@options.skip_invalid
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Show the items that --where selects in their context."""
    printer.print_result(corpus_tools.concordance(**arguments))
