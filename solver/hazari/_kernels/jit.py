"""The decorators that compile kernels, and the cache that keeps their machine code.

numba's own cache misses changes in other modules, raises on a truncated file and needs a writable
folder. This one is keyed on every kernel source, checks a digest, and treats any fault as a miss.
"""

import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable
from numpy.typing import NDArray

from hazari._errors import HazariError
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache
from hazari._runtime.threads import hold_across_forks

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]
Record = Any  # one element of a structured array: a single pointer, with constant offsets

# Without numba's runtime there is no reference counting in the loops, and no allocation either.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CACHE_LINE = 64
_DIGEST_SIZE = hashlib.sha256().digest_size

if numba.config.DISABLE_JIT:
    raise HazariError("the solver needs numba's compiler: unset NUMBA_DISABLE_JIT")

hold_across_forks(global_compiler_lock)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _MachineCodeCache(function.__name__)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def new_record(layout: np.dtype[Any]) -> Record:
    """A zeroed record that starts on a cache line, so that vector loads never straddle two."""
    memory = np.zeros(layout.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + layout.itemsize].view(layout)[0]


@functools.cache
def _source_digest() -> str:
    """Covers the kernels and the modules whose constants are compiled into them."""
    sources = sorted((PACKAGE_FOLDER / "_kernels").rglob("*.py"))
    sources += [PACKAGE_FOLDER / "_game" / name for name in ("cards.py", "rules.py")]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


@functools.cache
def _announce_compilation() -> None:
    progress.notice("Compiling what this command needs. It takes a few seconds, once.")


@functools.cache
def _announce_no_cache() -> None:
    progress.notice("The compiled code cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")


class _MachineCodeCache(NullCache):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        self._name = name

    def _path(self, signature: Any, context: Any) -> Path:
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (numba.config.BOUNDSCHECK, numba.config.OPT, context.codegen().magic_tuple())
        identity = repr((_source_digest(), versions, settings, str(signature)))
        folder = Path(numba.config.CACHE_DIR or cache_folder()) / "hazari-kernels"
        return folder / f"{self._name}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context).read_bytes()
        except OSError:
            stored = b""
        digest, payload = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
        if hashlib.sha256(payload).digest() != digest:
            _announce_compilation()
            return None
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        payload = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.target_context)
        if not try_to_cache(path, hashlib.sha256(payload).digest() + payload):
            _announce_no_cache()
