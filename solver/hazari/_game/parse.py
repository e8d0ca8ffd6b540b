"""Hands, groups, arrangements and any other number of cards, typed or listed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Protocol

from hazari._errors import HazariError, quoted
from hazari._game.card_text import read_text, text_of_object, within_limit
from hazari._game.cards import GROUP_SIZES, HAND_SIZE, IDS, NAMES, mask_of

A_HAND = "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
_AN_ARRANGEMENT = "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D"
_MAX_ITEMS = 100


class Arranged(Protocol):
    """A result's `Arrangement`, whose module lies above this one."""

    @property
    def groups(self) -> Iterable[object]: ...


# Text, or cards one by one as names, ids or objects. An arranged hand may be four such groups.
Cards = str | Iterable[object] | Arranged
Groups = list[list[int]]


def read_cards(cards: Cards) -> list[int]:
    """Ids in the order given, however many there are and even if some repeat."""
    if isinstance(cards, str):
        return read_text(cards)
    return [card for item in items_of(cards) for card in _read_item(item)]


def read_hand(cards: Cards) -> list[int]:
    """Thirteen different ids. Any grouping is ignored."""
    with _showing(A_HAND, cards):
        return _whole_hand([card for part in _parts_of(cards) for card in read_cards(part)])


def read_group(cards: Cards) -> list[int]:
    with _showing("AS KS QS", cards):
        group = _distinct(read_cards(_field(cards, "cards")))
        if len(group) not in GROUP_SIZES:
            raise HazariError(f"a group has 3 or 4 cards, not {len(group)}")
    return group


def read_holding(cards: Cards) -> Groups:
    """A hand as one list of 13 or, if it came arranged, as groups with the four-card one last."""
    with _showing(_AN_ARRANGEMENT if isinstance(cards, str) and "|" in cards else A_HAND, cards):
        return holding_in(cards)


def read_arrangement(cards: Cards) -> Groups:
    with _showing(_AN_ARRANGEMENT, cards):
        groups = holding_in(cards)
        if len(groups) == 1:
            apart = "with | between them" if isinstance(cards, str) else "not one list of cards"
            raise HazariError(f"an arrangement is four groups, {apart}")
    return groups


def holding_in(cards: Cards) -> Groups:
    """`read_holding` for the rows of a file, whose errors need not each repeat an example."""
    parts = _parts_of(cards)
    groups = [group for group in map(read_cards, parts) if group]
    hand = _whole_hand([card for group in groups for card in group])
    if len(parts) == 1:
        return [hand]
    if sorted(map(len, groups)) != list(GROUP_SIZES):
        sizes = ", ".join(str(len(group)) for group in groups)
        raise HazariError(f"groups must have 3, 3, 3 and 4 cards, not {sizes}")
    return sorted(groups, key=len)


@contextmanager
def _showing(example: str, cards: Cards) -> Iterator[None]:
    """An error in typed cards ends with one form that is accepted."""
    try:
        yield
    except HazariError as error:
        if not isinstance(cards, str):
            raise
        raise HazariError(f"{error}; write it like {example}") from None


def _parts_of(cards: Cards) -> Sequence[Cards]:
    if isinstance(cards, str):
        return within_limit(cards).split("|")
    items = items_of(_field(cards, "groups"))
    if len(items) == HAND_SIZE:
        return [items]
    items = [_field(item, "cards") for item in items]
    groups = [item for item in items if isinstance(item, Iterable)]
    return groups if len(groups) == len(items) == 4 else [items]


def _field(value: Any, name: str) -> Any:
    """Our own arrangements and groups will do for cards, as objects or as JSON has them."""
    return value.get(name, value) if isinstance(value, Mapping) else getattr(value, name, value)


def items_of(cards: object) -> list[object]:
    unusable = isinstance(cards, bytes | bytearray | Mapping) or getattr(cards, "ndim", 1) == 0
    if unusable or not isinstance(cards, Iterable):
        raise HazariError(f"cards must be text or a sequence, not {type(cards).__name__}")
    items = [item for item, _ in zip(cards, range(_MAX_ITEMS + 1), strict=False)]
    if len(items) > _MAX_ITEMS:
        raise HazariError(f"a hand has {HAND_SIZE} cards, not over {_MAX_ITEMS}")
    return items


def _read_item(item: object) -> list[int]:
    if isinstance(item, str):
        return read_text(item)
    if isinstance(item, int | Integral) and not isinstance(item, bool) and 0 <= int(item) < 52:
        return [int(item)]
    if isinstance(item, Mapping) and (text := text_of_object(item)):
        return read_text(text)
    raise HazariError(f"unknown card {quoted(item)}: use a name such as AS, or an id from 0 to 51")


def _distinct(cards: list[int]) -> list[int]:
    if len(set(cards)) < len(cards):
        repeated = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise HazariError(f"duplicate card {NAMES[repeated]}")
    return cards


def _whole_hand(cards: list[int]) -> list[int]:
    if len(_distinct(cards)) != HAND_SIZE:
        raise HazariError(f"a hand has {HAND_SIZE} cards, not {len(cards)}")
    return cards


# Any number of cards, to ids and to names.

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
        return [_ids_in(part, depth - 1) for part in item]
    return read_cards([item])[0]


def _ids_in_text(text: str) -> int | list[int]:
    ids = [card for group in within_limit(text).split("|") for card in read_cards(group)]
    return ids[0] if len(ids) == 1 else ids


def _named(ids: list[Any]) -> list[Any]:
    return [_named(item) if isinstance(item, list) else NAMES[item] for item in ids]
