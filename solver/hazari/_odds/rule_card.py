"""The rule card: a few rules for arranging by eye, and the weights that make a search obey them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hazari._game.cards import VALUES
from hazari._game.rules import (
    LOWEST_COLOUR,
    LOWEST_RUN,
    LOWEST_TROY,
    RANKS,
    Rules,
    Strength,
    strengths,
)
from hazari._kernels.data import Array


class Aim(NamedTuple):
    """One rule of a card: to have a group of rank `least` or better in each of some tricks."""

    tricks: range
    least: int
    higher_is_better: bool = False  # If not, a group that reaches `least` is as good as any.

    def marks(self) -> Array:
        """By [trick, rank]. The greater an arrangement's sum, the better it meets the aim."""
        above = np.maximum(np.arange(RANKS) - self.least + 1, 0)
        by_rank = above if self.higher_is_better else np.minimum(above, 1)
        return np.outer(np.isin(range(4), self.tricks), by_rank)


def aims_of_the_card(rules: Rules) -> list[Aim]:
    """The first four rules in docs/strategy.md. The fifth is the order of preference."""

    def rank_of(values: str, suited: bool = False) -> int:
        return strengths(rules).index(Strength(tuple(map(VALUES.index, values)), suited))

    if rules.free_fourth:
        return [
            Aim(range(1, 4), rank_of("T98")),
            Aim(range(4), rank_of("987", suited=True)),
            Aim(range(4), LOWEST_TROY),
            Aim(range(2, 3), LOWEST_COLOUR, higher_is_better=True),
        ]
    return [
        Aim(range(2, 4), LOWEST_RUN),
        Aim(range(4), LOWEST_TROY),
        Aim(range(1, 4), rank_of("QJT")),
        Aim(range(3, 4), LOWEST_COLOUR, higher_is_better=True),
    ]


def weights_of(aims: Sequence[Aim]) -> Array:
    """By [trick, rank], in search steps. One mark for an aim outweighs all the aims after it."""
    weights = np.zeros((4, RANKS), np.int64)
    for aim in reversed(aims):
        weights += aim.marks() * (weights[:, -1].sum() + 1)
    return weights
