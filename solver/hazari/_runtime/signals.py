"""How the command ends at Ctrl-C, SIGTERM or SIGHUP. The library leaves signals to its caller.

This is the first module that the package imports, so it imports next to nothing itself.
"""

import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_GRACE = 2  # seconds for tidying up, which a full pipe could block for ever

temporary_files: "set[os.PathLike[str]]" = set()  # of every thread
_received: list[int] = []


def unwind_at_signals() -> None:
    """From now on each raises KeyboardInterrupt. Whoever catches it calls `leave_if_signalled`."""
    _handle_with(_unwind)
    report = sys.unraisablehook

    def unraisable(error: "Any") -> None:
        leave_if_signalled()  # It was raised in a finaliser or a callback from C.
        report(error)

    sys.unraisablehook = unraisable


def guard_the_command() -> None:
    """The package takes a tenth of a second to import, before `main` can do anything."""
    if _is_the_command():
        leave_at_signals()


def leave_at_signals() -> None:
    """End at once at a signal. This is for before and after the work, with nothing to unwind."""
    _handle_with(leave)


def leave_if_signalled() -> None:
    if _received:
        leave(_received[0])


def leave(number: int, _: object = None) -> "NoReturn":
    """End with the signal's own status, without waiting for worker threads."""
    from contextlib import suppress

    for path in temporary_files.copy():
        with suppress(OSError):
            os.unlink(path)  # noqa: PTH108
    if number == signal.SIGINT:
        with suppress(OSError):
            os.write(2, b"hazari-solve: interrupted\n")
    # A shell's loop stops only if its command dies by the signal. Windows has no such status.
    if number != signal.SIGINT or os.name == "posix":
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)


def _unwind(number: int, _: object) -> None:
    is_first = not _received
    _received.append(number)
    if is_first:
        if hasattr(signal, "alarm"):
            signal.signal(signal.SIGALRM, lambda *_: leave(number))
            signal.alarm(_GRACE)
        raise KeyboardInterrupt
    # `timeout` and a closing terminal both signal twice, which must not cut the tidying short.
    if not hasattr(signal, "alarm"):
        leave(number)


def _handle_with(handler: "Any") -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handler)


def _is_the_command() -> bool:
    program = sys.argv[0] if sys.argv else ""
    if program == "-m":  # Python is still looking for the module.
        return sys.orig_argv[-len(sys.argv) :][:1] in (["hazari"], ["-mhazari"])
    return os.path.basename(program) in ("hazari-solve", "hazari-solve.exe")  # noqa: PTH119
