"""Seeded inputs, too many for a branch predictor to learn."""

import os
from pathlib import Path

import numpy as np

from hazari._game.cards import IDS
from hazari._odds import store

HAND = "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
SLOWEST_HANDS = Path(__file__).with_name("slowest_hands.txt")
RULE_SETS = {
    "standard": {},
    "--a23 top": {"a23": "top"},
    "--a23 bottom": {"a23": "bottom"},
    "--free-fourth": {"free_fourth": True},
    "--a23 top --free-fourth": {"a23": "top", "free_fourth": True},
    "--a23 bottom --free-fourth": {"a23": "bottom", "free_fourth": True},
}


# The tests run everything here in miniature, to see that it runs. Those figures mean nothing.
IS_TRIAL = bool(os.environ.get("HAZARI_BENCH_TRIAL"))
if IS_TRIAL:
    store.CALIBRATION_DEALS = 500


def sized(count: int) -> int:
    return min(count, max(count // 2000, 2)) if IS_TRIAL else count


def rounds(count: int) -> int:
    return 1 if IS_TRIAL else count


def random_cards(count: int, width: int = 13, seed: int = 0) -> np.ndarray:
    """Rows of different card ids, each from its own shuffle."""
    count = sized(count)
    rng, rows = np.random.default_rng(seed), np.empty((count, width), np.int8)
    for part in np.array_split(rows, -(-count // 100_000)):
        part[:] = rng.permuted(np.tile(np.arange(52, dtype=np.int8), (len(part), 1)), axis=1)[
            :, :width
        ]
    return rows


def slowest_hands() -> np.ndarray:
    lines = SLOWEST_HANDS.read_text().splitlines()
    return np.array([[IDS[card] for card in line.split()] for line in lines if line[0] != "#"])
