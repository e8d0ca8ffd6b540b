"""A player's own groups: put in the order of play, and held to the rules."""

import numpy as np

from hazari._answers.describe import played_groups
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import best_fourth, ranks_of
from hazari._kernels.lookup import lookup_for


def in_playing_order(rules: Rules, masks: Array) -> Splits:
    """Rank (n, 4) groups, and sort the three-card ones. Equals keep their order."""
    ranks = ranks_of(lookup_for(rules), masks)
    order = np.argsort(np.where(np.arange(4) < 3, -ranks, 1), axis=1, kind="stable")
    return Splits(np.take_along_axis(masks, order, 1), np.take_along_axis(ranks, order, 1))


def illegal_rows(rules: Rules, splits: Splits) -> dict[int, str]:
    """Each row that breaks the rules, and why."""
    illegal = splits.ranks[:, 3] > best_fourth(lookup_for(rules), splits.ranks[:, 2])
    return {row: _reason(rules, splits.at(row)) for row in np.flatnonzero(illegal).tolist()}


def _reason(rules: Rules, split: Splits) -> str:
    third, fourth = (
        f"{' '.join(group.cards)} ({group.type})" for group in played_groups(rules, split)[2:]
    )
    return f"the four-card group must be the weakest, but {fourth} beats {third}"
