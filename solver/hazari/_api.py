"""The public functions. Each checks its input, and only then imports numpy and numba."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from hazari._errors import HazariError, quoted
from hazari._game import options as _options
from hazari._game import parse as _parse
from hazari._game.cards import mask_of
from hazari._game.options import (
    DEFAULT_SAMPLES,
    DEFAULT_TOP,
    FilePath,
    Options,
    checked_options,
    checked_rules,
)
from hazari._game.parse import Cards
from hazari._results import Contest, Deal, Review, Solution, Solutions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class _Common(TypedDict, total=False):
    objective: str
    seed: int
    opponents: str
    workers: int | None
    a23: str | None
    free_fourth: bool
    table: FilePath | None


def _checked(common: _Common, **own: Any) -> Options:
    for name in common.keys() - _Common.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    return checked_options(**common, **own)


def rank(cards: Cards, *, a23: str | None = None, free_fourth: bool = False) -> int:
    """The strength of three cards, or of the best three of four, from 0 to 740."""
    group, rules = _parse.read_group(cards), checked_rules(a23, free_fourth)
    from hazari._answers.many import rank_group

    return rank_group(mask_of(group), rules)


def rank_many(
    triples: ArrayLike, *, a23: str | None = None, free_fourth: bool = False
) -> NDArray[np.int16]:
    """The ranks of an (n, 3) array of card ids."""
    rules = checked_rules(a23, free_fourth)
    from hazari._answers.many import rank_triples

    return rank_triples(triples, rules)


def solve(
    hand: Cards,
    *,
    samples: int = DEFAULT_SAMPLES,
    seat: int | None = None,
    top: int = DEFAULT_TOP,
    **common: Unpack[_Common],
) -> Solution:
    """The best arrangement of 13 cards and its alternatives, by visiting every partition.

    `samples` deals of the unseen cards give the odds; 0 takes them from the self-play table. Other
    keywords, here and below: objective, seed, opponents, workers, a23, free_fourth and table.
    """
    cards = _parse.read_hand(hand)
    options = _checked(common, samples=samples, seat=seat, top=top)
    from hazari._answers.single import solve_hand

    return solve_hand(cards, options)


def solve_many(
    hands: ArrayLike,
    *,
    samples: int = 0,
    seat: int | None = None,
    exhaustive: bool = False,
    **common: Unpack[_Common],
) -> Solutions:
    """The best arrangement of each row of an (n, 13) array of card ids."""
    options = _checked(common, samples=samples, seat=seat)
    from hazari._answers.many import solve_hands

    return solve_hands(hands, options, _options.switch("exhaustive", exhaustive))


def review(
    arrangement: Cards,
    *,
    samples: int = DEFAULT_SAMPLES,
    seat: int | None = None,
    **common: Unpack[_Common],
) -> Review:
    """Whether four groups, in any order, are legal, and what they lose against the best."""
    groups = _parse.read_arrangement(arrangement)
    options = _checked(common, samples=samples, seat=seat)
    from hazari._answers.single import review_arrangement

    return review_arrangement(groups, options)


def play(*hands: Cards, samples: int = DEFAULT_SAMPLES, **common: Unpack[_Common]) -> Deal:
    """Referee four hands, given one by one or in a list. One that is not arranged is solved."""
    if len(hands) == 1 and not isinstance(hands[0], str):
        hands = cast(tuple[Cards, ...], tuple(_parse.items_of(hands[0])))
    holdings, options = _parse.read_deal(hands), _checked(common, samples=samples)
    from hazari._answers.single import play_deal

    return play_deal(holdings, options)


def arena(
    player: str | Callable[[list[str]], Cards],
    field: str | Callable[[list[str]], Cards] = "expert",
    *,
    deals: int | None = None,
    matches: int | None = None,
    samples: int = _options.ARENA_SAMPLES,
    top: int = DEFAULT_TOP,
    **common: Unpack[_Common],
) -> Contest:
    """Measure a player against three of another: a name, "module:function" or a function."""
    for each in (player, field):
        if not (
            callable(each) or (isinstance(each, str) and (":" in each or each in _options.PLAYERS))
        ):
            names = ", ".join(_options.PLAYERS)
            raise HazariError(f"unknown player {quoted(each)}: use {names} or module:function")
    if deals is not None and matches is not None:
        raise HazariError("give deals or matches, not both")
    unit, count = ("deals", deals) if matches is None else ("matches", matches)
    count = _options.ARENA_DEALS if count is None else count
    count = _options.whole_number(unit, count, 1, _options.MAX_DEALS)
    options = _checked(common, samples=samples, top=top)
    from hazari._answers.arena import run_contest

    return run_contest(player, field, count, unit == "matches", options)


def batch(
    files: FilePath | Iterable[FilePath],
    *,
    column: str | Iterable[str] | None = None,
    scheduler: str | None = None,
    samples: int = 0,
    seat: int | None = None,
    **common: Unpack[_Common],
) -> Any:
    """Analyse files of hands or deals. Returns a `pyarrow.Table` with a row a hand."""
    paths = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    names = [_options.file_name("each file", path) for path in paths]
    columns = [column] if isinstance(column, str | int) else list(column or ())
    options = _checked(common, samples=samples, seat=seat)
    from hazari._batch.run import batch_table

    return batch_table(names, [str(each) for each in columns], options, scheduler)
