"""Calling a kernel from Python, which needs its cached machine code and no numba."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, update_wrapper
from graphlib import TopologicalSorter
from typing import Any, cast

import llvmlite.binding as llvm
import numpy as np

from hazari._compiler.cache import path_of, stored
from hazari._compiler.processors import this_processor
from hazari._compiler.units import FAILED, Code, Kind, Kinds, Unit
from hazari._runtime.forks import NO_FORK

_Call = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)  # ctypes releases the GIL for it.
# numpy's C interface puts an array's address first. Reading it there is five times as quick.
_pointer_at, _DATA_OFFSET = ctypes.c_int64.from_address, object.__basicsize__
_addresses: dict[str, int] = {}  # of the units that are loaded, by symbol


class Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._calls: dict[Kinds, Callable[[bytes], int]] = {}

    def __call__(self, *arguments: Any) -> int:
        """A kernel that returns True or False gives 1 or 0."""
        words: list[int] = []
        kinds = _kinds_of(arguments, words)
        if not (call := self._calls.get(kinds)):
            call = self._calls[kinds] = _Call(address_of(self.unit_for(kinds)))
        result = call(struct.pack(f"{len(words)}q", *words))
        if result == FAILED:
            raise IndexError(f"an index is out of bounds in {self.function.__name__}")
        return result

    def unit_for(self, kinds: Kinds) -> Unit:
        return Unit(self.function.__module__, self.function.__name__, kinds)


def _kinds_of(values: tuple[Any, ...], words: list[int]) -> Kinds:
    """This also adds the values' words to a parcel."""
    kinds: list[Kind] = []
    for value in values:
        if isinstance(value, np.ndarray):
            words += _pointer_at(id(value) + _DATA_OFFSET).value, *value.shape, *value.strides
            kinds.append((value.dtype, value.ndim, value.flags.c_contiguous))
        elif isinstance(value, tuple):
            kinds.append((type(value), _kinds_of(value, words)))
        else:
            kinds.append(bool if type(value) in (bool, np.bool_) else int)
            words.append(int(value))
    return tuple(kinds)


def unit_for(kernel: Callable[..., Any], *examples: Any) -> Unit:
    """The unit that arguments like these would reach."""
    return cast(Kernel, kernel).unit_for(_kinds_of(examples, []))


@contextmanager
def compiling_ahead(units: list[Unit]) -> Iterator[None]:
    """Start on long units that the block will need, while it compiles short ones in their turn."""
    if not (missing := [unit for unit in units if not _load_if_stored(unit)]):
        yield
        return
    from hazari._compiler.builds import Build

    with Build(this_processor(), spares_a_core=True) as build:
        build.add_units(missing)
        yield


def address_of(unit: Unit) -> int:
    if not _load_if_stored(unit):
        from hazari._compiler.builds import Build

        with Build(this_processor()) as build:
            build.add_units([unit])
            _load(build.codes())
    return _addresses[unit.symbol]


def _load_if_stored(unit: Unit) -> bool:
    """Load a unit and all that it needs, unless the cache lacks any of them."""
    codes, waiting = {}, [unit]
    while waiting:
        symbol = waiting.pop().symbol
        if symbol not in _addresses and symbol not in codes:
            if not (code := stored(path_of(this_processor(), symbol))):
                return False
            codes[symbol] = code
            waiting += code.needs
    if codes:
        _load(codes)
    return True


def _load(codes: dict[str, Code]) -> None:
    """Each is finished before the next, as the loader misjudges the room left in a shared page."""
    needs = {symbol: [unit.symbol for unit in code.needs] for symbol, code in codes.items()}
    with NO_FORK:
        for symbol in TopologicalSorter(needs).static_order():
            if symbol not in _addresses:
                _loader().add_object_file(llvm.ObjectFileRef.from_data(codes[symbol].content))
                _loader().finalize_object()
                _addresses[symbol] = _loader().get_function_address(symbol)


@cache
def _loader() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(this_processor().triple).create_target_machine(jit=True)
    in_one_piece = this_processor().has_near_constants or None  # None leaves it to llvmlite.
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=in_one_piece)
