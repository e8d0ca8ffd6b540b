"""Notices and progress on standard error: a bar in a terminal, an occasional line in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from hazari._runtime.progress import Advance, Listener

_BAR_AFTER = 0.3  # seconds: quick work shows nothing
_LINE_AFTER = 2.0
_LINE_EVERY = 10.0
_COMPILING = "Compiling what this command needs"

_MoveBar = Callable[[float, float | None, str], None]  # given what is done, of what, and words


class StderrListener(Listener):
    def __init__(self) -> None:
        self._said: set[str] = set()
        self._meters: list[_Meter] = []
        self._compiling = _CompilingBar()

    def notice(self, text: str) -> None:
        """A notice comes with a wait, such as compiling, which no rate should count."""
        self._restart_clocks()
        if text not in self._said:
            self._said.add(text)
            print(f"{text}\n", end="", file=sys.stderr, flush=True)  # whole, among threads

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        with ExitStack() as cleanup:
            meter = _Meter(label, total, unit, cleanup)
            self._meters.append(meter)
            cleanup.callback(self._meters.remove, meter)
            yield meter.advance

    @contextmanager
    def compiling(self, part: str) -> Iterator[None]:
        if sys.stderr.isatty():
            with self._compiling.waiting_for(part):
                yield
        else:
            self.notice(f"{_COMPILING}. This happens once.")
            yield
        self._restart_clocks()

    def _restart_clocks(self) -> None:
        for meter in self._meters:
            meter.restart_clock()


class _CompilingBar:
    """One bar for all the parts. Their number grows, as each tells which others it needs."""

    def __init__(self) -> None:
        self._lock, self._cleanup = threading.Lock(), ExitStack()
        self._known: set[str] = set()
        self._awaited: list[str] = []
        self._move: _MoveBar | None = None

    @contextmanager
    def waiting_for(self, part: str) -> Iterator[None]:
        self._change(self._awaited.append, part)
        try:
            yield
        finally:
            self._change(self._awaited.remove, part)

    def _change(self, change: Callable[[str], None], part: str) -> None:
        with self._lock:
            change(part)
            self._known.add(part)
            self._move = self._move or _open_bar(f"{_COMPILING}, once", self._cleanup)
            done, total = len(self._known.difference(self._awaited)), len(self._known)
            self._move(done, total, f"{done} of {total} parts")
            if not self._awaited:
                self._move = None
                self._cleanup.close()


class _Meter:
    def __init__(self, label: str, total: float | None, unit: str, cleanup: ExitStack) -> None:
        self._label, self._total, self._unit, self._cleanup = label, total, unit, cleanup
        self._done = self._done_at_start = self._started = self._due = 0.0
        self._is_timing = False
        self._in_terminal = sys.stderr.isatty()
        self._move_bar: _MoveBar | None = None

    def restart_clock(self) -> None:
        """The rate will be timed afresh from the next advance."""
        self._is_timing = False

    def advance(self, amount: float, share: float | None = None) -> None:
        now = time.monotonic()
        self._done += amount
        if share:
            self._total = self._done / share
        if not self._is_timing:
            self._is_timing, self._started, self._done_at_start = True, now, self._done
            self._due = now + (_BAR_AFTER if self._in_terminal else _LINE_AFTER)
        if now < self._due:
            return
        if self._in_terminal:
            self._move_bar = self._move_bar or _open_bar(self._label, self._cleanup)
            self._move_bar(self._done, self._total, self._status())
        else:
            print(f"{self._label}: {self._status()}", file=sys.stderr, flush=True)
            self._due = now + _LINE_EVERY

    def _status(self) -> str:
        rate = (self._done - self._done_at_start) / (time.monotonic() - self._started)
        speed = f"{rate:,.{0 if rate >= 100 else 1}f} {self._unit}/s"
        if not self._total or not rate:
            return f"{self._done:,.0f} {self._unit}, {speed}"
        left = timedelta(seconds=round(max(self._total - self._done, 0) / rate))
        return f"{min(self._done / self._total, 1):.0%}, {speed}, {left} left"


def _open_bar(label: str, cleanup: ExitStack) -> _MoveBar:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = "{task.description}", BarColumn(bar_width=20), "{task.fields[status]}"
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(label, total=None, status="")
    cleanup.enter_context(bar)
    return lambda done, total, status: bar.update(task, total=total, completed=done, status=status)
