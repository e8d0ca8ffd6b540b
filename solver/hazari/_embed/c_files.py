"""What `export` writes: a header, an object with one game's tables, and its names for a DLL."""

from itertools import pairwise

import jinja2

from hazari._compiler.units import Unit, record_kind
from hazari._embed import c_calls
from hazari._embed.objects import Export, object_on_its_way
from hazari._embed.records import C_GAME_SIZE, GAME, OBJECTIVE_NAMES, PLAYER_NAMES
from hazari._embed.tables import game_for
from hazari._embed.targets import Target
from hazari._game import house_rules
from hazari._game.options import Options
from hazari._game.rules import RANKS, TYPE_STARTS, TYPES, of_the_deal
from hazari._kernels.data import CACHE_LINE
from hazari._runtime.files import PACKAGE_FOLDER
from hazari._runtime.folders import Files
from hazari._version import __version__

# Each function's result and arguments. A pointer is passed as a size is.
_SIGNATURES = {
    "hazari_work_size": "size",
    "hazari_rank": "int int int int",
    "hazari_solve": "int size size size int int size size",
    "hazari_arrange": "int size size size int uint64 size",
    "hazari_play": "int size size size size size",
}
# The object is cached with room for a game's tables, and they are written into a copy.
_BLANK = "?" * C_GAME_SIZE
_TABLES = f'@tables = private constant [{C_GAME_SIZE} x i8] c"{_BLANK}", align {CACHE_LINE}'


def c_files(target: Target, options: Options) -> Files:
    exports = [_export(name, target) for name in _SIGNATURES]
    with object_on_its_way(target, exports, _TABLES) as compiled:
        tables = game_for(options).tobytes()[:C_GAME_SIZE]
        before, after = compiled().split(_BLANK.encode())
    return {
        "hazari.h": _header(target, options).encode(),
        "hazari.o": before + tables + after,
        "hazari.def": "\n    ".join(["EXPORTS", *_SIGNATURES]).encode() + b"\n",
    }


def _export(name: str, target: Target) -> Export:
    size = "i32" if target.kind == "armv7a" else "i64"
    result, *arguments = _SIGNATURES[name].split()
    in_llvm = {"int": "i32 signext", "uint64": "i64", "size": size}
    return Export(
        name,
        Unit(c_calls.__name__, name, (record_kind(GAME), *[int] * len(arguments))),
        size if result == "size" else "i32",
        [in_llvm[argument] for argument in arguments],
        constants=["ptrtoint (ptr @tables to i64)"],
    )


def _header(target: Target, options: Options) -> str:
    text = (PACKAGE_FOLDER / "_data" / "hazari.h.in").read_text("utf-8")
    template = jinja2.Template(
        text, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    spans = pairwise([*TYPE_STARTS, RANKS])
    header: str = template.render(
        version=__version__,
        triple=target.triple,
        needs=target.needs,
        rules=", ".join(house_rules.in_words(of_the_deal(options.rules))) or "standard",
        opponents=options.opponents,
        codes={status.name: status.value for status in c_calls.Status},
        most_rows=c_calls.MOST_ROWS,
        objectives=OBJECTIVE_NAMES,
        players=PLAYER_NAMES,
        types=[(name, start, stop - 1) for name, (start, stop) in zip(TYPES, spans, strict=True)],
    )
    return header
