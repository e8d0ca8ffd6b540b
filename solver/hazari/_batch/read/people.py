"""Which columns of a table name its players, and say who leads."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hazari._batch.names import LONGEST_NAME
from hazari._batch.read import headers
from hazari._batch.read.layout import Layout
from hazari._batch.read.leads import is_mark, place_named
from hazari._game.cards import GROUP_SIZES, HAND_SIZE

_NUMBERED = ("player{}", "name{}", "player{}name", "playername{}", "p{}")
_NAME_SETS = [*([each.format(seat) for seat in "1234"] for each in _NUMBERED), headers.COMPASS]
# Headings that are a place at the table or in the sheet, or nothing.
_PLACE = "(?:[a-dnesw]|[0-9]*|first|second|third|fourth)"
_THING = "(?:hand|seat|cards?|col|column|field|unnamed|pos|position)"
_NOBODY = re.compile(
    f"{_PLACE}{_THING}|{_THING}{_PLACE}|[a-z]?[0-9]+|player[0-9]"
    "|(?:first|second|third|fourth|)(?:player)?"
)


def with_people(
    layout: Layout, header: Sequence[str], columns: Sequence[Sequence[str]], sizes: list[int]
) -> Layout:
    """`columns` are a sample of the cells, and `sizes` how many cards they usually hold."""
    taken = {*layout.columns}
    free = {
        name: column
        for column, name in reversed([*enumerate(layout.names)])
        if sizes[column] < min(GROUP_SIZES) and column not in taken
    }
    holds_deals = layout.kind == "seats" or len(layout.columns) == 52
    holds_deals |= sizes[layout.columns[0]] > 2 * HAND_SIZE
    sets = _NAME_SETS if holds_deals else [[name] for name in headers.PLAYER_NAMES]
    players = next((tuple(map(free.__getitem__, each)) for each in sets if {*each} <= {*free}), ())
    layout = replace(layout, players=players)
    headings = [header[each].strip() if each < len(header) else "" for each in layout.columns]
    for lead in (free[name] for name in headers.LEAD_NAMES if name in free):
        if _says_who_leads(layout, lead, headings, columns, holds_deals):
            layout = replace(layout, lead=lead)
            break
    if layout.kind == "seats" and not players and are_names(headings, layout.lead is not None):
        return replace(layout, headings=tuple(headings))
    return layout


def are_names(headings: Sequence[str], lead_moves: bool = False) -> bool:
    """Of four people, not of seats. Player 1 is a seat too, unless the lead moves round."""
    if len(headings) != 4 or max(map(len, headings)) > LONGEST_NAME:
        return False
    names = [*map(headers.plain_name, headings)]
    if len(set(names)) != 4:
        return False
    if lead_moves and all(name.startswith("player") for name in names):
        return True
    return not headers.stated_order(names) and not any(map(_NOBODY.fullmatch, names))


def _says_who_leads(
    layout: Layout,
    lead: int,
    headings: list[str],
    columns: Sequence[Sequence[str]],
    holds_deals: bool,
) -> bool:
    """A column of that name may also hold the first card played, or the house's croupier."""
    if not holds_deals:
        cells = columns[lead]
        return bool(layout.players) or any(is_mark(each) or headers.seat_in(each) for each in cells)
    rows = zip(columns[lead], *(columns[each] for each in layout.players), strict=True)
    return any(
        place_named(cell, names or headings) is not None or place_named(cell, headings) is not None
        for cell, *names in rows
    )
