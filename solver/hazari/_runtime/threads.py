"""Chunks of work on threads, with results in order and memory bounded.

Kernels are serial and release the GIL. Pools live for one call, so a fork inherits none.
"""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()


class _AbandonedError(Exception):
    """Ends a worker whose result nobody waits for any more."""


def spans(total: int, size: int) -> Iterator[range]:
    """Consecutive ranges of at most `size` that cover ``range(total)``."""
    return (range(start, min(start + size, total)) for start in range(0, total, size))


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, on up to `workers` threads. More than the cores would only take memory."""
    workers = min(workers, usable_cores()) if workers > 1 else 1
    remaining = iter(items)
    first = list(islice(remaining, 2 if workers > 1 else 0))
    if len(first) == 2:
        yield from _on_pool(function, chain(first, remaining), workers)
        return
    for item in chain(first, remaining):
        stop_if_abandoned()  # A long chunk is itself a series of short ones.
        yield function(item)


def stop_if_abandoned() -> None:
    """This is how Ctrl-C reaches a worker thread."""
    abandoned = getattr(_worker, "abandoned", None)
    if abandoned is not None and abandoned.is_set():
        raise _AbandonedError


def _on_pool(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(
        workers, initializer=setattr, initargs=(_worker, "abandoned", abandoned)
    )
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        pool.shutdown()
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


# How many threads can really run at once: the cores allowed, within a container's CPU quota.


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, cpu_quota() or allowed or 1)


@functools.cache
def cpu_quota(root: str = "/") -> int | None:
    """The tightest quota on this process's control group or any above it, rounded up to cores."""
    with suppress(OSError, ValueError, LookupError):
        return min(filter(None, map(_quota_of, _control_groups(Path(root)))), default=None)
    return None


def _control_groups(root: Path) -> Iterator[Path]:
    own: dict[str, PurePosixPath] = {}  # by controller, which is "" in version 2
    for line in _lines(root / "proc/self/cgroup"):
        _, controllers, group = line.split(":", 2)
        own |= dict.fromkeys(controllers.split(","), PurePosixPath(group))
    for line in _lines(root / "proc/self/mountinfo"):
        fields = line.split(" ")
        top, mount, kind, options = fields[3], fields[4], fields[-3], fields[-1].split(",")
        if kind == "cgroup2" or (kind == "cgroup" and "cpu" in options):
            path = own.get("" if kind == "cgroup2" else "cpu", PurePosixPath(top))
            # A container may see only its own part of the tree.
            below = path.relative_to(top) if path.is_relative_to(top) else PurePosixPath()
            yield from (root / mount.lstrip("/") / group for group in (below, *below.parents))


def _quota_of(group: Path) -> int | None:
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # No limit reads "max" or -1.
            quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
            if quota > 0 and period > 0:
                return -(-quota // period)
    return None


def _lines(path: Path) -> list[str]:
    return os.fsdecode(path.read_bytes()).splitlines()
