"""The solver that users pass into their own numba functions.

Their code holds only the loops of `rows`, and reaches the search by its address. So it compiles
quickly, and can be cached. Their caches name this module and `SolverType`, so neither can move.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, NoReturn

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import (
    NativeValue,
    make_attribute_wrapper,
    models,
    overload_method,
    register_model,
    unbox,
)

from hazari._compiler.cache import source_digest
from hazari._compiler.calls import address_of, unit_for
from hazari._compiler.lanes import BUILDER, I64, Lanes
from hazari._compiler.marks import inline, kernel, pasted, traced
from hazari._compiler.numba_code import act_on_marks
from hazari._compiler.tracing import UNIT_SHAPE, View, call_with_parcel
from hazari._embed import playing
from hazari._embed.desk import FOR_POINTS, FOR_TRICKS, card_odds, take_hands
from hazari._embed.records import DESK, GAME, OBJECTIVE_NAMES
from hazari._embed.rows import play_ids, rank_ids, solve_ids
from hazari._embed.solving import solve_hands
from hazari._embed.tables import game_for
from hazari._errors import HazariError
from hazari._game.options import Options
from hazari._kernels.data import Array, Record, new_record
from hazari._kernels.odds.features import fill_ready
from hazari._kernels.search.measure import Measures
from hazari._kernels.search.weights import AnyScores, RisingScores
from hazari._runtime.forks import NO_FORK

if numba.config.DISABLE_JIT:
    raise HazariError("compiled() needs numba's compiler: unset NUMBA_DISABLE_JIT")

# An entry for each kind of odds and objective, so that only the one in use is compiled.


@kernel
def _tricks_by_cards(game: Record, desk: Record) -> None:
    desk.count = take_hands(desk, desk.count)
    odds = card_odds(game, desk, desk.count)
    solve_hands(game, desk, odds.tricks, odds)


@kernel
def _points_by_cards(game: Record, desk: Record) -> None:
    desk.count = take_hands(desk, desk.count)
    odds = card_odds(game, desk, desk.count)
    solve_hands(game, desk, odds.points, odds)


@pasted
def _table_odds(game: Record) -> Measures:
    return Measures(RisingScores(game.scores[FOR_TRICKS]), AnyScores(game.scores[FOR_POINTS]))


@kernel
def _tricks_by_table(game: Record, desk: Record) -> None:
    desk.count = take_hands(desk, desk.count)
    solve_hands(game, desk, _table_odds(game).tricks, _table_odds(game))


@kernel
def _points_by_table(game: Record, desk: Record) -> None:
    desk.count = take_hands(desk, desk.count)
    solve_hands(game, desk, _table_odds(game).points, _table_odds(game))


_SOLVING = {
    ("cards", "tricks"): _tricks_by_cards,
    ("cards", "points"): _points_by_cards,
    ("table", "tricks"): _tricks_by_table,
    ("table", "points"): _points_by_table,
}
_STATE = np.dtype([("desk", DESK), ("game", GAME), ("is_busy", np.int64, (1,))], align=True)
_MEMORY = types.Array(numba.from_dtype(_STATE), 1, "C")


class SolverType(types.Type):  # type: ignore[misc]
    """It differs between releases, so that a user's cached code is then compiled again."""

    def __init__(self) -> None:
        super().__init__(f"hazari.compiled({source_digest()[:12]})")


class Solver:
    """Made by `hazari.compiled`. Its methods are the same in numba and in plain Python."""

    _numba_type_ = SolverType()

    def __init__(self, options: Options) -> None:
        self._memory = new_record(np.dtype([("states", _STATE, (1,))]))["states"]
        game, desk = self._memory["game"][0, ...], self._memory["desk"][0, ...]
        game[...] = game_for(options)
        desk["objective"] = OBJECTIVE_NAMES.index(options.objective.name)
        desk["seat"] = options.seat or 0
        solving = _SOLVING[options.odds, options.objective.name]
        desk["solving_entry"] = address_of(unit_for(solving, game, desk))
        desk["playing_entry"] = address_of(unit_for(playing.play_many, game, desk))
        desk["linear"]["coefficients"], desk["has_ready_sums"] = game["coefficients"], True
        fill_ready(desk["linear"])
        desk["seat_of_model"] = -1  # The first call fills the model in.

    def rank(self, a: int, b: int, c: int) -> int:
        """The rank of three card ids, or -1 if one is bad or repeated."""
        return int(_from_python(_rank, self, a, b, c))

    def solve(self, hands: Array, cards: Array, expected: Array) -> int:
        """Fill in each hand's best arrangement and its worth. Gives -1, or the first bad row."""
        return int(_from_python(_solve, self, hands, cards, expected))

    def play(self, deals: Array, tricks: Array, points: Array) -> int:
        """Fill in what each seat of each arranged deal takes. Gives -1, or the first bad row."""
        return int(_from_python(_play, self, deals, tricks, points))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a solver cannot be copied or pickled: call hazari.compiled() again")


# How numba holds a solver: as the array of its one record.


@register_model(SolverType)
class _SolverModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("memory", _MEMORY)])


make_attribute_wrapper(SolverType, "memory", "_memory")


def _holding(context: Any, builder: Any, memory: Any) -> Any:
    solver = cgutils.create_struct_proxy(Solver._numba_type_)(context, builder)
    solver.memory = memory
    return solver._getvalue()


@unbox(SolverType)  # type: ignore[untyped-decorator]
def _as_argument(_kind: Any, solver: Any, call: Any) -> Any:
    array = call.pyapi.object_getattr_string(solver, "_memory")
    memory = call.unbox(_MEMORY, array)
    call.pyapi.decref(array)
    return NativeValue(_holding(call.context, call.builder, memory.value), memory.is_error)


@lower_constant(SolverType)  # type: ignore[untyped-decorator]
def _as_global(*_: Any) -> NoReturn:
    raise TypingError("pass the solver as an argument: numba would freeze a global one")


# Its methods.


@traced
def _call_at(address: Lanes, game: View, desk: View) -> None:
    builder = BUILDER.get()
    entry = builder.inttoptr(address.value, UNIT_SHAPE.as_pointer())
    call_with_parcel(entry, [builder.ptrtoint(record.address, I64) for record in (game, desk)])


@traced
def _exchange(place: View, value: Lanes) -> Lanes:
    """Put a value in an array of one, atomically, and give the one that was there."""
    pointer = BUILDER.get().bitcast(place.address, I64.as_pointer())
    return Lanes(BUILDER.get().atomic_rmw("xchg", pointer, value.value, "acq_rel"))


@inline
def _call_solve(game: Record, desk: Record) -> None:
    _call_at(desk.solving_entry, game, desk)


@inline
def _call_play(game: Record, desk: Record) -> None:
    _call_at(desk.playing_entry, game, desk)


@inline
def _take_turn(state: Record) -> None:
    """Threads that share a solver wait for each other, which is slow but never wrong."""
    while _exchange(state.is_busy, 1):
        pass


def _rank(solver: Any, a: int, b: int, c: int) -> int:
    return rank_ids(solver._memory[0].game, a, b, c)


def _solve(solver: Any, hands: Array, cards: Array, expected: Array) -> int:
    if hands.shape[1] != 13 or cards.shape != hands.shape or len(expected) != len(hands):
        raise HazariError("hands and cards must have the shape (n, 13), and expected (n,)")
    state = solver._memory[0]
    _take_turn(state)
    bad = solve_ids(_call_solve, state.game, state.desk, hands, cards, expected)
    _exchange(state.is_busy, 0)
    return bad


def _play(solver: Any, deals: Array, tricks: Array, points: Array) -> int:
    by_seat = len(deals), 4
    if deals.shape[1:] != (4, 13) or tricks.shape != by_seat or points.shape != by_seat:
        raise HazariError("deals must have the shape (n, 4, 13), and tricks and points (n, 4)")
    state = solver._memory[0]
    _take_turn(state)
    bad = play_ids(_call_play, state.game, state.desk, deals, tricks, points)
    _exchange(state.is_busy, 0)
    return bad


class _Wanted(NamedTuple):
    """What an argument must be. One without axes is a single number."""

    axes: int
    numbers: Any = types.Integer
    bits: int = 8  # at least
    is_output: bool = False

    def fits(self, kind: Any) -> bool:
        if not self.axes:
            return isinstance(kind, self.numbers)
        return (
            isinstance(kind, types.Array)
            and kind.ndim == self.axes
            and isinstance(kind.dtype, self.numbers)
            and kind.dtype.bitwidth >= self.bits
            and (kind.mutable or not self.is_output)
        )

    def __str__(self) -> str:
        if not self.axes:
            return "an integer card id"
        array = f"{'writable ' if self.is_output else ''}{self.axes}-D array"
        size = f" of {self.bits} bits or more" if self.bits > 8 else ""
        return f"a {array} of {self.numbers.__name__.lower()}s{size}"


_WANTED = {
    **dict.fromkeys("abc", _Wanted(0)),
    "hands": _Wanted(2),
    "deals": _Wanted(3),
    "cards": _Wanted(2, is_output=True),
    "expected": _Wanted(1, types.Float, is_output=True),
    "tricks": _Wanted(2, is_output=True),
    "points": _Wanted(2, bits=16, is_output=True),
}


def _complaint(method: Callable[..., int], *kinds: Any, **named: Any) -> str | None:
    for name, kind in inspect.signature(method).bind(*kinds, **named).arguments.items():
        if name in _WANTED and not _WANTED[name].fits(kind):
            return f"{name} must be {_WANTED[name]}, not {kind}"
    return None


def _offer(name: str, method: Callable[..., int]) -> Any:
    """Make a function a method in compiled code. Returns it as plain Python can call it."""

    @wraps(method)
    def if_types_fit(*kinds: Any, **named: Any) -> Callable[..., int]:
        if complaint := _complaint(method, *kinds, **named):
            raise TypingError(complaint)
        return method

    overload_method(SolverType, name, strict=False)(if_types_fit)
    return numba.njit(nogil=True)(method)


act_on_marks()
_DISPATCHERS = {
    method: _offer(name, method)
    for name, method in (("rank", _rank), ("solve", _solve), ("play", _play))
}


def _from_python(method: Callable[..., int], *arguments: Any) -> Any:
    dispatcher = _DISPATCHERS[method]
    kinds = tuple(map(dispatcher.typeof_pyval, arguments))
    if complaint := _complaint(method, *kinds):
        raise HazariError(complaint)
    if kinds not in dispatcher.signatures:
        with NO_FORK:  # numba compiles under a lock.
            dispatcher.compile(kinds)
    return dispatcher(*arguments)
