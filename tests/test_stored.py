"""What users stored with a release still opens. Never rewrite a sample: add the next version's."""

import hashlib
import io
import json
import pickle
import re
import shutil
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet
import pytest

import hazari
from hazari._cli.main import _run
from in_process import command, interrupt
from support import ROOT, run

STORED = ROOT / "tests" / "stored"
STARTS_AGAIN = "Another version began this run, so it starts again with the same options.\n"


@pytest.fixture(params=sorted(STORED.glob("v*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def holds(found, kept):
    """Later releases may add fields, but not drop or change any."""
    if isinstance(kept, dict):
        return all(holds(found[name], value) for name, value in kept.items())
    if isinstance(kept, list):
        return all(holds(*pair) for pair in zip(found, kept, strict=True))
    return found == kept


def uncorrected(summary):
    """Without its messages, and the verdicts that count repeats and the solver's hands."""
    changed = ("notes", "errors", "players", "matches")
    return {name: value for name, value in summary.items() if name not in changed}


def test_a_table_gives_the_same_json(stored):
    done = run("AKQ3.A76.A94.952", "--json", "--samples", 0, "--table", stored / "table.npz")
    assert holds(json.loads(done.stdout), json.loads((stored / "solution.json").read_text()))


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_results_read_back(stored, form):
    names = ["seat", "hand", "group1", "group2", "group3", "group4", "tricks", "points", "error"]
    kept = pyarrow.parquet.read_table(stored / "results.parquet", columns=names)
    assert hazari.batch(stored / f"results.{form}").select(names).to_pylist() == kept.to_pylist()


def test_an_interrupted_run_resumes(stored):
    done = run("batch", "deals.txt", "--samples", 50, "-o", "resumed.csv", "--resume", cwd=stored)
    assert (done.returncode, done.stderr) == (0, STARTS_AGAIN)
    assert (stored / "resumed.csv").read_bytes() == (stored / "results.csv").read_bytes()


@pytest.mark.parametrize(
    ("version", "given"), [(2, "deals.txt"), (3, "deals.csv"), (4, "deals.csv")]
)
def test_a_run_with_a_later_checkpoint_resumes(version, given, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / f"checkpoint-v{version}", tmp_path / "stored"))
    done = command("batch", given, "-o", "resumed.csv", "--resume", "--json")
    assert (done.returncode, done.stderr) == (0, STARTS_AGAIN)
    assert Path("resumed.csv").read_bytes() == Path("results.csv").read_bytes()
    kept = json.loads(Path("summary.json").read_text())
    assert holds(json.loads(done.stdout), kept if version > 3 else uncorrected(kept))


@pytest.fixture
def version_2_run(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "runs-v2", tmp_path / "stored"))
    options = ["--samples", 50, "--top", 2, "--json", "-o"]
    return lambda name, *flags: command("batch", name, *options, f"{name}.csv", *flags)


@pytest.mark.parametrize("name", ["named.jsonl", "nameless.jsonl", "arranged.jsonl", "commas.csv"])
def test_a_version_2_run_finishes(version_2_run, name):
    resumed, rows = version_2_run(name, "--resume"), Path(f"{name}.csv").read_bytes()
    unbroken = version_2_run(name)
    assert (resumed.returncode, json.loads(resumed.stdout)) == (0, json.loads(unbroken.stdout))
    assert rows == Path(f"{name}.csv").read_bytes()


@pytest.mark.parametrize("output", sorted(path.stem for path in STORED.glob("runs-v1/*.partial")))
def test_a_version_1_run_of_any_format_finishes(output, tmp_path, monkeypatch):
    """The outputs are called INPUT.file.FORMAT or INPUT.pipe.FORMAT."""
    monkeypatch.chdir(shutil.copytree(STORED / "runs-v1", tmp_path / "stored"))
    name, source, _ = output.rsplit(".", 2)

    def result(*options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
        assert _run(["batch", "-" if source == "pipe" else name, "-o", output, *options]) < 2
        return Path(output).read_bytes()

    assert result("--resume") == result("--samples", "50", "--top", "3")


def test_a_version_2_table_gives_the_same_json():
    table, solution = (STORED / "table-v2" / name for name in ("table.npz", "solution.json"))
    done = command("AKQ3.A76.A94.952", "--json", "--samples", 0, "--table", table)
    assert holds(json.loads(done.stdout), json.loads(solution.read_text()))


def test_a_run_from_before_the_card_odds_resumes_with_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "before-card-odds", tmp_path / "stored"))
    resume = ["batch", "one.txt", "two.txt", "-o", "resumed.csv", "--resume", "--json"]
    assert "the options changed (odds)" in command(*resume, "--odds", "cards").stderr
    interrupt(*resume, chunks=2)  # and saved again, by this release
    assert json.loads(command(*resume).stdout)["odds"] == "table"
    assert Path("resumed.csv").read_bytes() == Path("results.csv").read_bytes()


def test_a_batch_with_a_version_1_table_says_that_it_used_the_plain_table(tmp_path):
    arguments = [STORED / "v1" / "deals.txt", "--table", STORED / "v1" / "table.npz", "--json"]
    done = command("batch", *arguments, "-o", tmp_path / "out.csv")
    assert json.loads(done.stdout)["odds"] == "table"


def test_pickled_results_load_print_and_know_their_odds():
    results = pickle.loads((STORED / "before-card-odds" / "results.pickle").read_bytes())
    odds = ["table", "sampled", "table", "table", "table", "table", "sampled"]
    assert [each.odds for each in results] == [asdict(each)["odds"] for each in results] == odds
    assert all(type(each).__name__ in repr(each) for each in results)
    assert results[0].best == hazari.solve("AKQ3.A76.A94.952", samples=0, odds="table").best


LONG_RUNS = ["windows.txt", "utf-16.txt", "club.csv", "named.csv", "log.jsonl", "deals.txt.gz"]


@pytest.mark.parametrize("name", LONG_RUNS)
def test_a_run_of_full_chunks_resumes_to_the_bytes_of_its_release(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tarfile.open(STORED / "long-runs-v2.tar.xz") as archive:
        wanted = [part for part in archive if part.name.startswith((name, "unbroken"))]
        archive.extractall(members=wanted, filter="data")
    unbroken = json.loads(Path("unbroken.json").read_text())[name]
    done = command("batch", name, "--json", "-o", f"{name}.csv", "--resume")
    assert done.stderr == STARTS_AGAIN
    # An error now says whose hand it is, too.
    rows = re.sub(rb" \([^,]+, in 'hand'\)", b"", Path(f"{name}.csv").read_bytes())
    assert hashlib.sha256(rows).hexdigest() == unbroken["sha256"]
    assert holds(json.loads(done.stdout), uncorrected(unbroken["summary"]))
