"""Stage 3, hands, second half: a chunk's text becomes arrays with a row a hand.

The compiled reader takes the clean texts, and the forgiving one those that it leaves.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.chunks import Chunk, Entry
from hazari._batch.hints import with_help_on_numbers
from hazari._errors import HazariError
from hazari._game.cards import PACK, mask_of
from hazari._game.deals import hands_in, is_undivided_deal
from hazari._game.parse import A_HAND, holding_in
from hazari._kernels.data import Array
from hazari._kernels.text.scan import scan_lines

_FIRST_HANDS = 100  # that are searched for a deal written as four lone hands
_SHORTEST_UNDIVIDED = 80  # bytes of a deal with nothing between its hands


class Fault(NamedTuple):
    text: str  # the row's own
    cause: str


@dataclass(frozen=True)
class Hands:
    """The rows of each deal are in seat order."""

    lines: Array
    ids: pa.Array | None
    seats: Array  # 1 to 4 in a deal, else 0
    groups: Array  # (n, 4) masks as given, or the hand and three zeros, or zeros for a bad row
    faults: dict[int, Fault]  # by row
    input_order: Array | None  # the rows as the input had them, if that is another order
    players: pa.Array | None  # if the chunk names any; null for a hand without a name
    turns: Array  # by how many places a leader or dealer has moved each row's seat
    kept: pa.Array | None  # lists of the cells that --keep asks for

    def id_at(self, row: int) -> str | None:
        return None if self.ids is None else self.ids[int(row)].as_py()


class _Found(NamedTuple):
    """A row a hand, in the order of the input."""

    places: Array  # of their entries in the chunk
    seats: Array  # where an entry's text is a whole deal
    groups: Array
    faults: dict[int, Fault]


def read_hands(chunk: Chunk) -> Hands:
    places, seats, groups, faults = _find_hands(chunk)
    labels = chunk.labels_at(places)
    seats = np.maximum(seats, labels.seats)
    new_rows = _rows_in_seat_order(seats)
    if new_rows is not None:
        order = np.argsort(new_rows)
        labels, seats, groups = chunk.labels_at(places[order]), seats[order], groups[order]
        faults = {int(new_rows[row]): fault for row, fault in faults.items()}
    return Hands(
        labels.lines,
        labels.ids,
        seats,
        groups,
        faults,
        new_rows,
        labels.players,
        labels.turns,
        labels.kept,
    )


def _rows_in_seat_order(seats: Array) -> Array | None:
    """Where each row must go. None if all stay."""
    in_deal = np.flatnonzero(seats)
    moves = seats[in_deal] - 1 - np.arange(len(in_deal)) % 4
    if not moves.any():
        return None
    rows = np.arange(len(seats))
    rows[in_deal] += moves
    return rows


def _find_hands(chunk: Chunk) -> _Found:
    groups, counts = scan_lines(chunk.as_lines())
    places = np.repeat(np.arange(len(counts)), counts)
    seats = np.zeros(len(places), np.int8)
    in_deal = np.flatnonzero(counts[places] == 4)
    seats[in_deal] = np.arange(len(in_deal)) % 4 + 1
    left = chunk.entries_at(np.flatnonzero(counts == 0))
    others = [(place, *hand) for place, entry in left for hand in _read_forgivingly(entry)]
    if not others:
        return _Found(places, seats, groups, {})

    more_places, more_seats, more_groups, more_faults = zip(*others, strict=True)
    all_places = np.append(places, more_places)
    order = np.argsort(all_places, kind="stable")
    their_rows = np.argsort(order)[len(places) :].tolist()
    faults = {row: fault for row, fault in zip(their_rows, more_faults, strict=True) if fault}
    seats, groups = np.append(seats, more_seats), np.vstack([groups, more_groups])
    return _Found(all_places[order], seats[order], groups[order], faults)


def _read_forgivingly(entry: Entry) -> Iterator[tuple[int, list[int], Fault | None]]:
    """Each hand's seat, groups and fault."""
    try:
        if entry.error:
            raise HazariError(entry.error)
        texts = [entry.text] if entry.seat else hands_in(entry.text)
    except HazariError as error:
        yield 0, [0, 0, 0, 0], Fault(entry.text, str(error))
        return
    for seat, text in enumerate(texts, 1 if len(texts) == 4 else 0):
        try:
            yield seat, [*map(mask_of, holding_in(text)), 0, 0, 0][:4], None
        except HazariError as error:
            yield seat, [0, 0, 0, 0], Fault(text, with_help_on_numbers(str(error), [text]))


def is_readable(text: str) -> bool:
    try:
        return all(holding_in(hand) for hand in hands_in(text))
    except HazariError:
        return False


def _has_a_hand(text: str) -> bool:
    """Can it be read, or any one hand of it if it is a deal?"""
    with suppress(HazariError):
        return any(map(is_readable, hands_in(text)))
    return False


class Remarks:
    """What the summary should say of an input's hands, whatever kind of file they came in.

    These are made where chunks are read, not solved, so that a resumed run makes them too.
    """

    def __init__(self) -> None:
        self._any_readable, self._seen = False, 0
        self._last_hands = deque[tuple[int, int]](maxlen=4)  # each one's line and mask
        self._pack_line: int | None = None
        self._undivided_line: int | None = None

    def see(self, chunk: Chunk) -> None:
        if not self._any_readable:
            self._any_readable = any(_has_a_hand(entry.text) for entry in _entries_of(chunk))
        for entry in islice(_entries_of(chunk), _FIRST_HANDS - self._seen):
            self._look_for_a_pack(entry)
        self._undivided_line = self._undivided_line or _first_undivided(chunk)

    def notes(self, said: Sequence[str]) -> Iterator[str]:
        """`said` are the notes so far, which know better why a deal was not refereed."""
        if not self._any_readable:
            yield f"nothing was read: write a hand like {A_HAND}, and a deal as four with / between"
        if self._pack_line and not any("did not referee" in note for note in said):
            yield (
                f"the four hands from line {self._pack_line} make up a pack, "
                "but were not refereed, as a deal needs one row, or an id and a seat column"
            )
        if self._undivided_line:
            yield f"cut 52 cards in a row into four hands, first on line {self._undivided_line}"

    def _look_for_a_pack(self, entry: Entry) -> None:
        self._seen += 1
        hand = 0
        with suppress(HazariError):
            hand = 0 if entry.seat else sum(map(mask_of, holding_in(entry.text)))
        self._last_hands.append((entry.line, hand))
        if np.bitwise_or.reduce([mask for _, mask in self._last_hands]) == PACK:
            self._pack_line = self._pack_line or self._last_hands[0][0]


def _entries_of(chunk: Chunk) -> Iterator[Entry]:
    """Entries are made a few at a time, as the first are usually enough."""
    places = np.arange(len(chunk))
    for start in range(0, len(places), _FIRST_HANDS):
        yield from (entry for _, entry in chunk.entries_at(places[start : start + _FIRST_HANDS]))


def _first_undivided(chunk: Chunk) -> int | None:
    """Each test is cheaper than the next, and most chunks fail the first."""
    texts = chunk.texts
    long = texts.filter(pc.greater_equal(pc.binary_length(texts), _SHORTEST_UNDIVIDED))
    if not pc.match_substring(long, "/").false_count:
        return None
    _, counts = scan_lines(chunk.as_lines())
    for _, entry in chunk.entries_at(np.flatnonzero(counts == 0)):
        if not entry.seat and not entry.error and is_undivided_deal(entry.text):
            return entry.line
    return None
