import json
import re

import pytest

import hazari
from support import ROOT
from visitor import SAMPLE


def test_a_mistake_comes_back_until_it_is_put_right_without_a_hint(visit):
    player = visit("#practise")
    assert "None to put right" in player.text()
    (hand,) = player.tap("tricky").groups(".tray")
    obvious = hazari.review(hazari.arrange(hand, "greedy"), objective="points", samples=0)
    assert obvious.grade in ("mistake", "blunder")
    player.arrange([group.cards for group in obvious.yours.groups]).tap("declare")
    assert f"It loses {obvious.loss:.1f} points" in player.text(".verdict")
    assert "1 hand to put right" in player.tap("done").text()

    assert player.tap("retry").groups(".tray") == [hand]
    assert player.tap("hint", "hint", "declare").text(".outcome") == "This hand will come back."
    assert not player.at("next").count()  # The only mistake's answer has just been shown.
    player.tap("done", "retry").arrange([group.cards for group in obvious.best.groups]).tap(
        "declare"
    )
    assert player.text(".outcome").startswith("Put right")

    player.page.go_back()
    player.page.get_by_text("None to put right").wait_for()
    assert player.page.locator(".plot circle").count() == 2
    assert player.texts(".legend li") == ["one hand", "the average of the last 8 dots"]
    assert f"lost {obvious.loss:.1f} points a hand in the first half, and 0.0" in player.text()


def test_a_mistake_in_a_match_waits_once_its_tricks_are_over(visit):
    player = visit("#play", seed=7).tap("start")
    player.arrange(hazari.arrange(hazari.deal(1, seed=7)[0, 0], "random")).tap("declare")
    assert "None to put right" in player.tap("practise").text()
    assert "1 hand to put right" in player.tap("play", *["next"] * 5, "practise").text()


@pytest.mark.parametrize(
    ("yours", "marked"),
    [
        # The queen of clubs stays last, while the groups on either side of it change places.
        ("AC 3C 2C | TH 9H 8S | 7S 6H 5D | QD QC 6C 3H", {"AC", "3C", "2C", "QD", "6C", "3H"}),
        # The two threes would do as well in each other's place.
        ("AS 3H 2C | 7H 6D 5S | 5D 4S 3C | KS JD TC 4H", {"AS", "3H", "2C", "KS", "JD", "4H"}),
    ],
)
def test_with_a_free_fourth_the_cards_that_must_move_are_marked(visit, yours, marked):
    draft = [group.split() for group in yours.split("|")]
    task = {"hand": yours.replace("|", "").split(), "draft": draft, "freeFourth": True}
    kept = json.loads(SAMPLE.read_text())
    player = visit("#practise?hand", kept=kept | {"practice": kept["practice"] | task})
    shown = (
        player.tap("declare")
        .page.locator(".moves")
        .evaluate_all("(all) => all.map((each) => each.dataset.card)")
    )
    assert sorted(shown) == sorted([*marked] * 2)


def test_the_rule_card_is_that_of_the_docs(visit):
    docs = (ROOT / "docs" / "strategy.md").read_text("utf-8")
    written = re.findall(r"^\d\. (.*(?:\n   .*)?)", docs, re.MULTILINE)
    player = visit("#practise")
    player.page.locator(".rule-card").wait_for()
    standard = player.texts(".rule-card li")
    free = player.tap("free-true").ready().texts(".rule-card li")
    assert standard + free == [" ".join(rule.replace("*", "").split()) for rule in written]
    assert len(written) == 10


def test_the_card_opens_while_arranging_and_owns_up_to_its_mistakes(visit):
    said = set()
    for seed in range(1, 12):
        player = visit("#practise", seed=seed).tap("tricky", "rule-card")
        assert len(player.texts(".rule-card li")) == 5
        (hand,) = player.groups(".tray")
        split = hazari.arrange(hand, "card")
        is_wrong = hazari.review(split, objective="points", samples=0).loss > 0
        text = player.arrange(split).tap("declare").text()
        assert ("gets this hand wrong" if is_wrong else "The rule card gives this split") in text
        said.add(is_wrong)
        if len(said) == 2:
            break
    assert len(said) == 2


def test_a_half_arranged_hand_waits_while_another_is_dealt(visit):
    player = visit("#practise").tap("tricky")
    player.page.locator(".tray button").first.tap()
    before = player.groups(".cards, .row, .tray")
    assert player.tap("practise", "tricky").groups(".cards, .row, .tray") != before
    assert player.tap("practise").reload().tap("earlier").groups(".cards, .row, .tray") == before


def test_the_plots_dates_have_years(visit):
    player = visit("#practise", kept=SAMPLE.read_text())
    labels = player.page.locator(".plot text").all_text_contents()
    assert sum(bool(re.search(r", 20\d\d$", label)) for label in labels) == 2
