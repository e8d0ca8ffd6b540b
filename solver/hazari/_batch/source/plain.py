"""Plain text, with a hand or a deal on each line. It alone is read as it comes."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from hazari._batch.cells.cards import card_counts
from hazari._batch.cells.numbering import ABOUT_NUMBERS, Numbering, holds_numbers
from hazari._batch.cells.texts import Texts, each_distinct, strings
from hazari._batch.source.table import Batch, Cells, Rows, Table, Tables
from hazari._batch.source.text import Passage
from hazari._errors import HazariError, quoted
from hazari._game.card_text import (
    LOST_SIGNS,
    NEARLY_A_HAND,
    count_cards,
    has_lost_its_signs,
    is_blank,
)
from hazari._kernels.data import Array

# A line that starts with one of these bytes is neither empty nor a comment.
_STARTS_A_CARD = np.isin(np.arange(256), [*range(48, 58), *range(65, 91), *range(97, 123)])
_SIGN = np.frombuffer("♠".encode()[:2], np.uint8)  # All the suits' signs start so.
_MANY_LINES = 100


def is_comment(text: str) -> bool:
    """A line that starts with # but holds a hand is a row, or it would vanish unnoticed."""
    return text.lstrip().startswith("#") and count_cards(text) < NEARLY_A_HAND


class PlainText(Table):
    """A table of one column, whose batches can be gone through only once."""

    def __init__(self, passages: Iterator[Passage], tables: Tables) -> None:
        super().__init__(tables.spool, tables.hints, [""])
        self._coming, self._current = map(_lines_of, passages), strings([])

    def batches(self) -> Iterator[Batch]:
        while found := next(self._coming, None):
            lines, self._current = found
            if len(lines):
                cells = Cells(lambda _: found[1], len(lines))
                yield Batch(Rows.on_lines(lines), np.ones(len(lines), bool), cells)

    def from_here(self) -> Iterator[Texts]:
        """The batch in hand and all the later ones, which are put aside to come in their turn."""
        tickets = [*map(self._spool.put, self._coming)]
        self._coming = map(self._spool.get, tickets)
        yield self._current
        yield from (texts for _, texts in map(self._spool.get, tickets))


def _lines_of(passage: Passage) -> tuple[Array, Texts]:
    """The numbers and texts of the lines that are neither empty nor comments."""
    data, starts = np.frombuffer(passage.data + b"\n", np.uint8), passage.bounds[:-1]
    is_kept = _STARTS_A_CARD[data[starts]]
    if is_kept.all():
        return passage.numbers, passage.texts
    is_kept |= (data[starts] == _SIGN[0]) & (data[starts + 1] == _SIGN[1])
    others = passage.texts.filter(~is_kept)
    is_kept[~is_kept] = each_distinct(lambda text: not (is_blank(text) or is_comment(text)), others)
    return passage.numbers[is_kept], passage.texts.filter(is_kept)


def check_plain_text(lines: Sequence[str], numbering: Numbering) -> None:
    """Refuse a text whose first lines show that it is something else."""
    counts = card_counts(strings(lines), numbering).tolist()
    if _is_a_diagram(lines, counts):
        raise HazariError(
            "it draws each deal as a compass diagram, with West and East on one line: "
            "write a deal on one line, as North / East / South / West"
        )
    if any(counts):
        return
    refusal = f"it holds no cards; it starts {quoted(lines[0])}"
    if 2 * sum(map(holds_numbers, lines)) >= len(lines):
        raise HazariError(f"{refusal}: {ABOUT_NUMBERS}")
    if len(lines) < _MANY_LINES:  # In a long text, some may yet come.
        is_lost = any(map(has_lost_its_signs, lines))
        raise HazariError(f"{refusal}: {LOST_SIGNS}" if is_lost else refusal)


def _is_a_diagram(lines: Sequence[str], counts: Sequence[int]) -> bool:
    """Is there a line of two hands or two suits far apart, between lines that are set in?"""
    is_set_in = [line.startswith(("    ", "\t")) for line in lines]
    return any(
        is_set_in[at - 1] and not is_set_in[at] and any(is_set_in[at + 1 : at + 5])
        for at in range(1, len(lines))
        if 0 < counts[at] <= 26 and counts[at] != 13 and re.search(r"\S(?: {4,}|\t+)\S", lines[at])
    )
