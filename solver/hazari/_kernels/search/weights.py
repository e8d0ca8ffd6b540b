"""What a search asks about a group's worth, and the four kinds of answer.

Every search is written once against `Weights`, and compiled for each kind that it meets.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hazari._compiler.lanes import (
    Lanes,
    Operand,
    count_bits,
    high_product,
    rounded_ratio,
    spread,
)
from hazari._compiler.marks import Function, by_class, kernel, only_for, traced
from hazari._compiler.tracing import View
from hazari._game.cards import TEN
from hazari._kernels.convert import Suits
from hazari._kernels.data import Array, Record, scratch_record
from hazari._kernels.keys import FOURTH
from hazari._kernels.odds.predict import (
    CERTAIN,
    SURVEYS,
    predict,
)


class SurveyedHand(NamedTuple):
    """In each lane, one of the hands that the weights have surveyed."""

    surveys: View
    number: Lanes

    def survey_for(self, trick: int) -> View:
        return self.surveys.by_trick[trick, self.number]

    def extra_loot(self, trick: int) -> Lanes:
        return self.surveys.extra_loot[trick].read_words(2, self.number)[0]  # quicker than one word


class Worth(NamedTuple):
    weight: Lanes  # at most 32,000 in the first two tricks, so that their sum fits a lane
    chance: Lanes  # of winning the trick, if the next one's weight depends on that
    ceiling: Lanes  # No group of this rank or below would weigh more in its place.


class Weights(Protocol):
    @property
    def rises(self) -> bool:
        """Does a key rise with each of its ranks? Then honours make no difference either."""

    def survey(self, hands: Array, surveys: Record) -> None:
        """Work out what the other methods need to know of up to BLOCK hands."""

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        """A group's weight in a trick, given the chance of having won the trick before.

        No weight is higher than that for a chance of 0. `honours` matter only in the fourth.
        """

    def ceiling(self, hand: SurveyedHand, trick: int, rank: Lanes) -> Lanes:
        """No group of this rank or below has a greater weight."""


survey = by_class(Weights.survey)


@traced
def rises(weights: Weights) -> bool:
    """For kernels, to which it is a constant."""
    return weights.rises


def unless_rising(function: Function) -> Function:
    """Compile a function, whose first argument is weights, only for those that do not rise.

    For the others it does nothing and returns False, which saves a second of compiling.
    """
    return only_for(lambda weights: not weights.rises, function)


@kernel
def _survey_rows(weights: Weights, hands: Array, surveys: Record) -> None:
    survey(weights, hands, surveys)


def surveys_of(weights: Weights, hands: Array) -> Record:
    surveys = scratch_record(SURVEYS)
    _survey_rows(weights, hands, surveys)
    return surveys


class AnyScores(NamedTuple):
    """A table of weights, the same for every hand."""

    scores: Record

    @property
    def rises(self) -> bool:
        return False

    def survey(self, hands: Array, surveys: Record) -> None:
        pass

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        weight = self.scores.weights[trick + honours, rank].read()
        return Worth(weight, spread(0), self.ceiling(hand, trick, rank))

    def ceiling(self, hand: SurveyedHand, trick: int, rank: Lanes) -> Lanes:
        found: Lanes = self.scores.ceilings[trick, rank].read()
        return found


class RisingScores(AnyScores):
    """A table whose weights never fall as rank rises, so that each is its own ceiling."""

    @property
    def rises(self) -> bool:
        return True

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        weight = self.ceiling(hand, trick, rank)
        return Worth(weight, spread(0), weight)


def _share_of(whole: Lanes, share: Lanes) -> Lanes:
    """A share has 15 bits, and the high word of a product drops 16."""
    return high_product(2 * whole, share)


def _chance_within(hand: SurveyedHand, trick: int, bucket: Lanes, share: Lanes) -> Lanes:
    under, through = hand.survey_for(trick).read_words(2, bucket)
    return under + _share_of(through - under, share)


class CardTricks(NamedTuple):
    """Each hand's own chances, by the card odds."""

    linear: Record
    model: Record

    @property
    def rises(self) -> bool:
        return True

    def survey(self, hands: Array, surveys: Record) -> None:
        predict(self.linear, self.model, hands, surveys)

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        """Whoever won the trick before leads this one, and so loses its ties."""
        if trick == 0:  # No trick came before.
            chance = CardTricks.ceiling(self, hand, trick, rank)
        else:
            bucket, _, under, ties = self.model.places[trick, rank].read_words(4)
            share = under + _share_of(CERTAIN - chance_before, ties)
            chance = _chance_within(hand, trick, bucket, share)
        return Worth(chance, chance, chance)

    def ceiling(self, hand: SurveyedHand, trick: int, rank: Lanes) -> Lanes:
        return _chance_within(hand, trick, *self.model.places[trick, rank].read_words(2))


class CardPoints(CardTricks):
    """Those chances, each times the points in its trick."""

    @property
    def rises(self) -> bool:
        return False

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        chance = super().worth(hand, trick, rank, chance_before).chance
        pot, top_pot = self._pots(hand, trick, rank, honours)
        return Worth(_points(pot, chance), chance, _points(top_pot, chance))

    def ceiling(self, hand: SurveyedHand, trick: int, rank: Lanes) -> Lanes:
        _, top_pot = self._pots(hand, trick, rank, 0)
        return _points(top_pot, super().ceiling(hand, trick, rank))

    def _pots(self, hand: SurveyedHand, trick: int, rank: Lanes, honours: Operand) -> list[Lanes]:
        extra = hand.extra_loot(trick)
        return [usual + extra for usual in self.model.pots[trick + honours, rank].read_words(2)]


def _points(pot: Lanes, chance: Lanes) -> Lanes:
    return rounded_ratio(pot, chance, CERTAIN)


def honours_in(sets: Suits) -> Lanes:
    """`sets` are four suits, or the values that are held once to four times."""
    a, b, c, d = (values >> TEN for values in sets)
    return count_bits(a | (b << 5) | (c << 10)) + count_bits(d)


def worths_of(
    weights: Weights, hand: SurveyedHand, ranks: Sequence[Lanes], honours: Lanes
) -> list[Worth]:
    """The worth of each group of an arrangement, whose fourth holds so many honours."""
    found, chance = [], spread(0)
    for trick, rank in enumerate(ranks):
        found.append(weights.worth(hand, trick, rank, chance, honours if trick == FOURTH else 0))
        chance = found[-1].chance
    return found
