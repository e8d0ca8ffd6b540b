"""Running tasks on threads or on a Dask cluster, and finding what is wrong when that fails."""

import logging
import pickle
import pkgutil
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from hazari._errors import HazariError, quoted, reason_of
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map
from hazari._version import __version__

# The cluster's health.

ANSWER_SECONDS = 10.0
SILENT_SECONDS = 15.0  # A worker reports to its scheduler every few seconds.
NO_WORKER_SECONDS = 30.0
_SCHEDULER_SECONDS = 60.0


class ClusterError(Exception):
    """Something is wrong beyond the scheduler, which answers."""


class Workers:
    """Who is at work, as of the last `look`."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._heard: dict[str, tuple[float, float]] = {}  # last, by the scheduler's clock and ours
        self._staffed = time.monotonic()
        self.look()

    def look(self) -> None:
        about = self._client.sync(
            self._client.scheduler.identity, callback_timeout=_SCHEDULER_SECONDS
        )
        now, workers = time.monotonic(), about["workers"]
        for name, worker in workers.items():
            if name not in self._heard or self._heard[name][0] != worker["last_seen"]:
                self._heard[name] = worker["last_seen"], now
        self.frozen = sorted(
            name for name in workers if now - self._heard[name][1] > SILENT_SECONDS
        )
        self.answering = sorted(workers.keys() - self.frozen)
        self.threads: int = sum(workers[name]["nthreads"] for name in self.answering)
        silence = self.frozen and f"worker {quoted(self.frozen[0], 200)} has stopped answering"
        if self.answering:
            self._staffed = now
            if silence:
                progress.notice(f"The {silence}, so the others take its work.")
        elif now - self._staffed > NO_WORKER_SECONDS:
            raise ClusterError(
                silence or f"it has had no workers for {NO_WORKER_SECONDS:.0f} seconds"
            )

    def check_versions(self) -> None:
        """Asked through a function of Python's own, which any worker has."""
        self.look()
        found = {}
        with suppress(TimeoutError):  # One is frozen, which `look` will find.
            found = self._client.run(
                pkgutil.resolve_name,
                "hazari:__version__",
                workers=self.answering,
                on_error="return",
                callback_timeout=ANSWER_SECONDS,
            )
        for name, version in sorted(found.items()):
            # An OSError means that the worker has just died.
            if version != __version__ and not isinstance(version, OSError):
                raise ClusterError(f"{_fault_of(version)} (worker {quoted(name, 200)})")


def _fault_of(version: object) -> str:
    if isinstance(version, ModuleNotFoundError) and version.name == "hazari":
        return f"a worker lacks hazari-solver: install version {__version__} there"
    if isinstance(version, BaseException):
        return f"a worker cannot load hazari-solver: {reason_of(version)}"
    return f"a worker has hazari-solver version {version}, but this is {__version__}"


class Diagnosis:
    def __init__(self, address: str) -> None:
        self._address = address
        self._mismatch = ""

    def compare_versions(self) -> None:
        """Call this before the work, as a worker with another Dask may die at its first task."""
        self._mismatch = _mismatch_among(_versions_at(self._address))
        if self._mismatch:
            progress.notice(f"Dask may fail: {self._mismatch}.")

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        """The scheduler is blamed only if it does not answer."""
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            raise HazariError(self._explanation(error)) from error

    def _explanation(self, error: Exception) -> str:
        where, versions = quoted(self._address, 200), _versions_at(self._address)
        if not versions and isinstance(error, OSError | CancelledError):
            return f"the scheduler at {where} has stopped or cannot be reached"
        cause = "the connection was lost" if isinstance(error, CancelledError) else reason_of(error)
        if mismatch := _mismatch_among(versions) or self._mismatch:
            cause += f"; {mismatch}: make them the same"
        return f"cannot use the cluster at {where}: {cause}"


def _mismatch_among(versions: dict[str, dict[str, str]]) -> str:
    from distributed.versions import get_versions

    ours = _releases(get_versions())
    for holder, theirs in versions.items():
        if names := [name for name in ours if theirs[name] != ours[name]]:
            there, here = (
                " and ".join(f"{name} {releases[name]}" for name in names)
                for releases in (theirs, ours)
            )
            return f"{holder} has {there}, but this is {here}"
    return ""


def _releases(about: dict[str, Any]) -> dict[str, str]:
    python, dask = (str(about["packages"].get(name)) for name in ("python", "distributed"))
    return {"Dask": dask, "Python": ".".join(python.split(".")[:2])}


def _versions_at(address: str) -> dict[str, dict[str, str]]:
    """Ask the scheduler and its workers directly, as an older Dask may turn a client away."""
    import asyncio  # It is slow to import, and a local run does not need it.

    import distributed

    found = {}

    async def ask() -> None:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, connection_args=security) as scheduler:
            found["the scheduler"] = _releases(await scheduler.versions())
            workers = await scheduler.broadcast(msg={"op": "versions"}, on_error="ignore")
        found.update(
            {f"worker {quoted(name, 200)}": _releases(about) for name, about in workers.items()}
        )

    # On a thread of its own, as the caller's may be running an event loop.
    with suppress(Exception), ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(ask(), ANSWER_SECONDS / 5)).result()
    return found


# The tasks.

Work = Callable[[Any], Any]  # a function of the package, which workers find by its name
Runner = Callable[[Work, Iterable[Any]], Iterator[Any]]  # like `map`

_MOST_IN_FLIGHT = 256


def runner_for(scheduler: str | None, threads: int) -> AbstractContextManager[Runner]:
    if scheduler is None:
        return nullcontext(partial(ordered_map, workers=threads))
    return _cluster_runner(scheduler)


@contextmanager
def _cluster_runner(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError as error:
        raise HazariError(
            '--scheduler needs the extra "dask": pip install ".[dask]" in a clone'
        ) from error
    if not isinstance(address, str) or not address.strip():
        raise HazariError(f"the scheduler must be an address, not {quoted(address)}")
    diagnosis = Diagnosis(address)
    with _quiet("distributed", "distributed.client", "tornado.application", "asyncio"):
        with diagnosis.explaining_failure(), warnings.catch_warnings():
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            client = distributed.Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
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

    work: Work
    task: object

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_on_worker, (__version__, pickle.dumps((self.work, self.task)))


def _run_on_worker(version: str, pickled: bytes) -> Any:
    if version != __version__:  # It joined after the others were checked.
        raise RuntimeError(f"it has hazari-solver version {__version__}, but this is {version}")
    work, task = pickle.loads(pickled)
    return work(task)


@dataclass
class _Job:
    number: int
    call: bytes
    future: Any = None


class _Cluster:
    def __init__(self, client: Any, diagnosis: Diagnosis) -> None:
        self._client, self._explaining_failure = client, diagnosis.explaining_failure
        self._pending: deque[_Job] = deque()
        self._only: list[str] | None = None  # the workers to use, while some are frozen
        with self._explaining_failure():
            self._workers = Workers(client)
            self._workers.check_versions()
        diagnosis.compare_versions()

    def run_in_order(self, work: Work, tasks: Iterable[object]) -> Iterator[Any]:
        for number, task in enumerate(tasks):
            self._pending.append(_Job(number, pickle.dumps(_Call(work, task))))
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
                    raise ClusterError(_cause_of(future.exception()))
                try:
                    # A finished result has still to be fetched, perhaps over a slow line.
                    result = future.result(timeout=SILENT_SECONDS if future.done() else 1)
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
