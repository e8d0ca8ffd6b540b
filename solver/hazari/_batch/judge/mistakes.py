"""Costly arrangements: as a checkpoint keeps them, and as a summary shows them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hazari._answers.describe import groups_of_each
from hazari._batch.judge.solve import Analysis, splits_at
from hazari._display.moves import moved_cards, suited_like
from hazari._errors import legible
from hazari._game.grading import grade
from hazari._game.options import Options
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


def place_of(source: str | None, line: int, row_id: str | None) -> str:
    parts = source, f"line {line}", row_id and f"id {row_id[:60]}"
    return legible(", ".join(part for part in parts if part))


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
        return place_of(self.source, self.line, self.id) + (
            f", seat {self.seat}" if self.seat else ""
        )

    def verdict(self, objective: str) -> str:
        return f"{self.grade.capitalize()}, {lost(self.loss, self.loss_margin, objective)}"

    def nearest_best(self) -> tuple[PlayedGroups, frozenset[str]]:
        """The best with no idle swap of suits, and the cards that must move to make it."""
        played = [group.cards for group in self.played]
        best = suited_like([group.cards for group in self.best], played)
        groups = (replace(old, cards=tuple(new)) for old, new in zip(self.best, best, strict=True))
        return tuple(groups), moved_cards(played, best)


def costliest(mistakes: list[Stored], top: int) -> list[Stored]:
    """The `top` that lose most. Of equal ones the earliest comes first, and a repeat not at all."""
    distinct: dict[object, Stored] = {}
    for place, mistake in enumerate(mistakes):
        same = (mistake["id"], mistake["player"], *mistake["played"][0]) if mistake["id"] else place
        distinct.setdefault(same, mistake)
    return sorted(distinct.values(), key=lambda mistake: -mistake["loss"])[:top]


def mistakes_at(analysis: Analysis, rows: Array) -> Array:
    """Some rows' mistakes, as an array of MISTAKE."""
    found, margins = np.zeros(len(rows), MISTAKE), analysis.played.loss_margin
    found["line"], found["seat"] = analysis.chunk.lines[rows], analysis.seats[rows]
    found["loss"] = analysis.loss[rows]
    found["loss_margin"] = np.nan if margins is None else margins[rows]
    for side, verdicts in enumerate((analysis.played, analysis.best)):
        found["masks"][:, side], found["ranks"][:, side] = splits_at(verdicts.splits, rows)
    return found


def packed(mistake: Record, row_id: str | None, player: str | None, origin: str) -> Stored:
    """A mistake as plain data, with each arrangement still as masks and ranks."""
    margin = float(mistake["loss_margin"])
    sides = zip(_SIDES, mistake["masks"].tolist(), mistake["ranks"].tolist(), strict=True)
    return {
        "source": origin.removesuffix(": ") or None,
        "line": int(mistake["line"]),
        "id": row_id,
        "player": player,
        "seat": int(mistake["seat"]) or None,
        "loss": float(mistake["loss"]),
        "loss_margin": None if np.isnan(margin) else margin,
    } | {side: [masks, ranks] for side, masks, ranks in sides}


def row_mistakes(stored: list[Stored], options: Options) -> tuple[RowMistake, ...]:
    def groups_on(side: str) -> list[PlayedGroups]:
        masks, ranks = zip(*(each[side] for each in stored), strict=True)
        return groups_of_each(
            options.rules, Splits(np.array(masks, np.int64), np.array(ranks, np.int16))
        )

    if not stored:
        return ()
    return tuple(
        RowMistake(
            **each | {"played": played, "best": best},
            grade=grade(each["loss"], options.objective.name, each["loss_margin"]),
        )
        for each, played, best in zip(stored, *map(groups_on, _SIDES), strict=True)
    )
