"""Rewriting the shuffles that some versions of WebKit miscompile on x86-64 (its bug 314024).

They go wrong once a function is hot, and only if they read their second vector. Each of those
becomes a swizzle of each vector, and an `or` of the two. LLVM makes shuffles of its own at the very
end, so this is done to the finished code.
"""

from hazari._errors import HazariError
from hazari._web.wasm_bytes import Reader, number, sized

_BULK, _VECTOR = 0xFC, 0xFD  # prefixes: a number follows, which says the instruction
_CONSTANT, _SHUFFLE, _SWIZZLE, _OR = 12, 13, 14, 80
_BRANCH_TABLE, _LOCAL_GET, _LOCAL_SET, _V128 = 0x0E, 0x20, 0x21, 0x7B
_SIDE, _NOTHING = 16, 0x80  # A swizzle gives 0 for a place beyond its vector.

# What follows each instruction of the features in `targets`: how many numbers, and then bytes.
_PLAIN = {
    **dict.fromkeys((0x00, 0x01, 0x05, 0x0B, 0x0F, 0x1A, 0x1B, *range(0x45, 0xC5)), (0, 0)),
    **dict.fromkeys((0x02, 0x03, 0x04, 0x0C, 0x0D, 0x10, *range(0x20, 0x25)), (1, 0)),
    **dict.fromkeys(range(0x28, 0x3F), (2, 0)),  # loads and stores
    **{0x41: (1, 0), 0x42: (1, 0), 0x43: (0, 4), 0x44: (0, 8)},  # constants
}
_PREFIXED = {
    _BULK: {**dict.fromkeys(range(8), (0, 0)), 10: (2, 0), 11: (1, 0)},
    _VECTOR: {
        **dict.fromkeys(range(256), (0, 0)),
        **dict.fromkeys((*range(12), 92, 93), (2, 0)),  # loads and stores
        **dict.fromkeys((_CONSTANT, _SHUFFLE), (0, _SIDE)),
        **dict.fromkeys(range(21, 35), (0, 1)),  # one lane
        **dict.fromkeys(range(84, 92), (2, 1)),  # loads and stores of one lane
    },
}


def without_two_sided_shuffles(types: bytes, functions: bytes, code: bytes) -> bytes:
    """Each argument is a section of a module. This gives the new section of code."""
    of_types, of_functions, of_code = map(Reader, (types, functions, code))
    parameters = of_types.list_of(lambda: _count_parameters(of_types))
    counts = [parameters[each] for each in of_functions.list_of(of_functions.number)]
    bodies = map(_rewritten, of_code.list_of(of_code.sized), counts)
    return number(len(counts)) + b"".join(map(sized, bodies))


def _count_parameters(types: Reader) -> int:
    _form, parameters, _results = types.byte(), types.sized(), types.sized()
    return len(parameters)


def _rewritten(body: bytes, parameters: int) -> bytes:
    """A function that changes gains a local, for one vector to wait in."""
    reader = Reader(body)
    own_locals = reader.list_of(lambda: (reader.number(), reader.byte()))
    spare = parameters + sum(count for count, _ in own_locals)
    parts = [number(len(own_locals) + 1)]
    parts += (number(count) + bytes([kind]) for count, kind in [*own_locals, (1, _V128)])
    has_changed = False
    while not reader.is_done:
        instruction = _next_instruction(reader)
        is_a_shuffle = instruction.startswith(_on_vectors(_SHUFFLE))
        if is_a_shuffle and max(places := instruction[-_SIDE:]) >= _SIDE:
            instruction, has_changed = _as_swizzles(places, spare), True
        parts.append(instruction)
    return b"".join(parts) if has_changed else body


def _next_instruction(reader: Reader) -> bytes:
    start, first = reader.at, reader.byte()
    if first == _BRANCH_TABLE:
        follows: tuple[int, int] | None = reader.number() + 1, 0
    else:
        follows = _PREFIXED[first].get(reader.number()) if first in _PREFIXED else _PLAIN.get(first)
    if follows is None:
        raise HazariError(
            f"the module has an unknown instruction: {reader.content[start:][:4].hex()}"
        )
    numbers, size = follows
    for _ in range(numbers):
        reader.number()
    reader.take(size)
    return reader.content[start : reader.at]


def _on_vectors(instruction: int) -> bytes:
    return bytes([_VECTOR]) + number(instruction)


def _as_swizzles(places: bytes, spare: int) -> bytes:
    def swizzle(first: int) -> bytes:
        own = (place - first if first <= place < first + _SIDE else _NOTHING for place in places)
        return _on_vectors(_CONSTANT) + bytes(own) + _on_vectors(_SWIZZLE)

    put_aside, take_back = (bytes([step]) + number(spare) for step in (_LOCAL_SET, _LOCAL_GET))
    return swizzle(_SIDE) + put_aside + swizzle(0) + take_back + _on_vectors(_OR)
