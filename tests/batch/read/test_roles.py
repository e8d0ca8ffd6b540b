"""The layout is shown and can be set, and no column that could change a score is just ignored."""

import json

import pytest

import hazari
from in_process import command
from one_deal import NAMES
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, INPUTS, arranged_texts, assert_refused

DEALS = range(8)
TURNS = [(chair - deal) % 4 + 1 for deal in DEALS for chair in range(4)]  # The lead moves round.


def log(**others):
    columns = {
        "Deal": [deal for deal in DEALS for _ in NAMES],
        "Seat": [1, 2, 3, 4] * len(DEALS),
        "Player": NAMES * len(DEALS),
        "Cards": [hand for deal in arranged_texts(len(DEALS)) for hand in deal],
    }
    return {name: cells for name, cells in (columns | others).items() if cells}


@pytest.fixture(params=["csv", "jsonl", "parquet", "xlsx"])
def read_log(request, read):
    def read_log(columns, **options):
        rows = [*zip(*columns.values(), strict=True)]
        content = {
            "csv": lambda: delimited([columns, *rows]),
            "jsonl": lambda: "\n".join(
                json.dumps(dict(zip(columns, row, strict=True))) for row in rows
            ),
            "parquet": lambda: parquet(columns),
            "xlsx": lambda: workbook([[*columns], *rows]),
        }[request.param]()
        return read(content, **options)

    return read_log


def in_each_row(of_deal):
    return [of_deal(deal) for deal in DEALS for _ in NAMES]


LEADS = {
    "places": in_each_row(lambda deal: deal % 4 + 1),
    "names": in_each_row(lambda deal: NAMES[deal % 4]),
    "marks": ["x" if turn == 1 else "" for turn in TURNS],
}


@pytest.mark.parametrize(
    "others",
    [
        {"play_order": TURNS},
        {"Turn": TURNS},
        {"first_player": LEADS["names"]},
        {"Seat": None, "Position": TURNS},
    ],
)
def test_a_column_is_used_if_its_name_says_what_it_is(read_log, others):
    assert read_log(log(**others))["seat"] == TURNS


def test_the_order_of_play_goes_before_the_seats(given):
    found = given("play-order.csv")
    assert dict(zip(found["player"], found["points"], strict=True)) == {
        "user_097": 0, "bot_32": 105, "user_098": 255, "user_096": 0,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("role", "cells"), [("order", TURNS), *(("leader", each) for each in LEADS.values())]
)
def test_otherwise_it_stops_the_run_with_the_flags_that_settle_it(read_log, role, cells):
    with pytest.raises(hazari.HazariError, match=f"'k9' .*--role {role}=k9, .* --role {role}= if"):
        read_log(log(k9=cells))
    assert read_log(log(k9=cells), roles={role: "k9"})["seat"] == TURNS
    assert read_log(log(k9=cells), roles={role: ""})["seat"] == [1, 2, 3, 4] * len(DEALS)


def test_a_column_that_could_be_the_seats_or_the_players_stops_it_too(read_log):
    with pytest.raises(hazari.HazariError, match="--role seat=k9"):
        read_log(log(Seat=None, k9=TURNS))
    with pytest.raises(hazari.HazariError, match="--role player=k9"):
        read_log(log(Player=None, k9=NAMES * len(DEALS)))
    found = read_log(
        log(Seat=None, Player=None, a=TURNS, b=NAMES * 8), roles={"seat": "a", "player": "b"}
    )
    assert (found["seat"], found["player"]) == (TURNS, NAMES * 8)


def test_a_column_that_changes_nothing_or_is_something_else_is_only_unused(read_log):
    others = {
        "k9": [1, 2, 3, 4] * 8,
        "winner": LEADS["names"],
        "is_bot": LEADS["marks"],
        "rank": TURNS,
    }
    assert read_log(log(**others, table=LEADS["places"]))["seat"] == [1, 2, 3, 4] * 8


def test_a_leader_who_is_nobody_stops_the_run(read_log):
    with pytest.raises(hazari.HazariError, match=r"'leader' names none .* --role leader="):
        read_log(log(Player=None, leader=LEADS["names"]))


def test_rows_without_seats_play_in_their_order_only_if_the_user_says_so(read_log):
    found = read_log(log(Seat=None))
    assert ({*found["seat"]}, "--role deal=COLUMN" in found["notes"]) == ({None}, True)
    assert read_log(log(Seat=None), roles={"deal": "deal"})["seat"] == [1, 2, 3, 4] * 8


def test_an_id_may_have_several_parts(read_log):
    columns = log(
        Deal=in_each_row(lambda deal: deal % 2), Night=in_each_row(lambda deal: deal // 2)
    )
    assert read_log(columns, roles={"deal": ["Night", "Deal"]})["id"][::4][2:4] == ["1 0", "1 1"]


def test_where_leaves_rows_out(read_log):
    columns = log(
        status=in_each_row(lambda deal: "void" if deal < 3 else "ok"), is_rated=[True] * 32
    )
    found = read_log(columns, where=["STATUS!=void", "deal!=7", "is_rated=true"])
    assert (found["id"][::4], "left out 16 rows" in found["notes"]) == ([*"3456"], True)


def test_a_name_is_found_exactly_before_without_regard_to_case(given):
    assert given("two-cases.csv", keep="K")["K"] == ["b"]
    assert given("two-cases.csv", keep=["k", "HAND"])["input_HAND"][0].startswith("AH KC")


def test_the_summary_and_the_report_show_the_layout(tmp_path):
    arguments = ["batch", INPUTS / "games.jsonl", "-o", tmp_path / "out.csv", "--role", "dealer="]
    (layout,) = json.loads(command(*arguments, "--json").stdout)["layouts"]
    assert {role: names for role, names in layout["roles"].items() if names} == {
        "cards": ["rounds.hands.groups", "rounds.hands.cards"],
        "deal": ["rounds.deal_id"],
        "seat": ["rounds.hands.seat"],
        "player": ["players.name"],
        "match": ["game_id"],
        "points": ["rounds.hands.points"],
    }
    assert {"table_id", "rounds.dealer", "final_scores"} < {*layout["unused"]}
    shown = " ".join(command(*arguments, "--report", tmp_path / "out.html").stdout.split())
    assert "player: players.name; match: game_id;" in shown
    assert "<dt>Player</dt><dd>players.name</dd>" in (tmp_path / "out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--role", "player"], "must be ROLE=COLUMN"),
        (["--role", "boss=id"], "a role must be one of cards, deal"),
        (["--role", "player=who"], "there is no column 'who'"),
        (["--role", "cards="], "some column must hold the cards"),
        (["--role", "leader=id", "--role", "dealer=id"], "the leader or the dealer"),
        (["--where", "id"], "COLUMN=VALUE or COLUMN!=VALUE"),
        (["--where", "day=1"], "there is no column 'day'"),
        (["--where", "id=2"], "left out 1 row"),
    ],
)
def test_a_wrong_flag_is_refused(flags, cause):
    assert_refused(
        command("batch", "-", *flags, stdin=f"id,hand,played\n1,{HAND},{ARRANGED}"), cause
    )
