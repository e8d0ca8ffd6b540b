"""Workbooks, as rows of text cells."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from hazari._batch.read.damage import blaming_the_file
from hazari._batch.read.nested import cell_text
from hazari._batch.read.rows import Row
from hazari._errors import HazariError

MAX_UNPACKED_BYTES = 1 << 30
MAX_HELD_BYTES = 200 << 20  # of the parts that are held in memory: all but the sheets
_MOST_ROWS = 1 << 20  # Excel's own limit


def sheets_of(stream: IO[bytes]) -> list[tuple[str, Iterator[Row]]]:
    import openpyxl

    with blaming_the_file("xlsx workbook"), warnings.catch_warnings(action="ignore"):
        parts = zipfile.ZipFile(stream).infolist()
        held = sum(
            part.file_size for part in parts if not re.search("worksheets/|media/", part.filename)
        )
        for size, limit in (
            (sum(part.file_size for part in parts), MAX_UNPACKED_BYTES),
            (held, MAX_HELD_BYTES),
        ):
            if size > limit:
                raise HazariError(f"it unpacks to over {limit >> 20:,} MiB: save it as CSV")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        return [(sheet.title, _sheet_rows(sheet)) for sheet in book.worksheets]


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    with blaming_the_file("xlsx workbook"):
        sheet.reset_dimensions()  # Some programs store a wrong size, which would cut rows off.
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _MOST_ROWS:
                raise HazariError(f"a sheet has more than {_MOST_ROWS:,} rows")
            yield number, [_as_shown(cell) for cell in cells]


def _as_shown(cell: Any) -> str:
    text = cell_text(cell.value)
    if text.isdecimal() and cell.data_type == "n" and set(cell.number_format) == {"0"}:
        return text.zfill(len(cell.number_format))  # the number 7 in a cell that shows 007
    return text
