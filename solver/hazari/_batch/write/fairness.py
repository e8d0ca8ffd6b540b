"""Is the shuffle fair? A test of how often each card goes to each seat."""

import math
from dataclasses import dataclass

import numpy as np

from hazari._batch.hands import Hands
from hazari._game.cards import HAND_SIZE, NAMES, SUITS, VALUES
from hazari._kernels.play.dealt import count_dealt

FEWEST_DEALS = 100
_DEGREES_OF_FREEDOM = 51 * 3
_UNLIKELY, _DOUBTFUL = 0.001, 0.05  # p-values
WHAT_IT_CANNOT_SEE = (
    "This tests only which seat gets each card. It cannot see cards that stay together, "
    "a favoured player who changes seats, or a shuffle that can be predicted."
)


def dealt_in(hands: Hands) -> list[list[int]]:
    """How often each seat holds each card, by the bit of its mask, in the deals of a whole pack."""
    counts = np.zeros((4, len(NAMES)), np.int64)
    if hands.seats.any():
        count_dealt(hands.groups, hands.seats, hands.turns, counts)
    return [*map(list, counts.tolist())]


@dataclass(frozen=True)
class Fairness:
    deals: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float

    @property
    def verdict(self) -> str:
        if self.p_value < _UNLIKELY:
            return "The shuffle is not fair: some cards favour some seats"
        if self.p_value < _DOUBTFUL:
            return "The shuffle may be fair, but is a little uneven: test more deals"
        if self.p_value > 1 - _UNLIKELY:
            return "The deals are too even to be random: they may be repeated in other seats"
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
