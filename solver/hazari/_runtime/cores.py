"""How many threads can really run at once: the cores allowed, within a container's CPU quota."""

import functools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, cpu_quota() or allowed or 1)


@functools.cache
def cpu_quota(root: str = "/") -> int | None:
    """The tightest quota on this process's control group or any above it, rounded up to cores."""
    with suppress(OSError, ValueError, LookupError):
        return min(filter(None, map(_quota_of, _control_groups(Path(root)))), default=None)
    return None


def _control_groups(root: Path) -> Iterator[Path]:
    own: dict[str, PurePosixPath] = {}  # by controller, which is "" in version 2
    for line in _lines(root / "proc/self/cgroup"):
        _, controllers, group = line.split(":", 2)
        own |= dict.fromkeys(controllers.split(","), PurePosixPath(group))
    for line in _lines(root / "proc/self/mountinfo"):
        fields = line.split(" ")
        top, mount, kind, options = fields[3], fields[4], fields[-3], fields[-1].split(",")
        if kind == "cgroup2" or (kind == "cgroup" and "cpu" in options):
            path = own.get("" if kind == "cgroup2" else "cpu", PurePosixPath(top))
            # A container may see only its own part of the tree.
            below = path.relative_to(top) if path.is_relative_to(top) else PurePosixPath()
            yield from (root / mount.lstrip("/") / each for each in (below, *below.parents))


def _quota_of(group: Path) -> int | None:
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # No limit reads "max" or -1.
            quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
            if quota > 0 and period > 0:
                return -(-quota // period)
    return None


def _lines(path: Path) -> list[str]:
    return os.fsdecode(path.read_bytes()).splitlines()
