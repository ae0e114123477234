"""The command line. It parses options and prints; each command is one call into the library."""

import errno
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
from typing import Any, NoReturn

import click

from ..exceptions import CorpusToolsError, UnreadableError
from ..messages import suggest_choice
from ..text import escape_unprintable
from . import commands
from .config import ARGUMENTS_KEY, load_defaults

_MAX_DISPLAYED_FINDINGS = 10


class _LazyCommandGroup(click.Group):
    """Imports only the requested command, and converts exceptions to error messages."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[ARGUMENTS_KEY] = tuple(args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").run_command
            return command
        if not ctx.resilient_parsing and not cmd_name.startswith("-"):
            ctx.fail(f"there is no command {cmd_name}: {suggest_choice(cmd_name, names)}")
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, remaining_args = super().resolve_command(ctx, args)
        if name and not ctx.resilient_parsing:
            ctx.default_map = {name: load_defaults(name, self, ctx)}
        return name, command, remaining_args

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UnreadableError as error:
            for finding in error.findings[:_MAX_DISPLAYED_FINDINGS]:
                click.echo("\n".join(map(escape_unprintable, finding.format_lines())), err=True)
            _exit_with_error(
                "the input has unreadable parts: validate lists them all, and --skip-invalid excludes them", 1
            )
        except CorpusToolsError as error:
            _exit_with_error(error.format_message(), error.exit_code)
        except KeyboardInterrupt:
            _exit_with_error("interrupted", 130)
        except MemoryError:
            _exit_with_error("out of memory", 1)
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when the reader of a pipe has gone
                raise
            _exit_with_error(f"{error.filename or 'the output'}: {error.strerror or error}", 2)


def _exit_with_error(message: str, status: int) -> NoReturn:
    lines = "\n".join(map(escape_unprintable, message.split("\n")))
    click.echo(f"{click.style('error', 'red', bold=True)}: {lines}", err=True)
    raise click.exceptions.Exit(status)


@click.group(
    "corpus-tools",
    cls=_LazyCommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  corpus-tools validate samples/sitent",
)
@click.version_option(package_name="corpus-tools")
def cli() -> None:
    """Validate, convert and count semantically annotated corpora.

    A PATH is a file, a directory, a .zip, a .tar.gz or a .gz; - is standard input.
    """


def main() -> None:
    # Exiting through SystemExit lets `atomic_output` remove its temporary files.
    for signal_number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(signal_number) != signal.SIG_IGN:  # `nohup` ignores SIGHUP
            signal.signal(signal_number, lambda number, _frame: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # pydantic would search every installed package for plug-ins, which no command uses.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Imports and documents have many objects, and no cycles for the collector to free.
    gc.set_threshold(500_000)
    try:
        cli(prog_name="corpus-tools")
    finally:
        gc.freeze()  # spares the interpreter a last collection on its way out
