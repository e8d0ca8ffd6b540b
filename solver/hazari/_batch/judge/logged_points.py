"""Checking the points that a log gives against the referee's."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hazari._answers.legality import in_playing_order
from hazari._batch.judge.solve import Analysis, splits_at
from hazari._game import house_rules
from hazari._game.rules import Rules
from hazari._kernels.data import Splits
from hazari._kernels.play.referee import play_deals

DIFFERENCES_KEPT = 3


@dataclass
class PointsCheck:
    """Plain data, as a checkpoint stores it. Only wholly arranged deals can be checked."""

    is_logged: bool = False
    checked: int = 0
    differ: int = 0
    first: list[dict[str, Any]] = field(default_factory=list)
    differ_under: dict[str, int] = field(default_factory=dict)  # by a change of one house rule

    def add(self, later: "PointsCheck") -> None:
        self.is_logged |= later.is_logged
        self.checked += later.checked
        self.differ += later.differ
        self.first = (self.first + later.first)[:DIFFERENCES_KEPT]
        for change, count in later.differ_under.items():
            self.differ_under[change] = self.differ_under.get(change, 0) + count

    @property
    def rules_that_explain(self) -> list[str]:
        return [change for change, count in self.differ_under.items() if self.differ and not count]


def check_points(analysis: Analysis, rules: Rules, origin: str) -> PointsCheck:
    chunk, deals = analysis.chunk, analysis.chunk.deals
    if deals.points is None:
        return PointsCheck()
    is_checked = analysis.is_whole & chunk.is_first & (deals.points >= 0).all(axis=1)
    is_checked &= analysis.is_graded[deals.hands].all(axis=1)
    in_play, logged = analysis.in_play[is_checked], np.empty((is_checked.sum(), 4), np.int64)
    np.put_along_axis(logged, deals.turns[is_checked], deals.points[is_checked], axis=1)
    wrong = np.flatnonzero((analysis.points[in_play] != logged).any(axis=1))
    first = []
    for deal in wrong[:DIFFERENCES_KEPT]:
        row = int(in_play[deal].min())
        first.append(
            {
                "source": origin.removesuffix(": ") or None,
                "line": int(chunk.lines[row]),
                "id": chunk.id_at(row),
                "logged": logged[deal].tolist(),
                "refereed": analysis.points[in_play[deal]].tolist(),
            }
        )
    played, differ_under = splits_at(analysis.played.splits, in_play), {}
    for change, other in _with_one_change(rules):
        points = play_deals(
            other, played if other.a23 == rules.a23 else _ranked(other, played)
        ).points
        differ_under[change] = int(np.count_nonzero((points != logged).any(axis=1)))
    return PointsCheck(True, len(logged), len(wrong), first, differ_under)


def _ranked(rules: Rules, deals: Splits) -> Splits:
    return in_playing_order(rules, deals.masks.reshape(-1, 4)).shaped(-1, 4)


def _with_one_change(rules: Rules) -> Iterator[tuple[str, Rules]]:
    """Each in words. A free fourth changes what is legal, but not who takes a trick."""
    for rule, value in house_rules.settings(rules):
        if rule.of_the_deal and rule.keyword != "free_fourth":
            for other in (rule.standard, *rule.choices) if rule.choices else (False, True):
                flag = f"{rule.flag} {value if other == rule.standard else other}"
                flag = flag if rule.choices else rule.flag
                setting: dict[str, Any] = {rule.keyword: other}
                if other != value:
                    yield (
                        f"without {flag}" if other == rule.standard else f"with {flag}",
                        replace(rules, **setting),
                    )
