"""Ctrl-C, killed processes, a full disk and a closed pipe: a prompt exit, with the old output intact."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support.cli import run_cli
from support.files import SAMPLES
from support.processes import CLI_COMMAND, wait_until, write_large_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_large_corpus(tmp_path_factory.mktemp("corpus"))


def list_child_pids(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def restore_default_handlers():
    for signal_number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_DFL)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("output_name", ["out.xml", "out"])
@pytest.mark.parametrize(
    ("recipient", "signal_number", "exit_code", "message"),
    [
        ("all", signal.SIGINT, 130, "interrupted"),
        ("parent", signal.SIGTERM, 143, ""),
        ("all", signal.SIGHUP, 129, ""),
        ("parent", signal.SIGKILL, -9, ""),
        ("worker", signal.SIGKILL, 1, "worker process died"),
    ],
)
def test_convert_keeps_old_output_after_signal(
    corpus, tmp_path, output_name, recipient, signal_number, exit_code, message
):
    old_file = tmp_path / ("out/annotations_xml/0.xml" if output_name == "out" else output_name)
    old_file.parent.mkdir(parents=True, exist_ok=True)
    old_file.write_text("old")
    command = [
        *CLI_COMMAND,
        "convert",
        corpus,
        "-o",
        tmp_path / output_name,
        "--to",
        "sitent" if output_name == "out" else "xml",
        "--force",
        "-j2",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=restore_default_handlers,
    ) as process:
        wait_until(lambda: any(path.is_file() and path.stat().st_size > 1000 for path in tmp_path.rglob("*")))
        workers = list_child_pids(process)
        os.kill({"all": -process.pid, "parent": process.pid, "worker": workers[0]}[recipient], signal_number)
        stderr = process.communicate(timeout=30)[1]
    assert (process.returncode, old_file.read_text()) == (exit_code, "old")
    assert message in stderr and "Traceback" not in stderr
    wait_until(lambda: not any(map(is_running, workers)))
    leftover_files = [path for path in tmp_path.rglob("*") if path.is_file() and path != old_file]
    assert (
        all(".partial/" in str(path) for path in leftover_files) if exit_code == -9 else leftover_files == []
    )


def test_convert_keeps_old_output_when_disk_is_full(corpus, tmp_path):
    (output := tmp_path / "out.xml").write_text("old")
    process = subprocess.run(
        [*CLI_COMMAND, "convert", corpus, "-o", output, "--force"],
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
    )
    assert (
        process.returncode == 2
        and "cannot be written" in process.stderr
        and "Traceback" not in process.stderr
    )
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


@pytest.mark.parametrize("arguments", [["validate", "--all"], ["convert", "-o", "-", "--to", "csv"]])
def test_cli_exits_quietly_on_closed_pipe(corpus, arguments):
    with subprocess.Popen(
        [*CLI_COMMAND, *arguments, corpus], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(timeout=30) == 1
        assert process.stderr.read() == b""


def test_convert_restores_old_files_after_failed_move(tmp_path):
    (tmp_path / "annotations_xml").mkdir()
    (old_file := tmp_path / "annotations_xml/blog_pond.xml").write_text("old")
    (tmp_path / "raw_text").write_text("a file in place of a directory")
    assert run_cli("convert", SAMPLES / "sitent", "-o", tmp_path, "--to", "sitent", "--force").exit_code == 2
    assert (old_file.read_text(), len(list(tmp_path.rglob("*")))) == ("old", 3)
