"""Rewrite slowest_hands.txt: take the slowest of many random hands, and swap cards to slow them.

python bench/find_slowest.py
"""

from functools import partial

import numpy as np

from hazari._compiler.lanes import WIDTH
from hazari._game.cards import text_of
from hazari._game.options import checked_options
from hazari._kernels.convert import masks_of_rows
from hazari._odds.players import master_player
from hazari._odds.store import table_for
from inputs import SLOWEST_HANDS, random_cards, rounds, sized
from timing import seconds

KEPT = sized(20)
TABLE = table_for(checked_options())


def cost(hand: tuple[int, ...]) -> float:
    """Of enough copies to fill the lanes, and to outweigh the call."""
    copies = masks_of_rows(np.array([hand])).repeat(4 * WIDTH)
    search = partial(master_player(TABLE), copies)
    return min(seconds(search) for _ in range(3))


def climb(hand: tuple[int, ...]) -> tuple[int, ...]:
    for _ in range(rounds(8)):
        unseen = set(range(52)) - set(hand)
        swaps = [
            (*hand[:place], card, *hand[place + 1 :]) for place in range(13) for card in unseen
        ]
        hand = max([hand, *swaps], key=cost)
    return tuple(sorted(hand, reverse=True))


def main() -> None:
    starts = sorted(map(tuple, random_cards(100_000).tolist()), key=cost)[-2 * KEPT :]
    slowest = sorted(set(map(climb, starts)), key=cost, reverse=True)[:KEPT]
    lines = [
        "# The slowest hands known for the pruned search, from find_slowest.py.",
        *map(text_of, slowest),
    ]
    SLOWEST_HANDS.write_text("\n".join(lines) + "\n")
    print(f"Wrote {SLOWEST_HANDS.name}. The slowest is {text_of(slowest[0])}.")


if __name__ == "__main__":
    main()
