"""How fast `batch` reads each kind of file beside plain text, and whether its memory stays flat.

    python bench/formats.py

Whole processes with one worker. Needs 1 GB of temporary disk and an idle machine.
"""

import json
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from hazari._game.cards import NAMES, VALUES
from hazari._game.wording import face
from inputs import IS_TRIAL, random_cards, sized
from timing import COMMAND, Ratio, Usage, process, side_by_side

Hands = list[list[int]]  # Each four are a deal.
Writer = Callable[[Path, Hands], None]
Figure = tuple[str, Ratio, float | None, float | None]  # its name, at least and at most

_FACES = [face(name) for name in NAMES]
_XML = "http://schemas.openxmlformats.org"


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
    """With every hand a shared string, as Excel saves it."""

    def links(**targets: str) -> str:
        kinds = f"{_XML}/officeDocument/2006/relationships"
        each = (
            f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    strings = "".join(f"<si><t>{text}</t></si>" for text in ("hand", *_texts(hands)))
    row = '<row r="{0}"><c r="A{0}" t="s"><v>{1}</v></c></row>'
    rows = "".join(row.format(n + 1, n) for n in range(len(hands) + 1))
    parts = {
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": links(worksheet="worksheets/1.xml", sharedStrings="text.xml"),
        "xl/workbook.xml": '<workbook><sheet name="Hands" id="worksheet"/></workbook>',
        "xl/text.xml": f"<sst>{strings}</sst>",
        "xl/worksheets/1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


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


def formats(_baseline: object, folder: Path) -> Iterator[Figure]:
    hands = np.reshape(random_cards(250_000, 52), (-1, 13)).tolist()

    def saved(write: Writer, count: int) -> Path:
        path = folder / f"{write.__name__}.{count}"
        if not path.exists():
            write(path, hands[: 4 * sized(count // 4)])
        return path

    last_usage: dict[str, Usage] = {}

    def batch(path: Path) -> Usage:
        if not (IS_TRIAL and path.stem in last_usage):  # A trial runs each kind of file once.
            (out := folder / "out.csv").unlink(missing_ok=True)
            last_usage[path.stem] = process(COMMAND, "batch", path, "-o", out, "--workers", 1)
        return last_usage[path.stem]

    def speed(path: Path, peaks: list[float]) -> float:
        usage = batch(path)
        peaks.append(usage.mebibytes)
        return 1 / usage.seconds

    def growth(name: str, write: Writer, count: int, peaks: list[float]) -> Figure:
        small = batch(saved(write, count // 10)).mebibytes
        ratio = Ratio.of([peak / small for peak in peaks])
        return f"memory: {name}, {count:,} hands / {count // 10:,}", ratio, None, 1.25

    text_peaks: dict[int, list[float]] = {count: [] for _, count, _ in FORMS.values()}
    batch(saved(plain_text, 100_000))  # which may compile
    for name, (write, count, at_least) in FORMS.items():
        peaks: list[float] = []
        ours = partial(speed, saved(write, count), peaks)
        text = partial(speed, saved(plain_text, count), text_peaks[count])
        ratio = side_by_side(ours, text, 3 if at_least else 1)
        yield f"batch, {count:,} hands: {name} / plain text", ratio, at_least, None
        yield growth(name, write, count, peaks)
    yield growth("plain text", plain_text, 1_000_000, text_peaks[1_000_000])


def main() -> int:
    from report import Row

    print("| what | median | range | target |\n|---|--:|--:|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for figure in formats(None, Path(folder)):
            print(row := Row(*figure), flush=True)
            missed |= row.missed
    return int(missed and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
