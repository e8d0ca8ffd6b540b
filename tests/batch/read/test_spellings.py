"""Spellings of cards that only a file is allowed, and what settles them."""

import json
import random

import pytest

import hazari
from hazari._batch.cells.cards import HALF_A_HAND, card_counts
from hazari._batch.cells.texts import strings
from hazari._batch.source import text
from hazari._game.card_text import count_cards
from hazari._game.cards import text_of
from hazari._game.parse import read_hand
from one_deal import GROUPS, HANDS, LISTS, NAMES, assert_as_written, keyed
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, INPUTS, WORKED_DEAL, run


@pytest.mark.parametrize(
    ("name", "hand", "note"),
    [
        ("code-contradicts-value.json", "KH KD KC QS 7H 6D 6C 5S 5H 5C 4D 3H 3C", ""),
        ("rank-14.json", "AS KH QS QC JC TS TC 8C 7H 6H 4C 3H 2C", "read 14 as the ace"),
        ("ace-as-one.txt", "AS KD QD 9C 8D 8C 7C 6H 6C 5C 4H 3C 2C", "read 1 as the ace"),
        ("joined-words.txt", "AC KS QD TD 9S 9C 8D 6S 5H 4D 3S 3D 3C", ""),
        ("unicode-cards.txt", "AS KS QS TC 9H 8S 7H 7C 5H 4D 4C 3C 2C", ""),
        ("void-word.txt", "AD AC QD JD 8S 7S 5S 5D 5C 4D 4C 3D 3C", ""),
    ],
)
def test_its_last_hand(given, name, hand, note):
    found = given(name)
    assert (found["hand"][-1], any(found["error"])) == (hand, False)
    assert note in found["notes"] if note else not found["notes"]


def test_the_engine_takes_an_arrangement_as_it_gives_one():
    done = run("engine", stdin=(INPUTS / "engine-own-result.jsonl").read_text())
    assert json.loads(done.stdout)["result"]["loss"] == 0


def test_messages_name_the_true_cause(given):
    assert given("wrong-token-blamed.txt")["error"][1].startswith("unknown card 'QT1'")
    assert "nothing was read" not in given("false-nothing-read.json")["notes"]


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (HAND.replace("AS", "1S"), "unknown card '1S': an ace is A"),
        (HAND.replace("KS", "\U0001f0ac"), "unknown card '\U0001f0ac'"),  # the knight of spades
        ([{"code": "KS", "rank": "Q", "suit": "S"}, *HAND.split()[1:]], "different cards: 'KS≠QS'"),
        ([{"code": "AS", "suit": "hearts"}, *HAND.split()[1:]], "different cards: 'AS≠AH'"),
    ],
)
def test_one_typed_hand_is_not_guessed_at(hand, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.solve(hand)


@pytest.mark.parametrize(
    "lines",
    [
        [HAND.replace("A", "1")],  # It has no ten.
        [HAND.replace("A", "1").replace("9", "T"), HAND],
        [HAND.replace("A", "14").replace("2C", "1C")],
        ["12S 11S 10S 9S 8S 7S 6S 5S 4S 3S 2S 1S 1H"],  # Values may count from 0.
    ],
)
def test_a_numbered_value_with_two_meanings_is_a_bad_row(read, lines):
    assert "unknown card" in read("\n".join(lines))["error"][0]


def test_wide_spaces_make_no_groups_but_get_a_note(read):
    found = read(ARRANGED.replace("|", ""))
    assert (found["loss"], "took no wide space for the end" in found["notes"]) == ([None], True)


BY_SUITS = "AS KS QS, AH 7H 6H, AD 9D 4D, 9C 5C 3C 2C"


def test_four_suits_are_groups_only_in_a_file_of_groups(read):
    assert read(f'hand\n"{BY_SUITS}"')["loss"] == [None]
    grouped = ARRANGED.replace(" |", ",")
    found = read(delimited([["hand"], [grouped], [BY_SUITS], [grouped.replace(", 7H", " 7H,")]]))
    assert found["loss"][1] == hazari.review(BY_SUITS.replace(",", "|"), samples=0).loss
    assert found["error"][2] == "groups must have 3, 3, 3 and 4 cards, not 4, 2, 3, 4"


@pytest.mark.parametrize("form", ["{}", "id,hand\n{}", "parquet"])
def test_groups_are_found_however_late_they_start(read, form):
    hands = [HAND] * 300 + [ARRANGED.replace(" |", ";")]
    content = parquet({"hand": hands}) if form == "parquet" else "\n".join(hands)
    if form.startswith("id"):
        content = delimited([["id", "hand"], *enumerate(hands)])
    assert read(content)["loss"][-2:] == [None, read(ARRANGED)["loss"][0]]


def rewritten(groups, between_cards, *between_groups):
    parts = [between_cards.join(group.split()) for group in groups.split("|")]
    return "".join(part + gap for part, gap in zip(parts, [*between_groups, ""], strict=True))


@pytest.mark.parametrize("deals_before", [0, 150])
@pytest.mark.parametrize(
    "gaps",
    [
        (", ", "; ", "; ", "; "),
        (" ", " - ", " - ", " - "),
        (" ", " – ", " – ", " – "),
        ("-", " ", " ", " "),
        (",", " ", " ", " "),
        (" ", ", ", "\n", ", "),
    ],
)
def test_groups_are_read_whatever_stands_between_them(read, gaps, deals_before):
    plain, last = [*map(" ".join, HANDS)], [rewritten(groups, *gaps) for groups in GROUPS]
    found = read(delimited([NAMES, *[plain] * deals_before, last], delimiter="\t"))
    assert_as_written({name: found[name][-4:] for name in ("player", "hand", "points", "loss")})


def test_a_spare_may_stand_apart_in_a_cell_or_a_list(read, read_deal):
    fives = [[*lists[:3], lists[3][:3], lists[3][3:]] for lists in LISTS]
    assert_as_written(read_deal(hands=keyed(NAMES, fives)))
    assert_as_written(read(workbook([NAMES, ["\n".join(map(" ".join, five)) for five in fives]])))


def test_a_missing_comma_among_arrangements_is_a_bad_row(read):
    cells = [groups.replace(" |", ",") for groups in GROUPS]
    found = read(delimited([NAMES, [cells[0].replace(",", "", 1), *cells[1:]]]))
    assert found["error"][0] == "groups must have 3, 3, 3 and 4 cards, not 6, 3, 4 (Rina)"


BRIDGE = ["AKQ3.A76.A94.952", "JT9.KQJ.KQJ.AKQJ", "876.T98.T87.T876", "542.5432.6532.43"]


DEAL = [text_of(sorted(read_hand(hand), reverse=True)) for hand in BRIDGE]


def test_each_typed_hand_is_an_argument_too():
    lines = (INPUTS / "typed-hands.txt").read_text("utf-8").splitlines()
    assert {text_of(sorted(read_hand(line), reverse=True)) for line in lines} == {DEAL[0]}
    done = run(*lines[2].split(), "--samples", 0, "--json")
    assert json.loads(done.stdout)["hand"] == DEAL[0].split()


def test_lost_suit_signs_are_explained(given):
    assert "lost on saving, so save as CSV UTF-8" in given("suits-lost.csv")["error"][0]


def test_an_undivided_deal_is_noted_however_late_it_comes(read):
    assert "first on line 9001" in read(f"{HAND}\n" * 9000 + " ".join(DEAL))["notes"]
    assert "first on line 2" in read(f"deal\n{' '.join(DEAL)}")["notes"]


@pytest.mark.parametrize("name", ["late-full-stops.txt", "late-packed.txt", "late-column.csv"])
def test_a_late_arrangement_is_graded_as_it_is_alone(given, read, name):
    loss = read("QS QD QC | JD TS 9D | AC 7C 3C | 8S 8D 5S 3D")["loss"]
    assert given(name)["loss"] == [None] * 101 + loss


@pytest.mark.parametrize("form", ["{}", "hand\n{}"])
@pytest.mark.parametrize("is_late", [False, True])
def test_what_settles_a_spelling_may_be_far_away(read, monkeypatch, form, is_late):
    monkeypatch.setattr(text, "PIECE_BYTES", 500)
    for doubtful, filler, evidence, column, value in [
        (BY_SUITS.replace(",", ";"), HAND, ARRANGED.replace(" |", ";"), "loss", None),
        (
            HAND.replace("A", "1"),
            HAND.replace("A", "1"),
            HAND.replace("A", "1").replace("9", "T"),
            "group1",
            None,
        ),
    ]:
        lines = [doubtful, *[filler] * 150, evidence]
        assert read(form.format("\n".join(lines[:-1])))[column][0] == value
        found = read(form.format("\n".join(lines if is_late else lines[::-1])))
        assert (found[column][0 if is_late else -1] != value, len(found["line"])) == (True, 152)


def test_a_slipped_comma_is_a_bad_row_even_alone(given):
    assert given("slipped-comma.txt")["error"] == [
        "groups must have 3, 3, 3 and 4 cards, not 3, 4, 2, 4"
    ]


@pytest.mark.parametrize(
    ("name", "row", "hand"),
    [
        ("void-as-empty-field.txt", 8, ".AK2.QT542.J8753"),
        ("club-void-symbols.txt", 6, "T4.J97532.J8653."),
    ],
)
def test_voids(given, read, name, row, hand):
    found = given(name)
    assert (sum(found["points"]), found["hand"][row]) == (3 * 360, read(hand)["hand"][0])


def test_other_notations_are_named(given):
    assert all("a ten is T or 10" in error for error in given("ten-as-w.txt")["error"] if error)
    assert sum(map(bool, given("ten-as-w.txt")["error"])) == 5
    with pytest.raises(hazari.HazariError, match="compass diagram"):
        given("compass-diagram.txt")


def test_cards_are_counted_by_the_column_as_one_by_one():
    rng = random.Random(0)
    hands = (INPUTS / "typed-hands.txt").read_text("utf-8").splitlines()
    hands += [
        (INPUTS / name).read_text("utf-8") for name in ("unicode-cards.txt", "joined-words.txt")
    ]
    hands += [HAND.replace(card, slip) for card in HAND.split() for slip in ("XX", "1S", "")]
    hands += [ARRANGED, " / ".join(WORKED_DEAL), "AS", "10♥ 9♥ 8♥", "AS KS QS XX", "ace of spades"]
    others = [rng.randbytes(rng.randint(1, 16)).hex() for _ in range(300)]
    others += ["", "KD Roy", "Sk Rahim", "মিতা", "2026-12-25 11:55:53", "omar27", "Dhaka club"]
    assert card_counts(strings(hands), {}).tolist() == [*map(count_cards, hands)]
    assert card_counts(strings(others), {}).max() < HALF_A_HAND
