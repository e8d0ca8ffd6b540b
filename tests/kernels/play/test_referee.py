import numpy as np

import naive
from hazari._game.cards import PACK, mask_of
from hazari._game.rules import Rules
from hazari._kernels.data import Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play import tally
from hazari._kernels.play.referee import play_deals, play_tricks
from hazari._kernels.play.shuffle import deal_hands
from hazari._kernels.search.at_random import split_at_random
from support import groups_of


def random_deals(count):
    hands = deal_hands(PACK, 1, range(count)).reshape(-1)
    return split_at_random(lookup_for(Rules()), 0, hands).shaped(-1, 4)


def tied_ranks(count, seed):
    return np.random.default_rng(seed).integers(738, 741, (count, 4, 4)).astype(np.int16)


def test_the_referee_equals_the_twin_through_every_kind_of_tie():
    groups, ranks = random_deals(3000)[0], tied_ranks(3000, 0)
    assert set((ranks == ranks.max(axis=1, keepdims=True)).sum(axis=1).flat) == {1, 2, 3, 4}
    assert play_tricks(Splits(groups, ranks)).winners.tolist() == [
        *map(naive.winners, ranks.tolist())
    ]


def test_real_deals_give_out_4_tricks_and_360_points_as_the_twin_does():
    groups, ranks = random_deals(500)
    tricks, points = play_deals(Splits(groups, ranks))
    expected = [naive.referee([groups_of(seat) for seat in deal]) for deal in groups]
    assert [*zip(tricks.tolist(), points.tolist(), strict=True)] == expected
    assert set(tricks.sum(axis=1)) == {4}
    assert set(points.sum(axis=1)) == {360}


def test_calibration_counts_what_the_twin_counts():
    groups, field, own = random_deals(200)[0], tied_ranks(200, 1), tied_ranks(200, 2)
    expected = np.zeros(tally.SHAPE, np.int64)
    for deal, seat, trick in np.ndindex(200, 4, 4):

        def wins_with(rank, deal=deal, seat=seat, trick=trick):
            ranks = field[deal].copy()
            ranks[seat] = own[deal, seat]
            ranks[seat, trick] = rank
            return naive.winners(ranks)[trick] == seat

        loot = sum(map(naive.points, groups_of(np.delete(groups[deal, :, trick], seat))))
        rank, bar = own[deal, seat, trick], next(filter(wins_with, range(738, 742)))
        expected[:3, seat, trick, rank] += 1, wins_with(rank), loot * wins_with(rank)
        expected[3:, seat, trick, bar] += 1, loot
    np.testing.assert_array_equal(tally.tally(own, Splits(groups, field)), expected)


def test_deals_are_whole_fair_and_independent_of_chunking():
    deals = deal_hands(PACK, 7, range(40_000))
    assert (np.bitwise_count(deals) == 13).all()
    assert (np.bitwise_or.reduce(deals, axis=1) == PACK).all()
    np.testing.assert_array_equal(deals[123:456], deal_hands(PACK, 7, range(123, 456)))
    held = (deals[..., None] & [mask_of([card]) for card in range(52)]) != 0
    assert abs(held.mean(axis=0) - 1 / 4).max() < 0.01  # 4.6 standard errors
    together = np.einsum("dsa,dsb->ab", held, held, dtype=float) / len(deals)
    assert abs(together[~np.eye(52, dtype=bool)] - 12 / 51).max() < 0.01
