"""The cards in a column of text: how many each cell holds, and which hands they are.

The compiled reader takes the clean cells, and Python sees only those that it leaves.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hazari._batch.cells.numbering import Numbering, with_card_names, with_help_on_numbers
from hazari._batch.cells.spelling import Spelling
from hazari._batch.cells.texts import Texts, bytes_and_offsets, each_distinct, is_filled, matching
from hazari._errors import HazariError
from hazari._game.card_text import SIGN_OF_CARDS, count_cards
from hazari._game.cards import EVERY_SUIT, HAND_SIZE, VALUES, cards_of, mask_of, text_of
from hazari._game.deals import hands_in, in_four_parts
from hazari._game.parse import holding_in
from hazari._kernels.data import Array
from hazari._kernels.text.scan import UNCOUNTED, scan_texts

HALF_A_HAND = HAND_SIZE // 2  # A row with so many cards was meant to hold a hand.
_ACES = EVERY_SUIT << VALUES.index("A")
_NO_CARDS = [0, 0, 0, 0]
_JSON_OBJECTS = re.compile(r'[\s\[]*\{\s*"[^"]*"\s*:')


def card_counts(texts: Texts, numbering: Numbering) -> Array:
    """How many cards can be made out in each text."""
    return np.asarray(counts_by_column([texts], numbering)[0])


def counts_by_column(columns: Sequence[Texts], numbering: Numbering) -> Array:
    """The same by column and row. Arrow compiles a pattern at each use, so all share one use."""
    if numbering:
        named, count = with_card_names(pa.concat_arrays(columns), numbering), len(columns[0])
        columns = [named.slice(place * count, count) for place in range(len(columns))]
    counts = np.array([scan_texts(*bytes_and_offsets(texts)).cards for texts in columns])
    is_left = counts == UNCOUNTED
    if is_left.any():
        pairs = zip(columns, is_left, strict=True)
        left = pa.concat_arrays([texts.filter(rows) for texts, rows in pairs if rows.any()])
        found, has_signs = np.zeros(len(left), int), matching(left, SIGN_OF_CARDS)
        found[has_signs] = each_distinct(count_cards, left.filter(has_signs))
        counts[is_left] = found
    return counts


class Fault(NamedTuple):
    text: str  # what the input has in the place of a hand
    cause: str


class Holdings(NamedTuple):
    """The hands in some texts, in order. An empty text gives a hand with no cards and no fault."""

    sizes: Array  # by text: how many hands it gives, which is 1 or 4
    groups: Array  # (n, 4) masks: the groups, or the hand and three zeros, or zeros if it is bad
    faults: dict[int, Fault]  # by hand


class CardReader:
    """Reads one table's cards. `all_texts` gives those not yet read, and may give the others."""

    def __init__(
        self,
        numbering: Numbering,
        all_texts: Callable[[], Iterable[Texts]],
        note: Callable[[str], None],
    ) -> None:
        self._numbering, self._note = numbering, note
        self._all_texts = all_texts
        self._spelling = Spelling(self._each_text, note)
        self._has_cut_a_pack = False

    def _each_text(self) -> Iterator[str]:
        """Clean texts show nothing but which cards there are, so one stands for them all."""
        for texts in self._all_texts():
            texts = with_card_names(texts, self._numbering)
            clean, sizes, _ = scan_texts(*bytes_and_offsets(texts))
            yield text_of(cards_of(int(np.bitwise_or.reduce(clean, axis=None))))
            yield from texts.filter(sizes == 0).to_pylist()

    def read(self, texts: Texts, lines: Array, are_groups: bool = False) -> Holdings:
        """If the texts `are_groups`, one that is a plain hand is bad."""
        texts = with_card_names(texts, self._numbering)
        clean, sizes, _ = scan_texts(*bytes_and_offsets(texts))
        self._spelling.has_an_ace = self._spelling.has_an_ace or bool((clean & _ACES).any())
        if are_groups:
            sources = np.repeat(np.arange(len(sizes)), sizes)
            sizes[sources[(clean[:, 1] == 0) & (sizes[sources] == 1)]] = 0
            clean = clean[sizes[sources] > 0]
        if sizes.all():
            return Holdings(sizes, clean, {})
        left = np.flatnonzero((sizes == 0) & is_filled(texts))
        cells = zip(texts.take(left).to_pylist(), lines[left].tolist(), strict=True)
        found = [self._read_forgivingly(text, line, are_groups) for text, line in cells]
        return _merged(Holdings(sizes, clean, {}), left, found)

    def _read_forgivingly(self, text: str, line: int, is_groups: bool) -> list[list[int] | Fault]:
        text = text.removesuffix("\n")
        try:
            if (hands := self._spelling.hands_in(text)) is None:
                hands = hands_in(text)
                if not self._has_cut_a_pack:
                    self._note(f"cut 52 cards in a row into four hands, first on line {line}")
                self._has_cut_a_pack = True
        except HazariError as error:
            return [Fault(text, str(error))]
        return [self._read_hand(hand, is_groups and len(hands) == 1) for hand in hands]

    def _read_hand(self, text: str, is_groups: bool) -> list[int] | Fault:
        if is_groups and "|" not in text:
            text = "|".join(in_four_parts(text) or [text])
        try:
            groups = [*map(mask_of, holding_in(text))]
        except HazariError as error:
            if _JSON_OBJECTS.match(text):
                return Fault(text, "the cell holds JSON objects: save the file as JSON Lines")
            return Fault(text, with_help_on_numbers(str(error), [text]))
        if is_groups and len(groups) == 1:
            return Fault(text, "an arrangement is four groups with | between them")
        if sum(groups) & _ACES:
            self._spelling.has_an_ace = True
        return [*groups, 0, 0, 0][:4]


def _merged(clean: Holdings, left: Array, found: list[list[list[int] | Fault]]) -> Holdings:
    """Put in what was `found` in the texts that the compiled reader `left`."""
    sizes, is_left = np.maximum(clean.sizes, 1), np.zeros(len(clean.sizes), bool)
    sizes[left], is_left[left] = [*map(len, found)], True
    rows, hands = np.flatnonzero(is_left.repeat(sizes)), [hand for cell in found for hand in cell]
    groups = np.zeros((sizes.sum(), 4), np.int64)
    groups[(clean.sizes > 0).repeat(sizes)] = clean.groups
    if hands:
        groups[rows] = [_NO_CARDS if isinstance(hand, Fault) else hand for hand in hands]
    by_row = zip(rows.tolist(), hands, strict=True)
    return Holdings(sizes, groups, {row: hand for row, hand in by_row if isinstance(hand, Fault)})
