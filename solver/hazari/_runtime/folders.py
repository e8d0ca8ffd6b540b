"""Writing into a folder, where a file is replaced or removed only if it is our own."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hazari._errors import HazariError
from hazari._runtime.files import PACKAGE_FOLDER, explaining_failure, shown, written_whole

Files = dict[str, bytes]  # by path, with / between folders
Digests = dict[str, list[str]]  # by path: what we may have left there

FORMAT_VERSION = 1  # of a receipt


class Writer(NamedTuple):
    command: str
    receipt: str  # the file that lists what it has written
    main_files: tuple[str, ...]  # which it always writes


def check_folder(folder: Path, writer: Writer) -> None:
    """Refuse what can be told before the files are built."""
    real = Path(os.path.realpath(folder))
    if real.is_relative_to(PACKAGE_FOLDER):
        raise HazariError(f"cannot write {shown(folder)}: it is inside the installed package")
    with explaining_failure(folder):
        nearest = next(place for place in (real, *real.parents) if place.exists())
        if not nearest.is_dir():
            raise HazariError(f"cannot write {shown(folder)}: {shown(nearest)} is not a folder")
        if not os.access(nearest, os.W_OK):
            raise HazariError(f"cannot write {shown(folder)}: permission denied")
        for name in writer.main_files:
            if (folder / name).exists() and not (folder / writer.receipt).exists():
                raise _not_ours(folder / name, writer)


def write_folder(folder: Path, files: Files, writer: Writer) -> None:
    receipt = folder / writer.receipt
    with explaining_failure(folder):
        old, new = _read_receipt(receipt), {name: [_digest(files[name])] for name in files}
        either = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        for name in files:
            _check_way(folder, name, either, writer)
        Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
        _write_receipt(receipt, either)  # so that a run that is cut short can be repeated
        for name, content in files.items():
            _write(folder / name, content)
        for name in old.keys() - new.keys():
            if _is_ours(folder, name, old):
                _remove(folder, name)
        _write_receipt(receipt, new)


def _check_way(folder: Path, name: str, digests: Digests, writer: Writer) -> None:
    for parent in (folder / above for above in Path(name).parents[:-1]):
        if parent.is_symlink() or (parent.exists() and not parent.is_dir()):
            raise _not_ours(parent, writer)
    if os.path.lexists(folder / name) and not _is_ours(folder, name, digests):
        raise _not_ours(folder / name, writer)


def _not_ours(path: Path, writer: Writer) -> HazariError:
    return HazariError(
        f"cannot write {shown(path)}: '{writer.command}' did not write what is there;"
        " move it, or choose another folder"
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_ours(folder: Path, name: str, digests: Digests) -> bool:
    path = folder / name
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    is_plain = path.is_file() and not path.is_symlink()
    return is_inside and is_plain and _digest(path.read_bytes()) in digests[name]


def _read_receipt(path: Path) -> Digests:
    """Without a good receipt, only files that already equal the new ones count as ours."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        files = json.loads(path.read_bytes())["files"]
        return {name: list(digests) for name, digests in files.items() if "\0" not in name}
    return {}


def _write_receipt(path: Path, digests: Digests) -> None:
    receipt = {"format_version": FORMAT_VERSION, "files": digests}
    _write(path, json.dumps(receipt, indent=1).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path, durable=False) as stream:
        stream.write(content)


def _remove(folder: Path, name: str) -> None:
    """Remove some files, and the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
