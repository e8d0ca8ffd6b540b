from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import naive
from hazari._game.cards import mask_of
from hazari._game.options import checked_options
from hazari._game.parse import read_hand
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_hands, ids_of_splits, masks_of_rows
from hazari._kernels.data import Splits
from hazari._kernels.keys import TRICK_OF_ROW, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.at_random import split_at_random
from hazari._kernels.search.exhaustive import search_exhaustively
from hazari._kernels.search.pruned import search_pruned
from hazari._kernels.search.weights import AnyScores, RisingScores
from hazari._odds.store import table_for
from hazari._odds.table import MOST_TIES
from support import (
    HAND,
    ODD_HANDS,
    groups_of,
    legal_partitions,
    lopsided_hands,
    masks,
    random_hands,
)

ALL_RULES = [
    Rules(a23=a23, free_fourth=free)
    for a23 in ("second", "top", "bottom")
    for free in (False, True)
]
ODD = [read_hand(hand) for hand in ODD_HANDS.values()]


def shipped_weights():
    return table_for(checked_options()).win[0][TRICK_OF_ROW]


def rising_weights(kind):
    rng = np.random.default_rng(5)
    steps = {
        "flat": np.zeros((4, 741)),
        "even": np.ones((4, 741)),
        "rough": rng.random((4, 741)) ** 30,
        "stairs": rng.random((4, 741)) < 0.01,
        "last trick only": np.ones((4, 741)) * [[0], [0], [0], [1]],
    }[kind]
    totals = steps.cumsum(axis=1)
    return (32000 * totals / np.maximum(totals[:, -1:], 1)).astype(int)[TRICK_OF_ROW]


def wild_weights():
    return np.random.default_rng(6).integers(0, 30000, (8, 741))


def assert_same(found, expected):
    np.testing.assert_array_equal(found[1], expected[1])
    np.testing.assert_array_equal(found[0], expected[0])


@pytest.mark.parametrize(
    ("hand", "legal"),
    [
        (HAND, 26_702),
        ("AC AD JC TD 9D 7D 5S 4D 3D 3H 3S 2C 2S", 19_511),
        (ODD_HANDS["one suit"], 28_922),
        (ODD_HANDS["fours of a kind"], 11_852),
    ],
)
def test_the_legal_counts_of_the_rules(hand, legal):
    cards, scores = mask_of(read_hand(hand)), AnyScores(scores_for(shipped_weights()))
    assert len(legal_partitions(lookup_for(Rules()), cards).masks) == legal
    assert search_exhaustively(lookup_for(Rules()), scores, np.array([cards]))[1] == [legal]


def test_there_are_200200_different_partitions():
    hand, lookup = mask_of(read_hand(HAND)), lookup_for(Rules(free_fourth=True))
    groups = legal_partitions(lookup, hand).masks
    assert len(groups) == len(np.unique(groups, axis=0)) == 200_200
    assert (np.bitwise_or.reduce(groups, axis=1) == hand).all()
    assert (np.bitwise_count(groups) == [3, 3, 3, 4]).all()


@pytest.mark.parametrize(
    ("hand", "rules"),
    [
        *((hand, Rules()) for hand in [*random_hands(3, 1).tolist(), *ODD[1:2], *ODD[6:10]]),
        (ODD[6], Rules(a23="bottom")),
        (ODD[8], Rules(a23="top", free_fourth=True)),
    ],
)
def test_the_exhaustive_search_equals_plain_python(hand, rules):
    legal, lookup = naive.legal_arrangements(hand, rules.a23, rules.free_fourth), lookup_for(rules)
    listed = legal_partitions(lookup, mask_of(hand))
    assert Counter(map(tuple, listed.ranks.tolist())) == Counter(ranks for ranks, _ in legal)
    for weights in (shipped_weights().tolist(), wild_weights().tolist()):

        def score(ranks, groups, weights=weights):
            rows = (0, 1, 2, 3 + (naive.points(groups[3]) - 20) // 5)
            return sum(weights[row][rank] for row, rank in zip(rows, ranks, strict=True))

        (groups, ranks), count = search_exhaustively(
            lookup, AnyScores(scores_for(np.array(weights))), masks([hand])
        )
        expected = naive.best_arrangement(legal, score)
        assert (tuple(ranks[0]), tuple(groups_of(groups[0]))) == expected
        assert count == [len(legal)]


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.name)
@pytest.mark.parametrize("kind", ["shipped", "flat", "even", "rough", "stairs", "last trick only"])
def test_the_pruned_searches_equal_the_exhaustive_one(rules, kind):
    count = 3000 if kind == "shipped" else 300
    hands = masks([*random_hands(count, 2), *lopsided_hands(count // 3), *ODD])
    lookup = lookup_for(rules)
    scores = scores_for(shipped_weights() if kind == "shipped" else rising_weights(kind))
    expected = search_exhaustively(lookup, AnyScores(scores), hands)[0]
    assert_same(search_pruned(lookup, RisingScores(scores), hands), expected)
    assert_same(search_pruned(lookup, AnyScores(scores), hands), expected)


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.name)
def test_the_pruned_search_needs_no_rising_weights(rules):
    hands = masks([*random_hands(700, 3), *lopsided_hands(300), *ODD])
    points = table_for(checked_options()).plain_measures().points
    for weights in (points, AnyScores(scores_for(wild_weights()))):
        expected = search_exhaustively(lookup_for(rules), weights, hands)[0]
        assert_same(search_pruned(lookup_for(rules), weights, hands), expected)


def wild_card_model(table):
    """Sound, but with chances all over the ranks and ties that count for as much as they can."""
    rng, cards = np.random.default_rng(7), table.cards
    coefficients = rng.integers(-60, 60, cards.coefficients.shape, np.int16)
    coefficients[0] = 2500
    buckets = np.sort(rng.choice(32, (4, 741), p=[0.99 / 12] * 12 + [0.01 / 20] * 20)).astype(
        np.uint8
    )
    buckets[:, -37:] = np.linspace(12, 31, 37)
    buckets = np.minimum.accumulate(buckets[:, ::-1], axis=1)[:, ::-1]
    ties = np.broadcast_to(MOST_TIES, cards.ties.shape).astype(np.uint16)
    return cards._replace(coefficients=coefficients, buckets=buckets, ties=ties)


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.name)
@pytest.mark.parametrize("kind", ["shipped", "wild"])
def test_the_pruned_search_is_exact_under_the_card_odds(rules, kind):
    count = 1000 if kind == "shipped" else 200
    hands = masks([*random_hands(count, 5), *lopsided_hands(count // 4), *ODD])
    table = table_for(checked_options())
    cards = table.cards if kind == "shipped" else wild_card_model(table)
    assert cards.is_sound()
    for weights in replace(table, rules=rules, cards=cards).card_measures(seat=4):
        expected = search_exhaustively(lookup_for(rules), weights, hands)[0]
        assert_same(search_pruned(lookup_for(rules), weights, hands), expected)


def test_random_splits_are_legal_and_equally_likely():
    hand, lookup = mask_of(read_hand(HAND)), lookup_for(Rules())
    legal = legal_partitions(lookup, hand).masks
    drawn = np.vstack(
        [split_at_random(lookup, stream, np.array([hand]))[0] for stream in range(20_000)]
    )
    assert {*map(tuple, drawn.tolist())} <= {*map(tuple, legal.tolist())}
    # Pearson's test on the four-card group, whose chance is its share of the legal partitions.
    fourths, ways = np.unique(legal[:, 3], return_counts=True)
    seen, expected = (drawn[:, 3, None] == fourths).sum(axis=0), ways * len(drawn) / len(legal)
    assert ((seen - expected) ** 2 / expected).sum() < len(ways) + 4 * (2 * len(ways)) ** 0.5


def test_laid_out_cards_make_their_ranks_and_the_spare_comes_last():
    cards, lookup = (
        np.vstack([random_hands(500, 4), lopsided_hands(500)]),
        lookup_for(Rules(free_fourth=True)),
    )
    hands = masks_of_rows(cards)
    assert hands.tolist() == masks(cards).tolist()
    assert ids_of_hands(hands).tolist() == [sorted(row, reverse=True) for row in cards.tolist()]
    groups, ranks = split_at_random(lookup, 0, hands)
    for row, masked, ranked in zip(
        ids_of_splits(lookup, Splits(groups, ranks)).tolist(), groups, ranks, strict=True
    ):
        parts = [row[:3], row[3:6], row[6:9], row[9:]]
        assert [tuple(sorted(part)) for part in parts] == groups_of(masked)
        assert [naive.rank(part[:3]) for part in parts] == ranked.tolist()
