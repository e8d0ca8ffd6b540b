"""The cache that keeps kernels' machine code, and every use of numba's internals that it needs.

numba's own cache misses changes in other modules, raises on a truncated file and needs a writable
folder. This one is keyed on every kernel source, checks a digest, and treats any fault as a miss:
with a numba whose internals differ, the kernels are compiled in each run.
"""

import functools
import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core.compiler import Compiler

from hazari._errors import is_out_of_memory
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache
from hazari._runtime.forks import hold_across_forks

_COMPILING = "Compiling what this command needs. It can take 15 seconds, once."
_DIGEST_SIZE = hashlib.sha256().digest_size


@functools.cache
def _make_forks_wait_for_the_compiler() -> None:
    with suppress(ImportError, AttributeError):
        from numba.core.compiler_lock import global_compiler_lock

        hold_across_forks(global_compiler_lock)
        hold_across_forks(llvm.ffi.lib._lock)  # Any thread that frees an LLVM object takes it too.


class QuickPipeline(Compiler):  # type: ignore[misc]
    """numba optimises each function alone, and then again in its module.

    Leaving out the first round saves a fifth of the wait, and the code is no slower.
    """

    def compile_extra(self, function: Any) -> Any:
        with suppress(AttributeError):
            library = self.state.targetctx.codegen().create_library(function.__qualname__)
            library.enable_object_caching()
            library._optimize_functions = lambda _module: None
            self.state.library = library
        return super().compile_extra(function)


def keep_machine_code(dispatcher: Any, name: str) -> None:
    _make_forks_wait_for_the_compiler()
    with suppress(AttributeError):
        dispatcher._cache = _MachineCodeCache(name, dispatcher._cache)


def address_of(dispatcher: Any, argument_types: tuple[Any, ...]) -> int:
    """Where a kernel's machine code starts. It is called by numba's own convention."""
    dispatcher.compile(argument_types)
    compiled = dispatcher.overloads[argument_types]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@functools.cache
def source_digest() -> str:
    """Covers the kernels and the modules whose constants are compiled into them."""
    sources = sorted((PACKAGE_FOLDER / "_kernels").rglob("*.py"))
    sources += sorted((PACKAGE_FOLDER / "_embed").glob("*.py"))
    sources += [
        PACKAGE_FOLDER / "_game" / f"{name}.py" for name in ("cards", "objectives", "rules")
    ]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def _payload_of(compiled: Any) -> bytes:
    """Inner functions' environments are left out. No kernel uses them, and they load slowly."""
    from numba.core import serialize

    *parts, _environments = compiled._reduce()
    return bytes(serialize.dumps((*parts, ())))


def _rebuilt(context: Any, payload: bytes) -> Any:
    """A kernel's LLVM code is slow to parse, so that waits until another kernel links to it."""
    from numba.core.compiler import CompileResult

    (name, kind, (machine_code, llvm_code)), function, *rest = pickle.loads(payload)
    entries = function.llvm_cpython_wrapper_name, function.llvm_func_name
    outline = "\n".join(f'define void @"{entry}"() {{ ret void }}' for entry in entries)
    library = name, kind, (machine_code, llvm.parse_assembly(outline).as_bitcode())
    compiled = CompileResult._rebuild(context, library, function, *rest)
    compiled.library._get_module_for_linking = lambda: llvm.parse_bitcode(llvm_code)
    return compiled


class _MachineCodeCache:
    def __init__(self, name: str, no_cache: object) -> None:
        self._name, self._no_cache = name, no_cache

    def __getattr__(self, name: str) -> Any:
        """Whatever else numba asks of a cache, its own empty one answers."""
        return getattr(self._no_cache, name)

    def load_overload(self, signature: Any, context: Any, *_: Any) -> Any:
        try:
            stored = self._path(signature, context).read_bytes()
            digest, payload = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
            if hashlib.sha256(payload).digest() == digest:
                return _rebuilt(context, payload)
        except Exception as error:
            if is_out_of_memory(error):  # Compiling would need far more.
                raise
        progress.notice(_COMPILING)
        return None

    def save_overload(self, signature: Any, compiled: Any, *_: Any) -> None:
        progress.notice(_COMPILING)  # It is shown once, but it also marks the end of the wait.
        try:
            payload = _payload_of(compiled)
            path = self._path(signature, compiled.target_context)
        except Exception:
            progress.notice(f"The compiled code cannot be kept with numba {numba.__version__}.")
            return
        if not try_to_cache(path, hashlib.sha256(payload).digest() + payload):
            progress.notice(
                "The compiled code cannot be kept: set HAZARI_CACHE_DIR to a writable folder."
            )

    def _path(self, signature: Any, context: Any) -> Path:
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (numba.config.BOUNDSCHECK, numba.config.OPT, context.codegen().magic_tuple())
        identity = repr((source_digest(), versions, settings, str(signature)))
        folder = Path(numba.config.CACHE_DIR or cache_folder()) / "hazari-kernels"
        return folder / f"{self._name}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}.nbc"
