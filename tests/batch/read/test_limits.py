"""The stated limits hold exactly, and an input must not change while it is read."""

import gzip
import json
import os
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

import hazari
from hazari._batch.cells.hints import Hints
from hazari._batch.run import tasks
from hazari._batch.run.request import checked_request
from hazari._batch.run.run import run_batch
from hazari._batch.source.inputs import InputFile, UnreadableError
from hazari._game.options import checked_options
from hazari._runtime import spool
from in_process import after_chunk
from saving import parquet, workbook
from support import ARRANGED, COMMAND, HAND, WORKED_DEAL

BRIDGE = "KT3.T95.K5.Q8642 A642.AK8.QT98.T3 J5.JQ762.2.AKJ95 Q987.43.AJ7643.7"


@pytest.mark.parametrize(
    ("form", "cards"),
    [
        ("{}", HAND),
        ("{}", " / ".join(WORKED_DEAL)),
        ("{}", f"N:{BRIDGE}"),
        ("id,hand\n1,{}", HAND),
        ("groups\n{}", ARRANGED.replace("|", "  ")),
        ('{{"hand": "{}"}}', HAND),
        ('[Deal "{}"]', f"N:{BRIDGE}"),
    ],
)
def test_the_text_of_a_hand(read, form, cards):
    assert not any(read(form.format(cards.ljust(10_000)))["error"])
    assert "too long" in read(form.format(cards.ljust(10_001)))["error"][0]


def test_a_quoted_cell(read):
    cell = "\n" * 99
    assert read(f'hand,note\n{HAND},"{cell}"\n')["error"] == [None]
    assert "not closed" in read(f'hand,note\n{HAND},"{cell}\n"\n')["error"][0]


@pytest.mark.parametrize("form", ["[\n{}]", "{}\n"])
def test_a_json_item_or_a_line(read, form):
    item = json.dumps({"hand": HAND, "note": "é" * 400_000}, ensure_ascii=False)[:-1]
    item += " " * (999_999 - len(item.encode()))
    first = f'{{"hand": "{HAND}"}}' + ("," if "[" in form else "\n")
    assert read(form.format(first + item + "}"))["error"] == [None, None]
    with pytest.raises(hazari.HazariError, match="longer than 1,000,000 bytes"):
        read(form.format(first + item + " }"))


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def append(path):
    with path.open("ab") as stream:
        stream.write(b"\n")


def rewrite_and_put_the_time_back(path):
    before = path.stat()
    time.sleep(0.02)  # A file's clock is coarse.
    with path.open("r+b") as stream:
        stream.seek(before.st_size // 2)
        stream.write(b"xx")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def batch_while(change, path, monkeypatch):
    """The change comes after the first chunk."""
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 20)
    output, options = str(path.with_name("out.csv")), checked_options(workers=1)
    with after_chunk(1, lambda: change(path)):
        return run_batch(checked_request([str(path)], Hints(), options, output), None, False)


TEXT = f"{HAND}\n".encode() * 3000
FILES = {
    "text": TEXT,
    "csv": b"hand\n" + TEXT,
    "gzip": gzip.compress(TEXT, 0),
    "parquet": parquet({"hand": [HAND] * 300}, row_group_size=100),
    "xlsx": workbook([[HAND]] * 300),
}


@pytest.mark.parametrize("change", [truncate, append, rewrite_and_put_the_time_back])
@pytest.mark.parametrize("form", FILES)
def test_an_input_that_changes_is_an_error_and_costs_nothing(tmp_path, monkeypatch, form, change):
    if os.name != "posix" and change is rewrite_and_put_the_time_back:
        pytest.skip("only POSIX records such a change")
    (tmp_path / "in").write_bytes(FILES[form])
    (tmp_path / "out.csv").write_text("an earlier result")
    with pytest.raises(hazari.HazariError, match="it changed during the run"):
        batch_while(change, tmp_path / "in", monkeypatch)
    assert (tmp_path / "out.csv").read_text() == "an earlier result"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out.csv"]


def test_new_permissions_are_no_change(tmp_path, monkeypatch):
    (tmp_path / "in").write_bytes(TEXT)
    summary = batch_while(lambda path: path.chmod(0o600), tmp_path / "in", monkeypatch)
    assert summary.solved == 3000


def test_a_file_must_not_change_while_it_waits_its_turn(tmp_path):
    (tmp_path / "in").write_bytes(TEXT)
    source = InputFile(str(tmp_path / "in"))
    truncate(tmp_path / "in")
    with pytest.raises(UnreadableError, match="it changed"):
        source.digest()


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="looks at open files in /proc")
def test_temporary_files_are_private_and_are_removed(tmp_path, monkeypatch):
    def open_there():
        links = (link for link in Path("/proc/self/fd").iterdir() if link.exists())
        return [
            link.stat().st_mode & 0o777
            for link in links
            if str(link.readlink()).startswith(str(folder))
        ]

    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(spool, "_IN_MEMORY", 1)
    (tmp_path / "in").write_bytes(FILES["csv"])
    modes = []
    batch_while(lambda _: modes.extend(open_there()), tmp_path / "in", monkeypatch)
    assert (modes, open_there(), [*folder.iterdir()]) == ([0o600], [], [])


def test_plain_text_is_read_as_it_comes():
    def feed(pipe):
        with suppress(OSError, ValueError):
            pipe.write(TEXT * 10)

    command = [COMMAND, "batch", "-", "--workers", "1"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL) as process:
        threading.Thread(target=feed, args=[process.stdin.raw], daemon=True).start()
        lines = [process.stdout.readline() for _ in range(2)]  # The input has not ended.
        process.kill()
    assert lines[1].startswith(b"1,")
