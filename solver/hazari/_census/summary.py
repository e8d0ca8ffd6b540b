"""A census as the command gives it, in JSON or in words. Field names are those of the JSON."""

from typing import Any

import numpy as np

from hazari._census.store import FORMAT_VERSION, Census
from hazari._census.tally import STEPS_PER_TRICK, TROY_FIELDS, Extreme, Tally
from hazari._game.cards import VALUES, cards_of, names_of
from hazari._game.objectives import TRICKS
from hazari._game.rules import TYPE_STARTS, TYPES
from hazari._game.shapes import name_of
from hazari._kernels.data import Array


def summary_of(census: Census) -> dict[str, Any]:
    total = census.total
    by_size = sorted(census.shapes.items(), key=lambda item: -item[1]["hands"])
    return {
        **_totals(total),
        "ranks": total["ranks"].tolist(),
        "types": [dict(zip(TYPES, counts, strict=True)) for counts in by_type(total).tolist()],
        "patterns": _patterns(total["patterns"]),
        "tricks_step": 1 / STEPS_PER_TRICK,
        "by_tricks": total["tricks"].tolist(),
        "troys": [_troy(total, value) for value in range(12, -1, -1)],
        "shapes": [{"shape": name_of(shape), **_totals(tally)} for shape, tally in by_size],
        **census.settings,
        "format_version": FORMAT_VERSION,
    }


def by_type(tally: Tally) -> Array:
    """Hands by [group, type]."""
    return np.add.reduceat(tally["ranks"], TYPE_STARTS, axis=1)


def _totals(tally: Tally) -> dict[str, Any]:
    counts = {field: int(tally[field]) for field in ("hands", "with_troy", "classes", "checked")}
    mean = int(tally["score"]) / (counts["hands"] * TRICKS.search_steps)
    extremes = {"best": _extreme(tally.best), "worst": _extreme(tally.worst)}
    return counts | {"expected_tricks": mean} | extremes


def _extreme(extreme: Extreme) -> dict[str, Any]:
    return {
        "expected_tricks": extreme.score / TRICKS.search_steps,
        "hands": extreme.hands,
        "example": names_of(cards_of(extreme.example)),
    }


def _patterns(counts: Array) -> list[dict[str, Any]]:
    """Those that occur, the commonest first."""
    found = sorted(np.argwhere(counts).tolist(), key=lambda types: -counts[*types])
    return [
        {"types": [TYPES[kind] for kind in types], "hands": int(counts[*types])} for types in found
    ]


def _troy(tally: Tally, value: int) -> dict[str, Any]:
    def held_as(field: str) -> dict[str, int]:
        kept, broken = tally[field][value].tolist()
        return {"hands": kept + broken, "broken": broken}

    return {"value": VALUES[value]} | {field: held_as(field) for field in TROY_FIELDS}
