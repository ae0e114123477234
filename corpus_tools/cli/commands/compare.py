from typing import Any

import click

from .. import options
from ..output import Printer
from ..scoring_options import add_scoring_options, reject_repeated_stdin

_EXAMPLE = "compare --gold samples/evaluation/truth.csv samples/evaluation/systems --measure macro.f1"


@options.make_command("compare", _EXAMPLE)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.PATH)
@click.option("--measure", metavar="NAME", help="The measure to rank by, such as accuracy or macro.f1.")
@add_scoring_options
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Rank systems, with intervals and paired tests.

    A SYSTEM is a file or a directory. A single directory contains the systems, and in a table with several
    annotators each of them is a system.
    """
    from ...analysis.scoring.comparison import compare

    reject_repeated_stdin(*arguments["gold"], *arguments["systems"])
    printer.print_result(compare(**arguments))
