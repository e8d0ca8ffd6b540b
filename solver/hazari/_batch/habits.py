"""What a table's first rows show of how it is written, beyond what any one row can.

Columns go by their names here, as the rows of JSON need not have the same ones in the same order.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import TypeVar

from hazari._batch import names as known
from hazari._batch.hints import Hints
from hazari._batch.names import Names, plain_name, plain_place
from hazari._batch.source.cells import Cells, Row
from hazari._batch.spelling import Spelling, spelling_of
from hazari._game.card_text import MAX_TEXT, NEARLY_A_HAND, cards_if_any
from hazari._game.cards import GROUP_SIZES, HAND_SIZE

_LONGEST_CARD = 20  # characters, in a column of its own
_MOST_SLIPS = 4  # cards that a deal holds twice
_MOST_COLUMNS = 200  # that are searched for an id or for names

Item = TypeVar("Item")
ByName = dict[str, str]  # a row's cells


@dataclass(frozen=True)
class Habits:
    spelling: Spelling = field(default_factory=Spelling)
    first_seat: int = 1
    first_lead: int | None = None  # The leader's places count from this; None if nothing shows it.
    lead_is_a_number: bool = False  # Then a lone 1 is a place, and not a mark.
    marks_the_lead: bool = False  # in some row of one hand
    with_hands: Names = ()  # the columns that hold a hand or more in some row
    shared: Names = ()  # the columns that a deal's four rows share, the likeliest id first
    like_players: Names = ()  # the columns with four different words in a deal's four rows
    objects: Mapping[str, Names] = field(default_factory=dict)  # the keys in columns that hold any

    @property
    def notes(self) -> list[str]:
        notes = self.spelling.notes
        if self.first_seat == 0:
            notes.append("counted seats from 0, as the first rows have a seat 0 and no 4")
        elif self.first_lead == 0:
            notes.append("counted the leader or dealer from 0, as the first rows have a 0 and no 4")
        return notes


def habits_of(rows: Sequence[Row], hints: Hints, more_cards: Sequence[str] = ()) -> Habits:
    """Every row must have its `keys`, or be one cell."""
    every = [*with_inner_rows(rows)]
    texts = [text for row in every for text in _card_texts(row.cells, hints)]
    deals, hands = list[ByName](), list[ByName]()
    for row in every:
        is_a_deal = sum(map(hints.count_cards, row.cells)) > 3 * HAND_SIZE
        (deals if is_a_deal else hands).append(_by_name(row))
    seats, marks = _column(hands, known.SEAT_NAMES), _column(hands, known.LEAD_NAMES)
    places = _column(deals, known.LEAD_NAMES) + ([] if _are_flags(marks) else marks)
    first_seat, first_lead = known.first_number(seats), known.first_number(places)
    are_in_deals = any(map(_all_differ, _fours(seats))) if any(seats) else any(marks)
    columns = _columns(hands) if are_in_deals else {}
    spelling = spelling_of([*texts, *more_cards], hints.numbering)
    has_packs = bool(columns) and any(_are_a_pack(four, spelling) for four in _fours(hands))
    listed = [player.fields for row in every for player in row.roster]
    first_listed_seat = known.first_number(_column(listed, known.SEAT_NAMES))
    if first_lead is None and 0 in (first_seat, first_listed_seat):
        first_lead = 0
    return Habits(
        spelling=spelling,
        first_seat=0 if first_seat == 0 else 1,
        first_lead=first_lead,
        lead_is_a_number=not {"0", "2", "3", "4"}.isdisjoint(map(plain_place, places)),
        marks_the_lead=any(known.says_yes(cell) or known.seat_in(cell) for cell in marks)
        or "0" in places,
        with_hands=tuple(
            {
                name
                for row in deals + hands
                for name in row
                if hints.count_cards(row[name]) >= NEARLY_A_HAND
            }
        ),
        shared=_shared(columns) if has_packs else (),
        like_players=tuple(name for name, cells in columns.items() if _are_like_names(cells)),
        objects={
            name: tuple(fields)
            for row in deals + hands
            for name, cell in row.items()
            if (fields := fields_in(cell))
        },
    )


def fields_in(cell: str) -> ByName:
    """What a cell says if it is an object without cards, which a source gives as JSON."""
    if cell.startswith("{"):
        with suppress(ValueError, RecursionError):
            return {plain_name(key): str(value) for key, value in json.loads(cell).items()}
    return {}


def with_inner_rows(rows: Sequence[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        for inner in (row.inner or {}).values():
            yield from with_inner_rows(inner.rows)


def _card_texts(cells: Cells, hints: Hints) -> Iterator[str]:
    """The cells with several cards; and those with one, if together they are a hand."""
    yield from (cell for cell in cells if hints.count_cards(cell) >= min(GROUP_SIZES))
    short = [cell for cell in cells if len(cell) <= _LONGEST_CARD]
    if len(short) >= NEARLY_A_HAND:
        # Three of it are counted even where a lone 1S or 14S is not.
        yield " ".join(cell for cell in short if hints.count_cards(f"{cell} " * 3) == 3)


def _by_name(row: Row) -> ByName:
    named = zip(map(plain_name, row.keys or ()), map(str.strip, row.cells), strict=False)
    return dict(reversed([*named]))


def _column(rows: Sequence[Mapping[str, str]], names: Names) -> list[str]:
    return [known.first_of(row, names) for row in rows]


def _columns(rows: Sequence[ByName]) -> dict[str, list[str]]:
    names = [*dict.fromkeys(name for row in rows for name in reversed(row) if name)]
    others = [name for name in names if name not in (*known.SEAT_NAMES, *known.LEAD_NAMES)]
    return {name: _column(rows, (name,)) for name in others[:_MOST_COLUMNS]}


def _fours(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + 4] for start in range(0, len(items) - 3, 4))


def _are_a_pack(rows: Sequence[ByName], spelling: Spelling) -> bool:
    """Hardly any card is held twice. Four hands from different deals would share about 16."""
    held = [
        {
            card
            for cell in row.values()
            for card in cards_if_any(spelling.plain(cell[:MAX_TEXT])) or ()
        }
        for row in rows
    ]
    return sum(map(len, held)) - len(set[int]().union(*held)) <= _MOST_SLIPS


def _all_differ(cells: Cells) -> bool:
    return len(set(cells)) == len(cells)


def _are_flags(cells: Cells) -> bool:
    """A 1 for whoever leads and a 0 for the others, and not the places 0 and 1."""
    numbers = [*map(plain_place, cells)]
    is_mixed = any({"0", "1"} <= set(four) for four in _fours(numbers))
    return is_mixed and {"2", "3", "4"}.isdisjoint(numbers)


def _shared(columns: dict[str, list[str]]) -> Names:
    """A blank cell goes with the one above it, as it does under a merged one."""
    deals = {}
    for name, cells in columns.items():
        filled_down = accumulate(cells, _or_the_one_above)
        runs = [len([*run]) for value, run in groupby(filled_down) if value]
        if 2 * sum(length for length in runs if length >= 4) > len(cells):
            deals[name] = len(runs)

    def likelihood(name: str) -> tuple[bool, int]:
        stems = (*known.NUMBER_NAMES, *known.ID_NAMES, known.ROUND)
        return name.startswith(stems) or name.endswith("id"), deals[name]

    return tuple(sorted(deals, key=likelihood, reverse=True))


def _or_the_one_above(above: str, cell: str) -> str:
    return cell or above


def _are_like_names(cells: Cells) -> bool:
    words = {cell for cell in cells if not any(map(str.isdigit, cell))}
    return all(_all_differ(four) and words.issuperset(four) for four in _fours(cells))
