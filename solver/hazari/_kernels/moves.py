"""One arrangement beside another of the same hand: which cards really move.

An arrangement here is 13 ids, a group after a group, with the four-card one last.
"""

from itertools import permutations

import numpy as np

from hazari._compiler.marks import called, inline, kernel
from hazari._game.rules import STANDARD
from hazari._kernels.bits import count_bits, local_int64s
from hazari._kernels.data import Array

# The rules put the three-card groups in order, but which cards go last is the player's own choice.
_PAIRINGS = np.array([(*threes, 3) for threes in permutations(range(3))], np.int8)
_SEQUENCES = np.array([sum(1 << value for value in each) for each in STANDARD.sequences()])


@inline
def _group_at(place: int) -> int:
    return min(place // 3, 3)


@kernel
def moving_ids(one: Array, other: Array) -> int:
    """The fewest cards that must change group, a bit for each id."""
    ours, theirs = local_int64s(4), local_int64s(4)
    for group in range(4):
        ours[group] = theirs[group] = 0
    for place in range(13):
        ours[_group_at(place)] |= 1 << one[place]
        theirs[_group_at(place)] |= 1 << other[place]
    fewest = -1
    for pairing in range(len(_PAIRINGS)):
        moving = 0
        for group in range(4):
            moving |= ours[group] & ~theirs[_PAIRINGS[pairing, group]]
        if count_bits(moving) < count_bits(fewest):
            fewest = moving
    return fewest


@inline
def _is_sequence(values: int) -> bool:
    found = False
    for sequence in _SEQUENCES:
        found |= values == sequence
    return found


@called
def _suited_values(cards: Array, group: int) -> int:
    """All that suits add to a group's rank: its colour runs if it has a run, or its best colour."""
    first, has_run, colour_runs, colour = 3 * group, False, 0, 0
    for a in range(first, first + 3 + (group == 3)):
        for b in range(first, a):
            for c in range(first, b):
                values = (1 << (cards[a] // 4)) | (1 << (cards[b] // 4)) | (1 << (cards[c] // 4))
                suited = values * (cards[a] % 4 == cards[b] % 4 == cards[c] % 4)
                colour = max(colour, suited)
                if _is_sequence(values):
                    has_run, colour_runs = True, colour_runs | suited
    return colour_runs if has_run else colour


@called
def _colours(cards: Array) -> int:
    """A swap of equal values that leaves this as it was changes no rank, whatever the rules."""
    colours = 0
    for group in range(4):
        colours = (colours << 13) | _suited_values(cards, group)
    return colours


@inline
def _swap(cards: Array, a: int, b: int) -> None:
    cards[a], cards[b] = cards[b], cards[a]


@called
def _best_idle_swap(cards: Array, model: Array) -> tuple[int, int]:
    """The best swap of two cards of one value that changes no rank, or (0, 0) if none helps."""
    colours, fewest, best = _colours(cards), count_bits(moving_ids(cards, model)), (0, 0)
    for a in range(13):
        for b in range(a + 1, 13):
            if cards[a] // 4 == cards[b] // 4:
                _swap(cards, a, b)
                moves = count_bits(moving_ids(cards, model))
                if moves < fewest and _colours(cards) == colours:
                    fewest, best = moves, (a, b)
                _swap(cards, a, b)
    return best


@kernel
def suit_like(cards: Array, model: Array) -> None:
    """Swap cards of equal value while that leaves fewer to move from `model`. Every rank stays."""
    while True:
        a, b = _best_idle_swap(cards, model)
        if a == b:
            return
        _swap(cards, a, b)
