"""A stock: what is left of a hand as the pruned search takes groups from it, one in each lane.

This file says what can be done with a stock, and `pruned` says in which order. The numbers are
those of the rules in docs/method.md. Every field is a set of values:

    bit  12 11 10  9  8  7  6  5  4  3  2  1  0
          A  K  Q  J 10  9  8  7  6  5  4  3  2

Comparing two sets as numbers compares their highest values first, as colours and indis compare.
"""

from functools import reduce
from operator import or_
from typing import NamedTuple

from hazari._compiler.lanes import (
    Lanes,
    count_bits,
    exceeds,
    highest,
    lowest,
    spread,
    where,
)
from hazari._compiler.tracing import View, either, place_of
from hazari._game.rules import (
    LOWEST_COLOUR,
    LOWEST_COLOUR_RUN,
    LOWEST_PAIR,
    LOWEST_RUN,
    LOWEST_TROY,
)
from hazari._kernels.convert import Suits, highest_suit_with, in_suit, lowest_of, without
from hazari._kernels.evaluate import values_held
from hazari._kernels.legality import allows_any_fourth
from hazari._kernels.lookup import IS_SEQUENCE

_ACE_TWO_THREE = 0b1_0000_0000_0011
_EVERYTHING = 0xFFFF


def _up_to_top(values: Lanes) -> Lanes:
    """The highest value, and every one under it."""
    for shift in (1, 2, 4, 8):
        values |= values >> shift
    return values


def _without_top(values: Lanes) -> Lanes:
    return values & (_up_to_top(values) >> 1)


def _top_of(values: Lanes) -> tuple[Lanes, Lanes]:
    """The highest value: as a set, and as a number."""
    filled = _up_to_top(values)
    top = filled ^ (filled >> 1)
    return top, place_of(top)


def _if_three(values: Lanes) -> Lanes:
    """The set if it has three values or more, and else the empty one."""
    fewer = values & (values - 1)
    return where((fewer & (fewer - 1)) != 0, values)


# Rule 3: suits can wait.


class WeakGroup(NamedTuple):
    rank: Lanes
    suit: Lanes  # 0 unless it is suited
    values: Lanes
    twice: Lanes  # the value of a pair or a troy


class Stock(NamedTuple):
    """A run, troy, pair or indi takes values and no cards, so one stands for all its suitings.

    A suit is therefore not what is left of it, but what a colour could still claim in it: each card
    that no colour has claimed, for as long as its value lasts.
    """

    clubs: Lanes
    diamonds: Lanes
    hearts: Lanes
    spades: Lanes
    twice: Lanes  # the values of which at least two are left
    thrice: Lanes
    four_times: Lanes

    @classmethod
    def of(cls, suits: Suits) -> "Stock":
        return cls._make([*suits, *values_held(*suits)[1:]])

    @property
    def suits(self) -> Suits:
        return [self.clubs, self.diamonds, self.hearts, self.spades]

    @property
    def once(self) -> Lanes:
        return self.clubs | self.diamonds | self.hearts | self.spades

    @property
    def counts(self) -> list[Lanes]:
        return [self.once, self.twice, self.thrice, self.four_times]

    def less(self, taken: list[Lanes], claimed: Suits) -> "Stock":
        """Take one card of each value in each set. A suited group takes those it has claimed."""
        counts = self.counts
        for values in taken:
            one_more = [*counts[1:], spread(0)]
            counts = [(a & ~values) | (b & values) for a, b in zip(counts, one_more, strict=True)]
        suits = [suit & counts[0] for suit in without(self.suits, claimed)]
        return Stock._make(suits + counts[1:])


# Rule 4: strong groups are tried in full.


class Strong(NamedTuple):
    """Some of a stock's strong groups. In each field, bit n is the nth lowest rank of its type."""

    runs: Lanes
    clubs: Lanes  # the colour runs of each suit
    diamonds: Lanes
    hearts: Lanes
    spades: Lanes
    troys: Lanes

    @property
    def colour_runs(self) -> Lanes:
        return self.clubs | self.diamonds | self.hearts | self.spades

    @property
    def exist(self) -> Lanes:
        return (self.runs | self.colour_runs | self.troys) != 0

    def within(self, allowed: "Strong") -> "Strong":
        return Strong(*(a & b for a, b in zip(self, allowed, strict=True)))

    def pop_lowest(self) -> tuple["Strong", "Strong"]:
        """The lowest run, or else colour run, or else troy; and the other groups."""
        return self._parted(_first_of([lowest_of(groups) for groups in self]))

    def pop_highest(self) -> tuple["Strong", "Strong"]:
        """The same from the other end, which takes more instructions."""
        return self._parted(_first_of([_top_of(groups)[0] for groups in self[::-1]])[::-1])

    def _parted(self, chosen: list[Lanes]) -> tuple["Strong", "Strong"]:
        return Strong(*chosen), Strong(*(a ^ b for a, b in zip(self, chosen, strict=True)))


def _first_of(sets: list[Lanes]) -> list[Lanes]:
    """The first set that is not empty stays, and the others are emptied."""
    kept, earlier = [], spread(0)
    for groups in sets:
        kept.append(where(earlier == 0, groups))
        earlier |= groups
    return kept


def _sequences_in(lookup: View, values: Lanes) -> Lanes:
    a23 = lookup.a23_bit.read()
    by_low_value = values & (values >> 1) & (values >> 2)
    # Adding the sequences that beat A-2-3 to themselves moves them up a bit, which leaves it room.
    with_room = by_low_value + (by_low_value & -a23)
    return with_room | where((values & _ACE_TWO_THREE) == _ACE_TWO_THREE, a23)


def _values_of_sequence(lookup: View, bit: Lanes) -> Lanes:
    a23 = lookup.a23_bit.read()
    return where(bit == a23, _ACE_TWO_THREE, 0b111 * where(bit > a23, bit >> 1, bit))


def strong_groups(lookup: View, stock: Stock) -> Strong:
    sequences = [_sequences_in(lookup, values) for values in (stock.once, *stock.suits)]
    return Strong._make([*sequences, stock.thrice])


class StrongStep(NamedTuple):
    rank: Lanes
    suit: Lanes
    left: Stock
    allowed: Strong  # all the groups that may come after this one


def take_strong(lookup: View, stock: Stock, chosen: Strong) -> StrongStep:
    """Take a strong group out of a stock. `chosen` holds just one."""
    run, *by_suit, troy = chosen
    bit = run | chosen.colour_runs | troy
    is_run, is_troy = run != 0, troy != 0
    lowest_rank = where(is_run, LOWEST_RUN, where(is_troy, LOWEST_TROY, LOWEST_COLOUR_RUN))
    values = where(is_troy, troy, _values_of_sequence(lookup, bit))
    claimed = [where(suited != 0, values) for suited in by_suit]
    up_to_bit = bit | (bit - 1)
    colour_runs = where(is_troy, _EVERYTHING, where(~is_run, up_to_bit))
    runs, troys = where(is_run, up_to_bit, _EVERYTHING), where(is_troy, up_to_bit)
    return StrongStep(
        rank=lowest_rank + place_of(bit),
        suit=highest_suit_with(by_suit, bit),
        left=stock.less([values, troy, troy], claimed),
        allowed=Strong(runs, colour_runs, colour_runs, colour_runs, colour_runs, troys),
    )


# Rule 5: weak groups are tried from the best down, while a bound leaves hope.


def _pair_rank(pairs: Lanes, thirds: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The highest of some pairs, with the highest other third card: its rank, and the two sets."""
    pair, pair_value = _top_of(pairs)
    third, third_value = _top_of(thirds & ~pair)
    return LOWEST_PAIR + 12 * pair_value + third_value - where(third > pair, 1), pair, third


class Weak(NamedTuple):
    group: WeakGroup
    exists: Lanes
    is_sequence: Lanes  # Then it is no weak group, and its rank is only a bound on those to come.


def _best_weak(lookup: View, colour: Lanes, pairs: Lanes, thirds: Lanes, indi: Lanes) -> Weak:
    """The top three of `colour`; if that is empty, the best pair; else the top three of `indi`."""
    pair_rank, pair, third = _pair_rank(pairs, thirds)
    is_colour = colour != 0
    is_pair = ~is_colour & (pair != 0) & (third != 0)
    flagged_rank, three = lookup.top_three[where(is_colour, colour, indi)].read_words(2)
    rank = (flagged_rank & (IS_SEQUENCE - 1)) + where(is_colour, LOWEST_COLOUR)
    group = WeakGroup(
        where(is_pair, pair_rank, rank),
        spread(0),
        where(is_pair, pair | third, three),
        where(is_pair, pair),
    )
    return Weak(group, group.values != 0, ~is_pair & (flagged_rank >= IS_SEQUENCE))


class Untried(NamedTuple):
    """The weak groups that are under one group, and its equals in the lowest few suits."""

    rank: Lanes
    equal_suits: Lanes  # how many; a pair or an indi counts as of the lowest suit
    values: Lanes
    twice: Lanes

    @classmethod
    def every(cls) -> "Untried":
        """With no values, nothing is ruled out: one less than an empty set is the full one."""
        return cls._make(map(spread, (LOWEST_RUN, 0, 0, 0)))

    @classmethod
    def after(cls, group: WeakGroup) -> "Untried":
        """What comes after it for the same trick."""
        return cls(group.rank, group.suit, group.values, group.twice)

    @classmethod
    def up_to(cls, group: WeakGroup) -> "Untried":
        """What may follow it in the next trick, which includes its very equal."""
        return cls.after(group)._replace(equal_suits=group.suit + 1)


def _untried_part(values: Lanes, untried: Untried, suit: int) -> Lanes:
    """Those of some values whose top three are the best triple under the one that was tried.

    A lower triple has a lower high card, or else middle card, or else low card.
    """
    low = lowest_of(untried.values)
    middle = lowest_of(untried.values ^ low)
    high = untried.values ^ low ^ middle
    lower_low = high | middle | (low - 1) | where(untried.equal_suits > suit, low)
    return highest(
        *(_if_three(values & mask) for mask in (high - 1, high | (middle - 1), lower_low))
    )


def _untried_pairs(stock: Stock, untried: Untried) -> tuple[Lanes, Lanes]:
    """The pairs and the third cards to choose from: the same pair again, or else the lower ones."""
    third = untried.values ^ untried.twice
    lower_thirds = (
        stock.once & ~untried.twice & ((third - 1) | where(untried.equal_suits != 0, third))
    )
    is_same_pair = ((stock.twice & untried.twice) != 0) & (lower_thirds != 0)
    # After a colour `twice` is empty, and so every pair is lower.
    lower_pairs = where(untried.rank >= LOWEST_PAIR, stock.twice & (untried.twice - 1))
    return where(is_same_pair, untried.twice, lower_pairs), where(
        is_same_pair, lower_thirds, stock.once
    )


def next_weak(lookup: View, stock: Stock, untried: Untried) -> Weak:
    """The best colour, pair or indi that is yet to be tried."""
    by_suit = [_untried_part(values, untried, suit) for suit, values in enumerate(stock.suits)]
    colour = where(untried.rank >= LOWEST_COLOUR, highest(*by_suit))
    indis_begun = untried.rank < LOWEST_PAIR
    indi = where(indis_begun, _untried_part(stock.once, untried, 0), _if_three(stock.once))
    best = _best_weak(lookup, colour, *_untried_pairs(stock, untried), indi)
    suit = where(colour != 0, highest_suit_with(by_suit, best.group.values))
    return best._replace(group=best.group._replace(suit=suit))


def take_weak(stock: Stock, group: WeakGroup) -> Stock:
    claimed = in_suit(where(group.rank >= LOWEST_COLOUR, group.values), group.suit)
    return stock.less([group.values, group.twice], claimed)


def can_make(stock: Stock, group: WeakGroup) -> Lanes:
    """Does the stock have a weak group's values? A colour's may be in any one suit."""
    in_a_suit = reduce(or_, ((suit & group.values) == group.values for suit in stock.suits))
    in_any_suits = ((group.values & ~stock.once) | (group.twice & ~stock.twice)) == 0
    return in_any_suits & (in_a_suit | (group.rank < LOWEST_COLOUR))


def colour_bounds(stock: Stock) -> list[Lanes]:
    """Sets whose top three bound the best of disjoint colours, the second best, and so on to four.

    Either the best n have a suit each, and the nth is no better than the nth best suit. Or two of
    them share a suit of six cards or more, and one of those two lacks its top card.
    """
    lengths = [count_bits(suit) for suit in stock.suits]
    c, d, h, s = (where(exceeds(n, 2), suit) for suit, n in zip(stock.suits, lengths, strict=True))
    high_pair, low_pair = (highest(c, d), highest(h, s)), (lowest(c, d), lowest(h, s))
    middle = lowest(*high_pair), highest(*low_pair)
    by_suit = highest(*high_pair), highest(*middle), lowest(*middle), lowest(*low_pair)
    c, d, h, s = (where(exceeds(n, 5), suit) for suit, n in zip(stock.suits, lengths, strict=True))
    long = highest(c, d, h, s)
    # Thirteen cards have at most two such suits. Leaving the lower whole only loosens the bound.
    other_long = c ^ d ^ h ^ s ^ long
    sharing = highest(_without_top(long), other_long)
    colours = sum(map(_a_third_of, lengths), spread(0))
    later = (where(exceeds(colours, n), highest(by_suit[n], sharing)) for n in (2, 3))
    return [by_suit[0], highest(by_suit[1], sharing), *later]


def _a_third_of(length: Lanes) -> Lanes:
    """Rounded down. 11/32 is near enough to a third for the length of a suit."""
    return (length * 11) >> 5


def middle_bounds(lookup: View, stock: Stock, trick: int, limit: Lanes) -> list[Lanes]:
    """The highest ranks of weak groups, up to the third, after one of at most `limit` in `trick`.

    The nth best group is the nth colour, if there are so many. If not, it is at best the top pair
    with the top other card, or else the top three as an indi.
    """
    once = _if_three(stock.once)
    return [
        lowest(_best_weak(lookup, colour, stock.twice, once, once).group.rank, limit)
        for colour in (colour_bounds(stock)[1 : 3 - trick] if trick < 2 else ())
    ]


def fourth_bound(lookup: View, stock: Stock, trick: int, limit: Lanes) -> WeakGroup:
    """The best that a weak fourth can be, after a group of at most `limit` in `trick`."""
    colours, once = colour_bounds(stock), _if_three(stock.once)
    # If the third group is no colour, it beats the fourth, which is at best the next pair down.
    may_be_colour = (colours[2 - trick] != 0) & (limit >= LOWEST_COLOUR)
    second_pairs = _without_top(stock.twice) | stock.four_times
    colour, pairs = either(
        allows_any_fourth(lookup),  # Rule 7: then it may be the best weak group of all.
        lambda: (colours[0], stock.twice),
        lambda: (
            where(may_be_colour, colours[3 - trick]),
            where(may_be_colour, stock.twice, second_pairs),
        ),
    )
    return _best_weak(lookup, colour, pairs, once, once).group


# Rule 2: the fourth needs no search.


def best_rank(lookup: View, stock: Stock) -> Lanes:
    """The rank of the best triple in a stock of four cards."""
    strong = strong_groups(lookup, stock)
    of_best_type, lowest_rank = strong.runs, spread(LOWEST_RUN)
    for groups, start in ((strong.colour_runs, LOWEST_COLOUR_RUN), (strong.troys, LOWEST_TROY)):
        of_best_type = where(groups != 0, groups, of_best_type)
        lowest_rank = where(groups != 0, start, lowest_rank)
    colour = highest(*map(_if_three, stock.suits))
    weak = _best_weak(lookup, colour, stock.twice, stock.once, stock.once)
    return where(strong.exist, lowest_rank + _top_of(of_best_type)[1], weak.group.rank)


# Rule 6: if a lower rank may be worth more, every rank that four values can have is tried.


def mixed_rank(lookup: View, stock: Stock) -> Lanes:
    """The rank of the best triple in a stock of four cards, if no three share a suit."""
    pair, _, _ = _pair_rank(stock.twice, stock.once)
    troy = LOWEST_TROY + _top_of(stock.thrice)[1]
    rank = highest(lookup.best_mixed[stock.once].read(), where(stock.twice != 0, pair))
    return where(stock.thrice != 0, troy, rank)


def honours_aside(lookup: View, rank: Lanes) -> Lanes:
    """The honours in a group that was set aside. Rank 0, which stands for none, has none."""
    return lookup.honours[rank].read()


def suited_spares(stock: Stock) -> Lanes:
    """The values in a stock of four cards that can be the spare, beside three of one suit."""
    spares = spread(0)
    for suit in map(_if_three, stock.suits):
        elsewhere = (stock.once ^ suit) | stock.twice
        spares |= where(suit != 0, where(elsewhere != 0, elsewhere, suit))
    return spares


def suited_rank(lookup: View, stock: Stock, spare: Lanes) -> Lanes:
    return lookup.best_suited[(stock.once & ~spare) | stock.twice].read()
