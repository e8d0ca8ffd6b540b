"""The compiled reader for clean texts. Whatever it does not take goes to the forgiving one.

A clean text is one hand, or four with / between them. A hand is 13 different cards, each a value
and a suit's letter or sign in either order, with spaces or commas between them and perhaps |
between groups of 3, 3, 3 and 4. It is not clean if its spaces or commas could mark groups.
"""

from typing import NamedTuple

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.card_text import MAX_TEXT
from hazari._game.cards import SUITS, VALUES
from hazari._kernels.bits import count_bits, unsigned
from hazari._kernels.data import Array

_NEWLINE, _SPACE, _COMMA, _BAR, _SLASH, _ONE, _ZERO = b"\n ,|/10"
UNCOUNTED = -1
LONGEST_CARD = 8  # bytes, which is how far past the end of a text the reader may look
_SHORTEST_HAND = 26  # bytes
_OWN_SPELLING = 13 * 3 - 1  # bytes: a value and a suit for each card, with a space between cards
_MOST_PARTS = 5  # of an arrangement: four groups, and the spare apart


def _bits_by_byte(letters: str, step: int) -> Array:
    bits = np.zeros(256, np.int64)
    for place, letter in enumerate(letters):
        bits[[ord(letter), ord(letter.lower())]] = 1 << (place * step)
    return bits


# A card's mask is its value's bit times its suit's, so 0 for any other two bytes.
_VALUE_BITS, _SUIT_BITS = _bits_by_byte(VALUES, 1), _bits_by_byte(SUITS, 13)
_TEN = int(_VALUE_BITS[ord("T")])


# In UTF-8, ♠ to ♧ differ only in their last byte. Three more bytes may make one an emoji.
_SIGN_FIRST, _SIGN_SECOND, _ = "♠".encode()
_EMOJI_FIRST, _EMOJI_SECOND, _EMOJI_THIRD = "\ufe0f".encode()
_SIGN_BITS = np.zeros(256, np.int64)
_SIGN_BITS[[sign.encode()[2] for sign in "♠♥♦♣♤♡♢♧"]] = _SUIT_BITS[[*b"SHDCSHDC"]]


@inline
def _scan_value(text: Array, at: int) -> tuple[int, int]:
    """Read a card's value. Returns where it ends, and its bit, which is 0 if there is none."""
    byte = text[unsigned(at)]
    if byte == _ONE and text[unsigned(at + 1)] == _ZERO:
        return at + 2, _TEN
    return at + 1, _VALUE_BITS[byte]


@inline
def _scan_suit(text: Array, at: int) -> tuple[int, int]:
    """Read a card's suit. Returns where it ends, and its bit, which is 0 if there is none."""
    byte = text[unsigned(at)]
    if byte != _SIGN_FIRST or text[unsigned(at + 1)] != _SIGN_SECOND:
        return at + 1, _SUIT_BITS[byte]
    suit = _SIGN_BITS[text[unsigned(at + 2)]]
    is_emoji = (
        suit != 0
        and text[unsigned(at + 3)] == _EMOJI_FIRST
        and text[unsigned(at + 4)] == _EMOJI_SECOND
        and text[unsigned(at + 5)] == _EMOJI_THIRD
    )
    return at + (6 if is_emoji else 3), suit


@inline
def scan_card(text: Array, at: int) -> tuple[int, int]:
    """Returns where it ends, and its mask, which is 0 if there is none."""
    end, value = _scan_value(text, at)
    end, suit = _scan_suit(text, end if value else at)
    if suit and not value:
        end, value = _scan_value(text, end)
    return end, value * suit


@inline
def _scan_group(text: Array, at: int, stop: int) -> tuple[int, int, bool]:
    """Read cards up to a byte that starts none, or a repeat.

    Returns where they end, their mask, and whether one kind of gap cuts them into a few parts.
    """
    cards = with_spaces = with_commas = wide = 0  # The last three count gaps between cards.
    while True:
        spaces = commas = 0
        while at < stop and text[unsigned(at)] in (_SPACE, _COMMA):
            spaces += text[unsigned(at)] == _SPACE
            commas += text[unsigned(at)] == _COMMA
            at += 1
        end, card = scan_card(text, at)
        if end > stop or (card & ~cards) == 0:
            is_parted = 0 < with_spaces < _MOST_PARTS or 0 < with_commas < _MOST_PARTS
            return at, cards, is_parted or 3 <= wide < _MOST_PARTS
        if cards:
            with_spaces += spaces > 0
            with_commas += commas > 0
            wide += spaces > 1
        cards |= card
        at = end


@inline
def _scan_hand(text: Array, at: int, stop: int, groups: Array) -> tuple[int, bool]:
    """Fill `groups` with four masks, or with the whole hand and three zeros. Was it clean?"""
    at, hand, is_parted = _scan_group(text, at, stop)
    groups[0], groups[1], groups[2], groups[3] = hand, 0, 0, 0
    if at == stop or text[unsigned(at)] != _BAR:
        return at, count_bits(hand) == 13 and not is_parted
    for group in range(1, 4):
        if at == stop or text[unsigned(at)] != _BAR or count_bits(hand) != 3 * group:
            return at, False
        at, groups[group], _ = _scan_group(text, at + 1, stop)
        if groups[group] & hand:
            return at, False
        hand |= groups[group]
    return at, count_bits(hand) == 13


@inline
def _as_we_write_it(text: Array, start: int, stop: int) -> int:
    """The mask of a hand in our own spelling, which most long files have, and otherwise 0."""
    if stop - start != _OWN_SPELLING:
        return 0
    hand, gaps = 0, 0
    for at in range(start, start + _OWN_SPELLING, 3):
        hand |= _VALUE_BITS[text[unsigned(at)]] * _SUIT_BITS[text[unsigned(at + 1)]]
        gaps += (text[unsigned(at + 2)] == _SPACE) & (at + 2 < stop)
    return hand if count_bits(hand) == 13 and gaps == 12 else 0


@inline
def _may_hold_cards(text: Array, start: int, stop: int) -> bool:
    """A text too short for a hand needs a suit. That rules out most ids and all numbers."""
    may = stop - start >= 13
    for at in range(start, min(stop, start + 13)):
        may |= _SUIT_BITS[text[unsigned(at)]] != 0 or text[unsigned(at)] > 127
    return may


@kernel
def _scan(text: Array, offsets: Array, groups: Array, hands: Array, cards: Array) -> None:
    row = 0
    for cell in range(len(hands)):
        start, stop = offsets[cell], offsets[cell + 1]
        if stop > start and text[unsigned(stop - 1)] == _NEWLINE:
            stop -= 1
        hand = _as_we_write_it(text, start, stop)
        if hand:
            groups[row, 0], groups[row, 1], groups[row, 2], groups[row, 3] = hand, 0, 0, 0
            hands[cell], cards[cell], row = 1, 13, row + 1
            continue
        at, clean = _scan_hand(text, start, stop, groups[row])
        found = 1
        while clean and found < 4 and at < stop and text[unsigned(at)] == _SLASH:
            at, clean = _scan_hand(text, at + 1, stop, groups[row + found])
            found += 1
        is_all_read = at == stop and stop - start <= MAX_TEXT
        if is_all_read and clean and found in (1, 4):
            hands[cell], cards[cell] = found, 13 * found
            row += found
        elif is_all_read and found == 1 and groups[row, 1] == 0:
            hands[cell], cards[cell] = 0, count_bits(groups[row, 0])
        else:
            hands[cell], cards[cell] = 0, UNCOUNTED if _may_hold_cards(text, start, stop) else 0


def line_bounds(data: Array) -> Array:
    """Where each line starts, and where the last one ends."""
    return np.append(0, np.flatnonzero(data == _NEWLINE) + 1)


class Scanned(NamedTuple):
    groups: Array  # (n, 4), of all the clean hands
    hands: Array  # by text: 1 or 4 if it is clean, and otherwise 0
    cards: Array  # by text: how many it holds, or UNCOUNTED if that takes the forgiving reader


def scan_texts(data: Array, offsets: Array) -> Scanned:
    """Text n is the bytes from offset n to the next. It may end in a newline."""
    text = np.append(data[offsets[0] : offsets[-1]], np.zeros(LONGEST_CARD, np.uint8))
    groups = np.empty((len(text) // _SHORTEST_HAND + 4, 4), np.int64)
    hands, cards = np.empty((2, len(offsets) - 1), np.int64)
    _scan(text, (offsets - offsets[0]).astype(np.int64), groups, hands, cards)
    return Scanned(groups[: hands.sum()], hands, cards)
