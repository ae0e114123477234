from typing import Any

import click

import corpus_tools

from .. import options
from ..output import Printer


@options.make_command("schema", "schema", "schema --json", "schema --infer samples/brat")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=options.PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the JSON Schema of jsonl, not the XSD of xml.")
@click.option("--infer", is_flag=True, help="Draft a scheme file from the corpus at PATH.")
@options.skip_invalid
@options.add_read_options
def run_command(as_json: bool, infer: bool, paths: tuple[str, ...], **arguments: Any) -> None:
    """Print the native format's schema, or draft a scheme."""
    from ...native.schema import build_json_schema, build_xsd

    if infer != bool(paths) or (infer and as_json):
        raise click.UsageError("give either --infer PATH..., or --json, or nothing for the XSD")
    if infer:
        Printer().print_text(corpus_tools.infer_scheme(paths, **arguments))
    elif as_json:
        Printer().print_json(build_json_schema())
    else:
        Printer().print_text(build_xsd())
