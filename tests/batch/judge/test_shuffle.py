"""A studio's questions: the shuffle, every player's totals, its own columns and numbered cards."""

import csv
import json
import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest

import hazari
from hazari._batch import tasks
from hazari._batch.write import fairness, formats, ledger
from hazari._game.cards import NAMES, text_of
from in_process import command, interrupt
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, WORKED_DEAL, assert_refused, ids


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
    assert all("The shuffle is not fair" in text and "cannot see" in text for text in (shown, page))
    assert ("#" in shown.split("seat 1")[2].splitlines()[0], page.count("<td title")) == (True, 208)


def test_too_few_deals_have_no_verdict_and_new_fields_come_last():
    write_deals(99)
    assert [*batch().items()][-2:] == [("fairness", None), ("cards_by_seat", None)]
    Path("in.csv").write_text(f"player,hand\nRina,{HAND}")
    assert [*batch()][-5:] == ["players", "matches", "fairness", "cards_by_seat", "player_count"]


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
    assert ledger.MOST_PLAYERS >= 1_000_000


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
    assert whole["fairness"]["deals"] == 330
    assert hazari.batch(output, keep="table") == hazari.batch(f"whole.{form}", keep="table")


def test_a_damaged_journal_is_refused(monkeypatch):
    write_log()
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 100)
    interrupt("batch", "in.csv", "-o", "out.csv", chunks=2)
    journal = Path("out.csv.partial/players")
    journal.write_bytes(journal.read_bytes()[::-1])
    assert_refused(command("batch", "in.csv", "-o", "out.csv", "--resume"), "is damaged")


KEPT = ["007", "=1+1", None, 'a,"b"\nc', "\x1b[2J"]


@pytest.mark.parametrize("count", [5, 200])
@pytest.mark.parametrize("source", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_kept_cells_stay_text_and_read_back(count, source, form):
    name, cells = '=Is "Bot", really', (["plain"] * 195 + KEPT)[-count:]
    columns = {name: cells, "day": [*range(count)], "hand": [HAND] * count, "id": [1] * count}
    rows = [*zip(*columns.values(), strict=True)]
    lines = (json.dumps(dict(zip(columns, row, strict=True))) for row in rows)
    content = {"csv": delimited([columns, *rows]), "jsonl": "\n".join(lines)}.get(source)
    Path("in").write_bytes(content.encode() if content else parquet(columns))
    batch("--keep", "day", "--keep", name, source="in", output=f"out.{form}")
    found = hazari.batch("in", keep=["day", name])
    assert (found.column_names[-2:], found[name].to_pylist()) == (["day", name], cells)
    assert found["day"].to_pylist() == [*map(str, range(count))]
    assert hazari.batch(f"out.{form}", keep=name)[name] == found[name]
    if form == "csv":
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
            assert not any(cell.startswith("=") for row in csv.reader(stream) for cell in row)


def test_a_deals_cell_is_kept_for_each_hand_and_a_players_for_its_own():
    players = [{"hand": hand} for hand in WORKED_DEAL]
    players[2]["is_bot"] = 1
    Path("in.json").write_text(json.dumps([{"id": 1, "table": "T9", "players": players}]))
    found = hazari.batch("in.json", keep=["table", "is_bot"]).to_pydict()
    assert (found["table"], found["is_bot"]) == (["T9"] * 4, [None, None, "1", None])
    Path("in.csv").write_text(
        delimited([["day", *"nesw"], *([n, *WORKED_DEAL] for n in range(80))])
    )
    assert hazari.batch("in.csv", keep="day")["day"].to_pylist() == [
        str(n // 4) for n in range(320)
    ]


def test_a_kept_dealer_does_not_move_the_lead_twice():
    write_deals(3, dealer=lambda _: 2)
    batch("--keep", "dealer")
    assert hazari.batch("out.csv")["seat"] == hazari.batch("in.csv")["seat"]


@pytest.mark.parametrize(
    ("content", "keep", "cause"),
    [
        (f"hand,points\n{HAND},1", ["Points"], "the result has its own column 'points'"),
        (f"hand,x\n{HAND},1", ["x", "X"], "twice"),
        (f"hand,x\n{HAND},1", ["y"], "no column 'y' to keep"),
        (f'{{"hand": "{HAND}"}}', ["y"], "no column 'y' to keep"),
        (HAND, ["y"], "plain text, with no column 'y'"),
    ],
)
def test_what_cannot_be_kept_is_refused(content, keep, cause):
    assert_refused(
        command("batch", "-", *(f"--keep={name}" for name in keep), stdin=content), cause
    )


def test_long_cells_do_not_pile_up_in_parquet(monkeypatch):
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 10)
    monkeypatch.setattr(formats, "_BYTES_PER_GROUP", 100_000)
    Path("in.csv").write_text(delimited([["id", "hand"], *[["x" * 10_000, HAND]] * 50]))
    batch(output="out.parquet")
    assert pyarrow.parquet.ParquetFile("out.parquet").num_row_groups == 5


ORDER = [value + suit for suit in "SHDC" for value in "A23456789TJQK"]


def numbered(text, first):
    return [ORDER.index(NAMES[card]) + first for card in ids(text)]


def in_numbers(first):
    """The worked deal in many forms, each with whether it keeps the groups."""
    groups = [[numbered(group, first) for group in hand.split("|")] for hand in WORKED_DEAL]
    hands = [numbered(hand, first) for hand in WORKED_DEAL]
    texts = [" ".join(map(str, hand)) for hand in hands]
    barred = [" | ".join(" ".join(map(str, group)) for group in hand) for hand in groups]
    columns = ["deal", "seat", *(f"card{n}" for n in range(1, 14))]
    players = [{"hand": hand, "groups": own} for hand, own in zip(hands, groups, strict=True)]
    return [
        (" / ".join(texts), False),
        (" / ".join(barred), True),
        (delimited([["game", "Rina", "Omar", "Mita", "Babu"], [1, *texts]]), False),
        (delimited([["game", *"nesw"], *[[1, *barred]] * 60]), True),
        (workbook([columns, *([1, seat, *hand] for seat, hand in enumerate(hands, 1))]), False),
        (json.dumps([hands]), False),
        (json.dumps({"id": 7, "scores": [100, 180, 80, 0], "hands": hands}), False),
        (json.dumps({"games": [{"id": n, "players": players} for n in range(2)]}), True),
        (parquet({"id": [1], "hands": [groups]}), True),
    ]


@pytest.mark.parametrize("first", [0, 1, 101])
def test_numbered_cards_read_as_named_ones(first):
    for content, is_arranged in in_numbers(first):
        Path("in").write_bytes(content if isinstance(content, bytes) else content.encode())
        found = hazari.batch("in", numbering=f"{first}={' '.join(ORDER)}")[:4]
        named = " / ".join(WORKED_DEAL)
        Path("named").write_text(named if is_arranged else named.replace("|", ""))
        columns = ["hand", "group1", "seat", "points", "loss"]
        expected = hazari.batch("named").select(columns).to_pydict()
        assert found.select(columns).to_pydict() == expected, content


def test_without_the_numbering_the_refusal_points_to_it():
    for content, _ in in_numbers(1):
        Path("in").write_bytes(content if isinstance(content, bytes) else content.encode())
        done = command("batch", "in", "-o", "out.csv")
        assert done.returncode, content
        assert '"1=AS 2S 3S ... KC"' in " ".join((done.stdout + done.stderr).split()), content


def test_a_number_outside_the_numbering_is_a_bad_row():
    Path("in").write_text(" ".join(map(str, [*numbered(ARRANGED, 1)[1:], 53])))
    found = hazari.batch("in", numbering=f"1={' '.join(ORDER)}")
    assert found["error"].to_pylist() == ["unknown card '53'"]


@pytest.mark.parametrize(
    ("numbering", "cause"),
    [
        (" ".join(ORDER), "must be the first number, = and"),
        ("1=AS 2S 3S ... KC", "must list all 52 cards, with none left"),
        ("1=" + " ".join(ORDER[1:]), "not 51"),
        ("1=" + " ".join([*ORDER[1:], "KC"]), "KC more than once"),
        ("1=XX", "numbering: unknown card 'XX'"),
    ],
)
def test_a_wrong_numbering_is_refused(numbering, cause):
    assert_refused(command("batch", "-", "--numbering", numbering, stdin=HAND), cause)
