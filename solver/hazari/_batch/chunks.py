"""A chunk: the hands that one thread or worker takes at a time, still as text.

A stored run counts chunks and holds their checksum. So a change to where they are cut, or to what
they hold, needs a migration.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.arrow_text import contents, nulls, pieces, strings
from hazari._batch.source.text import Passage, decoded, is_comment
from hazari._batch.spelling import Spelling
from hazari._game.card_text import is_blank
from hazari._kernels.data import Array

MOST_CHARACTERS = 1 << 22  # in a chunk of entries
BYTES_PER_HAND = 40  # of plain text, roughly


class Entry(NamedTuple):
    """The text of one hand, and what its row says about it."""

    line: int
    id: str | None
    text: str
    # A deal is four consecutive entries with seats 1 to 4, in any order. Any other entry has seat
    # 0, and its text may be a whole deal.
    seat: int = 0
    error: str | None = None  # if the row is already known to be bad
    player: str | None = None  # empty if the input has a place for the name, but leaves it blank
    turn: int = 0  # by how many places a leader or dealer has moved its deal's seats
    kept: Sequence[str | None] | None = None  # its cells of the columns given to --keep


class Labels(NamedTuple):
    """What some entries say besides their cards."""

    lines: Array
    seats: Array
    turns: Array
    ids: pa.Array | None = None
    players: pa.Array | None = None
    kept: pa.Array | None = None


class Chunk(Protocol):
    """Its entries go by their *place* in it."""

    @property
    def texts(self) -> pa.Array: ...

    def __len__(self) -> int: ...

    def first_named_line(self) -> int | None:
        """The line of the first entry that has a place for a player's name."""

    def without_players(self) -> "Chunk": ...

    def as_lines(self) -> bytes:
        """A line for each place, left empty if only the forgiving reader can judge it."""

    def entries_at(self, places: Array) -> Iterator[tuple[int, Entry]]:
        """The entries at some places, each after its place. A comment or blank line has none."""

    def labels_at(self, places: Array) -> Labels: ...

    def checksum(self, before: int) -> int:
        """The checksum of the input so far, from that of the chunks before."""


# Plain text has no columns: each line is an entry, unless it is empty or a comment.


@dataclass(frozen=True)
class TextChunk:
    passage: Passage

    @property
    def texts(self) -> pa.Array:
        return pieces(self.passage.data, self.passage.bounds())

    def __len__(self) -> int:
        return self.passage.count_lines()

    def first_named_line(self) -> None:
        return None

    def without_players(self) -> "TextChunk":
        return self

    def as_lines(self) -> bytes:
        return self.passage.data

    def entries_at(self, places: Array) -> Iterator[tuple[int, Entry]]:
        bounds = self.passage.bounds() if len(places) else places
        for place in places.tolist():
            text = decoded(self.passage.data[bounds[place] : bounds[place + 1] - 1])
            if not is_blank(text) and not is_comment(text):
                yield place, Entry(self.passage.first_line + place, None, text)

    def labels_at(self, places: Array) -> Labels:
        zeros = np.zeros(len(places), np.int8)
        return Labels(self.passage.first_line + places, zeros, zeros)

    def checksum(self, before: int) -> int:
        return zlib.crc32(self.passage.data, before)


def text_chunks(
    passages: Iterable[Passage], spelling: Spelling, hands_per_chunk: int
) -> Iterator[TextChunk]:
    """A passage is one chunk, unless it is long enough for two."""
    size = BYTES_PER_HAND * hands_per_chunk
    for passage in passages:
        line, data, start = passage.first_line, _in_plain_spelling(passage, spelling), 0
        while len(data) - start >= 2 * size:
            stop = data.index(b"\n", start + size - 1) + 1
            yield TextChunk(Passage(line, data[start:stop]))
            line, start = line + data.count(b"\n", start, stop), stop
        if start < len(data):
            yield TextChunk(Passage(line, data[start:]))


def _in_plain_spelling(passage: Passage, spelling: Spelling) -> bytes:
    if not spelling.may_change(passage.data, in_lines=True):
        return passage.data
    lines = passage.data.split(b"\n")
    for place in spelling.places_to_mend(pieces(passage.data, passage.bounds())).tolist():
        text = decoded(lines[place])
        if (plain := spelling.plain(text)) != text:
            lines[place] = plain.encode()
    return b"\n".join(lines)


# Tables give entries.


@dataclass(frozen=True)
class Entries:
    """An array for each field of `Entry`. They never hold only a part of a deal."""

    lines: Array  # int64
    ids: pa.Array
    texts: pa.Array
    seats: Array  # int8
    errors: pa.Array
    players: pa.Array
    turns: Array  # int8
    kept: pa.Array  # of lists

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Entries":
        lines, ids, texts, seats, errors, players, turns, kept = zip(*entries, strict=True)
        return cls(
            np.array(lines, np.int64),
            strings(ids),
            strings(texts),
            np.array(seats, np.int8),
            strings(errors),
            strings(players),
            np.array(turns, np.int8),
            _lists_of(kept),
        )

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        """A copy, which holds on to no larger array that a part was cut from."""
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(_concatenated, fields))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, places: slice) -> "Entries":
        return Entries(*(field[places] for field in vars(self).values()))

    @property
    def text_bytes(self) -> int:
        kept = self.kept.nbytes if self.has_kept else 0
        return int(self.texts.nbytes + self.ids.nbytes + self.players.nbytes + kept)

    @property
    def has_kept(self) -> bool:
        return bool(self.kept.null_count < len(self))

    def first_named_line(self) -> int | None:
        if self.players.null_count == len(self):
            return None
        return int(self.lines[np.argmax(self.players.is_valid())])

    def without_players(self) -> "Entries":
        return replace(self, players=nulls(len(self)))

    def as_lines(self) -> bytes:
        texts, is_odd = self.texts, self.errors.is_valid()
        data = contents(texts)[1].to_pybytes()
        if b"\n" in data:
            is_odd = pc.or_(is_odd, pc.match_substring(texts, "\n"))
        if b"/" in data:  # It would split one seat's text into several hands.
            is_split = pc.and_(pc.match_substring(texts, "/"), pa.array(self.seats > 0))
            is_odd = pc.or_(is_odd, is_split)
        if is_odd.true_count:
            texts = pc.if_else(is_odd, "", texts)
        return bytes(contents(pc.binary_join_element_wise(texts, "", "\n"))[1].to_pybytes())

    def entries_at(self, places: Array) -> Iterator[tuple[int, Entry]]:
        fields = (field.take(places).tolist() for field in vars(self).values())
        return zip(places.tolist(), map(Entry, *fields), strict=True)

    def labels_at(self, places: Array) -> Labels:
        """A place comes four times if its text is a deal. One name there belongs to no hand."""
        is_each_once = np.array_equal(places, np.arange(len(self)))
        ids, players = self.ids if is_each_once else self.ids.take(places), None
        if self.players.null_count < len(self):
            players = self.players.take(pa.array(places, mask=np.bincount(places)[places] > 1))
            players = pc.if_else(pc.equal(players, ""), None, players)
        kept = self.kept.take(places) if self.has_kept else None
        return Labels(
            self.lines[places], self.seats[places], self.turns[places], ids, players, kept
        )

    def checksum(self, before: int) -> int:
        parts = [self.lines.astype("<i8").data, self.seats.data]
        for texts in (self.ids, self.texts, self.errors, self.players, self.kept.flatten()):
            if texts.null_count < len(texts):
                lengths, data = contents(texts.fill_null(""))
                parts += lengths.astype("<i4").data, data
        for part in parts:
            before = zlib.crc32(part, before)
        return before


def _lists_of(kept: Sequence[Sequence[str | None] | None]) -> pa.Array:
    width = max(map(len, filter(None, kept)), default=0)
    columns = [strings([cells[at] if cells else None for cells in kept]) for at in range(width)]
    return kept_lists(columns, len(kept))


def kept_lists(columns: Sequence[pa.Array], count: int) -> pa.Array:
    """For each row, its cells of some columns as a list; or null if there are no columns."""
    if not columns:
        return pa.nulls(count, pa.list_(pa.string()))
    rows, places = np.divmod(np.arange(count * len(columns)), len(columns))
    cells = pa.concat_arrays(columns).take(places * count + rows)
    return pa.ListArray.from_arrays(np.arange(count + 1, dtype=np.int32) * len(columns), cells)


def _concatenated(arrays: Sequence[Array | pa.Array]) -> Array | pa.Array:
    return np.concatenate(arrays) if isinstance(arrays[0], np.ndarray) else pa.concat_arrays(arrays)


def entry_chunks(parts: Iterable[Entries], hands_per_chunk: int) -> Iterator[Entries]:
    """Cut entries into chunks of about so many, or of fewer if they are long."""
    held: list[Entries] = []
    count = length = 0
    for part in parts:
        held.append(part)
        count, length = count + len(part), length + part.text_bytes
        if count >= hands_per_chunk or length > MOST_CHARACTERS:
            rest = Entries.joined(held)
            while stop := _end_of_chunk(rest, hands_per_chunk):
                yield Entries.joined([rest[:stop]])
                rest = rest[stop:]
            held, count, length = [rest], len(rest), rest.text_bytes
    if count:
        yield Entries.joined(held)


def _end_of_chunk(entries: Entries, hands_per_chunk: int) -> int:
    """Where the first chunk ends, or 0 if they do not fill one. A deal is never cut."""
    first, stop = entries[:hands_per_chunk], hands_per_chunk
    if first.text_bytes > MOST_CHARACTERS:
        fields = (first.texts, first.ids, first.players)
        lengths = [pc.utf8_length(texts).fill_null(0).to_numpy() for texts in fields]
        if first.has_kept:
            sizes = pc.utf8_length(first.kept.flatten()).fill_null(0).to_numpy()
            widths = pc.list_value_length(first.kept).fill_null(0).to_numpy()
            lengths.append(np.bincount(np.arange(len(first)).repeat(widths), sizes, len(first)))
        too_long = np.flatnonzero(np.sum(lengths, axis=0).cumsum() > MOST_CHARACTERS)
        stop = int(too_long[0]) + 1 if len(too_long) else stop
    if stop > len(entries):
        return 0
    return stop + -int(np.count_nonzero(entries.seats[:stop])) % 4
