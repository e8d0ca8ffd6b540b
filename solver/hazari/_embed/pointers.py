"""What compiled code can do with an address, which it holds as an integer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

TABLES_SYMBOL = "hazari_tables"  # The compiler links in their definition.
_ADDRESS = ir.IntType(64)


def _tables_address(_typing_context: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        known = builder.module.globals.get(TABLES_SYMBOL)
        tables = known or ir.GlobalVariable(builder.module, ir.IntType(8), TABLES_SYMBOL)
        return builder.ptrtoint(tables, _ADDRESS)

    return types.int64(), generate


def _record_at(_typing_context: Any, _address: Any, layout: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return layout.dtype(types.int64, layout), generate


def _array_at(_typing_context: Any, _address: Any, shape: Any, element: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        sizes = cgutils.unpack_tuple(builder, arguments[1])
        strides = [_ADDRESS(element.dtype.bitwidth // 8)]
        for size in reversed(sizes[1:]):
            strides.insert(0, builder.mul(size, strides[0]))
        data = builder.inttoptr(arguments[0], array.data.type)
        context.populate_array(
            array, data=data, shape=sizes, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()

    kind = types.Array(element.dtype, len(shape), "C")
    return kind(types.int64, types.UniTuple(types.int64, len(shape)), element), generate


def _call_at(_typing_context: Any, _address: Any, game: Any, desk: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        convention, kinds = context.call_conv, (game, desk)
        shape = convention.get_function_type(types.none, kinds)
        entry = builder.inttoptr(arguments[0], shape.as_pointer())
        convention.call_function(builder, entry, types.none, kinds, arguments[1:])
        return context.get_dummy_value()

    return types.none(types.int64, game, desk), generate


def _exchange(_typing_context: Any, place: Any, _value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(place)(context, builder, arguments[0])
        return builder.atomic_rmw("xchg", array.data, arguments[1], "acq_rel")

    return types.int64(place, types.int64), generate


tables_address = intrinsic(_tables_address)
record_at = intrinsic(_record_at)  # given an address and a dtype
array_at = intrinsic(_array_at)  # given an address, a shape and a kind of number
call_at = intrinsic(_call_at)  # given a kernel's address, a game and a desk
exchange = intrinsic(_exchange)  # puts a value in an array of one, atomically, and gives the last
