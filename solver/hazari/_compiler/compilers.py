"""The processes that compile, of which there is at most one at work for each core.

Each takes a second to start, so it waits a moment for more work before it is stopped.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.spawn import get_executable
from typing import Any

from hazari._compiler.processors import COMPILING_FOR, Processor
from hazari._compiler.units import Code
from hazari._errors import HazariError, printable, reason_of
from hazari._runtime.forks import NO_FORK
from hazari._runtime.threads import usable_cores

_LINGER = 5.0  # seconds


class Compiler:
    """It has a session of its own, so Ctrl-C reaches only us. It ends when its input does."""

    def __init__(self, processor: Processor) -> None:
        self.processor = processor
        if getattr(sys, "frozen", False):  # Its executable would start the whole program again.
            raise HazariError("a frozen program cannot compile: ship it with a filled cache")
        others = {name: text for name, text in os.environ.items() if not name.startswith("NUMBA_")}
        own = {COMPILING_FOR: json.dumps(processor), "OPENBLAS_NUM_THREADS": "1"}
        own["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        command = [get_executable(), "-P", "-W", "ignore", "-m", "hazari._compiler.serve"]
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with NO_FORK:  # until a child would know of its pipes
            try:
                process = subprocess.Popen(
                    command, env=others | own, start_new_session=True, **pipes
                )
            except OSError as error:
                raise HazariError(f"cannot start the compiler: {reason_of(error)}") from error
            self._process = process
            self._pipes: list[Any] = [process.stdin, process.stdout, process.stderr]
            _running.add(self)

    def ask(self, job: object) -> Code:
        jobs, answers, last_words = self._pipes
        try:
            pickle.dump(pickle.dumps(job), jobs)  # The thread that reads it then imports nothing.
            jobs.flush()
            answer: Code | str = pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.kill()
            answer = last_words.read().decode(errors="replace").strip()
        if isinstance(answer, Code):
            return answer
        *_, cause = answer.strip().splitlines() or [f"status {self._process.wait()}"]
        raise HazariError(f"the compiler failed: {printable(cause[:200])}") from RuntimeError(
            answer
        )

    def interrupt(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        _running.discard(self)
        self._process.kill()
        self._process.wait()
        for pipe in self._pipes:
            with suppress(OSError):
                pipe.close()

    def disown(self) -> None:
        """A forked child's copy of the pipes would keep it alive. Their buffers may be locked."""
        self._process.returncode = 0
        for pipe in self._pipes:
            pipe.raw.close()


_running: set[Compiler] = set()
_idle: dict[Compiler, threading.Timer] = {}  # Whoever takes one out owns it.
_cores = threading.Semaphore(usable_cores())


@contextmanager
def compiler_for(processor: Processor) -> Iterator[Compiler]:
    with _cores:
        waiting = (each for each in _idle.copy() if each.processor == processor)
        compiler = next(filter(_claim, waiting), None) or Compiler(processor)
        try:
            yield compiler
        except BaseException:
            compiler.stop()
            raise
        timer = _idle[compiler] = threading.Timer(_LINGER, _retire, [compiler])
        timer.daemon = True
        timer.start()


def _claim(compiler: Compiler) -> bool:
    if timer := _idle.pop(compiler, None):
        timer.cancel()
    return timer is not None


def _retire(compiler: Compiler) -> None:
    if _claim(compiler):
        compiler.stop()


def _start_afresh() -> None:
    global _cores
    _cores = threading.Semaphore(usable_cores())
    _idle.clear()
    while _running:
        _running.pop().disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
