from bisect import bisect_left
from itertools import combinations

import numpy as np
import pytest

import naive
from hazari._game.cards import GROUP_SLICES, PACK, mask_of
from hazari._game.rules import Rules
from hazari._kernels.data import Splits
from hazari._kernels.evaluate import ranks_of
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play import tally
from hazari._kernels.play.referee import play_deals, play_tricks, standings_of
from hazari._kernels.play.shuffle import deal_hands
from hazari._kernels.search.at_random import split_at_random
from support import groups_of, masks
from tie_rules import every_tie_rule


def random_deals(count):
    hands = deal_hands(PACK, 1, range(count)).reshape(-1)
    return split_at_random(lookup_for(Rules()), 0, hands).shaped(-1, 4)


def tied_ranks(count, seed):
    return np.random.default_rng(seed).integers(738, 741, (count, 4, 4)).astype(np.int16)


def tied_deals(count, seed):
    """Each seat has one suit, split as the others split theirs but for two swapped cards."""
    rng, deals = np.random.default_rng(seed), np.empty((count, 4, 4), np.int64)
    for deal, seat in np.ndindex(count, 4):
        values = np.random.default_rng(deal).permutation(13)
        swapped = rng.choice(13, 2, replace=False)
        values[swapped] = values[swapped[::-1]]
        deals[deal, seat] = [mask_of((4 * values[part] + seat).tolist()) for part in GROUP_SLICES]
    return Splits(deals, ranks_of(lookup_for(Rules()), deals))


def twin_standings(deal, rules):
    spares = rules.get("spare_breaks_ties", False)
    return [naive.standings(groups_of(seat), spare_breaks_ties=spares) for seat in deal]


@pytest.mark.parametrize("fixed_order", [False, True])
def test_the_referee_equals_the_twin_through_every_kind_of_tie(fixed_order):
    groups, ranks = random_deals(3000)[0], tied_ranks(3000, 0)
    assert set((ranks == ranks.max(axis=1, keepdims=True)).sum(axis=1).flat) == {1, 2, 3, 4}
    leaders, winners, _ = play_tricks(Rules(fixed_order=fixed_order), Splits(groups, ranks))
    assert winners.tolist() == [naive.winners(each, 0, fixed_order) for each in ranks.tolist()]
    assert not leaders[:, 0].any()
    assert (leaders[:, 1:] == (0 if fixed_order else winners[:, :3])).all()


@pytest.mark.parametrize("a23", ["second", "bottom"])
def test_the_spare_is_what_the_best_three_leave(a23):
    fours = [*combinations([*range(14), 48, 49, 51], 4)]
    groups = np.repeat(masks(fours)[:, None], 4, axis=1)
    rules = Rules(a23=a23, spare_breaks_ties=True)
    found = standings_of(rules, Splits(groups, ranks_of(lookup_for(rules), groups)))[:, 3]
    assert [divmod(each, 16) for each in found.tolist()] == [
        (naive.rank(four, a23), naive.spare(four, a23)) for four in fours
    ]


@every_tie_rule
def test_deals_give_out_4_tricks_and_360_points_as_the_twin_does(rules):
    real, tied = random_deals(200), tied_deals(300, 0)
    for deals in (tied, real):
        tricks, points = play_deals(Rules(**rules), deals)
        expected = [naive.referee([*map(groups_of, deal)], **rules) for deal in deals.masks]
        assert [*zip(tricks.tolist(), points.tolist(), strict=True)] == expected
    assert set(tricks.sum(axis=1)) == {4}
    assert set(points.sum(axis=1)) == {360}
    assert (play_deals(Rules(**rules), tied)[0] != play_deals(Rules(), tied)[0]).any() == any(rules)


@every_tie_rule
def test_calibration_counts_what_the_twin_counts(rules):
    field, own = tied_deals(150, 1), tied_deals(150, 2)
    expected = np.zeros(tally.SHAPE, np.int64)
    for deal in range(150):
        others, ours = (twin_standings(each.masks[deal], rules) for each in (field, own))
        for seat, trick in np.ndindex(4, 4):

            def wins_with(rank, seat=seat, trick=trick, others=others, ours=ours):
                played = [*others[:seat], ours[seat].copy(), *others[seat + 1 :]]
                played[seat][trick] = rank, ours[seat][trick][1]
                return naive.winners(played, 0, "fixed_order" in rules)[trick] == seat

            loot = sum(map(naive.points, groups_of(np.delete(field.masks[deal, :, trick], seat))))
            rank, bar = ours[seat][trick][0], bisect_left(range(742), True, key=wins_with)
            expected[:3, seat, trick, rank] += 1, wins_with(rank), loot * wins_with(rank)
            expected[3:, seat, trick, bar] += 1, loot
    np.testing.assert_array_equal(tally.tally(Rules(**rules), own, field), expected)


def test_deals_are_whole_fair_and_independent_of_chunking():
    deals = deal_hands(PACK, 7, range(40_000))
    assert (np.bitwise_count(deals) == 13).all()
    assert (np.bitwise_or.reduce(deals, axis=1) == PACK).all()
    np.testing.assert_array_equal(deals[123:456], deal_hands(PACK, 7, range(123, 456)))
    held = (deals[..., None] & [mask_of([card]) for card in range(52)]) != 0
    assert abs(held.mean(axis=0) - 1 / 4).max() < 0.01  # 4.6 standard errors
    together = np.einsum("dsa,dsb->ab", held, held, dtype=float) / len(deals)
    assert abs(together[~np.eye(52, dtype=bool)] - 12 / 51).max() < 0.01
