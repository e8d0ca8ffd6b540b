"""All the memory that the module works on: a game's tables, and a desk that JavaScript shares."""

import numpy as np

from hazari._game.objectives import OBJECTIVES
from hazari._game.options import PLAYERS
from hazari._kernels.keys import SCORES
from hazari._kernels.lookup import LOOKUP
from hazari._kernels.odds.features import LINEAR
from hazari._kernels.odds.predict import MODEL
from hazari._kernels.search.choices import CANDIDATES
from hazari._kernels.search.every_partition import CATALOGUE
from hazari._kernels.search.pruned import WORK
from hazari._odds.table import QUANTILES

ROWS = 512  # hands at a time; also room for the most arrangements that one answer lists

# JavaScript names a call, an objective or a player by its place in one of these.
CALLS = ("rank", "declare", "choose", "solve_many", "arrange", "deal", "play", "match", "compare")
OBJECTIVE_NAMES = tuple(OBJECTIVES)
PLAYER_NAMES = tuple(name for name in PLAYERS if name != "sampled")

GAME = np.dtype(
    [
        ("linear", LINEAR),  # Its ready sums are sent as zeros, and worked out when first needed.
        ("model", MODEL),
        ("lookup", LOOKUP),
        ("catalogue", CATALOGUE),
        ("scores", SCORES, (3,)),  # the plain table's for each objective, then the greedy player's
        ("places_by_seat", np.uint16, (5, *MODEL["places"].shape)),  # all that a seat changes
        ("quantiles", np.uint32, (len(OBJECTIVES), QUANTILES)),
        ("seat", np.int32),  # whose places are in `model`
        ("target", np.int32),
        ("has_ready_sums", np.bool_),
        ("free_fourth", np.bool_),
        ("spare_breaks_ties", np.bool_),
        ("fixed_order", np.bool_),
    ],
    align=True,
)

_ASKED = [
    ("cards", np.uint8, (ROWS, 13)),  # hands, or arrangements with the four-card group last
    ("count", np.int32),  # of those rows
    ("objective", np.int32),
    ("seat", np.int32),  # or 0 if it is unknown
    ("top", np.int32),
    ("ranked", np.int32),
    ("player", np.int32),
    ("number", np.int32),  # of a deal
    ("label", np.uint8, (64,)),  # of a stream, as text that ends in a 0
    ("totals", np.int32, (1, 4)),  # of a match, by player
    ("sums", np.float64, (2,)),  # one player's expected points in it, and loss
]
_ANSWERED = [
    # By arrangement:
    ("laid_out", np.int8, (ROWS, 13)),
    ("ranks", np.int16, (ROWS, 4)),
    ("illegal", np.uint8, (ROWS,)),
    ("expected", np.float64, (len(OBJECTIVES), ROWS)),
    ("wins", np.float64, (ROWS, 4)),
    ("certain", np.uint8, (ROWS, 4)),
    ("behind", np.float64, (ROWS,)),
    ("grades", np.int8, (ROWS,)),
    # Of one hand:
    ("listed", np.int32),  # how many of the rows are its best arrangements
    ("legal", np.int32),
    ("percentile", np.float64),
    ("difference", np.float64),
    ("moving", np.uint8, (52,)),
    # Of a deal, by trick and then by seat:
    ("leaders", np.int32, (1, 4)),
    ("winners", np.int32, (1, 4)),
    ("pots", np.int32, (1, 4)),
    ("tied", np.uint8, (4, 4)),
    ("tricks", np.int32, (1, 4)),
    ("points", np.int32, (1, 4)),
    # Of a match:
    ("champion", np.int32, (1,)),
    ("seats", np.int32, (4,)),
    ("luck", np.float64, (2,)),
    ("par", np.int32),
]
_PRIVATE = [
    ("hands", np.int64, (ROWS,)),
    ("masks", np.int64, (ROWS, 4)),
    ("weights", np.uint16, (ROWS, 2, 4)),
    ("chosen", np.int64, (ROWS,)),
    ("pile", np.int64, (52,)),
    ("table_masks", np.int64, (1, 4, 4)),
    ("standings", np.int16, (1, 4, 4)),
    ("candidates", CANDIDATES),
    ("work", WORK),
]
_SHARED: list[tuple[object, ...]] = [*_ASKED, *_ANSWERED]
SHARED_FIELDS = tuple(str(field[0]) for field in _SHARED)
DESK = np.dtype([*_SHARED, *_PRIVATE], align=True)
