"""Each of a stock's bounds, against every way to take real groups from its cards."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import naive
from hazari._compiler.lanes import where
from hazari._game.rules import LOWEST_COLOUR, LOWEST_PAIR, LOWEST_RUN, Rules
from hazari._kernels.convert import load_hands
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search import stock as stocks
from in_lanes import run_in_lanes
from support import lopsided_hands, masks, random_hands

COUNT = 64  # a whole number of vectors at every width


def some_cards(size):
    """Half are from packs of few suits or values, which have the most colours and pairs."""
    hands = np.vstack([lopsided_hands(COUNT // 2), random_hands(COUNT)])[:COUNT]
    return [frozenset(hand[:size]) for hand in hands.tolist()]


def in_lanes(function, cards, *inputs, free_fourth=False):
    """A row for each set of cards: what `function` gives for its stock and its inputs."""
    out = np.full((8, COUNT), -1, np.int16)

    def step(first, lookup, hands, out, *inputs):
        stock = stocks.Stock.of(load_hands(hands, first))
        for row, lanes in enumerate(
            function(lookup, stock, *(each.load(first) for each in inputs))
        ):
            out[row].store(first, lanes)

    lookup, hands = lookup_for(Rules(free_fourth=free_fourth)), masks([*map(list, cards)])
    run_in_lanes(step, COUNT, lookup, hands, out, *map(np.uint16, inputs))
    return out[(out >= 0).any(axis=1)].T


def triples_in(cards, low=0, high=LOWEST_RUN - 1):
    ranked = ((naive.rank(triple), frozenset(triple)) for triple in combinations(cards, 3))
    return [(rank, triple) for rank, triple in ranked if low <= rank <= high]


def values_of(cards):
    return sum({1 << (card // 4) for card in cards})


@cache
def best_later(cards, limit, free_fourth):
    """The highest rank in each trick, over all ways to finish with weak groups under a limit."""
    if len(cards) == 4:
        rank = naive.rank(cards)
        return (rank,) if rank <= (LOWEST_RUN - 1 if free_fourth else limit) else None
    ways = [
        (rank, *rest)
        for rank, triple in triples_in(cards, high=limit)
        if (rest := best_later(cards - triple, rank, free_fourth))
    ]
    return tuple(map(max, zip(*ways, strict=True))) or None


def assert_bounds(bounds, truths):
    """A bound that nothing reaches would pass too easily."""
    bounds, truths = np.array(bounds), np.array(truths)
    assert (bounds >= truths).all()
    assert (bounds == truths).any(axis=0).all()


@cache
def weakest_of(count, cards):
    """The best that the weakest of so many disjoint suited triples can be, as a set of values."""
    suited = [each for each in combinations(cards, 3) if len({card % 4 for card in each}) == 1]
    if count == 1:
        return max(map(values_of, suited), default=0)
    ways = (min(values_of(each), weakest_of(count - 1, cards - {*each})) for each in suited)
    return max(ways, default=0)


def test_the_nth_colour_is_bounded():
    cards = some_cards(13)
    found = in_lanes(lambda _, stock: stocks.colour_bounds(stock), cards).tolist()
    bits = [1 << value for value in range(12, -1, -1)]
    tops = [[sum([bit for bit in bits if bit & each][:3]) for each in row] for row in found]
    assert_bounds(tops, [[weakest_of(count, each) for count in (1, 2, 3, 4)] for each in cards])


@pytest.mark.parametrize("free_fourth", [False, True])
@pytest.mark.parametrize(("trick", "checked"), [(0, 3), (1, 16), (2, COUNT)])
def test_the_middle_groups_and_the_fourth_are_bounded(trick, checked, free_fourth):
    def bounds(lookup, stock, limit):
        fourth = stocks.fourth_bound(lookup, stock, trick, limit).rank
        return [*stocks.middle_bounds(lookup, stock, trick, limit), fourth]

    cards = some_cards(13 - 3 * trick)
    limits = np.resize([LOWEST_RUN - 1, 600, LOWEST_COLOUR - 1, 350, LOWEST_PAIR - 1], COUNT)
    found = in_lanes(bounds, cards, limits, free_fourth=free_fourth)
    rows = range(0, COUNT, COUNT // checked)
    truths = {row: best_later(cards[row], int(limits[row]), free_fourth) for row in rows}
    rows = [row for row in rows if truths[row]]
    assert len(rows) > checked // 3
    if trick == 0:  # Three hands are too few to reach every bound.
        assert (found[rows] >= [truths[row][1:] for row in rows]).all()
    else:
        assert_bounds(found[rows], [truths[row][1:] for row in rows])


def test_the_best_of_four_cards_is_exact():
    cards = some_cards(4)
    found = in_lanes(lambda lookup, stock: [stocks.best_rank(lookup, stock)], cards)
    assert found[:, 0].tolist() == [*map(naive.rank, cards)]


def test_the_next_weak_group_passes_over_none():
    def first_few(lookup, stock):
        untried = stocks.Untried.every()
        for _ in range(4):
            group, exists, _ = stocks.next_weak(lookup, stock, untried)
            untried = stocks.Untried.after(group)
            yield where(exists, group.rank)

    cards = some_cards(7)
    for each, ranks in zip(cards, in_lanes(first_few, cards).tolist(), strict=True):
        assert ranks == sorted(ranks, reverse=True)
        assert {rank for rank, _ in triples_in(each, low=ranks[-1])} <= {*ranks}


def test_a_stock_can_make_just_the_groups_whose_cards_it_has():
    def can_make(_, stock, rank, values, twice):
        return [where(stocks.can_make(stock, stocks.WeakGroup(rank, 0, values, twice)), 1)]

    def can_really(cards, rank, triple):
        wanted = sorted(card // 4 for card in triple)
        return any(
            sorted(card // 4 for card in each) == wanted
            and (rank < LOWEST_COLOUR or len({card % 4 for card in each}) == 1)
            for each in combinations(cards, 3)
        )

    cards, more = some_cards(9), some_cards(11)
    groups = [
        sorted(triples_in(each), key=lambda group: -group[0])[row % 30]
        for row, each in enumerate(more)
    ]
    values = [[card // 4 for card in triple] for _, triple in groups]
    twice = [sum({1 << value for value in each if each.count(value) == 2}) for each in values]
    inputs = [rank for rank, _ in groups], [values_of(triple) for _, triple in groups], twice
    truths = [can_really(each, *group) for each, group in zip(cards, groups, strict=True)]
    assert in_lanes(can_make, cards, *inputs)[:, 0].tolist() == truths
    assert {*truths} == {True, False}
