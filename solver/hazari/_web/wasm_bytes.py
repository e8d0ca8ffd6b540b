"""Numbers and lists as WebAssembly's binary format has them."""

from collections.abc import Callable
from typing import TypeVar

Item = TypeVar("Item")


class Reader:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, 0

    @property
    def is_done(self) -> bool:
        return self.at == len(self.content)

    def take(self, size: int) -> bytes:
        self.at += size
        return self.content[self.at - size : self.at]

    def byte(self) -> int:
        self.at += 1
        return self.content[self.at - 1]

    def number(self) -> int:
        """LEB128: seven bits a byte, lowest first, and the top bit set if more follow."""
        byte = self.byte()
        return byte if byte < 0x80 else byte - 0x80 + (self.number() << 7)

    def sized(self) -> bytes:
        return self.take(self.number())

    def list_of(self, read: Callable[[], Item]) -> list[Item]:
        return [read() for _ in range(self.number())]


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([0x80 + value % 0x80]) + number(value >> 7)


def sized(content: bytes) -> bytes:
    return number(len(content)) + content
