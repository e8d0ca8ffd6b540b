"""Ranked lists, the obvious split, percentiles, and one arrangement against another."""

from itertools import product
from unittest import mock

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import IDS, mask_of
from hazari._game.options import checked_options
from hazari._game.parse import read_hand
from hazari._odds.candidates import NumberedCandidates
from hazari._odds.players import arrange_deals, opponent_of
from hazari._odds.sampling import Sample
from hazari._odds.store import table_for
from support import ARRANGED, HAND, ILLEGAL, ODD_HANDS, groups_of, random_hands

TWO_TROYS = "AD AH AC QD QS QH 5H 4H 3S 6D KC 8C 6C"
PAIRED = "AS KS QS | 7H 6H 5C | 4D 3S 2C | AH AD 9C 9D"


def ranks(arrangement):
    return tuple(group.rank for group in arrangement.groups)


def test_ranked_shows_what_lies_between_two_plans():
    plans, ranked = (hazari.solve(TWO_TROYS, samples=0, ranked=each) for each in (False, True))
    assert [round(each.expected_tricks, 1) for each in plans.arrangements] == [2.9, 1.0]
    assert [round(each.expected_tricks, 1) for each in ranked.arrangements] == [2.9, 2.8, 2.3]
    assert (plans.ranked, ranked.ranked, ranked.best) == (False, True, plans.best)


def test_the_sampled_ranking_is_that_of_playing_every_candidate():
    odd = [read_hand(ODD_HANDS[name]) for name in ("fours of a kind", "four troys")]
    rounds = []
    cases = zip([*random_hands(4, 3).tolist(), *odd], [1, 3, 9, 60, 9, 3], strict=True)
    for (hand, samples), objective in product(cases, ["tricks", "points"]):
        settings = {"samples": samples, "objective": objective}
        options = checked_options(**settings)
        table = table_for(options)
        every = NumberedCandidates(
            mask_of(hand), options.rules, table.plain_measures().of(options.objective)
        )
        totals = Sample(mask_of(hand), table, options).totals(every.splits)
        order = np.argsort(-totals, kind="stable")
        for top in (2, 5, 40):
            spy = mock.patch.object(Sample, "totals", autospec=True, side_effect=Sample.totals)
            with spy as played:
                found = hazari.solve(hand, top=top, ranked=True, **settings).arrangements
            rounds.append(played.call_count)
            assert [*map(ranks, found)] == [*map(tuple, every.splits.ranks[order[:top]].tolist())]
            scores = [getattr(each, f"expected_{objective}") for each in found]
            assert scores == (totals[order[:top]] / samples).tolist()
        assert found[0] == hazari.solve(hand, **settings).best
    assert min(rounds) == 1 < max(rounds)


def test_the_obvious_split_has_the_highest_ranks_and_the_odds_that_a_review_gives_it():
    hand = read_hand(ODD_HANDS["A-2-3 with A-K-Q"])
    highest = max(each for each, _ in naive.legal_arrangements(hand))
    for options in ({"samples": 0}, {"samples": 200, "objective": "points", "top": 1}):
        solution = hazari.solve(hand, **options)
        options.pop("top", None)
        review = hazari.review(solution.greedy, **options)
        assert ranks(solution.greedy) == highest
        assert solution.greedy == review.yours
        assert (solution.gain, solution.gain_margin) == (review.loss, review.loss_margin)


@pytest.mark.parametrize("odds", ["cards", "table"])
@pytest.mark.parametrize("objective", ["tricks", "points"])
def test_a_percentile_is_the_share_of_hands_that_expect_less(objective, odds):
    hands, settings = random_hands(4000, 8), {"objective": objective, "odds": odds}
    expected = getattr(hazari.solve_many(hands, **settings), f"expected_{objective}")
    for row in range(8):
        found = hazari.solve(hands[row], samples=0, **settings).percentile
        assert found == pytest.approx(100 * (expected < expected[row]).mean(), abs=2.5)


def test_a_difference_and_its_margin_are_those_of_refereeing_both_deal_by_deal():
    review = hazari.review(ARRANGED, against=PAIRED, samples=200, seat=1)
    options = checked_options(samples=200, seat=1)
    table = table_for(options)
    hands = Sample(mask_of(read_hand(HAND)), table, options).hands(range(200))
    deals = [[*map(groups_of, deal)] for deal in arrange_deals(opponent_of(table, 0), hands)[0]]

    def tricks(arrangement):
        own = [[IDS[card] for card in group.cards] for group in arrangement.groups]
        return np.array([naive.referee([own, *others])[0][0] for others in deals])

    apart = tricks(review.yours) - tricks(review.against)
    assert review.difference == pytest.approx(apart.mean())
    assert review.difference_margin == pytest.approx(1.96 * apart.std(ddof=1) / 200**0.5, rel=1e-4)


@pytest.mark.parametrize("options", [{"samples": 0}, {"samples": 200, "objective": "points"}])
def test_a_comparison_changes_no_other_figure_and_turns_round(options):
    one, other = (hazari.review(each, **options) for each in (ARRANGED, PAIRED))
    both = hazari.review(one.yours, against=other.yours, **options)
    assert (both.yours, both.against, both.best) == (one.yours, other.yours, one.best)
    assert (both.loss, both.loss_margin, both.grade) == (one.loss, one.loss_margin, "blunder")
    assert 0 < both.difference == pytest.approx(other.loss - one.loss)
    turned = hazari.review(PAIRED, against=ARRANGED, **options)
    assert turned.difference == -both.difference
    assert turned.difference_margin == both.difference_margin
    same = hazari.review(ARRANGED, against=ARRANGED, **options)
    assert (same.difference, same.difference_margin) == (0, 0 if options["samples"] else None)
    assert (one.against, one.difference, one.difference_margin) == (None, None, None)


def test_an_illegal_arrangement_has_no_grade_or_difference():
    review = hazari.review(ILLEGAL, against=ARRANGED, samples=0)
    assert (review.legal, review.grade, review.difference) == (False, None, None)
    assert review.against == hazari.review(ARRANGED, samples=0).yours


@pytest.mark.parametrize(
    ("against", "cause"),
    [
        (ILLEGAL, "the four-card group must be the weakest"),
        (HAND, "an arrangement is four groups"),
        ("", "a hand has 13 cards, not 0"),
        (PAIRED.replace("2C", "2H"), "it must be the same hand, but has 2H for 2C"),
    ],
)
def test_a_bad_other_arrangement_is_named(against, cause):
    with pytest.raises(hazari.HazariError, match=f"^against: {cause}"):
        hazari.review(ARRANGED, against=against, samples=0)


def test_solve_ignores_any_grouping():
    solution = hazari.solve(HAND, samples=0)
    assert hazari.solve(ARRANGED, samples=0) == hazari.solve(solution.greedy, samples=0) == solution
