"""Is the shuffle fair? One test is of each seat's cards, and one of each player's luck."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hazari._batch.judge.journal import Journal
from hazari._game.cards import HAND_SIZE, NAMES, SUITS, VALUES
from hazari._kernels.data import Array, how_many
from hazari._kernels.play.dealt import count_dealt

FEWEST_DEALS = 100
UNLIKELY, DOUBTFUL = 0.001, 0.05  # p-values
_DEGREES_OF_FREEDOM = 51 * 3
_KEYS_AT_ONCE, _MOST_PASSES = 1 << 20, 64
_STRENGTHS = np.array([0, 2, 4, 6])  # of a deal's four hands, as the journal counts them
WHAT_IT_CANNOT_SEE = (
    "The tests are of which seat gets each card, and of who gets the better hands. They cannot see "
    "cards that stay together, or a shuffle that can be predicted."
)


class Dealing(NamedTuple):
    counts: list[list[int]]  # by seat and by the bit of a card's mask, with each shuffle once
    repeated: int  # deals with the same hands in the same seats as an earlier one
    unseated: int  # deals whose seats are not those of the dealing


def dealing_in(journal: Journal) -> Dealing:
    def keys_in(section: str) -> Callable[[], Iterator[Array]]:
        return lambda: (record[section] for record in journal.records())

    twice, extra = _repeated_keys(keys_in("shuffles"))
    is_seen, counts, unseated = np.zeros(len(twice), bool), np.zeros((4, len(NAMES)), np.int64), 0
    for record in journal.records():
        packs = record["packs"]
        if not record.heading.keeps_the_dealing:
            unseated += len(packs)
            continue
        if extra:
            keys, firsts = np.unique(record["shuffles"], return_index=True)
            places = np.minimum(np.searchsorted(twice, keys), len(twice) - 1)
            is_twice = twice[places] == keys
            packs = packs[firsts[~(is_twice & is_seen[places])]]
            is_seen[places[is_twice]] = True
        count_dealt(packs, counts)
    repeated = _repeated_keys(keys_in("seatings"))[1] if extra else 0
    return Dealing(counts.tolist(), repeated, unseated)


def _repeated_keys(all_keys: Callable[[], Iterator[Array]]) -> tuple[Array, int]:
    """The keys that come more than once, in order, and how many repeats there are of them.

    Each pass takes a share of the keys, so that memory does not grow with a long text.
    """
    passes = min(sum(map(len, all_keys())) // _KEYS_AT_ONCE + 1, _MOST_PASSES)
    found, extra = [], 0
    for share in range(passes):
        some = (keys[(keys >> 1) % passes == share] if passes > 1 else keys for keys in all_keys())
        keys = np.concatenate([np.zeros(0, np.int64), *some])
        keys.sort()
        repeats = keys[1:][keys[1:] == keys[:-1]]
        found.append(np.unique(repeats))
        extra += len(repeats)
    return np.sort(np.concatenate(found)), extra


def favoured_among(hands: Array, strengths: Array) -> list[int]:
    """The players whose hands are too often the better ones of their deals.

    In a fair deal a hand is equally likely to be any of the four, so Chernoff's bound holds for the
    sum of a player's `strengths`, however few they are. It is set so that all the players together
    have less than the UNLIKELY chance of passing it.
    """
    limit = math.log(UNLIKELY / max(how_many(hands), 1))
    excess = strengths - _STRENGTHS.mean() * hands
    suspects = np.flatnonzero((excess > 0) & (excess**2 > 9 * hands))
    if not len(suspects):
        return []
    slopes = np.geomspace(1e-6, 20, 300)  # Each gives a bound, and the tightest is taken.
    growths = np.log(np.exp(np.outer(slopes, _STRENGTHS)).mean(axis=1))
    least = np.zeros(len(suspects))
    for slope, growth in zip(slopes, growths, strict=True):
        least = np.minimum(least, hands[suspects] * growth - slope * strengths[suspects])
    return [*map(int, suspects[least < limit])]


@dataclass(frozen=True)
class Fairness:
    """The test of cards against seats."""

    deals: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float

    @property
    def verdict(self) -> str:
        if self.p_value < UNLIKELY:
            return "The shuffle is not fair: some cards favour some seats"
        if self.p_value < DOUBTFUL:
            return "The shuffle may be fair, but is a little uneven: test more deals"
        if self.p_value > 1 - UNLIKELY:
            return "The deals are too even to be random"
        return "The shuffle looks fair: no card favours a seat"

    @property
    def evidence(self) -> str:
        chance = "p < 0.000001" if self.p_value < 1e-6 else f"p = {self.p_value:.2g}"
        statistic = (
            f"chi-square {self.chi_square:,.1f} on {self.degrees_of_freedom} degrees of freedom"
        )
        return f"{chance}, from {self.deals:,} deals ({statistic})"

    def surprise(self, count: int) -> float:
        """How far one card's count for one seat is from a quarter, in standard deviations."""
        return (count - self.deals / 4) / math.sqrt(self.deals * 3 / 16)


def fairness_of(dealt: list[list[int]]) -> Fairness | None:
    deals = sum(dealt[0]) // HAND_SIZE
    if deals < FEWEST_DEALS:
        return None
    pearson = sum((4 * count - deals) ** 2 for seat in dealt for count in seat) / (4 * deals)
    chi_square = pearson * 51 / 52  # A seat always gets 13 cards, which Pearson's does not assume.
    return Fairness(deals, round(chi_square, 6), _DEGREES_OF_FREEDOM, _chance_above(chi_square))


def by_card(dealt: list[list[int]]) -> dict[str, tuple[int, ...]]:
    """Each card's four counts, from the ace of spades down each suit."""
    names = [value + suit for suit in SUITS for value in VALUES]
    return dict(reversed([*zip(names, zip(*dealt, strict=True), strict=True)]))


def _chance_above(chi_square: float) -> float:
    """The upper tail of the distribution, which for odd degrees of freedom is a finite sum."""
    half = chi_square / 2
    if half == 0:
        return 1.0
    powers = (step + 0.5 for step in range(_DEGREES_OF_FREEDOM // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return float(f"{min(math.erfc(math.sqrt(half)) + math.fsum(terms), 1):.9g}")
