from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("fix", "fix samples/flawed-brat -o repaired")
@options.paths
@options.make_output_option("The file or directory for the repaired copy.")
@click.option("--to", metavar="FORMAT", help="Write this format instead of the input's.")
@options.allow_loss
@options.force
@options.add_check_options
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Write a copy with the fixable findings repaired. Exits with 1 if errors remain."""
    result = corpus_tools.fix(**arguments)
    printer.print_result(result)
    if not result.valid:
        raise click.exceptions.Exit(1)
