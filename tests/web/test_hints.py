"""A hint always shows, always says something new, and stays with its hand."""

import json

import hazari
from visitor import SAMPLE

GOAL = {"objective": "points", "samples": 0}
SUITS = str.maketrans({"S": "♠", "H": "♥", "D": "♦", "C": "♣", "T": "10"})


def types_of(arrangement):
    return [group.type for group in arrangement.groups]


def cards_of(arrangement):
    return [list(group.cards) for group in arrangement.groups]


def first_hand(is_wanted):
    """A seed whose first hand has such a solution, and that solution."""
    each = (hazari.solve(hazari.deal(1, seed=seed)[0, 0], **GOAL) for seed in range(500))
    return next((seed, solution) for seed, solution in enumerate(each) if is_wanted(solution))


def test_where_the_obvious_split_has_the_same_types_it_names_a_group_that_differs(visit):
    seed, solution = first_hand(
        lambda each: each.gain > 5 and types_of(each.best) == types_of(each.greedy)
    )
    player = visit("#practise", seed=seed).tap("tricky", "hint")
    obvious = [group.rank for group in solution.greedy.groups]
    assert player.text(".hint") in [
        f"The best split has this {group.type} ({' '.join(group.cards[:3]).translate(SUITS)})"
        f" in trick {trick}."
        for trick, group in enumerate(solution.best.groups, 1)
        if group.rank not in obvious
    ]
    before = player.text(".hint")
    assert player.arrange(cards_of(solution.greedy)).reload().text(".hint") == before


def test_it_says_when_the_obvious_split_is_the_best(visit):
    seed, solution = first_hand(lambda each: cards_of(each.best) == cards_of(each.greedy))
    hint = visit("#play", seed=seed).tap("start", "hint").text(".hint")
    assert hint == f"The obvious split is the best: {', '.join(types_of(solution.best))}."


def test_it_does_not_name_the_types_that_you_have_laid_out(visit):
    seed, solution = first_hand(lambda each: each.gain == 0 and look_alikes(each))
    player = visit("#play", seed=seed).tap("start").arrange(cards_of(look_alikes(solution)[0]))
    assert player.tap("hint").text(".hint").startswith("The best split has this")
    assert player.tap("hint").groups() == cards_of(solution.best)


def test_once_the_best_is_laid_out_it_says_so_and_has_no_more_to_give(visit):
    best = hazari.solve(hazari.deal(1, seed=7)[0, 0], **GOAL).best
    player = visit("#play", seed=7).tap("start").arrange(cards_of(best))
    assert player.tap("hint").text(".hint") == "This is the best split: none does better."
    assert player.at("hint").is_disabled()
    assert player.tap(f"placed-{best.spare}").at("hint").is_enabled()


def test_it_is_remembered_after_back_and_after_another_hand(visit):
    player = visit("#practise", kept=SAMPLE.read_text()).tap("retry", "hand-9S", "hint")
    before = player.text(), player.groups()
    for detour in ([], ["tricky", "practise"]):
        player.page.go_back()
        player.tap(*detour).reload().tap("retry").ready()
        assert (player.text(), player.groups()) == before
    history = player.tap("hint", "declare").kept()["history"]
    assert history[-1]["hinted"]
    assert history[:-1] == json.loads(SAMPLE.read_text())["history"]
    assert player.kept()["shelved"] == [json.loads(SAMPLE.read_text())["practice"]]


def test_clear_can_be_undone(visit):
    player = visit("#play", seed=7).tap("start", "hand-5S", "hand-5H", "hand-AS", "hand-2D")
    before = player.groups()
    assert player.tap("clear").groups() == [[]] * 4
    assert player.at("clear").inner_text() == "Undo"
    assert player.tap("clear").groups() == before


def test_show_me_can_be_undone(visit):
    player = visit("#play", seed=7).tap("start", "hand-2D", "hand-AS")
    before = player.groups()
    assert player.tap("hint", "hint").groups() != before
    assert player.at("clear").inner_text() == "Undo"
    assert player.tap("clear").groups() == before


def test_after_clear_the_next_card_goes_to_the_first_group(visit):
    player = visit("#play", seed=7).tap("start", "group-2", "hand-2D", "clear", "hand-AS")
    assert player.groups() == [["AS"], [], [], []]


def look_alikes(solution):
    plans = solution.arrangements[1:]
    return [plan for plan in plans if types_of(plan) == types_of(solution.best)]


def test_it_follows_the_layout_and_names_no_group_that_you_have(visit):
    seed, solution = first_hand(lambda each: each.gain == 0 and look_alikes(each))
    worse = look_alikes(solution)[0]
    player = visit("#play", seed=seed).tap("start", "hint")
    assert ", ".join(types_of(worse)) in player.text(".hint")
    trick = int(player.arrange(cards_of(worse)).text(".hint")[-2])
    assert solution.best.groups[trick - 1].rank not in [group.rank for group in worse.groups]
