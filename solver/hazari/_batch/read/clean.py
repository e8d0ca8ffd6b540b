"""Runs of clean rows, read a column at a time. They give the entries that `rows.py` would."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.read.chunks import Columns, Lines, blanks, contents, pieces, strings
from hazari._batch.read.decoding import decoded
from hazari._batch.read.layout import Layout
from hazari._kernels.data import Array

# A row whose cards start like this is neither empty nor a comment. The pattern is for bytes.
STARTS_A_HAND = r"(?:[0-9A-Za-z]|\['|\xe2\x99)"

_LONGEST_LINE = 100_000  # bytes, so that no cell's limit can be passed
_SHORTEST_RUN = 50  # Fewer rows are read sooner one by one.
_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))  # all that str.strip removes


def suits_columns(layout: Layout) -> bool:
    """Not if a row's meaning depends on its neighbours, or its cells must be compared."""
    is_checked = layout.kind == "groups" and (layout.dealt is not None or len(layout.columns) == 1)
    is_odd_deal = len(layout.columns) != 4 if layout.kind == "seats" else len(layout.players) == 4
    return layout.seat is None and layout.lead is None and not is_checked and not is_odd_deal


def starts_a_hand(texts: pa.Array) -> Array:
    """As the pattern would say, but most texts show it by their first byte."""
    lengths, data = contents(texts)
    if (
        lengths.all()
        and _IS_ALPHANUMERIC[np.frombuffer(data, np.uint8)[lengths.cumsum() - lengths]].all()
    ):
        return np.ones(len(texts), bool)
    return _matching(texts, rf"\A{STARTS_A_HAND}")


def _matching(texts: pa.Array, pattern: str) -> Array:
    found = pc.match_substring_regex(texts.cast(pa.binary()), pattern)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def runs(is_clean: Array) -> Iterator[tuple[int, int, bool]]:
    """Each run's start and end, and whether it is clean and long enough."""
    edges = np.flatnonzero(np.diff(is_clean, prepend=False, append=False)).reshape(-1, 2)
    edges = edges[edges[:, 1] - edges[:, 0] >= _SHORTEST_RUN]
    for place, (start, end) in enumerate(pairwise([0, *edges.ravel().tolist(), len(is_clean)])):
        if start < end:
            yield start, end, place % 2 == 1


def line_runs(lines: Lines, pattern: str, after: int = 0) -> Iterator[tuple[Lines, bool]]:
    """As UTF-8. A line is clean if all of it fits the pattern, and it comes after line `after`."""
    if not lines.data.isascii():
        lines = Lines(lines.first_line, decoded(lines.data).encode())
    data, bounds = lines.data, lines.bounds()
    is_clean = _matching(pieces(data, bounds), rf"\A{pattern}\n")
    is_clean &= np.diff(bounds) <= _LONGEST_LINE
    is_clean[: max(after + 1 - lines.first_line, 0)] = False
    for start, end, clean in runs(is_clean):
        if end - start == len(is_clean):
            yield lines, clean
        else:
            yield Lines(lines.first_line + start, data[bounds[start] : bounds[end]]), clean


def column_entries(layout: Layout, first_line: int, cells: Mapping[int, pa.Array]) -> Columns:
    """From the text of the columns in use, which holds no nulls."""
    parts = [cells[column] for column in layout.columns]
    count = len(parts[0])
    lines = np.arange(first_line, first_line + count, dtype=np.int64)
    ids = blanks(count) if layout.id is None else _as_ids(cells[layout.id])
    players = [pc.utf8_trim(cells[column], _SPACES) for column in layout.players]
    if layout.kind != "seats":
        gap = "|" if layout.kind == "groups" else " "
        texts = pc.binary_join_element_wise(*parts, gap) if len(parts) > 1 else parts[0]
        names = players[0] if players else blanks(count)
        return Columns(lines, ids, texts, np.zeros(count, np.int8), blanks(count), names)
    rows, seats = np.divmod(np.arange(4 * count), 4)
    if players:
        names = pa.concat_arrays(players).take(seats * count + rows)
    else:
        names = strings(layout.headings).take(seats) if layout.headings else blanks(4 * count)
    return Columns(
        lines[rows],
        ids.take(rows),
        pa.concat_arrays(parts).take(seats * count + rows),
        (seats + 1).astype(np.int8),
        blanks(4 * count),
        names,
    )


def _as_ids(cells: pa.Array) -> pa.Array:
    ids = pc.utf8_trim(cells, _SPACES)
    is_empty = pc.equal(ids, "")
    return pc.if_else(is_empty, None, ids) if is_empty.true_count else ids
