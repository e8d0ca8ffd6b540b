"""LLVM's object file as a module.

Its addresses are already right if its data lies at 0, so there is nothing to link.
"""

from hazari._errors import HazariError
from hazari._web.shuffles import without_two_sided_shuffles
from hazari._web.wasm_bytes import Reader, sized

_HEADER_SIZE = 8
_CUSTOM, _TYPES, _IMPORTS, _FUNCTIONS, _CODE = 0, 1, 2, 3, 10  # kinds of section
# All that machine.js supplies: a memory with one page of data, and a stack pointer that can change.
_SUPPLIED = b"\x02\x03env\x0f__linear_memory\x02\x00\x01\x03env\x0f__stack_pointer\x03\x7f\x01"


def as_module(compiled: bytes) -> bytes:
    """Turn an object file into a module, by dropping what only a linker reads."""
    reader, sections = Reader(compiled[_HEADER_SIZE:]), {}
    while not reader.is_done:
        kind = reader.byte()
        sections[kind] = reader.sized()
    sections.pop(_CUSTOM, None)
    if sections[_IMPORTS] != _SUPPLIED:
        raise HazariError(
            f"the module needs more than a page gives it: {sections[_IMPORTS][:200]!r}"
        )
    parts = (sections[kind] for kind in (_TYPES, _FUNCTIONS, _CODE))
    sections[_CODE] = without_two_sided_shuffles(*parts)
    return compiled[:_HEADER_SIZE] + b"".join(
        bytes([kind]) + sized(content) for kind, content in sections.items()
    )
