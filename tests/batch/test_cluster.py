"""A real scheduler and worker processes, all on 127.0.0.1."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hazari._runtime import cluster as cluster_module
from in_process import after_chunk, command
from support import COMMAND, assert_refused

pytestmark = pytest.mark.slow
distributed = pytest.importorskip("distributed")
cloudpickle = pytest.importorskip("cloudpickle")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
BATCH = ["batch", "in.txt", "--samples", "20", "-o"]  # in chunks of four deals
# Even with no dashboard each runs an HTTP server, which must stay on the loopback too.
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """The scheduler is in this process, and so are the workers that `scale` adds."""

    def __init__(self):
        self.processes = []
        self.local = distributed.LocalCluster(
            n_workers=0,
            threads_per_worker=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        self.address = self.local.scheduler_address
        self.batch = [*BATCH, "out.csv", "--scheduler", self.address]

    def add_worker(self):
        self.local.scale(len(self.local.workers) + 1)
        self.wait_for_workers()

    def start_worker(self, **env):
        arguments = [
            "-m",
            "distributed.cli.dask_worker",
            self.address,
            "--nthreads",
            "1",
            "--no-nanny",
            *LOCAL,
        ]
        self.processes.append(
            subprocess.Popen(
                [sys.executable, *arguments], stderr=subprocess.DEVNULL, env=os.environ | env
            )
        )
        self.wait_for_workers()
        return self.processes[-1]

    def wait_for_workers(self):
        self.local.wait_for_workers(len(self.local.worker_spec) + len(self.processes), timeout=120)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("deal", 40, "-o", "in.txt")
    cluster = Cluster()
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()
    cluster.local.close()


def assert_as_if_local(done):
    assert (done.stdout, done.returncode) == (command(*BATCH, "local.csv").stdout, 0)
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cluster):
    doomed = cluster.start_worker()

    def replace_the_worker():
        doomed.kill()
        assert not Path("out.csv").exists()
        cluster.local.scale(1)

    with after_chunk(1, replace_the_worker):
        done = command(*cluster.batch)
    assert_as_if_local(done)


def test_a_cluster_audits_as_a_local_run_does(cluster):
    deals = command("deal", 120).stdout.replace(" / ", ",").splitlines()
    rows = (f"T{number},{deal}" for number, deal in enumerate(deals))
    Path("in.csv").write_text("\n".join(["table,Rina,Omar,Mita,Babu", *rows]))
    audit = ["batch", "in.csv", "--samples", 20, "--keep", "table", "--json", "-o"]
    cluster.add_worker()
    done = command(*audit, "out.csv", "--scheduler", cluster.address)
    assert '"fairness": {"deals": 120' in done.stdout
    assert done.stdout == command(*audit, "local.csv").stdout
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


@posix_only
def test_a_frozen_worker_is_named_and_others_take_its_work(cluster, monkeypatch):
    cluster.start_worker().send_signal(signal.SIGSTOP)
    frozen = f"worker '{next(iter(cluster.local.scheduler.workers))}' has stopped answering"
    for name, seconds in (("ANSWER", 1), ("SILENT", 1.5), ("NO_WORKER", 0)):
        monkeypatch.setattr(cluster_module, f"{name}_SECONDS", seconds)
    assert_refused(command(*cluster.batch), frozen)
    monkeypatch.setattr(cluster_module, "NO_WORKER_SECONDS", 60)
    cluster.add_worker()
    done = command(*cluster.batch)
    assert frozen in done.stderr
    assert_as_if_local(done)


def test_a_stopped_scheduler_is_a_clear_error_and_the_run_can_be_finished_locally(
    cluster, monkeypatch
):
    cluster.add_worker()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, *cluster.batch, "-"], **pipes, text=True) as batch:
        while not Path("out.csv.partial/checkpoint.json").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                batch.wait(0.02)
        cluster.local.close()
        errors = batch.communicate(Path("in.txt").read_text(), timeout=300)[1]
    assert batch.returncode == 2
    assert "Traceback" not in errors
    assert "has stopped or cannot be reached" in errors
    monkeypatch.setattr(cluster_module, "ANSWER_SECONDS", 0.2)
    assert_refused(command(*cluster.batch), "has stopped or cannot be reached")
    resumed = command(
        *BATCH, "out.csv", "-", "--resume", stdin=Path("in.txt").read_text().partition("\n")[0]
    )
    assert (resumed.returncode, resumed.stderr) == (0, "")


def test_a_worker_with_another_version_or_none_is_a_clear_error(cluster, tmp_path):
    (other := tmp_path / "other").mkdir()
    cluster.start_worker(PYTHONPATH=str(other), PYTHONDONTWRITEBYTECODE="1")
    for source, cause in [
        ("raise ModuleNotFoundError(name='hazari')", "a worker lacks hazari-solver"),
        ("import no_numba", "a worker cannot load hazari-solver: No module named 'no_numba'"),
        ("__version__ = '0.0.1'", "a worker has hazari-solver version 0.0.1"),
    ]:
        (other / "hazari.py").write_text(source)
        assert_refused(command(*cluster.batch), cause)


def test_no_code_travels(cluster, monkeypatch):
    """Another minor version of Python would crash on it."""
    sent, submit = [], distributed.Client.submit

    def recording(client, *call, **options):
        sent.append(cloudpickle.dumps(call))
        return submit(client, *call, **options)

    monkeypatch.setattr(distributed.Client, "submit", recording)
    cluster.add_worker()
    assert command("batch", "in.txt", "--scheduler", cluster.address).returncode == 0
    assert b"run_on_worker" in sent[0]
    assert b"cloudpickle" not in sent[0]  # whose helpers rebuild a function that went by value


@pytest.mark.parametrize(
    ("package", "release", "named"),
    [("distributed", "2024.1.0", "Dask 2024.1.0"), ("python", "3.9.1.final.0", "Python 3.9")],
)
def test_a_failure_names_what_differs_on_the_cluster(cluster, monkeypatch, package, release, named):
    def versions(**_):
        about = distributed.versions.get_versions()
        return about | {"packages": about["packages"] | {package: release}}

    def turn_away(**_):
        raise OSError("not understood")

    monkeypatch.setitem(cluster.local.scheduler.handlers, "versions", versions)
    with monkeypatch.context() as patch:
        patch.setitem(cluster.local.scheduler.handlers, "identity", turn_away)
        assert_refused(
            command(*cluster.batch), f"not understood; the scheduler has {named}, but this is"
        )


def test_a_worker_that_dies_of_its_older_dask_is_remembered(cluster, monkeypatch):
    def versions(**_):
        return {"packages": distributed.versions.get_versions()["packages"] | {"distributed": "1"}}

    cluster.add_worker()
    cluster.local.workers[0].handlers["versions"] = versions
    monkeypatch.setattr(cluster_module, "NO_WORKER_SECONDS", 0)
    with after_chunk(1, lambda: cluster.local.sync(cluster.local.workers[0].close)):
        done = command(*cluster.batch)
    warning, error = done.stderr.splitlines()
    assert (done.returncode, "no workers" in error) == (2, True)
    assert all("has Dask 1, but this is Dask 20" in line for line in (warning, error))


def test_without_the_extra_the_flag_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert_refused(command("batch", "-", "--scheduler", "127.0.0.1:1"), 'pip install ".[dask]"')


def test_a_census_on_a_cluster_equals_one_on_threads(cluster):
    cluster.start_worker()
    arguments = ["census", "--shape", "9-3-1-0", "--json"]
    done = command(*arguments, "--scheduler", cluster.address)
    assert (done.returncode, done.stdout) == (0, command(*arguments).stdout)
