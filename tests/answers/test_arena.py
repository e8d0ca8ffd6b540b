import sys

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import IDS, PACK, cards_of
from hazari._game.options import PLAYERS
from hazari._game.rules import Rules
from hazari._kernels.play.matches import is_decided
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.dealing import numbered_deals
from hazari._odds.players import greedy_player
from support import groups_of, masks, random_hands


def expert_groups(hand):
    return [
        [IDS[card] for card in group.cards]
        for group in hazari.solve(hand, samples=0, top=1, odds="table").best.groups
    ]


def both_ways(deal):
    """Each hand's groups as the expert and as the greedy player arrange them."""
    return [expert_groups(cards_of(int(hand))) for hand in deal], [
        *map(groups_of, greedy_player(Rules())(deal)[0])
    ]


def with_expert_in(seat, expert, greedy):
    return naive.referee([*greedy[:seat], expert[seat], *greedy[seat + 1 :]])


@pytest.mark.parametrize("player", PLAYERS)
def test_a_player_against_itself_scores_exactly_par(player):
    contest = hazari.arena(player, player, matches=3, samples=50)
    assert (contest.tricks, contest.points, contest.match_share) == (1, 90, 0.25)
    assert (contest.tricks_margin, contest.points_margin) == (0, 0)


def test_expert_beats_greedy_by_about_017():
    contest = hazari.arena("expert", "greedy", deals=50_000, workers=1)
    assert contest.tricks_edge == pytest.approx(0.17, abs=0.01)
    assert hazari.arena("expert", "greedy", deals=50_000, workers=3) == contest


def test_deals_are_scored_as_the_twin_scores_them_with_the_deal_as_the_unit():
    results = []
    for deal in numbered_deals(4, range(40)):
        arranged = both_ways(deal)
        results.append(
            np.mean(
                [np.array(with_expert_in(seat, *arranged))[:, seat] for seat in range(4)], axis=0
            )
        )
    contest = hazari.arena("expert", "greedy", deals=40, seed=4)
    assert [contest.tricks, contest.points] == pytest.approx(np.mean(results, axis=0))
    margins = 1.96 * np.std(results, axis=0, ddof=1) / 40**0.5
    assert [contest.tricks_margin, contest.points_margin] == pytest.approx(margins, rel=1e-4)


@pytest.mark.parametrize("target", [1000, 200])
def test_matches_are_played_as_the_twin_plays_them(target):
    won = 0
    for match in range(8):
        deals = (
            deal_hands(PACK, stream_for("match", 0, turn), range(match, match + 1))[0]
            for turn in range(13)
        )
        arranged = [both_ways(deal) for deal in deals]
        for chair in range(4):
            totals, turn = [0] * 4, 0
            while max(totals) < target or totals.count(max(totals)) > 1:
                points = with_expert_in((chair - turn) % 4, *arranged[turn])[1]
                totals = [total + points[(other - turn) % 4] for other, total in enumerate(totals)]
                turn += 1
            won += totals[chair] == max(totals)
    assert hazari.arena("expert", "greedy", matches=8, target=target).match_share == won / 32


def test_a_tie_at_the_top_is_dealt_again():
    totals = np.array([[995, 900, 0, 0], [1000, 995, 0, 0], [1020, 1020, 0, 0], [1005, 1100, 5, 5]])
    assert is_decided(1000, totals).tolist() == [False, True, False, True]
    assert is_decided(995, totals).tolist() == [True, True, False, True]


def test_greedy_takes_the_strongest_groups_first():
    hands = random_hands(3, 15)
    expected = [
        max(ranks for ranks, _ in naive.legal_arrangements(hand)) for hand in hands.tolist()
    ]
    assert [*map(tuple, greedy_player(Rules())(masks(hands))[1].tolist())] == expected


def test_a_bot_that_asks_the_solver_scores_par_and_makes_no_mistake():
    contest = hazari.arena(lambda hand: expert_groups(hand)[::-1], deals=20, odds="table")
    assert (contest.tricks, contest.points, contest.mistakes) == (1, 90, ())


def test_mistakes_are_the_costliest_and_review_agrees():
    mistakes = hazari.arena("greedy", deals=5000, top=5).mistakes
    losses = [
        hazari.review([group.cards for group in each.played], samples=0).loss for each in mistakes
    ]
    assert [each.loss for each in mistakes] == losses == sorted(losses, reverse=True)
    assert len(losses) == 5
    assert losses[-1] > 1


def in_threes(hand):
    return [hand[:3], hand[3:6], hand[6:9], hand[9:]]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (lambda hand: 1 / 0, r"raised ZeroDivisionError.*test_arena.py, line \d+"),
        (lambda hand: exit(3), "raised SystemExit"),
        (lambda hand: None, "answered illegally: cards must be"),
        (lambda hand: hand, "answered illegally: an arrangement is four groups"),
        (lambda hand: in_threes(list(range(13))), "answered illegally: it does not hold"),
        (in_threes, "answered illegally: the four-card group"),
    ],
)
def test_a_faulty_bot_is_reported_with_its_hand(bot, cause):
    with pytest.raises(hazari.HazariError, match=rf"given (\w\w ){{12}}\w\w, {cause}"):
        hazari.arena(bot, deals=20)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"player": "clever"}, "unknown player 'clever'"),
        ({"player": "no_such_module:bot"}, "cannot load the bot"),
        ({"player": "./bots.py:arrange"}, "'bots:arrange'"),
        ({"player": "math:pi"}, "not a function"),
        ({"player": "expert", "deals": 0}, "deals must be"),
        ({"player": "expert", "deals": 5, "matches": 5}, "not both"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.arena(**arguments)


def test_a_bot_can_import_its_neighbours_and_the_path_is_left_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "late_helper.py").write_text("from hazari import solve")
    (tmp_path / "late_bot.py").write_text(
        "def arrange(hand):\n"
        "    from late_helper import solve\n"
        "    return solve(hand, samples=0).best.groups\n"
    )
    monkeypatch.chdir(tmp_path)
    before = sys.path.copy()
    assert hazari.arena("late_bot:arrange", deals=1).deals == 1
    with pytest.raises(hazari.HazariError):
        hazari.arena("late_bot:missing")
    assert sys.path == before
