"""The cards in one piece of text, however they are spelt."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from hazari._errors import HazariError, quoted
from hazari._game.cards import IDS
from hazari._game.loose import (
    NEARLY_A_HAND,
    count_loosely,
    has_a_known_word,
    read_loosely,
    unknown_words,
)
from hazari._game.spelling import FULL_STOPS, GAPS, TO_PLAIN, VALUE, card_of

MAX_TEXT = 10_000
LOST_SIGNS = "the suit signs were lost on saving, so save as CSV UTF-8"

_TOKEN = re.compile(f"[^{GAPS}]+")
_CARD = re.compile(f"({VALUE})([CDHS])|([CDHS])({VALUE})")
_BRIDGE_SUIT = re.compile(f"(?:{VALUE})*|[-–—]")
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
    if has_lost_its_signs(text):
        raise HazariError(f"{fault}: {LOST_SIGNS}")
    unknown = unknown_words(text)
    if unknown and count_loosely(text) > _count_tokens(text) + len(unknown):
        raise HazariError(f"unknown card {quoted(unknown[0])}")  # not the first good word
    raise fault


def _read_forgivingly(text: str) -> list[int] | None:
    if text.rstrip().endswith(tuple(FULL_STOPS)):
        with suppress(HazariError):
            return _read_tokens(text.rstrip()[:-1])
    return read_loosely(text)


def has_lost_its_signs(text: str) -> bool:
    return len(_LOST_SIGN.findall(text[:MAX_TEXT])) >= 3


def text_of_object(fields: Mapping[Any, object]) -> str | None:
    """A card as apps hold it, such as {"rank": "A", "suit": "spades"}; None for anything else."""
    named = {str(key).lower(): value for key, value in fields.items()}
    value = next((named[key] for key in ("rank", "value") if key in named), None)
    return None if value is None or "suit" not in named else f"{value} of {named['suit']}"


def count_cards(text: str) -> int:
    """How many cards can be made out, whatever else is there."""
    return sum(map(_count_in_part, text[:MAX_TEXT].split("/"))) if text else 0


@lru_cache(512)  # A table's first rows are weighed once for each way of reading it.
def _count_in_part(text: str) -> int:
    with suppress(HazariError):
        return len(_read_tokens(text)) if has_a_known_word(text) else 0
    with suppress(HazariError):
        if (count := len(_read_forgivingly(text) or [])) >= NEARLY_A_HAND:
            return count
    return max(sum(map(_count_tokens, text.split(":"))), count_loosely(text))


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
        return _read_bridge(plain, token)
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
        cards += (card_of(value, suit) for value in re.findall(VALUE, holding))
    return cards
