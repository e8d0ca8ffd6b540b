"""Which columns of a table hold the cards, by their names and by what is in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from hazari._batch.read import headers
from hazari._batch.read.headers import Names, plain_name
from hazari._batch.read.layout import Layout
from hazari._batch.read.people import with_people
from hazari._errors import HazariError, quoted
from hazari._game.card_text import count_cards
from hazari._game.cards import GROUP_SIZES, HAND_SIZE
from hazari._game.loose import NEARLY_A_HAND

Cells = Sequence[str]

_EMPTY, _OTHER = -1, 0  # the size of a column with nothing in it, or with no cards


class AmbiguousError(HazariError):
    """The columns cannot be told, or are not as --column says."""


class MissingColumnError(AmbiguousError):
    """--column names one that is not there."""


def names_columns(cells: Cells, chosen: Sequence[str]) -> bool:
    """Could this row be a header that we know, or one with the columns that the user named?"""
    names = tuple(map(plain_name, cells))
    wanted = {plain_name(name) for name in chosen if not name.isdecimal()}
    return wanted.issubset(names) if wanted else bool(_by_names(names))


def find_layout(header: Cells, rows: Sequence[Cells], chosen: Sequence[str]) -> Layout | None:
    """The layout of some sample rows, or None if there are no cards to be found."""
    names = tuple(map(plain_name, header))
    columns = list(zip_longest([""] * len(names), *rows, fillvalue=""))
    sizes = [_usual_size(cells) for cells in columns]
    if chosen:
        layouts = [_as_chosen(chosen, names, sizes)]
    else:
        arranged = [any(cell.count("|") >= 3 for cell in cells) for cells in columns]
        layouts = _readings(names, sizes, arranged)
    if len(layouts) > 1:
        readings = " or ".join(map(str, layouts[:4]))
        raise AmbiguousError(f"the cards could be the {readings}: choose with --column")
    if not layouts:
        return None
    (layout,) = layouts
    free = sorted(set(range(len(sizes))).difference(layout.columns, [layout.dealt]))
    ignored = (
        () if chosen else tuple(column for column in free if sizes[column] >= min(GROUP_SIZES))
    )
    layout = with_people(replace(layout, names=names, ignored=ignored), header, columns, sizes)
    return replace(layout, id=_id_column(layout, header, sizes, free))


def _usual_size(cells: Cells) -> int:
    counts = Counter(count_cards(cell) for cell in cells if cell.strip())
    without = counts.pop(0, 0)
    if counts and 3 * counts.total() >= without:
        return counts.most_common(1)[0][0]
    return _OTHER if without else _EMPTY


def _readings(names: Names, sizes: list[int], arranged: list[bool]) -> list[Layout]:
    named, seen = _by_names(names), _by_content(sizes, arranged)
    # A column called "hand" may hold the hand's number, and "north" a player's name.
    filled = [each for each in named if max(sizes[column] for column in each.columns) > 0]
    # Arrangements must not be overlooked, whatever they are called and however late they start.
    used = {column for each in filled for column in each.columns}
    groups = [each for each in named if max(sizes[column] for column in each.columns) == _EMPTY]
    groups += [each for each in seen if used.isdisjoint(each.columns)]
    groups = [each for each in groups if each.kind == "groups"]
    if [each.kind for each in filled] == ["hand"] and groups:
        return _paired([*filled, *groups])
    if [each.kind for each in filled] == ["seats"] and len(groups) == 4:
        return [*filled, Layout("seats", tuple(each.columns[0] for each in groups))]
    return _paired(filled or _as_seats(seen, names, sizes) or named)


def _by_names(names: Names) -> list[Layout]:
    last = {name: column for column, name in enumerate(names)}
    first = {name: column for column, name in reversed([*enumerate(names)])}
    # A name used twice gives a second reading.
    readings = (
        Layout(kind, tuple(places[name] for name in wanted))
        for kind, wanted in headers.known_sets(names)
        for places in (first, last)
    )
    return list(dict.fromkeys(readings))


def _by_content(sizes: list[int], arranged: list[bool]) -> list[Layout]:
    used = [column for column, size in enumerate(sizes) if size != _EMPTY]
    whole = (column for column in used if sizes[column] >= NEARLY_A_HAND)
    layouts = [Layout("groups" if arranged[column] else "hand", (column,)) for column in whole]
    groups = tuple(column for column in used if sizes[column] in GROUP_SIZES)
    if sorted(sizes[column] for column in groups) == list(GROUP_SIZES):
        layouts.append(Layout("groups", groups))
    for size, run in groupby(used, sizes.__getitem__):
        if size == 1 and len(columns := tuple(run)) in (HAND_SIZE, 52):
            layouts.append(Layout("cards", columns))
    return [replace(layout, guessed=True) for layout in layouts]


def _as_seats(seen: list[Layout], names: Names, sizes: list[int]) -> list[Layout]:
    """Four columns of one hand each are a deal. A lone one may hold hands, arranged or not."""
    columns = [column for layout in seen for column in layout.columns]
    if len(columns) == 1:
        return [replace(seen[0], kind="hand")]
    if len(seen) != 4 or len(columns) != 4 or max(sizes[each] for each in columns) > 2 * HAND_SIZE:
        return seen
    order = headers.seat_order(["".join(names[column : column + 1]) for column in columns])
    return [Layout("seats", tuple(columns[place] for place in order), guessed=True)]


def _paired(layouts: list[Layout]) -> list[Layout]:
    """A hand beside its groups is one reading: the groups, which must hold that hand."""
    by_kind = {layout.kind: layout for layout in layouts}
    if len(layouts) == 2 and by_kind.keys() == {"hand", "groups"}:
        return [replace(by_kind["groups"], dealt=by_kind["hand"].columns[0])]
    return layouts


def _as_chosen(chosen: Sequence[str], names: Names, sizes: list[int]) -> Layout:
    columns = tuple(_column_called(name, names, len(sizes)) for name in chosen)
    if len(columns) not in (1, 4, HAND_SIZE):
        raise AmbiguousError(f"--column must name 1, 4 or 13 columns, not {len(columns)}")
    if len(columns) == 4:
        whole = max(sizes[column] for column in columns) > max(GROUP_SIZES)
        return Layout("seats" if whole else "groups", columns)
    return Layout("hand" if len(columns) == 1 else "cards", columns)


def _column_called(name: str, names: Names, width: int) -> int:
    if names.count(plain_name(name)) > 1:
        raise AmbiguousError(f"several columns are called {quoted(name)}: give --column a number")
    if plain_name(name) in names:
        return names.index(plain_name(name))
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= width:
        return int(name) - 1
    raise MissingColumnError(f"there is no column {quoted(name)}")


def _id_column(layout: Layout, header: Cells, sizes: list[int], free: list[int]) -> int | None:
    names = {column: plain_name(header[column]) for column in free if column < len(header)}
    wordy = [column for column in free if sizes[column] == _OTHER and names.get(column) != "seat"]
    first_cards = min(layout.columns)
    before = [column for column in wordy if column < first_cards]
    candidates = [
        column for wanted in headers.ID_NAMES for column in names if names[column] == wanted
    ]
    candidates += (
        column for wanted in headers.NUMBER_NAMES for column in wordy if names.get(column) == wanted
    )
    candidates += (column for column in names if headers.ends_in_id(header[column]))
    if len(before) == 1 and before[0] != layout.lead:
        candidates += before
    if layout.seat is not None or layout.lead is not None:  # A deal is not known by one player.
        others = [column for column in before if column not in (*layout.players, layout.lead)]
        candidates += others if len(others) == 1 else ()
        candidates += (
            each for each in wordy if names.get(each) == "round" and layout.names_players
        )
    return candidates[0] if candidates else None
