"""Knowing a lack of memory, under the many names that libraries give it."""

import errno

_SIGNS = (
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
        if not isinstance(error, ValueError) and any(sign in str(error).lower() for sign in _SIGNS):
            return True
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return False
