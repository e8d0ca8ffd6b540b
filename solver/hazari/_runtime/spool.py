"""Things put aside until later in a run, on disk once they are large."""

import os
import pickle
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from hazari._errors import HazariError, reason_of

_IN_MEMORY = 1 << 22  # bytes


class Ticket(NamedTuple):
    start: int
    size: int


class Spool:
    """Its file has no name and only its owner can open it, so even a killed run leaves nothing."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def put(self, value: object) -> Ticket:
        try:
            start = self._file.seek(0, os.SEEK_END)
            pickle.dump(value, self._file, pickle.HIGHEST_PROTOCOL)
            return Ticket(start, self._file.tell() - start)
        except OSError as error:
            raise HazariError(
                f"cannot write a temporary file: {reason_of(error)}; TMPDIR can move it"
            ) from error

    def get(self, ticket: Ticket) -> Any:
        self._file.seek(ticket.start)
        return pickle.loads(self._file.read(ticket.size))

    def close(self) -> None:
        self._file.close()
