"""The result as a workbook: its rows, and any players and matches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from hazari._batch.judge.results import MatchResult
from hazari._batch.judge.summary import ClubSummary, Summary

_LUCK_FIELDS = ("card_luck", "loss", "others_mistakes", "table_luck", "over_par")
_SKILL_FIELDS = ("loss_a_hand", "best_share")
_PLAYER_FIELDS = ("name", "hands", "tricks", "points", "matches_won", *_SKILL_FIELDS, *_LUCK_FIELDS)
_MATCH_FIELDS = ("match", "player", "points", "outcome", "deals", "missed_deals", "source", "line")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS = {"hand": 42, "error": 40, "outcome": 30, "name": 20, "player": 20}  # in characters


def write_workbook(
    tables: Iterable[pa.Table], schema: pa.Schema, summary: Summary, stream: IO[bytes]
) -> None:
    book = openpyxl.Workbook(write_only=True)
    rows = (row for table in tables for row in zip(*table.to_pydict().values(), strict=True))
    _add_sheet(book, "Rows", schema.names, rows)
    if isinstance(summary, ClubSummary):
        players = ([getattr(player, name) for name in _PLAYER_FIELDS] for player in summary.players)
        _add_sheet(book, "Players", _PLAYER_FIELDS, players)
        _add_sheet(book, "Matches", _MATCH_FIELDS, _match_rows(summary.matches))
    book.save(stream)


def _match_rows(matches: Sequence[MatchResult]) -> Iterator[Sequence[object]]:
    for number, match in enumerate(matches, 1):
        about = match.outcome, match.deals, match.missed_deals, match.source, match.line
        yield from ((number, *score, *about) for score in match.from_first)


def _add_sheet(
    book: Any, title: str, names: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, name in enumerate(names, 1):
        width = _WIDTHS.get(
            name, max(len(name) + 3, 14 if name.startswith(("group", "type")) else 8)
        )
        sheet.column_dimensions[get_column_letter(number)].width = width
    header = [_as_text(sheet, name) for name in names]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([_as_text(sheet, value) if _is_risky(value) else value for value in row])


def _is_risky(value: object) -> bool:
    """Would openpyxl take it for a formula or an error, or fail to store it as it is?"""
    return isinstance(value, str) and (
        value[:1] in "=#" or "_x" in value or not value.isprintable()
    )


def _as_text(sheet: Any, text: Any) -> Any:
    """A workbook spells a control character as _x001B_, and so has to escape any such spelling."""
    cell = WriteOnlyCell(sheet, _UNSTORABLE.sub(lambda odd: f"_x{ord(odd[0]):04X}_", text))
    cell.data_type = "s"
    return cell
