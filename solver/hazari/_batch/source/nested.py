"""Nested values, from JSON or Arrow, flattened to the cells that a sheet would hold.

A cell shows only where the cards are. An object that holds them also becomes a row of its own, so
that the layout decides what its keys mean, as it does for any row.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence

from hazari._batch import names
from hazari._batch.names import GROUP_KEYS, plain_name, plain_place, seat_order
from hazari._batch.source.cells import Inner, Player, Row
from hazari._game.card_text import NEARLY_A_HAND, text_of_object
from hazari._game.cards import HAND_SIZE

MAX_NESTING = 32
LONGEST_CARD = 7  # characters: 13 such items are one hand, with no need to look closer

_NESTED = (list, dict)

Pairs = Sequence[tuple[str, object]]


class Fields(list[tuple[str, object]]):
    """A JSON object, with a repeated key kept so that it can be reported."""


def scalar_text(value: object) -> str:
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


def _pairs_of(value: object) -> Pairs | None:
    """None unless it is an object. Arrow gives a struct as a dict, and a map as a list of pairs."""
    if isinstance(value, Fields):
        return value
    if isinstance(value, dict) or (isinstance(value, list) and value and type(value[0]) is tuple):
        return [(str(key), field) for key, field in dict(value).items()]
    return None


class Flattener:
    """Its methods raise RecursionError for a value that is nested past MAX_NESTING."""

    def __init__(self, count_cards: Callable[[str], int]) -> None:
        self._count_cards = count_cards

    def is_hand(self, text: str) -> bool:
        return self._count_cards(text) >= NEARLY_A_HAND

    def row(self, line: int, value: object) -> Row:
        """An object's keys name its cells. Anything else is one cell."""
        if (pairs := _pairs_of(value)) is None:
            return self.with_nested(Row(line, [self.text(value)]), {0: value})
        keys, cells = [key for key, _ in pairs], [self.text(field, 2) for _, field in pairs]
        values = {column: field for column, (_, field) in enumerate(pairs)}
        return self.with_nested(Row(line, cells, keys), values, keys)

    def text(self, value: object, depth: int = 1) -> str:
        """Hands get / between them, and groups get |."""
        if isinstance(value, str):
            return value
        if not isinstance(value, _NESTED):
            return scalar_text(value)
        if depth > MAX_NESTING:
            raise RecursionError
        if (pairs := _pairs_of(value)) is not None:
            return self._object_text({key: self.text(field, depth + 1) for key, field in pairs})
        parts = [item if isinstance(item, str) else self.text(item, depth + 1) for item in value]
        if len(parts) == HAND_SIZE and max(map(len, parts)) <= LONGEST_CARD:
            return " ".join(parts) if isinstance(value[0], str) else _hand_text(parts, value)
        if any(map(self.is_hand, parts)):
            return " / ".join(parts)
        if len(parts) not in (4, 5) or self._count_cards(parts[0]) <= 1:
            return " ".join(parts)
        return "|".join(parts) if len(parts) == 4 else "; ".join(parts)  # The fifth may be a spare.

    def _object_text(self, fields: dict[str, str]) -> str:
        """An object may hold cards under a key, be one card, or be four hands."""
        by_name = {plain_name(key): text for key, text in fields.items()}
        for key in names.CARD_KEYS:
            if by_name.get(key) and not by_name[key].isdecimal():
                return by_name[key]
        if card := text_of_object({key: text for key, text in fields.items() if text}):
            return card
        hands = [text for text in fields.values() if self.is_hand(text)]
        if len(hands) > 2 and len(fields) == 4:
            return " / ".join(fields.values())
        if hands:
            return " / ".join(hands) if len(hands) > 2 else hands[0]
        cards = [text for text in fields.values() if self._count_cards(text)]
        if self.is_hand(text := ("|" if len(cards) == 4 else " ").join(cards)):
            return text
        return json.dumps(fields, ensure_ascii=False)

    def with_nested(self, row: Row, values: Mapping[int, object], keys: Sequence[str] = ()) -> Row:
        """Add the objects and the players' names that some of a row's values hold."""
        inner, rosters = {}, []
        for column, value in values.items():
            if not isinstance(value, _NESTED) or not self._may_have_parts(value):
                continue
            if not self.is_hand(row.cells[column]):
                rosters.append(self.roster(keys[column] if keys else "", value))
            elif found := self._inner(row.line, value):
                inner[column] = found
        if not inner and not rosters:
            return row
        roster = next(filter(None, rosters), [])
        inner = {column: _with_names(found, roster) for column, found in inner.items()}
        return row._replace(inner=inner or None, roster=roster)

    @staticmethod
    def _may_have_parts(value: Sequence[object] | Mapping[str, object]) -> bool:
        return len(value) == 4 or _pairs_of(value) is not None

    def _inner(self, line: int, value: object) -> Inner | None:
        if (pairs := _pairs_of(value)) is None:
            assert isinstance(value, list)
            are_hands = any(_pairs_of(item) and self.is_hand(self.text(item)) for item in value)
            return Inner([self.row(line, item) for item in value]) if are_hands else None
        row = self.row(line, value)
        if len(pairs) != 4 or sum(map(self.is_hand, row.cells)) <= 2:
            return Inner([row])
        return Inner([self.row(line, field) for _, field in pairs], [key for key, _ in pairs])

    def roster(self, key: str, value: object) -> list[Player]:
        """Four players in seat order, or else none."""
        if not isinstance(value, _NESTED) or len(value) != 4:
            return []
        pairs = _pairs_of(value) or [("", item) for item in value]
        is_called_so = plain_name(key) in names.PLAYER_LIST_KEYS
        players = []
        for _, item in pairs:
            if (fields := _pairs_of(item)) is None:
                fields = [("name", item)] if is_called_so and isinstance(item, str) else []
            players.append(self._by_name(fields))
        return _in_seat_order(players, [label for label, _ in pairs])

    def _by_name(self, pairs: Pairs) -> dict[str, str]:
        return {plain_name(key): self.text(field) for key, field in pairs}


def _hand_text(cards: Sequence[str], objects: Iterable[object]) -> str:
    """Thirteen cards, in four groups if each one's object says which it is in."""
    groups: dict[str, list[str]] = {}
    for card, value in zip(cards, objects, strict=True):
        said = (field for key, field in _pairs_of(value) or () if plain_name(key) in GROUP_KEYS)
        groups.setdefault(scalar_text(next(said, None)), []).append(card)
    if len(groups) < 4:
        return " ".join(cards)
    return "|".join(" ".join(groups[group]) for group in sorted(groups))


# Players who are listed apart from their hands.


def _in_seat_order(objects: Sequence[Mapping[str, str]], labels: Sequence[str]) -> list[Player]:
    """`labels` are the keys that the objects are under, which may be their ids or their seats."""
    name = next((key for key in names.PLAYER_NAMES if any(key in each for each in objects)), None)
    if name is None:
        return []
    players, seats = [], []
    for place, (fields, label) in enumerate(zip(objects, labels, strict=True)):
        own_id = names.first_of(fields, ("id", *names.PLAYER_ID_NAMES)) or label
        players.append(Player(fields.get(name, ""), own_id, fields, None if label else place))
        seats.append(plain_place(names.first_of(fields, names.SEAT_NAMES) or label))
    return [players[at] for at in seat_order(seats)]


def _with_names(inner: Inner, roster: Sequence[Player]) -> Inner:
    """Hands that point to their players, by their keys or by a field, get those players' names."""
    if not roster or len(inner.rows) != 4 or not all(player.name for player in roster):
        return inner
    if owners := _pointed_to(inner.keys, roster):
        return inner._replace(keys=owners)
    cells = [dict(zip(row.keys or (), row.cells, strict=False)) for row in inner.rows]
    for key in cells[0]:
        pointers = [own.get(key, "") for own in cells]
        is_a_player = names.LIKE_A_PLAYER.fullmatch(plain_name(key))
        if is_a_player and (owners := _pointed_to(pointers, roster, or_by_place=True)):
            return inner._replace(rows=[*map(_with_name, inner.rows, owners)])
    return inner


def _pointed_to(
    pointers: Sequence[str], roster: Sequence[Player], or_by_place: bool = False
) -> list[str] | None:
    """The names of four players, from their ids or from their places in the list."""
    namings = [{player.id: player.name for player in roster}]
    if or_by_place:
        listed = [player.name for player in sorted(roster, key=lambda player: player.place or 0)]
        namings += (dict(zip(places, listed, strict=True)) for places in ("0123", "1234"))
    for name_of in namings:
        if len(name_of) == 4 and name_of.keys() == set(pointers):
            return [name_of[pointer] for pointer in pointers]
    return None


def _with_name(row: Row, name: str) -> Row:
    """The name takes the place of a key `player`, which held only the pointer to it."""
    keys = ["" if plain_name(key) == "player" else key for key in row.keys or ()]
    return row._replace(keys=[*keys, "player"], cells=[*row.cells, name])
