"""Benchmark of `report` against the three commands whose results it displays."""

import subprocess
from functools import partial

from timing import Case, make_command


def run_sequentially(*commands):
    for arguments in commands:
        subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True)


def iter_cases(data_directory, scratch_directory):
    corpus = data_directory / "sitent/annotations_xml"
    separate_commands = partial(
        run_sequentially, *(make_command(name, corpus) for name in ("validate", "stats", "agree"))
    )
    yield Case(
        "report SitEnt",
        make_command("report", corpus, "-o", scratch_directory / "a.html", "--force"),
        "validate, stats and agree",
        separate_commands,
        1.5,
    )
