"""Finding a table's header and layout from its first rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from hazari._batch.read.find_columns import Cells, find_layout, names_columns
from hazari._batch.read.layout import Layout
from hazari._game.card_text import count_cards
from hazari._game.cards import HAND_SIZE

SAMPLE_ROWS = 100

Row = tuple[int, Cells]  # its line, and its cells


@dataclass(frozen=True)
class Plan:
    """How to read a table."""

    layout: Layout
    header_line: int  # 0 without a header
    notes: tuple[str, ...]  # whatever was assumed or passed over, for the summary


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
