"""How a showdown looks. It is printed plainly, since importing rich would delay the answer."""

import sys

from hazari._game.cards import NAMES, VALUES
from hazari._game.house_rules import in_words
from hazari._game.rules import Rules, type_of
from hazari._game.showdown import RankedGroup, Showdown
from hazari._game.wording import SUIT_SIGNS, face, listed

_A23 = [12, 1, 0]
_A23_PLACES = {"second": "second only to A-K-Q", "top": "the highest", "bottom": "the lowest"}
_PAIR_CARDS = ("pair", "pair", "odd card")
_LOOSE_CARDS = ("top card", "middle card", "bottom card")


def show_showdown(showdown: Showdown, rules: Rules) -> None:
    cards = [_faces(group) for group in showdown.groups]
    numbers, width = len(str(len(cards))), max(map(len, cards))
    for number, (text, group) in enumerate(zip(cards, showdown.groups, strict=True), 1):
        print(f"{number:>{numbers}}  {text:<{width}}  {type_of(group.rank)}, rank {group.rank}")
    if len(cards) > 1:
        print(f"\nGroup {showdown.order[0] + 1} wins: {_reason(showdown, rules)}.")
    if repeated := [_face(card) for card in showdown.repeated]:
        print(f"These groups cannot meet in one deal, as they share {listed(repeated)}.")
    if unusual := in_words(rules):
        print(f"House rules: {', '.join(unusual)}.")


def _reason(showdown: Showdown, rules: Rules) -> str:
    """Why the winner beats the best of the others."""
    winner, second = (showdown.groups[number] for number in showdown.order[:2])
    rival, kind = f"group {showdown.order[1] + 1}", type_of(winner.rank)
    if kind != type_of(second.rank):
        return f"any {kind} beats {rival}'s {type_of(second.rank)}"
    if winner.rank != second.rank:
        return _within_a_type(winner, second, rival, rules)
    if not showdown.by_spare:
        return f"it equals {rival}, and of equal groups the later wins"
    own, other = winner.values[3], second.values[3]
    if own == other:
        return f"it equals {rival}, spare too, and the later wins"
    return f"it equals {rival}, but its spare is higher, {_value(own)} against {_value(other)}"


def _within_a_type(winner: RankedGroup, second: RankedGroup, rival: str, rules: Rules) -> str:
    kind, threes = type_of(winner.rank), (winner.values[:3], second.values[:3])
    own, other = ("-".join(map(_value, values)) for values in threes)
    beats = f"its {kind} {own} beats {rival}'s {other}"
    if kind in ("run", "colour run") and _A23 in threes:
        return f"{beats.replace('A-3-2', 'A-2-3')}, as A-2-3 is {_A23_PLACES[rules.a23]}"
    if kind in ("troy", "run", "colour run"):
        return beats
    place = next(place for place in range(3) if threes[0][place] != threes[1][place])
    return f"{beats}, on the {(_PAIR_CARDS if kind == 'pair' else _LOOSE_CARDS)[place]}"


def _value(value: int) -> str:
    return VALUES[value].replace("T", "10")


def _faces(group: RankedGroup) -> str:
    faces = [_face(card) for card in group.cards]
    return " ".join([*faces[:3], *(f"({spare})" for spare in faces[3:])])


def _face(card: int) -> str:
    has_signs = bool(SUIT_SIGNS["S"].encode(sys.stdout.encoding or "ascii", "ignore"))
    return face(NAMES[card], has_signs)
