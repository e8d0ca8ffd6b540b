"""A user's own table of weights: checking it, and the best arrangements under it."""

from dataclasses import dataclass

import numpy as np

from hazari._errors import HazariError
from hazari._game.objectives import TRICKS
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.keys import TRICK_OF_ROW, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.exhaustive import search_exhaustively
from hazari._kernels.search.pruned import search_pruned
from hazari._kernels.search.weights import AnyScores, RisingScores

_SHAPE = (4, RANKS)


@dataclass(frozen=True)
class OwnWeights:
    scores: Record
    rise: bool  # Does no weight fall as rank rises? Only then do the pruned search's bounds bite.

    def best(self, rules: Rules, hands: Array, exhaustive: bool) -> tuple[Splits, Array | None]:
        """The best partitions, and how many were legal if every one was visited."""
        if self.rise and not exhaustive:
            return search_pruned(lookup_for(rules), RisingScores(self.scores), hands), None
        return search_exhaustively(lookup_for(rules), AnyScores(self.scores), hands)


def checked_weights(given: object) -> OwnWeights:
    table = _numbers_in(given)
    for trick, rank in np.argwhere(~((table >= 0) & (table <= 1)))[:1]:  # NaN is neither.
        found = table[trick, rank]
        raise HazariError(f"weights[{trick}, {rank}] must be a number from 0 to 1, not {found}")
    steps = np.rint(table.astype(np.float64) * TRICKS.search_steps).astype(np.int64)
    return OwnWeights(scores_for(steps[TRICK_OF_ROW]), bool((np.diff(steps) >= 0).all()))


def _numbers_in(given: object) -> Array:
    wanted = f"weights must be numbers in an array of shape {_SHAPE}, by trick and rank"
    if hasattr(given, "mask") and np.ma.is_masked(given):
        raise HazariError(f"{wanted}, but some are masked")
    try:
        table = np.asarray(given)
    except (ValueError, TypeError):
        raise HazariError(f"{wanted}, but its rows differ in length") from None
    if table.shape != _SHAPE or table.dtype.kind not in "biuf":
        found = f"{table.dtype} of shape {table.shape}" if table.ndim else type(given).__name__
        raise HazariError(f"{wanted}, not {found}")
    return table
