from decimal import Decimal
from itertools import pairwise

import numpy as np

from hazari._compiler.lanes import WIDEST
from hazari._game.rules import TYPES
from hazari._kernels.text.cells import DECIMAL_SCALE, decimals, words_at


def pieces(text, offsets):
    return [text[start:stop].tobytes().decode() for start, stop in pairwise(offsets)]


def test_decimals_have_their_fewest_digits():
    random = np.random.default_rng(0)
    steps = 10 ** random.integers(0, 13, 2000)
    scaled = random.integers(0, 360 * DECIMAL_SCALE, 2000) // steps * steps
    scaled = np.append(scaled, [0, 1, DECIMAL_SCALE - 1, DECIMAL_SCALE, 360 * DECIMAL_SCALE])
    expected = [f"{Decimal(each) / DECIMAL_SCALE:f}" for each in scaled.tolist()]
    assert pieces(*decimals(scaled)) == expected


def test_words_are_those_at_the_places():
    words = [*TYPES, "", "w" * WIDEST]
    for count in (0, 1, 500):
        places = np.random.default_rng(count).integers(0, len(words), count, np.uint8)
        assert pieces(*words_at(words, places)) == [words[place] for place in places]
