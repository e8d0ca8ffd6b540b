"""A site for other house rules, on tables of few deals."""

import shutil

import pytest

import hazari
from in_process import command
from support import lopsided_hands
from tie_rules import small_tables  # noqa: F401
from verify_engine import differences, many_calls, single_calls

RULES = {"a23": "top", "spare_breaks_ties": True, "fixed_order": True, "target": 300}
FLAGS = ["--a23", "top", "--spare-breaks-ties", "--fixed-order", "--target", "300"]
# Seats 3 and 4 tie in every trick, and in the last seat 3 has the higher spare.
TIED = [
    "JC TC 9C | 8C 7C 6C | AC KC 2C | 2H 3S 5H 5S",
    "JD TD 9D | 8D 7D 6D | AD KD 2D | QD 4C QC 3H",
    "AH KH QH | JH TH 9H | 8H 7H 6H | 5C 4H 3D 4S",
    "AS KS QS | JS TS 9S | 8S 7S 6S | 2S 5D 4D 3C",
]


@pytest.fixture
def house_site(site, tmp_path):
    assert command("web", "-o", tmp_path, "--free-fourth", *FLAGS).returncode == 0
    return tmp_path


@pytest.fixture
def files(house_site):
    paths = (path for path in house_site.rglob("*") if path.is_file())
    return {path.relative_to(house_site).as_posix(): path.read_bytes() for path in paths}


def test_the_tied_deal_turns_on_both_rules():
    def winners(**rules):
        return [trick.winner for trick in hazari.play(TIED, samples=0, **rules).tricks]

    assert winners() == [4, 3, 4, 3]
    assert winners(fixed_order=True) == [4, 4, 4, 4]
    assert winners(fixed_order=True, spare_breaks_ties=True) == [4, 4, 4, 3]


@pytest.mark.skipif(not shutil.which("node"), reason="no node")
@pytest.mark.parametrize("free_fourth", [False, True])
def test_the_engine_plays_by_them(house_site, free_fourth):
    hands, rules = lopsided_hands(2000), RULES | {"free_fourth": free_fourth}
    calls = [*many_calls(hands, "tricks"), *single_calls(hands[::50], "points", 3, **rules)]
    calls.append(["play", TIED, {}])
    assert differences(house_site, calls, **rules) == []


def test_the_page_plays_by_them(visit):
    player = visit("#settings")
    assert "A-2-3 is the highest run. Of equal four-card groups, the higher spare" in player.text()
    assert "to 300 points" in player.tap("play").text()
    assert player.at("free-true").is_checked()
    player.tap("start", "hint", "hint", "declare", "settings")
    assert player.text("code").endswith(" ".join([*FLAGS, "--free-fourth"]))
    assert list(player.stored()) == ["hazari a23-top-spare-breaks-ties-fixed-order"]
    player.tap("solve", "random").ready()
    assert player.text(".heading p").endswith("Free fourth · House rules")
    assert "House rules: A-2-3 is the highest run." in player.text()
