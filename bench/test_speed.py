"""For before-and-after comparisons: pytest bench --benchmark-autosave, then --benchmark-compare."""

import hashlib

import numpy as np
import pytest

import hazari
from inputs import random_cards, slowest_hands

HANDS = random_cards(200_000)


def checksum(array):
    return hashlib.sha256(array).hexdigest()[:12]


def test_rank_many(benchmark):
    assert checksum(benchmark(hazari.rank_many, random_cards(2_000_000, 3))) == "14b25be93331"


@pytest.mark.parametrize(
    ("count", "options", "expected"),
    [
        (200_000, {}, "e1361d0c74c7"),
        (200_000, {"workers": 2}, "e1361d0c74c7"),
        (2000, {"exhaustive": True}, "45137fab88b4"),
        (20_000, {"objective": "points"}, "c01798e8e846"),
        (20, {"samples": 2000}, "c74d14e2d8d9"),
    ],
    ids=["pruned", "two threads", "exhaustive", "points", "sampled"],
)
def test_solve_many(benchmark, count, options, expected):
    many = benchmark(hazari.solve_many, HANDS[:count], **{"workers": 1, "odds": "table"} | options)
    assert checksum(many.cards) == expected


def test_slowest_hands(benchmark):
    hands = slowest_hands()
    many = benchmark(hazari.solve_many, np.tile(hands, (100, 1)), workers=1)
    assert (many.cards[: len(hands)] == hazari.solve_many(hands, exhaustive=True).cards).all()


@pytest.mark.parametrize("samples", [0, 20_000])
def test_one_hand(benchmark, samples):
    solution = benchmark(hazari.solve, "AKQ3.A76.A94.952", samples=samples, workers=1)
    assert solution.legal_partitions == 26_702


def test_arena(benchmark):
    contest = benchmark(hazari.arena, "expert", "greedy", deals=20_000, workers=1)
    assert contest.tricks_edge == pytest.approx(0.17, abs=0.02)
