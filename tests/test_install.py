"""A wheel and a git URL each install outside the clone and solve a hand."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import HAND, ROOT, run, run_python

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def wheel(folder):
    subprocess.check_call([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT])
    return next(folder.glob("hazari_solver-*.whl"))


def git_url(_folder):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("not a git clone")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_is_whole(source, tmp_path):
    site = tmp_path / "site"
    subprocess.check_call([*PIP, "install", "--no-deps", "--target", site, source(tmp_path)])
    elsewhere = {"env": {"PYTHONPATH": str(site)}, "cwd": tmp_path}
    assert run_python("import hazari; print(hazari.__file__)", **elsewhere).stdout.startswith(
        str(site)
    )
    assert (site / "hazari" / "py.typed").exists()
    web = Path("hazari", "_web")
    needed = (each for each in (ROOT / "solver" / web).glob("[ept]*/**/*") if each.is_file())
    assert all((site / each.relative_to(ROOT / "solver")).exists() for each in needed)
    command = [str(site / "bin" / "hazari-solve")]
    assert (
        json.loads(run(HAND, "--json", command=command, **elsewhere).stdout)["legal_partitions"]
        == 26_702
    )
    assert (
        run(
            "batch", "-", "--report", "page.html", stdin=HAND, command=command, **elsewhere
        ).returncode
        == 0
    )


def test_run_py_solves_a_hand():
    done = run(ROOT / "run.py", HAND, command=[sys.executable])
    assert (done.returncode, done.stdout) == (0, run(HAND).stdout)
