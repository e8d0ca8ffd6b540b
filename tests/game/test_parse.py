import random

import numpy as np
import pytest

import hazari
from hazari._game.card_text import count_cards
from hazari._game.deals import hands_in
from hazari._game.parse import read_hand, read_holding
from spellings import WAYS, card_by_card, in_words
from support import ARRANGED, ids, lopsided_hands, random_hands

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
        translated("AS9", "Ａｓ９"),
        "AKT AT9 A94 9532",
        "SAKT.HAT9.DA94.C9532",
        [{"rank": name[0], "suit": name[1]} for name in NAMES],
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
        (PLAIN.replace("2C", "2"), "unknown card '2'"),
        (PLAIN.replace("KS", "K"), "unknown card 'K'"),
        ("AS K QH | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D", "unknown card 'K'"),
        ("AS KQH | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D", "unknown card 'KQH'"),
        ("♠ A K Q J 10 ♥ A K Q J ♦ A K Q J ♣", "two readings"),
        ("♠ A K Q J 10 ♥ A K Q J ♠ 5 4 3 2", "unknown card '♠'"),
        ("spades A K Q J 10, harts A K Q J, clubs 5 4 3 2", "unknown card 'harts'"),
        ("♠ A K Q J 10 ♥ A K Q J ♦ A K Q", "13 cards, not 12"),
        ("AKT AT9 A94 953", "13 cards, not 12"),
        ("AKT,AT9,A94,9532", "unknown card 'AKT'"),
        ("A? K? Q? A? A? 9? 9? 7? 6? 5? 4? 3? 2?", "lost on saving"),
        (translated("SHDC", "♠♥♦♣").encode().decode("cp1252"), "lost on saving"),
        ([{"rank": 14, "suit": "S"}, *NAMES[1:]], "unknown card '14'"),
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
    if isinstance(hand, str):
        assert len(read_hand(str(raised.value).split("; write it like ")[1])) == 13


@pytest.mark.parametrize("write", WAYS, ids=lambda way: way.__name__)
def test_every_way_of_writing_a_random_hand_reads_back_as_that_hand(write):
    rng = random.Random(write.__name__)
    for hand in [*random_hands(150).tolist(), *lopsided_hands(100).tolist(), range(3, 52, 4)]:
        text = write(hand, rng) + rng.choice(["", "", ".", " ।"])
        assert hands_in(text) == [text]
        assert (sorted(read_hand(text)), count_cards(text)) == (sorted(hand), 13), text


@pytest.mark.parametrize("write", [card_by_card, in_words])
def test_a_card_without_its_suit_never_borrows_one(write):
    rng = random.Random(0)
    for hand in random_hands(200).tolist():
        at = rng.randrange(13)
        parts = write(hand[:at], rng), rng.choice("AK95"), write(hand[at + 1 :], rng)
        with pytest.raises(hazari.HazariError):
            read_hand(" ".join(parts))


def test_groups_may_be_spelt_loosely_too():
    typed = "♠ A ♥ A ♦ A | 7 6 of hearts, 5 of clubs | 4-D 3-S 2-C | S: K Q C: 9 D: 9."
    assert read_holding(typed) == read_holding(ARRANGED)


@pytest.mark.parametrize("text", ["data", "D234", "chat", "2025-12-25", "23456789234", "a club"])
def test_ids_and_words_are_not_counted_as_groups(text):
    assert count_cards(text) < 3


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
