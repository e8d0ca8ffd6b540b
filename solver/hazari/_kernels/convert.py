"""Between rows of card ids, which users see, and masks, which kernels work on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes, as_bits, count_bits, highest, lowest, spread, where
from hazari._compiler.marks import kernel, shared, traced
from hazari._compiler.tracing import View, place_of
from hazari._game.cards import ONE_SUIT, mask_of
from hazari._kernels.data import Array, Record, Splits

MASK_OF_ID = np.array([mask_of([card]) if card < 52 else 0 for card in range(256)])

Suits = list[Lanes]  # cards in lanes: the values held in clubs, diamonds, hearts and spades


@traced
def _mask_some(cards: View, hands: View, first: Lanes) -> Lanes:
    suits = [spread(0)] * 4
    for card in cards.load_rows(first, range(13)):
        value = (1 << lowest(card >> 2, 13)) & ONE_SUIT
        suits = [a | b for a, b in zip(suits, in_suit(value, card & 3), strict=True)]
    hands.store_rows(first, range(4), words_of_suits(suits))
    return as_bits(sum(map(count_bits, suits), spread(0)) != 13)


@kernel
def gather_masks(cards: Array, hands: Array) -> bool:
    """An id that is no card is left out. Returns whether every row had 13 different cards."""
    any_short = 0
    for first in range(0, len(hands), WIDTH):
        any_short |= _mask_some(cards[: len(hands)], hands, first)
    return any_short == 0


def as_bytes(cards: Array) -> Array:
    """Ids as the kernels take them. Those that are bytes already are not copied."""
    return np.ascontiguousarray(cards.view(np.uint8) if cards.itemsize == 1 else cards, np.uint8)


def masks_of_rows(cards: Array) -> Array:
    """Masks of (n, 13) ids. A row that repeats a card gets fewer than 13 bits."""
    hands = np.empty(len(cards), np.int64)
    gather_masks(as_bytes(cards), hands)
    return hands


@traced
def _list_some(hands: View, cards: View, first: Lanes) -> None:
    suits, ids = load_hands(hands, first), list[Lanes]()
    for _ in range(13):
        value = lowest_of(suits[0] | suits[1] | suits[2] | suits[3])
        lowest_suit = 3 - highest_suit_with(suits[::-1], value)
        ids.insert(0, 4 * place_of(value) + lowest_suit)
        suits = without(suits, in_suit(value, lowest_suit))
    cards.store_rows(first, range(13), ids)


@kernel
def list_ids(hands: Array, cards: Array) -> None:
    for first in range(0, len(hands), WIDTH):
        _list_some(hands, cards[: len(hands)], first)


def ids_of_hands(hands: Array) -> Array:
    """(n, 13) ids of masks, highest first."""
    cards = np.empty((len(hands), 13), np.int8)
    list_ids(np.ascontiguousarray(hands), cards)
    return cards


def suits_of_words(words: Sequence[Lanes]) -> Suits:
    """A mask reaches lanes as four 16-bit words, which its suits straddle:

         word 3           word 2           word 1           word 0
    ............ssss ssssssssshhhhhhh hhhhhhdddddddddd dddccccccccccccc
    """
    a, b, c, d = words
    return [
        bits & ONE_SUIT
        for bits in (a, (a >> 13) | (b << 3), (b >> 10) | (c << 6), (c >> 7) | (d << 9))
    ]


def words_of_suits(suits: Suits) -> list[Lanes]:
    c, d, h, s = suits
    return [c | (d << 13), (d >> 3) | (h << 10), (h >> 6) | (s << 7), s >> 9]


def load_hands(hands: View, first: Lanes) -> Suits:
    return suits_of_words(hands.load_rows(first, range(4)))


class Faces(NamedTuple):
    """The three values that make a rank, as players order them."""

    sets: list[Lanes]  # each as a set of one
    values: list[Lanes]
    is_suited: Lanes


def faces_of(lookup: View, rank: Lanes) -> Faces:
    """The table's last word has four bits for each value, and one more for `is_suited`."""
    *sets, last = lookup.faces[rank].read_words(4)
    return Faces(sets, [(last >> (4 * place)) & 15 for place in range(3)], last >= (1 << 12))


def lowest_of(values: Lanes) -> Lanes:
    return values & -values


def highest_suit_with(suits: Suits, values: Lanes) -> Lanes:
    """The number of the highest suit that holds all of some values, or 0 if none does."""
    found = spread(0)
    for suit in (1, 2, 3):
        found = where((suits[suit] & values) == values, suit, found)
    return found


def in_suit(values: Lanes, suit: Lanes) -> Suits:
    return [where(suit == number, values) for number in range(4)]


def without(suits: Suits, cards: Suits) -> Suits:
    return [held & ~gone for held, gone in zip(suits, cards, strict=True)]


def _ids_of_group(lookup: View, group: Suits, rank: Lanes) -> tuple[list[Lanes], Suits]:
    """The three cards that make a group's rank, and what they leave of it."""
    faces, ids = faces_of(lookup, rank), []
    # A suited rank is made in its own suit, even if the spare has one of its values.
    own_suit = highest_suit_with(group, faces.sets[0] | faces.sets[1] | faces.sets[2])
    for card, value in zip(faces.sets, faces.values, strict=True):
        suit = where(faces.is_suited, own_suit, highest_suit_with(group, card))
        ids.append(4 * value + suit)
        group = without(group, in_suit(card, suit))
    return ids, group


@traced
def _lay_out(lookup: View, groups: View, ranks: View, cards: View, first: Lanes) -> None:
    words, ids = groups.load_rows(first, range(16)), []
    for trick, rank in enumerate(ranks.load_rows(first, range(4))):
        three, left = _ids_of_group(lookup, suits_of_words(words[4 * trick : 4 * trick + 4]), rank)
        ids += three
    spare = highest(*left)
    ids.append(4 * place_of(spare) + highest_suit_with(left, spare))
    cards.store_rows(first, range(13), ids)


@shared
def lay_out_rows(lookup: Record, groups: Array, ranks: Array, cards: Array) -> None:
    for first in range(0, len(groups), WIDTH):
        _lay_out(lookup, groups, ranks[: len(groups)], cards[: len(groups)], first)


def ids_of_splits(lookup: Record, splits: Splits, into: Array | None = None) -> Array:
    """(n, 13) ids in arranged order: a pair before its third card, else high first; spare last."""
    cards = np.empty((len(splits.masks), 13), np.int8) if into is None else into
    masks, ranks = map(np.ascontiguousarray, splits)
    lay_out_rows(lookup, masks, ranks, cards)
    return cards
