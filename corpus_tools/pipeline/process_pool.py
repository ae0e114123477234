"""A pool of worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from ..exceptions import WorkerError
from .executors import Job, WorkerPool, can_fork

T = TypeVar("T")

_worker_job: Job[Any]  # set by `_initialize_worker`, only in the workers


@contextmanager
def create_process_pool(job: Job[T], worker_count: int) -> Iterator[WorkerPool[T]]:
    """Run `job` in `worker_count` local processes, which are killed at the end of the block."""
    pool = _ProcessPool(job, worker_count)
    try:
        yield pool
    except BrokenExecutor as error:
        raise WorkerError("a worker process died, perhaps for lack of memory; try --jobs 1") from error
    finally:
        # A graceful shutdown would wait for abandoned tasks, and forever if a worker dies while sending one.
        pool.kill_workers()


class _ProcessPool(WorkerPool[T]):
    """Wraps `ProcessPoolExecutor`, which hangs if a worker dies while it is sending a result."""

    def __init__(self, job: Job[T], worker_count: int) -> None:
        context = multiprocessing.get_context("fork" if can_fork() else "spawn")
        self.worker_count = worker_count
        # A forked worker inherits `job` without pickling, so it also inherits the loaded resources.
        self.executor = ProcessPoolExecutor(worker_count, context, _initialize_worker, (job,))
        self._processes, self._result_queue = self.executor._processes, self.executor._result_queue

    def submit_task(self, task: object) -> Future[T]:
        return self.executor.submit(_run_local_task, task)

    def wait_for_result(self, future: Future[T]) -> T:
        while not wait([future], timeout=1).done:
            if not all(process.is_alive() for process in self._processes.values()):
                raise BrokenExecutor
        return future.result()

    def kill_workers(self) -> None:
        for process in list(self._processes.values()):
            process.kill()
        # Closing the pipe's last writer ends the executor's blocking read.
        self._result_queue._writer.close()  # type: ignore[attr-defined]
        self.executor.shutdown(cancel_futures=True)


def _initialize_worker(job: Job[Any]) -> None:
    global _worker_job
    _worker_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the parent handles it
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run_local_task(task: object) -> Any:
    return _worker_job(task)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
