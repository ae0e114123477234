import click

from .. import options
from ..output import Printer


@options.make_command("rules", "rules text-mismatch")
@click.argument("codes", metavar="[CODE]...", nargs=-1)
@options.add_print_options
def run_command(printer: Printer, codes: tuple[str, ...]) -> None:
    """List and explain the rules of validate."""
    from ..listings import build_rule_listing

    printer.print_result(build_rule_listing(codes))
