"""How long work tells whoever is listening. The library is silent; the command line listens."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol


class Advance(Protocol):
    def __call__(self, amount: float, share: float | None = None) -> None:
        """`amount` more is done. Work of unknown size may say what `share` is done in all."""


class Listener:
    """Hears nothing. The command line replaces it with one that draws on standard error."""

    def notice(self, text: str) -> None:
        pass

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        yield ignore


def ignore(amount: float, share: float | None = None) -> None:
    pass


_listener = Listener()


def listen(listener: Listener) -> None:
    global _listener
    _listener = listener


def notice(text: str) -> None:
    _listener.notice(text)


def task(label: str, total: float | None, unit: str) -> AbstractContextManager[Advance]:
    """A piece of work of `total` units. Call what it yields with each amount done."""
    return _listener.task(label, total, unit)
