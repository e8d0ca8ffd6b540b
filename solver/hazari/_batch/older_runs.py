"""Resuming a run that an earlier release began.

Its checkpoint may lack a digest or some totals, which are then counted again from its rows. And its
release may have read the input differently, so what it had done is read again and compared.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json

from hazari._answers.many import rank_group
from hazari._batch.chunks import Chunk, TextChunk
from hazari._batch.hands import Hands, read_hands
from hazari._batch.request import Request
from hazari._batch.solve import analyse
from hazari._batch.spreadsheet_guard import unguarded
from hazari._batch.tasks import Task
from hazari._batch.write import formats
from hazari._batch.write.fairness import dealt_in
from hazari._batch.write.totals import (
    ERRORS_KEPT,
    Totals,
    count_spoilt_deals,
    histogram_of,
    means_of,
)
from hazari._display.table import TYPE_OF_RANK
from hazari._game.cards import IDS, mask_of
from hazari._game.options import Options
from hazari._game.rules import TYPES

_BLOCK_BYTES = 1 << 23  # more than the longest row
_TRICKS = range(1, 5)


def recounted(stored: Totals, rows: IO[bytes], request: Request) -> Totals | None:
    """The stored totals with any missing field filled in, or None if they disagree with the rows.

    Totals of the wrong shape raise whatever they happen to.
    """
    found, form, options = Totals(), request.form, request.options
    for table in _stored_tables(rows, form, request.schema(False)):
        found.add(_totals_in(table, options, form), options.top)
    if not all(_is_sound(mistake, request) for mistake in stored.mistakes):
        return None
    means = {name: mean for name, mean in stored.means.items() if name in found.means}
    whole = replace(stored, means=means, spoilt_deals=found.spoilt_deals, histogram=found.histogram)
    claimed = asdict(whole) | {"mistakes": [_as_in_rows(mistake) for mistake in stored.mistakes]}
    agrees = json.dumps(claimed, sort_keys=True) == json.dumps(asdict(found), sort_keys=True)
    return whole if agrees else None


def _stored_tables(rows: IO[bytes], form: str, schema: pa.Schema) -> Iterable[pa.Table]:
    if form == "parquet":
        return map(formats.decode, formats.stored_chunks(rows))
    return _in_whole_deals(_parsed(block, form, schema) for block in _blocks(rows, form))


def _in_whole_deals(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    held: list[pa.Table] = []
    for block in tables:
        table = pa.concat_tables([*held, block])
        end = len(table) - (len(table) - table["seat"].null_count) % 4
        yield table.slice(0, end)
        held = [table.slice(end)]


def _blocks(rows: IO[bytes], form: str) -> Iterator[bytes]:
    if form == "csv":
        rows.readline()
    while block := rows.read(_BLOCK_BYTES) + rows.readline():
        while form == "csv" and block.count(b'"') % 2 and (rest := rows.readline()):
            block += rest  # The line ended inside a cell.
        yield block


def _parsed(block: bytes, form: str, schema: pa.Schema) -> pa.Table:
    whole = {"use_threads": False, "block_size": len(block) + 1}
    if form == "jsonl":
        return pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(**whole),
            pyarrow.json.ParseOptions(explicit_schema=schema),
        )
    return pyarrow.csv.read_csv(
        pa.BufferReader(block),
        pyarrow.csv.ReadOptions(column_names=schema.names, **whole),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=schema, strings_can_be_null=True, quoted_strings_can_be_null=False
        ),
    )


def _users_text(cell: str | None, form: str) -> str | None:
    """A stored cell as it was before any guard against formulas."""
    return unguarded(cell) if cell and form == "csv" else cell


def _totals_in(table: pa.Table, options: Options, form: str) -> Totals:
    names = ("expected_tricks", "expected_points", "loss", "tricks", "points")
    figures = {name: table[name].drop_null().to_numpy() for name in names}
    types = [
        [pc.sum(pc.equal(table[f"type{trick}"], name), min_count=0).as_py() for name in TYPES]
        for trick in _TRICKS
    ]
    bad = table.filter(table["error"].is_valid())
    errors = [
        {"line": row["line"], "error": _users_text(row["error"], form)}
        for row in bad.slice(0, ERRORS_KEPT).to_pylist()
    ]
    seats, is_bad = table["seat"].fill_null(0).to_numpy(), table["error"].is_valid().to_numpy()
    return Totals(
        rows=len(table),
        bad=len(bad),
        means=means_of(options, **figures),
        types=types,
        errors=errors,
        mistakes=_mistakes_in(table, options.top, form),
        spoilt_deals=count_spoilt_deals(seats, is_bad),
        histogram=histogram_of(figures["expected_tricks"]),
    )


def _mistakes_in(table: pa.Table, top: int, form: str) -> list[dict[str, Any]]:
    losing = table.filter(pc.greater(table["loss"], 0))
    costliest = np.argsort(-losing["loss"].to_numpy(), kind="stable")[:top]
    return [
        {name: row.get(name) for name in ("line", "seat", "loss", "loss_margin")}
        | {"id": _users_text(row["id"], form)}
        | {"played": [sorted(row[f"group{trick}"].split()) for trick in _TRICKS]}
        for row in losing.take(costliest).to_pylist()
    ]


def _as_in_rows(mistake: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in mistake.items() if name not in ("source", "best")}
    name = mistake["id"] and mistake["id"].encode(errors="backslashreplace").decode()
    return kept | {"id": name, "played": [sorted(group["cards"]) for group in mistake["played"]]}


def _is_sound(mistake: dict[str, Any], request: Request) -> bool:
    """The rows do not hold the best arrangement, but it must be one of the same cards."""
    for group in (*mistake["played"], *mistake["best"]):
        rank = rank_group(mask_of(IDS[card] for card in group["cards"]), request.options.rules)
        if (group["rank"], group["type"]) != (rank, TYPES[TYPE_OF_RANK[rank]]):
            return False
    played, best = ([group["cards"] for group in mistake[name]] for name in ("played", "best"))
    source = mistake["source"]  # a file, if there are several, and a sheet likewise
    return (
        [len(cards) for cards in best] == [3, 3, 3, 4]
        and sorted(chain(*best)) == sorted(chain(*played))
        and (isinstance(source, str) or (source is None and len(request.files) == 1))
    )


# Comparing what was read.


def dealt_if_read_alike(
    done: Iterable[Task],
    input_checksum: int,
    is_version_1: bool,
    rows: IO[bytes],
    request: Request,
    names_players: bool,
) -> list[list[int]] | None:
    """The cards that the done tasks dealt to each seat, or None if they now read differently.

    The same entries are not enough: a row that was bad then may be readable now.
    """
    tables = _stored_tables(rows, request.form, request.schema(names_players))
    were_bad = chain.from_iterable(table["error"].is_valid().to_pylist() for table in tables)
    checksum, totals = 0, Totals()
    for task in done:
        if is_version_1:
            checksum = zlib.crc32(_bytes_in_version_1(task.chunk), checksum)
        else:
            checksum = task.chunk.checksum(checksum)
        hands = read_hands(task.chunk)
        if not _has_these_bad_rows(task, hands, [*islice(were_bad, len(hands.lines))]):
            return None
        totals.add(Totals(dealt=dealt_in(hands)), top=0)
    return totals.dealt if checksum == input_checksum else None


def _bytes_in_version_1(chunk: Chunk) -> bytes:
    if isinstance(chunk, TextChunk):
        return chunk.passage.data
    entries = (entry for _, entry in chunk.entries_at(np.arange(len(chunk))))
    fields = [(entry.line, entry.id, entry.text, entry.seat, entry.error) for entry in entries]
    return json.dumps(fields).encode()


def _has_these_bad_rows(task: Task, hands: Hands, were_bad: list[bool]) -> bool:
    if len(were_bad) != len(hands.lines):
        return False
    places = np.flatnonzero(were_bad)
    stored = set((places if hands.input_order is None else hands.input_order[places]).tolist())
    # Only solving the chunk again finds an illegal arrangement, or a card that is held twice.
    return stored == hands.faults.keys() or stored == analyse(hands, task.odds).faults.keys()
