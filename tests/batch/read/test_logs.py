"""Logs as servers write them: rows in any order, events, and a document a game."""

import json
import random
from collections import Counter

import pytest

import hazari
from hazari._batch.run import tasks
from hazari._batch.source import text
from saving import delimited, parquet
from support import WORKED_DEAL, arranged_texts

NAMES, POINTS = ["Rina", "Omar", "Mita", "Babu"], [100, 180, 80, 0]
DEALT = [hand.replace("| ", "") for hand in WORKED_DEAL]


def points_by_player(found):
    points = Counter()
    for player, won in zip(found["player"], found["points"], strict=True):
        points[player] += won
    return points


def as_lines(events):
    return "\n".join(map(json.dumps, events))


def test_rows_sorted_by_player_keep_their_order(given):
    found = given("sorted-by-player.csv")
    assert (found["line"], sum(found["points"])) == ([*range(2, 50)], 12 * 360)


def test_a_document_a_game(given):
    found = given("games.jsonl", keep="points")
    assert (len(found["line"]), len(set(found["id"]))) == (80, 20)
    assert [*map(str, found["points"])] == found["input_points"]


def test_a_hand_that_is_dealt_and_then_arranged_is_one_row(given):
    found = given("events.jsonl")
    points = {"bot_01": 285, "user_004": 460, "user_005": 330, "user_003": 365}
    assert (len(found["line"]), points_by_player(found)) == (16, points)


def tables_at_play(count=40):
    """Each of three tables numbers its own deals."""
    return [
        [deal // 3, f"T{deal % 3}", f"{name} {deal % 3}", (seat + deal) % 4 + 1, hand]
        for deal, hands in enumerate(arranged_texts(count))
        for seat, (name, hand) in enumerate(zip(NAMES, hands, strict=True))
    ]


@pytest.mark.parametrize("header", [["deal", "table"], ["n", "where"]])
@pytest.mark.parametrize("samples", [0, 20])
def test_rows_in_any_order_and_chunks_give_the_same_results(read, monkeypatch, header, samples):
    def results(rows):
        found = read(delimited([[*header, "player", "seat", "hand"], *rows]), samples=samples)
        return [
            *zip(
                *(found[name] for name in ("player", "seat", "points", "loss", "error")),
                strict=True,
            )
        ]

    rows = tables_at_play()
    rows[9][4] = "oops"
    in_order, order = results(rows), random.Random(0).sample(range(160), 160)
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 7)
    monkeypatch.setattr(text, "PIECE_BYTES", 900)
    assert results([rows[at] for at in order]) == [in_order[at] for at in order]
    assert sum(points or 0 for _, _, points, *_ in in_order) == 39 * 360


def test_deals_that_nothing_tells_apart_stop_the_run(read):
    rows = [[deal, seat, hand] for deal, _, _, seat, hand in tables_at_play()]
    assert sum(read(delimited([["deal", "seat", "hand"], *rows]))["points"]) == 40 * 360
    with pytest.raises(
        hazari.HazariError, match=r"several deals have the same 'deal' .*--role deal="
    ):
        read(delimited([["deal", "seat", "hand"], *sorted(rows, key=lambda row: row[1])]))


def flat_events():
    dealt = [
        ["dealt", 7, seat, name, hand]
        for seat, name, hand in zip("1234", NAMES, DEALT, strict=True)
    ]
    arranged = [
        ["arranged", 7, "", name, hand] for name, hand in zip(NAMES, WORKED_DEAL, strict=True)
    ]
    others = [["joined", "", "", "Rina", ""], ["played", 7, 1, "Rina", "6C 5D 4C"]]
    others.append(["trick", 7, "", "", "6C 5D 4C TD 9D 8D JS JH JC 7S 7D 7C"])
    return [["event", "deal", "seat", "player", "cards"], others[0], *dealt, *arranged, *others[1:]]


@pytest.mark.parametrize(
    "save",
    [
        delimited,
        lambda rows: parquet(
            {name: [*map(str, cells)] for name, *cells in zip(*rows, strict=True)}
        ),
    ],
)
def test_events_without_a_hand_are_passed_over_and_counted(read, save):
    found = read(save(flat_events()))
    assert (found["player"], found["points"], found["line"]) == (NAMES, POINTS, [7, 8, 9, 10])
    assert "passed over 3 events without cards" in found["notes"]


def events(arranged=WORKED_DEAL, names=NAMES):
    yield {"type": "start", "deal_id": 7, "dealer": 0}
    yield {"type": "deal", "deal_id": 7, "table": "T9", "players": NAMES, "hands": DEALT}
    for seat, (name, groups) in enumerate(zip(names, arranged, strict=True)):
        if groups:
            yield {"type": "up", "deal_id": 7, "seat": seat, "player": name, "groups": groups}


def test_what_other_events_say_goes_to_the_hand(read):
    found = read(as_lines(events()), keep="table")
    assert (found["seat"], found["table"]) == ([4, 1, 2, 3], ["T9"] * 4)


def test_whoever_arranged_a_hand_owns_it(read):
    assert read(as_lines(events(names=["bot", *NAMES[1:]])))["player"] == ["bot", *NAMES[1:]]


def test_a_hand_that_nobody_arranged_stays_in_its_deal(read):
    found = read(as_lines(events([*WORKED_DEAL[:3], None])))
    assert (found["player"], found["seat"]) == (["Babu", *NAMES[:3]], [3, 4, 1, 2])
    assert [loss is None for loss in found["loss"]] == [True, False, False, False]


@pytest.mark.parametrize(
    ("slip", "cause"),
    [("XX", "unknown card 'XX'"), ("2S", "the groups do not hold the same cards as the hand")],
)
def test_an_error_names_the_player_and_the_key(read, slip, cause):
    found = read(as_lines(events([WORKED_DEAL[0].replace("5H", slip), *WORKED_DEAL[1:]])))
    assert found["error"] == [f"{cause} (Rina, in 'groups')", None, None, None]


def test_a_card_that_two_hold_is_blamed_on_both_by_name(read):
    found = read(delimited([NAMES, [WORKED_DEAL[0].replace("5H", "5S"), *WORKED_DEAL[1:]]]))
    assert found["error"][0] == "5S is held by both Rina and Mita (Rina)"
