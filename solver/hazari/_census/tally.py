"""What a census counts. All of it is in integers, so parts add up the same in any order."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hazari._game.objectives import TRICKS
from hazari._game.rules import RANKS, TYPES
from hazari._kernels.data import Array

STEPS_PER_TRICK = 200

# Each field counts real hands, unless it says otherwise.
COUNTS = np.dtype(
    [
        ("classes", np.int64),  # that were solved
        ("checked", np.int64),  # of those, by the exhaustive search too
        ("hands", np.int64),
        ("with_troy", np.int64),
        ("score", np.int64),  # the sum of all hands' expected tricks, in search steps
        ("ranks", np.int64, (4, RANKS)),
        ("patterns", np.int64, (len(TYPES),) * 4),
        ("tricks", np.int64, (TRICKS.most * STEPS_PER_TRICK + 1,)),  # expected, rounded down
        # By value, and then kept or broken up:
        ("only_troy", np.int64, (13, 2)),  # three of the value, and no other troy
        ("only_four", np.int64, (13, 2)),  # four of it, and no other troy
        ("among_troys", np.int64, (13, 2)),  # three or four, beside another troy
    ]
)
FIELDS = COUNTS.names or ()
TROY_FIELDS = ("only_troy", "only_four", "among_troys")


class Extreme(NamedTuple):
    """The hands that share the highest or the lowest expected tricks."""

    score: int
    hands: int
    example: int  # the highest of their masks


def _further(one: Extreme, other: Extreme, direction: int) -> Extreme:
    if one.score == other.score:
        return Extreme(one.score, one.hands + other.hands, max(one.example, other.example))
    return one if direction * one.score > direction * other.score else other


@dataclass(frozen=True, eq=False)
class Tally:
    counts: Array  # one element of COUNTS, as an array without axes
    best: Extreme
    worst: Extreme

    @classmethod
    def empty(cls) -> "Tally":
        beyond = TRICKS.most * TRICKS.search_steps + 1
        return cls(np.zeros((), COUNTS), Extreme(-1, 0, 0), Extreme(beyond, 0, 0))

    def __getitem__(self, field: str) -> Array:
        return self.counts[field]

    def __add__(self, other: "Tally") -> "Tally":
        counts = np.zeros((), COUNTS)
        for field in FIELDS:
            counts[field] = self[field] + other[field]
        best, worst = _further(self.best, other.best, 1), _further(self.worst, other.worst, -1)
        return Tally(counts, best, worst)

    def as_stored(self) -> dict[str, Any]:
        extremes = {"best": self.best._asdict(), "worst": self.worst._asdict()}
        return {field: self[field].tolist() for field in FIELDS} | extremes

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Tally":
        counts = np.zeros((), COUNTS)
        for field in FIELDS:
            counts[field] = np.array(stored[field], np.int64).reshape(COUNTS[field].shape)
        return cls(counts, Extreme(**stored["best"]), Extreme(**stored["worst"]))
