"""Hands and helpers that many tests share."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np

import hazari
from hazari._game.cards import GROUP_SLICES, IDS, cards_of, mask_of, text_of
from hazari._kernels.search.every_partition import list_legal, splits_of_listed, the_catalogue

ROOT = Path(__file__).resolve().parents[1]
INPUTS = ROOT / "tests" / "batch" / "read" / "inputs"
COMMAND = str(Path(sysconfig.get_path("scripts")) / "hazari-solve")

WITHOUT_PANDAS = {"PYTHONPATH": str(ROOT / "tests" / "plain_install")}

HAND = "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
ARRANGED = "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D"
ILLEGAL = "AS KS QS | 7H 6H 5C | 9C 9D AH | AD 4D 3S 2C"
WORKED_DEAL = [
    "6C 5D 4C | KS TS 3S | QC 8C 2C | KD TH 9H 5H",
    "TD 9D 8D | AH KH QD | AS 3C 2S | TC 8H 6S 4S",
    "JS JH JC | AC KC QH | 7H 6H 5S | 9C 5C 2H 2D",
    "7S 7D 7C | AD 6D 3D | QS 9S 8S | JD 4H 4D 3H",
]
ODD_HANDS = {
    "one suit": "AKQJT98765432...",
    "fours of a kind": "AKQJ.AKQ.AKQ.AKQ",
    "four of a kind": "K972.J74.Q73.A75",
    "six pairs": "AQT2.AQT.864.864",
    "few runs": "AQ92.J86.Q53.J95",
    "no pair": "AJ85.K94.Q73.T62",
    "A-2-3 with A-K-Q": "AKQ32.A32.AKQ.87",
    "four troys": "975.973.953.7532",
    "one colour in every suit": "K95.K95.K95.K952",
    "one colour run in every suit": "654.654.654.6543",
    "two long suits": "AQT8642.KJ9753..",
    "two suits of six": "QJ8532.K76532.9.",
}


def ids(text):
    return [IDS[name] for name in text.replace("|", " ").split()]


def random_hands(count, seed=0, pack=range(52)):
    packs = np.tile(np.array(pack, np.int8), (count, 1))
    return np.random.default_rng(seed).permuted(packs, axis=1)[:, :13].copy()


def lopsided_hands(count, seed=0):
    """Hands from packs of few values or few suits: full of troys, colour runs and ties."""
    packs = [range(20), [*range(12), *range(40, 52)], range(0, 52, 2)]
    packs += [
        [card for card in range(52) if card // 4 % 2],
        [card for card in range(52) if card // 4 % 3],
    ]
    return np.vstack([random_hands(count // len(packs), seed, pack) for pack in packs])


def every_kind_of_hand(count):
    """The odd hands, some lopsided ones, and then so many at random."""
    odd = np.array([*map(hazari.card_ids, ODD_HANDS.values())], np.int8)
    return np.vstack([odd, lopsided_hands(count // 20), random_hands(count)])


def arranged_deals(count, player="master", **rules):
    hands = hazari.deal(count).reshape(-1, 13)
    return hazari.arrange_many(hands, player, **rules).reshape(-1, 4, 13)


def masks(hands):
    return np.array([mask_of(hand) for hand in np.asarray(hands).tolist()])


def groups_of(group_masks):
    return [tuple(sorted(cards_of(int(mask)))) for mask in group_masks]


def run(*arguments, stdin=None, env=None, command=(COMMAND,), **more):
    """The real command. Notices that it is compiling are left out of stderr."""
    as_installed = WITHOUT_PANDAS if command[0] != sys.executable else {}
    done = subprocess.run(
        [*command, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | as_installed | (env or {}),
        timeout=600,
        **more,
    )
    done.notices = done.stderr
    lines = done.stderr.splitlines(keepends=True)
    done.stderr = "".join(line for line in lines if not line.startswith("Compiling"))
    return done


def run_python(code, **more):
    return run("-c", code, command=(sys.executable,), **more)


def assert_refused(done, cause):
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("\n") == 1
    assert cause in done.stderr


def legal_partitions(lookup, hand):
    ranked, listed = np.empty(286 + 715, np.int64), np.empty(200_200, np.int64)
    count = list_legal(lookup, the_catalogue(), hand, ranked, listed)
    return splits_of_listed(ranked, np.sort(listed[:count]))


def arranged_texts(count, player="greedy", seed=0):
    """Deals as a sheet has them: four arrangements each."""
    cards = hazari.arrange_many(hazari.deal(count, seed=seed).reshape(-1, 13), player).tolist()
    texts = [" | ".join(text_of(hand[group]) for group in GROUP_SLICES) for hand in cards]
    return [texts[first : first + 4] for first in range(0, len(texts), 4)]
