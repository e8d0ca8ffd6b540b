import numpy as np
import pytest

import hazari
from hazari._game.options import PLAYERS
from hazari._game.parse import read_hand
from hazari._odds import store
from support import HAND, ODD_HANDS, lopsided_hands, random_hands

ODD = np.vstack([[*map(read_hand, ODD_HANDS.values())], lopsided_hands(10)])


def check_against_single_calls(hands, player, **options):
    found = hazari.arrange_many(hands, player, **options)
    assert (found.dtype, found.shape) == (np.int8, hands.shape)
    for hand, row in zip(hands.tolist(), hazari.card_names(found), strict=True):
        assert row == [card for group in hazari.arrange(hand, player, **options) for card in group]


@pytest.mark.parametrize("player", PLAYERS)
def test_a_row_is_what_arrange_gives(player):
    check_against_single_calls(ODD, player, seed=2, samples=20, seat=3, opponents="greedy")


@pytest.mark.parametrize("player", ["greedy", "novice", "random"])
def test_the_house_rules_count(player):
    check_against_single_calls(ODD, player, a23="bottom", free_fourth=True)


@pytest.mark.slow
def test_100_000_rows_are_what_arrange_gives():
    """The players share the hands between them, as single calls are slow."""
    shares = np.array_split(random_hands(100_000, 50), len(PLAYERS))
    for player, hands in zip(PLAYERS, shares, strict=True):
        check_against_single_calls(hands, player, seed=2, samples=0, objective="points")


@pytest.mark.parametrize(("player", "count"), [("casual", 17_000), ("sampled", 40)])
def test_a_seed_gives_one_answer_at_any_worker_count_and_in_any_order(player, count):
    hands = random_hands(count, 51)
    one = hazari.arrange_many(hands, player, samples=5, seed=1, workers=1)
    three = hazari.arrange_many(hands[::-1, ::-1], player, samples=5, seed=1, workers=3)
    np.testing.assert_array_equal(one, three[::-1])
    assert (one != hazari.arrange_many(hands, player, samples=5, seed=2)).any()


def test_text_and_no_hands_at_all():
    np.testing.assert_array_equal(hazari.arrange_many([HAND]), hazari.solve_many([HAND]).cards)
    assert hazari.arrange_many([], "random").shape == (0, 13)


@pytest.mark.parametrize("function", [hazari.arrange_many, hazari.solve_many])
@pytest.mark.parametrize("opponents", ["expert", "novice"])
def test_a_bad_row_is_named_before_any_calibration(function, opponents, monkeypatch):
    monkeypatch.setattr(store, "_house_tables", {})
    monkeypatch.setattr(store, "_cached_or_new", None)
    hands = random_hands(20_000)
    hands[-1, 0] = hands[-1, 1]
    with pytest.raises(hazari.HazariError, match="row 19999: duplicate card"):
        function(hands, opponents=opponents)


def test_an_unknown_player_is_refused():
    with pytest.raises(hazari.HazariError, match="player must be one of master"):
        hazari.arrange_many([HAND], "clever")
