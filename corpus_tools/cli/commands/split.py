from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer
from .convert import report_loss


@options.make_command("split", "split samples/semeval-asc -o splits --group verb")
@options.paths
@options.make_output_option("The directory for train, dev and test.")
@click.option("--ratio", metavar="TRAIN:DEV:TEST", default="80:10:10", help="The relative sizes.")
@click.option("--stratify", metavar="FIELD", help="Give each split the same shares of this field's values.")
@click.option("--group", metavar="KEY", help="Keep each value of KEY, such as lemma, in one split.")
@click.option("--seed", type=int, default=0, metavar="N", help="The random seed.")
@click.option("--to", metavar="FORMAT", default="jsonl", help="The output format.")
@options.allow_loss
@options.force
@options.keep_ids
@options.skip_invalid
@options.lexicon
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Split a corpus into train, dev and test sets."""
    with report_loss(printer):
        printer.print_result(corpus_tools.split(**arguments))
