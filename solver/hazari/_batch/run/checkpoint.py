"""A result under construction, in a folder beside the output, and how far it has got.

OUTPUT.partial holds `rows`, the bytes so far; `players`, the journal; and `checkpoint.json`, which
says how much of each counts. A killed run may leave more; resuming cuts it off.

Only the code that began a run goes on with it. Any other takes its options and starts again, in a
folder inside the old one. So nothing but `identity` has to stay the same between versions.
"""

import hashlib
import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from hazari._batch.judge.journal import Journal
from hazari._batch.judge.totals import Totals
from hazari._batch.run.request import Request
from hazari._batch.run.tasks import TaskList, Tasks
from hazari._errors import HazariError, printable
from hazari._game.house_rules import keywords
from hazari._game.options import ODDS, checked_options
from hazari._odds.sources import kind_of_odds
from hazari._runtime import progress
from hazari._runtime.checkpoints import DAMAGE, CheckpointFile, checkpoint_beside, verified
from hazari._runtime.files import PACKAGE_FOLDER, shown

FORMAT_VERSION = 4
_UNCACHE_EVERY = 1 << 24  # bytes
_ROWS, _JOURNAL, _AGAIN = "rows", "players", "again"
_SOLVER_OPTIONS = ("objective", "samples", "seed", "seat", "opponents", "top")

Stored = dict[str, Any]


@dataclass
class Checkpoint:
    identity: Stored  # what must not change: the options, and digests of the files and the code
    chunks: int = 0
    input_checksum: int = 0  # of those chunks, for a pipe that cannot be read ahead
    size: int = 0
    checksum: int = 0  # of the first `size` bytes of `rows`
    totals: Totals = field(default_factory=Totals)
    journal_size: int = 0
    journal_checksum: int = 0
    format_version: int = FORMAT_VERSION


@cache
def _code_digest() -> str:
    files = sorted([*PACKAGE_FOLDER.glob("**/*.py"), *PACKAGE_FOLDER.glob("_data/*.npz")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def identity_of(request: Request, task_list: TaskList) -> Stored:
    """Everything that decides the result, in plain data. The worker count does not."""
    options, hints = request.options, request.hints
    roles = {role: list(names) for role, names in hints.roles.items()}
    stored = {name: getattr(options, name) for name in _SOLVER_OPTIONS} | {
        "objective": options.objective.name,
        "odds": kind_of_odds(options).name,
        "rules": keywords(options.rules),
        "format": request.form,
        "columns": [part.strip() for name in roles.pop("cards", ()) for part in name.split(",")],
        "roles": roles,
        "where": [f"{name}{'=' if equal else '!='}{value}" for name, value, equal in hints.where],
        "keep": list(hints.keep),
        "numbering": dict(hints.numbering),
    }
    inputs = [source.digest() for source in task_list.sources]
    return {
        "options": stored,
        "table": task_list.odds.digest(),
        "input": inputs,
        "code": _code_digest(),
    }


def _read(file: CheckpointFile) -> Stored:
    """A checkpoint of any version, with the options that it lacks as they then were."""
    with _expecting_damage(file):
        saved: Stored = file.read()
        if saved["format_version"] > FORMAT_VERSION:
            raise HazariError("cannot resume: the run was started by a newer hazari-solver")
        saved = verified(saved) if saved["format_version"] != 1 else saved
        options = saved["identity"]["options"]
        odds = "sampled" if options["samples"] else "table"
        defaults: Stored = {"roles": {}, "where": [], "keep": [], "numbering": {}, "odds": odds}
        rules = keywords(checked_options().rules) | options["rules"]
        saved["identity"]["options"] = defaults | options | {"rules": rules}
    return saved


def options_of_another_version(output: Path) -> Stored:
    """Those of an interrupted run that has to start again, by the names of the command's flags."""
    file = CheckpointFile(output)
    if not file.exists or (identity := _read(file)["identity"]).get("code") == _code_digest():
        return {}
    with _expecting_damage(file):
        return _as_flags(identity["options"])


def _as_flags(stored: Stored) -> Stored:
    flags = {name: stored[name] for name in (*_SOLVER_OPTIONS, "where", "keep")}
    flags |= stored["rules"]
    flags["odds"] = stored["odds"] if stored["odds"] in ODDS else ODDS[0]
    flags["form"], flags["column"] = stored["format"], stored["columns"]
    roles = stored["roles"].items()
    flags["role"] = [f"{role}={name}" for role, names in roles for name in names or [""]]
    if numbers := stored["numbering"]:
        flags["numbering"] = f"{min(map(int, numbers))}={' '.join(numbers.values())}"
    return flags


def _check_is_the_same(stored: Stored, now: Stored, parts: tuple[str, ...]) -> None:
    options = stored["options"]
    if names := [name for name, value in now["options"].items() if options.get(name) != value]:
        raise _changed("options", f" ({printable(', '.join(names))})")
    for what in parts:
        if stored.get(what) != now[what]:
            raise _changed(what)


def _changed(what: str, detail: str = "") -> HazariError:
    return HazariError(
        f"cannot resume: the {what} changed{detail}; without --resume it starts again"
    )


@contextmanager
def _expecting_damage(file: CheckpointFile) -> Iterator[None]:
    try:
        yield
    except HazariError:
        raise
    except DAMAGE as error:
        raise HazariError(
            f"cannot resume: {shown(file.folder)} is damaged; run without --resume"
        ) from error


class Draft:
    def __init__(self, files: list[CheckpointFile], rows: IO[bytes], journal: IO[bytes]) -> None:
        """The last of `files` is this run's. Any other is that of the run which it replaces."""
        self._files, self._file = files, files[-1]
        self.rows, self.stream = self._file.folder / _ROWS, rows
        self._written, self.journal = Journal(rows), Journal(journal)
        self.checkpoint = Checkpoint({})
        self._next_uncache = _UNCACHE_EVERY

    @property
    def is_resumable(self) -> bool:
        return self._file.exists

    def start(self, identity: Stored, preamble: bytes) -> None:
        self._discard(self._file)
        self.checkpoint = Checkpoint(identity)
        self._cut_files()
        self._written.write(preamble)

    def resume(self, identity: Stored) -> None:
        saved = _read(self._file)
        _check_is_the_same(saved["identity"], identity, ("table", "input"))
        with _expecting_damage(self._file):
            self.checkpoint = replace(Checkpoint(**saved), totals=Totals.from_dict(saved["totals"]))
            self._cut_files()

    def skip_done(self, tasks: Tasks) -> None:
        last = deque((bookmark for _, bookmark in islice(tasks, self.checkpoint.chunks)), maxlen=1)
        if not last or last[0].checksum != self.checkpoint.input_checksum:
            raise _changed("input")

    def _cut_files(self) -> None:
        saved = self.checkpoint
        rows_fit = self._written.cut_to(saved.size, saved.checksum)
        if not (rows_fit and self.journal.cut_to(saved.journal_size, saved.journal_checksum)):
            raise ValueError("a file is not as it was written")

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

    def abandon(self) -> None:
        self._discard(self._file)

    def finish(self) -> None:
        for file in self._files:
            file.discard()

    @staticmethod
    def _discard(file: CheckpointFile) -> None:
        file.discard()
        shutil.rmtree(CheckpointFile(file.folder / _AGAIN).folder, ignore_errors=True)


@contextmanager
def draft_of(output: Path, identity: Stored, resume: bool) -> Iterator[Draft]:
    with ExitStack() as stack:
        files = [stack.enter_context(checkpoint_beside(output, _ROWS, _JOURNAL))]
        while (
            resume
            and files[-1].exists
            and (stored := _read(files[-1])["identity"]).get("code") != identity["code"]
        ):
            _check_is_the_same(stored, identity, ("input",))
            files.append(
                stack.enter_context(checkpoint_beside(files[-1].folder / _AGAIN, _ROWS, _JOURNAL))
            )
        if len(files) > 1 and not files[-1].exists:
            progress.notice(
                "Another version began this run, so it starts again with the same options."
            )
        elif resume and not files[-1].exists:
            progress.notice(
                "There is no interrupted run to resume, so this one starts from the top."
            )
        elif not resume and files[-1].exists:
            progress.notice("Starting again: without --resume, the interrupted run is dropped.")
        rows, journal = (
            stack.enter_context((files[-1].folder / name).open("a+b")) for name in (_ROWS, _JOURNAL)
        )
        yield Draft(files, rows, journal)
