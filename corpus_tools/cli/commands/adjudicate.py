from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer

_aggregation = options.make_option_group("Aggregation")
_ties = options.make_option_group("Ties")


@options.make_command("adjudicate", "adjudicate samples/sitent -o gold.xml")
@options.paths
@options.make_output_option("The corpus with gold added. Its suffix implies the format.")
@_aggregation(
    "--method",
    type=click.Choice(["majority", "dawid-skene"]),
    default="majority",
    help="How labels are aggregated. dawid-skene weighs annotators by their estimated confusion.",
)
@_aggregation(
    "--threshold",
    type=float,
    metavar="P",
    help="With dawid-skene: treat an item below confidence P as a tie.",
)
@_aggregation(
    "--level",
    multiple=True,
    metavar="[FIELD=]LEVEL",
    help="The level of numbers: nominal (vote) or interval (mean); may repeat.",
)
@_aggregation(
    "--skip-untouched", is_flag=True, help="An annotator who marked nothing in a document has no vote there."
)
@_ties("--decisions", multiple=True, type=options.PATH, help="A worksheet with decisions; may repeat.")
@_ties("--worksheet", type=options.PATH, help="The CSV file for ties (default: OUT.worksheet.csv).")
@_aggregation("--replace-gold", is_flag=True, help="Replace existing gold.")
@_aggregation("--absolute", is_flag=True, help="Require more than half of the votes.")
@_aggregation("--vote", is_flag=True, help="Vote on numbers instead of averaging them.")
@options.to
@options.allow_loss
@options.force
@options.keep_ids
@options.skip_invalid
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Add gold by majority, mean or Dawid-Skene. Ties are written to a worksheet."""
    printer.print_result(corpus_tools.adjudicate(**arguments), err=arguments["output"] == "-")
