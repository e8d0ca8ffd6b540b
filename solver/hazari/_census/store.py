"""A census as a file: gzipped JSON, with a tally for each shape that has been counted."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from hazari._census.tally import Tally
from hazari._errors import HazariError
from hazari._game.shapes import Shape, name_of, read_shape
from hazari._runtime.checkpoints import DAMAGE
from hazari._runtime.files import PACKAGE_FOLDER, explaining_failure, shown, written_whole

FORMAT_VERSION = 1
SHIPPED = PACKAGE_FOLDER / "_data" / "census.json.gz"
_MOST_BYTES = 1 << 23  # unpacked


class Census(NamedTuple):
    settings: dict[str, Any]  # all that decides the counts, with a digest of the odds
    shapes: dict[Shape, Tally]

    @property
    def total(self) -> Tally:
        return sum(self.shapes.values(), Tally.empty())


def write_census(path: Path, census: Census) -> None:
    shapes = {name_of(shape): census.shapes[shape].as_stored() for shape in sorted(census.shapes)}
    stored = {"format_version": FORMAT_VERSION, "settings": census.settings, "shapes": shapes}
    with written_whole(path) as stream:
        stream.write(gzip.compress(json.dumps(stored, separators=(",", ":")).encode(), mtime=0))


def read_census(path: Path) -> Census:
    with explaining_failure(path, "read"), gzip.open(path) as stream:
        try:
            stored = json.loads(stream.read(_MOST_BYTES))
            if stored["format_version"] <= FORMAT_VERSION:
                shapes = stored["shapes"].items()
                tallies = {read_shape(name): Tally.from_stored(tally) for name, tally in shapes}
                return Census(dict(stored["settings"]), tallies)
        except (*DAMAGE, EOFError, OverflowError, gzip.BadGzipFile, zlib.error) as error:
            raise HazariError(f"{shown(path)} is not a census, or is damaged") from error
    raise HazariError(f"{shown(path)} was written by a newer hazari-solver")
