"""`solve_many(weights=…)`."""

import numpy as np
import pytest

import hazari
import naive
from hazari._answers import own_weights
from hazari._game.cards import GROUP_SLICES
from hazari._game.parse import read_hand
from hazari._game.rules import Rules
from hazari._kernels.keys import TRICK_OF_ROW, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.pruned import search_pruned
from hazari._kernels.search.weights import AnyScores
from hazari._odds import store
from support import ODD_HANDS, legal_partitions, lopsided_hands, masks, random_hands
from tie_rules import small_tables  # noqa: F401

STEPS = 32_000
ODD = np.array([*map(read_hand, ODD_HANDS.values())])
HANDS = np.vstack([ODD, lopsided_hands(5), random_hands(7, 40)])
NOISE = np.random.default_rng(41).integers(0, STEPS + 1, (4, 741))
RISING = {
    "all 0": NOISE * 0,
    "all 1": NOISE * 0 + STEPS,
    "0 or 1": np.sort(NOISE > 30_000) * STEPS,
    "single steps": np.sort(NOISE % 4),
    "single steps under 1": STEPS - 740 + np.indices((4, 741))[1],
    "rising": np.sort(NOISE),
}
FALLING = {
    "falling": np.sort(NOISE)[:, ::-1],
    "noise": NOISE,
    "noise of 0 or 1": NOISE % 2 * STEPS,
    "noise of single steps": NOISE % 3,
    "noise under 1": STEPS - NOISE % 3,
    "a dip at the very top": np.c_[np.sort(NOISE)[:, :-1], np.zeros(4, int)],
}
TABLES = RISING | FALLING
HOUSE = {"a23": "bottom", "free_fourth": True}


def groups_in(row):
    return [row[part].tolist() for part in GROUP_SLICES]


def check_against_every_legal_partition(hands, rules):
    found = {
        name: hazari.solve_many(hands, weights=steps / STEPS, **rules)
        for name, steps in TABLES.items()
    }
    for row, hand in enumerate(masks(hands).tolist()):
        legal = legal_partitions(lookup_for(Rules(**rules)), hand).ranks
        for name, steps in TABLES.items():
            sums = sum(steps[trick, legal[:, trick]] for trick in range(4))
            best = legal[sums == sums.max()]
            for trick in range(4):
                best = best[best[:, trick] == best[:, trick].max()]
            groups = groups_in(found[name].cards[row])
            ranks = [naive.rank(group, rules.get("a23", "second")) for group in groups]
            assert ranks == found[name].ranks[row].tolist() == best[0].tolist(), name
    for solutions in found.values():
        np.testing.assert_array_equal(np.sort(solutions.cards), np.sort(hands))


def test_the_answer_has_the_greatest_sum_and_then_the_highest_ranks():
    check_against_every_legal_partition(HANDS, {})


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, HOUSE], ids=str)
def test_the_same_on_more_hands_and_under_house_rules(rules):
    hands = np.vstack([ODD, lopsided_hands(50, 42), random_hands(50, 42)])
    check_against_every_legal_partition(hands, rules)


@pytest.mark.slow
@pytest.mark.parametrize("hand", [ODD[6], ODD[8]])
def test_the_very_cards_are_the_twins(hand):
    every = naive.legal_arrangements(hand.tolist())
    for name, steps in TABLES.items():
        rows = steps.tolist()
        _, groups = naive.best_arrangement(
            every, lambda ranks, _, rows=rows: sum(map(list.__getitem__, rows, ranks))
        )
        (found,) = hazari.solve_many([hand], weights=steps / STEPS).cards
        assert [*map(sorted, groups_in(found))] == [*map(sorted, groups)], name


@pytest.mark.slow
def test_rising_weights_give_the_exhaustive_answer_on_100_000_hands():
    hands = np.vstack([ODD, lopsided_hands(2000, 43), random_hands(100_000, 43)])
    pruned, exhaustive = (
        hazari.solve_many(hands, weights=RISING["rising"] / STEPS, exhaustive=choice)
        for choice in (False, True)
    )
    np.testing.assert_array_equal(pruned.cards, exhaustive.cards)


@pytest.mark.slow
def test_bumpy_weights_give_the_other_searchs_answer_on_100_000_hands():
    """The pruned search for points takes any weights, and is quick on these."""
    hands = np.vstack([ODD, lopsided_hands(2000, 44), random_hands(100_000, 44)])
    steps = np.sort(NOISE) // 2 + NOISE // 50
    weights = AnyScores(scores_for(steps[TRICK_OF_ROW]))
    expected = search_pruned(lookup_for(Rules()), weights, masks(hands)).ranks
    np.testing.assert_array_equal(hazari.solve_many(hands, weights=steps / STEPS).ranks, expected)


def test_weights_are_rounded_before_the_search_is_chosen(monkeypatch):
    monkeypatch.setattr(own_weights, "search_exhaustively", None)
    greedy = hazari.arrange_many(HANDS, "greedy")
    found = hazari.solve_many(HANDS, weights=0.5 + (NOISE / STEPS - 0.5) * 0.9 / STEPS)
    np.testing.assert_array_equal(found.cards, greedy)


@pytest.mark.parametrize("kind", [bool, np.uint8, np.float16, ">f4", list])
def test_any_kind_of_number_will_do(kind):
    table = RISING["0 or 1"] / STEPS
    given = table.tolist() if kind is list else np.asfortranarray(table.astype(kind))
    one, other = (hazari.solve_many(HANDS, weights=each).cards for each in (table, given))
    np.testing.assert_array_equal(one, other)


@pytest.mark.parametrize(
    "options",
    [{}, {"odds": "table", "seat": 2}, {"opponents": "greedy"}, {"samples": 50, "seed": 4}],
)
def test_the_figures_are_the_odds_own_for_that_arrangement(options):
    weights, options = NOISE / STEPS, {"samples": 0} | options
    found = hazari.solve_many(HANDS[-3:], weights=weights, objective="points", **options)
    np.testing.assert_array_equal(found.cards, hazari.solve_many(HANDS[-3:], weights=weights).cards)
    for row, cards in enumerate(found.cards):
        review = hazari.review(groups_in(cards), **options)
        assert found.odds == review.odds
        for name in ("expected_tricks", "expected_points", "tricks_margin", "points_margin"):
            figures = getattr(found, name)
            assert getattr(review.yours, name) == (None if figures is None else figures[row])


@pytest.mark.parametrize("name", ["rising", "falling"])
def test_partitions_are_counted_only_when_asked(name):
    plain, counted = (
        hazari.solve_many(HANDS, weights=TABLES[name] / STEPS, exhaustive=choice)
        for choice in (False, True)
    )
    assert plain.legal_partitions is None
    assert counted.legal_partitions[:2].tolist() == [28_922, 11_852]
    np.testing.assert_array_equal(plain.cards, counted.cards)


def with_one(value):
    table = np.zeros((4, 741))
    table[2, 17] = value
    return table


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (with_one(np.nan), r"weights\[2, 17\] must be a number from 0 to 1, not nan"),
        (with_one(np.inf), "not inf"),
        (with_one(1.000001), "not 1.000001"),
        (with_one(-1e-9), "not -1e-09"),
        (with_one(0).T, r"shape \(4, 741\), by trick and rank, not float64 of shape \(741, 4\)"),
        (with_one(0)[0], r"of shape \(741,\)"),
        (with_one(0).astype(complex), "not complex128"),
        (with_one(0).astype(str), "must be numbers"),
        (np.ma.masked_equal(with_one(1), 1), "masked"),
        ([[0] * 741] * 3 + [[0]], "rows differ in length"),
        ("weights.npy", "not str"),
        (0, "not int"),
    ],
)
def test_bad_weights_are_refused_before_any_calibration(weights, cause, monkeypatch):
    monkeypatch.setattr(store, "_cached_or_new", None)
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.solve_many(HANDS, weights=weights, a23="top")
