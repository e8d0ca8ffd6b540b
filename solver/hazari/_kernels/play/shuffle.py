"""Seeded random numbers and deals.

Every deal has a generator of its own, started from a stream and the deal's number, so no result
depends on how the work is cut into chunks. The generator is SplitMix64.
"""

import hashlib

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._kernels.bits import count_bits
from hazari._kernels.data import Array

_STEP = np.uint64(0x9E3779B97F4A7C15)


def stream_for(*labels: int | str) -> int:
    """An unrelated stream for each seed and purpose."""
    return int.from_bytes(hashlib.sha256(repr(labels).encode()).digest()[:8], "little") >> 1


@inline
def _scramble(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inline
def generator_for(stream: int, number: int) -> np.uint64:
    return _scramble(np.uint64(stream) + np.uint64(number) * _STEP)


@inline
def draw_cards(state: np.uint64, pile: Array, left: int, count: int) -> tuple[np.uint64, int]:
    """Move `count` random cards from ``pile[:left]`` to its end. Returns the state and a mask."""
    drawn = 0
    for size in range(left, left - count, -1):
        state += _STEP
        # 57 random bits scaled to the pile: no card is favoured by more than 1 part in 10**15.
        pick = ((_scramble(state) >> np.uint64(7)) * np.uint64(size)) >> np.uint64(57)
        card = pile[pick]
        pile[pick] = pile[size - 1]
        pile[size - 1] = card
        drawn |= card
    return state, drawn


@inline
def fill_pile(pile: Array, cards: int) -> None:
    for index in range(count_bits(cards)):
        pile[index] = cards & -cards
        cards &= cards - 1


@kernel
def deal_into(cards: int, held: int, stream: int, first: int, pile: Array, hands: Array) -> None:
    deals, seats = hands.shape
    for deal in range(deals):
        state = generator_for(stream, first + deal)
        rest, given = cards ^ held, held
        fill_pile(pile, rest)
        for seat in range(seats - 1):
            state, drawn = draw_cards(state, pile, count_bits(rest), 13 - count_bits(given))
            hands[deal, seat] = given | drawn
            rest, given = rest ^ drawn, 0
        hands[deal, seats - 1] = rest


def deal_hands(cards: int, stream: int, numbers: range, held: int = 0) -> Array:
    """The numbered deals of a mask of 39 or 52 cards, as (deals, seats) masks.

    The first seat starts with `held` of them, and the rest are shuffled: so every deal that fits
    is equally likely.
    """
    hands = np.empty((len(numbers), cards.bit_count() // 13), np.int64)
    deal_into(cards, held, stream, numbers.start, np.empty(52, np.int64), hands)
    return hands
