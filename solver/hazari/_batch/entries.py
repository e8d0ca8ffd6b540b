"""Stage 3, hands, first half: a table's cells become entries, with their seats and players.

Any row can be read alone, and rows are then gathered into deals. Runs of plain rows give the same
entries far sooner, a column at a time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch import names
from hazari._batch.arrow_text import contents, matching, nulls, strings
from hazari._batch.chunks import MOST_CHARACTERS, Entries, Entry
from hazari._batch.layout import AmbiguousError, Layout, Legend
from hazari._batch.source.cells import Cells, CellTable, Note, Row, Run, stretches
from hazari._batch.spreadsheet_guard import unguarded
from hazari._errors import HazariError
from hazari._game.card_text import MAX_TEXT, count_cards, is_blank
from hazari._game.deals import hands_in, in_four_parts
from hazari._game.parse import read_cards
from hazari._game.wording import counted
from hazari._kernels.data import Array

# The notes on deals that could not be refereed as they were written.
_WITH_A_SEAT = "did not referee {rows} with a seat, from line {line}, as "
_UNKNOWN_SEAT = _WITH_A_SEAT + "a seat must be 1 to 4, or N, E, S or W"
_WITHOUT_ID = _WITH_A_SEAT + "there is no id to say which rows make a deal"
_NOT_FOUR_SEATS = _WITH_A_SEAT + "a deal is four rows together, with one id and each seat once"
_NOT_FOUR_ROWS = "did not referee {rows}, from line {line}, as a deal is four rows with one id"
_NONE_OF_THE_FOUR = "from line {line}, as the leader or dealer is none of the four"
_NO_LEADER = "did not referee {hands}, " + _NONE_OF_THE_FOUR
_LED_BY_SEAT = "let seat 1 lead in {rows}, " + _NONE_OF_THE_FOUR


def table_entries(table: CellTable, legend: Legend, size: int, note: Note) -> Iterator[Entries]:
    """Entries in the order of the table. Rows that are read alone come about `size` at a time."""
    reader = RowReader(legend, table.may_be_guarded)
    for rows, run in table.blocks(legend.used):
        yield from _batched(map(reader.read, rows), size)
        if run is not None:
            yield from _run_entries(run, legend, reader, size)
    yield from _batched([reader.end_deal()], size)
    for doubt in reader.notes():
        note(doubt)


def _batched(found: Iterable[list[Entry]], size: int) -> Iterator[Entries]:
    batch: list[Entry] = []
    characters = 0
    for entries in found:
        batch += entries
        for entry in entries:
            characters += len(entry.text) + len(entry.id or "") + len(entry.player or "")
        if len(batch) >= size or characters > MOST_CHARACTERS:
            yield Entries.of(batch)
            batch, characters = [], 0
    if batch:
        yield Entries.of(batch)


# One row.


class _Lead(NamedTuple):
    """What a row says of who starts its deal."""

    cell: str
    is_dealer: bool  # The dealer plays last.
    headings: Cells = ()  # of the hands' columns, where the row holds a whole deal


class _RowHands(NamedTuple):
    """What one row gives: a whole deal, or a single entry."""

    entries: list[Entry]
    joins: bool = False  # It makes a deal with the rows beside it: by its seat, or else in order.
    doubt: str = ""  # why it cannot, although it gives a seat
    lead: _Lead | None = None


def _hands_in_row(layout: Layout, row: Row) -> _RowHands:
    entries = _entries_in_row(layout, row)
    if row.error:
        return _RowHands([entries[0]._replace(error=row.error)])
    hands = _RowHands(entries)
    if layout.seat is not None and len(entries) == 1 and not _is_misshapen(layout, row.cells):
        hands = _with_seat(entries[0], _cell(row.cells, layout.seat), layout)
    if layout.names_players or layout.lead is not None:
        hands = _with_people(hands, layout, row.cells)
    return hands


def _cell(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _entries_in_row(layout: Layout, row: Row) -> list[Entry]:
    line, cells = row.line, row.cells
    given_id = _cell(cells, layout.id)
    row_id = (given_id.strip() if layout.has_padded_ids else given_id) or None
    parts = [_cell(cells, column) for column in layout.cards]
    if _has_cards_beyond(layout, cells):
        if not _may_spill(layout):
            error = "there are cards beyond the last column"
            return [Entry(line, row_id, " ".join(cells), error=error)]
        parts += cells[layout.width :]
    if layout.kind == "groups":
        return [_arranged(Entry(line, row_id, "|".join(parts)), _cell(cells, layout.dealt))]
    if layout.kind != "seats":
        return [Entry(line, row_id, " ".join(parts))]
    if len(parts) != 4:
        error = f"a deal has 4 hands, not {len(parts)}"
        return [Entry(line, row_id, " / ".join(parts), error=error)]
    return _deal_entries(line, row_id, parts)


def _has_cards_beyond(layout: Layout, cells: Cells) -> bool:
    width = layout.width
    return width is not None and any(map(count_cards, filter(None, cells[width:])))


def _may_spill(layout: Layout) -> bool:
    """A hand in the last column may have commas that were not quoted."""
    return layout.kind == "hand" and layout.cards[0] == len(layout.names) - 1


def _is_misshapen(layout: Layout, cells: Cells) -> bool:
    """Did a row give one bad entry because of its shape? Then its seat is not trusted."""
    return layout.kind == "seats" or (_has_cards_beyond(layout, cells) and not _may_spill(layout))


def _deal_entries(line: int, deal_id: str | None, hands: Iterable[str]) -> list[Entry]:
    return [Entry(line, deal_id, hand, seat) for seat, hand in enumerate(hands, 1)]


def _arranged(entry: Entry, dealt: str) -> Entry:
    """Groups, checked against the hand beside them; or that hand, if the groups are empty."""
    if len(entry.text) > MAX_TEXT:
        return entry
    if is_blank(entry.text):
        return entry._replace(text=dealt)
    if "|" not in entry.text:
        entry = entry._replace(text="|".join(in_four_parts(entry.text) or [entry.text]))
    if "|" not in entry.text:
        return entry._replace(error="an arrangement is four groups with | between them")
    if not dealt.strip() or sorted(dealt.split()) == sorted(entry.text.replace("|", " ").split()):
        return entry
    try:
        if _cards_in(dealt) == _cards_in(entry.text):
            return entry
        return entry._replace(error="the groups do not hold the same cards as the hand")
    except HazariError as error:
        return entry._replace(error=str(error))


def _cards_in(text: str) -> list[list[int]]:
    return [sorted(read_cards(hand)) for hand in hands_in(text)]


def _with_seat(entry: Entry, cell: str, layout: Layout) -> _RowHands:
    if not names.plain_name(cell):
        return _RowHands([entry])
    if not entry.id and not layout.is_own_output:
        return _RowHands([entry], doubt=_WITHOUT_ID)
    if seat := names.seat_in(cell):
        return _RowHands([entry._replace(seat=seat)], joins=True)
    return _RowHands([entry], doubt=_UNKNOWN_SEAT)


def _with_people(hands: _RowHands, layout: Layout, cells: Cells) -> _RowHands:
    """Add the players' names, and what the row says of the lead."""
    entries, first = hands.entries, hands.entries[0]
    players = layout.headings or [_cell(cells, column).strip() for column in layout.players]
    needs_four = layout.lead is not None or len(players) == 4
    if needs_four and len(entries) == 1 and not (hands.joins or hands.doubt or first.error):
        with suppress(HazariError):  # That is reported when the text is parsed.
            if len(texts := hands_in(first.text)) == 4:
                entries = _deal_entries(first.line, first.id, texts)
    if players:
        players = players if len(players) == len(entries) else [""] * len(entries)
        entries = [
            entry._replace(player=name) for entry, name in zip(entries, players, strict=True)
        ]
    if layout.lead is None:
        return hands._replace(entries=entries)
    is_by_seats = layout.kind == "seats"
    headings = [_cell(layout.names, column) for column in layout.cards] if is_by_seats else []
    lead = _Lead(_cell(cells, layout.lead), layout.names[layout.lead] == names.DEALER, headings)
    joins_in_order = (
        len(entries) == 1 and bool(first.id) and layout.seat is None and not is_by_seats
    )
    return _RowHands(entries, hands.joins or joins_in_order, hands.doubt, lead)


# Rows into deals.


class RowReader:
    """Reads rows in order, and holds those of a deal back until all four have come."""

    def __init__(self, legend: Legend, may_be_guarded: bool = False) -> None:
        self._legend, self._may_be_guarded = legend, may_be_guarded
        self._deal: list[_RowHands] = []
        self._doubts: dict[str, tuple[int, int]] = {}  # by note: its first line, and its entries

    def read(self, row: Row) -> list[Entry]:
        """The entries that are ready after this row."""
        try:
            layout = self._legend.layout_of(row)
        except AmbiguousError as doubt:
            return [*self.end_deal(), Entry(row.line, None, " ".join(row.cells), error=str(doubt))]
        if layout is None:
            return []
        if self._may_be_guarded and layout.is_own_output:
            row = row._replace(cells=[*map(unguarded, row.cells)])
        hands = _hands_in_row(layout, row)
        left_over = self.end_deal() if self._deal and not self._belongs(hands) else []
        return left_over + self._take(hands)

    def end_deal(self) -> list[Entry]:
        """The rows of a deal that will not be finished stand alone."""
        entries, self._deal = [hands.entries[0] for hands in self._deal], []
        has_seats = any(entry.seat for entry in entries)
        return self._alone(entries, _NOT_FOUR_SEATS if has_seats else _NOT_FOUR_ROWS)

    def notes(self) -> Iterator[str]:
        for wording, (line, count) in self._doubts.items():
            rows, hands = counted(count, "row"), counted(count, "hand")
            yield wording.format(rows=rows, hands=hands, line=line)

    def _belongs(self, hands: _RowHands) -> bool:
        """Does a row go on with the deal in hand? It needs the same id, and a seat that is free."""
        entry, others = hands.entries[0], [earlier.entries[0] for earlier in self._deal]
        if not hands.joins or entry.id != others[0].id or bool(entry.seat) != bool(others[0].seat):
            return False
        return not entry.seat or all(entry.seat != other.seat for other in others)

    def _take(self, hands: _RowHands) -> list[Entry]:
        if hands.doubt:
            return self._alone(hands.entries, hands.doubt)
        if not hands.joins:
            if hands.lead and len(hands.entries) == 4:
                return self._led(hands.entries, [hands.lead] * 4, has_seats=False)
            return hands.entries
        self._deal.append(hands)
        if len(self._deal) < 4:
            return []
        rows, self._deal = self._deal, []
        entries, leads = [row.entries[0] for row in rows], [row.lead for row in rows]
        return self._led(entries, leads, entries[0].seat > 0) if any(leads) else entries

    def _led(
        self, deal: list[Entry], leads: Sequence[_Lead | None], has_seats: bool
    ) -> list[Entry]:
        """Move seat 1 to whoever leads. Without seats, the entries go round the table in order."""
        if not has_seats:
            deal = [entry._replace(seat=seat) for seat, entry in enumerate(deal, 1)]
        circle = sorted(range(4), key=lambda place: deal[place].seat)
        players = [deal[place].player or "" for place in circle]
        leader = _leader([leads[place] for place in circle], players)
        if leader is not None:
            return [entry._replace(seat=(entry.seat - 1 - leader) % 4 + 1) for entry in deal]
        if not has_seats:
            return self._alone(deal, _NO_LEADER)
        self._doubt(deal, _LED_BY_SEAT)
        return deal

    def _alone(self, entries: list[Entry], wording: str) -> list[Entry]:
        self._doubt(entries, wording)
        return [entry._replace(seat=0) for entry in entries]

    def _doubt(self, entries: list[Entry], wording: str) -> None:
        if entries:
            line, count = self._doubts.get(wording, (entries[0].line, 0))
            self._doubts[wording] = line, count + len(entries)


def _leader(leads: Sequence[_Lead | None], players: Cells) -> int | None:
    """Which of four places round the table leads, or None if their cells do not say."""
    cells = [lead.cell.strip() if lead else "" for lead in leads]
    first_lead = next(lead for lead in leads if lead)
    marked = [place for place, cell in enumerate(cells) if not names.says_no(cell)]
    if len(marked) == 1 and names.says_yes(cells[marked[0]]):
        places: set[int | None] = {marked[0]}
    else:
        said = set(cells).difference(names.BLANK)
        places = {names.place_named(cell, players, first_lead.headings) for cell in said}
    if len(places) != 1 or (place := places.pop()) is None:
        return None
    return (place + 1) % 4 if first_lead.is_dealer else place


# Runs of plain rows, a column at a time.

# A row whose cards start like this is neither empty nor a comment. The pattern is for bytes.
_STARTS_A_HAND = r"\A(?:[0-9A-Za-z]|\['|\xe2\x99)"
_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # all that str.strip removes


def _run_entries(run: Run, legend: Legend, reader: RowReader, size: int) -> Iterator[Entries]:
    layout = legend.layout_like(run.model)
    if layout is None or not _suits_columns(layout, len(run.model.cells)):
        yield from _batched(map(reader.read, run.rows(0, len(run))), size)
        return
    columns = run.columns(layout.used)
    is_plain = _starts_a_hand(columns[layout.cards[0]])
    is_plain[: max(legend.header_line + 1 - run.first_line, 0)] = False
    for start, stop, are_plain in stretches(is_plain):
        if are_plain:
            yield from _batched([reader.end_deal()], size)
            part = {column: texts[start:stop] for column, texts in columns.items()}
            yield _column_entries(layout, run.first_line + start, part)
        else:
            yield from _batched(map(reader.read, run.rows(start, stop)), size)


def _suits_columns(layout: Layout, width: int) -> bool:
    """Rows must be read alone if their meaning depends on others, or their cells are compared."""
    if not max(layout.used) < width <= (layout.width or width):
        return False
    is_checked = layout.kind == "groups" and (layout.dealt is not None or len(layout.cards) == 1)
    is_odd_deal = len(layout.cards) != 4 if layout.kind == "seats" else len(layout.players) == 4
    return layout.seat is None and layout.lead is None and not is_checked and not is_odd_deal


def _starts_a_hand(texts: pa.Array) -> Array:
    """Most texts show it by their first byte, which is quicker than the pattern."""
    lengths, data = contents(texts)
    if lengths.all():
        first_bytes = np.frombuffer(data, np.uint8)[lengths.cumsum() - lengths]
        if _IS_ALPHANUMERIC[first_bytes].all():
            return np.ones(len(texts), bool)
    return matching(texts, _STARTS_A_HAND)


def _column_entries(layout: Layout, first_line: int, columns: Mapping[int, pa.Array]) -> Entries:
    parts = [columns[column] for column in layout.cards]
    count = len(parts[0])
    lines = np.arange(first_line, first_line + count, dtype=np.int64)
    ids = nulls(count) if layout.id is None else _as_ids(columns[layout.id])
    players = [pc.utf8_trim(columns[column], _SPACES) for column in layout.players]
    if layout.kind != "seats":
        gap = "|" if layout.kind == "groups" else " "
        texts = pc.binary_join_element_wise(*parts, gap) if len(parts) > 1 else parts[0]
        named = players[0] if players else nulls(count)
        return Entries(lines, ids, texts, np.zeros(count, np.int8), nulls(count), named)
    # Each row gives four entries, which are picked from the four columns laid end to end.
    rows, seats = np.divmod(np.arange(4 * count), 4)
    if players:
        named = pa.concat_arrays(players).take(seats * count + rows)
    else:
        named = strings(layout.headings).take(seats) if layout.headings else nulls(4 * count)
    texts, seats = pa.concat_arrays(parts).take(seats * count + rows), (seats + 1).astype(np.int8)
    return Entries(lines[rows], ids.take(rows), texts, seats, nulls(4 * count), named)


def _as_ids(cells: pa.Array) -> pa.Array:
    ids = pc.utf8_trim(cells, _SPACES)
    is_empty = pc.equal(ids, "")
    return pc.if_else(is_empty, None, ids) if is_empty.true_count else ids
