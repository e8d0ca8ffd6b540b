"""Which tricks cannot be lost. No number of samples shows that, so it is proved from the cards.

To play a rank in the nth trick, an opponent needs n disjoint groups at least as strong. Thirteen
cards spoil the troys of six values at most, so the best n are always the n highest unseen troys.
Nobody can equal a troy, so neither the seat nor any rule about ties matters.
"""

from functools import lru_cache

from hazari._game.cards import EVERY_SUIT
from hazari._game.rules import LOWEST_TROY, Rules


def is_certain(hand: int, rules: Rules, trick: int, rank: int) -> bool:
    needed = 1 if trick == 3 and rules.free_fourth else trick + 1
    return rank >= LOWEST_TROY and rank > _threats(hand)[needed - 1]


@lru_cache(maxsize=1)
def _threats(hand: int) -> list[int]:
    """The ranks of the troys among the unseen cards, highest first."""
    values = reversed(range(13))
    return [LOWEST_TROY + value for value in values if (hand >> value & EVERY_SUIT).bit_count() < 2]
