"""Which rows make a deal, in what order they play, and why some are not refereed."""

import json
from itertools import permutations

import pytest

import hazari
from hazari._game.cards import text_of
from hazari._game.parse import read_hand
from in_process import command
from one_deal import NAMES
from saving import delimited, workbook
from support import HAND, INPUTS, WORKED_DEAL

SCORE = ("id", "player", "seat", "group1", "group4", "points", "loss", "error")


def summary_of(name, *options, tmp_path):
    done = command("batch", INPUTS / name, "-o", tmp_path / "out.csv", "--json", *options)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "name",
    [
        "groups-by-commas.csv",
        "groups-by-lines.csv",
        "nested-arrangement.json",
        "nested-groups.json",
        "hands-keyed-by-name.json",
        "hidden-sheet.xlsx",
        "merged-deal.xlsx",
        "player-id.csv",
        "row-id.csv",
        "nested-capitals.json",
    ],
)
def test_it_reads_as_the_clean_file(given, name):
    found, clean = given(name), given("clean.csv")
    assert (clean["player"], clean["points"]) == (NAMES, [360, 0, 0, 0])
    assert [found[column] for column in SCORE] == [clean[column] for column in SCORE]


def test_places_may_count_from_0(given):
    found = given("nested-seats-from-zero.json")
    assert (found["player"], found["seat"]) == (["Omar", "Babu", "Rina", "Mita"], [1, 2, 3, 4])
    found = given("dealer-from-zero.json")
    assert ("".join(map(str, found["seat"])), found["player"]) == ("341223414123", [*"ABCD"] * 3)
    assert "counted the leader or dealer from 0" in found["notes"]


def test_a_0_or_a_leader_counts_however_late_it_comes(read, given):
    rows = [[deal % 3 + 1, *WORKED_DEAL] for deal in range(150)] + [[0, *WORKED_DEAL]]
    assert read(delimited([["dealer", *NAMES], *rows]))["seat"][:4] == [3, 4, 1, 2]
    assert given("late-leader.csv")["points"][-4:] == [200, 0, 160, 0]


def test_a_deal_with_a_blank_name_is_missed_by_its_match(tmp_path):
    summary = summary_of("blank-name.csv", "--target", 300, tmp_path=tmp_path)
    assert (summary["matches"][0]["missed_deals"], summary["matches"][0]["line"]) == (1, 2)
    assert "counted 1 deal with a blank name as missed" in summary["notes"]


BRIDGE = ["AKQ3.A76.A94.952", "JT9.KQJ.KQJ.AKQJ", "876.T98.T87.T876", "542.5432.6532.43"]


DEAL = [text_of(sorted(read_hand(hand), reverse=True)) for hand in BRIDGE]


TRICKS = [0, 3, 0, 1]


TAG = f'[Deal "N:{" ".join(BRIDGE)}"]\n'


@pytest.mark.parametrize(
    ("name", "hands", "ids"),
    [
        ("wrapped.json", DEAL, [*"abcd"]),
        ("fenced.json", DEAL[:2], [*"ab"]),
        ("typed-hands.txt", DEAL[:1] * 9, [None] * 9),
        ("card-objects.json", DEAL[:1], [None]),
        ("cards-in-a-note.csv", DEAL[:1], ["1"]),
        ("nanoseconds.parquet", DEAL[:1], [None]),
        ("bytes.parquet", DEAL[:1], [None]),
        ("strict.xlsx", DEAL[:1], ["a"]),
        ("line-break.xlsx", DEAL[:1], ["a"]),
        ("player-after-date.csv", DEAL[:1], [None]),
    ],
)
def test_lone_hands(given, name, hands, ids):
    found = given(name)
    assert (found["hand"], found["id"]) == (hands, ids)
    assert found["seat"] == found["error"] == [None] * len(hands)


@pytest.mark.parametrize(
    ("name", "board", "times"),
    [
        ("labelled-seats.txt", None, 1),
        ("suit-letters.pbn", None, 1),
        ("deal-in-one-cell.csv", "1", 1),
        ("inherited.pbn", "7", 2),
        ("repeated-tag.pbn", "1", 1),
        ("brace-in-comment.pbn", None, 1),
    ],
)
def test_whole_deals(given, name, board, times):
    found = given(name)
    assert (found["hand"], found["seat"]) == (DEAL * times, [1, 2, 3, 4] * times)
    assert (found["id"], sum(found["points"])) == ([board] * 4 * times, 360 * times)
    assert found["tricks"] == [seat.tricks for seat in hazari.play(DEAL, samples=0).seats] * times


def test_a_deals_rows_come_in_any_order_and_keep_it(given, read):
    assert given("seats-unordered.csv")["seat"] == [3, 4, 1, 2]
    assert given("seats-unordered.csv")["tricks"] == [*TRICKS[2:], *TRICKS[:2]]
    orders, points = [*permutations(range(4))], read(" / ".join(DEAL))["points"]
    rows = [[n, "NESW"[seat], DEAL[seat]] for n, order in enumerate(orders) for seat in order]
    rows[-1][2] = "oops"
    found = read(delimited([["deal", "seat", "hand"], *rows]))
    assert (found["line"], found["hand"]) == ([*range(2, 98)], [row[2] for row in rows])
    assert found["points"] == [points[seat] for order in orders[:-1] for seat in order] + [None] * 4
    assert [*map(bool, found["error"])] == [False] * 95 + [True]
    assert found["notes"] == "did not referee 1 deal with a bad row"


@pytest.mark.parametrize("name", ["club-a-row-a-player.csv", "club-a-column-a-player.csv"])
def test_a_clubs_deals_are_refereed_as_the_lead_moves_round(given, name):
    found = given(name)
    assert found["player"] == [f"Player {letter}" for letter in "ABCD"] * 4
    assert found["seat"] == [1, 2, 3, 4, 4, 1, 2, 3, 3, 4, 1, 2, 2, 3, 4, 1]
    assert [sum(found["tricks"][player::4]) for player in range(4)] == [6, 3, 5, 2]
    assert [sum(found["points"][player::4]) for player in range(4)] == [570, 240, 485, 145]


@pytest.mark.parametrize(
    ("name", "note", "bad"),
    [
        ("fifty-two-cards.txt", "cut 52 cards in a row into four hands, first on line 1", 0),
        ("deal.lin", f"nothing was read: write a hand like {HAND}", 1),
        ("other-program.txt", "nothing was read", 1),
    ],
)
def test_what_was_assumed_is_noted(given, name, note, bad):
    found = given(name)
    assert found["notes"].count(note) == 1
    assert {*map(bool, found["error"])} == {bad}


def test_a_name_after_a_date_is_kept(given):
    assert given("player-after-date.csv")["player"] == ["Player A"]


def seated(seats, ids="1111"):
    return [["id", "seat", "hand"], *zip(ids, seats, DEAL, strict=False)]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (delimited(seated("123")), "3 hands, from line 2, as a deal is four hands"),
        (delimited(seated("1224")), "did not referee 4 hands"),
        (delimited(seated("1234", "1122")), "one id and each seat once"),
        (delimited(seated("5123")), "4 hands, from line 2, as a deal is four"),
        (delimited(row[1:] for row in seated("1234")), "there is no id"),
        (workbook(seated("12")), "sheet 'Sheet1': did not referee 2 hands"),
        (json.dumps([{"id": 1, "seat": 2, "hand": HAND}]), "did not referee 1 hand"),
        ("\n".join([HAND, *DEAL]), "the four hands from line 2 make up a pack"),
        (TAG.replace(BRIDGE[1], "-"), "did not referee 3 hands, from line 1"),
    ],
)
def test_what_looks_like_a_deal_is_never_left_in_silence(read, content, note):
    found = read(content)
    assert note in found["notes"]
    assert {*found["tricks"], *found["error"]} == {None}


@pytest.mark.parametrize("content", [HAND, " / ".join(DEAL), delimited(seated("3412")), TAG])
def test_nothing_is_noted_where_nothing_was_assumed(read, content):
    assert read(content)["notes"] == ""


@pytest.mark.parametrize(
    ("content", "boards", "is_noted"),
    [
        (f'[Board "1"]\n{TAG}[Board "2"]\n', ["1"], False),
        (f'[Board "1"]\n{TAG}[Board "2"]\n{TAG}', ["1", "2"], True),
        (f'{TAG}[Board "1"]\n{TAG}[Board "2"]\n', ["1", "2"], True),
        (f'[Board "##1"]\n{TAG}\n{TAG}\n[Board "2"]\n{TAG}\n{TAG}', ["1", "1", "2", None], False),
        (f'[Board "1"]\n{TAG}\n[Board "#"]\n[Deal "#"]\n\n[Room "x"]\n', ["1", "1"], False),
    ],
)
def test_pbn_tags_repeat_and_carry_over(read, content, boards, is_noted):
    found = read(content)
    assert (found["id"][::4], "second Deal" in found["notes"]) == (boards, is_noted)
