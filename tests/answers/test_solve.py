from dataclasses import FrozenInstanceError
from itertools import permutations

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import IDS
from hazari._game.options import checked_options
from hazari._game.parse import read_hand
from hazari._odds.store import table_for
from support import (
    ARRANGED,
    HAND,
    ILLEGAL,
    ODD_HANDS,
    WORKED_DEAL,
    ids,
    lopsided_hands,
    random_hands,
)


def ranks(arrangement):
    return tuple(group.rank for group in arrangement.groups)


def cards(arrangement):
    return [IDS[card] for group in arrangement.groups for card in group.cards]


def dominates(one, other):
    return all(a >= b for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize("objective", ["tricks", "points"])
@pytest.mark.parametrize(
    ("seat", "odds"), [(None, "cards"), (4, "cards"), (None, "table"), (4, "table")]
)
def test_one_hand_and_many_agree_down_to_the_cards(objective, seat, odds):
    hands = np.vstack([random_hands(60), lopsided_hands(40), [*map(read_hand, ODD_HANDS.values())]])
    many = hazari.solve_many(hands, objective=objective, seat=seat, odds=odds)
    for row, hand in enumerate(hands):
        best = hazari.solve(hand, samples=0, objective=objective, seat=seat, odds=odds).best
        assert cards(best) == many.cards[row].tolist()
        assert (best.expected_tricks, best.expected_points) == (
            many.expected_tricks[row],
            many.expected_points[row],
        )


@pytest.mark.parametrize("hand", random_hands(3, 9).tolist())
def test_the_alternatives_are_exactly_the_undominated_choices_in_order(hand):
    front = []
    for each in sorted({each for each, _ in naive.legal_arrangements(hand)}, reverse=True):
        front += [each] * (not any(dominates(kept, each) for kept in front))
    found = hazari.solve(hand, samples=0, top=100).arrangements
    assert sorted(map(ranks, found), reverse=True) == front
    tricks = [each.expected_tricks for each in found]
    assert tricks == sorted(tricks, reverse=True)


@pytest.mark.parametrize(
    "options",
    [
        {"samples": 0, "objective": "points"},
        {"samples": 5},
        {"samples": 500, "objective": "points"},
    ],
)
def test_every_arrangement_is_legal_whole_and_a_real_choice(options):
    for hand in random_hands(25, 10).tolist():
        found = hazari.solve(hand, top=10, **options).arrangements
        for each in found:
            assert sorted(cards(each)) == sorted(hand)
            assert list(ranks(each)) == sorted(ranks(each), reverse=True)
            assert ranks(each) == tuple(
                naive.rank(ids(" ".join(group.cards))) for group in each.groups
            )
            assert each.expected_tricks == pytest.approx(sum(group.win for group in each.groups))
        assert not any(dominates(ranks(a), ranks(b)) for a, b in permutations(found, 2))


def test_table_points_are_the_chance_times_the_pot_and_best_over_all_partitions():
    table = table_for(checked_options())
    win, loot = table.chances(None).tolist(), (table.loot[0] / 250).tolist()

    def points(ranks, groups):
        return sum(
            win[k][ranks[k]] * (naive.points(groups[k]) + loot[k][ranks[k]]) for k in range(4)
        )

    for hand in random_hands(2, 11).tolist():
        most = max(points(*each) for each in naive.legal_arrangements(hand))
        found = hazari.solve(hand, samples=0, objective="points", odds="table").best.expected_points
        assert found == pytest.approx(most, abs=4 * 0.002)  # four roundings to 1/250 point


def test_nobody_expects_more_points_than_the_pack_holds():
    hand = read_hand(ODD_HANDS["fours of a kind"])
    assert (
        hazari.solve(hand, samples=0, odds="table").best.expected_points
        == hazari.solve_many([hand], odds="table").expected_points[0]
        == 360
    )


def test_a_keyword_that_does_not_apply_is_refused():
    with pytest.raises(TypeError, match="'seat'"):
        hazari.play(WORKED_DEAL, seat=1)


def test_results_are_frozen():
    with pytest.raises(FrozenInstanceError):
        hazari.solve(HAND, samples=0).best.spare = "AS"


def test_a_later_seat_wins_more_first_tricks():
    for samples in (0, 20_000):
        wins = [
            hazari.solve(HAND, samples=samples, seat=seat).best.groups[0].win
            for seat in (1, None, 4)
        ]
        assert wins[0] < wins[1] < wins[2]


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("samples", bad) for bad in (-1, 10**12, 1.5, "9", True, None)),
        *(("seat", bad) for bad in (0, 5)),
        ("seed", -1),
        ("top", 0),
        ("workers", 0),
        ("objective", "fun"),
        ("opponents", ["expert"]),
        ("a23", "middle"),
        ("odds", "sampled"),
        ("free_fourth", "no"),
        ("table", 3),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises(hazari.HazariError, match=f"^{option} must be"):
        hazari.solve(HAND, **{option: value})


@pytest.mark.parametrize(
    "options", [{"samples": 0}, {"samples": 3000}, {"samples": 3000, "objective": "points"}]
)
def test_review_grades_groups_in_any_order_on_the_same_deals_as_solve(options):
    review, best = hazari.review(ARRANGED, **options), hazari.solve(HAND, **options).best
    assert hazari.review("|".join(ARRANGED.split("|")[::-1]), **options) == review
    assert (review.legal, review.reason, review.best) == (True, None, best)
    assert ranks(review.yours) == (740, 707, 704, 368)
    unit = f"expected_{review.objective}"
    assert 0 < review.loss == pytest.approx(getattr(best, unit) - getattr(review.yours, unit))
    assert hazari.review(best.groups, **options).loss == 0


def test_review_names_the_broken_rule():
    review = hazari.review(ILLEGAL, samples=0)
    assert (review.legal, review.yours, review.loss) == (False, None, None)
    assert "must be the weakest, but AD 3S 2C 4D (run) beats 9D 9C AH (pair)" in review.reason


@pytest.mark.parametrize(
    ("text", "cause"), [(HAND, "four groups"), (ARRANGED.replace("AD |", "| AD"), "not 2, 4, 3, 4")]
)
def test_review_refuses_wrong_sizes(text, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.review(text)


def test_the_worked_deal():
    deal = hazari.play(*WORKED_DEAL)
    assert deal == hazari.play(WORKED_DEAL)
    assert [(seat.tricks, seat.points) for seat in deal.seats] == [
        (1, 100),
        (2, 180),
        (1, 80),
        (0, 0),
    ]
    assert [(each.leader, each.winner, each.tied) for each in deal.tricks] == [
        (1, 3, ()),
        (3, 2, (3,)),
        (2, 2, ()),
        (2, 1, ()),
    ]


def test_play_solves_each_hand_as_solve_would_from_its_seat():
    hands = [hand.replace("|", "") for hand in WORKED_DEAL]
    for seat, played in enumerate(hazari.play(hands, samples=500).seats, 1):
        best = hazari.solve(hands[seat - 1], samples=500, seat=seat).best
        assert [group.cards for group in played.groups] == [group.cards for group in best.groups]


@pytest.mark.parametrize(
    ("fourth", "cause"),
    [
        (WORKED_DEAL[3].replace("7S", "6C"), "6C is held by both seat 1 and seat 4"),
        ("JD 4H 4D | AD 6D 3D | QS 9S 8S | 7S 7D 7C 3H", "seat 4: the four-card group"),
        ("AS", "seat 4: a hand has 13 cards"),
    ],
)
def test_play_names_the_seat_and_the_cause(fourth, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.play(*WORKED_DEAL[:3], fourth)
