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
from hazari._kernels.data import Array, Record, Splits
from hazari._results import PlayedGroup

Stored = dict[str, Any]
PlayedGroups = tuple[PlayedGroup, ...]

_SIDES = ("played", "best")
MISTAKE = np.dtype(
    [
        ("line", "<i8"),
        ("seat", "i1"),
        ("loss", "<f8"),
        ("loss_margin", "<f8"),  # NaN without samples
        ("masks", "<i8", (len(_SIDES), 4)),
        ("ranks", "<i2", (len(_SIDES), 4)),
    ]
)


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


def mistakes_at(analysis: Analysis, rows: Array) -> Array:
    """Some rows' mistakes, as an array of MISTAKE."""
    found, margins = np.zeros(len(rows), MISTAKE), analysis.played.loss_margin
    found["line"], found["seat"] = analysis.hands.lines[rows], analysis.hands.seats[rows]
    found["loss"] = analysis.loss[rows]
    found["loss_margin"] = np.nan if margins is None else margins[rows]
    for side, verdicts in enumerate((analysis.played, analysis.best)):
        found["masks"][:, side], found["ranks"][:, side] = verdicts.splits.at(rows)
    return found


def packed(mistake: Record, row_id: str | None, origin: str) -> Stored:
    """A mistake as plain data, with each arrangement still as masks and ranks."""
    margin = float(mistake["loss_margin"])
    sides = zip(_SIDES, mistake["masks"].tolist(), mistake["ranks"].tolist(), strict=True)
    return {
        "source": origin.removesuffix(": ") or None,
        "line": int(mistake["line"]),
        "id": row_id,
        "seat": int(mistake["seat"]) or None,
        "loss": float(mistake["loss"]),
        "loss_margin": None if np.isnan(margin) else margin,
    } | {side: [masks, ranks] for side, masks, ranks in sides}


def unpacked(mistake: Stored, rules: Rules) -> Stored:
    def groups(masks: list[int], ranks: list[int]) -> list[Stored]:
        split = Splits(np.array(masks, np.int64), np.array(ranks, np.int16))
        return [asdict(group) for group in played_groups(rules, split)]

    return mistake | {side: groups(*mistake[side]) for side in _SIDES}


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
