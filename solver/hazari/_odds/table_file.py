"""A table as an .npz file. Version 1 has the plain table, and version 2 the card odds too."""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from hazari._errors import HazariError, quoted
from hazari._game.house_rules import unusual_keywords
from hazari._game.objectives import TRICKS
from hazari._game.rules import Rules, of_the_deal
from hazari._kernels.data import Array
from hazari._odds.card_model import MOST_LOOT, CardModel
from hazari._odds.table import QUANTILES, SHAPE, Table
from hazari._runtime.files import explaining_failure, shown

FORMAT_VERSION = 2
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
