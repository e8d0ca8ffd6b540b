"""Card ids as text, for many hands at once."""

import numpy as np

from hazari._compiler.marks import kernel
from hazari._game.cards import NAMES
from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array

# Each name, a space and a byte to spare, so that a card is written as one word.
_WORD_OF_ID = np.frombuffer("".join(f"{name}  " for name in NAMES).encode(), np.uint32)


@kernel
def _spell(cards: Array, first: int, stop: int, words: Array) -> None:
    """What spills past a card, or past a row, is overwritten by the next."""
    at = 0
    for row in range(len(cards)):
        for place in range(first, stop):
            words[unsigned(at)] = _WORD_OF_ID[np.uint8(cards[row, unsigned(place)])]
            at += 3
        at -= 1


def spelt(cards: Array, places: slice = slice(0, 13)) -> Array:
    """A row of characters for each row of ids: the names at some places, with spaces between."""
    width = 3 * (places.stop - places.start) - 1
    text = np.empty(len(cards) * width + 4, np.uint8)
    overlapping_words = np.ndarray(len(text) - 3, np.uint32, text, strides=(1,))
    _spell(cards, places.start, places.stop, overlapping_words)
    return text[:-4].reshape(-1, width)
