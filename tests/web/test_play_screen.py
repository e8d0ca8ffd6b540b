import json
import os
import shlex
from itertools import count

import pytest

import hazari
from in_process import command
from visitor import SAMPLE


def deal_of(match, number):
    return [hazari.card_names(hand) for hand in hazari.deal(number + 1, seed=match)[number]]


def test_a_whole_match_equals_pythons_and_its_file_gives_the_same_luck(visit, tmp_path):
    player, totals = visit("#play", seed=5).tap("level-novice", "start"), [0] * 4
    against_masters = 0
    for number in count():
        hand, *others = deal_of(5, number)
        assert sorted(*player.groups(".tray")) == sorted(hand)
        yours = hazari.arrange(hand, "greedy")
        player.arrange(yours).tap("declare")
        table = [yours, *(hazari.arrange(each, "novice", seed=5) for each in others)]
        leader = (number - 1) % 4  # You begin in seat 2, and the deal passes to the right.
        played = hazari.play(table[leader:] + table[:leader], samples=0)
        masters = [yours, *others]  # A hand that is not arranged is solved.
        replayed = hazari.play(masters[leader:] + masters[:leader], objective="points", samples=0)
        against_masters += replayed.seats[-leader].points
        for place, trick in enumerate(played.tricks):
            assert "Novice bots" in player.text(".heading")
            player.tap("next")
            seats = [played.seats[(trick.leader - 1 + turn) % 4] for turn in range(4)]
            assert player.groups() == [list(seat.groups[place].cards) for seat in seats]
            assert ("A tie with" in player.text(".outcome")) == bool(trick.tied)
            totals[(leader + trick.winner - 1) % 4] += trick.points
            assert player.texts(".scores strong") == [*map(str, totals)]
        review = hazari.review(yours, objective="points", samples=0)
        assert player.tap("next").text(".verdict strong") == review.grade.capitalize()
        player.tap("next")
        if max(totals) >= 1000:
            break
    winner = totals.index(max(totals))
    assert player.text("h1") == (f"Bot {winner} wins the match" if winner else "You win the match!")
    par, *parts, total = (int(each.replace("−", "-")) for each in player.texts(".luck td + td"))
    assert (par, par + sum(parts), total) == (90 * (number + 1), totals[0], totals[0])
    assert player.texts(".luck th")[3] == "The others' mistakes"
    assert parts[2] == totals[0] - against_masters != 0

    with player.tap("settings").page.expect_download() as download:
        player.tap("save-false")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        summary = json.loads(command(*shlex.split(player.text("code"))[1:], "--json").stdout)
    you = summary["players"][0]
    assert [each["points"] for each in summary["players"]] == totals
    assert parts[:3] == [round(you["card_luck"]), -round(you["loss"]), you["others_mistakes"]]
    assert summary["matches"][0]["winner"] == summary["players"][winner]["name"]


def test_types_show_as_you_go_and_an_illegal_split_is_explained(visit):
    player = visit("#play", seed=7).tap("start")  # AS KS KD JS TC 9S 9H 7S 5S 5H 5C 4S 2D
    player.tap("group-3", "hand-5S", "hand-5H", "hand-5C", "hand-2D")
    player.tap("hand-AS", "hand-KS", "hand-JS")
    assert player.texts(".row strong") == ["Colour", "", "", "Troy"]
    player.tap("hand-9S", "hand-9H", "hand-4S")
    assert "its troy (5♠ 5♥ 5♣) beats the indi (K♦ 10♣ 7♠)" in player.text(".verdict")
    assert player.at("declare").is_disabled()
    assert player.tap("placed-KS").groups()[0] == ["AS", "JS"]
    best = hazari.solve(deal_of(7, 0)[0], samples=0, objective="points").best
    assert ", ".join(group.type for group in best.groups) in player.tap("hint").text(".help")
    assert player.tap("hint").groups() == [list(group.cards) for group in best.groups]


def test_a_reload_or_a_new_tab_finds_a_deal_as_it_was(visit):
    player = visit("#play", seed=7).tap("start", "hand-5S", "hand-5H", "hand-AS", "hand-2D")
    for taps in ([], ["hint", "hint", "declare"], ["next", "next"], ["next"] * 3, ["next"]):
        before = player.tap(*taps).text(), player.groups(".cards")
        assert (player.reload().text(), player.groups(".cards")) == before
    player.page.close()
    again = player.other_tab("#play")
    assert (again.text(), len(again.kept()["history"])) == (before[0], 1)
    assert again.tap("leave").text("h1") == "Play a match"


def test_a_tie_is_explained(visit):
    kept = json.loads(SAMPLE.read_text())
    kept["match"] |= {"stage": "tricks", "turned": 2}
    kept["history"][-1] |= {"groups": "TD 9D 8D | AH KH QD | AS 3C 2S | TC 8H 6S 4S"}
    kept["history"][-1]["table"] |= {
        "seats": [2, 3, 4, 1],
        "others": [
            "JS JH JC | AC KC QH | 7H 6H 5S | 9C 5C 2H 2D",
            "7S 7D 7C | AD 6D 3D | QS 9S 8S | JD 4H 4D 3H",
            "6C 5D 4C | KS TS 3S | QC 8C 2C | KD TH 9H 5H",
        ],
    }
    assert visit("#play", kept=kept).text(".outcome") == (
        "You take 105 points. A tie with Bot 1. "
        "Of equal groups the later wins, and you played later."
    )


def test_masters_arrange_for_points(visit):
    def best(seed, objective):
        solved = (
            hazari.solve(hand, objective=objective, samples=0) for hand in deal_of(seed, 0)[1:]
        )
        return [" | ".join(" ".join(group.cards) for group in each.best.groups) for each in solved]

    seed = next(seed for seed in count() if best(seed, "points") != best(seed, "tricks"))
    player = visit("#play", seed=seed).tap("level-master", "start", "hint", "hint", "declare")
    assert player.kept()["history"][0]["table"]["others"] == best(seed, "points")


def test_a_shared_lead_is_explained(visit):
    kept = json.loads(SAMPLE.read_text())
    kept["match"] |= {"stage": "graded", "number": 8}
    for deal in kept["history"][2:]:
        deal["table"]["points"] = [120, 60, 120, 60]
    player = visit("#play", kept=kept, width=375, height=553)
    assert player.text(".outcome") == "You and Bot 2 share the lead, so the match goes on."
    assert player.out_of_view(".felt .card, .main") == []
    assert player.tap("next").text("h1") == "Deal 10"


def test_each_fourth_has_its_own_files(visit):
    kept = json.loads(SAMPLE.read_text())
    kept["history"][2]["freeFourth"] = True
    commands = [shlex.split(each) for each in visit("#settings", kept=kept).texts("code")]
    assert [words[2:5:2] for words in commands] == [
        ["hazari-deals.csv", "graded.csv"],
        ["hazari-deals-free-fourth.csv", "graded-free-fourth.csv"],
    ]


def test_it_can_all_be_done_by_keyboard(visit):
    player = visit(seed=7)
    keys = player.page.keyboard

    def tab_to(key):
        for _ in range(60):
            keys.press("Tab")
            if player.at(key).evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {key}")

    def press(*names):
        for name in names:
            keys.press(name)

    tab_to("pack-AS")
    press(*["Space", "ArrowRight"] * 6, "ArrowDown", "ArrowDown", *["Enter", "ArrowLeft"] * 7)
    assert player.ready().text("h1") == "The best split"
    tab_to("board-AS")
    press("Enter", "ArrowDown", "Enter")
    assert player.text("h1") == "Another split"
    assert player.text("#said") == player.text(".verdict")
    tab_to("play")
    press("Enter")
    tab_to("start")
    press("Enter")
    tab_to("hand-AS")
    press(*["Space", "ArrowRight"] * 3)
    assert (player.groups()[0], player.text("#said")) == (
        ["AS", "KS", "KD"],
        "King of diamonds: Group 1. Pair",
    )
    tab_to("hint")
    press("Enter", "Enter")
    tab_to("declare")
    press("Enter")
    tab_to("next")
    press(*["Enter"] * 4)
    assert player.text("#said").startswith("Trick 4.")


def test_a_double_tap_acts_once(visit):
    player = visit("#play", script="window.time = 0; Date.now = () => window.time;")

    def double_tap(key):
        player.page.evaluate("window.time += 1000")
        player.at(key).scroll_into_view_if_needed()
        box = player.at(key).bounding_box()
        for _ in range(2):
            player.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return [player.kept()["match"][field] for field in ("hints", "turned")]

    player.tap("start")
    after = [*map(double_tap, ["hint", "hint", "declare", "next", "next"])]
    assert after == [[1, 0], [2, 0], [2, 0], [2, 1], [2, 2]]


def test_a_match_that_was_left_does_not_run_on_in_the_saved_file(visit):
    kept = json.loads(SAMPLE.read_text())
    deals = [each for each in kept["history"] if each["table"]]
    left = [each | {"table": each["table"] | {"match": 1}} for each in deals[:3]]
    player = visit("#play", kept=kept | {"history": left + deals})
    with player.tap("hint", "hint", "declare", "settings").page.expect_download() as download:
        player.tap("save-false")
    summary = command("batch", download.value.path(), "-o", os.devnull, "--json").stdout
    matches = [(each["deals"], bool(each["winner"])) for each in json.loads(summary)["matches"]]
    assert matches == [(3, False), (len(deals) + 1, True)]


def test_leaving_a_match_that_is_decided_shows_its_result(visit):
    player = visit("#play", kept=SAMPLE.read_text()).tap("hint", "hint", "declare", *["next"] * 5)
    assert "the match" in player.tap("leave").text("h1")
    assert player.kept()["match"]["stage"] == "over"


@pytest.mark.parametrize(
    ("points", "is_explained"), [([0, 360, 0, 0], True), ([360, 0, 0, 0], False)]
)
def test_a_loss_by_the_bots_mistakes_is_explained(visit, points, is_explained):
    kept = json.loads(SAMPLE.read_text())
    kept["match"] |= {"stage": "over", "number": 8, "level": "novice"}
    for deal in kept["history"][2:]:
        deal["table"]["points"] = points
    player = visit("#play", kept=kept)
    assert player.texts(".luck td + td")[3].startswith("−") == is_explained
    assert ("below zero" in player.text()) == is_explained
