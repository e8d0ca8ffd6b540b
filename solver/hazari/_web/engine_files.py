"""The JavaScript engine: its sources, the module and its tables, and what ties them together."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any

from hazari._answers.describe import settings_of
from hazari._compiler.units import Unit, record_kind
from hazari._embed import records
from hazari._embed.objects import Export, object_on_its_way
from hazari._embed.tables import game_for
from hazari._embed.targets import WASM
from hazari._game import house_rules
from hazari._game.cards import NAMES
from hazari._game.grading import GRADES
from hazari._game.objectives import OBJECTIVES
from hazari._game.options import DEFAULT_TOP, MAX_DEALS, MAX_TOP, Options
from hazari._game.rules import PARTITIONS, TYPE_STARTS, TYPES, Rules
from hazari._odds.dealing import DEAL_STREAM
from hazari._odds.players import RANDOM_STREAM
from hazari._records import Settings
from hazari._runtime.folders import Files
from hazari._version import __version__
from hazari._web.object_file import as_module

SOURCES = Path(__file__).parent
# What JavaScript calls, by module of `_embed`.
_ENTRIES = {
    "solving": ("choose", "solve_many", "arrange"),
    "playing": ("rank", "declare", "deal", "play", "match", "compare"),
}


def sources_in(folder: str) -> Files:
    """A folder's files with one kind of line end, so that a site is the same everywhere."""
    paths = (path for path in sorted((SOURCES / folder).rglob("*")) if path.is_file())
    return {
        path.relative_to(SOURCES / folder).as_posix(): (
            path.read_bytes() if path.suffix == ".png" else path.read_text("utf-8").encode()
        )
        for path in paths
        if not path.name.startswith(".") and path.name != "built.d.ts"
    }


def digest_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def binaries_for(options: Options) -> Files:
    """The module, the standard fourth's tables and the free fourth's, each named by its content."""
    with object_on_its_way(WASM, _exports()) as compiled:
        standard, free = (
            _packed_tables(replace(options, rules=replace(options.rules, free_fourth=free_fourth)))
            for free_fourth in (False, True)
        )
        parts = {
            "hazari-{}.wasm": as_module(compiled()),
            "standard-{}.js": _as_script(standard),
            "free-{}.js": _as_script(free),
        }
    return {name.format(digest_of([content])): content for name, content in parts.items()}


def _exports() -> list[Export]:
    kinds = record_kind(records.GAME), record_kind(records.DESK)
    return [
        Export(
            name,
            Unit(f"hazari._embed.{module}", name, kinds),
            "i32",
            ["i32", "i32"],
            attributes=f'"wasm-export-name"="{name}"',
        )
        for module, names in _ENTRIES.items()
        for name in names
    ]


def _packed_tables(options: Options) -> bytes:
    """Compressed here, since many hosts compress only text."""
    return zlib.compress(game_for(options).tobytes(), 9)


def _as_script(packed: bytes) -> bytes:
    """Only a script survives every bundler. The page reads the same file as text."""
    return b'export default "%s";\n' % base64.b64encode(packed)


def page_scripts(options: Options, binaries: Files, way: str) -> Files:
    """The page's JavaScript, which finds its `binaries` by this relative `way` to their folder."""
    urls = ", ".join(f"new URL({json.dumps(way + name)}, import.meta.url)" for name in binaries)
    own = {name: text for name, text in sources_in("engine").items() if name.endswith(".js")}
    del own["index.js"]
    return own | _built(options, binaries, f"export const urls = [{urls}];")


def package(options: Options, binaries: Files) -> Files:
    """An npm package. It imports the page's tables, and the module as a script like them."""
    (_, module), *tables = binaries.items()
    scripts = {"module.js": _as_script(zlib.compress(module, 9)), **dict(tables)}
    exports = "\n".join(
        f'export {{ default as {export} }} from "./{name}";'
        for export, name in zip(
            ("packedModule", "standardTables", "freeTables"), scripts, strict=True
        )
    )
    files = sources_in("engine") | scripts | _built(options, binaries, exports)
    del files["tutor.js"]
    about = json.loads(files["package.json"]) | {"version": __version__, "files": sorted(files)}
    return files | {"package.json": json.dumps(about, indent=2).encode()}


def _built(options: Options, binaries: Files, way_to_binaries: str) -> Files:
    module, *_ = binaries.values()
    facts = json.dumps(_facts(options) | {"moduleSize": len(module)})
    return {"built.js": f"export const built = {facts};\n{way_to_binaries}\n".encode()}


def _facts(options: Options) -> dict[str, Any]:
    """What the JavaScript must agree with Python about. built.d.ts describes it."""
    built_in = replace(options.rules, free_fourth=False)
    return {
        "cards": NAMES,
        "types": list(zip(TYPES, TYPE_STARTS, strict=True)),
        "grades": GRADES,
        "objectives": records.OBJECTIVE_NAMES,
        "decimals": {name: each.decimals for name, each in OBJECTIVES.items()},
        "oddsError": {name: each.odds_error for name, each in OBJECTIVES.items()},
        "players": records.PLAYER_NAMES,
        "streams": {"deal": DEAL_STREAM, "random": RANDOM_STREAM},
        "settings": asdict(Settings(**settings_of(options))),
        "rulesName": built_in.name,
        "ruleSets": _rule_sets(built_in),
        "partitions": PARTITIONS,
        "defaultTop": DEFAULT_TOP,
        "mostTop": MAX_TOP,
        "mostDeals": MAX_DEALS,
        "rows": records.ROWS,
        "gameSize": records.GAME.itemsize,
        "deskSize": records.DESK.itemsize,
        "desk": {name: _place_of(name) for name in records.SHARED_FIELDS},
    }


def _rule_sets(built_in: Rules) -> dict[str, dict[str, Any]]:
    """Each way to play a deal that an earlier site may have had, by its name."""
    choices: dict[str, Any] = {
        rule.keyword: (rule.standard, *(rule.choices or [True]))
        for rule in house_rules.declared()
        if rule.of_the_deal and rule.keyword != "free_fourth"
    }
    ways = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    sets = ((way, replace(built_in, **way)) for way in ways)
    return {rules.name: way | {"flags": house_rules.as_flags(rules)} for way, rules in sets}


def _place_of(name: str) -> tuple[str, int, int]:
    """A field's kind of number, where it starts and how many numbers it holds."""
    assert records.DESK.fields
    kind, offset = records.DESK.fields[name][:2]
    return kind.base.name, offset, kind.itemsize // kind.base.itemsize
