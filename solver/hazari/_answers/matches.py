"""When a match is over."""

import numpy as np

from hazari._game.house_rules import HouseRules
from hazari._kernels.data import Array


def is_decided(rules: HouseRules, totals: Array) -> Array:
    """The highest total has reached the target, and nobody shares it. Players are the last axis."""
    highest = totals.max(axis=-1, keepdims=True)
    return np.asarray((highest[..., 0] >= rules.target) & ((totals == highest).sum(axis=-1) == 1))
