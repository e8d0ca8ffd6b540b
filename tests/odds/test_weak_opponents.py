"""`opponents="casual"` and `"novice"`, whose tables are calibrated on first use."""

import json

import numpy as np
import pytest

import hazari
from hazari._game.options import checked_options
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_hands
from hazari._odds import store
from hazari._odds.calibrate import calibrate
from hazari._odds.players import LEVELS
from hazari._odds.sampling import Sample
from in_process import command
from naive import referee
from support import HAND, WORKED_DEAL, ids, masks, random_hands, run

every_level = pytest.mark.parametrize("level", LEVELS)


@pytest.fixture
def nothing_calibrated(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(store, "CALIBRATION_DEALS", 2000)
    monkeypatch.setattr(store, "_house_tables", {})


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--opponents novice", "novice opponents"),
        ("--opponents casual --target 500", "casual opponents"),
        ("--opponents casual --a23 top", "casual opponents under these house rules"),
        ("--opponents greedy --a23 top", "these house rules"),
    ],
)
def test_the_notice_says_what_has_no_table(flags, said, nothing_calibrated, monkeypatch):
    shipped = store.table_for(checked_options())
    monkeypatch.setattr("hazari._odds.calibrate.calibrate", lambda *_: shipped)
    done = command(HAND, "--samples", 0, *flags.split())
    assert done.stderr == f"Calibrating a table for {said}. This happens once.\n"


@pytest.mark.slow
@every_level
def test_every_command_takes_them_and_one_calibration_serves_all(level, nothing_calibrated):
    def answer(*arguments):
        store._house_tables.clear()
        done = command(*arguments, "--opponents", level, "--json")
        assert done.returncode == 0
        return json.loads(done.stdout)["opponents"], "Calibrating" in done.stderr

    assert answer(HAND, "--samples", 50) == (level, True)
    assert answer("review", WORKED_DEAL[0], "--samples", 50) == (level, False)
    assert answer("play", WORKED_DEAL[0].replace("|", ""), *WORKED_DEAL[1:]) == (level, False)
    assert answer("arena", "sampled", "--deals", 2, "--samples", 50) == (level, False)
    request = json.dumps({"call": "solve", "hand": HAND, "opponents": level})
    solved = json.loads(command("engine", stdin=request + "\n").stdout)["result"]
    expected = hazari.solve_many([HAND], opponents=level).expected_tricks[0]
    assert solved["arrangements"][0]["expected_tricks"] == expected
    row = command("batch", "-", "--opponents", level, "--json", stdin=HAND).stdout
    assert json.loads(row)["expected_tricks"] == pytest.approx(expected, abs=1e-6)
    assert expected > hazari.solve_many([HAND]).expected_tricks[0] + 0.1


@pytest.mark.slow
@every_level
def test_samples_are_played_against_that_level(level, nothing_calibrated):
    options = {"samples": 200, "seat": 1, "seed": 3, "opponents": level}
    best = hazari.solve(HAND, **options).best
    checked = checked_options(**options)
    sample = Sample(int(masks([ids(HAND)])[0]), store.table_for(checked), checked)
    own, tricks = [ids(" ".join(group.cards)) for group in best.groups], []
    for deal in sample.hands(range(200)):
        others = [
            hazari.card_ids(hazari.arrange(hand, level, seed=3)) for hand in ids_of_hands(deal)
        ]
        tricks.append(referee([own, *others])[0][0])
    assert best.expected_tricks == pytest.approx(np.mean(tricks))


@pytest.mark.slow
@every_level
def test_the_real_command_makes_a_table_that_predicts_and_pays(level, tmp_path):
    path = tmp_path / "table.npz"
    assert run("calibrate", "--opponents", level, "--deals", 100_000, "-o", path).returncode == 0
    game = {"opponents": level, "table": path}
    prepared = hazari.arena("master", level, deals=200_000, **game)
    expected = hazari.solve_many(random_hands(200_000), **game).expected_tricks.mean()
    assert prepared.tricks == pytest.approx(expected, abs=0.01)
    assert prepared.tricks > hazari.arena("master", level, deals=200_000).tricks + 0.002


@pytest.mark.slow
def test_a_seed_gives_one_table_at_any_worker_count():
    one, three = (calibrate(Rules(), "novice", 1, 40_000, workers) for workers in (1, 3))
    assert store.table_bytes(one) == store.table_bytes(three)
