"""`hazari.compiled()`, in users' own numba code, equals the library."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

import hazari
from support import arranged_deals, every_kind_of_hand, run

pytestmark = pytest.mark.slow


@numba.njit(nogil=True)
def solve_with(solver, hands, cards, expected):
    return solver.solve(hands, cards, expected)


def solved(solver, hands):
    cards, expected = np.full((len(hands), 13), 99, np.int8), np.full(len(hands), -1.0)
    return solve_with(solver, hands, cards, expected), cards, expected


@pytest.fixture(scope="module")
def solver():
    return hazari.compiled()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"objective": "points", "seat": 2},
        {"odds": "table", "seat": 4, "opponents": "greedy"},
        {"odds": "table", "objective": "points", "seat": 1},
        {"free_fourth": True},
    ],
)
def test_solve_equals_the_library(options):
    hands = every_kind_of_hand(100_000)
    bad, cards, expected = solved(hazari.compiled(**options), hands)
    best = hazari.solve_many(hands, **options)
    assert bad == -1
    assert np.array_equal(cards, best.cards)
    assert np.array_equal(expected, vars(best)[f"expected_{options.get('objective', 'tricks')}"])


def test_any_integers_in_any_layout_will_do(solver):
    hands = hazari.deal(1500).astype(np.int64)[::-1, 2]
    hands.flags.writeable = False
    assert np.array_equal(solved(solver, hands)[1], hazari.solve_many(hands).cards)
    assert solved(solver, hands[:0])[0] == -1


@pytest.mark.parametrize("card", [-1, 52, 255, 256 + 7, -(2**63), "repeated"])
@pytest.mark.parametrize("row", [0, 1023, 1024, 2999])
def test_the_first_bad_row_is_returned_and_nothing_is_written_from_it_on(solver, card, row):
    hands = hazari.deal(3000)[:, 0].astype(np.int64)
    best = hazari.solve_many(hands)
    hands[row, 5] = hands[row, 6] if card == "repeated" else card
    hands[-1, 0] = 60
    bad, cards, expected = solved(solver, hands)
    assert bad == row
    assert np.array_equal(cards[:row], best.cards[:row])
    assert np.array_equal(expected[:row], best.expected_tricks[:row])
    assert (cards[row:] == 99).all()
    assert (expected[row:] == -1).all()


def test_rank_equals_the_library_and_refuses_what_is_no_group():
    @numba.njit
    def rank_all(solver, triples):
        return np.array([solver.rank(a, b, c) for a, b, c in triples])

    triples, solver = (
        np.indices((54, 54, 54)).reshape(3, -1).T - 1,
        hazari.compiled(free_fourth=True),
    )
    is_good = np.array([len({*cards} - {-1, 52}) == 3 for cards in triples.tolist()])
    ranks = rank_all(solver, triples)
    assert np.array_equal(ranks[is_good], hazari.rank_many(triples[is_good]))
    assert (ranks[~is_good] == -1).all()
    assert [solver.rank(card, 47, 43) for card in (51, 256 + 51, np.uint64(2**64 - 1))] == [
        727,
        -1,
        -1,
    ]


def test_play_equals_the_library(solver):
    deals = arranged_deals(25_000)
    ours, tricks, points = hazari.play_many(deals), *np.zeros((2, 25_000, 4), np.int16)
    play = numba.njit(lambda solver, deals, a, b: solver.play(deals, tricks=a, points=b))
    assert play(solver, deals, tricks, points) == -1
    assert np.array_equal(tricks, ours.tricks)
    assert np.array_equal(points, ours.points)
    deals[700, 1, 0] = deals[700, 2, 0]
    assert solver.play(deals, tricks, points) == 700


def test_threads_are_right_with_a_solver_each_and_even_with_one_between_them(solver):
    parts = np.split(hazari.deal(20_000).reshape(-1, 13), 16)
    best = hazari.solve_many(np.vstack(parts)).cards
    for solvers in ([hazari.compiled() for _ in parts], [solver] * len(parts)):
        with ThreadPoolExecutor(4) as pool:
            cards = [cards for _, cards, _ in pool.map(solved, solvers, parts)]
        assert np.array_equal(np.vstack(cards), best)


def test_a_wrong_shape_or_type_is_named(solver):
    hands, cards, expected = hazari.deal(4)[:, 0], np.empty((4, 13), np.int8), np.empty(4)
    for arrays in (
        (hands[:, :12], cards, expected),
        (hands, cards[:3], expected),
        (hands, cards, expected[:3]),
    ):
        with pytest.raises(hazari.HazariError, match=r"must have the shape \(n, 13\)"):
            solver.solve(*arrays)
    with pytest.raises(hazari.HazariError, match="hands must be a 2-D array of integers"):
        solver.solve(hands / 1, cards, expected)
    with pytest.raises(hazari.HazariError, match=r"points must be .* 16 bits or more"):
        solver.play(hazari.deal(4), cards[:, :4], cards[:, :4])
    with pytest.raises(numba.TypingError, match="expected must be a writable 1-D array of floats"):
        solve_with(solver, hands, cards, np.empty(4, int))
    with pytest.raises(numba.NumbaError, match="pass the solver as an argument"):
        numba.njit(lambda: solver.rank(51, 47, 43))()
    with pytest.raises(TypeError, match=r"call hazari\.compiled\(\) again"):
        pickle.dumps(solver)
    assert solver.solve(hands, cards, expected) == -1


CACHED = """
import sys, numba, numpy as np, hazari

@numba.njit(cache=True, nogil=True)
def use(solver, hands, cards, expected):
    return solver.rank(51, 47, 43), solver.solve(hands, cards, expected)

hands, cards, expected = hazari.deal(100)[:, 0], np.empty((100, 13), np.int8), np.empty(100)
assert use(hazari.compiled(objective=sys.argv[1]), hands, cards, expected) == (727, -1)
assert (cards == hazari.solve_many(hands, objective=sys.argv[1]).cards).all()
print(len(use.stats.cache_hits))
"""


def test_a_users_function_is_cached_and_then_serves_another_solver(tmp_path):
    (tmp_path / "use.py").write_text(CACHED)
    for objective, hits in (("tricks", "0\n"), ("points", "1\n")):
        done = run("-W", "error", "use.py", objective, command=[sys.executable], cwd=tmp_path)
        assert (done.stdout, done.stderr) == (hits, "")
