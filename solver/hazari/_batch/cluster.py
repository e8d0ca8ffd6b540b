"""Running tasks on a Dask cluster."""

import logging
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from hazari._batch import cluster_health as health
from hazari._batch.worker import Done, Task, run_task
from hazari._errors import HazariError, quoted, reason_of
from hazari._version import __version__

Runner = Callable[[Iterable[Task]], Iterator[Done]]

_MOST_IN_FLIGHT = 256


@contextmanager
def cluster_runner(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError as error:
        raise HazariError(
            '--scheduler needs the extra "dask": pip install ".[dask]" in a clone'
        ) from error
    if not isinstance(address, str) or not address.strip():
        raise HazariError(f"the scheduler must be an address, not {quoted(address)}")
    diagnosis = health.Diagnosis(address)
    with _quiet("distributed", "distributed.client", "tornado.application", "asyncio"):
        with diagnosis.explaining_failure(), warnings.catch_warnings():
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            client = distributed.Client(
                address, timeout=health.ANSWER_SECONDS, set_as_default=False
            )
        try:
            yield _Cluster(client, diagnosis).run_in_order
        finally:
            with suppress(Exception):
                client.close(timeout=0.5)


@contextmanager
def _quiet(*names: str) -> Iterator[None]:
    """Dask logs tracebacks that would bury the one line that we print."""
    with ExitStack() as cleanup:
        for logger in map(logging.getLogger, names):
            cleanup.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


@dataclass(frozen=True)
class _Call:
    """Unpickling this runs a task, so Dask is handed only `pickle.loads` and some bytes.

    No code travels, which another version of Python could not run, and the scheduler, which
    unpickles what it is handed, does not need this package.
    """

    task: Task

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_on_worker, (__version__, pickle.dumps(self.task))


def _run_on_worker(version: str, task: bytes) -> Done:
    if version != __version__:  # It joined after the others were checked.
        raise RuntimeError(f"it has hazari-solver version {__version__}, but this is {version}")
    return run_task(pickle.loads(task))


@dataclass
class _Job:
    number: int
    call: bytes
    future: Any = None


class _Cluster:
    def __init__(self, client: Any, diagnosis: health.Diagnosis) -> None:
        self._client, self._explaining_failure = client, diagnosis.explaining_failure
        self._pending: deque[_Job] = deque()
        self._only: list[str] | None = None  # the workers to use, while some are frozen
        with self._explaining_failure():
            self._workers = health.Workers(client)
            self._workers.check_versions()
        diagnosis.compare_versions()

    def run_in_order(self, tasks: Iterable[Task]) -> Iterator[Done]:
        for number, task in enumerate(tasks):
            self._pending.append(_Job(number, pickle.dumps(_Call(task))))
            with self._explaining_failure():
                self._submit(self._pending[-1])
            while len(self._pending) >= min(2 * max(self._workers.threads, 2), _MOST_IN_FLIGHT):
                yield self._next_result()
        while self._pending:
            yield self._next_result()

    def _submit(self, job: _Job) -> None:
        job.future = self._client.submit(
            pickle.loads, job.call, pure=False, priority=-job.number, workers=self._only
        )

    def _next_result(self) -> Any:
        with self._explaining_failure():
            while True:
                future = self._pending[0].future
                if future.status == "error":
                    self._workers.check_versions()
                    raise health.ClusterError(_cause_of(future.exception()))
                try:
                    # A finished result has still to be fetched, perhaps over a slow line.
                    result = future.result(timeout=health.SILENT_SECONDS if future.done() else 1)
                except TimeoutError:
                    self._avoid_frozen_workers()
                except Exception:
                    if future.status != "error":
                        raise
                else:
                    self._pending.popleft()
                    return result

    def _avoid_frozen_workers(self) -> None:
        """Dask itself waits five minutes before it gives their work to others."""
        if self._client.status != "running":
            raise CancelledError
        self._workers.look()
        only = self._workers.answering if self._workers.frozen else None
        if only not in (self._only, []):
            self._only = only
            for job in self._pending:
                self._submit(job)


def _cause_of(error: BaseException) -> str:
    if worker := getattr(error, "last_worker", None):
        return f"workers die on one chunk, last {quoted(worker.address, 200)}: see their logs"
    if isinstance(error, MemoryError):
        return "a worker ran out of memory"
    return f"a chunk failed there: {reason_of(error)}"
