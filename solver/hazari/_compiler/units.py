"""A *unit* is a kernel for some kinds of argument. It is compiled, cached and linked by itself.

Whoever calls a unit, be it Python, C, JavaScript or another unit, passes the address of a *parcel*
of 64-bit words, and gets one word back. The parcel has each argument in turn:

    a number           its value
    an array           its address, its shape and its strides
    a record           its address, as it is an array of no axes
    a tuple            each of its parts
"""

import hashlib
from functools import cache
from typing import Any, NamedTuple

FAILED = -(2**63)  # what a unit returns in the place of an exception

# A kind is `int`, `bool`, (dtype, axes, is_contiguous), or (a class of tuple, its parts' kinds).
# They are plain tuples, since Python makes them at every call.
Kind = Any
Kinds = tuple[Kind, ...]


class Unit(NamedTuple):
    module: str
    function: str
    kinds: Kinds

    @property
    def symbol(self) -> str:
        return _symbol_of(self)


class Code(NamedTuple):
    """A compiled unit: an object file for this processor, or optimised LLVM code for another."""

    content: bytes
    needs: tuple[Unit, ...] = ()  # the units that it calls


def record_kind(layout: Any) -> Kind:
    return layout, 0, True


def is_tuple(kind: Kind) -> bool:
    return isinstance(kind, tuple) and isinstance(kind[0], type)


@cache
def _symbol_of(unit: Unit) -> str:
    described = repr([unit.module, *map(_described, unit.kinds)])
    return f"{unit.function.strip('_')}_{hashlib.sha256(described.encode()).hexdigest()[:12]}"


def _described(kind: Kind) -> object:
    """Records with the same fields in the same places are alike, however they were declared."""
    if is_tuple(kind):
        return kind[0].__name__, [*map(_described, kind[1])]
    return (kind[0].descr, *kind[1:]) if isinstance(kind, tuple) else kind.__name__
