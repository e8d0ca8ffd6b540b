"""How long work tells whoever is listening. The library is silent; the command line listens."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Protocol


class Advance(Protocol):
    def __call__(self, amount: float, share: float | None = None) -> None:
        """`amount` more is done. Work of unknown size may say what `share` is done in all."""


class Listener:
    """Hears nothing. The command line passes one that draws on standard error."""

    def notice(self, text: str) -> None:
        pass

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        yield ignore

    @contextmanager
    def compiling(self, part: str) -> Iterator[None]:
        yield


def ignore(amount: float, share: float | None = None) -> None:
    pass


_listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039


@contextmanager
def heard_by(listener: Listener) -> Iterator[None]:
    """Report the work of this block, and of the threads that it starts, but nobody else's."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def notice(text: str) -> None:
    _listener.get().notice(text)


def compiling(part: str) -> AbstractContextManager[None]:
    """The wait for one part of the code. Several may go on at once, in any threads."""
    return _listener.get().compiling(part)


def task(label: str, total: float | None, unit: str) -> AbstractContextManager[Advance]:
    """A piece of work of `total` units. Call what it yields with each amount done."""
    return _listener.get().task(label, total, unit)
