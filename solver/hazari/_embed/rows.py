"""Passing a caller's arrays over the desk, a block of rows at a time.

An `entry` answers the rows on the desk up to the first bad one, and leaves their number in `count`.
Each loop here returns the first bad row, or -1. From that row on, outputs are left as they were.
"""

from collections.abc import Callable

from hazari._compiler.marks import inline
from hazari._embed.records import DEALS, ROWS
from hazari._game.cards import HAND_SIZE
from hazari._kernels.bits import count_bits, unsigned
from hazari._kernels.convert import MASK_OF_ID
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import best_rank

Entry = Callable[[Record, Record], None]  # given a game and a desk

ALL_GOOD = -1
_NO_CARD = len(MASK_OF_ID) - 1


@inline
def _as_byte(card: int) -> int:
    """Any number that is no card stays so."""
    return min(unsigned(card), unsigned(_NO_CARD))


@inline
def rank_ids(game: Record, a: int, b: int, c: int) -> int:
    """The rank of three cards, or -1 if one is bad or repeated."""
    cards = MASK_OF_ID[_as_byte(a)] | MASK_OF_ID[_as_byte(b)] | MASK_OF_ID[_as_byte(c)]
    return best_rank(game.lookup, cards) if count_bits(cards) == 3 else -1


@inline
def _put_hands(desk: Record, hands: Array) -> None:
    desk.count = len(hands)
    for row in range(len(hands)):
        for place in range(HAND_SIZE):
            desk.cards[row, place] = _as_byte(hands[row, place])


@inline
def _get_cards(desk: Record, cards: Array) -> None:
    for row in range(desk.count):
        for place in range(HAND_SIZE):
            cards[row, place] = desk.laid_out[row, place]


@inline
def arrange_ids(entry: Entry, game: Record, desk: Record, hands: Array, cards: Array) -> int:
    for first in range(0, len(hands), ROWS):
        block = hands[first : first + ROWS]
        _put_hands(desk, block)
        entry(game, desk)
        _get_cards(desk, cards[first:])
        if desk.count < len(block):
            return int(first + desk.count)
    return ALL_GOOD


@inline
def solve_ids(
    entry: Entry, game: Record, desk: Record, hands: Array, cards: Array, expected: Array
) -> int:
    for first in range(0, len(hands), ROWS):
        bad = arrange_ids(entry, game, desk, hands[first : first + ROWS], cards[first:])
        for row in range(desk.count):
            expected[first + row] = desk.expected[desk.objective, row]
        if bad != ALL_GOOD:
            return first + bad
    return ALL_GOOD


@inline
def _put_deals(desk: Record, deals: Array) -> None:
    desk.count = 4 * len(deals)
    for deal in range(len(deals)):
        for seat in range(4):
            for place in range(HAND_SIZE):
                desk.cards[4 * deal + seat, place] = _as_byte(deals[deal, seat, place])


@inline
def play_ids(
    entry: Entry, game: Record, desk: Record, deals: Array, tricks: Array, points: Array
) -> int:
    for first in range(0, len(deals), DEALS):
        block = deals[first : first + DEALS]
        _put_deals(desk, block)
        entry(game, desk)
        played = desk.count // 4
        for deal in range(played):
            for seat in range(4):
                tricks[first + deal, seat] = desk.tricks_by_deal[deal, seat]
                points[first + deal, seat] = desk.points_by_deal[deal, seat]
        if played < len(block):
            return int(first + played)
    return ALL_GOOD
