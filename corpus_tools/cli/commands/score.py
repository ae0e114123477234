from typing import Any

import click

from .. import options
from ..output import Printer
from ..scoring_options import add_scoring_options, reject_repeated_stdin

_EXAMPLES = (
    "score --gold samples/isst --system samples/senses/answers --sensemap samples/senses/sensemap",
    "score --gold samples/evaluation/truth.csv --system samples/evaluation/systems/large.csv --errors",
)


@options.make_command("score", *_EXAMPLES)
@click.option(
    "--system", required=True, multiple=True, type=options.PATH, help="The answers to score; may repeat."
)
@add_scoring_options
@click.option("--by", metavar="KEY", help="Group the headline measures by this property of gold.")
@click.option("--errors", is_flag=True, help="List the wrong items with their context.")
@click.option(
    "-o", "--output", metavar="OUT", type=options.PATH, help="Write the wrong items to this CSV file."
)
@options.force
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Score a system against gold, by the task's own measures.

    Each side is a corpus, a key file or a table. --key is the key of the gold corpus.
    """
    from ...analysis.scoring.api import score

    reject_repeated_stdin(*arguments["gold"], *arguments["system"])
    printer.print_result(score(**arguments), err=arguments["output"] == "-")
