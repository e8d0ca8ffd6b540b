"""Counting shapes to the end, on threads or a cluster, and going on after an interruption.

Each finished shape is added to the census's file. The one in hand is in a checkpoint beside it.
"""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hazari._census.store import FORMAT_VERSION, Census, read_census, write_census
from hazari._census.tally import Tally
from hazari._census.tasks import Task, run_task, tasks_of
from hazari._errors import HazariError
from hazari._game.house_rules import unusual_keywords
from hazari._game.options import Options
from hazari._game.rules import of_the_deal
from hazari._game.shapes import Shape, classes_in, hands_in, hands_without_troy, name_of
from hazari._game.wording import counted
from hazari._odds.sources import WeighedOdds, odds_for
from hazari._runtime import progress
from hazari._runtime.checkpoints import DAMAGE, CheckpointFile, Stored, checkpoint_beside, verified
from hazari._runtime.cluster import Runner, runner_for
from hazari._runtime.files import cache_folder, explaining_failure, shown
from hazari._runtime.threads import usable_cores

_TRIAL_CLASSES = 50_000
_WORTH_TELLING = 10_000_000  # classes


def settings_of(odds: WeighedOdds) -> dict[str, Any]:
    options = odds.options
    return {
        "objective": options.objective.name,
        "odds": odds.name,
        "opponents": options.opponents,
        "seat": options.seat,
        "rules": unusual_keywords(of_the_deal(options.rules)),
        "odds_digest": odds.digest(),
    }


def take_census(
    shapes: Sequence[Shape], options: Options, output: Path | None, scheduler: str | None
) -> Census:
    """Without an output, the file is in the cache, and only until the run has ended."""
    with runner_for(scheduler, options.workers) as runner:
        odds = odds_for(options)
        assert isinstance(odds, WeighedOdds)
        settings = settings_of(odds)
        path = output or _cached_path(settings, shapes)
        with explaining_failure(path):
            if not output:
                path.parent.mkdir(parents=True, exist_ok=True)
            with checkpoint_beside(path) as checkpoint:
                census = _census_so_far(path, settings)
                run = _Count(odds, runner, path, checkpoint, census)
                run.count(shapes, on_threads=scheduler is None)
                if not output:
                    path.unlink()
    return Census(settings, {shape: census.shapes[shape] for shape in shapes})


def _cached_path(settings: dict[str, Any], shapes: Sequence[Shape]) -> Path:
    digest = hashlib.sha256(json.dumps([settings, shapes]).encode()).hexdigest()
    return cache_folder() / "census" / f"{digest[:24]}.json.gz"


def _census_so_far(path: Path, settings: dict[str, Any]) -> Census:
    census = read_census(path) if path.exists() else Census(settings, {})
    if census.settings != settings:
        raise HazariError(f"{shown(path)} is a census of other rules or odds: choose another file")
    return census


@dataclass
class _Count:
    odds: WeighedOdds
    runner: Runner
    path: Path
    checkpoint: CheckpointFile
    census: Census
    _unfinished: dict[str, Stored] = field(default_factory=dict)  # tallies, by their shapes' names

    def count(self, shapes: Sequence[Shape], on_threads: bool) -> None:
        """Small shapes go first, so that a fault shows early."""
        wanted = sorted(set(shapes) - set(self.census.shapes), key=lambda s: (classes_in(s), s))
        self._unfinished = self._stored_tallies()
        begun = {shape: self._begun(shape) for shape in wanted}
        left = sum(classes_in(shape) - int(tally["classes"]) for shape, tally in begun.items())
        if done := sum(map(classes_in, shapes)) - left:
            progress.notice(f"Going on from an earlier run, which solved {done:,} classes.")
        if left > _WORTH_TELLING:
            progress.notice(_forecast(self.odds, wanted[-1], left, on_threads))
        with progress.task("Counting", left, "classes") as advance:
            for shape, tally in begun.items():
                self.census.shapes[shape] = self._finished(shape, tally, advance)
                write_census(self.path, self.census)
                self._keep_only_the_others(shape)

    def _identity(self, name: str) -> Stored:
        return {"format_version": FORMAT_VERSION, "settings": self.census.settings, "shape": name}

    def _stored_tallies(self) -> dict[str, Stored]:
        """A checkpoint that is damaged or of other rules costs only time, as counts repeat."""
        with suppress(FileNotFoundError, *DAMAGE):
            saved = verified(self.checkpoint.read())
            name, done = saved["identity"]["shape"], {*map(name_of, self.census.shapes)}
            if saved["identity"] == self._identity(name):
                tallies = saved.get("other_tallies", {}) | {name: saved["tally"]}
                return {name: tally for name, tally in tallies.items() if name not in done}
            progress.notice("Dropping an interrupted census of other rules or odds.")
        return {}

    def _begun(self, shape: Shape) -> Tally:
        with suppress(*DAMAGE):
            return Tally.from_stored(self._unfinished[name_of(shape)])
        return Tally.empty()

    def _state(self, name: str, tally: Stored) -> Stored:
        others = {other: each for other, each in self._unfinished.items() if other != name}
        return {"identity": self._identity(name), "tally": tally, "other_tallies": others}

    def _keep_only_the_others(self, shape: Shape) -> None:
        self._unfinished.pop(name_of(shape), None)
        if self._unfinished:
            self.checkpoint.save(self._state(*next(iter(self._unfinished.items()))))
        else:
            self.checkpoint.discard()

    def _finished(self, shape: Shape, tally: Tally, advance: progress.Advance) -> Tally:
        def state() -> Stored:
            return self._state(name_of(shape), tally.as_stored())

        # Results come in order, so the classes in a tally are always the shape's first ones.
        for found in self.runner(run_task, tasks_of(shape, self.odds, int(tally["classes"]))):
            tally += found
            self.checkpoint.save_if_due(state)
            advance(int(found["classes"]))
        _check_totals(shape, tally)
        return tally


def _check_totals(shape: Shape, tally: Tally) -> None:
    hands = hands_in(shape)
    for figure, expected in (("hands", hands), ("with_troy", hands - hands_without_troy(shape))):
        if tally[figure] != expected:
            found = f"{figure} is {int(tally[figure]):,} for {name_of(shape)}, not {expected:,}"
            raise HazariError(f"{found}: please report this fault")


def _forecast(odds: WeighedOdds, shape: Shape, classes: int, on_threads: bool) -> str:
    """Timed on the middle of the largest shape, once the first trial has compiled the kernels."""
    middle = classes_in(shape) // 2
    trial = Task(shape, range(middle, middle + _TRIAL_CLASSES), odds)
    run_task(trial)
    started = time.perf_counter()
    run_task(trial)
    seconds = (time.perf_counter() - started) * classes / _TRIAL_CLASSES
    cores = min(odds.options.workers, usable_cores()) if on_threads else 1
    where = f"on {counted(cores, 'core')}" + ("" if on_threads else " like this machine's")
    return (
        f"Solving {classes:,} classes of hands will take about {_roughly(seconds / cores)} {where}."
        " If it is stopped, the same command goes on from there."
    )


def _roughly(seconds: float) -> str:
    if seconds >= 5400:
        return f"{seconds / 3600:.1f} hours"
    if seconds >= 90:
        return counted(round(seconds / 60), "minute")
    return counted(max(round(seconds), 1), "second")
