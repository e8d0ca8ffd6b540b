"""Finding what is really wrong with a Dask cluster."""

import asyncio
import pkgutil
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from hazari._errors import HazariError, quoted, reason_of
from hazari._runtime import progress
from hazari._version import __version__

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
            if version != __version__ and not isinstance(version, OSError):  # which has just died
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
        """Before the work, as a worker with another Dask may die at its first task."""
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
                " and ".join(f"{name} {each[name]}" for name in names) for each in (theirs, ours)
            )
            return f"{holder} has {there}, but this is {here}"
    return ""


def _releases(about: dict[str, Any]) -> dict[str, str]:
    python, dask = (str(about["packages"].get(name)) for name in ("python", "distributed"))
    return {"Dask": dask, "Python": ".".join(python.split(".")[:2])}


def _versions_at(address: str) -> dict[str, dict[str, str]]:
    """Of the scheduler and its workers, without a client, which an older Dask may turn away."""
    import distributed

    found = {}

    async def ask() -> None:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, connection_args=security) as scheduler:
            found["the scheduler"] = _releases(await scheduler.versions())
            workers = await scheduler.broadcast(msg={"op": "versions"}, on_error="ignore")
        found.update(
            {f"worker {quoted(name, 200)}": _releases(each) for name, each in workers.items()}
        )

    # On a thread of its own, as the caller's may be running an event loop.
    with suppress(Exception), ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(ask(), ANSWER_SECONDS / 5)).result()
    return found
