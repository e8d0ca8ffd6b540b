"""Writing the site into a folder, where a file is replaced or removed only if it is our own."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from hazari._errors import HazariError
from hazari._runtime.files import PACKAGE_FOLDER, explaining_failure, shown, written_whole

Files = dict[str, bytes]
Digests = dict[str, list[str]]  # by path: what we may have left there

RECEIPT = ".hazari-site.json"
FORMAT_VERSION = 1


def check_folder(folder: Path) -> None:
    """Refuse what can be told before the site is built."""
    real = Path(os.path.realpath(folder))
    if real.is_relative_to(PACKAGE_FOLDER):
        raise HazariError(f"cannot write {shown(folder)}: it is inside the installed package")
    with explaining_failure(folder):
        nearest = next(place for place in (real, *real.parents) if place.exists())
        if not nearest.is_dir():
            raise HazariError(f"cannot write {shown(folder)}: {shown(nearest)} is not a folder")
        if not os.access(nearest, os.W_OK):
            raise HazariError(f"cannot write {shown(folder)}: permission denied")
        if (folder / "index.html").exists() and not (folder / RECEIPT).exists():
            raise _not_ours(folder / "index.html")


def write_site(folder: Path, site: Files) -> None:
    with explaining_failure(folder):
        old, new = _read_receipt(folder), {name: [_digest(site[name])] for name in site}
        either = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        for name in site:
            _check_way(folder, name, either)
        Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
        _write_receipt(folder, either)  # so that a run that is cut short can be repeated
        for name, content in site.items():
            _write(folder / name, content)
        for name in old.keys() - new.keys():
            if _is_ours(folder, name, old):
                _remove(folder, name)
        _write_receipt(folder, new)


def _check_way(folder: Path, name: str, digests: Digests) -> None:
    for parent in (folder / above for above in Path(name).parents[:-1]):
        if parent.is_symlink() or (parent.exists() and not parent.is_dir()):
            raise _not_ours(parent)
    if os.path.lexists(folder / name) and not _is_ours(folder, name, digests):
        raise _not_ours(folder / name)


def _not_ours(path: Path) -> HazariError:
    return HazariError(
        f"cannot write {shown(path)}: 'web' did not write what is there;"
        " move it, or choose another folder"
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_ours(folder: Path, name: str, digests: Digests) -> bool:
    path = folder / name
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    is_plain = path.is_file() and not path.is_symlink()
    return is_inside and is_plain and _digest(path.read_bytes()) in digests[name]


def _read_receipt(folder: Path) -> Digests:
    """Without a good receipt, only files that already equal the new ones count as ours."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        files = json.loads((folder / RECEIPT).read_bytes())["files"]
        return {name: list(digests) for name, digests in files.items() if "\0" not in name}
    return {}


def _write_receipt(folder: Path, digests: Digests) -> None:
    receipt = {"format_version": FORMAT_VERSION, "files": digests}
    _write(folder / RECEIPT, json.dumps(receipt, indent=1).encode())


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
