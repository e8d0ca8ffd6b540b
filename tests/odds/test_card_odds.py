import json

import numpy as np
import pytest

import hazari
import naive
from accuracy import errors_on
from hazari._game.cards import IDS, PACK, cards_of
from hazari._game.options import checked_options
from hazari._game.parse import read_hand
from hazari._game.wording import UNSAMPLED_ODDS
from hazari._kernels.data import Splits
from hazari._kernels.odds.moments import moments_of, symmetric_products
from hazari._kernels.play.shuffle import deal_hands
from hazari._kernels.search.measure import measure
from hazari._odds.players import arrange_deals, table_player
from hazari._odds.sources import odds_for
from hazari._odds.store import table_for
from support import (
    ARRANGED,
    HAND,
    ODD_HANDS,
    ROOT,
    WORKED_DEAL,
    groups_of,
    lopsided_hands,
    masks,
    random_hands,
    run,
)

ODD = [*map(read_hand, ODD_HANDS.values()), *lopsided_hands(20).tolist()]
OPPONENTS = ["expert", "greedy", "random"]


def table_of(opponents="expert"):
    return table_for(checked_options(opponents=opponents))


def as_ids(arrangement):
    groups = arrangement.groups
    return [each.rank for each in groups], [[IDS[card] for card in each.cards] for each in groups]


@pytest.mark.parametrize("opponents", OPPONENTS)
def test_the_odds_equal_the_twin(opponents):
    for number, hand in enumerate([*random_hands(15, 20).tolist(), *ODD]):
        seat = number % 5 or None
        expect = naive.card_odds(table_of(opponents).cards, hand, seat)
        for found in hazari.solve(hand, samples=0, seat=seat, opponents=opponents).arrangements:
            wins, points = expect(*as_ids(found))
            assert [group.win for group in found.groups] == pytest.approx(wins, abs=0.0003)
            assert found.expected_points == pytest.approx(min(points, 360), abs=0.1)


@pytest.mark.parametrize("hand", [*random_hands(1, 21).tolist(), ODD[6]])
def test_the_choice_is_the_twins_best_of_all_partitions(hand):
    expect = naive.card_odds(table_of().cards, hand)
    every = [expect(*each) for each in naive.legal_arrangements(hand)]
    tricks, points = (hazari.solve_many([hand], objective=each) for each in ("tricks", "points"))
    assert tricks.expected_tricks[0] == pytest.approx(max(sum(w) for w, _ in every), abs=0.0005)
    assert points.expected_points[0] == pytest.approx(max(p for _, p in every), abs=0.1)


def test_the_fit_sums_what_the_twin_sums():
    table, hands = table_of(), deal_hands(PACK, 3, range(25))
    deals, buckets = arrange_deals(table_player(table), hands), table.cards.buckets
    found = moments_of(buckets, deals)
    products, loot = np.zeros((4, 32, 117, 117)), np.zeros((4, 117))
    for deal, seat, trick in np.ndindex(25, 4, 4):
        features = np.array(naive.card_features(cards_of(int(hands[deal, seat]))))
        others = Splits(*(np.delete(each[deal, :, trick], seat) for each in deals))
        products[trick, buckets[trick, others.ranks.max()]] += np.outer(features, features)
        loot[trick] += features * sum(map(naive.points, groups_of(others.masks)))
    np.testing.assert_array_equal(symmetric_products(found), products)
    np.testing.assert_array_equal(found.loot_products[:, :117], loot)


def test_they_are_close_to_the_truth_and_as_close_as_the_footer_says():
    """bench/accuracy.py in small. A sample of 40,000 is itself off by 0.004."""
    errors = errors_on(random_hands(60, 22), 40_000)
    assert (np.array(errors["cards"]) <= (0.015, 0.10, 2.0, 0.0003)).all()
    for kind, (_, tricks, points) in UNSAMPLED_ODDS.items():
        assert errors[kind].tricks == pytest.approx(tricks, rel=0.3)
        assert errors[kind].points == pytest.approx(points, rel=0.3)


@pytest.mark.parametrize("opponents", OPPONENTS)
@pytest.mark.parametrize("seat", [None, 1, 4])
def test_chances_stay_in_range_and_their_sum_rises_with_every_rank(opponents, seat):
    hands = masks([*ODD, *random_hands(40, 23)]).repeat(741)
    measures = table_of(opponents).card_measures(seat)
    others = np.random.default_rng(0).integers(690, 741, (len(hands) // 741, 4), np.int16)
    for trick in range(4):
        splits = Splits(np.zeros((len(hands), 4), np.int64), others.repeat(741, axis=0))
        splits.masks[:, 0] = hands
        splits.ranks[:, trick] = np.arange(len(hands)) % 741
        wins = measure(measures, splits).chances.astype(int).reshape(-1, 741, 4)
        assert 0 <= wins.min() <= wins.max() == 32_000
        assert (wins[:, 740, trick] == 32_000).all()
        assert (np.diff(wins.sum(axis=2)) >= 0).all()


def test_honours_are_not_won_twice():
    """These hands take nearly every trick. The plain table would pass 360 but for its cap."""
    hands = random_hands(300, 24, pack=range(32, 52))
    cards, table = (
        hazari.solve_many(hands, opponents="random", odds=odds).expected_points
        for odds in ("cards", "table")
    )
    assert (table == 360).mean() > 0.95
    assert (cards < 360).mean() > 0.95
    assert cards.mean() > 355


@pytest.mark.parametrize("objective", ["tricks", "points"])
def test_no_figure_depends_on_the_names_of_suits_or_the_order_of_cards(objective):
    hands = np.vstack([random_hands(3000, 25), ODD])
    renamed = (hands // 4 * 4 + np.array([3, 0, 1, 2])[hands % 4])[:, ::-1]
    one, other = (hazari.solve_many(each, objective=objective) for each in (hands, renamed))
    for name in ("ranks", "expected_tricks", "expected_points"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


@pytest.mark.parametrize("hand", [HAND, "7S 6S 4C 5D 8H 9C 7H 7D 5S 6D 3C 3S 4D"])
def test_they_agree_with_sampling_where_the_table_does_not(hand):
    sampled = hazari.solve(hand, samples=50_000).best
    cards, table = (hazari.solve(hand, samples=0, odds=each).best for each in ("cards", "table"))
    assert as_ids(cards) == as_ids(sampled)
    assert cards.expected_tricks == pytest.approx(sampled.expected_tricks, abs=0.04)
    assert abs(table.expected_tricks - sampled.expected_tricks) > 0.15


def test_every_result_says_which_odds_it_used():
    calls = [
        lambda **options: hazari.solve(HAND, **options),
        lambda **options: hazari.solve_many([range(13)], **options),
        lambda **options: hazari.review(ARRANGED, **options),
        lambda **options: hazari.play(*WORKED_DEAL[:3], "Q987.43.AJ7643.7", **options),
        lambda **options: hazari.arena("sampled", deals=1, **options),
    ]
    for call in calls:
        assert call(samples=0).odds == "cards"
        assert call(samples=0, odds="table").odds == "table"
        assert call(samples=0, table=ROOT / "tests/stored/v1/table.npz").odds == "table"
        assert call(samples=9, odds="table").odds == "sampled"


def test_odds_table_gives_the_released_figures():
    done = run(HAND, "--samples", 0, "--odds", "table", "--json")
    best = json.loads(done.stdout)["arrangements"][0]
    assert (best["expected_tricks"], best["expected_points"]) == (1.60571875, 148.928)


def test_master_arranges_by_the_card_odds_and_so_makes_no_mistake_by_them():
    def bot(hand):
        return hazari.solve(hand, samples=0, top=1).best.groups

    master, asked = (hazari.arena(each, "greedy", deals=30) for each in ("master", bot))
    assert (master.tricks, master.points, asked.mistakes) == (asked.tricks, asked.points, ())
    assert hazari.arena("master", deals=200_000).tricks_edge > 0
    assert hazari.arena("expert", deals=300).mistakes
    assert not hazari.arena("expert", deals=300, odds="table").mistakes
    with pytest.raises(hazari.HazariError, match="needs the card odds"):
        hazari.arena("master", table=ROOT / "tests/stored/v1/table.npz")


@pytest.mark.parametrize("objective", ["tricks", "points"])
@pytest.mark.parametrize(
    "options", [{}, {"odds": "table"}, {"table": ROOT / "tests/stored/v1/table.npz"}]
)
def test_a_percentile_is_the_share_of_hands_that_expect_less(objective, options):
    many = hazari.solve_many(random_hands(60_000, 26), objective=objective, **options)
    expected = getattr(many, f"expected_{objective}")
    odds = odds_for(checked_options(objective=objective, **options))
    slack = 4 if "table" in options else 1  # That one was calibrated on few deals.
    for value in expected[:50]:
        assert odds.percentile(value) == pytest.approx(100 * (expected < value).mean(), abs=slack)
    assert (odds.percentile(0), odds.percentile(360)) == (0, 100)
