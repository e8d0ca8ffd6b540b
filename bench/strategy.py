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
from hazari._census.store import SHIPPED, read_census
from hazari._census.summary import summary_of
from hazari._game.cards import VALUES
from hazari._game.options import checked_options
from hazari._game.rules import LOWEST_TROY, RANKS, STANDARD, TYPE_STARTS, TYPES, strengths, type_of
from hazari._odds.store import table_for

CHANCES = table_for(checked_options()).chances(None)
CENSUS = summary_of(read_census(SHIPPED))
PLOT = Path(__file__).parents[1] / "docs" / "win-chance.png"


def values_of(rank: int) -> str:
    return "-".join(VALUES[value].replace("T", "10") for value in strengths(STANDARD)[rank].values)


def name_of(rank: int) -> str:
    return f"{type_of(rank)} {values_of(rank)}"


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
        print(f"| {trick} |", " | ".join(map(name_of, ranks)), "|")


def percent(hands: int, of: int = comb(52, 13)) -> str:
    if hands == 0:
        return "never"
    return f"{100 * hands / of:.2f}" if hands * 20_000 >= of else "<0.01"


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
        print(f"| {name} | {percent(comb(52, 13) - hands)} |")


def types_played() -> None:
    print(
        "\n| played, in % of hands | trick 1 | trick 2 | trick 3 | trick 4 |\n|---|--:|--:|--:|--:|"
    )
    for name in reversed(TYPES):
        print(f"| {name} |", " | ".join(percent(group[name]) for group in CENSUS["types"]), "|")
    middles = (np.searchsorted(np.cumsum(ranks), CENSUS["hands"] / 2) for ranks in CENSUS["ranks"])
    print("| the median group |", " | ".join(map(name_of, middles)), "|")
    print("\n| pattern | hands, % |\n|---|--:|")
    for pattern in CENSUS["patterns"][:5]:
        print(f"| {', '.join(pattern['types'])} | {percent(pattern['hands'])} |")


def expected_tricks() -> None:
    print("\n| expected tricks | hands, % |\n|---|--:|")
    bounds = [0, 0.25, 0.5, 1, 1.5, 2, 3, 4.005]
    for low, high in pairwise(bounds):
        first, last = (round(bound / CENSUS["tricks_step"]) for bound in (low, high))
        print(f"| {low} to {high:.3g} | {percent(sum(CENSUS['by_tricks'][first:last]))} |")
    median = np.searchsorted(np.cumsum(CENSUS["by_tricks"]), CENSUS["hands"] / 2)
    print(f"\nMean {CENSUS['expected_tricks']:.4f}, median {median * CENSUS['tricks_step']:.2f}.")
    for name in ("best", "worst"):
        extreme = CENSUS[name]
        groups = " | ".join(map(" ".join, hazari.arrange(extreme["example"])))
        print(f"The {name}: {groups}, {extreme['expected_tricks']}, {extreme['hands']:,} hands.")


def broken_troys() -> None:
    print("\n| broken up, % | a hand's only troy | one of several | four of the value |")
    print("|---|--:|--:|--:|")
    for value, troy in zip(range(12, -1, -1), CENSUS["troys"], strict=True):
        ways = troy["only_troy"], troy["among_troys"], troy["only_four"]
        shares = " | ".join(percent(way["broken"], way["hands"]) for way in ways)
        print(f"| {values_of(LOWEST_TROY + value)} | {shares} |")


if __name__ == "__main__":
    plot()
    ranks_needed()
    types_held()
    types_played()
    expected_tricks()
    broken_troys()
