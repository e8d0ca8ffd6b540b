"""Deals as arrays, cards as ids and names, and hands and results as tables."""

import pickle
from dataclasses import replace
from math import comb
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hazari
from hazari._display import table as table_module
from hazari._game.cards import text_of
from hazari._game.parse import read_hand
from in_process import command
from support import ARRANGED, HAND, ROOT, ids, lopsided_hands, random_hands

TEXTS = [HAND, "AKQJT98765432...", ARRANGED, HAND.replace(" ", "\n"), HAND.replace("S", "♠")]


def fits(counts, chances):
    """Pearson's test: no count where none can be, and under five deviations in all."""
    expected = np.asarray(chances) * counts.sum()
    possible, freedom = expected > 0, np.count_nonzero(expected) - 1
    misfit = ((counts - expected)[possible] ** 2 / expected[possible]).sum()
    return not counts[~possible].any() and misfit <= freedom + 5 * (2 * freedom) ** 0.5 + 1e-9


@pytest.mark.parametrize("holding", [None, "AS AH AD", HAND])
def test_the_library_deals_what_the_command_does(holding):
    deals = hazari.deal(17_000, seed=7, holding=holding)
    flag = ["--holding", holding] if holding else []
    lines = command("deal", 17_000, "--seed", 7, *flag).stdout.splitlines()
    assert (deals.shape, deals.dtype) == ((17_000, 4, 13), np.int8)
    assert [" / ".join(map(text_of, deal)) for deal in deals[::999].tolist()] == lines[::999]
    assert (np.sort(deals.reshape(-1, 52)) == np.arange(52)).all()
    assert hazari.deal(0, holding=holding).shape == (0, 4, 13)


def test_a_seed_deals_what_it_always_did():
    assert command("deal", 1, "--seed", 7).stdout == (
        "AS KS KD JS TC 9S 9H 7S 5S 5H 5C 4S 2D / KC JC TS 8S 8H 8D 8C 7C 6S 6H 6D 3D 2C / "
        "AH AD AC QD JD TD 9C 6C 4H 4D 3S 3H 2S / KH QS QH QC JH TH 9D 7H 7D 5D 4C 3C 2H\n"
    )


@pytest.mark.parametrize("holding", ["", "2C", "AS AH AD", HAND[:-3], HAND])
def test_the_deals_that_fit_a_holding_are_equally_likely(holding):
    held, deals = ids(holding), hazari.deal(40_000, seed=1, holding=holding)
    seats = np.argsort(deals.reshape(-1, 52)) // 13  # by [deal, card]
    assert (seats[:, held] == 0).all()
    free = [card for card in range(52) if card not in held]
    room = np.array([13 - len(held), 13, 13, 13])
    # Where each card lies with the next, and how many free spades each seat gets.
    together = (np.outer(room, room) - np.diag(room)).ravel() / (len(free) * (len(free) - 1))
    for one, other in zip(free, np.roll(free, 1), strict=True):
        assert fits(np.bincount(4 * seats[:, one] + seats[:, other], minlength=16), together)
    spades = [card for card in free if card % 4 == 3]
    for seat, places in enumerate(room.tolist()):
        ways = [
            comb(len(spades), got) * comb(len(free) - len(spades), places - got)
            for got in range(min(places, 6))
        ]
        chances = np.array(ways) / comb(len(free), places)
        got = (seats[:, spades] == seat).sum(axis=1).clip(max=len(ways))
        assert fits(np.bincount(got, minlength=len(ways) + 1), [*chances, 1 - chances.sum()])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"count": -1}, "count must be"),
        ({"count": 1, "seed": -1}, "seed must be"),
        ({"count": 1, "holding": "AS XX"}, "holding: unknown card 'XX'"),
        ({"count": 1, "holding": [51, "AS"]}, "holding: duplicate card AS"),
        ({"count": 1, "holding": range(14)}, "holding: a seat has 13 cards, not 14"),
    ],
)
def test_a_bad_request_for_deals_is_named(arguments, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.deal(**arguments)


def test_ids_and_names_keep_order_and_shape():
    assert hazari.card_ids("2c 10♥ | AS AS") == [0, 34, 51, 51]
    assert hazari.card_ids("AS") == hazari.card_ids(["as"]) == hazari.card_ids(np.int8(51)) == [51]
    assert hazari.card_ids(pa.array(["AS KS", "2C 2D"])) == [[51, 47], [0, 1]]
    assert hazari.card_names([51, 47]) == hazari.card_names("a♠ k♠") == ["AS", "KS"]
    assert hazari.card_names([]) == hazari.card_ids("") == []
    deals = hazari.deal(3)
    assert hazari.card_ids(hazari.card_names(deals)) == deals.tolist()
    assert hazari.card_names(pd.DataFrame(deals[0])) == hazari.card_names(deals)[0]


def test_what_is_no_card_has_no_id_or_name():
    endless = []
    endless.append(endless)
    masked = np.ma.masked_equal([1, 2], 2)
    for wrong in (
        [52],
        [-1],
        [True],
        [1.0],
        "XX",
        None,
        b"AS",
        np.array([[0, 99]]),
        masked,
        endless,
    ):
        for function in (hazari.card_ids, hazari.card_names):
            with pytest.raises(hazari.HazariError):
                function(wrong)


@pytest.mark.parametrize(
    "column",
    [list, tuple, np.array, pd.Series, pl.Series, pa.array, lambda x: pa.chunked_array([x])],
)
def test_hands_as_text_are_solved_as_the_forgiving_reader_reads_them(column):
    texts = [*TEXTS, *map(text_of, random_hands(20).tolist())]
    expected = hazari.solve_many([*map(read_hand, texts)]).cards
    np.testing.assert_array_equal(hazari.solve_many(column(texts)).cards, expected)


def test_rows_of_names_or_objects_are_solved():
    hands = random_hands(5)
    names, expected = hazari.card_names(hands), hazari.solve_many(hands).cards
    objects = [[{"rank": value, "suit": suit} for value, suit in hand] for hand in names]
    for rows in (names, np.array(names), objects, pa.array(objects)):
        np.testing.assert_array_equal(hazari.solve_many(rows).cards, expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AS KS", "a hand has 13 cards, not 2"),
        ("", "a hand has 13 cards, not 0"),
        (None, "the hand is missing"),
        (float("nan"), "the hand is missing"),
        ("\ud800", "unknown card"),
        (" / ".join([HAND] * 4), ""),
    ],
    ids=range(6),
)
def test_a_bad_text_is_named_by_its_row(text, cause):
    with pytest.raises(hazari.HazariError, match=f"^row 17000: {cause}"):
        hazari.solve_many([HAND] * 17_000 + [text, HAND])


@pytest.mark.parametrize(
    "options", [{}, {"a23": "bottom"}, {"a23": "top", "odds": "table"}, {"samples": 20}]
)
def test_to_arrow_is_what_batch_gives(options, tmp_path):
    hands = [
        *random_hands(10).tolist(),
        *lopsided_hands(20).tolist(),
        read_hand("AK32.Q432.A5.K98"),
    ]
    (tmp_path / "hands.txt").write_text("\n".join(map(text_of, hands)))
    if "a23" in options:  # A small table, as the whole one takes seconds to build.
        options = options | {"table": tmp_path / "small.npz"}
        command("calibrate", "--deals", 2000, "--a23", options["a23"], "-o", options["table"])
    expected = hazari.batch(tmp_path / "hands.txt", **options)
    with mock.patch.object(table_module, "_HANDS_PER_CHUNK", 7):
        assert hazari.solve_many(hands, **options).to_arrow().equals(expected, check_metadata=True)
    assert hazari.solve_many([], **options).to_arrow().equals(expected[:0])


def test_to_arrow_takes_older_pickles_and_refuses_altered_arrays():
    stored = (ROOT / "tests/stored/before-card-odds/results.pickle").read_bytes()
    for old in pickle.loads(stored)[-2:]:
        assert old.to_arrow()["expected_tricks"].to_pylist() == old.expected_tricks.tolist()
    with pytest.raises(hazari.HazariError, match="ranks are not those of the cards"):
        replace(old, ranks=old.ranks + 999).to_arrow()


def test_solutions_know_their_rules_and_hold_their_ranks_to_them():
    found = hazari.solve_many([HAND], target=500)
    assert (found.rules["a23"], found.rules["target"]) == ("second", 500)
    assert hazari.rank(found.cards[0, 3:6].tolist(), **found.rules) == found.ranks[0, 1]
    changes = [{"ranks": found.ranks - 1}, {"cards": found.cards | 1}, {"rules": {"a23": "top"}}]
    for change in changes:
        with pytest.raises(hazari.HazariError, match="ranks are not those of the cards"):
            replace(found, **change).to_arrow()


def test_a_column_of_file_names_is_not_a_table_of_hands(tmp_path):
    (tmp_path / "hands.txt").write_text(HAND)
    for column in (pd.Series, pl.Series):
        assert hazari.batch(column([str(tmp_path / "hands.txt")]))["error"].to_pylist() == [None]
