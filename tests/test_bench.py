"""Everything in bench/ still runs. No time is judged here."""

import os
import shutil
import sys

import pytest

from support import ROOT, WITHOUT_PANDAS, run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the benchmarks are for POSIX systems")
needs_c = pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        pytest.param("report.py library ranking", "two threads / one", marks=needs_c),
        pytest.param("report.py start", "the very first solve", marks=needs_c),
        pytest.param("report.py batch memory", "arena deals", marks=needs_c),
        pytest.param("report.py formats", "plain text", marks=needs_c),
        ("accuracy.py", "| no honours |"),
        ("strength.py", "intervals hold"),
        ("strategy.py", "| 2-2-2 |"),
        ("verify.py 1", "--free-fourth, points: 0 of"),
        ("find_slowest.py", ""),
    ],
)
def test_a_script_runs_in_miniature(script, printed, tmp_path):
    copy = shutil.copytree(ROOT / "bench", tmp_path / "bench")  # Some of them rewrite files.
    (tmp_path / "docs").mkdir()
    trial = {"HAZARI_BENCH_TRIAL": "1"} | WITHOUT_PANDAS
    done = run(*script.split(), command=[sys.executable], cwd=copy, env=trial)
    assert done.returncode == 0, done.stderr
    assert printed in done.stdout


def test_the_checksums_of_the_before_and_after_benchmarks_hold():
    done = run(
        "-m", "pytest", "-q", "bench", "--benchmark-disable", command=[sys.executable], cwd=ROOT
    )
    assert done.returncode == 0, done.stdout[-3000:]
