"""The best arrangement of a Hazari hand, exactly and fast.

>>> import hazari
>>> hazari.rank("AS KS QS")
727
"""

# ruff: noqa: E402

# These two calls are all that importing the package does to a process. The command must be ready
# for Ctrl-C before the rest is imported, and the library for a fork before its first call.
from hazari._runtime import signals as _signals

_signals.guard_the_command()

from hazari._runtime import forks as _forks

_forks.guard_forks()

from hazari._api import (
    arena,
    arrange,
    arrange_many,
    batch,
    compiled,
    deal,
    play,
    play_many,
    rank,
    rank_many,
    review,
    solve,
    solve_many,
)
from hazari._errors import HazariError
from hazari._game.parse import card_ids, card_names
from hazari._results import (
    Arrangement,
    Contest,
    Deal,
    Group,
    Mistake,
    Outcomes,
    PlayedGroup,
    Review,
    Seat,
    Solution,
    Solutions,
    Trick,
)
from hazari._version import __version__

__all__ = [
    "Arrangement",
    "Contest",
    "Deal",
    "Group",
    "HazariError",
    "Mistake",
    "Outcomes",
    "PlayedGroup",
    "Review",
    "Seat",
    "Solution",
    "Solutions",
    "Trick",
    "__version__",
    "arena",
    "arrange",
    "arrange_many",
    "batch",
    "card_ids",
    "card_names",
    "compiled",
    "deal",
    "play",
    "play_many",
    "rank",
    "rank_many",
    "review",
    "solve",
    "solve_many",
]
