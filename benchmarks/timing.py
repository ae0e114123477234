"""Cases and their measurement. Each `bench_` module has `iter_cases(data_directory, temp_directory)`."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import corpus_tools
from corpus_tools.options import StrPath

Workload = list[str] | Callable[[], object]
"""A command to run, or a function to call in this process."""

BARE_XML = """
import pathlib, sys
from lxml import etree
root = pathlib.Path(sys.argv[1])
for path in root.rglob("*.xml") if root.is_dir() else [root]:
    for element in etree.parse(path).iter():
        element.tag, element.attrib, element.text
"""
"""The lower bound for XML: a parse that visits every element."""


@dataclass
class Case:
    """The same work done by the toolkit and by a peer. `goal` is the highest acceptable time ratio."""

    name: str
    workload: Workload
    peer: str
    peer_workload: Workload
    goal: float | None


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None


def make_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "corpus_tools", *map(str, arguments)]


def make_script_command(code: str, *arguments: object) -> list[str]:
    return [sys.executable, "-c", code, *map(str, arguments)]


def make_script_workloads(code: str, path: object) -> tuple[Workload, Workload]:
    """Return `code`, which uses the variable `path`, as a command and as a call in this process."""
    return make_script_command(f"import sys\npath = sys.argv[1]\n{code}", path), partial(
        exec, code, {"path": str(path)}
    )


def make_read_workload(path: StrPath, **options: Any) -> Workload:
    return lambda: deque(corpus_tools.read(path, **options), 0)


def measure_fastest(workloads: Sequence[Workload], repeat: int) -> list[Cost]:
    """Return the fastest of `repeat` interleaved runs of each workload. A round above 6 s is not repeated."""
    rounds = [list(map(measure_cost, workloads))]
    while len(rounds) < repeat and sum(measurement.seconds for measurement in rounds[0]) < 6:
        rounds.append(list(map(measure_cost, workloads)))
    return list(map(min, zip(*rounds, strict=True)))


def measure_cost(workload: Workload) -> Cost:
    """Return the wall time of `workload` and, for a command, the peak memory of its largest process."""
    if callable(workload):
        start = time.perf_counter()
        workload()
        return Cost(time.perf_counter() - start, None)
    # A child's peak memory starts from its parent's, so a small process in between starts the command.
    measured = subprocess.run(
        make_script_command(_MEASURE, *workload), capture_output=True, text=True, check=True
    )
    seconds, kilobytes, status = measured.stdout.split()
    if os.waitstatus_to_exitcode(int(status)) not in (0, 1) or "Traceback" in measured.stderr:
        raise RuntimeError(f"{workload} failed:\n{measured.stderr}")
    return Cost(float(seconds), int(kilobytes) / 1024)


_MEASURE = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss, status)
"""
