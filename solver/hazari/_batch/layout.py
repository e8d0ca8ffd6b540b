"""Which columns of a table hold the cards, by their names and by what is in them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from hazari._batch.lines import count_cards
from hazari._cards import GROUP_SIZES, HAND_SIZE
from hazari._errors import HazariError, quoted

Cells = Sequence[str]

_HAND_NAMES = ("hand", "cards", "deal", "hands", "seats", "holding")
_ARRANGEMENT_NAMES = ("arrangement", "groups")
_ID_NAMES = ("id", "handid", "dealid", "gameid", "board")
_NUMBER_NAMES = ("hand", "deal", "game", "no", "number", "handno", "dealno")  # ids, failing those
_OWN_NAMES = {"line", "seat", "hand", "group1", "expectedtricks", "error"}


def _numbered(count: int, *stems: str) -> list[list[str]]:
    return [[f"{stem}{first + n}" for n in range(count)] for stem in stems for first in (1, 0)]


_NAME_SETS = {
    "hand": [[name] for name in _HAND_NAMES],
    "cards": _numbered(13, "card", "c"),
    "groups": [
        *_numbered(4, "group", "g", "trick", "set"),
        *([name] for name in _ARRANGEMENT_NAMES),
    ],
    "seats": [
        *_numbered(4, "seat", "player", "hand", "p", "h", "s"),
        ["north", "east", "south", "west"],
        ["n", "e", "s", "w"],
    ],
}


class AmbiguousError(HazariError):
    """More than one reading fits."""


@dataclass(frozen=True)
class Layout:
    kind: str  # hand, cards, groups or seats
    columns: tuple[int, ...]
    dealt: int | None = None  # a hand column beside the groups
    id: int | None = None
    names: tuple[str, ...] = ()  # empty without a header

    @property
    def is_own_output(self) -> bool:
        return _OWN_NAMES.issubset(self.names)

    def __str__(self) -> str:
        columns = [column + 1 for column in self.columns]
        if len(columns) > 2 and columns == list(range(columns[0], columns[-1] + 1)):
            return f"{self.kind} in columns {columns[0]}-{columns[-1]}"
        return f"{self.kind} in column{'s' * (len(columns) > 1)} {', '.join(map(str, columns))}"


def plain_name(cell: str) -> str:
    """Card_01, card 1 and CARD1 are one name."""
    return re.sub(r"[\s_\-.#:()\"'\ufeff]|(?<![0-9])0+(?=[0-9])", "", cell[:200].casefold())


def names_columns(cells: Cells, chosen: Sequence[str]) -> bool:
    """Is this row a header that we know, or that has the columns the user named?"""
    names = tuple(map(plain_name, cells))
    wanted = {plain_name(name) for name in chosen if not name.isdecimal()}
    return wanted.issubset(names) if wanted else bool(_by_names(names))


def find_layout(
    header: Cells | None, rows: Sequence[Cells], chosen: Sequence[str]
) -> Layout | None:
    """The layout of some sample rows, or None if there are no cards to be found."""
    names = tuple(map(plain_name, header or ()))
    sizes = _usual_card_counts(rows, len(names))
    if chosen:
        layouts = [_as_chosen(chosen, names, sizes)]
    else:
        named = _by_names(names)
        # A column called "hand" may hold the hand's number, and "north" a player's name.
        filled = [each for each in named if any(sizes[column] > 0 for column in each.columns)]
        layouts = _paired(filled, named) or _by_content(sizes) or _paired(named, named)
    if len(layouts) > 1:
        readings = " or ".join(map(str, layouts[:4]))
        raise AmbiguousError(f"the cards could be the {readings}: choose with --column")
    if not layouts:
        return None
    return replace(layouts[0], id=_id_column(layouts[0], names, sizes), names=names)


def _usual_card_counts(rows: Sequence[Cells], width: int) -> list[int]:
    """By column: 0 if it holds other things than cards, -1 if it is empty."""
    sizes = []
    for cells in zip_longest([""] * width, *rows, fillvalue=""):
        counts = Counter(count_cards(cell) for cell in cells if cell.strip())
        without = counts.pop(0, 0)
        holds_cards = counts and 3 * counts.total() >= without
        sizes.append(counts.most_common(1)[0][0] if holds_cards else 0 if without else -1)
    return sizes


def _by_names(names: tuple[str, ...]) -> list[Layout]:
    layouts = []
    for kind, name_sets in _NAME_SETS.items():
        for wanted in filter(set(names).issuperset, name_sets):
            layouts.append(Layout(kind, tuple(map(names.index, wanted))))
            # A name used twice gives a second reading.
            last = tuple(len(names) - 1 - names[::-1].index(name) for name in wanted)
            layouts += [Layout(kind, last)] * (last != layouts[-1].columns)
    return layouts


def _paired(layouts: list[Layout], named: list[Layout]) -> list[Layout]:
    """A hand beside its groups is one reading: the groups, which must hold that hand."""
    hands = [each for each in layouts if each.kind == "hand"]
    groups = [each for each in layouts if each.kind == "groups"]
    groups = groups or [each for each in named if each.kind == "groups" and len(each.columns) == 4]
    if len(hands) == len(groups) == 1 and len({*layouts, *groups}) == 2:
        return [replace(groups[0], dealt=hands[0].columns[0])]
    return layouts


def _by_content(sizes: list[int]) -> list[Layout]:
    used = [column for column, size in enumerate(sizes) if size >= 0]
    hands = tuple(column for column in used if sizes[column] >= HAND_SIZE - 3)
    if len(hands) == 4 and all(sizes[column] < 2 * HAND_SIZE for column in hands):
        layouts = [Layout("seats", hands)]
    else:
        layouts = [Layout("hand", (column,)) for column in hands]
    groups = tuple(column for column in used if sizes[column] in GROUP_SIZES)
    if sorted(sizes[column] for column in groups) == list(GROUP_SIZES):
        layouts.append(Layout("groups", groups))
    for size, run in groupby(used, sizes.__getitem__):
        if size == 1 and len(columns := tuple(run)) in (HAND_SIZE, 52):
            layouts.append(Layout("cards", columns))
    return _paired(layouts, layouts)


def _as_chosen(chosen: Sequence[str], names: tuple[str, ...], sizes: list[int]) -> Layout:
    columns = tuple(_column_called(name, names, len(sizes)) for name in chosen)
    if len(columns) not in (1, 4, HAND_SIZE):
        raise AmbiguousError(f"--column must name 1, 4 or 13 columns, not {len(columns)}")
    if len(columns) == 4:
        whole = max(sizes[column] for column in columns) > max(GROUP_SIZES)
        return Layout("seats" if whole else "groups", columns)
    return Layout("hand" if len(columns) == 1 else "cards", columns)


def _column_called(name: str, names: tuple[str, ...], width: int) -> int:
    if names.count(plain_name(name)) > 1:
        raise AmbiguousError(f"several columns are called {quoted(name)}: give --column a number")
    if plain_name(name) in names:
        return names.index(plain_name(name))
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= width:
        return int(name) - 1
    raise AmbiguousError(f"there is no column {quoted(name)}")


def _id_column(layout: Layout, names: tuple[str, ...], sizes: list[int]) -> int | None:
    free = [column for column in range(len(sizes)) if column not in (*layout.columns, layout.dealt)]
    if not names:  # Then only a lone filled column before the cards is clearly an id.
        before = [column for column in free if column < layout.columns[0] and sizes[column] == 0]
        return before[0] if len(before) == 1 else None
    for wanted in (*_ID_NAMES, *_NUMBER_NAMES):
        for column in free:
            if names[column : column + 1] == (wanted,) and (
                wanted in _ID_NAMES or sizes[column] == 0
            ):
                return column
    return None
