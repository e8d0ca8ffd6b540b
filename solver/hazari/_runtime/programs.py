"""Talking to other programs, as the engine and the arena do: a JSON object a line."""

import json
import math
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from hazari._errors import HazariError, quoted, reason_of

MAX_LINE = 65_536  # bytes, with the line break
_MAX_DEPTH = 100  # far from where Python could no longer print a value


def read_line(stream: IO[bytes]) -> bytes:
    """A line, or nothing at the end. Of one that is too long, just enough is read to tell."""
    return stream.readline(MAX_LINE + 1)


def line_of(message: dict[str, Any]) -> str:
    return json.dumps(message) + "\n"


def message_in(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise HazariError(f"the line is longer than {MAX_LINE:,} bytes")
    try:
        message = _DECODER.decode(line.decode("utf-8-sig"))
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise HazariError(f"the line is not JSON: {reason_of(error)}") from None
    if not isinstance(message, dict):
        raise HazariError("the line is not a JSON object")
    if line.count(b"[") + line.count(b"{") > _MAX_DEPTH and _depth_of(message) > _MAX_DEPTH:
        raise _too_deep()
    return message


def _too_deep() -> HazariError:
    return HazariError(f"the line is nested more than {_MAX_DEPTH} deep")


def _depth_of(message: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [message]
    while level:
        members = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in members for item in items if isinstance(item, dict | list)]
        depth += 1
    return depth


def _finite(text: str) -> float:
    """Python would read NaN and 1e999, and write them back as what no other parser reads."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{quoted(text)} is not a finite number")
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


# Another program, which answers a line with a line, and ends with all that it has started.

_GLANCE = 0.1  # seconds between looks at whether it still runs
_GRACE = 1.0  # seconds to end by itself, once its input or output has ended


class Program:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._process, self._input = process, process.stdin
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        # Only a thread can wait for a pipe with a time limit on every system.
        threading.Thread(target=self._read, args=[process.stdout], daemon=True).start()

    def ask(self, line: bytes, seconds: float) -> bytes:
        """The next line that it writes, or nothing if it has ended. Raises TimeoutError."""
        with suppress(OSError):  # If it has ended, what it wrote before says more.
            self._input.write(line)
            self._input.flush()
        self._wanted.put(True)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            has_ended = self._process.poll() is not None  # A child may keep its output open.
            with suppress(Empty):
                return self._lines.get(timeout=_GLANCE)
            if has_ended:
                return b""
        raise TimeoutError

    def exit_code(self) -> int | None:
        """The program's exit code, or None if it is still running after a moment."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE)
        return self._process.returncode

    def hang_up(self) -> None:
        self._wanted.put(False)
        with suppress(OSError):
            self._input.close()

    def _read(self, output: IO[bytes]) -> None:
        """Read a line only when asked, so that a flood fills the pipe and not our memory."""
        with output:
            while self._wanted.get():
                self._lines.put(read_line(output))
            self._process.wait()  # Its last words must not meet a closed pipe.


def start(command: str) -> "subprocess.Popen[bytes]":
    """Start it without a shell, in a process group of its own. Raises OSError or ValueError."""
    if not command.strip():
        raise ValueError("the command is empty")
    words = command if sys.platform == "win32" else shlex.split(command)
    pipe = subprocess.PIPE
    return subprocess.Popen(words, stdin=pipe, stdout=pipe, start_new_session=True)


@contextmanager
def talking_to(process: "subprocess.Popen[bytes]") -> Iterator[Program]:
    """If all goes well it has a moment to tidy up. However this ends, nothing of it runs on."""
    program = None
    try:
        program = Program(process)
        yield program
        program.hang_up()
        program.exit_code()
    finally:
        _kill_with_children(process)
        if program:
            program.hang_up()
        process.wait()


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    process.kill()
