"""Machine-level operations that numba has no name for. LLVM emulates any a processor lacks."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_ZERO_IS_ALLOWED = ir.Constant(ir.IntType(1), 0)


def _on_int64(emit: Callable[..., Any]) -> Callable[[int], int]:
    def typed(_typing_context: Any, _bits: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, *arguments)

        return types.int64(types.int64), generate

    return cast(Callable[[int], int], intrinsic(typed))


def _highest(builder: Any, bits: Any) -> Any:
    return builder.sub(bits.type(63), builder.ctlz(bits, _ZERO_IS_ALLOWED))


count_bits = _on_int64(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _on_int64(lambda builder, bits: builder.cttz(bits, _ZERO_IS_ALLOWED))  # 64 for 0
highest_bit = _on_int64(_highest)  # -1 for 0

# Casts. numba widens unsigned integers to uint64, and uint64 with int64 makes a float, so whatever
# is read from an unsigned table is `widened` before arithmetic. An `unsigned` index skips the
# instructions that make a negative one count from the end.
widened = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def _on_the_stack(kind: Any) -> Callable[[int], Any]:
    def typed(_typing_context: Any, size: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
            return cgutils.alloca_once(builder, context.get_data_type(kind), size.literal_value)

        return types.CPointer(kind)(size), generate

    return cast(Callable[[int], Any], intrinsic(prefer_literal=True)(typed))


# A constant number of integers on the stack. The compiler knows that nothing else points to them,
# so it can keep them in vector registers.
local_int32s, local_int64s = map(_on_the_stack, (types.int32, types.int64))


def _greatest(_typing_context: Any, ranks: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lanes = ir.Constant(ir.VectorType(ir.IntType(16), 8), None)
        for lane, rank in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            narrow = context.cast(builder, rank, ranks[lane], types.uint16)
            lanes = builder.insert_element(lanes, narrow, ir.IntType(32)(lane))
        shape = ir.FunctionType(ir.IntType(16), [lanes.type])
        reduce = cgutils.get_or_insert_function(
            builder.module, shape, "llvm.vector.reduce.umax.v8i16"
        )
        return builder.zext(builder.call(reduce, [lanes]), ir.IntType(64))

    return types.int64(ranks), generate


# The greatest of a tuple of up to eight ranks, in a vector register. The compiler turns a chain of
# plain `max` into branches, which cards make unpredictable.
greatest = cast(Callable[[tuple[int, ...]], int], intrinsic(_greatest))
