"""`arrange`, and the players that overlook things."""

from itertools import product

import numpy as np
import pytest

import hazari
import naive
from hazari._game.options import PLAYERS
from hazari._game.parse import read_hand
from hazari._game.rules import Rules
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.shuffle import stream_for
from hazari._odds import store
from hazari._odds.players import LEVELS, fallible_player, greedy_player
from support import (
    HAND,
    ODD_HANDS,
    groups_of,
    legal_partitions,
    lopsided_hands,
    masks,
    random_hands,
)

ODD = [*map(read_hand, ODD_HANDS.values()), *lopsided_hands(10).tolist()]
every_level = pytest.mark.parametrize("level", LEVELS)


@every_level
@pytest.mark.parametrize("rules", [Rules(), Rules(a23="bottom", free_fourth=True)])
def test_a_level_is_greedy_among_the_groups_that_it_notices(level, rules):
    hands = masks([*ODD, *random_hands(15, 30).tolist()])
    found = fallible_player(level, rules, 5)(hands).ranks.tolist()
    for hand, ranks in zip(hands.tolist(), found, strict=True):
        legal = legal_partitions(lookup_for(rules), hand).ranks
        overlooked = naive.overlooked_ranks(LEVELS[level], stream_for(level, 5), hand)
        unseen = np.isin(legal, overlooked).sum(axis=1)
        best = legal[unseen == unseen.min()]
        for trick in range(4):
            best = best[best[:, trick] == best[:, trick].max()]
        assert ranks == best[0].tolist()


@every_level
def test_a_level_is_legal_under_every_rule_set(level):
    hands = masks([*ODD, *random_hands(150, 31).tolist()])
    for seed, (a23, free) in enumerate(product(["second", "top", "bottom"], [False, True])):
        splits = fallible_player(level, Rules(a23=a23, free_fourth=free), seed)(hands)
        np.testing.assert_array_equal(np.bitwise_or.reduce(splits.masks, axis=1), hands)
        for groups, claimed in zip(map(groups_of, splits.masks), splits.ranks, strict=True):
            ranks = [naive.rank(group, a23) for group in groups]
            assert ([*map(len, groups)], ranks) == ([3, 3, 3, 4], claimed.tolist())
            assert ranks[0] >= ranks[1] >= ranks[2] >= (0 if free else ranks[3])


@every_level
def test_a_choice_depends_on_the_seed_and_the_hand_alone(level):
    hands = masks(random_hands(200, 32))
    one, other = (fallible_player(level, Rules(), seed) for seed in (1, 2))
    np.testing.assert_array_equal(one(hands).masks, one(hands[::-1].copy()).masks[::-1])
    assert (one(hands).ranks != other(hands).ranks).any()
    assert hazari.arrange(HAND, level) == hazari.arrange(HAND.split()[::-1], level, seat=2)


@every_level
def test_a_troy_is_kept_whole(level):
    hands = masks(random_hands(2000, 33))
    own, greedy = fallible_player(level, Rules(), 0)(hands), greedy_player(Rules())(hands)
    assert ((own.ranks[:, 0] >= 728) == (greedy.ranks[:, 0] >= 728)).mean() > 0.995


@pytest.mark.parametrize(
    ("level", "least", "most"), [("novice", 0.55, 0.65), ("casual", 0.78, 0.85)]
)
def test_the_levels_lie_between_random_and_greedy(level, least, most):
    contest = hazari.arena(level, deals=5000)
    assert least < contest.tricks - contest.tricks_margin
    assert contest.tricks + contest.tricks_margin < most


@pytest.mark.parametrize("player", PLAYERS)
def test_arrange_plays_as_the_arena_does(player):
    def bot(hand):
        return hazari.arrange(hand, player, seed=3, samples=0)

    contest = hazari.arena(bot, player, deals=20, seed=3, samples=0)
    assert (contest.tricks, contest.points, contest.points_margin) == (1, 90, 0)


@pytest.mark.parametrize("player", ["card", "greedy", "casual", "novice", "random"])
def test_a_player_without_odds_waits_for_no_calibration(player, monkeypatch):
    monkeypatch.setattr(store, "_house_tables", {})
    monkeypatch.setattr(store, "_cached_or_new", None)
    assert [*map(len, hazari.arrange(HAND, player, free_fourth=True))] == [3, 3, 3, 4]
