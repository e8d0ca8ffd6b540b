"""A player's own groups: put in the order of play, and held to the rules."""

import numpy as np

from hazari._answers.describe import played_groups
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.legality import is_illegal
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.declare import rank_and_order


def in_playing_order(rules: Rules, masks: Array) -> Splits:
    """Rank (n, 4) groups, and sort the three-card ones. Equals keep their order."""
    splits = Splits(np.array(masks, np.int64, order="C"), np.empty(masks.shape, np.int16))
    rank_and_order(lookup_for(rules), *splits)
    return splits


def illegal_rows(rules: Rules, splits: Splits) -> dict[int, str]:
    """Each row that breaks the rules, and why."""
    illegal = is_illegal(lookup_for(rules), splits.ranks[:, 2], splits.ranks[:, 3])
    return {row: _reason(rules, splits.at(row)) for row in np.flatnonzero(illegal).tolist()}


def _reason(rules: Rules, split: Splits) -> str:
    third, fourth = (
        f"{' '.join(group.cards)} ({group.type})" for group in played_groups(rules, split)[2:]
    )
    return f"the four-card group must be the weakest, but {fourth} beats {third}"
