"""`Lanes`: as many 16-bit numbers as fill one of the processor's vector registers.

Code that uses them is ordinary Python, and it runs once, while a kernel is being compiled. Each
operation on `Lanes` then writes one vector instruction into that kernel (see `marks.traced`). So
loops, tuples and helper functions cost nothing at run time, and an `if` cannot depend on a lane:
choose with `where`.

Lanes are unsigned, and wrap round. A comparison gives a *condition*, true or false in each lane,
which `&`, `|` and `~` combine. Masks and keys need 64 bits, so there are *wide* lanes too. A
single number stands for itself in every lane. Both are signed, as numba's integers are. Card ids
need only a byte, and then a register has twice as many lanes.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import reduce
from typing import Any

from llvmlite import ir

from hazari._compiler.processors import processor_of_kernels

PROCESSOR = processor_of_kernels()

# SSE, NEON and WebAssembly all have registers of 128 bits.
WIDTH = 32 if PROCESSOR.has("avx512bw") else 16 if PROCESSOR.has("avx2") else 8
WIDEST = 32  # Records are sized by this, so that they are the same on every processor.

I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
NARROW, WIDE = ir.VectorType(I16, WIDTH), ir.VectorType(I64, WIDTH)
_LANES_BY_COUNT = {WIDTH: NARROW, 2 * WIDTH: ir.VectorType(I8, 2 * WIDTH)}

BUILDER: ContextVar[Any] = ContextVar("builder")  # of the kernel that is being compiled


def _operator(instruction: str) -> Callable[["Lanes", "Operand"], "Lanes"]:
    return lambda a, b: Lanes(getattr(BUILDER.get(), instruction)(*_alike(a, b)))


def _comparison(sign: str) -> Callable[["Lanes", "Operand"], "Lanes"]:
    def compare(a: "Lanes", b: "Operand") -> "Lanes":
        left, right = _alike(a, b)
        if getattr(left.type, "element", left.type) == I64:
            return Lanes(BUILDER.get().icmp_signed(sign, left, right))
        return Lanes(BUILDER.get().icmp_unsigned(sign, left, right))

    return compare


class Lanes:
    """`value` is LLVM's name for them: a vector, or one number that a kernel passed in."""

    def __init__(self, value: Any) -> None:
        self.value = value

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("mul")
    __and__ = __rand__ = _operator("and_")
    __or__ = __ror__ = _operator("or_")
    __xor__ = __rxor__ = _operator("xor")
    __sub__, __lshift__, __rshift__ = _operator("sub"), _operator("shl"), _operator("lshr")
    __lt__, __le__, __gt__, __ge__ = (_comparison(sign) for sign in ("<", "<=", ">", ">="))
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]

    def __rsub__(self, other: int) -> "Lanes":
        return Lanes(BUILDER.get().sub(*_alike(other, self)))

    def __rlshift__(self, other: int) -> "Lanes":
        return Lanes(BUILDER.get().shl(*_alike(other, self)))

    def __neg__(self) -> "Lanes":
        return 0 - self

    def __invert__(self) -> "Lanes":
        return Lanes(BUILDER.get().not_(self.value))

    def __bool__(self) -> bool:
        raise TypeError("lanes have no value until the kernel runs: choose with `where`")

    @property
    def is_single(self) -> bool:
        return not isinstance(self.value.type, ir.VectorType)


Operand = Lanes | int


def _alike(*operands: Operand) -> list[Any]:
    """LLVM's values for some operands, with any single number spread over the others' lanes."""
    kinds = [operand.value.type for operand in operands if isinstance(operand, Lanes)]
    vectors = [kind for kind in kinds if isinstance(kind, ir.VectorType)]
    return [_as_kind(operand, (vectors or kinds)[0]) for operand in operands]


def _as_kind(operand: Operand, kind: Any) -> Any:
    if not isinstance(operand, Lanes):
        return ir.Constant(kind, int(operand))
    if not operand.is_single or operand.value.type == kind:
        return operand.value
    builder = BUILDER.get()
    first = builder.insert_element(kind(None), builder.trunc(operand.value, kind.element), I32(0))
    return shuffled(first, first, [0] * WIDTH)


def shuffled(first: Any, second: Any, places: Sequence[int]) -> Any:
    """The elements at some places of two LLVM vectors, which are counted one after the other."""
    order = ir.Constant(ir.VectorType(I32, len(places)), list(places))
    return BUILDER.get().shuffle_vector(first, second, order)


def intrinsic(name: str, result: Any, *values: Any) -> Any:
    builder, shape = BUILDER.get(), ir.FunctionType(result, [value.type for value in values])
    function = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
    return builder.call(function, values)


def _lane_by_lane(name: str, *operands: Operand) -> Lanes:
    values = _alike(spread(operands[0]), *operands[1:])
    kind = values[0].type
    return Lanes(intrinsic(f"llvm.{name}.v{kind.count}{kind.element}", kind, *values))


def spread(number: Operand) -> Lanes:
    """A single number in every lane."""
    return Lanes(_as_kind(number, NARROW))


def lane_numbers() -> Lanes:
    return Lanes(ir.Constant(NARROW, list(range(WIDTH))))


def where(condition: Lanes, if_true: Operand, if_false: Operand = 0) -> Lanes:
    """A condition on single numbers chooses between single numbers."""
    kind = I64 if condition.is_single else _LANES_BY_COUNT[condition.value.type.count]
    choices = (_as_kind(choice, kind) for choice in (if_true, if_false))
    return Lanes(BUILDER.get().select(condition.value, *choices))


def as_bits(condition: Lanes) -> Lanes:
    """A single number, with a bit for each lane in which the condition holds."""
    builder, bits = BUILDER.get(), ir.IntType(condition.value.type.count)
    return Lanes(builder.zext(builder.bitcast(condition.value, bits), I64))


def how_many(condition: Lanes) -> Lanes:
    """A single number: in how many lanes the condition holds."""
    return count_bits(as_bits(condition))


def highest(first: Operand, *others: Operand) -> Lanes:
    return reduce(lambda a, b: _lane_by_lane("umax", a, b), others, spread(first))


def lowest(first: Operand, *others: Operand) -> Lanes:
    return reduce(lambda a, b: _lane_by_lane("umin", a, b), others, spread(first))


def exceeds(a: Operand, b: Operand) -> Lanes:
    """``a > b``, for numbers under 2**15. Most processors compare only those in one instruction."""
    return Lanes(BUILDER.get().icmp_signed(">", *_alike(a, b)))


def count_bits(bits: Lanes) -> Lanes:
    if bits.is_single:
        return Lanes(intrinsic("llvm.ctpop.i64", I64, bits.value))
    return _lane_by_lane("ctpop", bits)


def high_product(a: Operand, b: Operand) -> Lanes:
    """``a * b >> 16``, which most processors do in one instruction."""
    product = _long_product(a, b)
    return Lanes(BUILDER.get().trunc((product >> 16).value, NARROW))


def clamped(number: Lanes, least: Operand, most: Operand) -> Lanes:
    """All three count as signed."""
    return _lane_by_lane("smin", _lane_by_lane("smax", number, least), most)


def signed_share(whole: Lanes, share: Lanes) -> Lanes:
    """``whole * share / 2**15``, with a half rounded up. Both count as signed."""
    if PROCESSOR.has("ssse3"):
        name = {8: "ssse3.pmul.hr.sw.128", 16: "avx2.pmul.hr.sw", 32: "avx512.pmul.hr.sw.512"}[
            WIDTH
        ]
        return Lanes(intrinsic(f"llvm.x86.{name}", NARROW, whole.value, share.value))
    if PROCESSOR.has("simd128"):
        return Lanes(intrinsic("llvm.wasm.q15mulr.sat.signed", NARROW, whole.value, share.value))
    builder, long = BUILDER.get(), ir.VectorType(I32, WIDTH)
    left, right = (Lanes(builder.sext(factor.value, long)) for factor in (whole, share))
    return narrowed((left * right + (1 << 14)) >> 15)


def rounded_ratio(a: Operand, b: Operand, divisor: int) -> Lanes:
    """``a * b / divisor``, with a half rounded up."""
    builder, product = BUILDER.get(), _long_product(a, b) + divisor // 2
    return Lanes(builder.trunc(builder.udiv(*_alike(product, divisor)), NARROW))


def _long_product(a: Operand, b: Operand) -> Lanes:
    long = ir.VectorType(I32, WIDTH)
    left, right = (Lanes(BUILDER.get().zext(spread(factor).value, long)) for factor in (a, b))
    return left * right


def narrowed(wide: Lanes) -> Lanes:
    """The lowest 16 bits of wide lanes."""
    return Lanes(BUILDER.get().trunc(wide.value, NARROW))


def joined(words: Sequence[Operand]) -> Lanes:
    """Wide lanes from their four 16-bit words, lowest first."""
    a, b, c, d = (spread(word).value for word in words)
    return Lanes(_zipped(_zipped(a, b), _zipped(c, d)))


def word_of(low: Lanes, high: Operand) -> Lanes:
    """From lanes of a byte to as many of 16 bits, which fill two registers."""
    return Lanes(_zipped(*_alike(low, high)))


def _zipped(low: Any, high: Any) -> Any:
    count = low.type.count
    in_turn = [lane + side for lane in range(count) for side in (0, count)]
    twice_as_long = ir.VectorType(ir.IntType(2 * low.type.element.width), count)
    return BUILDER.get().bitcast(shuffled(low, high, in_turn), twice_as_long)
