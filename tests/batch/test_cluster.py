"""A real scheduler and worker processes, all on 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import COMMAND, assert_refused, run, run_python

distributed = pytest.importorskip("distributed")
SLOW = ["--samples", "1000"]
# Even with no dashboard each runs an HTTP server, which must stay on the loopback too.
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self):
        self.processes = []

    def start(self, *arguments, **env):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
        self.processes.append(
            subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | env)
        )
        return self.processes[-1]

    def start_scheduler(self):
        self.scheduler, about = (
            self.start("scheduler", "--port", "0", "--scheduler-file", "about.json"),
            Path("about.json"),
        )
        wait_until(lambda: about.exists() and about.read_text().rstrip().endswith("}"))
        self.address = json.loads(about.read_text())["address"]

    def start_workers(self, count, **env):
        workers = [
            self.start("worker", self.address, "--nthreads", "1", "--no-nanny", **env)
            for _ in range(count)
        ]
        with distributed.Client(self.address) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    def start_batch(self):
        """Returns once the first chunk is back, with most of the work still to do."""
        arguments = ["batch", "in.txt", "-o", "out.csv", "--scheduler", self.address, *SLOW]
        batch = subprocess.Popen(
            [COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.processes.append(batch)
        wait_until(Path("out.csv.partial/checkpoint.json").exists)
        return batch


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("deal", 250, "-o", "in.txt")
    cluster = Cluster()
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.communicate()


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cluster):
    local = run("batch", "in.txt", "-o", "local.csv", *SLOW)
    doomed, _ = cluster.start_workers(2)
    batch = cluster.start_batch()
    doomed.kill()
    assert not Path("out.csv").exists()
    assert (batch.communicate(timeout=300)[0], batch.returncode) == (local.stdout, 0)
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


def test_a_stopped_scheduler_is_a_clear_error_and_the_run_can_be_finished_locally(cluster):
    cluster.start_workers(1)
    batch = cluster.start_batch()
    cluster.scheduler.kill()
    errors = batch.communicate(timeout=300)[1]
    assert batch.returncode == 2
    assert "Traceback" not in errors
    assert "has stopped or cannot be reached" in errors
    assert_refused(
        run("batch", "in.txt", "--scheduler", cluster.address), "has stopped or cannot be reached"
    )
    assert run("batch", "in.txt", "-o", "out.csv", "--resume", *SLOW).returncode == 0


def test_a_worker_with_another_version_is_a_clear_error(cluster, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "hazari.py").write_text('__version__ = "0.0.1"')
    cluster.start_workers(1, PYTHONPATH=str(tmp_path / "old"))
    assert_refused(
        run("batch", "in.txt", "--scheduler", cluster.address),
        "a worker has hazari-solver version 0.0.1",
    )


def test_without_the_extra_the_flag_says_what_to_install():
    code = (
        "import sys; sys.modules['distributed'] = None\n"
        "sys.argv[1:] = ['batch', '-', '--scheduler', '127.0.0.1:1']\n"
        "from hazari._cli.main import main; main()"
    )
    assert_refused(run_python(code, stdin=""), 'pip install ".[dask]"')
