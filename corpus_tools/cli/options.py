"""The arguments and options that commands share."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click
from click.core import ParameterSource

from ..options import Invocation
from .config import ARGUMENTS_KEY
from .output import STYLES, Printer
from .progress import track_progress

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

PATH = click.Path(allow_dash=True, readable=False)
_COLUMN_FLAGS = ("--item", "--annotator", "--value")
SHARED_HEADINGS = ("Input", "Table input", "Selection", "Resources", "Output", "Other options")
"""The headings of the options that commands share, in the order of `--help`."""


class GroupedOption(click.Option):
    """An option that `--help` lists under `heading`."""

    def __init__(self, *args: Any, heading: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.heading = heading


class GroupedCommand(click.Command):
    """A command whose `--help` lists the options under headings, with their defaults."""

    def __init__(self, name: str, **kwargs: Any) -> None:
        super().__init__(name, context_settings={"show_default": True}, **kwargs)

    def group_options(self, ctx: click.Context) -> dict[str, list[click.Option]]:
        """Return the options by heading: the command's own headings first, then `SHARED_HEADINGS`."""
        groups: dict[str, list[click.Option]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, GroupedOption):
                groups.setdefault(option.heading, []).append(option)
            elif isinstance(option, click.Option):
                groups.setdefault("Options" if option in self.params else "Other options", []).append(option)
        shared_groups = {heading: groups.pop(heading) for heading in SHARED_HEADINGS if heading in groups}
        return groups | shared_groups

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, options in self.group_options(ctx).items():
            with formatter.section(heading):
                formatter.write_dl([record for option in options if (record := option.get_help_record(ctx))])


def make_option_group(heading: str) -> Callable[..., Decorator]:
    """Return a variant of `click.option` whose options are listed under `heading`."""
    return partial(click.option, cls=GroupedOption, heading=heading)


def make_command(name: str, *examples: str) -> Callable[[Command], GroupedCommand]:
    """Return the decorator that creates the command `name`, whose help ends with `examples`."""
    return click.command(name, GroupedCommand, epilog=format_examples(*examples))


def _complete_format_name(_ctx: click.Context, _parameter: click.Parameter, incomplete: str) -> list[str]:
    from ..formats import list_formats

    return [
        corpus_format.name for corpus_format in list_formats() if corpus_format.name.startswith(incomplete)
    ]


_input, _table_input, _selection, _resources, _output, _other = map(make_option_group, SHARED_HEADINGS)

paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
force = _output("--force", is_flag=True, help="Overwrite existing output.")
keep_ids = _output("--keep-ids", is_flag=True, help="Do not replace raters' ids with pseudonyms.")
allow_loss = _output("--allow-loss", is_flag=True, help="Write even if the format cannot hold everything.")
to = _output(
    "--to",
    metavar="FORMAT",
    shell_complete=_complete_format_name,
    help="The output format, if the suffix of OUT does not imply it.",
)
skip_invalid = _input("--skip-invalid", is_flag=True, help="Exclude what cannot be read, and count it.")
lexicon = _resources("--lexicon", multiple=True, type=PATH, help="A wordnet or table of senses; may repeat.")
sensemap = _resources("--sensemap", type=PATH, help="A file that groups closely related senses.")
json = _output("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_ignore = _selection("--ignore", metavar="CODE", multiple=True, help="Skip the rule CODE; may repeat.")
_inventory = _resources(
    "--inventory", metavar="NAME|FILE", help="The semantic types: english, italian, glml or a file."
)

_READ_OPTIONS = [
    _input(
        "--from",
        "format",
        metavar="FORMAT",
        shell_complete=_complete_format_name,
        help="The input format, if it is not detected from the content.",
    ),
    _input("--encoding", metavar="NAME", help="The input encoding, if it is neither UTF-8 nor declared."),
    _input("--text", type=PATH, help="The raw text that offsets refer to, or its directory."),
    _input("--key", type=PATH, help="The key file, if it is not beside the corpus."),
    _input("--annotator-from", metavar="REGEX", help="Extract the annotator's name from each file's path."),
    _input("--scale", metavar="LOW:HIGH", help="The scale of the ratings."),
    _table_input("--item", metavar="COLUMN", multiple=True, help="A column of the item's id; may repeat."),
    _table_input("--annotator", metavar="COLUMN", help="The column of the annotator's name, or none."),
    _table_input("--value", metavar="COLUMN", multiple=True, help="A column of values; may repeat."),
    _selection(
        "--where", metavar="KEY=VALUE", multiple=True, help="Select by KEY=VALUE or KEY!=VALUE; may repeat."
    ),
    _selection("--missing", metavar="VALUE", multiple=True, help='A value for "no answer"; may repeat.'),
    _selection("--include-unfinished", is_flag=True, help="Read work that its tool marks as unfinished."),
    _resources("--scheme", type=PATH, help="The project's scheme file (TOML)."),
    _output(
        "--keep-column",
        "keep_columns",
        metavar="NAME",
        multiple=True,
        help="Publish this column or attribute of raters; may repeat.",
    ),
    _other(
        "-j",
        "--jobs",
        type=click.IntRange(0),
        default=0,
        metavar="N",
        help="The number of processes; 0 is automatic.",
    ),
    _other("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at ADDRESS."),
]


def make_output_option(help_text: str) -> Decorator:
    return click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help=help_text)


def format_examples(*commands: str) -> str:
    """Return the epilog of a command's help. The tests run these `commands` in a checkout."""
    return "\b\nExample:\n" + "\n".join(f"  corpus-tools {command}" for command in commands)


def add_check_options(command: Command) -> Command:
    """Add `--ignore` and the options that name the resources to validate against."""
    return _ignore(lexicon(sensemap(_inventory(command))))


def add_read_options(command: Command) -> Command:
    """Add the reading options, which `command` receives as the library's keywords, along with `progress`."""

    @wraps(command)
    def run_with_progress(**arguments: Any) -> Any:
        with track_progress() as progress:
            return command(progress=progress, invocation=_get_invocation(), **arguments)

    decorated: Command = run_with_progress
    for option in reversed(_READ_OPTIONS):
        decorated = option(decorated)
    return decorated


def _get_invocation() -> Invocation:
    ctx = click.get_current_context()
    command = ["corpus-tools"]
    arguments = iter(ctx.meta.get(ARGUMENTS_KEY, ()))
    for argument in arguments:
        if argument in _COLUMN_FLAGS:
            next(arguments, None)
        elif argument.partition("=")[0] not in _COLUMN_FLAGS:
            command.append(argument)
    configured_options = frozenset(
        name for name in ctx.params if ctx.get_parameter_source(name) is ParameterSource.DEFAULT_MAP
    )
    return Invocation(tuple(command), configured_options)


def add_print_options(command: Command) -> Command:
    """Add `--json` and `--table`, which `command` receives as its `printer` argument."""

    @json
    @_output(
        "--table",
        type=click.Choice(STYLES, case_sensitive=False),
        help="Print tables untruncated, in this style.",
    )
    @wraps(command)
    def run_with_printer(as_json: bool, table: str | None, **arguments: Any) -> Any:
        return command(printer=Printer(as_json, table), **arguments)

    return run_with_printer
