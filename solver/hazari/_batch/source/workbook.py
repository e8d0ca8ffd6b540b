"""Workbooks, through openpyxl. Each sheet is a grid."""

import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import zip_longest
from typing import IO, Any

import numpy as np
import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from hazari._batch.cells.texts import strings
from hazari._batch.source.grid import MOST_CELLS, Grid, read_grids
from hazari._batch.source.table import UNSAVED, Tables, blaming_the_file, in_sheet
from hazari._errors import HazariError

MAX_UNPACKED_BYTES = 1 << 30
MAX_HELD_BYTES = 200 << 20  # in all the parts but the sheets and pictures
MAX_ROWS = 1 << 20  # Excel's own limit
_ROWS_A_GRID = 8192
_LONGEST_CELL = 1_000_000  # characters; the rest of a longer one is dropped
# A strict workbook differs from the others only in its namespaces, and openpyxl knows only these.
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL = rb"schemas.openxmlformats.org/\1/2006/"


def read_workbook(stream: IO[bytes], tables: Tables) -> None:
    with blaming_the_file("xlsx file"), ExitStack() as cleanup, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about what it would not save
        archive = zipfile.ZipFile(stream)
        _check(archive)
        if _STRICT.search(archive.read("_rels/.rels")):
            stream = _as_transitional(archive, cleanup.enter_context(tempfile.TemporaryFile()))

        @cache
        def book(data_only: bool) -> Any:
            loaded = openpyxl.load_workbook(stream, read_only=True, data_only=data_only)
            return cleanup.enter_context(closing(loaded))

        for sheet in (sheets := book(data_only=True).worksheets):
            title = sheet.title if len(sheets) > 1 else ""
            if sheet.sheet_state == "visible":
                formulas = _with_formulas(partial(book, data_only=False), sheet.title)
                read_grids(_grids(_rows(sheet, formulas)), tables, title)
            else:
                tables.note(f"{in_sheet(title)}passed over, as it is hidden")


def _check(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if "content.xml" in archive.namelist():
        raise HazariError("it is an OpenDocument file: save it as xlsx or CSV")
    held = [part for part in parts if not re.search("worksheets/|media/", part.filename)]
    for counted, limit in ((parts, MAX_UNPACKED_BYTES), (held, MAX_HELD_BYTES)):
        if sum(part.file_size for part in counted) > limit:
            raise HazariError(f"it unpacks to over {limit >> 20:,} MiB: save it as CSV")


def _as_transitional(archive: zipfile.ZipFile, copy: IO[bytes]) -> IO[bytes]:
    """Namespaces are declared at the start of a part."""
    with zipfile.ZipFile(copy, "w") as mended:
        for name in archive.namelist():
            with archive.open(name) as old, mended.open(name, "w") as new:
                new.write(_STRICT.sub(_TRANSITIONAL, old.read(1 << 20)))
                shutil.copyfileobj(old, new)
    return copy


def _with_formulas(book: Callable[[], Any], title: str) -> Iterator[tuple[int, Any]]:
    """Only a second reading shows which empty cells are formulas without a saved value."""
    sheet = book()[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.values, 1)


def _rows(sheet: Any, formulas: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each without its last empty cells."""
    sheet.reset_dimensions()  # Some programs write the wrong size.
    for line, row in enumerate(sheet.rows, 1):
        if line > MAX_ROWS:
            raise HazariError(f"a sheet has more than {MAX_ROWS:,} rows")
        stored = {at: cell for at, cell in enumerate(row) if cell is not EMPTY_CELL}
        texts = {at: _as_shown(cell) for at, cell in stored.items() if cell.value is not None}
        # A formula whose saved value is empty text has the type "str".
        if empty := [at for at in stored.keys() - texts.keys() if stored[at].data_type == "n"]:
            twin = next(values for number, values in formulas if number == line)
            texts |= {at: UNSAVED for at in empty if twin[at] is not None}
        if texts:
            yield line, [texts.get(at, "") for at in range(max(texts) + 1)]


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        text = unescape(value[:_LONGEST_CELL])  # Its escapes are UTF-16, so two may be one sign.
        return (
            text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\r\n", "\n")
        )
    if type(value) not in (int, float):
        return str(value)
    text = str(value).removesuffix(".0")
    return text.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else text


def _grids(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Grid]:
    held: dict[int, list[str]] = {}
    width = size = 0
    for line, cells in rows:
        held[line], width, size = cells, max(width, len(cells)), size + sum(map(len, cells))
        if len(held) == _ROWS_A_GRID or max(width * len(held), size) > MOST_CELLS:
            yield _grid_of(held)
            held, width, size = {}, 0, 0
    if held:
        yield _grid_of(held)


def _grid_of(rows: dict[int, list[str]]) -> Grid:
    columns = [*map(strings, zip_longest(*rows.values(), fillvalue=""))]
    return Grid(np.array([*rows]), columns, np.array([*map(len, rows.values())]), {})
