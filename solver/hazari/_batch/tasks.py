"""A request as a series of tasks, one for each chunk, and what is done with a task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from hazari._batch.arrow_text import nulls
from hazari._batch.chunks import Chunk
from hazari._batch.hands import read_hands
from hazari._batch.reader import Reader
from hazari._batch.request import Request
from hazari._batch.solve import analyse
from hazari._batch.source.inputs import InputFile, InputTable
from hazari._batch.write.club import ClubScores, scores_of
from hazari._batch.write.formats import encode
from hazari._batch.write.ledger import Ledger
from hazari._batch.write.rows import result_rows
from hazari._batch.write.totals import Totals, totals_of
from hazari._errors import quoted
from hazari._game.wording import counted
from hazari._odds.interface import Odds
from hazari._odds.sources import odds_for

_HANDS_PER_CHUNK = 8192


@dataclass(frozen=True)
class Task:
    """All that a worker needs, the odds included."""

    chunk: Chunk
    origin: str  # which file or sheet, where there are several
    odds: Odds
    form: str
    for_terminal: bool
    names_players: bool  # of the whole run, whether or not this chunk has any
    keep: tuple[str, ...]


class Done(NamedTuple):
    encoded: bytes
    totals: Totals
    scores: ClubScores | None  # if the result has a player column


def run_task(task: Task) -> Done:
    """Threads and a cluster's workers both run this."""
    hands, options = read_hands(task.chunk), task.odds.options
    if task.names_players and hands.players is None:
        hands = replace(hands, players=nulls(len(hands.lines)))
    analysis = analyse(hands, task.odds)
    rows = result_rows(analysis, options, task.origin, task.keep)
    return Done(
        encode(rows, task.form, task.for_terminal),
        totals_of(analysis, options, task.origin),
        scores_of(analysis, options, task.origin),
    )


class Bookmark(NamedTuple):
    """How far through the input a task is."""

    checksum: int  # of every chunk up to its own
    share: float | None  # of the input's bytes, if its size is known


Tasks = Iterator[tuple[Task, Bookmark]]


class TaskList:
    def __init__(self, request: Request, for_terminal: bool = False) -> None:
        self._form, self._keep, self._for_terminal = request.form, request.hints.keep, for_terminal
        self.odds = odds_for(request.options).but(workers=1)
        size = self.odds.hands_per_chunk(request.options, _HANDS_PER_CHUNK)
        self.sources = [InputFile(name) for name in request.files] or [
            InputTable(request.in_memory)
        ]
        self._readers = [Reader(source, request.hints, size) for source in self.sources]
        self._chunks: list[Iterator[Chunk]] = [reader.chunks() for reader in self._readers]
        self._lost_names: str | None = None  # where they start

    def look_for_names(self) -> bool:
        """Read the start of each input, as the result's columns are settled before its first row.

        A pipe after the first input is not opened early, as its writer may be waiting.
        """
        first, *later = self._readers
        self._chunks[0] = chain([*islice(self._chunks[0], 1)], self._chunks[0])
        return first.names_players or any(reader.look_ahead_for_names() for reader in later)

    def tasks(self, names_players: bool) -> Tasks:
        checksum = 0
        for place, reader in enumerate(self._readers):
            for chunk in self._chunks[place]:
                origin = self._origin(reader)
                if not names_players and (line := chunk.first_named_line()):
                    self._lost_names = self._lost_names or f"{origin}line {line}"
                    chunk = chunk.without_players()
                checksum = chunk.checksum(checksum)
                task = Task(
                    chunk,
                    origin,
                    self.odds,
                    self._form,
                    self._for_terminal,
                    names_players,
                    self._keep,
                )
                yield task, Bookmark(checksum, self._share_read(place))

    def notes(self, totals: Totals, ledger: Ledger | None) -> list[str]:
        """All that the summary should say. Call this once every task is done."""
        notes = [
            f"{reader.source.label}: {note}" for reader in self._readers for note in reader.notes
        ]
        if spoilt := totals.spoilt_deals:
            notes.append(f"did not referee {counted(spoilt, 'deal')} with a bad row")
        if self._lost_names:
            notes.append(
                f"left out the players' names from {self._lost_names}, as the run began without any"
            )
        return notes + ([*ledger.notes()] if ledger else [])

    def _origin(self, reader: Reader) -> str:
        file = f"{reader.source.label}: " if len(self._readers) > 1 else ""
        return file + ("" if reader.sheet is None else f"sheet {quoted(reader.sheet)}: ")

    def _share_read(self, place: int) -> float | None:
        sizes = [source.size for source in self.sources]
        if not all(sizes):
            return None
        return (sum(sizes[:place]) + self.sources[place].bytes_read()) / sum(sizes)
