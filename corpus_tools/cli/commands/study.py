import sys
from typing import Any

import click

from .. import options
from ..options import PATH
from ..output import Printer

_SAMPLE = "study sample samples/study/corpus.jsonl -o sample.xml --nouns 6"
_BUILD = "study build sample.xml -o site --raters 3"

_seed = click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The random seed.")
_language = click.option(
    "--language", default="en", metavar="CODE", help="The language of the text, such as it."
)
_concreteness = click.option(
    "--concreteness", type=PATH, metavar="FILE", help="Concreteness norms, with the columns Word and Conc.M."
)


def _add_shared_options(step: options.Command) -> options.Command:
    return options.force(options.skip_invalid(options.add_read_options(options.add_print_options(step))))


@click.group("study", epilog=options.format_examples(_SAMPLE, _BUILD))
def run_command() -> None:
    """Run a genericity study: sample, build, collect, analyze."""


@run_command.command("sample", cls=options.GroupedCommand, epilog=options.format_examples(_SAMPLE))
@options.paths
@options.make_output_option("The sample, as .xml or .jsonl.")
@click.option("--nouns", type=click.IntRange(1), default=60, metavar="N", help="The number of nouns.")
@_seed
@_language
@click.option("--exclude", type=PATH, metavar="FILE", help="A file of words to exclude, one on each line.")
@_concreteness
@_add_shared_options
def run_sample(printer: Printer, **arguments: Any) -> None:
    """Sample nouns in their sentences. The corpus needs gold genericity labels."""
    from ... import study

    printer.print_result(study.sample(**arguments))


@run_command.command("build", cls=options.GroupedCommand, epilog=options.format_examples(_SAMPLE, _BUILD))
@options.paths
@options.make_output_option("The directory for the site.")
@click.option(
    "--raters",
    type=click.IntRange(1),
    default=30,
    metavar="N",
    help="The number of raters for each item and task.",
)
@click.option("--instructions", type=PATH, metavar="FILE", help="An edited copy of instructions.toml.")
@click.option("--post-to", metavar="URL", help="Post submissions to URL. Without it, raters download them.")
@click.option(
    "--send-to", metavar="TEXT", help="Where raters send a downloaded file. A terminal prompts for it."
)
@click.option(
    "--completion-url", metavar="URL", help="The link shown at the end, such as Prolific's completion URL."
)
@_seed
@_language
@_add_shared_options
def run_build(printer: Printer, **arguments: Any) -> None:
    """Write the slider page, its plan and a Qualtrics survey."""
    from ... import study

    if not (arguments["post_to"] or arguments["send_to"]) and sys.stdin.isatty() and sys.stderr.isatty():
        question = "Where should raters send their file (such as an e-mail address)?"
        arguments["send_to"] = click.prompt(question, default="", show_default=False, err=True) or None
    printer.print_result(study.build(**arguments))


@run_command.command(
    "collect",
    cls=options.GroupedCommand,
    epilog=options.format_examples(
        _SAMPLE,
        _BUILD,
        "study collect sample.xml samples/study/results --site site -o rated.xml",
    ),
)
@click.argument("path", metavar="SAMPLE", type=PATH)
@click.argument("results", metavar="RESULTS...", nargs=-1, required=True, type=PATH)
@click.option(
    "--site", required=True, type=PATH, metavar="DIRECTORY", help="The directory that study build wrote."
)
@options.make_output_option("The rated corpus, as .xml or .jsonl.")
@click.option("--keep-unfinished", is_flag=True, help="Count the ratings of unfinished submissions.")
@click.option("--exclude-rater", metavar="ID", multiple=True, help="Exclude this rater; may repeat.")
@click.option("--exclude-flagged", is_flag=True, help="Exclude the raters who are flagged as careless.")
@options.keep_ids
@_add_shared_options
def run_collect(printer: Printer, **arguments: Any) -> None:
    """Merge result files or a Qualtrics export into the sample."""
    from ... import study

    printer.print_result(study.collect(**arguments))


@run_command.command(
    "analyze",
    cls=options.GroupedCommand,
    epilog=options.format_examples("study analyze samples/study/rated.jsonl -o analysis"),
)
@options.paths
@click.option(
    "-o", "--output", metavar="DIRECTORY", type=PATH, help="The directory for histograms and item means."
)
@click.option(
    "--plots",
    type=click.Choice(["svg", "pdf", "png"], case_sensitive=False),
    default="svg",
    help="The file format of the histograms.",
)
@_concreteness
@_seed
@_language
@_add_shared_options
def run_analyze(printer: Printer, **arguments: Any) -> None:
    """Test the ratings' reliability, and how they predict gold."""
    from ... import study

    printer.print_result(study.analyze(**arguments))
