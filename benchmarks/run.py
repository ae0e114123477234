"""Times the toolkit beside its peers, and prints Markdown tables: python benchmarks/run.py [PART]..."""

import compileall
import importlib
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import matrix
from timing import Case, Cost, measure_fastest

PARTS = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "formats"]))
@click.option("--repeat", default=3, help="Runs of each side, taking turns. The fastest counts.")
@click.option("--only", default="", help="Run only the cases whose name holds this.")
@click.option("--all-commands", is_flag=True, help="In `formats`, time every command, size and library call.")
def main(parts: tuple[str, ...], repeat: int, only: str, all_commands: bool) -> None:
    if "CORPUS_TOOLS_DATA" not in os.environ:
        raise click.UsageError("set CORPUS_TOOLS_DATA to the directory of real corpora")
    data = Path(os.environ["CORPUS_TOOLS_DATA"]).resolve()
    # An installed package has its bytecode, and a checkout may not.
    for package in ("corpus_tools", "converters"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    for part in parts or [*PARTS, "formats"]:
        print(f"\n### {part}\n")
        with TemporaryDirectory() as temp_directory:
            arguments = data, Path(temp_directory), repeat, only
            for line in (
                matrix.iter_table_lines(*arguments)
                if part == "formats" and all_commands
                else iter_comparison_lines(part, *arguments)
            ):
                print(line, flush=True)


def iter_comparison_lines(
    part: str, data: Path, temp_directory: Path, repeat: int, only: str
) -> Iterator[str]:
    yield "| work | ours, s | MB | peer | its s | MB | ours / peer | goal |"
    yield "|---|--:|--:|---|--:|--:|--:|---|"
    if part == "formats":
        cases = matrix.iter_validation_cases(data, temp_directory, only)
    else:
        cases = importlib.import_module(f"bench_{part}").iter_cases(data, temp_directory)
    for case in cases:
        if only in case.name:
            yield format_row(case, *measure_fastest([case.workload, case.peer_workload], repeat))


def format_row(case: Case, measured: Cost, peer_measured: Cost) -> str:
    ratio = measured.seconds / peer_measured.seconds
    goal = "" if case.goal is None else f"≤ {case.goal:.3g}" + (" **missed**" if ratio > case.goal else "")
    cells = [case.name, format_cost(measured), case.peer, format_cost(peer_measured), f"{ratio:.2g}", goal]
    return f"| {' | '.join(cells)} |"


def format_cost(measured: Cost) -> str:
    return f"{measured.seconds:.3g} | {round(measured.megabytes) if measured.megabytes else ''}"


if __name__ == "__main__":
    main()
