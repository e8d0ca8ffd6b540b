"""Is the shuffle fair, and is any player favoured?"""

import json
import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import hazari
from hazari._batch.judge import fairness
from hazari._batch.run import tasks
from hazari._game.cards import NAMES, text_of
from in_process import command, interrupt
from saving import delimited
from support import HAND, WORKED_DEAL, assert_refused

INPUTS = Path(__file__).with_name("inputs")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def batch(*options, source="in.csv", output="out.csv"):
    done = command("batch", source, "-o", output, "--json", *options)
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout)


def fair_pack(rng):
    return rng.sample(range(52), 52)


def naive_pack(rng):
    pack = [*range(52)]
    for place in range(52):
        other = rng.randrange(52)
        pack[place], pack[other] = pack[other], pack[place]
    return pack


def write_deals(count, shuffle=fair_pack, dealer=None):
    rng = random.Random(count)
    packs = [shuffle(rng) for _ in range(count)]
    rows = [[text_of(pack[start : start + 13]) for start in range(0, 52, 13)] for pack in packs]
    header = ["seat1", "seat2", "seat3", "seat4"]
    if dealer:
        header, rows = [*header, "dealer"], [[*row, dealer(n)] for n, row in enumerate(rows)]
    Path("in.csv").write_text(delimited([header, *rows]))
    return packs


def test_the_statistic_is_pearsons_times_51_over_52():
    packs = write_deals(120)
    with Path("in.csv").open("a") as spoilt:
        spoilt.write(",".join([HAND] * 4))
    counts = Counter((card, place // 13) for pack in packs for place, card in enumerate(pack))
    pearson = sum((counts[card, seat] - 30) ** 2 / 30 for card in range(52) for seat in range(4))
    summary = batch()
    assert [*summary["fairness"].items()][:3] == [
        ("deals", 120),
        ("chi_square", pytest.approx(pearson * 51 / 52)),
        ("degrees_of_freedom", 153),
    ]
    for card, name in enumerate(NAMES):
        assert summary["cards_by_seat"][name] == [counts[card, seat] for seat in range(4)]


@pytest.mark.parametrize("chi_square", [90, 153, 182.9, 260])
def test_the_p_value_is_the_area_under_the_density(chi_square):
    x = np.linspace(chi_square, 900, 200_001)
    density = np.exp(75.5 * np.log(x / 2) - x / 2 - math.lgamma(76.5)) / 2
    assert fairness._chance_above(chi_square) == pytest.approx(np.trapezoid(density, x), rel=1e-6)


def test_on_fair_deals_the_p_value_is_uniform():
    rng, trials, p_values = np.random.default_rng(0), 1500, []
    for _ in range(trials):
        seats = rng.permuted(np.tile(np.arange(52) // 13, (fairness.FEWEST_DEALS, 1)), axis=1)
        dealt = [(seats == seat).sum(axis=0).tolist() for seat in range(4)]
        p_values.append(fairness.fairness_of(dealt).p_value)
    gap = np.abs(np.sort(p_values) - (np.arange(trials) + 0.5) / trials).max()
    assert gap < 1.63 / math.sqrt(trials)  # Kolmogorov and Smirnov's bound, at 1%


def test_the_naive_shuffle_is_caught_even_as_the_lead_moves():
    write_deals(5000, naive_pack)
    still = batch()["fairness"]
    assert still["p_value"] < 1e-6
    write_deals(5000, naive_pack, dealer=lambda deal: deal % 4 + 1)
    assert batch()["fairness"] == still
    shown = command("batch", "in.csv", "-o", "out.csv", "--report", "out.html").stdout
    page = Path("out.html").read_text("utf-8")
    assert all("The shuffle is not fair" in text for text in (shown, page))
    assert ("cannot see" in page, page.count("<td title")) == (True, 208)


def test_too_few_deals_have_no_verdict():
    write_deals(99)
    summary = batch()
    assert summary["fairness"] is summary["cards_by_seat"] is None


def test_each_shuffle_counts_once_wherever_its_hands_sit(monkeypatch):
    write_deals(150)
    once, (header, *lines) = batch(), Path("in.csv").read_text().splitlines()
    turned = [",".join(line.split(",")[::-1]) for line in lines]
    Path("in.csv").write_text("\n".join([header, *lines, *lines[:70], *turned]))
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 200)
    monkeypatch.setattr(fairness, "_KEYS_AT_ONCE", 100)
    again = batch()
    assert (again["fairness"], again["cards_by_seat"]) == (once["fairness"], once["cards_by_seat"])
    assert (once["repeated_deals"], again["repeated_deals"]) == (0, 70)


def test_fair_logs_with_repeats_and_replayed_boards_are_fair():
    twice = batch(source=INPUTS / "logged-twice.csv")
    assert (twice["fairness"]["deals"], twice["fairness"]["p_value"] > 0.05) == (100, True)
    assert batch(source=INPUTS / "two-tables-one-board.csv")["fairness"] is None


def test_a_favoured_player_is_named_though_no_card_favours_a_seat():
    summary = batch(source=INPUTS / "favoured-player.csv")
    assert (summary["favoured"], summary["fairness"]["p_value"] > 0.001) == (["house_bot"], True)
    shown = command("batch", INPUTS / "favoured-player.csv", "-o", "out.csv").stdout
    assert ("house_bot is favoured" in shown, "looks fair" in shown) == (True, False)


@pytest.mark.parametrize(
    ("players", "deals", "runs"), [(4, 10, 4000), (4, 1000, 4000), (1_000_000, 12, 30)]
)
def test_a_fair_log_seldom_names_anybody(players, deals, runs):
    """`python bench/false_alarms.py` does this with enough runs to show 1 in 1,000."""
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(runs):
        strengths = 2 * rng.integers(0, 4, (deals, players), np.int8).sum(axis=0, dtype=np.int64)
        alarms += bool(fairness.favoured_among(np.full(players, deals), strengths))
    assert alarms <= runs // 1000


@pytest.mark.parametrize("players", [4, 1000, 1_000_000])
def test_the_exact_chance_of_naming_anybody_is_under_one_in_a_thousand(players):
    chances = np.ones(1)
    for deals in range(1, 201):
        chances = np.convolve(chances, [0.25] * 4)
        if deals in (3, 6, 12, 15, 30, 200):
            hands, strengths = np.full(players, deals), np.zeros(players, np.int64)
            named = []
            for sums in np.array_split(np.arange(len(chances)), len(chances) // players + 1):
                strengths[: len(sums)], strengths[len(sums) :] = 2 * sums, 0
                named += sums[fairness.favoured_among(hands, strengths)].tolist()
            assert players * chances[named].sum() <= 0.001
    assert named  # A player who always has the best of 200 deals is caught.


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "xlsx"])
def test_our_own_result_of_a_rigged_log_has_no_verdict(form):
    rigged = batch(source=INPUTS / "favoured-card.csv", output=f"first.{form}")
    assert rigged["fairness"]["p_value"] < 0.001
    again = batch(source=f"first.{form}")
    assert (again["deals"], again["fairness"]) == (rigged["deals"], None)


CARELESS = "6C 5D 4C | KS KD 3S | TS TH 2C | QC 9H 8C 5H"


def write_log():
    """Strangers play a deal each, and a bot joins them late."""
    rows = [
        [deal, "bot" if deal >= 300 and seat == 0 else f"user {deal} {seat}", seat + 1, hand, deal]
        for deal in range(330)
        for seat, hand in enumerate([CARELESS, *WORKED_DEAL[1:]])
    ]
    Path("in.csv").write_text(delimited([["deal", "player", "seat", "hand", "table"], *rows]))


def test_everyone_is_counted_and_the_busiest_are_listed():
    write_log()
    summary = batch()
    *others, bot = summary["players"]
    assert (len(others), summary["player_count"]) == (999, 1291)
    points = hazari.play([CARELESS, *WORKED_DEAL[1:]]).seats[0].points
    assert (bot["name"], bot["hands"], bot["points"]) == ("bot", 30, 30 * points)
    assert [each["line"] for each in bot["mistakes"]] == [1202, 1206, 1210]
    assert "listed the 1,000 players with the most hands, of 1,291" in summary["notes"]


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_an_audit_survives_interruptions(monkeypatch, form):
    write_log()
    whole, output = batch("--keep", "table", output=f"whole.{form}"), f"out.{form}"
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 100)
    arguments = ["batch", "in.csv", "-o", output, "--resume", "--keep", "table"]
    for chunks in (2, 7):
        interrupt(*arguments, chunks=chunks)
        with Path(f"{output}.partial", "players").open("ab") as journal:
            journal.write(b"what a killed run may leave")
    assert_refused(command(*arguments[:-2]), "the options changed (keep)")
    assert batch("--resume", "--keep", "table", output=output) == whole
    assert whole["repeated_deals"] == 329
    assert hazari.batch(output, keep="table") == hazari.batch(f"whole.{form}", keep="table")


def test_a_damaged_journal_is_refused(monkeypatch):
    write_log()
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 100)
    interrupt("batch", "in.csv", "-o", "out.csv", chunks=2)
    journal = Path("out.csv.partial/players")
    journal.write_bytes(journal.read_bytes()[::-1])
    assert_refused(command("batch", "in.csv", "-o", "out.csv", "--resume"), "is damaged")
