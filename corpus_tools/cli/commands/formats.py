from .. import options
from ..output import Printer


@options.make_command("formats", "formats")
@options.add_print_options
def run_command(printer: Printer) -> None:
    """List the formats that can be read and written."""
    from ..listings import build_format_listing

    printer.print_result(build_format_listing())
