"""Clean rows are read as columns. The row-by-row reader is their twin, line numbers and all."""

import json
import random
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pytest

from hazari._batch import chunks, entries
from hazari._batch.chunks import Entries, Entry, entry_chunks
from hazari._batch.hints import Hints
from hazari._batch.reader import Reader
from hazari._batch.source import cells, inputs
from hazari._game.cards import text_of
from saving import delimited, parquet
from support import ARRANGED, random_hands

HANDS = [text_of(hand) for hand in random_hands(20).tolist()]
HANDS += [HANDS[0].replace("S", "♠"), HANDS[1].replace(" ", ", "), HANDS[2].replace(" ", " 1")]
ODD_CELLS = ["", " ", "\xa0x\u2003", "#", "a,b", 'a"b', "a\nb", "\ufeffx", "a|b", "é", "\\", "NULL"]
ODD_CELLS += ["\0", "a\t", " a", "/", "007", ARRANGED]
LAYOUTS = {
    "hand": (["id", "hand", "note"], lambda hands: [hands[0], "x"]),
    "cards": (["id", *(f"c{n}" for n in range(1, 14))], lambda hands: hands[0].split()),
    "seats": (["board", "west", "north", "east", "south"], lambda hands: hands),
    "groups": (["id", "g1", "g2", "g3", "g4"], lambda _: ARRANGED.split(" | ")),
    "a player": (["id", "player", "hand"], lambda hands: [" Rina", hands[0]]),
    "headings": (["id", "Rina", "Omar", "Mita", "Babu"], lambda hands: hands),
    "four names": (["id", *(f"name{n}" for n in "1234"), *"nesw"], lambda hands: [*"wxyz", *hands]),
    "one column": (["hand"], lambda hands: hands[:1]),
}


def table(rng, layout):
    names, cells_of = LAYOUTS[layout]
    rows = [[str(n), *cells_of(rng.sample(HANDS, 4))][-len(names) :] for n in range(150)]
    for row in rng.sample(rows[1:], 15):
        row[rng.randrange(len(row))] = rng.choice(ODD_CELLS)
    rows[rng.randrange(1, 150)] = [""] * len(names)
    return names, rows


def mangled(rng, text):
    content = bytearray(text.encode())
    for _ in range(rng.randint(0, 8)):
        at = rng.randrange(len(content) // 4, len(content))
        content[at : at + rng.randint(0, 1)] = rng.choice(
            [b"", *map(bytes, zip(b'"\n, \\\xe90[}'))]
        )
    return bytes(content)


def as_csv(rng, names, rows):
    header = [names] if len(names) == 1 or rng.random() < 0.8 else []
    dialect = {"delimiter": rng.choice(",;\t"), "quoting": rng.randint(0, 1)}
    return mangled(rng, delimited(header + rows, **dialect))


def listed(cell):
    return cell.split() if cell.count(" ") == 12 else cell


def as_json_lines(rng, names, rows):
    to_list, to_number, backwards = (rng.random() < 0.5 for _ in range(3))
    spacing = rng.choice([(",", ":"), (", ", ": ")])

    def value(cell):
        return int(cell) if to_number and cell.isdecimal() else listed(cell) if to_list else cell

    def item(row):
        fields = [*zip(names, map(value, row), strict=True)][:: -1 if backwards else 1]
        return fields[0][1] if len(names) == 1 and backwards else dict(fields)

    lines = (json.dumps(item(row), ensure_ascii=False, separators=spacing) for row in rows)
    return mangled(rng, "\n".join(lines))


def as_parquet(rng, names, rows):
    columns = {}
    for name, texts in zip(names, zip(*rows, strict=True), strict=True):
        kinds = [pa.array(texts), pa.array(texts, pa.large_string()), pa.array(texts, pa.binary())]
        kinds += pa.array(texts).dictionary_encode(), pa.array([text or None for text in texts])
        columns[name] = rng.choice(kinds)
    return parquet(columns, row_group_size=rng.choice([40, 1000]))


def entries_in(chunk):
    return [entry for _, entry in chunk.entries_at(np.arange(len(chunk)))]


@pytest.mark.parametrize("save", [as_csv, as_json_lines, as_parquet])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_columns_give_the_entries_that_rows_do(tmp_path, monkeypatch, save, layout):
    rng, taken, column_entries = random.Random(layout), [], entries._column_entries
    path = tmp_path / ("input.jsonl" if save is as_json_lines else "input")

    def counting(*arguments):
        taken.append(column_entries(*arguments))
        return taken[-1]

    def read(shortest_run):
        monkeypatch.setattr(cells, "_SHORTEST_RUN", shortest_run)
        reader = Reader(inputs.InputFile(str(path)), Hints(), 64)
        return [*map(entries_in, reader.chunks())], reader.notes

    monkeypatch.setattr(entries, "_column_entries", counting)
    monkeypatch.setattr(inputs, "_HEAD_BYTES", 5000)
    for _ in range(4):
        path.write_bytes(save(rng, *table(rng, layout)))
        assert read(1) == read(10**9)
    assert sum(map(len, taken)) > 150


def test_chunks_end_in_the_same_places_however_the_entries_come(monkeypatch):
    monkeypatch.setattr(chunks, "MOST_CHARACTERS", 100)
    rng = random.Random(0)
    for size in (1, 3, 16, 50):
        rows = [
            [Entry(line, rng.choice([None, "é"]), "♠" * rng.randrange(12), seat) for seat in seats]
            for line, seats in enumerate(rng.choices([[0], [2, 1, 4, 3]], k=200))
        ]
        expected = [[]]
        for row in rows:
            expected[-1] += row
            characters = sum(len(each.text + (each.id or "")) for each in expected[-1])
            expected += [[]] * (len(expected[-1]) >= size or characters > 100)
        cuts = [0, *sorted(rng.sample(range(1, 200), 60)), 200]
        parts = (Entries.of([*chain(*rows[start:stop])]) for start, stop in pairwise(cuts))
        assert [*map(entries_in, entry_chunks(parts, size))] == [*filter(None, expected)]
