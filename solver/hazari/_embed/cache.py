"""The compiled module: from the cache, or else from a compiler that runs beside other work."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import llvmlite
import numba

from hazari._errors import HazariError, printable
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache
from hazari._web.object_file import as_module

# numba must not optimise for this processor: the module's pointers are half as wide.
SETTINGS = {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
_COMPILED_FROM = ("_game", "_kernels", "_odds", "_web/module")
_DIGEST_SIZE = hashlib.sha256().digest_size


@contextmanager
def module_on_its_way() -> Iterator[Callable[[], bytes]]:
    """Call what this yields to wait for the module."""
    path = _cached_path()
    if module := _whole_module_at(path):
        yield lambda: module
        return
    progress.notice("Building the WebAssembly module. It takes about a minute, once.")
    with tempfile.TemporaryDirectory(prefix="hazari-") as scratch, _compiler(scratch) as compiler:
        try:
            yield lambda: _kept(_output_of(compiler), path)
        finally:
            compiler.kill()


def _cached_path() -> Path:
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    for folder in _COMPILED_FROM:
        for source in sorted((PACKAGE_FOLDER / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return cache_folder() / "web" / f"module-{digest.hexdigest()[:24]}"


def _whole_module_at(path: Path) -> bytes:
    """The cached module, or nothing if it is missing or damaged."""
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[_DIGEST_SIZE:]).digest() == stored[:_DIGEST_SIZE]:
            return stored[_DIGEST_SIZE:]
    return b""


def _compiler(scratch: str) -> "subprocess.Popen[bytes]":
    others = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    places = {"NUMBA_CACHE_DIR": scratch, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hazari._embed.compiler"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=others | SETTINGS | places,
    )


def _output_of(compiler: "subprocess.Popen[bytes]") -> bytes:
    output, errors = compiler.communicate()
    if compiler.returncode:
        lines = errors.decode(errors="replace").strip().splitlines()
        cause = printable(lines[-1][:200]) if lines else f"status {compiler.returncode}"
        raise HazariError(f"cannot build the module with numba {numba.__version__}: {cause}")
    return as_module(output)


def _kept(module: bytes, path: Path) -> bytes:
    if not try_to_cache(path, hashlib.sha256(module).digest() + module):
        progress.notice("The module cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")
    return module
