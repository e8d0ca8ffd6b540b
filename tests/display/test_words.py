"""What a player reads: in the terminal, from `print`, and in a notebook."""

import pickle
import re
import shlex
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import hazari
from hazari._display import words
from hazari._game.grading import thresholds
from in_process import command
from support import ARRANGED, HAND, ILLEGAL, ROOT, random_hands

TWO_TROYS = "AD AH AC QD QS QH 5H 4H 3S 6D KC 8C 6C"
ONE_PLAN = "AS AH AD KS KH KD QS QH QD JS JH JD 2C"
PAIRED = "AS KS QS | 7H 6H 5C | 4D 3S 2C | AH AD 9C 9D"


def said(*arguments):
    return " ".join(command(*arguments, "--samples", 0).stdout.split())


def test_plans_are_called_plans_and_too_few_are_said_to_be_all():
    assert "The only other plan (--ranked" in said(TWO_TROYS)
    assert "Other plans" in said(TWO_TROYS, "--top", 2)
    assert "There is no other plan" in said(ONE_PLAN)
    assert "plan" not in said(ONE_PLAN, "--top", 1) + said(TWO_TROYS, "--ranked")
    assert re.search(r"Next best .* 2\.8\d\d ", said(TWO_TROYS, "--ranked"))


def test_the_reason_is_given_trick_by_trick():
    assert (
        "puts A♠ A♥ A♦ in trick 1. The best wins less often in trick 1 (100% to 18.7%) but more "
        "often in tricks 2 (1.5% to 43.1%), 3 (17.2% to 39.5%) and 4 (4.2% to 80.0%), "
        "and gains 0.584 tricks."
    ) in said(HAND)
    assert "The obvious split is the best" in said(TWO_TROYS)


@pytest.mark.parametrize("objective", ["tricks", "points"])
def test_every_trick_that_changes_is_named_on_the_right_side(objective):
    for hand in random_hands(60, 2):
        solution = hazari.solve(hand, samples=0, objective=objective)
        (sentence,) = words.why(solution)
        pairs = zip(solution.greedy.groups, solution.best.groups, strict=True)
        changes = [new.win - old.win for old, new in pairs]
        less, _, more = sentence.partition("more often")
        for part, sign in ((less, -1), (more, 1)):
            expected = [str(at) for at, each in enumerate(changes, 1) if sign * each >= 0.005]
            assert re.findall(r"(\d) \(", part) == expected
        assert ("more points in" in sentence) == (solution.gain > 0 >= sum(changes))


def test_a_gain_that_is_none_or_unsure_is_not_claimed():
    solution = hazari.solve(HAND, samples=0)
    assert "just as good" in words.why(replace(solution, gain=0))[0]
    assert "too close" in words.why(replace(solution, gain_margin=1))[0]


def test_a_difference_that_would_read_as_nothing_is_not_given_as_a_reason():
    solution = hazari.solve("AH QH TH 9H 7S 7C 6H 5S 5D 5C 3H 2S 2H", samples=0)
    assert 0 < solution.gain < 0.0001
    assert words.why(solution)[0].endswith("trick 3, and is as good as makes no difference.")
    assert words.why(replace(solution, gain=0.0006))[0].endswith("gains 0.0006 tricks.")
    review = hazari.review([group.cards for group in solution.greedy.groups], samples=0)
    assert words.verdict(review) == "Legal, and close: it loses next to nothing against the best."
    (compared,) = words.comparison(replace(review, difference=-review.loss))
    assert compared == "Yours and the other differ by next to nothing."


def test_a_hand_is_placed_among_all_hands():
    assert "Par is 1 trick. This hand is better than 87% of all hands." in said(HAND)
    assert "Par is 90 points." in said(HAND, "--objective", "points")
    assert "better than 99%" in said(ONE_PLAN)
    assert "worst 1%" in str(replace(hazari.solve(HAND, samples=0), percentile=0.3))


def test_a_grouped_hand_is_solved_and_points_to_a_review_that_runs():
    plain, grouped = (command(each, "--samples", 0) for each in (HAND, ARRANGED.lower()))
    assert grouped.returncode == 0
    assert grouped.stdout.startswith(plain.stdout)
    assert "review" not in plain.stdout
    assert "blunder" in said(*shlex.split(grouped.stdout.splitlines()[-1])[1:])
    assert command(ARRANGED, "--json", "--samples", 0).stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("yours", "grade", "verdict"),
    [
        (
            "AD AH AC | QD QS QH | 6D 5H 4H | KC 8C 6C 3S",
            "best",
            "Legal, and the best arrangement.",
        ),
        ("AS KS QS | JS TS 9S | 8S 7S 6S | 5S 4S 3S 2S", "close", "Legal, and close: it loses"),
        ("AD AH AC | QD QS QH | 5H 4H 3S | KC 8C 6C 6D", "mistake", "Legal, but a mistake: it"),
        (ARRANGED, "blunder", "Legal, but a blunder: it loses 0.584 tricks"),
    ],
)
def test_a_loss_is_graded_in_words(yours, grade, verdict):
    assert hazari.review(yours, samples=0).grade == grade
    assert said("review", yours).startswith(verdict)
    assert ("*" in said("review", yours)) == (grade != "best")


def test_the_docs_give_the_thresholds():
    page = (ROOT / "docs" / "command.md").read_text("utf-8")
    for word, tricks in thresholds("tricks").items():
        assert f"| {word} | {tricks:g} or more | {thresholds('points')[word]:g} or more |" in page


def test_two_arrangements_are_compared_in_words():
    assert said("review", ARRANGED, "--against", PAIRED).startswith(
        "Yours is better than the other"
    )
    assert said("review", PAIRED, "--against", ARRANGED).startswith("Yours is worse than the other")
    assert said("review", PAIRED, "--against", PAIRED).startswith("Yours and the other do equally")
    assert "The other" in said("review", ILLEGAL, "--against", PAIRED)
    unsure = replace(hazari.review(ARRANGED, against=PAIRED, samples=0), difference_margin=1)
    assert "too close" in words.comparison(unsure)[0]


def test_results_print_briefly_and_show_as_cards_even_from_older_pickles():
    stored = pickle.loads((ROOT / "tests/stored/before-card-odds/results.pickle").read_bytes())
    results = [each for each in stored if isinstance(each, hazari.Solution | hazari.Review)]
    results += hazari.solve(HAND, samples=50, top=9, ranked=True), hazari.review(ILLEGAL, samples=0)
    results.append(hazari.review(ARRANGED, against=PAIRED, samples=50))
    for result in results:
        assert len(repr(result)) < 120
        assert str(result).isascii()
        assert str(result).count("\n") < 7
        assert " ".join(result.best.groups[0].cards) in str(result)
        page = ElementTree.fromstring(result._repr_html_().replace("<br>", "<br/>"))
        for row in page.findall("table/tr")[1:]:
            assert len({card.text for card in row.iter("span")}) == 13


def test_a_notebook_shades_the_moves_and_keeps_text_as_text():
    review = hazari.review(ARRANGED, samples=0)
    shaded = re.findall(r"inset[^>]*>([^<]*)", review._repr_html_())
    assert sorted(shaded) == sorted(["A♥", "A♦", "K♠", "Q♠", "4♦"] * 2)
    assert "<script" not in replace(review, opponents="<script>")._repr_html_()


def test_without_samples_plans_closer_than_the_odds_error_are_called_all_but_equal():
    solution = hazari.solve(HAND, samples=0)
    assert words.close_call(solution) == []
    assert words.close_call(replace(solution, lead=0.011)) == []
    (line,) = words.close_call(replace(solution, lead=0.009))
    assert "all but equal (0.0090 tricks)" in line
    assert "all but equal" in " ".join(str(replace(solution, lead=0.009)).split())
