"""axe, the size of targets and sideways scrolling, on small phones and on a desktop."""

import json

import pytest

from visitor import SAMPLE


@pytest.mark.parametrize(
    ("locale", "theme", "width", "height"),
    [
        ("en", "dark", 320, 568),
        ("bn", "light", 320, 640),
        ("bn", "dark", 568, 320),
        ("en", "light", 1200, 800),
    ],
)
def test_every_screen_is_accessible(visit, locale, theme, width, height):
    kept = json.loads(SAMPLE.read_text())
    kept["settings"] |= {"language": None, "theme": "auto"}
    player = visit(
        "#solve?hand=", kept=kept, locale=locale, color_scheme=theme, width=width, height=height
    )
    assert player.page.get_attribute("html", "data-theme") == theme
    player.check_screen()
    for taps in (
        ["pack-TH", "random"],
        ["plan-0"],
        ["play"],  # the last deal of a match, half arranged
        ["hint", "hint", "declare"],
        ["next"] * 4,
        ["next"],
        ["next"],
        ["again"],
        ["practise"],
        ["retry", "hint", "hint", "declare"],
        ["settings"],
    ):
        player.tap(*taps).ready().check_screen()
