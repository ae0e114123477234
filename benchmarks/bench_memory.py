"""Peak memory of `validate` on one large file of a format that is streamed. See the MB columns."""

from collections.abc import Iterator
from pathlib import Path

from inputs import INPUTS, find_small_input
from timing import Case, make_command


def iter_cases(data: Path, temp_directory: Path) -> Iterator[Case]:
    for name in ("semeval-asc", "glml", "semeval-metonymy", "label-studio"):
        commands = []
        for megabytes in (60, 20):
            directory = temp_directory / f"{name}-{megabytes}"
            INPUTS[name][1](find_small_input(name, data), directory, megabytes * 1_000_000)
            commands.append(make_command("validate", directory))
        yield Case(f"validate 60 MB of {name}", commands[0], "20 MB of it", commands[1], 3)
