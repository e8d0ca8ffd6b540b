"""Nested records as flat rows, a row for each hand, with columns that are named by their paths.

An *item* is a record, an element of a list, or a value whose key is a player, a seat or an id. A
row is an item that holds a hand. It has its own fields, those of the items around it, and those of
its player in any list beside it, such as the names, the scores or the groups.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import Fault
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.texts import Texts, is_filled, matching, strings, texts_at
from hazari._batch.cells.words import NO_PLACE, plain_name
from hazari._batch.source.pairing import Path, Side, pair_up, places_in_list, word_of
from hazari._batch.source.table import (
    DATE_KEYS,
    ID_KEYS,
    NAME_KEYS,
    NO_BUNDLE,
    OTHER_KEYS,
    PLACES,
    SEAT_KEYS,
    Rows,
    Table,
)
from hazari._batch.source.tree import (
    CARD_KEYS,
    MORE_THAN_A_HAND,
    NONE,
    NULL,
    OBJECT,
    PLAYER_LISTS,
    TEXT,
    Tree,
    flags_by_key,
    tree_of,
)
from hazari._errors import quoted
from hazari._game.card_text import NEARLY_A_HAND
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array

_DEAL_KEYS = ("seats", "deal", "players")  # of a list that is one deal, and not four rows
_MANY_PATHS = 256  # Past these, a key that few records have is taken for data, and dropped.


@contextmanager
def without_collecting() -> Iterator[None]:
    """Records hold no cycles, and looking for some among them takes longer than parsing them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def add_records(
    table: Table, records: list[object], lines: Array, errors: dict[int, Fault], hints: Hints
) -> None:
    """`errors` are by record."""
    add_tree(table, tree_of(records, lines, hints), errors, hints)


def add_tree(table: Table, tree: Tree, errors: dict[int, Fault], hints: Hints) -> None:
    table.has_keys = True
    items = _Items(tree, hints)
    rows = _Rows(items)
    for path in sorted(items.side_paths(rows.nodes), key=_precedence):
        rows.attach(path)
    errors = {int(np.searchsorted(items.records[rows.nodes], at)): errors[at] for at in errors}
    rows.add_to(table, errors)


def _precedence(path: Path) -> tuple[bool, bool]:
    """A list of ids may give the hands their places, by which they then meet a list of names."""
    return word_of(path) not in words.ID_LISTS, word_of(path) not in PLAYER_LISTS


class _Items:
    """A tree's nodes at all depths as one set of arrays, with each node's item and path."""

    def __init__(self, tree: Tree, hints: Hints) -> None:
        depths, self._keys = tree
        self._key_numbers = {key: number for number, key in enumerate(self._keys)}
        self._named_by_user = {plain_name(name.rpartition(".")[2]) for name in hints.columns}
        starts = np.cumsum([0, *map(len, depths)])
        self.spans = [slice(*pair) for pair in pairwise(starts)]
        self.parents = np.concatenate(
            [d.parents + s for d, s in zip(depths, [0, *starts], strict=False)]
        )
        self.keys, self.kinds, self.lines, self.cards, self.is_keyed = (
            np.concatenate([getattr(nodes, name) for nodes in depths])
            for name in ("keys", "kinds", "lines", "cards", "is_keyed")
        )
        self.texts = pa.concat_arrays([nodes.texts for nodes in depths])
        self.is_item = (self.keys == NONE) | self.is_keyed
        self.members = np.flatnonzero(self.is_item & (self.parents != NONE))  # all but the records
        self.sizes = self.count_in_parents(self.members)  # of the lists that items are in
        self.paths: list[Path] = [()]
        self._follow_paths()
        self.places, self._cells = self._places_in_lists(), self._cells_by_path()

    def __len__(self) -> int:
        return len(self.kinds)

    def count_in_parents(self, nodes: Array) -> Array:
        return np.bincount(self.parents[nodes], minlength=len(self))

    def place_of(self, path: Path) -> list[int]:
        """What sorts paths as their keys first appear."""
        return [self._key_numbers.get(key, len(self._keys)) for key in path]

    def has_key(self, names: Sequence[str]) -> Array:
        return np.asarray(flags_by_key(self._keys, names.__contains__)[self.keys])

    def has_field(self, names: Sequence[str]) -> Array:
        return self.count_in_parents(np.flatnonzero(self.has_key(names) & (self.kinds != NULL))) > 0

    def _follow_paths(self) -> None:
        """Give each node its record, item and path, a depth at a time."""
        self.item_of, self.records = np.arange(len(self)), np.arange(len(self))
        self.path_of, width = np.zeros(len(self), int), len(self._keys) + 1
        numbers: dict[Path, int] = {(): 0}
        for span in self.spans[1:]:
            parents, is_item = self.parents[span], self.is_item[span]
            self.records[span] = self.records[parents]
            self.item_of[span] = np.where(is_item, self.item_of[span], self.item_of[parents])
            steps = self.path_of[parents] * width + np.where(is_item, 0, self.keys[span] + 1)
            distinct, kinds = np.unique(steps, return_inverse=True)
            paths = (self._path_after(*divmod(step, width)) for step in distinct.tolist())
            found = [numbers.setdefault(path, len(numbers)) for path in paths]
            self.path_of[span], self.paths = np.array(found)[kinds], [*numbers]

    def _places_in_lists(self) -> Array:
        places, counted = np.zeros(len(self), int), np.arange(len(self.members))
        is_first = np.diff(self.parents[self.members], prepend=NONE) != 0
        places[self.members] = counted - np.maximum.accumulate(counted * is_first)
        return places

    def _path_after(self, path: int, step: int) -> Path:
        """Step 0 is to an item, which has the path of its list. Any other is to a field."""
        return (*self.paths[path], self._keys[step - 1]) if step else self.paths[path] or ("hands",)

    def _cells_by_path(self) -> dict[Path, Array]:
        """The nodes of text at each path."""
        is_a_cell = (self.kinds == TEXT) | ((self.kinds == NULL) & (self.parents != NONE))
        nodes = np.flatnonzero(is_a_cell)
        narrow = self.path_of[nodes].astype(np.min_scalar_type(len(self.paths)))  # sorts by radix
        nodes = nodes[np.argsort(narrow, kind="stable")]
        numbers, starts = np.unique(self.path_of[nodes], return_index=True)
        paths = (self.paths[number] or ("hand",) for number in numbers)
        cells = dict(zip(paths, np.split(nodes, starts[1:]), strict=False))
        if len(cells) > _MANY_PATHS:
            cells = {path: nodes for path, nodes in cells.items() if self._is_a_field(path, nodes)}
        return cells

    def _is_a_field(self, path: Path, nodes: Array) -> bool:
        word = plain_name(path[-1])
        is_common = 10 * len(nodes) >= self.spans[0].stop
        return (
            is_common
            or words.is_known(word)
            or word in self._named_by_user
            or bool(self.cards[nodes].any())
        )

    def fields_of(self, items: Array) -> dict[Path, "_Field"]:
        """The cells of some items, at each path where they have any. An item may be NONE."""
        is_wanted = np.zeros(len(self) + 1, bool)
        is_wanted[items] = True
        is_wanted[NONE] = False
        fields = {}
        for path, nodes in self._cells.items():
            owners = self.item_of[nodes]
            if is_wanted[owners].any():
                cell_of = np.full(len(self) + 1, NONE)
                cell_of[owners] = nodes
                cells = cell_of[items]
                fields[path] = _Field(
                    texts_at(self.texts, cells), np.where(cells == NONE, 0, self.cards[cells])
                )
        return fields | self._keys_of(items)

    def _keys_of(self, items: Array) -> dict[Path, "_Field"]:
        """The keys of hands are seats if all of them are, or else mere labels, or else names."""
        is_keyed = (items != NONE) & self.is_keyed[items]
        if not is_keyed.any():
            return {}
        keyed, kinds = np.flatnonzero(self.is_keyed), np.full(len(items), NAME_KEYS)
        for kind, test in (
            (OTHER_KEYS, words.is_a_label),
            (SEAT_KEYS, lambda key: words.place_in(key) != NO_PLACE),
        ):
            others = keyed[~flags_by_key(self._keys, test)[self.keys[keyed]]]
            kinds[self.count_in_parents(others)[self.parents[items]] == 0] = kind
        holds_deals = np.flatnonzero(is_keyed & (self.cards[items] >= MORE_THAN_A_HAND))
        if len(holds_deals):
            is_a_day = np.array([bool(words.LIKE_A_DAY.fullmatch(key)) for key in self._keys])
            kinds[holds_deals] = np.where(
                is_a_day[self.keys[items[holds_deals]]], DATE_KEYS, ID_KEYS
            )
        fields = {}
        for path in np.unique(self.path_of[items[is_keyed]]).tolist():
            for kind in np.unique(kinds[is_keyed]).tolist():
                is_so = is_keyed & (kinds == kind) & (self.path_of[items] == path)
                texts = texts_at(strings(self._keys), np.where(is_so, self.keys[items], NONE))
                fields[*self.paths[path], kind] = _Field(texts, np.zeros(len(items), int))
        return fields

    def owners_of(self, items: Array) -> Array:
        """The item that each is inside, or NONE."""
        parents = np.where(items == NONE, NONE, self.parents[items])
        return np.where(parents == NONE, NONE, self.item_of[parents])

    def around(self, items: Array) -> Iterator[Array]:
        """Some items, then their owners, and so on up to the records."""
        while (items != NONE).any():
            yield items
            items = self.owners_of(items)

    def in_order(self, items: Array) -> Array:
        """Sorted as they stand in the file."""
        keys, nodes = [], items
        for span in reversed(self.spans):  # Each one's way up, with -1 at the depths below it.
            is_here = nodes >= span.start
            keys.append(np.where(is_here, nodes, NONE))
            nodes = np.where(is_here, self.parents[nodes], nodes)
        return np.asarray(items[np.lexsort(keys)])

    def side_paths(self, rows: Array) -> list[Path]:
        """The paths of the lists that no row is in."""
        is_around = np.zeros(len(self) + 1, bool)
        for items in self.around(rows):
            is_around[items] = True
        self.sides = self.members[~is_around[self.members]]
        return [self.paths[path] for path in np.unique(self.path_of[self.sides])]

    def repeated_keys(self) -> Iterator[tuple[int, str]]:
        """Each item that has one key twice, where that matters, and the key."""
        for path, nodes in self._cells.items():
            owners = self.item_of[nodes]
            twice = owners[1:][owners[1:] == owners[:-1]]
            if len(twice) and (words.is_known(plain_name(path[-1])) or self.cards[nodes].any()):
                yield from ((item, ".".join(path)) for item in twice.tolist())


class _Field(NamedTuple):
    texts: Texts
    cards: Array


def _lists_of_hands(items: _Items) -> Array:
    """Which nodes are lists, or objects keyed by player, whose items are rows or hold rows."""
    members, cards = items.members, items.cards
    holders = members[cards[members] >= NEARLY_A_HAND]
    # A list of tricks has items of 12 or 16 cards.
    is_whole = items.count_in_parents(holders[~np.isin(cards[holders], (12, 16))]) > 0
    is_called_so = items.has_key((*CARD_KEYS, *words.HANDS, *PLAYER_LISTS)) | (items.keys == NONE)
    is_wanted = (items.count_in_parents(holders) > 0) & (is_whole | is_called_so)
    # The lists inside one player's hand, such as its other arrangements, are not more hands.
    own = np.flatnonzero((items.kinds == TEXT) & (cards >= NEARLY_A_HAND))
    is_a_hand = np.bincount(items.item_of[own], minlength=len(items)) > 0
    is_a_hand &= np.bincount(items.item_of[own], cards[own], len(items)) < MORE_THAN_A_HAND
    lists = np.flatnonzero(is_wanted & ~is_a_hand[items.item_of])
    # Of an item's short lists, such as the hands and the groups, one makes the rows.
    short = lists[items.sizes[lists] <= 4]
    short = short[items.count_in_parents(holders[cards[holders] >= 2 * HAND_SIZE])[short] == 0]
    arranged = own[matching(items.texts.take(own), r"\|")]
    is_arranged = items.count_in_parents(np.intersect1d(items.item_of[arranged], members)) > 0
    short = short[np.lexsort((is_arranged[short], -items.sizes[short], items.item_of[short]))]
    beside = short[1:][np.diff(items.item_of[short]) == 0]
    beside = beside[(items.sizes[beside] < 4) | ~_stand_alone(items)[beside]]
    is_wanted[:] = False
    is_wanted[np.setdiff1d(lists, beside)] = True
    return np.asarray(is_wanted)


def _stand_alone(items: _Items) -> Array:
    """Which lists' items are each a row of its own, and not together a deal."""

    def any_has(names: Sequence[str]) -> Array:
        return items.count_in_parents(items.members[items.has_field(names)[items.members]]) > 0

    has_objects = items.count_in_parents(items.members[items.kinds[items.members] == OBJECT]) > 0
    is_a_deal = items.has_key(_DEAL_KEYS) | any_has(words.SEATS) | (items.kinds == OBJECT)
    is_a_deal |= items.has_field((*words.IDS, *words.DEAL_NUMBERS))[items.item_of]
    is_a_deal |= (any_has(words.NAMES) | items.has_key(["hands"])) & ~any_has(words.IDS)
    have_deals = any_has(("dealid", "deal", "board", "dealno", *words.ROUNDS))
    return np.asarray((items.sizes > 4) | (has_objects & (have_deals | ~is_a_deal)))


class _Rows:
    def __init__(self, items: _Items) -> None:
        self._items, is_wanted = items, _lists_of_hands(items)
        is_row = np.append(items.parents == NONE, False)
        for span in items.spans[1:]:  # The rows in an item take its place.
            nodes = np.arange(span.start, span.stop)
            nodes = nodes[items.is_item[span] & is_wanted[items.parents[span]]]
            is_row[nodes] = True
        is_row[items.item_of[np.flatnonzero(is_wanted)]] = False
        self.nodes = items.in_order(np.flatnonzero(is_row))
        lists = items.parents[self.nodes]
        deals = items.count_in_parents(items.members[items.cards[items.members] >= 2 * HAND_SIZE])
        self._is_bundled = (lists != NONE) & ~(_stand_alone(items) | (deals > 0))[lists]
        self._bundles = np.where(self._is_bundled, lists, len(items) + np.arange(len(lists)))
        self._places, self._errors = items.places[self.nodes], dict[int, str]()
        self._own = items.fields_of(self.nodes)
        self._outer: dict[Path, _Field] = {}
        for owners in [*items.around(self.nodes)][1:]:
            self._outer = _merged(self._outer, items.fields_of(owners))

    def attach(self, path: Path) -> None:
        """Give each row the fields of its player in the nearest list at this path."""
        items = self._items
        members = items.sides[items.path_of[items.sides] == items.paths.index(path)]
        list_of = np.full(len(items) + 1, NONE)
        list_of[items.owners_of(members)] = items.parents[members]
        lists = np.full(len(self.nodes), NONE)
        for owners in items.around(self.nodes):
            lists = np.where(lists == NONE, list_of[owners], lists)
        if (lists == NONE).all():
            return
        texts = (
            {path: field.texts for path, field in each.items()}
            for each in (self._own, items.fields_of(members))
        )
        mine = Side(next(texts), lists, self._places)
        theirs = Side(next(texts), items.parents[members], items.places[members])
        if self._take_places(places_in_list(mine, theirs, path), path):
            return
        has_a_lead = any(word_of(each) in (*words.LEADERS, *words.DEALERS) for each in self._outer)
        pairs = pair_up(mine, theirs, self._bundles, self._is_bundled, path, has_a_lead)
        if pairs.is_in_doubt and not mine.called(words.SEATS) and not theirs.called(words.SEATS):
            self._add_places((*items.paths[items.path_of[self.nodes[0]]], PLACES), self._places)
        self._places, self._errors = pairs.places, pairs.errors | self._errors
        self._own |= {
            path: self._own[path]._replace(texts=texts) for path, texts in pairs.mended.items()
        }
        partners = np.append(members, NONE)
        self._own = _merged(self._own, items.fields_of(partners[pairs.partners]))
        # A row that is a whole deal, or an event, gets a column for each of the four.
        cards = items.cards[self.nodes]
        is_wide = ~self._is_bundled & (pairs.partners == NONE) & (lists != NONE)
        is_wide &= (cards < NEARLY_A_HAND) | (self._count_hands() > 2)
        for place, found in enumerate(pairs.by_place() if is_wide.any() else ()):
            fields = items.fields_of(partners[np.where(is_wide, found, NONE)])
            self._outer |= {(*path, str(place + 1)): field for path, field in fields.items()}

    def _take_places(self, places: Array, path: Path) -> bool:
        """A list that only puts the players in some order becomes a column of their places."""
        if word_of(path) in PLAYER_LISTS:
            places, path = np.where(self._is_bundled, NONE, places), (*path, SEAT_KEYS)
        elif word_of(path) in words.POINTS:
            return False
        if (places == NONE).all():
            return False
        self._add_places(path, places)
        return path[-1] != SEAT_KEYS

    def _add_places(self, path: Path, places: Array) -> None:
        texts = texts_at(strings([*"1234"]), np.where(places < 4, places, NONE))
        self._own = _merged(self._own, {path: _Field(texts, np.zeros(len(places), int))})

    def _count_hands(self) -> Array:
        return np.asarray(sum(field.cards for field in self._own.values()) // HAND_SIZE)

    def add_to(self, table: Table, errors: dict[int, Fault]) -> None:
        fields = _merged(self._own, self._outer)
        numbers = {path: table.column_at(path) for path in sorted(fields, key=self._items.place_of)}
        for path, field in self._own.items():
            table.columns[numbers[path]].is_own |= (is_filled(field.texts) & self._is_bundled).any()
        texts = {numbers[path]: field.texts for path, field in fields.items()}
        cards = {numbers[path]: field.cards for path, field in fields.items()}
        table.add(self._as_rows(errors), texts, cards)

    def _as_rows(self, errors: dict[int, Fault]) -> Rows:
        items, is_bundled = self._items, self._is_bundled
        errors = {row: Fault("", cause) for row, cause in self._errors.items()} | errors
        for item, key in items.repeated_keys():
            twice = Fault("", f"the key {quoted(key)} comes twice, and either could be meant")
            errors |= dict.fromkeys(np.flatnonzero(self.nodes == item).tolist(), twice)
        is_first = np.diff(self._bundles, prepend=NONE) != 0
        firsts = np.maximum.accumulate(np.arange(len(self.nodes)) * is_first)
        lines = items.lines[np.where(is_bundled, items.parents[self.nodes], self.nodes)]
        bundles = np.where(is_bundled, firsts, NO_BUNDLE)
        return Rows(lines, errors, bundles, np.where(is_bundled, self._places, 0))


def _merged(first: dict[Path, _Field], others: dict[Path, _Field]) -> dict[Path, _Field]:
    """Where both have a path, a cell that the first has goes before the other's."""
    merged = others | first
    for path in first.keys() & others.keys():
        is_first = is_filled(first[path].texts)
        merged[path] = _Field(
            pc.if_else(is_first, first[path].texts, others[path].texts),
            np.where(is_first, first[path].cards, others[path].cards),
        )
    return merged
