"""The public functions. Each checks its input, and only then imports numpy and the kernels."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from hazari._errors import HazariError, quoted
from hazari._game import deals as deal_text
from hazari._game import house_rules, parse
from hazari._game.cards import mask_of, text_of
from hazari._game.options import (
    ARENA_DEALS,
    ARENA_SAMPLES,
    DEFAULT_SAMPLES,
    DEFAULT_TOP,
    MAX_DEALS,
    PLAYERS,
    FilePath,
    Options,
    checked_options,
    checked_rules,
    file_name,
    one_of,
    switch,
    whole_number,
)
from hazari._game.parse import Cards, held_cards
from hazari._results import Contest, Deal, Outcomes, Review, Solution, Solutions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from hazari._embed.compiled import Solver

Function = TypeVar("Function", bound=Callable[..., Any])
HouseRule = str | bool | int | None


def _naming_house_rules(function: Function) -> Function:
    """Show each house rule as a keyword, in place of ``**rules``, to `help` and to editors."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    rules = (
        inspect.Parameter(rule.keyword, inspect.Parameter.KEYWORD_ONLY, default=rule.standard)
        for rule in house_rules.declared()
    )
    function.__signature__ = signature.replace(parameters=[*own, *rules])  # type: ignore[attr-defined]
    return function


def _options(rules: dict[str, HouseRule], **options: Any) -> Options:
    checked_rules(**rules)  # This refuses an option that the calling function does not take.
    options.update(rules)
    return checked_options(**options)


def _rival_of(groups: parse.Groups, against: Cards) -> parse.Groups:
    """Another arrangement of the same cards."""
    try:
        rival = parse.read_arrangement(against)
    except HazariError as error:
        raise HazariError(f"against: {error}") from None
    own, other = ({card for group in given for card in group} for given in (groups, rival))
    if own != other:
        extra, missing = (text_of(sorted(cards)[::-1]) for cards in (other - own, own - other))
        raise HazariError(f"against: it must be the same hand, but has {extra} for {missing}")
    return rival


def _is_table(files: Any) -> bool:
    """A pandas or polars column of file names has an Arrow stream too, and is not one."""
    if not hasattr(files, "__arrow_c_stream__"):
        return False
    return len(getattr(files, "shape", ())) != 1 or not all(
        isinstance(name, str | os.PathLike) and os.path.exists(name)  # noqa: PTH110
        for name in files
    )


@_naming_house_rules
def rank(cards: Cards, **rules: HouseRule) -> int:
    """The strength of three cards, or of the best three of four, from 0 to 740."""
    group, checked = parse.read_group(cards), checked_rules(**rules)
    from hazari._answers.many import rank_group

    return rank_group(mask_of(group), checked)


@_naming_house_rules
def rank_many(triples: ArrayLike, **rules: HouseRule) -> NDArray[np.int16]:
    """The ranks of an (n, 3) array of card ids."""
    checked = checked_rules(**rules)
    from hazari._answers.many import rank_triples

    return rank_triples(triples, checked)


@_naming_house_rules
def solve(
    hand: Cards,
    *,
    samples: int = DEFAULT_SAMPLES,
    seat: int | None = None,
    top: int = DEFAULT_TOP,
    ranked: bool = False,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Solution:
    """The best arrangement of 13 cards and its other plans, by visiting every partition.

    samples: deals of the unseen cards that give the odds; with 0, `odds` says what does.
    seat: your turn in the first trick, 1 to 4, if you know it.
    top: how many arrangements to return.
    ranked: list them by score alone, weaker copies of one plan included.
    objective: "tricks" or "points".
    odds: "cards" for this hand's own odds, or "table" for the plain table's average.
    seed: one seed gives one answer, at any number of `workers` (threads).
    opponents: how the others arrange: "expert", "greedy", "casual", "novice" or "random".
    table: a file that `hazari-solve calibrate` wrote.

    The last keywords are house rules. All mean the same in the other functions.
    """
    cards = parse.read_hand(hand)
    options = _options(
        rules,
        samples=samples,
        seat=seat,
        top=top,
        ranked=ranked,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    from hazari._answers.single import solve_hand

    return solve_hand(cards, options)


@_naming_house_rules
def solve_many(
    hands: ArrayLike,
    *,
    samples: int = 0,
    seat: int | None = None,
    exhaustive: bool = False,
    weights: ArrayLike | None = None,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Solutions:
    """The best arrangement of each hand: rows of 13 card ids, or a list or column of text.

    exhaustive: visit every partition, and count the legal ones.
    weights: (4, 741) numbers from 0 to 1. The best is then the arrangement with the greatest sum
        of `weights[trick, rank]`, whatever the objective. Its figures still come from the odds.
    """
    options = _options(
        rules,
        samples=samples,
        seat=seat,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    from hazari._answers.many import solve_hands

    return solve_hands(hands, options, switch("exhaustive", exhaustive), weights)


@_naming_house_rules
def review(
    arrangement: Cards,
    *,
    against: Cards | None = None,
    samples: int = DEFAULT_SAMPLES,
    seat: int | None = None,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Review:
    """Whether four groups, in any order, are legal, and what they lose against the best.

    against: another arrangement of the same cards, to compare on the same deals.
    """
    groups = parse.read_arrangement(arrangement)
    options = _options(
        rules,
        samples=samples,
        seat=seat,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    rival = None if against is None else _rival_of(groups, against)
    from hazari._answers.single import review_arrangement

    return review_arrangement(groups, options, rival)


@_naming_house_rules
def play(
    *hands: Cards,
    samples: int = DEFAULT_SAMPLES,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Deal:
    """Referee four hands: one by one, in a list or in one text. Any not arranged is solved."""
    holdings = deal_text.read_deal(hands)
    options = _options(
        rules,
        samples=samples,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    from hazari._answers.single import play_deal

    return play_deal(holdings, options)


@_naming_house_rules
def play_many(deals: ArrayLike, *, workers: int | None = None, **rules: HouseRule) -> Outcomes:
    """Referee (n, 4, 13) card ids: each seat's groups of 3, 3, 3 and 4, one after another."""
    options = _options(rules, workers=workers)
    from hazari._answers.deals import play_arranged

    return play_arranged(deals, options)


@_naming_house_rules
def compiled(
    *,
    objective: str = "tricks",
    seat: int | None = None,
    odds: str = "cards",
    opponents: str = "expert",
    **rules: HouseRule,
) -> Solver:
    """An object to pass into your own numba functions. Make one for each thread.

    solver.rank(a, b, c): the rank of three card ids, or -1 if one is bad or repeated.
    solver.solve(hands, cards, expected): fills in (n, 13) `cards` and (n,) `expected`.
    solver.play(deals, tricks, points): fills in two (n, 4) arrays, for (n, 4, 13) arranged ids.

    The last two return -1, or else the first bad row, and have then answered those before it.
    """
    options = _options(rules, objective=objective, seat=seat, odds=odds, opponents=opponents)
    from hazari._embed.compiled import Solver

    return Solver(options)


@_naming_house_rules
def arrange(
    hand: Cards,
    player: str = "master",
    *,
    seed: int = 0,
    samples: int = ARENA_SAMPLES,
    seat: int | None = None,
    objective: str = "tricks",
    odds: str = "cards",
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> list[list[str]]:
    """Four groups of names, as one of the arena's players would arrange a hand.

    `samples`, `seat`, `objective` and `odds` matter only to the player "sampled".
    """
    cards = parse.read_hand(hand)
    options = _options(
        rules,
        seed=seed,
        samples=samples,
        seat=seat,
        objective=objective,
        odds=odds,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    player = one_of("player", player, PLAYERS)
    from hazari._answers.named_players import arrange_hand

    return arrange_hand(cards, player, options)


@_naming_house_rules
def arrange_many(
    hands: ArrayLike,
    player: str = "master",
    *,
    seed: int = 0,
    samples: int = ARENA_SAMPLES,
    seat: int | None = None,
    objective: str = "tricks",
    odds: str = "cards",
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> NDArray[np.int8]:
    """What `arrange` gives each hand, as (n, 13) card ids in arranged order.

    The hands are rows of 13 card ids, or a list or column of text.
    """
    options = _options(
        rules,
        seed=seed,
        samples=samples,
        seat=seat,
        objective=objective,
        odds=odds,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    player = one_of("player", player, PLAYERS)
    from hazari._answers.many import arrange_hands

    return arrange_hands(hands, player, options)


@_naming_house_rules
def arena(
    player: str | Callable[[list[str]], Cards],
    field: str | Callable[[list[str]], Cards] = "expert",
    *,
    deals: int | None = None,
    matches: int | None = None,
    samples: int = ARENA_SAMPLES,
    top: int = DEFAULT_TOP,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Contest:
    """One player against three of another: a name, a function, module:function or exec:COMMAND."""
    for entrant in (player, field):
        if not (
            callable(entrant)
            or (isinstance(entrant, str) and (":" in entrant or entrant in PLAYERS))
        ):
            names = ", ".join(PLAYERS)
            raise HazariError(
                f"unknown player {quoted(entrant)}: use {names}, module:function or exec:COMMAND"
            )
    if deals is not None and matches is not None:
        raise HazariError("give deals or matches, not both")
    unit, count = ("deals", deals) if matches is None else ("matches", matches)
    count = whole_number(unit, ARENA_DEALS if count is None else count, 1, MAX_DEALS)
    options = _options(
        rules,
        samples=samples,
        top=top,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    from hazari._answers.arena import run_contest

    return run_contest(player, field, count, unit == "matches", options)


def deal(count: int, *, seed: int = 0, holding: Cards | None = None) -> NDArray[np.int8]:
    """Random deals as (count, 4, 13) card ids: those of `hazari-solve deal`.

    holding: up to 13 cards that seat 1 has. Every deal that fits is equally likely.
    """
    count, held = whole_number("count", count, 0, MAX_DEALS), held_cards(holding)
    seed = checked_options(seed=seed).seed
    from hazari._odds.dealing import dealt_ids

    return dealt_ids(count, seed, held)


@_naming_house_rules
def batch(
    files: FilePath | Iterable[FilePath] | Any,
    *,
    column: str | Iterable[str] | None = None,
    roles: Mapping[str, str | Iterable[str] | None] | None = None,
    where: str | Iterable[str] | None = None,
    keep: str | Iterable[str] | None = None,
    numbering: str | None = None,
    scheduler: str | None = None,
    samples: int = 0,
    seat: int | None = None,
    objective: str = "tricks",
    odds: str = "cards",
    seed: int = 0,
    opponents: str = "expert",
    workers: int | None = None,
    table: FilePath | None = None,
    **rules: HouseRule,
) -> Any:
    """Analyse hands or deals, in files or in a pandas, polars or Arrow table.

    Returns a `pyarrow.Table` with a row a hand.
    """
    inputs: list[Any] = [files]
    if not _is_table(files):
        paths = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
        inputs = [file_name("each file", path) for path in paths]
    options = _options(
        rules,
        samples=samples,
        seat=seat,
        objective=objective,
        odds=odds,
        seed=seed,
        opponents=opponents,
        workers=workers,
        table=table,
    )
    if not isinstance(roles, Mapping | None):
        raise HazariError(f"roles must map each role to its column, not {quoted(roles)}")
    given = [("cards", name) for name in _as_names(column)]
    given += [
        (str(role), name)
        for role, names in (roles or {}).items()
        for name in _as_names(names) or [""]
    ]
    from hazari._batch.cells.hints import checked_hints
    from hazari._batch.run.request import checked_request
    from hazari._batch.run.run import batch_table

    hints = checked_hints(given, _as_names(where), _as_names(keep), numbering)
    return batch_table(checked_request(inputs, hints, options, form="parquet"), scheduler)


def _as_names(given: str | int | Iterable[object] | None) -> list[str]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [] if given is None else [*map(str, names)]
