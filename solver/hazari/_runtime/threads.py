"""Chunks of work on threads, with results in order and memory bounded.

Kernels are serial and release the GIL. Pools live for one call, so a fork inherits none.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

from hazari._runtime.cores import usable_cores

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
        # A long chunk is itself a series of short ones, so Ctrl-C reaches it here.
        abandoned = getattr(_worker, "abandoned", None)
        if abandoned is not None and abandoned.is_set():
            raise _AbandonedError
        yield function(item)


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
