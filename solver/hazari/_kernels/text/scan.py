"""The compiled reader for clean lines. Whatever it does not take goes to the forgiving one.

A clean line is one hand, or four with / between them. A hand is 13 different cards, each a value
and a suit's letter or sign in either order, with spaces or commas between them and perhaps |
between groups of 3, 3, 3 and 4.
"""

import numpy as np

from hazari._game.card_text import MAX_TEXT
from hazari._game.cards import SUITS, VALUES
from hazari._kernels.bits import count_bits, unsigned
from hazari._kernels.data import Array
from hazari._kernels.jit import inline, kernel

_NEWLINE, _SPACE, _COMMA, _BAR, _SLASH, _ONE, _ZERO = b"\n ,|/10"


def _bits_by_byte(letters: str, step: int) -> Array:
    bits = np.zeros(256, np.int64)
    for place, letter in enumerate(letters):
        bits[[ord(letter), ord(letter.lower())]] = 1 << place * step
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
def _scan_group(text: Array, at: int) -> tuple[int, int]:
    """Read cards up to a byte that starts none, or a repeat. Returns where, and their mask."""
    cards = 0
    while True:
        if text[unsigned(at)] in (_SPACE, _COMMA):
            at += 1
            continue
        end, value = _scan_value(text, at)
        end, suit = _scan_suit(text, end if value else at)
        if suit and not value:
            end, value = _scan_value(text, end)
        card = value * suit
        if card & ~cards == 0:
            return at, cards
        cards |= card
        at = end


@inline
def _scan_hand(text: Array, at: int, groups: Array) -> tuple[int, bool]:
    """Fill `groups` with four masks, or with the whole hand and three zeros. Was it clean?"""
    at, hand = _scan_group(text, at)
    groups[0], groups[1], groups[2], groups[3] = hand, 0, 0, 0
    if text[unsigned(at)] == _BAR:
        for group in range(1, 4):
            if text[unsigned(at)] != _BAR or count_bits(hand) != 3 * group:
                return at, False
            at, groups[group] = _scan_group(text, at + 1)
            if groups[group] & hand:
                return at, False
            hand |= groups[group]
    return at, count_bits(hand) == 13


@kernel
def _scan(text: Array, longest: int, groups: Array, counts: Array) -> None:
    at = row = 0
    for line in range(len(counts)):
        start = at
        at, clean = _scan_hand(text, at, groups[row])
        hands = 1
        while clean and hands < 4 and text[unsigned(at)] == _SLASH:
            at, clean = _scan_hand(text, at + 1, groups[row + hands])
            hands += 1
        clean = clean and hands in (1, 4) and text[unsigned(at)] == _NEWLINE
        clean = clean and at - start <= longest
        while text[unsigned(at)] != _NEWLINE:
            at += 1
        counts[line] = hands * clean
        row += hands * clean
        at += 1


def count_lines(text: bytes) -> int:
    """This is quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == _NEWLINE))


def scan_lines(text: bytes) -> tuple[Array, Array]:
    """The (n, 4) groups of all clean hands, and how many hands each line gave: 0, 1 or 4."""
    counts = np.empty(count_lines(text), np.int64)
    groups = np.empty((len(text) // 26 + 4, 4), np.int64)  # A hand takes 26 bytes at least.
    _scan(np.frombuffer(text, np.uint8), MAX_TEXT, groups, counts)
    return groups[: counts.sum()], counts
