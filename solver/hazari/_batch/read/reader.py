"""One input, taken through its tables and their layouts to chunks of hands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO

from hazari._batch.cells import words
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.moments import Calendar
from hazari._batch.cells.numbering import with_help_on_numbers
from hazari._batch.read.chunks import Chunk
from hazari._batch.read.guess import Guesser
from hazari._batch.read.holders import holders_of
from hazari._batch.read.layout import (
    Holder,
    MissingColumnError,
    ShownLayout,
    column_called,
    shown,
    words_in,
)
from hazari._batch.read.reading import Reading
from hazari._batch.source.inputs import InputFile
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import Table, Tables, in_sheet
from hazari._errors import HazariError
from hazari._game.parse import A_HAND
from hazari._game.wording import counted
from hazari._runtime.spool import Spool

_MOST_NOTES = 50
_NOTHING_READ = f"nothing was read: write a hand like {A_HAND}, and a deal as four with / between"


class Reader:
    def __init__(self, source: InputFile, hints: Hints, spool: Spool, calendar: Calendar) -> None:
        self.source, self._hints, self._spool, self._calendar = source, hints, spool, calendar
        self.notes: list[str] = []  # what was assumed or passed over
        self.layouts: list[ShownLayout] = []
        self.share_done = 0.0
        self._guessers: list[Guesser] = []  # one for each table that holds hands

    @property
    def names_players(self) -> bool:
        return any(guesser.layout.names_players for guesser in self._guessers)

    def look_ahead(self) -> None:
        """Read a regular file's tables before its turn. Plain text is opened again for that."""
        if self.source.is_regular:
            with self.source.opened() as stream:
                self._read_tables(stream)
            if isinstance(self._guessers[0].table, PlainText):
                self._guessers = []

    def chunks(self, size: int) -> Iterator[tuple[Chunk, Reading]]:
        with self.source.opened() as stream:
            if not self._guessers:
                self._read_tables(stream)
            rows, hands, good = sum(each.table.count for each in self._guessers), 0, 0
            for guesser in self._guessers:
                table = guesser.table
                reading = Reading(guesser, self._spool, self._calendar)
                for chunk in reading.chunks(size):
                    self.source.check_unchanged()
                    hands, good = hands + chunk.count, good + chunk.count - len(chunk.faults)
                    if rows:
                        self.share_done += chunk.count / reading.count * table.count / rows
                    else:
                        self.share_done = self.source.bytes_read / max(self.source.size, 1)
                    yield chunk, reading
                if not isinstance(table, PlainText):
                    self.layouts.append(shown(reading.layout, table, self._name_of(table)))
            if not hands:
                raise HazariError("it holds no hands")
            if not good and not any(
                column.whole for each in self._guessers for column in each.table.columns
            ):
                self._note("", _NOTHING_READ)

    def _name_of(self, table: Table) -> str:
        is_one_of_several = sum(each.table.title == table.title for each in self._guessers) > 1
        parts = self.source.name, table.title, is_one_of_several and f"line {table.header_line}"
        return ", ".join(part for part in parts if part)

    def _note(self, sheet: str, note: str) -> None:
        note = in_sheet(sheet) + note
        if note not in self.notes and len(self.notes) <= _MOST_NOTES:
            self.notes.append(note if len(self.notes) < _MOST_NOTES else "and more such notes")

    def _read_tables(self, stream: IO[bytes]) -> None:
        tables = Tables(self._spool, self._hints, partial(self._note, ""))
        self.source.read(stream, tables)
        any_cards = any(table.with_cards for table in tables.found)
        for table in tables.found:
            try:
                self._guess(table, any_cards)
            except HazariError as error:
                if len(tables.found) == 1:
                    raise
                where = "" if table.title else f"under the header on line {table.header_line}, "
                has_cards = table.with_cards and all(
                    map(table.find, self._hints.roles.get("cards", ()))
                )
                if has_cards or not isinstance(error, MissingColumnError):
                    raise HazariError(f"{in_sheet(table.title)}{where}{error}") from None
                self._note(table.title, f"{where}passed over, as {error}")
        if not self._guessers:
            refusal = "; ".join(["it holds no hands", *self.notes[-3:]])
            headers = (table.columns[:60] for table in tables.found if not table.count)
            rows = [" ".join(column.name for column in header) for header in headers]
            raise HazariError(with_help_on_numbers(refusal, rows))
        self._count_from_0_alike()

    def _guess(self, table: Table, any_cards: bool) -> None:
        note, hints = partial(self._note, table.title), self._hints
        for condition in hints.where:
            if not table.find(condition.column):
                column_called(table, condition.column)
        if table.left_out:
            note(f"left out {counted(table.left_out, 'row')}, as --where says")
        if holders := holders_of(table, hints, any_cards, note):
            _add_points_below(table, holders[0])
            self._guessers.append(Guesser(table, holders, hints, note))
        elif table.count:
            cells = next(table.batches()).cells
            last_row = " ".join(cells(at)[-1].as_py() for at in range(len(table.columns[:60])))
            passed = f"passed over {counted(table.count, 'row')}, as no column holds hands"
            note(with_help_on_numbers(passed, [last_row]))

    def _count_from_0_alike(self) -> None:
        """A sheet whose leaders do not show how they count goes with the others."""
        leads = (words_in(each.table, each.layout.lead) for each in self._guessers)
        if {words.first_number(map(words.place_in, spoken)) for spoken in leads} - {None} == {0}:
            for guesser in self._guessers:
                guesser.layout = replace(guesser.layout, first_place=0)


def _add_points_below(table: Table, hands: Holder) -> None:
    """Where a row without cards follows most deals, it may have each player's points."""
    if hands.kind != "seats" or table.has_keys:
        return
    if 2 * max(table.columns[at].filled_elsewhere for at in hands.columns) > table.with_cards > 1:
        for column in sorted(hands.columns):
            table.add_numbers_below(column)
