"""CSV and its relatives: finding the separator, and rows that survive a stray quote."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hazari._batch.read.chunks import Entry
from hazari._batch.read.find_columns import AmbiguousError
from hazari._batch.read.lines import is_readable
from hazari._batch.read.rows import Plan, Row, plan_table, table_entries
from hazari._batch.spreadsheet_guard import unguarded
from hazari._game.card_text import count_cards
from hazari._game.loose import NEARLY_A_HAND

Line = tuple[int, str]

_SEPARATORS = "\t,;|"
_DECLARED = re.compile(r'"?sep=([^"])"?[\s,;]*', re.IGNORECASE)
_MOST_LINES_IN_A_ROW = 100


def plan_delimited(sample: Sequence[Line], chosen: Sequence[str]) -> tuple[str, Plan] | None:
    """The separator and plan that read most of a sample. None if it reads as well as plain text."""
    separators, skipped = _SEPARATORS, 0
    if declared := _DECLARED.fullmatch(sample[0][1]):
        separators, skipped, sample = declared[1], sample[0][0], sample[1:]
    readings, doubts = [], []
    for separator in separators:
        rows = list(_split_rows(sample, separator))
        split = [row for row in rows if not isinstance(row, Entry)]
        try:
            if plan := plan_table(split, chosen):
                good = {
                    each.line
                    for each in table_entries(plan, rows)
                    if not each.error and is_readable(each.text)
                }
                merit = len(good), plan.header_line > 0, max(len(cells) for _, cells in split)
                readings.append((merit, separator, plan))
        except AmbiguousError as doubt:
            doubts.append((sum(len(cells) for _, cells in split), doubt))
    as_text = 0 if chosen or declared else sum(is_readable(text) for _, text in sample)
    (good_rows, headed, _), separator, plan = max(
        readings, key=lambda each: each[0], default=((0, False, 0), "", None)
    )
    if doubts and not good_rows and not as_text:
        raise max(doubts, key=lambda each: each[0])[1]
    if plan is None:
        return None
    # Cells of 3, 3, 3 and 4 cards are an arrangement, though they would also read as a hand.
    grouped = plan.layout.kind == "groups" and separator != "|" and good_rows >= as_text
    if headed or chosen or declared or grouped or good_rows > as_text:
        return separator, Plan(plan.layout, max(plan.header_line, skipped), plan.notes)
    return None


def delimited_entries(lines: Iterable[Line], separator: str, plan: Plan) -> Iterator[Entry]:
    rows = _split_rows(lines, separator)
    if plan.layout.is_own_output:
        rows = (
            row if isinstance(row, Entry) else (row[0], [*map(unguarded, row[1])]) for row in rows
        )
    return table_entries(plan, rows)


def _split_rows(lines: Iterable[Line], separator: str) -> Iterator[Row | Entry]:
    """A quoted cell may span lines. If its quote is never closed, only its own line is bad."""
    source, ahead = iter(lines), deque[Line]()
    while line := ahead.popleft() if ahead else next(source, None):
        number, text = line
        if '"' not in text:
            yield number, text.split(separator)
            continue
        cells, used = _quoted_row([text], separator)
        if cells is None:
            ahead.extend(islice(source, _MOST_LINES_IN_A_ROW - len(ahead)))
            cells, used = _quoted_row([text, *(later for _, later in ahead)], separator)
        if cells is None or (used > 1 and _swallows_a_row(cells, separator)):
            yield Entry(number, None, text, error="a quote is not closed, or a cell is too long")
            continue
        for _ in range(used - 1):
            ahead.popleft()
        yield number, cells


def _quoted_row(lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    """The first row's cells, or None if it does not end within the lines; and the lines it took.

    Padding after a closing quote is forgiven on one line. Over several it means that a stray quote
    has met the opening quote of a later cell.
    """
    reader = csv.reader(
        (f"{line}\n" for line in (*lines, "")),
        delimiter=separator,
        skipinitialspace=True,
        strict=len(lines) > 1,
    )
    try:
        cells = next(reader)
    except csv.Error:
        return None, 0
    return (cells if reader.line_num <= len(lines) else None), reader.line_num


def _swallows_a_row(cells: list[str], separator: str) -> bool:
    """Is a line inside a cell really a row, which a stray quote ran over?"""
    inside = (line for cell in cells for line in cell.split("\n")[1:] if separator in line)
    return any(count_cards(line.replace(separator, " ")) >= NEARLY_A_HAND for line in inside)
