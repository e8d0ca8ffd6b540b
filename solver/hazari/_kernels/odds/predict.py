"""One hand's own odds: for each trick, how likely the best opposing group is to be under a rank.

A trick's ranks are cut into BUCKETS. A bucket's *hazard* is the chance that the best opposing group
is in it, given that it is not in a higher one. Hazards are linear in the hand's features, and the
chance of being under a bucket is the product of (1 - hazard) from the top down to it.
"""

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes, high_product, lowest, spread, where
from hazari._compiler.marks import shared, traced
from hazari._compiler.tracing import View
from hazari._game.objectives import TRICKS
from hazari._game.rules import RANKS
from hazari._kernels.data import Array, Record
from hazari._kernels.keys import ROWS
from hazari._kernels.odds.features import TERMS, find_terms, sums_of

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
        ("pots", np.uint16, (ROWS, RANKS)),  # of a won trick, for an average hand
        ("top_pots", np.uint16, (4, RANKS)),  # the highest of those, at a rank or below
        ("extra_loot_range", np.int16, (4, 2)),
    ]
)

BLOCK = 1024  # hands that are noted, and then searched, at a time
# What is noted of a hand for one trick:
#   column   0            1   2                  ...  32                  33
#            extra loot   0   under bucket 1     ...  under bucket 31     CERTAIN
EXTRA_LOOT, FIRST_BUCKET = 0, 1
NOTES = np.dtype([("by_trick", np.int16, (4, BLOCK, FIRST_BUCKET + BUCKETS + 1)), ("terms", TERMS)])


@traced
def _note_sums(linear: View, notes: View, first: Lanes, lane: Lanes) -> None:
    """Each bucket's sum goes where the chance of being under it will be."""
    for start, sums in sums_of(linear, notes.terms, lane).items():
        trick, bucket = divmod(start, BUCKETS)
        notes.by_trick[trick, first + lane].store(FIRST_BUCKET + bucket, sums)


def _after_hazard(under: Lanes, linear_sum: Lanes) -> Lanes:
    """``under * (1 - hazard)``, rounded. A hazard is kept from 0 to 1, so no chance can rise."""
    is_negative = linear_sum >= 1 << 15
    survival = (1 << HAZARD_BITS) - where(~is_negative, lowest(linear_sum, 1 << HAZARD_BITS))
    # Doubling both puts the product's whole part in its high word, and the half just under that.
    a, b = 2 * under, 2 * survival
    return high_product(a, b) + (a * b >> 15)


@traced
def _multiply_down(notes: View, trick: Lanes, first: Lanes) -> None:
    """Turn the sums of WIDTH hands into chances, eight buckets at a time."""
    rows, under = notes.by_trick[trick], spread(CERTAIN)
    for start in reversed(range(FIRST_BUCKET, FIRST_BUCKET + BUCKETS, 8)):
        columns, chances = range(start, start + 8), list[Lanes]()
        for linear_sum in reversed(rows.load_rows(first, columns)):
            under = _after_hazard(under, linear_sum)
            chances.insert(0, under)
        if start == FIRST_BUCKET:
            chances[LOOT] = spread(0)
        rows.store_rows(first, columns, chances)


@shared
def predict(linear: Record, model: Record, hands: Array, notes: Record) -> None:
    """Note the odds of up to BLOCK hands."""
    for first in range(0, len(hands), WIDTH):
        find_terms(hands, first, notes.terms)
        for lane in range(WIDTH):
            _note_sums(linear, notes, first, lane)
        for trick in range(4):
            least, most = model.extra_loot_range[trick, 0], model.extra_loot_range[trick, 1]
            for lane in range(WIDTH):
                row = notes.by_trick[trick, np.uint64(first + lane)]
                row[EXTRA_LOOT] = min(max(row[FIRST_BUCKET + LOOT], least), most)
                row[FIRST_BUCKET + BUCKETS] = CERTAIN
            _multiply_down(notes, trick, first)
