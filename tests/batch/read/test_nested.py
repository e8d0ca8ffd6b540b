"""In JSON and Parquet, each hand keeps its own player and groups, however they are listed."""

import json
import random

import pandas as pd
import pytest

import hazari
from hazari._batch.source import json_files
from hazari._game.cards import text_of
from hazari._game.parse import read_hand
from one_deal import GROUPS, HANDS, LISTS, NAMES, assert_as_written, keyed
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, WORKED_DEAL

IDS = ["u7", "u3", "u9", "u5"]


PLAYERS = [{"id": each, "name": name} for each, name in zip(IDS, NAMES, strict=True)]


NOT_ITS_HAND = "the groups do not hold the same cards as the hand"


def objects(**columns):
    return [keyed(columns, row) for row in zip(*columns.values(), strict=True)]


def backwards(fields):
    return dict(reversed(fields.items()))


def with_group_numbers(lists):
    return [
        {"rank": card[0], "suit": card[1], "group": number}
        for number, group in reversed([*enumerate(lists, 1)])
        for card in group
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"players": PLAYERS[::-1], "hands": objects(player_id=IDS, groups=LISTS)},
        {"players": PLAYERS[::-1], "hands": objects(player=IDS, groups=LISTS)},
        {"players": NAMES, "hands": objects(player_index=range(4), groups=LISTS)[::-1]},
        {"hands": keyed(NAMES, HANDS), "groups": backwards(keyed(NAMES, LISTS))},
        {"players": objects(name=NAMES, cards=[*map(with_group_numbers, LISTS)])},
        {"players": objects(player=PLAYERS, groups=LISTS)},
    ],
)
def test_a_nested_deal_is_read_as_written(read_deal, fields):
    assert_as_written(read_deal(**fields))


def test_the_hands_give_the_order_of_play_and_not_the_groups(read_deal):
    found = read_deal(hands=keyed(NAMES, HANDS), groups=backwards(keyed(NAMES, LISTS)))
    assert found["player"] == NAMES


def test_listed_seats_order_hands_that_point_to_their_players(read_deal):
    players = objects(id=IDS, name=NAMES, seat=[2, 4, 1, 3])
    found = read_deal(players=players, hands=objects(player_id=IDS, groups=LISTS))
    assert_as_written(found)
    assert found["player"] == ["Mita", "Rina", "Babu", "Omar"]


def test_hands_that_could_follow_the_list_or_its_seats_are_not_guessed(read_deal):
    found = read_deal(players=objects(name=NAMES, seat=[2, 4, 1, 3]), hands=LISTS)
    assert "in the order of the players' list or of their seats" in found["error"][0]
    assert "nothing was read" not in found["notes"]


def test_groups_must_hold_their_own_players_hand(read_deal):
    found = read_deal(hands=keyed(NAMES, HANDS), groups=keyed(NAMES, LISTS[::-1]))
    errors = [f"{NOT_ITS_HAND} ({name}, in 'groups')" for name in NAMES]
    assert found["error"] == errors
    assert read_deal(players=NAMES, hands=HANDS, groups=LISTS[::-1])["error"] == errors


@pytest.mark.parametrize(
    "fields",
    [
        {"hands": keyed(NAMES, HANDS), "groups": {"Omar": LISTS[1]}},
        {"players": NAMES, "hands": HANDS, "groups": [None, LISTS[1], None, None]},
    ],
)
def test_only_some_players_need_groups(read_deal, fields):
    found = read_deal(**fields)
    assert (found["player"], found["error"]) == (NAMES, [None] * 4)
    assert [loss is not None for loss in found["loss"]] == [False, True, False, False]


@pytest.mark.parametrize(
    "fields",
    [
        {"players": objects(id=IDS, name=NAMES, groups=LISTS)},
        {"players": PLAYERS, "hands": LISTS},
    ],
)
def test_a_nested_leader_may_be_given_by_id(read_deal, fields):
    assert read_deal(leader="u9", **fields)["seat"] == [3, 4, 1, 2]


def test_a_sheets_dealer_may_be_given_by_id(read):
    rows = zip("1111", IDS, NAMES, ["u3"] * 4, GROUPS, strict=True)
    found = read(delimited([["deal", "player id", "name", "dealer", "groups"], *rows]))
    assert found["seat"] == [3, 4, 1, 2]


def test_a_leader_that_is_a_place_and_an_id_gets_a_note(read_deal):
    found = read_deal(leader=2, players=objects(id=[4, 3, 1, 2], name=NAMES, groups=LISTS))
    assert (found["seat"], "for a place in 4 hands" in found["notes"]) == ([4, 1, 2, 3], True)


def test_a_leader_or_a_name_may_be_inside_another_object(read_deal):
    assert read_deal(meta={"leader": "Mita"}, hands=keyed(NAMES, LISTS))["seat"] == [3, 4, 1, 2]
    assert_as_written(read_deal(table={"name": "T"}, players=objects(username=NAMES, groups=LISTS)))


def test_digits_in_keys_are_no_seats(given):
    found = given("digits-in-keyed-names.jsonl")
    points = {"omar27": 0, "rina91": 175, "mita83": 110, "babu45": 75}
    assert keyed(found["player"], found["points"]) == points


def test_keys_that_are_not_the_listed_players_are_not_guessed(read_deal):
    found = read_deal(players=NAMES, hands=keyed(["Rena", *NAMES[1:]], LISTS))
    assert all("are not those in 'players'" in error for error in found["error"])


def test_a_long_document_is_read_in_stretches_with_what_is_above_it(read, monkeypatch):
    monkeypatch.setattr(json_files, "_LONGEST_ARRAY", 3000)
    rounds = {"rounds": [{"id": number, "hands": LISTS} for number in range(41)]}
    found = read(json.dumps({"players": NAMES, "leader": "Omar"} | rounds, indent=1))
    assert (found["player"], found["seat"]) == (NAMES * 41, [4, 1, 2, 3] * 41)
    assert found["id"][::4] == [*map(str, range(41))]
    with pytest.raises(hazari.HazariError, match="'players' must come before the hands"):
        read(json.dumps(rounds | {"players": NAMES}))


def test_lists_of_cards_read_the_same_when_they_are_not_spelt_beforehand(read, monkeypatch):
    rng, odd = random.Random(0), ["XX", "", "AS KS", 7, None, '\\"', ["AS"], "10♥", '["AS"]']

    def spoilt(cards):
        return [rng.choice(odd) if rng.random() < 0.03 else card for card in cards]

    deals = (
        {
            "note": json.dumps(LISTS[0]),
            "players": objects(name=NAMES, hand=[*map(spoilt, HANDS)], groups=groups),
        }
        for groups in ([[*map(spoilt, own)] for own in LISTS] for _ in range(60))
    )
    lines = (
        json.dumps(deal, ensure_ascii=False, separators=(rng.choice([",", " , "]), ":"))
        for deal in deals
    )
    content = "\n".join(lines)
    assert json_files.with_lists_spelt(content.encode()).count(b"|") > 300
    quick = read(content, keep="note")
    monkeypatch.setattr(json_files, "with_lists_spelt", bytes)
    assert read(content, keep="note") == quick
    assert 20 < quick["error"].count(None) < 220


def test_a_key_of_the_listed_players_can_be_kept(read_deal):
    players = objects(name=NAMES, is_bot=["no", "no", "no", "yes"])
    found = read_deal({"keep": ["is_bot"]}, players=players, hands=LISTS)
    assert found["is_bot"] == ["no", "no", "no", "yes"]


def test_short_names_above_the_deals_are_not_taken_for_cards(read):
    assert_as_written(read(json.dumps({"players": NAMES, "deals": [{"id": 1, "hands": LISTS}]})))


def test_unrelated_hands_are_not_made_a_deal_by_their_date(read):
    rows = ([f"h{seat}", "1 May", seat, GROUPS[0]] for seat in range(1, 5))
    found = read(delimited([["id", "date", "seat", "hand"], *rows]))
    assert (found["id"], found["error"]) == (["h1", "h2", "h3", "h4"], [None] * 4)


def test_a_dealer_counts_as_the_listed_seats_and_the_other_sheets_do(read, read_deal):
    found = read_deal(dealer=1, players=objects(name=NAMES, seat=range(4)), hands=LISTS)
    assert found["seat"] == [3, 4, 1, 2]
    sheets = ([["Dealer", *NAMES], [dealer, *GROUPS]] for dealer in (1, 0))
    assert read(workbook(*sheets))["seat"] == [3, 4, 1, 2, 4, 1, 2, 3]


def test_a_list_of_players_may_first_come_late_in_parquet(read):
    found = read(
        parquet({"players": [None] * 150 + [NAMES[::-1]], "hands": [keyed(NAMES, LISTS)] * 151})
    )
    assert found["player"][-8:] == NAMES + NAMES[::-1]


def test_keys_that_are_only_labels_leave_the_names_to_the_list(read_deal):
    found = read_deal(players=NAMES, hands=keyed("ABCD", LISTS))
    assert_as_written(found)


def test_keys_take_the_spelling_of_the_list(read_deal):
    assert_as_written(read_deal(players=NAMES, hands=keyed(map(str.lower, NAMES), LISTS)))


def test_a_players_key_that_names_no_leader_leaves_the_deal_refereed(read_deal):
    found = read_deal(players=objects(name=NAMES, groups=LISTS, dealer=["house"] * 4))
    assert_as_written(found)
    assert "ignored 'players.dealer'" in found["notes"]


def test_nested_groups_must_hold_their_hand(given):
    assert given("nested-other-cards.json")["error"] == [
        f"{NOT_ITS_HAND} ({name}, in 'players.arrangement')" for name in NAMES
    ]


@pytest.mark.parametrize("members", [900, pytest.param(40_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("indent", [None, 1])
def test_the_array_of_hands_may_come_late(read, members, indent):
    others = [{"name": f"Member {n}", "city": "Sylhet" * 10} for n in range(members)]
    rows = [{"id": n, "hand": HAND} for n in range(6)]
    assert read(json.dumps({"members": others, "results": rows}, indent=indent))["id"] == [
        *"012345"
    ]


@pytest.mark.parametrize("count", [1, 4, 3000])
def test_a_table_as_pandas_writes_it(given, read, count):
    assert given("pandas-default.json")["id"] == [*"abc"]
    frame = pd.DataFrame(
        {"id": [f"g{n}" for n in range(count)], "hand": [ARRANGED.split("|")] * count}
    )
    found = read(frame.to_json())
    assert (found["id"], None in found["loss"]) == ([*frame["id"]], False)


def test_hands_keyed_by_id_are_matched_to_their_players(read):
    players = [{"id": f"u{name[::-1]}", "name": name} for name in NAMES]
    hands = dict(reversed([*zip((each["id"] for each in players), WORKED_DEAL, strict=True)]))
    found = read(json.dumps([{"id": 1, "players": players, "hands": hands}]))
    assert (found["player"], found["points"]) == (NAMES, [100, 180, 80, 0])


def test_nested_seats_that_clash_are_not_guessed(read):
    players = [{"seat": seat, "hand": hand} for seat, hand in zip("1224", WORKED_DEAL, strict=True)]
    found = read(json.dumps([{"id": 1, "players": players}]))
    assert (found["points"], "each seat once" in found["notes"]) == ([None] * 4, True)


def test_json_may_start_after_any_number_of_blank_lines(read):
    found = read("\n" * 200_000 + json.dumps([{"id": 1, "hand": HAND}], indent=1))
    assert (found["line"], found["error"]) == ([200_002], [None])


BRIDGE = ["AKQ3.A76.A94.952", "JT9.KQJ.KQJ.AKQJ", "876.T98.T87.T876", "542.5432.6532.43"]


DEAL = [text_of(sorted(read_hand(hand), reverse=True)) for hand in BRIDGE]


@pytest.mark.parametrize("count", [1, 4, 5, 20_000])
@pytest.mark.parametrize("indent", [None, 1])
def test_wrapped_rows_stand_alone_however_many(read, count, indent):
    rows = [{"id": str(number), "hand": DEAL[number % 4]} for number in range(count)]
    found = read(json.dumps({"results": rows, "count": count}, indent=indent))
    assert (found["id"], {*found["seat"]}) == ([row["id"] for row in rows], {None})
