"""Fitting the card odds by self-play: least squares for each trick and bucket, and then ties."""

from dataclasses import replace

import numpy as np

from hazari._game.cards import PACK
from hazari._game.objectives import POINTS
from hazari._game.rules import RANKS
from hazari._kernels.data import Array
from hazari._kernels.odds.features import FEATURES
from hazari._kernels.odds.moments import MOST_DEALS, Moments, moments_of, symmetric_products
from hazari._kernels.odds.predict import BUCKETS, CERTAIN, HAZARD_BITS, LOOT
from hazari._kernels.play.referee import play_tricks
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._kernels.search.measure import measure
from hazari._odds.players import arrange_deals, opponent_of
from hazari._odds.table import MOST_LOOT, CardModel, Table, led_by_winner, most_ties
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans


def fit_card_model(table: Table, workers: int) -> CardModel:
    """Against the opponents of a finished table, and from its seed."""
    model = _without_ties(table, workers)
    for _ in range(2):  # A tie depends on the trick before, whose chance depends on its own ties.
        model = model._replace(ties=fit_ties(replace(table, cards=model), workers))
    return model


def _without_ties(table: Table, workers: int) -> CardModel:
    buckets = np.array([*map(_buckets_for, table.win[0])], np.uint8)
    sums = _play(table, buckets, workers)
    # By [trick, bucket], over the samples whose top is in that bucket or under it.
    at_risk = symmetric_products(sums).cumsum(axis=1).astype(float)
    ridge = _ridge(at_risk[0, -1])
    in_bucket = np.diff(at_risk[..., 0], axis=1, prepend=0)
    hazards = np.linalg.solve(at_risk + ridge, in_bucket[..., None])[..., 0]
    loot = np.linalg.solve(at_risk[0, -1] + ridge, sums.loot_products[:, :FEATURES].T).T
    mean_loot = sums.loot.sum(axis=1) / sums.tops.sum(axis=1)

    coefficients = _rounded(hazards * (1 << HAZARD_BITS))
    extra_loot = loot - np.outer(mean_loot, np.arange(FEATURES) == 0)
    coefficients[:, LOOT] = np.rint(extra_loot * POINTS.search_steps)
    loot_if_won = mean_loot[:, None] + _loot_shifts(sums, at_risk, loot, buckets)
    return CardModel(
        coefficients=coefficients.clip(-32768, 32767).astype(np.int16).transpose(2, 0, 1).copy(),
        buckets=buckets,
        tops=sums.tops.astype(np.uint32),
        ties=np.zeros_like(table.win),
        mean_loot=np.rint(loot_if_won * POINTS.search_steps).clip(0, MOST_LOOT).astype(np.uint16),
    )


def _buckets_for(win: Array) -> Array:
    """Each rank's bucket. Neighbours that are seldom the top, by the plain table, are merged."""
    shares, starts = np.diff(win.astype(np.int64), prepend=0) + 1, np.arange(RANKS)
    while len(starts) > BUCKETS:
        place = int(np.argmin(shares[:-1] + shares[1:]))
        shares[place] += shares[place + 1]
        shares, starts = np.delete(shares, place + 1), np.delete(starts, place + 1)
    return starts.searchsorted(np.arange(RANKS), "right") - 1


def _play(table: Table, buckets: Array, workers: int) -> Moments:
    stream, opponent = stream_for("card odds", table.seed), opponent_of(table, table.seed)

    def play(numbers: range) -> Moments:
        deals = arrange_deals(opponent, deal_hands(PACK, stream, numbers))
        return moments_of(buckets, deals)

    sums, deals = Moments.zeros(), -(-table.deals // 2)
    with progress.task("Fitting the card odds", deals, "deals") as advance:
        for found in ordered_map(play, spans(deals, MOST_DEALS), workers):
            for total, part in zip(sums, found, strict=True):
                total += part
            advance(int(found.tops[0].sum()) // 4)
    return sums


def _ridge(products: Array) -> Array:
    """Pulls every coefficient but the constant towards 0, so that few samples say little."""
    mean_squares = np.diag(products) / products[0, 0]
    return np.asarray(np.diag([1e-3, *PRIOR * np.maximum(mean_squares[1:], 1)]))


def _rounded(hazards: Array) -> Array:
    """Whole numbers whose rounding errors cancel from one bucket to the next."""
    from_the_top = np.rint(hazards[:, ::-1].cumsum(axis=1))
    return np.asarray(np.diff(from_the_top, axis=1, prepend=0)[:, ::-1])


def _loot_shifts(sums: Moments, at_risk: Array, loot: Array, buckets: Array) -> Array:
    """How far the loot is from the mean, by [trick, rank]. Low groups beat only low cards."""
    expected = np.einsum("tbf,tf->tb", at_risk[..., 0], loot)
    shifts = (sums.loot.cumsum(axis=1) - expected) / (at_risk[..., 0, 0] + PRIOR)
    last_ranks = [row.searchsorted(np.arange(BUCKETS), "right") - 1 for row in buckets]
    return np.array(
        [np.interp(range(RANKS), *points) for points in zip(last_ranks, shifts, strict=True)]
    )


# How often a tie is won.

PRIOR = 30  # An estimate from this many samples is pulled halfway to the average.
_SHARE_OF_DEALS = 16  # one in this many, as there is far less to learn than for the hazards
_CHUNK = 16_384


def fit_ties(table: Table, workers: int) -> Array:
    """By [seat or 0, trick, rank]: ties won, over the chances of not leading as the last winner."""
    chunks = spans(-(-table.deals // _SHARE_OF_DEALS), _CHUNK)
    counts = np.sum(
        list(ordered_map(lambda numbers: _count(table, numbers), chunks, workers)), axis=0
    )
    any_seat = counts.sum(axis=1, keepdims=True)
    by_seat = np.where(led_by_winner(table.rules), any_seat, counts)
    won, chances = np.concatenate([any_seat, by_seat], axis=1) / CERTAIN
    usual = won.sum(axis=-1, keepdims=True) / np.maximum(chances.sum(axis=-1, keepdims=True), 1)
    ties = (won + PRIOR * usual) / (chances + PRIOR)
    return np.asarray(np.rint(ties * CERTAIN).clip(0, most_ties(table.rules)), np.uint16)


def _count(table: Table, numbers: range) -> Array:
    """Count ties that were won and that might have been, by [which, seat, trick, rank]."""
    hands = deal_hands(PACK, stream_for("ties", table.seed), numbers)
    deals = arrange_deals(opponent_of(table, table.seed), hands)
    at_top = deals.ranks == deals.ranks.max(axis=1, keepdims=True)
    deal, seat, trick = np.nonzero(at_top & (at_top.sum(axis=1, keepdims=True) > 1))
    wins = measure(table.card_measures(), deals.at((deal, seat))).chances.astype(np.int64)
    won_before = wins[np.arange(len(deal)), trick - 1] * led_by_winner(table.rules)[trick, 0]
    winners = play_tricks(table.rules, deals).winners
    counts, place = (
        np.zeros((2, 4, 4, RANKS), np.int64),
        (seat, trick, deals.ranks[deal, seat, trick]),
    )
    np.add.at(counts[0], place, np.where(winners[deal, trick] == seat, CERTAIN, 0))
    np.add.at(counts[1], place, CERTAIN - won_before)
    return counts
