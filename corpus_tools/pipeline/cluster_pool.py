"""A pool of the workers of a Dask cluster."""

import os
import pickle
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..exceptions import UsageError, WorkerError
from ..optional_dependencies import require_extra
from .executors import Job, WorkerPool

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_CONNECT_TIMEOUT_SECONDS = 5
_NO_WORKER_TIMEOUT_SECONDS = 10

_working_directory_lock = threading.Lock()


@contextmanager
def connect_cluster(job: Job[T], address: str) -> Iterator[WorkerPool[T]]:
    """Run `job` on the Dask cluster at `address`. Workers need the toolkit and the same corpus paths."""
    with require_extra("dask"):
        from distributed import Client, KilledWorker
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"--scheduler: no Dask scheduler answers at {address}") from error
    with client:
        try:
            yield _ClusterPool(job, client)
        except KilledWorker as error:
            raise WorkerError("the same files killed several of the cluster's workers") from error


class _ClusterPool(WorkerPool[T]):
    def __init__(self, job: Job[T], client: "Client") -> None:
        self.worker_count = max(1, sum(client.nthreads().values()))
        self._client, self._executor = client, client.get_executor(pure=False)
        # Dask copies a task's result to each worker once. Unlike data from `Client.scatter`, it can be
        # recomputed if all the workers that hold it die.
        self._job_future = client.submit(pickle.loads, pickle.dumps(job), pure=False)

    def submit_task(self, task: object) -> Future[T]:
        future: Future[T] = self._executor.submit(_run_cluster_task, self._job_future, task, Path.cwd())
        return future

    def wait_for_result(self, future: Future[T]) -> T:
        """Time out if no worker is left. Dask reassigns a dead worker's tasks, and would wait forever."""
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < _NO_WORKER_TIMEOUT_SECONDS and not future.cancelled():
            with suppress(TimeoutError):
                return future.result(timeout=1)
            with suppress(OSError, AttributeError):
                if self._client.status == "running" and self._client.nthreads():
                    last_seen = time.monotonic()
        raise WorkerError("the Dask cluster has no worker left")


def _run_cluster_task(job: Job[T], task: object, working_directory: Path) -> T:
    # The threads of a Dask worker share its working directory and the job's caches.
    with _working_directory_lock:
        with suppress(OSError):  # absolute paths do not need it
            os.chdir(working_directory)
        return job(task)
