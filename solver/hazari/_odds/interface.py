"""What every source of odds answers, so that nothing else needs to know which one it has."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from hazari._game.objectives import Objective
from hazari._game.options import Options
from hazari._kernels.data import Array, Splits
from hazari._odds.percentiles import percentile
from hazari._odds.table import Table
from hazari._runtime.progress import Advance, ignore


class Figure(NamedTuple):
    value: float
    margin: float | None = None  # if it was sampled


@dataclass(frozen=True)
class Outlook:
    """What one arrangement can expect."""

    wins: list[Figure]  # by trick
    tricks: Figure
    points: Figure
    behind: Figure  # how far it trails the first of its hand's choices
    trick_chances: list[Figure]  # of taking exactly 0 to 4 tricks; empty if they are not known


@dataclass(frozen=True)
class Choices:
    """Arrangements of one hand: the best, its alternatives, and last any that was given."""

    splits: Splits
    outlooks: list[Outlook]
    legal_partitions: int


@dataclass(frozen=True)
class Verdicts:
    """One arrangement of each of many hands, a row each."""

    splits: Splits
    tricks: Array
    points: Array
    tricks_margin: Array | None = None
    points_margin: Array | None = None
    loss_margin: Array | None = None  # of how far each trails its hand's best

    def of(self, objective: Objective) -> Array:
        payoff: Array = objective.payoff(self.tricks, self.points)
        return payoff


@dataclass(frozen=True)
class Odds(ABC):
    table: Table
    options: Options

    name: ClassVar[str]  # as results give it
    has_margins: ClassVar[bool]
    is_pruned: ClassVar[bool]  # Does `judge` leave partitions unvisited?

    def but(self, **changes: Any) -> Self:
        """The same odds under other options."""
        return replace(self, options=replace(self.options, **changes))

    def digest(self) -> str:
        """A digest of all that these odds take from their table. A stored run holds it."""
        return hashlib.sha256(self.table.win.tobytes() + self.table.loot.tobytes()).hexdigest()

    def percentile(self, expected: float) -> float:
        """The share of all hands, 0 to 100, that expect less of the objective."""
        return percentile(self.table, self.name != "table", self.options.objective, expected)

    @abstractmethod
    def dealt_to(self, seat: int) -> Self:
        """These odds as they apply to a hand that sits at a seat of a whole deal."""

    @abstractmethod
    def choose(
        self,
        hand: int,
        given: Splits | None = None,
        advance: Advance = ignore,
        greedy: bool = False,
    ) -> Choices:
        """Search one hand exhaustively. `given` is one or more to measure besides.

        With `greedy`, the arrangement that takes the strongest group first comes before those.
        """

    def margin_between(self, pair: Splits, advance: Advance = ignore) -> float | None:
        """The margin of the difference between two arrangements of one hand, if it has one."""
        return None

    @abstractmethod
    def judge(
        self, hands: Array, given: Splits | None = None, seats: Array | None = None
    ) -> tuple[Verdicts, Verdicts]:
        """Each hand's best arrangement, and its `given` one (without any: the best again).

        `seats` says where the hands of whole deals sit, as for `dealt_to`.
        """

    @abstractmethod
    def appraise(self, splits: Splits) -> Verdicts:
        """What one arrangement of each of many hands can expect, with no search for a better."""

    def judge_exhaustively(self, hands: Array) -> tuple[Verdicts, Array]:
        """The best by visiting every partition, and how many were legal. It needs `is_pruned`."""
        raise NotImplementedError

    @staticmethod
    @abstractmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        """Few enough that progress and Ctrl-C are prompt. `fastest` suits the quickest search."""
