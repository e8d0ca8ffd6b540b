"""Resuming: within a version a run keeps its work, and after another version it starts again."""

import json
import os
from pathlib import Path

import pytest

from hazari._batch.run import checkpoint, tasks
from in_process import after_chunk, command, interrupt
from support import ARRANGED, HAND, ILLEGAL, WORKED_DEAL, assert_refused

ROWS = [('=1\n"a"', ARRANGED), ("", HAND), ("x", ILLEGAL), ("7", " / ".join(WORKED_DEAL))]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stopped_run(form, *options):
    """The command that resumes it, and its checkpoint, which holds errors and mistakes."""
    lines = (json.dumps({"id": name, "hand": hand}) for name, hand in ROWS)
    Path("in.jsonl").write_text("\n".join(lines))
    Path("rest.txt").write_text(HAND)
    batch = ["batch", "in.jsonl", "rest.txt", "--json", "--top", 2, *options, "-o"]
    interrupt(*batch, f"out.{form}")
    path = Path(f"out.{form}.partial/checkpoint.json")
    totals = json.loads(path.read_text())["totals"]
    assert totals["errors"]
    assert totals["mistakes"]
    return batch, path


def spoilt(value):
    """The value with one part changed, of another type or missing."""
    yield "x" if value is None else None
    if isinstance(value, dict):
        for name, part in value.items():
            yield {other: value[other] for other in value if other != name}
            yield from (value | {name: each} for each in spoilt(part))
    elif isinstance(value, list) and value:
        yield value[1:]
        yield from ([each, *value[1:]] for each in spoilt(value[0]))
    elif isinstance(value, int | float):
        yield value + 1
    elif isinstance(value, str):
        yield 5


def test_a_damaged_checkpoint_is_refused():
    batch, path = stopped_run("csv")
    for damaged in list(spoilt(json.loads(path.read_text())))[::5]:
        path.write_text(json.dumps(damaged))
        assert_refused(command(*batch, "out.csv", "--resume"), "cannot resume")


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("options", [[], ["--samples", 20, "--objective", "points"]])
def test_a_resumed_run_keeps_its_work_and_gives_the_same_bytes(form, options):
    batch, _ = stopped_run(form, *options)
    with after_chunk(1, lambda: pytest.fail("the first chunk was done again")):
        done = command(*batch, f"out.{form}", "--resume")
    assert (done.stdout, done.stderr) == (command(*batch, f"whole.{form}").stdout, "")
    assert Path(f"out.{form}").read_bytes() == Path(f"whole.{form}").read_bytes()


def test_another_version_starts_again_with_the_options_and_keeps_the_old_work(monkeypatch):
    options = ["--samples", 20, "--target", 500, "--where", "id!=x", "--role", "deal=id"]
    with monkeypatch.context() as older:
        older.setattr(checkpoint, "_code_digest", lambda: "older")
        Path("in.csv").write_text(f"id,hand\nx,{HAND}\ny,{ARRANGED}\nz,{HAND}")
        older.setattr(tasks, "_HANDS_PER_CHUNK", 1)
        interrupt("batch", "in.csv", *options, "-o", "out.csv")
    old = {path: path.read_bytes() for path in Path("out.csv.partial").iterdir()}
    resume = ["batch", "in.csv", "-o", "out.csv", "--resume"]
    assert_refused(command(*resume, "--samples", 30), "the options changed (samples)")
    interrupt(*resume)
    assert all(path.read_bytes() == content for path, content in old.items())
    done = command(*resume)
    assert done.stdout == command("batch", "in.csv", *options, "-o", "whole.csv").stdout
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert not Path("out.csv.partial").exists()


@pytest.mark.skipif(os.name != "posix", reason="looks at POSIX permissions")
def test_the_work_in_hand_is_private_and_the_result_is_as_private_as_it_was():
    Path("out.csv").touch(0o600)
    batch, path = stopped_run("csv")
    assert path.parent.stat().st_mode & 0o777 == 0o700
    command(*batch, "out.csv", "--resume")
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_a_chunk_without_rows_is_written_and_resumed(monkeypatch, form):
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 1)
    Path("in.txt").write_text(f"# {'a long comment ' * 10}\n" * 2 + HAND)
    Path("named.csv").write_text(f"player,hand\nRina,{HAND}")
    batch = ["batch", "in.txt", "named.csv", "--json", "-o"]
    interrupt(*batch, f"out.{form}", chunks=2)
    done = command(*batch, f"out.{form}", "--resume")
    assert (json.loads(done.stdout)["solved"], done.stderr) == (2, "")
    command(*batch, f"whole.{form}")
    assert Path(f"out.{form}").read_bytes() == Path(f"whole.{form}").read_bytes()
