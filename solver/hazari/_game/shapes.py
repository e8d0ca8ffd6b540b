"""A hand's shape is the lengths of its suits. The census takes hands a shape at a time."""

import re
from bisect import bisect_right
from functools import cache, partial
from itertools import combinations_with_replacement, groupby, permutations
from math import comb, prod

from hazari._errors import HazariError, quoted
from hazari._game.cards import HAND_SIZE

Shape = tuple[int, ...]  # longest first

SHAPES: list[Shape] = [
    lengths
    for lengths in combinations_with_replacement(range(HAND_SIZE, -1, -1), 4)
    if sum(lengths) == HAND_SIZE
]


def name_of(shape: Shape) -> str:
    return "-".join(map(str, shape))


def read_shape(text: str) -> Shape:
    """Four lengths in any order, as 10-2-1-0, or as bridge players write them: 4432 or 4=4=3=2."""
    parts = re.split(r"[-–=,.\s]+", text.strip())
    parts = list(parts[0]) if len(parts) == 1 else parts
    if all(re.fullmatch("[0-9]{1,2}", part) for part in parts):
        shape = tuple(sorted(map(int, parts), reverse=True))
        if shape in SHAPES:
            return shape
    wanted = "four suit lengths that add up to 13, such as 4-4-3-2"
    raise HazariError(f"shape must be {wanted}, not {quoted(text)}")


def hands_in(shape: Shape) -> int:
    return len(set(permutations(shape))) * prod(comb(13, length) for length in shape)


def hands_without_troy(shape: Shape) -> int:
    """Deal out the values one by one, each to at most two suits, and count the ways."""
    ways = {shape: 1}  # by the cards that each suit still lacks
    takers = [suits for suits in range(16) if suits.bit_count() <= 2]
    for _value in range(13):
        before, ways = ways, {}
        for lacking, count in before.items():
            for suits in takers:
                left = tuple(cards - ((suits >> suit) & 1) for suit, cards in enumerate(lacking))
                if min(left) >= 0:
                    ways[left] = ways.get(left, 0) + count
    return len(set(permutations(shape))) * ways.get((0, 0, 0, 0), 0)


def _equal_lengths_of(shape: Shape) -> list[tuple[int, int]]:
    """Each length, with the number of suits that have it."""
    return [(length, len([*suits])) for length, suits in groupby(shape)]


def _ways_to_fill(choices: int, suits: int) -> int:
    """Equally long suits have no order, and may hold the same values."""
    return comb(choices + suits - 1, suits)


def classes_in(shape: Shape) -> int:
    """The hands that still differ once suits are renamed."""
    return prod(
        _ways_to_fill(comb(13, length), suits) for length, suits in _equal_lengths_of(shape)
    )


@cache
def _sets_of(length: int) -> list[int]:
    return [values for values in range(1 << 13) if values.bit_count() == length]


def numbered_class(shape: Shape, number: int) -> list[int]:
    """The values in each suit of a class, in the order that `list_classes` steps through them."""
    found: list[int] = []
    for length, suits in reversed(_equal_lengths_of(shape)):
        choices = _sets_of(length)
        number, own = divmod(number, _ways_to_fill(len(choices), suits))
        alike = []
        for left in range(suits, 0, -1):
            classes_before = partial(_ways_to_fill, suits=left)
            place = bisect_right(range(len(choices)), own, key=classes_before) - 1
            own -= classes_before(place)
            alike.append(choices[place])
        found = alike + found
    return found
