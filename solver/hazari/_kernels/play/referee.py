"""The referee. Sampling, calibration, play, the arena and batches all decide tricks here."""

from typing import NamedTuple

import numpy as np

from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import points_in
from hazari._kernels.jit import inline, kernel


@inline
def trick_winner(leader: int, rank0: int, rank1: int, rank2: int, rank3: int) -> int:
    """The seat, 0 to 3, that takes a trick: the highest rank, and of equals the last played.

    Each seat's bid is:  bit  11 .. 2  1 ............... 0
                               rank    turns after the leader
    """
    best = max(
        rank0 << 2 | (0 - leader) & 3,
        rank1 << 2 | (1 - leader) & 3,
        rank2 << 2 | (2 - leader) & 3,
        rank3 << 2 | (3 - leader) & 3,
    )
    return (leader + best) & 3


@kernel
def _referee(masks: Array, ranks: Array, winners: Array, pots: Array) -> None:
    for deal in range(len(ranks)):
        leader = 0
        for trick in range(4):
            played, cards = ranks[deal, :, trick], masks[deal, :, trick]
            leader = trick_winner(leader, played[0], played[1], played[2], played[3])
            winners[deal, trick] = leader
            pots[deal, trick] = points_in(cards[0] | cards[1] | cards[2] | cards[3])


@kernel
def _add_up(winners: Array, pots: Array, tricks: Array, points: Array) -> None:
    for deal in range(len(winners)):
        for trick in range(4):
            tricks[deal, winners[deal, trick]] += 1
            points[deal, winners[deal, trick]] += pots[deal, trick]


class Tricks(NamedTuple):
    """By (deal, trick)."""

    winners: Array
    pots: Array


class Takings(NamedTuple):
    """By (deal, seat)."""

    tricks: Array
    points: Array


def play_tricks(deals: Splits) -> Tricks:
    """Referee splits by (deal, seat)."""
    played = Tricks(*np.empty((2, len(deals.ranks), 4), np.int64))
    _referee(*deals, *played)
    return played


def play_deals(deals: Splits) -> Takings:
    takings = Takings(*np.zeros((2, len(deals.ranks), 4), np.int64))
    _add_up(*play_tricks(deals), *takings)
    return takings
