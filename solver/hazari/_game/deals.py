"""Whole deals as people type them. `play` and `batch` both split a deal's text here."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypeVar

from hazari._errors import HazariError
from hazari._game.card_text import MAX_TEXT, count_cards, is_blank, tokens_of, within_limit
from hazari._game.cards import HAND_SIZE, NAMES, cards_of, mask_of, text_of
from hazari._game.parse import Cards, Groups, items_of, read_cards, read_holding

Hand = TypeVar("Hand")

_COMPASS = "NESW"
_SHORTEST_DEAL = 64  # characters: four hands in bridge notation
_FROM_A_SEAT = re.compile(rf"""[\s"']*([{_COMPASS}])\s*:(.*)""", re.IGNORECASE | re.DOTALL)
_SUIT_LABEL = re.compile(r"[shdc♠♥♦♣]\s*:", re.IGNORECASE)
_SEAT_LABEL = re.compile(
    r"""(?<![^\s/,;"'])(north|east|south|west|[nesw])(?:\s*[:=]|\s)""", re.IGNORECASE
)
_MOST_LABELS = 60  # four seats, and an S for every card
# What may stand between four hands where no / does, or four groups where no | does.
_BETWEEN_PARTS = tuple(
    re.compile(separator)
    for separator in (
        r"\n",
        r"\t",
        ";",
        r"[\])]\s*,?\s*[\[(]",  # between lists
        r"[\])]{2}\s*,?\s*[\[(]{2}",  # between lists of lists
        r"['\"]\s*,\s*['\"]",
        ",",
        r"\|",
        r"\s{2,}",
    )
)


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


def _starts_from_a_seat(text: str) -> bool:
    """S: starts a deal from South, but also a hand by suits."""
    if not (match := _FROM_A_SEAT.fullmatch(text)):
        return False
    if match[1] not in "Ss":
        return True
    rest = match[2]
    if len(_SUIT_LABEL.findall(rest)) > 1 or ("/" in rest and len(rest.split()) != 4):
        return False
    return rest.count(".") > 3 or "..." in rest or count_cards(rest) >= 2 * HAND_SIZE


def _by_labels(text: str) -> list[str] | None:
    """The hands of N, E, S and W, if each follows its seat's name. Any other S is a suit."""
    labels = list(_SEAT_LABEL.finditer(text))
    others = [label for label in labels if label[1].lower() not in ("s", "south")]
    if len(labels) > _MOST_LABELS or sorted(label[1][0].upper() for label in others) != [*"ENW"]:
        return None
    splits = [_cut_at(text, [*others, south]) for south in labels if south not in others]
    readings = [hands for hands in splits if hands]
    whole = [hands for hands in readings if all(map(_is_one_hand, hands))]
    if len(found := whole or readings) > 1:
        raise HazariError("S could be South or spades: write the seats as North, East, South, West")
    return found[0] if found else None


def _cut_at(text: str, labels: list[re.Match[str]]) -> list[str] | None:
    labels = sorted(labels, key=re.Match.start)
    if not is_blank(text[: labels[0].start()]):
        return None
    ends = [*(label.start() for label in labels[1:]), len(text)]
    hands = {
        label[1][0].upper(): text[label.end() : end].strip().strip("/")
        for label, end in zip(labels, ends, strict=True)
    }
    return [hands[seat] for seat in _COMPASS]


def _is_one_hand(text: str) -> bool:
    try:
        return len(set(read_cards(text))) == HAND_SIZE
    except HazariError:
        return False


def hands_in(text: str) -> list[str]:
    """The text itself if it is meant as one hand, or its four parts if as a deal."""
    if hands := as_divided(text):
        return hands
    cards = read_cards(text)
    if len(cards) != 52:
        raise HazariError(f"a hand has 13 cards and a deal 52, not {len(cards)}")
    if "|" in text:
        raise HazariError("put / between the hands of a deal that has arranged ones")
    return [text_of(cards[start : start + HAND_SIZE]) for start in range(0, 52, HAND_SIZE)]


def is_undivided_deal(text: str) -> bool:
    """Is it 52 cards with nothing to show where a hand ends, which `hands_in` cuts in four?"""
    try:
        return not as_divided(text) and bool(hands_in(text))
    except HazariError:
        return False


def as_divided(text: str) -> list[str] | None:
    """One hand, or four as the text itself divides them."""
    is_long = len(within_limit(text)) >= _SHORTEST_DEAL
    if is_long and (hands := _by_labels(text)):
        return hands
    if _starts_from_a_seat(text):
        return in_seat_order(text)
    if not is_long or count_cards(text) < 2 * HAND_SIZE:
        return [text]
    if "/" in text:
        return _four(text.split("/"))
    if parts := in_four_parts(text):
        return parts
    if len(groups := text.split("|")) == 16:
        return ["|".join(groups[start : start + 4]) for start in range(0, 16, 4)]
    return tokens if len(tokens := tokens_of(text)) == 4 else None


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
    if not given or not all(isinstance(part, str) for part in given):
        return list(given)
    text = " ".join(given)  # A shell splits an unquoted deal at its spaces.
    is_one_text = "/" in text or _starts_from_a_seat(text) or _by_labels(text[:MAX_TEXT])
    if len(given) > 1 and not is_one_text:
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
