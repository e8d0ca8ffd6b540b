"""LLVM's object file as a module.

Its addresses are already right if its data lies at 0, so there is nothing to link.
"""

from collections.abc import Iterator
from io import BytesIO

from hazari._errors import HazariError

_HEADER_SIZE = 8
_CUSTOM, _IMPORTS = 0, 2  # kinds of section
# All that machine.js supplies: a memory with one page of data, and a stack pointer that can change.
_SUPPLIED = b"\x02\x03env\x0f__linear_memory\x02\x00\x01\x03env\x0f__stack_pointer\x03\x7f\x01"


def as_module(compiled: bytes) -> bytes:
    """Turn an object file into a module, by dropping what only a linker reads."""
    module = compiled[:_HEADER_SIZE]
    for kind, content, whole in _sections(compiled):
        if kind == _IMPORTS and content != _SUPPLIED:
            raise HazariError(f"the module needs more than a page gives it: {content[:200]!r}")
        if kind != _CUSTOM:
            module += whole
    return module


def _sections(compiled: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    stream = BytesIO(compiled)
    start = stream.seek(_HEADER_SIZE)
    while kind := stream.read(1):
        content = stream.read(_read_number(stream))
        yield kind[0], content, compiled[start : stream.tell()]
        start = stream.tell()


def _read_number(stream: BytesIO) -> int:
    """LEB128: seven bits a byte, lowest first, and the top bit set if more follow."""
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte - 0x80 + (_read_number(stream) << 7)
