"""Spelling JSON's lists of cards as text, before they are parsed.

Cards are most of a log's values, and Python takes longer to make one than to solve a hand.
"""

import numpy as np

from hazari._compiler.marks import called, inline, kernel
from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array
from hazari._kernels.text.scan import LONGEST_CARD, scan_card

_OPEN, _CLOSE, _QUOTE, _COMMA, _SPACE, _BAR, _ESCAPE, _NEWLINE = b'[]", |\\\n'
_MOST_CARDS = 13
_NOT_CARDS = -1


@inline
def _after_spaces(text: Array, at: int) -> int:
    while text[unsigned(at)] == _SPACE:
        at += 1
    return at


@called
def _copy_cards(text: Array, at: int, spelt: Array, size: int) -> tuple[int, int, int]:
    """Add the cards of the list that starts here to `spelt`, each with a space after it.

    Returns where the list ends, the new size, and how many cards there were, or _NOT_CARDS.
    """
    count = 0
    while count < _MOST_CARDS and text[unsigned(at)] == (_COMMA if count else _OPEN):
        at = _after_spaces(text, at + 1)
        end, card = scan_card(text, at + 1)
        if text[unsigned(at)] != _QUOTE or card == 0 or text[unsigned(end)] != _QUOTE:
            return at, size, _NOT_CARDS
        for place in range(at + 1, end):
            spelt[unsigned(size)], size = text[unsigned(place)], size + 1
        spelt[unsigned(size)], size = _SPACE, size + 1
        at, count = _after_spaces(text, end + 1), count + 1
    return at + 1, size, count if text[unsigned(at)] == _CLOSE else _NOT_CARDS


@inline
def _spell(text: Array, start: int, spelt: Array) -> tuple[int, int]:
    """A hand, or four groups. Returns where its list ends, and its size in `spelt` or 0."""
    at, size, count = _copy_cards(text, start, spelt, 0)
    if count == _MOST_CARDS:
        return at, size - 1
    at = start
    size = 0
    for group in range(4):
        if text[unsigned(at)] != (_COMMA if group else _OPEN):
            return at, 0
        at, size, count = _copy_cards(text, _after_spaces(text, at + 1), spelt, size)
        if count not in (3, 4):
            return at, 0
        spelt[unsigned(size - 1)], at = _BAR, _after_spaces(text, at)
    return at + 1, (size - 1) * (text[unsigned(at)] == _CLOSE)


@kernel
def _respell(text: Array, length: int, spelt: Array) -> None:
    at, is_in_a_string = 0, False
    while at < length:
        byte = text[unsigned(at)]
        if byte == _OPEN and not is_in_a_string:
            end, size = _spell(text, at, spelt)
            for place in range(end - at if size else 0):
                is_a_quote = place == 0 or place == size + 1
                inside = spelt[unsigned(place - 1)] if 0 < place <= size else _SPACE
                text[unsigned(at + place)] = _QUOTE if is_a_quote else inside
            at = end - 1 if size else at
        elif byte == _ESCAPE and text[unsigned(at + 1)] != _NEWLINE:
            at += 1
        elif byte in (_QUOTE, _NEWLINE):
            is_in_a_string = byte == _QUOTE and not is_in_a_string
        at += 1


def with_lists_spelt(lines: bytes) -> bytes:
    """JSON Lines in which each list of 13 cards, or of four groups, is one string."""
    text = np.frombuffer(bytearray(lines + b"\n" * 2 * LONGEST_CARD), np.uint8)
    _respell(text, len(lines), np.empty(4 * _MOST_CARDS * (LONGEST_CARD + 1), np.uint8))
    return text[: len(lines)].tobytes()
