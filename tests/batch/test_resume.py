"""Telling a checkpoint that is damaged, but still JSON, from one that is sound."""

import json
from pathlib import Path

import pytest

from hazari._batch import older_runs, tasks
from in_process import command, interrupt
from support import ARRANGED, HAND, ILLEGAL, WORKED_DEAL, assert_refused

ROWS = [('=1\n"a"', ARRANGED), ("", HAND), ("x", ILLEGAL), ("7", " / ".join(WORKED_DEAL))]


def stopped_run(form, version, *options):
    """The command that resumes it, and its checkpoint, which holds errors and mistakes."""
    lines = (json.dumps({"id": name, "hand": hand}) for name, hand in ROWS)
    Path("in.jsonl").write_text("\n".join(lines))
    Path("rest.txt").write_text(HAND)
    batch = ["batch", "in.jsonl", "rest.txt", "--json", "--top", 2, *options, "-o"]
    interrupt(*batch, f"out.{form}")
    path = Path(f"out.{form}.partial/checkpoint.json")
    stored = json.loads(path.read_text())
    assert stored["totals"]["errors"]
    assert stored["totals"]["mistakes"]
    if version == 1:
        del stored["digest"]
        for later in ("spoilt_deals", "histogram", "dealt"):
            del stored["totals"][later]
        for later in ("names_players", "journal_size", "journal_checksum", "earlier_ledger"):
            del stored[later]
        path.write_text(json.dumps(stored | {"format_version": 1}))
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


@pytest.mark.parametrize("version", [1, 2])
def test_no_damage_changes_the_result_or_gives_a_traceback(tmp_path, monkeypatch, version):
    monkeypatch.chdir(tmp_path)
    batch, path = stopped_run("csv", version)
    stored, whole = json.loads(path.read_text()), command(*batch, "whole.csv")
    rows = path.with_name("rows").read_bytes()
    for damaged in list(spoilt(stored))[:: 1 if version == 1 else 5]:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(damaged))
        path.with_name("rows").write_bytes(rows)
        done = command(*batch, "out.csv", "--resume")
        if done.returncode == 2 or version == 2:
            assert_refused(done, "cannot resume")
        else:  # An option that is missing counts as its default.
            assert done.stdout == whole.stdout, damaged
            assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("options", [[], ["--samples", 20, "--objective", "points"]])
def test_a_sound_version_1_checkpoint_resumes(tmp_path, monkeypatch, form, options):
    monkeypatch.chdir(tmp_path)
    if options:
        monkeypatch.setattr(older_runs, "_BLOCK_BYTES", 1)  # a row at a time
    batch, _ = stopped_run(form, 1, *options)
    done = command(*batch, f"out.{form}", "--resume")
    assert (done.stdout, done.stderr) == (command(*batch, f"whole.{form}").stdout, "")
    assert Path(f"out.{form}").read_bytes() == Path(f"whole.{form}").read_bytes()


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_a_chunk_without_rows_is_written_and_resumed(tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 1)
    Path("in.txt").write_text(f"# {'a long comment ' * 10}\n" * 2 + HAND)
    Path("named.csv").write_text(f"player,hand\nRina,{HAND}")
    batch = ["batch", "in.txt", "named.csv", "--json", "-o"]
    interrupt(*batch, f"out.{form}", chunks=2)
    done = command(*batch, f"out.{form}", "--resume")
    assert (json.loads(done.stdout)["solved"], done.stderr) == (2, "")
    command(*batch, f"whole.{form}")
    assert Path(f"out.{form}").read_bytes() == Path(f"whole.{form}").read_bytes()
