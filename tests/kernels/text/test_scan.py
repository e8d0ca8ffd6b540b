import random

import numpy as np

from hazari._game.cards import mask_of
from hazari._game.deals import hands_in
from hazari._game.parse import read_holding
from hazari._kernels.text.scan import line_bounds, scan_texts
from support import ARRANGED, HAND, WORKED_DEAL

CLEAN = [HAND, HAND.lower(), HAND.replace(" ", ""), HAND.replace(" ", ", "), ARRANGED]
CLEAN += [" / ".join(WORKED_DEAL), " / ".join(WORKED_DEAL).replace("T", "10").replace("| ", "")]
CLEAN += [
    HAND.translate(dict(zip(b"SHDC", signs, strict=True)))
    for signs in ("♠♥♦♣", "♤♡♢♧", [f"{sign}\ufe0f" for sign in "♠♥♦♣"])
]
CLEAN += [" ".join(card[::-1] for card in CLEAN[-3].split()).replace("9", "10")]


def mangled(rng):
    text = list(rng.choice(CLEAN))
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(text))
        text[at : at + rng.randint(0, 2)] = rng.choice(
            ["", *"AKT2910SHcx|/, \té♠♧♨\ufe0f€", "AS", "10"]
        )
    return "".join(text)


def scan_lines(text):
    data = np.frombuffer(text, np.uint8)
    return scan_texts(data, line_bounds(data))[:2]


def test_clean_lines_take_the_compiled_path():
    _, counts = scan_lines("\n".join([*CLEAN, ""]).encode())
    assert counts.tolist() == [1, 1, 1, 1, 1, 4, 4, 1, 1, 1, 1]


def test_whatever_the_compiled_reader_takes_the_forgiving_one_reads_the_same():
    rng = random.Random(0)
    lines = [mangled(rng) for _ in range(5000)] + [
        "",
        "1",
        "10",
        "A",
        "/",
        "|",
        "♠",
        HAND + " " * 10_000,
    ]
    groups, counts = scan_lines("\n".join([*lines, ""]).encode())
    taken = [line for line, count in zip(lines, counts, strict=True) if count]
    assert 1000 < len(taken) < 4000
    expected = [
        [*map(mask_of, read_holding(hand)), 0, 0, 0][:4]
        for line in taken
        for hand in hands_in(line)
    ]
    assert groups.tolist() == expected
