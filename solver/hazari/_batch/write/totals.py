"""Running totals of a batch, in integers so that chunks add up the same way in any run."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hazari._batch.names import LONGEST_NAME
from hazari._batch.solve import Analysis
from hazari._batch.write.fairness import dealt_in
from hazari._batch.write.mistakes import Stored, costliest, mistakes_at, packed, unpacked
from hazari._display.table import TYPE_OF_RANK
from hazari._errors import printable
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._kernels.data import Array
from hazari._odds.margins import Mean

ERRORS_KEPT = 5
BARS_A_TRICK = 4  # in the histogram
_BARS = BARS_A_TRICK * TRICKS.most
_FIRST_FIELDS = {"rows", "bad", "means", "types", "errors", "mistakes"}


@dataclass
class Totals:
    """Everything here is plain data, as a checkpoint stores it."""

    rows: int = 0
    bad: int = 0
    means: dict[str, Mean] = field(default_factory=dict)
    types: list[list[int]] = field(default_factory=lambda: [[0] * len(TYPES)] * 4)  # [trick][type]
    errors: list[dict[str, Any]] = field(default_factory=list)  # the first few
    mistakes: list[dict[str, Any]] = field(default_factory=list)  # the costliest
    spoilt_deals: int = 0  # which a bad row keeps from being refereed
    histogram: list[int] = field(default_factory=lambda: [0] * _BARS)  # of expected tricks
    dealt: list[list[int]] = field(default_factory=lambda: [[0] * 52] * 4)  # as `dealt_in` gives

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Totals":
        """An older checkpoint lacks the later fields, which are then counted from its rows."""
        if not stored.keys() >= _FIRST_FIELDS:
            raise KeyError("totals")
        means = {name: Mean(**mean) for name, mean in stored["means"].items()}
        return replace(cls(**stored), means=means)

    def add(self, later: "Totals", top: int) -> None:
        self.rows += later.rows
        self.bad += later.bad
        self.means |= {name: self.mean(name) + mean for name, mean in later.means.items()}
        self.types = np.add(self.types, later.types).tolist()
        self.errors = (self.errors + later.errors)[:ERRORS_KEPT]
        self.mistakes = costliest(self.mistakes + later.mistakes, top)
        self.spoilt_deals += later.spoilt_deals
        self.histogram = np.add(self.histogram, later.histogram).tolist()
        self.dealt = np.add(self.dealt, later.dealt).tolist()

    def mean(self, name: str) -> Mean:
        return self.means.get(name, Mean())


def totals_of(analysis: Analysis, options: Options, origin: str) -> Totals:
    played = analysis.played
    good = slice(None) if analysis.is_good.all() else analysis.is_good  # A slice copies nothing.
    means = means_of(
        options,
        expected_tricks=played.tricks[good],
        expected_points=played.points[good],
        loss=analysis.loss[analysis.is_graded],
        tricks=analysis.tricks[analysis.is_refereed],
        points=analysis.points[analysis.is_refereed],
    )
    types = [
        np.bincount(TYPE_OF_RANK.take(ranks[good]), minlength=len(TYPES))
        for ranks in played.splits.ranks.T
    ]
    losing = np.flatnonzero(analysis.loss > 0)
    worst = losing[np.argsort(-analysis.loss[losing], kind="stable")[: options.top]]
    return Totals(
        rows=len(analysis.is_good),
        bad=len(analysis.faults),
        means=means,
        types=np.array(types).tolist(),
        errors=[_error(analysis, row, origin) for row in sorted(analysis.faults)[:ERRORS_KEPT]],
        mistakes=[_mistake(analysis, row, options, origin) for row in worst],
        spoilt_deals=count_spoilt_deals(analysis.hands.seats, ~analysis.is_good),
        histogram=histogram_of(played.tricks[good]),
        dealt=dealt_in(analysis.hands),
    )


def _error(analysis: Analysis, row: int, origin: str) -> dict[str, Any]:
    _, cause = analysis.faults[row]
    return {"line": int(analysis.hands.lines[row]), "error": printable(origin + cause)}


def _mistake(analysis: Analysis, row: int, options: Options, origin: str) -> Stored:
    (found,) = mistakes_at(analysis, np.array([row]))
    mistake = unpacked(packed(found, analysis.hands.id_at(row), origin), options.rules)
    players = analysis.hands.players
    name = None if players is None else players[int(row)].as_py()
    return mistake | {"player": name[:LONGEST_NAME]} if name else mistake


def count_spoilt_deals(seats: Array, is_bad: Array) -> int:
    return int(is_bad[seats > 0].reshape(-1, 4).any(axis=1).sum()) if is_bad.any() else 0


def histogram_of(expected_tricks: Array) -> list[int]:
    """A bar holds its lower edge, and the last its upper one too."""
    bars = np.minimum((expected_tricks * BARS_A_TRICK).astype(np.int64), _BARS - 1)
    return [*map(int, np.bincount(bars, minlength=_BARS))]


def means_of(
    options: Options,
    expected_tricks: Array,
    expected_points: Array,
    loss: Array,
    tricks: Array,
    points: Array,
) -> dict[str, Mean]:
    """The arguments are the result's columns of those names, without their empty cells."""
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
