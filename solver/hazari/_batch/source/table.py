"""What every kind of file becomes: tables of text, kept aside a column at a time.

As the rows go by, each column gets a profile, from which the layout is guessed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.cards import HALF_A_HAND, Fault, counts_by_column
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.texts import Texts, as_flags, blanks, is_filled, trimmed, whole_numbers
from hazari._batch.cells.words import LONGEST_NAME, plain_name
from hazari._errors import HazariError, quoted, reason_of
from hazari._game.card_text import NEARLY_A_HAND
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array, how_many
from hazari._runtime.spool import Spool, Ticket

NO_BUNDLE = -1
UNSAVED = "=(unsaved formula)"  # stands for a workbook's formula that has no value
KEY_COLUMNS = NAME_KEYS, SEAT_KEYS, OTHER_KEYS = "(name)", "(seat)", "(key)"
ID_KEYS, DATE_KEYS = "(id)", "(date)"  # the columns of the keys of deals, games or evenings
PLACES = "(place)"  # the column of where each hand stood, if a list of players has moved it
_MOST_WORDS = 64

Note = Callable[[str], None]  # It takes what was assumed or passed over, for the summary.


class Rows(NamedTuple):
    """What a source knows of some rows besides their cells.

    A *bundle* is the hands that one nested value holds, a row each. Four of them are a deal.
    """

    lines: Array
    errors: dict[int, Fault]  # by row. One has a text if its row could not be cut into cells.
    bundles: Array  # each row's bundle, by the first row of it, or NO_BUNDLE
    places: Array  # in the bundle, from 0

    @classmethod
    def on_lines(cls, lines: Array, errors: dict[int, Fault] | None = None) -> "Rows":
        return cls(lines, errors or {}, np.full(len(lines), NO_BUNDLE), np.zeros(len(lines), int))

    def at(self, rows: Array) -> "Rows":
        errors = moved_to(rows, self.errors)
        return Rows(self.lines[rows], errors, self.bundles[rows], self.places[rows])


def moved_to(rows: Array, faults: dict[int, Fault]) -> dict[int, Fault]:
    """The faults of some rows, by their places among those."""
    places = np.flatnonzero(np.isin(rows, [*faults])).tolist() if faults else []
    return {place: faults[rows[place]] for place in places}


@dataclass
class Column:
    """Its counts are of the cells in rows that hold cards."""

    name: str  # as the file spells it; the keys that lead to a nested value have . between them
    keys: Sequence[str]
    is_own: bool = False  # In a bundle, each row has a cell of its own here.
    filled: int = 0
    singles: int = 0  # cells with one card
    groups: int = 0
    fours: int = 0  # of those groups
    hands: int = 0  # with about a hand, or more
    whole: int = 0  # with exactly a hand or a deal
    deals: int = 0
    filled_elsewhere: int = 0  # in the other rows
    could_hold_cards: bool = False  # In some row it has a card, or text as long as a hand.
    words: set[str] = field(
        default_factory=set
    )  # its first different cells, or else the other rows'
    has_more_words: bool = False

    @property
    def word(self) -> str:
        return plain_name(self.keys[-1])

    @property
    def is_a_key(self) -> bool:
        """Does it hold an object's keys, as hands.(name) does?"""
        return self.keys[-1] in KEY_COLUMNS

    @property
    def is_only_in_events(self) -> bool:
        return not self.filled and self.filled_elsewhere > 0

    def count(self, cells: Texts, cards: Array, has_cards: Array) -> None:
        filled = is_filled(cells)
        if not self.filled and (filled & has_cards).any():
            self.words, self.has_more_words = set(), False
        self.filled_elsewhere += how_many(filled & ~has_cards)
        self.filled += how_many(filled & has_cards)
        if not self.could_hold_cards:
            self.could_hold_cards = (
                bool(cards.any()) or pc.max(pc.binary_length(cells)).as_py() > 24
            )
        if cards.any():
            sizes = np.bincount(np.minimum(cards[has_cards], 53), minlength=54).tolist()
            self.singles += sizes[1]
            self.groups += sum(sizes[2:HALF_A_HAND])
            self.fours += sizes[4]
            self.hands += sum(sizes[NEARLY_A_HAND:])
            self.whole += sizes[HAND_SIZE] + sizes[4 * HAND_SIZE]
            self.deals += sum(sizes[3 * HAND_SIZE :])
        if not self.has_more_words:
            distinct = cells.filter(filled & has_cards if self.filled else filled).unique()
            some = pc.utf8_slice_codeunits(trimmed(distinct[: _MOST_WORDS + 1]), 0, LONGEST_NAME)
            self.words.update(filter(None, some.to_pylist()))
            self.has_more_words = max(len(distinct), len(self.words)) > _MOST_WORDS


@dataclass(frozen=True)
class Cells:
    """A batch's. Called with a column's number from 0, it gives its texts, with no nulls."""

    load: Callable[[int], Texts]
    size: int
    first_row: int = 0  # among the table's

    def __call__(self, column: int) -> Texts:
        return self.load(column)


class Batch(NamedTuple):
    rows: Rows
    has_cards: Array  # by row
    cells: Cells


class Table:
    def __init__(self, spool: Spool, hints: Hints, names: Iterable[str] = (), title: str = ""):
        self.columns = [Column(name, [name]) for name in names]
        self.title = title  # of a sheet, in a workbook of several
        self.header_line = self.last_line_with_cards = 0
        self.day = ""  # as a title gives it
        self.may_be_guarded = False  # If we wrote it, some cells have an apostrophe in front.
        self.is_a_sheet = False  # Some cells may be UNSAVED.
        self.has_keys = False  # Each row names its own cells, as in JSON.
        self.count = self.with_cards = self.bundled = self.left_out = 0  # rows
        self._spool, self._hints = spool, hints
        self._numbers: dict[tuple[str, ...], int] = {}  # of the columns that have keys
        self._batches: list[tuple[Ticket, dict[int, Ticket]]] = []

    def column_at(self, keys: tuple[str, ...]) -> int:
        """The number of the column that some keys lead to, which is added if it is new."""
        if keys not in self._numbers:
            self._numbers[keys] = len(self.columns)
            self.columns.append(Column(".".join(keys), keys))
        return self._numbers[keys]

    def label(self, column: int) -> str:
        """What the user can call a column: its name, or else its number from 1."""
        name = self.columns[column].name.strip()
        is_its_own = sum(each.name.strip() == name for each in self.columns) == 1
        return name if name and is_its_own else str(column + 1)

    def find(self, name: str) -> list[int]:
        """The columns that best fit a name which the user gave."""
        names, plain = [column.name for column in self.columns], plain_name(name)
        for fits in (
            [each.strip() == name for each in names],
            [plain_name(each) == plain for each in names],
            [column.word == plain for column in self.columns],
            [str(number) == name for number in range(1, len(names) + 1)],
        ):
            if any(fits):
                return np.flatnonzero(fits).tolist()
        return []

    def add(
        self, rows: Rows, cells: Mapping[int, Texts], cards: Mapping[int, Array] | None = None
    ) -> None:
        """`cards` are the cells' counts of cards, if the source has them already."""
        if cards is None:
            cards = dict(
                zip(cells, counts_by_column([*cells.values()], self._hints.numbering), strict=True)
            )
        if self._hints.where:
            wanted = np.flatnonzero(self._fit(rows, cells))
            self.left_out += len(rows.lines) - len(wanted)
            rows = rows.at(wanted)
            cells = {at: texts.take(wanted) for at, texts in cells.items()}
            cards = {at: counts[wanted] for at, counts in cards.items()}
        if not len(rows.lines):
            return
        has_cards = sum(cards.values(), np.zeros(len(rows.lines), int)) >= HALF_A_HAND
        for at, texts in cells.items():
            self.columns[at].count(texts, cards[at], has_cards)
        self.count += len(rows.lines)
        self.last_line_with_cards = rows.lines[has_cards].max(initial=self.last_line_with_cards)
        self.with_cards += how_many(has_cards)
        self.bundled += how_many(rows.bundles != NO_BUNDLE)
        tickets = {at: self._spool.put(texts) for at, texts in cells.items()}
        self._batches.append((self._spool.put((rows, has_cards)), tickets))

    def _fit(self, rows: Rows, cells: Mapping[int, Texts]) -> Array:
        fit = np.ones(len(rows.lines), bool)
        for name, value, must_equal in self._hints.where:
            # JSON's true is kept as True, and a spreadsheet saves it as TRUE.
            is_a_flag = value.lower() in ("true", "false")
            values = pa.array(
                [value.lower(), value.title(), value.upper()] if is_a_flag else [value]
            )
            is_equal = np.full(len(fit), not value)
            for texts in (trimmed(cells[at]) for at in self.find(name) if at in cells):
                is_equal = np.where(is_filled(texts), as_flags(pc.is_in(texts, values)), is_equal)
            fit &= is_equal == must_equal
        fit[[*rows.errors]] = True  # A broken row's cells are not known.
        return fit

    def add_numbers_below(self, column: int) -> None:
        """Add a column with the number that stands under each of this one's hands, if any."""
        name = f"{self.label(column)} (below)"
        self.columns.append(below := Column(name, [name]))
        batches = chain(self.batches(), [None])
        for (batch, later), (_, tickets) in zip(pairwise(batches), self._batches, strict=True):
            assert batch
            last = later.cells(column)[:1] if later else blanks(1)
            texts = trimmed(pa.concat_arrays([batch.cells(column)[1:], last]))
            texts = pc.if_else(batch.has_cards & (whole_numbers(texts) >= 0), texts, "")
            below.count(texts, np.zeros(len(texts), int), batch.has_cards)
            tickets[len(self.columns) - 1] = self._spool.put(texts)

    def batches(self) -> Iterator[Batch]:
        start = 0
        for ticket, tickets in self._batches:
            rows, has_cards = self._spool.get(ticket)
            size = len(has_cards)
            yield Batch(rows, has_cards, Cells(partial(self._cells, tickets, size), size, start))
            start += size

    def _cells(self, tickets: dict[int, Ticket], count: int, column: int) -> Texts:
        return self._spool.get(tickets[column]) if column in tickets else blanks(count)


class Tables:
    """Where a source puts the tables of one input."""

    def __init__(self, spool: Spool, hints: Hints, note: Note) -> None:
        self.spool, self.hints, self.note = spool, hints, note
        self.found: list[Table] = []

    def new(self, names: Iterable[str] = (), title: str = "") -> Table:
        self.found.append(Table(self.spool, self.hints, names, title))
        return self.found[-1]


def in_sheet(title: str) -> str:
    """What goes before a note or an error about one of several sheets."""
    return f"sheet {quoted(title)}: " if title else ""


@contextmanager
def blaming_the_file(kind: str) -> Iterator[None]:
    """Libraries raise almost anything for a damaged file. Lack of memory is no damage."""
    try:
        yield
    except (HazariError, MemoryError):
        raise
    except Exception as error:
        raise HazariError(f"it is not a readable {kind}: {reason_of(error)}") from error
