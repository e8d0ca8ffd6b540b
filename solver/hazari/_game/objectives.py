"""What a player may maximise. Everything that differs between tricks and points is here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Amount = Any  # a number, or an array of them


@dataclass(frozen=True, eq=False)
class Objective:
    name: str  # which is also its unit
    payoff: Callable[[Amount, Amount], Amount]  # of taking so many tricks and points
    par: int  # a quarter of what a deal gives out, so also what one trick is typically worth
    most: int
    search_steps: int  # Searches count in integers, this many to the unit; four weights fit a key.
    total_steps: int  # the same, finer, for a batch's totals
    decimals: int
    odds_error: float  # what the card odds are typically off by
    rises_with_rank: bool  # Is a stronger group never worse? The quicker search needs that.
    table_player: str  # the arena's name for whoever maximises it by the table

    def __reduce__(self) -> str:
        """Pickle by name, so that each objective exists once on a cluster's workers too."""
        return self.name.upper()

    def weights(self, chances: Amount, pots: Amount) -> Amount:
        """What a search adds up: the chance of a trick times its pay-off, in search steps.

        `pots` are the tricks' points, in the search steps of points.
        """
        pots_in_own_steps = pots * (self.search_steps / POINTS.search_steps)
        return (chances * self.payoff(self.search_steps, pots_in_own_steps)).round()


def _tricks(tricks: Amount, _points: Amount) -> Amount:
    return tricks


def _points(_tricks: Amount, points: Amount) -> Amount:
    return points


TRICKS = Objective(
    name="tricks",
    payoff=_tricks,
    par=1,
    most=4,
    search_steps=32_000,
    total_steps=1_000_000,
    decimals=3,
    odds_error=0.01,
    rises_with_rank=True,
    table_player="expert",
)
POINTS = Objective(
    name="points",
    payoff=_points,
    par=90,
    most=360,
    search_steps=250,
    total_steps=10_000,
    decimals=1,
    odds_error=1,
    rises_with_rank=False,  # It matters where the 10-point cards go.
    table_player="points",
)
OBJECTIVES = {objective.name: objective for objective in (TRICKS, POINTS)}
