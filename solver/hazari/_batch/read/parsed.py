"""A chunk's text as arrays with a row a hand: clean lines compiled, the rest forgivingly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.read.chunks import Chunk, Columns, Entry, Lines, contents
from hazari._batch.read.decoding import decoded
from hazari._batch.read.lines import is_comment
from hazari._errors import HazariError
from hazari._game.card_text import is_blank
from hazari._game.cards import mask_of
from hazari._game.deals import hands_in
from hazari._game.parse import holding_in
from hazari._kernels.data import Array
from hazari._kernels.text.scan import scan_lines

Fault = tuple[str, str]  # the row's own text, and what is wrong with it


@dataclass(frozen=True)
class Ids:
    column: pa.Array

    def __getitem__(self, row: int) -> str | None:
        name: str | None = self.column[int(row)].as_py()
        return name


@dataclass(frozen=True)
class Parsed:
    """The rows of each deal are in seat order."""

    lines: Array
    ids: Ids | None
    seats: Array  # 1 to 4 in a deal, else 0
    groups: Array  # (n, 4) masks as given, or the hand and three zeros, or zeros for a bad row
    faults: dict[int, Fault]  # by row
    input_order: Array | None = None  # the rows as the input had them, if that is another order
    players: pa.Array | None = None  # if the chunk names any; null where it does not


def parse_chunk(chunk: Chunk) -> Parsed:
    sources, seats, groups, faults = _hands_of(chunk)
    if isinstance(chunk, Lines):
        return Parsed(chunk.first_line + sources, None, seats, groups, faults)
    seats = np.maximum(seats, chunk.seats[sources])
    places = _places_in_seat_order(seats)
    if places is not None:
        order = np.argsort(places)
        sources, seats, groups = sources[order], seats[order], groups[order]
        faults = {int(places[row]): fault for row, fault in faults.items()}
    is_a_row_each = places is None and len(sources) == len(chunk)
    ids = Ids(chunk.ids if is_a_row_each else chunk.ids.take(sources))
    players = _players_of(chunk, sources) if chunk.names_players else None
    return Parsed(chunk.lines[sources], ids, seats, groups, faults, places, players)


def _players_of(chunk: Columns, sources: Array) -> pa.Array:
    """One name beside a whole deal is the name of none of its hands."""
    players = chunk.players.take(pa.array(sources, mask=np.bincount(sources)[sources] > 1))
    return pc.if_else(pc.equal(players, ""), None, players)


def _places_in_seat_order(seats: Array) -> Array | None:
    """Where each row must go. None if all stay."""
    in_deal = np.flatnonzero(seats)
    moves = seats[in_deal] - 1 - np.arange(len(in_deal)) % 4
    if not moves.any():
        return None
    places = np.arange(len(seats))
    places[in_deal] += moves
    return places


def _hands_of(chunk: Chunk) -> tuple[Array, Array, Array, dict[int, Fault]]:
    """By row: its source (which line or entry), its seat in a deal there, its groups, its fault."""
    groups, counts, ends = scan_lines(scannable(chunk))
    sources = np.repeat(np.arange(len(counts)), counts)
    seats = np.zeros(len(sources), np.int8)
    in_deal = np.flatnonzero(counts[sources] == 4)
    seats[in_deal] = np.arange(len(in_deal)) % 4 + 1
    others = [row for entry in unclean_entries(chunk, counts, ends) for row in _forgiving(*entry)]
    if not others:
        return sources, seats, groups, {}

    more_sources, more_seats, more_groups, more_faults = zip(*others, strict=True)
    all_sources = np.append(sources, more_sources)
    order = np.argsort(all_sources, kind="stable")
    rows = np.argsort(order)[len(sources) :].tolist()  # where the others land
    faults = {row: fault for row, fault in zip(rows, more_faults, strict=True) if fault}
    seats, groups = np.append(seats, more_seats), np.vstack([groups, more_groups])
    return all_sources[order], seats[order], groups[order], faults


def scannable(chunk: Chunk) -> bytes:
    """A line for each entry, left empty if only the forgiving reader can judge it."""
    if isinstance(chunk, Lines):
        return chunk.data
    texts, odd = chunk.texts, chunk.errors.is_valid()
    data = contents(texts)[1].to_pybytes()
    if b"\n" in data:
        odd = pc.or_(odd, pc.match_substring(texts, "\n"))
    if b"/" in data:
        odd = pc.or_(odd, pc.and_(pc.match_substring(texts, "/"), pa.array(chunk.seats > 0)))
    if odd.true_count:
        texts = pc.if_else(odd, "", texts)
    return bytes(contents(pc.binary_join_element_wise(texts, "", "\n"))[1].to_pybytes())


def unclean_entries(chunk: Chunk, counts: Array, ends: Array) -> Iterator[tuple[int, Entry]]:
    """Those that the compiled reader left, each after its place in the chunk."""
    sources = np.flatnonzero(counts == 0)
    if isinstance(chunk, Columns):
        yield from zip(sources.tolist(), chunk.take(sources).entries(), strict=True)
        return
    for source in sources.tolist():
        text = decoded(chunk.data[ends[source - 1] + 1 if source else 0 : ends[source]])
        if not is_blank(text) and not is_comment(text):
            yield source, Entry(chunk.first_line + source, None, text)


def _forgiving(source: int, entry: Entry) -> Iterator[tuple[int, int, list[int], Fault | None]]:
    """Each hand's source, seat, groups and fault."""
    try:
        if entry.error:
            raise HazariError(entry.error)
        hands = [entry.text] if entry.seat else hands_in(entry.text)
    except HazariError as error:
        yield source, 0, [0, 0, 0, 0], (entry.text, str(error))
        return
    for seat, hand in enumerate(hands, 1 if len(hands) == 4 else 0):
        try:
            yield source, seat, [*map(mask_of, holding_in(hand)), 0, 0, 0][:4], None
        except HazariError as error:
            yield source, seat, [0, 0, 0, 0], (hand, str(error))
