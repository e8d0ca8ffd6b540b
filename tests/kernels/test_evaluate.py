from collections import Counter, defaultdict
from itertools import combinations, permutations

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import names_of
from hazari._game.rules import Rules, type_of
from hazari._kernels.evaluate import points_of, ranks_of
from hazari._kernels.lookup import lookup_for
from support import masks, random_hands

TRIPLES = list(combinations(range(52), 3))


@pytest.mark.parametrize("a23", ["second", "top", "bottom"])
def test_every_triple_ranks_as_the_twin_does(a23):
    expected = [naive.rank(triple, a23) for triple in TRIPLES]
    shuffled = np.random.default_rng(0).permuted(TRIPLES, axis=1)
    assert hazari.rank_many(shuffled, a23=a23).tolist() == expected
    assert ranks_of(lookup_for(Rules(a23=a23)), masks(TRIPLES)).tolist() == expected


@pytest.mark.parametrize("a23", ["second", "top", "bottom"])
def test_every_ordered_triple_ranks_as_the_twin_does(a23):
    """test_compilation.py runs this file at every width."""
    ordered = [*permutations(range(52), 3)]
    expected = [naive.rank(triple, a23) for triple in ordered]
    assert hazari.rank_many(np.uint8(ordered), a23=a23).tolist() == expected


@pytest.mark.parametrize("kind", ["u1", "i1", "u2", ">i2", "i4", "u4", "i8", ">u8"])
def test_any_integers_and_any_length_rank_alike_and_a_bad_row_is_found_anywhere(kind):
    highest = np.iinfo(np.dtype(kind)).max
    wrong = {
        52,
        63,
        64,
        highest,
        highest - 204,
        highest // 2 + 1,
        min(256, highest),
        np.iinfo(np.dtype(kind)).min,
    }
    for count in (1, 31, 63, 64, 65, 127, 128, 129, 300):
        triples = random_hands(count, count)[:, :3].astype(kind)
        assert hazari.rank_many(triples).tolist() == [*map(naive.rank, triples.tolist())]
        for row, place in ((0, 0), (count // 2, 1), (count - 1, 2)):
            for card in (*(each for each in wrong if not 0 <= each < 52), triples[row, place - 1]):
                spoilt = triples.copy()
                spoilt[row, place] = card
                with pytest.raises(hazari.HazariError, match=f"^row {row}: "):
                    hazari.rank_many(spoilt)


@pytest.mark.parametrize("size", [4, 7, 13])
def test_more_cards_rank_as_their_best_three(size):
    groups = random_hands(1500, size)[:, :size].tolist()
    assert ranks_of(lookup_for(Rules()), masks(groups)).tolist() == [*map(naive.rank, groups)]
    assert points_of(masks(groups)).tolist() == [*map(naive.points, groups)]


def test_the_types_have_the_counts_and_ranks_of_the_rules():
    ranks = defaultdict(list)
    for rank in hazari.rank_many(TRIPLES).tolist():
        ranks[type_of(rank)].append(rank)
    assert {name: (len(each), min(each), max(each)) for name, each in ranks.items()} == {
        "troy": (52, 728, 740),
        "colour run": (48, 716, 727),
        "run": (720, 704, 715),
        "colour": (1096, 430, 703),
        "pair": (3744, 274, 429),
        "indi": (16440, 0, 273),
    }
    assert len(Counter(hazari.rank_many(TRIPLES).tolist())) == 741


@pytest.mark.parametrize(
    ("cards", "rank"),
    {
        "AS KS QS": 727,
        "AH 2S 3C": 714,
        "KH QS JD": 713,
        "KS AS 2S": 694,
        "JD 9D 2D": 528,
        "JS 8S 7S": 527,
        "9S 9H 4D": 360,
        "9D 9C 3S": 359,
        "8S 8H AD": 357,
        "KH AS 2D": 264,
        "5S 3H 2D": 0,
    }.items(),
)
def test_the_examples_of_the_rules(cards, rank):
    assert hazari.rank(cards) == rank


def test_the_spare_adds_no_strength():
    assert hazari.rank("9S 9H KD 2C") == hazari.rank("9D 9C KS 5H") == hazari.rank("9S 9H KD")


def test_pokerkit_agrees_apart_from_its_two_differences():
    """It ranks A-2-3 lowest, which is our house rule, and colour runs above troys."""
    from pokerkit import RhodeIslandHoldemLookup

    oracle = RhodeIslandHoldemLookup()
    theirs = [
        oracle.get_entry("".join(name[0] + name[1].lower() for name in names_of(triple))).index
        for triple in TRIPLES
    ]
    ours = hazari.rank_many(TRIPLES, a23="bottom")
    swapped = np.select([ours >= 728, ours >= 716], [ours - 12, ours + 13], ours)
    assert swapped.tolist() == theirs
