"""What `export` writes: a header, and an object file with one game's tables in it."""

from itertools import pairwise

import jinja2

from hazari._embed.builds import BLANK, object_on_its_way
from hazari._embed.c_calls import MOST_ROWS, Code
from hazari._embed.records import C_GAME_SIZE, OBJECTIVE_NAMES, PLAYER_NAMES
from hazari._embed.tables import game_for
from hazari._embed.targets import INSTRUCTIONS, Target
from hazari._game import house_rules
from hazari._game.options import Options
from hazari._game.rules import RANKS, TYPE_STARTS, TYPES, of_the_deal
from hazari._runtime.files import PACKAGE_FOLDER
from hazari._runtime.folders import Files
from hazari._version import __version__


def c_files(target: Target, options: Options) -> Files:
    with object_on_its_way(target) as compiled:
        tables = game_for(options).tobytes()[:C_GAME_SIZE]
        before, after = compiled().split(BLANK * len(tables))
    return {"hazari.h": _header(target, options).encode(), "hazari.o": before + tables + after}


def _header(target: Target, options: Options) -> str:
    text = (PACKAGE_FOLDER / "_data" / "hazari.h.in").read_text("utf-8")
    template = jinja2.Template(
        text, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    spans = pairwise([*TYPE_STARTS, RANKS])
    header: str = template.render(
        version=__version__,
        triple=target.triple,
        needs=INSTRUCTIONS[target.instructions].needs,
        rules=", ".join(house_rules.in_words(of_the_deal(options.rules))) or "standard",
        opponents=options.opponents,
        codes={code.name: code.value for code in Code},
        most_rows=MOST_ROWS,
        objectives=OBJECTIVE_NAMES,
        players=PLAYER_NAMES,
        types=[(name, start, stop - 1) for name, (start, stop) in zip(TYPES, spans, strict=True)],
    )
    return header
