"""The pruned search works on blocks of hands, and nothing about a block may change an answer."""

import hashlib

import numpy as np
import pytest

import hazari
from hazari._game.parse import read_hand
from hazari._kernels.odds.predict import BLOCK
from inputs import slowest_hands
from support import ODD_HANDS, lopsided_hands, random_hands

HANDS = np.vstack([random_hands(2 * BLOCK + 77, 8), lopsided_hands(500)])
# Few values or few suits make the most strong starts.
CROWDING = [*ODD_HANDS.values(), "76543.7654.765.6", "8765432.876543..", "6543.654.654.543"]


def digest(found):
    arrays = found.cards, found.ranks, found.expected_tricks, found.expected_points
    return hashlib.sha256(b"".join(map(np.ndarray.tobytes, arrays))).hexdigest()[:12]


@pytest.mark.parametrize(
    ("options", "released"),
    [
        ({}, "bddda03a89a9"),
        ({"seat": 1}, "40ea403f7769"),
        ({"objective": "points"}, "4c0fde0dfab4"),
        ({"free_fourth": True}, "6e49f571fb07"),
        ({"free_fourth": True, "objective": "points", "seat": 3}, "1e84be992512"),
    ],
)
def test_the_cards_and_figures_are_bit_for_bit_those_that_were_released(options, released):
    assert digest(hazari.solve_many(HANDS, **options)) == released


@pytest.mark.parametrize("objective", ["tricks", "points"])
@pytest.mark.parametrize("size", [1, 7, 33, BLOCK - 1, BLOCK + 1])
def test_a_hand_gets_the_same_answer_in_any_company(size, objective):
    order = np.random.default_rng(size).permutation(len(HANDS))[: max(200, 2 * size)]
    whole = hazari.solve_many(HANDS, objective=objective)
    for rows in np.split(order, range(size, len(order), size)):
        part = hazari.solve_many(HANDS[rows], objective=objective)
        for name in ("cards", "ranks", "expected_tricks", "expected_points"):
            np.testing.assert_array_equal(getattr(part, name), getattr(whole, name)[rows])


@pytest.mark.parametrize("free_fourth", [False, True])
@pytest.mark.parametrize("objective", ["tricks", "points"])
def test_a_whole_block_of_the_worst_hands_fits_the_lists(objective, free_fourth):
    """test_compilation.py runs this under bounds checks."""
    options = {"objective": objective, "free_fourth": free_fourth}
    worst = np.array([*slowest_hands()[:4], *map(read_hand, CROWDING)])
    expected = hazari.solve_many(worst, exhaustive=True, **options).cards
    found = hazari.solve_many(worst.repeat(BLOCK, axis=0), workers=1, **options).cards
    np.testing.assert_array_equal(found, expected.repeat(BLOCK, axis=0))
