"""How fast `batch` reads each kind of file beside plain text, and whether its memory stays flat.

    python bench/formats.py

Whole processes with one worker. Needs 1 GB of temporary disk and an idle machine.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet

from hazari._game.cards import NAMES, VALUES
from hazari._game.wording import face
from inputs import IS_TRIAL, random_cards, sized
from timing import TABLE_HEAD, Ratio, Row, batch_process, side_by_side

Hands = list[list[int]]  # Each four are a deal.
Writer = Callable[[Path, Hands], None]

_FACES = [face(name) for name in NAMES]


def _names(hands: Hands, names: list[str] | tuple[str, ...] = NAMES) -> Iterator[list[str]]:
    return ([names[card] for card in hand] for hand in hands)


def _texts(hands: Hands) -> Iterator[str]:
    return map(" ".join, _names(hands))


def _write_lines(path: Path, lines: Iterator[str], header: str = "") -> None:
    path.write_text(header + "\n".join(lines) + "\n", "utf-8")


def plain_text(path: Path, hands: Hands) -> None:
    _write_lines(path, _texts(hands))


def with_signs(path: Path, hands: Hands) -> None:
    _write_lines(path, map(" ".join, _names(hands, _FACES)))


def as_csv(path: Path, hands: Hands) -> None:
    _write_lines(path, (f"g{n},{text}" for n, text in enumerate(_texts(hands))), "id,hand\n")


def as_parquet(path: Path, hands: Hands) -> None:
    columns = {"id": [f"g{n}" for n in range(len(hands))], "hand": list(_texts(hands))}
    pyarrow.parquet.write_table(pa.table(columns), path)


def _objects(hands: Hands) -> Iterator[str]:
    return (json.dumps({"id": f"g{n}", "hand": names}) for n, names in enumerate(_names(hands)))


def as_json_lines(path: Path, hands: Hands) -> None:
    _write_lines(path, _objects(hands))


def as_json_array(path: Path, hands: Hands) -> None:
    path.write_text("[" + ",\n".join(_objects(hands)) + "]")


def as_pbn(path: Path, hands: Hands) -> None:
    def bridge(hand: list[int]) -> str:
        cards = sorted(hand, reverse=True)
        suits = ("".join(VALUES[c // 4] for c in cards if c % 4 == suit) for suit in (3, 2, 1, 0))
        return ".".join(suits)

    deals = (" ".join(map(bridge, hands[at : at + 4])) for at in range(0, len(hands), 4))
    _write_lines(path, (f'[Board "{n}"]\n[Deal "N:{deal}"]\n' for n, deal in enumerate(deals)))


def as_xlsx(path: Path, hands: Hands) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for text in ("hand", *_texts(hands)):
        sheet.append([text])
    book.save(path)


# Each one's writer, its number of hands, and the least speed. The slow ones get fewer hands.
FORMS = {
    "CSV with ids": (as_csv, 1_000_000, 0.5),
    "Parquet": (as_parquet, 1_000_000, 0.5),
    "JSON Lines, cards in lists": (as_json_lines, 1_000_000, 0.5),
    "text with 10 and ♠♥♦♣": (with_signs, 1_000_000, 0.5),
    "a JSON array": (as_json_array, 200_000, None),
    "PBN": (as_pbn, 200_000, None),
    "xlsx": (as_xlsx, 200_000, None),
}
ROUNDS = 5


class Files:
    """A long file of one kind, and one a tenth as long. The difference is free of the start-up."""

    def __init__(self, write: Writer, count: int, hands: Hands, folder: Path) -> None:
        self.counts, self.growths = (count, count // 10), []
        self._paths = [folder / f"{write.__name__}.{each}" for each in self.counts]
        for path, each in zip(self._paths, self.counts, strict=True):
            write(path, hands[: 4 * sized(each // 4)])

    def steady_rate(self) -> float:
        long, short = map(batch_process, self._paths)
        self.growths.append(long.mebibytes / short.mebibytes)
        extra_seconds = long.seconds if IS_TRIAL else long.seconds - short.seconds
        return (self.counts[0] - self.counts[1]) / extra_seconds

    def memory(self, name: str) -> Row:
        label = "memory: {}, {:,} hands / {:,}".format(name, *self.counts)
        return Row(label, Ratio.of(self.growths), at_most=1.25)


def formats(_baseline: object, folder: Path) -> Iterator[Row]:
    hands = np.reshape(random_cards(250_000, 52), (-1, 13)).tolist()
    text = Files(plain_text, 1_000_000, hands, folder)
    text.steady_rate()  # which may compile
    text.growths.clear()
    text_rate = cache(text.steady_rate) if IS_TRIAL else text.steady_rate
    for name, (write, count, at_least) in FORMS.items():
        files = Files(write, count, hands, folder)
        ratio = side_by_side(files.steady_rate, text_rate, ROUNDS)
        yield Row(f"steady rate: {name} / plain text", ratio, at_least)
        yield files.memory(name)
    yield text.memory("plain text")


def main() -> int:
    print(TABLE_HEAD)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for row in formats(None, Path(folder)):
            print(row, flush=True)
            missed |= row.missed
    return int(missed and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
