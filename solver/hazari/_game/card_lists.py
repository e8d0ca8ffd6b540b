"""Any number of cards, to ids and to names."""

from collections.abc import Iterable, Mapping
from typing import Any

from hazari._errors import HazariError
from hazari._game.card_text import within_limit
from hazari._game.cards import HAND_SIZE, IDS, NAMES, mask_of
from hazari._game.parse import Cards, read_cards

_DEEPEST = 8  # lists in lists; one that holds itself has no end


def card_ids(cards: Any) -> list[Any]:
    """The ids of cards, in the order given: "AS KS" gives [51, 47].

    A list or array of hands, or of deals, gives lists in the same shape.
    """
    ids = _ids_in(cards, _DEEPEST)
    return ids if isinstance(ids, list) else [ids]


def card_names(cards: Any) -> list[Any]:
    """The names of cards, in the order given: [51, 47] gives ["AS", "KS"].

    A list or array of hands, or of deals, gives lists in the same shape.
    """
    return _named(card_ids(cards))


def held_cards(holding: Cards | None) -> int:
    """The mask of what one seat is known to hold."""
    try:
        cards = [] if holding is None else read_cards(holding)
    except HazariError as error:
        raise HazariError(f"holding: {error}") from None
    if repeated := [card for place, card in enumerate(cards) if card in cards[:place]]:
        raise HazariError(f"holding: duplicate card {NAMES[repeated[0]]}")
    if len(cards) > HAND_SIZE:
        raise HazariError(f"holding: a seat has {HAND_SIZE} cards, not {len(cards)}")
    return mask_of(cards)


def _ids_in(item: Any, depth: int) -> int | list[Any]:
    """An id for one card, and a list for anything else."""
    if type(item) is int and 0 <= item < len(NAMES):
        return item
    if isinstance(item, str):
        return IDS[item] if item in IDS else _ids_in_text(item)
    if not depth:
        raise HazariError(f"cards must be in lists at most {_DEEPEST} deep")
    if hasattr(item, "__array__"):  # A table would give its column names if it were iterated.
        import numpy as np

        return _ids_in(np.asanyarray(item).tolist(), depth - 1)
    if isinstance(item, Iterable) and not isinstance(item, Mapping | bytes | bytearray):
        return [_ids_in(each, depth - 1) for each in item]
    return read_cards([item])[0]


def _ids_in_text(text: str) -> int | list[int]:
    ids = [card for group in within_limit(text).split("|") for card in read_cards(group)]
    return ids[0] if len(ids) == 1 else ids


def _named(ids: list[Any]) -> list[Any]:
    return [_named(each) if isinstance(each, list) else NAMES[each] for each in ids]
