"""How long work tells whoever is listening. The library is silent; the command line listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]


class Listener:
    """Hears nothing. The command line replaces it with one that draws on standard error."""

    def notice(self, text: str) -> None:
        pass

    @contextmanager
    def task(self, label: str, total: float | None, unit: str) -> Iterator[Advance]:
        yield ignore


def ignore(_amount: float) -> None:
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
