"""One input, taken through its source and its layout to chunks."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from hazari._batch.chunks import BYTES_PER_HAND, Chunk, entry_chunks, text_chunks
from hazari._batch.entries import RowReader, table_entries
from hazari._batch.hands import Remarks, is_readable
from hazari._batch.hints import ABOUT_NUMBERS, Hints, holds_numbers
from hazari._batch.layout import AmbiguousError, MissingColumnError
from hazari._batch.legends import (
    HeaderLegend,
    Legend,
    first_layouts,
    header_legend,
    legend_for,
    with_leads_from_0,
)
from hazari._batch.source.cells import SAMPLE_ROWS, CellTable, Row
from hazari._batch.source.delimited import DelimitedTable
from hazari._batch.source.inputs import InputFile, Undecided, UnreadableError
from hazari._batch.source.nested import Flattener
from hazari._batch.spelling import Spelling, spelling_of
from hazari._errors import HazariError, quoted
from hazari._game.card_text import LOST_SIGNS, has_lost_its_signs

_MOST_NOTES = 50
_FEWEST_HANDS_A_READ = 100
# LIN has hands between commas, but is no table: a deal lacks its last hand and starts from South.
_BRIDGE_RECORD = re.compile(r"(?:[a-z]{2}\|[^|]*\|)*?md\|[1-4]?S")


class Reader:
    def __init__(self, source: InputFile, hints: Hints, hands_per_chunk: int) -> None:
        self.source = source
        self.notes: list[str] = []  # what was assumed or passed over
        self.sheet: str | None = None  # the one being read, in a workbook of several
        self.names_players = False  # in any sheet, or in the chunks so far
        self._sheets_by_start: dict[int, str] = {}  # by the hash of their first rows
        self._hints, self._hands_per_chunk = hints, hands_per_chunk

    def chunks(self) -> Generator[Chunk, None, None]:
        remarks, is_empty = Remarks(), True
        block_bytes = BYTES_PER_HAND * max(self._hands_per_chunk, _FEWEST_HANDS_A_READ)
        flattener = Flattener(self._hints.count_cards)
        with self.source.reading(block_bytes, flattener, self._note) as (tables, undecided):
            for chunk in self._read_text(undecided) if undecided else self._read_tables(tables):
                self.source.check_unchanged()
                remarks.see(chunk)
                is_empty = False
                self.names_players |= chunk.first_named_line() is not None
                yield chunk
            if is_empty:
                raise HazariError("; ".join(["it holds no hands", *self.notes[:3]]))
        self.notes += [*remarks.notes(self.notes)]

    def look_ahead_for_names(self) -> bool:
        """Does the input start with players' names? It is opened apart, which a pipe cannot be."""
        if not self.source.is_regular:
            return False
        with suppress(UnreadableError):  # That is reported when its turn comes.
            ahead = Reader(InputFile(self.source.name), self._hints, SAMPLE_ROWS)
            with closing(ahead.chunks()) as chunks:
                next(chunks)
            return ahead.names_players
        return False

    def _read_tables(self, tables: Sequence[CellTable]) -> Iterator[Chunk]:
        layouts = [*first_layouts(tables, self._hints)] if len(tables) > 1 else []
        self.names_players = any(layout.names_players for layout in layouts)
        counts_from_0 = {layout.habits.first_lead for layout in layouts} - {None} == {0}
        for table in tables:
            self.sheet = table.title if len(tables) > 1 else None
            sample = table.sample()
            if legend := self._legend_for(table, sample):
                self._note_if_a_copy(sample)
                yield from self._read_table(
                    table, with_leads_from_0(legend) if counts_from_0 else legend
                )

    def _note_if_a_copy(self, sample: Sequence[Row]) -> None:
        if self.sheet is not None:
            start = hash(tuple(tuple(row.cells) for row in sample))
            if (first := self._sheets_by_start.setdefault(start, self.sheet)) != self.sheet:
                self._note(f"counted it too, though it starts as {quoted(first)} does")

    def _legend_for(self, table: CellTable, sample: Sequence[Row]) -> Legend | None:
        try:
            return legend_for(table, sample, self._hints, self._note)
        except AmbiguousError as doubt:
            if self.sheet is None:
                raise
            if not isinstance(doubt, MissingColumnError):
                raise HazariError(f"sheet {quoted(self.sheet)}: {doubt}") from None
            self._note(f"passed over, as {doubt}")
            return None

    def _read_table(self, table: CellTable, legend: Legend) -> Iterator[Chunk]:
        for note in legend.notes:
            self._note(note)
        size = self._hands_per_chunk
        return entry_chunks(table_entries(table, legend, self._hints, size, self._note), size)

    def _read_text(self, text: Undecided) -> Iterator[Chunk]:
        lines = [line for _, line in text.sample]
        spelling = spelling_of(lines, self._hints.numbering)
        if trial := _best_separator(text, self._hints, spelling):
            return self._read_table(trial.table, trial.legend)
        if not any(map(self._hints.count_cards, lines)):
            _check_cardless(lines)
        if self._hints.keep:
            raise HazariError(
                f"it is plain text, with no column {quoted(self._hints.keep[0])} to keep"
            )
        for note in spelling.notes:
            self._note(note)
        return text_chunks(text.passages, spelling, self._hands_per_chunk)

    def _note(self, note: str) -> None:
        note = note if self.sheet is None else f"sheet {quoted(self.sheet)}: {note}"
        if note not in self.notes and len(self.notes) <= _MOST_NOTES:
            self.notes.append(note if len(self.notes) < _MOST_NOTES else "and more such notes")


def _check_cardless(lines: list[str]) -> None:
    """Refuse a text whose first lines hold no cards, unless some may yet come."""
    refusal = f"it holds no cards; it starts {quoted(lines[0])}"
    if 2 * sum(map(holds_numbers, lines)) >= len(lines):
        raise HazariError(f"{refusal}: {ABOUT_NUMBERS}")
    if len(lines) < SAMPLE_ROWS:
        raise HazariError(
            f"{refusal}: {LOST_SIGNS}" if any(map(has_lost_its_signs, lines)) else refusal
        )


# CSV or plain text? The first lines are tried with each separator, and as they stand.


class _Trial(NamedTuple):
    table: DelimitedTable
    legend: HeaderLegend
    good_lines: int

    @property
    def merit(self) -> tuple[int, bool, int]:
        widest = max(len(row.cells) for row in self.table.sample())
        return self.good_lines, self.legend.header_line > 0, widest


def _best_separator(text: Undecided, hints: Hints, spelling: Spelling) -> _Trial | None:
    """None if the sample reads as well as plain text."""
    if not hints.columns and _BRIDGE_RECORD.match(text.sample[0][1]):
        return None
    trials, doubts = [], []
    for table in text.tables:
        try:
            if legend := header_legend(table.sample(), hints):
                trials.append(_Trial(table, legend, _good_lines(table, legend, hints)))
        except AmbiguousError as doubt:
            doubts.append((sum(len(row.cells) for row in table.sample()), doubt))
    is_surely_a_table = bool(hints.columns or text.tables[0].declared_on)
    as_text = (
        0
        if is_surely_a_table
        else sum(is_readable(spelling.plain(line)) for _, line in text.sample)
    )
    best = max(trials, key=lambda trial: trial.merit, default=None)
    if doubts and not as_text and not (best and best.good_lines):
        _, by_most_cells = max(doubts, key=lambda doubt: doubt[0])
        raise by_most_cells
    if best is None or not (is_surely_a_table or _beats_plain_text(best, as_text)):
        return None
    header_line = max(best.legend.header_line, best.table.declared_on)
    return best._replace(legend=replace(best.legend, header_line=header_line))


def _beats_plain_text(trial: _Trial, good_as_text: int) -> bool:
    """Cells of 3, 3, 3 and 4 cards are an arrangement, though they would also read as a hand."""
    if trial.legend.header_line or trial.good_lines > good_as_text:
        return True
    is_grouped = trial.legend.layout.kind == "groups" and trial.table.separator != "|"
    return is_grouped and trial.good_lines == good_as_text


def _good_lines(table: DelimitedTable, legend: Legend, hints: Hints) -> int:
    """How many lines of the sample are taken up by rows that can be read."""
    reader = RowReader(table, legend, hints, note=lambda _: None)
    entries = [entry for row in table.sample() for entry in reader.read(row)] + reader.finish()
    good = {entry.line for entry in entries if not entry.error and is_readable(entry.text)}
    return sum(1 + "".join(row.cells).count("\n") for row in table.sample() if row.line in good)
