"""Spellings of cards that only a file is allowed, and how to make them plain.

Some have two meanings. The file's other hands settle those, wherever they stand in it.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from hazari._errors import HazariError
from hazari._game.card_text import (
    DIGITS,
    MAX_TEXT,
    NEARLY_A_HAND,
    NUMBERED_VALUES,
    SIGNS,
    VALUE,
    cards_if_any,
    count_cards,
    is_blank,
    with_letters,
)
from hazari._game.cards import GROUP_SIZES, HAND_SIZE, NAMES
from hazari._game.deals import as_divided, in_four_parts

_ANY_GAP = re.compile(r"[,;\t\n()\[\]/]|\s[-–—+]\s|\.\s|\sand\s")
_WIDE_SPACE = re.compile(r"[^\S\t\n]{2,}")  # It may only line the cards up, so it makes no groups.
_FOUR_FIELDS = re.compile(" ".join([f"((?:{VALUE})*)"] * 4), re.IGNORECASE)
_COURTS = {"11", "12", "13"}


class Spelling:
    """`other_texts` gives the file's cards that have not been seen, and is called only in doubt."""

    def __init__(self, other_texts: Callable[[], Iterable[str]], note: Callable[[str], None]):
        self._other_texts, self._note = other_texts, note
        self.has_an_ace = False  # as a letter, which rules out any value as a number
        self._letters: dict[str, str] | None = None
        self._has_groups: bool | None = None  # with something else than | between them
        self._suit_is_first: bool | None = None

    def hands_in(self, text: str) -> list[str] | None:
        """One hand or four, each spelt plainly. None if 52 cards have nothing between them."""
        if len(text) <= MAX_TEXT and NUMBERED_VALUES.keys() & DIGITS.findall(text):
            text = with_letters(text, self._letters_for_numbers())
        hands = as_divided(text)
        return hands and [self._with_bars(self._with_voids(hand)) for hand in hands]

    def _letters_for_numbers(self) -> dict[str, str]:
        if self._letters is None:
            self._letters = {} if self.has_an_ace else _letters_for(self._other_texts())
            for number in self._letters.keys() & {"1", "14"}:
                self._note(f"read {number} as the ace, as no card is an A")
            if "13" in self._letters:
                self._note("read 11, 12 and 13 as the jack, queen and king")
        return self._letters

    def _with_voids(self, hand: str) -> str:
        """An empty field is a void, and so is a suit's sign with no values on its side."""
        if (fields := _FOUR_FIELDS.fullmatch(hand)) and "" in fields.groups():
            return ".".join(fields.groups())
        first, last = _signs_at_the_ends(hand)
        if first and self._suit_is_first is None and not last:
            self._suit_is_first = True
        if last and self._suit_is_first is None:
            self._suit_is_first = _is_the_suit_first(self._other_texts()) if first else False
        if first and last and self._suit_is_first is not None:
            return f"{hand}-" if self._suit_is_first else f"-{hand}"
        return hand

    def _with_bars(self, hand: str) -> str:
        if "|" in hand or not (parts := _parts_of(hand)):
            if "|" not in hand and _are_groups(_parts_of(_WIDE_SPACE.sub(",", hand))):
                self._note("took no wide space for the end of a group: put | or a comma there")
            return hand
        if _are_groups(parts):
            self._has_groups = True
        if len(parts) == 5 and _sizes_of(parts) == [3, 3, 3, 3, 1]:  # The spare stands apart.
            parts = [*parts[:3], " ".join(parts[3:])]
        sizes = sorted(_sizes_of(parts))
        if _are_suits(parts):
            is_meant = sizes == list(GROUP_SIZES) and self._is_a_file_of_groups()
        else:  # Parts of other sizes are a slip, which the parser will then report.
            is_meant = (len(sizes) == 4 and sizes[0] > 1) or self._is_a_file_of_groups()
        return "|".join(parts) if is_meant else hand

    def _is_a_file_of_groups(self) -> bool:
        if self._has_groups is None:
            hands = _each_hand(
                with_letters(text, self._letters or {}) for text in self._other_texts()
            )
            self._has_groups = any(
                "|" not in hand and _are_groups(_parts_of(hand)) for hand in hands
            )
        return self._has_groups


def _each_hand(texts: Iterable[str]) -> Iterable[str]:
    for text in texts:
        with suppress(HazariError):  # That is reported when the text is read.
            yield from as_divided(text) or ()


# Aces and courts as numbers.


def _letters_for(texts: Iterable[str]) -> dict[str, str]:
    """What the numbers mean, if only one meaning fits. A 1 could be a 10 that has lost its 0."""
    numbers, values = set[str](), set[str]()
    as_twos = dict.fromkeys(["0", *NUMBERED_VALUES], "2")  # What is left shows the other values.
    for part in (part for text in texts for part in re.split("[/|]", text[:MAX_TEXT])):
        if cards := cards_if_any(with_letters(part, as_twos)):
            values.update(NAMES[card][0] for card in cards)
            numbers.update(as_twos.keys() & DIGITS.findall(part))
        if "A" in values:
            return {}
    meant = set(_COURTS) if numbers & {"13", "14"} else set()
    if "0" in numbers or {"1", "14"} <= numbers or not numbers & _COURTS <= meant:
        return {}
    if "14" in numbers:
        meant.add("14")
    if "1" in numbers and ("T" in values or "13" in numbers):
        meant.add("1")
    if {"J", "Q", "K"} & values:  # Then a 13 is more likely a slip.
        meant -= _COURTS
    return {number: NUMBERED_VALUES[number] for number in meant}


# Hands by suits, with a sign for each.


def _signs_at_the_ends(hand: str) -> tuple[bool, bool]:
    hand = hand.strip().removesuffix("\ufe0f")
    if sum(map(hand.count, SIGNS)) != 4:
        return False, False
    return hand[0] in SIGNS, hand[-1] in SIGNS


def _is_the_suit_first(texts: Iterable[str]) -> bool | None:
    ends = map(_signs_at_the_ends, _each_hand(texts))
    return next((first for first, last in ends if first != last), None)


# Groups with something else than | between them.


def _parts_of(hand: str) -> list[str]:
    """The two to five parts that one kind of gap cuts a hand into, or none."""
    if count_cards(hand) < NEARLY_A_HAND:
        return []
    closed = _WIDE_SPACE.sub(" ", hand)
    for cut in (in_four_parts(closed) or [], _ANY_GAP.split(closed), hand.split()):
        parts = [part for part in cut if not is_blank(part)]
        if 2 <= len(parts) <= 5 and sum(sizes := _sizes_of(parts)) == HAND_SIZE and all(sizes):
            return parts
    return []


def _sizes_of(parts: list[str]) -> list[int]:
    return [len(cards_if_any(part) or []) for part in parts]


def _are_suits(parts: list[str]) -> bool:
    suits = [{NAMES[card][1] for card in cards_if_any(part) or []} for part in parts]
    return max(map(len, suits)) == 1 and len(set[str]().union(*suits)) == len(parts)


def _are_groups(parts: list[str]) -> bool:
    """Can they be nothing but an arrangement?"""
    sizes = _sizes_of(parts)
    return sizes == [3, 3, 3, 3, 1] or (
        sorted(sizes) == list(GROUP_SIZES) and not _are_suits(parts)
    )
