"""One table, from the layout that its names suggest to its chunks of hands."""

import string
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.moments import NO_MOMENT, Calendar
from hazari._batch.cells.texts import NO_NUMBER, Texts, is_filled, strings, trimmed, whole_numbers
from hazari._batch.read.chunks import ABOUT, Chunk, Deals, chunks_of
from hazari._batch.read.deals import ABSENT, Gathered, gather, occurrences
from hazari._batch.read.evidence import Survey, ids_by_packs, logged_points
from hazari._batch.read.fields import FieldReader, Part
from hazari._batch.read.guess import Guesser, has_places
from hazari._batch.read.hands import HandReader
from hazari._batch.read.layout import Layout, columns_in, listed
from hazari._batch.read.seating import Seating, seating_of
from hazari._batch.read.stretch import Stored, Stretch, filled_down
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import NO_BUNDLE, Cells
from hazari._errors import HazariError
from hazari._game.cards import PACK
from hazari._game.wording import counted
from hazari._kernels.data import Array
from hazari._runtime.spool import Spool

_NOT_REFEREED = "did not referee {hands}, from line {line}, as "
_JOINED = "joined the dealt and the arranged rows of {hands}, from line {line}"
_ASSUMED = "let seat 1 lead in {hands}, from line {line}, as nothing says who did"
_PLACE_OR_ID = (
    "took the leader or dealer for a place in {hands}, from line {line}, "
    "though it is another player's id too"
)
_A_PACK = (
    "the four hands from line {line} make up a pack, but were not refereed: "
    "give them an id and a seat column, or --role deal=COLUMN if they play in that order"
)
_NO_EVENINGS = (
    "our own results have no dates or match ids, so a match may run on: if the input had any, "
    "--keep them"
)

Scope = tuple[Stretch, Gathered]


class Reading:
    def __init__(self, guesser: Guesser, spool: Spool, calendar: Calendar) -> None:
        self._guesser, self._table = guesser, guesser.table
        self._spool, self._calendar, self._note = spool, calendar, guesser.note
        self._fields = FieldReader(guesser.table, guesser.layout)
        self._doubts: dict[str, tuple[int, int]] = {}  # by note: its first line, and its hands
        self._last_hands = np.zeros((2, 3), np.int64)  # masks and lines
        self.title = guesser.table.title
        self.count = 0  # of its hands, once they are all read
        self.is_scattered = False  # Its deals' rows are apart, so may not be in the order of play.

    @property
    def layout(self) -> Layout:
        return self._fields.layout

    def _settle(self, layout: Layout) -> None:
        self._fields.layout = self._guesser.layout = layout

    def chunks(self, size: int) -> Iterator[Chunk]:
        for stretch, gathered in self._scopes():
            seating = seating_of(stretch, gathered)
            self._check(stretch, gathered, seating)
            self.is_scattered = 2 * int(gathered.is_together.sum()) < len(gathered.deals)
            deals = self._deals(stretch, gathered, seating)
            del gathered, seating  # A whole table's are large.
            yield from chunks_of(stretch, deals, size)
        for wording, (line, count) in self._doubts.items():
            self._note(wording.format(hands=counted(count, "hand"), line=line))

    # Settling the layout.

    def _scopes(self) -> Iterator[Scope]:
        """The stretches of hands with their deals: the whole table, or else a batch at a time."""
        parts = HandReader(self._fields, self._guesser.hints.numbering, self._note).parts()
        if isinstance(self._table, PlainText):
            return (self._alone(_in_memory(*part)) for part in parts)
        stored, spool, has_lone_hands, kinds = [], self._spool, False, set[bool]()
        for part, groups, cells in parts:
            get_part, get_groups = (partial(spool.get, spool.put(each)) for each in (part, groups))
            stored.append(Stored(len(groups), get_part, get_groups, cells))
            has_lone_hands |= bool((part.bundles == NO_BUNDLE).any())
            arranged, good = np.count_nonzero(groups[:, 1]), np.count_nonzero(groups[:, 0])
            kinds |= {kind for kind, count in ((True, arranged), (False, good - arranged)) if count}
        self.count = sum(part.size for part in stored)
        may_have_twins = len(kinds) == 2 and (self.layout.field("deal") or self.layout.event)
        if not (may_have_twins or (has_lone_hands and self._may_make_deals())):
            self._survey(map(self._alone, stored))
            return map(self._alone, stored)
        whole = [self._by_the_best_id(Stretch(self._fields, stored, spans_rows=True))]
        self._survey(whole)
        return (whole.pop() for _ in range(1))  # Nothing here holds on to it.

    def _alone(self, part: Stored) -> Scope:
        stretch = Stretch(self._fields, [part], spans_rows=False)
        return stretch, gather(stretch)

    def _survey(self, scopes: Iterable[Scope]) -> None:
        if self.layout.names_players:
            self._settle(replace(self.layout, number=self._guesser.number()))
        self._settle(Survey(self._guesser, self._note).layout(scopes))

    def _may_make_deals(self) -> bool:
        """Does any column say who plays when, or look as if it might?"""
        layout, free = self.layout, (self._table.columns[at] for at in self._guesser.free())
        return bool(
            layout.field("seat") or layout.field("order") or layout.rows_give_chairs
        ) or any(
            (has_places(column) and len(column.words) >= 4)
            or words.LIKE_A_LEAD.fullmatch(column.word)
            for column in free
        )

    def _by_the_best_id(self, stretch: Stretch) -> Scope:
        """The id that makes most packs is taken, unless the named one gives more deals as it is."""
        named, gathered = self.layout, gather(stretch)
        dealt = gathered.deals.size + len(stretch.dealt)
        if "deal" in named.given or named.is_own_result:
            return stretch, gathered
        fields = ids_by_packs(stretch, self._guesser.possible_ids())
        if fields and tuple(fields) != named.roles["deal"]:
            self._settle(named.with_role("deal", *fields))
            if (other := gather(stretch)).deals.size + len(stretch.dealt) >= dealt:
                return stretch, other
            self._settle(named)
            gathered = gather(stretch)
        return stretch, gathered

    # What could not be refereed.

    def _check(self, stretch: Stretch, gathered: Gathered, seating: Seating) -> None:
        """Stop where deals cannot be told, and note why any were not refereed."""
        lines, deals, layout = stretch.lines(), gathered.deals, self.layout
        if len(gathered.mixed) and not layout.is_own_result:
            raise HazariError(
                f"several deals have the same {listed(self._table, layout.columns_of('deal'))} as "
                f"line {lines[gathered.mixed].min()}, and their rows are apart: give "
                "--role deal=COLUMN for each column that tells them apart"
            )
        is_unseated = ~(seating.is_known | gathered.has_seats | gathered.has_bad_seats)
        if layout.rows_give_chairs and (apart := deals[is_unseated & ~gathered.is_together]).size:
            raise HazariError(
                f"the rows of the deal on line {lines[apart].min()} are apart, so they do not show "
                "who sat where: give --role seat=COLUMN, or --role deal= to referee nothing"
            )
        has_ids = layout.field("deal") or layout.is_own_result
        too_few = _NOT_REFEREED + "a deal is four hands with one id and each seat once"
        for wording, hands in (
            (_JOINED, stretch.dealt[occurrences(stretch.arranged) == 0]),
            (_NOT_REFEREED + "several deals have their id", gathered.mixed),
            (too_few, deals[gathered.has_bad_seats & ~seating.is_known]),
            (too_few, gathered.short[gathered.short != ABSENT]),
            (too_few if has_ids else _NOT_REFEREED + "there is no id", gathered.left),
            (
                _NOT_REFEREED + "the leader or dealer is none of the four",
                deals[is_unseated & bool(layout.lead)],
            ),
            (_ASSUMED, deals[seating.is_assumed]),
            (_PLACE_OR_ID, deals[seating.is_also_an_id]),
        ):
            if hands.size:
                line, count = self._doubts.get(wording, (int(lines[hands].min()), 0))
                self._doubts[wording] = line, count + hands.size
        if not self._doubts and 4 * seating.is_known.sum() < stretch.count:
            masks = stretch.of_cards()
            masks[deals[seating.is_known]] = 0
            self._look_for_a_pack(masks, lines)

    def _look_for_a_pack(self, masks: Array, lines: Array) -> None:
        """Among four lone hands in a row, which may have begun in the last stretch."""
        masks, lines = np.hstack([self._last_hands, [masks, lines]])
        packs = np.flatnonzero((masks[:-3] | masks[1:-2] | masks[2:-1] | masks[3:]) == PACK)
        self._last_hands = np.array([masks[-3:], lines[-3:]])
        if len(packs):
            self._doubts[_A_PACK] = int(lines[packs[0]]), 4

    # What the deals say besides their cards.

    def _deals(self, stretch: Stretch, gathered: Gathered, seating: Seating) -> Deals:
        """Those that cannot be refereed are kept if they have players, whose match misses them."""
        layout, short = self.layout, gathered.short
        hands = np.concatenate([gathered.deals, short])
        turns = np.concatenate([seating.turns, np.zeros(short.shape, np.int8)])
        is_seated = np.append(seating.is_known, np.zeros(len(short), bool))
        firsts = np.where(hands == ABSENT, stretch.count, hands).min(axis=1)
        kept = np.flatnonzero(is_seated | (layout.names_players and is_seated.any()))
        kept = kept[np.argsort(firsts[kept], kind="stable")]
        points = about = None
        if layout.field("points"):
            points = logged_points(stretch, hands[kept], layout.field("points")[0])
        if layout.names_players:
            about = self._about(stretch, firsts[kept])
            about["solved"] = self._solved_earlier(stretch, hands[kept])
        return Deals(hands[kept], turns[kept], is_seated[kept], about, points)

    def _about(self, stretch: Stretch, firsts: Array) -> Array:
        layout, about = self.layout, np.zeros(len(firsts), ABOUT)
        if not len(firsts):
            return about
        if layout.is_own_result and not (layout.field("date") or layout.field("match")):
            self._note(_NO_EVENINGS)
        ids, others = (
            layout.roles.get("deal", ()),
            {*layout.columns_of("match"), *layout.columns_of("date")},
        )
        counters = (
            each for each in (layout.number, *ids) if each and others.isdisjoint(columns_in(each))
        )
        counter = next(counters, ())
        about["id"] = stretch.ids(ids[:1])[firsts]
        about["series"] = stretch.ids([each for each in ids if each != counter])[firsts]
        about["match"] = stretch.ids(layout.roles.get("match", ()))[firsts]
        about["number"] = stretch.values(counter, _counts_in, NO_NUMBER)[firsts]
        about["moment"] = NO_MOMENT
        if layout.field("date"):
            moments = stretch.array(self._moments, NO_MOMENT)
            about["moment"] = filled_down(moments, NO_MOMENT)[firsts]
        elif self._table.day and "date" not in layout.given:
            about["moment"] = self._calendar.moments(strings([self._table.day]))
        return about

    def _solved_earlier(self, stretch: Stretch, deals: Array) -> Array | int:
        """In our own result, how many hands have no loss, as the solver arranged them."""
        losses = self._table.find("loss") if self.layout.is_own_result else ()
        if not losses or not self._table.columns[losses[0]].filled:
            return 0
        is_solved = ~stretch.values(((losses[0],),), is_filled, False) & stretch.are_arranged()
        return np.asarray(np.sum(is_solved[deals] & (deals != ABSENT), axis=1))

    def _moments(self, part: Part, cells: Cells) -> Array:
        day, *time = (self._fields.texts(part, cells, each) for each in self.layout.roles["date"])
        if time:  # A workbook gives a day as its midnight.
            day = pc.binary_join_element_wise(
                pc.replace_substring(day, " 00:00:00", ""), *time, " "
            )
        columns = columns_in(self.layout.field("date"))
        return self._calendar.moments(
            trimmed(day),
            lambda: (batch.cells(at) for batch in self._table.batches() for at in columns),
        )


def _in_memory(part: Part, groups: Array, cells: Cells) -> Stored:
    return Stored(len(groups), lambda: part, lambda: groups, cells)


def _counts_in(texts: Texts) -> Array:
    """Deal 7, D7 and 7 are all number 7."""
    return whole_numbers(pc.ascii_ltrim(texts, string.ascii_letters + " #_-"))
