"""Running totals of a batch's rows, in integers so that chunks add up the same way in any run."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hazari._batch.judge.logged_points import PointsCheck, check_points
from hazari._batch.judge.mistakes import Stored, costliest, mistakes_at, packed
from hazari._batch.judge.solve import Analysis
from hazari._display.table import TYPE_OF_RANK
from hazari._errors import legible
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._kernels.data import Array
from hazari._kernels.play.dealt import costliest_of_each
from hazari._odds.margins import Mean

ERRORS_KEPT = 5
BARS_A_TRICK = 4  # in the histogram
_BARS = BARS_A_TRICK * TRICKS.most


@dataclass
class Totals:
    """Everything here is plain data, as a checkpoint stores it."""

    rows: int = 0
    bad: int = 0
    means: dict[str, Mean] = field(default_factory=dict)
    types: list[list[int]] = field(default_factory=lambda: [[0] * len(TYPES)] * 4)  # [trick][type]
    errors: list[dict[str, Any]] = field(default_factory=list)  # the first few
    mistakes: list[Stored] = field(default_factory=list)  # the costliest
    spoilt_deals: int = 0  # which a bad row keeps from being refereed
    partly_arranged: int = 0  # of the refereed deals
    histogram: list[int] = field(default_factory=lambda: [0] * _BARS)  # of expected tricks
    points: PointsCheck = field(default_factory=PointsCheck)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Totals":
        means = {name: Mean(**mean) for name, mean in stored["means"].items()}
        return replace(cls(**stored), means=means, points=PointsCheck(**stored["points"]))

    def add(self, later: "Totals", top: int) -> None:
        self.rows += later.rows
        self.bad += later.bad
        self.means |= {name: self.mean(name) + mean for name, mean in later.means.items()}
        self.types = np.add(self.types, later.types).tolist()
        self.errors = (self.errors + later.errors)[:ERRORS_KEPT]
        self.mistakes = costliest(self.mistakes + later.mistakes, top)
        self.spoilt_deals += later.spoilt_deals
        self.partly_arranged += later.partly_arranged
        self.histogram = np.add(self.histogram, later.histogram).tolist()
        self.points.add(later.points)

    def mean(self, name: str) -> Mean:
        return self.means.get(name, Mean())


def totals_of(analysis: Analysis, options: Options, origin: str) -> Totals:
    chunk, played, own = analysis.chunk, analysis.played, analysis.own
    good = (
        np.flatnonzero(analysis.is_good[own]) if analysis.faults else own
    )  # A slice copies nothing.
    types = [
        np.bincount(TYPE_OF_RANK.take(ranks[good]), minlength=len(TYPES))
        for ranks in played.splits.ranks.T
    ]
    bars = np.minimum((played.tricks[good] * BARS_A_TRICK).astype(np.int64), _BARS - 1)
    arranged = analysis.is_graded[analysis.in_play[analysis.is_whole & chunk.is_first]].sum(axis=1)
    return Totals(
        rows=chunk.count,
        bad=len(analysis.faults),
        means=_means(analysis, good, options),
        types=np.array(types).tolist(),
        errors=[
            {"line": int(chunk.lines[row]), "error": legible(origin + analysis.faults[row].cause)}
            for row in sorted(analysis.faults)[:ERRORS_KEPT]
        ],
        mistakes=_mistakes(analysis, options.top, origin),
        spoilt_deals=int(np.sum(chunk.is_first & chunk.deals.is_seated & ~analysis.is_whole)),
        partly_arranged=int(np.sum((arranged > 0) & (arranged < 4))),
        histogram=np.bincount(bars, minlength=_BARS).tolist(),
        points=check_points(analysis, options.rules, origin),
    )


def _mistakes(analysis: Analysis, top: int, origin: str) -> list[Stored]:
    chunk, losing = analysis.chunk, np.flatnonzero(analysis.loss[analysis.own] > 0)
    if not len(losing):
        return []
    # Twice as many are taken, as a deal may be logged twice.
    rows = losing[costliest_of_each(np.zeros(len(losing), int), analysis.loss[losing], 2 * top)]
    found = zip(rows.tolist(), mistakes_at(analysis, rows), strict=True)
    return [packed(each, chunk.id_at(row), chunk.player_at(row), origin) for row, each in found]


def _means(analysis: Analysis, good: Array | slice, options: Options) -> dict[str, Mean]:
    own = analysis.own
    means = {
        "tricks": _in_units(analysis.played.tricks[good], TRICKS),
        "points": _in_units(analysis.played.points[good], POINTS),
        "loss": _in_units(analysis.loss[own][analysis.is_graded[own]], options.objective),
    }
    seats = analysis.seats[own] * analysis.is_refereed[own]
    for seat in range(1, 5) if analysis.is_whole.any() else ():
        rows = np.flatnonzero(seats == seat)
        means[f"seat{seat}_tricks"] = Mean.of(analysis.tricks[rows])
        means[f"seat{seat}_points"] = Mean.of(analysis.points[rows])
    return means


def _in_units(values: Array, objective: Objective) -> Mean:
    return Mean.of(np.rint(values * objective.total_steps))
