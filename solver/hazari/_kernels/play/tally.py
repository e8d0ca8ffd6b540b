"""What calibration counts: how a player's groups fare in each seat against a field of three."""

import numpy as np

from hazari._game.rules import RANKS
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import points_in
from hazari._kernels.jit import inline, kernel
from hazari._kernels.play.referee import trick_winner

# Counts are kept by [what, seat, trick, rank]. A bar is the least rank that would have won, and
# loot is the points in the other three groups.
PLAYED, WON, WON_LOOT, BARS, BAR_LOOT = range(5)
SHAPE = (5, 4, 4, RANKS + 1)


@inline
def _tally_seat(seat: int, own: Array, ranks: Array, groups: Array, counts: Array) -> None:
    # Seen from this seat, which sits at 0.
    left, across, right = (seat + 1) & 3, (seat + 2) & 3, (seat + 3) & 3
    leader = -seat & 3
    for trick in range(4):
        rank, a, b, c = own[trick], ranks[left, trick], ranks[across, trick], ranks[right, trick]
        loot = points_in(groups[left, trick] | groups[across, trick] | groups[right, trick])
        top = max(a, b, c)
        bar = top + (trick_winner(leader, top, a, b, c) != 0)
        leader = trick_winner(leader, rank, a, b, c)
        counts[PLAYED, seat, trick, rank] += 1
        counts[WON, seat, trick, rank] += leader == 0
        counts[WON_LOOT, seat, trick, rank] += loot * (leader == 0)
        counts[BARS, seat, trick, bar] += 1
        counts[BAR_LOOT, seat, trick, bar] += loot


@kernel
def _tally(own_ranks: Array, ranks: Array, groups: Array, counts: Array) -> None:
    for deal in range(len(ranks)):
        for seat in range(4):
            _tally_seat(seat, own_ranks[deal, seat], ranks[deal], groups[deal], counts)


def tally(own_ranks: Array, field: Splits) -> Array:
    """Count deals whose every hand was arranged both ways. Inputs are by (deal, seat, trick)."""
    counts = np.zeros(SHAPE, np.int64)
    _tally(own_ranks, field.ranks, field.masks, counts)
    return counts
