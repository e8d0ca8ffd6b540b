"""All the memory that the entries work on: a game's tables, which they only read, and a desk.

A caller puts a question on the desk, calls an entry with both records, and reads the answer there.
"""

import numpy as np

from hazari._game.objectives import OBJECTIVES
from hazari._game.options import PLAYERS
from hazari._kernels.keys import SCORES
from hazari._kernels.lookup import LOOKUP
from hazari._kernels.odds.features import LINEAR
from hazari._kernels.odds.predict import BLOCK, MODEL
from hazari._kernels.search.choices import CANDIDATES
from hazari._kernels.search.every_partition import CATALOGUE
from hazari._kernels.search.pruned import WORK
from hazari._odds.table import QUANTILES

ROWS = BLOCK  # hands at a time; also room for the most arrangements that one answer lists
DEALS = ROWS // 4

# C programs name these by their places, so a new one goes last.
OBJECTIVE_NAMES = tuple(OBJECTIVES)
PLAYER_NAMES = tuple(name for name in PLAYERS if name != "sampled")

# These go by a table of weights. The plain table's come first, in the order of the objectives.
SCORED_PLAYERS = (*(objective.table_player for objective in OBJECTIVES.values()), "greedy", "card")

SAME_FOR_EVERY_SEAT = ("pots", "extra_loot_range")  # the rest of a MODEL

GAME = np.dtype(
    [
        ("coefficients", LINEAR["coefficients"]),
        ("places_by_seat", np.uint16, (5, *MODEL["places"].shape)),  # 0 if it is unknown
        *((field, MODEL[field]) for field in SAME_FOR_EVERY_SEAT),
        ("lookup", LOOKUP),
        ("scores", SCORES, (len(SCORED_PLAYERS),)),
        ("label_starts", np.uint8, (len(PLAYER_NAMES), 32)),  # a player's label, up to the seed
        ("target", np.int32),
        ("free_fourth", np.bool_),
        ("spare_breaks_ties", np.bool_),
        ("fixed_order", np.bool_),
        # Only `choose` reads these, so a C object leaves them out.
        ("catalogue", CATALOGUE),
        ("quantiles", np.uint32, (len(OBJECTIVES), QUANTILES)),
    ],
    align=True,
)
assert GAME.fields
C_GAME_SIZE = GAME.fields["catalogue"][1]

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
    ("tricks_by_deal", np.int32, (DEALS, 4)),
    ("points_by_deal", np.int32, (DEALS, 4)),
    ("model", MODEL),
    ("seat_of_model", np.int32),
    ("has_ready_sums", np.bool_),  # Is `linear` filled in for every hand, and `model` for its seat?
    ("solving_entry", np.int64),  # The addresses of these two are for `compiled`.
    ("playing_entry", np.int64),
    ("candidates", CANDIDATES),
]
_ON_CACHE_LINES = [("linear", LINEAR), ("work", WORK)]
_SHARED: list[tuple[object, ...]] = [*_ASKED, *_ANSWERED]
SHARED_FIELDS = tuple(str(field[0]) for field in _SHARED)
DESK = np.dtype([*_ON_CACHE_LINES, *_SHARED, *_PRIVATE], align=True)
