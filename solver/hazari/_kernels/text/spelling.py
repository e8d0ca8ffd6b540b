"""Card ids as text, for many hands at once."""

import numpy as np

from hazari._game.cards import NAMES
from hazari._kernels.data import Array
from hazari._kernels.jit import kernel

_LETTERS = np.array([[*name.encode()] for name in NAMES], np.uint8)
_SPACE = ord(" ")


@kernel
def _spell(cards: Array, text: Array) -> None:
    for index in range(len(cards)):
        letters = _LETTERS[np.uint8(cards[index])]
        text[index, 0], text[index, 1], text[index, 2] = letters[0], letters[1], _SPACE


def spelt(cards: Array) -> Array:
    """The (n, 39) characters of (n, 13) ids: each card's name, and a space after it."""
    text = np.empty((cards.size, 3), np.uint8)
    _spell(cards.reshape(-1), text)
    return text.reshape(-1, 39)
