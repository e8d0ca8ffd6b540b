import pytest

import hazari
from support import ARRANGED, HAND

ADDRESS = "#solve?hand=AS-AH-AD-KS-QS-9D-9C-7H-6H-5C-4D-3S-2C"


def cards_of(arrangement):
    return [list(group.cards) for group in arrangement.groups]


def test_thirteen_taps_give_pythons_answer_and_back_returns_to_them(visit):
    player = visit().tap("pack-2D", "pack-2D", *(f"pack-{card}" for card in HAND.split())).ready()
    solution = hazari.solve(HAND, samples=0)
    assert player.groups() == cards_of(solution.best)
    assert player.texts(".chance") == [f"wins {group.win:.0%}" for group in solution.best.groups]
    text = player.text()
    assert "puts A♠ A♥ A♦ in trick 1. The best split gains 0.58 tricks" in text
    assert f"Better than {solution.percentile:.0f}% of all hands" in text
    assert player.groups(".plan .cards") == cards_of(solution.arrangements[1])
    assert player.page.url == player.home + ADDRESS
    player.tap("settings", "solve")
    assert player.groups() == cards_of(solution.best)
    for heading in ("Settings", "The best split", "Tap your 13 cards"):
        player.page.go_back()
        player.page.get_by_role("heading", name=heading).wait_for()
    assert sorted(*player.groups(".so-far")) == sorted(HAND.split()[:12])


def test_an_idea_shows_its_loss_or_why_it_is_illegal(visit):
    player = visit(ADDRESS).tap("plan-0")
    loss = hazari.review(ARRANGED, samples=0).loss
    assert player.text(".verdict") == f"Blunder It loses {loss:.2f} tricks against the best."
    player.tap("best", "board-AH", "board-9C")
    assert "its colour (A♦ 9♦ 4♦) beats the indi (9♣ 3♠ 2♣)" in player.text(".verdict")
    player.tap("board-9C", "board-AH")
    assert player.text(".verdict") == "Best No split does better."
    idea = player.tap("board-AS", "board-7H", "solve").groups()
    assert player.reload().groups() == idea
    player.page.go_back()
    player.page.get_by_role("heading", name="The best split").wait_for()


def test_a_gain_too_small_to_show_is_no_reason(visit):
    solutions = (hazari.solve(hand, samples=0) for hand in hazari.deal(2000, seed=1)[:, 0])
    solution = next(each for each in solutions if 0 < each.gain < 0.001)
    address = f"#solve?hand={'-'.join(solution.hand)}"
    player = visit(address)
    assert player.texts(".panel p")[0].endswith("That is as good as makes no difference.")
    obvious = "-".join(card for group in cards_of(solution.greedy) for card in group)
    verdict = player.go(f"{address}&try={obvious}").text(".verdict")
    assert verdict == "Close It loses next to nothing against the best."


def with_own_hand(player):
    """Settings are kept for a hand that was tapped in, and not for a link's."""
    return player.tap(*(f"pack-{card}" for card in HAND.split())).ready()


def test_settings_change_the_answer_and_travel_with_the_address(visit):
    player = with_own_hand(visit()).tap("objective-points", "seat-4", "free-true").ready()
    best = hazari.solve(HAND, samples=0, objective="points", seat=4, free_fourth=True).best
    friend = visit(player.page.url.removeprefix(player.home))
    assert player.groups() == friend.groups() == cards_of(best)
    assert friend.texts(".totals strong")[0] == f"{best.expected_tricks:.2f}"
    assert friend.tap("change", "answer").page.url == player.page.url
    assert player.go("#solve").reload().at("seat-4").is_checked()
    assert player.go(ADDRESS).reload().at("seat-null").is_checked()


def test_the_fourth_is_switched_without_a_jump(visit):
    player = visit(ADDRESS, height=560)
    choice = player.at("free-true")
    choice.scroll_into_view_if_needed()
    before, held = choice.bounding_box(), []
    player.page.route("**/free-*.js", lambda route: held.append(route))
    player.tap("free-true").page.locator("[aria-busy]").wait_for()
    assert choice.bounding_box() == pytest.approx(before, abs=1)
    assert player.text(".heading p").endswith("Weakest fourth")
    held[0].continue_()
    assert player.ready().text(".heading p").endswith("Free fourth")
    assert choice.bounding_box() == pytest.approx(before, abs=1)


def test_tables_that_cannot_be_fetched_leave_a_way_back(visit, host, files):
    host.put({name: files[name][: 9 if "/free-" in name else None] for name in files})
    player = with_own_hand(visit(height=560))
    before = player.groups()
    assert "tables for the free fourth could not be" in player.tap("free-true").notice("cannotLoad")
    assert player.out_of_view(".notice") == []
    assert player.tap("other-fourth").ready().groups() == before
    assert (player.texts(".notice"), player.kept()["settings"]["freeFourth"]) == ([], False)
    friend = visit(f"{ADDRESS}&fourth=free").tap("other-fourth")
    friend.page.locator(".board").wait_for()
    assert friend.groups() == before


def test_copied_goes_when_the_hand_changes(visit):
    player = visit(ADDRESS, permissions=["clipboard-read", "clipboard-write"])
    for change in (["seat-2"], ["board-AS", "board-7H"], ["new"]):
        assert player.tap("share").notice("copied")
        assert player.page.evaluate("navigator.clipboard.readText()") == player.page.url
        assert player.tap(*change).texts(".notice") == []


@pytest.mark.parametrize(
    ("taps", "headings"),
    [
        (["solve", "random", "plan-0", "best", "solve"], ["Tap your 13 cards"]),
        (["solve", "random", "plan-0", "best", "plan-0", "best"], ["Tap your 13 cards"]),
        (["practise", *["tricky", "hint", "hint", "declare", "done"] * 2], []),
        (["practise", "tricky", "practise", "practise", "carry-on"], ["Practise"]),
    ],
)
def test_every_step_of_back_changes_the_screen(visit, taps, headings):
    player = visit("#settings", seed=7).tap(*taps)
    player.page.wait_for_function("() => history.state?.from !== location.hash")
    for heading in (*headings, "Settings"):
        player.page.go_back()
        player.page.get_by_role("heading", name=heading).wait_for()


def test_back_passes_over_a_practice_hand_that_was_erased(visit):
    player = visit("#play").tap("practise", "tricky", "settings", "erase")
    player.page.go_back()
    player.page.wait_for_function("() => history.state.from === '#play'")
    player.page.go_back()
    player.page.get_by_role("heading", name="Play a match").wait_for()


def test_clearing_the_cards_can_be_undone(visit):
    player = visit().tap("pack-AS", "pack-7D", "clear")
    assert (player.groups(".so-far"), player.at("clear").inner_text()) == ([[]], "Undo")
    assert player.tap("clear").groups(".so-far") == [["AS", "7D"]]
    assert player.tap("pack-AS", "pack-7D").at("clear").inner_text() == "Clear"


def test_the_unseen_rehearsal_of_an_answer_leaves_the_choices_alone(visit):
    watch = """new MutationObserver((changes) => {
      window.rehearsed ||= changes.some((each) => each.removedNodes[0]?.querySelector?.(".board"));
    }).observe(document, { subtree: true, childList: true });"""
    player = visit(script=watch)
    player.page.wait_for_function("() => window.rehearsed")
    assert player.page.locator("input:checked").count() == 3


def test_a_full_hand_can_be_changed_and_a_random_one_dealt(visit):
    player = visit(ADDRESS).tap("change", "pack-2D")
    assert "You have 13 cards" in player.text()
    player.tap("pack-2C", "pack-2D")
    assert "2D" in player.page.url
    player.tap("new", "random")
    assert player.groups() == hazari.arrange(hazari.deal(1, seed=1)[0, 0])


@pytest.mark.parametrize(("locale", "digits"), [("en-GB", "1.81"), ("bn-BD", "১.৮১")])
def test_the_language_follows_the_browser_until_it_is_chosen(visit, locale, digits):
    player = visit(ADDRESS, locale=locale)
    assert player.texts(".totals strong")[0] == digits
    assert player.tap("language").reload().page.get_attribute("html", "lang") != locale[:2]


def test_the_last_tap_acts_once_and_a_scroll_from_a_card_picks_nothing(visit):
    player = visit("#solve?pick=" + "-".join(HAND.split()[1:]), height=560)
    box = player.at("pack-KH").bounding_box()
    touch = player.context.new_cdp_session(player.page)
    for kind, rise in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchEnd", 80)):
        points = [{"x": box["x"] + 20, "y": box["y"] + 20 - rise}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert player.page.evaluate("scrollY") > 0
    assert player.text(".heading p") == "12 of 13"
    player.go("#solve?pick=" + "-".join(HAND.split()[:12])).tap("pack-2H").ready()
    assert player.page.locator(".board [aria-pressed=true]").count() == 0
    assert player.at("heading").evaluate("(heading) => heading === document.activeElement")


def test_why_and_a_close_call_have_pythons_thresholds(visit):
    solutions = [hazari.solve(hand, samples=0) for hand in hazari.deal(1500, seed=3)[:, 0]]
    player = visit()
    for low, high in [(0, 0.0004), (0.0006, 0.004), (0.011, 0.05)]:
        solution = next(each for each in solutions if low < each.gain < high)
        player.go("#solve?hand=" + "-".join(solution.hand)).reload()
        in_python = " ".join(str(solution).split())
        assert (" gains " in player.text()) == (" gains " in in_python) == (low > 0)
        assert ("The next plan is all but" in player.text()) == ("all but equal" in in_python)
