"""An early Ctrl-C, a lack of memory and a mistyped command."""

import errno
import os
import signal
import sys
import threading
from pathlib import Path
from unittest import mock

import pyarrow as pa
import pytest

import hazari
from hazari._batch.run import run as batch_run
from hazari._cli.main import _cli
from hazari._cli.suggest import command_meant
from hazari._runtime import threads
from in_process import command
from support import ARRANGED, COMMAND, HAND, assert_refused, run

API = hazari.solve.__module__
CTRL_C_ON_IMPORT = """
import signal, sys
sys.addaudithook(
    lambda event, about: event == "import" and about[0] == {!r} and signal.raise_signal(2)
)
"""


def run_interrupted(program, module, folder):
    (folder / "sitecustomize.py").write_text(CTRL_C_ON_IMPORT.format(module))
    return run(HAND, command=program, env={"PYTHONPATH": str(folder)})


@pytest.mark.parametrize(
    ("program", "module"),
    [
        ([COMMAND], API),
        ([COMMAND], "click"),
        ([COMMAND], "datetime"),
        ([COMMAND], "numpy.linalg"),
        ([sys.executable, "-m", "hazari"], API),
    ],
)
def test_ctrl_c_while_importing(program, module, tmp_path):
    done = run_interrupted(program, module, tmp_path)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "hazari-solve: interrupted\n")


def test_the_library_leaves_ctrl_c_to_its_caller(tmp_path):
    code = "try: import hazari\nexcept KeyboardInterrupt: print('caught')"
    done = run_interrupted([sys.executable, "-c", code], API, tmp_path)
    assert done.stdout == "caught\n"


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        pa.ArrowMemoryError("malloc of size 64 failed"),
        pa.ArrowException("Failed to launch worker thread: Resource temporarily unavailable"),
        OSError(errno.ENOMEM, os.strerror(errno.ENOMEM)),
        ImportError("libarrow.so: failed to map segment from shared object"),
    ],
)
def test_out_of_memory_is_one_line_and_loses_nothing(error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out.csv").write_text("earlier")
    monkeypatch.setattr(batch_run, "run_task", mock.Mock(side_effect=error))
    assert_refused(command("batch", "-", "-o", "out.csv", stdin=HAND), "out of memory")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_thread_that_cannot_start_is_out_of_memory(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 2)
    usual = threading.stack_size(sys.maxsize // 2 + 1)
    try:
        assert_refused(command("calibrate", "-o", os.devnull, "--workers", 2), "out of memory")
    finally:
        threading.stack_size(usual)


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["bacth", "in.txt", "-o", "out.csv"], "batch"),
        (["BATCH", "in.txt"], "batch"),
        (["Reveiw", *ARRANGED.split()], "review"),
        (["slove", *HAND.split()], "solve"),
        (["deals", "10"], "deal"),
        (["calibration"], "calibrate"),
        (["cal"], "calibrate"),
        (["benchmarking"], "bench"),
        (["--batch", "in.txt"], "batch"),
    ],
)
def test_a_word_near_a_command_suggests_it(arguments, meant):
    assert_refused(command(*arguments), f"did you mean '{meant}'")


def test_no_first_word_of_a_hand_is_taken_for_a_command():
    words = "ace king queen jack knave ten nine eight seven six five four three two deuce the a"
    words += " spade heart diamond club spades hearts diamonds clubs s h d c as ad ah ac da ca sa"
    for word in (*words.split(), "adah", "dahaca", "টেক্কা", "হরতন", "--seed", "--table"):
        for spelling in (word, word.title(), word.upper()):
            assert command_meant([spelling, "of", "spades"], _cli.list_commands(None)) is None
