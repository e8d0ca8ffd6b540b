"""`hazari-solve rank`, and the plain Python under it."""

import json
import random
from itertools import combinations

import numpy as np
import pytest

import hazari
import naive
from hazari._game.cards import GROUP_SLICES, text_of
from hazari._game.rules import Rules
from hazari._game.showdown import ranked_group, read_groups, settle
from in_process import command
from spellings import as_in_bridge, card_by_card, in_words
from support import assert_refused, ids, lopsided_hands, random_hands, run
from tie_rules import every_tie_rule

every_a23 = pytest.mark.parametrize("a23", ["second", "top", "bottom"])
OTHER_RULES = {"free_fourth": True, "spare_breaks_ties": True, "fixed_order": True, "target": 5}


@every_a23
def test_every_triple_has_the_evaluators_rank(a23):
    triples, rules = [*combinations(range(52), 3)], Rules(a23=a23)
    found = [ranked_group(triple, rules).rank for triple in triples]
    assert found == hazari.rank_many(triples, a23=a23).tolist()


@every_a23
@pytest.mark.parametrize("others", [{}, OTHER_RULES], ids=["alone", "with the other rules"])
def test_a_quad_has_the_librarys_rank_and_the_twins_spare(a23, others):
    for quad in np.vstack([random_hands(50), lopsided_hands(150)])[:, :4].tolist():
        found = ranked_group(quad, Rules(a23=a23, **others))
        assert found.rank == hazari.rank(quad, a23=a23, **others)
        assert found.values[3] == naive.spare(quad, a23)


@pytest.mark.slow
@every_a23
def test_every_quad_has_the_rank_of_its_best_triple(a23):
    quads, rules = [*combinations(range(52), 4)], Rules(a23=a23, **OTHER_RULES)
    triples = np.array(quads)[:, [*combinations(range(4), 3)]].reshape(-1, 3)
    expected = hazari.rank_many(triples, a23=a23, **OTHER_RULES).reshape(-1, 4).max(axis=1)
    assert [ranked_group(quad, rules).rank for quad in quads] == expected.tolist()


def test_cards_are_in_the_order_that_results_have():
    for row in hazari.arrange_many(lopsided_hands(200), "random").tolist():
        for part in GROUP_SLICES:
            assert list(ranked_group(sorted(row[part]), Rules()).cards) == row[part]


@pytest.mark.slow
@every_tie_rule
def test_the_winner_is_the_referees(rules):
    """Each seat has the same values, and half the time its own suit, so ties abound."""
    rng, ties = np.random.default_rng(60), 0
    for _ in range(40):
        suits = np.tile(np.arange(4), (13, 1))
        suits = rng.permuted(suits, axis=1) if rng.integers(2) else suits
        hands = (4 * np.arange(13)[:, None] + suits).T
        arranged = hazari.arrange_many(hands, "novice", seed=int(rng.integers(99))).tolist()
        seats = [[row[part] for part in GROUP_SLICES] for row in arranged]
        for number, trick in enumerate(hazari.play(seats, **rules).tricks):
            order = [(trick.leader - 1 + turn) % 4 for turn in range(4)]
            showdown = settle([seats[seat][number] for seat in order], Rules(**rules))
            assert order[showdown.order[0]] + 1 == trick.winner
            ties += bool(trick.tied)
    assert ties > 20


@pytest.mark.parametrize(
    ("groups", "flags", "sentence"),
    [
        ("AS KS QS | 2H 2D 2C", "", "2 wins: any troy beats group 1's colour run"),
        ("3S 3H 3D | 2H 2D 2C", "", "1 wins: its troy 3-3-3 beats group 2's 2-2-2"),
        ("9S 8H 7D | 5C 3C 2D | TS 9H 8D", "", "3 wins: its run 10-9-8 beats group 1's 9-8-7"),
        ("AH 2S 3C | KH QS JD", "", "1 wins: its run A-2-3 beats group 2's K-Q-J, as A-2-3 is sec"),
        ("AH 2S 3C | 4H 3S 2D", "--a23 bottom", "4-3-2 beats group 1's A-2-3, as A-2-3 is the low"),
        ("AH 2H 3H | AS KS QS", "--a23 top", "1 wins: its colour run A-2-3 beats group 2's A-K-Q"),
        (
            "JD 9D 2D | JS 8S 7S",
            "",
            "1 wins: its colour J-9-2 beats group 2's J-8-7, on the middle",
        ),
        (
            "KH AS 2D | KS QD 9C",
            "",
            "1 wins: its indi A-K-2 beats group 2's K-Q-9, on the top card",
        ),
        ("KH 9S 2D | KS 9D 3C", "", "2 wins: its indi K-9-3 beats group 1's K-9-2, on the bottom"),
        ("9S 9H 4D | 8S 8H AD", "", "1 wins: its pair 9-9-4 beats group 2's 8-8-A, on the pair"),
        (
            "9S 9H 4D | 9D 9C 3S",
            "",
            "1 wins: its pair 9-9-4 beats group 2's 9-9-3, on the odd card",
        ),
        (
            "9S 9H KD 5H | 9D 9C KS 2C",
            "",
            "2 wins: it equals group 1, and of equal groups the later",
        ),
        ("9S 9H KD 5H | 9D 9C KS 2C", "--spare-breaks-ties", "1 wins: it equals group 2, but its"),
        (
            "9S 9H KD 5H | 9D 9C KS 5C",
            "--spare-breaks-ties",
            "2 wins: it equals group 1, spare too",
        ),
        (
            "9S 9H KD 5H | 9D 9C KS",
            "--spare-breaks-ties",
            "2 wins: it equals group 1, and of equal",
        ),
        ("9S 9H KD 5H | 9D 9C KS 2C | 7S 4D 2H", "--spare-breaks-ties", "higher, 5 against 2"),
        ("AS KS QS | AS AH AD", "", "cannot meet in one deal, as they share A♠"),
    ],
)
def test_one_sentence_says_why(groups, flags, sentence):
    done = command("rank", groups, *flags.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert sentence in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["AS KS QS", "TH 9H 2H 2C"],
        ["AS KS QS | TH 9H 2H 2C |"],
        ["AS KS QS", "vs", "10♥ 9♥ 2♥ 2♣"],
        ["as,ks,qs/th9h2h2c"],
        ["AS", "KS", "QS|TH", "9H", "2H", "2C"],
        ["AKQ...", ".T92.-.2"],
        ["♠AKQ", "♥T92 ♣2"],
        ["SAKQ", "H: T 9 2 C: 2"],
        ["🂡 🂮 🂭", "🂺 🂹 🂲 🃒"],
        ["ace", "of", "spades", "KS", "QS", "/", "TH", "9H", "2H", "2C"],
    ],
)
def test_groups_may_be_typed_together_apart_or_without_quotes(arguments):
    assert read_groups(arguments) == [ids("AS KS QS"), ids("TH 9H 2H 2C")]


@pytest.mark.parametrize("way", [card_by_card, in_words, as_in_bridge])
def test_a_spelling_reads_as_the_library_reads_it(way):
    rng = random.Random(61)
    for hand in random_hands(40, 61).tolist():
        groups = [hand[:3], hand[3:7]]
        texts = [way(group, rng) for group in groups]
        if way is as_in_bridge:  # Only a whole hand may have spaces for its dots.
            texts = [text.replace(" ", ".") for text in texts]
        for arguments in (texts, [" | ".join(texts)]):
            assert [*map(sorted, read_groups(arguments))] == [*map(sorted, groups)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument"),
        (["|"], "give 1 to 100 groups, not 0"),
        (["AS KS QS"] * 101, "not 101"),
        (["AS KS QS", "2H"], "group 2: a group has 3 or 4 cards, not 1"),
        (["AS KS", "QS JS"], "group 1: a group has 3 or 4 cards, not 2"),
        (["", "AS KS QS"], "group 1: a group has 3 or 4 cards, not 0"),
        (text_of(range(6)).split(), "each group in its own quotes"),
        (["AS KS QS", "2H 2h 3H"], "group 2: duplicate card 2H"),
        (["AS KS QS | 2H XX 3H"], "group 2: unknown card 'XX'"),
        (["AS " * 4000], "too long"),
        (["AS KS QS", "--a23", "middle"], "a23 must be one of"),
    ],
)
def test_bad_groups_are_refused(arguments, cause):
    assert_refused(command("rank", *arguments), cause)


def test_the_real_command_prints_json_or_what_its_console_can_show():
    assert json.loads(run("rank", "4D 9H 9S", "2C 9C KS 9H", "--json").stdout) == {
        "groups": [
            {"cards": ["9S", "9H", "4D"], "type": "pair", "rank": 360},
            {"cards": ["9H", "9C", "KS", "2C"], "type": "pair", "rank": 368},
        ],
        "winner": 2,
        "repeated": ["9H"],
    }
    alone = run("rank", "TS", "9S", "8S", "2D", env={"PYTHONIOENCODING": "ascii"})
    assert alone.stdout == "1  10S 9S 8S (2D)  colour run, rank 722\n"
