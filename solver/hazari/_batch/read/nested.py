"""Nested values, from JSON or Parquet, as the text that a table's cell would hold."""

import json
from collections.abc import Mapping
from contextlib import suppress

from hazari._batch.read.headers import PLAYER_NAMES, plain_name, seat_order
from hazari._batch.read.people import are_names
from hazari._errors import HazariError
from hazari._game.card_text import count_cards, read_text, text_of_object
from hazari._game.cards import HAND_SIZE, text_of
from hazari._game.loose import NEARLY_A_HAND

MAX_NESTING = 32
LONGEST_CARD = 7  # characters: 13 such items are one hand, with no need to look closer
_CARD_KEYS = ("groups", "arrangement", "cards", "hand")  # an arrangement first, if there is one


class Pairs(list[tuple[str, object]]):
    """A JSON object, with a repeated key kept so that it can be reported."""


def cell_text(value: object, depth: int = 1) -> str:
    """Raises RecursionError past MAX_NESTING."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return _bytes_text(value)
    if not isinstance(value, list | Mapping):
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else str(value).removesuffix(".0" * whole)
    if depth > MAX_NESTING:
        raise RecursionError
    # Arrow gives a map as a plain list of pairs.
    if isinstance(value, Pairs | Mapping) or (value and isinstance(value[0], tuple)):
        return _object_text(
            {str(key): cell_text(each, depth + 1) for key, each in dict(value).items()}
        )
    parts = [cell_text(each, depth + 1) for each in _by_seat(value)]
    if len(parts) == HAND_SIZE and all(len(part) <= LONGEST_CARD for part in parts):
        return " ".join(parts)
    if any(map(is_hand, parts)):
        return " / ".join(parts)
    return ("|" if len(parts) == 4 and count_cards(parts[0]) > 1 else " ").join(parts)


def _bytes_text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.hex()


def is_hand(text: str) -> bool:
    return count_cards(text) >= NEARLY_A_HAND


def players_in(key: str, value: object) -> list[str]:
    """The four names, in the order of their hands, that a JSON object's field holds. Or none."""
    if not isinstance(value, list) or len(value) != 4:
        return []
    if isinstance(value, Pairs):
        names = [name.strip() for name, _ in value]
        return (
            names if all(is_hand(cell_text(each)) for _, each in value) and are_names(names) else []
        )
    if all(isinstance(each, str) for each in value):
        return value if plain_name(key) in ("players", "names") and not is_hand(value[0]) else []
    seats = [
        {plain_name(name): field for name, field in each}
        for each in _by_seat(value)
        if isinstance(each, Pairs)
    ]
    for name in PLAYER_NAMES:
        if len(seats) == 4 and any(name in each for each in seats):
            return [cell_text(each.get(name)) for each in seats]
    return []


def _by_seat(items: list[object]) -> list[object]:
    """Four objects that each say their seat, in the order of play."""
    seats = [dict(each).get("seat") for each in items if isinstance(each, Pairs | Mapping)]
    if not len(seats) == len(items) == 4:
        return items
    return [items[place] for place in seat_order([plain_name(str(seat)) for seat in seats])]


def _object_text(fields: dict[str, str]) -> str:
    """A group or a seat, as our own JSON writes them; a card; four hands by seat; or the rest."""
    for key in _CARD_KEYS:
        if fields.get(key):
            return fields[key]
    if card := text_of_object(fields):
        with suppress(HazariError):
            return text_of(read_text(card))
        return card
    if len(fields) == 4 and any(map(is_hand, hands := list(fields.values()))):
        return " / ".join(hands[place] for place in seat_order([*map(plain_name, fields)]))
    return json.dumps(fields, ensure_ascii=False)
