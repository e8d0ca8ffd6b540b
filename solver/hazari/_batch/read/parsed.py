"""A chunk's text as arrays with a row a hand: clean lines compiled, the rest forgivingly."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hazari._batch.read.chunks import Chunk, Entry, Lines
from hazari._batch.read.decoding import decoded
from hazari._batch.read.lines import is_comment
from hazari._errors import HazariError
from hazari._game.cards import mask_of
from hazari._game.deals import hands_in, is_blank
from hazari._game.parse import holding_in
from hazari._kernels.data import Array
from hazari._kernels.text.scan import scan_lines

Fault = tuple[str, str]  # the row's own text, and what is wrong with it


@dataclass(frozen=True)
class Parsed:
    lines: Array
    ids: list[str | None] | None
    seats: Array  # 1 to 4 in a deal, else 0
    groups: Array  # (n, 4) masks as given, or the hand and three zeros, or zeros for a bad row
    faults: dict[int, Fault]  # by row


def parse_chunk(chunk: Chunk) -> Parsed:
    sources, seats, groups, faults = _hands_of(chunk)
    if isinstance(chunk, Lines):
        return Parsed(chunk.first_line + sources, None, seats, groups, faults)
    lines, ids, _, given_seats, _ = zip(*chunk, strict=True)
    seats = np.maximum(seats, np.array(given_seats)[sources])
    names = [ids[source] for source in sources.tolist()]
    return Parsed(np.array(lines)[sources], names, seats, groups, faults)


def _hands_of(chunk: Chunk) -> tuple[Array, Array, Array, dict[int, Fault]]:
    """By row: its source (which line or entry), its seat in a deal there, its groups, its fault."""
    text = chunk.data if isinstance(chunk, Lines) else b"".join(map(_scannable, chunk))
    groups, counts, ends = scan_lines(text)
    sources = np.repeat(np.arange(len(counts)), counts)
    seats = np.zeros(len(sources), np.int8)
    in_deal = np.flatnonzero(counts[sources] == 4)
    seats[in_deal] = np.arange(len(in_deal)) % 4 + 1
    others = [row for entry in _unclean(chunk, counts, ends) for row in _forgiving(*entry)]
    if not others:
        return sources, seats, groups, {}

    more_sources, more_seats, more_groups, more_faults = zip(*others, strict=True)
    all_sources = np.append(sources, more_sources)
    order = np.argsort(all_sources, kind="stable")
    rows = np.argsort(order)[len(sources) :].tolist()  # where the others land
    faults = {row: fault for row, fault in zip(rows, more_faults, strict=True) if fault}
    seats, groups = np.append(seats, more_seats), np.vstack([groups, more_groups])
    return all_sources[order], seats[order], groups[order], faults


def _scannable(entry: Entry) -> bytes:
    """An entry as one line, left empty if only the forgiving reader can judge it."""
    if entry.error or "\n" in entry.text or (entry.seat and "/" in entry.text):
        return b"\n"
    return entry.text.encode(errors="replace") + b"\n"


def _unclean(chunk: Chunk, counts: Array, ends: Array) -> Iterator[tuple[int, Entry]]:
    for source in np.flatnonzero(counts == 0).tolist():
        if isinstance(chunk, Lines):
            text = decoded(chunk.data[ends[source - 1] + 1 if source else 0 : ends[source]])
            if not is_blank(text) and not is_comment(text):
                yield source, Entry(0, None, text)
        else:
            yield source, chunk[source]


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
