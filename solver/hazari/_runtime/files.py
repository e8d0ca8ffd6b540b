"""Writing: files that appear whole or not at all, streams, and the user's cache folder."""

import errno
import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hazari._errors import HazariError, quoted, reason_of
from hazari._runtime.signals import temporary_files

PACKAGE_FOLDER = Path(__file__).resolve().parents[1]
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


def cache_folder() -> Path:
    if chosen := os.environ.get("HAZARI_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("hazari-solver", appauthor=False)


def shown(path: str | os.PathLike[str]) -> str:
    return quoted(os.fspath(path), limit=200)


def same_file(one: Path, other: Path) -> bool:
    """True for two names of one file, through links too, and for one name of a future file."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def check_destination(name: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, a file that could not or must not be written."""
    path = Path(name)
    if str(name).endswith(("/", os.sep)):  # A Path would drop that ending.
        raise HazariError(f"cannot write {shown(name)}: it names a folder")
    with explaining_failure(path):
        folder = Path(os.path.realpath(path)).parent
        if path.is_dir():
            raise HazariError(f"cannot write {shown(path)}: it is a folder")
        if path.is_file() and any(same_file(path, source) for source in inputs):
            raise HazariError(f"cannot write {shown(path)}: it is also an input")
        if is_stream(path):
            _check_descriptor(path)
            return
        if not folder.is_dir():
            raise HazariError(f"cannot write {shown(path)}: its folder does not exist")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise HazariError(f"cannot write {shown(path)}: permission denied")


def _check_descriptor(path: Path) -> None:
    if (descriptor := own_descriptor(path)) is not None:
        import fcntl

        with suppress(OSError):
            if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY:
                return
        raise HazariError(f"cannot write {shown(path)}: it is not open for writing")


@contextmanager
def explaining_failure(path: str | Path, verb: str = "write") -> Iterator[None]:
    """Turn a full disk and its like into one clear line."""
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error) and is_stream(Path(path)):
            raise
        raise HazariError(f"cannot {verb} {shown(path)}: {reason_of(error)}") from error


def put_in_place(finished: Path, path: Path) -> None:
    """Rename a finished file over `path`, keeping the permissions of what it replaces."""
    with suppress(OSError):
        shutil.copymode(path, finished)
    # Windows refuses for as long as a virus scanner or an indexer has either file open.
    for pause in _RETRY_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            finished.replace(path)
            return
        time.sleep(pause)
    finished.replace(path)


@contextmanager
def written_whole(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once the block has ended well.

    `durable` waits for the disk. A file that is checked when it is read can do without.
    """
    if is_stream(path):
        with open_stream(path) as stream:
            yield stream
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".hazari-{os.urandom(6).hex()}.tmp")
    temporary_files.add(draft)
    try:
        # What replaces a private file must not be open to others on the way.
        mode = (path.stat().st_mode & 0o777) | 0o600 if path.exists() else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
        temporary_files.discard(draft)


def try_to_cache(path: Path, content: bytes) -> bool:
    """Store what can be made again. False if the folder will not have it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path, durable=False) as stream:
            stream.write(content)
    except OSError:
        return False
    return True


# Streams are written to and never replaced. They are pipes, devices and open descriptors.

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")
_MOST_LINKS = 40


def is_stream(path: Path) -> bool:
    """A descriptor such as /dev/stdout is one even if the shell has pointed it at a file."""
    is_special = path.exists() and not path.is_file() and not path.is_dir()
    return is_special or _descriptor_behind(path) is not None


def own_descriptor(path: Path) -> int | None:
    """Which of this process's descriptors a name stands for, if any."""
    found = _descriptor_behind(path)
    if found and found["process"] in (None, Path(os.path.realpath("/proc/self")).name):
        return int(found["number"])
    return None


def open_stream(path: Path) -> BinaryIO:
    """Opening a descriptor by its name would empty its file, and lose its place in it."""
    if (descriptor := own_descriptor(path)) is not None:
        return open(descriptor, "wb", closefd=False)
    return path.open("ab" if path.is_file() else "wb")


def is_standard_output(path: Path) -> bool:
    """Would what is written there mix with what is printed?"""
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(1)) and not path.samefile(os.devnull)
    return False


def is_closed_pipe(error: OSError) -> bool:
    """Did a write fail because its reader has gone? Windows calls that an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def _descriptor_behind(path: Path) -> re.Match[str] | None:
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        found = _DESCRIPTOR.fullmatch(str(path))
        if found or not path.is_symlink():
            return found
        path = path.parent / path.readlink()
    return None
