"""Workbooks: each sheet is a table.

The sheets are streamed here because openpyxl holds each cell and every shared string whole, and
fills a row out to its last formatted column. Its knowledge of number formats and dates is used.
"""

import posixpath
import re
import struct
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from typing import IO
from urllib.parse import unquote
from xml.parsers import expat

from openpyxl.styles import numbers
from openpyxl.utils import datetime as dates

from hazari._batch.source.cells import (
    SAMPLE_ROWS,
    Block,
    CellTable,
    Row,
    blaming_the_file,
    is_empty,
)
from hazari._batch.source.nested import scalar_text
from hazari._errors import HazariError

# An XML part, read as a stream in little memory, whatever it holds.

_BLOCK_BYTES = 1 << 16
_LONGEST_TAG = 1 << 20  # bytes
_MOST_NESTING = 100

Attributes = dict[str, str]


class _PartReader:
    """Names lose their namespace, which is all that sets a strict workbook apart."""

    def start(self, name: str, attributes: Attributes) -> None:
        pass

    def end(self, name: str) -> None:
        pass

    def text(self, text: str) -> None:
        pass

    def read(self, part: IO[bytes]) -> Iterator[None]:
        """Pauses after each block, for the caller to take what was found."""
        parser, depth = expat.ParserCreate(), 0
        # Expat holds an unfinished tag whole. Its byte index is defined only inside a handler, so
        # the bytes since the last event are counted here.
        since_an_event = 0

        def start(name: str, attributes: Attributes) -> None:
            nonlocal depth, since_an_event
            depth, since_an_event = depth + 1, 0
            if depth > _MOST_NESTING:
                raise ValueError("its XML is nested too deeply")
            self.start(name.rpartition(":")[2], attributes)

        def end(name: str) -> None:
            nonlocal depth, since_an_event
            depth, since_an_event = depth - 1, 0
            self.end(name.rpartition(":")[2])

        def text(text: str) -> None:
            nonlocal since_an_event
            since_an_event = 0
            self.text(text)

        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, _refuse_entities
        with part:
            while block := part.read(_BLOCK_BYTES):
                since_an_event += len(block)
                _feed(parser, block)
                if since_an_event > _LONGEST_TAG:
                    raise ValueError("an XML tag is too long")
                yield
        _feed(parser, b"")
        yield


def _feed(parser: expat.XMLParserType, block: bytes) -> None:
    try:
        parser.Parse(block, not block)
    except expat.ExpatError as error:
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_MEMORY]:
            raise MemoryError from None
        raise


def _refuse_entities(*_: object) -> None:
    raise HazariError("it is not a readable xlsx workbook: its XML declares a document type")


class _Elements(_PartReader):
    def __init__(self) -> None:
        self.path = [""]
        self.found: list[tuple[str, str, Attributes]] = []

    def start(self, name: str, attributes: Attributes) -> None:
        plain = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self.found.append((self.path[-1], name, plain))
        self.path.append(name)

    def end(self, name: str) -> None:
        self.path.pop()


def _elements(part: IO[bytes]) -> Iterator[tuple[str, str, Attributes]]:
    """Each element's parent, name and attributes."""
    reader = _Elements()
    for _ in reader.read(part):
        yield from reader.found
        reader.found.clear()


# The cells of a sheet, and the table of strings that they may point into.

_MOST_ROWS, _MOST_COLUMNS = 1 << 20, 1 << 14  # Excel's own limits
_LONGEST_ROW = 1_000_000  # characters
_MOST_EMPTY_COLUMNS = 256  # An empty cell farther out is only formatting.
_ESCAPE = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")  # UTF-16, in which an emoji takes two units
_SPAN = struct.Struct("2q")


class _TextReader(_PartReader):
    """Gathers the text of a cell or a shared string, but no more of it than a row may hold."""

    def __init__(self) -> None:
        self._text, self._is_text, self._is_phonetic = "", False, False

    def start(self, name: str, attributes: Attributes) -> None:
        self._is_phonetic |= name == "rPh"
        self._is_text = name in ("t", "v") and not self._is_phonetic

    def end(self, name: str) -> None:
        self._is_phonetic &= name != "rPh"
        self._is_text = False

    def text(self, text: str) -> None:
        if self._is_text and len(self._text) <= _LONGEST_ROW:
            self._text += text

    def _take_text(self) -> str:
        text, self._text = self._text, ""
        if "_x" not in text or len(text) > _LONGEST_ROW:
            return text
        return _ESCAPE.sub(_unescaped, text)


def _unescaped(escapes: re.Match[str]) -> str:
    """Half an emoji stays as it was written."""
    try:
        return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be")
    except UnicodeDecodeError:
        return escapes[0]


class _SharedStrings(_TextReader):
    """Kept in two temporary files, as Excel puts every hand here."""

    def __init__(self, texts: IO[bytes], spans: IO[bytes]) -> None:
        super().__init__()
        self._texts, self._spans, self._size = texts, spans, 0

    def end(self, name: str) -> None:
        if name == "si":
            length = self._texts.write(self._take_text().encode())
            self._spans.write(_SPAN.pack(self._size, length))
            self._size += length
        else:
            super().end(name)

    def at(self, place: int) -> str:
        self._spans.seek(place * _SPAN.size)
        start, length = _SPAN.unpack(self._spans.read(_SPAN.size))
        self._texts.seek(start)
        return self._texts.read(length).decode()


@dataclass
class _StoredRow:
    number: int
    cells: dict[int, tuple[str, Attributes]] = field(default_factory=dict)  # by column, from 1
    unsaved: list[int] = field(default_factory=list)  # as `Row` has them
    length: int = 0


class SheetReader(_TextReader):
    """What follows sheetData does not count: a drawing's anchor has an element `row` too."""

    def __init__(self, shown: Callable[[str, Attributes], str]) -> None:
        """`shown` makes a cell's stored text and attributes into what it shows."""
        super().__init__()
        self._shown, self._cell = shown, Attributes()
        self._is_past_data = self._has_formula = False
        self._row, self._column = _StoredRow(0), 0
        self._finished: list[_StoredRow] = []

    def rows(self, part: IO[bytes]) -> Iterator[Row]:
        for _ in self.read(part):
            yield from map(self._as_shown, self._finished)
            self._finished.clear()

    def start(self, name: str, attributes: Attributes) -> None:
        if self._is_past_data:
            return
        if name == "c":
            place = attributes.get("r")
            self._column = _column_of(place.rstrip("0123456789")) if place else self._column + 1
            self._cell, self._text, self._has_formula = attributes, "", False
            if self._column > _MOST_COLUMNS:
                raise HazariError(f"a sheet has more than {_MOST_COLUMNS:,} columns")
        elif name == "row":
            number = int(float(attributes.get("r", self._row.number + 1)))
            self._row, self._column = _StoredRow(number), 0
            if number > _MOST_ROWS:
                raise HazariError(f"a sheet has more than {_MOST_ROWS:,} rows")
        elif name == "f":
            self._has_formula = True
        else:
            super().start(name, attributes)

    def end(self, name: str) -> None:
        if self._is_past_data or name == "sheetData":
            self._is_past_data = True
        elif name == "c":
            self._end_cell()
        elif name == "row":
            self._finished.append(self._row)
        else:
            super().end(name)

    def _end_cell(self) -> None:
        text, row = self._take_text(), self._row
        if (text or self._column <= _MOST_EMPTY_COLUMNS) and row.length <= _LONGEST_ROW:
            row.cells[self._column] = text, self._cell
            row.length += len(text)
            # A formula whose saved value is empty text has the type str.
            if self._has_formula and not text and self._cell.get("t") != "str":
                row.unsaved.append(self._column - 1)

    def _as_shown(self, row: _StoredRow) -> Row:
        cells, length = [""] * max(row.cells, default=0), 0
        for column, (text, attributes) in row.cells.items():
            cells[column - 1] = text = text and self._shown(text, attributes)
            if (length := length + len(text)) > _LONGEST_ROW:
                error = f"the row is longer than {_LONGEST_ROW:,} characters"
                return Row(row.number, [text[:1000]], error=error)
        return Row(row.number, cells, unsaved=row.unsaved)


@lru_cache(_MOST_COLUMNS)
def _column_of(letters: str) -> int:
    """A is 1, and AA 27."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("a cell is in no column")
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters[::-1]))


# The workbook: its parts, its sheets, and how it shows a number.

MAX_UNPACKED_BYTES = 1 << 30
MAX_HELD_BYTES = 200 << 20  # in all the parts but the sheets and pictures
_MOST_LISTED = 200_000  # sheets, parts or styles
_OTHER_KINDS = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary workbook",
    "Index/Document.iwa": "a Numbers file",
}
_blaming_the_file = partial(blaming_the_file, "xlsx workbook")


class _Sheet(CellTable):
    is_typed = True

    def __init__(self, title: str, is_hidden: bool, read: Callable[[], Iterator[Row]]) -> None:
        self.title, self.is_hidden, self._read = title, is_hidden, read

    def sample(self) -> list[Row]:
        filled = (row for row in self._read() if row.error or not is_empty(row.cells))
        return [*islice(filled, SAMPLE_ROWS)]

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        yield Block(self._read())


def sheets_of(stream: IO[bytes], cleanup: ExitStack) -> list[CellTable]:
    texts, spans = (cleanup.enter_context(tempfile.TemporaryFile()) for _ in "12")  # noqa: SIM115
    with _blaming_the_file():
        book = _Workbook(zipfile.ZipFile(stream), _SharedStrings(texts, spans))
    return [_Sheet(title, hidden, partial(book.rows, part)) for title, hidden, part in book.sheets]


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile, strings: _SharedStrings) -> None:
        _check(archive)
        self._archive, self._strings = archive, strings
        self._parts = {_part_key(part.filename): part for part in archive.infolist()}
        self._epoch, self._formats = dates.WINDOWS_EPOCH, list[str]()
        self.sheets: list[tuple[str, bool, str]] = []  # title, whether hidden, and part
        main = dict(self._parts_of("").values())["officeDocument"]
        parts = self._parts_of(main)
        for _, name, attributes in self._listed(main, "sheet", "workbookPr"):
            if attributes.get("date1904") in ("1", "true"):
                self._epoch = dates.MAC_EPOCH
            kind, part = parts.get(attributes.get("id", ""), ("", ""))
            if name == "sheet" and kind == "worksheet":
                is_hidden = attributes.get("state", "visible") != "visible"
                self.sheets.append((attributes["name"], is_hidden, part))
        by_kind = {kind: part for kind, part in parts.values() if _part_key(part) in self._parts}
        if "styles" in by_kind:
            self._formats = self._number_formats(by_kind["styles"])
        if "sharedStrings" in by_kind:
            for _ in strings.read(self._open(by_kind["sharedStrings"])):
                pass

    def rows(self, part: str) -> Iterator[Row]:
        with _blaming_the_file():
            yield from SheetReader(self._shown).rows(self._open(part))

    def _open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._parts.get(_part_key(part), part))

    def _listed(self, part: str, *names: str) -> list[tuple[str, str, Attributes]]:
        wanted = (found for found in _elements(self._open(part)) if found[1] in names)
        if len(found := list(islice(wanted, _MOST_LISTED))) == _MOST_LISTED:
            raise HazariError("it has too many sheets or styles: save it as CSV")
        return found

    def _parts_of(self, owner: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that this one links to, by the link's id."""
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
        """The number format of each style."""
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
        text = scalar_text(value)
        # A format of zeros shows the number 7 as 007.
        return text.zfill(len(code)) if text.isdecimal() and set(code) == {"0"} else text


def _part_key(name: str) -> str:
    """ECMA-376 part 2 compares the names of parts without regard to case."""
    return unquote(name).lower()


def _check(archive: zipfile.ZipFile) -> None:
    for name, kind in _OTHER_KINDS.items():
        if name in archive.NameToInfo:
            raise HazariError(f"it is {kind}: save it as an ordinary workbook (xlsx) or CSV")
    parts = archive.infolist()
    held = [part for part in parts if not re.search("(?i)worksheets/|media/", part.filename)]
    for counted, limit in ((parts, MAX_UNPACKED_BYTES), (held, MAX_HELD_BYTES)):
        if sum(part.file_size for part in counted) > limit:
            raise HazariError(f"it unpacks to over {limit >> 20:,} MiB: save it as CSV")
