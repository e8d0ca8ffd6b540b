"""`hazari-solve census`: what it prints, and how it stops and goes on."""

import gzip
import json
import re
import shutil
import subprocess
import time
from itertools import count
from unittest import mock

import pytest

import hazari
from hazari._census import run as census_run
from hazari._census import tasks
from hazari._census.store import SHIPPED, read_census
from hazari._runtime import checkpoints
from in_process import command
from support import COMMAND, ROOT, assert_refused, run, run_python

SMALL = ["census", "--shape", "11-1-1-0", "--json"]


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch, tmp_path):
    """The shape 11-1-1-0 is then eight tasks, and each is saved."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tasks, "CLASSES_PER_TASK", 1000)
    monkeypatch.setattr(checkpoints, "_SAVE_EVERY", 0)


def stop_after(finished, *arguments):
    numbers = count()

    def run_or_stop(task):
        if next(numbers) == finished:
            raise KeyboardInterrupt
        return tasks.run_task(task)

    with mock.patch.object(census_run, "run_task", run_or_stop), pytest.raises(KeyboardInterrupt):
        command(*arguments, "--workers", 1)


def test_the_shipped_census_is_printed_without_numba():
    census, hands = json.loads(run("census", "--json", "--target", 500).stdout), 635_013_559_600
    assert (census["hands"], census["with_troy"]) == (hands, 311_410_338_096)
    assert [(len(counts), sum(counts)) for counts in census["ranks"]] == [(741, hands)] * 4
    assert sum(pattern["hands"] for pattern in census["patterns"]) == hands
    code = "import sys; from hazari._cli.main import _run; _run(['census']); print(*sys.modules)"
    printed = run_python(code).stdout
    assert printed.startswith("All 635,013,559,600 hands in 39 shapes")
    assert "numba" not in printed.split()


def test_one_shape_through_the_real_command():
    census = json.loads(run("census", "--shape", "10-2-1-0", "--json").stdout)
    assert (census["hands"], census["with_troy"]) == (6_960_096, 24 * 286 * 10 * 12)
    assert "All 4 hands of shape 13-0-0-0" in command("census", "--shape", "0 0 13 0").stdout


def test_any_number_of_workers_counts_the_same():
    assert command(*SMALL, "--workers", 1).stdout == command(*SMALL, "--workers", 3).stdout != ""


@pytest.mark.parametrize("output", [[], ["-o", "census.json.gz"]])
def test_it_goes_on_after_a_stop_and_counts_nothing_twice(output, tmp_path, monkeypatch):
    unbroken = command(*SMALL)
    monkeypatch.setattr(census_run, "cache_folder", lambda: tmp_path)
    stop_after(2, *SMALL, *output)
    stop_after(3, *SMALL, *output)
    resumed = command(*SMALL, *output)
    assert resumed.stderr == "Going on from an earlier run, which solved 5,000 classes.\n"
    assert resumed.stdout == unbroken.stdout
    assert [path.name for path in tmp_path.rglob("*.*")] == output[1:]


def test_another_shape_onto_the_same_file_keeps_an_interrupted_ones_progress():
    stop_after(2, *SMALL, "-o", "out")
    assert command("census", "--shape", "12-1-0-0", "-o", "out").returncode == 0
    resumed = command(*SMALL, "-o", "out")
    assert "which solved 2,000 classes" in resumed.stderr
    assert resumed.stdout == command(*SMALL).stdout


def test_a_checkpoint_that_is_damaged_or_of_other_odds_is_not_used(tmp_path):
    unbroken, arguments = command(*SMALL).stdout, [*SMALL, "-o", "out"]
    stop_after(2, *arguments)
    saved = tmp_path / "out.partial" / "checkpoint.json"
    saved.write_text(saved.read_text().replace('"hands": ', '"hands": 1'))
    assert command(*arguments).stdout == unbroken
    (tmp_path / "out").unlink()
    stop_after(2, *arguments, "--seat", 1)
    assert command(*arguments).stdout == unbroken


@pytest.mark.slow
def test_it_goes_on_after_a_kill(tmp_path):
    arguments = ["census", "--shape", "8-4-1-0", "--json"]
    with subprocess.Popen([COMMAND, *arguments, "-o", "out", "--workers", "1"]) as running:
        while running.poll() is None and not (tmp_path / "out.partial/checkpoint.json").exists():
            time.sleep(0.01)
        running.kill()
    resumed = run(*arguments, "-o", "out")
    assert "Going on from an earlier run" in resumed.stderr
    shipped = read_census(SHIPPED).shapes[8, 4, 1, 0]
    assert read_census(tmp_path / "out").total.as_stored() == shipped.as_stored()


def test_a_file_gathers_shapes_and_no_other_file_is_replaced(tmp_path):
    for shape in ("13-0-0-0", "12-1-0-0"):
        assert command("census", "--shape", shape, "-o", "out").returncode == 0
    assert read_census(tmp_path / "out").total["hands"] == 4 + 2028
    newer = json.loads(gzip.decompress((tmp_path / "out").read_bytes())) | {"format_version": 2}
    files = {
        "newer": (gzip.compress(json.dumps(newer).encode()), "a newer hazari-solver"),
        "notes": (b"mine", "is not a census"),
        "short": ((tmp_path / "out").read_bytes()[:-9], "is damaged"),
        "out": ((tmp_path / "out").read_bytes(), "a census of other rules or odds"),
    }
    for name, (content, cause) in files.items():
        (tmp_path / name).write_bytes(content)
        assert_refused(command(*SMALL, "--seat", 1, "-o", name), cause)
        assert (tmp_path / name).read_bytes() == content


def test_a_stored_census_and_its_checkpoint_go_on(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "census-v1", tmp_path, dirs_exist_ok=True)
    resumed = command(*SMALL, "-o", "census.json.gz")
    assert "which solved 3,000 classes" in resumed.stderr
    assert resumed.stdout == command(*SMALL).stdout
    assert read_census(tmp_path / "census.json.gz").shapes[12, 1, 0, 0]["hands"] == 2028


@pytest.mark.parametrize("flags", [["--recount"], ["--opponents", "greedy"], ["--seat", 2]])
def test_a_whole_count_first_says_how_long_it_will_take(flags):
    with mock.patch.object(census_run._Count, "_finished", side_effect=hazari.HazariError("stop")):
        done = command("census", *flags, "-o", "out")
    assert re.match(
        r"Solving 26,607,292,908 classes of hands will take about [\d.]+ \w+ on", done.stderr
    )


def test_a_wrong_answer_or_a_missed_hand_stops_the_count():
    solved, listed = tasks._solved, tasks.list_classes

    def a_step_too_high(odds, hands):
        ranks, scores = solved(odds, hands)
        return ranks, scores + 1

    def one_too_few(suits, hands, sizes):
        listed(suits, hands, sizes)
        sizes[0] -= 1

    with mock.patch.object(tasks, "_solved", a_step_too_high):
        assert_refused(command(*SMALL, "-o", "one"), "the two searches disagree on")
    with mock.patch.object(tasks, "list_classes", one_too_few):
        assert_refused(command(*SMALL, "-o", "two"), "hands is 158,176 for 11-1-1-0, not 158,184")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--shape", "4-4-4-4"], "add up to 13"),
        (["--shape", "10-2-1"], "four suit lengths"),
        (["--shape", ""], "four suit lengths"),
        (["-o", "out"], "add --recount or --shape"),
        (["--shape", "4432", "-o", "-"], "use --json"),
        (["--shape", "4432", "-o", "missing/out"], "its folder does not exist"),
    ],
)
def test_a_mistake_is_told_at_once(arguments, cause):
    assert_refused(command("census", *arguments), cause)
