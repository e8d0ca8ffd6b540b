"""From marked functions to LLVM code. No other module knows numba's internals."""

import importlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.extending import lower_builtin, overload, type_callable
from numba.np.numpy_support import as_dtype

from hazari._compiler import marks
from hazari._compiler.calls import Kernel
from hazari._compiler.lanes import I8, I64, WIDTH, Lanes
from hazari._compiler.tracing import UNIT_SHAPE, View, call_with_parcel, single, stack_room, tracing
from hazari._compiler.units import FAILED, Kind, Unit, is_tuple, record_kind

# Without numba's runtime there is no reference counting in the loops, and no allocation either.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE = {"forceinline": True, **_OPTIONS}

_shared_units: dict[str, Unit] = {}  # all that have been called, by symbol


# Marks.


def act_on_marks() -> None:
    """Teach numba the functions that have been marked since the last time."""
    while marks.NEW_MARKS:
        decorator, function, detail = marks.NEW_MARKS.pop()
        _TEACHERS[decorator](function, *([] if detail is None else [detail]))


def _teach_choice(function: Any, choose: Callable[..., Any], **how: Any) -> None:
    """`choose` is given the types of a call's arguments, and gives the function to compile."""
    overload(function, strict=False, **how)(wraps(function)(choose))


def _teach_source(function: Any, **how: Any) -> None:
    source = function.function if isinstance(function, Kernel) else function
    _teach_choice(function, lambda *_: source, **how)


def _teach_method(method: Any) -> None:
    def of_its_class(named_tuple: Any, *_: Any) -> Any:
        return getattr(named_tuple.instance_class, method.__name__)

    _teach_choice(method, of_its_class, inline="always", jit_options=_INLINE)


def _teach_tested(function: Any, test: Callable[[Any], bool]) -> None:
    def if_it_passes(named_tuple: Any, *_: Any) -> Any:
        return function if test(named_tuple.instance_class(*named_tuple)) else lambda *_: False

    _teach_choice(function, if_it_passes, jit_options=_INLINE)


def _teach_writer(function: Any, result: Any, write: Callable[..., Any]) -> None:
    """A call becomes what `write` writes, given numba's context, builder, types and values."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        fail = partial(context.call_conv.return_user_exc, builder, IndexError)
        with tracing(builder, fail if context.enable_boundscheck else None):
            return write(context, builder, signature.args, values)

    type_callable(function)(lambda _context: wraps(function)(lambda *_types: result))
    lower_builtin(function, types.VarArg(types.Any))(generate)


def _teach_traced(function: Any) -> None:
    def write(context: Any, builder: Any, argument_types: Any, values: Any) -> Any:
        result = function(*map(partial(_as_traced, context, builder), argument_types, values))
        return single(0 if result is None else result).value

    _teach_writer(function, types.int64, write)


def _teach_shared(kernel: Kernel) -> None:
    def write(context: Any, builder: Any, argument_types: Any, values: Any) -> Any:
        unit = kernel.unit_for(tuple(map(_kind_of, argument_types)))
        symbol, module = unit.symbol, builder.module
        _shared_units[symbol] = unit
        callee = module.globals.get(symbol) or ir.Function(module, UNIT_SHAPE, symbol)
        return call_with_parcel(
            callee, [*_words_of(context, builder, argument_types, values)]
        ).value

    _teach_writer(kernel, types.int64, write)


def _teach_room(function: Any, bits: int) -> None:
    def write(_context: Any, _builder: Any, _types: Any, values: Any) -> Any:
        return stack_room(ir.IntType(bits), values[0])

    _teach_writer(function, types.CPointer(types.Integer.from_bitwidth(bits)), write)


def _teach_rows(function: Any, row: Any) -> None:
    example = np.empty(1, row)
    array_type = _type_of((example.dtype, example.ndim, True))

    def write(context: Any, builder: Any, argument_types: Any, values: Any) -> Any:
        start = _words_of(context, builder, argument_types, values)
        rest = map(I64, (*example.shape[1:], *example.strides))
        return _value_from(context, builder, array_type, itertools.chain(start, rest))

    _teach_writer(function, array_type, write)


_TEACHERS: dict[object, Callable[..., None]] = {
    marks.kernel: partial(_teach_source, jit_options=_OPTIONS),
    marks.called: partial(_teach_source, jit_options=_OPTIONS),
    marks.inline: partial(_teach_source, jit_options=_INLINE),
    marks.pasted: partial(_teach_source, jit_options=_INLINE, inline="always"),
    marks.by_class: _teach_method,
    marks.only_for: _teach_tested,
    marks.traced: _teach_traced,
    marks.shared: _teach_shared,
    marks.on_the_stack: _teach_room,
    marks.rows_at: _teach_rows,
}


# Between numba's types and values, and ours.


def _parts(builder: Any, value: Any, count: int) -> list[Any]:
    return [builder.extract_value(value, place) for place in range(count)]


def _class_of(of_tuple: Any) -> Any:
    return getattr(of_tuple, "instance_class", tuple)


def _as_traced(context: Any, builder: Any, its_type: Any, value: Any) -> Any:
    if isinstance(its_type, types.BaseTuple):
        values = _parts(builder, value, len(its_type))
        parts = map(partial(_as_traced, context, builder), its_type.types, values)
        return tuple.__new__(_class_of(its_type), parts)
    if isinstance(its_type, types.Record):
        return View(builder.bitcast(value, I8.as_pointer()), its_type.dtype)
    if isinstance(its_type, types.Array):
        assert its_type.layout == "C", "lanes need an array whose rows follow each other"
        array = context.make_array(its_type)(context, builder, value)
        shape = tuple(map(Lanes, _parts(builder, array.shape, its_type.ndim)))
        return View(builder.bitcast(array.data, I8.as_pointer()), as_dtype(its_type.dtype), shape)
    return Lanes(context.cast(builder, value, its_type, types.int64))


def _kind_of(its_type: Any) -> Kind:
    if isinstance(its_type, types.BaseTuple):
        return _class_of(its_type), tuple(map(_kind_of, its_type.types))
    if isinstance(its_type, types.Record):
        return record_kind(its_type.dtype)
    if isinstance(its_type, types.Array):
        return as_dtype(its_type.dtype), its_type.ndim, its_type.layout == "C"
    return bool if isinstance(its_type, types.Boolean) else int


def _type_of(kind: Kind) -> Any:
    if is_tuple(kind):
        return types.BaseTuple.from_types([*map(_type_of, kind[1])], kind[0])
    if not isinstance(kind, tuple):
        return types.boolean if kind is bool else types.int64
    dtype, axes, is_contiguous = kind
    element = numba.from_dtype(dtype)
    return types.Array(element, axes, "C" if is_contiguous else "A") if axes else element


def _words_of(context: Any, builder: Any, their_types: Any, values: Any) -> Iterator[Any]:
    for its_type, value in zip(their_types, values, strict=True):
        if isinstance(its_type, types.BaseTuple):
            yield from _words_of(context, builder, its_type, _parts(builder, value, len(its_type)))
        elif isinstance(its_type, types.Record):
            yield builder.ptrtoint(value, I64)
        elif isinstance(its_type, types.Array):
            array = context.make_array(its_type)(context, builder, value)
            yield builder.ptrtoint(array.data, I64)
            for numbers in (array.shape, array.strides):
                yield from _parts(builder, numbers, its_type.ndim)
        else:
            yield context.cast(builder, value, its_type, types.int64)


def _value_from(context: Any, builder: Any, its_type: Any, words: Iterator[Any]) -> Any:
    """The reverse of `_words_of`."""
    if isinstance(its_type, types.BaseTuple):
        parts = [_value_from(context, builder, part, words) for part in its_type]
        return context.make_tuple(builder, its_type, parts)
    if isinstance(its_type, types.Record):
        return builder.inttoptr(next(words), context.get_value_type(its_type))
    if isinstance(its_type, types.Array):
        array = context.make_array(its_type)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape, strides = ([next(words) for _ in range(its_type.ndim)] for _ in range(2))
        size = I64(as_dtype(its_type.dtype).itemsize)
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()
    return builder.trunc(next(words), context.get_value_type(its_type))


# Units.


def leave_machine_code_to_us(checks_bounds: bool) -> None:
    """Stop numba from optimising and loading what it compiles. Nothing is called here."""
    numba.config.BOUNDSCHECK = checks_bounds
    for step in ("_optimize_functions", "_optimize_final_module", "_finalize_specific"):
        setattr(JITCodeLibrary, step, lambda *_: None)
    JITCodeLibrary.get_pointer_to_function = _linked_but_not_loaded
    JITCPUCodegen.set_env = lambda *_: None


def _linked_but_not_loaded(library: Any, _name: str) -> int:
    library._ensure_finalized()
    return 0


def llvm_code_of(unit: Unit) -> tuple[Any, tuple[Unit, ...]]:
    """A module that is not yet optimised, and the units that it calls."""
    function = getattr(importlib.import_module(unit.module), unit.function)
    act_on_marks()
    dispatcher = numba.njit(no_cpython_wrapper=True, **_INLINE)(function.function)
    dispatcher.compile(tuple(map(_type_of, unit.kinds)))
    (compiled,) = dispatcher.overloads.values()
    assert not compiled.library.has_dynamic_globals, "a constant array must be small and contiguous"
    module = compiled.library._final_module.clone()
    module.link_in(llvm.parse_assembly(str(_taking_a_parcel(unit.symbol, compiled))))
    called = (_shared_units.get(each.name) for each in module.functions if each.is_declaration)
    return module, tuple(filter(None, called))


def _taking_a_parcel(symbol: str, compiled: Any) -> Any:
    """A module whose one function unpacks a parcel, and calls what numba has compiled."""
    context, signature, module = compiled.target_context, compiled.signature, ir.Module()
    function = ir.Function(module, UNIT_SHAPE, symbol)
    function.attributes.add("nounwind")
    if WIDTH > 8:  # Otherwise half the vectors on the stack would straddle a cache line.
        function.attributes.alignstack = 2 * WIDTH
    builder, (parcel,) = ir.IRBuilder(function.append_basic_block()), function.args
    words = (builder.load(builder.gep(parcel, [I64(place)])) for place in itertools.count())
    values = [_value_from(context, builder, each, words) for each in signature.args]
    callee, result_type = context.declare_function(module, compiled.fndesc), signature.return_type
    status, result = context.call_conv.call_function(
        builder, callee, result_type, signature.args, values
    )
    is_number = result_type != types.none
    word = context.cast(builder, result, result_type, types.int64) if is_number else I64(0)
    builder.ret(builder.select(status.is_error, I64(FAILED), word))
    return module
