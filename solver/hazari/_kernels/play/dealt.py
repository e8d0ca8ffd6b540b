"""Counting which cards are dealt to which seat."""

from hazari._game.cards import PACK
from hazari._kernels.data import Array
from hazari._kernels.jit import inline, kernel


@inline
def _hand_in(groups: Array, row: int) -> int:
    hand: int = groups[row, 0] | groups[row, 1] | groups[row, 2] | groups[row, 3]
    return hand


@kernel
def count_dealt(groups: Array, seats: Array, turns: Array, counts: Array) -> None:
    """Add each deal of a whole pack to `counts`, by seat and by the bit of a card's mask.

    A deal is four rows in the order of play. `turns` says how far that is from how they sit.
    """
    for first in range(len(seats) - 3):
        if seats[first] != 1:
            continue
        pack = 0
        for place in range(4):
            pack |= _hand_in(groups, first + place)
        if pack != PACK:
            continue
        for place in range(4):
            hand, of_seat = _hand_in(groups, first + place), counts[(place + turns[first]) & 3]
            for bit in range(52):
                of_seat[bit] += hand >> bit & 1
