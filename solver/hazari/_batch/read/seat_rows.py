"""Deals that are written a row a seat."""

from collections.abc import Callable, Iterable, Iterator

from hazari._batch.read.chunks import Columns, Entry
from hazari._batch.read.headers import COMPASS, plain_name
from hazari._game.spelling import TO_PLAIN
from hazari._game.wording import counted

Note = Callable[[str], None]

# Until `with_whole_deals` has seen them, these stand for a seat that cannot join a deal.
UNKNOWN_SEAT, WITHOUT_ID = -1, -2

_SEATS = {
    stem + name: seat
    for names in ("1234", "nesw", COMPASS)
    for seat, name in enumerate(names, 1)
    for stem in ("", "seat")
}
_REASONS = {
    UNKNOWN_SEAT: "a seat must be 1 to 4, or N, E, S or W",
    WITHOUT_ID: "there is no id to say which rows make a deal",
}
_NOT_FOUR = "a deal is four rows together, with one id and each seat once"


def seat_in(cell: str) -> int:
    name = plain_name(cell.strip().removesuffix(".0").translate(TO_PLAIN))
    return _SEATS.get(name, UNKNOWN_SEAT) if name else 0


def with_whole_deals(
    rows: Iterable[list[Entry] | Columns], note: Note
) -> Iterator[Entry | Columns]:
    """From each row's entries. A row that gives a seat but is in no whole deal stands alone."""
    deal: list[Entry] = []
    alone: dict[str, tuple[int, int]] = {}  # by reason: the first line, and how many rows

    def standing_alone(entries: list[Entry]) -> Iterator[Entry]:
        for entry in entries:
            reason = _REASONS.get(entry.seat, _NOT_FOUR)
            first, count = alone.get(reason, (entry.line, 0))
            alone[reason] = first, count + 1
            yield entry._replace(seat=0)

    for row in rows:
        seated = row[0] if isinstance(row, list) and len(row) == 1 and row[0].seat else None
        if deal and not (seated and _joins(seated, deal)):
            yield from standing_alone(deal)
            deal = []
        if seated is None:
            yield from row if isinstance(row, list) else [row]
        elif seated.seat < 0:
            yield from standing_alone([seated])
        elif len(deal := [*deal, seated]) == 4:
            yield from deal
            deal = []
    yield from standing_alone(deal)
    for reason, (first, count) in alone.items():
        note(f"did not referee {counted(count, 'row')} with a seat, from line {first}, as {reason}")


def _joins(entry: Entry, deal: list[Entry]) -> bool:
    is_free = entry.seat > 0 and all(entry.seat != each.seat for each in deal)
    return is_free and entry.id == deal[0].id
