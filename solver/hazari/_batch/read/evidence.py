"""What only whole deals show of a layout: the id, the logged points, and columns left in doubt.

A pack is a checksum that names and positions are not. All this is counted over the whole table, so
no row's meaning depends on where it stands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.texts import NO_NUMBER, Texts, keys_of, strings, whole_numbers
from hazari._batch.cells.words import NO_PLACE, name_keys, plain_name
from hazari._batch.read.deals import Gathered
from hazari._batch.read.guess import Guesser, has_places
from hazari._batch.read.hands import are_four_places
from hazari._batch.read.layout import Field, Layout, Source, columns_in, flag, listed, words_in
from hazari._batch.read.seating import chairs_meant, seating_of
from hazari._batch.read.stretch import Stretch
from hazari._batch.source.table import ID_KEYS, NAME_KEYS, PLACES, Column, Note, Table
from hazari._errors import HazariError
from hazari._game.cards import PACK
from hazari._game.objectives import POINTS
from hazari._kernels.data import Array, how_many
from hazari._kernels.text.hashing import BLANK

_MOST_ID_PARTS = 4
_ENOUGH_HANDS = 200_000  # Of more, ids are tried on the deals with one key in so many.
_FEWEST_DEALS = 5  # In fewer, any column that counts them could be their leaders' places.
_NEARLY_ALL = 0.9
_OWNERS = (*words.NAMES, *words.PLAYER_IDS)
_MOST_POINTS_ASTRAY = 60  # in a deal. Running totals are further from a pack's than that.

# The id.


class _Trial(NamedTuple):
    """What the hands come to, when some fields are taken for their id."""

    fields: list[Field]
    packs: int  # how many ids have one pack
    piles: int  # how many have several whole packs
    is_coarse: bool  # Some id has more hands than a deal, so another field may help.


def ids_by_packs(stretch: Stretch, candidates: Sequence[Field]) -> list[Field]:
    """The candidates that together make the most packs, the likeliest first."""
    masks, kinds = stretch.of_cards(), stretch.are_arranged().astype(np.int8)
    one_in = stretch.count // _ENOUGH_HANDS + 1

    def trial_of(fields: list[Field]) -> _Trial:
        keys = stretch.ids(fields)
        hands = np.flatnonzero((keys >> 1) % one_in == 0)
        distinct, groups = np.unique(keys[hands], return_inverse=True)
        # A log may have each hand twice, once as it was dealt and once as it was arranged.
        sums, sizes = np.zeros((2, 2, len(distinct)), np.int64)
        np.add.at(sums, (kinds[hands], groups), masks[hands])
        np.add.at(sizes, (kinds[hands], groups), 1)
        packs = how_many(sums == PACK) + how_many((sums.sum(0) == PACK) & sums.all(0))
        piles = how_many((sizes > 4) & (sums == sizes // 4 * PACK))
        return _Trial(fields, packs, piles, bool((sizes > 4).any()) or not len(hands))

    best = _Trial([], 0, 0, is_coarse=True)
    coarse = [best]
    for _ in range(_MOST_ID_PARTS):
        longer = {
            frozenset([*trial.fields, more]): [*trial.fields, more]
            for trial in coarse[:2]
            for more in candidates
            if more not in trial.fields
        }
        trials = []
        for trial in map(trial_of, longer.values()):
            trials.append(trial)
            best = max(best, trial, key=lambda each: each.packs)
            if not best.is_coarse and 5 * best.packs * one_in > stretch.count:
                return sorted(best.fields, key=candidates.index)
        hopeful = (each for each in trials if each.piles or each is best or not best.packs)
        coarse = [each for each in hopeful if each.is_coarse]
        coarse.sort(key=lambda each: each.packs + each.piles, reverse=True)
    return sorted(best.fields, key=candidates.index)


# The logged points.


def logged_points(stretch: Stretch, deals: Array, source: Source) -> Array:
    """By deal and chair, or NO_NUMBER. A sheet may leave out the points of those who took none."""
    per_hand = len(source) == 1
    found = [stretch.values(((at,),), _as_points, NO_NUMBER, per_hand)[deals] for at in source]
    points = found[0]
    if not per_hand:
        places, by_place = stretch.places()[deals], np.column_stack([each.max(1) for each in found])
        points = np.take_along_axis(by_place, np.where(places < 0, np.arange(4), places), 1)
        if owners := _owners_of(stretch.fields.table, source):
            points = _by_owners(stretch, deals, by_place, owners)
    is_whole = np.maximum(points, 0).sum(axis=1) == POINTS.most
    return np.where(is_whole[:, None], np.maximum(points, 0), points)


def _owners_of(table: Table, scores: Source) -> list[int]:
    """The four columns that say whose each score is, if its list names the players."""
    *path, _ = table.columns[scores[0]].keys
    beside = [
        (column.keys[-1], at)
        for at, column in enumerate(table.columns)
        if len(path) and column.keys[0] == path[0] and len(column.keys) > 2
        if column.keys[-2] == NAME_KEYS or plain_name(column.keys[-2]) in _OWNERS
    ][:4]
    return [at for _, at in sorted(beside)] if len(beside) == 4 else []


def _by_owners(stretch: Stretch, deals: Array, by_place: Array, owners: list[int]) -> Array:
    points = np.full(deals.shape, NO_NUMBER, by_place.dtype)
    ids = stretch.values(stretch.fields.layout.player_ids, name_keys, BLANK, True)
    people = stretch.players()[deals], ids[deals]
    for place, column in enumerate(owners):
        owner = stretch.values(((column,),), name_keys, BLANK)[deals]
        is_theirs = ((people[0] == owner) | (people[1] == owner)) & (owner != BLANK)
        points = np.where(is_theirs, by_place[:, [place]], points)
    return points


def _as_points(texts: Texts) -> Array:
    return np.minimum(whole_numbers(texts), np.iinfo(np.int16).max).astype(np.int16)


def _could_be_points(column: Column) -> bool:
    """Points are multiples of 5."""
    numbers = whole_numbers(strings([*column.words - {"-"}]))
    fit = how_many((numbers % 5 == 0) & (numbers <= POINTS.most))
    return 2 * fit > len(numbers)


def _sources_of_points(guesser: Guesser, free: Sequence[int]) -> Iterator[Source]:
    columns, hands = guesser.table.columns, guesser.layout.holders[-1]
    fit = [at for at in free if _could_be_points(columns[at])]
    yield from ((at,) for at in fit if guesser.is_per_hand(at))
    families = [four for four in guesser.families().values() if not set(four).isdisjoint(fit)]
    yield from families
    rest = [at for at in fit if not any(at in four for four in families)][:20]
    for start in range(len(rest) - 3) if hands.kind == "seats" else ():
        # They go with the hands whose headings are in theirs, or else in the same order.
        four, owners = rest[start : start + 4], (columns[at].word for at in hands.columns)
        named = [[at for at in four if owner in plain_name(columns[at].name)] for owner in owners]
        if sorted(named) == [[at] for at in four]:
            yield tuple(at for (at,) in named)
        else:
            yield tuple(four[sorted(hands.columns).index(at)] for at in hands.columns)


def _keys_of_days(texts: Texts) -> Array:
    return keys_of(pc.utf8_slice_codeunits(texts, 0, len("2026-12-31")))


class Survey:
    """Tries each column that has no role yet, on every deal."""

    def __init__(self, guesser: Guesser, note: Note) -> None:
        self._guesser, self._note = guesser, note
        self._table, self._layout = guesser.table, guesser.layout
        self._free = [] if self._layout.is_own_result else guesser.free()
        self._own = [*filter(guesser.is_per_hand, self._free)]
        self._points = [*_sources_of_points(guesser, self._free)]
        self._game, self._days = guesser.game(), guesser.possible_dates()
        self._deals = self._games = self._led = 0
        self._counts: dict[object, Counter[str]] = defaultdict(Counter)  # of deals, by column

    def layout(self, scopes: Iterable[tuple[Stretch, Gathered]]) -> Layout:
        for stretch, gathered in scopes if self._free or self._layout.lead or self._game else ():
            if len(gathered.deals):
                self._count(stretch, gathered)
        if self._layout.lead and self._deals and not self._led:
            self._find_whom_the_lead_names()
        for column in self._free:
            self._check(column)
        if "points" not in self._layout.given:
            self._choose_points()
        for column in self._days[:1]:
            if self._counts[column]["one day"] >= _NEARLY_ALL * self._deals > 0:
                self._layout = self._layout.with_role("date", ((column,),))
        if self._game and (self._games < self._deals or self._is_always_round_one()):
            self._layout = self._layout.with_role("match", self._game)
        return self._layout

    def _is_always_round_one(self) -> bool:
        """Then each game is a match of one deal, and is no deal of a longer match."""
        columns = (self._table.columns[at] for at in self._layout.used)
        rounds = [column for column in columns if column.word in words.ROUNDS]
        return self._deals > 1 and any(column.words in ({"0"}, {"1"}) for column in rounds)

    def _choose_points(self) -> None:
        best = max(self._points, key=lambda source: self._counts[source]["whole"], default=())
        counts = self._counts[best]
        if 2 * counts["whole"] > counts["said"]:
            self._check_is_no_ranking(best)
            self._layout = self._layout.with_role("points", (best,))
        elif counts["said"] and self._is_called_points(best):
            name = listed(self._table, best)
            self._note(f"did not check {name}, which seldom adds up to about 360 in a deal")

    def _check_is_no_ranking(self, points: Source) -> None:
        """Hands that are sorted by their points show how a deal ended, and not who sat where."""
        layout, counts = self._layout, self._counts[points]
        seats = (self._table.columns[at].word for at in layout.columns_of("seat"))
        if layout.given & {"seat", "order"} or layout.field("order") or layout.headings:
            return
        is_a_ranking = counts["falling"] >= max(_NEARLY_ALL * counts["said"], _FEWEST_DEALS)
        if is_a_ranking and set(seats).isdisjoint(words.SEATS):
            raise HazariError(
                f"each deal's hands go from the highest {listed(self._table, points)} down, which "
                "does not show who sat where: give --role seat=COLUMN, or "
                f"{flag('order')} to settle ties as if they sat so"
            )

    def _count(self, stretch: Stretch, gathered: Gathered) -> None:
        layout, deals = self._layout, gathered.deals
        self._deals += len(deals)
        if self._game:
            self._games += len(np.unique(stretch.ids([self._game])[deals[:, 0]]))
        for source in self._points:
            points = logged_points(stretch, deals, source)
            is_said, astray = (points != NO_NUMBER).all(1), np.abs(points.sum(1) - POINTS.most)
            allowed = _MOST_POINTS_ASTRAY if self._is_called_points(source) else 0
            is_falling = is_said & (np.diff(points) <= 0).all(axis=1)
            self._counts[source].update(
                said=is_said.sum(), whole=np.sum(astray <= allowed), falling=is_falling.sum()
            )
        for column in self._days:
            days = stretch.values(((column,),), _keys_of_days, BLANK)[deals]
            differ = ((days != days.max(1, keepdims=True)) & (days != BLANK)).any(axis=1)
            self._counts[column]["one day"] += how_many(~differ)

        def count_led(ids: Field) -> int:
            return int(np.sum(chairs_meant(stretch, deals, layout.lead, ids).chairs != NO_PLACE))

        if layout.lead and not self._led:
            self._led = count_led(layout.player_ids)
            for column in () if self._led else self._own:
                self._counts[column]["leads"] += count_led(((column,),))
        if not layout.names_players and "player" not in layout.given:
            self._count_players(stretch, deals)
        if not layout.field("order") and "order" not in layout.given:
            self._count_orders(stretch, gathered)
            if not layout.lead and "leader" not in layout.given:
                self._count_leaders(stretch, deals)

    def _is_called_points(self, source: Source) -> bool:
        name = plain_name(self._table.columns[source[0]].name)
        return any(word in name for word in words.POINTS)

    def _is_in_doubt(self, column: int) -> bool:
        if self._table.columns[column].keys[-1] == ID_KEYS:  # They may be players with their hands.
            return self._guesser.is_per_hand(column)
        word = self._table.columns[column].word
        is_something_else = words.is_known(word) or words.UNLIKE_A_SEAT.fullmatch(word)
        return bool(words.LIKE_A_LEAD.fullmatch(word)) or not is_something_else

    def _count_players(self, stretch: Stretch, deals: Array) -> None:
        """Players' names differ within a deal, and come again in others."""
        for column in filter(self._is_in_doubt, self._own):
            about = self._table.columns[column]
            if any(map(str.isalpha, "".join(about.words))) and not has_places(about):
                keys = np.sort(stretch.values(((column,),), keys_of, BLANK, True)[deals])
                if len(deals) > 1 and len(np.unique(keys)) <= max(len(deals) // 2, 4):
                    self._counts[column].update({"four names": np.diff(keys).all(axis=1).sum()})

    def _count_orders(self, stretch: Stretch, gathered: Gathered) -> None:
        columns, seating = self._table.columns, None
        for column in filter(self._is_in_doubt, self._own):
            if len(columns[column].words) >= 4 and has_places(columns[column]):
                seating = seating or seating_of(stretch, gathered)
                turns = stretch.turns(((column,),))[gathered.deals]
                is_known = (turns == seating.turns).all(axis=1)
                if self._layout.lead:  # Then it may also be the seats.
                    is_known |= (turns == np.arange(4)).all(axis=1)
                is_an_order = are_four_places(turns)
                self._counts[column].update(
                    turns=(turns != NO_PLACE).all(axis=1).sum(),
                    orders=is_an_order.sum(),
                    new_orders=np.sum(is_an_order & ~(is_known & seating.is_known)),
                )

    def _count_leaders(self, stretch: Stretch, deals: Array) -> None:
        columns, ids = self._table.columns, self._layout.player_ids
        if not (doubtful := [*filter(self._is_in_doubt, self._free)]):
            return
        people = np.union1d(stretch.players(), stretch.values(ids, name_keys, BLANK, True))
        spoken = [[*columns[column].words] for column in doubtful]
        is_a_person = np.isin(name_keys(strings([*chain.from_iterable(spoken)])), people)
        by_column = np.split(is_a_person, np.cumsum([*map(len, spoken)]))
        for column, are_people in zip(doubtful, by_column, strict=False):
            about, names_people = columns[column], 2 * are_people.sum() > len(are_people)
            if names_people or words.are_marks(about.words) or has_places(about):
                chairs, is_blank, _ = chairs_meant(stretch, deals, ((column,),), ids)
                found = chairs[chairs != NO_PLACE]
                self._counts[column].update(said=np.sum(~is_blank), meant=len(found))
                self._counts[column].update(f"chair {chair}" for chair in np.unique(found))
                self._counts[column].update(names=int(names_people and found.any()))

    def _find_whom_the_lead_names(self) -> None:
        """It may be an id in another column. A column called dealer may also hold a croupier."""
        layout, table = self._layout, self._table
        role = "leader" if layout.field("leader") else "dealer"
        name = listed(table, columns_in(layout.lead))
        best = max(self._own, key=lambda column: self._counts[column]["leads"], default=None)
        if best is not None and self._counts[best]["leads"]:
            self._layout = replace(layout, player_ids=((best,),))
        elif role in layout.given or len(words_in(table, layout.lead)) > 1:
            raise HazariError(
                f"{name} names none of a deal's four hands: say where the names are with "
                f"--role player=COLUMN, or that it is not the {role} with {flag(role)}"
            )
        else:
            self._note(f"ignored {name}, which names none of a deal's four hands")
            self._layout = layout.with_role(role)

    def _check(self, column: int) -> None:
        """Stop at a column that could change a score, if its name does not say what it is."""
        if not (counts := self._counts[column]):
            return
        label = self._table.label(column)
        name = listed(self._table, [column])
        # One deal does not show that its hands' order is any more than how they arrived.
        fewest = 2 if self._table.columns[column].keys[-1] == PLACES else 1
        if counts["new_orders"] >= fewest and counts["orders"] >= _NEARLY_ALL * counts["turns"]:
            raise HazariError(
                f"{name} has each place once in a deal, so it could be the order of play or the "
                f"seat: give {flag('order', label)}, {flag('seat', label)}, or {flag('order')} if "
                "it is neither"
            )
        if counts["four names"] >= 0.99 * self._deals > 0:
            raise HazariError(
                f"{name} has four different words in each deal, so it could name the players: "
                f"give {flag('player', label)}, or {flag('player')} if it does not"
            )
        chairs = sum(counts[f"chair {chair}"] > 0 for chair in range(4))
        moves = counts["names"] or (chairs >= 3 and counts["meant"] >= _FEWEST_DEALS)
        is_called_so = words.LIKE_A_LEAD.fullmatch(self._table.columns[column].word)
        if (moves or is_called_so) and counts["meant"] >= max(_NEARLY_ALL * counts["said"], 1):
            raise HazariError(
                f"{name} picks one hand of each deal, so it could be the leader or the dealer: "
                f"give {flag('leader', label)}, {flag('dealer', label)}, or {flag('leader')} if "
                "it is neither"
            )
