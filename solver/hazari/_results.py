"""What the library returns. Field names are those of the command's JSON.

A field that a release adds has a default, which older pickles then read. `_display` lies above
this module, so the methods that use it import it when they are called.
"""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar

from hazari._game.house_rules import HouseRules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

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
class _Method:
    objective: str
    samples: int
    seed: int
    opponents: str


@dataclass(frozen=True, kw_only=True)
class Settings(HouseRules, _Method):
    """The options that produced a result."""

    format_version: int = FORMAT_VERSION
    odds: str = "table"  # where the figures come from: cards, table or sampled

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before the card odds does not say which it used."""
        vars(self).update({"odds": "sampled" if state["samples"] else "table"} | state)


Result = TypeVar("Result", bound=Settings)
_FIRST_SETTINGS = (
    "objective",
    "samples",
    "seed",
    "opponents",
    "a23",
    "free_fourth",
    "format_version",
)


def later_settings_last(result: type[Result]) -> type[Result]:
    """In JSON, a setting that a release adds goes after the fields that were there before it."""
    for each in fields(Settings):
        if each.name not in _FIRST_SETTINGS:
            result.__dataclass_fields__[each.name] = result.__dataclass_fields__.pop(each.name)
    return result


@later_settings_last
@dataclass(frozen=True)
class Solution(Settings):
    """The best arrangement of a hand, then its other plans or, if `ranked`, the next best."""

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

    def __repr__(self) -> str:
        from hazari._display.brief import solution_line

        return solution_line(self)

    def __str__(self) -> str:
        from hazari._display.brief import solution_text

        return solution_text(self)

    def _repr_html_(self) -> str:
        from hazari._display.notebook import solution_html

        return solution_html(self)


@later_settings_last
@dataclass(frozen=True)
class Review(Settings):
    """A player's arrangement beside the best. An illegal one has a reason, but no odds or loss."""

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

    def __setstate__(self, state: dict[str, Any]) -> None:
        """As for `Settings`."""
        vars(self).update(
            {"odds": "table" if state["tricks_margin"] is None else "sampled"} | state
        )

    def __len__(self) -> int:
        return len(self.cards)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with the columns of `batch`. `line` counts the hands from 1."""
        from hazari._display.table import solutions_table

        return solutions_table(self)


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


@later_settings_last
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


@later_settings_last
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
