"""Players' names: which are the same, and how they are shown."""

import re
import unicodedata

from hazari._errors import printable

LONGEST_NAME = 100  # characters, in a column's heading or a summary


def name_key(name: str) -> str:
    """Case, spacing and how an accent is encoded make no other person."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def legible(text: str) -> str:
    """Inert in a terminal or a page, but with the joiners that Bengali spelling needs."""
    parts = re.split("([\u200c\u200d])", text)
    return "".join(part if place % 2 else printable(part) for place, part in enumerate(parts))
