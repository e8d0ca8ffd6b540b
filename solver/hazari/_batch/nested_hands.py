"""The hands in a row that holds objects. Each object is read as a row, by `row_hands`."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hazari._batch import names
from hazari._batch.chunks import Entry
from hazari._batch.habits import Habits
from hazari._batch.hints import Hints
from hazari._batch.layout import AmbiguousError, Layout, cell_in, roster_of
from hazari._batch.legends import KeyLegend
from hazari._batch.row_hands import (
    WITH_A_SEAT,
    Lead,
    RowHands,
    arranged,
    as_listed,
    check_order_of,
    entries_in,
    flat_hands,
    id_in,
    lead_in,
    listed_player,
    player_ids,
    with_players,
)
from hazari._batch.source.cells import Cells, Inner, Note, Row
from hazari._errors import quoted

_SEAT_TWICE = WITH_A_SEAT + "a deal needs each of the four seats once"
_UNSAVED = "a formula has no saved value: open the workbook in a spreadsheet, and save it"


class _Member(NamedTuple):
    """One of the four hands inside a row."""

    entry: Entry
    seat: str = ""
    lead: Lead | None = None
    id: str = ""  # of its player


_Four = tuple[list[_Member], Cells]  # the objects of a deal, and any keys that they are under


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
            return RowHands([entries_in(layout, row)[0]._replace(error=row.error)])
        if row.inner and (members := self._dealt_and_arranged(layout, row)):
            hands = self._nested_deal(replace(layout, dealt=None), row, *members)
        elif row.inner and (members := self._members(layout, row)):
            hands = self._nested_deal(layout, row, *members)
        else:
            hands = flat_hands(layout, row, open_id)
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
        if player := listed_player(entry.player, row):
            wanted = [*map(names.plain_name, self._hints.keep)]
            self.kept_found.update(at for at, key in enumerate(wanted) if key in player.fields)
            cells = [
                player.fields.get(key) or cell for key, cell in zip(wanted, cells, strict=True)
            ]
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

    def _members(self, layout: Layout, row: Row) -> _Four | None:
        found = row.inner or {}
        if len(layout.cards) == 1:
            return self._four_in(layout, row, layout.cards[0])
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

    def _four_in(self, layout: Layout, row: Row, column: int | None) -> _Four | None:
        inner = _inner_of(row, column)
        if len(inner.rows) != 4:
            return None
        return [self._member(layout, own) for own in inner.rows], inner.keys

    def _dealt_and_arranged(self, layout: Layout, row: Row) -> _Four | None:
        """Four hands that have owners, each with the groups that another column has for it."""
        held = self._four_in(layout, row, layout.dealt) if len(layout.cards) == 1 else None
        if held is None or not all(owners := _owners(*held)):
            return None
        grouped = self._four_in(layout, row, layout.cards[0])
        if grouped and any(member.seat or member.lead for member in grouped[0]):
            return None  # The groups say more than the hands do, so they must make the deal.
        labels, texts = _arrangements_in(layout, row, grouped)
        if not any(labels):
            labels = owners
        if len(labels) != len(texts) or not set(labels) <= set(owners):
            return None
        groups = dict(zip(labels, texts, strict=True))
        members = [
            member._replace(entry=_with_groups(member.entry, groups.get(owner, "").strip()))
            for member, owner in zip(held[0], owners, strict=True)
        ]
        return members, held[1]

    def _member(self, outer: Layout, row: Row) -> _Member:
        try:
            layout, row = self._unwrapped(self._layout_inside(outer, row), row)
        except AmbiguousError as doubt:
            return _Member(Entry(row.line, None, " ".join(row.cells), error=str(doubt)))
        entry, *more = entries_in(layout, row)
        if more:
            entry = entry._replace(error="a player holds a whole deal")
        if len(layout.players) == 1:
            entry = entry._replace(player=roster_of(layout, row)[0])
        elif entry.id and names.LIKE_A_PLAYER.fullmatch(name := cell_in(layout.names, layout.id)):
            self._note(f"ignored the key {quoted(name)}; players are read from 'name' or 'player'")
        seat, lead = cell_in(row.cells, layout.seat).strip(), lead_in(layout, row)
        return _Member(self._keeping(entry, layout, row), seat, lead, entry.id or "")

    def _nested_deal(
        self, layout: Layout, row: Row, members: list[_Member], keys: Cells
    ) -> RowHands:
        roster = roster_of(layout, row)
        if len(roster) != 4 or not names.are_labels(keys) or names.are_the_same(keys, roster):
            members = _named_by_keys(members, keys, layout.lead is not None)
        elif keys and not names.stated_order([*map(names.plain_name, keys)]):
            self._note("gave the hands to the listed players in the order of the hands' keys")
        order, doubt = _order_of_play(members, keys, layout, row)
        members, keys = [members[at] for at in order], [keys[at] for at in order] if keys else ()
        entries = _entries_of_members(layout, row, [member.entry for member in members])
        if not any(member.entry.player or member.seat for member in members):
            check_order_of(row.roster)
        entries = _with_roster(entries, roster, self._note)
        leads = [member.lead for member in members]
        if lead := lead_in(layout, row):
            lead = lead._replace(headings=keys or lead.headings)
            ids = [member.id for member in members]
            leads = [lead._replace(player_id=each) for each in player_ids(entries, row, ids)]
        if doubt or any(leads) or layout.kind == "seats" or any(map(_says_more, entries)):
            return RowHands(
                entries, doubt=doubt, leads=leads if any(leads) else (), has_seats=lead is None
            )
        # A stored run has counted such a deal as one entry.
        return RowHands([Entry(row.line, entries[0].id, "/".join(each.text for each in entries))])


# Four objects as a deal.


def _inner_of(row: Row, column: int | None) -> Inner:
    return Inner([]) if column is None else (row.inner or {}).get(column, Inner([]))


def _owners(members: list[_Member], keys: Cells) -> list[str]:
    """What tells each one's hand from the others: its key, or its player."""
    labels = keys or [member.entry.player or member.id for member in members]
    return [*map(names.name_key, labels)]


def _arrangements_in(layout: Layout, row: Row, grouped: _Four | None) -> tuple[Cells, Cells]:
    """The owners of a deal's arrangements, if it gives any, and their texts."""
    column, plain = layout.cards[0], layout.habits.spelling.plain
    if grouped:
        return _owners(*grouped), [member.entry.text for member in grouped[0]]
    if objects := _inner_of(row, column).rows:  # Only some of the four have groups.
        return [*map(names.name_key, objects[0].keys or ())], [*map(plain, objects[0].cells)]
    return [], plain(cell_in(row.cells, column)).split("/")


def _with_groups(dealt: Entry, groups: str) -> Entry:
    return arranged(dealt._replace(text=groups), dealt.text)


def _named_by_keys(members: list[_Member], keys: Cells, lead_moves: bool) -> list[_Member]:
    if any(member.entry.player for member in members) or not names.are_people(keys, lead_moves):
        return members
    return [
        member._replace(entry=member.entry._replace(player=key.strip()))
        for member, key in zip(members, keys, strict=True)
    ]


def _order_of_play(
    members: list[_Member], keys: Cells, layout: Layout, row: Row
) -> tuple[list[int], str]:
    """Their places, by their seats, their keys or the list of players; and any doubt."""
    seats = [names.plain_place(member.seat) for member in members]
    if any(seats):
        order = names.stated_order(seats)
        return (order, "") if order else ([0, 1, 2, 3], _SEAT_TWICE)
    owners = [member.entry.player or "" for member in members]
    # An object's keys have no order, but a list has, unless the players have seats.
    have_seats = any(key in player.fields for player in row.roster for key in names.SEAT_NAMES)
    order = as_listed(owners, roster_of(layout, row)) if keys or have_seats else None
    return order or names.seat_order([*map(names.plain_name, keys)]), ""


def _entries_of_members(layout: Layout, row: Row, members: list[Entry]) -> list[Entry]:
    texts = [member.text for member in members]
    if layout.kind != "seats":  # These are the parts of a deal's text, spaces and all.
        texts = [f"{texts[0]} ", f" {texts[1]} ", f" {texts[2]} ", f" {texts[3]}"]
    error = None
    if layout.dealt is not None:
        whole = Entry(row.line, None, "/".join(texts))
        dealt = layout.habits.spelling.plain(row.cells[layout.dealt])
        error = arranged(whole, dealt, any_order=True).error
    row_id = id_in(layout, row)
    return [
        member._replace(line=row.line, id=row_id, text=text, seat=seat, error=member.error or error)
        for seat, (member, text) in enumerate(zip(members, texts, strict=True), 1)
    ]


def _with_roster(entries: list[Entry], roster: Cells, note: Note) -> list[Entry]:
    owners = [entry.player or "" for entry in entries]
    if any(entry.player is not None for entry in entries):
        if roster and not names.are_the_same(owners, roster):
            note("ignored a list of players, as the hands have other names of their own")
        spelt = {names.name_key(name): name for name in roster}
        return with_players(entries, [spelt.get(names.name_key(name), name) for name in owners])
    return with_players(entries, roster) if len(roster) == 4 else entries


def _says_more(entry: Entry) -> bool:
    """Does it say more than its cards?"""
    return entry.player is not None or bool(entry.error) or any(entry.kept or ())
