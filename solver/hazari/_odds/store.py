"""Finding the table for some options: the user's own, a shipped one, a cached one or a new one."""

import os
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from hazari._errors import HazariError
from hazari._game.options import CALIBRATION_DEALS, Options
from hazari._game.rules import STANDARD, Rules, of_the_deal
from hazari._odds.calibrate import calibrate, with_card_odds
from hazari._odds.table import Table
from hazari._odds.table_file import FORMAT_VERSION, load_table, table_bytes
from hazari._runtime import progress
from hazari._runtime.files import PACKAGE_FOLDER, cache_folder, try_to_cache

Game = tuple[Rules, str]  # and the opponents

_house_tables: dict[Game, Table] = {}
_calibrating: dict[Game, threading.Lock] = {}  # a lock each, so that one table delays no other
if hasattr(os, "register_at_fork"):  # The threads that hold them do not live on in a child.
    os.register_at_fork(after_in_child=_calibrating.clear)


def table_for(options: Options) -> Table:
    rules = of_the_deal(options.rules)
    game = rules, options.opponents
    if options.table is not None:
        return load_table(Path(options.table), *game)
    if rules == STANDARD:
        return _shipped(options.opponents)
    with _calibrating.setdefault(game, threading.Lock()):
        if game not in _house_tables:
            _house_tables[game] = _cached_or_new(*game, options.workers)
        return _house_tables[game]


def cached_path(
    rules: Rules, opponents: str, seed: int, deals: int, version: int = FORMAT_VERSION
) -> Path:
    """Seed and size are in the name, so a trial calibration never replaces the table in use."""
    name = f"{rules.name}-{opponents}-seed{seed}-{deals}deals.v{version}.npz"
    return cache_folder() / "tables" / name


@cache
def _shipped(opponents: str) -> Table:
    return load_table(PACKAGE_FOLDER / "_data" / f"{opponents}.npz", STANDARD, opponents)


def _cached_or_new(rules: Rules, opponents: str, workers: int) -> Table:
    path = cached_path(rules, opponents, 0, CALIBRATION_DEALS)
    with suppress(HazariError):
        return load_table(path, rules, opponents)
    progress.notice("Calibrating a table for these house rules. This happens once.")
    try:  # A version 1 table in the cache lacks only the card odds.
        plain = load_table(cached_path(rules, opponents, 0, CALIBRATION_DEALS, 1), rules, opponents)
    except HazariError:
        table = calibrate(rules, opponents, 0, CALIBRATION_DEALS, workers)
    else:
        table = with_card_odds(plain, workers)
    if not try_to_cache(path, table_bytes(table)):
        progress.notice("The table cannot be kept: set HAZARI_CACHE_DIR to a writable folder.")
    return table
