"""Slow, obvious twins of the fast paths, written from the rules. Cards are ids."""

from functools import cache
from itertools import chain, combinations, pairwise

import numpy as np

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


@cache
def splits_of_nine():
    """All 280, as places."""
    triples = combinations(range(9), 3)
    return [each for each in combinations(triples, 3) if len({*chain(*each)}) == 9]


def partitions(hand):
    """All 200,200, as three triples in no order and four cards."""
    for four in combinations(sorted(hand), 4):
        nine = [card for card in sorted(hand) if card not in four]
        cards = dict(zip(combinations(range(9), 3), combinations(nine, 3), strict=True))
        for a, b, c in splits_of_nine():
            yield cards[a], cards[b], cards[c], four


def by_suit_then_value(cards):
    return sorted(((card % 4, card // 4) for card in cards), reverse=True)


def legal_arrangements(hand, a23="second", free_fourth=False):
    """Each legal partition as (ranks, groups), in the order of play."""
    groups = [*combinations(sorted(hand), 3), *combinations(sorted(hand), 4)]
    order = {group: (rank(group, a23), by_suit_then_value(group)) for group in groups}
    found = []
    for a, b, c, four in partitions(hand):
        if free_fourth or min(order[a][0], order[b][0], order[c][0]) >= order[four][0]:
            played = (*sorted((a, b, c), key=order.get, reverse=True), four)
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


def keep_best(choices, merit):
    return choices[merit == merit.max()]


def by_the_free_fourths_card(legal, a23="second"):
    colour, troy = rank([12, 4, 0], a23), rank([0, 1, 2], a23)
    ten_nine_eight, suited_nine_eight_seven = rank([32, 29, 24], a23), rank([28, 24, 20], a23)
    # 1. After the first group, make as many as you can the run 10-9-8 or better.
    legal = keep_best(legal, (legal[:, 1:] >= ten_nine_eight).sum(axis=1))
    # 2. Keep as many groups as you can that are the colour run 9-8-7 or better.
    legal = keep_best(legal, (legal >= suited_nine_eight_seven).sum(axis=1))
    # 3. Keep as many troys as you can.
    legal = keep_best(legal, (legal >= troy).sum(axis=1))
    # 4. If the third group can be a colour or better, make it as strong as you can.
    if (legal[:, 2] >= colour).any():
        legal = keep_best(legal, legal[:, 2])
    # 5. Make the first group as strong as you can, then the second, and so on.
    return max(legal.tolist())


def by_the_rule_card(legal, a23="second"):
    """The four ranks that the card's words choose, from those of every legal arrangement."""
    colour = rank([12, 4, 0], a23)  # 5-3-2 of clubs, the lowest
    run = min(rank([8, 5, 0], a23), rank([48, 5, 0], a23))  # 4-3-2, or else A-2-3
    troy, queen_jack_ten = rank([0, 1, 2], a23), rank([40, 37, 32], a23)

    # 1. Make a run or better of as many of your last two groups as you can.
    legal = keep_best(legal, (legal[:, -2:] >= run).sum(axis=1))
    # 2. Keep as many troys as you can.
    legal = keep_best(legal, (legal >= troy).sum(axis=1))
    # 3. After the first group, make as many as you can the run Q-J-10 or better.
    legal = keep_best(legal, (legal[:, 1:] >= queen_jack_ten).sum(axis=1))
    # 4. If the last group can be a colour or better, make it as strong as you can.
    if (legal[:, -1] >= colour).any():
        legal = keep_best(legal, legal[:, -1])
    # 5. Make the first group as strong as you can, then the second, and so on.
    return max(legal.tolist())


def spare(four, a23="second"):
    """The value of the card that the best three leave."""
    best = max(combinations(four, 3), key=lambda triple: strength(triple, a23))
    return next(card // 4 for card in four if card not in best)


def winners(ranks, leader=0, fixed_order=False):
    """Who takes each trick, from anything that compares, by [seat][trick]."""
    found = []
    for trick in range(4):
        winner = leader
        for turn in range(1, 4):
            seat = (leader + turn) % 4
            if ranks[seat][trick] >= ranks[winner][trick]:
                winner = seat
        found.append(winner)
        if not fixed_order:
            leader = winner
    return found


def standings(groups, a23="second", spare_breaks_ties=False):
    """What each of a seat's groups is compared by."""
    return [
        (rank(group, a23), spare(group, a23) if spare_breaks_ties and len(group) == 4 else 0)
        for group in groups
    ]


def referee(seats, a23="second", leader=0, spare_breaks_ties=False, fixed_order=False):
    """Tricks and points by seat, from groups by [seat][trick]."""
    tricks, won = [0] * 4, [0] * 4
    played = [standings(groups, a23, spare_breaks_ties) for groups in seats]
    for trick, winner in enumerate(winners(played, leader, fixed_order)):
        tricks[winner] += 1
        won[winner] += sum(points(groups[trick]) for groups in seats)
    return tricks, won


def threats(hand, a23="second"):
    """The highest rank that 1, 2, 3 and 4 disjoint groups of unseen cards can all reach."""
    unseen = [triple for triple in triple_ranks(a23) if not set(triple) & set(hand)]
    unseen.sort(key=triple_ranks(a23).get, reverse=True)

    def holds(triples, count):
        return count == 0 or any(
            holds([other for other in triples[:place] if not set(other) & set(triple)], count - 1)
            for place, triple in enumerate(triples)
        )

    lasts = (next(n for n in range(len(unseen)) if holds(unseen[: n + 1], k)) for k in (1, 2, 3, 4))
    return [rank(unseen[last], a23) for last in lasts]


def scrambled(stream, number):
    """SplitMix64's nth output."""
    state = (stream + number * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ state >> shift) * factor % 2**64
    return state ^ state >> 31


def overlooked_ranks(level, stream, mask):
    colours, *sequences = (scrambled(scrambled(stream, mask), n) % 100 for n in range(13))
    return [
        *(rank for rank in range(430, 704) if colours < level.colours),
        *(704 + n for n, attention in enumerate(sequences) if attention < level.run),
        *(716 + n for n, attention in enumerate(sequences) if attention < level.colour_run),
    ]


def card_features(hand):
    """What the card odds know of a hand, in the order of their coefficients."""
    unseen = {(card // 4, card % 4) for card in range(52) if card not in hand}
    left = [sum((value, suit) in unseen for suit in range(4)) for value in range(13)]
    sequences = [(12, 0, 1), *((low, low + 1, low + 2) for low in range(11))]
    ways = [left[a] * left[b] * left[c] - 27 for a, b, c in sequences]
    suited = [
        sum(all((value, suit) in unseen for value in each) for suit in range(4)) - 2
        for each in sequences
    ]
    colours = [
        sum(value < head and (head, suit) in unseen for value, suit in unseen) - 24
        for head in (12, 11, 10)
    ]
    lengths = [sum((value, suit) in unseen for value in range(13)) for suit in range(4)]
    return [
        1,
        *ways,
        *suited,
        *(each * each // 32 for each in ways),
        *(one * other // 32 for one, other in pairwise(ways)),
        *colours,
        sum((length - 10) ** 2 for length in lengths) - 8,
        *(int(count == each) for count in left for each in range(5)),
    ]


def card_odds(model, hand, seat=None, fixed_order=False):
    """A function from four ranks and groups to each trick's chance, and the expected points.

    It works in floats, so it differs from the solver's integers by their roundings.
    """
    sums = np.tensordot(card_features(hand), model.coefficients.astype(float), 1)
    hazards = (sums / 2**14).clip(0, 1)
    hazards[:, 0] = 1
    exactly = []  # [trick][rank]: the chance that the best opposing group has this rank
    for trick in range(4):
        not_higher, chances = 1.0, np.zeros(741)
        for bucket in reversed(range(32)):
            counts = (model.tops[trick] + 1) * (model.buckets[trick] == bucket)
            chances += not_higher * hazards[trick, bucket] * counts / counts.sum()
            not_higher *= 1 - hazards[trick, bucket]
        exactly.append(chances)
    under = [[0, *each.cumsum().tolist()] for each in exactly]
    ties, loot = (model.ties[seat or 0] / 32_000).tolist(), (model.mean_loot / 250).tolist()
    extra_loot = (sums[:, 0] / 250).tolist()

    def expect(ranks, groups):
        wins, total = [], 0
        for trick, rank in enumerate(ranks):
            lost_before = 1 - wins[-1] if wins and not fixed_order else 1
            tie = 1 if rank >= 728 else ties[trick][rank] * lost_before
            wins.append(under[trick][rank] + tie * (under[trick][rank + 1] - under[trick][rank]))
            total += wins[-1] * (points(groups[trick]) + loot[trick][rank] + extra_loot[trick])
        return wins, total

    return expect
