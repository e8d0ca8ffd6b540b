"""The plot and the tables of docs/strategy.md.

python bench/strategy.py
"""

from functools import reduce
from itertools import pairwise
from math import comb
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import hazari
from hazari._game.cards import VALUES
from hazari._game.options import checked_options
from hazari._game.rules import LOWEST_TROY, RANKS, STANDARD, TYPE_STARTS, TYPES, strengths, type_of
from hazari._odds.margins import Mean
from hazari._odds.store import table_for
from inputs import random_cards
from strength import percent

CHANCES = table_for(checked_options()).chances(None)
PLOT = Path(__file__).parents[1] / "docs" / "win-chance.png"


def values_of(rank: int) -> str:
    return "-".join(VALUES[value].replace("T", "10") for value in strengths(STANDARD)[rank].values)


def plot() -> None:
    """A panel a type, or the 37 ranks that decide most tricks would be a sliver."""
    page, panels = plt.subplots(1, len(TYPES), sharey=True, figsize=(9, 3.8), layout="constrained")
    for panel, name, (start, stop) in zip(
        panels, TYPES, pairwise([*TYPE_STARTS, RANKS]), strict=True
    ):
        for trick, style in enumerate(("-", "--", "-.", ":")):
            panel.plot(
                range(start, stop),
                100 * CHANCES[trick, start:stop],
                style,
                lw=2,
                label=f"trick {trick + 1}",
            )
        panel.set_xticks([start, stop - 1], [values_of(start), values_of(stop - 1)], rotation=90)
        panel.set_title(name)
        panel.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("chance of winning, %")
    panels[0].legend(loc="upper left")
    page.savefig(PLOT, dpi=100, metadata={"Software": None})


def ranks_needed() -> None:
    print("| trick | to win 1 in 4 | to win half | to win 9 in 10 |\n|---|---|---|---|")
    for trick, chances in enumerate(CHANCES, 1):
        ranks = np.searchsorted(chances, [0.25, 0.5, 0.9])
        print(
            f"| {trick} |", " | ".join(f"{type_of(rank)} {values_of(rank)}" for rank in ranks), "|"
        )


def ways_to_deal(parts: list[np.ndarray]) -> int:
    """The ways to take 13 cards, given each part's ways to take 0, 1, 2 and so on."""
    return int(reduce(np.convolve, parts, np.ones(1, np.int64))[13:14].sum())


def types_held() -> None:
    """By combinatorics. A set of values is plain if it holds no sequence."""
    sequences = [sum(1 << value for value in values) for values in STANDARD.sequences()]
    plain = [held.bit_count() for held in range(8192) if all(run & ~held for run in sequences)]
    one_to_four = np.array([0, 4, 6, 4, 1])
    without = {
        "a troy": ways_to_deal([np.array([1, 4, 6])] * 13),
        "a colour run": ways_to_deal([np.bincount(plain)] * 4),
        "a run or a colour run": sum(ways_to_deal([one_to_four] * size) for size in plain),
        "a pair": 4**13,
    }
    print("\n| a hand can make | hands, % |\n|---|--:|")
    for name, hands in without.items():
        print(f"| {name} | {100 - 100 * hands / comb(52, 13):.2f} |")


def broken_troys() -> None:
    hands = random_cards(1_000_000)
    counts = (hands[:, :, None] // 4 == np.arange(13)).sum(axis=1)
    lone = (counts.max(axis=1) == 3) & ((counts == 3).sum(axis=1) == 1)
    broken = hazari.solve_many(hands[lone]).ranks[:, 0] < LOWEST_TROY
    print("\n| a hand's only troy | broken up, % |\n|---|--:|")
    for value in range(12, -1, -1):
        share = Mean.of(broken[counts[lone].argmax(axis=1) == value])
        print(f"| {values_of(LOWEST_TROY + value)} | {percent(share)} |")


if __name__ == "__main__":
    plot()
    ranks_needed()
    types_held()
    broken_troys()
