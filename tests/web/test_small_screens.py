"""The cards and the main action are in view on short phones, and large text breaks nothing."""

import json
import shutil

import pytest

from visitor import SAMPLE, Visitor

UPRIGHT = [(320, 568), (360, 560), (375, 553), (360, 620), (360, 640), (390, 664)]
SIDEWAYS = [(560, 360), (568, 320), (640, 320), (740, 312), (932, 430)]
LINK = "#solve?hand=AS-AH-AD-KS-QS-9D-9C-7H-6H-5C-4D-3S-2C&seat=2&objective=points"
# Of the sample's last deal: a pair is left for the four-card group, which beats the third.
FIRST_NINE = "KH QS JD TS 9C 8D 7S 6D 4C"
ILLEGAL = ["clear", *(f"hand-{card}" for card in FIRST_NINE.split())]
TABLE = ".felt .card, .felt .button, .felt p"
# Taps, and what must then be in view.
TOUR = [
    ([], TABLE),
    (["plan-0"], TABLE),
    (["best", "board-AH", "board-9C"], TABLE),
    (["change"], ".felt .card, .felt .button"),
    (["play"], TABLE),
    ([*ILLEGAL, "hint"], TABLE),
    (["hint"], TABLE),
    (["declare"], TABLE),
    (["next"] * 4, TABLE),
    (["next"], TABLE),
    (["next"], ".scores, .main"),
    (["again"], ".main"),
    (["practise"], "[data-key=carry-on]"),
    (["retry", "hint"], TABLE),
    (["sort", *["first card"] * 9], TABLE),
    (["hint", "declare"], TABLE),
    (["settings"], "h1"),
]


def tour(visit, locale, **settings):
    player = visit(LINK, kept=json.loads(SAMPLE.read_text()), locale=locale, **settings)
    for taps, needed in TOUR:
        for key in taps:
            if key == "first card":
                player.page.locator(".tray [aria-pressed=false]").first.tap()
            else:
                player.tap(key)
        yield player.ready(), needed


@pytest.mark.parametrize("locale", ["en", "bn"])
def test_the_cards_and_the_main_action_need_no_scrolling(visit, locale):
    for player, needed in tour(visit, locale):
        for width, height in UPRIGHT + SIDEWAYS:
            player.page.set_viewport_size({"width": width, "height": height})
            player.page.evaluate("scrollTo(0, 0)")
            assert player.out_of_view(needed) == [], (player.text("h1"), width, height)


def test_nothing_lies_under_a_notch(visit):
    notch = {"insets": {"left": 47, "right": 47, "bottom": 21}}
    for place, (player, needed) in enumerate(tour(visit, "en", width=844, height=340)):
        if not place:
            tools = player.context.new_cdp_session(player.page)
            tools.send("Emulation.setSafeAreaInsetsOverride", notch)
        assert player.out_of_view(f"{needed}, nav a, header .button, .brand", notch=47) == []


LARGE_TEXT = """addEventListener("DOMContentLoaded", () => {
  document.documentElement.style.fontSize = "200%";
});"""


@pytest.mark.parametrize("locale", ["en", "bn"])
def test_text_at_twice_the_size_breaks_no_figure(visit, locale):
    for player, _ in tour(visit, locale, script=LARGE_TEXT):
        for width, height in ((568, 320), (320, 568)):
            player.page.set_viewport_size({"width": width, "height": height})
            player.check_layout()


def test_what_a_tap_reveals_comes_into_view(visit):
    player = visit("#play", kept=SAMPLE.read_text(), script=LARGE_TEXT, width=360, height=560)
    for taps, revealed in [
        (ILLEGAL, ".verdict"),
        (["hint"], ".hint"),
        (["hint"], ".row:first-child .card"),
        (["declare", "next"], ".outcome"),
    ]:
        assert player.tap(*taps).out_of_view(revealed) == []
    assert player.go(LINK).tap("board-AH", "board-9C").out_of_view(".verdict") == []


_DARK_ROWS = """async (png) => {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  pen.drawImage(picture, 0, 0);
  const hasInk = (y) => pen.getImageData(5, y, picture.width - 10, 1).data.some((n) => n < 40);
  return [...Array(picture.height - 3).keys()].slice(3).filter(hasInk);
}"""


def rows_of_ink(player, card, style):
    card.evaluate("(each, style) => Object.assign(each.style, style)", style)
    return set(player.page.evaluate(_DARK_ROWS, list(card.screenshot())))


def test_with_large_text_a_suit_stays_under_its_value(browser, host):
    large = ["--blink-settings=minimumFontSize=24,minimumLogicalFontSize=24"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=large) as own:
        for address in (LINK.replace("KS", "TS"), "#solve?pick=TS"):
            player = Visitor.arriving(own, host.home, address, height=560)
            for card in player.page.locator(".felt [data-card=TS]").all():
                value = rows_of_ink(player, card, {"backgroundImage": "none"})
                edges = rows_of_ink(player, card, {"color": "transparent"})
                suit = rows_of_ink(player, card, {"backgroundImage": ""})
                assert max(value - edges) < min(suit - edges)
