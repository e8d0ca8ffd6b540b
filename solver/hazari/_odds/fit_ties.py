"""How often a tie is won, for the card odds."""

import numpy as np

from hazari._game.cards import PACK
from hazari._game.rules import RANKS
from hazari._kernels.data import Array
from hazari._kernels.odds.predict import CERTAIN
from hazari._kernels.play.referee import play_tricks
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._kernels.search.measure import measure
from hazari._odds.card_model import led_by_winner, most_ties
from hazari._odds.players import arrange_deals, opponent_of
from hazari._odds.table import Table
from hazari._runtime.threads import ordered_map, spans

PRIOR = 30  # An estimate from this many samples is pulled halfway to the average.
_SHARE_OF_DEALS = 16  # one in this many, as there is far less to learn than for the hazards
_CHUNK = 16_384


def fit_ties(table: Table, workers: int) -> Array:
    """By [seat or 0, trick, rank]: ties won, over the chances of not leading as the last winner."""
    chunks = spans(-(-table.deals // _SHARE_OF_DEALS), _CHUNK)
    counts = np.sum(list(ordered_map(lambda each: _count(table, each), chunks, workers)), axis=0)
    any_seat = counts.sum(axis=1, keepdims=True)
    by_seat = np.where(led_by_winner(table.rules), any_seat, counts)
    won, chances = np.concatenate([any_seat, by_seat], axis=1) / CERTAIN
    usual = won.sum(axis=-1, keepdims=True) / np.maximum(chances.sum(axis=-1, keepdims=True), 1)
    ties = (won + PRIOR * usual) / (chances + PRIOR)
    return np.asarray(np.rint(ties * CERTAIN).clip(0, most_ties(table.rules)), np.uint16)


def _count(table: Table, numbers: range) -> Array:
    """By [won or might have, seat, trick, rank], in steps of chance."""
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
    np.add.at(counts[0], place, CERTAIN * (winners[deal, trick] == seat))
    np.add.at(counts[1], place, CERTAIN - won_before)
    return counts
