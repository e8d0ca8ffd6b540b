"""What differs on Windows, by simulation."""

import errno
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from hazari._batch.run import random_deals as deals
from hazari._cli import standard_streams
from hazari._cli.commands import bulk
from hazari._runtime import files
from in_process import command
from support import HAND, ROOT, assert_refused


class OnWindows:
    platform = "win32"

    def __getattr__(self, name):
        return getattr(sys, name)


@pytest.fixture(autouse=True)
def windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "time", mock.Mock())
    for module in (bulk, files):
        monkeypatch.setattr(module, "sys", OnWindows())


def test_a_refused_replace_is_tried_again_but_not_for_ever(monkeypatch):
    replace, refusals = Path.replace, [3]

    def reluctant(*paths):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(Path, "replace", reluctant)
    assert command("deal", 1, "-o", "out.txt").returncode == 0
    refusals[0] = 100
    assert_refused(command("deal", 2, "-o", "out.txt"), "Access is denied")
    assert [path.read_text() for path in Path().iterdir()] == [command("deal", 1).stdout]


def test_batch_expands_wildcards():
    for name in ("b.txt", "a.txt", "[a].csv", "a.csv"):
        Path(name).write_text(HAND)
    done = command("batch", "*.txt", "[a].csv", "-o", "out.jsonl", "--json")
    assert '"files": ["a.txt", "b.txt", "[a].csv"]' in done.stdout
    assert_refused(command("batch", "*.pbn"), "cannot read '*.pbn'")


def test_an_invalid_argument_is_a_closed_pipe_but_not_in_a_file(monkeypatch):
    monkeypatch.setattr(standard_streams, "discard_stdout", lambda: None)
    monkeypatch.setattr(deals, "_write", mock.Mock(side_effect=OSError(errno.EINVAL, "Invalid")))
    done = command("deal", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert_refused(command("deal", 1, "-o", "out.txt"), "cannot write 'out.txt'")


def test_run_py_lets_the_solver_finish_after_ctrl_c():
    script = runpy.run_path(str(ROOT / "run.py"))["main"].__globals__
    child = mock.MagicMock(**{"wait.side_effect": [KeyboardInterrupt, 130]})
    with (
        mock.patch.dict(script, set_up=mock.Mock(), os=SimpleNamespace(name="nt")),
        mock.patch.object(subprocess, "Popen", return_value=child),
    ):
        assert script["main"]([HAND]) == 130
        child.kill.assert_not_called()
        script["set_up"].side_effect = KeyboardInterrupt
        assert script["main"]([HAND]) == 130
