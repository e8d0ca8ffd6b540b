"""Finding the table for some options: the user's own, a shipped one, a cached one or a new one."""

import io
import json
import os
import threading
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hazari._errors import HazariError, quoted
from hazari._game.house_rules import unusual_keywords
from hazari._game.objectives import TRICKS
from hazari._game.options import CALIBRATION_DEALS, Options
from hazari._game.rules import STANDARD, Rules, of_the_deal
from hazari._kernels.data import Array
from hazari._odds.table import MOST_LOOT, QUANTILES, SHAPE, CardModel, Table
from hazari._runtime import progress
from hazari._runtime.files import (
    PACKAGE_FOLDER,
    cache_folder,
    explaining_failure,
    shown,
    try_to_cache,
)

FORMAT_VERSION = 2
_SHIPPED_OPPONENTS = ("expert", "greedy", "random")  # under the standard rules

Game = tuple[Rules, str]  # the rules, and the name of the opponents

_house_tables: dict[Game, Table] = {}
# A lock for each game, so that one table delays no other. They go by process too, as the threads
# that hold them do not live on in a forked child.
_calibrating: dict[tuple[int, Game], threading.Lock] = {}


def table_for(options: Options) -> Table:
    rules = of_the_deal(options.rules)
    game = rules, options.opponents
    if options.table is not None:
        return load_table(Path(options.table), *game)
    if _is_shipped(*game):
        return _shipped(options.opponents)
    with _calibrating.setdefault((os.getpid(), game), threading.Lock()):
        if game not in _house_tables:
            _house_tables[game] = _cached_or_new(*game, options.workers)
        return _house_tables[game]


def may_calibrate(options: Options) -> bool:
    """Might `table_for` be slow, because the table is neither given, shipped nor in memory?"""
    game = of_the_deal(options.rules), options.opponents
    return options.table is None and not _is_shipped(*game) and game not in _house_tables


def cached_path(rules: Rules, opponents: str, seed: int, deals: int) -> Path:
    """Seed and size are in the name, so a trial calibration never replaces the table in use."""
    name = f"{rules.name}-{opponents}-seed{seed}-{deals}deals.v{FORMAT_VERSION}.npz"
    return cache_folder() / "tables" / name


def _is_shipped(rules: Rules, opponents: str) -> bool:
    return rules == STANDARD and opponents in _SHIPPED_OPPONENTS


@cache
def _shipped(opponents: str) -> Table:
    return load_table(PACKAGE_FOLDER / "_data" / f"{opponents}.npz", STANDARD, opponents)


def _cached_or_new(rules: Rules, opponents: str, workers: int) -> Table:
    path = cached_path(rules, opponents, 0, CALIBRATION_DEALS)
    with suppress(HazariError):
        return load_table(path, rules, opponents)
    progress.notice(f"Calibrating a table for {_what_is_new(rules, opponents)}. This happens once.")
    from hazari._odds.calibrate import calibrate

    table = calibrate(rules, opponents, 0, CALIBRATION_DEALS, workers)
    if not try_to_cache(path, table_bytes(table)):
        progress.notice("The table cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")
    return table


def _what_is_new(rules: Rules, opponents: str) -> str:
    if opponents in _SHIPPED_OPPONENTS:
        return "these house rules"
    return f"{opponents} opponents" + ("" if rules == STANDARD else " under these house rules")


# A table as an .npz file. Version 1 has the plain table, and version 2 the card odds too.

_MAX_BYTES = 1 << 20
_DAMAGE = (ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, MemoryError)


def recorded_rules(rules: Rules) -> dict[str, Any]:
    """A rule that is left out is standard, so that declaring a new one changes no table's file."""
    first = {"a23": rules.a23, "free_fourth": rules.free_fourth}
    return first | unusual_keywords(of_the_deal(rules))


def table_bytes(table: Table) -> bytes:
    assert table.cards is not None and table.quantiles is not None
    about = {"format_version": FORMAT_VERSION, "rules": recorded_rules(table.rules)}
    about |= {"opponents": table.opponents, "seed": table.seed, "deals": table.deals}
    parts: dict[str, Any] = {"about": json.dumps(about), "win": table.win, "loot": table.loot}
    parts |= table.cards._asdict() | {"quantiles": table.quantiles}
    np.savez_compressed(stream := io.BytesIO(), **parts)
    return stream.getvalue()


def load_table(path: Path, rules: Rules, opponents: str) -> Table:
    """Read a table, and refuse one that is damaged or was made for another game."""
    with explaining_failure(path, "read"), path.open("rb") as stream:
        content = stream.read(_MAX_BYTES)
    try:
        table = _from_bytes(content)
    except HazariError as error:
        raise HazariError(f"{shown(path)} {error}") from None
    # A damaged archive fails in whichever layer meets the damage first.
    except (zipfile.BadZipFile, zlib.error, *_DAMAGE) as error:
        raise HazariError(f"{shown(path)} is not a calibration table, or is damaged") from error
    if (table.rules, table.opponents) != (of_the_deal(rules), opponents):
        made_for = f"rules {quoted(table.rules.name)} and {quoted(table.opponents)} opponents"
        raise HazariError(f"{shown(path)} was calibrated for {made_for}, not for these options")
    return table


def _from_bytes(content: bytes) -> Table:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:

        def member(name: str) -> Array:
            with archive.open(f"{name}.npy") as stream:
                return np.asarray(np.load(io.BytesIO(stream.read(_MAX_BYTES))))

        about = json.loads(str(member("about")))
        version = about["format_version"]
        if version not in (1, FORMAT_VERSION):
            raise HazariError(
                f"has format version {quoted(version)}: it needs a newer hazari-solver"
            )
        win, loot = member("win"), member("loot")
        cards = None if version == 1 else CardModel(*map(member, CardModel._fields))
        quantiles = member("quantiles") if "quantiles.npy" in archive.namelist() else None
    if quantiles is not None and (
        quantiles.shape != (2, 2, QUANTILES) or quantiles.dtype != np.uint32
    ):
        raise ValueError("wrong shape")
    rules = Rules(**about["rules"])
    if not _is_sound(win, loot) or (cards is not None and not cards.is_sound(rules)):
        raise ValueError("impossible values")
    origin = about["opponents"], about["seed"], about["deals"]
    return Table(rules, *origin, win, loot, cards, quantiles)


def _is_sound(win: Array, loot: Array) -> bool:
    """The pruned search for tricks is only right for chances that never fall."""
    return (
        all(part.shape == SHAPE and part.dtype == np.uint16 for part in (win, loot))
        and bool((win[..., 1:] >= win[..., :-1]).all())
        and win.max() <= TRICKS.search_steps
        and bool((loot <= MOST_LOOT).all())
    )
