"""The letters, signs and words for values and suits, and what may stand between cards."""

import unicodedata

from hazari._game.cards import IDS, VALUES

VALUE = "10|[2-9TJQKA]"
SIGNS = dict(zip("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", strict=True))
_FULL_WIDTH = ord("Ａ") - ord("A")
TO_PLAIN = str.maketrans(
    {
        **dict(zip("akqjtcdhs", "AKQJTCDHS", strict=True)),
        **dict(zip("০১২৩৪৫৬৭৮৯", "0123456789", strict=True)),
        **{
            chr(ord(plain) + _FULL_WIDTH): plain.upper() for plain in "AKQJTCDHSakqjtcdhs0123456789"
        },
        **SIGNS,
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


def meaning_of(word: str) -> str | None:
    """A value's or suit's letter, - for a void, nothing for a word like "of", None if unknown."""
    return _WORDS.get(_folded(word))


def card_of(value: str, suit: str) -> int:
    return IDS[("T" if value == "10" else value) + suit]
