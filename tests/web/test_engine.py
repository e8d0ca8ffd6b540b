"""The JavaScript engine in Node, with Python as its twin."""

import shutil

import numpy as np
import pytest

import hazari
from support import ARRANGED, HAND, ODD_HANDS, ROOT, WORKED_DEAL, lopsided_hands, random_hands
from verify_engine import as_bytes, ask_node, differences, many_calls, single_calls

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="no node")

ODD = np.vstack([[hazari.card_ids(hand) for hand in ODD_HANDS.values()], lopsided_hands(30)])
ODD = ODD.astype(np.int8)


@pytest.mark.longest
def test_the_site_is_built(site):
    assert next((site / "engine").glob("*.wasm")).read_bytes().startswith(b"\0asm")


@pytest.mark.parametrize("objective", ["tricks", "points"])
@pytest.mark.parametrize("free_fourth", [False, True])
def test_every_call_equals_python(site, free_fourth, objective):
    hands = np.vstack([ODD, random_hands(100_000, seed=14)])
    calls = many_calls(hands, objective)
    calls += single_calls(hands[:100], objective, 14, free_fourth=free_fourth)
    assert differences(site, calls, free_fourth=free_fourth) == []


def test_hands_may_be_given_in_several_forms(site):
    groups, ids = [each.split() for each in ARRANGED.split("|")], hazari.card_ids(HAND)
    hands = [HAND, HAND.lower().replace(" ", ", "), [*map(int, ids)], groups, ARRANGED]
    hands.append({"bytes": as_bytes(np.array(ids, np.uint8))})
    solutions = ask_node(site, [["solve", hand] for hand in hands])
    assert solutions[0]["legal_partitions"] == 26_702
    assert solutions == [solutions[0]] * len(hands)
    own = solutions[0]["greedy"]
    forms = [ARRANGED, groups, ARRANGED.split("|"), own, own["groups"]]
    reviews = ask_node(site, [["review", each] for each in forms])
    assert [each["loss"] for each in reviews] == [solutions[0]["gain"]] * len(forms)
    deal, tens = ask_node(site, [["play", WORKED_DEAL], ["rank", "10h 10S TD"]])
    assert ([seat["points"] for seat in deal["seats"]], tens) == ([100, 180, 80, 0], 736)


def ids(*cards):
    return {"bytes": as_bytes(np.array(cards, np.uint8))}


def test_bad_input_is_refused_and_the_engine_goes_on(site):
    good = range(13)
    bad = [
        (["solve"], "cards must be text, an array or a Uint8Array, not undefined"),
        (["solve", "AS KS"], "a hand has 13 cards, not 2"),
        (["solve", HAND.replace("2C", "AS")], "duplicate card AS"),
        (["solve", HAND.replace("2C", "1\x1bC")], 'unknown card "1\\u001bC"'),
        (["solve", [*range(12), 52]], "unknown card 52"),
        (["solve", [*range(12), 12.5]], "unknown card 12.5"),
        (["solve", [*range(12), None]], "unknown card null"),
        (["solve", HAND, {"seat": 5}], "seat must be a whole number from 1 to 4, not 5"),
        (["solve", HAND, {"seat": "2"}], 'not "2"'),
        (["solve", HAND, {"top": 101}], "top must be a whole number from 1 to 100"),
        (["solve", HAND, {"ranked": 1}], "ranked must be true or false"),
        (["solve", HAND, {"objective": "luck"}], "objective must be one of tricks, points"),
        (["solve", HAND, {"samples": 5}], 'unknown option "samples"'),
        (["solve", HAND, "points"], "options must be an object"),
        (["solveMany", [*good]], "ids must be a Uint8Array, not an array"),
        (["solveMany", ids(*good, 0)], "ids must be 13 for each hand, not 14"),
        (["solveMany", ids(*[*good] * 600, *range(12), 3)], "row 600: duplicate card 2S"),
        (["solveMany", ids(*range(12), 52)], "row 0: unknown card 52"),
        (["arrange", HAND, {"player": "sampled"}], "player must be one of master"),
        (["arrange", HAND, {"seed": -1}], "seed must be a whole number"),
        (["deal", 2**53], "as a BigInt if it is large"),
        (["deal", {"bigint": str(2**64)}], "seed must be a whole number"),
        (["deal", 1, {"holding": [*range(14)]}], "holding: a hand has 13 cards, not 14"),
        (["review", HAND], "an arrangement is four groups"),
        (["review", ARRANGED.replace("AD |", "| AD")], "3, 3, 3 and 4 cards, not 2, 4, 3, 4"),
        (["review", ARRANGED, {"against": ARRANGED.replace("2C", "2D")}], "has 2D for 2C"),
        (["play", WORKED_DEAL[:3]], "a deal is an array of four hands"),
        (["play", [*WORKED_DEAL[:3], HAND]], "in two hands: duplicate card AS"),
        (["play", [*WORKED_DEAL[:3], "AS"]], "seat 4: a hand has 13 cards, not 1"),
        (["rank", "AS KS"], "a group has 3 or 4 cards, not 2"),
    ]
    after = [["solveMany", ids()], ["rank", "AH 2S 3C"]]
    *errors, nothing, rank = ask_node(site, [call for call, _ in bad] + after)
    for (call, cause), answer in zip(bad, errors, strict=True):
        assert cause in answer["error"], call
    assert (nothing["cards"], rank) == ("", 714)


BUN = ROOT / "node_modules" / "@oven" / "bun-linux-x64" / "bin" / "bun"


@pytest.mark.slow
@pytest.mark.skipif(not BUN.exists(), reason="no Bun: run npm install, on x86-64 Linux")
@pytest.mark.parametrize("free_fourth", [False, True])
def test_every_call_stays_right_once_it_is_hot_in_a_webkit_that_miscompiles(site, free_fourth):
    """Its bug 314024 showed after some 70 calls of `solveMany` on 2,000 hands."""
    hands, calls = random_hands(2000, seed=15), []
    for objective in ("tricks", "points"):
        calls += many_calls(hands, objective)[:1] * 10
        calls += single_calls(hands[:40], objective, 15, free_fourth=free_fourth)
    rounds = 30
    expected = ask_node(site, calls, free_fourth)
    found = ask_node(site, calls * rounds, free_fourth, node=BUN)
    pairs = zip(found, expected * rounds, strict=True)
    assert [place for place, (ours, theirs) in enumerate(pairs) if ours != theirs] == []
