r"""The pruned search. Its steps and rules have the numbers that docs/method.md gives them.

A *start* is a hand with up to three groups taken, in descending rank. Starts wait in lists, one for
each *stage*. A stage takes WIDTH of them at a time, from any hands of a block, a start to a lane.
It does the same in every lane, and passes on those that go further. So nothing branches on a card.

    step 1    a whole hand, or SET_ASIDE
                |      \
    step 2      |    STRONG 0 --> STRONG 1 --> STRONG 2 --+
                v           \            \                |
    step 3    SCREEN 0     SCREEN 1     SCREEN 2          |
                v            v            v               v
    step 4    WEAK 0 ----> WEAK 1 ----> WEAK 2 ------> FINISH    step 5
                                                          v
                                 step 6: each hand's best key becomes cards

The number is the trick that a stage finds a group for. A stage that takes a group also puts the
start back on its own list, to try the next group. `stock` says how groups are found and bounded.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hazari._compiler.lanes import (
    WIDEST,
    WIDTH,
    Lanes,
    as_bits,
    highest,
    how_many,
    lane_numbers,
    lowest,
    spread,
    where,
)
from hazari._compiler.marks import inline, kernel, shared, traced
from hazari._compiler.tracing import View, either, only_if
from hazari._kernels.bits import unsigned
from hazari._kernels.convert import load_hands, lowest_of, words_of_suits
from hazari._kernels.data import Array, Record, Splits, scratch_record
from hazari._kernels.keys import (
    BEST_SUITS,
    FOURTH,
    QUARTER_WORD,
    SCORE_SHIFT,
    is_higher,
    key_of,
    quarters_of,
    rank_in_key,
    suit_key,
)
from hazari._kernels.legality import is_fourth_free, strongest_fourth
from hazari._kernels.odds.predict import BLOCK, SURVEYS
from hazari._kernels.search import stock as stocks
from hazari._kernels.search.partitions import store
from hazari._kernels.search.stock import Stock, Strong, Untried
from hazari._kernels.search.suiting import deal_out, is_stronger, real_partition
from hazari._kernels.search.weights import (
    SurveyedHand,
    Weights,
    Worth,
    honours_in,
    rises,
    survey,
    unless_rising,
)

# Stage STRONG + n is for trick n, and so on. A stage adds to its own list, and to later ones only.
SET_ASIDE, STRONG, SCREEN, WEAK, FINISH, STAGES = 0, 1, 4, 7, 10, 11

_LONGEST_TURN = 8 * WIDEST
_TURN = max(8 * WIDTH, 128)  # the most starts that a stage takes before the next stage is chosen
_NEW_HANDS = _TURN  # that begin at a time, so that the lists stay short
_CAPACITY = 4 * BLOCK + WIDEST  # of a list
_CROWDED = _CAPACITY - _TURN - WIDEST  # see `_next_stage`
_WORTH_A_TURN = _TURN // 4  # The stages that can wait do so, rather than go with empty lanes.

NO_WEIGHTS: Any = ()  # for steps that need none, so that every search shares their code

_BEST_KEY, _KEY_WORDS = 0, 4
Fields = Iterator[Lanes]
Named = TypeVar("Named", Stock, Strong, Untried, "Aside")


def _next_of(kind: type[Named], fields: Fields) -> Named:
    return kind._make(next(fields) for _ in kind._fields)


class Aside(NamedTuple):
    """A free fourth's triple, if it was taken out before the other groups. Otherwise zeros."""

    rank: Lanes
    weight: Lanes  # the most that it can have


class Start(NamedTuple):
    """In a list, each start is a column, and each of its `fields` a row.

    After those come the stage's own: the strong groups or the weak ones that are yet to be tried.
    An `Aside` has the last rows, which are used only while there are any.
    """

    hand: Lanes  # its number in the block
    stock: Stock
    aside: Aside
    ranks: tuple[Lanes, ...] = ()  # one for each group taken
    weights: tuple[Lanes, ...] = ()  # of each two of those together, which fit a lane
    suits: Lanes = spread(0)  # of those groups, as a key holds them
    chance: Lanes = spread(0)  # of winning the last trick that has its group

    @classmethod
    def of(cls, fields: Fields, trick: int, aside: Aside) -> "Start":
        start = cls(next(fields), _next_of(Stock, fields), aside)
        if trick == 0:
            return start
        ranks = tuple(next(fields) for _ in range(trick))
        weights = tuple(next(fields) for _ in range(0, trick, 2))
        return start._replace(ranks=ranks, weights=weights, suits=next(fields), chance=next(fields))

    def fields(self) -> list[Lanes]:
        of_groups = [*self.ranks, *self.weights, self.suits, self.chance] if self.ranks else []
        return [self.hand, *self.stock, *of_groups]

    @property
    def trick(self) -> int:
        """The first trick that has no group yet."""
        return len(self.ranks)

    def with_group(self, rank: Lanes, suit: Lanes, worth: Worth, left: Stock) -> "Start":
        """The start with one more group, which leaves this stock."""
        weights = (
            (self.weights[0] + worth.weight,) if self.trick == 1 else (*self.weights, worth.weight)
        )
        suits = self.suits | suit_key(self.trick, suit)
        return Start(self.hand, left, self.aside, (*self.ranks, rank), weights, suits, worth.chance)


_LONGEST_START = Start.of(repeat(spread(0)), 2, Aside(spread(0), spread(0)))
_ASIDE_ROW = len(_LONGEST_START.fields()) + len(Strong._fields)
_ROWS = _ASIDE_ROW + len(Aside._fields)

WORK = np.dtype(
    [
        ("lists", np.uint16, (STAGES, _ROWS, _CAPACITY)),
        ("surveys", SURVEYS),
        # By hand:
        ("hopes", np.int64, (BLOCK, 2)),  # see `Search.hopes`
        ("is_wanted", np.uint16, (BLOCK,)),
        ("room", np.uint16, (3, 2, BLOCK)),  # see `_find_room`
        # The claims that FINISH made in its last turn:
        ("claimed_keys", np.int64, (_LONGEST_TURN,)),
        ("claimed_hands", np.uint16, (_LONGEST_TURN,)),
        ("lengths", np.int64, (STAGES,)),  # of the lists
        ("has_asides", np.int64),  # Either every start in the lists has one, or none has.
    ]
)


class Search(NamedTuple):
    """Traced code sees its two records as a `View`."""

    lookup: Record
    weights: Weights
    work: Record

    @property
    def has_asides(self) -> Lanes:
        flag: Lanes = self.work.has_asides.read()
        return flag != 0

    def add(self, stage: int, keep: Lanes, start: Start, *own_fields: Lanes) -> None:
        rows, length = self.work.lists[stage], self.work.lengths[stage].read()
        fields = [*start.fields(), *own_fields]
        self.work.lengths[stage].write(rows.store_kept(length, keep, fields))
        with only_if(self.has_asides):
            rows.window(_ASIDE_ROW, len(start.aside)).store_kept(length, keep, start.aside)

    def add_all(self, stage: int, present: Lanes, start: Start, *own_fields: Lanes) -> None:
        """The lanes that are present come first, so none has to move."""
        rows, length = self.work.lists[stage], self.work.lengths[stage].read()
        for row, field in enumerate([*start.fields(), *own_fields]):
            rows[row].store(length, field)
        with only_if(self.has_asides):
            for row, field in enumerate(start.aside, _ASIDE_ROW):
                rows[row].store(length, field)
        self.work.lengths[stage].write(length + how_many(present))

    def hand(self, start: Start) -> SurveyedHand:
        return SurveyedHand(self.work.surveys, start.hand)

    def hopes(self, start: Start) -> View:
        """Eight words on the start's hand, which are neighbours so that one look-up serves.

        word  0 .. 3                  4 .. 6
              the highest key so far  by trick, the quarters that weak groups could add from it on
        """
        words: View = self.work.hopes.as_words()
        return words[start.hand]

    def worth(self, start: Start, rank: Lanes, honours: Lanes | int = 0) -> Worth:
        """That of the start's next group."""
        return self.weights.worth(self.hand(start), start.trick, rank, start.chance, honours)

    def ceilings(self, start: Start, first_trick: int, ranks: Sequence[Lanes]) -> list[Lanes]:
        """The most that some tricks can weigh, if their groups have at most these ranks."""
        by_trick = enumerate(ranks, first_trick)
        return [self.weights.ceiling(self.hand(start), trick, rank) for trick, rank in by_trick]


# Step 1: each hand becomes a start with no groups.


def _whole_hands(hands: View, first: Lanes) -> Start:
    numbers = lowest(first + lane_numbers(), hands.shape[0] - 1)
    return Start(numbers, Stock.of(load_hands(hands, first)), Aside(spread(0), spread(0)))


def _are_wanted(work: View, hands: View, first: Lanes) -> Lanes:
    return (first + lane_numbers() < hands.shape[0]) & (work.is_wanted.load(first) != 0)


@traced
def _find_room(search: Search, hands: View, first: Lanes) -> None:
    """The most that weak groups can add from each trick on: up to the third, and in the fourth.

    Whatever a start can make, its whole hand can make too. So this bounds all the hand's starts.
    """
    lookup, start = search.lookup, _whole_hands(hands, first)
    top = stocks.next_weak(lookup, start.stock, Untried.every()).group.rank
    for trick in range(3):
        fourth = stocks.fourth_bound(lookup, start.stock, trick, top).rank
        ranks = [top, *stocks.middle_bounds(lookup, start.stock, trick, top)]
        ranks.append(lowest(fourth, strongest_fourth(lookup, top)))
        *up_to_third, in_fourth = search.ceilings(start, trick, ranks)
        for part, ceilings in enumerate((up_to_third, [in_fourth])):
            search.work.room[trick, part].store(first, quarters_of(ceilings))


@traced
def _begin(search: Search, hands: View, first: Lanes) -> None:
    keep, start = _are_wanted(search.work, hands, first), _whole_hands(hands, first)
    with only_if(as_bits(keep) != 0):
        _put_room_with_hopes(search, first)
        strong = stocks.strong_groups(search.lookup, start.stock)
        with only_if(search.has_asides):
            search.add(SET_ASIDE, keep & strong.exist, start, *strong)
        with only_if(~search.has_asides):
            search.add(STRONG, keep & strong.exist, start, *strong)
            search.add(SCREEN, keep, start)


def _put_room_with_hopes(search: Search, first: Lanes) -> None:
    """A fourth that is set aside takes the place of a weak one."""
    is_fourth_weak, room = spread(search.work.has_asides.read()) == 0, []
    for trick in range(3):
        up_to_third, in_fourth = (search.work.room[trick, part].load(first) for part in range(2))
        room.append(up_to_third + where(is_fourth_weak, in_fourth))
    search.work.hopes.store_rows(first, range(_KEY_WORDS, 2 * _KEY_WORDS), [*room, 0])


def _go_on(search: Search, present: Lanes, start: Start, strong: Strong) -> None:
    """A start's next group is one of these strong ones, or else all its other groups are weak."""
    search.add(STRONG + start.trick, present & strong.exist, start, *strong)
    search.add_all(SCREEN + start.trick, present, start)


def _set_aside(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    """Rule 7: a free fourth may be any strong group, so each in turn is taken out first."""
    chosen, untried = _next_of(Strong, fields).pop_highest()
    search.add(SET_ASIDE, present & untried.exist, start, *untried)
    step = stocks.take_strong(search.lookup, start.stock, chosen)
    weight = _most_as_fourth(search, start, step.rank)
    rest = start._replace(stock=step.left, aside=Aside(step.rank, weight))
    _go_on(search, present, rest, stocks.strong_groups(search.lookup, step.left))


def _most_as_fourth(search: Search, start: Start, rank: Lanes) -> Lanes:
    """Where honours count, only the spare is in doubt, so this is tighter than a ceiling."""
    hand = search.hand(start)
    if search.weights.rises:
        return search.weights.ceiling(hand, FOURTH, rank)
    honours = stocks.honours_aside(search.lookup, rank)
    both = (search.weights.worth(hand, FOURTH, rank, spread(0), honours + n) for n in (0, 1))
    return highest(*(worth.weight for worth in both))


# Step 2: take strong groups, every way (rule 4).


def _take_strong(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    chosen, untried = _next_of(Strong, fields).pop_lowest()
    step = stocks.take_strong(search.lookup, start.stock, chosen)
    worth = search.worth(start, step.rank)
    search.add(STRONG + start.trick, present & untried.exist, start, *untried)
    longer = start.with_group(step.rank, step.suit, worth, step.left)
    if longer.trick == FOURTH:
        search.add_all(FINISH, present, longer, *_fourths_to_try(search, longer))
    else:
        strong = stocks.strong_groups(search.lookup, step.left).within(step.allowed)
        _go_on(search, present, longer, strong)


# Step 3: drop the starts that even their whole hand's weak groups could not save (rule 5).


def _screen(search: Search, present: Lanes, start: Start, _fields: Fields) -> None:
    best, *room = search.hopes(start).read_words(4, QUARTER_WORD)
    keep = present & (quarters_of([*start.weights, start.aside.weight]) + room[start.trick] >= best)
    search.add(WEAK + start.trick, keep, start, *Untried.every())


# Step 4: take weak groups from the best down, while a bound leaves hope (rule 5).


def _take_weak(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    best = search.hopes(start).read_words(_KEY_WORDS)
    group, exists, is_sequence = stocks.next_weak(
        search.lookup, start.stock, _next_of(Untried, fields)
    )
    worth, left = search.worth(start, group.rank), stocks.take_weak(start.stock, group)
    middle = stocks.middle_bounds(search.lookup, start.stock, start.trick, group.rank)
    fourth, in_fourth, is_left = _hope_for_fourth(search, start, group.rank, left)
    ceilings = [worth.ceiling, *search.ceilings(start, start.trick + 1, middle), in_fourth]
    most = key_of(
        [*start.weights, *ceilings], [*start.ranks, group.rank, *middle, fourth], BEST_SUITS
    )
    # The bound falls with the group's rank. So once it fails, no later group needs a try.
    hopeful = present & exists & is_higher(most, best)
    goes_on, longer = hopeful & ~is_sequence, start.with_group(group.rank, group.suit, worth, left)
    if longer.trick == FOURTH:
        search.add(FINISH, goes_on, longer, *_fourths_to_try(search, longer))
        if search.weights.rises:  # A claim that reaches the bound beats all that would follow.
            hopeful &= ~(goes_on & is_left)
    else:
        search.add(WEAK + longer.trick, goes_on, longer, *Untried.up_to(group))
    search.add(WEAK + start.trick, hopeful, start, *Untried.after(group))


def _hope_for_fourth(search: Search, start: Start, limit: Lanes, left: Stock) -> list[Lanes]:
    """Its highest rank and weight after a next group of at most `limit`. Can `left` reach them?"""

    def if_weak() -> list[Lanes]:
        group = stocks.fourth_bound(search.lookup, start.stock, start.trick, limit)
        rank = lowest(group.rank, strongest_fourth(search.lookup, limit))
        return [rank, *search.ceilings(start, FOURTH, [rank]), stocks.can_make(left, group)]

    return either(search.has_asides, lambda: [*start.aside, spread(0) == 0], if_weak)


# Step 5: the last four cards are the fourth group, and that makes a claim (rules 1, 2 and 6).


def _fourths_to_try(search: Search, start: Start) -> list[Lanes]:
    return [] if search.weights.rises else [stocks.suited_spares(start.stock)]


def _finish(search: Search, present: Lanes, start: Start, fields: Fields) -> list[Lanes]:
    """Returns the claims' keys, which are 0 where there is no claim."""

    def from_the_stock() -> list[Lanes]:
        most = strongest_fourth(search.lookup, start.ranks[2])
        if search.weights.rises:
            return [lowest(stocks.best_rank(search.lookup, start.stock), most), present]
        rank, is_possible = _next_fourth(search, present, start, next(fields))
        return [rank, present & is_possible & (rank <= most)]

    rank, keep = either(search.has_asides, lambda: [start.aside.rank, present], from_the_stock)
    honours = honours_in(start.stock.counts) + stocks.honours_aside(search.lookup, start.aside.rank)
    weight = search.worth(start, rank, honours).weight
    key = key_of([*start.weights, weight], [*start.ranks, rank], start.suits)
    return [where(keep, word) for word in key]


def _next_fourth(
    search: Search, present: Lanes, start: Start, spares: Lanes
) -> tuple[Lanes, Lanes]:
    """Rule 6: the rank of three in one suit beside each spare in turn, and then of mixed suits.

    A group has the rank of its best triple, so one under the mixed rank is not possible.
    """
    spare, mixed = lowest_of(spares), stocks.mixed_rank(search.lookup, start.stock)
    search.add(FINISH, present & (spare != 0), start, spares ^ spare)
    rank = where(spare != 0, stocks.suited_rank(search.lookup, start.stock, spare), mixed)
    return rank, rank >= mixed


@inline
def _raise_bests(work: Record, count: int) -> None:
    for place in range(count):
        hand, key = work.claimed_hands[unsigned(place)], work.claimed_keys[unsigned(place)]
        work.hopes[hand, _BEST_KEY] = max(work.hopes[hand, _BEST_KEY], key)


@unless_rising
def _check_claims(
    _weights: Weights, lookup: Record, work: Record, hands: Array, count: int
) -> None:
    _raise_bests_if_real(lookup, work, hands, count)


@shared
def _raise_bests_if_real(lookup: Record, work: Record, hands: Array, count: int) -> None:
    """A claim counts only if some suiting has exactly its ranks (rule 6)."""
    for place in range(count):
        hand, key = work.claimed_hands[unsigned(place)], work.claimed_keys[unsigned(place)]
        if key > work.hopes[hand, _BEST_KEY] and real_partition(lookup, hands[hand], key, True)[0]:
            work.hopes[hand, _BEST_KEY] = key | BEST_SUITS


# Taking turns.


def _load(
    search: Search, stage: int, trick: int, at: Lanes, end: Lanes
) -> tuple[Lanes, Start, Fields]:
    """Lanes past the end of the list are not present. They hold zeros, which index safely."""
    rows = search.work.lists[stage]
    fields = iter([rows[row].load(at) for row in range(_ASIDE_ROW)])
    aside = either(
        search.has_asides,
        lambda: [rows[row].load(at) for row in range(_ASIDE_ROW, _ROWS)],
        lambda: [spread(0) for _ in Aside._fields],
    )
    return lane_numbers() < end - at, Start.of(fields, trick, Aside(*aside)), fields


@traced
def _clear_after(work: View, stage: Lanes, end: Lanes) -> None:
    for row in range(_ROWS):
        work.lists[stage, row].store(end, 0)


def _stepping(*stages: tuple[int, Callable[[Search, Lanes, Start, Fields], None], int]) -> Any:
    """A traced function that does one of some stages on the WIDTH starts from `at`, up to `end`.

    Each stage is given as its number, its function and its trick.
    """

    def step_stage(search: Search, stage: Lanes, at: Lanes, end: Lanes) -> None:
        for number, step, trick in stages:
            with only_if(stage == number):
                step(search, *_load(search, number, trick, at, end))

    return traced(step_stage)


_step_screen = _stepping(*((SCREEN + trick, _screen, trick) for trick in range(3)))
_step_strong = _stepping(
    (SET_ASIDE, _set_aside, 0), *((STRONG + trick, _take_strong, trick) for trick in range(3))
)
_step_weak = _stepping(*((WEAK + trick, _take_weak, trick) for trick in range(3)))


@traced
def _step_finish(search: Search, first: Lanes, at: Lanes, end: Lanes) -> None:
    present, start, fields = _load(search, FINISH, FOURTH, at, end)
    keys = _finish(search, present, start, fields)
    search.work.claimed_keys.store_rows(at - first, range(4), keys)
    search.work.claimed_hands.store(at - first, start.hand)


# A turn goes from `first` to `end` in a stage's list. These are apart so that several cores can
# compile them.


@shared
def _screen_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _step_screen(search, stage, at, end)


@shared
def _strong_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _step_strong(search, stage, at, end)


@shared
def weak_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _step_weak(search, stage, at, end)


@shared
def _finish_turn(search: Search, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _step_finish(search, first, at, end)


@shared
def _find_all_room(search: Search, hands: Array) -> None:
    for first in range(0, len(hands), WIDTH):
        _find_room(search, hands, first)


@shared
def _begin_some(search: Search, hands: Array, start: int) -> None:
    for first in range(start, min(start + _NEW_HANDS, len(hands)), WIDTH):
        _begin(search, hands, first)


# Strong groups need no bound. After them, the starts nearest to a claim go first, because a high
# best key lets the bounds drop more of the others.
_BY_URGENCY = (
    *(SET_ASIDE, STRONG, STRONG + 1, STRONG + 2, FINISH),
    *(WEAK + 2, SCREEN + 2, WEAK + 1, SCREEN + 1, WEAK, SCREEN),
)


@inline
def _next_stage(lengths: Array, to_the_end: bool) -> int:
    """The stage to go next, or -1 when none is worth it. No order changes the answer.

    No list can overflow. A turn takes at most _TURN starts. For each, it puts back at most one, and
    adds at most one to each later list; it may write WIDTH places beyond those. So a turn is safe
    if no later list is crowded, and that holds both when none is and for the last one that is.
    New hands begin only when every list is short.
    """
    longest = 0
    for stage in range(STAGES):
        longest = max(longest, lengths[stage])
    if longest > _CROWDED:
        return _last_with(lengths, _CROWDED + 1)
    for stage in _BY_URGENCY:
        if lengths[stage] >= (_WORTH_A_TURN if stage >= SCREEN else 1):
            return stage
    # Only short lists are left, and the longest wastes the fewest lanes.
    return _last_with(lengths, longest) if to_the_end and longest > 0 else -1


@inline
def _last_with(lengths: Array, least: int) -> int:
    stage = STAGES - 1
    while lengths[stage] < least:
        stage -= 1
    return stage


@inline
def _want_all(weights: Weights, work: Record, hands: Array) -> None:
    survey(weights, hands, work.surveys)
    for hand in range(len(hands)):
        work.is_wanted[hand] = True


@inline
def _take_turn(search: Search, stage: int, hands: Array, check: bool) -> None:
    lookup, weights, work = search
    end = work.lengths[stage]
    count = min(end, _TURN)
    if stage >= SCREEN and count > WIDTH:
        count -= count % WIDTH
    if count % WIDTH:
        _clear_after(work, stage, end)
    # What a turn puts back is written over what it has read, and never gets ahead of that.
    first = work.lengths[stage] = end - count
    if stage < SCREEN:
        _strong_turn(search, stage, first, end)
    elif stage < WEAK:
        _screen_turn(Search(lookup, NO_WEIGHTS, work), stage, first, end)
    elif stage < FINISH:
        weak_turn(search, stage, first, end)
    else:
        _finish_turn(search, first, end)
        if check:
            _check_claims(weights, lookup, work, hands, count)
        else:
            _raise_bests(work, count)


@inline
def _take_turns(search: Search, hands: Array, check: bool, to_the_end: bool) -> None:
    while True:
        stage = _next_stage(search.work.lengths, to_the_end)
        if stage < 0:
            return
        _take_turn(search, stage, hands, check)


@shared
def _find_keys(lookup: Record, weights: Weights, work: Record, hands: Array, check: bool) -> None:
    """Do steps 1 to 5 for the hands that are wanted."""
    search = Search(lookup, weights, work)
    if not check:
        _find_all_room(search, hands)
    for stage in range(STAGES):
        work.lengths[stage] = 0
    for hand in range(len(hands)):
        work.hopes[hand, _BEST_KEY] = 0
    # Starts with a free fourth set aside go first, as the best claim is usually one of theirs.
    for has_asides in (True, False):
        if is_fourth_free(lookup) or not has_asides:
            work.has_asides = has_asides
            for first in range(0, len(hands), _NEW_HANDS):
                _begin_some(Search(lookup, NO_WEIGHTS, work), hands, first)
                _take_turns(search, hands, check, first + _NEW_HANDS >= len(hands))


# Step 6: deal out the best claim's cards (rule 3), and check that they make its ranks (rule 6).


@inline
def search_block(
    lookup: Record, weights: Weights, work: Record, hands: Array, best: Splits
) -> None:
    """Find the best partitions of up to BLOCK hands, and leave their surveys in `work`.

    The few hands whose best claim turns out false are searched again, with every claim checked.
    """
    _want_all(weights, work, hands)
    _find_keys(lookup, weights, work, hands, False)
    _deal_all_out(lookup, work, hands, best, not rises(weights))
    _search_wanted_again(weights, lookup, work, hands, best)


@shared
def _deal_all_out(lookup: Record, work: Record, hands: Array, best: Splits, check: bool) -> None:
    for first in range(0, len(hands), WIDTH):
        _deal_out(lookup, work, hands, best, check, first)


@traced
def _deal_out(lookup: View, work: View, hands: View, best: Any, check: Lanes, first: Lanes) -> None:
    keys = work.hopes.window(0, hands.shape[0]).load_rows(first, range(_KEY_WORDS))
    groups, ranks = deal_out(lookup, load_hands(hands, first), keys)
    words = [word for group in groups for word in words_of_suits(group)]
    best.masks.store_rows(first, range(16), words)
    best.ranks.store_rows(first, range(4), ranks)
    with only_if(check != 0):
        work.is_wanted.store(first, where(is_stronger(lookup, groups, ranks), 1))


@unless_rising
def _search_wanted_again(
    weights: Weights, lookup: Record, work: Record, hands: Array, best: Splits
) -> None:
    _find_keys(lookup, weights, work, hands, True)
    _suit_wanted(lookup, work, hands, best)


@shared
def _suit_wanted(lookup: Record, work: Record, hands: Array, best: Splits) -> None:
    for hand in range(len(hands)):
        if work.is_wanted[hand]:
            partition = real_partition(lookup, hands[hand], work.hopes[hand, _BEST_KEY], False)
            store(partition, best.masks[hand], best.ranks[hand])


@kernel
def search_rows(lookup: Record, weights: Weights, work: Record, hands: Array, best: Splits) -> None:
    for first in range(0, len(hands), BLOCK):
        rows = slice(first, first + BLOCK)
        search_block(lookup, weights, work, hands[rows], Splits(best.masks[rows], best.ranks[rows]))


def search_pruned(lookup: Record, weights: Weights, hands: Array) -> Splits:
    """The best partition of each hand."""
    best = Splits.empty(len(hands))
    search_rows(lookup, weights, scratch_record(WORK), np.ascontiguousarray(hands), best)
    return best


@kernel
def _score_rows(
    lookup: Record, weights: Weights, work: Record, hands: Array, ranks: Array, scores: Array
) -> None:
    for first in range(0, len(hands), BLOCK):
        block = hands[first : first + BLOCK]
        _want_all(weights, work, block)
        _find_keys(lookup, weights, work, block, False)
        for hand in range(len(block)):
            row, key = unsigned(first + hand), work.hopes[hand, _BEST_KEY]
            scores[row] = key >> SCORE_SHIFT
            for trick in range(4):
                ranks[row, trick] = rank_in_key(key, trick)


def search_scores(lookup: Record, weights: Weights, hands: Array) -> tuple[Array, Array]:
    """Each best partition's ranks and score, without step 6. Only rising weights can do without."""
    assert weights.rises
    ranks, scores = np.empty((len(hands), 4), np.int16), np.empty(len(hands), np.int64)
    _score_rows(lookup, weights, scratch_record(WORK), hands, ranks, scores)
    return ranks, scores
