"""What only whole deals show of a layout: the id, the logged points, and columns left in doubt.

A pack is a checksum that names and positions are not. All this is counted over the whole table, so
no row's meaning depends on where it stands.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from hazari._batch.cells import words
from hazari._batch.cells.texts import NO_NUMBER, strings, whole_numbers
from hazari._batch.cells.words import NO_PLACE, name_keys, plain_name
from hazari._batch.read.deals import Gathered
from hazari._batch.read.guess import Guesser, has_places
from hazari._batch.read.hands import are_four_places
from hazari._batch.read.layout import Field, Layout, Source, columns_in, flag, listed, words_in
from hazari._batch.read.seating import chairs_meant, seating_of
from hazari._batch.read.stretch import Stretch
from hazari._batch.source.table import Column, Note, Table
from hazari._errors import HazariError, quoted
from hazari._game.cards import PACK
from hazari._game.objectives import POINTS
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import BLANK

_MOST_ID_PARTS = 3
_ENOUGH_HANDS = 200_000  # Of more, ids are tried on the deals with one key in so many.
_FEWEST_DEALS = 5  # In fewer, any column that counts them could be their leaders' places.

Scopes = Callable[[], Iterable[tuple[Stretch, Gathered]]]


# The id.


class _Packs:
    """Counts the packs that some columns would make of the hands."""

    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._masks = stretch, stretch.masks()
        self._is_arranged = stretch.are_arranged()

    def count(self, fields: Sequence[Field]) -> tuple[int, bool]:
        """How many, and whether some key has hands for more than one."""
        keys, one_in = self._stretch.ids(fields), self._stretch.count // _ENOUGH_HANDS + 1
        hands = np.flatnonzero((keys >> 1) % one_in == 0) if one_in > 1 else slice(None)
        distinct, groups = np.unique(keys[hands], return_inverse=True)
        # A log may have each hand twice, once as it was dealt and once as it was arranged.
        sums, sizes = np.zeros((2, 2, len(distinct)), np.int64)
        kinds = self._is_arranged[hands].astype(int)
        np.add.at(sums, (kinds, groups), self._masks[hands])
        np.add.at(sizes, (kinds, groups), 1)
        is_a_pack = (sums == PACK).any(axis=0) | (sums.sum(axis=0) == PACK)
        return np.count_nonzero(is_a_pack), bool((sizes > 4).any())


def ids_by_packs(stretch: Stretch, guesser: Guesser) -> list[Field]:
    """The columns that make the most packs. None are given if no columns make one."""
    guesser.layout = guesser.layout.with_role("deal")
    named, packs, columns = [*guesser.ids()], _Packs(stretch), stretch.reader.table.columns
    if named and (first := packs.count(named[:1]))[0] and not first[1]:
        if 8 * first[0] > min(stretch.count, _ENOUGH_HANDS) // 4:
            return named[:1]
    others = [
        *guesser.free(),
        *guesser.layout.columns_of("match"),
        *guesser.layout.columns_of("date"),
    ]
    candidates = [*dict.fromkeys([*named, *(((at,),) for at in others if columns[at].filled)])]
    candidates = [each for each in candidates if not columns[each[0][0]].is_own]
    best, most, trials = list[Field](), 0, [[each] for each in candidates]
    for _ in range(_MOST_ID_PARTS):
        counts = [packs.count(fields) for fields in trials]
        if counts and (top := max(range(len(trials)), key=lambda at: counts[at][0])) >= 0:
            if counts[top][0] > most:
                best, most = trials[top], counts[top][0]
                trials, counts = [best], [counts[top]]
            elif best:
                break
        coarse = [
            fields for fields, (_, is_coarse) in zip(trials, counts, strict=True) if is_coarse
        ]
        trials = [
            [*fields, other] for fields in coarse[:2] for other in candidates if other not in fields
        ]
    return sorted(best, key=candidates.index)


# The other columns.


def logged_points(stretch: Stretch, deals: Array, field: Field) -> Array:
    """By deal and chair, or NO_NUMBER. A sheet may leave out the points of those who took none."""
    points = np.full(deals.shape, NO_NUMBER, np.int32)
    for source in field:
        found = [
            stretch.values(((column,),), _as_points, NO_NUMBER, len(source) == 1)[deals]
            for column in source
        ]
        if len(source) == 4:
            places = stretch.array(
                lambda part, _: np.where(part.bundles < 0, NO_PLACE, part.places), NO_PLACE
            )[deals]
            by_place = np.column_stack([each.max(axis=1) for each in found])
            found = [np.take_along_axis(by_place, np.where(places < 0, np.arange(4), places), 1)]
        points = np.where(points == NO_NUMBER, found[0], points)
    is_whole = np.maximum(points, 0).sum(axis=1) == POINTS.most
    points[is_whole] = np.maximum(points[is_whole], 0)
    return points


def _as_points(texts: object) -> Array:
    return np.minimum(whole_numbers(texts), np.iinfo(np.int16).max).astype(np.int16)


def _could_be_points(column: Column) -> bool:
    numbers = [word.removesuffix(".0") for word in column.words if word != "-"]
    fit = [
        word
        for word in numbers
        if word.isascii() and word.isdecimal() and len(word) <= 3 and int(word) % 5 == 0
    ]
    return 2 * len(fit) > len(numbers) or (
        not column.filled and plain_name(column.keys[-1]).isdecimal()
    )


class Survey:
    """Tries each column that has no role yet, on every deal."""

    def __init__(self, table: Table, guesser: Guesser, first_place: int, note: Note) -> None:
        self._table, self._guesser, self._first_place, self._note = (
            table,
            guesser,
            first_place,
            note,
        )
        self._layout = guesser.layout
        self._counts = Counter[tuple[object, ...]]()
        self._chairs: dict[int, set[int]] = {}  # by column: those that it meant
        self._free = [] if self._layout.is_own_result else guesser.free()
        self._points = [*self._sources_of_points()] if "points" not in self._layout.given else []
        self._game = self._game_with_deals()

    def layout(self, scopes: Scopes) -> Layout:
        if self._free or self._layout.lead or self._game:
            for stretch, gathered in scopes():
                if len(gathered.deals):
                    self._count(stretch, gathered)
        self._settle_lead()
        for column in self._free:
            self._check(column)
        points = [
            source
            for source in self._points
            if 2 * self._counts["360", source] > self._counts["points", source]
        ]
        points.sort(key=lambda source: -self._counts["360", source])
        if points:
            self._layout = self._layout.with_role("points", (points[0],))
        if self._counts["games",] < self._counts["deals",] and self._game:
            self._layout = self._layout.with_role("match", self._game)
        return self._layout

    def _sources_of_points(self) -> Iterator[Source]:
        columns = self._table.columns
        fit = [at for at in self._free if _could_be_points(columns[at])]
        yield from ((at,) for at in fit if self._guesser.is_per_hand(at))
        families = [
            four for four in self._guesser.families().values() if not set(four).isdisjoint(fit)
        ]
        yield from families
        rest = [at for at in fit if not any(at in four for four in families)]
        for start in (
            range(len(rest) - 3)
            if self._layout.holders[0].kind == "seats" and len(rest) < 20
            else ()
        ):
            four, hands = rest[start : start + 4], self._layout.holders[-1].columns
            owners = [plain_name(columns[at].keys[-1]) for at in hands]
            # They go with the hands whose headings are in theirs, or else in the same order.
            named = [
                [at for at in four if owner and owner in plain_name(columns[at].name)]
                for owner in owners
            ]
            if sorted(named) == [[at] for at in four]:
                yield tuple(at for (at,) in named)
            else:
                yield tuple(four[sorted(hands).index(at)] for at in hands)

    def _game_with_deals(self) -> Field:
        """A game's id is a match's if another column tells its deals apart."""
        layout, columns = self._layout, self._table.columns
        if layout.field("match") or "match" in layout.given or not layout.names_players:
            return ()
        ids = columns_in(*layout.roles.get("deal", ()), layout.number)
        for column in (*ids, *self._free):
            is_a_game = plain_name(columns[column].keys[-1]) in words.GAMES
            if (
                is_a_game
                and set(ids) - {column}
                and any(map(str.isdigit, "".join(columns[column].words)))
            ):
                return ((column,),)
        return ()

    def _count(self, stretch: Stretch, gathered: Gathered) -> None:
        layout, deals, counts = self._layout, gathered.deals, self._counts
        counts["deals",] += len(deals)
        if self._game:
            counts["games",] += len(np.unique(stretch.ids([self._game])[deals[:, 0]]))
        for source in self._points:
            points = logged_points(stretch, deals, (source,))
            counts["points", source] += np.count_nonzero((points != NO_NUMBER).all(axis=1))
            counts["360", source] += np.count_nonzero(points.sum(axis=1) == POINTS.most)
        if layout.lead:
            chairs = chairs_meant(stretch, layout, deals, layout.lead, self._first_place).chairs
            counts["led",] += np.count_nonzero(chairs != NO_PLACE)
        if layout.lead and not counts["led",]:
            for column in filter(self._guesser.is_per_hand, self._free):
                trial = replace(layout, player_ids=((column,),))
                chairs = chairs_meant(stretch, trial, deals, layout.lead, self._first_place).chairs
                counts["leads by", column] += np.count_nonzero(chairs != NO_PLACE)
        if not layout.field("order") and "order" not in layout.given:
            self._count_orders(stretch, gathered)
            if not layout.lead and "leader" not in layout.given:
                self._count_leaders(stretch, deals)

    def _is_in_doubt(self, column: int) -> bool:
        word = plain_name(self._table.columns[column].keys[-1])
        if words.LIKE_A_LEAD.fullmatch(word) or word.startswith("seat"):
            return "seat" not in self._layout.given or not word.startswith("seat")
        return not (
            words.is_known(word) or words.UNLIKE_A_SEAT.fullmatch(word) or word.endswith("id")
        )

    def _count_orders(self, stretch: Stretch, gathered: Gathered) -> None:
        columns, seating = self._table.columns, None
        for column in filter(self._guesser.is_per_hand, self._free):
            if (
                len(columns[column].words) >= 4
                and has_places(columns[column])
                and self._is_in_doubt(column)
            ):
                seating = seating or seating_of(stretch, self._layout, gathered, self._first_place)
                turns = stretch.turns(((column,),))[gathered.deals]
                is_an_order = are_four_places(turns)
                differs = (turns != seating.turns).any(axis=1) | ~seating.is_known
                if self._layout.lead:  # Then it may also be the seats.
                    differs &= (turns != np.arange(4)).any(axis=1) | ~seating.is_known
                self._counts["turns", column] += np.count_nonzero((turns != NO_PLACE).all(axis=1))
                self._counts["order", column] += np.count_nonzero(is_an_order)
                self._counts["other order", column] += np.count_nonzero(is_an_order & differs)

    def _count_leaders(self, stretch: Stretch, deals: Array) -> None:
        columns, layout = self._table.columns, self._layout
        doubtful = [at for at in self._free if not columns[at].hands and self._is_in_doubt(at)]
        if not doubtful:
            return
        names = stretch.array(lambda *part: name_keys(stretch.reader.players(*part)))
        people = np.union1d(names, stretch.values(layout.player_ids, name_keys, BLANK, True))
        spoken = [sorted(columns[at].words) for at in doubtful]
        is_a_person = np.isin(
            name_keys(strings([word for some in spoken for word in some])), people
        )
        for column, are_people in zip(
            doubtful, np.split(is_a_person, np.cumsum([*map(len, spoken)])), strict=False
        ):
            about = columns[column]
            are_marks = not about.has_more_words and all(
                words.says_yes(word) or words.says_no(word) for word in about.words
            )
            if 2 * are_people.sum() > len(are_people) or are_marks or has_places(about):
                field = ((column,),)
                first = words.first_number(map(words.place_in, about.words))
                chairs, is_blank, _ = chairs_meant(
                    stretch, layout, deals, field, self._first_place if first is None else first
                )
                self._counts["said", column] += np.count_nonzero(~is_blank)
                self._counts["meant", column] += np.count_nonzero(chairs != NO_PLACE)
                self._counts["by name", column] += bool(are_people.any())
                self._chairs.setdefault(column, set()).update(
                    np.unique(chairs[chairs != NO_PLACE]).tolist()
                )

    def _settle_lead(self) -> None:
        """A column called dealer may also hold the house's croupier."""
        layout, table = self._layout, self._table
        if not layout.lead or self._counts["led",] or not self._counts["deals",]:
            return
        role, columns = "leader" if layout.field("leader") else "dealer", columns_in(layout.lead)
        best = max(self._free, key=lambda at: self._counts["leads by", at], default=None)
        if best is not None and self._counts["leads by", best]:
            self._layout = replace(layout, player_ids=((best,),))
            self._free.remove(best)
        elif role in layout.given or len(words_in(table, layout.lead)) > 1:
            raise HazariError(
                f"{listed(table, columns)} names none of a deal's four hands: say where the names "
                f"are with --role player=COLUMN, or that it is not the {role} with {flag(role, table)}"
            )
        else:
            self._note(f"ignored {listed(table, columns)}, which names none of a deal's four hands")
            self._layout = layout.with_role(role)

    def _check(self, column: int) -> None:
        """Stop at a column that could change a score, if its name does not say what it is."""
        counts, table, name = self._counts, self._table, quoted(self._table.label(column))
        if (
            counts["other order", column]
            and 10 * counts["order", column] >= 9 * counts["turns", column]
        ):
            raise HazariError(
                f"{name} has each place once in a deal, so it could give the order of play or the seats: "
                f"give {flag('order', table, column)}, {flag('seat', table, column)}, "
                f"or {flag('order', table)} if it is neither"
            )
        if not counts["meant", column] or 10 * counts["meant", column] < 9 * counts["said", column]:
            return
        moves = len(self._chairs[column]) >= 3 and counts["meant", column] >= _FEWEST_DEALS
        is_called_so = words.LIKE_A_LEAD.fullmatch(plain_name(table.columns[column].keys[-1]))
        if is_called_so or moves or (counts["by name", column] and self._chairs[column] != {0}):
            raise HazariError(
                f"{name} picks one of each deal's four hands, so it could be the leader or the dealer: "
                f"give {flag('leader', table, column)}, {flag('dealer', table, column)}, "
                f"or {flag('leader', table)} if it is neither"
            )
