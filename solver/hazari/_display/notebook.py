"""Results as cards in a notebook. Styles are inline, and suit a light or a dark page."""

from collections.abc import Collection, Iterable
from html import escape

from hazari._display import words
from hazari._game.wording import face, is_red
from hazari._records import Arrangement, Group, ReviewData, SolutionData

_CARD = (
    "display:inline-block;min-width:2.1em;margin:1px;padding:.5em .1em;text-align:center;"
    "font-weight:600;border:1px solid #888;border-radius:4px;"
)
_CELL = "text-align:left;vertical-align:top;white-space:nowrap;padding:.3em .6em"
_HEADER = ("", "Trick 1", "Trick 2", "Trick 3", "Trick 4", "Expect")


def solution_html(solution: SolutionData) -> str:
    rows = [
        _row("Best" if not place else "Next" if solution.ranked else "Other plan", arrangement)
        for place, arrangement in enumerate(solution.arrangements)
    ]
    sentences = words.against_par(solution) + words.why(solution, face) + words.close_call(solution)
    return _page(solution, words.headline(solution), sentences, rows, "")


def review_html(review: ReviewData) -> str:
    yours, other = review.yours, review.against
    best = words.best_beside(yours, review.best) if yours else review.best
    moved = words.moves(yours, other or best) if yours else frozenset()
    shown = [
        ("Yours", yours, moved),
        ("Other", other, moved),
        ("Best", best, () if other else moved),
    ]
    rows = [_row(name, arrangement, marked) for name, arrangement, marked in shown if arrangement]
    legend = "A shaded card changes group. " if moved else ""
    return _page(review, words.verdict(review), words.comparison(review), rows, legend)


def _page(
    result: SolutionData | ReviewData,
    title: str,
    sentences: list[str],
    rows: list[str],
    legend: str,
) -> str:
    margins = "± is a 95% margin. " if result.samples else ""
    notes = f"{legend}The card in brackets is the spare. {margins}{' '.join(words.method(result))}"
    return (
        f"<div><p><b>{escape(title)}</b><br>{escape(' '.join(sentences))}</p>"
        f"<table>{_cells('th', _HEADER)}{''.join(rows)}</table>"
        f"<p><small>{escape(notes)}</small></p></div>"
    )


def _row(name: str, arrangement: Arrangement, marked: Collection[str] = ()) -> str:
    groups = (_group(group, marked) for group in arrangement.groups)
    expected = f"{words.tricks_of(arrangement)} tricks<br>{words.points_of(arrangement)} points"
    return _cells("td", [f"<b>{name}</b>", *groups, expected])


def _cells(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="{_CELL}">{cell}</{tag}>' for cell in cells) + "</tr>"


def _group(group: Group, marked: Collection[str]) -> str:
    cards = [_card(card, card in marked) for card in group.cards]
    spare = "".join(f" ({card})" for card in cards[3:])
    odds = escape(f"{group.type}, wins {words.win_of(group)}")
    return f"{''.join(cards[:3])}{spare}<br><small>{odds}</small>"


def _card(card: str, moved: bool) -> str:
    ink = "#c00" if is_red(card) else "#111"
    paper = "#ffefb8;box-shadow:inset 0 -4px #b97d00" if moved else "#fff"
    return f'<span style="{_CARD}color:{ink};background:{paper}">{escape(face(card))}</span>'
