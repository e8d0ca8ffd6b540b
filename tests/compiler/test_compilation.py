"""The compilers and their cache, and the kernels under other settings."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import hazari
from hazari._compiler.builds import Build
from hazari._compiler.lanes import WIDTH
from hazari._compiler.processors import this_processor
from hazari._compiler.units import Unit
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.referee import play_tricks
from hazari._runtime.files import PACKAGE_FOLDER
from support import COMMAND, HAND, ROOT, run, run_python
from timing import narrow_vectors

RANK = "import hazari; print(hazari.rank('9S 9H 4D'))"
# After this, a program prints the name of each unit that it has compiled.
TELLING = f"""
import hazari
from hazari._compiler.compilers import Compiler
ask, hand = Compiler.ask, "{HAND}"
def ask_and_tell(self, unit):
    code = ask(self, unit)
    print(unit.symbol + " ", end="", flush=True)
    return code
Compiler.ask = ask_and_tell
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")


def units_compiled_by(code, cache):
    done = run_python(TELLING + code, env={"HAZARI_CACHE_DIR": str(cache)})
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def solve_with(cache):
    done = run(HAND, "--samples", 0, "--json", env={"HAZARI_CACHE_DIR": str(cache)})
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)["arrangements"][0]
    best = hazari.solve(HAND, samples=0).best
    assert found["expected_tricks"] == best.expected_tricks
    assert [tuple(group["cards"]) for group in found["groups"]] == [
        each.cards for each in best.groups
    ]
    return done.notices


def compilers_using(cache):
    def is_one(process):
        try:
            has_cache = os.fsencode(cache) in (process / "environ").read_bytes()
            return has_cache and b"_compiler.serve" in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [*filter(is_one, Path("/proc").glob("[0-9]*"))]


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.slow
def test_compiling_is_announced_happens_once_and_mends_any_damage(tmp_path):
    assert "Compiling" in solve_with(tmp_path)
    assert solve_with(tmp_path) == ""
    files = sorted(path for path in tmp_path.rglob("*_*") if path.suffix != ".lock")
    truncated, emptied, flipped, swapped, whole, *_ = files
    truncated.write_bytes(truncated.read_bytes()[:-100])
    emptied.write_bytes(b"")
    code = bytearray(flipped.read_bytes())
    code[len(code) // 4] ^= 1
    flipped.write_bytes(code)
    swapped.write_bytes(whole.read_bytes())
    mended = units_compiled_by("hazari.solve(hand, samples=0)", tmp_path)
    assert sorted(mended) == [path.name for path in files[:4]]
    assert solve_with(tmp_path) == ""


@pytest.mark.slow
def test_two_processes_share_the_work_and_each_search_is_compiled_once(tmp_path):
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(units_compiled_by, ["hazari.solve(hand)"] * 2, [tmp_path] * 2)
    assert len(one + other) == len({*one, *other})
    assert sum(name.startswith("weak_turn") for name in one + other) == 1
    (tmp_path / "in.txt").write_text(HAND)
    by_table = f"""
hazari.solve_many([hand], odds="table")
hazari.batch("{tmp_path / "in.txt"}", odds="table")
hazari.arena("expert", "greedy", deals=1, odds="table")
hazari.compiled(odds="table")
"""
    assert not [name for name in units_compiled_by(by_table, tmp_path) if "_turn" in name]
    by_cards = """
from hazari._cli.main import _run
hazari.solve_many([hand])
assert not _run(["census", "--shape", "13-0-0-0", "--recount", "--json"])
assert not _run(["calibrate", "--deals", "10", "-o", "/dev/null"])
"""
    assert sum(name.startswith("weak_turn") for name in units_compiled_by(by_cards, tmp_path)) == 1


@pytest.mark.parametrize(
    "call",
    [
        "batch('in.txt')",
        "batch('in.txt', odds='table', objective='points')",
        "batch('in.txt', samples=9)",
        f"solve('{HAND}', samples=9)",
    ],
)
def test_what_is_compiled_ahead_is_then_called(call, tmp_path):
    (tmp_path / "in.txt").write_text(HAND)
    code = f"""
import hazari, hazari._odds.ahead as ahead, hazari._compiler.calls as calls
planned, called = set(), set()
def noting(units, compiling_ahead=ahead.compiling_ahead):
    planned.update(units)
    return compiling_ahead(units)
def loading(unit, address_of=calls.address_of):
    address = address_of(unit)
    called.add(unit)
    for needed in calls.stored(calls.path_of(calls.this_processor(), unit.symbol)).needs:
        loading(needed)
    return address
ahead.compiling_ahead, calls.address_of = noting, loading
hazari.{call}
print(len(planned) > 1, [unit.function for unit in planned - called])
"""
    assert run_python(code, cwd=tmp_path).stdout == "True []\n"


@pytest.mark.slow
def test_it_works_where_nothing_can_be_stored(tmp_path):
    (tmp_path / "file").touch()  # Unlike permissions, this stops root too.
    assert "cannot be kept" in solve_with(tmp_path / "file" / "cache")


@on_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_compiler_outlives_the_command(number, tmp_path):
    env = os.environ | {"HAZARI_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen([COMMAND, HAND], env=env, stderr=subprocess.PIPE) as process:
        wait_until(lambda: compilers_using(tmp_path), 60)
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == -number
    wait_until(lambda: not compilers_using(tmp_path), 10)


@on_linux
def test_ctrl_c_in_the_library_stops_its_compiler_and_the_next_call_works(tmp_path):
    code = f"""
import hazari, sys
try:
    hazari.rank("9S 9H 4D")
except KeyboardInterrupt:
    print(flush=True)
    sys.stdin.readline()
{RANK}
"""
    env, pipe = os.environ | {"HAZARI_CACHE_DIR": str(tmp_path)}, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", code], env=env, stdin=pipe, stdout=pipe
    ) as process:
        wait_until(lambda: compilers_using(tmp_path), 60)
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == b"\n"
        assert not compilers_using(tmp_path)
        assert process.communicate(b"\n")[0] == b"360\n"


@on_linux
def test_a_fork_does_not_wait_for_a_compiler_and_the_child_can_compile(tmp_path):
    code = """
import os, signal, threading, time
import hazari, hazari._compiler.compilers as compilers
thread = threading.Thread(target=hazari.rank, args=["9S 9H 4D"])
thread.start()
while not compilers._running:
    time.sleep(0.001)
if not (child := os.fork()):
    signal.alarm(100)
    os._exit((hazari.rank("9S 9H 4D"), hazari.deal(1).size) != (360, 52))
print(thread.is_alive(), os.waitpid(child, 0)[1])
"""
    done = run_python(code, env={"HAZARI_CACHE_DIR": str(tmp_path)})
    assert done.stdout == "True 0\n", done.stderr


def test_a_compiler_that_fails_says_why_in_one_line():
    with Build(this_processor()) as build:
        build.add_units([Unit("hazari._kernels.bits", "nothing", ())])
        with pytest.raises(hazari.HazariError, match=r"^the compiler failed: .*'nothing'"):
            build.codes()


def test_numbas_own_switch_does_not_reach_the_compiler(tmp_path):
    env = {"HAZARI_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    assert run_python(RANK, env=env).stdout == "360\n"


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
    setting = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic"}
    tests = ["tests/kernels", "tests/compiler/test_lanes.py"]
    tests += ["tests/odds/test_sampling.py::test_the_play_out_equals_the_twin"]
    quick = ["-k", "not plain_python and not pokerkit and not a23-top and not a23-bottom"]
    env = setting | {"HAZARI_TEST_CACHE": os.environ["HAZARI_CACHE_DIR"]}
    done = run("-m", "pytest", "-qx", *quick, *tests, command=[sys.executable], env=env, cwd=ROOT)
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.slow
@pytest.mark.parametrize("bits", [bits for bits in (256, 128) if bits < 16 * WIDTH])
def test_narrower_vectors_give_the_same_answers(bits):
    tests = ["tests/compiler/test_lanes.py", "tests/kernels/search/test_blocks.py"]
    tests += ["tests/kernels/test_evaluate.py", "tests/batch/write/test_csv_lines.py"]
    env = narrow_vectors(bits) | {"HAZARI_TEST_WIDTH": str(bits // 16)}
    env["HAZARI_TEST_CACHE"] = os.environ["HAZARI_CACHE_DIR"]
    done = run("-m", "pytest", "-qx", *tests, command=[sys.executable], env=env, cwd=ROOT)
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.skipif(WIDTH == 8, reason="this processor has vectors of one width")
def test_the_cache_tells_widths_apart(tmp_path):
    for narrower in ({}, narrow_vectors(128), {}):
        assert run("deal", 1, env={"HAZARI_CACHE_DIR": str(tmp_path)} | narrower).returncode == 0
    assert len({path.parent for path in tmp_path.rglob("list_ids_*")}) == 2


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
