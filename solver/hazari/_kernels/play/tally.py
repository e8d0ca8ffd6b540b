"""What calibration counts: how a player's groups fare in each seat against a field of three."""

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import points_in
from hazari._kernels.play.referee import next_leader, spare_bits, standings_of, trick_winner

# Counts are kept by [what, seat, trick, rank]. A bar is the least rank that would have won
# with the same spare, and loot is the points in the other three groups.
PLAYED, WON, WON_LOOT, BARS, BAR_LOOT = range(5)
SHAPE = (5, 4, 4, RANKS + 1)


@inline
def _tally_seat(
    fixed_order: bool, shift: int, seat: int, own: Array, field: Array, groups: Array, counts: Array
) -> None:
    """Seen from this seat, which sits at 0. A standing is a rank, `shift` bits up."""
    left, across, right = (seat + 1) & 3, (seat + 2) & 3, (seat + 3) & 3
    leader = -seat & 3
    for trick in range(4):
        a, b, c = field[left, trick], field[across, trick], field[right, trick]
        loot = points_in(groups[left, trick] | groups[across, trick] | groups[right, trick])
        rank, top = own[trick] >> shift, max(a, b, c) >> shift
        spare = own[trick] - (rank << shift)
        bar = top + (trick_winner(leader, (top << shift) | spare, a, b, c) != 0)
        winner = trick_winner(leader, own[trick], a, b, c)
        leader = next_leader(fixed_order, leader, winner)
        counts[PLAYED, seat, trick, rank] += 1
        counts[WON, seat, trick, rank] += winner == 0
        counts[WON_LOOT, seat, trick, rank] += loot * (winner == 0)
        counts[BARS, seat, trick, bar] += 1
        counts[BAR_LOOT, seat, trick, bar] += loot


@kernel
def _tally(
    fixed_order: bool, shift: int, own: Array, field: Array, groups: Array, counts: Array
) -> None:
    for deal in range(len(field)):
        for seat in range(4):
            _tally_seat(
                fixed_order, shift, seat, own[deal, seat], field[deal], groups[deal], counts
            )


def tally(rules: Rules, own: Splits, field: Splits) -> Array:
    """Count deals whose every hand was arranged both ways. Inputs are by (deal, seat, trick)."""
    counts = np.zeros(SHAPE, np.int64)
    standings = standings_of(rules, own), standings_of(rules, field)
    _tally(rules.fixed_order, spare_bits(rules), *standings, field.masks, counts)
    return counts
