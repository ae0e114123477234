from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("convert", "convert samples/sitent -o judgements.csv")
@options.paths
@options.make_output_option(
    "A file, a directory, or - for standard output. .xml, .jsonl, .csv, .tsv and .parquet imply the format."
)
@options.to
@click.option("--blind", is_flag=True, help="Write a test set: only the text and the task's items.")
@click.option(
    "--keep",
    metavar="NAME",
    multiple=True,
    help="With --blind: keep this metadata key, extra or layer, or original-ids; may repeat.",
)
@options.allow_loss
@options.force
@options.keep_ids
@options.skip_invalid
@options.lexicon
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Convert a corpus to another format. Stops if annotation would be lost."""
    to_stdout = arguments["output"] == "-"
    with report_loss(printer, err=to_stdout):
        printer.print_result(corpus_tools.convert(**arguments), err=to_stdout)


@contextmanager
def report_loss(printer: Printer, *, err: bool = False) -> Iterator[None]:
    """Print the loss table of a `LossError` in the block, and raise an error that names `--allow-loss`."""
    try:
        yield
    except corpus_tools.LossError as error:
        printer.print_result(error.conversion, err=err)
        message = (
            f"nothing was written: {error.conversion.format} cannot hold it all; --allow-loss goes ahead"
        )
        raise corpus_tools.DataError(message) from error
