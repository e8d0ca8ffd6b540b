"""One arrangement beside another: what its loss is called, and which cards really move."""

from collections.abc import Sequence
from itertools import combinations, permutations

from hazari._game.objectives import OBJECTIVES

NamedGroups = Sequence[Sequence[str]]  # four groups of names such as "TH"

# The least loss that earns each word, in hundredths of par.
_THRESHOLDS = {"mistake": 5, "blunder": 30}


def thresholds(objective: str) -> dict[str, float]:
    """The least loss that is a mistake, and a blunder, in the objective's unit."""
    return {word: least * OBJECTIVES[objective].par / 100 for word, least in _THRESHOLDS.items()}


def grade(loss: float, objective: str, margin: float | None = None) -> str:
    """Best, close, mistake or blunder. A loss within its own margin is only close."""
    if loss <= 0:
        return "best"
    earned = [word for word, least in thresholds(objective).items() if loss >= least]
    return earned[-1] if earned and loss > (margin or 0) else "close"


def moved_cards(one: NamedGroups, other: NamedGroups) -> frozenset[str]:
    """The fewest cards that must change group. A group that is only played later has none."""
    shared = [[set(group).intersection(each) for each in other] for group in one]
    pairings = ([*map(list.__getitem__, shared, order)] for order in permutations(range(4)))
    staying = max(pairings, key=lambda pairing: sum(map(len, pairing)))
    return frozenset(card for group in one for card in group).difference(*staying)


def suited_like(groups: NamedGroups, model: NamedGroups) -> list[list[str]]:
    """`groups`, with cards of equal value swapped while that leaves fewer to move from `model`.

    Every rank stays, and so do the odds. Show this beside `model`, or marks fall on idle swaps.
    """
    nearest = [list(group) for group in groups]
    while True:
        nearer = min([nearest, *_idle_swaps(nearest)], key=lambda x: len(moved_cards(x, model)))
        if nearer is nearest:
            return nearest
        nearest = nearer


def _idle_swaps(groups: list[list[str]]) -> list[list[list[str]]]:
    """After each swap of two cards of one value that makes and breaks no colour."""
    cards = [card for group in groups for card in group]
    swaps = ({a: b, b: a} for a, b in combinations(cards, 2) if a[0] == b[0])
    swapped = ([[swap.get(card, card) for card in group] for group in groups] for swap in swaps)
    return [each for each in swapped if _colours(each) == _colours(groups)]


def _colours(groups: NamedGroups) -> list[bool]:
    return [a[1] == b[1] == c[1] for group in groups for a, b, c in combinations(group, 3)]
