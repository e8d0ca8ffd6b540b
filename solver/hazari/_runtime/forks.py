"""Forking while another thread is at work in this package.

A child has only the thread that forked, so a lock that any other held stays held for ever. A fork
therefore waits until no call of ours is importing, however deep in pyarrow, or holds NO_FORK.
"""

import _imp
import concurrent.futures.thread  # noqa: F401  (see `guard_forks`)
import gc
import os
import sys
import threading
import time
import traceback
from contextlib import ExitStack
from types import FrameType

_PATIENCE = 60.0  # seconds: the import may be waiting for the very thread that forks
_IMPORTING_MODULES = ("importlib._bootstrap", "_frozen_importlib")

NO_FORK = threading.RLock()  # for brief work under locks that we cannot reach
_forking = threading.local()


def guard_forks() -> None:
    """The latest hook runs first. Those of `logging` and of thread pools take locks that an import
    may need, so both are imported before this is called, and it waits before they take them.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_parent=_release, after_in_child=_release)


def _before_fork() -> None:
    deadline = time.monotonic() + _PATIENCE
    while True:
        with ExitStack() as held:
            held.enter_context(NO_FORK)
            _imp.acquire_lock()  # No new import can start now.
            held.callback(_imp.release_lock)
            is_safe = not any(map(_is_importing_for_us, _other_threads()))
            if is_safe or time.monotonic() > deadline:
                _forking.held = held.pop_all()
                return
        time.sleep(0.005)


def _other_threads() -> list[FrameType]:
    with ExitStack() as cleanup:
        if gc.isenabled():  # Early releases of Python 3.11 can hang if they collect in here.
            gc.disable()
            cleanup.callback(gc.enable)
        frames = sys._current_frames()
    del frames[threading.get_ident()]
    return list(frames.values())


def _is_importing_for_us(innermost: FrameType) -> bool:
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(innermost)]
    is_ours = any(name.startswith("hazari.") for name in modules)
    return is_ours and any(name.startswith(_IMPORTING_MODULES) for name in modules)


def _release() -> None:
    vars(_forking).pop("held", ExitStack()).close()
