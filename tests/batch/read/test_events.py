"""Logs that say things apart from the cards: in other events, or in lists of the players."""

import csv
import json
from itertools import chain, islice, product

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


def sent_again(deal):
    first, *later, last, score = dealt_one_by_one(deal)
    return [first, *later[:3], first, *later[3:], later[3], last, last, score]


def arranged_again(deal):
    *start, last, score = dealt_one_by_one(deal)
    cards = start[ARRIVAL[-1]]["cards"]
    return [*start, last | {"groups": [cards[:3], cards[3:6], cards[6:9], cards[9:]]}, last, score]


def inside_a_payload(deal):
    events = [*dealt_one_by_one(deal)[:-1], *scored_one_by_one(deal)[-4:]]
    return [{"event": event.pop("event"), "data": event} for event in events]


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


def keyed_beside_seats(deal):
    (fields,) = keyed_beside_a_seating(deal)
    return [{"seats": fields.pop("seating")} | fields]


def keyed_beside_a_compass(deal):
    (fields,) = keyed_beside_seats(deal)
    return [fields | {"seats": {"NESW"[seat]: NAMES[seat] for seat in ARRIVAL}}]


def named_beside_seats(deal):
    hands = [{"player": NAMES[seat], "groups": DEALS[deal][seat]} for seat in ARRIVAL]
    return document(deal, seats=NAMES, dealer=NAMES[deal], hands=hands)


def keyed_by_id(deal):
    players = [{"id": f"u{seat}x", "name": name} for seat, name in enumerate(NAMES)]
    hands = {f"u{seat}x": DEALS[deal][seat] for seat in range(4)}
    scores = {f"u{seat}x": POINTS[deal][seat] for seat in ARRIVAL}
    return document(deal, players=players, dealer=deal, hands=hands, scores=scores)


def keyed_beside_lists_of_ids_and_names(deal):
    ids = [f"u{seat}x" for seat in range(4)]
    hands, scores = ({ids[n]: each[deal][n] for n in ARRIVAL} for each in (DEALS, POINTS))
    lists = {"playerNames": NAMES, "playerIds": ids}
    return document(deal, **lists, dealerId=ids[deal], hands=hands, scores=scores)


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
        *(sent_again, arranged_again, inside_a_payload),
        *(keyed_beside_seats, keyed_beside_a_compass, named_beside_seats),
        keyed_beside_lists_of_ids_and_names,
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


def test_a_game_and_a_round_make_the_id_though_the_time_makes_some_packs(read):
    def events(deal):
        for number, event in enumerate(dealt_one_by_one(deal)):
            del event["deal_id"]
            event.update({"seat": number} if number < 4 else {})
            time = 1_800_000_000 + 100 * deal + max(number, 3)  # The four are dealt in one second.
            yield {"ts": time, "game_id": f"g{deal // 2}", "round": deal % 2 + 1} | event

    in_turn = zip(*map(events, range(4)), strict=True)
    found = read("\n".join(json.dumps(each) for four in in_turn for each in four))
    assert found["points"] == [points[seat] for seat in ARRIVAL for points in POINTS]


def test_an_id_may_have_four_parts(read):
    rows = [
        [*parts, seat + 1, DEALS[number % 4][seat]]
        for seat in range(4)
        for number, parts in enumerate(product(["1 May", "8 May"], "12", "12", "12"))
    ]
    found = read(delimited([["date", "table", "match", "deal", "seat", "groups"], *rows]))
    assert found["points"][:4] == [points_of(hands, 0)[0] for hands in DEALS]
    assert None not in found["points"]


@pytest.mark.parametrize("form", ["players[{}].{}", "players/{}/{}", "players.{}.{}"])
def test_flattened_json_keeps_its_players(tmp_path, form):
    header = [form.format(n, key) for key in ("name", "cards", "points") for n in range(4)]
    rows = ([deal, NAMES[deal], *NAMES, *DEALS[deal], *POINTS[deal]] for deal in range(4))
    assert_right(delimited([["deal", "dealer", *header], *rows]), tmp_path)


def test_names_may_stand_in_a_row_above_the_header(tmp_path):
    names = ["", "", *(cell for name in NAMES for cell in (name, ""))]
    rows = (
        [deal, NAMES[deal], *chain(*zip(DEALS[deal], POINTS[deal], strict=True))]
        for deal in range(4)
    )
    assert_right(delimited([names, ["Deal", "Dealer", *["Cards", "Points"] * 4], *rows]), tmp_path)


def test_a_position_that_follows_the_points_is_no_seat(read):
    rows = [["deal", "position", "groups", "points"]]
    for deal in range(8):
        ranked = sorted(zip(POINTS[deal % 4], DEALS[deal % 4], strict=True), reverse=True)
        rows += ([deal, place, *pair[::-1]] for place, pair in enumerate(ranked, 1))
    with pytest.raises(hazari.HazariError, match=r"highest 'points' down.* --role order="):
        read(delimited(rows))
    assert read(delimited(rows), roles={"order": ""})["seat"] == [1, 2, 3, 4] * 8


OTHERS = ["Sumi", "Tariq", "Lipi", "Hasan"]


def rounds(*deals):
    return [{"dealer": deal, "hands": DEALS[deal], "scores": POINTS[deal]} for deal in deals]


GAMES = [{"players": NAMES, "rounds": rounds(0, 1)}, {"players": OTHERS, "rounds": rounds(2, 3)}]


@pytest.mark.parametrize(
    "log",
    [
        {"game_1": GAMES[0], "game_2": GAMES[1]},
        {"upstairs": GAMES[0], "garden": GAMES[1]},
        {"club": "Sylhet", "games": {"-Nxa": GAMES[0], "-Nxb": GAMES[1]}},
        {"2026-12-04": GAMES[:1], "2026-12-11": GAMES[1:]},
        [game | {"rounds": dict(enumerate(game["rounds"], 1))} for game in GAMES],
        {
            f"deal_{game}{number}": {"players": GAMES[game]["players"]} | deal
            for game in (0, 1)
            for number, deal in enumerate(GAMES[game]["rounds"])
        },
    ],
)
def test_games_and_deals_under_their_ids_keep_their_own_players(tmp_path, log):
    done = command("batch", "-", "-o", tmp_path / "out.csv", "--json", stdin=json.dumps(log))
    summary = json.loads(done.stdout)
    assert (summary["points_checked"], summary["points_differ"]) == (4, 0)
    assert {player["name"]: player["points"] for player in summary["players"]} == {
        name: POINTS[first][seat] + POINTS[first + 1][seat]
        for first, names in ((0, NAMES), (2, OTHERS))
        for seat, name in enumerate(names)
    }


@pytest.mark.parametrize("keys", [("g1", "g2"), ("2026-12-04", "2026-12-11"), None])
def test_an_unfinished_game_ends_with_its_document(tmp_path, keys):
    games = [game | {"players": NAMES} for game in GAMES]
    log = dict(zip(keys, games, strict=True)) if keys else [games[n] | {"id": n} for n in (0, 1)]
    done = command("batch", "-", "-o", tmp_path / "out.csv", "--json", stdin=json.dumps(log))
    assert [match["deals"] for match in json.loads(done.stdout)["matches"]] == [2, 2]
