"""Distribution of input groups over workers, with the results in input order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ..model import Document
from ..options import ExecutionOptions, ReadOptions
from ..reading.slices import MIN_SLICE_BYTES, FileSlice
from .executors import Job, WorkerPool, can_fork, count_cores
from .input_groups import DocumentResult, InputGroup, process_group
from .sliced_reading import SliceResult, can_slice, iter_slices, merge_slices, process_slice

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
U = TypeVar("U")

_MIN_PARALLEL_BYTES = 3 << 20
_MAX_BATCH_BYTES = 1 << 20
# A worker returns a whole batch at once, so a larger group is cut, or else streamed in this process.
_MIN_STREAMED_BYTES = 16 << 20
# Opening a file costs about as much as reading this many bytes.
_FILE_COST_BYTES = 4 << 10
_QUEUED_TASKS_PER_WORKER = 3


class _Batch(NamedTuple):
    groups: list[InputGroup]
    size: int


@dataclass(frozen=True)
class _ReadJob(Generic[T]):
    """What a worker receives once. A task is an index into `batches`, so archives stay open, and a slice."""

    batches: list[_Batch]
    options: ReadOptions
    process_document: Callable[[Document], T]

    def iter_results(self, batch_index: int) -> Iterator[DocumentResult[T]]:
        for group in self.batches[batch_index].groups:
            yield from process_group(group, self.options, self.process_document)

    def __call__(self, task: tuple[int, FileSlice | None]) -> list[DocumentResult[T]] | SliceResult[T] | None:
        batch_index, file_slice = task
        if file_slice is None:
            return list(self.iter_results(batch_index))
        return process_slice(
            self.batches[batch_index].groups[0], file_slice, self.options, self.process_document
        )


def process_groups(
    groups: Sequence[InputGroup],
    options: ReadOptions,
    execution: ExecutionOptions,
    process_document: Callable[[Document], T],
    *,
    parallel: bool,
) -> Iterator[DocumentResult[T]]:
    """Yield the result of `process_document` for each document of `groups`, in input order.

    With `parallel`, `process_document` and its return values must be picklable.
    """
    job = _ReadJob(list(_split_into_batches(groups)), options, process_document)
    total_bytes, completed_bytes = sum(batch.size for batch in job.batches), 0
    sliced_indices = _select_sliced_batches(job, execution.jobs or count_cores()) if parallel else set()
    task_costs = {
        index: batch.size + len(batch.groups) * _FILE_COST_BYTES
        for index, batch in enumerate(job.batches)
        if batch.size < _MIN_STREAMED_BYTES and index not in sliced_indices
    }
    slice_count = sum(job.batches[index].size for index in sliced_indices) // MIN_SLICE_BYTES
    costs = [*task_costs.values(), *[MIN_SLICE_BYTES] * slice_count]
    run_task: Job[Any] = job  # the type of the result depends on the task
    with _create_pool(run_task, execution, costs) if parallel else nullcontext() as pool:
        pending = deque(task_costs)
        in_flight: dict[int, Future[Any]] = {}
        for index, batch in enumerate(job.batches):
            while pool and pending and pending[0] < index + _QUEUED_TASKS_PER_WORKER * pool.worker_count:
                next_index = pending.popleft()
                in_flight[next_index] = pool.submit_task((next_index, None))
            results: Iterable[DocumentResult[T]]
            if pool and index in sliced_indices:
                slice_results = _iter_slice_results(job, index, pool)
                results = merge_slices(slice_results, batch.groups[0], options, process_document)
            elif pool and index in in_flight:
                results = pool.wait_for_result(in_flight.pop(index))
            else:
                results = job.iter_results(index)
            for result in results:
                yield result
                if execution.progress and result.results:
                    execution.progress(completed_bytes + min(result.position, batch.size), total_bytes)
            completed_bytes += batch.size


def _select_sliced_batches(job: _ReadJob[T], worker_count: int) -> set[int]:
    """Return the indices of the files that exceed a task's limit, or one worker's share of the input."""
    worker_share = sum(batch.size for batch in job.batches) // max(worker_count, 2)
    min_size = min(max(worker_share, _MIN_PARALLEL_BYTES), _MIN_STREAMED_BYTES)
    return {
        index
        for index, batch in enumerate(job.batches)
        if batch.size >= min_size and len(batch.groups) == 1 and can_slice(batch.groups[0], job.options)
    }


def _iter_slice_results(
    job: _ReadJob[T], batch_index: int, pool: WorkerPool[Any]
) -> Iterator[SliceResult[T] | None]:
    """Yield the result of each slice of a batch's only file. The file is cut while the workers read."""
    futures: deque[Future[Any]] = deque()
    for file_slice in iter_slices(job.batches[batch_index].groups[0], job.options):
        futures.append(pool.submit_task((batch_index, file_slice)))
        if len(futures) > _QUEUED_TASKS_PER_WORKER * pool.worker_count:
            yield pool.wait_for_result(futures.popleft())
    while futures:
        yield pool.wait_for_result(futures.popleft())


def map_in_processes(
    function: Callable[[U], T], tasks: Sequence[U], jobs: int | None, *, input_sizes: Sequence[int] = ()
) -> Iterator[T]:
    """Yield `function(task)` for each of `tasks`, in order.

    `input_sizes` has the number of bytes that each task reads. By default, each task justifies a process.
    """
    costs = input_sizes or [_MIN_PARALLEL_BYTES] * len(tasks)
    with _create_pool(function, ExecutionOptions(jobs), costs) as pool:
        if pool:
            yield from map(pool.wait_for_result, [pool.submit_task(task) for task in tasks])
        else:
            yield from map(function, tasks)


def _split_into_batches(groups: Sequence[InputGroup]) -> Iterator[_Batch]:
    batch_groups: list[InputGroup] = []
    batch_size = 0
    for group in groups:
        group_size = group.size
        if batch_groups and batch_size + group_size + len(batch_groups) * _FILE_COST_BYTES > _MAX_BATCH_BYTES:
            yield _Batch(batch_groups, batch_size)
            batch_groups, batch_size = [], 0
        batch_groups.append(group)
        batch_size += group_size
    if batch_groups:
        yield _Batch(batch_groups, batch_size)


def _create_pool(
    job: Job[T], execution: ExecutionOptions, task_costs: Sequence[int]
) -> AbstractContextManager[WorkerPool[T] | None]:
    """Return the pool that `execution` requests. The context gives None if one process is enough."""
    if execution.scheduler:
        from .cluster_pool import connect_cluster

        return connect_cluster(job, execution.scheduler)
    worker_count = execution.jobs
    if not worker_count:
        is_worthwhile = sum(task_costs) >= _MIN_PARALLEL_BYTES and (execution.jobs == 0 or can_fork())
        worker_count = count_cores() if is_worthwhile else 1
    worker_count = min(worker_count, len(task_costs))
    if worker_count <= 1:
        return nullcontext()
    from .process_pool import create_process_pool

    return create_process_pool(job, worker_count)
