"""What readers hand to the chunk function."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

_MOST_CHARACTERS = 1 << 22


class Entry(NamedTuple):
    """The cards that one row of a file holds, not yet parsed."""

    line: int
    id: str | None
    text: str
    seat: int = (
        0  # 1 to 4 in four consecutive entries of a deal; with 0, `text` may be a whole deal
    )
    error: str | None = None  # if the reader has already found the row bad


@dataclass(frozen=True)
class Lines:
    """Whole lines of a text file, each a hand or a deal."""

    first_line: int
    data: bytes


Chunk = Lines | list[Entry]


def deal_entries(line: int, name: str | None, hands: Iterable[str]) -> list[Entry]:
    return [Entry(line, name, hand, seat) for seat, hand in enumerate(hands, 1)]


def in_chunks(entries: Iterable[Entry], size: int) -> Iterator[list[Entry]]:
    """About `size` entries at a time, fewer if they are long, and never part of a deal."""
    chunk: list[Entry] = []
    characters = 0
    for entry in entries:
        chunk.append(entry)
        characters += len(entry.text) + len(entry.id or "")
        if (len(chunk) >= size or characters > _MOST_CHARACTERS) and entry.seat in (0, 4):
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
