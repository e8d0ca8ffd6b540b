"""Outputs that are descriptors, and standard streams that are closed or have no reader."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from in_process import command
from support import COMMAND, HAND, assert_refused, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell and /dev/fd")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(f"{HAND}\nAS KS\n")
    Path("log").write_text("earlier\n")


def shell(line):
    return run("-c", f"'{COMMAND}' {line}", command=["sh"])


@contextmanager
def unread_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_rows_are_added_to_a_log_and_the_summary_stays_out_of_them():
    done = shell("batch in.txt -o /dev/stdout >> log")
    assert Path("log").read_text() == "earlier\n" + command("batch", "in.txt").stdout
    assert (done.returncode, "2 rows read" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "plain"),
    [
        (["deal", 2, "-o"], "a.txt"),
        (["batch", "in.txt", "-o"], "a.csv"),
        (["batch", "in.txt", "--format", "parquet", "-o"], "a.parquet"),
        (["batch", "in.txt", "-o", "out.csv", "--report"], "a.html"),
        (["calibrate", "--deals", 50, "-o"], "a.npz"),
    ],
)
def test_a_descriptor_is_written_where_it_stands_through_links_too(arguments, plain):
    command(*arguments, plain)
    expected = Path(plain).read_bytes().removeprefix(b"\xef\xbb\xbf")
    with Path("log").open("ab") as log:
        Path("first").symlink_to(f"/dev/fd/{log.fileno()}")
        Path("second").symlink_to("first")
        command(*arguments, "second")
        log.write(b"later")
    found = Path("log").read_bytes()
    assert (found[:8], found[-5:]) == (b"earlier\n", b"later")
    # A table's archive holds the time.
    assert len(found[8:-5]) == len(expected) if plain == "a.npz" else found[8:-5] == expected


@pytest.mark.parametrize(
    "arguments",
    [["calibrate", "--deals", 50, "-o"], ["batch", "in.txt", "-o", "out.csv", "--report"]],
)
def test_a_summary_makes_way_for_a_file_on_standard_output(arguments, capfdbinary):
    done = command(*arguments, "/dev/stdout", "--json")
    assert (done.stdout, json.loads(done.stderr)["seed"]) == ("", 0)
    assert capfdbinary.readouterr().out.lower().startswith((b"pk", b"<!doctype"))


def test_a_descriptor_that_cannot_take_the_output_is_refused():
    with Path("log").open() as log:
        for number in (log.fileno(), 987):
            assert_refused(command("deal", 1, "-o", f"/dev/fd/{number}"), "not open for writing")
    assert_refused(command("batch", "in.txt", "--report", "/dev/stdout"), "different files")
    assert Path("log").read_text() == "earlier\n"


def test_notices_and_a_summary_that_nobody_reads_change_nothing():
    with unread_pipe() as pipe:  # --resume says that there is nothing to resume.
        arguments = [COMMAND, "batch", "in.txt", "-o", "out.csv", "--resume"]
        assert subprocess.call(arguments, stdout=pipe, stderr=pipe) == 1
    assert Path("out.csv").read_text("utf-8-sig") == command("batch", "in.txt").stdout


def test_the_rows_and_the_report_each_survive_the_loss_of_the_other():
    batch = ["batch", "in.txt", "in.txt"]
    command(*batch, "-o", "whole.csv", "--report", "whole.html")
    with unread_pipe() as pipe:
        done = subprocess.run([COMMAND, *batch, "--report", "a.html"], stdout=pipe)
        command(*batch, "-o", "a.csv", "--report", f"/dev/fd/{pipe}")
    assert done.returncode == 0
    for extension in ("csv", "html"):
        assert Path(f"a.{extension}").read_bytes() == Path(f"whole.{extension}").read_bytes()


def test_closed_standard_streams():
    assert_refused(shell("--version >&-"), "standard output is closed")
    assert_refused(shell("batch - <&-"), "standard input: it is closed")
    done = shell("AS 2>&-")
    assert (done.returncode, done.stdout) == (2, "")
    assert shell("batch in.txt -o out.csv --resume <&- >&- 2>&-").returncode == 1
    assert Path("out.csv").read_text("utf-8-sig") == command("batch", "in.txt").stdout
