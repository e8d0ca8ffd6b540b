"""The hands in one row, with what it says of their seats, their players and the lead."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hazari._batch import names
from hazari._batch.chunks import Entry
from hazari._batch.habits import Habits
from hazari._batch.hints import Hints
from hazari._batch.layout import AmbiguousError, Layout, cell_in, roster_of
from hazari._batch.legends import KeyLegend
from hazari._batch.source.cells import Cells, Inner, Note, Row
from hazari._errors import HazariError
from hazari._game.card_text import MAX_TEXT, count_cards, is_blank
from hazari._game.deals import hands_in, in_four_parts
from hazari._game.parse import read_cards

WITH_A_SEAT = "did not referee {rows} with a seat, from line {line}, as "
_UNKNOWN_SEAT = WITH_A_SEAT + "a seat must be 1 to 4, or N, E, S or W"
_SEAT_TWICE = WITH_A_SEAT + "a deal needs each of the four seats once"
_WITHOUT_ID = WITH_A_SEAT + "there is no id to say which rows make a deal"
_UNSAVED = "a formula has no saved value: open the workbook in a spreadsheet, and save it"


class Lead(NamedTuple):
    """What a row says of who starts its deal."""

    cell: str
    is_dealer: bool  # The dealer plays last.
    habits: Habits
    headings: Cells = ()  # of the hands' columns or keys, where the row holds a whole deal


class RowHands(NamedTuple):
    """What one row gives: a whole deal, or a single entry."""

    entries: list[Entry]
    joins: bool = False  # It makes a deal with the rows beside it: by its seat, or else in order.
    doubt: str = ""  # why it cannot be refereed, although it gives a seat
    leads: Sequence[Lead | None] = ()  # one for each entry, if it says who leads


class _Member(NamedTuple):
    """One of the four hands inside a row."""

    entry: Entry
    seat: str = ""
    lead: Lead | None = None


class HandFinder:
    def __init__(self, hints: Hints, note: Note) -> None:
        self._hints, self._note = replace(hints, columns=()), note
        self._inner: KeyLegend | None = None  # for the objects inside rows
        self.kept_found: set[int] = set()  # the places of the names given to --keep

    def hands_in(self, layout: Layout, row: Row, open_id: str | None) -> RowHands:
        """A row without an id may go on with the unfinished deal above it, which has `open_id`."""
        if row.inner:
            layout, row = self._unwrapped(layout, row)
        if row.error:
            return RowHands([_entries_in(layout, row)[0]._replace(error=row.error)])
        if row.inner and (members := self._members(layout, row)):
            hands = self._nested_deal(layout, row, *members)
        else:
            hands = _flat_hands(layout, row, open_id)
        if row.unsaved and not set(row.unsaved).isdisjoint(layout.used):
            hands = hands._replace(
                entries=[each._replace(error=_UNSAVED) for each in hands.entries]
            )
        if self._hints.keep:
            hands = hands._replace(
                entries=[self._keeping(each, layout, row) for each in hands.entries]
            )
        return hands

    def _keeping(self, entry: Entry, layout: Layout, row: Row) -> Entry:
        """What a hand's own object says goes before what the row around it does."""
        self.kept_found.update(at for at, column in enumerate(layout.kept) if column is not None)
        cells = [cell_in(row.cells, column) or None for column in layout.kept]
        if entry.kept:
            cells = [own or cell for own, cell in zip(entry.kept, cells, strict=True)]
        return entry._replace(kept=cells or None)

    def _layout_inside(self, outer: Layout, row: Row) -> Layout:
        if self._inner is None:
            note = partial(self._note_inside, outer.habits)
            self._inner = KeyLegend(self._hints, outer.habits, note)
        return self._inner.layout_of(row)

    def _note_inside(self, habits: Habits, note: str) -> None:
        if note not in habits.notes:  # Those are said once, of the whole file.
            self._note(f"in the nested objects: {note}")

    def _unwrapped(self, layout: Layout, row: Row) -> tuple[Layout, Row]:
        """A lone object with the cards becomes the row, and takes the row's other columns along."""
        while len(layout.cards) == 1 and layout.dealt is None and row.inner:
            inner = row.inner.get(layout.cards[0])
            if inner is None or len(inner.rows) != 1:
                break
            others = [column for column in layout.used if column != layout.cards[0]]
            outer = {layout.names[column]: row.cells[column] for column in others}
            if layout.id is not None:
                outer["id"] = row.cells[layout.id]
            (own,) = inner.rows
            keys = ["" if names.plain_name(key) in outer else key for key in own.keys or ()]
            cells, roster = [*own.cells, *outer.values()], own.roster or row.roster
            row = own._replace(keys=[*keys, *outer], cells=cells, roster=roster)
            layout = self._layout_inside(layout, row)
        return layout, row

    def _members(self, layout: Layout, row: Row) -> tuple[list[_Member], Cells] | None:
        """The four objects of a deal, and the keys that they are under."""
        found = row.inner or {}
        if (
            len(layout.cards) == 1
            and len((inner := found.get(layout.cards[0], Inner([]))).rows) == 4
        ):
            return [self._member(layout, own) for own in inner.rows], inner.keys
        if (
            layout.kind != "seats"
            or len(layout.cards) != 4
            or found.keys().isdisjoint(layout.cards)
        ):
            return None
        rows = [
            found[column].rows[0] if column in found else Row(row.line, [row.cells[column]])
            for column in layout.cards
        ]
        return [self._member(layout, own) for own in rows], layout.headings

    def _member(self, outer: Layout, row: Row) -> _Member:
        try:
            layout, row = self._unwrapped(self._layout_inside(outer, row), row)
        except AmbiguousError as doubt:
            return _Member(Entry(row.line, None, " ".join(row.cells), error=str(doubt)))
        entry, *more = _entries_in(layout, row)
        if more:
            entry = entry._replace(error="a player holds a whole deal")
        if len(layout.players) == 1:
            entry = entry._replace(player=roster_of(layout, row)[0])
        seat = cell_in(row.cells, layout.seat).strip()
        return _Member(self._keeping(entry, layout, row), seat, _lead_in(layout, row))

    def _nested_deal(
        self, layout: Layout, row: Row, members: list[_Member], keys: Cells
    ) -> RowHands:
        members = _named_by_keys(members, keys, layout.lead is not None)
        order, doubt = _order_of_play(members, keys, roster_of(layout, row))
        members, keys = [members[at] for at in order], [keys[at] for at in order] if keys else ()
        entries = _entries_of_members(layout, row, [member.entry for member in members])
        entries = _with_roster(entries, roster_of(layout, row), self._note)
        leads = [member.lead for member in members]
        if lead := _lead_in(layout, row):
            leads = [lead._replace(headings=keys or lead.headings)] * 4
        if doubt or any(leads) or layout.kind == "seats" or any(map(_says_more, entries)):
            return RowHands(entries, doubt=doubt, leads=leads if any(leads) else ())
        # A stored run has counted such a deal as one entry.
        return RowHands([Entry(row.line, entries[0].id, "/".join(each.text for each in entries))])


# Four objects as a deal.


def _named_by_keys(members: list[_Member], keys: Cells, lead_moves: bool) -> list[_Member]:
    if any(member.entry.player for member in members) or not names.are_people(keys, lead_moves):
        return members
    return [
        member._replace(entry=member.entry._replace(player=key.strip()))
        for member, key in zip(members, keys, strict=True)
    ]


def _order_of_play(members: list[_Member], keys: Cells, roster: Cells) -> tuple[list[int], str]:
    """Their places, by their seats, their keys or the list of players; and any doubt about that."""
    seats = [names.plain_place(member.seat) for member in members]
    if any(seats):
        order = names.stated_order(seats)
        return (order, "") if order else ([0, 1, 2, 3], _SEAT_TWICE)
    owners = [member.entry.player or "" for member in members]
    # An object's keys have no order, but a list has.
    order = _as_listed(owners, roster) if keys else None
    return order or names.seat_order([*map(names.plain_name, keys)]), ""


def _as_listed(owners: Cells, roster: Cells) -> list[int] | None:
    """The places of four hands in the order of a list of their owners, if it is such a list."""
    keys = [*map(names.name_key, owners)]
    if len(set(keys)) != 4 or not names.are_the_same(owners, roster):
        return None
    return [keys.index(names.name_key(name)) for name in roster]


def _entries_of_members(layout: Layout, row: Row, members: list[Entry]) -> list[Entry]:
    texts = [member.text for member in members]
    if layout.kind != "seats":  # These are the parts of a deal's text, spaces and all.
        texts = [f"{texts[0]} ", f" {texts[1]} ", f" {texts[2]} ", f" {texts[3]}"]
    error = None
    if layout.dealt is not None:
        whole = Entry(row.line, None, "/".join(texts))
        dealt = layout.habits.spelling.plain(row.cells[layout.dealt])
        error = _arranged(whole, dealt, any_order=True).error
    row_id = _id_in(layout, row)
    return [
        member._replace(line=row.line, id=row_id, text=text, seat=seat, error=member.error or error)
        for seat, (member, text) in enumerate(zip(members, texts, strict=True), 1)
    ]


def _with_roster(entries: list[Entry], roster: Cells, note: Note) -> list[Entry]:
    owners = [entry.player or "" for entry in entries]
    if any(entry.player is not None for entry in entries):
        if roster and not names.are_the_same(owners, roster):
            note("ignored a list of players, as the hands have other names of their own")
        return _with_players(entries, owners)
    return _with_players(entries, roster) if len(roster) == 4 else entries


def _says_more(entry: Entry) -> bool:
    """Does it say more than its cards?"""
    return entry.player is not None or bool(entry.error) or any(entry.kept or ())


# A row of plain cells.


def _flat_hands(layout: Layout, row: Row, open_id: str | None) -> RowHands:
    entries = _entries_in(layout, row)
    hands = RowHands(entries)
    if layout.seat is None and layout.lead is None and not (layout.names_players or row.roster):
        return hands
    lead, seat = _lead_in(layout, row), cell_in(row.cells, layout.seat)
    has_a_seat = bool(seat) and bool(names.plain_name(seat))
    may_join = len(entries) == 1 and layout.kind != "seats"
    if may_join and open_id and (has_a_seat or lead) and not entries[0].id:
        hands = RowHands([entries[0]._replace(id=open_id)])
    if may_join and has_a_seat and not _overflows(layout, row.cells):
        hands = _with_seat(hands.entries[0], seat, layout)
    entries = _with_people(hands, layout, row)
    if lead is None:
        return hands._replace(entries=entries)
    if layout.headings:  # The hands may be in another order than their columns.
        lead = lead._replace(headings=())
    joins_in_order = may_join and len(entries) == 1 and bool(entries[0].id) and layout.seat is None
    return RowHands(entries, hands.joins or joins_in_order, hands.doubt, [lead] * len(entries))


def _id_in(layout: Layout, row: Row) -> str | None:
    given = cell_in(row.cells, layout.id)
    return (given.strip() if layout.has_padded_ids else given) or None


def _lead_in(layout: Layout, row: Row) -> Lead | None:
    if layout.lead is None:
        return None
    is_dealer = layout.names[layout.lead] in names.DEALER_NAMES
    headings = [cell_in(layout.names, at) for at in layout.cards] if layout.kind == "seats" else []
    return Lead(cell_in(row.cells, layout.lead), is_dealer, layout.habits, headings)


def _entries_in(layout: Layout, row: Row) -> list[Entry]:
    line, cells, row_id = row.line, row.cells, _id_in(layout, row)
    plain = layout.habits.spelling.plain
    if _overflows(layout, cells):
        return [
            Entry(line, row_id, " ".join(cells), error="there are cards beyond the last column")
        ]
    if layout.may_spill and len(cells) > len(layout.names):
        return [Entry(line, row_id, _spilt(cells[layout.cards[0] :], plain))]
    if layout.kind == "hand":
        return [Entry(line, row_id, plain(cell_in(cells, layout.cards[0])))]
    parts = [plain(cell_in(cells, column)) for column in layout.cards]
    if layout.kind == "groups":
        dealt = plain(cell_in(cells, layout.dealt))
        return [_arranged(Entry(line, row_id, "|".join(parts)), dealt)]
    if layout.kind == "cards":
        return [Entry(line, row_id, " ".join(parts))]
    if len(parts) != 4:
        error = f"a deal has 4 hands, not {len(parts)}"
        return [Entry(line, row_id, " / ".join(parts), error=error)]
    return _deal_entries(line, row_id, parts)


def _overflows(layout: Layout, cells: Cells) -> bool:
    """Has it cards beyond its last column, which cannot belong to the hand?"""
    if layout.width is None or len(cells) <= layout.width or layout.may_spill:
        return False
    return any(map(count_cards, filter(None, cells[layout.width :])))


def _spilt(cells: Cells, plain: Callable[[str], str]) -> str:
    """A hand whose commas, between its cards or its groups, were taken for the table's."""
    first, *rest = map(plain, cells)
    if not any(map(count_cards, rest)):
        return first
    as_typed = plain(",".join(cells))
    return as_typed if "|" in as_typed and "|" not in "".join(cells) else " ".join([first, *rest])


def _deal_entries(line: int, deal_id: str | None, hands: Iterable[str]) -> list[Entry]:
    return [Entry(line, deal_id, hand, seat) for seat, hand in enumerate(hands, 1)]


def _arranged(entry: Entry, dealt: str, any_order: bool = False) -> Entry:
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
        held, grouped = _cards_in(dealt), _cards_in(entry.text)
        if held == grouped or (any_order and sorted(held) == sorted(grouped)):
            return entry
        return entry._replace(error="the groups do not hold the same cards as the hand")
    except HazariError as error:
        return entry._replace(error=str(error))


def _cards_in(text: str) -> list[list[int]]:
    return [sorted(read_cards(hand)) for hand in hands_in(text)]


def _with_seat(entry: Entry, cell: str, layout: Layout) -> RowHands:
    if not entry.id and not layout.is_own_output:
        return RowHands([entry], doubt=_WITHOUT_ID)
    if seat := names.seat_in(cell, layout.habits.first_seat):
        return RowHands([entry._replace(seat=seat)], joins=True)
    return RowHands([entry], doubt=_UNKNOWN_SEAT)


def _with_people(hands: RowHands, layout: Layout, row: Row) -> list[Entry]:
    """The entries with their players. A deal in one cell becomes four if it has people."""
    entries, first, roster = hands.entries, hands.entries[0], roster_of(layout, row)
    needs_four = layout.lead is not None or len(roster) == 4
    if needs_four and len(entries) == 1 and not (hands.joins or hands.doubt or first.error):
        with suppress(HazariError):  # That is reported when the text is parsed.
            if len(texts := hands_in(first.text)) == 4:
                entries = _deal_entries(first.line, first.id, texts)
    if len(entries) == 4 and roster and (order := _as_listed(layout.headings, roster)):
        in_order = _deal_entries(first.line, first.id, (entries[at].text for at in order))
        return _with_players(in_order, roster)
    if players := layout.headings or roster:
        return _with_players(
            entries, players if len(players) == len(entries) else [""] * len(entries)
        )
    return entries


def _with_players(entries: list[Entry], players: Cells) -> list[Entry]:
    return [entry._replace(player=name) for entry, name in zip(entries, players, strict=True)]
