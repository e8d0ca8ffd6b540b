"""Players' totals and matches, beside a twin that goes through the result's rows one by one."""

import json
import random
from decimal import Decimal
from pathlib import Path

import pytest

import hazari
import naive
from hazari._batch.judge import ledger
from hazari._batch.judge import matches as scoring
from hazari._batch.run import tasks
from hazari._game.cards import text_of
from in_process import command, interrupt
from saving import delimited
from support import ARRANGED, HAND, WORKED_DEAL, ids

TABLES = [["Rina", "Omar", "Mita", "Babu"], [*"WXYZ"], ["Rina", *"XYZ"]]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evening(deals=60):
    """Two tables at once, and now and then a change of places. Play is mostly greedy."""
    rng, rows = random.Random(1), []
    for deal in range(deals):
        pack = rng.sample(range(52), 52)
        for place, name in enumerate(TABLES[2 if deal % 25 > 22 else deal % 2]):
            hand = text_of(pack[13 * place :][:13])
            if rng.random() < 0.95:
                hand = " | ".join(map(" ".join, hazari.arrange(hand, player="greedy")))
            rows.append([deal, name, (place + deal // 2) % 4 + 1, hand])
    rows[-3][3] = "oops"
    rows.append(["", "Omar", "", ARRANGED])
    Path("in.csv").write_text(delimited([["deal", "player", "seat", "hand"], *rows]))


def batch(*options, output="out.jsonl"):
    done = command("batch", "in.csv", "-o", output, "--json", "--report", "out.html", *options)
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout, parse_float=Decimal)


def rows_out():
    lines = Path("out.jsonl").read_text().splitlines()
    return [json.loads(line, parse_float=Decimal) for line in lines]


def deals_in(rows):
    seated = [row for row in rows if row["seat"]]
    return [
        sorted(seated[at : at + 4], key=lambda row: row["seat"]) for at in range(0, len(seated), 4)
    ]


def is_given_up(deal):
    return any(row["loss"] is None and not row["error"] for row in deal)


def against_the_best(deal, row, unit):
    """What the row's arrangement takes when the other three are the solver's."""

    def groups(hand):
        if hand is row:
            return [ids(row[f"group{n}"]) for n in "1234"]
        best = hazari.solve(hand["hand"], objective=unit, samples=0).best
        return [ids(" ".join(group.cards)) for group in best.groups]

    seats = [*map(groups, deal)]
    return naive.referee(seats)[unit == "points"][row["seat"] - 1]


def naive_matches(rows, target):
    matches, going_on = [], []
    for deal in deals_in(rows):
        if is_given_up(deal):
            continue
        names = {row["player"] for row in deal}
        match = next((each for each in going_on if set(each["score"]) == names), None)
        going_on = [each for each in going_on if names.isdisjoint(each["score"])]
        if match is None:
            matches.append(
                match := {"score": dict.fromkeys(names, 0), "running": [], "winner": None}
            )
        if deal[0]["points"] is not None:
            for row in deal:
                match["score"][row["player"]] += row["points"]
            match["running"].append(dict(match["score"]))
        first, second = sorted(match["score"], key=match["score"].get, reverse=True)[:2]
        if match["score"][first] >= target and match["score"][first] > match["score"][second]:
            match["winner"] = first
        else:
            going_on.append(match)
    return [(each["winner"], each["running"]) for each in matches]


@pytest.mark.parametrize(("unit", "par", "target"), [("tricks", 1, 1000), ("points", 90, 300)])
def test_the_sums_are_those_of_the_rows(unit, par, target):
    evening()
    summary, rows = batch("--objective", unit, "--target", target), rows_out()
    matches = naive_matches(rows, target)
    refereed = [deal for deal in deals_in(rows) if deal[0]["tricks"] is not None]
    scored = {row["line"]: deal for deal in refereed if not is_given_up(deal) for row in deal}
    assert summary["partly_arranged"] == len(refereed) - len(scored) // 4 > 0
    assert [each["name"] for each in summary["players"]] == TABLES[0] + TABLES[1]
    for player in summary["players"]:
        own = [row for row in rows if row["player"] == player["name"] and not row["error"]]
        played = [row for row in own if row["line"] in scored]
        fair = sum(against_the_best(scored[row["line"]], row, unit) for row in played)
        total = {
            name: sum(row[name] or 0 for row in played)
            for name in ("tricks", "points", "loss", f"expected_{unit}")
        }
        expected = total.pop(f"expected_{unit}")
        total |= {
            "hands": len(played),
            "unrefereed": len(own) - len(played),
            "card_luck": expected + total["loss"] - par * len(played),
            "others_mistakes": total[unit] - fair,
            "table_luck": fair - expected,
            "matches_won": sum(winner == player["name"] for winner, _ in matches),
        }
        for name, value in total.items():  # Each hand's figures are rounded to a millionth.
            assert float(player[name]) == pytest.approx(float(value), abs=1e-6 * len(played)), name
        losses = [row["loss"] for row in own if row["loss"] is not None]
        assert player["loss_a_hand"] == pytest.approx(
            sum(losses) / len(losses), abs=Decimal("1e-6")
        )
        assert float(player["best_share"]) == pytest.approx(losses.count(0) / len(losses))
        split = (
            player["card_luck"] - player["loss"] + player["others_mistakes"] + player["table_luck"]
        )
        assert split == player["over_par"] == player[unit] - par * player["hands"]
        worst = sorted((row for row in own if row["loss"]), key=lambda row: -row["loss"])[:3]
        assert [each["line"] for each in player["mistakes"]] == [row["line"] for row in worst]
    assert matches == [
        (each["winner"], [dict(zip(each["players"], row, strict=True)) for row in each["running"]])
        for each in summary["matches"]
    ]
    assert {bool(winner) for winner, _ in matches} == {False, True}
    assert sum(each["missed_deals"] for each in summary["matches"]) == 1
    bars = [min(int(4 * row["expected_tricks"]), 15) for row in rows if not row["error"]]
    assert summary["histogram"] == [bars.count(bar) for bar in range(16)]


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_chunks_workers_and_interruptions_change_nothing(monkeypatch, form):
    def outputs(*options):
        summary = batch("--target", 500, *options, output=f"out.{form}")
        return summary, Path("out.html").read_text("utf-8"), hazari.batch(f"out.{form}")

    evening(30)
    monkeypatch.setattr(scoring, "MOST_LISTED", 5)
    monkeypatch.setattr(ledger, "MOST_LISTED", 8 if form == "csv" else 7)
    whole = outputs("--workers", 1)
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 10)
    assert outputs("--workers", 2) == whole
    for chunks in (2, 5, 8):
        interrupt(
            "batch", "in.csv", "-o", f"out.{form}", "--target", 500, "--resume", chunks=chunks
        )
    assert outputs("--resume") == whole


def write_deals(*names):
    rows = [[n, *each, *WORKED_DEAL] for n, each in enumerate(names)]
    header = ["deal", *(f"{stem}{n}" for stem in ("name", "hand") for n in "1234")]
    Path("in.csv").write_text(delimited([header, *rows]))


def test_a_tie_at_the_target_is_played_off():
    write_deals("WXYZ", "xwyz", "WXYZ", "WXYZ")
    first, second = batch("--target", 200)["matches"]
    assert first["running"] == [[100, 180, 80, 0], [280, 280, 160, 0], [380, 460, 240, 0]]
    assert (first["winner"], second["winner"], second["line"]) == ("X", None, 5)
    assert "Match 1: X won in 3 deals" in Path("out.html").read_text("utf-8")


def test_what_is_left_out_is_said(monkeypatch):
    monkeypatch.setattr(ledger, "MOST_LISTED", 5)
    monkeypatch.setattr(scoring, "MOST_LISTED", 2)
    monkeypatch.setattr(scoring, "MOST_RUNNING", 1)
    write_deals(*["WXYZ"] * 3, "WWYZ", ["", *"XYZ"], ["v" * 101, *"STU"])
    summary = batch("--target", 100)
    assert [each["name"] for each in summary["players"]] == [*"WXYZ", "v" * 100]
    assert [len(each["running"]) for each in summary["matches"]] == [1, 0]
    assert summary["players"][1]["matches_won"] == 3
    parts = ["1 hand without a name", "the 5 players with the most hands, of 8", "100 characters"]
    parts += "1 deal with a blank name", "1 deal with one name twice", "first 2 of", "running score"
    assert all(part in note for part, note in zip(parts, summary["notes"], strict=True))


def test_hands_outside_deals_have_no_result_and_samples_have_margins():
    Path("in.csv").write_text(delimited([["name", "hand"], ["Rina", ARRANGED], ["rina ", HAND]]))
    (player,), (first, second) = batch("--samples", 50)["players"], rows_out()
    assert (player["name"], player["hands"], player["graded"]) == ("Rina", 2, 1)
    assert player["tricks"] is player["table_luck"] is player["over_par"] is None
    assert (player["loss"], player["card_luck"]) == (
        first["loss"],
        2 * second["expected_tricks"] - 2,
    )
    assert player["loss_margin"] == round(first["loss_margin"], 6) > 0


def test_without_names_there_are_no_players():
    Path("in.csv").write_text(f"id,hand\nRina,{HAND}\n")
    assert "players" not in batch()
    assert "player" not in rows_out()[0]


def test_a_mistake_is_graded_and_only_cards_that_change_company_are_marked():
    Path("in.csv").write_text(ARRANGED)
    shown = command("batch", "in.csv", "-o", "out.csv", "--report", "out.html").stdout
    page = Path("out.html").read_text("utf-8")
    assert batch()["mistakes"][0]["grade"] == "blunder"
    assert "Blunder, 0." in shown
    assert "Blunder, 0." in page
    assert shown.count("7♥ 6♥ 5♣ |") == 2
    assert 0 < page.count(" moved") == shown.count("*") - 1 <= 10


@pytest.mark.parametrize("rule", ["spare_breaks_ties", "fixed_order"])
def test_the_rules_about_ties_decide_a_batchs_deals_and_are_in_its_report(rule):
    """Seats that hold a suit each, arranged alike but for the spare, tie in every trick."""
    plans = ["A K Q|J T 9|7 6 5|4 3 2 8"] * 4
    plans[2] = "A K Q|T 9 8|7 6 5|4 3 2 J"
    seats = [
        [" ".join(value + suit for value in group.split()) for group in plan.split("|")]
        for plan, suit in zip(plans, "SHDC", strict=True)
    ]
    Path("in.csv").write_text(" / ".join(map(" | ".join, seats)))
    groups = [[ids(group) for group in seat] for seat in seats]
    flag = "--" + rule.replace("_", "-")
    command("calibrate", "--deals", 2000, flag, "-o", "small.npz")
    batch(flag, "--target", 2500, "--table", "small.npz")
    found = [[row[name] for row in rows_out()] for name in ("tricks", "points")]
    assert found == [*map(list, naive.referee(groups, **{rule: True}))]
    assert found != [*map(list, naive.referee(groups))]
    page = Path("out.html").read_text("utf-8")
    assert f"<dt>{rule.replace('_', ' ').capitalize()}</dt><dd>yes</dd>" in page
    assert "<dt>Target</dt><dd>2,500 points</dd>" in page
