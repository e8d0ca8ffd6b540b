"""The evaluator for many triples: a triple to each byte of a vector, by tables in registers.

A rank is the lowest of its type, plus a part for its leading value and a part for the others. Each
comes from a table of 16 bytes, which one instruction reads for every lane.
"""

from functools import reduce
from itertools import product
from math import comb
from operator import or_

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes, as_bits, exceeds, highest, lowest, where, word_of
from hazari._compiler.marks import kernel, traced
from hazari._compiler.tracing import View
from hazari._game.rules import (
    LOWEST_COLOUR,
    LOWEST_COLOUR_RUN,
    LOWEST_PAIR,
    LOWEST_RUN,
    LOWEST_TROY,
    Rules,
    cached_by_rules,
    strengths,
)
from hazari._kernels.data import Array, Record, new_record

_IN_A_VECTOR = 2 * WIDTH
AT_ONCE = 2 * _IN_A_VECTOR  # Two vectors side by side keep the processor busy.
_LAST_CARD = 51

# A triple's *form* is told by the two gaps between its values. Each gap adds its part of a number
# under 16, and a table turns that into the form. Forms are even, and one suit adds 1.
_INDI, _HIGH_PAIR, _LOW_PAIR, _TROY, _A23, _SEQUENCE = range(0, 12, 2)
_UPPER_GAPS, _LOWER_GAPS = (0, 1, 11), (0, 1)  # Any other gap counts as one more kind.
_FORMS = {(0, 0): _TROY, (1, 1): _SEQUENCE, (11, 1): _A23}

_TABLES = np.dtype(
    [
        (name, np.uint8, (16,))
        for name in (
            *("by_upper_gap", "forms"),
            *("low_bytes", "high_bytes"),  # of where each form's ranks start
            *("indi_by_high", "indi_by_middle", "pair_by_middle", "sequence_by_middle"),
        )
    ]
)


@cached_by_rules
def tables_for(rules: Rules) -> Record:
    """Every triple adds its low value, and a pair its high one. The tables hold the rest."""
    tables = new_record(_TABLES)
    _fill_forms(tables)
    for value in range(13):
        tables["indi_by_middle"][value] = comb(value, 2)
        tables["pair_by_middle"][value] = 11 * value
    for rank, ((high, middle, low), _) in enumerate(strengths(rules)[:LOWEST_PAIR]):
        tables["indi_by_high"][high] = rank - comb(middle, 2) - low
    for place, (high, middle, low) in enumerate(rules.sequences()):
        if high - low == 2:
            tables["sequence_by_middle"][middle] = place - low
    a23 = rules.sequences().index((12, 1, 0))
    starts = np.zeros(16, int)
    starts[[_INDI, _INDI + 1, _TROY]] = 0, LOWEST_COLOUR, LOWEST_TROY
    starts[_HIGH_PAIR] = LOWEST_PAIR
    starts[_LOW_PAIR] = LOWEST_PAIR - 1  # Its own value is no third card.
    starts[[_SEQUENCE, _SEQUENCE + 1]] = LOWEST_RUN, LOWEST_COLOUR_RUN
    starts[[_A23, _A23 + 1]] = LOWEST_RUN + a23, LOWEST_COLOUR_RUN + a23
    tables["high_bytes"], tables["low_bytes"] = np.divmod(starts, 256)
    return tables


def _fill_forms(tables: Record) -> None:
    for upper, lower in product(range(13), repeat=2):
        upper_part = 3 * (_UPPER_GAPS.index(upper) if upper in _UPPER_GAPS else len(_UPPER_GAPS))
        lower_part = min(lower, len(_LOWER_GAPS))
        usual = _HIGH_PAIR if upper == 0 else _LOW_PAIR if lower == 0 else _INDI
        tables["by_upper_gap"][upper] = upper_part
        tables["forms"][upper_part + lower_part] = _FORMS.get((upper, lower), usual)


def _ranks_of(tables: View, high: Lanes, middle: Lanes, low: Lanes, is_suited: Lanes) -> Lanes:
    gaps = tables.by_upper_gap.look_up(high - middle) + lowest(middle - low, len(_LOWER_GAPS))
    form = tables.forms.look_up(gaps)
    is_indi, is_pair = form == _INDI, exceeds(_TROY, form)
    of_a_pair = where(is_pair, tables.pair_by_middle.look_up(middle) + high)
    greater = where(is_indi, tables.indi_by_high.look_up(high), of_a_pair)
    of_a_sequence = where(form == _SEQUENCE, tables.sequence_by_middle.look_up(middle))
    lesser = where(is_indi, tables.indi_by_middle.look_up(middle), of_a_sequence) + low
    form += where(is_suited, 1)
    # The lesser part is too small to carry from a start's low byte.
    start = word_of(tables.low_bytes.look_up(form) + lesser, tables.high_bytes.look_up(form))
    return start + word_of(greater, 0)


@traced
def _rank_some(tables: View, cards: View, ranks: View, first: Lanes) -> Lanes:
    """Rank AT_ONCE triples. The result is 0 if each is three different cards."""
    starts, found, are_bad = [first + row for row in range(0, AT_ONCE, _IN_A_VECTOR)], [], []
    for start in starts:
        a, b, c = cards.load_bytes(3 * start, 3)
        top, bottom = highest(a, b, c), lowest(a, b, c)
        between = a ^ b ^ c ^ top ^ bottom
        is_suited = (((a ^ b) | (a ^ c)) & 3) == 0
        found.append(_ranks_of(tables, top >> 2, between >> 2, bottom >> 2, is_suited))
        are_bad.append((top > _LAST_CARD) | (top == between) | (between == bottom))
    for start, some in zip(starts, found, strict=True):  # last, so that tables are loaded once
        ranks.store(start, some)
    return as_bits(reduce(or_, are_bad))


@kernel
def _rank_rows(tables: Record, cards: Array, ranks: Array) -> bool:
    """There must be AT_ONCE triples at least, as the last step goes back over some."""
    bad, last = 0, len(ranks) - AT_ONCE
    for first in range(0, len(ranks), AT_ONCE):
        bad |= _rank_some(tables, cards, ranks, min(first, last))
    return bad == 0


@traced
def _narrow_some(numbers: View, cards: View, every_bit: View, first: Lanes) -> None:
    some = [numbers.load(first + place) for place in range(0, AT_ONCE, WIDTH)]
    for place, lanes in zip(range(0, AT_ONCE, WIDTH), some, strict=True):
        cards.store(first + place, lanes)
    every_bit.store(0, reduce(or_, some, every_bit.load()))


@kernel
def _narrow(numbers: Array, cards: Array, every_bit: Array) -> None:
    """Copy numbers into bytes, and add the bits of each to one of WIDTH numbers."""
    for first in range(0, len(cards), AT_ONCE):
        _narrow_some(numbers, cards, every_bit, min(first, len(cards) - AT_ONCE))


def rank_into(tables: Record, triples: Array, ranks: Array) -> bool:
    """Rank (n, 3) ids of any integer type. False if any row is not three different cards."""
    if len(triples) < AT_ONCE:
        more = np.empty(AT_ONCE, np.int16)
        are_cards = rank_into(tables, np.resize(triples, (AT_ONCE, 3)), more)
        ranks[:] = more[: len(ranks)]
        return are_cards
    # Read as unsigned, a negative id is as bad as any large one.
    ids = np.ascontiguousarray(triples, triples.dtype.newbyteorder("=")).reshape(-1)
    ids = ids.view(f"u{ids.itemsize}")
    if ids.itemsize == 1:
        return _rank_rows(tables, ids, ranks)
    cards, every_bit = np.empty(len(ids), np.uint8), np.zeros(WIDTH, ids.dtype)
    _narrow(ids, cards, every_bit)
    return bool(every_bit.max() < 256 and _rank_rows(tables, cards, ranks))
