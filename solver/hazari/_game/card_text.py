"""The cards in one piece of text, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from hazari._errors import HazariError, quoted
from hazari._game.cards import GROUP_SIZES, HAND_SIZE, IDS, NAMES, SUITS, VALUES

# The letters, signs and words for values and suits, and what may stand between cards.

VALUE = "10|[2-9TJQKA]"
SIGNS = dict(zip("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", strict=True))
# Unicode has 16 places for each suit's cards. The knight, between jack and queen, is not in a pack.
_PICTURES = {
    chr(0x1F0A0 + 16 * row + place): value + suit
    for row, suit in enumerate("SHDC")
    for place, value in enumerate(" A23456789TJ QK")
    if value != " "
}
_FULL_WIDTH = ord("Ａ") - ord("A")
TO_PLAIN = str.maketrans(
    {
        **dict(zip("akqjtcdhs", "AKQJTCDHS", strict=True)),
        **dict(zip("০১২৩৪৫৬৭৮৯", "0123456789", strict=True)),
        **{
            chr(ord(plain) + _FULL_WIDTH): plain.upper() for plain in "AKQJTCDHSakqjtcdhs0123456789"
        },
        **SIGNS,
        **_PICTURES,
        **dict.fromkeys("\ufe0e\ufe0f", ""),  # these make a suit an emoji, or stop it being one
    }
)
# Spaces (the invisible kinds too), commas, semicolons, quotes and brackets only separate cards.
GAPS = r"""\s\u200b-\u200f\u2060\ufeff,;|'"`‘’“”„«»\[\](){}"""
DASHES = r"\-‐‑–—−"
FULL_STOPS = ".।"

_ENGLISH_VALUES = "two three four five six seven eight nine ten jack queen king ace"
_BENGALI_VALUES = "দুরি তিরি চৌকা পাঞ্জা ছক্কা সাত্তা আট্টি নহলা দহলা গোলাম বিবি সাহেব টেক্কা"
_ENGLISH_SUITS = {"spade": "S", "heart": "H", "diamond": "D", "club": "C"}
_BENGALI_SUITS = {"ইস্কাপন": "S", "হরতন": "H", "রুইতন": "D", "চিড়িতন": "C"}


def _folded(word: str) -> str:
    """Keyboards differ in whether ড় is one character or two."""
    return unicodedata.normalize("NFC", word.lower())


_WORDS = {
    _folded(word): meaning
    for word, meaning in (
        *zip(_ENGLISH_VALUES.split(), VALUES, strict=True),
        *zip(_BENGALI_VALUES.split(), VALUES, strict=True),
        *{"deuce": "2", "knave": "J", "রাজা": "K", "রানী": "Q", "রানি": "Q", "রাণী": "Q"}.items(),
        *((word + end, suit) for word, suit in _ENGLISH_SUITS.items() for end in ("", "s")),
        # The ending makes "of spades".
        *((word + end, suit) for word, suit in _BENGALI_SUITS.items() for end in ("", "ের")),
        *((word, "") for word in ("of", "and", "the", "&", "ও", "আর", "এবং")),
        *((word, "-") for word in ("void", "none")),
    )
}

_A_VALUE = f"({_ENGLISH_VALUES.replace(' ', '|')}|{VALUE})"
_A_SUIT = f"({'|'.join(_ENGLISH_SUITS)})s?"
_JOINED_WORDS = re.compile(f"{_A_VALUE}(?:of)?{_A_SUIT}|{_A_SUIT}{_A_VALUE}", re.I | re.ASCII)
_VOID = re.compile(r"\b(?:void|none)\b", re.IGNORECASE)


def meaning_of(word: str) -> str | None:
    """A value's or suit's letter, - for a void, nothing for a word like "of", None if unknown."""
    return _WORDS.get(_folded(word))


def card_of(value: str, suit: str) -> int:
    return IDS[("T" if value == "10" else value) + suit]


# Cards that are not each one token: by suits, in words, or with gaps inside a card.
#
# A text is read card by card, or with each suit named once, before its values or after them. A mix
# is not read, because a card whose suit was left out would silently take its neighbour's.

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


@lru_cache(512)
def _letters_of(word: str) -> list[str] | None:
    """A word's values and suits, or - for a dash or colon. None if the word is unknown."""
    meaning = "-" if _MARK.match(word) else meaning_of(word)
    if meaning is not None:
        return list(meaning)
    if joined := _JOINED_WORDS.fullmatch(word):
        return [meaning_of(part) or part.upper() for part in joined.groups() if part]
    plain = word.translate(TO_PLAIN)
    return _LETTER.findall(plain) if _LETTERS.fullmatch(plain) else None


def unknown_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if _letters_of(word) is None]


def has_a_known_word(text: str) -> bool:
    return any(_letters_of(word[0]) for word in _WORD.finditer(text))


def read_loosely(text: str) -> list[int] | None:
    """The cards in a loosely written text, or None. It is an error if two readings fit."""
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
    if not (match := _FOUR_HOLDINGS.fullmatch(_VOID.sub("-", text).translate(TO_PLAIN))):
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
    letters = [letter for _, spelt in known for letter in spelt if letter != "-"]
    values = sum(letter not in SUITS for letter in letters)
    if any(meaning_of(word) in (*SUITS,) or not SIGNS.keys().isdisjoint(word) for word, _ in known):
        return values
    least = NEARLY_A_HAND if values < len(letters) else 2 * HAND_SIZE
    return values if values >= least and any(map(str.isalpha, letters)) else 0


# A whole text, and a card that is given as an object.

MAX_TEXT = 10_000
LOST_SIGNS = "the suit signs were lost on saving, so save as CSV UTF-8"
# Some programs write an ace or a court as a number. A file may show which way; one hand does not.
NUMBERED_VALUES = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
DIGITS = re.compile("[0-9]+")
_DISAGREES = "≠"  # It stands between the cards that the fields of one object name.
_NAMES_A_CARD = ("code", "card", "name", "label", "face", "rank", "value")

_TOKEN = re.compile(f"[^{GAPS}]+")
_CARD = re.compile(f"({VALUE})([CDHS])|([CDHS])({VALUE})")
_BRIDGE_SUIT = re.compile(f"(?:{VALUE})*|[-–—]")
# Other programs write a ten as 0, X or W, to keep each card two characters long.
_ODD_VALUE = re.compile("[0XWZ][SHDC♠♥♦♣]|[SHDC♠♥♦♣][0XWZ]", re.IGNORECASE)
_A_TEN = re.compile("T|10", re.IGNORECASE)
# What a suit sign becomes in an encoding that lacks it, or when UTF-8 is taken for Windows-1252.
_NO_SIGN = "(?:[?\ufffd]|â™)"
_LOST_SIGN = re.compile(f"(?:{VALUE}){_NO_SIGN}|{_NO_SIGN}[^?]??(?:{VALUE})")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def is_blank(text: str) -> bool:
    return not _TOKEN.search(text.replace("\x1a", ""))  # Old editors end a file with Ctrl-Z.


def within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise HazariError(f"the text is too long: {len(text):,} characters, at most {MAX_TEXT:,}")
    return text


def read_text(text: str) -> list[int]:
    """Ids in the order given. The looser spellings are tried only where the plain ones fail."""
    within_limit(text)
    try:
        return _read_tokens(text)
    except HazariError as error:
        fault = error
    if cards := _read_forgivingly(text):
        return cards
    raise HazariError(_cause_in(text, str(fault)))


def cards_if_any(text: str) -> list[int] | None:
    """What `read_text` gives, or None for a bad text. Finding why it is bad takes far longer."""
    with suppress(HazariError):
        return _read_tokens(text)
    with suppress(HazariError):
        return _read_forgivingly(text) or None
    return None


def _cause_in(text: str, first_fault: str) -> str:
    """The first token that is no plain card may be a good word of another spelling."""
    if has_lost_its_signs(text):
        return f"{first_fault}: {LOST_SIGNS}"
    if conflict := next((token for token in tokens_of(text) if _DISAGREES in token), None):
        return f"the fields of one card name different cards: {quoted(conflict)}"
    unknown, plain_cards = unknown_words(text), _count_tokens(text)
    cause = first_fault
    if unknown and (
        count_loosely(text) > plain_cards + len(unknown)
        or (plain_cards < len(SUITS) and unknown[0] not in first_fault)
    ):
        cause = f"unknown card {quoted(unknown[0])}"
    if _count_with_numbered_values(text):
        return f"{cause}: an ace is A, the courts are K, Q and J, and a ten is T or 10"
    if unknown and _ODD_VALUE.fullmatch(unknown[0]) and not _A_TEN.search(text):
        return f"{cause}: a ten is T or 10"
    return cause


def with_letters(text: str, letters: Mapping[str, str]) -> str:
    """Replace each whole number that `letters` has."""
    return DIGITS.sub(lambda number: letters.get(number[0], number[0]), text)


def _count_with_numbered_values(text: str) -> int:
    """How many cards there are if 1 and 11 to 14 are values; but 0 for less than a group."""
    lettered = with_letters(text, NUMBERED_VALUES)
    count = 0 if lettered == text else len(cards_if_any(lettered) or [])
    return count if count >= min(GROUP_SIZES) else 0


def _read_forgivingly(text: str) -> list[int] | None:
    if text.rstrip().endswith(tuple(FULL_STOPS)):
        with suppress(HazariError):
            return _read_tokens(text.rstrip()[:-1])
    return read_loosely(text)


def has_lost_its_signs(text: str) -> bool:
    return len(_LOST_SIGN.findall(text[:MAX_TEXT])) >= 3


def text_of_object(fields: Mapping[Any, object]) -> str | None:
    """A card as apps hold it, such as {"rank": "A", "suit": "spades"}; None for anything else."""
    named = {str(key).lower(): value for key, value in fields.items() if value is not None}
    if "suit" not in named:
        return next(filter(None, (_one_card(named.get(key)) for key in ("code", "card"))), None)
    suit, stated = named["suit"], [str(named[key]) for key in _NAMES_A_CARD if key in named]
    # A number beside a card's name may be its points, or count the values in another way.
    in_words = (field for field in stated if not field.isdecimal())
    cards = (_one_card(field) or _one_card(f"{field} of {suit}") for field in in_words)
    if found := dict.fromkeys(filter(None, cards)):
        by_suit = (_one_card(f"{card[0]} of {suit}") or card for card in found)
        return _DISAGREES.join(found | dict.fromkeys(by_suit))
    value = next((named[key] for key in ("rank", "face", "value") if key in named), None)
    return None if value is None else _one_card(f"{value} of {suit}") or f"{value} of {suit}"


def _one_card(text: object) -> str | None:
    return _name_of_one_card(text) if isinstance(text, str) and len(text) < 40 else None


@lru_cache(512)
def _name_of_one_card(text: str) -> str | None:
    cards = cards_if_any(text) or []
    return NAMES[cards[0]] if len(cards) == 1 else None


_ANY_VALUE, _ANY_SUIT = "(?:1[0-4]?|১০|[2-9২-৯２-９TJQKAＴＪＱＫＡ])", "[SHDCＳＨＤＣ]"
_ANY_CARD = f"(?:{_ANY_VALUE}[ _:]?{_ANY_SUIT}|{_ANY_SUIT}[ _:]?{_ANY_VALUE})"
_IN_A_HOLDING = f"(?:{_ANY_SUIT}[ :]*)?(?:10|[2-9TJQKA])"
# Any text with a few cards matches this, and few others do. It is written for Arrow, so that a
# column of ids or names can be ruled out without `count_cards`.
SIGN_OF_CARDS = "(?i)" + "|".join(
    [
        f"[{''.join(SIGNS)}{min(_PICTURES)}-{max(_PICTURES)}]",
        *_ENGLISH_SUITS,
        *map(_folded, _BENGALI_SUITS),
        rf"(?:^|\W){_ANY_CARD}(?:\W*{_ANY_CARD}){{2}}",
        rf"(?:^|\W){_IN_A_HOLDING}(?:(?:[ .{DASHES}]|void|none)*{_IN_A_HOLDING}){{6}}",
        rf"^\W*{_ANY_CARD}(?:\W+\w*\W*{_ANY_CARD})*\W*$",
    ]
)


def count_cards(text: str) -> int:
    """How many cards can be made out, whatever else is there."""
    return sum(map(_count_in_part, text[:MAX_TEXT].split("/"))) if text else 0


@lru_cache(512)  # A text is counted again when it is read.
def _count_in_part(text: str) -> int:
    if not has_a_known_word(text):
        return _count_with_numbered_values(text)
    with suppress(HazariError):
        return len(_read_tokens(text))
    with suppress(HazariError):
        if (count := len(_read_forgivingly(text) or [])) >= NEARLY_A_HAND:
            return count
    return _count_with_numbered_values(text) or max(
        sum(map(_count_tokens, text.split(":"))), count_loosely(text)
    )


def _count_tokens(text: str) -> int:
    with suppress(HazariError):
        return len(_read_tokens(text))
    count = 0
    for token in tokens_of(text):
        with suppress(HazariError):
            count += len(_read_token(token))
    return count


def _read_tokens(text: str) -> list[int]:
    tokens = tokens_of(text)
    if text.count(".") == 3 and not any(token.count(".") == 3 for token in tokens):
        tokens = ["".join(tokens)]  # bridge notation with spaces in it
    return [card for token in tokens for card in _read_token(token)]


def _read_token(token: str) -> list[int]:
    plain = token.translate(TO_PLAIN)
    if plain in IDS:
        return [IDS[plain]]
    if plain.count(".") == 3:
        return _read_bridge(_VOID.sub("-", plain), token)
    cards, position = [], 0
    # No value is spelt like a suit, so cards that run together split in only one way.
    while match := _CARD.match(plain, position):
        cards.append(card_of(match[1] or match[4], match[2] or match[3]))
        position = match.end()
    if position < len(plain):
        where = f"{quoted(plain[position : position + 2])} in " if len(cards) > 1 else ""
        raise HazariError(f"unknown card {where}{quoted(token)}")
    return cards


def _read_bridge(plain: str, token: str) -> list[int]:
    cards: list[int] = []
    for suit, holding in zip("SHDC", plain.split("."), strict=True):
        if not _BRIDGE_SUIT.fullmatch(holding):
            raise HazariError(f"unknown card in {quoted(holding)} of {quoted(token)}")
        cards += [IDS[value + suit] for value in holding.replace("10", "T") if value in VALUES]
    return cards
