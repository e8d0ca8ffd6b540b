"""How often a fair log names a favoured player, by simulation. It must be under 1 run in 1,000.

Each deal gives its four hands their places by strength in a random order, as a fair shuffle does.
"""

import numpy as np

from hazari._batch.judge.fairness import favoured_among
from inputs import sized

# Players, deals a player, and runs.
LOGS = [(4, 12, 10_000), (4, 1000, 10_000), (1_000_000, 16, 1000)]
_ORDERS = 2 * np.array([order for order in np.ndindex(4, 4, 4, 4) if len({*order}) == 4], np.int8)


def names_somebody(rng: np.random.Generator, players: int, deals: int) -> bool:
    orders = rng.integers(len(_ORDERS), size=(deals, players // 4), dtype=np.int8)
    strengths = _ORDERS.take(orders, axis=0).sum(axis=0, dtype=np.int16).ravel()
    return bool(favoured_among(np.full(players, deals), strengths.astype(np.int64)))


def main() -> None:
    rng = np.random.default_rng(0)
    print("| players | deals each | runs | that name somebody |\n|--:|--:|--:|--:|")
    for players, deals, runs in LOGS:
        alarms = sum(names_somebody(rng, players, deals) for _ in range(sized(runs)))
        print(f"| {players:,} | {deals:,} | {sized(runs):,} | {alarms} |", flush=True)


if __name__ == "__main__":
    main()
