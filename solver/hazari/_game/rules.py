"""The rules as one frozen value, and the order of strengths that follows from it."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, wraps
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from hazari._game.house_rules import HouseRules, declared, short_name

TYPES = ("indi", "pair", "colour", "run", "colour run", "troy")
TYPE_STARTS = (0, 274, 430, 704, 716, 728)
_, LOWEST_PAIR, LOWEST_COLOUR, LOWEST_RUN, LOWEST_COLOUR_RUN, LOWEST_TROY = TYPE_STARTS
RANKS = 741
PARTITIONS = 200_200

# How many of the other eleven sequences A-2-3 beats.
_A23_PLACES = {"second": 10, "top": 11, "bottom": 0}

Values = tuple[int, ...]
Result = TypeVar("Result")


class Strength(NamedTuple):
    """What all triples of one rank have in common."""

    values: Values
    suited: bool


@dataclass(frozen=True)
class Rules(HouseRules):
    """What a choice of house rules means for the game."""

    @property
    def name(self) -> str:
        return short_name(self)

    @property
    def fourth_allowance(self) -> int:
        """By how many ranks the four-card group may exceed the third group."""
        return RANKS if self.free_fourth else 0

    def sequences(self) -> list[Values]:
        """The twelve sequences, weakest first."""
        sequences: list[Values] = [(low + 2, low + 1, low) for low in range(11)]
        sequences.insert(_A23_PLACES[self.a23], (12, 1, 0))
        return sequences


STANDARD = Rules()


@lru_cache(maxsize=64)
def of_the_deal(rules: Rules) -> Rules:
    """Reset the rules of the match to their standard, as tables and odds do not depend on them."""
    standard: dict[str, Any] = {
        rule.keyword: rule.standard for rule in declared() if not rule.of_the_deal
    }
    return replace(rules, **standard)


def cached_by_rules(function: Callable[[Rules], Result]) -> Callable[[Rules], Result]:
    """Keep one result for each way to play a deal, however many targets are asked for."""
    cached = cache(function)

    @wraps(function)
    def for_rules(rules: Rules) -> Result:
        return cached(of_the_deal(rules))

    return for_rules


@cached_by_rules
def strengths(rules: Rules) -> tuple[Strength, ...]:
    """Every strength, weakest first: its position is its rank."""
    sequences = rules.sequences()
    loose = sorted(set(combinations(range(12, -1, -1), 3)).difference(sequences))
    pairs = [(pair, pair, third) for pair in range(13) for third in range(13) if third != pair]
    troys = [(value, value, value) for value in range(13)]
    return (
        *(Strength(values, suited=False) for values in loose),
        *(Strength(values, suited=False) for values in pairs),
        *(Strength(values, suited=True) for values in loose),
        *(Strength(values, suited=False) for values in sequences),
        *(Strength(values, suited=True) for values in sequences),
        *(Strength(values, suited=False) for values in troys),
    )


def type_of(rank: int) -> str:
    return TYPES[bisect_right(TYPE_STARTS, rank) - 1]
