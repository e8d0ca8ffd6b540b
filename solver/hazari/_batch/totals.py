"""Running totals of a batch, in integers so that chunks add up the same way in any run."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from hazari._answers.describe import played_groups
from hazari._batch.analyse import Analysis
from hazari._batch.write.result_table import TYPE_OF_RANK
from hazari._errors import printable
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._kernels.data import Array
from hazari._odds.margins import Mean

ERRORS_KEPT = 5


@dataclass
class Totals:
    """Everything here is plain data, as a checkpoint stores it."""

    rows: int = 0
    bad: int = 0
    means: dict[str, Mean] = field(default_factory=dict)
    types: list[list[int]] = field(default_factory=lambda: [[0] * len(TYPES)] * 4)  # [trick][type]
    errors: list[dict[str, Any]] = field(default_factory=list)  # the first few
    mistakes: list[dict[str, Any]] = field(default_factory=list)  # the costliest

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Totals":
        if stored.keys() != vars(cls()).keys():
            raise KeyError("totals")
        means = {name: Mean(**mean) for name, mean in stored["means"].items()}
        return replace(cls(**stored), means=means)

    def add(self, later: "Totals", top: int) -> None:
        self.rows += later.rows
        self.bad += later.bad
        self.means |= {name: self.mean(name) + mean for name, mean in later.means.items()}
        self.types = np.add(self.types, later.types).tolist()
        self.errors = (self.errors + later.errors)[:ERRORS_KEPT]
        self.mistakes = sorted(self.mistakes + later.mistakes, key=lambda each: -each["loss"])[:top]

    def mean(self, name: str) -> Mean:
        return self.means.get(name, Mean())


def totals_of(analysis: Analysis, options: Options, origin: str) -> Totals:
    played, lines = analysis.played, analysis.parsed.lines
    good = slice(None) if analysis.good.all() else analysis.good  # A slice copies nothing.
    means = means_of(
        options,
        *(played.tricks[good], played.points[good], analysis.loss[analysis.graded]),
        *(analysis.tricks[analysis.refereed], analysis.points[analysis.refereed]),
    )
    types = [
        np.bincount(TYPE_OF_RANK.take(ranks[good]), minlength=len(TYPES))
        for ranks in played.splits.ranks.T
    ]
    errors = [
        {"line": int(lines[row]), "error": printable(origin + analysis.faults[row][1])}
        for row in sorted(analysis.faults)[:ERRORS_KEPT]
    ]
    losing = np.flatnonzero(analysis.loss > 0)
    costliest = losing[np.argsort(-analysis.loss[losing], kind="stable")[: options.top]]
    mistakes = [_mistake(analysis, row, options, origin) for row in costliest]
    return Totals(
        len(lines), len(analysis.faults), means, np.array(types).tolist(), errors, mistakes
    )


def means_of(
    options: Options,
    expected_tricks: Array,
    expected_points: Array,
    loss: Array,
    tricks: Array,
    points: Array,
) -> dict[str, Mean]:
    """From the result's columns of these names, without their empty cells."""
    means = {
        "tricks": _in_units(expected_tricks, TRICKS),
        "points": _in_units(expected_points, POINTS),
        "loss": _in_units(loss, options.objective),
    }
    for name, won in (("tricks", tricks), ("points", points)):
        by_seat = won.reshape(-1, 4).T
        means |= {f"seat{seat}_{name}": Mean.of(values) for seat, values in enumerate(by_seat, 1)}
    return means


def _in_units(values: Array, objective: Objective) -> Mean:
    return Mean.of(np.rint(values * objective.total_steps))


def _mistake(analysis: Analysis, row: int, options: Options, origin: str) -> dict[str, Any]:
    parsed, margins = analysis.parsed, analysis.played.loss_margin
    played, best = (
        [asdict(group) for group in played_groups(options.rules, each.splits.at(row))]
        for each in (analysis.played, analysis.best)
    )
    return {
        "source": origin.removesuffix(": ") or None,
        "line": int(parsed.lines[row]),
        "id": parsed.ids[row] if parsed.ids else None,
        "seat": int(parsed.seats[row]) or None,
        "loss": float(analysis.loss[row]),
        "loss_margin": None if margins is None else float(margins[row]),
        "played": played,
        "best": best,
    }
