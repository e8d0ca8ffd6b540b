"""Rows of cells, from any kind of table, as entries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hazari._batch.read.chunks import Columns, Entry, deal_entries
from hazari._batch.read.find_columns import Cells, Layout, find_layout, names_columns
from hazari._batch.read.lines import is_comment
from hazari._batch.read.seat_rows import WITHOUT_ID, Note, seat_in, with_whole_deals
from hazari._errors import HazariError
from hazari._game.card_text import MAX_TEXT, count_cards, is_blank
from hazari._game.cards import HAND_SIZE
from hazari._game.deals import hands_in, in_four_parts
from hazari._game.parse import read_cards

SAMPLE_ROWS = 100

Row = tuple[int, Cells]  # its line, and its cells


@dataclass(frozen=True)
class Plan:
    """How to read a table."""

    layout: Layout
    header_line: int  # 0 without a header
    notes: tuple[str, ...]  # whatever was assumed or passed over, for the summary


def is_empty(cells: Cells) -> bool:
    return all(map(is_blank, filter(None, cells)))


def plan_table(sample: Sequence[Row], chosen: Sequence[str]) -> Plan | None:
    """From the first rows that are not empty. Only lines above a header can be a title."""
    rows = [cells for _, cells in sample]
    first_data = next(
        (place for place, cells in enumerate(rows) if _is_data(cells, chosen)), len(rows)
    )
    known = [place for place in range(first_data) if names_columns(rows[place], chosen)]
    # A title may be a known name too. The header is the widest row whose names fit what is below.
    for place in sorted(known, key=lambda place: (-_width(rows[place]), -place)):
        plan = _plan_under(sample, place, chosen)
        if plan and (not plan.layout.guessed or plan.layout.dealt is not None):
            return plan
    if 0 < first_data < len(rows) and _could_head(rows[first_data - 1], rows[first_data]):
        return _plan_under(sample, first_data - 1, chosen)
    if known:
        return _plan_under(sample, known[-1], chosen)
    layout = find_layout((), rows, chosen)
    return Plan(layout, 0, ("found no header", *layout.notes)) if layout else None


def _plan_under(sample: Sequence[Row], header: int, chosen: Sequence[str]) -> Plan | None:
    line, names = sample[header]
    layout = find_layout(names, [cells for _, cells in sample[header + 1 :]], chosen)
    notes = [f"passed over the title above the header on line {line}"] if header else []
    if not names_columns(names, chosen):
        notes.append(f"took line {line} for a header")
    return Plan(layout, line, (*notes, *layout.notes)) if layout else None


def _is_data(cells: Cells, chosen: Sequence[str]) -> bool:
    # The names c2 to c10 would pass for clubs.
    named = names_columns(cells, chosen) and max(map(count_cards, cells)) <= 1
    return not named and sum(map(count_cards, cells)) >= HAND_SIZE // 2


def _width(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _could_head(above: Cells, below: Cells) -> bool:
    """Unknown names are a header if they stand over the data and do not look like a bad row."""
    wordy = _width(above) >= HAND_SIZE or not any(cell.strip().isdecimal() for cell in above)
    return wordy and _width(above) >= max(2, _width(below) - 1) and not any(map(count_cards, above))


def table_entries(
    plan: Plan, rows: Iterable[Row | Entry | Columns], note: Note
) -> Iterator[Entry | Columns]:
    """Entries among the rows are those that their reader has dealt with, and pass through."""
    return with_whole_deals(_entries(plan, rows), note)


def _entries(plan: Plan, rows: Iterable[Row | Entry | Columns]) -> Iterator[list[Entry] | Columns]:
    for row in rows:
        if isinstance(row, Columns):
            yield row
        elif row[0] <= plan.header_line:
            continue
        elif isinstance(row, Entry):
            yield [row]
        elif not is_empty(row[1]) and (len(row[1]) > 1 or not is_comment(row[1][0])):
            yield row_entries(plan.layout, *row)


def row_entries(layout: Layout, line: int, cells: Cells) -> list[Entry]:
    def cell(column: int | None) -> str:
        return cells[column] if column is not None and column < len(cells) else ""

    name, parts = cell(layout.id).strip() or None, [cell(column) for column in layout.columns]
    beyond = cells[len(layout.names) or max(layout.columns) + 1 :]
    if (layout.names or layout.kind == "cards") and any(map(count_cards, filter(None, beyond))):
        if layout.kind == "hand" and layout.columns[0] == len(layout.names) - 1:
            parts += beyond  # a last column whose commas were not quoted
        else:
            return [
                Entry(line, name, " ".join(cells), error="there are cards beyond the last column")
            ]
    if layout.kind == "seats":
        if len(parts) != 4:
            error = f"a deal has 4 hands, not {len(parts)}"
            return [Entry(line, name, " / ".join(parts), error=error)]
        return deal_entries(line, name, parts)
    if layout.kind == "groups":
        entry = _arranged(Entry(line, name, "|".join(parts)), cell(layout.dealt))
    else:
        entry = Entry(line, name, " ".join(parts))
    if "seat" in layout.names and (seat := seat_in(cell(layout.names.index("seat")))):
        entry = entry._replace(seat=seat if name or layout.is_own_output else WITHOUT_ID)
    return [entry]


def _arranged(entry: Entry, dealt: str) -> Entry:
    """Groups, checked against the hand beside them; or that hand, if the groups are empty."""
    if len(entry.text) > MAX_TEXT:
        return entry
    if is_blank(entry.text):
        return entry._replace(text=dealt)
    if "|" not in entry.text:
        entry = entry._replace(text="|".join(in_four_parts(entry.text) or [entry.text]))
    if "|" not in entry.text:
        return entry._replace(error="an arrangement is four groups with | between them")
    if not dealt.strip() or sorted(dealt.split()) == sorted(entry.text.replace("|", " ").split()):
        return entry
    try:
        if _cards_in(dealt) == _cards_in(entry.text):
            return entry
        return entry._replace(error="the groups do not hold the same cards as the hand")
    except HazariError as error:
        return entry._replace(error=str(error))


def _cards_in(text: str) -> list[list[int]]:
    return [sorted(read_cards(hand)) for hand in hands_in(text)]
