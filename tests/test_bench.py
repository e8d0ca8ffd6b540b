"""Everything in bench/ still runs. No time is judged here."""

import graphlib
import os
import re
import shutil
import sys
from importlib.util import find_spec

import pytest

from support import ROOT, WITHOUT_PANDAS, run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="the benchmarks are for POSIX systems"),
]
needs_c = pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="no node")
needs_browser = pytest.mark.skipif(
    not (shutil.which("node") and shutil.which("chromium") and find_spec("playwright")),
    reason="no node, chromium or playwright: see .ci/run",
)


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        pytest.param("report.py library", "two threads / one", marks=needs_c),
        pytest.param("report.py start", "the very first solve", marks=needs_c),
        pytest.param("report.py batch memory", "arena deals", marks=needs_c),
        pytest.param("report.py formats", "plain text", marks=needs_c),
        pytest.param("report.py growth", "each player", marks=needs_c),
        pytest.param("report.py embedding census", "memory: census", marks=needs_c),
        pytest.param("report.py web", "last tap", marks=[needs_c, needs_browser]),
        pytest.param("verify_engine.py --hands 2", "points: 0 calls differ", marks=needs_node),
        ("accuracy.py", "| no honours |"),
        ("strength.py", "intervals hold"),
        ("rule_card.py", "best replacement"),
        ("strategy.py", "| 2-2-2 |"),
        ("verify.py 1", "--free-fourth, points: 0 of"),
        ("find_slowest.py", "Wrote slowest_hands.txt"),
        ("compare.py .. library first commands files", "steady rate: Parquet"),
        ("false_alarms.py", "| 1,000,000 |"),
    ],
)
def test_a_script_runs_in_miniature(script, printed, tmp_path):
    copy = shutil.copytree(ROOT / "bench", tmp_path / "bench")  # Some of them rewrite files.
    (tmp_path / "docs").mkdir()
    (tmp_path / "solver").symlink_to(ROOT / "solver")
    trial = {"HAZARI_BENCH_TRIAL": "1"} | WITHOUT_PANDAS
    done = run(*script.split(), command=[sys.executable], cwd=copy, env=trial)
    assert done.returncode == 0, done.stderr
    assert printed in done.stdout


def test_the_checksums_of_the_before_and_after_benchmarks_hold():
    done = run(
        "-m", "pytest", "-q", "bench", "--benchmark-disable", command=[sys.executable], cwd=ROOT
    )
    assert done.returncode == 0, done.stdout[-3000:]


def test_the_scripts_import_each_other_in_no_cycle():
    """import-linter sees only packages. Imports inside functions count too."""
    imports = {
        script.stem: re.findall(
            r"^ *(?:from|import) (\w+)", script.read_text("utf-8"), re.MULTILINE
        )
        for script in (ROOT / "bench").glob("*.py")
    }
    order = [*graphlib.TopologicalSorter(imports).static_order()]
    assert order.index("timing") < order.index("formats") < order.index("report")
