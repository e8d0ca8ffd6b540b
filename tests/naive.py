"""Slow, obvious twins of the fast paths, written from the rules. Cards are ids."""

from functools import cache
from itertools import combinations

SUITED_TYPES = (2, 4)


def strength(cards, a23="second"):
    """A tuple that sorts triples as Hazari does."""
    high, middle, low = sorted((card // 4 for card in cards), reverse=True)
    suited = len({card % 4 for card in cards}) == 1
    if high == low:
        return 5, high
    if (high, middle, low) == (12, 1, 0):
        return 3 + suited, {"top": 13, "second": 11.5, "bottom": 0}[a23]
    if high == middle + 1 == low + 2:
        return 3 + suited, high
    if high == middle or middle == low:
        return 1, middle, high + low - middle
    return 2 * suited, high, middle, low


@cache
def triple_ranks(a23="second"):
    strengths = {triple: strength(triple, a23) for triple in combinations(range(52), 3)}
    places = {each: place for place, each in enumerate(sorted(set(strengths.values())))}
    return {triple: places[each] for triple, each in strengths.items()}


def rank(cards, a23="second"):
    return max(triple_ranks(a23)[triple] for triple in combinations(sorted(cards), 3))


def points(cards):
    return sum(10 if card // 4 >= 8 else 5 for card in cards)


def partitions(hand):
    """All 200,200, as three triples in no order and four cards."""
    for four in combinations(sorted(hand), 4):
        first, *eight = (card for card in sorted(hand) if card not in four)
        for partners in combinations(eight, 2):
            second, *five = (card for card in eight if card not in partners)
            for others in combinations(five, 2):
                third = tuple(card for card in five if card not in others)
                yield (first, *partners), (second, *others), third, four


def by_suit_then_value(cards):
    return sorted(((card % 4, card // 4) for card in cards), reverse=True)


def legal_arrangements(hand, a23="second", free_fourth=False):
    """Each legal partition as (ranks, groups), in the order of play."""
    groups = [*combinations(sorted(hand), 3), *combinations(sorted(hand), 4)]
    order = {group: (rank(group, a23), by_suit_then_value(group)) for group in groups}
    found = []
    for *threes, four in partitions(hand):
        if free_fourth or all(order[three][0] >= order[four][0] for three in threes):
            played = (*sorted(threes, key=order.get, reverse=True), four)
            found.append((tuple(order[group][0] for group in played), played))
    return found


def tie_order(groups):
    """Of equal ranks: higher suits for the suited groups, then higher cards, first group first."""
    suits = []
    for group in groups:
        best = max(combinations(group, 3), key=strength)
        suits.append(best[0] % 4 if strength(best)[0] in SUITED_TYPES else 0)
    return suits, [by_suit_then_value(group) for group in groups]


def best_arrangement(arrangements, score):
    """The highest `score(ranks, groups)`, then the highest ranks, then the tie rule."""
    scored = [(score(ranks, groups), ranks, groups) for ranks, groups in arrangements]
    top = max(each[:2] for each in scored)
    return top[1], max((each[2] for each in scored if each[:2] == top), key=tie_order)


def winners(ranks, leader=0):
    """Who takes each trick, from ranks by [seat][trick]."""
    found = []
    for trick in range(4):
        winner = leader
        for turn in range(1, 4):
            seat = (leader + turn) % 4
            if ranks[seat][trick] >= ranks[winner][trick]:
                winner = seat
        found.append(winner)
        leader = winner
    return found


def referee(seats, a23="second", leader=0):
    """Tricks and points by seat, from groups by [seat][trick]."""
    tricks, won = [0] * 4, [0] * 4
    ranks = [[rank(group, a23) for group in groups] for groups in seats]
    for trick, winner in enumerate(winners(ranks, leader)):
        tricks[winner] += 1
        won[winner] += sum(points(groups[trick]) for groups in seats)
    return tricks, won
