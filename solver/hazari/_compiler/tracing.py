"""How code that works on `Lanes` reaches a kernel's memory, and takes its branches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from hazari._compiler.lanes import (
    BUILDER,
    I8,
    I16,
    I32,
    I64,
    NARROW,
    PROCESSOR,
    WIDTH,
    Lanes,
    Operand,
    as_bits,
    count_bits,
    intrinsic,
    shuffled,
    spread,
)
from hazari._compiler.units import FAILED

UNIT_SHAPE = ir.FunctionType(I64, [I64.as_pointer()])
# A de Bruijn sequence: however far it is moved up, its top four bits differ. Unmoved they are 0.
_EVERY_FOUR_BITS = 0b0000_1001_1010_1111
Fail = Callable[[], None] | None  # writes the kernel's way out, if bounds are checked
_FAIL: ContextVar[Fail] = ContextVar("fail")
_SIDE = 8  # the lanes in 128 bits, which is as far as the quick shuffles of any processor reach


@contextmanager
def tracing(builder: Any, fail: Fail) -> Iterator[None]:
    """In this block, operations write instructions into a kernel."""
    builder_token, fail_token = BUILDER.set(builder), _FAIL.set(fail)
    try:
        yield
    finally:
        BUILDER.reset(builder_token)
        _FAIL.reset(fail_token)


def single(number: Operand) -> Lanes:
    return number if isinstance(number, Lanes) else Lanes(I64(int(number)))


def stack_room(element: Any, count: Any = None) -> Any:
    """It is taken at the kernel's start, and so once, even if this is in a loop."""
    builder = BUILDER.get()
    with builder.goto_entry_block():
        return builder.alloca(element, count)


def call_with_parcel(unit: Any, words: Sequence[Any]) -> Lanes:
    """`unit` is LLVM's name for a unit's function, and `words` are its 64-bit values."""
    builder, parcel = BUILDER.get(), stack_room(I64, len(words))
    for place, word in enumerate(words):
        builder.store(word, builder.gep(parcel, [I32(place)]))
    result = Lanes(builder.call(unit, [parcel]))
    if fail := _FAIL.get():
        with only_if(result == FAILED):
            fail()
    return result


@contextmanager
def only_if(condition: Lanes) -> Iterator[None]:
    """The kernel runs this block if a condition on single numbers holds."""
    with BUILDER.get().if_then(condition.value):
        yield


def either(
    condition: Lanes,
    if_true: Callable[[], Sequence[Lanes]],
    if_false: Callable[[], Sequence[Lanes]],
) -> list[Lanes]:
    """The kernel runs only one of two functions, by a condition on single numbers."""
    builder, outcomes = BUILDER.get(), []
    with builder.if_else(condition.value) as branches:
        for branch, function in zip(branches, (if_true, if_false), strict=True):
            with branch:
                outcomes.append(([each.value for each in function()], builder.block))
    chosen = [builder.phi(value.type) for value in outcomes[0][0]]
    for values, block in outcomes:
        for result, value in zip(chosen, values, strict=True):
            result.add_incoming(value, block)
    return [*map(Lanes, chosen)]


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
        self.address, self._dtype, self._offsets = address, dtype.base, offsets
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
        offsets = _Offsets(start, stride, self.shape[0])
        if self._offsets:
            offsets = self._offsets.with_inner(offsets)
        return View(self.address, self._dtype, shape, offsets)

    def as_words(self) -> "View":
        """With the numbers of the last axis cut into 16-bit words, lowest first."""
        *others, last = self.shape
        assert isinstance(last, int)
        words = np.dtype((np.uint16, last * self._dtype.itemsize // 2))
        return View(self.address, words, tuple(others), self._offsets)

    def _moved(self, by: Operand) -> Any:
        return BUILDER.get().gep(self.address, [single(by).value])

    def _check_bounds(self, start: Operand, length: Operand) -> None:
        """Like numba's own checks, these are made only under NUMBA_BOUNDSCHECK."""
        if fail := _FAIL.get():
            first = single(start)
            if not first.is_single:
                furthest = intrinsic(f"llvm.vector.reduce.umax.v{WIDTH}i16", I16, first.value)
                first = Lanes(BUILDER.get().zext(furthest, I64))
            with only_if((first < 0) | (first + length > self.shape[0])):
                fail()

    def _pointer(self, kind: Any) -> Any:
        if self._offsets:
            raise TypeError("each lane sees a part of its own, and can only `read` it")
        return BUILDER.get().bitcast(self.address, kind.as_pointer())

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

    def look_up(self, index: Lanes) -> Lanes:
        """Each lane's own of the 16 bytes that are in view. They are held in a register."""
        table = BUILDER.get().load(self._piece_pointer(0, 16), align=1)
        in_every_side = shuffled(table, table, [place % 16 for place in range(2 * WIDTH)])
        return shuffled_bytes(Lanes(in_every_side), index)

    def _gathered(self, element: Any) -> list[Any]:
        """Each lane's element, in as many vectors as they fill. It stays in its lane's 128 bits.

        There is a load for each lane, as the gathers of some processors were no quicker.
        """
        assert self._offsets
        builder, (steps, stride, _) = BUILDER.get(), self._offsets
        parts = builder.bitcast(self.address, ir.ArrayType(I8, stride).as_pointer())
        count = element.width // 16
        values = []
        for step in _one_by_one(steps):
            pointer = builder.bitcast(builder.gep(parts, [step]), element.as_pointer())
            values.append(builder.load(pointer, align=1))
        per_side = _SIDE // count
        by_vector = (
            [value for lane, value in enumerate(values) if lane % _SIDE // per_side == which]
            for which in range(count)
        )
        return [builder.bitcast(_vector_of(some), NARROW) for some in by_vector]

    def write(self, number: Operand) -> None:
        builder = BUILDER.get()
        builder.store(
            builder.trunc(single(number).value, self._element), self._pointer(self._element)
        )

    def load(self, start: Operand = 0) -> Lanes:
        """The next WIDTH numbers, one to each lane."""
        pointer = self.window(start, WIDTH)._pointer(ir.VectorType(self._element, WIDTH))
        return Lanes(BUILDER.get().load(pointer, align=1))

    def store(self, start: Operand, lanes: Operand) -> None:
        """Numbers that are longer than those in view lose their high bits."""
        self._store_piece(start, spread(lanes).value)

    def load_bytes(self, start: Operand, columns: int) -> list[Lanes]:
        """The columns of the next 2 * WIDTH rows of a flat array of bytes, in lanes of a byte."""
        count = 2 * WIDTH * columns
        rows = BUILDER.get().load(self._piece_pointer(start, count), align=1)
        places = (range(first, count, columns) for first in range(columns))
        return [Lanes(shuffled(rows, rows, some)) for some in places]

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
        last, column = single(self.shape[0]) - 1, np.dtype(f"u{min(self._dtype.itemsize, 2)}")
        columns: Any = self._dtype.itemsize // column.itemsize
        for size in self.shape[1:]:
            columns = columns * size
        numbers = [single(first + lane) for lane in range(WIDTH)]
        if isinstance(self.shape[0], Lanes):  # Only an array can end within a vector.
            numbers = [Lanes(intrinsic("llvm.smin.i64", I64, n.value, last.value)) for n in numbers]
        rows = (self[number] for number in numbers)
        return [View(row.address, column, (columns,), row._offsets) for row in rows]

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
        if WIDTH == 32 and PROCESSOR.has("avx512vbmi2"):
            for row, field in enumerate(map(spread, fields)):
                name = "llvm.x86.avx512.mask.compress.v32i16"
                packed = intrinsic(name, NARROW, field.value, field.value, keep.value)
                self[row].store(start, Lanes(packed))
            return start + count_bits(kept)
        # Other processors pack each 128 bits apart, with a shuffle that is looked up.
        squares = range(0, WIDTH, _SIDE)
        order = _end_to_end([_packing_order((kept >> square) & 0xFF) for square in squares])
        starts = [start + count_bits(kept & ((1 << square) - 1)) for square in squares]
        for row, field in enumerate(map(spread, fields)):
            packed = shuffled_bytes(field, Lanes(order)).value
            for square, place in zip(squares, starts, strict=True):
                self[row]._store_piece(
                    place, shuffled(packed, packed, range(square, square + _SIDE))
                )
        return start + count_bits(kept)


class _Offsets(NamedTuple):
    """Each lane's distance from a view's address is `steps * stride` bytes."""

    steps: Lanes
    stride: int
    limit: Operand  # Every lane has fewer steps.

    def with_inner(self, inner: "_Offsets") -> "_Offsets":
        """Two distances as one, whose steps must still fit a lane."""
        ratio, rest = divmod(self.stride, inner.stride)
        if rest or isinstance(self.limit, Lanes) or self.limit * ratio > (1 << 16):
            raise TypeError("a lane has 16 bits, which cannot reach every part of this table")
        return _Offsets(self.steps * ratio + inner.steps, inner.stride, self.limit * ratio)


def _as_it_is(value: Any, register: str) -> Any:
    """Pass a value through an empty piece of assembly, so that LLVM cannot see how it was made."""
    shape = ir.FunctionType(value.type, [value.type])
    return BUILDER.get().asm(shape, "", f"={register},0", [value], False)


def _one_by_one(lanes: Lanes) -> list[Any]:
    """Each lane's number. They leave the register four at a time, which is twice as quick."""
    builder = BUILDER.get()
    fours = builder.bitcast(lanes.value, ir.VectorType(I64, WIDTH // 4))
    numbers: list[Any] = []
    for place in range(WIDTH // 4):
        four = _as_it_is(builder.extract_element(fours, I32(place)), "r")
        for part in (four, builder.lshr(four, I64(32))):
            two = _as_it_is(builder.trunc(part, I32), "r")
            numbers += builder.and_(two, I32(0xFFFF)), builder.lshr(two, I32(16))
    return [builder.zext(number, I64) for number in numbers]


def _vector_of(values: list[Any]) -> Any:
    builder, element = BUILDER.get(), values[0].type
    if WIDTH == 16 and element != I16:  # With 512 bits, plain insertion is the quicker.
        count = 256 // element.width
        starts = range(0, len(values), count)
        return _end_to_end([_blended(values[start : start + count]) for start in starts])
    vector = ir.VectorType(element, len(values))(None)
    for place, value in enumerate(values):
        vector = builder.insert_element(vector, value, I32(place))
    return vector


def _blended(values: list[Any]) -> Any:
    """AVX2 loads a number into every place of a vector for nothing, and blends two in one step."""
    count, builder = len(values), BUILDER.get()
    blank = ir.VectorType(values[0].type, count)(None)
    firsts = (builder.insert_element(blank, value, I32(0)) for value in values)
    vectors = [_as_it_is(shuffled(first, first, [0] * count), "x") for first in firsts]
    while len(vectors) > 1:
        settled = count // len(vectors)  # how many places of each are already right
        places = [place + count * (place // settled % 2) for place in range(count)]
        vectors = [shuffled(a, b, places) for a, b in zip(vectors[::2], vectors[1::2], strict=True)]
    return vectors[0]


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
    is_dropped = ((np.arange(256)[:, None] >> np.arange(_SIDE)) & 1) == 0
    lanes = np.argsort(is_dropped, axis=1, kind="stable").astype(np.uint8)
    orders = 2 * lanes[..., None] + np.array([0, 1], np.uint8)
    order = _constant("packing_orders", orders.reshape(256, 16))[kept]
    return BUILDER.get().load(order._piece_pointer(0, 16), align=1)


def _constant(name: str, array: np.ndarray[Any, Any]) -> View:
    builder, content = BUILDER.get(), ir.ArrayType(I8, array.nbytes)(bytearray(array.tobytes()))
    if name not in builder.module.globals:
        table = ir.GlobalVariable(builder.module, content.type, name)
        table.initializer, table.linkage, table.align = content, "private", 16
        table.global_constant = table.unnamed_addr = True
    address = builder.bitcast(builder.module.globals[name], I8.as_pointer())
    return View(address, array.dtype, array.shape)


def place_of(bit: Lanes) -> Lanes:
    """The number of a lane's only bit, or 0 if it has none."""
    places = np.zeros(16, np.uint8)
    places[[((_EVERY_FOUR_BITS << place) & 0xFFFF) >> 12 for place in range(16)]] = range(16)
    table = Lanes(NARROW(np.tile(places.view("<u2"), WIDTH // _SIDE).tolist()))
    return shuffled_bytes(table, (bit * _EVERY_FOUR_BITS) >> 12)


def shuffled_bytes(source: Lanes, order: Lanes) -> Lanes:
    """Each byte of `order`, from 0 to 15, picks one from the same 128 bits of `source`."""
    builder, kind = BUILDER.get(), ir.VectorType(I8, 2 * WIDTH)
    arguments = [builder.bitcast(lanes.value, kind) for lanes in (source, order)]
    if WIDTH == 32:
        name = "llvm.x86.avx512.pshuf.b.512"
    elif WIDTH == 16:
        name = "llvm.x86.avx2.pshuf.b"
    elif PROCESSOR.has("ssse3"):
        name = "llvm.x86.ssse3.pshuf.b.128"
    elif PROCESSOR.has("simd128"):
        name = "llvm.wasm.swizzle"
    elif PROCESSOR.triple.startswith(("aarch64", "arm64")):
        name = "llvm.aarch64.neon.tbl1.v16i8"
    else:
        name = _portable_shuffle(builder.module, kind)
    return Lanes(builder.bitcast(intrinsic(name, kind, *arguments), source.value.type))


def _portable_shuffle(module: Any, kind: Any) -> str:
    """Shuffle a byte at a time. LLVM knows this pattern, where a processor has a better way."""
    name = "hazari_shuffle_bytes"
    if name not in module.globals:
        function = ir.Function(module, ir.FunctionType(kind, [kind, kind]), name)
        function.linkage = "linkonce_odr"
        builder, (vector, order) = ir.IRBuilder(function.append_basic_block()), function.args
        result = kind(None)
        for place in map(I32, range(16)):
            byte = builder.extract_element(
                vector, builder.and_(builder.extract_element(order, place), I8(15))
            )
            result = builder.insert_element(result, byte, place)
        builder.ret(result)
    return name
