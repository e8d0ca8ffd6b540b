"""Cards that are not each one token: by suits, in words, or with gaps inside a card.

A text is read card by card, or with each suit named once, before its values or after them. A mix
is not read, because a card whose suit was left out would silently take its neighbour's.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hazari._errors import HazariError, quoted
from hazari._game.cards import HAND_SIZE, SUITS
from hazari._game.spelling import (
    DASHES,
    FULL_STOPS,
    GAPS,
    SIGNS,
    TO_PLAIN,
    VALUE,
    card_of,
    meaning_of,
)

NEARLY_A_HAND = HAND_SIZE - 3  # So many cards were meant as a hand, a few mistyped or not.

_WORD = re.compile(rf"[{DASHES}:]|[^{GAPS}{DASHES}{FULL_STOPS}:_]+")
_MARK = re.compile(f"[{DASHES}:]")
_LETTER = re.compile(f"{VALUE}|[{SUITS}]")
_LETTERS = re.compile(f"(?:{_LETTER.pattern})++")
_HOLDING = f"((?:{VALUE})++|[{DASHES}])"
# Not commas or tabs: those may be a table's columns, with the suits in another order.
_FOUR_HOLDINGS = re.compile(
    r"""[\s"']*+""" + f"(?:[ \xa0]++|[{DASHES}])".join([_HOLDING] * 4) + r"""[\s"'.।]*+"""
)


class _Atom(NamedTuple):
    letter: str  # of a value or a suit
    word: int  # the place of the word that it is in
    alone: bool  # in that word

    @property
    def is_suit(self) -> bool:
        return self.letter in SUITS


def _letters_of(word: str) -> list[str] | None:
    """Its values and suits, or - for a dash or colon. None if it is an unknown word."""
    meaning = "-" if _MARK.match(word) else meaning_of(word)
    if meaning is not None:
        return list(meaning)
    plain = word.translate(TO_PLAIN)
    return _LETTER.findall(plain) if _LETTERS.fullmatch(plain) else None


def unknown_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if _letters_of(word) is None]


def has_a_known_word(text: str) -> bool:
    return any(_letters_of(word[0]) for word in _WORD.finditer(text))


def read_loosely(text: str) -> list[int] | None:
    """None if there is no reading. Two readings are an error."""
    if cards := _without_suits(text):
        return cards
    words = [_letters_of(word) for word in _WORD.findall(text)]
    known = [letters for letters in words if letters]
    atoms = [
        _Atom(letter, place, len(letters) == 1)
        for place, letters in enumerate(known)
        for letter in letters
        if letter != "-"
    ]
    if None in words or not atoms:
        return None
    readings = [_card_by_card(atoms)]
    if atoms[0].letter == "S" and len(atoms) > HAND_SIZE and _is_bridge(text.lstrip(" Ss:")):
        return None  # South's hand, as likely as thirteen spades
    if _names_each_suit_once(atoms) and not _may_lack_a_suit(atoms, text):
        # With a suit at both ends, one is void, and only a dash or a colon can say which.
        opens, closes = known[0] == ["-"], known[-1] == ["-"]
        both = atoms[0].is_suit and atoms[-1].is_suit and opens != closes
        readings.append(None if both and opens else _after_their_suits(atoms))
        readings.append(None if both and closes else _after_their_suits(atoms[::-1])[::-1])
    found = {tuple(cards) for cards in readings if cards}
    if len(found) > 1:
        raise HazariError(
            f"{quoted(text.strip())} has two readings, as a suit may go with the values before it "
            "or after it: put - for a void"
        )
    return list(found.pop()) if found else None


def _without_suits(text: str) -> list[int] | None:
    """Bridge notation with spaces or hyphens for its dots."""
    if not (match := _FOUR_HOLDINGS.fullmatch(text.translate(TO_PLAIN))):
        return None
    cards = [
        card_of(value, suit)
        for suit, holding in zip("SHDC", match.groups(), strict=True)
        for value in re.findall(VALUE, holding)
    ]
    return cards if len(set(cards)) >= NEARLY_A_HAND else None


def _is_bridge(text: str) -> bool:
    return bool(_without_suits(text.replace(".", " ")))


def _card_by_card(atoms: list[_Atom]) -> list[int] | None:
    if len(atoms) % 2:
        return None
    cards = []
    for one, other in zip(atoms[::2], atoms[1::2], strict=True):
        together = one.word == other.word or (one.alone and other.alone)
        if one.is_suit == other.is_suit or not together:
            return None
        value, suit = (other, one) if one.is_suit else (one, other)
        cards.append(card_of(value.letter, suit.letter))
    return cards


def _names_each_suit_once(atoms: list[_Atom]) -> bool:
    suits = [atom.letter for atom in atoms if atom.is_suit]
    return len(set(suits)) == len(suits)


def _may_lack_a_suit(atoms: list[_Atom], text: str) -> bool:
    """A group such as AS K QH or AS KQH, where K is more likely a slip than a heart."""
    suits = [atom for atom in atoms if atom.is_suit]
    if len(atoms) >= NEARLY_A_HAND or len(suits) == 1 or all(suit.alone for suit in suits):
        return False
    return SIGNS.keys().isdisjoint(text) or any(atom.alone and not atom.is_suit for atom in atoms)


def _after_their_suits(atoms: list[_Atom]) -> list[int]:
    return list(_dealt_to_suits(atoms)) if atoms[0].is_suit else []


def _dealt_to_suits(atoms: list[_Atom]) -> Iterator[int]:
    starts = [place for place, atom in enumerate(atoms) if atom.is_suit]
    for start, end in pairwise([*starts, len(atoms)]):
        yield from (card_of(atom.letter, atoms[start].letter) for atom in atoms[start + 1 : end])


def count_loosely(text: str) -> int:
    """How many values a text names, if it is plainly about cards. "data" and "D234" are not."""
    words = [(word, _letters_of(word)) for word in _WORD.findall(text)]
    known = [(word, letters) for word, letters in words if letters is not None]
    if 5 * len(known) < 4 * len(words):
        return 0
    letters = [letter for _, each in known for letter in each if letter != "-"]
    values = sum(letter not in SUITS for letter in letters)
    if any(meaning_of(word) in (*SUITS,) or not SIGNS.keys().isdisjoint(word) for word, _ in known):
        return values
    least = NEARLY_A_HAND if values < len(letters) else 2 * HAND_SIZE
    return values if values >= least and any(map(str.isalpha, letters)) else 0
