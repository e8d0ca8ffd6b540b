"""The forgiving reader's view of a line or a cell: nothing, one hand, or the four of a deal."""

import re
from contextlib import suppress

from hazari._errors import HazariError
from hazari._game.cards import HAND_SIZE, text_of
from hazari._game.parse import MAX_TEXT, read_cards, read_holding, tokens_of

NEARLY_A_HAND = HAND_SIZE - 3  # So many cards were meant as a hand, a few mistyped or not.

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
    count = 0
    for token in tokens_of(re.sub("[/:]", " ", text[:MAX_TEXT])):
        with suppress(HazariError):
            count += len(read_cards(token))
    return count


def is_comment(text: str) -> bool:
    """A line that starts with # but holds a hand is a row, or it would vanish unnoticed."""
    return text.lstrip().startswith("#") and count_cards(text) < NEARLY_A_HAND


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


def is_readable(text: str) -> bool:
    try:
        return all(read_holding(hand) for hand in hands_in(text))
    except HazariError:
        return False


def _four(hands: list[str]) -> list[str]:
    if len(hands) != 4:
        raise HazariError(f"a deal has 4 hands, not {len(hands)}")
    return hands
