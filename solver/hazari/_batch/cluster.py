"""Running tasks on a Dask cluster."""

import importlib
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from hazari._batch.totals import Totals
from hazari._batch.worker import Task
from hazari._errors import HazariError, quoted, reason_of
from hazari._version import __version__

Runner = Callable[[Iterable[Task]], Iterator[tuple[bytes, Totals]]]

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 30
_MOST_IN_FLIGHT = 256


@contextmanager
def cluster_runner(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise HazariError(
            '--scheduler needs the extra "dask": pip install ".[dask]" in a clone'
        ) from None
    if not isinstance(address, str) or not address.strip():
        raise HazariError(f"the scheduler must be an address, not {quoted(address)}")
    with _quiet("distributed"), _quiet("distributed.client"), _quiet("tornado.application"):
        with _blaming_the_cluster(address):
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        try:
            with _blaming_the_cluster(address):
                client.run(_on_worker(), None)
            yield partial(_run_in_order, client, address)
        finally:
            with suppress(Exception):
                client.close(timeout=0.5)


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """Dask logs tracebacks that would bury the one line that we print."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _on_worker() -> Callable[[Task | None], Any]:
    """A closure travels by value, so it runs whichever version the worker has, or none."""
    expected = __version__

    def run(task: Any) -> Any:  # Naming a class here would make it travel too.
        try:
            found = importlib.import_module("hazari").__version__
        except ImportError:
            found = "none"
        if found != expected:
            raise RuntimeError(
                f"a worker has hazari-solver version {found}, but this is {expected}"
            )
        from hazari._batch.worker import run_task

        return task and run_task(task)

    return run


def _run_in_order(
    client: Any, address: str, tasks: Iterable[Task]
) -> Iterator[tuple[bytes, Totals]]:
    pending: deque[Any] = deque()
    with _blaming_the_cluster(address):
        in_flight = min(2 * max(sum(client.nthreads().values()), 2), _MOST_IN_FLIGHT)
    for number, task in enumerate(tasks):
        with _blaming_the_cluster(address):
            # Bound in, or Dask would take the task's rows apart looking for futures.
            pending.append(client.submit(partial(_on_worker(), task), pure=False, priority=-number))
        if len(pending) >= in_flight:
            yield _result(client, address, pending.popleft())
    while pending:
        yield _result(client, address, pending.popleft())


def _result(client: Any, address: str, future: Any) -> Any:
    staffed = time.monotonic()
    with _blaming_the_cluster(address):
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            if client.status != "running":
                raise CancelledError
            if client.sync(client.scheduler.ncores, callback_timeout=_CONNECT_SECONDS * 6):
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _NO_WORKER_SECONDS:
                raise RuntimeError(f"it has had no workers for {_NO_WORKER_SECONDS} seconds")


@contextmanager
def _blaming_the_cluster(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError) as error:
        raise HazariError(
            f"the scheduler at {quoted(address, 200)} has stopped or cannot be reached"
        ) from error
    except Exception as error:
        raise HazariError(
            f"cannot use the scheduler at {quoted(address, 200)}: {reason_of(error)}"
        ) from error
