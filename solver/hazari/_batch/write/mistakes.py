"""Costly arrangements: as a checkpoint keeps them, and as a summary shows them."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from hazari._answers.describe import played_groups
from hazari._batch.solve import Analysis
from hazari._display.moves import moved_cards, suited_like
from hazari._errors import legible
from hazari._game.grading import grade
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._game.wording import lost
from hazari._kernels.data import Splits
from hazari._results import PlayedGroup

Stored = dict[str, Any]
PlayedGroups = tuple[PlayedGroup, ...]

_SIDES = ("played", "best")


@dataclass(frozen=True)
class RowMistake:
    source: str | None  # where there are several files or sheets
    line: int
    id: str | None
    seat: int | None
    loss: float
    loss_margin: float | None
    played: PlayedGroups
    best: PlayedGroups
    grade: str
    player: str | None = None

    @property
    def place(self) -> str:
        parts = (
            self.source,
            f"line {self.line}",
            self.id and f"id {self.id[:60]}",
            self.seat and f"seat {self.seat}",
        )
        return legible(", ".join(part for part in parts if part))

    def verdict(self, objective: str) -> str:
        return f"{self.grade.capitalize()}, {lost(self.loss, self.loss_margin, objective)}"

    def nearest_best(self) -> tuple[PlayedGroups, frozenset[str]]:
        """The best with no idle swap of suits, and the cards that change company to make it."""
        played = [group.cards for group in self.played]
        best = suited_like([group.cards for group in self.best], played)
        groups = (replace(old, cards=tuple(new)) for old, new in zip(self.best, best, strict=True))
        return tuple(groups), moved_cards(played, best)


def costliest(mistakes: list[Stored], top: int) -> list[Stored]:
    """The `top` mistakes that lose most. Of equal ones, the earliest comes first."""
    return sorted(mistakes, key=lambda mistake: -mistake["loss"])[:top]


def packed_mistake(analysis: Analysis, row: int, origin: str) -> Stored:
    """A row's mistake, with each arrangement as masks and ranks, which are small to keep."""
    hands, margins = analysis.hands, analysis.played.loss_margin
    return {
        "source": origin.removesuffix(": ") or None,
        "line": int(hands.lines[row]),
        "id": hands.id_at(row),
        "seat": int(hands.seats[row]) or None,
        "loss": float(analysis.loss[row]),
        "loss_margin": None if margins is None else float(margins[row]),
        "played": [array[row].tolist() for array in analysis.played.splits],
        "best": [array[row].tolist() for array in analysis.best.splits],
    }


def unpacked(packed: Stored, rules: Rules) -> Stored:
    def groups(masks: list[int], ranks: list[int]) -> list[Stored]:
        split = Splits(np.array(masks, np.int64), np.array(ranks, np.int16))
        return [asdict(group) for group in played_groups(rules, split)]

    return packed | {side: groups(*packed[side]) for side in _SIDES}


def row_mistake(stored: Stored, options: Options) -> RowMistake:
    groups: Stored = {
        side: tuple(
            PlayedGroup(tuple(group["cards"]), group["type"], group["rank"])
            for group in stored[side]
        )
        for side in _SIDES
    }
    word = grade(stored["loss"], options.objective.name, stored["loss_margin"])
    return RowMistake(**stored | groups, grade=word)
