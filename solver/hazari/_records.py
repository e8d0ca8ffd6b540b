"""The data of a solution and of a review, apart from the methods that show them.

`_display` puts this into words, and `_results` joins the two. Users' pickles name this module, so
it cannot move. A field that a release adds has a default, which older pickles then read.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hazari._game.house_rules import HouseRules

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Group:
    """Three cards, or four with the spare last, and their chance of taking their trick."""

    cards: tuple[str, ...]
    type: str
    rank: int
    win: float
    win_margin: float | None
    certain: bool  # proved: no opponent can hold what would take this trick


@dataclass(frozen=True)
class Arrangement:
    """Four groups in the order of play. Margins are 95% half-widths, None without samples."""

    groups: tuple[Group, ...]
    spare: str
    expected_tricks: float
    expected_points: float
    tricks_margin: float | None
    points_margin: float | None
    trick_chances: tuple[float, ...] | None  # of taking 0, 1, 2, 3 and 4 tricks
    trick_chance_margins: tuple[float, ...] | None


@dataclass(frozen=True, kw_only=True)
class Settings(HouseRules):
    """The options that produced a result."""

    objective: str
    samples: int
    seed: int
    opponents: str
    format_version: int = FORMAT_VERSION
    odds: str = "table"  # where the figures come from: cards, table or sampled

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before the card odds does not say which it used."""
        vars(self).update({"odds": "sampled" if state["samples"] else "table"} | state)


@dataclass(frozen=True)
class SolutionData(Settings):
    hand: tuple[str, ...]
    seat: int | None
    partitions: int
    legal_partitions: int
    arrangements: tuple[Arrangement, ...]
    lead: float | None  # of the best over the next best, in the objective's unit
    lead_margin: float | None
    too_close: bool  # the samples cannot tell those two apart
    ranked: bool = False
    percentile: float | None = None  # the share of all hands, 0 to 100, that expect less
    greedy: Arrangement | None = None  # what taking the strongest group first gives
    gain: float | None = None  # of the best over that
    gain_margin: float | None = None

    @property
    def best(self) -> Arrangement:
        return self.arrangements[0]


@dataclass(frozen=True)
class ReviewData(Settings):
    hand: tuple[str, ...]
    seat: int | None
    legal: bool
    reason: str | None
    yours: Arrangement | None
    best: Arrangement
    loss: float | None
    loss_margin: float | None
    grade: str | None = None  # best, close, mistake or blunder
    against: Arrangement | None = None
    difference: float | None = None  # yours less `against`, in the objective's unit
    difference_margin: float | None = None
