"""One input, taken through its tables and their layouts to chunks of hands."""

import string
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import IO, NamedTuple

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import CardReader
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.moments import NO_MOMENT, Calendar
from hazari._batch.cells.numbering import with_help_on_numbers
from hazari._batch.cells.texts import NO_NUMBER, Texts, whole_numbers
from hazari._batch.read.chunks import ABOUT, Chunk, Deals, chunks_of
from hazari._batch.read.deals import ABSENT, Gathered, gather
from hazari._batch.read.evidence import Survey, ids_by_packs, logged_points
from hazari._batch.read.guess import Guesser, has_places
from hazari._batch.read.hands import Cells, HandReader, Part
from hazari._batch.read.holders import found_holders, given_holders
from hazari._batch.read.layout import (
    Holder,
    Layout,
    MissingColumnError,
    ShownLayout,
    column_called,
    columns_in,
    listed,
    shown,
    words_in,
)
from hazari._batch.read.seating import Seating, seating_of
from hazari._batch.read.stretch import Stretch, filled_down
from hazari._batch.source.inputs import InputFile
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import Note, Table, Tables, in_sheet
from hazari._errors import HazariError
from hazari._game.cards import PACK
from hazari._game.parse import A_HAND
from hazari._game.wording import counted
from hazari._kernels.data import Array
from hazari._runtime.spool import Spool, Ticket

_MOST_NOTES = 50


class Origin(NamedTuple):
    """The table that a chunk is from."""

    sheet: str  # its title, in a workbook of several
    header_line: int
    is_scattered: bool  # Its deals' rows are apart, so their order may not be that of play.
    keeps_the_dealing: bool  # Its seats are those to which the cards were dealt.


class Reader:
    def __init__(self, source: InputFile, hints: Hints, spool: Spool, calendar: Calendar) -> None:
        self.source, self._hints, self._spool, self._calendar = source, hints, spool, calendar
        self.notes: list[str] = []  # what was assumed or passed over
        self.layouts: list[ShownLayout] = []
        self.share_done = 0.0
        self._guessed: list[tuple[Table, Guesser]] = []

    @property
    def names_players(self) -> bool:
        return any(guesser.layout.names_players for _, guesser in self._guessed)

    def look_ahead(self) -> None:
        """Read a regular file's tables before its turn. Plain text is opened again when that comes."""
        if self.source.is_regular:
            with self.source.opened() as stream:
                self._read_tables(stream)
            if isinstance(self._guessed[0][0], PlainText):
                self._guessed = []

    def chunks(self, size: int) -> Iterator[tuple[Chunk, Origin]]:
        with self.source.opened() as stream:
            if not self._guessed:
                self._read_tables(stream)
            total, done, any_good = sum(table.count for table, _ in self._guessed), 0, False
            for table, guesser in self._guessed:
                reading = _Reading(
                    table, guesser, self._hints, self._spool, partial(self._note, table)
                )
                for chunk, origin in reading.chunks(size, self._first_place(), self._calendar):
                    self.source.check_unchanged()
                    any_good = any_good or len(chunk.faults) < chunk.count
                    done += chunk.count * table.count / max(reading.count, 1)
                    self.share_done = (
                        done / total if total else self.source.bytes_read / max(self.source.size, 1)
                    )
                    yield chunk, origin
                self.layouts.append(shown(reading.layout, table, self._name_of(table)))
            if not done and not reading.count:
                raise HazariError("it holds no hands")
            if not any_good:
                self._note(
                    None,
                    f"nothing was read: write a hand like {A_HAND}, and a deal as four with / between",
                )

    def _name_of(self, table: Table) -> str:
        is_one_of_several = sum(other.title == table.title for other, _ in self._guessed) > 1
        parts = self.source.name, table.title, is_one_of_several and f"line {table.header_line}"
        return ", ".join(part for part in parts if part)

    def _note(self, table: Table | None, note: str) -> None:
        note = in_sheet(table.title if table else "") + note
        if note not in self.notes and len(self.notes) <= _MOST_NOTES:
            self.notes.append(note if len(self.notes) < _MOST_NOTES else "and more such notes")

    def _read_tables(self, stream: IO[bytes]) -> None:
        tables = Tables(self._spool, self._hints, partial(self._note, None))
        self.source.read(stream, tables)
        is_one = len(tables.found) == 1
        any_cards = any(table.with_cards for table in tables.found)
        for table in tables.found:
            try:
                if guesser := self._guess(table, any_cards):
                    self._guessed.append((table, guesser))
            except HazariError as error:
                if is_one:
                    raise
                where = "" if table.title else f"under the header on line {table.header_line}, "
                if not isinstance(error, MissingColumnError) or self._has_its_cards(table):
                    raise HazariError(f"{in_sheet(table.title)}{where}{error}") from None
                self._note(table, f"{where}passed over, as {error}")
        if not self._guessed:
            raise HazariError("; ".join(["it holds no hands", *self.notes[-3:]]))

    def _has_its_cards(self, table: Table) -> bool:
        """Is it a table of hands, which must not be passed over for lack of another column?"""
        return table.with_cards > 0 and all(map(table.find, self._hints.roles.get("cards", ())))

    def _guess(self, table: Table, any_cards: bool) -> Guesser | None:
        note, hints = partial(self._note, table), self._hints
        if isinstance(table, PlainText):
            return Guesser(table, [Holder("hand", (0,))], hints, note)
        for condition in hints.where:
            if not table.find(condition.column):
                column_called(table, condition.column)
        if table.left_out:
            note(f"left out {counted(table.left_out, 'row')}, as --where says")
        if not table.count:
            return None
        has_groups = cache(partial(_has_groups, table, hints))
        if "cards" in hints.roles:
            holders = given_holders(table, hints.roles["cards"], has_groups)
        else:
            holders = found_holders(table, has_groups, note)
        if not table.with_cards and any_cards:
            holders = [each for each in holders if table.columns[each.columns[0]].could_hold_cards]
        if not holders:
            note(
                f"passed over {counted(table.count, 'row')}, as no column holds hands{_help_on_numbers(table)}"
            )
            return None
        for column in table.columns if not table.with_cards else ():  # All its rows are bad ones.
            column.filled, column.filled_elsewhere = column.filled_elsewhere, 0
        guesser = Guesser(table, holders, hints, note)
        guesser.layout = guesser.guess()
        return guesser

    def _first_place(self) -> int:
        """What a leader's places count from, in a table that does not show it itself."""
        shown_by = {
            words.first_number(map(words.place_in, words_in(table, guesser.layout.lead)))
            for table, guesser in self._guessed
        }
        return 0 if shown_by - {None} == {0} else 1


def _has_groups(table: Table, hints: Hints, column: int) -> bool:
    def all_texts() -> Iterator[Texts]:
        return (batch.cells(column) for batch in table.batches())

    reader = CardReader(hints.numbering, all_texts, lambda _: None)
    return any(
        pc.match_substring(texts, "|").true_count
        or reader.read(texts, np.zeros(len(texts), int)).groups[:, 1].any()
        for texts in all_texts()
    )


def _help_on_numbers(table: Table) -> str:
    batch = next(table.batches())
    cells = (batch.cells(column)[-1].as_py() for column in range(min(len(table.columns), 60)))
    return with_help_on_numbers("", [" ".join(cells)])


class _Reading:
    """One table, from the layout that its names suggest to its chunks."""

    def __init__(self, table: Table, guesser: Guesser, hints: Hints, spool: Spool, note: Note):
        self._table, self._guesser, self._spool, self._note = table, guesser, spool, note
        self._reader = HandReader(table, guesser.layout, hints.numbering, note)
        self._doubts: dict[str, tuple[int, int]] = {}  # by note: its first line, and its hands
        self.count, self._has_lone_hands = 0, False

    @property
    def layout(self) -> Layout:
        return self._reader.layout

    def _set(self, layout: Layout) -> None:
        self._reader.layout = self._guesser.layout = layout

    def chunks(
        self, size: int, first_place: int, calendar: Calendar
    ) -> Iterator[tuple[Chunk, Origin]]:
        first_place = self._first_place(first_place)
        for stretch, gathered in self._scopes(first_place):
            seating = seating_of(stretch, self.layout, gathered, first_place)
            self._check(stretch, gathered, seating)
            is_scattered = 2 * int(gathered.is_in_order.sum()) < len(gathered.deals)
            origin = Origin(
                self._table.title,
                self._table.header_line,
                is_scattered,
                not self.layout.is_own_result,
            )
            deals = self._deals(stretch, gathered, seating, calendar)
            del gathered, seating  # A whole table's are large.
            yield from ((chunk, origin) for chunk in chunks_of(stretch, self.layout, deals, size))
        for wording, (line, count) in self._doubts.items():
            self._note(wording.format(hands=counted(count, "hand"), line=line))

    def _first_place(self, in_other_tables: int) -> int:
        reader, layout = self._reader, self.layout
        if reader.first_seat(layout.field("seat")) == 0:
            self._note("counted seats from 0, as there is a seat 0 and no 4")
            in_other_tables = 0
        headings = (self._table.columns[at].keys[-1] for at in layout.columns_of("cards"))
        if layout.holders[0].kind == "seats" and 0 in map(words.place_in, headings):
            in_other_tables = 0
        first = reader.first_seat(layout.lead)
        are_marks = all(
            words.says_yes(word) or words.says_no(word)
            for word in words_in(self._table, layout.lead)
        )
        if (first == 0 and in_other_tables != 0) or (
            first == 0 and not are_marks and not layout.field("seat")
        ):
            self._note("counted the leader or dealer from 0, as there is a 0 and no 4")
        return in_other_tables if first is None else first

    def _scopes(self, first_place: int) -> Iterator[tuple[Stretch, Gathered]]:
        """The stretches of hands with their deals, once the layout is settled."""
        if isinstance(self._table, PlainText):
            for part, cells in self._reader.parts():
                self.count += len(part.rows)
                yield self._gathered(
                    Stretch(self._reader, lambda both=(part, cells): [both], len(part.rows), False)
                )
            return
        stored, kinds = [], set[bool]()
        for part, cells in self._reader.parts():
            stored.append((self._spool.put(part), cells, len(part.rows)))
            kinds.update(
                np.unique(part.groups[part.groups[:, 0] != 0, 1] != 0).tolist()
                if len(kinds) < 2
                else ()
            )
            self.count, self._has_lone_hands = (
                self.count + len(part.rows),
                self._has_lone_hands or bool((part.bundles < 0).any()),
            )

        def parts(some: list[tuple[Ticket, Cells, int]]) -> Iterator[tuple[Part, Cells]]:
            return ((self._spool.get(ticket), cells) for ticket, cells, _ in some)

        def by_part() -> Iterator[tuple[Stretch, Gathered]]:
            for both in parts(stored):
                yield self._gathered(
                    Stretch(self._reader, lambda both=both: [both], len(both[0].rows), False)
                )

        whole = []
        if stored and self._may_span_rows(has_twins=len(kinds) == 2):
            whole = [
                self._gathered_by_packs(
                    Stretch(self._reader, partial(parts, stored), self.count, True)
                )
            ]
        if self.layout.names_players:
            self._set(replace(self.layout, number=self._guesser.number()))
        self._set(
            Survey(self._table, self._guesser, first_place, self._note).layout(
                whole.copy if whole else by_part
            )
        )
        yield from (whole.pop() for _ in [0]) if whole else by_part()

    def _may_span_rows(self, has_twins: bool) -> bool:
        """Could rows make deals, or one hand be in two? Otherwise no batch needs another."""
        layout, columns = self.layout, self._table.columns
        if has_twins and layout.field("deal") and not layout.is_own_result:
            return True
        is_ordered = (
            layout.field("seat")
            or layout.field("order")
            or layout.lead
            or (layout.field("deal") and "deal" in layout.given)
        )
        might_be = (
            (has_places(columns[at]) and len(columns[at].words) >= 4)
            or words.LIKE_A_LEAD.fullmatch(words.plain_name(columns[at].keys[-1]))
            for at in self._guesser.free()
        )
        return self._has_lone_hands and bool(is_ordered or any(might_be))

    def _gathered(self, stretch: Stretch) -> tuple[Stretch, Gathered]:
        return stretch, gather(stretch, self.layout)

    def _gathered_by_packs(self, stretch: Stretch) -> tuple[Stretch, Gathered]:
        """The id that makes most packs is taken, unless the named one gives more deals as it is."""
        named = self.layout
        if "deal" not in named.given and not named.is_own_result:
            fields = ids_by_packs(stretch, self._guesser)
            if fields and tuple(fields) != named.roles["deal"]:
                count = len(gather(stretch, named).deals)
                twins = len(stretch.dealt)
                self._set(named.with_role("deal", *fields))
                gathered = gather(stretch, self.layout)
                if (len(stretch.dealt), len(gathered.deals)) >= (twins, count):
                    return stretch, gathered
            self._set(named)
        return self._gathered(stretch)

    def _doubt(self, wording: str, hands: Array, lines: Array) -> None:
        if len(hands := hands[hands != ABSENT]):
            line, count = self._doubts.get(wording, (int(lines[hands].min()), 0))
            self._doubts[wording] = line, count + len(hands)

    def _check(self, stretch: Stretch, gathered: Gathered, seating: Seating) -> None:
        """Stop where deals cannot be told, and say why any were not refereed."""
        lines, deals, layout = (
            stretch.array(lambda part, _: part.lines),
            gathered.deals,
            self.layout,
        )
        is_ordered = bool(layout.field("seat") or layout.field("order") or layout.lead)
        ids = listed(self._table, layout.columns_of("deal"))
        if len(gathered.mixed) and is_ordered:
            raise HazariError(
                f"several deals have the same {ids} as line {lines[gathered.mixed].min()}, and their rows "
                "are apart: give --role deal=COLUMN for each column that tells them apart"
            )
        has_no_order = ~seating.is_known & ~gathered.has_seats & ~gathered.has_bad_seats
        is_apart = has_no_order & ~gathered.is_in_order
        if is_apart.any() and (layout.lead or "deal" in layout.given):
            raise HazariError(
                f"the rows of the deal on line {lines[deals[is_apart]].min()} are apart, so they do not show "
                "who sat where: give --role seat=COLUMN, or --role deal= to referee nothing"
            )
        passed = "did not referee {hands}, from line {line}, as "
        self._doubt(
            passed + "a deal needs each of the four seats once",
            deals[gathered.has_bad_seats & ~seating.is_known],
            lines,
        )
        self._doubt(
            passed + "a deal is four hands with one id",
            gathered.short,
            lines,
        )
        has_ids = layout.field("deal") or layout.is_own_result
        why = (
            "a deal is four hands with one id"
            if has_ids
            else "there is no id to say which rows make a deal"
        )
        self._doubt(passed + why, gathered.left, lines)
        if layout.lead:
            none = "from line {line}, as the leader or dealer is none of the four"
            self._doubt(
                "did not referee {hands}, " + none,
                deals[~seating.is_known & ~gathered.has_bad_seats],
                lines,
            )
        self._doubt(
            "let seat 1 lead in {hands}, from line {line}, as nothing says who did",
            deals[seating.is_assumed],
            lines,
        )
        self._doubt(
            "took the leader or dealer for a place in {hands}, from line {line}, though it is another player's id too",
            deals[seating.is_also_an_id],
            lines,
        )
        if not (is_ordered or self._doubts):
            self._doubt(_A_PACK, _first_loose_pack(stretch, deals[seating.is_known]), lines)

    def _deals(
        self, stretch: Stretch, gathered: Gathered, seating: Seating, calendar: Calendar
    ) -> Deals:
        """Those that cannot be refereed are kept if they have players, as their match misses them."""
        layout, hands, is_seated, turns = (
            self.layout,
            gathered.deals,
            seating.is_known,
            seating.turns,
        )
        if not (layout.names_players and is_seated.any()):
            hands, turns, is_seated = hands[is_seated], turns[is_seated], is_seated[is_seated]
        elif len(short := gathered.short):
            hands, turns = (
                np.concatenate([hands, short]),
                np.concatenate([turns, np.zeros(short.shape, np.int8)]),
            )
            is_seated = np.append(is_seated, np.zeros(len(short), bool))
        firsts = np.where(hands == ABSENT, stretch.count, hands).min(axis=1)
        order = np.argsort(firsts, kind="stable")
        hands, firsts = hands[order], firsts[order]
        points = (
            logged_points(stretch, hands, layout.field("points"))
            if layout.field("points")
            else None
        )
        about = self._about(stretch, firsts, calendar) if layout.names_players else None
        return Deals(hands, turns[order], is_seated[order], about, points)

    def _about(self, stretch: Stretch, firsts: Array, calendar: Calendar) -> Array:
        layout, about = self.layout, np.zeros(len(firsts), ABOUT)
        if not len(firsts):
            return about
        about["id"] = stretch.ids(layout.roles.get("deal", ())[:1])[firsts]
        about["match"] = stretch.ids(layout.roles.get("match", ()))[firsts]
        is_a_match = set(layout.columns_of("match") + layout.columns_of("date"))
        counters = [layout.number, *layout.roles.get("deal", ())]
        counter = next(
            (each for each in counters if each and is_a_match.isdisjoint(columns_in(each))), ()
        )
        about["number"] = (
            stretch.values(counter, _counts_in, NO_NUMBER)[firsts] if counter else NO_NUMBER
        )
        about["series"] = stretch.ids([each for each in counters[1:] if each != counter])[firsts]
        about["moment"] = NO_MOMENT
        if dates := layout.roles.get("date"):

            def moments(part: Part, cells: Cells) -> Array:
                texts = [self._reader.texts(part, cells, field) for field in dates]
                if len(texts) > 1:
                    texts[0] = pc.replace_substring_regex(texts[0], " 00:00:00$", "")
                return calendar.moments(pc.binary_join_element_wise(*texts, " "))

            about["moment"] = filled_down(stretch.array(moments, NO_MOMENT), NO_MOMENT)[firsts]
        return about


_A_PACK = (
    "the four hands from line {line} make up a pack, but were not refereed, "
    "as a deal needs one row, or an id and a seat column"
)


def _first_loose_pack(stretch: Stretch, refereed: Array) -> Array:
    """The first hand of the first four in a row that make up a pack, outside any deal."""
    if refereed.size == stretch.count:
        return refereed[:0]
    masks = stretch.masks().copy()
    masks[refereed] = 0
    return np.flatnonzero((masks[:-3] | masks[1:-2] | masks[2:-1] | masks[3:]) == PACK)[:1]


def _counts_in(texts: Texts) -> Array:
    """Deal 7, D7 and 7 are all number 7."""
    return whole_numbers(pc.ascii_ltrim(texts, string.ascii_letters + " #_-"))
