"""One hand's own odds: for each trick, how likely the best opposing group is to be under a rank.

A trick's ranks are cut into BUCKETS. A bucket's *hazard* is the chance that the best opposing group
is in it, given that it is not in a higher one. Hazards are linear in the hand's features, and the
chance of being under a bucket is the product of (1 - hazard) from the top down to it.
"""

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes, clamped, signed_share, spread
from hazari._compiler.marks import shared, traced
from hazari._compiler.tracing import View
from hazari._game.objectives import TRICKS
from hazari._game.rules import RANKS
from hazari._kernels.data import Array, Record
from hazari._kernels.keys import ROWS
from hazari._kernels.odds.features import SUMS, TERMS, find_terms, sums_of

BUCKETS = 32
LOOT = 0  # The lowest bucket's hazard is 1, so its sum predicts the trick's loot instead.
CERTAIN = TRICKS.search_steps
HAZARD_BITS = 14  # In 16 bits, this leaves a linear sum the room from -2 to 2.
SHARE_BITS = 15

# The columns of `places` are a rank's bucket and three shares of that bucket: the most that the
# rank can win, the part that is under it, and the part that it wins on ties after a lost trick.
MODEL = np.dtype(
    [
        ("places", np.uint16, (4, RANKS, 4)),
        # The pot of a won trick for an average hand, and the trick's highest at a rank or below.
        ("pots", np.uint16, (ROWS, RANKS, 2)),
        ("extra_loot_range", np.int16, (4, 2)),
    ]
)

BLOCK = 1024  # hands that are surveyed, and then searched, at a time
SURVEYS = np.dtype(
    [
        # The chances of being under each bucket, then CERTAIN, and a word that keeps rows even.
        ("by_trick", np.int16, (4, BLOCK, BUCKETS + 2)),
        ("extra_loot", np.int16, (4, BLOCK + 8)),  # A look-up may read one past the last.
        ("terms", TERMS),
    ]
)


@traced
def _store_sums(linear: View, surveys: View, first: Lanes, lane: Lanes) -> None:
    """Each bucket's sum goes where the chance of being under it will be."""
    for start, sums in zip(
        range(0, SUMS, WIDTH), sums_of(linear, surveys.terms, lane), strict=True
    ):
        trick, bucket = divmod(start, BUCKETS)
        surveys.by_trick[trick, first + lane].store(bucket, sums)
    for trick in range(4):
        surveys.by_trick[trick, first + lane, BUCKETS].write(CERTAIN)


def _after_hazard(under: Lanes, linear_sum: Lanes) -> Lanes:
    """``under * (1 - hazard)``, rounded. A hazard is kept from 0 to 1, so no chance can rise."""
    hazard = clamped(linear_sum, 0, 1 << HAZARD_BITS)
    # A signed share can be -1 but not 1, so this adds a loss that is negative.
    return under + signed_share(under, -(hazard << (SHARE_BITS - HAZARD_BITS)))


@traced
def _multiply_down(model: View, surveys: View, trick: Lanes, first: Lanes) -> None:
    """Turn the sums of WIDTH hands into chances, eight buckets at a time."""
    rows, under = surveys.by_trick[trick], spread(CERTAIN)
    for start in reversed(range(0, BUCKETS, 8)):
        columns, chances = range(start, start + 8), list[Lanes]()
        sums = rows.load_rows(first, columns)
        for linear_sum in reversed(sums):
            under = _after_hazard(under, linear_sum)
            chances.insert(0, under)
        if start == 0:
            chances[LOOT] = spread(0)
            least, most = (model.extra_loot_range[trick, end].read() for end in (0, 1))
            surveys.extra_loot[trick].store(first, clamped(sums[LOOT], least, most))
        rows.store_rows(first, columns, chances)


@shared
def predict(linear: Record, model: Record, hands: Array, surveys: Record) -> None:
    """Work out the odds of up to BLOCK hands."""
    for first in range(0, len(hands), WIDTH):
        find_terms(hands, first, surveys.terms)
        for lane in range(WIDTH):
            _store_sums(linear, surveys, first, lane)
        for trick in range(4):
            _multiply_down(model, surveys, trick, first)
