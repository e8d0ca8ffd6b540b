"""Machine-level operations that numba has no name for. LLVM emulates any a processor lacks."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir

from hazari._compiler.lanes import BUILDER, I16, I32, I64, Lanes, intrinsic
from hazari._compiler.marks import on_the_stack, traced

_ZERO_IS_ALLOWED = ir.IntType(1)(0)
_OnBits = Callable[[int], int]


def _on_int64(name: str, bits: Lanes, *more: Any) -> Lanes:
    return Lanes(intrinsic(f"llvm.{name}.i64", I64, bits.value, *more))


count_bits: _OnBits = traced(lambda bits: _on_int64("ctpop", bits))
# For 0, these give 64 and -1.
lowest_bit: _OnBits = traced(lambda bits: _on_int64("cttz", bits, _ZERO_IS_ALLOWED))
highest_bit: _OnBits = traced(lambda bits: 63 - _on_int64("ctlz", bits, _ZERO_IS_ALLOWED))

# Casts. numba widens unsigned integers to uint64, and uint64 with int64 makes a float, so whatever
# is read from an unsigned table is `widened` before arithmetic. An `unsigned` index skips the
# instructions that make a negative one count from the end.
widened = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# The compiler knows that nothing else points to these, so it can keep them in vector registers.
local_int32s, local_int64s = on_the_stack(32), on_the_stack(64)


def _greatest(ranks: tuple[Lanes, ...]) -> Lanes:
    builder, vector = BUILDER.get(), ir.VectorType(I16, 8)(None)
    for lane, rank in enumerate(ranks):
        vector = builder.insert_element(vector, builder.trunc(rank.value, I16), I32(lane))
    return Lanes(builder.zext(intrinsic("llvm.vector.reduce.umax.v8i16", I16, vector), I64))


# The greatest of a tuple of up to eight ranks, in a vector register. The compiler turns a chain of
# plain `max` into branches, which cards make unpredictable.
greatest: Callable[[tuple[int, ...]], int] = traced(_greatest)
