"""The hands among which deals are gathered: one batch's, or a whole table's.

A whole table's stay on disk, and only the few numbers that each step needs are held for each hand.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.texts import Texts, is_filled, keys_of, texts_at
from hazari._batch.cells.words import NO_PLACE, name_keys
from hazari._batch.read.fields import FieldReader, Part
from hazari._batch.read.layout import Field
from hazari._batch.source.table import NO_BUNDLE, Cells
from hazari._kernels.data import Array, union_of
from hazari._kernels.text.hashing import BLANK, keys_of_rows

NO_HANDS = np.zeros(0, np.int32)


class Stored(NamedTuple):
    """A part that can be had again. Its cards are apart, as they are large and seldom needed."""

    size: int
    part: Callable[[], Part]
    groups: Callable[[], Array]
    cells: Cells


class Stretch:
    """A hand goes by its place among all those of the parts."""

    def __init__(self, fields: FieldReader, parts: Sequence[Stored], spans_rows: bool) -> None:
        self.fields, self._parts = fields, parts
        self.count = sum(part.size for part in parts)
        self.spans_rows = spans_rows  # Its deals may be gathered by id, and not only in bundles.
        # A hand that was dealt in one row and arranged in another is at both these places.
        self.dealt, self.arranged = NO_HANDS, NO_HANDS

    def parts(self) -> Iterator[tuple[Part, Cells]]:
        return ((stored.part(), stored.cells) for stored in self._parts)

    def _joined(self, pieces: Iterable[Array]) -> Array:
        whole, start = NO_HANDS, 0
        for values in pieces:
            if not start:
                whole = np.empty((self.count, *values.shape[1:]), values.dtype)
            whole[start : start + len(values)], start = values, start + len(values)
        return whole

    def array(self, of_part: Callable[[Part, Cells], Array], blank: int | None = None) -> Array:
        """A value for each hand. Where it is `blank` in a hand's arranged row, its dealt row's."""
        whole = self._joined(of_part(*both) for both in self.parts())
        if blank is not None:
            lacks = whole[self.arranged] == blank
            whole[self.arranged[lacks]] = whole[self.dealt[lacks]]
        return whole

    def of_cards(self, of_groups: Callable[[Array], Array] = union_of) -> Array:
        return self._joined(of_groups(stored.groups()) for stored in self._parts)

    def are_arranged(self) -> Array:
        return self.of_cards(lambda groups: groups[:, 1] != 0)

    def lines(self) -> Array:
        return self.array(lambda part, _: part.lines)

    def places(self) -> Array:
        """Each hand's place in its bundle, or NO_PLACE."""
        return self.array(
            lambda part, _: np.where(part.bundles == NO_BUNDLE, NO_PLACE, part.places), NO_PLACE
        )

    def bundles(self) -> Array:
        """Numbered so that neighbours differ, even across parts."""
        is_first = self.array(lambda part, _: np.diff(part.bundles, prepend=NO_BUNDLE) != 0)
        numbers = np.cumsum(is_first, dtype=np.int32)
        numbers[self.array(lambda part, _: part.bundles == NO_BUNDLE)] = NO_BUNDLE
        return numbers

    def players(self) -> Array:
        return self.array(lambda part, cells: name_keys(self.fields.players(part, cells)), BLANK)

    def values(
        self, field: Field, parse: Callable[[Texts], Array], blank: int, per_hand: bool = False
    ) -> Array:
        return self.array(
            lambda part, cells: parse(self.fields.texts(part, cells, field, per_hand)), blank
        )

    def turns(self, field: Field) -> Array:
        if not field:
            return np.full(self.count, NO_PLACE, np.int8)
        return self.array(partial(self.fields.turns, field=field), NO_PLACE)

    def ids(self, fields: Sequence[Field]) -> Array:
        """A key for each hand. An empty cell goes with the one above, as in a merged cell."""
        keys = [filled_down(self.values(field, keys_of, BLANK), BLANK) for field in fields]
        if len(keys) == 1:
            return keys[0]
        return keys_of_rows(*keys) if keys else np.full(self.count, BLANK)

    def texts(self, of_part: Callable[[Part, Cells], Texts]) -> Iterator[Texts]:
        """A text for each hand, a part at a time, with empty ones filled as in `array`."""
        by_part = (of_part(*both) for both in self.parts())
        if not len(self.dealt):
            yield from by_part
            return
        parts, start = [*by_part], 0
        dealt = pa.chunked_array(parts).take(self.dealt).combine_chunks()
        twin_of = np.full(self.count, -1, np.int32)
        twin_of[self.arranged] = np.arange(len(self.arranged))
        for texts in parts:
            twins, start = twin_of[start : start + len(texts)], start + len(texts)
            yield pc.if_else(is_filled(texts), texts, texts_at(dealt, twins))


def filled_down(values: Array, blank: int) -> Array:
    is_given = values != blank
    if is_given.all():
        return values
    return values[np.maximum.accumulate(np.arange(len(values), dtype=np.int32) * is_given)]
