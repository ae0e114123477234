from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("report", "report samples/sitent -o report.html")
@options.paths
@options.make_output_option("The HTML file to write.")
@click.option("--title", help="The page title (default: the name of PATH).")
@options.add_check_options
@options.force
@options.keep_ids
@options.skip_invalid
@options.add_read_options
@options.json
def run_command(as_json: bool, **arguments: Any) -> None:
    """Write an HTML page with findings, plots and agreement."""
    report = corpus_tools.write_report(**arguments)
    Printer(as_json).print_result(report, err=arguments["output"] == "-")
    if not report.complete:
        raise corpus_tools.DataError(
            "the page has findings but no figures: --skip-invalid leaves out what cannot be read"
        )
