"""How a kernel calls code that works on `Lanes`, and how that code reaches the kernel's memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.numpy_support import as_dtype

from hazari._kernels.lanes import (
    BUILDER,
    I8,
    I16,
    I32,
    I64,
    NARROW,
    WIDTH,
    Lanes,
    Operand,
    as_bits,
    intrinsic,
    processor_has,
    shuffled,
    spread,
)

_CONTEXT: ContextVar[Any] = ContextVar("context")  # numba's, of the kernel being compiled
_SIDE = 8  # the lanes in 128 bits, which is as far as the quick shuffles of any processor reach


def traced(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let kernels call a function of `Lanes`. It may return a single number.

    It gets a number as `Lanes`, an array or a record as a `View`, and a tuple as a tuple of those.
    """

    @wraps(function)
    def result_type(*_kinds: Any) -> Any:
        return types.int64

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder_token, context_token = BUILDER.set(builder), _CONTEXT.set(context)
        try:
            result = function(*map(_from_kernel, signature.args, values))
            return _single(0 if result is None else result).value
        finally:
            BUILDER.reset(builder_token)
            _CONTEXT.reset(context_token)

    type_callable(function)(lambda _context: result_type)
    lower_builtin(function, types.VarArg(types.Any))(generate)
    return function


def _from_kernel(kind: Any, value: Any) -> Any:
    context, builder = _CONTEXT.get(), BUILDER.get()
    if isinstance(kind, types.BaseTuple):
        parts = map(_from_kernel, kind.types, cgutils.unpack_tuple(builder, value))
        return kind.instance_class(*parts) if hasattr(kind, "instance_class") else tuple(parts)
    if isinstance(kind, types.Record):
        return View(builder.bitcast(value, I8.as_pointer()), kind.dtype)
    if isinstance(kind, types.Array):
        assert kind.layout == "C", "lanes need an array whose rows follow each other"
        array = context.make_array(kind)(context, builder, value)
        shape = tuple(map(Lanes, cgutils.unpack_tuple(builder, array.shape)))
        return View(builder.bitcast(array.data, I8.as_pointer()), as_dtype(kind.dtype), shape)
    return Lanes(context.cast(builder, value, kind, types.int64))


def _single(number: Operand) -> Lanes:
    return number if isinstance(number, Lanes) else Lanes(I64(int(number)))


@contextmanager
def only_if(condition: Lanes) -> Iterator[None]:
    """The kernel runs this block if a condition on single numbers holds."""
    with BUILDER.get().if_then(condition.value):
        yield


class View:
    """A part of a record or an array. Fields and indices narrow it down, as they do in numpy.

    An index may be `Lanes`. Each lane then sees a part of its own, and can read it.
    """

    def __init__(
        self,
        address: Any,
        dtype: np.dtype[Any],
        shape: tuple[Operand, ...] = (),
        offsets: "_Offsets | None" = None,
    ) -> None:
        self._address, self._dtype, self._offsets = address, dtype.base, offsets
        self.shape = (*shape, *dtype.shape)

    def __getattr__(self, name: str) -> "View":
        assert self._dtype.fields and not self.shape
        dtype, offset = self._dtype.fields[name][:2]
        return View(self._moved(offset), dtype, (), self._offsets)

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> "View":
        view = self
        for index in indices if isinstance(indices, tuple) else (indices,):
            view = view.window(index, 1)
            view.shape = view.shape[1:]
        return view

    def window(self, start: Operand, length: Operand) -> "View":
        """So many parts along the first axis."""
        self._check_bounds(start, length)
        stride: Any = self._dtype.itemsize
        for size in self.shape[1:]:
            stride = stride * size
        shape = (length, *self.shape[1:])
        if not isinstance(start, Lanes) or start.is_single:
            return View(self._moved(start * stride), self._dtype, shape, self._offsets)
        if self._offsets:
            start = self._offsets.steps * (self._offsets.stride // stride) + start
        return View(self._address, self._dtype, shape, _Offsets(start, stride))

    def as_words(self) -> "View":
        """With each number as a last axis of 16-bit words, lowest first."""
        words = np.dtype((np.uint16, self._dtype.itemsize // 2))
        return View(self._address, words, self.shape, self._offsets)

    def _moved(self, by: Operand) -> Any:
        return BUILDER.get().gep(self._address, [_single(by).value])

    def _check_bounds(self, start: Operand, length: Operand) -> None:
        """Like numba's own checks, these are made only under NUMBA_BOUNDSCHECK."""
        context, builder = _CONTEXT.get(), BUILDER.get()
        if context.enable_boundscheck:
            first = _single(start)
            if not first.is_single:
                furthest = intrinsic(f"llvm.vector.reduce.umax.v{WIDTH}i16", I16, first.value)
                first = Lanes(builder.zext(furthest, I64))
            with only_if((first < 0) | (first + length > self.shape[0])):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))

    def _pointer(self, kind: Any) -> Any:
        return BUILDER.get().bitcast(self._address, kind.as_pointer())

    @property
    def _element(self) -> Any:
        return ir.IntType(8 * self._dtype.itemsize)

    def read(self) -> Lanes:
        """The number that is in view: a single one, or each lane's own."""
        builder = BUILDER.get()
        if self._offsets:
            assert self._dtype.itemsize == 2, "lanes read longer numbers with `read_words`"
            return Lanes(self._gathered(I16)[0])
        return Lanes(builder.zext(builder.load(self._pointer(self._element), align=1), I64))

    def read_words(self, count: int, start: Operand = 0) -> list[Lanes]:
        """Two or four neighbouring 16-bit numbers for each lane, for about the price of one."""
        vectors = self.window(start, count)._gathered(ir.IntType(16 * count))
        return [*map(Lanes, _transposed(vectors))]

    def _gathered(self, element: Any) -> list[Any]:
        """Each lane's element, in as many vectors as they fill. It stays in its lane's 128 bits.

        There is a load for each lane, as the gathers of some processors were no quicker.
        """
        assert self._offsets
        builder, (steps, stride) = BUILDER.get(), self._offsets
        parts, count = self._pointer(ir.ArrayType(I8, stride)), element.width // 16
        vectors = [ir.VectorType(element, WIDTH // count)(None)] * count
        per_side = _SIDE // count
        for lane, step in enumerate(_one_by_one(steps)):
            pointer = builder.bitcast(builder.gep(parts, [step]), element.as_pointer())
            which, place = lane % _SIDE // per_side, lane // _SIDE * per_side + lane % per_side
            value = builder.load(pointer, align=1)
            vectors[which] = builder.insert_element(vectors[which], value, I32(place))
        return [builder.bitcast(vector, NARROW) for vector in vectors]

    def write(self, number: Operand) -> None:
        builder = BUILDER.get()
        builder.store(
            builder.trunc(_single(number).value, self._element), self._pointer(self._element)
        )

    def load(self, start: Operand = 0) -> Lanes:
        """The next WIDTH numbers, one to each lane."""
        pointer = self.window(start, WIDTH)._pointer(ir.VectorType(self._element, WIDTH))
        return Lanes(BUILDER.get().load(pointer, align=1))

    def store(self, start: Operand, lanes: Operand) -> None:
        value = spread(lanes).value
        BUILDER.get().store(value, self.window(start, WIDTH)._pointer(value.type), align=1)

    def load_rows(self, first: Operand, columns: range) -> list[Lanes]:
        """Some columns of the next WIDTH rows, a row to a lane. Lanes past the last row repeat it.

        Columns are bytes or 16-bit words. So a row of 64-bit numbers has four for each.
        """
        rows, found = self._rows(first), list[Lanes]()
        for start in columns[::_SIDE]:
            count = min(_SIDE, columns.stop - start)
            pieces = [row._load_piece(start, count) for row in rows]
            vectors = [_end_to_end(pieces[lane::_SIDE]) for lane in range(_SIDE)]
            found += map(Lanes, _transposed(vectors)[:count])
        return found

    def store_rows(self, first: Operand, columns: range, fields: Sequence[Operand]) -> None:
        """The reverse of `load_rows`. Lanes past the last row must be equal to it."""
        rows, values = self._rows(first), [spread(field).value for field in fields]
        for start in columns[::_SIDE]:
            some = values[start - columns.start :][:_SIDE]
            vectors = _transposed(some + [NARROW(ir.Undefined)] * (_SIDE - len(some)))
            for lane, row in enumerate(rows):
                vector, square = vectors[lane % _SIDE], lane // _SIDE * _SIDE
                row._store_piece(start, shuffled(vector, vector, range(square, square + len(some))))

    def _rows(self, first: Operand) -> list["View"]:
        """The next WIDTH rows, each as a flat array of its columns."""
        last, column = _single(self.shape[0]) - 1, np.dtype(f"u{min(self._dtype.itemsize, 2)}")
        columns: Any = self._dtype.itemsize // column.itemsize
        for size in self.shape[1:]:
            columns = columns * size
        numbers = [_single(first + lane) for lane in range(WIDTH)]
        if isinstance(self.shape[0], Lanes):  # Only an array can end within a vector.
            numbers = [Lanes(intrinsic("llvm.smin.i64", I64, n.value, last.value)) for n in numbers]
        rows = (self[number] for number in numbers)
        return [View(row._address, column, (columns,)) for row in rows]

    def _load_piece(self, start: int, count: int) -> Any:
        builder, pointer = BUILDER.get(), self._piece_pointer(start, count)
        piece = builder.zext(builder.load(pointer, align=1), ir.VectorType(I16, count))
        return shuffled(piece, piece.type(ir.Undefined), [min(n, count) for n in range(_SIDE)])

    def _store_piece(self, start: Operand, piece: Any) -> None:
        builder, count = BUILDER.get(), piece.type.count
        piece = builder.trunc(piece, ir.VectorType(self._element, count))
        builder.store(piece, self._piece_pointer(start, count), align=1)

    def _piece_pointer(self, start: Operand, count: int) -> Any:
        return self.window(start, count)._pointer(ir.VectorType(self._element, count))

    def store_kept(self, start: Lanes, keep: Lanes, fields: Sequence[Operand]) -> Lanes:
        """Write each field to a row of its own, from `start` on, but only the lanes to keep.

        Returns where they end. Up to `start + WIDTH`, what comes after them is overwritten.
        """
        kept = as_bits(keep)
        if WIDTH == 32 and processor_has("avx512vbmi2"):
            for row, field in enumerate(map(spread, fields)):
                name = "llvm.x86.avx512.mask.compress.v32i16"
                packed = intrinsic(name, NARROW, field.value, field.value, keep.value)
                self[row].store(start, Lanes(packed))
            return start + _count_bits(kept)
        # Other processors pack each 128 bits apart, with a shuffle that is looked up.
        squares = range(0, WIDTH, _SIDE)
        order = _end_to_end([_packing_order(kept >> square & 0xFF) for square in squares])
        starts = [start + _count_bits(kept & (1 << square) - 1) for square in squares]
        for row, field in enumerate(map(spread, fields)):
            packed = _shuffled_bytes(field.value, order)
            for square, place in zip(squares, starts, strict=True):
                self[row]._store_piece(
                    place, shuffled(packed, packed, range(square, square + _SIDE))
                )
        return start + _count_bits(kept)


class _Offsets(NamedTuple):
    """Each lane's distance from a view's address is `steps * stride` bytes."""

    steps: Lanes
    stride: int


def _one_by_one(lanes: Lanes) -> list[Any]:
    """Each lane's number, passed through memory, which beats taking it out of the register.

    The compiler would undo that, so the address goes through an empty piece of assembly.
    """
    builder = BUILDER.get()
    slot = cgutils.alloca_once(builder, NARROW)
    builder.store(lanes.value, slot)
    hidden = builder.asm(ir.FunctionType(slot.type, [slot.type]), "", "=r,0", [slot], False)
    places = (
        builder.gep(builder.bitcast(hidden, I16.as_pointer()), [I32(lane)]) for lane in range(WIDTH)
    )
    return [builder.zext(builder.load(place), I64) for place in places]


def _count_bits(bits: Lanes) -> Lanes:
    return Lanes(intrinsic("llvm.ctpop.i64", I64, bits.value))


def _end_to_end(vectors: list[Any]) -> Any:
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffled(a, b, range(2 * a.type.count)) for a, b in pairs]
    return vectors[0]


def _transposed(vectors: list[Any]) -> list[Any]:
    """From rows to columns, for 2, 4 or 8 vectors. Zipping them thrice does that.

    Each 128 bits go apart from the others. Read through the vectors in turn, they hold eight rows.
    """
    halves = [
        [
            square + half + lane + side
            for square in range(0, WIDTH, _SIDE)
            for lane in range(_SIDE // 2)
            for side in (0, WIDTH)
        ]
        for half in (0, _SIDE // 2)
    ]
    for _ in range(3):
        pairs = zip(vectors[: len(vectors) // 2], vectors[len(vectors) // 2 :], strict=True)
        vectors = [shuffled(a, b, half) for a, b in pairs for half in halves]
    return vectors


def _packing_order(kept: Lanes) -> Any:
    """The order of 16 bytes that brings the kept ones of eight lanes to the front."""
    is_dropped = np.arange(256)[:, None] >> np.arange(_SIDE) & 1 == 0
    lanes = np.argsort(is_dropped, axis=1, kind="stable").astype(np.uint8)
    orders = 2 * lanes[..., None] + np.array([0, 1], np.uint8)
    table = _CONTEXT.get().insert_const_bytes(BUILDER.get().module, orders.tobytes(), "orders")
    order = View(BUILDER.get().bitcast(table, I8.as_pointer()), orders.dtype, (256, 16))[kept]
    return BUILDER.get().load(order._piece_pointer(0, 16), align=1)


def _shuffled_bytes(vector: Any, order: Any) -> Any:
    builder = BUILDER.get()
    arguments = builder.bitcast(vector, order.type), order
    if WIDTH == 32:
        name = "llvm.x86.avx512.pshuf.b.512"
    elif WIDTH == 16:
        name = "llvm.x86.avx2.pshuf.b"
    elif processor_has("ssse3"):
        name = "llvm.x86.ssse3.pshuf.b.128"
    elif processor_has("neon"):
        name = "llvm.aarch64.neon.tbl1.v16i8"
    else:
        name = _portable_shuffle(builder.module, order.type)
    return builder.bitcast(intrinsic(name, order.type, *arguments), NARROW)


def _portable_shuffle(module: Any, kind: Any) -> str:
    """Shuffle a byte at a time. A build for another processor may link in its own instead."""
    name = "hazari_shuffle_bytes"
    if name not in module.globals:
        function = ir.Function(module, ir.FunctionType(kind, [kind, kind]), name)
        function.linkage = "linkonce_odr"
        builder, (vector, order) = ir.IRBuilder(function.append_basic_block()), function.args
        result = kind(None)
        for place in map(I32, range(16)):
            byte = builder.extract_element(vector, builder.extract_element(order, place))
            result = builder.insert_element(result, byte, place)
        builder.ret(result)
    return name
