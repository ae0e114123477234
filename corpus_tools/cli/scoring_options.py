"""The options that `score` and `compare` share."""

import click

from . import options

_answers = options.make_option_group("Choice of answers")

_SCORING_OPTIONS = [
    click.option(
        "--gold",
        required=True,
        multiple=True,
        type=options.PATH,
        help="A corpus, key file or table; may repeat.",
    ),
    _answers("--field", metavar="NAME", help="The field or layer to score, if there are several."),
    _answers("--gold-annotator", metavar="NAME", help="Take this annotator's answers as gold."),
    _answers("--system-annotator", metavar="NAME", help="Score this annotator's answers."),
    _answers("--gold-value", metavar="COLUMN", help="The table column of the gold values."),
    _answers("--system-value", metavar="COLUMN", help="The table column of a system's values."),
    click.option("--train", type=options.PATH, help="The training corpus, to score unseen multiwords."),
    click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The random seed."),
    options.sensemap,
    options.skip_invalid,
]


def add_scoring_options(command: options.Command) -> options.Command:
    for option in reversed(_SCORING_OPTIONS):
        command = option(command)
    return command


def reject_repeated_stdin(*paths: str) -> None:
    if paths.count("-") > 1:
        raise click.UsageError("only one side can be standard input")
