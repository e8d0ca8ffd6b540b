"""The examples in docs/bots.md that test_docs.py cannot run by itself."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from in_process import command
from support import COMMAND, ROOT, run

PAGE = (ROOT / "docs" / "bots.md").read_text("utf-8")
PATH = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"


def last_block(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)[-1]


def test_the_engine_answers_as_shown():
    lines = last_block("json").splitlines()
    assert command("engine", stdin="\n".join(lines[::2])).stdout.splitlines() == lines[1::2]


@pytest.mark.skipif(os.name != "posix", reason="the example is for a POSIX shell")
def test_the_program_plays_as_the_function_that_it_wraps(tmp_path, monkeypatch):
    (tmp_path / "mybot.py").write_text(last_block("python"))
    (tmp_path / "bot.py").write_text(last_block("py"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", PATH)
    _prompt, _command, arena, program, *flags = shlex.split(last_block("console"))
    found = [
        json.loads(command(arena, bot, *flags, "--json").stdout)
        for bot in (program, "mybot:arrange")
    ]
    assert found[0] | {"player": "mybot:arrange"} == found[1]


@pytest.mark.skipif(not shutil.which("node"), reason="no Node")
def test_node_gets_an_answer():
    done = run("--input-type=module", "-e", last_block("js"), command=["node"], env={"PATH": PATH})
    assert "[ 'AS', 'KS', 'QS' ]" in done.stdout, done.stderr
