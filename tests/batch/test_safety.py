"""Nothing is lost: outputs appear whole, inputs survive, and runs resume."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from in_process import command, interrupt
from support import COMMAND, HAND, assert_refused, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and pipes")
IN_CHUNKS = ["--samples", "20"]  # of four deals


@pytest.fixture(scope="module")
def deals():
    return command("deal", 12).stdout


@pytest.fixture
def folder(tmp_path, monkeypatch, deals):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(deals)
    return tmp_path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@contextmanager
def under_way(arguments, sign, **more):
    """The real command, once a file matches `sign`. Its standard input stays open and empty."""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, *arguments], **pipes, **more) as process:
        try:
            while not any(Path().glob(sign)):
                assert process.poll() is None
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("form", "name"), [("csv", "SIGKILL"), ("jsonl", "SIGINT"), ("parquet", "SIGTERM")]
)
def test_a_resumed_run_equals_an_unbroken_one(folder, form, name):
    batch, how = ["batch", "in.txt", "-", *IN_CHUNKS, "-o"], getattr(signal, name)
    unbroken, output = command(*batch, f"whole.{form}", stdin=HAND), Path(f"out.{form}")
    output.write_text("an earlier result")
    with under_way([*batch, output, "--workers", "1"], "*/checkpoint.json") as process:
        assert_refused(command(*batch, output), "another run")
        process.send_signal(how)
        assert process.wait() == -how
        assert ("--resume" in process.stderr.read()) == (how != signal.SIGKILL)
    assert output.read_text() == "an earlier result"
    with Path(f"{output}.partial/rows").open("ab") as rows:
        rows.write(b"half a row")
    resumed = command(*batch, output, "--resume", "--workers", 2, stdin=HAND)
    assert (resumed.stdout, resumed.stderr) == (unbroken.stdout, "")
    assert output.read_bytes() == Path(f"whole.{form}").read_bytes()
    assert names(folder) == ["in.txt", output.name, f"whole.{form}"]


def test_a_signal_leaves_no_temporary_file(folder):
    with under_way(["deal", "1000000000", "-o", "out.txt"], ".hazari-*.tmp") as process:
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == -signal.SIGHUP
    assert names(folder) == ["in.txt"]


def test_nohup_is_respected_and_a_run_with_nothing_to_resume_leaves_nothing(folder):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with under_way(["batch", "-", "-o", "out.csv"], "*/rows", preexec_fn=nohup) as process:
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == -signal.SIGTERM
    assert names(folder) == ["in.txt"]


def test_resume_refuses_any_change_and_keeps_the_run(folder, deals):
    batch = ["batch", "in.txt", "-o", "out.csv", *IN_CHUNKS]
    interrupt(*batch)
    assert_refused(command(*batch, "--resume", "--seed", 1), "the options changed (seed)")
    Path("in.txt").write_text(deals[:-3] + deals[-3:].lower())
    assert_refused(command(*batch, "--resume"), "the input changed")
    Path("in.txt").write_text(deals)
    for name, cause, spoil in [
        ("rows", "damaged", lambda whole: whole.replace(b"line", b"lime")),
        ("checkpoint.json", "damaged", lambda whole: whole[:-5]),
        ("checkpoint.json", "damaged", lambda _: b"[" * 100_000),
        ("checkpoint.json", "newer", lambda _: b'{"format_version": 99}'),
    ]:
        path = Path("out.csv.partial", name)
        whole = path.read_bytes()
        path.write_bytes(spoil(whole))
        assert_refused(command(*batch, "--resume"), cause)
        path.write_bytes(whole)
    assert command(*batch, "--resume").returncode == 0


def test_a_pipe_resumes_only_with_the_same_input(folder, deals):
    batch = ["batch", "-", "-o", "out.csv", *IN_CHUNKS]
    interrupt(*batch, stdin=deals)
    assert_refused(command(*batch, "--resume", stdin=deals.lower()), "the input changed")
    assert run(*batch, "--resume", stdin=deals).returncode == 0
    assert Path("out.csv").read_text("utf-8-sig") == command("batch", "in.txt", *IN_CHUNKS).stdout


def test_an_input_is_never_overwritten(folder, deals):
    Path("soft.csv").symlink_to("in.txt")
    Path("hard.csv").hardlink_to("in.txt")
    for name in ("soft.csv", "hard.csv", f"../{folder.name}/in.txt"):
        assert_refused(command("batch", "in.txt", "-o", name, "--format", "csv"), "also an input")
    assert_refused(command("batch", "in.txt", "--report", "soft.csv"), "also an input")
    assert_refused(
        command("batch", "in.txt", "-o", "a.csv", "--report", "a.csv"), "different files"
    )
    for redirected in (
        "- -o hard.csv < in.txt",
        "in.txt >> in.txt",
        "in.txt -o /dev/stdout >> in.txt",
    ):
        assert_refused(
            run("-c", f"'{COMMAND}' batch {redirected}", command=["sh"]), "also an input"
        )
    assert Path("in.txt").read_text() == deals


def test_a_missing_folder_is_found_before_the_input_is_read(folder):
    for flag in ("-o", "--report"):
        assert_refused(
            command("batch", "-", flag, "missing/out.csv", stdin=""), "folder does not exist"
        )


@pytest.mark.parametrize("arguments", [["batch", "in.txt"], ["deal", 1], ["calibrate"]])
def test_the_name_of_a_folder_does_not_become_a_file(folder, arguments):
    assert_refused(command(*arguments, "-o", "results/"), "names a folder")
    assert names(folder) == ["in.txt"]


def test_a_failed_run_leaves_the_earlier_result_and_nothing_else(folder):
    Path("out.csv").write_text("an earlier result")
    Path("bad.txt").write_text(f"{HAND}\n" * 50_000 + "A" * 2_000_000)
    assert_refused(command("batch", "in.txt", "bad.txt", "-o", "out.csv"), "line 50001 is longer")
    assert Path("out.csv").read_text() == "an earlier result"
    assert names(folder) == ["bad.txt", "in.txt", "out.csv"]


@pytest.mark.parametrize("arguments", [["batch", "in.txt"], ["deal", 1000]])
def test_a_full_disk_is_a_clear_error(folder, arguments):
    def small_files_only():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))

    assert command(*arguments, "-o", "out.csv").returncode == 0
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
    assert command("batch", "in.txt", "-o", "link.csv").returncode == 0
    assert Path("link.csv").is_symlink()
    assert (
        Path("real.csv").stat().st_mode & 0o777,
        len(Path("real.csv").read_text().splitlines()),
    ) == (0o600, 49)
