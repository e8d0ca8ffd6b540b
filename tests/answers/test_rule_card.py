"""The player "card" does what docs/strategy.md says, and loses what it says."""

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import GROUP_SLICES
from hazari._game.parse import read_hand
from hazari._game.rules import Rules
from hazari._kernels.lookup import lookup_for
from hazari._odds.rule_card import aims_of_the_card, weights_of
from support import ODD_HANDS, legal_partitions, lopsided_hands, masks, random_hands

ODD = np.array([*map(read_hand, ODD_HANDS.values())])
RULE_SETS = [
    {"a23": a23, "free_fourth": free}
    for a23 in ("second", "top", "bottom")
    for free in (False, True)
]


def check_against_the_twin(hands, rules):
    found = hazari.arrange_many(hands, "card", **rules)
    np.testing.assert_array_equal(np.sort(found), np.sort(hands))
    for hand, row in zip(masks(hands).tolist(), found.tolist(), strict=True):
        legal = legal_partitions(lookup_for(Rules(**rules)), hand).ranks
        ranks = [naive.rank(row[part], rules["a23"]) for part in GROUP_SLICES]
        twin = naive.by_the_free_fourths_card if rules["free_fourth"] else naive.by_the_rule_card
        assert ranks == twin(legal, rules["a23"])


def test_it_follows_the_written_rules():
    check_against_the_twin(np.vstack([ODD, lopsided_hands(20), random_hands(40, 70)]), RULE_SETS[0])
    check_against_the_twin(np.vstack([lopsided_hands(5), random_hands(15, 70)]), RULE_SETS[1])


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_the_same_on_more_hands_and_under_house_rules(rules):
    count = 150 if rules["free_fourth"] else 1000  # A free fourth has ten times the partitions.
    hands = np.vstack([ODD, lopsided_hands(count // 4, 71), random_hands(count, 71)])
    check_against_the_twin(hands, rules)


@pytest.mark.slow
def test_it_equals_the_exhaustive_search_on_100_000_hands():
    hands, steps = random_hands(100_000, 72), weights_of(aims_of_the_card(Rules()))
    expected = hazari.solve_many(hands, weights=steps / 32_000, exhaustive=True).cards
    np.testing.assert_array_equal(hazari.arrange_many(hands, "card"), expected)


def test_it_loses_under_three_hundredths_of_a_trick_to_the_master():
    contest = hazari.arena("card", "master", deals=20_000, seed=73)
    assert contest.tricks_edge - contest.tricks_margin > -0.03
    assert contest.tricks_edge + contest.tricks_margin < -0.02


@pytest.mark.slow
def test_with_a_free_fourth_it_loses_half_of_what_strongest_first_does():
    card, greedy = (
        hazari.arena(player, "master", deals=20_000, seed=73, free_fourth=True)
        for player in ("card", "greedy")
    )
    assert card.tricks_edge - card.tricks_margin > -0.045
    assert greedy.tricks_edge + greedy.tricks_margin < -0.065
