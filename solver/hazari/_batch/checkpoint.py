"""A result under construction, in a folder beside the output, and how far it has got.

OUTPUT.partial holds `rows`, the bytes so far; `players`, the ledger's journal; and
`checkpoint.json`, which says how much of each counts. A killed run may leave more; resuming cuts it
off. A checkpoint of version 1 has no digest, so its totals are counted again from the rows, as are
any that a checkpoint lacks.
"""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, Any

from hazari._batch.request import Request
from hazari._batch.tasks import Task, TaskList, Tasks
from hazari._batch.write.ledger import Journal
from hazari._batch.write.totals import Totals
from hazari._errors import HazariError, printable
from hazari._game.house_rules import keywords
from hazari._game.options import ODDS, Options, checked_options
from hazari._odds.sources import kind_of_odds
from hazari._runtime.checkpoints import DAMAGE, CheckpointFile, checkpoint_beside, verified
from hazari._runtime.files import shown

FORMAT_VERSION = 3
# The version of how input is read and summed up. A checkpoint that lacks it is of version 1.
_READING = 3
_UNCACHE_EVERY = 1 << 24  # bytes
_ROWS, _JOURNAL = "rows", "players"


@dataclass
class Checkpoint:
    identity: dict[str, Any]  # what must not change: the options, and digests of the files
    chunks: int = 0
    input_checksum: int = 0  # of those chunks, for a pipe that cannot be read ahead
    size: int = 0
    checksum: int = 0  # of the first `size` bytes of `rows`
    totals: Totals = field(default_factory=Totals)
    names_players: bool = False
    journal_size: int = 0
    journal_checksum: int = 0
    earlier_ledger: dict[str, Any] | None = None  # all that a version 2 run had counted of players
    format_version: int = FORMAT_VERSION


def identity_of(request: Request, task_list: TaskList) -> dict[str, Any]:
    """Everything that decides the result, in plain data. The worker count does not."""
    hints = request.hints
    asked: dict[str, Any] = {"columns": list(hints.columns), "format": request.form}
    if hints.keep:
        asked["keep"] = list(hints.keep)
    if hints.numbering:
        asked["numbering"] = dict(hints.numbering)
    return {
        "options": _as_stored(request.options) | asked,
        "table": task_list.odds.digest(),
        "input": [source.digest() for source in task_list.sources],
        "reading": _READING,
    }


class Draft:
    def __init__(self, file: CheckpointFile, stream: IO[bytes], journal: IO[bytes]) -> None:
        self.rows, self.stream = file.folder / _ROWS, stream
        self._written, self.journal = Journal(stream), Journal(journal)
        self.checkpoint = Checkpoint({})
        self._file = file
        self._next_uncache = _UNCACHE_EVERY

    @property
    def is_resumable(self) -> bool:
        return self._file.exists

    def start(self, identity: dict[str, Any], names_players: bool, preamble: bytes) -> None:
        self.discard()
        self.checkpoint = Checkpoint(identity, names_players=names_players)
        self._cut_files()
        self._written.write(preamble)

    def resume(self, identity: dict[str, Any], request: Request) -> None:
        with self._expecting_damage():
            saved = self._file.read()
            is_trusted = saved["format_version"] != 1 and "histogram" in saved.get("totals", ())
            self.checkpoint = _checkpoint_in(saved)
            stored = self.checkpoint.identity
            names = _changed_options(stored["options"], identity["options"])
        if names:
            raise _changed("options", f" ({printable(', '.join(names))})")
        for what in ("table", "input"):
            if stored.get(what) != identity[what]:
                raise _changed(what)
        self._cut_files()
        if not is_trusted:
            self._recount(request)
        self.checkpoint.format_version = FORMAT_VERSION

    def skip_done(self, tasks: Tasks, request: Request) -> None:
        """Pass over the tasks that the run had done, if they would come out the same now."""
        done = islice(tasks, self.checkpoint.chunks)
        if self.checkpoint.identity.get("reading") == _READING:
            last = deque((bookmark for _, bookmark in done), maxlen=1)
            if not last or last[0].checksum != self.checkpoint.input_checksum:
                raise _changed("input")
        else:
            self._compare_with_older((task for task, _ in done), request)
            self.checkpoint.identity["reading"] = _READING

    def _compare_with_older(self, done: Iterator[Task], request: Request) -> None:
        from hazari._batch.older_runs import dealt_if_read_alike

        saved = self.checkpoint
        is_first = saved.identity.get("reading") != 2
        with self.rows.open("rb") as rows:
            dealt = dealt_if_read_alike(
                done, saved.input_checksum, is_first, rows, request, saved.names_players
            )
        if dealt is not None:
            saved.totals.dealt = dealt
            return
        pipe = "the input changed, or " if None in saved.identity["input"] else ""
        raise HazariError(
            f"cannot resume: {pipe}the version that started the run read the input differently; "
            "without --resume it starts again"
        )

    def _cut_files(self) -> None:
        saved = self.checkpoint
        if not self._written.cut_to(saved.size, saved.checksum):
            raise self._damaged()
        if not self.journal.cut_to(saved.journal_size, saved.journal_checksum):
            raise self._damaged()

    def _recount(self, request: Request) -> None:
        from hazari._batch.older_runs import recounted  # Few runs need its readers.

        with self._expecting_damage(), self.rows.open("rb") as rows:
            if (totals := recounted(self.checkpoint.totals, rows, request)) is None:
                raise self._damaged()
        self.checkpoint.totals = totals

    def append(self, encoded: bytes, input_checksum: int) -> None:
        """Add a chunk that is already in the totals and the journal."""
        self._written.write(encoded)
        saved = self.checkpoint
        saved.chunks, saved.input_checksum = saved.chunks + 1, input_checksum
        saved.size, saved.checksum = self._written.size, self._written.checksum
        saved.journal_size, saved.journal_checksum = self.journal.size, self.journal.checksum
        self._file.save_if_due(lambda: asdict(saved))

    def uncache(self) -> None:
        """Drop the written rows from the system's cache, so that later rows reuse its pages."""
        if self.checkpoint.size >= self._next_uncache and hasattr(os, "posix_fadvise"):
            self._next_uncache = self.checkpoint.size + _UNCACHE_EVERY
            with suppress(OSError):
                os.posix_fadvise(self.stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    def discard(self) -> None:
        self._file.discard()

    @contextmanager
    def _expecting_damage(self) -> Iterator[None]:
        try:
            yield
        except HazariError:
            raise
        except DAMAGE as error:
            raise self._damaged() from error

    def _damaged(self) -> HazariError:
        return HazariError(
            f"cannot resume: {shown(self.rows.parent)} is damaged; run without --resume"
        )


def _checkpoint_in(stored: dict[str, Any]) -> Checkpoint:
    version = stored["format_version"]
    if type(version) is int and version > FORMAT_VERSION:
        raise HazariError("cannot resume: the run was started by a newer hazari-solver")
    if version != 1:
        stored = verified(stored)
    counts = (version, *(stored[name] for name in ("input_checksum", "size", "checksum")))
    if any(type(count) is not int or count < 0 for count in (*counts, stored["chunks"])):
        raise ValueError("a count is not a whole number")
    # A chunk without rows adds no bytes, so the size is a bound only where no digest vouches.
    if not stored["chunks"] or (version == 1 and stored["chunks"] > stored["size"]):
        raise ValueError("the count of chunks is impossible")
    if version < 3:
        stored["earlier_ledger"] = stored["totals"].pop("ledger", None)
        stored["names_players"] = stored["earlier_ledger"] is not None
    stored["totals"] = Totals.from_dict(stored["totals"])
    return Checkpoint(**stored)


def _changed(what: str, detail: str = "") -> HazariError:
    return HazariError(
        f"cannot resume: the {what} changed{detail}; without --resume it starts again"
    )


def odds_to_resume(output: Path) -> str | None:
    """The odds that an interrupted run began with, so that the same command finishes it."""
    with suppress(OSError, *DAMAGE):  # Resuming says what is wrong.
        saved = CheckpointFile(output).read()
        return _odds_in(saved["identity"]["options"])
    return None


@contextmanager
def draft_of(output: Path) -> Iterator[Draft]:
    with (
        checkpoint_beside(output, _ROWS, _JOURNAL) as file,
        (file.folder / _ROWS).open("a+b") as rows,
        (file.folder / _JOURNAL).open("a+b") as journal,
    ):
        yield Draft(file, rows, journal)


# A run's options as its checkpoint holds them, whichever release wrote it.

_NO_EFFECT = ("workers", "ranked", "table")  # A table is known by its content, not by its path.
_FIRST_ODDS = "table"  # of a run from before there was a choice


def _as_stored(options: Options) -> dict[str, Any]:
    stored = {name: value for name, value in vars(options).items() if name not in _NO_EFFECT}
    names = {"objective": options.objective.name, "odds": kind_of_odds(options).name}
    return stored | names | {"rules": keywords(options.rules)}


def _changed_options(stored: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """An option or a house rule that is newer than the checkpoint counts as it did then."""
    defaults = _as_stored(checked_options(odds=_FIRST_ODDS, samples=int(bool(stored["samples"]))))
    before = defaults | stored | {"rules": defaults["rules"] | stored["rules"]}
    return [name for name in before | now if before.get(name) != now.get(name)]


def _odds_in(stored: dict[str, Any]) -> str | None:
    """The `odds` option that a run began with. None if it was sampled."""
    odds = stored.get("odds", _FIRST_ODDS)
    return str(odds) if odds in ODDS else None
