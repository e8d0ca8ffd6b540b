"""From a search's integer scores to the figures that users read.

Python calls these as they stand, and the WebAssembly module compiles them.
"""

import numpy as np

from hazari._compiler.marks import inline
from hazari._kernels.data import Array


@inline
def expected_of(score: int, search_steps: int, most: int) -> float:
    """The tricks or points that a sum of weights stands for.

    The plain table does not know that a hand full of honours leaves the others few to win. The card
    odds do, and can pass the pack's points only by a rounding.
    """
    return min(score / search_steps, most)


@inline
def gap_between(one: float, other: float) -> float:
    """Their difference, without the noise that subtraction leaves in the last digits."""
    return round((one - other) * 1e9) / 1e9


@inline
def percent_under(quantiles: Array, score: float) -> float:
    return 100 * int(np.searchsorted(quantiles, score)) / len(quantiles)
