"""Stage 3, hands, first half: a table's cells become entries, with their seats and players.

Any row can be read alone (`row_hands`, `nested_hands`), and rows are then gathered into deals. Runs
of plain rows give the same entries far sooner, a column at a time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch import names
from hazari._batch.arrow_text import contents, nulls, strings
from hazari._batch.chunks import MOST_CHARACTERS, Entries, Entry, kept_lists
from hazari._batch.hints import Hints
from hazari._batch.layout import AmbiguousError, Layout, cell_in, listed
from hazari._batch.legends import SURELY_CARDS, HeaderLegend, Legend, Placed, Sections
from hazari._batch.nested_hands import HandFinder
from hazari._batch.row_hands import WITH_A_SEAT, Lead, RowHands
from hazari._batch.source.cells import SAMPLE_ROWS, Cells, CellTable, Note, Row, Run, stretches
from hazari._batch.spreadsheet_guard import unguarded
from hazari._errors import HazariError, quoted
from hazari._game.cards import GROUP_SIZES
from hazari._game.wording import counted
from hazari._kernels.data import Array

# The notes on deals that could not be refereed as they were written.
_NOT_FOUR_SEATS = WITH_A_SEAT + "a deal is four rows together, with one id and each seat once"
_NOT_FOUR_ROWS = "did not referee {rows}, from line {line}, as a deal is four rows with one id"
_NONE_OF_THE_FOUR = "from line {line}, as the leader or dealer is none of the four"
_NO_LEADER = "did not referee {hands}, " + _NONE_OF_THE_FOUR
_PLACE_OR_ID = (
    "took the leader or dealer for a place in {hands}, from line {line}, "
    "though it is another player's id too"
)
_LED_BY_SEAT = "let seat 1 lead in {rows}, " + _NONE_OF_THE_FOUR


def table_entries(
    table: CellTable, legend: Legend, hints: Hints, size: int, note: Note
) -> Iterator[Entries]:
    """Entries in the order of the table. Rows that are read alone come about `size` at a time."""
    reader = RowReader(table, legend, hints, note)
    if isinstance(legend, HeaderLegend) and not legend.layout.is_nested:
        _check_kept(
            hints, {at for at, column in enumerate(legend.layout.kept) if column is not None}
        )
        hints = Hints()
    for rows, run in table.blocks(legend.read):
        yield from _batched(map(reader.read, rows), size)
        if run is not None:
            yield from _run_entries(run, reader, size)
    last = reader.finish()
    _check_kept(hints, reader.finder.kept_found)  # A key may be in any row, even the last.
    yield from _batched([last], size)
    for doubt in reader.notes():
        note(doubt)


def _check_kept(hints: Hints, found: set[int]) -> None:
    for place, name in enumerate(hints.keep):
        if place not in found:
            raise HazariError(f"there is no column {quoted(name)} to keep")


def _batched(found: Iterable[list[Entry]], size: int) -> Iterator[Entries]:
    batch: list[Entry] = []
    characters = 0
    for entries in found:
        batch += entries
        for entry in entries:
            characters += len(entry.text) + len(entry.id or "") + len(entry.player or "")
            if entry.kept:
                characters += sum(len(cell) for cell in entry.kept if cell)
        if len(batch) >= size or characters > MOST_CHARACTERS:
            yield Entries.of(batch)
            batch, characters = [], 0
    if batch:
        yield Entries.of(batch)


# Rows into deals.


class RowReader:
    """Reads rows in order, and holds those of a deal back until all four have come."""

    def __init__(self, table: CellTable, legend: Legend, hints: Hints, note: Note) -> None:
        self.sections, self.finder = (
            Sections(legend, table.is_typed, hints, note),
            HandFinder(hints, note),
        )
        self._may_be_guarded, self._hints, self._note = table.may_be_guarded, hints, note
        self._deal: list[RowHands] = []
        self._doubts: dict[str, tuple[int, int]] = {}  # by note: its first line, and its entries
        self._late_cards: set[int] = set()  # the columns that have had a note for them
        self._places_met: set[str] = set()  # as a leader or dealer

    def read(self, row: Row) -> list[Entry]:
        """The entries that are ready after this row."""
        return self._read_placed(self.sections.take(row))

    def finish(self) -> list[Entry]:
        """The entries that are still held back. Rows may be read again after this."""
        return self._read_placed(self.sections.finish()) + self._end_deal()

    def _read_placed(self, rows: list[Placed]) -> list[Entry]:
        entries = []
        for row, legend in rows:
            try:
                hands = self._hands_in(row, legend)
            except AmbiguousError as doubt:
                hands = RowHands([Entry(row.line, None, " ".join(row.cells), error=str(doubt))])
            if hands is None:
                continue
            if self._deal and not self._belongs(hands):
                entries += self._end_deal()
            entries += self._take(hands)
        return entries

    def _hands_in(self, row: Row, legend: Legend) -> RowHands | None:
        if (layout := legend.layout_of(row)) is None:
            return None
        if self._may_be_guarded and layout.is_own_output:
            row = row._replace(cells=[*map(unguarded, row.cells)])
        for column in layout.watched:
            self._watch(column, cell_in(row.cells, column), row.line)
        return self.finder.hands_in(
            layout, row, self._deal[0].entries[0].id if self._deal else None
        )

    def _watch(self, column: int, cell: str, line: int) -> None:
        if (
            cell
            and column not in self._late_cards
            and self._hints.count_cards(cell) >= min(GROUP_SIZES)
        ):
            self._late_cards.add(column)
            where = f"{listed((column,))}, from line {line}"
            self._note(f"ignored the cards in {where}; --column can choose them")

    def _end_deal(self) -> list[Entry]:
        """The rows of a deal that will not be finished stand alone."""
        entries, self._deal = [hands.entries[0] for hands in self._deal], []
        has_seats = any(entry.seat for entry in entries)
        return self._alone(entries, _NOT_FOUR_SEATS if has_seats else _NOT_FOUR_ROWS)

    def notes(self) -> Iterator[str]:
        for wording, (line, count) in self._doubts.items():
            rows, hands = counted(count, "row"), counted(count, "hand")
            yield wording.format(rows=rows, hands=hands, line=line)

    def _belongs(self, hands: RowHands) -> bool:
        """Does a row go on with the deal in hand? It needs the same id, and a seat that is free."""
        entry, others = hands.entries[0], [earlier.entries[0] for earlier in self._deal]
        if not hands.joins or entry.id != others[0].id or bool(entry.seat) != bool(others[0].seat):
            return False
        return not entry.seat or all(entry.seat != other.seat for other in others)

    def _take(self, hands: RowHands) -> list[Entry]:
        if hands.doubt:
            return self._alone(hands.entries, hands.doubt)
        if not hands.joins:
            if hands.leads and len(hands.entries) == 4:
                return self._led(hands.entries, hands.leads, hands.has_seats)
            return hands.entries
        self._deal.append(hands)
        if len(self._deal) < 4:
            return []
        rows, self._deal = self._deal, []
        entries = [row.entries[0] for row in rows]
        leads = [row.leads[0] if row.leads else None for row in rows]
        return self._led(entries, leads, entries[0].seat > 0) if any(leads) else entries

    def _led(self, deal: list[Entry], leads: Sequence[Lead | None], has_seats: bool) -> list[Entry]:
        """Move seat 1 to whoever leads. Without seats, the entries go round the table in order."""
        if not has_seats:
            deal = [entry._replace(seat=seat) for seat, entry in enumerate(deal, 1)]
        circle = sorted(range(4), key=lambda place: deal[place].seat)
        players = [deal[place].player or "" for place in circle]
        self._check_counting(leads, deal[0].line)
        leads = [leads[place] for place in circle]
        named, by_id = _place_named(leads, players), _place_with_id(leads)
        if named is None:
            named = by_id
        elif by_id not in (None, named):
            self._doubt(deal, _PLACE_OR_ID)
        if named is not None:
            is_dealer = next(lead.is_dealer for lead in leads if lead)
            leader = (named + 1) % 4 if is_dealer else named
            return [
                each._replace(seat=(each.seat - 1 - leader) % 4 + 1, turn=leader) for each in deal
            ]
        if not has_seats:
            return self._alone(deal, _NO_LEADER)
        self._doubt(deal, _LED_BY_SEAT)
        return deal

    def _check_counting(self, leads: Sequence[Lead | None], line: int) -> None:
        """Stop if a late 0 shows that the places so far may have been counted wrongly."""
        unsure = (lead for lead in leads if lead and lead.habits.first_lead is None)
        places = {names.plain_place(lead.cell) for lead in unsure}
        if places <= {"0", "1", "2", "3", "4", ""} and len(places - {""}) == 1:
            self._places_met |= places
        if "0" in places and self._places_met & {"2", "3"} and "4" not in self._places_met:
            raise HazariError(
                f"the leader or dealer on line {line} is 0, so places could count from 0 or from "
                f"1: move that deal into the first {SAMPLE_ROWS} rows, or give names"
            )

    def _alone(self, entries: list[Entry], wording: str) -> list[Entry]:
        self._doubt(entries, wording)
        return [entry._replace(seat=0) for entry in entries]

    def _doubt(self, entries: list[Entry], wording: str) -> None:
        if entries:
            line, count = self._doubts.get(wording, (entries[0].line, 0))
            self._doubts[wording] = line, count + len(entries)


def _place_named(leads: Sequence[Lead | None], players: Cells) -> int | None:
    """Which of four places round the table leads or deals, or None if their cells do not say."""
    cells = [lead.cell.strip() if lead else "" for lead in leads]
    first_lead = next(lead for lead in leads if lead)
    marked = [place for place, cell in enumerate(cells) if not names.says_no(cell)]
    habits, only = first_lead.habits, cells[marked[0]] if len(marked) == 1 else ""
    if names.says_yes(only) and not (habits.lead_is_a_number and names.plain_place(only) == "1"):
        places: set[int | None] = {marked[0]}
    else:
        first, said = 0 if habits.first_lead == 0 else 1, set(cells).difference(names.BLANK)
        places = {
            names.place_named(cell, players, first_lead.headings, first=first) for cell in said
        }
    return places.pop() if len(places) == 1 else None


def _place_with_id(leads: Sequence[Lead | None]) -> int | None:
    """The same, if all four give one player's id."""
    if len(said := {lead.cell.strip() if lead else "" for lead in leads}) != 1:
        return None
    for place, lead in enumerate(leads):
        if lead and lead.player_id and lead.player_id in said:
            return place
    return None


# Runs of plain rows, a column at a time.

_SHORTEST_GROUP = 4  # bytes
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # all that str.strip removes
_IS_A_DIGIT, _IS_A_COURT, _IS_A_SUIT, _IS_A_GAP = (
    np.isin(np.arange(256), list(characters))
    for characters in (b"0123456789", b"TJQKA", b"SHDC", b" ")
)


def _run_entries(run: Run, reader: RowReader, size: int) -> Iterator[Entries]:
    legend = reader.sections.legend
    layout = legend.layout_like(run.model)
    if layout is None or not _suits_columns(layout, len(run.model.cells)):
        yield from _batched(map(reader.read, run.rows(0, len(run))), size)
        return
    columns = dict(run.columns(sorted([*layout.used, *layout.watched])))
    is_plain = _surely_cards(columns[layout.cards[0]])
    is_plain[: max(legend.header_line + 1 - run.first_line, 0)] = False
    for column in layout.watched:
        is_plain &= contents(columns[column])[0] < _SHORTEST_GROUP
    for start, stop, are_plain in stretches(is_plain):
        if are_plain and reader.sections.is_settled and reader.sections.legend is legend:
            yield from _batched([reader.finish()], size)
            part = {column: texts[start:stop] for column, texts in columns.items()}
            yield _column_entries(layout, run.first_line + start, part)
        else:
            yield from _batched(map(reader.read, run.rows(start, stop)), size)


def _suits_columns(layout: Layout, width: int) -> bool:
    """Rows must be read alone if their meaning depends on others, or their cells are compared."""
    if not max([*layout.used, *layout.watched]) < width <= (layout.width or width):
        return False
    is_checked = layout.kind == "groups" and (layout.dealt is not None or len(layout.cards) != 4)
    is_odd_deal = len(layout.cards) != 4 if layout.kind == "seats" else len(layout.players) == 4
    is_reordered = bool(layout.headings and layout.players)
    is_in_order = layout.seat is None and layout.lead is None and not is_reordered
    return is_in_order and not (is_checked or is_odd_deal or layout.has_objects_for_names)


def _surely_cards(texts: pa.Array) -> Array:
    """Most texts show it by their first three bytes, which is quicker than the pattern."""
    lengths, data = contents(texts)
    if lengths.min() >= 3:
        every, starts = np.frombuffer(data, np.uint8), lengths.cumsum() - lengths
        first, second, third = (every[starts + place] for place in range(3))
        if (_IS_A_DIGIT[first] | _IS_A_COURT[first] & _IS_A_SUIT[second] & _IS_A_GAP[third]).all():
            return np.ones(len(texts), bool)
    return np.array(pc.match_substring_regex(texts, SURELY_CARDS))


def _column_entries(layout: Layout, first_line: int, columns: Mapping[int, pa.Array]) -> Entries:
    parts = [layout.habits.spelling.plain_column(columns[column]) for column in layout.cards]
    count = len(parts[0])
    kept = kept_lists(
        [nulls(count) if at is None else _or_null(columns[at]) for at in layout.kept], count
    )
    lines = np.arange(first_line, first_line + count, dtype=np.int64)
    ids = nulls(count) if layout.id is None else _or_null(pc.utf8_trim(columns[layout.id], _SPACES))
    players = [pc.utf8_trim(columns[column], _SPACES) for column in layout.players]
    if layout.kind != "seats":
        gap = "|" if layout.kind == "groups" else " "
        texts = pc.binary_join_element_wise(*parts, gap) if len(parts) > 1 else parts[0]
        named = players[0] if players else nulls(count)
        zeros = np.zeros(count, np.int8)
        return Entries(lines, ids, texts, zeros, nulls(count), named, zeros, kept)
    # Each row gives four entries, which are picked from the four columns laid end to end.
    rows, seats = np.divmod(np.arange(4 * count), 4)
    if players:
        named = pa.concat_arrays(players).take(seats * count + rows)
    else:
        named = strings(layout.headings).take(seats) if layout.headings else nulls(4 * count)
    texts, seats = pa.concat_arrays(parts).take(seats * count + rows), (seats + 1).astype(np.int8)
    errors, turns = nulls(4 * count), np.zeros(4 * count, np.int8)
    return Entries(lines[rows], ids.take(rows), texts, seats, errors, named, turns, kept.take(rows))


def _or_null(cells: pa.Array) -> pa.Array:
    is_empty = pc.equal(cells, "")
    return pc.if_else(is_empty, None, cells) if is_empty.true_count else cells
