"""Local workers and Dask clusters: the same output as one process, and recovery from dead workers."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

import pytest

import corpus_tools
from corpus_tools.model import Document
from corpus_tools.options import Resources
from corpus_tools.pipeline import cluster_pool, process_pool
from support.cli import run_cli
from support.processes import CLI_COMMAND, wait_until, write_large_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_large_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.mark.parametrize(
    "arguments", [["validate", "--json"], ["stats", "--json"], ["convert", "-o", "-", "--to", "jsonl"]]
)
def test_workers_match_single_process_output(corpus, arguments):
    files = sorted(corpus.iterdir())[:8]
    serial_output, parallel_output = (
        subprocess.run([*CLI_COMMAND, *arguments, *files, jobs], capture_output=True, timeout=120).stdout
        for jobs in ("-j1", "-j2")
    )
    assert serial_output == parallel_output != b""


@contextmanager
def start_cluster(worker_count):
    """Yield a cluster whose workers have no nanny, so that none restarts a killed worker during teardown."""
    from distributed import LocalCluster

    with LocalCluster(host="127.0.0.1", n_workers=0, dashboard_address=None) as local_cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local_cluster.scheduler_address]
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        workers = [subprocess.Popen([*command, *options]) for _ in range(worker_count)]
        try:
            wait_until(lambda: len(local_cluster.scheduler.workers) == worker_count)
            yield local_cluster
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def cluster():
    with start_cluster(2) as local_cluster:
        yield local_cluster


def test_cluster_matches_local_output_when_a_worker_dies(corpus, cluster):
    command = [*CLI_COMMAND, "stats", corpus.name, "--json"]
    expected = subprocess.run(command, cwd=corpus.parent, capture_output=True, timeout=120).stdout
    with subprocess.Popen(
        [*command, "--scheduler", cluster.scheduler_address], cwd=corpus.parent, stdout=subprocess.PIPE
    ) as process:
        try:
            busy_workers = wait_until(
                lambda: [worker for worker in list(cluster.scheduler.workers.values()) if worker.processing]
            )
            os.kill(busy_workers[0].pid, signal.SIGKILL)
            assert process.communicate(timeout=120)[0] == expected
        finally:
            process.kill()  # after a timeout, leaving the block would wait for it forever


def test_cluster_reads_slices_of_one_file(tmp_path, cluster, monkeypatch):
    path = tmp_path / "corpus.jsonl"
    corpus_tools.write([Document(id=f"d{index}", text="word " * 20_000) for index in range(40)], path)
    expected = run_cli("stats", path, "--json", "-j1").json
    for module in ("scheduling", "sliced_reading"):  # this process must read nothing
        monkeypatch.delattr(f"corpus_tools.pipeline.{module}.process_group")
    monkeypatch.setattr("corpus_tools.pipeline.scheduling._MIN_STREAMED_BYTES", 1 << 20)
    assert run_cli("stats", path, "--json", "--scheduler", cluster.scheduler_address).json == expected


def count_resource_loads(create_pool):
    """Return how often 20 tasks load a resource, in the pool that `create_pool` returns for their job."""
    resources = Resources()
    # Each task is the `load` argument, and each call of it returns a new value.
    with create_pool(partial(resources.load_once, "lexicon")) as pool:
        futures = [pool.submit_task(uuid4) for _ in range(20)]
        return len({pool.wait_for_result(future) for future in futures})


def test_process_pool_loads_resources_once_per_worker():
    assert count_resource_loads(partial(process_pool.create_process_pool, worker_count=2)) <= 2


def test_cluster_loads_resources_once_per_worker(cluster):
    assert count_resource_loads(partial(cluster_pool.connect_cluster, address=cluster.scheduler_address)) <= 2


def test_cluster_without_workers_is_an_error(corpus, monkeypatch):
    monkeypatch.setattr("corpus_tools.pipeline.cluster_pool._NO_WORKER_TIMEOUT_SECONDS", 1)
    with start_cluster(0) as cluster:
        result = run_cli("stats", corpus, "--scheduler", cluster.scheduler_address)
    assert (result.exit_code, result.stdout) == (1, "") and "no worker left" in result.stderr


DIE_WHILE_SENDING_SCRIPT = """
import os, signal
from multiprocessing.connection import Connection
from corpus_tools.cli import main

def send_partially(connection, data, parent=os.getpid(), send=Connection._send):
    if os.getpid() != parent and len(data) > 1000:
        send(connection, data[:500])
        os.kill(os.getpid(), signal.SIGKILL)
    send(connection, data)

Connection._send = send_partially
main()
"""


def test_pool_reports_worker_that_dies_while_sending_result(corpus):
    command = [sys.executable, "-c", DIE_WHILE_SENDING_SCRIPT, "validate", corpus, "-j2"]
    process = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (
        process.returncode == 1
        and "worker process died" in process.stderr
        and "Traceback" not in process.stderr
    )
