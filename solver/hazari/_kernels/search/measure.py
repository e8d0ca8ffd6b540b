"""What arrangements can expect, in tricks and in points."""

from typing import Any, NamedTuple

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes, lane_numbers, lowest
from hazari._compiler.marks import inline, kernel, shared, traced
from hazari._compiler.tracing import View
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._kernels.convert import suits_of_words
from hazari._kernels.data import Array, Record, Splits, scratch_record
from hazari._kernels.odds.figures import expected_of
from hazari._kernels.odds.predict import BLOCK
from hazari._kernels.search.pruned import WORK, search_block
from hazari._kernels.search.weights import (
    CardPoints,
    SurveyedHand,
    Weights,
    honours_in,
    surveys_of,
    worths_of,
)

_TRICK_SCALE, _POINT_SCALE = (
    (objective.search_steps, objective.most) for objective in (TRICKS, POINTS)
)


class Measures(NamedTuple):
    """One kind of odds, as weights for each objective. Both survey the same of a hand."""

    tricks: Weights
    points: Weights

    def of(self, objective: Objective) -> Weights:
        weights: Weights = objective.payoff(self.tricks, self.points)
        return weights


class Measured(NamedTuple):
    """A row for each arrangement."""

    weights: Array  # uint16, by [row, tricks or points, trick]
    tricks: Array
    points: Array

    @classmethod
    def empty(cls, count: int) -> "Measured":
        return cls(np.empty((count, 2, 4), np.uint16), np.empty(count), np.empty(count))

    @property
    def chances(self) -> Array:
        """The chance of winning each trick, in search steps."""
        return self.weights[:, 0]


@traced
def _weigh(
    measures: Measures, surveys: View, surveyed: Lanes, splits: Any, out: View, first: Lanes
) -> None:
    hand = SurveyedHand(surveys, lowest(first + lane_numbers(), surveyed - 1))
    four_ranks = splits.ranks.load_rows(first, range(4))
    honours = honours_in(suits_of_words(splits.masks.load_rows(first, range(12, 16))))
    points = worths_of(measures.points, hand, four_ranks, honours)
    if isinstance(measures.points, CardPoints):  # It has worked out the chances on its way.
        chances = [worth.chance for worth in points]
    else:
        chances = [worth.weight for worth in worths_of(measures.tricks, hand, four_ranks, honours)]
    out.store_rows(first, range(8), [*chances, *(worth.weight for worth in points)])


@shared
def measure_surveyed(
    measures: Measures, surveys: Record, surveyed: int, splits: Splits, out: Measured
) -> None:
    """One arrangement of each of the `surveyed` hands, or any number of them if there is one."""
    for first in range(0, len(splits.masks), WIDTH):
        _weigh(measures, surveys, surveyed, splits, out.weights, first)
    for row in range(len(splits.masks)):
        tricks = points = 0
        for trick in range(4):
            tricks += out.weights[row, 0, trick]
            points += out.weights[row, 1, trick]
        out.tricks[row] = expected_of(tricks, *_TRICK_SCALE)
        out.points[row] = expected_of(points, *_POINT_SCALE)


def measure(measures: Measures, splits: Splits) -> Measured:
    out = Measured.empty(len(splits.masks))
    for first in range(0, len(splits.masks), BLOCK):
        some, their_out = _block_of(Splits(*map(np.ascontiguousarray, splits)), out, first)
        surveys = surveys_of(measures.tricks, some.hands)
        measure_surveyed(measures, surveys, len(some.masks), some, their_out)
    return out


@inline
def _block_of(splits: Splits, out: Measured, first: int) -> tuple[Splits, Measured]:
    rows = slice(first, first + BLOCK)
    some = Splits(splits.masks[rows], splits.ranks[rows])
    return some, Measured(out.weights[rows], out.tricks[rows], out.points[rows])


@kernel
def solve_rows(
    lookup: Record,
    weights: Weights,
    measures: Measures,
    work: Record,
    hands: Array,
    best: Splits,
    out: Measured,
) -> None:
    """Each block is measured straight after its search, so its hands are surveyed only once."""
    for first in range(0, len(hands), BLOCK):
        some, their_out = _block_of(best, out, first)
        search_block(lookup, weights, work, hands[first : first + BLOCK], some)
        measure_surveyed(measures, work.surveys, len(some.masks), some, their_out)


def search_and_measure(
    lookup: Record, measures: Measures, objective: Objective, hands: Array
) -> tuple[Splits, Measured]:
    """The best partition of each hand by the pruned search, and what it can expect."""
    best, out = Splits.empty(len(hands)), Measured.empty(len(hands))
    weights, work = measures.of(objective), scratch_record(WORK)
    solve_rows(lookup, weights, measures, work, np.ascontiguousarray(hands), best, out)
    return best, out
