r"""The pruned search. Its steps and rules have the numbers that docs/method.md gives them.

A *start* is a hand with up to three groups taken, in descending rank. Starts wait in lists, one for
each *stage*. A stage takes WIDTH of them at a time, from any hands of a block, a start to a lane.
It does the same in every lane, and passes on those that go further. So nothing branches on a card.

    step 1    WHOLE, or SET_ASIDE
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
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from hazari._compiler.lanes import (
    WIDEST,
    WIDTH,
    Lanes,
    as_bits,
    highest,
    lane_numbers,
    lowest,
    spread,
    where,
)
from hazari._compiler.marks import inline, kernel, shared, traced
from hazari._compiler.tracing import View, only_if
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
from hazari._kernels.odds.predict import BLOCK, NOTES
from hazari._kernels.search import stock as stocks
from hazari._kernels.search.partitions import store
from hazari._kernels.search.stock import Stock, Strong, WeakGroup
from hazari._kernels.search.suiting import deal_out, is_stronger, real_partition
from hazari._kernels.search.weights import (
    NotedHand,
    Weights,
    honours_in,
    note,
    rises,
    unless_rising,
)

# Stage STRONG + n is for trick n, and so on. A stage adds to its own list, and to later ones only.
WHOLE, SET_ASIDE, STRONG, SCREEN, WEAK, FINISH, STAGES = 0, 1, 2, 5, 8, 11, 12

_TURN = 128  # the most starts that a stage takes before the next stage is chosen
_CAPACITY = 8 * BLOCK + WIDEST  # `_next_stage` proves that any size from 2 * BLOCK up is enough.
_MOST_FIELDS = 20  # Two more rows hold an `Aside`, but only under a free fourth.

WORK = np.dtype(
    [
        ("lists", np.uint16, (STAGES, _MOST_FIELDS + 2, _CAPACITY)),
        ("notes", NOTES),
        # By hand:
        ("best", np.int64, (BLOCK,)),  # the highest key so far
        ("is_wanted", np.uint16, (BLOCK,)),
        ("room", np.uint16, (3, BLOCK, 2)),  # see `_note_room`
        # The claims that FINISH made in its last turn:
        ("claimed_keys", np.int64, (_TURN,)),
        ("claimed_hands", np.uint16, (_TURN,)),
        ("lengths", np.int64, (STAGES,)),  # of the lists
    ]
)

Fields = Iterator[Lanes]


class Aside(NamedTuple):
    """A free fourth's triple, if it was taken out before the other groups."""

    rank: Lanes  # 0 if none was
    weight: Lanes  # the most that it can have

    @property
    def exists(self) -> Lanes:
        return self.rank != 0


class Start(NamedTuple):
    """In a list, each start is a column, and each field a row. With two groups taken:

    row   0     1 .. 4   5 .. 7   8       9      10 11    12 13   14 .. 19   20 21
          hand  suits    counts   chance  suits  weights  ranks   the rest   aside
                `---- stock ---'

    The rest are the stage's own: the strong groups yet to try, or the weak one that was tried last.
    """

    hand: Lanes  # its number in the block
    stock: Stock  # seven fields
    chance: Lanes  # of winning the last trick that has its group
    suits: Lanes  # of the groups taken, as a key holds them
    weights: tuple[Lanes, ...]  # a field for each group taken
    ranks: tuple[Lanes, ...]  # likewise
    aside: Aside

    @classmethod
    def of(cls, fields: Fields, trick: int, aside: Aside) -> "Start":
        hand, stock, chance, suits = next(fields), Stock(*islice(fields, 7)), *islice(fields, 2)
        weights, ranks = tuple(islice(fields, trick)), tuple(islice(fields, trick))
        return cls(hand, stock, chance, suits, weights, ranks, aside)

    def fields(self) -> list[Lanes]:
        return [self.hand, *self.stock, self.chance, self.suits, *self.weights, *self.ranks]

    @property
    def trick(self) -> int:
        """The first trick that has no group yet."""
        return len(self.ranks)


class Search(NamedTuple):
    lookup: View
    weights: Weights
    work: View

    @property
    def is_fourth_free(self) -> Lanes:
        return self.lookup.fourth_allowance.read() != 0

    def add(self, stage: int, keep: Lanes, start: Start, *own_fields: Lanes) -> None:
        rows, length = self.work.lists[stage], self.work.lengths[stage].read()
        self.work.lengths[stage].write(
            rows.store_kept(length, keep, [*start.fields(), *own_fields])
        )
        with only_if(self.is_fourth_free):
            rows.window(_MOST_FIELDS, 2).store_kept(length, keep, start.aside)

    def hand(self, start: Start) -> NotedHand:
        return NotedHand(self.work.notes, start.hand)

    def best_key(self, start: Start) -> View:
        """The highest key so far of the start's hand, as four words."""
        return self.work.best.as_words()[start.hand]

    def extended(self, start: Start, rank: Lanes, suit: Lanes, left: Stock) -> Start:
        """The start with one more group, which leaves this stock."""
        weight, chance = self.weights.worth(self.hand(start), start.trick, rank, start.chance)
        return start._replace(
            stock=left,
            chance=chance,
            suits=start.suits | suit_key(start.trick, suit),
            weights=(*start.weights, weight),
            ranks=(*start.ranks, rank),
        )

    def ceilings(self, start: Start, last_ranks: Sequence[Lanes]) -> list[Lanes]:
        """The most that the last tricks can weigh, if their groups have at most these ranks."""
        by_trick = enumerate(last_ranks, 4 - len(last_ranks))
        return [
            self.weights.ceiling(self.hand(start), *trick_and_rank) for trick_and_rank in by_trick
        ]


# Step 1: each hand becomes a start with no groups.


@traced
def _begin(search: Search, hands: View, first: Lanes) -> None:
    numbers, last, zero = first + lane_numbers(), hands.shape[0] - 1, spread(0)
    keep = (numbers <= last) & (search.work.is_wanted.load(first) != 0)
    with only_if(as_bits(keep) != 0):
        stock = Stock.of(load_hands(hands, first))
        start = Start(lowest(numbers, last), stock, zero, zero, (), (), Aside(zero, zero))
        _note_room(search, start, first)
        search.add(WHOLE, keep, start)
        with only_if(search.is_fourth_free):
            strong = stocks.strong_groups(search.lookup, stock)
            search.add(SET_ASIDE, keep & strong.exist, start, *strong)


def _note_room(search: Search, start: Start, first: Lanes) -> None:
    """The most that weak groups can add from each trick on: up to the third, and in the fourth.

    Whatever a start can make, its whole hand can make too. So this bounds all the hand's starts.
    """
    top = stocks.next_weak(search.lookup, start.stock, stocks.above_every_weak_group()).group.rank
    for trick in range(3):
        ranks = [top, *stocks.weak_bounds(search.lookup, start.stock, trick, top)]
        *up_to_third, fourth = search.ceilings(start, ranks)
        search.work.room[trick].store_rows(first, range(2), [quarters_of(up_to_third), fourth])


def _go_on(search: Search, keep: Lanes, start: Start, strong: Strong) -> None:
    """A start's next group is one of these strong ones, or else all its other groups are weak."""
    search.add(STRONG + start.trick, keep & strong.exist, start, *strong)
    search.add(SCREEN + start.trick, keep, start)


def _keep_whole(search: Search, present: Lanes, start: Start, _fields: Fields) -> None:
    _go_on(search, present, start, stocks.strong_groups(search.lookup, start.stock))


def _set_aside(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    """Rule 7: a free fourth may be any strong group, so each in turn is taken out first."""
    chosen, untried = Strong(*islice(fields, 6)).pop_highest()
    search.add(SET_ASIDE, present & untried.exist, start, *untried)
    step = stocks.take_strong(search.lookup, start.stock, chosen)
    weight = _most_as_fourth(search, start, step.rank)
    rest = start._replace(stock=step.left, aside=Aside(step.rank, weight))
    _go_on(search, present, rest, stocks.strong_groups(search.lookup, step.left))


def _most_as_fourth(search: Search, start: Start, rank: Lanes) -> Lanes:
    """This is tighter than a ceiling, as only the spare is in doubt: it is an honour or not."""
    hand, honours = search.hand(start), stocks.honours_aside(search.lookup, rank)
    either = (search.weights.worth(hand, FOURTH, rank, spread(0), honours + n) for n in (0, 1))
    return highest(*(worth.weight for worth in either))


# Step 2: take strong groups, every way (rule 4).


def _take_strong(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    chosen, untried = Strong(*islice(fields, 6)).pop_lowest()
    search.add(STRONG + start.trick, present & untried.exist, start, *untried)
    step = stocks.take_strong(search.lookup, start.stock, chosen)
    longer = search.extended(start, step.rank, step.suit, step.left)
    if longer.trick == FOURTH:
        _add_to_finish(search, present, longer)
    else:
        strong = stocks.strong_groups(search.lookup, step.left).within(step.allowed)
        _go_on(search, present, longer, strong)


# Step 3: drop the starts that even their whole hand's weak groups could not save (rule 5).


def _screen(search: Search, present: Lanes, start: Start, _fields: Fields) -> None:
    up_to_third, fourth = search.work.room[start.trick, start.hand].read_words(2)
    fourth = where(start.aside.exists, start.aside.weight, fourth)
    most = quarters_of([*start.weights, fourth]) + up_to_third
    keep = present & (most >= search.best_key(start)[QUARTER_WORD].read())
    search.add(WEAK + start.trick, keep, start, *stocks.above_every_weak_group())


# Step 4: take weak groups from the best down, while a bound leaves hope (rule 5).


def _take_weak(search: Search, present: Lanes, start: Start, fields: Fields) -> None:
    last_tried = WeakGroup(*islice(fields, 4))
    group, exists, is_sequence = stocks.next_weak(search.lookup, start.stock, last_tried)
    longer = search.extended(start, group.rank, group.suit, stocks.take_weak(start.stock, group))
    # The bound falls with the group's rank. So once it fails, no later group needs a try.
    hopeful = is_higher(_most_from(search, start, longer), search.best_key(start).read_words(4))
    hopeful &= present & exists
    search.add(WEAK + start.trick, hopeful, start, *group)
    if longer.trick == FOURTH:
        _add_to_finish(search, hopeful & ~is_sequence, longer)
    else:
        search.add(
            WEAK + longer.trick, hopeful & ~is_sequence, longer, *stocks.and_its_equals(group)
        )


def _most_from(search: Search, start: Start, longer: Start) -> list[Lanes]:
    """No key is higher, if the start's next group is the weak one in `longer`, or a lower one."""
    rank, weight = longer.ranks[-1], longer.weights[-1]
    if not search.weights.rises:
        weight = search.weights.ceiling(search.hand(start), start.trick, rank)
    later = stocks.weak_bounds(search.lookup, start.stock, start.trick, rank)
    ranks, weights = (
        [*longer.ranks, *later],
        [*start.weights, weight, *search.ceilings(start, later)],
    )
    ranks[FOURTH] = where(start.aside.exists, start.aside.rank, ranks[FOURTH])
    weights[FOURTH] = where(start.aside.exists, start.aside.weight, weights[FOURTH])
    return key_of(weights, ranks, BEST_SUITS)


# Step 5: the last four cards are the fourth group, and that makes a claim (rules 1, 2 and 6).


def _add_to_finish(search: Search, keep: Lanes, start: Start) -> None:
    spares = [] if search.weights.rises else [stocks.suited_spares(start.stock)]
    search.add(FINISH, keep, start, *spares)


def _finish(search: Search, present: Lanes, start: Start, fields: Fields) -> list[Lanes]:
    """Returns the claims' keys, which are 0 where there is no claim."""
    most = start.ranks[2] + search.lookup.fourth_allowance.read()
    if search.weights.rises:
        rank, keep = lowest(stocks.best_rank(search.lookup, start.stock), most), present
    else:
        rank, is_possible = _next_fourth(search, present, start, next(fields))
        keep = present & is_possible & (rank <= most)
    rank = where(start.aside.exists, start.aside.rank, rank)
    honours = honours_in(start.stock.counts) + stocks.honours_aside(search.lookup, start.aside.rank)
    weight, _ = search.weights.worth(search.hand(start), FOURTH, rank, start.chance, honours)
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
        work.best[hand] = max(work.best[hand], key)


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
        if key > work.best[hand] and real_partition(lookup, hands[hand], key, True)[0]:
            work.best[hand] = key | BEST_SUITS


# Running the stages.


def _load(
    search: Search, stage: int, trick: int, at: Lanes, end: Lanes
) -> tuple[Lanes, Start, Fields]:
    """Lanes past the end of the list are not present. They hold zeros, which index safely."""
    present, rows = lane_numbers() < end - at, search.work.lists[stage]
    fields = iter([where(present, rows[row].load(at)) for row in range(_MOST_FIELDS)])
    # Rows that were never written are very slow to read, so then the first two stand in for them.
    asides = rows.window(where(search.is_fourth_free, _MOST_FIELDS), 2)
    aside = Aside(*(where(present & search.is_fourth_free, asides[row].load(at)) for row in (0, 1)))
    return present, Start.of(fields, trick, aside), fields


def _running(*stages: tuple[int, Callable[[Search, Lanes, Start, Fields], None], int]) -> Any:
    """A traced function that runs one of some stages on the WIDTH starts from `at`, up to `end`.

    Each stage is given as its number, its function and its trick.
    """

    def run_stage(search: Search, stage: Lanes, at: Lanes, end: Lanes) -> None:
        for number, run, trick in stages:
            with only_if(stage == number):
                run(search, *_load(search, number, trick, at, end))

    return traced(run_stage)


_run_unweighed = _running(
    (WHOLE, _keep_whole, 0), *((SCREEN + trick, _screen, trick) for trick in range(3))
)
_run_strong = _running(
    (SET_ASIDE, _set_aside, 0), *((STRONG + trick, _take_strong, trick) for trick in range(3))
)
_run_weak = _running(*((WEAK + trick, _take_weak, trick) for trick in range(3)))


@traced
def _run_finish(search: Search, first: Lanes, at: Lanes, end: Lanes) -> None:
    present, start, fields = _load(search, FINISH, FOURTH, at, end)
    keys = _finish(search, present, start, fields)
    search.work.claimed_keys.store_rows(at - first, range(4), keys)
    search.work.claimed_hands.store(at - first, start.hand)


# A turn goes from `first` to `end` in a stage's list. These are apart so that several cores can
# compile them.


@shared
def _unweighed_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _run_unweighed(search, stage, at, end)


@shared
def _strong_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _run_strong(search, stage, at, end)


@shared
def _weak_turn(search: Search, stage: int, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _run_weak(search, stage, at, end)


@shared
def _finish_turn(search: Search, first: int, end: int) -> None:
    for at in range(first, end, WIDTH):
        _run_finish(search, first, at, end)


@shared
def _begin_all(search: Search, hands: Array) -> None:
    for first in range(0, len(hands), WIDTH):
        _begin(search, hands, first)


# Strong groups need no bound. After them, the starts nearest to a claim go first, because a high
# best key lets the bounds drop more of the others. New starts come last, those with a fourth set
# aside before the whole hands.
_BY_URGENCY = (
    *(STRONG, STRONG + 1, STRONG + 2, FINISH),
    *(WEAK + 2, SCREEN + 2, WEAK + 1, SCREEN + 1, WEAK, SCREEN, SET_ASIDE, WHOLE),
)


@inline
def _next_stage(lengths: Array) -> int:
    """The stage to run next, or -1 when all lists are empty. No order changes the answer.

    No list can overflow. A turn takes at most _TURN starts. For each, it puts back at most one, and
    adds at most one to each later list; it may write WIDTH places beyond those. So a turn is safe
    if no later list is crowded, and that holds both when none is and for the last one that is.
    """
    for stage in range(STAGES - 1, -1, -1):
        if lengths[stage] > _CAPACITY - _TURN - WIDEST:
            return stage
    for stage in _BY_URGENCY:
        if lengths[stage] >= _fewest_for(stage):
            return stage
    longest = WEAK  # Only short lists are left, and the longest wastes the fewest lanes.
    for stage in range(WEAK, STAGES):
        if lengths[stage] > lengths[longest]:
            longest = stage
    return longest if lengths[longest] > 0 else -1


@inline
def _fewest_for(stage: int) -> int:
    """Weak steps are dear, so they wait for enough starts to fill the lanes."""
    return WIDTH if stage >= WEAK else 1


@inline
def _want_all(weights: Weights, work: Record, hands: Array) -> None:
    note(weights, hands, work.notes)
    for hand in range(len(hands)):
        work.is_wanted[hand] = True


@shared
def _find_keys(lookup: Record, weights: Weights, work: Record, hands: Array, check: bool) -> None:
    """Run steps 1 to 5 for the hands that are wanted."""
    search = Search(lookup, weights, work)
    for stage in range(STAGES):
        work.lengths[stage] = 0
    for hand in range(len(hands)):
        work.best[hand] = 0
    _begin_all(search, hands)
    while True:
        stage = _next_stage(work.lengths)
        if stage < 0:
            return
        end = work.lengths[stage]
        count = min(end, _TURN)
        if count > _fewest_for(stage):
            count -= count % _fewest_for(stage)
        # What a turn puts back is written over what it has read, and never gets ahead of that.
        first = work.lengths[stage] = end - count
        if WEAK <= stage < FINISH:
            _weak_turn(search, stage, first, end)
        elif SET_ASIDE <= stage < SCREEN:
            _strong_turn(search, stage, first, end)
        elif stage != FINISH:
            _unweighed_turn(Search(lookup, (), work), stage, first, end)
        else:
            _finish_turn(search, first, end)
            if check:
                _check_claims(weights, lookup, work, hands, count)
            else:
                _raise_bests(work, count)


# Step 6: deal out the best claim's cards (rule 3), and check that they make its ranks (rule 6).


@inline
def search_block(
    lookup: Record, weights: Weights, work: Record, hands: Array, best: Splits
) -> None:
    """Find the best partitions of up to BLOCK hands, and leave their notes in `work`.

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
    keys = work.best.window(0, hands.shape[0]).load_rows(first, range(4))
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
            partition = real_partition(lookup, hands[hand], work.best[hand], False)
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
            row, key = unsigned(first + hand), work.best[hand]
            scores[row] = key >> SCORE_SHIFT
            for trick in range(4):
                ranks[row, trick] = rank_in_key(key, trick)


def search_scores(lookup: Record, weights: Weights, hands: Array) -> tuple[Array, Array]:
    """Each best partition's ranks and score, without step 6. Only rising weights can do without."""
    assert weights.rises
    ranks, scores = np.empty((len(hands), 4), np.int16), np.empty(len(hands), np.int64)
    _score_rows(lookup, weights, scratch_record(WORK), hands, ranks, scores)
    return ranks, scores
