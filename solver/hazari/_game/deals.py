"""Whole deals as people type them. `play` and `batch` both split a deal's text here."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, TypeVar

from hazari._errors import HazariError
from hazari._game.cards import HAND_SIZE, NAMES, cards_of, mask_of, text_of
from hazari._game.parse import (
    MAX_TEXT,
    Cards,
    Groups,
    items_of,
    read_cards,
    read_holding,
    tokens_of,
)

NEARLY_A_HAND = HAND_SIZE - 3  # So many cards were meant as a hand, a few mistyped or not.

Hand = TypeVar("Hand")

_COMPASS = "NESW"
_SHORTEST_DEAL = 64  # characters: four hands in bridge notation
_FROM_A_SEAT = re.compile(rf"""[\s"']*([{_COMPASS}])\s*:(.*)""", re.IGNORECASE | re.DOTALL)
# What may stand between four hands where no / does, or four groups where no | does.
_BETWEEN_PARTS = tuple(
    map(
        re.compile,
        (r"\n", r"\t", ";", r"[\])]\s*,?\s*[\[(]", r"['\"]\s*,\s*['\"]", ",", r"\|", r"\s{2,}"),
    )
)


def is_blank(text: str) -> bool:
    return not tokens_of(text.replace("\x1a", ""))  # Old editors end a file with Ctrl-Z.


def count_cards(text: str) -> int:
    """How many cards can be made out, whatever else is there."""
    return sum(map(_count_in_part, re.split("[/:]", text[:MAX_TEXT])))


def _count_in_part(text: str) -> int:
    with suppress(HazariError):
        return len(read_cards(text))
    count = 0
    for token in tokens_of(text):
        with suppress(HazariError):
            count += len(read_cards(token))
    return count


def in_seat_order(deal: str) -> list[str] | None:
    """The hands of N, E, S and W, if the text is a deal as PBN writes it."""
    if not (match := _FROM_A_SEAT.fullmatch(deal)):
        return None
    hands, first = _four(match[2].split()), _COMPASS.index(match[1].upper())
    return [hands[(seat - first) % 4] for seat in range(4)]


def in_four_parts(text: str) -> list[str] | None:
    for separator in _BETWEEN_PARTS:
        parts = [part for part in separator.split(text) if not is_blank(part)]
        if len(parts) == 4:
            return parts
    return None


def hands_in(text: str) -> list[str]:
    """The text itself if it is meant as one hand, or its four parts if as a deal."""
    if hands := in_seat_order(text):
        return hands
    if not _SHORTEST_DEAL <= len(text) <= MAX_TEXT or count_cards(text) < 2 * HAND_SIZE:
        return [text]
    if "/" in text:
        return _four(text.split("/"))
    if parts := in_four_parts(text):
        return parts
    if len(groups := text.split("|")) == 16:
        return ["|".join(groups[start : start + 4]) for start in range(0, 16, 4)]
    if len(tokens := tokens_of(text)) == 4:
        return tokens
    cards = read_cards(text)
    if len(cards) != 52:
        raise HazariError(f"a hand has 13 cards and a deal 52, not {len(cards)}")
    if "|" in text:
        raise HazariError("put / between the hands of a deal that has arranged ones")
    return [text_of(cards[start : start + HAND_SIZE]) for start in range(0, 52, HAND_SIZE)]


def _four(hands: list[Hand]) -> list[Hand]:
    if len(hands) != 4:
        raise HazariError(f"a deal has 4 hands, not {len(hands)}")
    return hands


def read_deal(hands: Sequence[Cards]) -> list[Groups]:
    """The holdings of seats 1 to 4: given one by one, as one list, or as one text."""
    holdings = []
    for seat, hand in enumerate(_four(_seats_in(hands)), 1):
        try:
            holdings.append(read_holding(hand))
        except HazariError as error:
            raise HazariError(f"seat {seat}: {error}") from None
    for clash in clashes([sum(map(mask_of, holding)) for holding in holdings]).values():
        raise HazariError(clash)
    return holdings


def _seats_in(given: Sequence[Any]) -> list[Any]:
    if len(given) == 1 and not isinstance(given[0], str):
        given = items_of(given[0])
    if not given or not all(isinstance(each, str) for each in given):
        return list(given)
    text = " ".join(given)  # A shell splits an unquoted deal at its spaces.
    if len(given) > 1 and "/" not in text and not _FROM_A_SEAT.match(text):
        return list(given)
    hands = hands_in(text)
    return hands if len(hands) == 4 else text.split("/")  # which lets an error name the seat


def clashes(hands: Sequence[int]) -> dict[int, str]:
    """For each seat, 0 to 3, whose mask shares a card with another's: a message that says so."""
    found: dict[int, str] = {}
    for one, other in combinations(range(4), 2):
        for card in cards_of(hands[one] & hands[other])[:1]:
            message = f"{NAMES[card]} is held by both seat {one + 1} and seat {other + 1}"
            found = {one: message, other: message} | found
    return found
