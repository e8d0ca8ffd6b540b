"""Rows of cells, from any kind of table, as entries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hazari._batch.chunks import Entry, deal_entries
from hazari._batch.layout import Cells, Layout, find_layout, names_columns
from hazari._batch.lines import count_cards, is_blank, is_comment
from hazari._cards import HAND_SIZE
from hazari._errors import HazariError
from hazari._parse import read_cards

SAMPLE_ROWS = 100

Row = tuple[int, Cells]  # its line, and its cells


@dataclass(frozen=True)
class Plan:
    """How to read a table."""

    layout: Layout
    header_line: int  # 0 without a header
    notes: tuple[str, ...]  # whatever was assumed or passed over, for the summary


def is_empty(cells: Cells) -> bool:
    return all(map(is_blank, cells))


def plan_table(sample: Sequence[Row], chosen: Sequence[str]) -> Plan | None:
    """From the first rows that are not empty. Only lines above a header can be a title."""
    header = _header_place(sample, chosen)
    if header is None:
        layout = find_layout(None, [cells for _, cells in sample], chosen)
        return Plan(layout, 0, (f"no header: read the {layout}",)) if layout else None
    line, names = sample[header]
    layout = find_layout(names, [cells for _, cells in sample[header + 1 :]], chosen)
    notes = [f"passed over the title above the header on line {line}"] * (header > 0)
    if not names_columns(names, chosen):
        notes.append(f"took line {line} for a header, and read the {layout}")
    return Plan(layout, line, tuple(notes)) if layout else None


def _header_place(sample: Sequence[Row], chosen: Sequence[str]) -> int | None:
    known, first_data = None, len(sample)
    for place, (_, cells) in enumerate(sample):
        if names_columns(cells, chosen):
            known = place
        elif sum(map(count_cards, cells)) >= HAND_SIZE // 2:
            first_data = place
            break
    if known is not None or not 0 < first_data < len(sample):
        return known
    # Unknown names are a header if they stand over the data and could not be a bad row of it.
    above, below = (
        [cell for cell in sample[place][1] if cell.strip()]
        for place in (first_data - 1, first_data)
    )
    wordy = len(above) >= HAND_SIZE or not any(cell.strip().isdecimal() for cell in above)
    fits = len(above) >= max(2, len(below) - 1) and not any(map(count_cards, above))
    return first_data - 1 if wordy and fits else None


def table_entries(plan: Plan, rows: Iterable[Row | Entry]) -> Iterator[Entry]:
    """An entry among the rows is one that its reader found bad, and passes through."""
    entries = _entries(plan, rows)
    return with_whole_deals(entries) if plan.layout.is_own_output else entries


def _entries(plan: Plan, rows: Iterable[Row | Entry]) -> Iterator[Entry]:
    for row in rows:
        if row[0] <= plan.header_line:
            continue
        if isinstance(row, Entry):
            yield row
        elif not is_empty(row[1]) and (any(row[1][1:]) or not is_comment(row[1][0])):
            yield from row_entries(plan.layout, *row)


def row_entries(layout: Layout, line: int, cells: Cells) -> list[Entry]:
    def cell(column: int | None) -> str:
        return cells[column] if column is not None and column < len(cells) else ""

    name, parts = cell(layout.id).strip() or None, [cell(column) for column in layout.columns]
    beyond = cells[len(layout.names) or max(layout.columns) + 1 :]
    if beyond and any(map(count_cards, beyond)) and (layout.names or layout.kind == "cards"):
        if layout.kind == "hand" and layout.columns[0] == len(layout.names) - 1:
            parts += beyond  # a last column whose commas were not quoted
        else:
            return [
                Entry(line, name, " ".join(cells), error="there are cards beyond the last column")
            ]
    if layout.kind == "seats":
        return deal_entries(line, name, parts)
    if layout.kind == "groups":
        entry = _arranged(Entry(line, name, "|".join(parts)), cell(layout.dealt))
    else:
        entry = Entry(line, name, " ".join(parts))
    if layout.is_own_output:
        seat, error = (cell(layout.names.index(column)).strip() for column in ("seat", "error"))
        seated = int(seat[0]) if seat.removesuffix(".0") in ("1", "2", "3", "4") else 0
        entry = entry._replace(seat=seated, error=error or entry.error)
    return [entry]


def _arranged(entry: Entry, dealt: str) -> Entry:
    """Groups, checked against the hand beside them; or that hand, if the groups are empty."""
    if is_blank(entry.text):
        return entry._replace(text=dealt)
    if not dealt.strip() or sorted(dealt.split()) == sorted(entry.text.replace("|", " ").split()):
        return entry
    try:
        if sorted(read_cards(dealt)) == sorted(read_cards(entry.text)):
            return entry
        return entry._replace(error="the groups do not hold the same cards as the hand")
    except HazariError as error:
        return entry._replace(error=str(error))


def with_whole_deals(entries: Iterable[Entry]) -> Iterator[Entry]:
    """In our own output a deal is four rows in seat order. Rows filtered out of one stand alone."""
    deal: list[Entry] = []
    for entry in entries:
        if entry.seat != len(deal) + 1 or (deal and entry.id != deal[0].id):
            yield from (each._replace(seat=0) for each in deal)
            deal = []
        if entry.seat == len(deal) + 1:
            deal.append(entry)
        else:
            yield entry._replace(seat=0)
        if len(deal) == 4:
            yield from deal
            deal = []
    yield from (each._replace(seat=0) for each in deal)
