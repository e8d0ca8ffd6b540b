"""The machine-code cache, and the kernels under other compiler settings."""

import json
import os
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hazari
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Splits
from hazari._kernels.lanes import WIDTH
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.referee import play_tricks
from hazari._runtime.files import PACKAGE_FOLDER
from support import HAND, ROOT, run, run_python
from timing import narrow_vectors

QUICK = {"NUMBA_OPT": "0"}  # to compile, where the speed of the code does not matter
RANK = "import hazari; print(hazari.rank('9S 9H 4D'))"


def solve_with(cache):
    done = run(HAND, "--samples", 0, "--json", env={"HAZARI_CACHE_DIR": str(cache)} | QUICK)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)["arrangements"][0]
    best = hazari.solve(HAND, samples=0).best
    assert found["expected_tricks"] == best.expected_tricks
    assert [tuple(group["cards"]) for group in found["groups"]] == [
        each.cards for each in best.groups
    ]
    return done.notices


@pytest.mark.slow
def test_compilation_is_announced_happens_once_and_survives_a_race_and_damage(tmp_path):
    with ThreadPoolExecutor() as pool:
        assert any("Compiling" in notices for notices in pool.map(solve_with, [tmp_path] * 2))
    assert solve_with(tmp_path) == ""
    truncated, emptied, flipped, *_ = sorted(tmp_path.rglob("*.nbc"))
    truncated.write_bytes(truncated.read_bytes()[:-100])
    emptied.write_bytes(b"")
    code = bytearray(flipped.read_bytes())
    code[len(code) // 4] ^= 1
    flipped.write_bytes(code)
    assert "Compiling" in solve_with(tmp_path)
    assert solve_with(tmp_path) == ""


@pytest.mark.slow
def test_it_works_where_nothing_can_be_stored(tmp_path):
    (tmp_path / "file").touch()  # Unlike permissions, this stops root too.
    assert "cannot be kept" in solve_with(tmp_path / "file" / "cache")


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "from numba.core.compiler import CompileResult; del CompileResult._reduce",
        "from numba.core.compiler import CompileResult; del CompileResult._rebuild",
    ],
)
def test_a_numba_with_other_internals_compiles_uncached(change, tmp_path):
    env = {"HAZARI_CACHE_DIR": str(tmp_path)} | QUICK
    assert run_python(RANK, env=env).stdout == "360\n"
    if "_reduce" in change:
        shutil.rmtree(tmp_path / "hazari-kernels")
    done = run_python(f"{change}; {RANK}", env=env)
    assert (done.stdout, done.stderr) == ("360\n", "")


def test_a_change_in_another_module_is_compiled_and_the_install_is_left_alone(tmp_path):
    copy = shutil.copytree(PACKAGE_FOLDER, tmp_path / "site" / "hazari")
    env = {
        "PYTHONPATH": str(copy.parent),
        "PYTHONDONTWRITEBYTECODE": "1",
        "HAZARI_CACHE_DIR": str(tmp_path / "cache"),
    }
    before = sorted(copy.rglob("*"))
    assert run_python(RANK, env=env).stdout == "360\n"
    bits = copy / "_kernels" / "bits.py"
    bits.write_text(bits.read_text() + "\nhighest_bit = lowest_bit\n")
    assert run_python(RANK, env=env).stdout == "274\n"
    assert sorted(copy.rglob("*")) == before


@pytest.mark.slow
@pytest.mark.longest
def test_the_kernels_pass_with_bounds_checks_on_a_generic_processor():
    setting = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic", "NUMBA_OPT": "1"}
    tests = ["tests/kernels", "tests/odds/test_sampling.py::test_the_play_out_equals_the_twin"]
    quick = ["-k", "not plain_python and not pokerkit and not a23-top and not a23-bottom"]
    quick += ["--ignore", __file__]
    env = setting | {"HAZARI_TEST_CACHE": os.environ["HAZARI_CACHE_DIR"]}
    done = run("-m", "pytest", "-qx", *quick, *tests, command=[sys.executable], env=env, cwd=ROOT)
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.slow
@pytest.mark.parametrize("bits", [bits for bits in (256, 128) if bits < 16 * WIDTH])
def test_narrower_vectors_give_the_same_answers(bits):
    tests = ["tests/kernels/test_lanes.py", "tests/kernels/search/test_blocks.py"]
    env = narrow_vectors(bits) | {"HAZARI_TEST_WIDTH": str(bits // 16)}
    env["HAZARI_TEST_CACHE"] = os.environ["HAZARI_CACHE_DIR"]
    done = run("-m", "pytest", "-qx", *tests, command=[sys.executable], env=env, cwd=ROOT)
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.skipif(WIDTH == 8, reason="this processor has vectors of one width")
def test_the_cache_tells_widths_apart(tmp_path):
    for narrower in ({}, narrow_vectors(128), {}):
        assert run("deal", 1, env={"HAZARI_CACHE_DIR": str(tmp_path)} | narrower).returncode == 0
    assert len([*tmp_path.rglob("list_ids-*")]) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        (ids_of_splits, lookup_for(Rules()), Splits(np.zeros((1, 4), int), np.int16([[741] * 4]))),
        (play_tricks, Rules(), Splits(np.zeros((1, 4, 4), int), np.zeros((2, 4, 4), np.int16))),
    ],
    ids=["in lanes", "scalar"],
)
def test_bounds_checks_really_reach_the_kernels(call, tmp_path):
    (tmp_path / "call").write_bytes(pickle.dumps(call))
    code = "import pickle; call, *arguments = pickle.load(open('call', 'rb')); call(*arguments)"
    assert "IndexError" in run_python(code, env={"NUMBA_BOUNDSCHECK": "1"}, cwd=tmp_path).stderr
