import io
import json
import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hazari
from hazari._game.objectives import POINTS
from hazari._game.options import CALIBRATION_DEALS, checked_options
from hazari._game.rules import Rules
from hazari._kernels.search.measure import measure
from hazari._odds import store
from hazari._odds.calibrate import calibrate
from hazari._odds.sources import odds_for
from hazari._odds.store import load_table, table_bytes
from hazari._runtime.files import PACKAGE_FOLDER
from support import COMMAND, HAND, ILLEGAL, assert_refused, masks, random_hands, run

SHIPPED = PACKAGE_FOLDER / "_data" / "expert.npz"


@pytest.fixture
def small_house_tables(monkeypatch, tmp_path):
    hazari.solve(HAND, samples=10)  # compiled while the shared cache is in use
    monkeypatch.setenv("HAZARI_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(store, "CALIBRATION_DEALS", 3000)
    monkeypatch.setattr(store, "_house_tables", {})


@pytest.mark.parametrize("opponents", ["expert", "greedy", "random"])
@pytest.mark.slow
def test_each_shipped_table_is_what_its_seed_builds(opponents):
    shipped = store.table_for(checked_options(opponents=opponents))
    assert (shipped.seed, shipped.deals) == (0, CALIBRATION_DEALS)
    rebuilt = calibrate(shipped.rules, opponents, shipped.seed, shipped.deals, workers=2)
    np.testing.assert_array_equal(rebuilt.win, shipped.win)
    np.testing.assert_array_equal(rebuilt.loot, shipped.loot)
    np.testing.assert_equal(tuple(rebuilt.cards), tuple(shipped.cards))
    np.testing.assert_array_equal(rebuilt.quantiles, shipped.quantiles)


@pytest.mark.parametrize("opponents", ["greedy", "random"])
@pytest.mark.parametrize("odds", ["table", "cards"])
def test_a_table_predicts_what_its_player_wins(opponents, odds):
    source = odds_for(checked_options(opponents=opponents, odds=odds))
    best, _ = source.judge(masks(random_hands(200_000)))
    # The cap trims only overestimates, so it is the table without it that must be unbiased.
    points = measure(source.measures(), best.splits).weights[:, 1].sum(axis=1) / POINTS.search_steps
    player = "expert" if odds == "table" else "master"
    contest = hazari.arena(player, opponents, deals=50_000, opponents=opponents, odds=odds)
    assert contest.tricks == pytest.approx(best.tricks.mean(), abs=0.008)
    assert contest.points == pytest.approx(points.mean(), abs=0.8)


def test_a_seed_gives_one_table_at_any_worker_count():
    one, three, other = (
        table_bytes(calibrate(Rules(), "expert", seed, 100_000, workers))
        for seed, workers in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three != other


def test_a_house_table_is_built_once_kept_and_rebuilt_if_damaged(
    small_house_tables, tmp_path, monkeypatch
):
    def solve():
        store._house_tables.clear()
        return hazari.solve(HAND, samples=0, a23="top", free_fourth=True)

    expected = solve()
    assert expected.legal_partitions == 200_200
    (stored,) = (tmp_path / "tables").iterdir()
    whole = stored.read_bytes()
    stored.write_bytes(whole[:-50])
    assert solve() == expected
    assert stored.read_bytes() == whole
    monkeypatch.setattr("hazari._odds.calibrate.calibrate", None)
    assert solve() == expected


@pytest.mark.parametrize("deals", [1, 40])
def test_a_calibration_on_next_to_nothing_is_still_sound(deals):
    assert calibrate(Rules(), "expert", 0, deals, workers=1).cards.is_sound()


def test_a_house_table_that_cannot_be_kept_still_serves(small_house_tables, tmp_path):
    (tmp_path / "tables").touch()
    assert hazari.review(ILLEGAL, samples=100, free_fourth=True).legal


def test_house_rules_reach_every_call(small_house_tables):
    rules = {"a23": "bottom", "free_fourth": True}
    many = hazari.solve_many(random_hands(500), **rules)
    assert (many.ranks[:, 3] > many.ranks[:, 2]).any()
    assert (hazari.rank_many(many.cards[:, :12].reshape(-1, 3), **rules) == many.ranks.flat).all()
    assert hazari.arena("expert", "random", deals=500, **rules).tricks_edge > 0.3
    assert [hazari.rank("AH 2S 3C", a23=place) for place in ("bottom", None, "top")] == [
        704,
        714,
        715,
    ]


def test_calibrating_one_table_does_not_hold_up_another(small_house_tables, monkeypatch):
    started, other_is_done = threading.Event(), threading.Event()

    def slow_for_top(rules, *rest):
        if rules.a23 == "top":
            started.set()
            assert other_is_done.wait(60)
        return calibrate(rules, *rest)

    monkeypatch.setattr("hazari._odds.calibrate.calibrate", slow_for_top)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(hazari.solve, HAND, samples=0, a23="top")
        assert started.wait(60)
        hazari.solve(HAND, samples=0, a23="bottom")
        other_is_done.set()
        assert slow.result().a23 == "top"


def rewritten(path, **changes):
    parts = dict(np.load(SHIPPED))
    about = json.loads(str(parts["about"])) | changes.pop("about", {})
    np.savez(path, **parts | changes | {"about": json.dumps(about)})
    return path


def test_a_table_that_would_mislead_the_search_is_refused(tmp_path):
    parts, path = dict(np.load(SHIPPED)), tmp_path / "table.npz"
    win = parts["win"]
    for changes, cause in [
        ({"win": win[..., ::-1]}, "damaged"),
        ({"win": win[..., 1:]}, "damaged"),
        ({"loot": np.full_like(win, 65_000)}, "damaged"),
        ({"buckets": parts["buckets"][:, ::-1]}, "damaged"),
        ({"buckets": parts["buckets"] + 1}, "damaged"),
        ({"ties": np.full_like(win, 32_001)}, "damaged"),
        ({"mean_loot": parts["mean_loot"] * 2}, "damaged"),
        ({"coefficients": parts["coefficients"][1:]}, "damaged"),
        ({"about": {"format_version": 3}}, "newer"),
        ({"about": {"opponents": "greedy"}}, "calibrated for"),
    ]:
        with pytest.raises(hazari.HazariError, match=cause):
            hazari.solve(HAND, table=rewritten(path, **changes))


def test_a_mangled_table_is_the_same_table_or_a_clear_error(tmp_path):
    rng, path, expected = (
        random.Random(0),
        tmp_path / "table.npz",
        np.load(io.BytesIO(SHIPPED.read_bytes())),
    )
    outcomes = set()
    for _ in range(300):
        content = bytearray(SHIPPED.read_bytes())
        content[rng.choice([rng.randrange(len(content)), rng.randrange(-200, 200)])] = (
            rng.randrange(256)
        )
        path.write_bytes(content)
        try:
            np.testing.assert_array_equal(load_table(path, Rules(), "expert").win, expected["win"])
            outcomes.add("read")
        except hazari.HazariError as error:
            assert "damaged" in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_table_may_go_to_standard_output(tmp_path):
    calibrate = [COMMAND, "calibrate", "--deals", "2000", "-o"]
    printed = subprocess.run([*calibrate, "-"], capture_output=True, cwd=tmp_path, check=True)
    assert not [*tmp_path.iterdir()]
    subprocess.run([*calibrate, "t.npz"], capture_output=True, cwd=tmp_path, check=True)
    saved, piped = np.load(tmp_path / "t.npz"), np.load(io.BytesIO(printed.stdout))
    assert all((saved[name] == piped[name]).all() for name in saved)
    assert_refused(run("web", "-o", "-"), "the name of a folder")


def test_the_calibrate_command_writes_a_table_that_can_be_used(tmp_path):
    before = run(HAND, "--samples", 0, "--json").stdout
    path = json.loads(run("calibrate", "--deals", 2000, "--seed", 5, "--json").stdout)["path"]
    assert run(HAND, "--samples", 0, "--json").stdout == before
    assert run(HAND, "--samples", 0, "--json", "--table", path).stdout not in ("", before)
    assert_refused(run("calibrate", "-o", SHIPPED), "inside the installed package")
    assert_refused(run("calibrate", "-o", tmp_path / "no" / "table.npz"), "folder does not exist")
