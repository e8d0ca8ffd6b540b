"""Cards as people type them. Every form of a typed or listed hand is read here."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

from hazari._errors import HazariError, quoted
from hazari._game.cards import GROUP_SIZES, HAND_SIZE, IDS, NAMES

MAX_TEXT = 10_000
_MAX_ITEMS = 100

# Text, or cards one by one as names or ids. An arranged hand may be four such groups.
Cards = str | Iterable[object]
Groups = list[list[int]]

_SPELLINGS = {
    **dict(zip("akqjtcdhs", "AKQJTCDHS", strict=True)),
    **dict(zip("০১২৩৪৫৬৭৮৯", "0123456789", strict=True)),
    **dict(zip("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", strict=True)),
    **dict.fromkeys("\ufe0e\ufe0f", ""),  # these make a suit an emoji, or stop it being one
}
_TO_PLAIN = str.maketrans(_SPELLINGS)
# Spaces (the invisible kinds too), commas, semicolons, quotes and brackets only separate cards.
_TOKEN = re.compile(r"""[^\s\u200b-\u200f\u2060\ufeff,;|'"`‘’“”„«»\[\](){}]+""")
_VALUE = "10|[2-9TJQKA]"
_CARD = re.compile(f"({_VALUE})([CDHS])|([CDHS])({_VALUE})")
_BRIDGE_SUIT = re.compile(f"(?:{_VALUE})*|[-–—]")


def read_cards(cards: Cards) -> list[int]:
    """Ids in the order given, however many there are and even if some repeat."""
    if isinstance(cards, str):
        return _read_text(cards)
    return [card for item in items_of(cards) for card in _read_item(item)]


def read_hand(cards: Cards) -> list[int]:
    """Thirteen different ids. Any grouping is ignored."""
    return _whole_hand([card for part in _parts_of(cards) for card in read_cards(part)])


def read_group(cards: Cards) -> list[int]:
    group = _distinct(read_cards(cards))
    if len(group) not in GROUP_SIZES:
        raise HazariError(f"a group has 3 or 4 cards, not {len(group)}")
    return group


def read_holding(cards: Cards) -> Groups:
    """A hand as one list of 13 or, if it came arranged, as groups with the four-card one last."""
    parts = _parts_of(cards)
    groups = [group for group in map(read_cards, parts) if group]
    hand = _whole_hand([card for group in groups for card in group])
    if len(parts) == 1:
        return [hand]
    if sorted(map(len, groups)) != list(GROUP_SIZES):
        sizes = ", ".join(str(len(group)) for group in groups)
        raise HazariError(f"groups must have 3, 3, 3 and 4 cards, not {sizes}")
    return sorted(groups, key=len)


def read_arrangement(cards: Cards) -> Groups:
    groups = read_holding(cards)
    if len(groups) == 1:
        apart = "with | between them" if isinstance(cards, str) else "not one list of cards"
        raise HazariError(f"an arrangement is four groups, {apart}")
    return groups


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _parts_of(cards: Cards) -> Sequence[Cards]:
    if isinstance(cards, str):
        return _within_limit(cards).split("|")
    items = [getattr(item, "cards", item) for item in items_of(cards)]  # Our own groups will do.
    groups = [item for item in items if isinstance(item, Iterable)]
    return groups if len(groups) == len(items) == 4 else [items]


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
        return _read_text(item)
    if isinstance(item, Integral) and not isinstance(item, bool) and 0 <= int(item) < 52:
        return [int(item)]
    raise HazariError(f"unknown card {quoted(item)}: use a name such as AS, or an id from 0 to 51")


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise HazariError(f"the text is too long: {len(text):,} characters, at most {MAX_TEXT:,}")
    return text


def _read_text(text: str) -> list[int]:
    tokens = tokens_of(_within_limit(text))
    if text.count(".") == 3 and not any(token.count(".") == 3 for token in tokens):
        tokens = ["".join(tokens)]  # bridge notation with spaces in it
    return [card for token in tokens for card in _read_token(token)]


def _read_token(token: str) -> list[int]:
    plain = token.translate(_TO_PLAIN)
    if plain in IDS:
        return [IDS[plain]]
    if plain.count(".") == 3:
        return _read_bridge(plain, token)
    cards, position = [], 0
    # No value is spelt like a suit, so cards that run together split in only one way.
    while match := _CARD.match(plain, position):
        cards.append(_card(match[1] or match[4], match[2] or match[3]))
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
        cards += (_card(value, suit) for value in re.findall(_VALUE, holding))
    return cards


def _card(value: str, suit: str) -> int:
    return IDS[("T" if value == "10" else value) + suit]


def _distinct(cards: list[int]) -> list[int]:
    if len(set(cards)) < len(cards):
        repeated = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise HazariError(f"duplicate card {NAMES[repeated]}")
    return cards


def _whole_hand(cards: list[int]) -> list[int]:
    if len(_distinct(cards)) != HAND_SIZE:
        raise HazariError(f"a hand has {HAND_SIZE} cards, not {len(cards)}")
    return cards
