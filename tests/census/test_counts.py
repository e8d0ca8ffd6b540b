"""The census counts what a plain loop over every real hand counts."""

from collections import Counter
from itertools import combinations, permutations, product
from math import comb

import numpy as np
import pytest

import hazari
from hazari._census import tasks
from hazari._census.run import settings_of, take_census
from hazari._census.store import SHIPPED, read_census
from hazari._census.tally import TROY_FIELDS, Tally
from hazari._game.options import checked_options
from hazari._game.rules import LOWEST_TROY, TYPES, type_of
from hazari._game.shapes import SHAPES, classes_in, hands_in, hands_without_troy, numbered_class
from hazari._kernels.census import list_classes
from hazari._kernels.convert import ids_of_hands
from hazari._odds.sources import odds_for
from support import every_kind_of_hand, masks, random_hands


def real_hands(shape):
    """Every hand of a shape, in every order of the suits."""
    return [
        [4 * value + suit for suit, values in enumerate(suits) for value in values]
        for lengths in set(permutations(shape))
        for suits in product(*(combinations(range(13), length) for length in lengths))
    ]


def naive_tally(hands, **options):
    best, tally = hazari.solve_many(hands, **options), Tally.empty().as_stored()
    scores = np.rint(best.expected_tricks * 32_000).astype(int).tolist()
    for hand, ranks, score in zip(
        np.asarray(hands).tolist(), best.ranks.tolist(), scores, strict=True
    ):
        held = Counter(card // 4 for card in hand)
        troys = [value for value in held if held[value] >= 3]
        tally["hands"] += 1
        tally["with_troy"] += bool(troys)
        tally["score"] += score
        tally["tricks"][score // 160] += 1
        a, b, c, d = (TYPES.index(type_of(rank)) for rank in ranks)
        tally["patterns"][a][b][c][d] += 1
        for trick, rank in enumerate(ranks):
            tally["ranks"][trick][rank] += 1
        for value in troys:
            way = "among_troys" if troys[1:] else "only_four" if held[value] == 4 else "only_troy"
            tally[way][value][LOWEST_TROY + value not in ranks] += 1
    for name, score in (("best", max(scores)), ("worst", min(scores))):
        example = max(masks(np.asarray(hands)[np.equal(scores, score)]))
        tally[name] = {"score": score, "hands": scores.count(score), "example": example}
    return tally | {"classes": None, "checked": None}


def comparable(tally):
    return tally.as_stored() | {"classes": None, "checked": None}


@pytest.fixture(scope="module")
def shipped():
    return read_census(SHIPPED)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((13, 0, 0, 0), {}),
        ((11, 1, 1, 0), {}),
        ((12, 1, 0, 0), {"objective": "points", "seat": 2}),
        pytest.param((11, 2, 0, 0), {"odds": "table", "free_fourth": True}, marks=pytest.mark.slow),
    ],
)
def test_a_shape_equals_a_loop_over_its_real_hands(shape, options):
    found = take_census([shape], checked_options(**options), None, None).total
    assert comparable(found) == naive_tally(real_hands(shape), **options)
    assert (found["classes"], found["checked"]) == (classes_in(shape), 1)


def test_hands_of_every_kind_are_added_up_as_the_loop_does():
    hands = every_kind_of_hand(5000)
    solved = tasks._solved(odds_for(checked_options()), masks(hands))
    found = tasks._tally_of(masks(hands), np.ones(len(hands), np.int64), *solved)
    assert comparable(found) == naive_tally(hands)
    assert all(found[field].sum(axis=0).all() for field in TROY_FIELDS)


@pytest.mark.parametrize("options", [{}, {"objective": "points"}, {"odds": "table", "seat": 3}])
def test_no_rank_or_figure_depends_on_the_suits_names(options):
    hands = every_kind_of_hand(3000)
    best = hazari.solve_many(hands, **options)
    for suits in permutations(range(4)):
        renamed = hazari.solve_many(hands // 4 * 4 + np.array(suits)[hands % 4], **options)
        assert np.array_equal(renamed.ranks, best.ranks)
        assert np.array_equal(renamed.expected_tricks, best.expected_tricks)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_classes_are_listed_once_each_from_any_start(shape):
    total, length = classes_in(shape), min(classes_in(shape), 2000)
    for first in {
        0,
        total - length,
        *np.random.default_rng(0).integers(total - length + 1, size=3),
    }:
        hands, sizes = np.empty((2, length), np.int64)
        list_classes(np.array(numbered_class(shape, int(first))), hands, sizes)
        suits = hands[:, None] >> np.array([39, 26, 13, 0]) & 8191
        assert suits[-1].tolist() == numbered_class(shape, int(first) + length - 1)
        assert (np.diff(hands) > 0).all()
        assert (np.bitwise_count(suits) == shape).all()
        assert (np.diff(suits)[:, np.diff(shape) == 0] <= 0).all()
        for row in (0, length // 2, -1):
            assert sizes[row] == len({*permutations(suits[row].tolist())})
    assert numbered_class(shape, total - 1) == [(1 << n) - 1 << 13 - n for n in shape]


def test_the_formulas_give_the_known_totals():
    assert (len(SHAPES), sum(map(classes_in, SHAPES))) == (39, 26_607_292_908)
    assert sum(map(hands_in, SHAPES)) == comb(52, 13)
    without = sum(
        comb(13, n) * 6**n * comb(13 - n, 13 - 2 * n) * 4 ** (13 - 2 * n) for n in range(7)
    )
    assert sum(map(hands_without_troy, SHAPES)) == without == comb(52, 13) - 311_410_338_096


def test_the_shipped_census_is_of_the_shipped_odds(shipped):
    """If this fails, run: hazari-solve census --recount -o census.json.gz"""
    assert shipped.settings == settings_of(odds_for(checked_options()))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_the_shipped_census_has_every_hand_once(shipped, shape):
    tally, hands = shipped.shapes[shape], hands_in(shape)
    assert tally["classes"] == classes_in(shape)
    assert tally["checked"] == -(-classes_in(shape) // 1_000_000)
    assert tally["hands"] - tally["with_troy"] == hands_without_troy(shape)
    sums = (
        tally["hands"],
        tally["patterns"].sum(),
        tally["tricks"].sum(),
        *tally["ranks"].sum(axis=1),
    )
    assert set(map(int, sums)) == {hands}
    for extreme in (tally.best, tally.worst):
        (cards,) = ids_of_hands(np.array([extreme.example]))
        assert sorted(np.bincount(cards % 4, minlength=4)) == sorted(shape)
        assert hazari.solve(cards, samples=0).best.expected_tricks == extreme.score / 32_000


def test_random_hands_fit_the_shipped_census(shipped):
    """This reaches the shapes that are too large to recount."""
    ranks, total = hazari.solve_many(random_hands(400_000)).ranks, shipped.total
    found = np.array([np.bincount(group, minlength=741) for group in ranks.T])
    assert not found[total["ranks"] == 0].any()
    expected = total["ranks"] / total["hands"] * len(ranks)
    common = expected > 50
    squares = (found - expected)[common] ** 2 / expected[common]
    assert squares.mean() < 1.2  # It is 1 ±0.04 by chance.
    assert squares.max() < 25


@pytest.mark.parametrize(
    "shapes",
    [
        [shape for shape in SHAPES if classes_in(shape) < 300_000],
        pytest.param([(9, 2, 2, 0), (7, 6, 0, 0), (9, 2, 1, 1)], marks=pytest.mark.slow),
    ],
)
def test_a_recount_of_small_shapes_equals_the_shipped_census(shipped, shapes):
    for shape, tally in take_census(shapes, checked_options(seed=7), None, None).shapes.items():
        assert tally.as_stored() == shipped.shapes[shape].as_stored()
