"""What events without cards say, such as who deals or what was scored, and which rows they mean.

An event speaks for the rows that share its id, table, seat or player, as far as it gives those.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from hazari._batch.cells import words
from hazari._batch.cells.texts import Texts, first_filled, is_filled, keys_of, texts_at, trimmed
from hazari._batch.read.layout import Layout, columns_in
from hazari._batch.source.table import Cells, Table
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import keys_of_rows

_AROUND_A_DEAL = (*words.TABLES, *words.GAMES, *words.MATCHES)


class Sayings:
    """The cells of one column that only events without cards fill."""

    def __init__(self, table: Table, layout: Layout, column: int) -> None:
        around = [[at] for at, each in enumerate(table.columns) if each.word in _AROUND_A_DEAL]
        ids = [*map(columns_in, layout.roles.get("deal", ())), *around]
        people = [columns_in(layout.field(role)) for role in ("seat", "player")]
        people += [columns_in(layout.player_ids)]
        ids, people = (_given_beside(table, column, each) for each in (ids, people))
        self.is_per_hand, self._links = bool(people), [*ids, *people[:1]]
        keys, rows, texts, first_hand = [], [], [], table.count
        for batch in table.batches():
            is_said = is_filled(batch.cells(column))
            keys.append(self._keys_of(batch.cells)[is_said])
            rows.append(batch.cells.first_row + np.flatnonzero(is_said))
            texts.append(batch.cells(column).filter(is_said))
            if batch.has_cards.any():
                first_hand = min(first_hand, batch.cells.first_row + int(batch.has_cards.argmax()))
        self._keys, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        self._span = table.count + 1
        places = numbers * self._span + np.concatenate(rows)  # by key, and then by row
        order = np.argsort(places)
        self._places, self._texts = places[order], pa.concat_arrays(texts).take(order)
        self._come_first = bool(np.concatenate(rows)[0] < first_hand)

    def _keys_of(self, cells: Cells) -> Array:
        parts = (keys_of(trimmed(first_filled([*map(cells, link)]))) for link in self._links)
        return keys_of_rows(np.zeros(cells.size, int), *parts)

    def for_rows(self, cells: Cells) -> Texts:
        """Of several events with one key, the last before each row; or the next, for scores."""
        keys = self._keys_of(cells)
        numbers = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        starts, rows = numbers * self._span, cells.first_row + np.arange(cells.size)
        first, nearest, after = (
            np.searchsorted(self._places, starts + row) for row in (0, rows, self._span)
        )
        found = nearest - self._come_first
        is_alone = (after - first == 1) & bool(self._links)
        found = np.where(is_alone, first, np.where((first <= found) & (found < after), found, -1))
        return texts_at(self._texts, np.where(self._keys[numbers] == keys, found, -1))


def _given_beside(table: Table, column: int, links: Sequence[list[int]]) -> list[list[int]]:
    """The links, each of some columns, that both the hands and this column's events fill."""
    links = [link for link in links if any(table.columns[at].filled for at in link)]
    for batch in table.batches():
        if (is_said := is_filled(batch.cells(column))).any():
            return [
                link
                for link in links
                if is_filled(first_filled([*map(batch.cells, link)]))[is_said].any()
            ]
    return []
