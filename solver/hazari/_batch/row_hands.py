"""The hands in a row of plain cells, with what it says of their seats, players and lead."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hazari._batch import names
from hazari._batch.chunks import Entry
from hazari._batch.habits import Habits
from hazari._batch.layout import AmbiguousError, Layout, cell_in, roster_of
from hazari._batch.source.cells import Cells, Player, Row
from hazari._errors import HazariError
from hazari._game.card_text import MAX_TEXT, count_cards, is_blank
from hazari._game.deals import hands_in, in_four_parts
from hazari._game.parse import read_cards

WITH_A_SEAT = "did not referee {rows} with a seat, from line {line}, as "
_UNKNOWN_SEAT = WITH_A_SEAT + "a seat must be 1 to 4, or N, E, S or W"
_WITHOUT_ID = WITH_A_SEAT + "there is no id to say which rows make a deal"
_SEATS_OR_LIST = (
    "the hands could be in the order of the players' list or of their seats: "
    "give each hand its player's name or id"
)


class Lead(NamedTuple):
    """What a row says of who starts its deal."""

    cell: str
    is_dealer: bool  # The dealer plays last.
    habits: Habits
    headings: Cells = ()  # of the hands' columns or keys, where the row holds a whole deal
    player_id: str = ""  # of the hand that this goes with


class RowHands(NamedTuple):
    """What one row gives: a whole deal, or a single entry."""

    entries: list[Entry]
    joins: bool = False  # It makes a deal with the rows beside it: by its seat, or else in order.
    doubt: str = ""  # why it cannot be refereed, although it gives a seat
    leads: Sequence[Lead | None] = ()  # one for each entry, if it says who leads
    has_seats: bool = False  # Its four hands are refereed even if `leads` names none of them.


def flat_hands(layout: Layout, row: Row, open_id: str | None) -> RowHands:
    entries = entries_in(layout, row)
    hands = RowHands(entries)
    has_people = layout.lead is not None or layout.names_players or bool(row.roster)
    if layout.seat is None and not has_people:
        return hands
    lead, seat = lead_in(layout, row), cell_in(row.cells, layout.seat)
    has_a_seat = bool(seat) and bool(names.plain_name(seat))
    may_join = len(entries) == 1 and layout.kind != "seats"
    if may_join and open_id and (has_a_seat or lead) and not entries[0].id:
        hands = RowHands([entries[0]._replace(id=open_id)])
    if may_join and has_a_seat and not _overflows(layout, row.cells):
        hands = _with_seat(hands.entries[0], seat, layout)
    if not has_people:
        return hands
    entries = _with_people(hands, layout, row)
    if lead is None:
        return hands._replace(entries=entries)
    if layout.headings:  # The hands may be in another order than their columns.
        lead = lead._replace(headings=())
    joins_in_order = may_join and len(entries) == 1 and bool(entries[0].id) and layout.seat is None
    ids = player_ids(entries, row, [cell_in(row.cells, layout.player_id).strip()] * len(entries))
    leads = [lead._replace(player_id=each) for each in ids]
    return RowHands(entries, hands.joins or joins_in_order, hands.doubt, leads)


def id_in(layout: Layout, row: Row) -> str | None:
    given = cell_in(row.cells, layout.id)
    return (given.strip() if layout.has_padded_ids else given) or None


def lead_in(layout: Layout, row: Row) -> Lead | None:
    if layout.lead is None:
        return None
    is_dealer = layout.names[layout.lead] in names.DEALER_NAMES
    headings = [cell_in(layout.names, at) for at in layout.cards] if layout.kind == "seats" else []
    return Lead(cell_in(row.cells, layout.lead), is_dealer, layout.habits, headings)


def entries_in(layout: Layout, row: Row) -> list[Entry]:
    line, cells, row_id = row.line, row.cells, id_in(layout, row)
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
        return [arranged(Entry(line, row_id, layout.arrangement_in(parts)), dealt)]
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


def arranged(entry: Entry, dealt: str, any_order: bool = False) -> Entry:
    """Groups, checked against the hand beside them; or that hand, if the groups are empty."""
    if len(entry.text) > MAX_TEXT:
        return entry
    if is_blank(entry.text):
        return entry._replace(text=dealt)
    if entry.text.count("/") == dealt.count("/") == 3:  # Some of a deal's hands may have no groups.
        pairs = zip(entry.text.split("/"), dealt.split("/"), strict=True)
        entry = entry._replace(text="/".join(held if is_blank(own) else own for own, held in pairs))
    if "|" not in entry.text:
        entry = entry._replace(text="|".join(in_four_parts(entry.text) or [entry.text]))
    if "|" not in entry.text:
        return entry._replace(error="an arrangement is four groups with | between them")
    if not dealt.strip() or _words_by_hand(dealt) == _words_by_hand(entry.text):
        return entry
    try:
        held, grouped = _cards_in(dealt), _cards_in(entry.text)
        if held == grouped or (any_order and sorted(held) == sorted(grouped)):
            return entry
        return entry._replace(error="the groups do not hold the same cards as the hand")
    except HazariError as error:
        return entry._replace(error=str(error))


def _words_by_hand(text: str) -> list[list[str]]:
    """These are quicker to compare than cards, and enough where both are spelt alike."""
    return [sorted(hand.replace("|", " ").split()) for hand in text.split("/")]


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
    if len(entries) == 4 and roster and (order := as_listed(layout.headings, roster)):
        in_order = _deal_entries(first.line, first.id, (entries[at].text for at in order))
        return with_players(in_order, roster)
    if not layout.headings:
        check_order_of(row.roster)
    if players := layout.headings or roster:
        return with_players(
            entries, players if len(players) == len(entries) else [""] * len(entries)
        )
    return entries


def with_players(entries: list[Entry], players: Cells) -> list[Entry]:
    return [entry._replace(player=name) for entry, name in zip(entries, players, strict=True)]


# Players who are listed apart from the hands.


def as_listed(owners: Cells, roster: Cells) -> list[int] | None:
    """The places of four hands in the order of a list of their owners, if it is such a list."""
    keys = [*map(names.name_key, owners)]
    if len(set(keys)) != 4 or not names.are_the_same(owners, roster):
        return None
    return [keys.index(names.name_key(name)) for name in roster]


def check_order_of(roster: Sequence[Player]) -> None:
    """Hands that say nothing of their players are matched by position, so there must be one."""
    if any(player.place not in (None, seat) for seat, player in enumerate(roster)):
        raise AmbiguousError(_SEATS_OR_LIST)


def listed_player(name: str | None, row: Row) -> Player | None:
    return next((player for player in row.roster if name and player.name.strip() == name), None)


def player_ids(entries: list[Entry], row: Row, own: Cells) -> Iterator[str]:
    """Each hand's `own` id, or else the one that the list of players has for its name."""
    for entry, own_id in zip(entries, own, strict=True):
        player = listed_player(entry.player, row)
        yield own_id or (player.id if player else "")
