"""The rules about ties and the target, through every answer that they touch."""

import json

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import IDS, cards_of
from hazari._game.options import checked_options
from hazari._game.rules import Rules
from hazari._kernels.lookup import lookup_for
from hazari._odds import store
from hazari._odds.dealing import numbered_deals
from hazari._odds.store import load_table, table_bytes
from hazari._runtime.files import PACKAGE_FOLDER
from in_process import command
from support import HAND, WORKED_DEAL, assert_refused, ids, random_hands
from tie_rules import every_tie_rule, house_tie_rules, small_table, small_tables  # noqa: F401

# Seat 3 takes three tricks. Seats 1 and 2 then show 5-5-7, with a three and a two to spare.
LAST_TRICK_TIED = [
    "KS KH KD | 9S 9H 9D | 4S 4H 4D | 5S 5H 7S 3H",
    "QS QH QD | 8S 8H 8D | 6S 6H 6D | 5D 5C 7D 2S",
    "AS AH AD | JS JH JD | TS TH TD | 2H 2D 7H 6C",
    "AC KC QC | JC TC 9C | 4C 3C 2C | 8C 7C 3D 3S",
]


def twin_takings(deal, rules):
    return naive.referee([[*map(ids, seat.split("|"))] for seat in deal], **rules)


@every_tie_rule
@pytest.mark.parametrize("deal", [WORKED_DEAL, LAST_TRICK_TIED])
def test_play_and_batch_referee_as_the_twin_does(deal, rules, tmp_path):
    seats = hazari.play(*deal, **rules).seats
    expected = twin_takings(deal, rules)
    assert ([seat.tricks for seat in seats], [seat.points for seat in seats]) == expected
    (tmp_path / "deal.txt").write_text(" / ".join(deal))
    rows = hazari.batch(tmp_path / "deal.txt", **rules).to_pydict()
    assert (rows["tricks"], rows["points"]) == expected


def test_under_a_fixed_order_seat_1_always_leads_and_the_later_seat_wins():
    tricks = hazari.play(*WORKED_DEAL, fixed_order=True).tricks
    assert [trick.leader for trick in tricks] == [1, 1, 1, 1]
    assert (tricks[1].winner, tricks[1].tied) == (3, (2,))
    shown = command("play", *WORKED_DEAL, "--fixed-order").stdout
    assert shown.count("seat 1 leads") == 4
    assert "Seat 3 takes 105 points: a tie with seat 2, and the later play wins." in shown


def test_a_seat_that_loses_on_its_spare_has_not_tied():
    def last_trick(deal, *flags):
        trick = json.loads(command("play", *deal, *flags, "--json").stdout)["tricks"][3]
        return trick["winner"], trick["tied"], command("play", *deal, *flags).stdout

    assert last_trick(LAST_TRICK_TIED)[:2] == (2, [1])
    winner, tied, shown = last_trick(LAST_TRICK_TIED, "--spare-breaks-ties")
    assert (winner, tied) == (1, [])
    assert "the higher spare wins" in shown
    assert "later play" not in shown

    swap = {"2S": "3S", "3S": "2S"}
    equal = [" ".join(swap.get(word, word) for word in seat.split()) for seat in LAST_TRICK_TIED]
    winner, tied, shown = last_trick(equal, "--spare-breaks-ties")
    assert (winner, tied) == (2, [1])
    assert "a tie with seat 1, spare too; the later play wins" in shown


@house_tie_rules
def test_the_arena_scores_as_the_twin_does(rules):
    def arranged(deal, player):
        hands = (hazari.arrange(cards_of(hand), player) for hand in deal)
        return [[[IDS[card] for card in group] for group in hand] for hand in hands]

    totals = {"house": 0, "standard": 0}
    for deal in numbered_deals(0, range(300)).tolist():
        own, others = arranged(deal, "random"), arranged(deal, "greedy")
        for seat in range(4):
            seats = [*own[:seat], others[seat], *own[seat + 1 :]]
            totals["house"] += naive.referee(seats, **rules)[1][seat]
            totals["standard"] += naive.referee(seats)[1][seat]
    assert totals["house"] != totals["standard"]
    contest = hazari.arena("greedy", "random", deals=300, **rules)
    assert contest.points == pytest.approx(totals["house"] / 1200)


@house_tie_rules
def test_the_card_odds_equal_the_twin(rules):
    for number, hand in enumerate(random_hands(15, 40).tolist()):
        seat = number % 5 or None
        expect = naive.card_odds(small_table(**rules).cards, hand, seat, "fixed_order" in rules)
        groups = hazari.solve(hand, samples=0, seat=seat, **rules).best.groups
        cards = [ids(" ".join(group.cards)) for group in groups]
        wins, _ = expect([group.rank for group in groups], cards)
        assert [group.win for group in groups] == pytest.approx(wins, abs=0.0003)


def test_under_a_fixed_order_the_odds_of_every_trick_know_the_seat(tmp_path):
    table = small_table(fixed_order=True)
    assert not table.cards.ties[1].any()
    assert (table.cards.ties[4] == 32_000).all()
    assert (table.win[4, :, 715] > table.win[1, :, 715]).all()
    (tmp_path / "table.npz").write_bytes(table_bytes(table))
    assert load_table(tmp_path / "table.npz", table.rules, "expert").rules.fixed_order


def test_under_a_fixed_order_the_last_seat_gains_what_samples_say():
    def gains(groups, samples):
        reviews = (hazari.review(groups, samples=samples, seat=n, fixed_order=True) for n in (1, 4))
        first, last = ([group.win for group in each.yours.groups] for each in reviews)
        return np.subtract(last, first)

    arranged = [hazari.arrange(hand) for hand in random_hands(30, 41)]
    said, sampled = (np.mean([gains(each, n) for each in arranged], axis=0) for n in (0, 4000))
    assert sampled[1] > 0.02
    assert said == pytest.approx(sampled, abs=0.004)


def test_the_target_changes_no_table(monkeypatch):
    monkeypatch.setattr(store, "_cached_or_new", None)
    plain = hazari.solve(HAND, samples=0)
    for table in (None, PACKAGE_FOLDER / "_data" / "expert.npz"):
        short = hazari.solve(HAND, samples=0, target=500, table=table)
        assert (short.arrangements, short.target, plain.target) == (plain.arrangements, 500, 1000)
    assert lookup_for(Rules(target=7)) is lookup_for(Rules())
    store._house_tables[Rules(fixed_order=True), "expert"] = known = object()
    assert store.table_for(checked_options(fixed_order=True, target=500)) is known


def test_a_table_calibrated_with_a_target_is_the_same_file(tmp_path):
    for name, flags in {"plain": [], "short": ["--target", 300]}.items():
        assert command("calibrate", "--deals", 50, "-o", tmp_path / name, *flags).returncode == 0
    assert (tmp_path / "plain").read_bytes() == (tmp_path / "short").read_bytes()
    about = json.loads(str(np.load(tmp_path / "plain")["about"]))
    assert about["rules"] == {"a23": "second", "free_fourth": False}


@pytest.mark.parametrize("target", [0, -5, 100_001])
def test_a_bad_target_is_refused(target):
    assert_refused(command("arena", "greedy", "--target", target), "from 1 to 100,000")
