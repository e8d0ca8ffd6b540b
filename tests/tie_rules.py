"""The house rules about ties, and what tests of them share."""

from functools import cache

import pytest

from hazari._game.rules import Rules
from hazari._odds import store
from hazari._odds.calibrate import calibrate

HOUSE_TIES = [
    {"spare_breaks_ties": True},
    {"fixed_order": True},
    {"spare_breaks_ties": True, "fixed_order": True},
]
every_tie_rule = pytest.mark.parametrize("rules", [{}, *HOUSE_TIES], ids="+".join)
house_tie_rules = pytest.mark.parametrize("rules", HOUSE_TIES, ids="+".join)


@cache
def _small_table(rules, opponents):
    return calibrate(rules, opponents, 0, 20_000, workers=1)


def small_table(**rules):
    return _small_table(Rules(**rules), "expert")


@pytest.fixture(autouse=True)
def small_tables(monkeypatch):
    """A module that imports this has its house rules calibrated on few deals."""
    monkeypatch.setattr(store, "_house_tables", {})
    monkeypatch.setattr(store, "_cached_or_new", lambda *game: _small_table(*game[:2]))
