from typing import Any

import click

from .. import options
from ..output import Printer

_SAMPLES = "samples/semeval-asc/english"


@options.make_command(
    "baseline", f"baseline --train {_SAMPLES}-train.xml --test {_SAMPLES}-test.xml -o answers.xml"
)
@click.option(
    "--train", required=True, multiple=True, type=options.PATH, help="The training corpus; may repeat."
)
@click.option("--test", required=True, multiple=True, type=options.PATH, help="The test corpus; may repeat.")
@options.make_output_option(
    "The predictions: .xml, .jsonl, or else a key file for senses or the format of --test."
)
@click.option(
    "--method",
    type=click.Choice(["majority", "svm", "encoder"], case_sensitive=False),
    default="majority",
    help="The most frequent answer, an SVM on lexical features, or a linear model on an encoder's vectors.",
)
@click.option(
    "--model", metavar="NAME|PATH", help="The encoder; a name is downloaded (default: bert-base-uncased)."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="The random seed of the SVM."
)
@options.lexicon
@options.to
@options.allow_loss
@options.force
@options.skip_invalid
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Write a baseline's predictions for score. It predicts genericity, senses and coercion.

    The test corpus is blinded first. --key is the key of the training corpus.
    """
    from ...analysis.baselines.api import baseline

    printer.print_result(baseline(**arguments), err=arguments["output"] == "-")
