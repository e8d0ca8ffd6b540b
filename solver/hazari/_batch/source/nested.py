"""Nested values, from JSON or Arrow, flattened to the cells that a sheet would hold."""

import json
from collections.abc import Mapping
from contextlib import suppress

from hazari._batch import names
from hazari._batch.names import plain_name, seat_order
from hazari._errors import HazariError
from hazari._game.card_text import NEARLY_A_HAND, count_cards, read_text, text_of_object
from hazari._game.cards import HAND_SIZE, text_of

MAX_NESTING = 32
LONGEST_CARD = 7  # characters: 13 such items are one hand, with no need to look closer


class Fields(list[tuple[str, object]]):
    """A JSON object, with a repeated key kept so that it can be reported."""


def keys_and_cells(fields: Fields) -> tuple[list[str], list[str]]:
    """An object as a row. Four players' names inside a field become four more columns."""
    keys, cells = [key for key, _ in fields], [cell_text(value, 2) for _, value in fields]
    for key, value in fields:
        if players := _players_in(key, value):
            return [*keys, *names.NAME_COLUMNS], cells + players
    return keys, cells


def cell_text(value: object, depth: int = 1) -> str:
    """Hands get / between them, and groups get |. Raises RecursionError past MAX_NESTING."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list | Mapping):
        return _scalar_text(value)
    if depth > MAX_NESTING:
        raise RecursionError
    # Arrow gives a map as a plain list of pairs.
    if isinstance(value, Fields | Mapping) or (value and isinstance(value[0], tuple)):
        texts = {str(key): cell_text(field, depth + 1) for key, field in dict(value).items()}
        return _object_text(texts)
    parts = [cell_text(item, depth + 1) for item in _by_seat(value)]
    if len(parts) == HAND_SIZE and all(len(part) <= LONGEST_CARD for part in parts):
        return " ".join(parts)
    if any(map(is_hand, parts)):
        return " / ".join(parts)
    are_groups = len(parts) == 4 and count_cards(parts[0]) > 1
    return "|".join(parts) if are_groups else " ".join(parts)


def is_hand(text: str) -> bool:
    return count_cards(text) >= NEARLY_A_HAND


def _scalar_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(value).removesuffix(".0")
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    return str(value)


def _object_text(fields: dict[str, str]) -> str:
    """An object may hold cards under a key, be one card, or be four hands by seat."""
    for key in names.CARD_KEYS:
        if fields.get(key):
            return fields[key]
    if card := text_of_object(fields):
        with suppress(HazariError):
            return text_of(read_text(card))
        return card
    if len(fields) == 4 and any(map(is_hand, hands := list(fields.values()))):
        return " / ".join(hands[place] for place in seat_order([*map(plain_name, fields)]))
    return json.dumps(fields, ensure_ascii=False)


def _by_seat(items: list[object]) -> list[object]:
    """Four objects that say their seats are put in the order of play."""
    seats = [dict(item).get(names.SEAT) for item in items if isinstance(item, Fields | Mapping)]
    if not len(seats) == len(items) == 4:
        return items
    return [items[place] for place in seat_order([plain_name(str(seat)) for seat in seats])]


def _players_in(key: str, value: object) -> list[str]:
    """The four names that a field holds, in the order of their hands, or else none."""
    if not isinstance(value, list) or len(value) != 4:
        return []
    if isinstance(value, Fields):
        headings = [heading.strip() for heading, _ in value]
        are_hands = all(is_hand(cell_text(hand)) for _, hand in value)
        return headings if are_hands and names.are_people(headings) else []
    if all(isinstance(item, str) for item in value):
        return value if plain_name(key) in names.PLAYER_LIST_KEYS and not is_hand(value[0]) else []
    objects = (seat for seat in _by_seat(value) if isinstance(seat, Fields))
    seats = [{plain_name(name): field for name, field in seat} for seat in objects]
    for name in names.PLAYER_NAMES:
        if len(seats) == 4 and any(name in seat for seat in seats):
            return [cell_text(seat.get(name)) for seat in seats]
    return []
