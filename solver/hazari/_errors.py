"""The one exception users see, and safe quoting of their text."""


class HazariError(ValueError):
    """Input that cannot be used. The message is one line that names the cause."""

    __module__ = "hazari"


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them instead of obeying them."""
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
