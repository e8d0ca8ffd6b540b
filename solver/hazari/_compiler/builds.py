"""Getting the code of some units, and of all that they call: from the cache or from compilers."""

import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, wait
from contextvars import copy_context
from typing import Self

from hazari._compiler import cache
from hazari._compiler.compilers import Compiler, compiler_for
from hazari._compiler.processors import Processor
from hazari._compiler.units import Code, Unit
from hazari._runtime import progress
from hazari._runtime.threads import stop_if_abandoned, usable_cores

_GLANCE = 0.1  # seconds between looks at whether the code is still wanted


class Build:
    """It runs beside other work, with a thread for each job. Leaving its block ends them all.

    With `spares_a_core`, other builds can go on at once.
    """

    def __init__(self, processor: Processor, spares_a_core: bool = False) -> None:
        self._processor = processor
        # A job that only waits for another build must not keep a core idle.
        most = max(1, usable_cores() - 1) if spares_a_core else 2 * usable_cores()
        self._turns = threading.Semaphore(most)
        self._codes: dict[str, Future[Code]] = {}
        self._at_work: set[Compiler] = set()
        self._is_cancelled = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_cancelled.set()
        while unfinished := self._unfinished():
            for compiler in self._at_work.copy():
                compiler.interrupt()
            wait(unfinished, _GLANCE)

    def add_units(self, units: Iterable[Unit]) -> None:
        for unit in units:
            self.add(unit.symbol, unit)

    def add(self, name: str, job: object) -> None:
        """`job` is what a compiler is asked, if the cache lacks that name."""
        future = Future[Code]()
        if self._codes.setdefault(name, future) is future:
            try:
                arguments = self._settle, future, name, job
                threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
            except BaseException:
                del self._codes[name]
                raise

    def codes(self) -> dict[str, Code]:
        """Wait for them all, and give them by name."""
        while unfinished := self._unfinished():
            stop_if_abandoned()
            wait(unfinished, _GLANCE)
        return {name: future.result() for name, future in self._codes.items()}

    def _unfinished(self) -> list[Future[Code]]:
        """A job adds those that it needs before it ends, so the count is checked last."""
        known = self._codes.copy()
        unfinished = [future for future in known.values() if not future.done()]
        return unfinished if unfinished or len(known) == len(self._codes) else self._unfinished()

    def _settle(self, future: Future[Code], name: str, job: object) -> None:
        try:
            code = cache.stored(cache.path_of(self._processor, name)) or self._make(name, job)
            self.add_units(code.needs)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(code)

    def _make(self, name: str, job: object) -> Code:
        path = cache.path_of(self._processor, name)
        with progress.compiling(name), self._turns, cache.turn_to_make(path, self._is_cancelled):
            if not (code := cache.stored(path)):
                cache.keep(path, code := self._compile(job))
            return code

    def _compile(self, job: object) -> Code:
        self._stop_if_cancelled()
        with compiler_for(self._processor) as compiler:
            self._at_work.add(compiler)
            try:
                code = compiler.ask(job)
            finally:
                self._at_work.remove(compiler)
            self._stop_if_cancelled()  # The compiler may have been interrupted all the same.
            return code

    def _stop_if_cancelled(self) -> None:
        if self._is_cancelled.is_set():
            raise CancelledError
