"""Logs that say things apart from the cards: in other events, or in lists of the players."""

import csv
import json
from itertools import islice

import pytest

import hazari
import naive
from in_process import command
from saving import delimited
from support import arranged_texts, ids

NAMES = ["Rina", "Asha", "Mita", "Babu"]
ARRIVAL = [3, 1, 0, 2]


def points_of(hands, leader):
    groups = [[ids(group) for group in hands[(leader + turn) % 4].split("|")] for turn in range(4)]
    return [naive.referee(groups)[1][(seat - leader) % 4] for seat in range(4)]


def depends_on_the_lead(hands):
    return len({tuple(points_of(hands, leader)) for leader in range(4)}) > 1


# Deal n is dealt by seat n.
DEALS = [*islice(filter(depends_on_the_lead, arranged_texts(2000, "master")), 4)]
POINTS = [points_of(hands, deal + 1) for deal, hands in enumerate(DEALS)]


def dealt(deal, **more):
    hands = [sorted(hand.replace("|", "").split()) for hand in DEALS[deal]]
    return {"event": "deal", "deal_id": deal, "dealer": deal, "hands": hands} | more


def arranged(deal, *keys):
    for seat in ARRIVAL:
        known = {"deal_id": deal, "seat": seat, "player": NAMES[seat]}
        yield {"event": "arrange", "groups": DEALS[deal][seat]} | {key: known[key] for key in keys}


def scored(deal, scores=None):
    return {"event": "score", "deal_id": deal, "scores": scores or POINTS[deal]}


def usual(deal):
    return [dealt(deal, players=NAMES), *arranged(deal, "deal_id", "seat", "player"), scored(deal)]


def with_ids_of_their_own(deal):
    return [{"_id": f"e{deal}{number}"} | event for number, event in enumerate(usual(deal))]


def without_ids(deal):
    return [{key: event[key] for key in event if key != "deal_id"} for event in usual(deal)]


def dealt_twice(deal):
    return [usual(deal)[0], *usual(deal)]


def scored_by_name(deal):
    return [*usual(deal)[:-1], scored(deal, {NAMES[seat]: POINTS[deal][seat] for seat in ARRIVAL})]


def scored_one_by_one(deal):
    scores = [{"player": NAMES[seat], "points": POINTS[deal][seat]} for seat in ARRIVAL]
    return [*usual(deal)[:-1], *({"event": "score", "deal_id": deal} | each for each in scores)]


def dealt_one_by_one(deal):
    event = {"event": "deal", "deal_id": deal, "dealer": NAMES[deal]}
    hands = zip(NAMES, dealt(deal)["hands"], strict=True)
    rows = (event | {"player": name, "cards": cards} for name, cards in hands)
    return [*rows, *arranged(deal, "deal_id", "player"), scored(deal)]


def seated_by_a_list(deal):
    start = {"event": "start", "deal_id": deal, "players": NAMES, "dealer": deal}
    return [start, *arranged(deal, "deal_id", "player"), scored(deal)]


def started_without_an_id(deal):
    return [{"event": "start", "dealer": deal}, *usual(deal)[1:]]


def named_as_they_join(deal):
    joins = ({"event": "join", "seat": seat, "player": NAMES[seat]} for seat in ARRIVAL)
    return [*joins, dealt(deal), *arranged(deal, "deal_id", "seat"), scored(deal)]


def named_once(deal):
    start = [{"event": "start", "players": NAMES}] * (deal == 0)
    return [*start, dealt(deal), *arranged(deal, "deal_id", "seat"), scored(deal)]


def document(deal, **fields):
    return [{"id": deal, "hands": DEALS[deal], "scores": POINTS[deal]} | fields]


def turns_as_seats(deal):
    return document(deal, players=NAMES, turn_order=[(deal + turn) % 4 for turn in range(1, 5)])


def turns_as_names(deal):
    order = [NAMES[(deal + turn) % 4] for turn in range(1, 5)]
    return document(deal, players=NAMES, play_order=order)


def keyed_beside_a_seating(deal):
    hands, scores = ({NAMES[n]: each[deal][n] for n in ARRIVAL} for each in (DEALS, POINTS))
    return document(deal, seating=NAMES, dealer=NAMES[deal], hands=hands, scores=scores)


def keyed_by_id(deal):
    players = [{"id": f"u{seat}x", "name": name} for seat, name in enumerate(NAMES)]
    hands = {f"u{seat}x": DEALS[deal][seat] for seat in range(4)}
    scores = {f"u{seat}x": POINTS[deal][seat] for seat in ARRIVAL}
    return document(deal, players=players, dealer=deal, hands=hands, scores=scores)


def pointing_by_index(deal):
    hands = [{"player_index": seat, "groups": DEALS[deal][seat]} for seat in ARRIVAL]
    return document(deal, players=NAMES, dealer=deal, hands=hands)


def pointing_by_name(deal):
    hands = [{"player": NAMES[seat], "groups": DEALS[deal][seat]} for seat in ARRIVAL]
    return document(deal, players=NAMES, dealer=deal, hands=hands)


def log_of(style):
    return "\n".join(json.dumps(event) for deal in range(4) for event in style(deal))


def assert_right(log, tmp_path, *options):
    done = command("batch", "-", "-o", tmp_path / "out.csv", "--json", *options, stdin=log)
    assert (done.returncode, done.stderr) == (0, "")
    summary = json.loads(done.stdout)
    totals = {player["name"]: player["points"] for player in summary["players"]}
    assert totals == dict(zip(NAMES, map(sum, zip(*POINTS, strict=True)), strict=True))
    assert (summary["rows"], summary["points_checked"], summary["points_differ"]) == (16, 4, 0)
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    turns = {(number // 4, row["player"]): int(row["seat"]) for number, row in enumerate(rows)}
    assert turns == {(n, NAMES[(n + turn) % 4]): turn for n in range(4) for turn in range(1, 5)}


@pytest.mark.parametrize(
    "style",
    [
        *(usual, with_ids_of_their_own, without_ids, dealt_twice, dealt_one_by_one),
        *(scored_by_name, scored_one_by_one, seated_by_a_list, started_without_an_id),
        *(named_as_they_join, named_once, turns_as_seats, turns_as_names),
        *(keyed_beside_a_seating, keyed_by_id, pointing_by_index),
    ],
)
def test_each_player_gets_the_logged_points(tmp_path, style):
    assert_right(log_of(style), tmp_path)


def test_hands_in_another_order_than_their_listed_players_stop_the_run(read, tmp_path):
    with pytest.raises(hazari.HazariError, match=r"could be the order of play .* --role order= if"):
        read(log_of(pointing_by_name))
    assert_right(log_of(pointing_by_name), tmp_path, "--role", "order=")


def test_the_order_in_which_arrangements_arrive_is_no_seating(read):
    def unseated(deal):
        start = {"event": "start", "deal_id": deal, "dealer": NAMES[deal]}
        return [start, *arranged(deal, "deal_id", "player")]

    with pytest.raises(hazari.HazariError, match="who sat where: give --role seat="):
        read(log_of(unseated))


def test_a_dealers_id_is_an_id_though_it_looks_like_a_seat(tmp_path):
    rows = [
        [
            deal,
            ARRIVAL[seat] + 1,
            NAMES[seat],
            seat + 1,
            ARRIVAL[deal] + 1,
            hand,
            POINTS[deal][seat],
        ]
        for deal in range(4)
        for seat, hand in enumerate(DEALS[deal])
    ]
    header = ["deal", "player_id", "player", "seat", "dealer_id", "groups", "points"]
    assert_right(delimited([header, *rows]), tmp_path)


@pytest.mark.parametrize("name", ["p{}_name", "seat{}_player", "user{}"])
def test_numbered_names_go_with_their_hands(tmp_path, name):
    header = [form.format(n) for form in (name, "p{}_cards", "p{}_points") for n in "1234"]
    rows = ([deal, NAMES[deal], *NAMES, *DEALS[deal], *POINTS[deal]] for deal in range(4))
    assert_right(delimited([["deal", "dealer", *header], *rows]), tmp_path)
