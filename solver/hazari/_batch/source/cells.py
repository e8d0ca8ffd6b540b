"""What every kind of file becomes: tables of text cells, which come a block of rows at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Literal, NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from hazari._errors import HazariError, reason_of
from hazari._game.card_text import is_blank
from hazari._kernels.data import Array

SAMPLE_ROWS = 100
_SHORTEST_RUN = 50  # Fewer rows are read sooner one by one.

Cells = Sequence[str]
Note = Callable[[str], None]  # It takes what a reader assumed or passed over, for the summary.


class Row(NamedTuple):
    line: int
    cells: Cells
    keys: Cells | None = None  # the names of its cells, in a table without a header
    error: str | None = None  # why it is bad, if its source already knows
    inner: "Mapping[int, Inner] | None" = None  # by column: the objects that its cards came from
    roster: "Sequence[Player]" = ()  # four in seat order, if they are listed apart from the hands
    unsaved: Sequence[int] = ()  # the columns of its formulas that have no saved value


class Inner(NamedTuple):
    """One object that holds cards, or the four of a deal, each as a row."""

    rows: Sequence[Row]
    keys: Cells = ()  # of the four, if they are an object's values


class Player(NamedTuple):
    name: str
    id: str
    fields: Mapping[str, str]  # all that is said of this player, by plain name
    place: int | None  # in the list, from 0; None if they are an object's values


class Run(Protocol):
    """Rows on consecutive lines, so regular that they can also be read a column at a time."""

    @property
    def first_line(self) -> int: ...

    @property
    def model(self) -> Row:
        """They all have its keys, and as many cells as it has."""

    def __len__(self) -> int: ...

    def columns(self, wanted: Sequence[int]) -> dict[int, pa.Array]:
        """The text of some columns, with no nulls."""

    def rows(self, start: int, stop: int) -> Iterable[Row]: ...


class Block(NamedTuple):
    """Some rows, and then perhaps a run. Use it up before asking for the next block."""

    rows: Iterable[Row] = ()
    run: Run | None = None


class CellTable(ABC):
    title = ""  # of a sheet
    # What says which column is which: a header row, each row's keys, or keys that a standard fixes.
    named_by: Literal["header", "keys", "standard"] = "header"
    may_be_guarded = False  # If we wrote it, some cells have an apostrophe in front.
    is_typed = False  # People fill it in, so a second header may follow the first one's rows.
    is_hidden = False  # of a sheet

    def sample(self) -> list[Row]:
        """The first rows that are not empty, from which to learn the layout."""
        return []

    @abstractmethod
    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        """Every row from the top. The cells of columns that are not `used` may be left empty."""


def is_empty(cells: Cells) -> bool:
    return is_blank("".join(cells))


def stretches(is_regular: Array) -> Iterator[tuple[int, int, bool]]:
    """Cut rows into stretches: each one's start and stop, and whether it is a long regular one."""
    edges = np.flatnonzero(np.diff(is_regular, prepend=False, append=False)).reshape(-1, 2)
    edges = edges[edges[:, 1] - edges[:, 0] >= _SHORTEST_RUN]
    for place, (start, stop) in enumerate(pairwise([0, *edges.ravel().tolist(), len(is_regular)])):
        if start < stop:
            yield start, stop, place % 2 == 1


@contextmanager
def blaming_the_file(kind: str) -> Iterator[None]:
    """Libraries raise almost anything for a damaged file. Lack of memory is no damage."""
    try:
        yield
    except (HazariError, MemoryError):
        raise
    except Exception as error:
        raise HazariError(f"it is not a readable {kind}: {reason_of(error)}") from error
