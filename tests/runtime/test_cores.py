import os
import threading

import pytest

from hazari._runtime import threads

V1 = "37 36 0:33 {} /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct"
V2 = "30 23 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw,nsdelegate"


def version_1(folder, quota):
    folder = f"cpu,cpuacct/{folder}"
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("group", "mount", "files", "quota"),
    [
        ("0::/", V2, {"cpu.max": "150000 100000"}, 2),
        ("0::/", V2, {"cpu.max": "1000 100000"}, 1),
        ("0::/", V2, {"cpu.max": "max 100000"}, None),
        ("0::/a/b", V2, {"a/cpu.max": "300000 100000", "a/b/cpu.max": "800000 100000"}, 3),
        ("4:cpu,cpuacct:/a\n3:cpuset:/b", V1.format("/"), version_1("a", "400000"), 4),
        ("4:cpu,cpuacct:/docker/1", V1.format("/docker/1"), version_1("", "200000"), 2),
        ("4:cpu,cpuacct:/", V1.format("/"), version_1("", "-1"), None),
        ("nonsense", "nonsense", {}, None),
    ],
)
def test_the_quota_of_a_control_group(tmp_path, group, mount, files, quota):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": group, "proc/self/mountinfo": mount}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert threads.cpu_quota(str(tmp_path)) == quota


@pytest.mark.parametrize(("quota", "usable"), [(None, 8), (3, 3), (20, 8)])
def test_work_in_flight_follows_the_cores_and_not_the_workers(monkeypatch, quota, usable):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(threads, "cpu_quota", lambda: quota)
    items = iter(range(1000))
    results = threads.ordered_map(lambda _: threading.get_ident(), items, workers=256)
    next(results)
    assert (threads.usable_cores(), next(items)) == (usable, 2 * usable + 1)
    assert len(set(results)) <= usable
