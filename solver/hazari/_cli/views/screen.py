"""Drawing on a console: cards, tables and text, in whatever it can show."""

import os
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TextIO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from hazari._game.wording import face, is_red
from hazari._results import Group, PlayedGroup

WIDTH = 80
_FANCY = "♠♥♦♣╭╮╰╯─│±"


class Screen:
    """No string is ever read as markup, so users' text cannot style or link anything."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stdout
        self._console = Console(file=self._stream, markup=False, highlight=False, emoji=False)
        self._styled = self._stream.isatty() and not os.environ.get("NO_COLOR")
        self._console.width = min(self._console.width, WIDTH) if self._stream.isatty() else WIDTH
        encoding = self._console.encoding
        self._fancy = _FANCY.encode(encoding, "ignore").decode(encoding) == _FANCY

    def say(self, *parts: RenderableType, style: str = "") -> None:
        for part in parts:
            drawn = self.text(part, style) if isinstance(part, str) else part
            if self._styled:
                self._console.print(drawn)
            else:
                for line in self._console.render_lines(drawn, pad=False):
                    print("".join(piece.text for piece in line).rstrip(), file=self._stream)

    def text(self, text: str, style: str = "") -> Text:
        return Text(text if self._fancy else text.replace("±", "+-"), style)

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[str | Text]], right: int = 99
    ) -> Table:
        """Plain columns. Those from `right` on hold figures, and line up on the right."""
        table = Table(box=None, pad_edge=False, show_header=any(header), header_style="bold")
        for index, title in enumerate(header):
            table.add_column(title, justify="right" if index >= right else "left", overflow="fold")
        for row in rows:
            table.add_row(*(self.text(cell) if isinstance(cell, str) else cell for cell in row))
        return table

    def face(self, card: str) -> str:
        return face(card, self._fancy)

    def cards(self, cards: Sequence[str], marked: Collection[str] = ()) -> Text:
        """Cards on one line, with a spare in brackets and a star on those `marked`."""
        line = Text()
        for place, card in enumerate(cards):
            label, style = self.face(card), "red" if is_red(card) else ""
            if card in marked:
                label, style = f"{label}*", f"{style} bold underline"
            if place:
                line.append(" ")
            line.append(f"({label})" if place == 3 else label, style)
        return line

    def hand(self, cards: Sequence[str]) -> Text:
        return Text(" ").join(self.cards([card]) for card in cards)

    def arrangement(
        self, groups: Iterable[Group | PlayedGroup], marked: Collection[str] = ()
    ) -> Text:
        return Text(" | ").join(self.cards(group.cards, marked) for group in groups)

    def big_cards(self, cards: Sequence[str]) -> list[Text]:
        """Cards drawn three lines high, in red or black on white."""
        top, side, bottom = ("╭───╮", "│", "╰───╯") if self._fancy else ("+---+", "|", "+---+")
        faces = Text()
        for card in cards:
            ink = "color(160)" if is_red(card) else "color(16)"
            label = f"{self.face(card):<3}"
            faces.append(side).append(label, f"{ink} on color(231)").append(side)
        return [Text(top * len(cards)), faces, Text(bottom * len(cards))]
