"""The XML parts of a workbook, read as a stream in little memory, whatever they hold."""

from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from hazari._errors import HazariError

_BLOCK_BYTES = 1 << 16
_LONGEST_TAG = 1 << 20  # bytes
_MOST_NESTING = 100

Attributes = dict[str, str]


class PartReader:
    """Names lose their namespace, which is all that sets a strict workbook apart."""

    def start(self, name: str, attributes: Attributes) -> None:
        pass

    def end(self, name: str) -> None:
        pass

    def text(self, text: str) -> None:
        pass

    def read(self, part: IO[bytes]) -> Iterator[None]:
        """Pauses after each block, for the caller to take what was found."""
        parser, fed, depth = expat.ParserCreate(), 0, 0

        def start(name: str, attributes: Attributes) -> None:
            nonlocal depth
            if (depth := depth + 1) > _MOST_NESTING:
                raise ValueError("its XML is nested too deeply")
            self.start(name.rpartition(":")[2], attributes)

        def end(name: str) -> None:
            nonlocal depth
            depth -= 1
            self.end(name.rpartition(":")[2])

        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self.text, _refuse_entities
        with part:
            while block := part.read(_BLOCK_BYTES):
                _feed(parser, block)
                fed += len(block)
                if fed - parser.CurrentByteIndex > _LONGEST_TAG:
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


class _Elements(PartReader):
    def __init__(self) -> None:
        self.path = [""]
        self.found: list[tuple[str, str, Attributes]] = []

    def start(self, name: str, attributes: Attributes) -> None:
        plain = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self.found.append((self.path[-1], name, plain))
        self.path.append(name)

    def end(self, name: str) -> None:
        self.path.pop()


def elements(part: IO[bytes]) -> Iterator[tuple[str, str, Attributes]]:
    """Each element's parent, name and attributes."""
    reader = _Elements()
    for _ in reader.read(part):
        yield from reader.found
        reader.found.clear()
