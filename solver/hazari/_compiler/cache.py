"""The one cache of compiled code. Whatever is missing or damaged there is compiled again."""

import hashlib
import os
import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import llvmlite

from hazari._compiler.processors import Processor
from hazari._compiler.units import Code
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache

_COMPILED_FROM = ("_compiler", "_game", "_kernels", "_odds", "_embed")
_DIGEST_SIZE = hashlib.sha256().digest_size
_PATIENCE = 120  # seconds: another process may have been suspended while it compiled
_GLANCE = 0.05  # seconds

_without_a_file: dict[Path, Code] = {}


@cache
def source_digest() -> str:
    """Covers the kernels and every module whose constants are compiled into them."""
    folders = (sorted((PACKAGE_FOLDER / folder).rglob("*.py")) for folder in _COMPILED_FROM)
    sources = (source.read_bytes() for folder in folders for source in folder)
    return hashlib.sha256(b"".join(sources)).hexdigest()


def path_of(processor: Processor, name: str) -> Path:
    identity = repr((source_digest(), llvmlite.__version__, processor))
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / "hazari-code"
    return folder / hashlib.sha256(identity.encode()).hexdigest()[:16] / name


def stored(path: Path) -> Code | None:
    with suppress(OSError, ImportError):  # A pickle may name a module of another numpy.
        content = path.read_bytes()
        if _digest(path, content[_DIGEST_SIZE:]) == content[:_DIGEST_SIZE]:
            return Code(*pickle.loads(content[_DIGEST_SIZE:]))
    return _without_a_file.get(path)


def keep(path: Path, code: Code) -> None:
    content = pickle.dumps(code)
    if not try_to_cache(path, _digest(path, content) + content):
        _without_a_file[path] = code
        progress.notice("The code cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")


def _digest(path: Path, content: bytes) -> bytes:
    """It covers the name too, so that a whole file in the wrong place is not run."""
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + content).digest()


@contextmanager
def turn_to_make(path: Path, is_cancelled: threading.Event) -> Iterator[None]:
    """Wait while another thread or process makes it. Without a lock, work is only done twice."""
    import filelock

    lock, deadline = filelock.FileLock(f"{path}.lock"), time.monotonic() + _PATIENCE
    with suppress(OSError, NotImplementedError):
        path.parent.mkdir(parents=True, exist_ok=True)
        while not (lock.is_locked or is_cancelled.is_set() or time.monotonic() > deadline):
            with suppress(filelock.Timeout):
                lock.acquire(_GLANCE)
    try:
        yield
    finally:
        lock.release()
