"""The one exception that users see, safe quoting of their text, and the causes of other errors."""

import errno
import re


class HazariError(ValueError):
    """Input that cannot be used. The message is one line that names the cause."""

    __module__ = "hazari"


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them instead of obeying them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(value: object, limit: int = 40) -> str:
    """A user's value as it should appear in a message: short, inert and in quotes."""
    try:
        text = str(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        text = "a huge number"
    return f"'{printable(text[:limit])}{'...' if len(text) > limit else ''}'"


def reason_of(error: BaseException) -> str:
    """The cause of somebody else's exception, on one line."""
    return printable(getattr(error, "strerror", None) or str(error)[:200] or type(error).__name__)


def legible(text: str) -> str:
    """Inert in a terminal or a page, but with the joiners that Bengali spelling needs."""
    parts = re.split("([\u200c\u200d])", text)
    return "".join(part if place % 2 else printable(part) for place, part in enumerate(parts))


# Libraries give a lack of memory many names.
_SIGNS_OF_NO_MEMORY = (
    "can't start new thread",
    "can't allocate lock",
    "failed to launch worker thread",  # pyarrow
    "failed to map segment",  # loading a shared library
    "cannot map zero-fill pages",
    "cannot allocate memory",
)


def is_out_of_memory(error: BaseException | None) -> bool:
    """True also if that is what led to the error."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        # A ValueError may quote the user's own text.
        if not isinstance(error, ValueError) and any(
            sign in str(error).lower() for sign in _SIGNS_OF_NO_MEMORY
        ):
            return True
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return False
