"""The exhaustive search for many hands, which are scored side by side, a hand to a lane.

1. Rank each hand's 286 triples and 715 quads, and weigh each for every trick that it could play.
2. Score all 200,200 partitions, and keep each quad's best score and its count of legal partitions.
3. Work out exact keys, for the few quads whose score could be the best.

The scores of step 2 are in quarters, so that they fit a lane. They are never too low: each weight
is rounded up, and each group is taken at its best, as if the trick before it were lost.
"""

from typing import NamedTuple

import numpy as np

from hazari._compiler.lanes import (
    WIDTH,
    Lanes,
    exceeds,
    highest,
    lane_numbers,
    lowest,
    spread,
    where,
)
from hazari._compiler.marks import inline, kernel, traced
from hazari._compiler.tracing import View
from hazari._game.cards import HONOURS
from hazari._kernels.bits import count_bits, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.keys import FOURTH, SUITS_BITS, quarters_of
from hazari._kernels.legality import weakest_third
from hazari._kernels.odds.predict import SURVEYS
from hazari._kernels.search.choices import MERIT_SHIFT, weigh_listed
from hazari._kernels.search.every_partition import (
    QUADS,
    TRIOS,
    TRIPLES,
    list_beside,
    rank_subsets,
    the_catalogue,
)
from hazari._kernels.search.partitions import rank_of, store
from hazari._kernels.search.suiting import real_partition
from hazari._kernels.search.weights import SurveyedHand, Weights, survey

_IN_A_ROW = 10  # So many trios share their first triple: the ways to halve the other six cards.


class Triple(NamedTuple):
    rank: Lanes
    as_second: Lanes  # its weight in the second trick
    more_as_first: Lanes  # what it weighs more in the first, which wraps round if it is less
    more_as_third: Lanes


class Quad(NamedTuple):
    rank: Lanes
    honours: Lanes


_WORK = np.dtype(
    [
        ("triples", np.uint16, (TRIPLES, len(Triple._fields), WIDTH)),
        ("quads", np.uint16, (QUADS, len(Quad._fields), WIDTH)),
        ("best", np.uint16, (QUADS, WIDTH)),
        ("legal", np.uint16, (QUADS, WIDTH)),
        ("ranked", np.int64, (WIDTH, TRIPLES + QUADS)),
        ("listed", np.int64, (TRIOS,)),
        ("merits", np.int64, (TRIOS + WIDTH,)),
        ("surveys", SURVEYS),
    ]
)


# Step 1.


@inline
def _fill_lane(lookup: Record, catalogue: Record, work: Record, hand: int, lane: int) -> None:
    ranked = work.ranked[lane]
    rank_subsets(lookup, catalogue, hand, ranked)
    for triple in range(TRIPLES):
        work.triples[triple, 0, lane] = rank_of(ranked[triple])
    for quad in range(QUADS):
        work.quads[quad, 0, lane] = rank_of(ranked[TRIPLES + quad])
        work.quads[quad, 1, lane] = count_bits(ranked[TRIPLES + quad] & HONOURS)


def _at_best(
    weights: Weights, work: View, trick: int, rank: Lanes, honours: Lanes | int = 0
) -> Lanes:
    worth = weights.worth(
        SurveyedHand(work.surveys, lane_numbers()), trick, rank, spread(0), honours
    )
    return quarters_of([worth.weight])


@traced
def _weigh_triple(weights: Weights, work: View, number: Lanes) -> None:
    rank = work.triples[number, 0].load()
    first, second, third = (_at_best(weights, work, trick, rank) for trick in range(3))
    for field, lanes in enumerate(Triple(rank, second, first - second, third - second)):
        work.triples[number, field].store(0, lanes)


# Step 2.


def _load_triple(catalogue: View, work: View, quad: Lanes, trio: Lanes, place: int) -> Triple:
    fields = work.triples[catalogue.beside[quad, catalogue.trios[trio, place].read()].read()]
    return Triple(*(fields[field].load() for field in range(len(Triple._fields))))


def _score_of(a: Triple, b: Triple, c: Triple) -> Lanes:
    """All three count as second groups, and then the strongest and the weakest are put right."""
    b_wins, top, bottom = exceeds(b.rank, a.rank), highest(a.rank, b.rank), lowest(a.rank, b.rank)
    first = where(
        exceeds(c.rank, top), c.more_as_first, where(b_wins, b.more_as_first, a.more_as_first)
    )
    third = where(
        exceeds(bottom, c.rank), c.more_as_third, where(b_wins, a.more_as_third, b.more_as_third)
    )
    return a.as_second + b.as_second + c.as_second + first + third


@traced
def _score_trios(lookup: View, catalogue: View, work: View, quad: Lanes, first: Lanes) -> None:
    """Score the next _IN_A_ROW trios beside a quad. The quad's own weight comes later."""
    best, legal = work.best[quad].load(), work.legal[quad].load() + _IN_A_ROW
    least_third = weakest_third(lookup, work.quads[quad, 0].load())
    a = _load_triple(catalogue, work, quad, first, 0)
    for step in range(_IN_A_ROW):
        b, c = (_load_triple(catalogue, work, quad, first + step, place) for place in (1, 2))
        is_illegal = exceeds(least_third, lowest(a.rank, b.rank, c.rank))
        best = highest(best, where(is_illegal, 0, _score_of(a, b, c)))
        legal -= where(is_illegal, 1)
    work.best[quad].store(0, best)
    work.legal[quad].store(0, legal)


@traced
def _clear_quad(work: View, quad: Lanes) -> None:
    work.best[quad].store(0, 0)
    work.legal[quad].store(0, 0)


@traced
def _add_quad(weights: Weights, work: View, number: Lanes) -> None:
    quad = Quad(work.quads[number, 0].load(), work.quads[number, 1].load())
    score = work.best[number].load() + _at_best(weights, work, FOURTH, *quad)
    work.best[number].store(0, where(work.legal[number].load() != 0, score))


# Step 3.


@inline
def _best_merit(
    lookup: Record, weights: Weights, catalogue: Record, work: Record, lane: int
) -> int:
    """The top quad goes first, so that few of the others can still equal the best."""
    top = top_score = 0
    for quad in range(QUADS):
        if work.best[quad, lane] > top_score:
            top, top_score = quad, widened(work.best[quad, lane])
    best = 0
    for step in range(top, top + QUADS):
        quad = step if step < QUADS else step - QUADS
        if 4 * work.best[quad, lane] >= (best >> MERIT_SHIFT):
            count = list_beside(lookup, catalogue, work.ranked[lane], quad, work.listed)
            weigh_listed(weights, work.surveys, lane, work.listed[:count], work.merits)
            for place in range(count):
                best = max(best, work.merits[place])
    return best


@inline
def _score_all(
    lookup: Record, weights: Weights, catalogue: Record, work: Record, hands: Array
) -> None:
    """Steps 1 and 2, for up to WIDTH hands."""
    survey(weights, hands, work.surveys)
    for lane in range(len(hands)):
        _fill_lane(lookup, catalogue, work, hands[lane], lane)
    for triple in range(TRIPLES):
        _weigh_triple(weights, work, triple)
    for quad in range(QUADS):
        _clear_quad(work, quad)
        for trio in range(0, TRIOS, _IN_A_ROW):
            _score_trios(lookup, catalogue, work, quad, trio)
        _add_quad(weights, work, quad)


@kernel
def _search_rows(
    lookup: Record,
    weights: Weights,
    catalogue: Record,
    work: Record,
    hands: Array,
    best: Splits,
    legal: Array,
) -> None:
    for row in range(len(hands)):
        lane = row % WIDTH
        if lane == 0:
            _score_all(lookup, weights, catalogue, work, hands[row : row + WIDTH])
        key = _best_merit(lookup, weights, catalogue, work, lane) << SUITS_BITS
        store(real_partition(lookup, hands[row], key, False), best.masks[row], best.ranks[row])
        count = 0
        for quad in range(QUADS):
            count += work.legal[quad, lane]
        legal[row] = count


def search_exhaustively(lookup: Record, weights: Weights, hands: Array) -> tuple[Splits, Array]:
    """The best partition of each hand, and how many were legal."""
    best, legal = Splits.empty(len(hands)), np.empty(len(hands), np.int32)
    work = new_record(_WORK)  # Lanes without a hand then hold ranks of 0, which index safely.
    _search_rows(lookup, weights, the_catalogue(), work, np.ascontiguousarray(hands), best, legal)
    return best, legal
