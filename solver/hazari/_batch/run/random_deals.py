"""Writing random deals. Every line has one shape, so a template is filled in place."""

import gzip
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np

from hazari._errors import HazariError, quoted
from hazari._kernels.convert import ids_of_hands
from hazari._kernels.text.spelling import spelt
from hazari._odds.dealing import numbered_deals
from hazari._runtime import progress
from hazari._runtime.files import check_destination, explaining_failure, written_whole
from hazari._runtime.threads import spans

_DEALS_PER_CHUNK = 16_384
_HAND = "?" * 38
_SEATS = ("seat1", "seat2", "seat3", "seat4")
_TEXT = "", " / ".join([_HAND] * 4)
# By extension: the header, and the template of a line.
_FORMS = {
    "": _TEXT,
    ".txt": _TEXT,
    ".csv": (",".join(_SEATS) + "\n", ",".join([_HAND] * 4)),
    ".tsv": ("\t".join(_SEATS) + "\n", "\t".join([_HAND] * 4)),
    ".jsonl": ("", "{" + ", ".join(f'"{seat}": "{_HAND}"' for seat in _SEATS) + "}"),
}


def write_deals(count: int, seed: int, held: int, output: str | None) -> None:
    if output is None:
        _write(sys.stdout.buffer, count, seed, held, *_TEXT)
        return
    extension = Path(output.lower().removesuffix(".gz")).suffix
    if extension not in _FORMS:
        raise HazariError(
            f"cannot write deals as {quoted(extension)}: use .txt, .csv, .tsv or .jsonl"
        )
    check_destination(output)
    with explaining_failure(output), written_whole(Path(output)) as stream, ExitStack() as cleanup:
        packed = output.lower().endswith(".gz")
        # No name or time in the header, so that a seed always gives the same bytes.
        sink = (
            cleanup.enter_context(gzip.GzipFile("", "wb", 1, stream, mtime=0)) if packed else stream
        )
        _write(sink, count, seed, held, *_FORMS[extension])


def _write(
    stream: IO[bytes] | gzip.GzipFile, count: int, seed: int, held: int, header: str, line: str
) -> None:
    template = np.frombuffer(f"{line}\n".encode(), np.uint8)
    starts = np.flatnonzero(template == ord("?"))[:: len(_HAND)]
    stream.write(header.encode())
    with progress.task("Dealing", count, "deals") as advance:
        for numbers in spans(count, _DEALS_PER_CHUNK):
            hands = spelt(ids_of_hands(numbered_deals(seed, numbers, held).reshape(-1)))
            lines = np.tile(template, (len(numbers), 1))
            for seat, start in enumerate(starts):
                lines[:, start : start + len(_HAND)] = hands[seat::4]
            stream.write(lines.tobytes())
            advance(len(numbers))
