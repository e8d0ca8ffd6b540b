"""Nothing is lost: outputs appear whole, inputs survive, and runs resume."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import COMMAND, HAND, assert_refused, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and pipes")
SLOW = ["--samples", "300"]


@pytest.fixture(scope="module")
def deals():
    return run("deal", 200).stdout


@pytest.fixture
def folder(tmp_path, monkeypatch, deals):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(deals)
    return tmp_path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@contextmanager
def under_way(output, source="in.txt"):
    """A run that has saved a checkpoint and is paused, so it cannot finish early."""
    checkpoint = Path(f"{output}.partial/checkpoint.json")
    arguments = [COMMAND, "batch", source, "-o", output, *SLOW]
    with (
        Path("in.txt").open() as stdin,
        subprocess.Popen(arguments, stdin=stdin, stderr=subprocess.PIPE) as process,
    ):
        while not checkpoint.exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        try:
            yield process
        finally:
            process.kill()


def interrupt(output, how=signal.SIGKILL, source="in.txt"):
    with under_way(output, source) as process:
        process.send_signal(how)
        process.send_signal(signal.SIGCONT)
        return process.wait()


@pytest.mark.parametrize(
    ("form", "how"),
    [("csv", signal.SIGKILL), ("jsonl", signal.SIGINT), ("parquet", signal.SIGTERM)],
)
def test_a_resumed_run_equals_an_unbroken_one(folder, form, how):
    unbroken, output = run("batch", "in.txt", "-o", f"whole.{form}", *SLOW), Path(f"out.{form}")
    output.write_text("an earlier result")
    assert interrupt(output, how) == (130 if how == signal.SIGINT else -how)
    assert output.read_text() == "an earlier result"
    with Path(f"{output}.partial/rows").open("ab") as rows:
        rows.write(b"half a row")
    resumed = run("batch", "in.txt", "-o", output, *SLOW, "--resume", "--workers", 1)
    assert "from the top" not in resumed.stderr
    assert (resumed.stdout, output.read_bytes()) == (
        unbroken.stdout,
        Path(f"whole.{form}").read_bytes(),
    )
    assert names(folder) == ["in.txt", output.name, f"whole.{form}"]


def test_resume_refuses_any_change_and_keeps_the_run(folder, deals):
    interrupt("out.csv")
    resume = ["batch", "in.txt", "-o", "out.csv", "--resume", *SLOW]
    assert_refused(run(*resume, "--seed", 1), "the options changed (seed)")
    Path("in.txt").write_text(deals[:-3] + deals[-3:].lower())
    assert_refused(run(*resume), "the input changed")
    Path("in.txt").write_text(deals)
    for name, cause, spoil in [
        ("rows", "damaged", lambda whole: whole.replace(b"line", b"lime")),
        ("checkpoint.json", "damaged", lambda whole: whole[:-5]),
        (
            "checkpoint.json",
            "newer",
            lambda whole: json.dumps(json.loads(whole) | {"format_version": 2}).encode(),
        ),
    ]:
        path = Path("out.csv.partial", name)
        whole = path.read_bytes()
        path.write_bytes(spoil(whole))
        assert_refused(run(*resume), cause)
        path.write_bytes(whole)
    assert run(*resume).returncode == 0


def test_a_pipe_resumes_only_with_the_same_input(folder, deals):
    interrupt("out.csv", source="-")
    resume = ["batch", "-", "-o", "out.csv", "--resume", *SLOW]
    assert_refused(run(*resume, stdin=deals.lower()), "the input changed")
    assert run(*resume, stdin=deals).returncode == 0
    assert Path("out.csv").read_text("utf-8-sig") == run("batch", "in.txt", *SLOW).stdout


def test_two_runs_cannot_share_an_output(folder):
    with under_way("out.csv"):
        assert_refused(run("batch", "in.txt", "-o", "out.csv"), "another run")


def test_an_input_is_never_overwritten(folder, deals):
    Path("soft.csv").symlink_to("in.txt")
    Path("hard.csv").hardlink_to("in.txt")
    for name in ("soft.csv", "hard.csv", f"../{folder.name}/in.txt"):
        assert_refused(run("batch", "in.txt", "-o", name, "--format", "csv"), "also an input")
    assert_refused(run("batch", "in.txt", "--report", "soft.csv"), "also an input")
    assert_refused(run("batch", "in.txt", "-o", "a.csv", "--report", "a.csv"), "different files")
    for redirected in ("- -o hard.csv < in.txt", "in.txt >> in.txt"):
        assert_refused(
            run("-c", f"'{COMMAND}' batch {redirected}", command=["sh"]), "also an input"
        )
    assert Path("in.txt").read_text() == deals


def test_a_missing_folder_is_found_before_the_input_is_read(folder):
    for flag in ("-o", "--report"):
        assert_refused(
            run("batch", "-", flag, "missing/out.csv", stdin=""), "folder does not exist"
        )


@pytest.mark.parametrize("arguments", [["batch", "in.txt"], ["deal", 1], ["calibrate"]])
def test_the_name_of_a_folder_does_not_become_a_file(folder, arguments):
    assert_refused(run(*arguments, "-o", "results/"), "names a folder")
    assert names(folder) == ["in.txt"]


def test_a_failed_run_leaves_the_earlier_result_and_nothing_else(folder):
    Path("out.csv").write_text("an earlier result")
    Path("bad.txt").write_text(f"{HAND}\n" * 50_000 + "A" * 2_000_000)
    assert_refused(run("batch", "in.txt", "bad.txt", "-o", "out.csv"), "line 50001 is longer")
    assert Path("out.csv").read_text() == "an earlier result"
    assert names(folder) == ["bad.txt", "in.txt", "out.csv"]


@pytest.mark.parametrize("arguments", [["batch", "in.txt"], ["deal", 1000]])
def test_a_full_disk_is_a_clear_error(folder, arguments):
    def small_files_only():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    assert run(*arguments, "-o", "out.csv").returncode == 0
    earlier = Path("out.csv").read_bytes()
    assert_refused(
        run(*arguments, "-o", "out.csv", preexec_fn=small_files_only), "cannot write 'out.csv'"
    )
    assert (Path("out.csv").read_bytes(), names(folder)) == (earlier, ["in.txt", "out.csv"])
    if Path("/dev/full").exists():
        assert_refused(
            run("-c", f"'{COMMAND}' {arguments[0]} {arguments[1]} > /dev/full", command=["sh"]),
            "No space left",
        )


def test_a_closed_pipe_is_silent():
    done = run("-c", f"'{COMMAND}' deal 1000000 | '{COMMAND}' batch - | head -2", command=["sh"])
    assert (len(done.stdout.splitlines()), done.stderr) == (2, "")


def test_an_output_through_a_link_keeps_the_link_and_its_permissions(folder):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    assert run("batch", "in.txt", "-o", "link.csv").returncode == 0
    assert Path("link.csv").is_symlink()
    assert (
        Path("real.csv").stat().st_mode & 0o777,
        len(Path("real.csv").read_text().splitlines()),
    ) == (0o600, 801)
