import random

import numpy as np
import pytest

import hazari
from hazari._game.parse import read_hand, read_holding
from support import ARRANGED, ids

PLAIN = "AS KS TS AH TH 9H AD 9D 4D 9C 5C 3C 2C"
NAMES = PLAIN.split()


def translated(old, new):
    return PLAIN.translate(str.maketrans(dict(zip(old, new, strict=True))))


@pytest.mark.parametrize(
    "spelling",
    [
        PLAIN.lower(),
        PLAIN.replace("T", "10"),
        PLAIN.replace("T", "১০").translate(str.maketrans("23459", "২৩৪৫৯")),
        " ".join(name[::-1] for name in NAMES).replace("T", "10"),
        "".join(name[::-1] for name in NAMES),
        "".join(name[:: (-1) ** place] for place, name in enumerate(NAMES)),
        translated("SHDC", "♠♥♦♣"),
        translated("SHDC", "♤♡♢♧"),
        translated("SHDC", [f"{sign}\ufe0f" for sign in "♠♥♦♣"]).replace(" ", ""),
        *(gap.join(NAMES) for gap in ("", ",", " ; ", "\r\n", "\t", "\xa0", "\u3000", "\u200b")),
        str(NAMES),
        f"“{PLAIN}”",
        "AKT.AT9.A94.9532",
        "ak10. a109. a94. 9532",
        NAMES,
        set(NAMES),
        ids(PLAIN),
        np.array(ids(PLAIN), np.uint8),
        np.array(NAMES),
    ],
)
def test_every_spelling_is_the_same_hand(spelling):
    assert sorted(read_hand(spelling)) == sorted(ids(PLAIN))


@pytest.mark.parametrize("voids", [".AKQJT98.765432.", "-.AKQJT98.765432.-"])
def test_bridge_voids(voids):
    assert read_hand(voids) == ids("AH KH QH JH TH 9H 8H 7D 6D 5D 4D 3D 2D")


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (PLAIN.replace("2C", "10s"), "duplicate card TS"),
        (PLAIN.replace("2C", "1C"), "unknown card '1C'"),
        (PLAIN.replace("2C", "2 C"), "unknown card '2'"),
        (PLAIN.replace("2C", "2ſ"), "unknown card '2ſ'"),
        (PLAIN.replace(" ", "").replace("9D", "9X"), "unknown card '9X' in"),
        ("AKX.AT9.A94.9532", "'AKX'"),
        ("AKT.AT9.A949532", "unknown card"),
        (PLAIN[3:], "13 cards, not 12"),
        (PLAIN + " 8C", "13 cards, not 14"),
        ("", "not 0"),
        ("AS " * 4000, "too long"),
        ("AS|" * 4000, "too long"),
        ("\x1b[31m", r"'\x1b'"),
        ([*range(12), 52], "unknown card '52'"),
        ([*range(2, 14), True], "unknown card 'True'"),
        ([*range(12), 12.0], "unknown card '12.0'"),
        (range(10**12), "not over 100"),
        (None, "not NoneType"),
        (bytes(range(13)), "not bytes"),
        (np.array(5), "not ndarray"),
    ],
)
def test_a_mistake_names_its_cause(hand, cause):
    with pytest.raises(hazari.HazariError) as raised:
        read_hand(hand)
    assert cause in str(raised.value)


def test_groups_come_as_text_or_as_sequences():
    groups = ARRANGED.split("|")
    expected = [ids(group) for group in groups]
    assert read_holding(ARRANGED) == read_holding(groups) == read_holding(expected) == expected
    assert read_holding("|".join([groups[3], *groups[:3]])) == expected


def test_noise_is_a_hand_or_a_clear_error():
    rng = random.Random(1)
    for _ in range(3000):
        text = list(PLAIN)
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice("AK10.|,-♠ \n\0\x1bé\ud800")
        try:
            assert len({card for group in read_holding("".join(text)) for card in group}) == 13
        except hazari.HazariError as error:
            assert str(error).isprintable()
