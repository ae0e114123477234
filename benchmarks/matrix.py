"""Every command on every format, as a multiple of a bare parse of the same bytes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from inputs import INPUTS, create_inputs
from timing import Case, Workload, make_command, make_read_workload, make_script_workloads, measure_fastest

import corpus_tools

BARE_PARSE = """
import csv, json, pathlib
from lxml import etree
path = pathlib.Path(path)
for file in filter(pathlib.Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
    if file.suffix == ".jsonl":
        records = [json.loads(line) for line in file.open("rb")]
    elif file.suffix in (".xml", ".xmi"):
        for element in etree.parse(file, etree.XMLParser(recover=True)).iter():
            element.items(), (element.text or "").split(), (element.tail or "").split()
    elif file.suffix == ".json":
        records = json.loads(file.read_bytes())
    elif file.suffix == ".csv":
        records = list(csv.reader(file.open(newline="", encoding="utf-8")))
    else:
        records = [line.split() for line in file.open(encoding="utf-8", errors="replace")]
"""
COMMANDS = ("validate", "stats", "convert", "agree", "adjudicate", "score", "baseline", "report")


def iter_validation_cases(data: Path, temp_directory: Path, only: str) -> Iterator[Case]:
    """Yield `validate` on the large input of each format, if the case's name contains `only`."""
    for name in (name for name in INPUTS if only in f"validate {name}, large"):
        large = create_inputs(name, data, temp_directory)[1]
        bare_parse = make_script_workloads(BARE_PARSE, large)[0]
        yield Case(f"validate {name}, large", make_command("validate", large), "bare parse", bare_parse, 6)


def iter_table_lines(data: Path, temp_directory: Path, repeat: int, only: str) -> Iterator[str]:
    """A cell has the command line's ratio and the library's. It is empty where a command does not apply."""
    yield f"| input | floor, s | read | {' | '.join(COMMANDS)} | MB |"
    yield "|---|" + "--:|" * (len(COMMANDS) + 3)
    for name in (name for name in INPUTS if only in name):
        for size, path in zip(("small", "large"), create_inputs(name, data, temp_directory), strict=True):
            yield f"| {name}, {size} | {' | '.join(_iter_cells(path, temp_directory, repeat))} |"


def _iter_cells(path: Path, temp_directory: Path, repeat: int) -> Iterator[str]:
    process_baseline, library_baseline = measure_fastest(
        make_script_workloads(BARE_PARSE, path), max(repeat, 3)
    )
    yield f"{process_baseline.seconds:.2g} / {library_baseline.seconds:.2g}"
    [read] = measure_fastest([make_read_workload(path)], repeat)
    yield _format_ratio(read.seconds / library_baseline.seconds)
    peaks = []
    for arguments, call in _iter_workloads(path, temp_directory):
        try:
            library_cost, process_cost = measure_fastest([call, arguments], repeat)
        except corpus_tools.DataError:
            yield ""
        else:
            peaks.append(process_cost.megabytes)
            process_ratio = _format_ratio(process_cost.seconds / process_baseline.seconds)
            yield f"{process_ratio} / {_format_ratio(library_cost.seconds / library_baseline.seconds)}"
    yield f"{min(peaks):.0f}–{max(peaks):.0f}"


def _iter_workloads(path: Path, temp_directory: Path) -> Iterator[tuple[Workload, Callable[[], object]]]:
    output, page = temp_directory / "out.jsonl", temp_directory / "out.html"
    input_options = {
        "score": ("--gold", path, "--system", path),
        "baseline": ("--train", path, "--test", path),
    }
    outputs = {"convert": output, "adjudicate": output, "baseline": output, "report": page}
    for name in COMMANDS:
        call = partial(
            getattr(corpus_tools, name.replace("report", "write_report")),
            *([path, path] if name in input_options else [path]),
        )
        arguments = make_command(name, *input_options.get(name, [path]))
        if name in outputs:
            arguments += ["-o", str(outputs[name]), "--force"]
            call = partial(call, outputs[name], force=True)
        yield arguments, call


def _format_ratio(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}"
