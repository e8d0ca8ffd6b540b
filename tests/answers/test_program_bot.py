"""`exec:COMMAND` in the arena."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import hazari
from support import COMMAND
from tie_rules import small_tables  # noqa: F401

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the bots are shell scripts")
GIVEN = r"the bot exec:.*, given (\w\w ){12}\w\w, "


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Makes a bot that first starts a child. Afterwards neither may be running."""
    monkeypatch.chdir(tmp_path)

    def bot(text):
        Path("a bot.sh").write_text(f"sleep 100 &\necho $$ $! > pids\n{text}\n")
        return "exec:sh 'a bot.sh'"

    yield bot
    for pid in Path("pids").read_text().split():
        wait_until(lambda pid=pid: not is_running(int(pid)))


def is_running(pid):
    """A zombie is not: it only waits for the system's first process."""
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    with suppress(OSError):
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    return True


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def answering(line):
    return f"read request; echo {shlex.quote(line)}; wait"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exit 3", "ended with exit code 3 without answering"),
        ("read request; kill -9 $$", "was killed by signal 9"),
        ("yes", "answered 'y', but the line is not JSON"),
        ("cat /dev/zero", "answered .*longer than 65,536 bytes"),
        ("cat", 'answered .* has no "result"'),
        (answering("\x1b[2J"), r"answered '\\x1b\[2J'"),
        (answering("[" * 5000), "answered .*nested"),
        (answering("[1]"), "answered .*not a JSON object"),
        (answering('{"id": 1, "error": "no idea"}'), "answered with the error 'no idea'"),
        (answering('{"id": 2, "result": []}'), "answered .*id was 1"),
        (answering('{"id": 1, "result": 5}'), "answered illegally"),
    ],
)
def test_a_faulty_program_is_reported_with_its_hand(script, text, cause):
    with pytest.raises(hazari.HazariError, match=GIVEN + cause):
        hazari.arena(script(text), deals=5)


def test_one_that_hangs_is_given_up(script, monkeypatch):
    monkeypatch.setenv("HAZARI_BOT_SECONDS", "0.5")
    with pytest.raises(hazari.HazariError, match=GIVEN + "did not answer within 0.5 s"):
        hazari.arena("greedy", script("trap '' TERM; printf half; wait"), deals=5)


def test_unusual_rules_go_with_each_request(script):
    with pytest.raises(hazari.HazariError):
        hazari.arena(script("head -1 > request"), fixed_order=True, target=200)
    request = json.loads(Path("request").read_text())
    assert len(request.pop("hand")) == 13
    assert request == {"id": 1, "call": "arrange", "fixed_order": True, "target": 200}


def test_the_engine_is_the_master_and_may_tidy_up(script):
    bot = script(f"{shlex.quote(COMMAND)} engine; touch tidied")
    hazari.arena("master", deals=1)  # The engine then finds its code compiled.
    contest = hazari.arena(bot, "master", matches=2, target=400)
    assert (contest.tricks, contest.points, contest.mistakes) == (1, 90, ())
    assert Path("tidied").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_bot_too(script, number):
    with subprocess.Popen([COMMAND, "arena", script("read request; touch asked; wait")]) as arena:
        wait_until(Path("asked").exists)
        arena.send_signal(number)
        assert arena.wait(30) in (128 + number, -number)


@pytest.mark.parametrize(
    ("command", "cause"),
    [("", "empty"), ("no-such-bot", "No such file"), ("sh 'open", "No closing quotation")],
)
def test_one_that_cannot_start(command, cause):
    with pytest.raises(hazari.HazariError, match=f"cannot start the bot .*{cause}"):
        hazari.arena(f"exec:{command}")


@pytest.mark.parametrize("seconds", ["soon", "0", "nan"])
def test_a_bad_time_limit(seconds, monkeypatch):
    monkeypatch.setenv("HAZARI_BOT_SECONDS", seconds)
    with pytest.raises(hazari.HazariError, match="HAZARI_BOT_SECONDS must be"):
        hazari.arena(f"exec:{sys.executable}")
