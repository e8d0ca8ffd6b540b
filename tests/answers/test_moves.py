from itertools import combinations

import numpy as np

import naive
from hazari._display.moves import moved_cards, suited_like
from hazari._game.cards import GROUP_SLICES, IDS, names_of
from support import ARRANGED, lopsided_hands, random_hands


def groups(text):
    return [group.split() for group in text.split("|")]


def two_splits(hand, seed):
    other = np.random.default_rng(seed).permutation(hand)
    return ([names_of(cards[part]) for part in GROUP_SLICES] for cards in (hand, other))


def company(split, among):
    *threes, fourth = (frozenset(group) & among for group in split)
    return set(threes) - {frozenset()}, fourth


def test_a_group_that_is_only_played_later_does_not_move():
    best = groups("AS KS QS | AH 3S 2C | 7H 6H 5C | AD 9D 4D 9C")
    assert moved_cards(groups(ARRANGED), best) == {"AH", "AD", "KS", "QS", "4D"}
    assert not moved_cards(best, [*best[2::-1], best[3]])


def test_a_spare_that_stays_last_does_not_move_but_the_groups_around_it_do():
    yours = groups("AC 3C 2C | TH 9H 8S | 7S 6H 5D | QD 6C 3H QC")
    best = groups("TH 9H 8S | 7S 6H 5D | QD 6C 3H | AC 3C 2C QC")
    assert moved_cards(yours, best) == {"AC", "3C", "2C", "QD", "6C", "3H"}


def test_the_cards_that_stay_are_the_most_that_keep_their_company():
    for seed, hand in enumerate(random_hands(4)):
        one, other = two_splits(hand, seed)
        staying = frozenset(names_of(hand)) - moved_cards(one, other)
        assert company(one, staying) == company(other, staying)
        more = map(frozenset, combinations(names_of(hand), len(staying) + 1))
        assert all(company(one, each) != company(other, each) for each in more)


def test_an_idle_swap_of_suits_is_undone():
    yours = groups("AS AH AD | 7H 6H 5C | 4D 3S 2C | 5D 5S 9C KD")
    best = groups("AS AH AD | 7H 6H 5S | 4D 3S 2C | 5D 5C 9C KD")
    assert not moved_cards(suited_like(best, yours), yours)


def test_a_colour_beside_a_run_in_the_fourth_does_not_hold_a_suit_in_place():
    yours = groups("AS 3H 2C | 7H 6D 5S | 5D 4S 3C | KS JD TC 4H")
    best = groups("7H 6D 5S | 5D 4S 3H | KS JD 4H | AS 3C 2C TC")
    assert suited_like(best, yours)[1] == yours[2]


def test_other_suits_keep_every_rank_and_never_add_moves():
    for seed, hand in enumerate(lopsided_hands(40)):
        one, other = two_splits(hand, seed)
        near = suited_like(one, other)
        assert len(moved_cards(near, other)) <= len(moved_cards(one, other))
        for pair in zip(one, near, strict=True):
            assert len({naive.rank([IDS[card] for card in group]) for group in pair}) == 1


def test_no_idle_swap_is_left_that_would_save_a_move():
    def ranks(split):
        return [naive.rank([IDS[card] for card in group]) for group in split]

    for seed, hand in enumerate(lopsided_hands(20)):
        one, other = two_splits(hand, seed)
        near = suited_like(one, other)
        for a, b in combinations(names_of(hand), 2):
            swapped = [[{a: b, b: a}.get(card, card) for card in group] for group in near]
            if a[0] == b[0] and ranks(swapped) == ranks(near):
                assert len(moved_cards(swapped, other)) >= len(moved_cards(near, other))
