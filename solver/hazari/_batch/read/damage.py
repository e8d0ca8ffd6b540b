"""Saying that a binary file is damaged, whichever way its library fails."""

from collections.abc import Iterator
from contextlib import contextmanager

from hazari._errors import HazariError, reason_of


@contextmanager
def blaming_the_file(kind: str) -> Iterator[None]:
    """These readers raise almost anything for a damaged file. Lack of memory is no damage."""
    try:
        yield
    except (HazariError, MemoryError):
        raise
    except Exception as error:
        raise HazariError(f"it is not a readable {kind}: {reason_of(error)}") from error
