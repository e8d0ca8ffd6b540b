"""Outputs that are written to and never replaced: pipes, devices and open descriptors."""

import errno
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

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
    """Of an error in writing to a stream. Windows calls it an invalid argument."""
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
