from typing import Any

import click

import corpus_tools

from ...exceptions import DataError
from ...messages import quote_value
from .. import options
from ..output import Printer

_measurement = options.make_option_group("Measurement")
_intervals = options.make_option_group("Intervals")
_diagnostics = options.make_option_group("Diagnostics")
_candidate_test = options.make_option_group("Alternative annotator test")


@options.make_command("agree", "agree samples/sitent --field genericity")
@options.paths
@_measurement("--field", metavar="NAME", multiple=True, help="Measure only this field or layer; may repeat.")
@_measurement("--by", metavar="KEY", help="Give one result for each group, as in stats.")
@_measurement(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval", "ratio", "masi"], case_sensitive=False),
    help="The level of measurement. The default is inferred from the field's name and values.",
)
@_measurement(
    "--order", metavar="LABELS", multiple=True, help="The order of labels: low,middle,high; may repeat."
)
@_measurement(
    "--repeats",
    type=click.Choice(["first", "mean", "keep"], case_sensitive=False),
    default="first",
    help="Which of an annotator's repeated judgements of an item count.",
)
@_measurement(
    "--skip-untouched", is_flag=True, help="Exclude a document for an annotator who marked nothing in it."
)
@_intervals(
    "--resample",
    type=click.Choice(["document", "item"], case_sensitive=False),
    default="document",
    help="The resampled unit. Use item if documents are random batches.",
)
@_intervals("--seed", type=click.IntRange(0), default=0, metavar="N", help="The random seed.")
@_diagnostics("--brief", is_flag=True, help="Print only the coefficients.")
@_diagnostics(
    "--disputed",
    type=click.IntRange(0),
    default=10,
    metavar="N",
    help="The number of disputed items to list.",
)
@_diagnostics("--all-pairs", is_flag=True, help="Compare all pairs of annotators, not only the most active.")
@_diagnostics("--target", default=0.8, metavar="R", help="Compute the number of raters for reliability R.")
@_candidate_test(
    "--candidate",
    metavar="NAME",
    multiple=True,
    help="Test whether this annotator, such as a model, could replace one of the others; may repeat.",
)
@_candidate_test(
    "--epsilon",
    type=float,
    metavar="E",
    help="The share of items by which a candidate may trail (default: 0.1).",
)
@options.skip_invalid
@options.add_read_options
@options.add_print_options
def run_command(printer: Printer, **arguments: Any) -> None:
    """Measure agreement, with intervals and diagnostics."""
    result = corpus_tools.agree(**arguments)
    printer.print_result(result)
    if annotator := result.get_sole_annotator():
        raise DataError(
            f"every judgement is by {quote_value(annotator)}, so there is nothing to compare; name the "
            "annotators' columns with --annotator or --value, or their files with --annotator-from"
        )
