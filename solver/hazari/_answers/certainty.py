"""Which tricks cannot be lost. No number of samples shows that, so it is proved from the cards."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from hazari._game.cards import mask_of
from hazari._game.rules import RANKS, Rules, strengths


def is_certain(hand: int, rules: Rules, seat: int | None, trick: int, rank: int) -> bool:
    """To play a rank in the nth trick, an opponent needs n disjoint groups at least as strong."""
    needed = 1 if trick == 3 and rules.free_fourth else trick + 1
    threat = _threats(hand, rules)[needed - 1]
    plays_last = trick == 0 and seat == 4
    return rank > threat or (plays_last and rank == threat)


@lru_cache(maxsize=1)
def _threats(hand: int, rules: Rules) -> list[int]:
    """The highest rank that 1, 2, 3 and 4 disjoint groups of unseen cards can all reach."""
    threats: list[int] = []
    stronger: list[int] = []
    triples = _unseen_triples(hand, rules)
    while len(threats) < 4:
        rank, triple = next(triples)
        if _holds_disjoint(stronger, len(threats), triple):
            threats.append(rank)
        stronger.append(triple)
    return threats


def _unseen_triples(hand: int, rules: Rules) -> Iterator[tuple[int, int]]:
    """Ranks and masks, strongest first."""
    for rank in reversed(range(RANKS)):
        values, suited = strengths(rules)[rank]
        triples = {
            mask_of({4 * value + suit for value, suit in zip(values, suits, strict=True)})
            for suits in product(range(4), repeat=3)
            if (len(set(suits)) == 1) == suited
        }
        yield from (
            (rank, cards) for cards in triples if cards.bit_count() == 3 and not cards & hand
        )


def _holds_disjoint(triples: list[int], count: int, used: int) -> bool:
    return count == 0 or any(
        not triple & used and _holds_disjoint(triples[:index], count - 1, used | triple)
        for index, triple in enumerate(triples)
    )
