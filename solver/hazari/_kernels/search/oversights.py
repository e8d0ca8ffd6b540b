"""Playing as a person does: the strongest group first, of those that catch the eye."""

from typing import NamedTuple

from hazari._compiler.lanes import Lanes, Operand, lowest, spread, where
from hazari._compiler.marks import inline
from hazari._game.rules import LOWEST_COLOUR, LOWEST_COLOUR_RUN, LOWEST_RUN, LOWEST_TROY
from hazari._kernels.bits import unsigned, widened
from hazari._kernels.data import Array, Record
from hazari._kernels.play.shuffle import generator_for
from hazari._kernels.search.weights import SurveyedHand, Worth

_SEQUENCES = LOWEST_COLOUR_RUN - LOWEST_RUN
# The columns of a hand's survey. Each has a bit for every sequence that is overlooked.
_COLOURS, _RUNS, _COLOUR_RUNS = range(3)


class Level(NamedTuple):
    """In how many hands of a hundred a player overlooks each of these."""

    run: int  # any one sequence
    colour_run: int  # the same, even in one suit
    colours: int  # all of them, by not looking at suits


@inline
def _percent(stream: int, number: int) -> int:
    return widened(generator_for(stream, number) % unsigned(100))


class Oversights(NamedTuple):
    """Weights of 0 for a group that is overlooked, and 1 for any other.

    So a search avoids the first kind if it can, and then the order of preference makes it greedy.
    What is overlooked depends on the stream and the hand alone.
    """

    level: Level
    stream: int

    @property
    def rises(self) -> bool:
        return False

    def survey(self, hands: Array, surveys: Record) -> None:
        for row in range(len(hands)):
            own_stream = widened(generator_for(self.stream, hands[row]))
            runs = colour_runs = 0
            for sequence in range(_SEQUENCES):
                attention = _percent(own_stream, 1 + sequence)
                runs |= (attention < self.level.run) << sequence
                colour_runs |= (attention < self.level.colour_run) << sequence
            surveyed = surveys.by_trick[0, row]
            surveyed[_COLOURS] = _percent(own_stream, 0) < self.level.colours
            surveyed[_RUNS], surveyed[_COLOUR_RUNS] = runs, colour_runs

    def worth(
        self,
        hand: SurveyedHand,
        trick: int,
        rank: Lanes,
        chance_before: Lanes,
        honours: Operand = 0,
    ) -> Worth:
        surveyed = hand.survey_for(0)
        runs, colour_runs = surveyed.read_words(2, _RUNS)
        missed = spread(0)
        for start, bits in (
            (LOWEST_COLOUR, surveyed[_COLOURS].read()),
            (LOWEST_RUN, runs >> lowest(rank - LOWEST_RUN, _SEQUENCES)),
            (LOWEST_COLOUR_RUN, colour_runs >> lowest(rank - LOWEST_COLOUR_RUN, _SEQUENCES)),
            (LOWEST_TROY, spread(0)),
        ):
            missed = where(rank >= start, bits & 1, missed)
        return Worth(1 - missed, spread(0), self.ceiling(hand, trick, rank))

    def ceiling(self, hand: SurveyedHand, trick: int, rank: Lanes) -> Lanes:
        return spread(1)
