"""The interface of worker pools. `process_pool` and `cluster_pool` are imported only to create one.

A pool runs one job, a function of one argument. Each worker receives the job once and keeps it between
tasks, so whatever the job caches, such as a lexicon, is loaded at most once per process.
"""

import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
Job = Callable[[Any], T]


class WorkerPool(Protocol[T]):
    """Runs its job on up to `worker_count` tasks at once."""

    worker_count: int

    def submit_task(self, task: object) -> "Future[T]":
        """Schedule a call of the job with the argument `task`."""

    def wait_for_result(self, future: "Future[T]") -> T:
        """Return the result of `future`, or raise if the workers that could compute it have died."""


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def can_fork() -> bool:
    import multiprocessing

    # The other start methods import the caller's script again, which few scripts allow for.
    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.parent_process()
