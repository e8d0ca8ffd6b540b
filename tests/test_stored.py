"""What users stored with a release still opens. Never rewrite a sample: add the next version's."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet
import pytest

import hazari
from in_process import command
from support import ROOT, run

STORED = ROOT / "tests" / "stored"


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
    assert (done.returncode, done.stderr) == (0, "")
    assert (stored / "resumed.csv").read_bytes() == (stored / "results.csv").read_bytes()


def test_a_run_with_a_version_2_checkpoint_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "checkpoint-v2", tmp_path / "stored"))
    done = command("batch", "deals.txt", "--samples", 50, "-o", "resumed.csv", "--resume", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert Path("resumed.csv").read_bytes() == Path("results.csv").read_bytes()
    assert holds(json.loads(done.stdout), json.loads(Path("summary.json").read_text()))
