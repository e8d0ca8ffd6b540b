"""What the library returns. Field names are those of the command's JSON.

Users' pickles name this module, so it cannot move. A field that a release adds has a default, which
older pickles then read. `_display` needs numpy, so the methods import it when they are called.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hazari._records import Arrangement as Arrangement  # Older pickles look for these two here.
from hazari._records import Group as Group
from hazari._records import ReviewData, Settings, SolutionData

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Solution(SolutionData):
    """The best arrangement of a hand, then its other plans or, if `ranked`, the next best."""

    def __repr__(self) -> str:
        from hazari._display.brief import solution_line

        return solution_line(self)

    def __str__(self) -> str:
        from hazari._display.brief import solution_text

        return solution_text(self)

    def _repr_html_(self) -> str:
        from hazari._display.notebook import solution_html

        return solution_html(self)


@dataclass(frozen=True)
class Review(ReviewData):
    """A player's arrangement beside the best. An illegal one has a reason, but no odds or loss."""

    def __repr__(self) -> str:
        from hazari._display.brief import review_line

        return review_line(self)

    def __str__(self) -> str:
        from hazari._display.brief import review_text

        return review_text(self)

    def _repr_html_(self) -> str:
        from hazari._display.notebook import review_html

        return review_html(self)


@dataclass(frozen=True, eq=False)
class Solutions:
    """The best arrangement of each of many hands, a row a hand."""

    cards: NDArray[np.int8]  # (n, 13) ids, in arranged order with the spare last
    ranks: NDArray[np.int16]  # (n, 4)
    expected_tricks: NDArray[np.float64]
    expected_points: NDArray[np.float64]
    tricks_margin: NDArray[np.float64] | None  # with samples
    points_margin: NDArray[np.float64] | None
    legal_partitions: NDArray[np.int32] | None  # with exhaustive=True
    odds: str = "table"
    rules: dict[str, Any] | None = None  # the house rules, as keywords; None in an older pickle

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before the card odds does not say which it used."""
        vars(self).update(
            {"odds": "table" if state["tricks_margin"] is None else "sampled"} | state
        )

    def __len__(self) -> int:
        return len(self.cards)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with the columns of `batch`. `line` counts the hands from 1."""
        from hazari._display.table import solutions_table

        figures = ("expected_tricks", "expected_points", "tricks_margin", "points_margin")
        known = {name: vars(self)[name] for name in figures if vars(self)[name] is not None}
        return solutions_table(self.cards, self.ranks, known, self.rules)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What each seat took in each of many deals, a row a deal."""

    tricks: NDArray[np.int32]  # (n, 4)
    points: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.tricks)


@dataclass(frozen=True)
class PlayedGroup:
    """A group as it lay on the table."""

    cards: tuple[str, ...]
    type: str
    rank: int


@dataclass(frozen=True)
class Trick:
    """Seats are 1 to 4. `tied` lists those who equalled the winner but played earlier."""

    leader: int
    winner: int
    points: int
    tied: tuple[int, ...]


@dataclass(frozen=True)
class Seat:
    """What one seat played and took."""

    groups: tuple[PlayedGroup, ...]
    tricks: int
    points: int
    solved: bool  # arranged by the solver, not given


@dataclass(frozen=True)
class Deal(Settings):
    """One refereed deal."""

    tricks: tuple[Trick, ...]
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Mistake:
    """A hand that a player arranged worse than the solver, by the odds of its `Contest`."""

    hand: tuple[str, ...]
    played: tuple[PlayedGroup, ...]
    best: tuple[PlayedGroup, ...]
    loss: float


@dataclass(frozen=True)
class Contest(Settings):
    """One player against three of another. Tricks, points and edges are a deal."""

    player: str
    field: str
    deals: int
    tricks: float
    points: float
    tricks_edge: float  # over par
    points_edge: float
    tricks_margin: float | None  # None for a single deal
    points_margin: float | None
    matches: int | None
    match_share: float | None
    match_margin: float | None
    mistakes: tuple[Mistake, ...]
