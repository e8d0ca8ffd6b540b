"""A target's object file: from the cache, or else from a compiler that runs beside other work."""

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

from hazari._embed.targets import INSTRUCTIONS, WASM, Target
from hazari._errors import HazariError, printable
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache

BLANK = b"?"  # A C object has a run of these where a game's tables go.
# numba must not optimise for this processor, as the target may be another.
_SETTINGS = {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic"}
_COMPILED_FROM = ("_game", "_kernels", "_odds", "_embed")
_DIGEST_SIZE = hashlib.sha256().digest_size


@contextmanager
def object_on_its_way(target: Target) -> Iterator[Callable[[], bytes]]:
    """Call what this yields to wait for the object."""
    name = "-".join(target)
    if compiled := stored(name):
        yield lambda: compiled
        return
    what = "WebAssembly module" if target == WASM else f"object for {target.triple}"
    progress.notice(f"Building the {what}. It takes about a minute, once.")
    with (
        tempfile.TemporaryDirectory(prefix="hazari-") as scratch,
        _compiler(target, scratch) as compiler,
    ):
        try:
            yield lambda: kept(name, _output_of(compiler))
        finally:
            compiler.kill()


def _cached_path(name: str) -> Path:
    digest = hashlib.sha256(f"{numba.__version__} {llvmlite.__version__}".encode())
    for folder in _COMPILED_FROM:
        for source in sorted((PACKAGE_FOLDER / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return cache_folder() / "builds" / f"{name}-{digest.hexdigest()[:24]}"


def stored(name: str) -> bytes:
    """What the cache holds, or nothing if that is missing or damaged."""
    with suppress(OSError):
        content = _cached_path(name).read_bytes()
        if hashlib.sha256(content[_DIGEST_SIZE:]).digest() == content[:_DIGEST_SIZE]:
            return content[_DIGEST_SIZE:]
    return b""


def kept(name: str, content: bytes) -> bytes:
    if not try_to_cache(_cached_path(name), hashlib.sha256(content).digest() + content):
        progress.notice("The build cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")
    return content


def _compiler(target: Target, scratch: str) -> "subprocess.Popen[bytes]":
    others = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    lanes = {"NUMBA_CPU_FEATURES": INSTRUCTIONS[target.instructions].lanes}
    places = {"NUMBA_CACHE_DIR": scratch, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hazari._embed.compiler", *target],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=others | _SETTINGS | lanes | places,
    )


def _output_of(compiler: "subprocess.Popen[bytes]") -> bytes:
    output, errors = compiler.communicate()
    if compiler.returncode:
        lines = errors.decode(errors="replace").strip().splitlines()
        cause = printable(lines[-1][:200]) if lines else f"status {compiler.returncode}"
        raise HazariError(f"cannot build the core with numba {numba.__version__}: {cause}")
    return output
