"""Cards, as ids and as masks.

A card's id is ``4 * value + suit``. A set of cards is a mask with bit ``13 * suit + value`` set for
each, so that a suit is 13 adjacent bits. "Rank" always means the strength of a group, never the
value of a card.

    bit  51 ...... 39  38 ...... 26  25 ...... 13  12 ....... 0
         spades A...2  hearts A...2  diamonds A..2  clubs A...2
"""

from collections.abc import Iterable

VALUES = "23456789TJQKA"
SUITS = "CDHS"
NAMES = tuple(value + suit for value in VALUES for suit in SUITS)
IDS = {name: card for card, name in enumerate(NAMES)}

HAND_SIZE = 13
GROUP_SIZES = (3, 3, 3, 4)
GROUP_SLICES = (slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 13))

TEN = VALUES.index("T")
ONE_SUIT = (1 << 13) - 1
EVERY_SUIT = (
    1 | (1 << 13) | (1 << 26) | (1 << 39)
)  # times a set of values: those values in all suits
PACK = ONE_SUIT * EVERY_SUIT
HONOURS = ((ONE_SUIT >> TEN) << TEN) * EVERY_SUIT  # the 10-point cards
CARD_POINTS = 5  # for every card, and as much again for an honour


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << (13 * (card % 4) + card // 4) for card in cards)


def cards_of(mask: int) -> list[int]:
    """The ids in a mask, highest first."""
    return [card for card in range(51, -1, -1) if (mask >> (13 * (card % 4) + card // 4)) & 1]


def names_of(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(NAMES.__getitem__, cards))


def text_of(cards: Iterable[int]) -> str:
    return " ".join(names_of(cards))


def spelt_groups(masks: Iterable[int]) -> str:
    """A hand or an arrangement as text, from the masks of its groups."""
    return " | ".join(text_of(cards_of(int(mask))) for mask in masks if mask)
