"""A run's options as its checkpoint holds them, whichever release wrote it."""

from typing import Any

from hazari._game.house_rules import keywords
from hazari._game.options import Options, checked_options

_NO_EFFECT = ("workers", "table")  # A table is known by its content, not by its path.


def as_stored(options: Options) -> dict[str, Any]:
    stored = {name: value for name, value in vars(options).items() if name not in _NO_EFFECT}
    return stored | {"objective": options.objective.name, "rules": keywords(options.rules)}


def changed_options(stored: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """An option or a house rule that is newer than the checkpoint counts as its default."""
    defaults = as_stored(checked_options())
    before = defaults | stored | {"rules": defaults["rules"] | stored["rules"]}
    return [name for name in before | now if before.get(name) != now.get(name)]
