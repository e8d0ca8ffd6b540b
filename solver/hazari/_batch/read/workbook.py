"""Workbooks, as rows of text cells.

The sheets are streamed here because openpyxl holds each cell and every shared string whole, and
fills a row out to its last formatted column. Its knowledge of number formats and dates is used.
"""

import posixpath
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from typing import IO

from openpyxl.styles import numbers
from openpyxl.utils import datetime as dates

from hazari._batch.read.chunks import Entry
from hazari._batch.read.damage import blaming_the_file
from hazari._batch.read.layout import Layout
from hazari._batch.read.nested import cell_text
from hazari._batch.read.plan import SAMPLE_ROWS, Row
from hazari._batch.read.rows import is_empty
from hazari._batch.read.sheet import SharedStrings, SheetReader
from hazari._batch.read.xml_parts import Attributes, elements
from hazari._errors import HazariError

MAX_UNPACKED_BYTES = 1 << 30
MAX_HELD_BYTES = 200 << 20  # of all but the sheets and pictures
_MOST_LISTED = 200_000  # sheets, parts or styles
_OTHER_KINDS = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary workbook",
    "Index/Document.iwa": "a Numbers file",
}
_blaming_the_file = partial(blaming_the_file, "xlsx workbook")


class Sheet:
    def __init__(self, title: str, read: Callable[[], Iterator[Row | Entry]]) -> None:
        self.title, self._read = title, read

    def sample(self) -> list[Row]:
        first = islice(self._filled(), SAMPLE_ROWS)
        return [(row.line, [row.text]) if isinstance(row, Entry) else row for row in first]

    def rows(self, layout: Layout, after: int) -> Iterator[Row | Entry]:
        return self._filled()

    def _filled(self) -> Iterator[Row | Entry]:
        return (row for row in self._read() if isinstance(row, Entry) or not is_empty(row[1]))


def sheets_of(stream: IO[bytes], cleanup: ExitStack) -> list[Sheet]:
    texts, spans = (cleanup.enter_context(tempfile.SpooledTemporaryFile(1 << 20)) for _ in "12")  # noqa: SIM115
    with _blaming_the_file():
        book = _Workbook(zipfile.ZipFile(stream), SharedStrings(texts, spans))
    return [Sheet(title, partial(book.rows, part)) for title, part in book.sheets]


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile, strings: SharedStrings) -> None:
        _check(archive)
        self._archive, self._strings = archive, strings
        self._epoch, self._formats = dates.WINDOWS_EPOCH, list[str]()
        self.sheets: list[tuple[str, str]] = []  # each one's title and part
        main = dict(self._parts_of("").values())["officeDocument"]
        parts = self._parts_of(main)
        for _, name, attributes in self._listed(main, "sheet", "workbookPr"):
            if attributes.get("date1904") in ("1", "true"):
                self._epoch = dates.MAC_EPOCH
            kind, part = parts.get(attributes.get("id", ""), ("", ""))
            if name == "sheet" and kind == "worksheet":
                self.sheets.append((attributes["name"], part))
        by_kind = {kind: part for kind, part in parts.values() if part in archive.NameToInfo}
        if "styles" in by_kind:
            self._formats = self._number_formats(by_kind["styles"])
        if "sharedStrings" in by_kind:
            for _ in strings.read(archive.open(by_kind["sharedStrings"])):
                pass

    def rows(self, part: str) -> Iterator[Row | Entry]:
        with _blaming_the_file():
            yield from SheetReader(self._shown).rows(self._archive.open(part))

    def _listed(self, part: str, *names: str) -> list[tuple[str, str, Attributes]]:
        wanted = (each for each in elements(self._archive.open(part)) if each[1] in names)
        if len(found := list(islice(wanted, _MOST_LISTED))) == _MOST_LISTED:
            raise HazariError("it has too many sheets or styles: save it as CSV")
        return found

    def _parts_of(self, owner: str) -> dict[str, tuple[str, str]]:
        """By the id of a link from this part: the kind and the name of the part it leads to."""
        folder, name = posixpath.split(owner)
        links = self._listed(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        return {
            link["Id"]: (
                posixpath.basename(link["Type"]),
                posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/"),
            )
            for _, _, link in links
        }

    def _number_formats(self, part: str) -> list[str]:
        """By style."""
        codes, styles = dict(numbers.BUILTIN_FORMATS), []
        for parent, _, attributes in self._listed(part, "numFmt", "xf"):
            if parent == "numFmts":
                codes[int(attributes["numFmtId"])] = attributes["formatCode"]
            elif parent == "cellXfs":
                styles.append(int(attributes.get("numFmtId", 0)))
        return [codes.get(style, "General") for style in styles]

    def _shown(self, stored: str, attributes: Attributes) -> str:
        match attributes.get("t", "n"):
            case "s":
                return self._strings.at(int(stored))
            case "n":
                return self._number(stored, int(attributes.get("s") or 0))
            case "b":
                return str(bool(int(stored)))
            case "d":
                return str(dates.from_ISO8601(stored))
        return stored

    def _number(self, stored: str, style: int) -> str:
        value = float(stored) if re.search("[.eE]", stored) else int(stored)
        code = self._formats[style] if style < len(self._formats) else "General"
        if code != "General" and numbers.is_date_format(code):
            with suppress(OverflowError, ValueError):
                return str(dates.from_excel(value, self._epoch, numbers.is_timedelta_format(code)))
            return "#VALUE!"
        text = cell_text(value)
        # the number 7 in a cell that shows 007
        return text.zfill(len(code)) if text.isdecimal() and set(code) == {"0"} else text


def _check(archive: zipfile.ZipFile) -> None:
    for name, kind in _OTHER_KINDS.items():
        if name in archive.NameToInfo:
            raise HazariError(f"it is {kind}: save it as an ordinary workbook (xlsx) or CSV")
    parts = archive.infolist()
    held = [part for part in parts if not re.search("worksheets/|media/", part.filename)]
    for counted, limit in ((parts, MAX_UNPACKED_BYTES), (held, MAX_HELD_BYTES)):
        if sum(part.file_size for part in counted) > limit:
            raise HazariError(f"it unpacks to over {limit >> 20:,} MiB: save it as CSV")
