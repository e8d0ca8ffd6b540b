"""The self-play table, its file format, and the search weights that follow from it."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hazari._errors import HazariError, quoted
from hazari._game.cards import CARD_POINTS
from hazari._game.house_rules import keywords
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.keys import FOURTH, ROWS, SCORE_SHIFT, TRICK_OF_ROW, keys_of, scores_for
from hazari._runtime.files import explaining_failure, shown

FORMAT_VERSION = 1
SHAPE = (5, 4, RANKS)  # [seat, or 0 if it is unknown; trick; rank]
_MOST_LOOT = 30 * np.array([3, 3, 3, 4])[:, None] * POINTS.search_steps
_MAX_BYTES = 1 << 20


@dataclass(frozen=True, eq=False)
class Table:
    rules: Rules
    opponents: str
    seed: int
    deals: int
    win: Array  # the chance of taking the trick, in search steps; never falls as rank rises
    loot: Array  # the mean points in the other three groups of a trick so taken, likewise
    _scores: dict[tuple[str, int | None], Record] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Table, (self.rules, self.opponents, self.seed, self.deals, self.win, self.loot)

    def chances(self, seat: int | None) -> Array:
        """By [trick, rank]."""
        chances: Array = self.win[seat or 0] / TRICKS.search_steps
        return chances

    def scores(self, objective: Objective, seat: int | None = None) -> Record:
        if (objective.name, seat) not in self._scores:
            weights = objective.weights(self.chances(seat)[TRICK_OF_ROW], self._pots(seat))
            self._scores[objective.name, seat] = scores_for(weights)
        return self._scores[objective.name, seat]

    def expected(self, objective: Objective, seat: int | None, splits: Splits) -> Array:
        """The expected tricks or points of rows of splits."""
        keys = keys_of(self.scores(objective, seat), splits)
        # The table does not know that a hand full of honours leaves the others few to win.
        return np.minimum((keys >> SCORE_SHIFT) / objective.search_steps, objective.most)

    def _pots(self, seat: int | None) -> Array:
        """The points in a trick that is won, by the rows and ranks of a search's weights."""
        own = np.tile(lookup_for(self.rules)["points"].astype(np.int64), (ROWS, 1))
        # A fourth group is its triple and a 5 or a 10. Clipping the rows that no group of a rank
        # can reach keeps the ceilings tight.
        by_honours = CARD_POINTS * (4 + np.arange(ROWS - FOURTH)[:, None])
        own[FOURTH:] = by_honours.clip(own[0] + CARD_POINTS, own[0] + 2 * CARD_POINTS)
        return np.asarray(own * POINTS.search_steps + self.loot[seat or 0][TRICK_OF_ROW])

    def to_bytes(self) -> bytes:
        about = {"format_version": FORMAT_VERSION, "rules": keywords(self.rules)}
        about |= {"opponents": self.opponents, "seed": self.seed, "deals": self.deals}
        stream = io.BytesIO()
        np.savez_compressed(stream, about=json.dumps(about), win=self.win, loot=self.loot)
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
    if (table.rules, table.opponents) != (rules, opponents):
        made_for = f"rules {quoted(table.rules.name)} and {quoted(table.opponents)} opponents"
        raise HazariError(f"{shown(path)} was calibrated for {made_for}, not for these options")
    return table


_DAMAGE = (ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, MemoryError)


def _from_bytes(content: bytes) -> Table:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:

        def member(name: str) -> Array:
            with archive.open(f"{name}.npy") as stream:
                return np.asarray(np.load(io.BytesIO(stream.read(_MAX_BYTES))))

        about = json.loads(str(member("about")))
        if about["format_version"] != FORMAT_VERSION:
            version = quoted(about["format_version"])
            raise HazariError(f"has format version {version}: it needs a newer hazari-solver")
        win, loot = member("win"), member("loot")
    if any(part.shape != SHAPE or part.dtype != np.uint16 for part in (win, loot)):
        raise ValueError("wrong shape")
    # The search by values is only right for chances that never fall.
    if (
        (win[..., 1:] < win[..., :-1]).any()
        or win.max() > TRICKS.search_steps
        or (loot > _MOST_LOOT).any()
    ):
        raise ValueError("impossible values")
    return Table(
        Rules(**about["rules"]), about["opponents"], about["seed"], about["deals"], win, loot
    )
