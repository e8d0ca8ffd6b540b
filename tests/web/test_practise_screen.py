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
    player.tap("next").arrange([group.cards for group in obvious.best.groups]).tap("declare")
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
    assert player.texts(".rule-card li") == [
        " ".join(rule.replace("*", "").split()) for rule in written
    ]
    assert len(written) == 5
